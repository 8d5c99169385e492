//! What the commands write for the operator, and what they make of its statuses. The tests stand in for it.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    harness::{
        cli::row,
        command::assert_mentions,
        manifest::{Workload, job},
        wait,
    },
    simulation::{Cluster, Kind, name_of, text},
};

fn store(cluster: &Cluster, job: Workload, status: Value) {
    cluster.api.patch_status(Kind::BatchJob, &name_of(&cluster.api.create(job)), status);
}

fn spec_of(cluster: &Cluster, job: &str) -> Value {
    cluster.api.get(Kind::BatchJob, job)["spec"].take()
}

/// Of its elements, 1 and 3 are done, 5 has failed, 7 runs, and the rest wait.
fn store_sweep(cluster: &Cluster) {
    let results = json!([
        {"reason": "Completed", "exitCode": 0, "elements": "1,3"},
        {"reason": "Error", "exitCode": 3, "elements": "5"},
    ]);
    let array =
        json!({"size": 10, "pending": 6, "running": 1, "done": 2, "exited": 1, "placed": "7", "results": results});
    let status = json!({"id": 7, "phase": "Running", "array": array});
    store(cluster, job("sweep").spec(json!({"array": "1-19:2%1"})), status);
}

#[test]
fn jobs_are_suspended_resumed_killed_and_requeued_by_name_or_id_or_the_command_says_why_not() {
    let cluster = Cluster::start();
    cluster.add_namespace("team");
    let run = |args: &[&str]| cluster.cli.run(args);
    let generation = |job| cluster.api.get(Kind::BatchJob, job)["metadata"]["generation"].as_u64().unwrap();
    store(&cluster, job("waits"), json!({"id": 1, "phase": "Pending"}));
    store(&cluster, job("runs"), json!({"id": 2, "phase": "Running"}));
    store(&cluster, job("done"), json!({"id": 3, "phase": "Done"}));
    store(&cluster, job("held"), json!({"id": 4, "phase": "Held", "hold": "a bad image"}));
    store(&cluster, job("loaded"), json!({"id": 5, "phase": "Suspended", "reason": "SuspendedByLoad"}));
    store(&cluster, job("theirs").metadata(json!({"namespace": "team"})), json!({"id": 6, "phase": "Running"}));
    store_sweep(&cluster);

    let refused: [(&[&str], &str); _] = [
        (&["suspend", "done"], "default/done (job 3) has already finished"),
        (&["resume", "done"], "has already finished"),
        (&["kill", "3"], "has already finished"),
        (&["kill", "sweep[1-5]"], "default/sweep[1-5] (job 7) has already finished"),
        (&["requeue", "waits"], "has not started"),
        (&["requeue", "sweep[9-19]"], "has not started"),
        (&["resume", "loaded"], "load"),
        (&["suspend", "sweep[7]"], "only a whole job"),
        (&["kill", "sweep[7,8]"], "no element 8"),
        (&["kill", "sweep[21-99999999]"], "no element 21-99999999"),
        (&["kill", "sweep[9-7]"], "upwards"),
        (&["kill", "sweep[]"], "not an index"),
        (&["kill", "sweep[7"], "no job sweep[7"),
        (&["kill", "runs[1]"], "not an array"),
        (&["kill", "6"], "no job 6 in namespace default"),
        (&["kill", "runs/status"], "no job"),
        (&["kill"], "JOB"),
    ];
    for (args, words) in refused {
        assert_mentions(run(args).refusal(), &[words]);
    }
    assert_mentions(run(&["resume", "runs"]).output(), &["is not suspended"]);
    assert_eq!(["waits", "runs", "done", "loaded", "sweep"].map(generation), [1; 5]);

    let mixed = run(&["suspend", "waits", "mistyped", "2"]);
    assert_eq!(mixed.stdout, "default/waits (job 1) is being suspended\ndefault/runs (job 2) is being suspended\n");
    assert_mentions(mixed.refusal(), &["no job mistyped", "1 of 3 failed"]);
    assert_mentions(run(&["suspend", "runs"]).output(), &["already"]);
    run(&["resume", "batchjob/waits"]).output();
    run(&["suspend", "6", "-n", "team"]).output();
    let suspend = ["waits", "runs", "team/theirs"].map(|job| spec_of(&cluster, job)["suspend"].take());
    assert_eq!(suspend, [false, true, true]);

    // The operator lifts a hold on any new generation, however often the job has been held before.
    for expected in 2..=4 {
        run(&["resume", "held"]).output();
        assert_eq!(generation("held"), expected);
        assert_ne!(spec_of(&cluster, "held")["suspend"], true);
    }

    assert_mentions(run(&["requeue", "runs"]).output(), &["held until"]);
    assert_eq!(spec_of(&cluster, "runs")["actions"], json!([{"serial": 1, "action": "Requeue"}]));
    // Its status says Done only until the operator has caught up.
    for verb in ["requeue", "suspend", "kill"] {
        run(&[verb, "done"]).output();
    }

    run(&["kill", "7[7, 10-16]"]).output();
    run(&["requeue", "sweep[5]"]).output();
    let requeue = json!({"serial": 2, "action": "Requeue", "elements": "5"});
    let kill = json!({"serial": 1, "action": "Kill", "elements": "7,11-15:2"});
    assert_eq!(spec_of(&cluster, "sweep")["actions"], json!([kill, requeue]));
    cluster.api.patch_status(Kind::BatchJob, "sweep", json!({"lastAction": 1}));
    run(&["kill", "sweep"]).output();
    assert_eq!(spec_of(&cluster, "sweep")["actions"], json!([requeue, {"serial": 3, "action": "Kill"}]));
    cluster.api.patch_status(Kind::BatchJob, "sweep", json!({"lastAction": 3}));
    cluster.api.patch_spec(Kind::BatchJob, "sweep", json!({"actions": null}));
    run(&["requeue", "sweep"]).output();
    assert_eq!(spec_of(&cluster, "sweep")["actions"], json!([{"serial": 4, "action": "Requeue"}]));

    let backlog: Vec<_> = (1..=100).map(|serial| json!({"serial": serial, "action": "Kill"})).collect();
    cluster.api.patch_spec(Kind::BatchJob, "waits", json!({"actions": backlog}));
    assert_mentions(run(&["kill", "waits"]).refusal(), &["cannot change default/waits", "spec.actions", "100"]);
}

