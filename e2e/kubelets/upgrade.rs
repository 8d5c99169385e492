//! Replacing and stopping Sluice's own pods in a cluster that is in use.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    harness::{
        command::{self, Outcome, assert_mentions},
        manifest, wait,
    },
    release,
    site::{Site, UNTIL_TOLD, small_job},
    suspension::{COUNT, count_of, suspend, until_counted_past},
};

/// Installs this chart with other pods, and from before queues had `spec.placement`.
fn install_an_older_release() {
    let folder = TempDir::new().unwrap();
    command::run(Command::new("tar").arg("-xf").arg(release::chart()).current_dir(&folder), "").output();
    let file = folder.path().join("sluice/definitions/queues.yaml");
    let mut crd: Value = serde_yaml::from_slice(&fs::read(&file).unwrap()).unwrap();
    let fields = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties").unwrap();
    fields.as_object_mut().unwrap().remove("placement").unwrap();
    fs::write(&file, serde_yaml::to_string(&crd).unwrap()).unwrap();
    release::upgrade(&folder.path().join("sluice"), &["logLevel=warn"]);
}

fn uids(pods: &[Value]) -> Vec<Value> {
    pods.iter().map(|pod| pod["metadata"]["uid"].clone()).collect()
}

#[test]
fn an_upgrade_loses_no_job_and_brings_the_crds_up_to_date() {
    let site = Site::new();
    install_an_older_release();
    let packed = manifest::queue("packed", json!({"placement": "Pack"}));
    assert_mentions(site.kubectl.refusal_of(packed.clone()), &["spec.placement"]);
    site.kubectl.apply(manifest::queue("single", json!({"maxCapacity": {"cpu": "10m"}})));
    site.kubectl.apply(small_job("running", UNTIL_TOLD).queue("single"));
    site.kubectl.apply(small_job("frozen", COUNT));
    site.kubectl.apply(small_job("held", "true").spec(json!({"suspend": true})));
    site.until_running("running");
    site.kubectl.apply(small_job("waiting", "true").queue("single"));
    suspend(&site, "frozen");
    let stages = [
        ("frozen", "Suspended", "SuspendedByUser"),
        ("held", "Held", "SuspendedByUser"),
        ("waiting", "Pending", "QueueLimit"),
    ];
    let record = || {
        let stopped = stages.map(|(job, phase, reason)| site.until_job(job, phase, reason));
        let statuses = stopped.into_iter().chain([site.until_running("running")]);
        let facts = statuses.map(|status| ["id", "startTime", "attempt", "pods"].map(|field| status[field].clone()));
        (Vec::from_iter(facts), uids(&site.kubectl.list("pods", "")))
    };
    let own_pods = || uids(&site.kubectl.in_namespace(release::NAMESPACE).list("pods", ""));
    let (before, old_pods) = (record(), own_pods());

    release::install(&[]);
    wait::until("Sluice's pods are all new", own_pods, |pods| pods.iter().all(|pod| !old_pods.contains(pod)));
    wait::until("the new field is taken", || site.kubectl.try_apply(packed.clone()), Outcome::succeeded).output();
    site.kubectl.apply(small_job("later", "true").queue("packed"));
    let id = site.until_done("later")["id"].take();
    assert!(before.0.iter().all(|[earlier, ..]| earlier.as_u64() < id.as_u64()), "{id} after {before:?}");
    site.kubectl.run(&["delete", "batchjob/later", "--cascade=foreground"]).output();
    assert_eq!(record(), before);
    let healthy = |report: &Value| report["verdict"] == "ok";
    let report = || serde_json::from_str(&site.cli.run(&["doctor", "-o", "json"]).stdout).unwrap();
    wait::until("the doctor finds nothing", report, healthy);

    let stopped_at = count_of(&site, "frozen");
    site.set_suspend("held", false);
    site.let_finish("sluice.dev/job=running");
    for job in ["running", "waiting", "held"] {
        site.until_done(job);
    }
    assert_eq!(count_of(&site, "frozen"), stopped_at);
    site.set_suspend("frozen", false);
    until_counted_past(&site, "frozen", stopped_at);
}

#[test]
fn while_the_operator_is_down_other_pods_start_and_jobs_are_accepted() {
    let site = Site::new();
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    let scale = |replicas| system.run(&["scale", "deployment/sluice-operator", "--replicas", replicas]).output();
    scale("0");
    wait::until("the operator is gone", || system.list("pods", "app.kubernetes.io/component=operator"), Vec::is_empty);

    site.kubectl.apply(manifest::pod("unrelated").script("true").pod_spec(json!({"schedulerName": null})));
    site.kubectl.apply(small_job("accepted", "true"));
    site.kubectl.until("pod/unrelated", "succeeds", |pod| pod["status"]["phase"] == "Succeeded");
    assert_eq!(site.status("accepted"), Value::Null);

    scale("1");
    site.until_done("accepted");
}
