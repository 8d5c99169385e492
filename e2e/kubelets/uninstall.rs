//! Removing Sluice from a cluster that is in use.

use serde_json::{Value, json};

use crate::{
    harness::{manifest, wait},
    release,
    site::{MAINTENANCE, NODES, Site, UNTIL_TOLD, small_job},
};

#[test]
fn uninstalling_leaves_no_taint_or_finalizer_and_keeps_jobs_and_queues() {
    let site = Site::new();
    site.kubectl.apply(manifest::queue("kept", json!({"priority": 77})));
    site.kubectl.apply(small_job("running", UNTIL_TOLD).queue("kept"));
    let id = site.until_running("running")["id"].take();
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

    // A new release takes up where the old one stopped, and runs nothing twice.
    site.let_finish("sluice.dev/job=running");
    site.kubectl.run(&["delete", "hostgroup/all"]).output();
    release::install(&[]);
    assert_eq!(site.until_done("running")["id"], id);
    assert_eq!(site.pods_of("running")[0]["metadata"]["uid"], pod["metadata"]["uid"]);
    assert_ne!(site.until_done("waiting")["id"], id);
}
