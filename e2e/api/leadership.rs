//! One operator schedules at a time.

use serde_json::json;

use crate::{
    harness::{manifest::job, wait},
    simulation::{Cluster, Kind, LEASE, Operator, Proxy, Traffic},
};

#[test]
fn a_standby_does_nothing_until_the_leader_dies_and_then_carries_on_its_work() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    let leader = cluster.start_operator(&[]);
    let standby_proxy = Proxy::start(&cluster.api);
    let standby_started = standby_proxy.mark();
    let standby = Operator::spawn(&standby_proxy, &[]);
    for (operator, leads) in [(&leader, 1.0), (&standby, 0.0)] {
        wait::until_eq("readiness", || operator.process.get("/readyz").0, 200);
        assert_eq!(operator.process.get("/healthz").0, 200);
        assert_eq!(operator.metrics().sum("sluice_leader", &[]), Some(leads));
    }

    cluster.api.create(job("first"));
    cluster.api.create(job("second"));
    let pod = cluster.run("first");
    cluster.await_waiting("second", "HostsFull");
    assert_eq!(standby_proxy.writes_since(standby_started), []);
    assert_eq!(standby_proxy.requests(Traffic::List("pods")), []);

    leader.kill();
    cluster.kubelet.finish(&pod, 0);
    standby.await_scheduling();
    cluster.api.await_status(Kind::BatchJob, "first", json!({"phase": "Done"}));
    cluster.complete("second");
    assert_eq!(standby_proxy.requests(Traffic::Create("pods")).len(), 1);
    assert_eq!(cluster.cli.json(&["hosts"])[0]["name"], "node", "commands find the new leader");
}

#[test]
fn a_leader_flushes_and_releases_its_lease_on_sigterm_and_fails_when_the_lease_is_taken() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    let operator = cluster.start_operator(&[]);
    cluster.api.create(job("last"));
    let pod = cluster.run("last");

    let status_writes = Traffic::Update("batchjobs/status");
    let mark = cluster.proxy.mark();
    cluster.proxy.hold(status_writes);
    cluster.kubelet.finish(&pod, 0);
    cluster.proxy.await_requests(mark, status_writes, 1);
    operator.process.send_sigterm();
    cluster.proxy.release(status_writes);
    assert_eq!(operator.process.await_exit(), Some(0));
    assert_eq!(cluster.api.get(Kind::BatchJob, "last")["status"]["phase"], "Done");
    let lease = cluster.api.get(Kind::Lease, LEASE);
    assert_eq!(lease["spec"]["holderIdentity"].as_str().unwrap_or_default(), "", "{lease}");

    // A successor would not see a pod that is still on its way, and would give its room to another.
    let operator = cluster.start_operator(&[]);
    let (mark, placements) = (cluster.proxy.mark(), Traffic::Create("pods"));
    cluster.proxy.hold(placements);
    cluster.api.create(job("slow"));
    cluster.proxy.await_requests(mark, placements, 1);
    operator.process.send_sigterm();
    cluster.proxy.await_lease_period();
    assert!(cluster.api.get(Kind::Lease, LEASE)["spec"]["holderIdentity"].is_string());
    cluster.proxy.release(placements);
    assert_eq!(operator.process.await_exit(), Some(0));

    let operator = cluster.start_operator(&[]);
    cluster.api.patch_spec(Kind::Lease, LEASE, json!({"holderIdentity": "usurper"}));
    assert_eq!(operator.process.await_exit(), Some(1));
    assert_eq!(cluster.api.get(Kind::Lease, LEASE)["spec"]["holderIdentity"], "usurper");
}

#[test]
fn a_leader_that_cannot_renew_its_lease_stops() {
    let cluster = Cluster::start();
    let operator = cluster.start_operator(&[]);
    cluster.proxy.hold(Traffic::Update("leases"));
    assert_eq!(operator.process.await_exit(), Some(1));
}
