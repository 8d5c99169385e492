//! The ways in which a running job ends.

use serde_json::json;

use crate::{
    harness::{manifest, wait},
    site::{Site, UNTIL_TOLD, a_process_mentions, small_job},
};

#[test]
fn a_job_reports_its_containers_exit_code() {
    let site = Site::new();
    site.kubectl.apply(small_job("three", "echo no such sample >&2; exit 3"));
    // The code of a killed process, which alone does not mean that memory ran out.
    site.kubectl.apply(small_job("killed", "sh -c 'kill -KILL $$$$'; exit $?"));

    site.kubectl.run(&["wait", "--for=condition=Failed", "batchjob/three", "--timeout=90s"]).output();
    assert_eq!(site.until_job("three", "Exited", "Error")["exitCode"], 3);
    assert_eq!(site.logs("three"), "no such sample\n");
    assert_eq!(site.until_job("killed", "Exited", "Error")["exitCode"], 137);
}

#[test]
fn deleting_a_job_kills_its_process() {
    let site = Site::new();
    let marker = format!("# {}", site.namespace);
    site.kubectl.apply(small_job("doomed", &format!("{UNTIL_TOLD} {marker}")));
    site.until_running("doomed");
    assert!(a_process_mentions(&marker));

    site.kubectl.run(&["delete", "batchjob/doomed"]).output();
    wait::until("the pod is gone", || site.pods_of("doomed"), Vec::is_empty);
    assert!(!a_process_mentions(&marker));
}

#[test]
fn a_run_limit_ends_the_job_and_its_log_stays() {
    let site = Site::new();
    site.kubectl.apply(small_job("slow", UNTIL_TOLD).spec(json!({"runLimit": "5s"})));

    site.until_job("slow", "Exited", "RunLimit");
    wait::until_eq("the pod's phase", || site.pods_of("slow")[0]["status"]["phase"].clone(), "Failed");
    assert_eq!(site.logs("slow"), "started\n");
    assert_eq!(site.status("slow")["reason"], "RunLimit");
}

#[test]
fn a_worker_is_killed_when_its_master_ends() {
    let site = Site::new();
    let marker = format!("# {}", site.namespace);
    let mut master = manifest::container("main", json!({"cpu": "10m"}));
    master["command"] = json!(["sh", "-c", UNTIL_TOLD]);
    let application = small_job("application", &format!("{UNTIL_TOLD} {marker}"));
    site.kubectl.apply(application.spec(json!({"master": {"template": {"spec": {"containers": [master]}}}})));
    wait::until_eq("whether the worker runs", || a_process_mentions(&marker), true);

    site.let_finish("sluice.dev/role=master");
    site.until_done("application");
    wait::until_eq("whether the worker runs", || a_process_mentions(&marker), false);
}
