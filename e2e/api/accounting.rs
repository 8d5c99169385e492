//! The record that each finished job leaves in the operator's log.

use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    harness::{
        cli::SLUICE,
        manifest::{job, policy, queue},
        wait,
    },
    simulation::{Cluster, GIB, Kind, Operator, Traffic, name_of, text},
};

const STATUS: Traffic = Traffic::Update("batchjobs/status");

#[test]
fn each_way_of_ending_leaves_one_record_and_a_crash_loses_none_and_repeats_no_old_one() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("batch", json!({"default": true})));
    cluster.api.create(queue("shut", json!({"open": false})));
    cluster.api.create(policy(json!({"licences": {"verilog": {"tokens": 2}}})));
    let first = Operator::spawn_logging(SLUICE, &cluster.proxy, &[], "warn");
    end_in_each_way(&cluster, &first);

    // At the crash, "sweep" is partly counted, "killed" is still stopping, and "unstored" is logged but not stored.
    cluster.api.create(job("sweep").cpu("2").spec(json!({"array": "1-4"})));
    let [one, two, three, four] = cluster.await_elements("sweep", [1, 2, 3, 4]);
    end(&cluster, &one, 0, 10);
    cluster.kubelet.start(&four);
    cluster.await_job("sweep", json!({"array": {"done": 1, "running": 1}}));
    act(&cluster, "sweep", json!({"serial": 1, "action": "Kill", "elements": "4"}));
    cluster.await_job("sweep", json!({"array": {"exited": 1}}));
    let [killed, unstored] = ["killed", "unstored"].map(|name| {
        cluster.api.create(job(name));
        cluster.run(name)
    });
    act(&cluster, "killed", json!({"serial": 1, "action": "Kill"}));
    cluster.await_exited("killed", "Killed");
    cluster.proxy.hold(STATUS);
    end(&cluster, &two, 3, 20);
    end(&cluster, &unstored, 0, 5);
    let before = await_record(&first, "unstored", 0);
    assert_eq!(names(&first), ["done", "done", "rejected", "waiting", "running", "led", "unstored"]);
    assert_eq!(first.process.logged("dispatching"), None);
    cluster.crash(first);
    cluster.proxy.release(STATUS);

    end(&cluster, &three, 0, 30);
    let second = cluster.start_operator(&[]);
    let again = await_record(&second, "unstored", 0);
    assert_has(&again, json!({"uid": before["uid"], "podSeconds": 5.0, "reason": "Completed"}));
    end(&cluster, &killed, 143, 7);
    let expected = json!({"reason": "Killed", "exitCode": 143, "podSeconds": 7.0, "cpuMillis": 7000});
    assert_has(&await_record(&second, "killed", 0), expected);
    end(&cluster, &four, 143, 40);
    let sweep = await_record(&second, "sweep", 0);
    let expected = json!({
        "phase": "Exited", "elements": {"Completed": 2, "Error": 1, "Killed": 1}, "pods": 4, "podSeconds": 100.0,
        "measuredPods": 4, "cpuMillis": 100_000, "peakMemory": 40,
    });
    assert_has(&sweep, expected);
    assert_eq!([&sweep["requests"]["cpu"], &sweep["requestSeconds"]["cpu"]], [2.0, 200.0]);

    for name in ["done", "sweep", "killed"] {
        cluster.api.delete(Kind::BatchJob, name);
    }
    cluster.await_operator_caught_up();
    await_record(&second, "barrier", 0);
    assert_eq!(names(&second), ["unstored", "killed", "sweep", "barrier"]);
}

