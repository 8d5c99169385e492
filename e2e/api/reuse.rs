//! Pods that run several elements in turn. The tests speak for their runners.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    harness::{
        cli::row,
        command::assert_mentions,
        manifest::{Workload, command_job, container, job, queue},
        status::results_with_codes,
        wait,
    },
    simulation::{Cluster, Kind, Traffic, indices_of, is_live, name_of, text},
};

const STATUS: Traffic = Traffic::Update("batchjobs/status");

#[test]
fn each_element_runs_once_wherever_the_operator_crashes() {
    let cluster = cluster_with_cpus(3);
    let mut operator = cluster.start_operator(&[]);
    cluster.api.create(array("sweep", "1-150"));

    let (mut runs, mut pods) = (BTreeMap::<u32, u32>::new(), 0);
    for round in 0.. {
        let look = || (cluster.live_pods(), cluster.status_of("sweep"));
        let (live, _) =
            wait::until("a pod runs", look, |(live, status)| !live.is_empty() || status["phase"] == "Exited");
        if live.is_empty() {
            break;
        }
        // The crash comes with results that are not stored, or with chunks that are stored and have no pods yet.
        let hindered = [STATUS, Traffic::Create("pods")].get(round % 3).filter(|_| round < 6);
        let mark = cluster.proxy.mark();
        hindered.into_iter().for_each(|traffic| cluster.proxy.hold(*traffic));
        for pod in &live {
            // No pod gets through more than eight.
            let taken = Vec::from_iter(indices_of(pod).into_iter().take(8));
            taken.iter().for_each(|index| *runs.entry(*index).or_default() += 1);
            let turns = Vec::from_iter(taken.iter().map(|index| (exited(if index % 50 == 0 { 3 } else { 0 }), 1)));
            if elements(pod).is_some() {
                end_chunk(&cluster, pod, 0, &turns)
            } else {
                end_single(&cluster, pod)
            }
            pods += 1;
        }
        if let Some(traffic) = hindered {
            cluster.proxy.await_requests(mark, *traffic, 1);
            cluster.crash(operator);
            cluster.proxy.release(*traffic);
            operator = cluster.start_operator(&[]);
        }
    }

    assert_eq!(runs, (1..=150).map(|index| (index, 1)).collect());
    assert!(pods < 60, "{pods} pods");
    assert_eq!(operator.process.await_logged("accounting")["pods"], pods);
    let status = cluster.status_of("sweep");
    assert_eq!(results_with_codes(&status), ["1-49,51-99,101-149 Completed 0", "50-150:50 Error 3"]);
    let are_released = |pods: &Vec<Value>| pods.iter().all(|pod| pod["metadata"]["finalizers"].is_null());
    wait::until("no pod has a finalizer", || cluster.pods_of("sweep"), are_released);
}

#[test]
fn a_chunk_gives_its_room_back_and_its_elements_are_killed_or_requeued_alone() {
    let cluster = cluster_with_cpus(1);
    let operator = cluster.start_operator(&[]);
    let first = start_chunk(&cluster, array("sweep", "1-21"));
    assert_eq!(elements(&first), Some("2-11"));
    let id = cluster.await_job("sweep", json!({"array": {"done": 1, "running": 1, "pending": 19}}))["id"].to_string();
    let listed = cluster.cli.run(&["bjobs", "-noheader", "-o", "stat exec_host", &format!("{id}[1-3,12]")]).output();
    assert_eq!(Vec::from_iter(listed.lines()), ["DONE -", "RUN node", "WAIT -", "PEND -"]);
    assert_mentions(row(&cluster.cli.run(&["why", "sweep"]).output(), "3-11"), &["reused pod"]);

    cluster.cli.run(&["kill", "sweep[3,5]"]).output();
    cluster.cli.run(&["requeue", "sweep[4]"]).output();
    let is_told = |pod: &Value| pod["metadata"]["annotations"]["sluice.dev/withdrawn"] == "3-5";
    let told = cluster.api.until(Kind::Pod, &name_of(&first), "is told what to drop", is_told);
    assert!(told["spec"]["activeDeadlineSeconds"].is_null(), "the others go on");
    cluster.api.create(job("after").cpu("0").spec(json!({"dependsOn": "ended(sweep[3])"})));
    cluster.await_waiting("after", "Dependency");
    cluster.await_job("sweep", json!({"lastAction": 2}));
    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("urgent").cpu("1").spec(json!({"priority": 99})));
    cluster.await_waiting("urgent", "HostsFull");
    end_chunk(&cluster, &first, 0, &[(exited(0), 1), (json!({"w": 130}), 1), (json!("s"), 2), (exited(7), 2)]);
    cluster.await_pod("urgent");
    let status = cluster.await_job("sweep", json!({"reason": "HostsFull", "array": {"exited": 4}}));
    assert_eq!(results_with_codes(&status), ["1-2 Completed 0", "3 Killed 130", "5 Killed", "6-7 Error 7"]);
    cluster.complete("urgent");
    cluster.complete("after");

    let second = cluster.await_pod("sweep");
    assert_eq!(elements(&second), Some("4,8-16"));
    cluster.kubelet.start(&second);
    cluster.cli.run(&["kill", "sweep"]).output();
    cluster.await_job("sweep", json!({"array": {"exited": 19}}));
    end_chunk(&cluster, &second, 143, &[(exited(0), 2), (json!({"i": 130}), 1)]);
    let status = cluster.await_job("sweep", json!({"phase": "Exited", "array": {"done": 4, "chunks": null}}));
    let expected = ["1-2,4,8 Completed 0", "3,9 Killed 130", "5,10-21 Killed", "6-7 Error 7"];
    assert_eq!(results_with_codes(&status), expected, "two had ended before the kill");
    assert_mentions(text(&status["message"]), &["17 of its 21"]);
    let unrun = cluster.cli.run(&["bjobs", "-l", &format!("{id}[21]")]).output();
    assert!(!unrun.contains("Started"), "{unrun}");
    assert_mentions(cluster.cli.run(&["bpeek", &format!("{id}[21]")]).refusal(), &["No output is kept"]);
}

