//! Writes are the cost, so the operator makes none without cause.

use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, job},
        wait,
    },
    simulation::{Cluster, Kind, SimulatedAgent, Traffic},
};

#[test]
fn a_backlog_causes_no_writes_while_loads_drift_when_a_useless_node_joins_or_after_a_restart() {
    let cluster = Cluster::start();
    let [open, closed] = [("open", 0.1), ("closed", 20.0)].map(|(node, run_queue)| {
        cluster.add_node(node, 4);
        SimulatedAgent::start(&cluster, node, &[("r1m", run_queue)])
    });
    cluster.api.create(host_group("watched", json!({"hosts": ["open", "closed"], "loadSched": {"r1m": 8}})));
    let flags = ["--load-interval=200ms"];
    let operator = cluster.start_operator(&flags);
    cluster.await_tainted_nodes(1);
    cluster.api.create(job("running").cpu("4"));
    cluster.run("running");
    for number in 0..50 {
        cluster.api.create(job(&format!("waiting-{number}")).cpu("4"));
        cluster.api.create(job(&format!("oversized-{number}")).cpu("100"));
    }
    cluster.await_jobs_with_reason("HostsBusy", 50);
    cluster.await_jobs_with_reason("NoHostFits", 50);
    cluster.api.await_status(Kind::Queue, "normal", json!({"pending": 100, "running": 1}));
    cluster.api.await_status(Kind::HostGroup, "watched", json!({"open": 1, "closedHosts": [{"tainted": true}]}));
    wait::until_eq("the write backlog", || operator.metrics().sum("sluice_api_writes_queued", &[]), Some(0.0));
    assert_eq!(cluster.api.list(Kind::Pod).len(), 1, "a waiting job has no pod");

    let settled = cluster.proxy.mark();
    for step in 1..=8 {
        open.report("r1m", 0.1 * f64::from(step));
        closed.report("r1m", 20.0 + f64::from(step));
        closed.await_scraped();
    }
    cluster.proxy.await_lease_period();
    assert_eq!(cluster.proxy.writes_since(settled), []);

    cluster.add_node("tiny", 1);
    cluster.await_host("tiny", "ok");
    cluster.proxy.await_lease_period();
    let job_writes = Traffic::Update("batchjobs/status");
    assert_eq!(cluster.proxy.requests_since(settled, job_writes), []);

    operator.stop();
    // The first sample comes only after the watches are in sync.
    closed.fall_silent();
    let _operator = cluster.start_operator(&flags);
    closed.resume();
    closed.await_scraped();
    cluster.proxy.await_lease_period();
    assert_eq!(cluster.proxy.requests_since(settled, job_writes).first(), None);
    assert_eq!(cluster.proxy.requests_since(settled, Traffic::Update("nodes")), []);
}
