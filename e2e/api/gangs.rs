//! Tasks that start together or not at all.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{Workload, job, pod, queue},
        wait,
    },
    simulation::{Cluster, Kind, Traffic, env_of, is_live, label_of, name_of, node_of, text},
};

fn gang(name: &str, tasks: u32) -> Workload {
    job(name).spec(json!({"tasks": tasks}))
}

/// How many of the pods each of their hosts has, in ascending order.
fn spans(pods: &[Value]) -> Vec<usize> {
    let mut by_host = BTreeMap::<&str, usize>::new();
    pods.iter().for_each(|pod| *by_host.entry(node_of(pod)).or_default() += 1);
    let mut spans: Vec<_> = by_host.into_values().collect();
    spans.sort();
    spans
}

#[track_caller]
fn run_gang(cluster: &Cluster, job: &str, tasks: usize) -> Vec<Value> {
    let pods = cluster.await_pods(job, tasks);
    pods.iter().for_each(|pod| cluster.kubelet.start(pod));
    cluster.await_job(job, json!({"phase": "Running"}));
    pods
}

#[track_caller]
fn complete_gang(cluster: &Cluster, job: &str, tasks: usize) -> Vec<Value> {
    let pods = cluster.await_pods(job, tasks);
    pods.iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    cluster.await_job(job, json!({"phase": "Done"}));
    pods
}

#[test]
fn a_gang_is_never_left_partly_running_by_a_rival_a_drain_or_a_quota() {
    let cluster = Cluster::start();
    for number in 1..=6 {
        cluster.add_node(&format!("node-{number}"), 1);
    }
    // Lets single jobs pass a gang that waits.
    cluster.api.create(queue("batch", json!({"default": true, "reservations": 0})));
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(gang("first", 4).spec(json!({"rerunnable": true})));
    cluster.api.create(gang("second", 4));
    let members = run_gang(&cluster, "first", 4);
    cluster.await_waiting("second", "HostsFull");
    assert_eq!(cluster.api.list(Kind::Pod).len(), 4, "the gang that waits has no pod");
    assert_mentions(cluster.cli.run(&["why", "second"]).output(), &["HostsFull", "gang of 4", "cpu"]);

    // Two single jobs take the free slots, and two more wait for any that a drain might free.
    let singles = ["single-1", "single-2", "single-3", "single-4"];
    for name in singles {
        cluster.api.create(job(name));
    }
    cluster.await_waiting("single-4", "HostsFull");
    cluster.kubectl.run(&["cordon", node_of(&members[0])]).output();
    cluster.api.evict(&members[0]);
    members.iter().for_each(|member| cluster.kubelet.confirm_stop(member));
    cluster.await_job("first", json!({"phase": "Pending", "retries": 1}));
    cluster.await_pod("single-4");
    cluster.await_waiting("first", "HostsFull");
    singles.into_iter().for_each(|name| drop(cluster.complete(name)));
    let rerun = complete_gang(&cluster, "first", 4);
    assert!(rerun.iter().all(|pod| node_of(pod) != node_of(&members[0])));

    // One that may not run again ends whole, with its failed member's exit code.
    let members = run_gang(&cluster, "second", 4);
    cluster.kubelet.finish(&members[2], 9);
    [0, 1, 3].into_iter().for_each(|rank| cluster.kubelet.confirm_stop(&members[rank]));
    cluster.await_job("second", json!({"phase": "Exited", "reason": "Error", "exitCode": 9}));

    cluster.add_namespace("team");
    let team = cluster.kubectl.in_namespace("team");
    let await_quota = |pods| team.until("quota/few", "is in force", |quota| quota["status"]["hard"]["pods"] == pods);
    team.run(&["create", "quota", "few", "--hard=pods=3"]).output();
    await_quota("3");
    let limited = cluster.proxy.mark();
    for name in ["wide", "also-wide"] {
        cluster.api.create(gang(name, 4).cpu("500m").metadata(json!({"namespace": "team"})));
        assert_mentions(cluster.await_waiting(&format!("team/{name}"), "PodRefused"), &["quota", "few"]);
    }
    assert_eq!(cluster.proxy.requests_since(limited, Traffic::Create("pods")), []);

    // The hosts have room for both gangs, and the quota for one and a half.
    team.try_patch("quota/few", json!({"spec": {"hard": {"pods": "6"}}})).output();
    await_quota("6");
    let placed = || cluster.api.select(Kind::Pod, "team", "").into_iter().filter(is_live).collect::<Vec<_>>();
    let pods = wait::until("four pods are placed", placed, |pods| pods.len() >= 4);
    let (winner, loser) = match label_of(&pods[0], "job") {
        "wide" => ("team/wide", "team/also-wide"),
        _ => ("team/also-wide", "team/wide"),
    };
    run_gang(&cluster, winner, 4);
    assert_mentions(cluster.await_waiting(loser, "PodRefused"), &["quota"]);
    wait::until_eq("the number of the other gang's pods", || cluster.pods_of(loser).len(), 0);
    complete_gang(&cluster, winner, 4);
    complete_gang(&cluster, loser, 4);
}

