//! `sluice sim snapshot`

use std::fs;

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod, policy, queue},
    },
    simulation::Cluster,
};

#[test]
fn a_snapshot_holds_what_a_replay_needs_and_nothing_that_a_job_runs() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    cluster.add_namespace("other");
    cluster.api.create(queue("fast", json!({"default": true, "priority": 7})));
    cluster.api.create(policy(json!({"licences": {"vcs": {"tokens": 2}}})));
    cluster.api.create(pod("service").cpu("2").pod_spec(json!({"schedulerName": null, "nodeName": "node"})));
    let _operator = cluster.start_operator(&[]);

    let secretive =
        job("first").cpu("3").script("echo hunter2").container(json!({"env": [{"name": "A", "value": "hunter2"}]}));
    cluster.api.create(secretive.on_host("node").spec(json!({"licences": {"vcs": 1}})));
    cluster.kubelet.finish(&cluster.run("first"), 0);
    cluster.await_job("first", json!({"phase": "Done"}));
    cluster.api.create(job("gang").cpu("2").spec(json!({"tasks": 2, "dependsOn": "done(first)"})));
    cluster.await_pods("gang", 2).iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    cluster.await_job("gang", json!({"phase": "Done"}));
    cluster.api.create(job("sweep").cpu("1").spec(json!({"array": "1-3"})));
    let [done, failed, running] = cluster.await_elements("sweep", [1, 2, 3]);
    cluster.kubelet.finish(&done, 0);
    cluster.kubelet.finish(&failed, 1);
    cluster.kubelet.start(&running);
    cluster.await_job("sweep", json!({"array": {"done": 1, "exited": 1, "running": 1}}));
    cluster.api.create(job("huge").cpu("100").metadata(json!({"namespace": "other"})));
    cluster.await_job("other/huge", json!({"phase": "Pending"}));

    let scratch = tempfile::tempdir().unwrap();
    let (folder, csv) = (scratch.path().join("a snapshot"), scratch.path().join("jobs.csv"));
    let snapshot = || cluster.cli.run(&["sim", "snapshot", folder.to_str().unwrap()]);
    let printed = shlex::split(&snapshot().output()).unwrap();
    assert_mentions(snapshot().refusal(), &["cluster.yaml", "exists already"]);
    let [config, history] = ["cluster.yaml", "jobs.jsonl"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    assert_mentions(&config, &["priority: 7", "vcs"]);
    assert_mentions(&history, &["\"vcs\":1", "done(first)", "kubernetes.io/hostname"]);
    assert!(!history.contains("hunter2") && !history.contains("busybox"), "{history}");

    let replay = printed[1..].iter().map(String::as_str).chain(["--jobs-csv", csv.to_str().unwrap()]);
    let report = cluster.cli.json(&Vec::from_iter(replay));
    assert_eq!((report["cpus"].as_f64(), &report["approximated"]), (Some(6.0), &json!({})), "{report}");
    for cause in ["still running at the end of the log", "still waiting at the end of the log"] {
        assert_eq!(report["skipped"][cause]["count"], 1, "{report}");
    }
    let rows = fs::read_to_string(csv).unwrap();
    let rows = Vec::from_iter(rows.lines().skip(1).map(|row| Vec::from_iter(row.split(','))[4..9].join(" ")));
    let expected = [
        "3  fast default Completed",
        "4  fast default Completed",
        "1 1 fast default Completed",
        "1 2 fast default Error",
    ];
    assert_eq!(rows, expected);
}
