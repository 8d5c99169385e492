//! What the operator exports to Prometheus.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, job, policy, queue},
        wait,
    },
    simulation::{Cluster, GIB, Kind, SimulatedAgent},
};

#[test]
fn metrics_show_the_clusters_state_in_base_units() {
    let cluster = Cluster::start();
    cluster.add_node("open", 8);
    cluster.add_node("busy", 8);
    let _agent = SimulatedAgent::start(&cluster, "busy", &[("mem", 2.0 * GIB)]);
    cluster.api.create(host_group("watched", json!({"hosts": ["busy"], "loadSched": {"mem": "10Gi"}})));
    cluster.api.create(queue("batch", json!({"default": true, "maxCapacity": {"cpu": 4}, "maxAMPercent": 25})));
    cluster.api.create(policy(json!({"licences": {"verilog": {"tokens": 2}}})));
    let operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.api.create(job("finished"));
    cluster.run("finished");
    cluster.complete("finished");
    cluster.api.create(job("master").master(json!({"cpu": "500m", "memory": "1Gi"})).without_worker());
    cluster.run("master");
    cluster.api.create(job("waiting").cpu("4"));

    let (batch, cpu) = (("queue", "batch"), ("resource", "cpu"));
    let expected = [
        ("sluice_queue_jobs", &[batch, ("phase", "Running")][..], 1.0),
        ("sluice_queue_waiting_jobs", &[batch, ("reason", "QueueLimit")], 1.0),
        ("sluice_queue_used", &[batch, cpu], 0.5),
        ("sluice_queue_used", &[batch, ("resource", "memory")], GIB),
        ("sluice_queue_limit", &[batch, cpu], 4.0),
        ("sluice_queue_masters", &[batch], 1.0),
        ("sluice_queue_am_used", &[batch, cpu], 0.5),
        ("sluice_queue_am_limit", &[batch, cpu], 1.0),
        ("sluice_job_wait_seconds_count", &[batch], 2.0),
        ("sluice_jobs_finished_total", &[batch, ("reason", "Completed")], 1.0),
        ("sluice_hosts", &[("state", "closed_busy")], 1.0),
        ("sluice_host_closed", &[("host", "busy"), ("index", "mem")], 1.0),
        ("sluice_host_load", &[("host", "busy"), ("index", "mem")], 2.0 * GIB),
        ("sluice_host_threshold", &[("host", "busy"), ("index", "mem")], 10.0 * GIB),
        ("sluice_host_allocatable", &[("host", "open"), cpu], 8.0),
        ("sluice_host_used", &[("host", "open"), cpu], 0.5),
        ("sluice_placements_total", &[], 2.0),
    ];
    for (name, labels, value) in expected {
        wait::until_eq(&format!("{name}{labels:?}"), || operator.metrics().sum(name, labels), Some(value));
    }
}

#[test]
fn jobs_leave_no_series_behind_and_a_deleted_queue_or_host_takes_its_own_along() {
    let cluster = Cluster::start();
    cluster.add_node("worker", 64);
    let queues = ["red", "green", "blue"];
    for name in queues {
        cluster.api.create(queue(name, json!({})));
    }
    let operator = cluster.start_operator(&[]);
    // The outcomes of writes are labels too, and which of them occur depends on timing.
    let series = || -> BTreeSet<_> {
        operator.metrics().series().into_iter().filter(|series| !series.starts_with("sluice_api_writes")).collect()
    };
    let run_and_delete = |round, count| {
        let jobs: Vec<_> = (0..count).map(|number| format!("{round}-{number}")).collect();
        for (name, queue) in jobs.iter().zip(queues.into_iter().cycle()) {
            cluster.api.create(job(name).queue(queue));
        }
        let pods = wait::until("all are placed", || cluster.live_pods(), |pods| pods.len() == count);
        pods.iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
        cluster.await_jobs_with_reason("Completed", count);
        jobs.iter().for_each(|name| cluster.api.delete(Kind::BatchJob, name));
        wait::until_eq("the count of jobs", || operator.metrics().sum("sluice_queue_jobs", &[]).unwrap_or(0.0), 0.0);
    };

    run_and_delete("few", 3);
    let before = series();
    run_and_delete("many", 45);
    wait::until_eq("the set of new series", || &series() - &before, BTreeSet::new());

    let naming = |value: &str| -> Vec<_> { series().into_iter().filter(|series| series.contains(value)).collect() };
    for (kind, name) in [(Kind::Queue, "green"), (Kind::Node, "worker")] {
        assert!(!naming(name).is_empty(), "{name} has series to begin with");
        cluster.api.delete(kind, name);
        wait::until_eq(&format!("the series of {name}"), || naming(name), [""; 0]);
    }
}
