//! Where and when jobs start: reservations, what fits around them, and the choice of a host.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, queue},
    },
    simulation::{Cluster, Kind, name_of, text},
};

#[test]
fn only_a_job_that_ends_in_time_passes_a_reservation_and_an_extended_run_ends_when_its_room_is_wanted() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    cluster.api.create(queue("normal", json!({"default": true})));
    cluster.api.create(queue("lenient", json!({"runLimit": {"default": "1s", "max": "1h", "extendable": true}})));
    let _operator = cluster.start_operator(&[]);
    let submit = |name, cpus, spec| cluster.api.create(job(name).cpu(cpus).spec(spec));
    let why = |name| cluster.cli.run(&["why", "--patient", name]).output();

    submit("running", "4", json!({"runLimit": "1h"}));
    cluster.run("running");
    submit("big", "8", json!({}));
    cluster.await_waiting("big", "HostsFull");
    submit("long", "4", json!({"runLimit": "2h"}));
    cluster.await_waiting("long", "Reserved");
    assert_mentions(why("big"), &["number 1 of 2", "should start", "on node is reserved for it"]);
    assert_mentions(why("long"), &["number 2 of 2", "cannot be estimated", "no run limit", "estimatedRunTime"]);
    let answer = cluster.cli.json(&["why", "--patient", "big"]);
    let start: Timestamp = text(&answer["start"]["at"]).parse().unwrap();
    let wait = start.duration_since(Timestamp::now());
    assert!(SignedDuration::from_mins(55) < wait && wait < SignedDuration::from_mins(61), "{answer}");
    assert_eq!(answer["position"], json!({"place": 1, "of": 2}));
    let reservation = json!({"own": true, "queue": "normal", "start": answer["start"]["at"], "hosts": ["node"]});
    assert_eq!(answer["reservations"], json!([reservation]));

    submit("short", "4", json!({"runLimit": "2h", "estimatedRunTime": "10m"}));
    for name in ["short", "running", "big", "long"] {
        cluster.complete(name);
    }

    submit("extended", "4", json!({"queue": "lenient"}));
    let extended = cluster.run("extended");
    cluster.proxy.await_lease_period();
    submit("beside-it", "4", json!({}));
    cluster.complete("beside-it");
    assert_eq!(cluster.status_of("extended")["phase"], "Running");
    assert!(cluster.api.get(Kind::Pod, &name_of(&extended))["spec"]["activeDeadlineSeconds"].is_null());
    submit("needs-its-room", "8", json!({}));
    cluster.kubelet.confirm_stop(&extended);
    cluster.await_exited("extended", "RunLimit");
    cluster.await_pod("needs-its-room");
}

#[test]
fn a_queue_packs_or_spreads_and_prefers_a_host_that_has_the_image() {
    let cluster = Cluster::start();
    for node in ["cached", "empty", "fullest"] {
        cluster.add_node(node, 16);
    }
    let images = json!([{"names": ["docker.io/library/solver:2"], "sizeBytes": 1 << 30}]);
    cluster.api.patch_status(Kind::Node, "cached", json!({"images": images}));
    cluster.api.create(queue("spread", json!({"default": true})));
    cluster.api.create(queue("pack", json!({"placement": "Pack"})));
    cluster.api.create(queue("indifferent", json!({"preferCachedImages": false})));
    let _operator = cluster.start_operator(&[]);

    let solver = |name| job(name).container(json!({"image": "solver:2"}));
    for (name, manifest, host) in [
        ("large", job("large").cpu("8").on_host("fullest"), "fullest"),
        ("small", job("small").cpu("4").on_host("cached"), "cached"),
        ("packed", job("packed").queue("pack"), "fullest"),
        ("spread", job("spread"), "empty"),
        ("warm", solver("warm"), "cached"),
        ("cold", solver("cold").queue("indifferent"), "empty"),
    ] {
        cluster.api.create(manifest);
        assert_eq!(cluster.host_of(name), host, "job {name}");
    }
}
