//! The simulator against the real thing.

use std::{collections::BTreeMap, fs};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    harness::manifest::{job, queue},
    simulation::{Cluster, text},
};

const QUEUES: [&str; 2] = ["normal", "capped"];

/// Each has its queue, its CPUs, its limit in minutes, and its run time in seconds. No two limits are so close that
/// the seconds which the test takes could matter.
const JOBS: [(usize, u32, u32, u32); 10] = [
    (0, 3, 200, 41),
    (0, 8, 70, 11),
    (0, 2, 500, 23),
    (0, 1, 110, 17),
    (1, 2, 160, 29),
    (1, 2, 130, 7),
    (0, 4, 50, 13),
    (0, 6, 300, 19),
    (1, 1, 400, 31),
    (0, 1, 20, 5),
];

#[test]
fn a_workload_starts_in_the_same_order_in_a_cluster_and_in_the_simulator() {
    let (cluster, folder) = (Cluster::start(), TempDir::new().unwrap());
    cluster.add_node("node", 8);
    cluster.api.create(queue("normal", json!({"default": true})));
    cluster.api.create(queue("capped", json!({"priority": 10, "maxCapacity": {"cpu": 3}})));
    let mut swf = String::from("; Queue: 0 normal\n; Queue: 1 capped\n");
    for (id, (queue, cpus, limit, length)) in JOBS.into_iter().enumerate() {
        let spec = json!({"runLimit": format!("{limit}m")});
        cluster.api.create(job(&format!("job-{id}")).queue(QUEUES[queue]).cpu(&cpus.to_string()).spec(spec));
        swf += &format!("{} 0 -1 {length} {cpus} -1 -1 {cpus} {} -1 1 1 1 -1 {queue} -1 -1 -1\n", id + 1, limit * 60);
    }

    let [trace, config, csv] = ["jobs.swf", "site.yaml", "jobs.csv"].map(|name| folder.path().join(name));
    fs::write(&trace, swf).unwrap();
    fs::write(&config, cluster.kubectl.run(&["get", "queues,nodes", "-o", "yaml"]).output()).unwrap();
    let [trace, config, csv] = [&trace, &config, &csv].map(|path| path.to_str().unwrap());
    cluster.cli.run(&["sim", "run", "--trace", trace, "--config", config, "--jobs-csv", csv]).output();
    let start = |line: &str| line.split(',').nth(2).unwrap().parse().unwrap();
    let simulated: Vec<u32> = fs::read_to_string(csv).unwrap().lines().skip(1).map(start).collect();

    // The test keeps the clock: it ends each job in its turn, and sees what the operator starts then.
    let _operator = cluster.start_operator(&[]);
    let (mut now, mut starts, mut ends) = (0, BTreeMap::new(), BTreeMap::new());
    loop {
        cluster.await_operator_caught_up();
        for pod in cluster.live_pods() {
            let id: usize = text(&pod["metadata"]["labels"]["sluice.dev/job"])["job-".len()..].parse().unwrap();
            ends.insert(*starts.entry(id).or_insert(now) + JOBS[id].3, id);
        }
        let Some((end, id)) = ends.pop_first() else { break };
        now = end;
        cluster.complete(&format!("job-{id}"));
    }
    assert_eq!(Vec::from_iter(starts.into_values()), simulated);
    assert!(!simulated.is_sorted());
}