fn end_in_each_way(cluster: &Cluster, operator: &Operator) {
    let secret = json!({"command": ["echo", "hunter2"], "env": [{"name": "TOKEN", "value": "hunter2"}]});
    let spec = json!({"project": "chip", "licences": {"verilog": 2}, "displayName": "echo hunter2"});
    let created = cluster.api.create(job("done").cpu("500m").memory("1Gi").container(secret).spec(spec));
    let pod = cluster.run("done");
    end(cluster, &pod, 0, 60);
    let status = cluster.await_job("done", json!({"phase": "Done"}));
    let mut record = await_record(operator, "done", 0);
    text(&record["timestamp"].take()).parse::<Timestamp>().unwrap();
    let expected = json!({
        "timestamp": null, "level": "INFO", "message": "accounting", "uid": created["metadata"]["uid"], "sequence": 0,
        "id": status["id"], "namespace": "default", "name": "done", "user": "default", "project": "chip",
        "queue": "batch", "application": null, "submitTime": created["metadata"]["creationTimestamp"],
        "startTime": status["startTime"], "endTime": status["endTime"], "phase": "Done", "reason": "Completed",
        "exitCode": 0, "deleted": false, "elements": {"Completed": 1}, "licences": {"verilog": 2},
        "requests": {"cpu": 0.5, "memory": GIB, "pods": 1.0}, "hosts": ["node"], "moreHosts": false, "pods": 1,
        "podSeconds": 60.0, "requestSeconds": {"cpu": 30.0, "memory": 60.0 * GIB, "pods": 60.0}, "measuredPods": 1,
        "cpuMillis": 60_000, "peakMemory": 60,
    });
    assert_eq!((record, &status["accounting"]), (expected, &Value::Null));

    // The second record has only what came after the first, which includes an attempt that was given up.
    act(cluster, "done", json!({"serial": 1, "action": "Requeue"}));
    let pod = cluster.await_successor(&pod);
    cluster.run("done");
    act(cluster, "done", json!({"serial": 2, "action": "Requeue"}));
    cluster.kubelet.confirm_deletion(&pod);
    end(cluster, &cluster.await_successor(&pod), 3, 2);
    let expected = json!({"reason": "Error", "exitCode": 3, "pods": 2, "measuredPods": 1, "cpuMillis": 2000});
    assert_has(&await_record(operator, "done", 1), expected);

    cluster.api.create(job("rejected").queue("shut").cpu("3"));
    let rejected = await_record(operator, "rejected", 0);
    assert_has(&rejected, json!({"reason": "Rejected", "queue": "shut", "startTime": null, "pods": 0}));
    assert_eq!(rejected["requests"]["cpu"], 3.0);

    cluster.api.create(job("waiting").cpu("100").spec(json!({"array": "1-100000"})));
    cluster.await_waiting("waiting", "NoHostFits");
    cluster.api.delete(Kind::BatchJob, "waiting");
    let expected = json!({"deleted": true, "reason": "Killed", "elements": {"Killed": 100_000}, "hosts": []});
    assert_has(&await_record(operator, "waiting", 0), expected);

    // The next job can run only once the operator has seen the worker go.
    cluster.api.create(job("led").cpu("64").master(json!({"memory": "1Gi"})));
    let master = name_of(&cluster.run("led"));
    let worker = cluster.await_pods("led", 2).into_iter().find(|pod| name_of(pod) != master).unwrap();
    cluster.kubelet.start(&worker);
    cluster.api.delete_now(&worker);
    cluster.api.create(job("running").cpu("1"));
    cluster.run("running");
    let lost = Instant::now();
    cluster.api.delete(Kind::BatchJob, "running");
    let expected = json!({"deleted": true, "reason": "Killed", "exitCode": null, "hosts": ["node"], "pods": 1});
    assert_has(&await_record(operator, "running", 0), expected);

    cluster.proxy.await_lease_period();
    let alone = lost.elapsed().as_secs_f64();
    cluster.api.delete(Kind::BatchJob, "led");
    let led = await_record(operator, "led", 0);
    let of_worker = led["requestSeconds"]["cpu"].as_f64().unwrap() / 64.0;
    let of_master = led["podSeconds"].as_f64().unwrap() - of_worker;
    // The operator knows the API server's time to a second.
    assert!(led["pods"] == 2 && of_master - of_worker >= alone - 1.0, "the master ran {alone} s alone: {led}");
}

/// Ends a pod that has kept a CPU busy for so many seconds, on a node whose clock is a day ahead.
fn end(cluster: &Cluster, pod: &Value, exit_code: u8, seconds: i64) {
    let began = Timestamp::now() + SignedDuration::from_hours(24);
    let [began, ended] = [began, began + SignedDuration::from_secs(seconds)].map(|time| format!("{time:.0}"));
    let report = json!({"ran": {"cpuMillis": seconds * 1000, "peakMemory": seconds}}).to_string();
    let end = json!({"exitCode": exit_code, "message": report, "startedAt": began, "finishedAt": ended});
    let container = json!({"name": "job", "image": "any", "imageID": "", "state": {"terminated": end}});
    let phase = if exit_code == 0 { "Succeeded" } else { "Failed" };
    let status = json!({"phase": phase, "startTime": began, "containerStatuses": [container]});
    cluster.api.patch_status(Kind::Pod, &name_of(pod), status);
}

fn act(cluster: &Cluster, job: &str, action: Value) {
    cluster.api.patch_spec(Kind::BatchJob, job, json!({"actions": [action]}));
}

#[track_caller]
fn await_record(operator: &Operator, name: &str, sequence: u32) -> Value {
    let is_wanted = |record: &Value| record["name"] == name && record["sequence"] == sequence;
    let logged = || operator.process.entries("message", "accounting");
    let records = wait::until(&format!("{name} has a record"), logged, |records| records.iter().any(is_wanted));
    records.into_iter().find(is_wanted).unwrap()
}

fn names(operator: &Operator) -> Vec<String> {
    operator.process.entries("message", "accounting").iter().map(|record| text(&record["name"]).into()).collect()
}

#[track_caller]
fn assert_has(record: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&record[field], value, "{field} of {record}");
    }
}
