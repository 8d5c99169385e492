//! Running a job again.

use serde_json::json;

use crate::{
    harness::manifest::{job, queue},
    simulation::{Cluster, Kind, name_of, node_of},
};

#[test]
fn a_job_runs_again_for_the_causes_that_it_names_until_its_retries_are_used_up() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    cluster.api.create(queue("plain", json!({"default": true})));
    cluster.api.create(queue("forgiving", json!({"rerunnable": true, "requeueExitCodes": [75], "maxRetries": 2})));
    let flags = ["--host-lost-after=2s"];
    let operator = cluster.start_operator(&flags);

    cluster.api.create(job("flaky").queue("forgiving"));
    let first = cluster.run("flaky");
    let id = cluster.status_of("flaky")["id"].clone();
    cluster.kubelet.finish(&first, 75);
    let second = cluster.await_successor(&first);
    cluster.kubelet.start(&second);
    cluster.await_job("flaky", json!({"phase": "Running", "retries": 1}));
    cluster.crash(operator);
    cluster.kubelet.finish(&second, 75);
    let _operator = cluster.start_operator(&flags);
    cluster.kubelet.finish(&cluster.await_successor(&second), 75);
    cluster.await_job("flaky", json!({"phase": "Exited", "reason": "Error", "exitCode": 75, "retries": 2, "id": id}));

    cluster.api.create(job("wrong").queue("forgiving"));
    let failed = cluster.run("wrong");
    cluster.kubelet.finish(&failed, 1);
    assert_eq!(cluster.await_exited("wrong", "Error")["exitCode"], 1);
    cluster.cli.run(&["requeue", "wrong"]).output();
    cluster.await_successor(&failed);
    let running = cluster.run("wrong");
    cluster.cli.run(&["requeue", "wrong"]).output();
    cluster.kubelet.confirm_stop(&running);
    cluster.await_successor(&running);
    let conditions = cluster.complete("wrong")["conditions"].take();
    let mut holding = conditions.as_array().unwrap().iter().filter(|condition| condition["status"] == "True");
    assert!(holding.all(|condition| condition["type"] == "Complete"), "{conditions}");

    cluster.api.create(job("fragile").queue("forgiving").spec(json!({"rerunnable": false})));
    cluster.kubelet.evict(&cluster.run("fragile"));
    cluster.await_exited("fragile", "Evicted");
    cluster.api.create(job("sturdy").spec(json!({"rerunnable": true})));
    let squeezed = cluster.run("sturdy");
    cluster.kubelet.evict(&squeezed);
    cluster.await_successor(&squeezed);
    let drained = cluster.run("sturdy");
    cluster.api.evict(&drained);
    cluster.kubelet.confirm_deletion(&drained);
    cluster.await_successor(&drained);
    assert_eq!(cluster.complete("sturdy")["retries"], 2);

    // Each element has retries of its own.
    cluster.api.create(job("parts").spec(json!({"array": "1-2", "requeueExitCodes": [75], "maxRetries": 1})));
    for (pod, last_code) in cluster.await_elements("parts", [1, 2]).iter().zip([75, 0]) {
        cluster.kubelet.finish(pod, 75);
        cluster.kubelet.finish(&cluster.await_successor(pod), last_code);
    }
    cluster.await_job("parts", json!({"phase": "Exited", "array": {"done": 1, "exited": 1}}));

    // From here on, the node's kubelet confirms nothing.
    let [movable, stranded] = [("movable", true), ("stranded", false)].map(|(name, rerunnable)| {
        cluster.api.create(job(name).spec(json!({"rerunnable": rerunnable})));
        cluster.run(name)
    });
    cluster.add_node("spare", 8);
    cluster.set_ready("node", "Unknown");
    assert_eq!(node_of(&cluster.await_successor(&movable)), "spare");
    assert_eq!(cluster.complete("movable")["retries"], 1);
    assert_eq!(cluster.status_of("stranded")["phase"], "Running", "its node may yet come back");
    // Kubernetes does this once the pod's toleration has run out.
    cluster.api.delete(Kind::Pod, &name_of(&stranded));
    cluster.await_exited("stranded", "HostLost");
    cluster.api.await_gone(Kind::Pod, &name_of(&stranded));
}