#[test]
fn a_lost_pods_elements_are_not_done_and_run_again_only_if_rerunnable() {
    let cluster = cluster_with_cpus(8);
    let _operator = cluster.start_operator(&["--host-lost-after=1s"]);

    cluster.api.delete_now(&start_chunk(&cluster, array("fragile", "1-12%1")));
    end_single(&cluster, &await_single(&cluster, "fragile", 12));
    let status = cluster.await_exited("fragile", "PodLost");
    assert_eq!(results_with_codes(&status), ["1,12 Completed 0", "2-11 PodLost"]);

    let lost = start_chunk(&cluster, array("sturdy", "1-11%1").spec(json!({"rerunnable": true})));
    cluster.api.delete_now(&lost);
    cluster.await_job("sturdy", json!({"array": {"attempts": [{"retries": 1, "elements": "2-11"}]}}));
    // It says nothing of the pace, so an element goes ahead again.
    end_single(&cluster, &await_single(&cluster, "sturdy", 2));
    end_chunk(&cluster, &await_chunk(&cluster, "sturdy", "3-11"), 0, &[(exited(0), 9)]);
    cluster.await_job("sturdy", json!({"phase": "Done", "array": {"done": 11}}));

    // With no journal, nothing says that any element had ended before the kill.
    let killed = start_chunk(&cluster, array("killed", "1-11%1").spec(json!({"rerunnable": true})));
    cluster.cli.run(&["kill", "killed"]).output();
    cluster.await_job("killed", json!({"array": {"exited": 10}}));
    cluster.kubelet.finish(&killed, 137);
    let status = cluster.await_job("killed", json!({"phase": "Exited", "array": {"chunks": null}}));
    assert_eq!(results_with_codes(&status), ["1 Completed 0", "2-11 Killed"]);

    // A runner that is told to stop says how far it came. One that could not begin is tried in a pod of its own.
    let drained = start_chunk(&cluster, array("drained", "1-8%1"));
    cluster.api.evict(&drained);
    end_chunk(&cluster, &drained, 143, &[(exited(0), 2), (json!({"i": 130}), 1)]);
    end_chunk(&cluster, &await_chunk(&cluster, "drained", "5-8"), 0, &[(exited(0), 1), (json!("f"), 1)]);
    end_single(&cluster, &await_single(&cluster, "drained", 6));
    end_chunk(&cluster, &await_chunk(&cluster, "drained", "7-8"), 0, &[(exited(0), 2)]);
    let status = cluster.await_exited("drained", "Evicted");
    assert_eq!(results_with_codes(&status), ["1-3,5-8 Completed 0", "4 Evicted 130"]);

    cluster.api.create(array("unprepared", "1-4%1"));
    end_single(&cluster, &await_single(&cluster, "unprepared", 1));
    let failed = json!([{"name": "prepare", "state": {"terminated": {"exitCode": 1}}}]);
    let unprepared = name_of(&await_chunk(&cluster, "unprepared", "2-4"));
    cluster.api.patch_status(Kind::Pod, &unprepared, json!({"phase": "Failed", "initContainerStatuses": failed}));
    end_single(&cluster, &await_single(&cluster, "unprepared", 2));
    end_chunk(&cluster, &await_chunk(&cluster, "unprepared", "3-4"), 0, &[(exited(0), 2)]);
    cluster.await_job("unprepared", json!({"phase": "Done"}));

    // A node may fall silent before it has said that a pod runs.
    cluster.api.create(array("unheard", "1-4%1"));
    end_single(&cluster, &await_single(&cluster, "unheard", 1));
    let unheard = await_chunk(&cluster, "unheard", "2-4");
    start_chunk(&cluster, array("stranded", "1-4%1").spec(json!({"rerunnable": true})));
    cluster.set_ready("node", "Unknown");
    cluster.await_job("stranded", json!({"array": {"done": 1, "attempts": [{"retries": 1, "elements": "2-4"}]}}));
    cluster.api.patch_status(Kind::Pod, &name_of(&unheard), json!({"phase": "Failed"}));
    assert_eq!(results_with_codes(&cluster.await_exited("unheard", "PodLost")), ["1 Completed 0", "2-4 PodLost"]);
}

