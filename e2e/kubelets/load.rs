//! Closing real nodes on what their agents measure.

use serde_json::json;

use crate::{
    harness::{command::assert_mentions, manifest, wait},
    release,
    site::{CLOSED_BUSY, MAINTENANCE, Site, UNTIL_TOLD, small_job},
};

/// Runnable tasks for each CPU. The nodes see the whole machine, so this is far above what other work on it reaches.
const THRESHOLD: u32 = 10;

#[test]
fn cpu_load_closes_a_node_until_it_passes() {
    let site = Site::new();
    let maintenance = format!("{MAINTENANCE}=soon:PreferNoSchedule");
    site.kubectl.run(&["taint", "node", "node-1", &maintenance]).output();
    site.kubectl.apply(manifest::host_group("watched", json!({"hosts": ["node-1"], "loadSched": {"r15s": THRESHOLD}})));
    site.kubectl.until("hostgroup/watched", "is open", |group| group["status"]["open"] == 1);

    // The smallest CPU request keeps the rest of the machine responsive.
    let tasks = format!("$(( $(grep -c '^cpu[0-9]' /proc/stat) * {} ))", THRESHOLD * 3);
    let burn = format!("for task in $(seq {tasks}); do while :; do :; done & done; trap exit TERM; wait");
    site.kubectl.apply(small_job("burner", &burn).cpu("1m").on_host("node-1"));

    let group = site
        .kubectl
        .until("hostgroup/watched", "is tainted", |group| group["status"]["closedHosts"][0]["tainted"] == true);
    let closed = &group["status"]["closedHosts"][0];
    assert_eq!([&closed["name"], &closed["state"], &closed["index"]], ["node-1", "closed_busy", "r15s"]);
    let both_taints = [maintenance.clone(), format!("{CLOSED_BUSY}=r15s:NoSchedule")];
    wait::until_eq("the taints of node-1", || site.taints("node-1"), both_taints);

    site.kubectl.apply(small_job("pinned", "true").on_host("node-1"));
    site.until_job("pinned", "Pending", "HostsBusy");
    assert_mentions(site.cli.run(&["why", "pinned", "-n", &site.namespace]).output(), &["node-1", "r15s"]);
    site.kubectl.apply(small_job("free", "true"));
    assert_eq!(site.until_done("free")["pods"][0]["host"], "node-2");
    let default_scheduler = json!({"schedulerName": "default-scheduler"});
    site.kubectl.apply(manifest::pod("service").script("true").pod_spec(default_scheduler).on_host("node-1"));
    let service = site.kubectl.until("pod/service", "is judged", |pod| pod["status"]["conditions"].is_array());
    assert_mentions(service["status"]["conditions"].to_string(), &["Unschedulable", "untolerated taint"]);
    assert!(site.pods_of("pinned").is_empty());
    assert_eq!(site.status("burner")["phase"], "Running");

    site.kubectl.run(&["delete", "batchjob/burner"]).output();
    assert_eq!(site.until_done("pinned")["pods"][0]["host"], "node-1");
    wait::until_eq("the taints of node-1", || site.taints("node-1"), [maintenance.as_str()]);
}

#[test]
fn sluices_own_pods_come_back_while_every_node_is_closed() {
    let site = Site::new();
    site.kubectl.apply(small_job("survivor", UNTIL_TOLD));
    let survivor = site.until_running("survivor");
    site.close_every_node();
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    let leader = || system.get("lease/sluice-operator")["spec"]["holderIdentity"].as_str().unwrap_or("").to_owned();
    let old_leader = leader();

    system.run(&["delete", "pods", "--selector=app.kubernetes.io/name=sluice", "--timeout=90s"]).output();
    wait::until("another operator leads", leader, |name| !name.is_empty() && *name != old_leader);
    let hosts_with_fresh_load = || {
        let hosts = serde_json::from_str::<Vec<serde_json::Value>>(&site.cli.run(&["hosts", "-o", "json"]).stdout);
        hosts.unwrap_or_default().iter().filter(|host| host["load"]["mem"].is_number()).count()
    };
    wait::until_eq("the number of agents that answer", hosts_with_fresh_load, 2);
    site.kubectl.apply(small_job("latecomer", "true"));
    site.until_job("latecomer", "Pending", "HostsBusy");

    site.let_finish("sluice.dev/job=survivor");
    assert_eq!(site.until_done("survivor")["id"], survivor["id"]);
    site.kubectl.run(&["delete", "hostgroup/all"]).output();
    site.until_done("latecomer");
}
