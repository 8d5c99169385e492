//! The order in which jobs start, and the hosts that they get.

use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, job, queue},
        wait,
    },
    simulation::{Cluster, Kind, text},
};

#[test]
fn twenty_jobs_pass_through_one_slot_by_queue_priority_then_job_priority_then_arrival() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    for (name, priority) in [("high", 70), ("middle", 50), ("low", 10)] {
        cluster.api.create(queue(name, json!({"priority": priority})));
    }
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("blocker").queue("low"));
    let blocker = cluster.run("blocker");

    // The names run against arrival, so that sorting by name cannot pass.
    #[rustfmt::skip]
    let arrivals = [
        ("t", "low", 99), ("s", "middle", 50), ("r", "high", 10), ("q", "low", 50), ("p", "middle", 80),
        ("o", "high", 50), ("n", "high", 50), ("m", "middle", 50), ("l", "low", 50), ("k", "high", 90),
        ("j", "middle", 20), ("i", "low", 1), ("h", "high", 10), ("g", "middle", 80), ("f", "low", 99),
        ("e", "high", 50), ("d", "middle", 50), ("c", "low", 50), ("b", "high", 90), ("a", "middle", 99),
    ];
    for (name, queue, priority) in arrivals {
        cluster.api.create(job(name).queue(queue).spec(json!({"priority": priority})));
    }
    cluster.await_jobs_with_reason("HostsFull", 20);

    cluster.kubelet.finish(&blocker, 0);
    let mut started = Vec::new();
    for _ in arrivals {
        let pods = wait::until("the slot is taken", || cluster.live_pods(), |pods| !pods.is_empty());
        assert_eq!(pods.len(), 1, "pods in the one slot, after {started:?}");
        started.push(text(&pods[0]["metadata"]["labels"]["sluice.dev/job"]).to_owned());
        cluster.kubelet.finish(&pods[0], 0);
    }
    assert_eq!(started.join(" "), "k b o n e r h a p g s m d j t f q l c i");
}

#[test]
fn a_queue_fills_its_preferred_host_group_first_and_uses_no_host_outside_its_groups() {
    let cluster = Cluster::start();
    for node in ["r1n08", "r3n10", "labelled"] {
        cluster.add_node(node, 1);
    }
    cluster.add_node("r2n09", 64);
    cluster.label_node("labelled", json!({"pool": "spare"}));
    cluster.api.create(host_group("racks", json!({"hosts": ["r[1,3]n[08:10]"]})));
    cluster.api.create(host_group("spare", json!({"nodeSelector": {"matchLabels": {"pool": "spare"}}})));
    let groups = json!([{"name": "spare", "preference": 1}, {"name": "racks", "preference": 2}]);
    cluster.api.create(queue("batch", json!({"default": true, "hostGroups": groups})));
    let _operator = cluster.start_operator(&[]);
    cluster.api.await_status(Kind::HostGroup, "racks", json!({"hosts": 2, "open": 2, "closed": 0}));

    for name in ["first", "second", "third", "fourth"] {
        cluster.api.create(job(name));
    }
    let mut preferred = [cluster.host_of("first"), cluster.host_of("second")];
    preferred.sort();
    assert_eq!(preferred, ["r1n08", "r3n10"]);
    assert_eq!(cluster.host_of("third"), "labelled");
    cluster.await_waiting("fourth", "HostsFull");

    cluster.label_node("r2n09", json!({"pool": "spare"}));
    assert_eq!(cluster.host_of("fourth"), "r2n09");

    cluster.api.create(queue("astray", json!({"hostGroups": [{"name": "mistyped"}]})));
    cluster.api.until(Kind::Queue, "astray", "names the missing group", |queue| {
        queue["status"]["problem"].as_str().is_some_and(|problem| problem.contains("mistyped"))
    });
    cluster.api.create(job("lost").queue("astray"));
    cluster.await_waiting("lost", "NoHostFits");
}
