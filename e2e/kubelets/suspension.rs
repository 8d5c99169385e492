//! Freezing running jobs in place.

use serde_json::json;

use crate::{
    harness::{command::assert_mentions, manifest::command_job, wait},
    release,
    site::{Site, UNTIL_TOLD, a_process_mentions, small_job},
    submitter::{Submitter, share_directory},
};

/// Prints 1, 2, 3 and so on. The count is in memory alone, so a restart would show.
pub const COUNT: &str = "trap 'exit 143' TERM; count=0; while :; do count=$((count + 1)); echo $count; sleep 0.1; done";

/// How far a job that runs [`COUNT`] has come, without a gap or a new start.
#[track_caller]
pub fn count_of(site: &Site, job: &str) -> usize {
    let log = site.logs(job);
    assert!(log.lines().zip(1..).all(|(line, number)| line == number.to_string()), "{job} lost count:\n{log}");
    log.lines().count()
}

#[track_caller]
pub fn until_counted_past(site: &Site, job: &str, count: usize) {
    wait::until(&format!("{job} counts past {count}"), || count_of(site, job), |now| *now > count);
}

#[track_caller]
pub fn suspend(site: &Site, job: &str) {
    site.until_running(job);
    site.set_suspend(job, true);
    site.until_job(job, "Suspended", "SuspendedByUser");
}

#[test]
fn a_suspended_job_stands_still_outlasts_its_run_limit_and_goes_on_from_where_it_was() {
    let site = Site::new();
    let limited = |name, script| small_job(name, script).spec(json!({"runLimit": "15s"}));
    site.kubectl.apply(limited("counter", COUNT));
    suspend(&site, "counter");

    // It starts later and has the same limit, so its end shows that the pause alone was longer than the limit.
    site.kubectl.apply(limited("clock", UNTIL_TOLD));
    site.until_running("clock");
    let stopped_at = count_of(&site, "counter");
    site.until_job("clock", "Exited", "RunLimit");
    assert_eq!(count_of(&site, "counter"), stopped_at);
    assert_eq!(site.status("counter")["phase"], "Suspended");

    site.set_suspend("counter", false);
    site.until_running("counter");
    until_counted_past(&site, "counter", stopped_at + 10);
    site.until_job("counter", "Exited", "RunLimit");
}

#[test]
fn only_time_spent_running_brings_a_command_the_signal_of_its_run_limit() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let spec = json!({"user": "alice", "runLimit": "30s", "resources": {"cpu": "10m"}});
    let submit = |name| alice.kubectl.apply(command_job(name, "sleep 600").spec(spec.clone()));
    for job in ["killed", "limited"] {
        submit(job);
        suspend(&site, job);
    }
    submit("clock");
    site.until_job("clock", "Exited", "RunLimit");

    for job in ["limited", "killed"] {
        site.set_suspend(job, false);
        site.until_running(job);
    }
    alice.run(&["kill", "killed"]).output();
    for (job, code) in [("killed", 130), ("limited", 140)] {
        wait::until_eq("the exit code", || site.status(job)["exitCode"].clone(), code);
    }
}

#[test]
fn a_frozen_pod_can_be_deleted_in_every_way() {
    let site = Site::new();
    let marker = |job| format!("# {job} in {}", site.namespace);
    let jobs = ["by-job", "by-pod", "by-force", "killed"];
    for job in jobs {
        site.kubectl.apply(small_job(job, &format!("{UNTIL_TOLD} {}", marker(job))));
    }
    for job in jobs {
        suspend(&site, job);
        assert!(a_process_mentions(&marker(job)));
    }

    site.kubectl.run(&["delete", "batchjob/by-job"]).output();
    site.kubectl.run(&["delete", "pods", "--selector=sluice.dev/job=by-pod", "--wait=false"]).output();
    site.kubectl.run(&["delete", "pods", "--selector=sluice.dev/job=by-force", "--wait=false", "--force"]).output();
    site.cli.run(&["kill", "killed", "-n", &site.namespace]).output();

    for job in jobs {
        wait::until_eq(&format!("whether {job} has a process"), || a_process_mentions(&marker(job)), false);
    }
    for job in ["by-job", "by-pod", "by-force"] {
        wait::until(&format!("the pod of {job} is gone"), || site.pods_of(job), Vec::is_empty);
    }
    site.until_job("killed", "Exited", "Killed");
}

#[test]
fn without_the_privilege_suspending_is_refused_and_the_job_runs_on() {
    let site = Site::new();
    site.kubectl.apply(small_job("earlier", COUNT));
    suspend(&site, "earlier");
    let stopped_at = count_of(&site, "earlier");

    release::install(&["agent.suspend=false"]);
    site.kubectl.apply(small_job("later", COUNT));
    site.until_running("later");
    site.set_suspend("later", true);

    // The agents that left thawed what they had frozen, since their successors cannot.
    until_counted_past(&site, "earlier", stopped_at + 10);
    for job in ["earlier", "later"] {
        let status = site.until_job(job, "Running", "CannotSuspend");
        assert_mentions(status["message"].as_str().unwrap(), &["agent.suspend"]);
        until_counted_past(&site, job, count_of(&site, job) + 10);
    }

    release::install(&[]);
    for job in ["earlier", "later"] {
        site.until_job(job, "Suspended", "SuspendedByUser");
    }
}

#[test]
fn agents_that_are_removed_thaw_their_jobs_which_then_say_so() {
    let site = Site::new();
    site.kubectl.apply(small_job("counter", COUNT));
    suspend(&site, "counter");
    let stopped_at = count_of(&site, "counter");

    release::install(&["agent.enabled=false"]);
    let status = site.until_job("counter", "Running", "CannotSuspend");
    assert_mentions(status["message"].as_str().unwrap(), &["no agent"]);
    until_counted_past(&site, "counter", stopped_at + 10);
}
