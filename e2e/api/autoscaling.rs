//! What autoscalers see of waiting and running jobs.

use serde_json::{Value, json};

use crate::{
    harness::{
        manifest::{host_group, job, pod, queue},
        wait,
    },
    simulation::{Cluster, Kind, NAMESPACE, Traffic, name_of},
};

const FLAGS: [&str; 2] = ["--max-stand-ins=8", "--stand-in-after=1s"];
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn stand_ins(cluster: &Cluster) -> Vec<Value> {
    cluster.api.select(Kind::Pod, NAMESPACE, "sluice.dev/stand-in")
}

/// Waits until the stand-ins ask for these CPUs and are all marked, and returns them in that order.
#[track_caller]
fn await_stand_ins(cluster: &Cluster, cpus: &[&str]) -> Vec<Value> {
    let cpu = |pod: &Value| pod["spec"]["containers"][0]["resources"]["requests"]["cpu"].as_str().map(String::from);
    let is_marked = |pod: &Value| {
        let condition = &pod["status"]["conditions"][0];
        [&condition["type"], &condition["status"], &condition["reason"]] == ["PodScheduled", "False", "Unschedulable"]
    };
    let sorted = || {
        let mut pods = stand_ins(cluster);
        pods.sort_by_key(cpu);
        pods
    };
    wait::until(&format!("the stand-ins ask for {cpus:?}"), sorted, |pods| {
        pods.iter().all(is_marked) && Vec::from_iter(pods.iter().filter_map(cpu)) == cpus
    })
}

#[test]
fn stand_ins_follow_the_demand_that_only_hosts_hold_back() {
    let cluster = Cluster::start();
    cluster.kubectl.run(&["label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted"]).output();
    cluster.api.create(host_group("batch", json!({"nodeSelector": {"matchLabels": {"pool": "batch"}}})));
    cluster.api.create(queue("normal", json!({"default": true})));
    cluster.api.create(queue("capped", json!({"maxCapacity": {"cpu": 3}, "hostGroups": [{"name": "batch"}]})));
    cluster.api.create(queue("asleep", json!({"active": false})));
    cluster.add_namespace("rationed");
    cluster.kubectl.run(&["create", "quota", "cpus", "--namespace=rationed", "--hard=requests.cpu=9"]).output();
    let quota = || cluster.kubectl.in_namespace("rationed").get("quota/cpus");
    wait::until("the quota is counted", quota, |quota| quota["status"]["used"].is_object());

    let toleration = json!({"key": "spot", "operator": "Equal", "value": "yes", "effect": "NoSchedule"});
    let array = job("array")
        .queue("capped")
        .cpu("1")
        .limits(json!({"example.com/gpu": "1"}))
        .container(json!({"env": [{"name": "TOKEN", "value": "hunter2"}]}))
        .pod_spec(json!({"nodeSelector": {"zone": "b"}, "tolerations": [toleration]}))
        .spec(json!({"array": "1-1000"}));
    cluster.api.create(array);
    cluster.api.create(job("gang").cpu("2").spec(json!({"tasks": 2, "tasksPerHost": 1})));
    cluster.api.create(pod("guest").cpu("3"));
    cluster
        .api
        .create(job("rationed").metadata(json!({"namespace": "rationed"})).cpu("5").spec(json!({"array": "1-9"})));
    cluster.api.create(job("asleep").cpu("6").queue("asleep"));
    cluster.api.create(job("held").cpu("7").spec(json!({"suspend": true})));
    cluster.api.create(job("dependent").cpu("8").spec(json!({"dependsOn": "done(gang)"})));

    // Demand that has not lasted gets none.
    let operator = cluster.start_operator(&["--max-stand-ins=8", "--stand-in-after=1h"]);
    cluster.await_unscheduled("guest", "NoHostFits");
    cluster.proxy.await_lease_period();
    assert_eq!(cluster.proxy.requests(Traffic::Create("pods")), []);
    operator.stop();

    let operator = cluster.start_operator(&FLAGS);
    let all = ["1", "1", "1", "2", "2", "3", "5"];
    let pods = await_stand_ins(&cluster, &all);
    let spec = &pods[0]["spec"];
    let tests =
        [("pool", "batch"), ("zone", "b")].map(|(key, value)| json!({"key": key, "operator": "In", "values": [value]}));
    assert_eq!(spec["affinity"]["nodeAffinity"][REQUIRED], json!({"nodeSelectorTerms": [{"matchExpressions": tests}]}));
    assert_eq!(
        (&spec["tolerations"][0], &spec["nodeName"], &spec["volumes"]),
        (&toleration, &Value::Null, &Value::Null)
    );
    assert_eq!(spec["containers"][0]["resources"]["limits"], json!({"example.com/gpu": "1"}));
    assert!(!pods[0].to_string().contains("hunter2"));
    let apart = &pods[3]["spec"]["affinity"]["podAntiAffinity"][REQUIRED][0]["labelSelector"]["matchExpressions"][0];
    assert_eq!(apart["values"][0], pods[4]["metadata"]["labels"]["sluice.dev/stand-in"]);
    assert_eq!(cluster.api.list(Kind::Pod).len(), 1, "only the guest is in the users' namespace");
    assert_eq!(quota()["status"]["used"]["requests.cpu"], "0");
    cluster.api.await_status(Kind::Queue, "normal", json!({"pending": 4, "running": 0}));

    // The next leader takes them over as they are.
    cluster.crash(operator);
    let mark = cluster.proxy.mark();
    let operator = cluster.start_operator(&FLAGS);
    cluster.proxy.await_lease_period();
    cluster.proxy.await_lease_period();
    for traffic in [Traffic::Create("pods"), Traffic::Update("pods/status"), Traffic::Delete("pods")] {
        assert_eq!(cluster.proxy.requests_since(mark, traffic), []);
    }
    cluster.api.delete(Kind::Pod, &name_of(&pods[0]));
    await_stand_ins(&cluster, &all);

    for name in ["gang", "dependent", "rationed/rationed"] {
        cluster.api.delete(Kind::BatchJob, name);
    }
    await_stand_ins(&cluster, &["1", "1", "1", "3"]);
    cluster.add_node("bought", 5);
    cluster.await_bound("guest");
    await_stand_ins(&cluster, &["1", "1", "1"]);

    let (evict, disrupt) = ("cluster-autoscaler.kubernetes.io/safe-to-evict", "karpenter.sh/do-not-disrupt");
    cluster.api.create(job("kept"));
    cluster.api.create(job("spare").spec(json!({"template": {"metadata": {"annotations": {evict: "true"}}}})));
    for (name, expected) in [("kept", ["false", "true"]), ("spare", ["true", "true"])] {
        let annotations = &cluster.await_pod(name)["metadata"]["annotations"];
        assert_eq!([&annotations[evict], &annotations[disrupt]], expected);
    }

    operator.stop();
    assert_eq!(stand_ins(&cluster).len(), 3);
    cluster.cli.run(&["cleanup", "--namespace", NAMESPACE]).output();
    assert_eq!(stand_ins(&cluster), [] as [Value; 0]);
}
