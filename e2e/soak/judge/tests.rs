//! Planted histories. Each bad one differs by a step or two from a good one, which the judge must accept.

use serde_json::{Value, json};

use super::{Judge, Leftover, Offence};
use crate::{
    harness::manifest::{job, merge, pod},
    record::{Change, Resource},
    site::{HOST_CPUS, LICENCE, NARROW, PROJECT},
};

#[derive(Default)]
struct History {
    judge: Judge,
}

impl History {
    fn put(&mut self, resource: Resource, name: &str, object: Value) -> &mut Self {
        self.judge.observe(&Change { resource, name: format!("default/{name}"), object: Some(object) });
        self
    }

    fn delete(&mut self, resource: Resource, name: &str) -> &mut Self {
        self.judge.observe(&Change { resource, name: format!("default/{name}"), object: None });
        self
    }

    fn submit(&mut self, name: &str, spec: Value) -> &mut Self {
        self.put(Resource::BatchJobs, name, job(name).spec(spec).into())
    }

    fn status(&mut self, name: &str, status: Value) -> &mut Self {
        self.put(Resource::BatchJobs, name, json!({"status": status}))
    }

    /// A pod of one CPU on a host of its own, unless `patch` says otherwise.
    fn pod(&mut self, job: &str, name: &str, phase: &str, patch: Value) -> &mut Self {
        let metadata = json!({"namespace": "default", "annotations": {"sluice.dev/charge": "{}"}});
        let pod = pod(name).cpu("1").label("sluice.dev/job", job).metadata(metadata);
        let mut pod = Value::from(pod.pod_spec(json!({"nodeName": name})));
        merge(&mut pod, json!({"status": {"phase": phase}}));
        merge(&mut pod, patch);
        self.put(Resource::Pods, name, pod)
    }

    fn run(&mut self, job: &str, name: &str, patch: Value) -> &mut Self {
        self.pod(job, name, "Running", patch.clone()).pod(job, name, "Succeeded", patch).delete(Resource::Pods, name)
    }

    fn evict(&mut self, job: &str) -> &mut Self {
        self.pod(job, job, "Running", json!({})).pod(job, job, "Failed", json!({"status": {"reason": "Evicted"}}));
        self.delete(Resource::Pods, job)
    }

    /// The offences since the last call.
    fn offences(&mut self) -> Vec<Offence> {
        self.judge.offences.drain(..).map(|(offence, _)| offence).collect()
    }

    fn leftovers(&self) -> Vec<Leftover> {
        self.judge.leftovers().into_iter().map(|(kind, _)| kind).collect()
    }
}

fn chunk(elements: &str) -> Value {
    json!({"metadata": {"annotations": {"sluice.dev/elements": elements}}})
}

#[test]
fn a_job_is_lost_if_it_vanishes_or_ends_otherwise_than_its_pods() {
    let (mut history, done) = (History::default(), json!({"phase": "Done"}));
    history.submit("good", json!({})).run("good", "good", json!({})).status("good", done.clone());
    assert_eq!(history.offences(), []);
    assert_eq!(history.status("good", json!({"phase": "Running"})).offences(), [Offence::Revived]);
    assert_eq!(history.delete(Resource::BatchJobs, "good").offences(), []);
    assert_eq!(history.submit("gone", json!({})).delete(Resource::BatchJobs, "gone").offences(), [Offence::Lost]);

    history.submit("array", json!({"array": "1-3%2"})).run("array", "chunk", chunk("1-2"));
    assert_eq!(history.status("array", done.clone()).offences(), [Offence::Lost]);
    history.submit("gang", json!({"tasks": 2})).run("gang", "gang", json!({}));
    assert_eq!(history.status("gang", done).offences(), [Offence::Lost]);
    for reason in ["PodLost", "Error", "Evicted"] {
        history.submit(reason, json!({})).run(reason, reason, json!({}));
        history.status(reason, json!({"phase": "Exited", "reason": reason, "exitCode": 3}));
        assert_eq!(history.offences(), [Offence::Lost], "{reason}");
    }
}

