//! A broken host is closed, by the operator or by hand, before it eats the queue.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job},
        wait,
    },
    simulation::{Cluster, Kind, node_of, text},
};

const NO_MOUNT: &str = "chdir to cwd (\"/shared/work\") failed: no such file or directory";

#[test]
fn jobs_that_fail_at_start_go_elsewhere_and_their_host_is_closed_until_someone_opens_it() {
    const JOBS: usize = 150;
    let cluster = Cluster::start();
    cluster.add_node("broken", 1);
    cluster.add_node("node-1", 1);
    cluster.api.create(host_group("all", json!({"hosts": ["*"]})));
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("blocker").on_host("node-1"));
    cluster.run("blocker");
    cluster.api.create(job("pioneer").spec(json!({"maxRetries": 0})));
    cluster.kubelet.fail_at_start(&cluster.await_pod("pioneer"), NO_MOUNT);
    cluster.await_waiting("pioneer", "HostsFull");
    assert_mentions(cluster.cli.run(&["why", "pioneer"]).output(), &["broken", "failed to start", "/shared/work"]);
    cluster.complete("blocker");
    assert_eq!(cluster.host_of("pioneer"), "node-1");
    cluster.complete("pioneer");
    for number in 2..=9 {
        cluster.add_node(&format!("node-{number}"), 1);
    }

    for number in 0..JOBS {
        cluster.api.create(job(&format!("job-{number}")).spec(json!({"maxRetries": 0})));
    }
    let (mut finished, mut failures) = (0, 0);
    let advance = || {
        for pod in cluster.live_pods() {
            if node_of(&pod) == "broken" {
                cluster.kubelet.fail_at_start(&pod, NO_MOUNT);
                failures += 1;
            } else {
                cluster.kubelet.finish(&pod, 0);
                finished += 1;
            }
        }
        finished
    };
    wait::until_eq("the number of finished jobs", advance, JOBS);
    cluster.await_jobs_with_reason("Completed", JOBS + 2);
    assert!((2..=10).contains(&failures), "the host was given {failures} more jobs");
    assert_mentions(text(&cluster.await_host("broken", "closed_adm")["comment"]), &["/shared/work"]);
    cluster.api.create(job("after-repair").on_host("broken"));
    cluster.await_waiting("after-repair", "NoHostFits");
    cluster.cli.run(&["open", "broken"]).output();
    let running = cluster.run("after-repair");

    cluster.cli.run(&["close", "broken", "--comment", "new disk on Friday"]).output();
    let closed = json!({"name": "broken", "state": "closed_adm", "comment": "new disk on Friday"});
    cluster.api.await_status(Kind::HostGroup, "all", json!({"open": 9, "closedHosts": [closed]}));
    assert_mentions(cluster.cli.run(&["hosts"]).output(), &["closed_adm", "new disk on Friday"]);
    assert_eq!(cluster.taints("broken"), [""; 0]);
    assert_eq!(cluster.await_pod("after-repair")["metadata"]["uid"], running["metadata"]["uid"]);
    cluster.complete("after-repair");
    cluster.api.create(job("after-friday").on_host("broken"));
    cluster.await_waiting("after-friday", "NoHostFits");
    cluster.cli.run(&["open", "broken"]).output();
    cluster.complete("after-friday");
    assert_mentions(cluster.cli.run(&["close", "mistyped", "--comment", "gone"]).refusal(), &["mistyped"]);

    // Jobs that start nowhere are themselves at fault, however many of them a host sees.
    for node in 3..=9 {
        cluster.api.delete(Kind::Node, &format!("node-{node}"));
    }
    cluster.api.await_status(Kind::HostGroup, "all", json!({"hosts": 3}));
    for name in ["typo-1", "typo-2", "typo-3", "typo-4"] {
        cluster.api.create(job(name));
        let mut hosts = Vec::new();
        for _ in 0..3 {
            let pod = cluster.await_pod(name);
            cluster.kubelet.fail_at_start(&pod, "exec: \"pyhton\": executable file not found in $PATH");
            hosts.push(node_of(&pod).to_owned());
        }
        hosts.sort();
        assert_eq!(hosts, ["broken", "node-1", "node-2"]);
        assert_mentions(text(&cluster.await_exited(name, "Error")["message"]), &["pyhton"]);
    }
    cluster.await_operator_caught_up();
    let is_closed = |node: &&Value| node["metadata"]["annotations"]["sluice.dev/closed"].is_string();
    assert_eq!(cluster.api.list(Kind::Node).iter().find(is_closed), None);
}
