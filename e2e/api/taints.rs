//! Which closed hosts are tainted, and how the taint is written.

use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, job, queue},
        wait,
    },
    simulation::{Cluster, Kind, SimulatedAgent, Traffic},
};

const NODE_WRITES: Traffic = Traffic::Update("nodes");

#[test]
fn an_administrators_changes_survive_a_taint_write_from_an_older_copy_of_the_node() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let agent = SimulatedAgent::start(&cluster, "node", &[("r1m", 0.1)]);
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"r1m": 3.5}})));
    let _operator = cluster.start_operator(&["--load-interval=200ms", "--reopen-after=1s"]);
    let overtake_the_write_for = |run_queue, taint| {
        let mark = cluster.proxy.mark();
        cluster.proxy.hold(NODE_WRITES);
        agent.report("r1m", run_queue);
        cluster.proxy.await_requests(mark, NODE_WRITES, 1);
        cluster.kubectl.run(&["taint", "node", "node", taint]).output();
        cluster.proxy.release(NODE_WRITES);
        mark
    };
    let sorted_taints = || {
        let mut taints = cluster.taints("node");
        taints.sort();
        taints
    };

    let mark = overtake_the_write_for(9.0, "audit=due:PreferNoSchedule");
    wait::until_eq(
        "the taints",
        sorted_taints,
        ["audit=due:PreferNoSchedule", "sluice.dev/closed_busy=r1m:NoSchedule"],
    );
    assert_eq!(cluster.proxy.requests_since(mark, NODE_WRITES)[0].status, Some(409));

    let mark = overtake_the_write_for(0.1, "maintenance=disk:NoSchedule");
    cluster.kubectl.run(&["cordon", "node"]).output();
    wait::until_eq("the taints", sorted_taints, ["audit=due:PreferNoSchedule", "maintenance=disk:NoSchedule"]);
    assert_eq!(cluster.proxy.requests_since(mark, NODE_WRITES)[0].status, Some(409));
    cluster.await_host("node", "closed_adm");
}

#[test]
fn when_every_host_is_busy_dispatch_stops_but_only_a_share_of_them_is_tainted() {
    let cluster = Cluster::start();
    let agents: Vec<_> = (1..=7)
        .map(|number| {
            let node = format!("node-{number}");
            cluster.add_node(&node, 8);
            SimulatedAgent::start(&cluster, &node, &[("r1m", 40.0)])
        })
        .collect();
    cluster.api.create(host_group("all", json!({"hosts": ["node-[1-7]"], "loadSched": {"r1m": 3.5}})));
    let flags = ["--load-interval=200ms", "--reopen-after=1s"];
    let operator = cluster.start_operator(&flags);

    cluster.await_tainted_nodes(4);
    cluster.api.create(job("tolerant").pod_spec(json!({"tolerations": [{"operator": "Exists"}]})));
    cluster.await_waiting("tolerant", "HostsBusy");
    cluster.api.await_status(Kind::HostGroup, "all", json!({"hosts": 7, "open": 0, "closed": 7}));
    assert_eq!(cluster.proxy.requests(NODE_WRITES).len(), 4);

    operator.stop();
    let _operator = cluster.start_operator(&flags);
    agents.iter().for_each(SimulatedAgent::await_scraped);
    cluster.await_operator_caught_up();
    cluster.await_tainted_nodes(4);
    cluster.await_waiting("tolerant", "HostsBusy");

    cluster.api.patch_spec(Kind::HostGroup, "all", json!({"maxTaintedPercent": 25}));
    cluster.await_tainted_nodes(2);

    agents.iter().for_each(|agent| agent.report("r1m", 0.1));
    cluster.await_pod("tolerant");
    cluster.await_tainted_nodes(0);
}

#[test]
fn a_queues_own_thresholds_and_a_group_that_shares_its_hosts_hold_jobs_back_without_a_taint() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let agent = SimulatedAgent::start(&cluster, "node", &[("r1m", 2.0)]);
    cluster.api.create(host_group("shared", json!({"hosts": ["node"], "loadSched": {"r1m": 3.5}, "taint": false})));
    cluster.api.create(queue("choosy", json!({"priority": 90, "loadSched": {"r1m": 1}})));
    cluster.api.create(queue("easy", json!({"default": true})));
    let _operator = cluster.start_operator(&["--load-interval=200ms", "--reopen-after=1s"]);
    cluster.await_host("node", "ok");

    cluster.api.create(job("particular").queue("choosy"));
    cluster.api.create(job("content"));
    cluster.await_pod("content");
    cluster.await_waiting("particular", "HostsBusy");
    assert_eq!(cluster.cli.host("node")["state"], "ok");

    agent.report("r1m", 9.0);
    let closed = json!({"name": "node", "state": "closed_busy", "tainted": false});
    cluster.api.await_status(Kind::HostGroup, "shared", json!({"closedHosts": [closed]}));
    cluster.api.create(job("shut-out"));
    cluster.await_waiting("shut-out", "HostsBusy");

    agent.report("r1m", 0.1);
    cluster.await_pod("shut-out");
    cluster.await_pod("particular");
    assert_eq!(cluster.proxy.requests(NODE_WRITES), []);
}
