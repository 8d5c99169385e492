//! When load closes a host to new jobs.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job, queue},
        wait,
    },
    simulation::{Cluster, GIB, Kind, RealAgent, SimulatedAgent, Traffic, text},
};

#[test]
fn a_host_is_judged_by_its_available_memory_however_much_is_in_cache() {
    let cluster = Cluster::start();
    cluster.add_node_with("large", json!({"cpu": "8", "memory": "376Gi"}));
    cluster.add_node_with("cached", json!({"cpu": "8", "memory": "64Gi"}));
    let large = [("MemTotal", 376), ("MemFree", 1), ("Cached", 356), ("MemAvailable", 59)];
    let cached = [("MemTotal", 64), ("MemFree", 6), ("Cached", 50), ("Active(file)", 50), ("MemAvailable", 56)];
    let _agents = [RealAgent::start(&cluster, "large", &large), RealAgent::start(&cluster, "cached", &cached)];
    for host in ["large", "cached"] {
        cluster.api.create(host_group(host, json!({"hosts": [host], "loadSched": {"mem": "10Gi"}})));
    }
    let _operator = cluster.start_operator(&["--load-interval=500ms", "--reopen-after=1h"]);
    let on_large = json!({"nodeSelector": {"kubernetes.io/hostname": "large"}});

    assert_eq!(cluster.await_host("cached", "ok")["load"]["mem"].as_f64(), Some(56.0 * GIB));
    assert_eq!(cluster.await_host("large", "ok")["load"]["mem"].as_f64(), Some(59.0 * GIB));
    cluster.api.create(job("before").pod_spec(on_large.clone()));
    cluster.complete("before");

    cluster.api.patch_spec(Kind::HostGroup, "large", json!({"loadSched": {"mem": "64Gi"}}));
    let closed = json!({
        "name": "large", "state": "closed_busy", "index": "mem", "value": "59Gi", "threshold": "64Gi", "tainted": true,
    });
    cluster.api.await_status(Kind::HostGroup, "large", json!({"open": 0, "closed": 1, "closedHosts": [closed]}));
    wait::until_eq("the taints", || cluster.taints("large"), ["sluice.dev/closed_busy=mem:NoSchedule"]);
    cluster.api.create(job("during").pod_spec(on_large));
    cluster.await_waiting("during", "HostsBusy");
    assert_mentions(cluster.cli.run(&["why", "during"]).output(), &["large", "mem", "59Gi", "64Gi"]);
    assert_mentions(cluster.cli.run(&["hosts"]).output(), &["closed_busy", "59Gi", "64Gi"]);

    // A changed threshold does not wait for the hold time.
    cluster.api.patch_spec(Kind::HostGroup, "large", json!({"loadSched": {"mem": "10Gi"}}));
    cluster.await_pod("during");
    cluster.await_tainted_nodes(0);
}

#[test]
fn load_that_hovers_around_a_threshold_closes_a_host_once() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let agent = SimulatedAgent::start(&cluster, "node", &[("ut", 0.9)]);
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"ut": 0.9}})));
    let _operator = cluster.start_operator(&["--load-interval=100ms", "--reopen-after=300ms"]);
    cluster.await_host("node", "ok");

    for utilisation in [0.91, 0.89].repeat(10) {
        agent.report("ut", utilisation);
        agent.await_scraped();
    }
    cluster.await_tainted_nodes(1);
    assert_eq!(cluster.cli.host("node")["state"], "closed_busy");
    assert_eq!(cluster.proxy.requests(Traffic::Update("nodes")).len(), 1);

    agent.report("ut", 0.5);
    cluster.await_tainted_nodes(0);
    assert_eq!(cluster.proxy.requests(Traffic::Update("nodes")).len(), 2);
}

#[test]
fn a_host_with_thresholds_and_no_fresh_sample_shows_no_load_and_takes_no_job() {
    let cluster = Cluster::start();
    let agents = [("busy", 0.95), ("idle", 0.1)].map(|(node, utilisation)| {
        cluster.add_node(node, 64);
        SimulatedAgent::start(&cluster, node, &[("ut", utilisation)])
    });
    cluster.api.create(host_group("watched", json!({"hosts": ["busy", "idle"], "loadSched": {"ut": 0.9}})));
    let operator = cluster.start_operator(&["--load-interval=200ms", "--load-expiry=3s"]);
    assert_eq!(cluster.await_tainted_nodes(1), ["busy"]);

    agents[0].fall_silent();
    let host = cluster.await_host("busy", "closed_lim");
    assert_eq!(host["load"], json!({}));
    assert!(host["loadAgeSeconds"].as_f64().unwrap() >= 3.0, "{host}");
    let load = || operator.metrics().sum("sluice_host_load", &[("host", "busy")]);
    wait::until_eq("the exported load", load, None);
    cluster.await_tainted_nodes(0);

    agents[1].fall_silent();
    cluster.await_host("idle", "closed_lim");
    cluster.api.create(job("waits"));
    cluster.api.create(job("also-waits").pod_spec(json!({"nodeSelector": {"kubernetes.io/hostname": "idle"}})));
    cluster.await_waiting("also-waits", "HostsBusy");
    assert_mentions(cluster.cli.run(&["why", "waits"]).output(), &["busy", "idle", "agent"]);
    assert_eq!(cluster.tainted_nodes(), [""; 0]);

    cluster.add_node("unwatched", 1);
    assert_eq!(cluster.host_of("waits"), "unwatched", "a host with no thresholds needs no agent");
    agents[1].resume();
    assert_eq!(cluster.host_of("also-waits"), "idle");
}

#[test]
fn a_burst_of_tiny_jobs_counts_as_load_before_the_samples_show_it() {
    let cluster = Cluster::start();
    let hosts = [("node-1", 0.1), ("node-2", 0.2), ("node-3", 0.2), ("node-4", 0.2)];
    let _agents = hosts.map(|(node, utilisation)| {
        cluster.add_node(node, 10);
        SimulatedAgent::start(&cluster, node, &[("ut", utilisation)])
    });
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"ut": 0.8}})));
    cluster.api.create(queue("batch", json!({"default": true, "active": false})));
    let _operator = cluster.start_operator(&["--load-interval=1s"]);
    for number in 0..100 {
        cluster.api.create(job(&format!("tiny-{number}")).cpu("1m"));
    }
    cluster.await_waiting("tiny-99", "QueueInactive");
    cluster.api.await_status(Kind::HostGroup, "all", json!({"open": 4}));

    cluster.api.patch_spec(Kind::Queue, "batch", json!({"active": true}));
    cluster.await_waiting("tiny-99", "HostsBusy");
    let jobs_by_host = || {
        let mut tally = BTreeMap::<String, usize>::new();
        for pod in cluster.live_pods() {
            *tally.entry(text(&pod["spec"]["nodeName"]).into()).or_default() += 1;
        }
        tally
    };
    // A job counts as one of ten CPUs. These agents never show it, so more trickle in as that estimate fades.
    let tally = wait::until("every host has jobs", jobs_by_host, |tally| tally.len() == 4);
    assert!(tally.values().all(|jobs| *jobs <= 12), "{tally:?}");
    assert_eq!(cluster.tainted_nodes(), [""; 0], "an estimate taints nothing");
}
