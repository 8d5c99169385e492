//! What a job books, and what it may use.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{container, job, queue},
    },
    simulation::{Cluster, Kind},
};

/// The memory limit that covers the whole of a pod with one container.
fn memory_limit(pod: &Value) -> &Value {
    let of_container = &pod["spec"]["containers"][0]["resources"]["limits"]["memory"];
    if of_container.is_null() { &pod["spec"]["resources"]["limits"]["memory"] } else { of_container }
}

#[test]
fn memory_comes_from_the_job_then_its_namespace_then_its_queue_and_never_passes_the_maximum() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let rules = json!({"defaultRequests": {"memory": "1Gi"}, "memoryLimit": {"default": "7Gi", "max": "10Gi"}});
    cluster.api.create(queue("batch", rules));
    cluster.add_namespace("team");
    cluster.kubectl.in_namespace("team").apply(json!({
        "apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "defaults"},
        "spec": {"limits": [{"type": "Container", "defaultRequest": {"memory": "2Gi"}, "default": {"memory": "3Gi"}}]},
    }));
    let _operator = cluster.start_operator(&[]);
    let await_booked = |memory| cluster.api.await_status(Kind::Queue, "batch", json!({"used": {"memory": memory}}));

    cluster.api.create(job("silent").queue("batch"));
    let pod = cluster.await_pod("silent");
    assert_eq!(pod["spec"]["containers"][0]["resources"]["requests"]["memory"], "1Gi");
    assert_eq!(memory_limit(&pod), "7Gi");
    await_booked("1Gi");

    cluster.api.create(job("greedy").queue("batch").memory("11Gi"));
    assert_mentions(cluster.await_rejected("greedy"), &["11Gi", "10Gi"]);
    cluster.api.create(job("boundless").queue("batch").memory("1Gi").limits(json!({"memory": "12Gi"})));
    assert_mentions(cluster.await_rejected("boundless"), &["12Gi", "10Gi"]);

    cluster.api.create(job("large").queue("batch").memory("8Gi"));
    assert_eq!(memory_limit(&cluster.await_pod("large")), "8Gi", "a limit is never below the request");
    await_booked("9Gi");

    cluster.api.create(job("ranged").queue("batch").metadata(json!({"namespace": "team"})));
    assert_eq!(memory_limit(&cluster.await_pod("team/ranged")), "3Gi");
    await_booked("11Gi");
}

#[test]
fn sidecars_init_containers_overhead_and_devices_are_counted_as_the_kubelet_counts_them() {
    let cluster = Cluster::start();
    cluster.add_node_with("node", json!({"cpu": "4300m", "example.com/gpu": "1"}));
    cluster.kubectl.apply(json!({
        "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandboxed"},
        "handler": "sandboxed", "overhead": {"podFixed": {"cpu": "100m"}},
    }));
    let _operator = cluster.start_operator(&[]);
    let layered = |name, init_cpus| {
        let mut sidecar = container("sidecar", json!({"cpu": "250m"}));
        sidecar["restartPolicy"] = json!("Always");
        let init_containers = [sidecar, container("init", json!({"cpu": init_cpus}))];
        job(name).cpu("4").pod_spec(json!({"runtimeClassName": "sandboxed", "initContainers": init_containers}))
    };
    let await_booked = |used| cluster.api.await_status(Kind::Queue, "normal", json!({"used": used}));

    cluster.api.create(layered("small-init", "2"));
    cluster.await_waiting("small-init", "NoHostFits");
    cluster.add_node_with("exact", json!({"cpu": "4350m"}));
    assert_eq!(cluster.host_of("small-init"), "exact");
    await_booked(json!({"cpu": "4350m"}));
    cluster.complete("small-init");

    cluster.add_node("large", 8);
    cluster.api.create(layered("large-init", "6"));
    await_booked(json!({"cpu": "6350m"}));
    cluster.complete("large-init");

    for name in ["trains", "also-trains"] {
        cluster.api.create(job(name).limits(json!({"cpu": "2", "example.com/gpu": "1"})));
    }
    assert_eq!(cluster.host_of("trains"), "node");
    await_booked(json!({"cpu": "2", "example.com/gpu": "1"}));
    cluster.await_waiting("also-trains", "HostsFull");
}

#[test]
fn a_job_whose_pod_a_resource_quota_refuses_says_so_and_starts_when_the_quota_allows() {
    let cluster = Cluster::start();
    cluster.add_node("node", 2);
    cluster.add_namespace("team");
    let team = cluster.kubectl.in_namespace("team");
    team.run(&["create", "quota", "one-pod", "--hard=pods=1"]).output();
    team.until("resourcequota/one-pod", "is in force", |quota| quota["status"]["used"]["pods"] == "0");
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("first").metadata(json!({"namespace": "team"})));
    cluster.run("team/first");
    cluster.api.create(job("second").metadata(json!({"namespace": "team"})));
    assert_mentions(cluster.await_waiting("team/second", "PodRefused"), &["one-pod"]);

    cluster.api.create(job("outsider"));
    cluster.complete("outsider");

    cluster.complete("team/first");
    cluster.await_pod("team/second");
}