#[test]
fn tasks_span_hosts_as_asked_know_each_other_and_keep_their_place_when_one_is_turned_away() {
    let cluster = Cluster::start();
    for node in ["node-1", "node-2", "node-3"] {
        cluster.add_node(node, 4);
    }
    cluster.api.create(queue("batch", json!({"default": true, "taskLimit": 12})));
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(gang("too-many", 13));
    assert_mentions(cluster.await_rejected("too-many"), &["13", "12"]);
    cluster.api.create(gang("too-dense", 5).spec(json!({"singleHost": true})));
    cluster.await_waiting("too-dense", "NoHostFits");
    cluster.api.create(gang("packed", 4).spec(json!({"singleHost": true})));
    assert_eq!(spans(&complete_gang(&cluster, "packed", 4)), [4]);
    cluster.api.create(gang("tiled", 5).spec(json!({"tasksPerHost": 2})));
    assert_eq!(spans(&complete_gang(&cluster, "tiled", 5)), [1, 2, 2]);

    cluster.api.create(gang("ring", 3));
    let pods = run_gang(&cluster, "ring", 3);
    let service = cluster.kubectl.get(&format!("service/{}", text(&pods[0]["spec"]["subdomain"])));
    assert_eq!(service["spec"]["clusterIP"], "None");
    assert_eq!(service["spec"]["publishNotReadyAddresses"], true);
    assert_eq!(service["metadata"]["ownerReferences"][0]["name"], "ring");
    let selector = service["spec"]["selector"].as_object().unwrap();
    let selector: Vec<_> = selector.iter().map(|(key, value)| format!("{key}={}", text(value))).collect();
    assert_eq!(cluster.kubectl.list("pods", &selector.join(",")).len(), 3);
    let addresses: Vec<_> = env_of(&pods[0], "LSB_HOSTS").split(' ').collect();
    assert_eq!(addresses.len(), 3);
    for (rank, pod) in pods.iter().enumerate() {
        assert_eq!([env_of(pod, "SLUICE_RANK"), label_of(pod, "rank")], [rank.to_string().as_str(); 2]);
        assert_eq!([env_of(pod, "SLUICE_TASKS"), env_of(pod, "LSB_JOBINDEX")], ["3", "0"]);
        assert_eq!(env_of(pod, "LSB_HOSTS"), addresses.join(" "));
        let own_address = ["hostname", "subdomain"].map(|part| text(&pod["spec"][part]));
        assert_eq!(addresses[rank].split('.').take(2).collect::<Vec<_>>(), own_address);
    }
    cluster.await_job("ring", json!({"pods": [{"task": "0"}, {"task": "1"}, {"task": "2"}]}));
    cluster.kubelet.finish(&pods[0], 0);
    cluster.api.create(job("after-rank-0"));
    cluster.complete("after-rank-0");
    assert_eq!(cluster.status_of("ring")["phase"], "Running", "a gang ends with its last task");
    complete_gang(&cluster, "ring", 2);

    cluster.api.create(gang("unlucky", 3).cpu("4"));
    let pods = cluster.await_pods("unlucky", 3);
    cluster.api.create(job("urgent").cpu("4").spec(json!({"priority": 99})));
    cluster.await_waiting("urgent", "HostsFull");
    pods[..2].iter().for_each(|pod| cluster.kubelet.start(pod));
    cluster.kubelet.turn_away(&pods[2], "OutOfcpu");
    cluster.await_successor(&pods[2]);
    cluster.await_waiting("urgent", "HostsFull");
    let whole = complete_gang(&cluster, "unlucky", 3);
    assert_eq!(whole[0]["metadata"]["uid"], pods[0]["metadata"]["uid"]);
    cluster.complete("urgent");

    // A master's workers are no gang: they start as room allows.
    cluster.api.create(gang("application", 3).cpu("4").master(json!({"cpu": "1"})));
    let master = cluster.run("application");
    let is_worker = |pod: &Value| name_of(pod) != name_of(&master);
    let worker = cluster.await_pods("application", 3).into_iter().find(is_worker).unwrap();
    assert!(env_of(&worker, "SLUICE_MASTER").starts_with(text(&master["spec"]["hostname"])));
    cluster.add_node("node-4", 4);
    cluster.await_pods("application", 4);
}

