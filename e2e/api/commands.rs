//! What `sluice` and `kubectl get` show.

use serde_json::json;

use crate::{
    harness::{
        cli::row,
        command::assert_mentions,
        manifest::{host_group, job, queue},
    },
    simulation::{Cluster, Kind, SimulatedAgent},
};

#[test]
fn commands_show_queues_hosts_and_jobs_and_explain_each_wait() {
    let cluster = Cluster::start();
    let (cli, kubectl) = (&cluster.cli, &cluster.kubectl);
    cluster.add_node("filled", 6);
    cluster.add_node("loaded", 8);
    let _agent = SimulatedAgent::start(&cluster, "loaded", &[("r1m", 7.5)]);
    cluster.api.create(host_group("watched", json!({"hosts": ["loaded"], "loadSched": {"r1m": 3.5}})));
    cluster.api.create(queue("batch", json!({"default": true, "priority": 42, "maxCapacity": {"memory": "10Gi"}})));
    cluster.add_namespace("team");
    let operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.await_tainted_nodes(1);
    cluster.api.create(job("runs").cpu("5").memory("6Gi"));
    cluster.run("runs");
    cluster.api.create(job("capped").cpu("1").memory("5Gi"));
    cluster.api.create(job("crowded").cpu("4").metadata(json!({"namespace": "team"})));
    let stored_message = cluster.await_waiting("capped", "QueueLimit");
    cluster.await_waiting("team/crowded", "HostsBusy");
    let id = cluster.api.get(Kind::BatchJob, "capped")["status"]["id"].to_string();
    let table = |args: &[&str]| cli.run(args).output();

    for job in ["capped", &id] {
        assert_mentions(table(&["why", job]), &["capped", "batch", "memory", "5Gi", "6Gi", "10Gi"]);
    }
    assert_eq!(cli.json(&["why", "capped"])["reason"], "QueueLimit");
    assert_mentions(table(&["why", "crowded", "-n", "team"]), &["filled", "cpu", "loaded", "r1m", "7.5", "3.5"]);
    assert_mentions(table(&["why", "runs"]), &["Running", "filled"]);
    assert_mentions(cli.run(&["why", "mistyped"]).refusal(), &["mistyped"]);

    cluster.api.await_status(Kind::Queue, "batch", json!({"pending": 2, "running": 1}));
    assert_mentions(row(&table(&["queues"]), "batch"), &["42", "Open:Active", "6Gi", "10Gi"]);
    let queues = cli.json(&["queues"]);
    assert_eq!((&queues[0]["name"], &queues[0]["pending"]), (&json!("batch"), &json!(2)), "{queues}");

    let hosts = table(&["hosts"]);
    assert_mentions(row(&hosts, "filled"), &["ok"]);
    assert_mentions(row(&hosts, "loaded"), &["closed_busy", "7.5", "3.5"]);
    let loaded = cli.host("loaded");
    assert_eq!(loaded["breach"], json!({"index": "r1m", "value": 7.5, "threshold": 3.5}));
    assert_eq!((&loaded["tainted"], &loaded["thresholds"]), (&json!(true), &json!({"r1m": 3.5})));
    assert_eq!(cli.host("filled")["tasks"], 1);

    let jobs = table(&["jobs"]);
    assert_mentions(row(&jobs, "runs"), &["Running", "batch", "filled"]);
    assert_mentions(row(&jobs, "capped"), &[&id, "Pending", "QueueLimit"]);
    assert_mentions(row(&table(&["jobs", "-A"]), "team/crowded"), &["HostsBusy"]);
    for (scope, count) in [(&["jobs"][..], 2), (&["jobs", "-n", "team"], 1), (&["jobs", "-A"], 3)] {
        assert_eq!(cli.json(scope).as_array().unwrap().len(), count, "{scope:?}");
    }

    let get = |kind| kubectl.run(&["get", kind]).output();
    assert_mentions(row(&get("batchjobs"), "capped"), &[&id, "batch", "Pending", "QueueLimit"]);
    assert_mentions(row(&get("queues"), "batch"), &[" 42 ", "Open:Active", " 2 ", " 1 "]);
    assert_mentions(get("hostgroups"), &["HOSTS", "OPEN", "CLOSED", "watched"]);

    operator.stop();
    assert_mentions(table(&["why", "capped"]), &["QueueLimit", &stored_message]);
    assert_mentions(cli.run(&["hosts"]).refusal(), &["operator"]);
}
