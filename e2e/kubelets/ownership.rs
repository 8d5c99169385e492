//! A job that only its user may delete must not hold up Kubernetes' own controllers, each with its own account.

use serde_json::{Value, json};

use crate::{
    harness::{command::assert_mentions, manifest::Workload, wait},
    site::{Site, UNTIL_TOLD, small_job},
};

fn alices_job() -> Workload {
    small_job("hers", UNTIL_TOLD).spec(json!({"user": "alice"}))
}

#[test]
fn the_garbage_collector_removes_a_users_job_with_its_owner() {
    let site = Site::new();
    let alice = site.add_user("alice");
    let owner = alice.run(&["create", "configmap", "pipeline", "--output=json"]).json();
    let reference =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "pipeline", "uid": owner["metadata"]["uid"]});
    alice.apply(alices_job().metadata(json!({"ownerReferences": [reference]})));
    site.until_running("hers");
    assert_mentions(site.add_user("bob").run(&["delete", "batchjob/hers"]).refusal(), &["alice"]);

    alice.run(&["delete", "configmap/pipeline"]).output();
    site.kubectl.until("batchjob/hers", "is gone", Value::is_null);
    wait::until("its pod is gone", || site.pods_of("hers"), Vec::is_empty);
}

#[test]
fn a_users_job_can_be_deleted_in_the_foreground() {
    let site = Site::new();
    let alice = site.add_user("alice");
    alice.apply(alices_job());
    site.until_running("hers");

    // The garbage collector has to edit the job, to take its finalizer off.
    alice.run(&["delete", "batchjob/hers", "--cascade=foreground", "--timeout=90s"]).output();
    wait::until("its pod is gone", || site.pods_of("hers"), Vec::is_empty);
}

#[test]
fn a_namespace_with_a_users_running_job_can_be_deleted() {
    let site = Site::new();
    // The namespace controller waits for half of the grace period before it looks again.
    site.add_user("alice").apply(alices_job().pod_spec(json!({"terminationGracePeriodSeconds": 2})));
    site.until_running("hers");

    site.kubectl.run(&["delete", "namespace", &site.namespace, "--timeout=90s"]).output();
    assert_eq!(site.kubectl.get("batchjob/hers"), Value::Null);
    assert!(site.pods_of("hers").is_empty());
}
