//! What can be asked of a job's wait, and how the wait is measured.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, queue},
        wait,
    },
    simulation::{Cluster, Kind, Operator, label_of, text},
};

/// A whole second, at most that many seconds from now.
fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::from_second((Timestamp::now() + SignedDuration::from_secs(seconds)).as_second()).unwrap()
}

#[test]
fn a_waiting_job_can_change_its_queue_and_priority_keep_to_a_time_window_or_ask_for_a_whole_host() {
    let cluster = Cluster::start();
    cluster.add_node("node", 4);
    cluster.api.create(queue("normal", json!({"default": true, "priority": 30})));
    cluster.api.create(queue("express", json!({"priority": 70})));
    let _operator = cluster.start_operator(&[]);
    let edit = |job, spec| cluster.api.patch_spec(Kind::BatchJob, job, spec);

    for name in ["blocker", "untouched", "raised", "switched"] {
        cluster.api.create(job(name).cpu("4"));
    }
    let id = cluster.await_job("switched", json!({"reason": "HostsFull"}))["id"].clone();
    edit("raised", json!({"priority": 90}));
    edit("switched", json!({"queue": "express"}));
    cluster.await_job("switched", json!({"queue": "express", "id": id}));
    cluster.complete("blocker");
    assert_eq!(label_of(&cluster.await_pod("switched"), "queue"), "express");
    for name in ["switched", "raised", "untouched"] {
        cluster.complete(name);
    }

    cluster.api.create(job("sharing"));
    cluster.run("sharing");
    cluster.api.create(job("solitary").spec(json!({"exclusive": true})));
    cluster.await_waiting("solitary", "HostsFull");
    cluster.complete("sharing");
    cluster.run("solitary");
    cluster.await_host("node", "closed_excl");
    assert_mentions(cluster.cli.run(&["hosts"]).output(), &["closed_excl"]);
    cluster.api.create(job("shut-out"));
    cluster.await_waiting("shut-out", "HostsFull");
    assert_mentions(cluster.cli.run(&["why", "shut-out"]).output(), &["exclusive"]);
    cluster.complete("solitary");
    cluster.complete("shut-out");

    cluster.api.create(job("later").spec(json!({"startAfter": in_seconds(3600)})));
    cluster.await_waiting("later", "StartTime");
    cluster.api.create(job("overrunning").spec(json!({"deadline": in_seconds(3600)})));
    let overrunning = cluster.run("overrunning");
    let soon = in_seconds(3);
    edit("later", json!({"startAfter": soon}));
    edit("overrunning", json!({"deadline": soon}));
    cluster.api.create(job("never-started").cpu("64").spec(json!({"deadline": soon})));
    let placed = cluster.await_pod("later");
    assert!(text(&placed["metadata"]["creationTimestamp"]).parse::<Timestamp>().unwrap() >= soon - CLOCK_ERROR);
    cluster.kubelet.confirm_stop(&overrunning);
    for name in ["overrunning", "never-started"] {
        let status = cluster.await_exited(name, "Deadline");
        assert!(text(&status["endTime"]).parse::<Timestamp>().unwrap() >= soon, "{status}");
    }
}

/// The operator knows the API server's time only to the second.
const CLOCK_ERROR: SignedDuration = SignedDuration::from_secs(1);

#[test]
fn waiting_too_long_raises_a_condition_an_event_and_a_metric_and_only_eligible_time_counts_as_such() {
    const TOTAL: &str = "PendingLimitExceeded";
    const ELIGIBLE: &str = "EligiblePendingLimitExceeded";
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    cluster.api.create(queue("batch", json!({"default": true, "pendingLimit": "5s", "eligiblePendingLimit": "4s"})));
    let operator = cluster.start_operator(&[]);
    let has = |job: &Value, kind: &str| {
        let mut conditions = job["status"]["conditions"].as_array().into_iter().flatten();
        conditions.any(|condition| condition["type"] == kind && condition["status"] == "True")
    };
    let await_condition = |job, kind| cluster.api.until(Kind::BatchJob, job, kind, |job| has(job, kind));
    let warnings = || {
        let written =
            |event: &Value| [&event["type"], &event["involvedObject"]["name"], &event["reason"]].map(text).join(" ");
        let events = cluster.api.list(Kind::Event);
        let mut warnings: Vec<_> = events.iter().map(written).filter(|event| event.contains(TOTAL)).collect();
        warnings.sort();
        warnings
    };

    let unlimited = json!({"pendingLimit": "1h", "eligiblePendingLimit": "1h"});
    cluster.api.create(job("blocker").spec(unlimited.clone()));
    cluster.run("blocker");
    cluster.api.create(job("patient").spec(unlimited).spec(json!({"priority": 1})));
    cluster.api.create(job("starved"));
    cluster.api.create(job("dependent").spec(json!({"dependsOn": "done(patient)"})));
    await_condition("starved", ELIGIBLE);
    await_condition("starved", TOTAL);
    assert!(!has(&await_condition("dependent", TOTAL), ELIGIBLE), "waiting for another job is not eligible time");
    let mut expected = vec![
        format!("Warning dependent {TOTAL}"),
        format!("Warning starved {ELIGIBLE}"),
        format!("Warning starved {TOTAL}"),
    ];
    wait::until_eq("the warnings", warnings, expected.clone());
    assert_mentions(cluster.cli.run(&["why", "starved"]).output(), &["eligible"]);
    await_overdue(&operator, [2.0, 1.0]);

    cluster.crash(operator);
    let operator = cluster.start_operator(&[]);
    await_overdue(&operator, [2.0, 1.0]);
    let since_eligible = Instant::now();
    cluster.api.patch_spec(Kind::BatchJob, "dependent", json!({"dependsOn": null}));
    let pending = await_condition("dependent", ELIGIBLE)["status"]["pending"].take();
    assert!(since_eligible.elapsed() >= Duration::from_secs(2), "ineligible time was counted: {pending}");
    assert!(pending["ineligibleSeconds"].as_u64().unwrap() >= 4, "{pending}");
    expected.insert(0, format!("Warning dependent {ELIGIBLE}"));
    wait::until_eq("the warnings", warnings, expected);
    await_overdue(&operator, [2.0, 2.0]);

    // The limits only raise the alarm.
    for name in ["blocker", "starved", "dependent"] {
        cluster.complete(name);
    }
    await_overdue(&operator, [0.0, 0.0]);
    assert!(cluster.status_of("starved")["pending"]["until"].is_string());
}

/// Waits until that many jobs are past their total and their eligible limit.
#[track_caller]
fn await_overdue(operator: &Operator, counts: [f64; 2]) {
    let overdue = |limit| operator.metrics().sum("sluice_queue_overdue_jobs", &[("queue", "batch"), ("limit", limit)]);
    wait::until_eq("the overdue jobs", || ["total", "eligible"].map(|limit| overdue(limit).unwrap_or(0.0)), counts);
}
