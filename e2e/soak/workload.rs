//! The jobs that users submit. A label on each says what is to become of it, for the kubelets and the judge.

use fastrand::Rng;
use futures::{StreamExt, stream};
use http::Method;
use serde_json::{Value, json};
use strum::{EnumString, IntoStaticStr};

use crate::{
    harness::manifest::{Workload, command_job, job, pod},
    simulation::{Api, Kind, name_of, text},
    site::{LICENCE, METERED, NARROW, PROJECT, WIDE},
};

const SCRIPT: &str = "script";

#[derive(Clone, Copy, Debug, PartialEq, EnumString, IntoStaticStr)]
pub enum Script {
    Succeed,
    Fail,
    /// The first pod of each element is evicted, once.
    Evict,
    /// Its user deletes it just after submitting it.
    Withdraw,
    /// Its user deletes it while it runs.
    Abandon,
    /// It runs until it is deleted.
    Stay,
}

impl Script {
    /// `object` is a job or a pod.
    pub fn of(object: &Value) -> Self {
        object["metadata"]["labels"][SCRIPT].as_str().map_or(Self::Succeed, |name| name.parse().unwrap())
    }

    pub fn label(self, workload: Workload) -> Workload {
        let labels = json!({"labels": {SCRIPT: <&str>::from(self)}});
        workload.metadata(labels.clone()).spec(json!({"template": {"metadata": labels}}))
    }
}

/// Manifests that are submitted in this order.
pub type Submission = Vec<Value>;

/// Each run of 100 numbers has every kind of work, and each number stands for one job.
pub fn draw(number: usize, rng: &mut Rng) -> Submission {
    let name = format!("job-{number}");
    let queue = if rng.u8(..4) == 0 { NARROW.0 } else { WIDE.0 };
    let project = if rng.u8(..6) == 0 { PROJECT.0 } else { "default" };
    let size = rng.u32(2..=3);
    let named = |name: &str, script: Script| script.label(job(name)).cpu("1").queue(queue);
    let plain = |script| named(&name, script).spec(json!({"project": project}));
    let (array, gang) = (json!({"array": format!("1-{size}")}), json!({"tasks": size}));
    let rerunnable = json!({"rerunnable": true});
    let metered = json!({"namespace": METERED.0});
    // The factor spreads each kind over the run.
    let workload = match number * 37 % 100 {
        0..3 => plain(Script::Succeed).spec(array),
        3 => plain(Script::Evict).spec(array).spec(rerunnable),
        4 => command_job(&name, "true").queue(queue).spec(json!({"array": "1-24%2", "reusePods": true})),
        5..7 => plain(Script::Succeed).spec(gang),
        7 => plain(Script::Succeed).spec(gang).metadata(metered),
        8 => plain(Script::Evict).spec(gang).spec(rerunnable),
        9 => plain(Script::Abandon).spec(gang),
        10..13 => plain(Script::Evict).spec(rerunnable),
        13..15 => plain(Script::Evict),
        15..20 => plain(Script::Fail),
        20..23 => plain(Script::Withdraw),
        23..26 => plain(Script::Abandon),
        26..34 => plain(Script::Succeed).spec(json!({"licences": {LICENCE.0: size - 1}})),
        34..39 => plain(Script::Succeed).metadata(metered),
        39..43 => {
            // The dependent goes first, since a finished job is soon deleted.
            let parent = format!("{name}-parent");
            let dependent = plain(Script::Succeed).spec(json!({"dependsOn": format!("done({parent})")}));
            return vec![dependent.into(), named(&parent, Script::Succeed).into()];
        }
        43..47 => {
            let guest = pod(&format!("guest-{number}")).cpu("1").queue(queue).label("sluice.dev/project", project);
            return vec![guest.into(), plain(Script::Succeed).into()];
        }
        _ => plain(Script::Succeed).cpu(&rng.u32(1..=2).to_string()),
    };
    vec![workload.into()]
}

/// It has a stand-in whenever its queue has room.
pub fn homeless() -> Workload {
    Script::Stay.label(job("homeless")).cpu("1").queue(WIDE.0).pod_spec(json!({"nodeSelector": {"pool": "absent"}}))
}

/// Jobs that can all run at once only if every CPU of every host, queue, limit and quota is free, and every licence.
pub fn fill() -> Vec<Submission> {
    let filler = |number| {
        let queue = if number < NARROW.1 { NARROW.0 } else { WIDE.0 };
        let filler = Script::Stay.label(job(&format!("filler-{number}"))).cpu("1").queue(queue);
        let filler = filler.spec(json!({
            "project": (number < PROJECT.1).then_some(PROJECT.0),
            "licences": (number < LICENCE.1).then(|| json!({LICENCE.0: 1})),
        }));
        vec![filler.metadata(json!({"namespace": (number < METERED.1).then_some(METERED.0)})).into()]
    };
    (0..WIDE.1 + NARROW.1).map(filler).collect()
}

pub async fn submit(api: Api, submissions: Vec<Submission>) {
    let submit_one = async |manifest: Value| {
        let kind: Kind = text(&manifest["kind"]).parse().unwrap();
        let collection = kind.collection(manifest["metadata"]["namespace"].as_str().unwrap_or("default"));
        // A conflict is with an earlier try, whose reply was lost.
        if let Err(refusal) = api.insist(Method::POST, &collection, manifest.clone()).await {
            assert_eq!(refusal.code, 409, "{refusal}");
        }
        if Script::of(&manifest) == Script::Withdraw {
            delete(&api, kind, &name_of(&manifest), Value::Null).await;
        }
    };
    let in_order = |submission| stream::iter(submission).for_each(&submit_one);
    stream::iter(submissions).for_each_concurrent(8, in_order).await;
}

/// The object may have gone already, and another may have taken its name.
pub async fn delete(api: &Api, kind: Kind, name: &str, options: Value) {
    if let Err(refusal) = api.insist(Method::DELETE, &kind.path(name), options).await {
        assert!(matches!(refusal.code, 404 | 409), "{refusal}");
    }
}
