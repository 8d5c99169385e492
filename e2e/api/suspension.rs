//! Holding a job that waits, and freezing one that runs.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job, queue},
    },
    simulation::{Cluster, Kind, SimulatedAgent, Traffic, name_of, text},
};

#[test]
fn a_user_holds_a_waiting_job_and_freezes_a_running_one_or_is_told_why_not() {
    const RUN_LIMIT: Duration = Duration::from_secs(10);
    let cluster = Cluster::start();
    for node in ["able", "unprivileged", "agentless"] {
        cluster.add_node(node, 2);
    }
    let agent = SimulatedAgent::start(&cluster, "able", &[]).able_to_freeze();
    let _unprivileged = SimulatedAgent::start(&cluster, "unprivileged", &[]);
    let flags = ["--load-interval=200ms"];
    let operator = cluster.start_operator(&flags);
    let command = |verb, job| cluster.cli.run(&[verb, job]).output();
    let suspended = json!({"phase": "Suspended", "reason": "SuspendedByUser"});

    let limited = |name| job(name).on_host("able").spec(json!({"runLimit": format!("{}s", RUN_LIMIT.as_secs())}));
    cluster.api.create(limited("paused"));
    let before_start = Instant::now();
    let paused = cluster.run("paused");
    command("suspend", "paused");
    assert_eq!(agent.await_freeze_request(&paused), "user");
    agent.await_scraped();
    assert_eq!(cluster.status_of("paused")["phase"], "Running", "the agent has not confirmed it yet");
    agent.freeze(&paused);
    cluster.await_job("paused", suspended.clone());
    let used_at_most = before_start.elapsed();
    cluster.api.create(limited("unpaused"));
    let unpaused = cluster.run("unpaused");

    cluster.api.create(job("held").on_host("able"));
    cluster.await_waiting("held", "HostsFull");
    command("suspend", "held");
    cluster.await_job("held", json!({"phase": "Held", "reason": "SuspendedByUser"}));
    cluster.api.create(job("born-held").spec(json!({"suspend": true})));
    cluster.await_job("born-held", json!({"phase": "Held", "reason": "SuspendedByUser"}));

    let probe = json!({"livenessProbe": {"exec": {"command": ["true"]}}});
    for (name, host, cause) in [("refused", "unprivileged", "agent.suspend"), ("alone", "agentless", "no agent")] {
        cluster.api.create(job(name).on_host(host));
        assert_suspension_is_refused(&cluster, name, cause);
    }

    cluster.crash(operator);
    let _operator = cluster.start_operator(&flags);
    cluster.await_exited("unpaused", "RunLimit");
    cluster.kubelet.confirm_stop(&unpaused);
    cluster.api.create(job("probed").on_host("able").container(probe));
    assert_suspension_is_refused(&cluster, "probed", "probe");
    cluster.await_job("paused", suspended.clone());
    assert!(is_left_running(&cluster, &paused), "it started first, yet has time left");

    let before_resuming = Instant::now();
    command("resume", "paused");
    agent.thaw(&paused);
    cluster.await_job("paused", json!({"phase": "Running"}));

    assert_eq!(cluster.pods_of("held"), [] as [Value; 0], "a held job leaves a free slot alone");
    command("resume", "held");
    let pod = cluster.run("held");
    command("suspend", "held");
    agent.freeze(&pod);
    cluster.await_job("held", suspended);
    command("kill", "held");
    agent.thaw(&pod);
    cluster.kubelet.confirm_stop(&pod);
    cluster.await_exited("held", "Killed");
    command("kill", "born-held");
    cluster.await_exited("born-held", "Killed");

    cluster.await_exited("paused", "RunLimit");
    let rounding = Duration::from_secs(2);
    assert!(used_at_most + before_resuming.elapsed() + rounding >= RUN_LIMIT, "time spent frozen was counted");
}

/// Runs the job, asks for its suspension, and lets it finish undisturbed.
#[track_caller]
fn assert_suspension_is_refused(cluster: &Cluster, job: &str, cause: &str) {
    let pod = cluster.run(job);
    cluster.api.patch_spec(Kind::BatchJob, job, json!({"suspend": true}));
    let status = cluster.await_job(job, json!({"phase": "Running", "reason": "CannotSuspend"}));
    assert_mentions(text(&status["message"]), &[cause]);
    assert!(is_left_running(cluster, &pod), "suspending job {job} turned into a kill");
    cluster.complete(job);
}

fn is_left_running(cluster: &Cluster, pod: &Value) -> bool {
    let pod = cluster.api.get(Kind::Pod, &name_of(pod));
    pod.is_object() && pod["metadata"]["deletionTimestamp"].is_null() && pod["spec"]["activeDeadlineSeconds"].is_null()
}

