//! Removing Sluice leaves nothing behind that only Sluice could remove.

use std::thread;

use serde_json::json;

use crate::{
    harness::manifest::{host_group, job},
    simulation::{Cluster, Kind, LEASE, NAMESPACE, SimulatedAgent, Traffic, name_of},
};

#[test]
fn cleanup_removes_sluices_taints_and_finalizers_and_nobody_elses() {
    let cluster = Cluster::start();
    cluster.add_node("busy", 8);
    cluster.add_node("idle", 8);
    cluster.kubectl.run(&["taint", "node", "busy", "maintenance=disk:NoSchedule"]).output();
    let _agent = SimulatedAgent::start(&cluster, "busy", &[("r1m", 9.0)]);
    cluster.api.create(host_group("watched", json!({"hosts": ["busy"], "loadSched": {"r1m": 3.5}})));
    let operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.api.create(job("running"));
    let pod = name_of(&cluster.run("running"));
    let finalizers = ["sluice.dev/result", "example.com/backup"];
    cluster.api.patch(Kind::Pod, &pod, json!({"metadata": {"finalizers": finalizers}}));
    cluster.await_tainted_nodes(1);

    // An uninstall starts the clean-up while the operator, which would undo it, may still be running.
    let mark = cluster.proxy.mark();
    thread::scope(|scope| {
        let cleanup = scope.spawn(|| cluster.cli.run(&["cleanup", "--namespace", NAMESPACE]));
        cluster.proxy.await_lease_period();
        assert!(!cleanup.is_finished(), "the clean-up waits for the operator");
        assert_eq!(cluster.proxy.requests_since(mark, Traffic::Update("nodes")), []);
        assert_eq!(cluster.tainted_nodes(), ["busy"]);
        operator.stop();
        cleanup.join().unwrap().output();
    });

    assert_eq!(cluster.taints("busy"), ["maintenance=disk:NoSchedule"]);
    assert_eq!(cluster.api.get(Kind::Pod, &pod)["metadata"]["finalizers"], json!(["example.com/backup"]));
    assert_eq!(cluster.api.get(Kind::Lease, LEASE)["spec"]["holderIdentity"].as_str().unwrap_or_default(), "");
}
