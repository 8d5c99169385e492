//! What `kubectl apply` accepts, and how it refuses the rest.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job, queue},
        wait,
    },
    simulation::{Cluster, Kind, text},
};

/// Client-side apply keeps each object in an annotation, and an object's annotations may not pass this size.
const ANNOTATION_LIMIT: usize = 262_144;

#[test]
fn the_crds_can_be_applied_again_and_explain_themselves() {
    let cluster = Cluster::start();
    cluster.apply_crds();
    let crds = cluster.kubectl.list("crd", "");
    assert_eq!(crds.len(), 3);
    for crd in crds {
        let size = text(&crd["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]).len();
        assert!(size < ANNOTATION_LIMIT * 3 / 4, "{} takes {size} bytes", crd["metadata"]["name"]);
        for part in ["spec", "status"] {
            let schema = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][part];
            for (field, schema) in schema["properties"].as_object().unwrap() {
                assert!(
                    schema["description"].is_string(),
                    "{part}.{field} of {} is unexplained",
                    crd["metadata"]["name"]
                );
            }
        }
    }

    for (field, word) in [
        ("queue.spec.maxAMPercent", "master"),
        ("hostgroup.spec.loadSched.mem", "vailable"),
        ("batchjob.spec.queue", "default"),
    ] {
        let explain = || cluster.kubectl.run(&["explain", field]);
        assert_mentions(
            wait::until("the schema is published", explain, |outcome| outcome.succeeded()).output(),
            &[word],
        );
    }
}

#[test]
fn a_bad_manifest_is_refused_with_its_field_named_or_else_rejected() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let bad_queue = |spec| queue("bad", spec);
    let bad_group = |spec| host_group("bad", spec);
    let bad_job = || job("bad");

    let refused: [(Value, &[&str]); _] = [
        (bad_queue(json!({"maxAMPercent": 0.1})), &["maxAMPercent", "10"]),
        (bad_queue(json!({"maxAMPercent": 101})), &["maxAMPercent", "100"]),
        (bad_queue(json!({"maxCapacty": {"cpu": 1}})), &["maxCapacty"]),
        (bad_queue(json!({"maxCapacity": {"cpu": -1}})), &["maxCapacity"]),
        (bad_queue(json!({"maxCapacity": {"memory": "10GB"}})), &["maxCapacity"]),
        (bad_queue(json!({"memoryLimit": {"default": "11Gi", "max": "10Gi"}})), &["memoryLimit"]),
        (bad_queue(json!({"runLimit": {"max": "soon"}})), &["runLimit"]),
        (bad_queue(json!({"loadSched": {"ut": 70}})), &["ut", "0."]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"ut": 90}})), &["ut", "0.9"]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"mem": 10}})), &["mem", "Gi"]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"cpu": 1}})), &["loadSched.cpu"]),
        (bad_group(json!({"hosts": ["*"], "loadStop": {"mem": "1Gi"}})), &["loadStop", "mem"]),
        (bad_queue(json!({"loadStop": {"swp": "1Gi"}})), &["loadStop", "swp"]),
        (bad_queue(json!({"pendingLimit": "soon"})), &["pendingLimit"]),
        (bad_job().spec(json!({"tasks": 0})).into(), &["tasks"]),
        (bad_job().spec(json!({"tasks": 1001})).into(), &["tasks", "1000"]),
        (bad_job().spec(json!({"tasks": 4, "tasksPerHost": 2, "singleHost": true})).into(), &["singleHost"]),
        (bad_job().master(json!({})).spec(json!({"singleHost": true})).into(), &["master", "singleHost"]),
        (bad_job().master(json!({})).spec(json!({"array": "1-3"})).into(), &["master", "array"]),
        (bad_job().spec(json!({"array": "one to ten"})).into(), &["array"]),
        (bad_job().spec(json!({"deadline": "tomorrow"})).into(), &["deadline"]),
        (bad_job().spec(json!({"actions": [{"serial": 1, "action": "Pause"}]})).into(), &["action", "Kill"]),
        (bad_job().spec(json!({"template": null})).into(), &["template"]),
        (bad_job().spec(json!({"priority": "high"})).into(), &["priority"]),
        (bad_job().spec(json!({"runLimit": "-1h"})).into(), &["runLimit"]),
        (bad_job().pod_spec(json!({"restartPolicy": "Always"})).into(), &["restartPolicy"]),
        (bad_job().pod_spec(json!({"nodeName": "node"})).into(), &["nodeName"]),
        (bad_job().container(json!({"comand": ["true"]})).into(), &["comand"]),
        (bad_job().memory("lots").into(), &["memory"]),
        (job(&"n".repeat(64)).into(), &["name", "63"]),
    ];
    for (manifest, words) in refused {
        assert_mentions(cluster.kubectl.refusal_of(manifest), words);
    }

    let _operator = cluster.start_operator(&[]);
    // Only the API server's own checks on a pod can find these.
    let unknown_volume = json!({"volumeMounts": [{"name": "undeclared", "mountPath": "/data"}]});
    cluster.kubectl.apply(job("mounts-nothing").container(unknown_volume));
    cluster.kubectl.apply(job("inverted").cpu("2").limits(json!({"cpu": "1"})));
    assert_mentions(cluster.await_rejected("mounts-nothing"), &["volumeMounts", "undeclared"]);
    assert_mentions(cluster.await_rejected("inverted"), &["requests", "cpu"]);

    for (name, array) in [("backwards", "9-1"), ("repeating", "1-5,3"), ("oversized", "1-100001")] {
        cluster.kubectl.apply(job(name).spec(json!({"array": array})));
        assert_mentions(cluster.await_rejected(name), &["array"]);
    }

    cluster.kubectl.apply(host_group("unclosed", json!({"hosts": ["node[9-1]"]})));
    cluster.api.until(Kind::HostGroup, "unclosed", "names its bad pattern", |group| {
        group["status"]["problem"].as_str().is_some_and(|problem| problem.contains("node[9-1]"))
    });

    let capacity = json!({"cpu": 0.5, "memory": 1e9, "ephemeral-storage": "1.5Gi", "example.com/gpu": 2});
    cluster.kubectl.apply(queue("fractional", json!({"maxCapacity": capacity})));
    for name in ["half", "another-half"] {
        cluster.kubectl.apply(job(name).queue("fractional").requests(json!({"cpu": 0.5})));
    }
    assert_eq!(cluster.run("half")["spec"]["containers"][0]["resources"]["requests"]["cpu"], "500m");
    cluster.await_waiting("another-half", "QueueLimit");

    let edit = cluster.kubectl.try_patch("batchjob/half", json!({"spec": {"queue": "normal"}}));
    assert_mentions(edit.refusal(), &["queue"]);
    let edit_waiting = |spec| cluster.kubectl.try_patch("batchjob/another-half", json!({"spec": spec})).refusal();
    assert_mentions(edit_waiting(json!({"template": {"spec": {"hostNetwork": true}}})), &["template", "Held"]);
    assert_mentions(edit_waiting(json!({"tasks": 2})), &["tasks"]);
    assert_mentions(edit_waiting(json!({"array": "1-2"})), &["array"]);
}
