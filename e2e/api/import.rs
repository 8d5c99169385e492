//! `sluice import`

use std::fs;

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        kubectl::in_repository,
        manifest::{job, policy},
        wait,
    },
    simulation::Cluster,
};

#[test]
fn an_imported_site_is_accepted_and_runs_jobs() {
    let cluster = Cluster::start();
    cluster.kubectl.run(&["create", "namespace", "sluice-system"]).output();
    // A new admission policy takes a moment to come into force.
    cluster.kubectl.refusal_of(policy(json!({"limits": {"empty": {}}})));
    let site = in_repository("e2e/fixtures/lsf-site");
    let [first, second] = [(); 2].map(|()| cluster.cli.run(&["import", site.to_str().unwrap()]));
    assert_eq!((&first.stdout, &first.stderr), (&second.stdout, &second.stderr));
    assert_mentions(&first.stderr, &["configdir/lsb.queues:26: NICE: left out"]);
    cluster.kubectl.in_namespace("sluice-system").run_with_input(&["apply", "-f", "-"], &first.output()).output();
    assert_eq!(cluster.kubectl.list("nodes", "").len(), 0);

    cluster.add_node("big1", 64);
    cluster.add_node("node01", 16);
    let _operator = cluster.start_operator(&[]);
    for kind in ["queues", "hostgroups", "policies"] {
        let all = || cluster.kubectl.list(kind, "");
        let objects = wait::until("each has a status", all, |all| all.iter().all(|one| one["status"].is_object()));
        assert!(!objects.is_empty() && objects.iter().all(|one| one["status"]["problem"].is_null()), "{objects:#?}");
    }
    let groups = &cluster.kubectl.get("policy/cluster")["spec"]["userGroups"];
    assert_eq!(groups["verify"]["members"], json!(["carol", "dave", "no"]));
    cluster.api.create(job("preferred").spec(json!({"licences": {"verilog": 1}})));
    cluster.api.create(job("selected").queue("big-mem"));
    assert_eq!(["preferred", "selected"].map(|name| cluster.host_of(name)), ["node01", "big1"]);

    let broken = tempfile::tempdir().unwrap();
    fs::write(broken.path().join("lsb.queues"), "Begin Queue\n").unwrap();
    let outcome = cluster.cli.run(&["import", broken.path().to_str().unwrap()]);
    assert_eq!(outcome.stdout, "");
    assert_mentions(outcome.refusal(), &["lsb.queues:1: Begin Queue has no End Queue"]);
}
