//! Fair share, and the history behind it.

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, queue},
        wait,
    },
    simulation::{Cluster, Kind},
};

#[test]
fn past_use_outlives_the_operator_costs_no_writes_and_puts_a_newcomer_first() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    // A job that names no user is its namespace's.
    ["heavy", "newcomer"].into_iter().for_each(|user| cluster.add_namespace(user));
    cluster.api.create(queue("fair", json!({"default": true, "fairShare": {}})));
    let operator = cluster.start_operator(&[]);
    let submit = |user: &str, name| cluster.api.create(job(name).metadata(json!({"namespace": user})).cpu("64"));

    submit("heavy", "past");
    cluster.run("heavy/past");
    cluster.proxy.await_lease_period();
    // From here on, only what is remembered tells the two users apart.
    submit("default", "blocker");
    cluster.await_waiting("blocker", "HostsFull");
    cluster.complete("heavy/past");
    cluster.run("blocker");
    submit("heavy", "backlog");
    submit("newcomer", "first");
    cluster.await_waiting("heavy/backlog", "HostsFull");
    cluster.await_waiting("newcomer/first", "HostsFull");
    let usage = json!({"heavy": {"millicpus": 0}, "default": {"millicpus": 64_000}});
    let status = cluster.api.await_status(Kind::Queue, "fair", json!({"pending": 2, "running": 1, "usage": usage}));
    assert!(status["usage"]["heavy"]["cpuSeconds"].as_u64() >= Some(64), "{status}");
    wait::until_eq("the write backlog", || operator.metrics().sum("sluice_api_writes_queued", &[]), Some(0.0));

    let settled = cluster.proxy.mark();
    cluster.proxy.await_lease_period();
    assert_eq!(cluster.proxy.writes_since(settled), []);
    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.proxy.await_lease_period();
    let mut writes = cluster.proxy.writes_since(settled);
    writes.retain(|write| write.path.contains("sluice.dev"));
    assert_eq!(writes, []);

    let why = ["why", "backlog", "--namespace", "heavy"];
    assert_mentions(cluster.cli.run(&why).output(), &["number 2 of 2", "ACCOUNT", "CPU-HOURS", "cannot be estimated"]);
    let account = &cluster.cli.json(&why)["shares"][0];
    assert!(account["account"] == "heavy" && account["cpuHours"].as_f64() > Some(0.01), "{account}");
    cluster.complete("blocker");
    cluster.await_pod("newcomer/first");
    cluster.await_waiting("heavy/backlog", "HostsFull");
}