#[test]
fn load_suspends_the_least_important_and_youngest_job_first_spares_the_last_and_resumes_in_reverse() {
    const INTERVAL: Duration = Duration::from_secs(1);
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let agent = SimulatedAgent::start(&cluster, "node", &[("r1m", 0.1)]).able_to_freeze();
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"r1m": 3}, "loadStop": {"r1m": 6}})));
    for (name, priority) in [("high", 70), ("middle", 50), ("low", 10)] {
        cluster.api.create(queue(name, json!({"priority": priority})));
    }
    let interval = format!("--reopen-after={}s", INTERVAL.as_secs());
    let _operator = cluster.start_operator(&["--load-interval=200ms", &interval]);
    let jobs = [("old", "low"), ("vital", "high"), ("young", "low"), ("youngest", "middle")];
    let [old, vital, young, youngest] = jobs.map(|(name, queue)| {
        cluster.api.create(job(name).queue(queue));
        let pod = cluster.run(name);
        // Start times are in whole seconds.
        (0..3).for_each(|_| agent.await_scraped());
        pod
    });
    let labelled_since = |mark| {
        let writes = cluster.proxy.requests_since(mark, Traffic::Update("pods"));
        let labellings = writes.iter().filter(|write| write.body.contains("sluice.dev/suspended\""));
        let mut pods: Vec<_> = labellings.map(|write| write.path.rsplit('/').next().unwrap().to_owned()).collect();
        pods.dedup();
        pods
    };

    let (overloaded, since_overload) = (cluster.proxy.mark(), Instant::now());
    agent.report("r1m", 9.0);
    [&young, &old, &youngest].into_iter().for_each(|pod| agent.freeze(pod));
    assert!(since_overload.elapsed() >= 2 * INTERVAL, "jobs are suspended one at a time");
    assert_eq!(agent.freeze_request(&young).unwrap(), "load");
    let status = cluster.await_job("young", json!({"phase": "Suspended", "reason": "SuspendedByLoad"}));
    assert_mentions(text(&status["message"]), &["r1m"]);
    cluster.proxy.await_lease_period();
    assert_eq!(agent.freeze_request(&vital), None, "the last job on a host goes on");

    // Jobs resume only once the host could take new ones.
    agent.report("r1m", 4.0);
    cluster.proxy.await_lease_period();
    assert_eq!(labelled_since(overloaded), [&young, &old, &youngest].map(name_of));

    let relieved = cluster.proxy.mark();
    agent.report("r1m", 0.1);
    [&youngest, &old, &young].into_iter().for_each(|pod| agent.thaw(pod));
    assert_eq!(labelled_since(relieved), [&youngest, &old, &young].map(name_of));
    jobs.iter().for_each(|(name, _)| drop(cluster.await_job(name, json!({"phase": "Running"}))));
}

#[test]
fn a_gang_and_an_array_are_suspended_whole_and_a_frozen_job_can_be_deleted() {
    let cluster = Cluster::start();
    cluster.add_node("node", 4);
    let agent = SimulatedAgent::start(&cluster, "node", &[]).able_to_freeze();
    let _operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.api.create(job("gang").spec(json!({"tasks": 2})));
    let tasks = cluster.await_pods("gang", 2);
    cluster.api.create(job("array").spec(json!({"array": "1-3"})));
    let elements = cluster.await_elements("array", [1, 2]);
    tasks.iter().chain(&elements).for_each(|pod| cluster.kubelet.start(pod));
    cluster.await_job("array", json!({"array": {"running": 2}}));
    cluster.await_job("gang", json!({"phase": "Running"}));

    cluster.cli.run(&["suspend", "gang", "array"]).output();
    elements.iter().chain(&tasks[..1]).for_each(|pod| agent.freeze(pod));
    cluster.await_job("array", json!({"phase": "Suspended", "array": {"suspended": 2, "pending": 1}}));
    agent.await_scraped();
    assert_eq!(cluster.status_of("gang")["phase"], "Running", "one of its tasks still runs");
    agent.freeze(&tasks[1]);
    cluster.await_job("gang", json!({"phase": "Suspended", "reason": "SuspendedByUser"}));

    cluster.api.create(job("next"));
    cluster.await_waiting("next", "HostsFull");
    cluster.api.delete(Kind::BatchJob, "gang");
    for pod in &tasks {
        agent.thaw(pod);
        cluster.kubelet.confirm_deletion(pod);
        cluster.api.await_gone(Kind::Pod, &name_of(pod));
    }
    cluster.complete("next");
    assert_eq!(cluster.pods_of("array").len(), 2, "a suspended array starts no further element");

    cluster.cli.run(&["resume", "array"]).output();
    elements.iter().for_each(|pod| agent.thaw(pod));
    cluster.await_elements("array", [1, 2, 3]);
    cluster.await_job("array", json!({"phase": "Running", "array": {"running": 2, "suspended": 0}}));
}

#[test]
fn a_queues_own_load_stop_suspends_its_jobs_alone() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let agent = SimulatedAgent::start(&cluster, "node", &[("r1m", 0.1)]).able_to_freeze();
    cluster.api.create(queue("polite", json!({"priority": 70, "loadSched": {"r1m": 3}, "loadStop": {"r1m": 6}})));
    cluster.api.create(queue("heedless", json!({"priority": 10})));
    let _operator = cluster.start_operator(&["--load-interval=200ms", "--reopen-after=1s"]);
    let [polite, heedless] = ["polite", "heedless"].map(|name| {
        cluster.api.create(job(name).queue(name));
        cluster.run(name)
    });

    agent.report("r1m", 9.0);
    agent.freeze(&polite);
    cluster.await_job("polite", json!({"phase": "Suspended", "reason": "SuspendedByLoad"}));
    assert_eq!(agent.freeze_request(&heedless), None);
    agent.report("r1m", 0.1);
    agent.thaw(&polite);
    cluster.await_job("polite", json!({"phase": "Running"}));
}
