//! What administrators and other software do to the cluster under jobs that have been accepted.

use serde_json::json;

use crate::{
    harness::{command::assert_mentions, manifest::job},
    simulation::{Cluster, Kind},
};

#[test]
fn a_rule_that_makes_pods_invalid_rejects_only_the_jobs_that_come_after_it() {
    let cluster = Cluster::start();
    cluster.add_node("node", 2);
    let operator = cluster.start_operator(&[]);
    cluster.api.create(job("first").cpu("2"));
    cluster.run("first");
    for name in ["second", "third"] {
        cluster.api.create(job(name).cpu("2"));
        cluster.await_waiting(name, "HostsFull");
    }
    // It shares the dry run of the others, so its fault shows only when its pod is made.
    cluster.api.create(job("garbled").cpu("2").container(json!({"env": [{"name": "A=B"}]})));
    cluster.await_waiting("garbled", "HostsFull");

    cluster.kubectl.apply(json!({
        "apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "small"},
        "spec": {"limits": [{"type": "Container", "default": {"cpu": "1"}}]},
    }));
    for name in ["second", "third"] {
        cluster.await_waiting_with(name, "PodRefused", "cpu limit");
    }
    cluster.api.create(job("late").cpu("2"));
    assert_mentions(cluster.await_rejected("late"), &["cpu limit"]);

    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("later").cpu("2"));
    cluster.await_rejected("later");
    cluster.kubectl.run(&["delete", "limitrange", "small"]).output();
    for name in ["first", "second", "third"] {
        cluster.complete(name);
    }
    assert_mentions(cluster.await_rejected("garbled"), &["env", "A=B"]);
}