#[test]
fn only_short_elements_of_command_arrays_that_want_it_share_pods() {
    let cluster = cluster_with_cpus(64);
    let _operator = cluster.start_operator(&[]);
    let wanted = json!({"reusePods": true});
    for unfit in
        [job("x").spec(json!({"array": "1-9"})), command_job("x", "true"), array("x", "1-9").spec(json!({"tasks": 2}))]
    {
        assert_mentions(cluster.kubectl.refusal_of(unfit.spec(wanted.clone())), &["spec.reusePods needs"]);
    }

    cluster.api.create(job("templated").spec(json!({"array": "1-6"})));
    cluster.api.create(array("unwilling", "1-6").spec(json!({"reusePods": false})));
    cluster.api.create(array("slow", "1-6"));
    for name in ["templated", "unwilling"] {
        cluster.await_elements(name, [1, 2, 3, 4, 5, 6]);
    }
    cluster.kubelet.finish_reporting(&await_single(&cluster, "slow", 1), 0, &ran_for(60_000));
    cluster.await_elements("slow", [2, 3, 4, 5, 6]);

    let mut indexed = container("job", json!({}));
    indexed["env"] = json!([{"name": "PART", "value": "part-$(LSB_JOBINDEX)"}]);
    cluster.add_profile("indexed", indexed);
    cluster.api.create(array("content", "1-6").spec(json!({"application": "indexed"})));
    cluster.await_elements("content", [1, 2, 3, 4, 5, 6]);
    cluster.api.create(array("insistent", "1-6").spec(json!({"application": "indexed", "reusePods": true})));
    assert_mentions(cluster.await_rejected("insistent"), &["reusePods", "index"]);
}

/// Its default queue reuses pods, and each takes one CPU.
fn cluster_with_cpus(cpus: u32) -> Cluster {
    let cluster = Cluster::start();
    cluster.add_node("node", cpus);
    cluster.api.create(queue("short", json!({"default": true, "reusePods": true})));
    cluster.add_profile("default", container("job", json!({})));
    cluster
}

fn array(name: &str, indices: &str) -> Workload {
    command_job(name, "true").spec(json!({"array": indices}))
}

/// Submits an array that has room for one pod, ends its first element, and starts the chunk that follows.
fn start_chunk(cluster: &Cluster, array: Workload) -> Value {
    let name = name_of(&cluster.api.create(array));
    end_single(cluster, &await_single(cluster, &name, 1));
    let chunk = cluster.await_pod(&name);
    cluster.kubelet.start(&chunk);
    cluster.await_job(&name, json!({"array": {"done": 1, "running": 1}}));
    chunk
}

#[track_caller]
fn await_single(cluster: &Cluster, job: &str, index: u32) -> Value {
    let labels = format!("sluice.dev/job={job},sluice.dev/index={index}");
    let look = || cluster.api.select(Kind::Pod, "default", &labels).pop();
    wait::until(&format!("{job}[{index}] has a pod of its own"), look, Option::is_some).unwrap()
}

/// Waits for the job's only pod, and checks what it was given.
#[track_caller]
fn await_chunk(cluster: &Cluster, job: &str, given: &str) -> Value {
    let staying = |pod: &Value| is_live(pod) && pod["metadata"]["deletionTimestamp"].is_null();
    let pod = wait::until("it has a pod", || cluster.pods_of(job).into_iter().find(staying), Option::is_some).unwrap();
    assert_eq!(elements(&pod), Some(given), "{}", name_of(&pod));
    pod
}

fn elements(pod: &Value) -> Option<&str> {
    pod["metadata"]["annotations"]["sluice.dev/elements"].as_str()
}

/// Every element takes a second, so a chunk has ten. Every fiftieth fails.
fn end_single(cluster: &Cluster, pod: &Value) {
    let code = if indices_of(pod)[0].is_multiple_of(50) { 3 } else { 0 };
    cluster.kubelet.finish_reporting(pod, code, &ran_for(1000));
}

/// Each turn comes with how many elements in a row it stands for.
fn end_chunk(cluster: &Cluster, pod: &Value, exit_code: u8, turns: &[(Value, u32)]) {
    let ran: u32 = turns.iter().filter(|(turn, _)| turn.get("e").is_some()).map(|(_, count)| count).sum();
    let journal = json!({"turns": turns, "millis": ran * 1000, "is_closed": true});
    cluster.kubelet.finish_reporting(pod, exit_code, &json!({"chunk": journal}));
}

fn ran_for(millis: u32) -> Value {
    json!({"ran": {"cpuMillis": 1, "peakMemory": 1, "wallMillis": millis}})
}

fn exited(code: u8) -> Value {
    json!({"e": code})
}