#[test]
fn a_gang_becomes_whole_when_the_operator_crashes_while_creating_or_binding_it() {
    let cluster = Cluster::start();
    cluster.add_node("node-1", 2);
    cluster.add_node("node-2", 2);
    let mut operator = cluster.start_operator(&[]);

    let (create, bind) = (Traffic::Create("pods"), Traffic::Create("pods/binding"));
    for (name, step, arrived) in [("half-made", create, 1), ("unbound", bind, 0), ("half-bound", bind, 1)] {
        let submitted = cluster.proxy.mark();
        cluster.proxy.hold(step);
        cluster.api.create(gang(name, 4));
        cluster.proxy.await_requests(submitted, step, 1);
        cluster.crash(operator);
        if step == bind {
            assert_eq!(cluster.pods_of(name).len(), 4, "every pod exists before any is bound");
        }
        assert_eq!(cluster.live_pods(), [] as [Value; 0]);
        for request in &cluster.proxy.requests_since(submitted, step)[..arrived] {
            cluster.kubectl.run_with_input(&["create", "--raw", &request.path, "-f", "-"], &request.body).output();
        }
        let rival = format!("rival-of-{name}");
        let priority = if name == "half-bound" { 99 } else { 1 };
        cluster.api.create(job(&rival).spec(json!({"priority": priority})));
        cluster.proxy.release(step);

        operator = cluster.start_operator(&[]);
        run_gang(&cluster, name, 4);
        cluster.await_waiting(&rival, "HostsFull");
        assert_eq!(spans(&complete_gang(&cluster, name, 4)), [2, 2]);
        cluster.complete(&rival);
    }
}

#[test]
fn other_peoples_pods_form_a_gang_by_label() {
    let cluster = Cluster::start();
    cluster.add_node("node-1", 2);
    let _operator = cluster.start_operator(&[]);
    let member =
        |name, gang, size| pod(name).cpu("1").label("sluice.dev/gang", gang).label("sluice.dev/gang-size", size);

    for name in ["mpi-0", "mpi-1"] {
        cluster.api.create(member(name, "mpi", "3"));
        assert_mentions(cluster.await_unscheduled(name, "GangIncomplete"), &["mpi", "3"]);
    }
    cluster.api.create(member("mpi-2", "mpi", "3").cpu("2"));
    for name in ["mpi-0", "mpi-1", "mpi-2"] {
        cluster.await_unscheduled(name, "NoHostFits");
    }
    assert_eq!(cluster.live_pods(), [] as [Value; 0]);
    cluster.add_node("node-2", 2);
    let pods = ["mpi-0", "mpi-1", "mpi-2"].map(|name| cluster.await_bound(name));
    assert_eq!(spans(&pods), [1, 2]);

    // Its owner replaces a member, which need not wait for two more.
    cluster.api.delete_now(&pods[0]);
    cluster.api.create(member("mpi-3", "mpi", "3"));
    cluster.await_bound("mpi-3");

    cluster.api.create(member("vague", "vague", "several"));
    assert_mentions(cluster.await_unscheduled("vague", "GangIncomplete"), &["gang-size"]);

    // Pods may join and leave gangs while they wait.
    let relabel = |name, gang: Option<&str>| {
        let labels = json!({"sluice.dev/gang": gang, "sluice.dev/gang-size": gang.and(Some("2"))});
        cluster.api.patch(Kind::Pod, name, json!({"metadata": {"labels": labels}}));
    };
    cluster.api.create(pod("joiner").cpu("1"));
    cluster.api.create(member("leaver", "pair", "2"));
    cluster.api.create(member("stayer", "pair", "2"));
    ["joiner", "leaver"].into_iter().for_each(|name| drop(cluster.await_unscheduled(name, "HostsFull")));
    relabel("joiner", Some("other"));
    relabel("leaver", None);
    ["joiner", "stayer"].into_iter().for_each(|name| drop(cluster.await_unscheduled(name, "GangIncomplete")));
    cluster.add_node("node-3", 4);
    cluster.await_bound("leaver");
    assert!(cluster.api.get(Kind::Pod, "joiner")["spec"]["nodeName"].is_null());
}

#[test]
fn a_gang_waits_for_its_service_and_repeats_no_task_unless_it_is_rerunnable() {
    let cluster = Cluster::start();
    for node in ["node-1", "node-2", "node-3"] {
        cluster.add_node(node, 1);
    }
    cluster.kubectl.run(&["create", "quota", "none", "--hard=services=0"]).output();
    cluster.kubectl.until("quota/none", "is in force", |quota| quota["status"]["hard"]["services"] == "0");
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(gang("once", 2));
    assert_mentions(cluster.await_waiting("once", "PodRefused"), &["services"]);
    cluster.api.create(job("bystander"));
    cluster.complete("bystander");
    cluster.kubectl.run(&["delete", "quota", "none"]).output();

    let half_start = |name| {
        let pods = cluster.await_pods(name, 2);
        cluster.kubelet.start(&pods[0]);
        cluster.await_job(name, json!({"phase": "Running"}));
        cluster.kubelet.fail_at_start(&pods[1], "no such directory");
        cluster.kubelet.confirm_stop(&pods[0]);
        pods
    };
    half_start("once");
    assert_mentions(text(&cluster.await_exited("once", "Error")["message"]), &["task 1", "no such directory"]);
    cluster.api.create(gang("again", 2).spec(json!({"rerunnable": true})));
    cluster.await_successor(&half_start("again")[0]);
}
