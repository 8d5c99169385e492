//! Claims that bind on first use. Kubernetes' own controllers do their part, and the test plays the provisioner.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod},
        wait,
    },
    simulation::{Cluster, Traffic, name_of, text},
};

const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
const HOST_LABEL: &str = "kubernetes.io/hostname";

fn class(name: &str, provisioner: &str, hosts: &[&str]) -> Value {
    json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name},
        "provisioner": provisioner, "volumeBindingMode": "WaitForFirstConsumer",
        "allowedTopologies": [{"matchLabelExpressions": [{"key": HOST_LABEL, "values": hosts}]}],
    })
}

fn volume(name: &str, class: &str, size: &str, host: &str) -> Value {
    let on_host = json!({"matchExpressions": [{"key": HOST_LABEL, "operator": "In", "values": [host]}]});
    json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name},
        "spec": {
            "storageClassName": class, "capacity": {"storage": size}, "accessModes": ["ReadWriteOnce"],
            "local": {"path": "/data"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [on_host]}},
        },
    })
}

fn claim_spec(class: &str) -> Value {
    json!({"storageClassName": class, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "2Gi"}}})
}

/// Creates a claim, and returns the part of a pod's spec that uses it.
fn add_claim(cluster: &Cluster, name: &str, class: &str) -> Value {
    cluster.kubectl.apply(
        json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": claim_spec(class)}),
    );
    json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]})
}

fn await_selected_node(cluster: &Cluster, claim: &str) -> String {
    let node = |claim: &Value| claim["metadata"]["annotations"][SELECTED_NODE].clone();
    text(&node(&cluster.kubectl.until(&format!("pvc/{claim}"), "has a node", |claim| node(claim).is_string()))).into()
}

fn provision(cluster: &Cluster, claim: &str, host: &str) {
    let uid = &cluster.kubectl.get(&format!("pvc/{claim}"))["metadata"]["uid"];
    let mut volume = volume(&format!("for-{claim}"), "made", "2Gi", host);
    volume["spec"]["claimRef"] = json!({"namespace": "default", "name": claim, "uid": uid});
    cluster.kubectl.apply(volume);
}

#[test]
fn claims_bind_on_first_use_to_existing_volumes_or_to_new_ones() {
    let cluster = Cluster::start();
    for node in ["node-1", "node-2", "node-3"] {
        cluster.add_node(node, 8);
    }
    let _operator = cluster.start_operator(&[]);
    existing_volumes_go_to_one_claim_each(&cluster);
    cluster.kubectl.apply(class("made", "example.com/disks", &["node-1", "node-3"]));
    a_job_follows_its_provisioner(&cluster);
    an_ephemeral_volume_is_provisioned_for_a_jobs_pod(&cluster);
}

fn existing_volumes_go_to_one_claim_each(cluster: &Cluster) {
    let volume_of = |claim: &str| cluster.kubectl.get(&format!("pvc/{claim}"))["spec"]["volumeName"].clone();
    // Its class has no volume, since Kubernetes itself binds a claim whose class does not exist.
    cluster.api.create(job("stray").pod_spec(add_claim(cluster, "stray", "absent")));
    assert_mentions(cluster.await_waiting("stray", "VolumeNotReady"), &["stray"]);
    cluster.kubectl.apply(class("local", "kubernetes.io/no-provisioner", &["node-2"]));
    for (name, size, host) in [("tiny", "1Gi", "node-1"), ("huge", "1Ti", "node-2"), ("snug", "3Gi", "node-2")] {
        cluster.kubectl.apply(volume(name, "local", size, host));
        cluster.kubectl.until(&format!("pv/{name}"), "is available", |volume| volume["status"]["phase"] == "Available");
    }
    cluster.await_operator_caught_up();

    // The operator sees none of its own writes to volumes while three claims compete for two.
    let (mark, writes) = (cluster.proxy.mark(), Traffic::Update("persistentvolumes"));
    cluster.proxy.hold(Traffic::Watch("persistentvolumes"));
    cluster.api.create(job("first").pod_spec(add_claim(cluster, "first", "local")));
    cluster.proxy.await_requests(mark, writes, 1);
    cluster.api.create(pod("second").pod_spec(add_claim(cluster, "second", "local")));
    cluster.proxy.await_requests(mark, writes, 2);
    cluster.api.create(job("third").pod_spec(add_claim(cluster, "third", "local")));
    let unmatched = |job: &Value| job["status"]["message"].to_string().contains("matches no available volume");
    cluster.kubectl.until("batchjob/third", "finds no volume", unmatched);
    cluster.proxy.release(Traffic::Watch("persistentvolumes"));

    assert_eq!(cluster.host_of("first"), "node-2");
    assert_eq!(cluster.await_bound("second")["spec"]["nodeName"], "node-2");
    assert_eq!([volume_of("first"), volume_of("second")], ["snug", "huge"]);
    assert_eq!(cluster.proxy.requests_since(mark, writes).len(), 2);
    cluster.kubectl.apply(volume("late", "local", "2Gi", "node-3"));
    assert_eq!(cluster.host_of("third"), "node-3");
}

fn a_job_follows_its_provisioner(cluster: &Cluster) {
    cluster.api.create(job("fresh").pod_spec(add_claim(cluster, "fresh", "made")));
    let failing = await_selected_node(cluster, "fresh");
    cluster.kubectl.run(&["annotate", "pvc", "fresh", &format!("{SELECTED_NODE}-")]).output();
    let other = await_selected_node(cluster, "fresh");
    let mut tried = [&failing, &other];
    tried.sort();
    assert_eq!(tried, ["node-1", "node-3"]);

    cluster.await_operator_caught_up();
    assert!(cluster.pods_of("fresh").iter().all(|pod| pod["spec"]["nodeName"].is_null()), "it has no volume yet");
    provision(cluster, "fresh", &other);
    assert_eq!(cluster.host_of("fresh"), other);
}

fn an_ephemeral_volume_is_provisioned_for_a_jobs_pod(cluster: &Cluster) {
    let scratch = json!({"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": claim_spec("made")}}});
    cluster.api.create(job("scratchy").pod_spec(json!({"volumes": [scratch]})));
    let pods = wait::until("the job has a pod", || cluster.pods_of("scratchy"), |pods| !pods.is_empty());
    let claim = format!("{}-scratch", name_of(&pods[0]));
    let host = await_selected_node(cluster, &claim);
    provision(cluster, &claim, &host);
    assert_eq!(cluster.host_of("scratchy"), host);
    cluster.complete("scratchy");
}