#[test]
fn commands_that_race_each_other_and_a_busy_status_lose_no_action() {
    const RACERS: u64 = 16;
    let cluster = Cluster::start();
    store(&cluster, job("sweep").spec(json!({"array": "1-100"})), json!({"phase": "Pending"}));
    let racing = AtomicBool::new(true);
    let outcomes: Vec<_> = thread::scope(|scope| {
        scope.spawn(|| {
            for number in (0..).take_while(|_| racing.load(Ordering::Relaxed)) {
                cluster.api.patch_status(Kind::BatchJob, "sweep", json!({"message": format!("write {number}")}));
            }
        });
        let cli = &cluster.cli;
        let kill = |index| scope.spawn(move || cli.run(&["kill", &format!("sweep[{index}]")]));
        let racers: Vec<_> = (1..=RACERS).map(kill).collect();
        let outcomes = racers.into_iter().map(|racer| racer.join()).collect();
        racing.store(false, Ordering::Relaxed);
        outcomes
    });
    outcomes.into_iter().for_each(|outcome| drop(outcome.unwrap().output()));

    let spec = spec_of(&cluster, "sweep");
    let actions = spec["actions"].as_array().unwrap();
    let serials: Vec<_> = actions.iter().map(|action| action["serial"].as_u64().unwrap()).collect();
    let elements: BTreeSet<u64> = actions.iter().map(|action| text(&action["elements"]).parse().unwrap()).collect();
    assert_eq!((serials, elements), ((1..=RACERS).collect(), (1..=RACERS).collect()));
}

