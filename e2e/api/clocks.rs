//! Clocks that are an hour off change no decision.

use std::{thread, time::Duration};

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, job},
        wait,
    },
    simulation::{Cluster, Kind, LEASE, NAMESPACE, Operator, SimulatedAgent, name_of},
};

const HOUR: SignedDuration = SignedDuration::from_hours(1);

#[test]
fn a_nodes_clock_shows_as_skew_and_moves_neither_freshness_nor_run_limits() {
    let cluster = Cluster::start();
    let nodes = [("slow", -HOUR), ("fast", HOUR)];
    let agents = nodes.map(|(node, offset)| {
        cluster.add_node(node, 64);
        let agent = SimulatedAgent::start(&cluster, node, &[("ut", 0.1)]);
        agent.set_clock_offset(offset);
        agent
    });
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"ut": 0.9}})));
    let flags = ["--load-interval=200ms", "--load-expiry=3s"];
    let operator = cluster.start_operator(&flags);
    for (node, offset) in nodes {
        let skew = cluster.await_host(node, "ok")["clockSkewSeconds"].as_f64().unwrap();
        assert!((skew - offset.as_secs_f64()).abs() < 60.0, "{node} shows a skew of {skew} s");
    }
    let limited = |name, node, limit| {
        job(name).spec(json!({"runLimit": limit})).pod_spec(json!({"nodeSelector": {"kubernetes.io/hostname": node}}))
    };

    // By its kubelet's timestamps this job is already half an hour past its limit, and the next has an hour to go.
    cluster.api.create(limited("has-time", "slow", "30m"));
    let pod = cluster.await_pod("has-time");
    cluster.kubelet.with_clock_offset(-HOUR).start(&pod);
    cluster.api.await_status(Kind::BatchJob, "has-time", json!({"phase": "Running"}));
    operator.stop();
    let _operator = cluster.start_operator(&flags);
    cluster.api.create(limited("overruns", "fast", "1s"));
    cluster.kubelet.with_clock_offset(HOUR).start(&cluster.await_pod("overruns"));
    cluster.await_exited("overruns", "RunLimit");
    assert!(cluster.api.get(Kind::Pod, &name_of(&pod))["spec"]["activeDeadlineSeconds"].is_null());
    cluster.complete("has-time");

    // A sample from the future goes stale like any other.
    agents[1].fall_silent();
    cluster.await_host("fast", "closed_lim");
}

#[test]
fn a_lease_lasts_while_its_holder_renews_it_whatever_times_the_holder_writes() {
    let cluster = Cluster::start();
    let renewed_at = |offset| format!("{:.6}", Timestamp::now() + offset);
    let renew = |offset| cluster.api.patch_spec(Kind::Lease, LEASE, json!({"renewTime": renewed_at(offset)}));
    cluster.api.create(json!({
        "apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
        "metadata": {"name": "sluice-operator", "namespace": NAMESPACE},
        "spec": {"holderIdentity": "skewed", "leaseDurationSeconds": 15, "renewTime": renewed_at(-HOUR)},
    }));
    let standby = Operator::spawn(&cluster.proxy, &[]);
    wait::until_eq("the standby's readiness", || standby.process.get("/readyz").0, 200);

    // The passing of more than a lease duration is the point here.
    for _ in 0..18 {
        thread::sleep(Duration::from_secs(1));
        assert_eq!(renew(-HOUR)["spec"]["holderIdentity"], "skewed");
    }
    assert!(!standby.is_scheduling());

    renew(HOUR);
    standby.await_scheduling();
}
