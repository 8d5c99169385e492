//! Which queue takes a job, and when a queue holds it back.

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod, queue},
    },
    simulation::{Cluster, Kind, Traffic},
};

#[test]
fn the_default_queue_is_created_once_and_gives_way_to_a_newer_one() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let operator = cluster.start_operator(&[]);
    let normal = cluster.api.until(Kind::Queue, "normal", "exists", |queue| queue.is_object());
    assert_eq!((&normal["spec"]["default"], &normal["spec"]["priority"]), (&json!(true), &json!(30)));

    // Creation times are in whole seconds.
    cluster.proxy.await_lease_period();
    cluster.api.create(queue("successor", json!({"default": true})));
    cluster.api.await_status(Kind::Queue, "successor", json!({"state": "Open:Active"}));
    cluster.api.create(job("early"));
    assert_eq!(cluster.complete("early")["queue"], "successor");

    cluster.api.delete(Kind::Queue, "normal");
    cluster.api.delete(Kind::Queue, "successor");
    operator.stop();
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("homeless"));
    cluster.api.create(job("hopeful").queue("night"));
    cluster.await_waiting("homeless", "QueueNotFound");
    assert_mentions(cluster.await_waiting("hopeful", "QueueNotFound"), &["night"]);
    assert_eq!(cluster.proxy.requests(Traffic::Create("queues")).len(), 1);

    cluster.api.create(queue("night", json!({"default": true})));
    cluster.await_pod("hopeful");
    cluster.await_pod("homeless");
}

#[test]
fn a_queue_holds_jobs_while_inactive_or_at_its_limit_and_rejects_new_ones_while_closed() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("batch", json!({"default": true, "active": false, "maxCapacity": {"cpu": 3}})));
    let _operator = cluster.start_operator(&[]);
    assert!(cluster.api.get(Kind::Queue, "normal").is_null(), "a cluster with a queue gets no other");

    for (name, cpus) in [("first", "2"), ("second", "2"), ("small", "1")] {
        cluster.api.create(job(name).cpu(cpus));
        assert_mentions(cluster.await_waiting(name, "QueueInactive"), &["batch"]);
    }

    cluster.api.patch_spec(Kind::Queue, "batch", json!({"open": false}));
    cluster.api.await_status(Kind::Queue, "batch", json!({"state": "Closed:Inactive", "pending": 3}));
    cluster.api.create(job("late"));
    assert_mentions(cluster.await_rejected("late"), &["batch", "closed"]);
    cluster.api.create(pod("late-pod").cpu("1"));
    cluster.await_unscheduled("late-pod", "QueueClosed");
    cluster.api.delete(Kind::Pod, "late-pod");

    // A closed queue still runs what it had accepted, and a job that cannot start blocks none that can.
    cluster.api.patch_spec(Kind::Queue, "batch", json!({"active": true}));
    cluster.run("first");
    cluster.run("small");
    assert_mentions(cluster.await_waiting("second", "QueueLimit"), &["cpu"]);
    let full = json!({"state": "Closed:Active", "pending": 1, "running": 2, "used": {"cpu": "3"}});
    cluster.api.await_status(Kind::Queue, "batch", full);

    cluster.complete("first");
    cluster.await_pod("second");
}