#[test]
fn a_task_runs_again_only_once_for_each_eviction_and_only_if_rerunnable() {
    let mut history = History::default();
    history.submit("again", json!({"rerunnable": true})).evict("again").run("again", "again", json!({}));
    assert_eq!(history.offences(), []);
    assert_eq!(history.run("again", "again", json!({})).offences(), [Offence::RanTwice]);
    history.submit("once", json!({})).evict("once").run("once", "once", json!({}));
    assert_eq!(history.offences(), [Offence::RanTwice]);

    history.submit("array", json!({"array": "1-9"})).run("array", "a", chunk("1-3")).run("array", "b", chunk("4-6"));
    assert_eq!(history.offences(), []);
    assert_eq!(history.run("array", "c", chunk("6-9")).offences(), [Offence::RanTwice]);
}

#[test]
fn a_dependent_runs_only_after_its_parent() {
    let (mut history, dependent) = (History::default(), json!({"dependsOn": "done(parent)"}));
    history.submit("parent", json!({})).submit("early", dependent.clone()).submit("late", dependent);
    assert_eq!(history.run("early", "early", json!({})).offences(), [Offence::RanTooSoon]);
    assert_eq!(history.run("parent", "parent", json!({})).run("late", "late", json!({})).offences(), []);
}

#[test]
fn an_id_belongs_to_one_job_for_ever_whether_a_status_or_a_pod_shows_it() {
    let mut history = History::default();
    for name in ["a", "b", "c"] {
        history.submit(name, json!({}));
    }
    assert_eq!(history.status("a", json!({"id": 1})).status("a", json!({"id": 1})).offences(), []);
    assert_eq!(history.status("a", json!({"id": 2})).offences(), [Offence::IdChanged]);
    assert_eq!(history.status("b", json!({"id": 1})).offences(), [Offence::IdReused]);
    let charge = json!({"metadata": {"annotations": {"sluice.dev/charge": r#"{"id": 2}"#}}});
    assert_eq!(history.pod("c", "c", "Pending", charge).offences(), [Offence::IdReused]);
}

#[test]
fn one_pod_too_many_overbooks_a_host_or_a_limit_until_another_has_ended() {
    let cases = [
        (json!({}), json!({"spec": {"nodeName": "shared"}}), HOST_CPUS),
        (json!({"queue": NARROW.0}), json!({}), NARROW.1),
        (json!({"project": PROJECT.0}), json!({}), PROJECT.1),
        (json!({"licences": {LICENCE.0: 1}}), json!({}), LICENCE.1),
    ];
    for (spec, patch, max) in cases {
        let mut history = History::default();
        history.submit("job", spec.clone());
        for number in 0..max {
            history.pod("job", &number.to_string(), "Pending", patch.clone());
        }
        history.pod("job", "0", "Failed", patch.clone()).pod("job", "successor", "Pending", patch.clone());
        assert_eq!(history.offences(), [], "{spec}");
        assert_eq!(history.pod("job", "extra", "Pending", patch).offences(), [Offence::Overbooked], "{spec}");
    }
}

#[test]
fn jobs_pods_finalizers_taints_and_usage_are_left_over_until_they_go() {
    let mut history = History::default();
    history.submit("job", json!({})).pod("job", "pod", "Failed", json!({"metadata": {"finalizers": ["f"]}}));
    history.put(Resource::Nodes, "node", json!({"spec": {"taints": [{"key": "sluice.dev/closed_busy"}]}}));
    history.put(Resource::Queues, "queue", json!({"status": {"used": {}, "running": 1}}));
    history.put(Resource::Quotas, "quota", json!({"status": {"used": {"requests.cpu": "1"}}}));
    let all = [Leftover::Job, Leftover::Pod, Leftover::Finalizer, Leftover::Taint, Leftover::Usage, Leftover::Usage];
    assert_eq!(history.leftovers(), all);

    history.delete(Resource::Pods, "pod").delete(Resource::BatchJobs, "job");
    history.put(Resource::Nodes, "node", json!({"spec": {}}));
    history.put(Resource::Queues, "queue", json!({"status": {"used": {}, "running": 0}}));
    history.put(Resource::Quotas, "quota", json!({"status": {"used": {"requests.cpu": "0"}}}));
    assert_eq!(history.leftovers(), []);
}
