//! Tasks that start together.

use serde_json::json;

use crate::site::{NODES, Site, small_job};

/// Each task tells its rank and node to whoever calls, and prints what the other one tells it.
const GREET: &str = r#"
    nc -l -p 7000 -e echo "rank $SLUICE_RANK of $SLUICE_TASKS on $NODE" &
    peer=$(echo "$LSB_HOSTS" | cut -d ' ' -f "$((2 - SLUICE_RANK))")
    until nc "$peer" 7000 </dev/null 2>/dev/null; do sleep 0.2; done
    wait
"#;

#[test]
fn a_gangs_tasks_on_two_nodes_reach_each_other_by_name() {
    let site = Site::new();
    let node = json!({"env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}]});
    site.kubectl.apply(small_job("pair", GREET).container(node).spec(json!({"tasks": 2, "tasksPerHost": 1})));

    let status = site.until_done("pair");
    let mut hosts = [0, 1].map(|rank| status["pods"][rank]["host"].as_str().unwrap());
    for (rank, peer) in [(0, 1), (1, 0)] {
        let heard = site.kubectl.run(&["logs", &format!("--selector=sluice.dev/rank={rank}")]).output();
        assert_eq!(heard, format!("rank {peer} of 2 on {}\n", hosts[peer]));
    }
    hosts.sort();
    assert_eq!(hosts, NODES);
}