#[test]
fn hosts_are_closed_with_a_comment_and_opened_without_touching_anything_else() {
    let cluster = Cluster::start();
    let run = |args: &[&str]| cluster.cli.run(args);
    let annotation = |node, key: &str| cluster.api.get(Kind::Node, node)["metadata"]["annotations"][key].take();
    let comments = || ["node-1", "node-2"].map(|node| annotation(node, "sluice.dev/closed"));
    cluster.add_node("node-1", 1);
    cluster.add_node("node-2", 1);
    cluster.kubectl.run(&["annotate", "node/node-1", "rack=7"]).output();

    assert_mentions(run(&["close", "node-1"]).refusal(), &["--comment"]);
    assert_mentions(run(&["close", "node-1", "--comment="]).refusal(), &["--comment"]);
    assert_mentions(run(&["open", "node-1"]).output(), &["had not been closed"]);
    let mixed = run(&["close", "node-1", "mistyped", "node-2", "--comment", "new disk"]);
    assert_mentions(mixed.refusal(), &["no host mistyped"]);
    assert_mentions(run(&["close", "node-2", "-C", "new fan"]).output(), &["new disk"]);
    assert_eq!(comments(), ["new disk", "new fan"]);

    cluster.kubectl.run(&["cordon", "node-2"]).output();
    assert_mentions(run(&["open", "node-1", "node-2"]).output(), &["node-1 is opened", "node-2 is still cordoned"]);
    assert_eq!(comments(), [Value::Null, Value::Null]);
    assert_eq!(annotation("node-1", "rack"), "7");
}

#[test]
fn why_and_jobs_show_elements_tasks_and_pending_time() {
    let cluster = Cluster::start();
    let table = |args: &[&str]| cluster.cli.run(args).output();
    let now = Timestamp::now();
    let ago = |minutes| format!("{:.0}", now - SignedDuration::from_mins(minutes));

    store_sweep(&cluster);
    let sweep = table(&["why", "sweep"]);
    assert_mentions(&sweep, &["is Running", "an array of 10: 6 pending, 1 running, 2 done, 1 exited"]);
    assert_mentions(row(&sweep, "9-19:2"), &["6", "waits"]);
    assert_mentions(row(&sweep, "5"), &["Error, with exit code 3"]);
    let expected = json!([
        {"count": 1, "state": "is on a host", "which": ["7"]},
        {"count": 1, "state": "has ended: Completed", "which": ["3"]},
    ]);
    assert_eq!(cluster.cli.json(&["why", "sweep[3,7]"])["elements"], expected);
    assert_mentions(cluster.cli.run(&["why", "sweep[2]"]).refusal(), &["no element 2"]);

    let task = |rank: u32| {
        let host = format!("node-{}", rank / 2);
        json!({"name": format!("ring-{rank}"), "task": rank.to_string(), "host": host, "started": rank != 23})
    };
    let pending = json!({"since": ago(90), "until": ago(30), "ineligibleSeconds": 600});
    let status = json!({"phase": "Running", "pods": (0..24).map(task).collect::<Vec<_>>(), "pending": pending});
    store(&cluster, job("ring").spec(json!({"tasks": 24, "tasksPerHost": 2})), status);
    let ring = table(&["why", "ring"]);
    assert_mentions(&ring, &["on node-0, node-1,", "node-7, and 4 more", "gang of 24", "2 on each host"]);
    assert_mentions(&ring, &["waited 1h in all, and 50m while eligible"]);
    assert_mentions(row(&ring, "starting"), &["23 (node-11)"]);

    let overdue =
        json!({"type": "PendingLimitExceeded", "status": "True", "reason": "Dependency", "lastTransitionTime": ago(5)});
    let pending = json!({"since": ago(60), "ineligibleSeconds": 60, "ineligibleSince": ago(50)});
    store(&cluster, job("late"), json!({"phase": "Pending", "pending": pending, "conditions": [overdue]}));
    assert_mentions(table(&["why", "late"]), &["has waited", "9m while eligible", "past its pendingLimit"]);
    let total = || cluster.cli.json(&["why", "late"])["pending"]["totalSeconds"].as_u64().unwrap();
    wait::until("the total has grown", total, |seconds| (3601..7200).contains(seconds));

    store(&cluster, job("refused").spec(json!({"array": "1-3"})), json!({"phase": "Exited", "reason": "Rejected"}));
    assert_eq!(cluster.cli.json(&["why", "refused"])["elements"], json!([]));

    let jobs = table(&["jobs"]);
    assert_mentions(row(&jobs, "sweep"), &["6 pending, 1 running, 2 done, 1 exited"]);
    assert_mentions(row(&jobs, "ring"), &["node-0+11"]);
}
