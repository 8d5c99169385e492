//! A node that dies under its jobs.

use std::process::Command;

use serde_json::json;

use crate::{
    harness::{
        command::{self, Outcome, assert_mentions},
        kubectl::in_repository,
        wait,
    },
    release,
    site::{NODES, Site, UNTIL_TOLD, small_job},
};

/// A node that stays down until this is dropped.
struct Outage(&'static str);

impl Outage {
    fn of(node: &'static str) -> Self {
        let outage = Self(node);
        outage.command("crash").output();
        outage
    }

    fn command(&self, verb: &str) -> Outcome {
        command::run(Command::new(in_repository("e2e/cluster")).args([verb, self.0.trim_start_matches("node-")]), "")
    }
}

impl Drop for Outage {
    fn drop(&mut self) {
        eprint!("{}", self.command("reboot").stderr);
    }
}

#[test]
fn a_dead_nodes_rerunnable_job_finishes_elsewhere_and_its_other_job_ends_as_lost() {
    let site = Site::new();
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    let operator = system.list("pods", "app.kubernetes.io/component=operator").remove(0);
    let [mut doomed, mut spared] = NODES;
    if operator["spec"]["nodeName"] == doomed {
        (doomed, spared) = (spared, doomed);
    }

    site.kubectl.run(&["cordon", spared]).output();
    wait::until_eq(&format!("the state of {spared}"), || site.cli.host(spared)["state"].take(), "closed_adm");
    site.kubectl.apply(small_job("sturdy", UNTIL_TOLD).spec(json!({"rerunnable": true})));
    // A job that may not run twice waits for its node for as long as its pod tolerates, which is 300 s by default.
    let impatient = json!({"key": "node.kubernetes.io/unreachable", "effect": "NoExecute", "tolerationSeconds": 1});
    site.kubectl.apply(small_job("fragile", UNTIL_TOLD).pod_spec(json!({"tolerations": [impatient]})));
    let [sturdy, fragile] = ["sturdy", "fragile"].map(|job| site.until_running(job));
    assert_eq!([&sturdy["pods"][0]["host"], &fragile["pods"][0]["host"]], [doomed; 2]);
    site.kubectl.run(&["uncordon", spared]).output();

    let outage = Outage::of(doomed);
    let lost = site.until_job("fragile", "Exited", "HostLost");
    assert_mentions(lost["message"].as_str().unwrap(), &[doomed]);
    site.until_status("sturdy", "runs on the other node", |status| {
        status["phase"] == "Running" && status["pods"][0]["host"] == spared
    });

    // What the node reports of its old pods when it is back changes neither job.
    drop(outage);
    site.kubectl.apply(small_job("welcome", "true").on_host(doomed));
    site.until_done("welcome");
    site.let_finish("sluice.dev/job=sturdy");
    let done = site.until_done("sturdy");
    assert_eq!([&done["id"], &done["retries"]], [&sturdy["id"], &json!(1)]);
    assert_eq!(site.status("fragile")["reason"], "HostLost");
    let has_load = || site.cli.host(doomed)["load"]["mem"].is_number();
    wait::until_eq(&format!("whether the agent of {doomed} answers"), has_load, true);
}
