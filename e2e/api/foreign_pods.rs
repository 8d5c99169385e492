//! Pods that Sluice schedules but did not create.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod, queue},
        wait,
    },
    simulation::{Cluster, Kind, is_live, name_of},
};

#[test]
fn a_pod_joins_its_labels_queue_else_its_owners_else_the_default_and_obeys_its_limits() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("general", json!({"default": true})));
    cluster.api.create(queue("spark", json!({"maxCapacity": {"cpu": 3}})));
    cluster.api.create(queue("strict", json!({"memoryLimit": {"max": "10Gi"}})));
    let _operator = cluster.start_operator(&[]);
    let await_cpus = |queue, cpus| cluster.api.await_status(Kind::Queue, queue, json!({"used": {"cpu": cpus}}));

    cluster.api.create(pod("not-ours").cpu("1").pod_spec(json!({"schedulerName": "default-scheduler"})));
    cluster.api.create(pod("unlabelled").cpu("5"));
    cluster.await_bound("unlabelled");
    await_cpus("general", "5");
    let not_ours = cluster.api.get(Kind::Pod, "not-ours");
    assert!(not_ours["spec"]["nodeName"].is_null() && not_ours["status"]["conditions"].is_null(), "{not_ours}");

    let driver = cluster.api.create(pod("driver").queue("spark").cpu("1"));
    cluster.await_bound("driver");
    let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "driver", "uid": driver["metadata"]["uid"]});
    for name in ["executor-1", "executor-2"] {
        cluster.api.create(pod(name).cpu("2").metadata(json!({"ownerReferences": [owner]})));
    }
    let executor = cluster.await_bound("executor-1");
    await_cpus("spark", "3");
    assert_mentions(cluster.await_unscheduled("executor-2", "QueueLimit"), &["spark"]);
    assert_mentions(cluster.cli.run(&["why", "pod/executor-2"]).output(), &["spark", "cpu"]);
    cluster.kubelet.finish(&executor, 0);
    cluster.await_bound("executor-2");

    cluster.api.create(pod("astray").queue("mistyped"));
    assert_mentions(cluster.await_unscheduled("astray", "QueueNotFound"), &["mistyped"]);

    cluster.api.create(pod("unlimited").queue("strict").memory("1Gi"));
    cluster.api.create(pod("limited").queue("strict").limits(json!({"memory": "10Gi"})));
    cluster.await_bound("limited");
    assert_mentions(cluster.await_unscheduled("unlimited", "QueueLimit"), &["limits.memory", "10Gi"]);
}

#[test]
fn relabelling_a_bound_pod_escapes_no_limit_even_across_a_restart() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("tight", json!({"maxCapacity": {"cpu": 4}, "maxAMPercent": 50})));
    cluster.api.create(queue("loose", json!({"default": true})));
    let operator = cluster.start_operator(&[]);
    cluster.api.create(pod("sly").queue("tight").cpu("2").label("sluice.dev/role", "master"));
    cluster.kubelet.start(&cluster.await_bound("sly"));
    cluster.api.create(job("own").queue("tight").cpu("1"));
    let own = cluster.run("own");
    operator.stop();

    let labels = json!({"sluice.dev/queue": "loose", "sluice.dev/role": null});
    for name in ["sly", &name_of(&own)] {
        cluster.api.patch(Kind::Pod, name, json!({"metadata": {"labels": labels}}));
    }
    for change in ["sluice.dev/charge=loose", "sluice.dev/charge-"] {
        let attempt = || cluster.kubectl.run(&["annotate", "--dry-run=server", "--overwrite", "pod/sly", change]);
        let refusal = wait::until("the policy is in force", attempt, |outcome| !outcome.succeeded()).refusal();
        assert_mentions(refusal, &["sluice.dev/charge"]);
    }

    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("too-wide").queue("tight").cpu("2"));
    cluster.await_waiting("too-wide", "QueueLimit");
    cluster.api.create(pod("second-master").queue("tight").cpu("1").label("sluice.dev/role", "master"));
    cluster.await_unscheduled("second-master", "AMLimit");
}

#[test]
fn the_pods_of_a_kubernetes_job_wait_their_turn_in_a_queue() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("narrow", json!({"maxCapacity": {"cpu": 1}})));
    let _operator = cluster.start_operator(&[]);

    let pod = Value::from(pod("unnamed").queue("narrow").cpu("1"));
    let template = json!({"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]});
    cluster.kubectl.apply(json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "plain"},
        "spec": {"completions": 2, "parallelism": 2, "template": template},
    }));
    let one_of_two_is_placed = |pods: &Vec<Value>| pods.len() == 2 && pods.iter().any(is_live);
    let mut pods = wait::until("a pod is placed", || cluster.api.list(Kind::Pod), one_of_two_is_placed);
    pods.sort_by_key(|pod| !is_live(pod));
    assert_mentions(cluster.await_unscheduled(&name_of(&pods[1]), "QueueLimit"), &["narrow"]);
    for pod in &pods {
        cluster.kubelet.finish(&cluster.await_bound(&name_of(pod)), 0);
    }
    cluster.kubectl.until("job.batch/plain", "has succeeded", |job| job["status"]["succeeded"] == 2);
}
