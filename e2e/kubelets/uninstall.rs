//! Removing Sluice from a cluster that is in use.

use serde_json::{Value, json};

use crate::{
    harness::{manifest, wait},
    release,
    site::{MAINTENANCE, NODES, Site, UNTIL_TOLD, small_job},
    suspension::{COUNT, count_of, suspend, until_counted_past},
};

#[test]
fn uninstalling_leaves_no_taint_frozen_pod_or_finalizer_and_keeps_jobs_and_queues() {
    let site = Site::new();
    site.kubectl.apply(manifest::queue("kept", json!({"priority": 77})));
    site.kubectl.apply(small_job("running", UNTIL_TOLD).queue("kept"));
    let id = site.until_running("running")["id"].take();
    site.kubectl.apply(small_job("frozen", COUNT));
    suspend(&site, "frozen");
    let stopped_at = count_of(&site, "frozen");

    // This namespace is to be deleted with no operator there to let go of anything.
    let name = format!("{}-doomed", site.namespace);
    let doomed = site.kubectl.in_namespace(&name);
    doomed.run(&["create", "namespace", &name]).output();
    doomed.apply(small_job("running", UNTIL_TOLD));
    doomed.apply(small_job("frozen", UNTIL_TOLD));
    doomed.apply(small_job("astray", "true").queue("missing"));
    for job in ["batchjob/running", "batchjob/frozen"] {
        doomed.until(job, "runs", |job| job["status"]["phase"] == "Running");
    }
    doomed.try_patch("batchjob/frozen", json!({"spec": {"suspend": true}})).output();
    doomed.until("batchjob/frozen", "is frozen", |job| job["status"]["phase"] == "Suspended");
    doomed.until("batchjob/astray", "waits", |job| job["status"]["reason"] == "QueueNotFound");

    site.close_every_node();
    let maintenance = format!("{MAINTENANCE}=soon:PreferNoSchedule");
    site.kubectl.run(&["taint", "nodes", "--all", &maintenance]).output();
    site.kubectl.apply(small_job("waiting", "true").queue("kept"));
    site.until_job("waiting", "Pending", "HostsBusy");
    let pod = site.pods_of("running").remove(0);
    assert_eq!(pod["metadata"]["finalizers"], json!(["sluice.dev/result"]));

    release::uninstall();
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    wait::until("Sluice's pods are gone", || system.list("pods", ""), Vec::is_empty);
    for node in NODES {
        assert_eq!(site.taints(node), [maintenance.as_str()]);
    }
    let left = site.pods_of("running").remove(0);
    assert_eq!(left["metadata"]["finalizers"], Value::Null);
    assert_eq!(left["status"]["phase"], "Running");
    assert_eq!(site.kubectl.get("queue/kept")["spec"]["priority"], 77);
    assert_eq!(site.status("waiting")["phase"], "Pending");
    until_counted_past(&site, "frozen", stopped_at + 10);
    doomed.run(&["delete", "namespace", &name, "--wait=false"]).output();
    doomed.until(&format!("namespace/{name}"), "is gone", Value::is_null);

    // A new release takes up where the old one stopped, and runs nothing twice.
    site.let_finish("sluice.dev/job=running");
    site.kubectl.run(&["delete", "hostgroup/all"]).output();
    release::install(&[]);
    assert_eq!(site.until_done("running")["id"], id);
    assert_eq!(site.pods_of("running")[0]["metadata"]["uid"], pod["metadata"]["uid"]);
    site.until_job("frozen", "Suspended", "SuspendedByUser");
    assert_ne!(site.until_done("waiting")["id"], id);
}
