//! Evicting work, to take back lent capacity or to serve a queue that preempts.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod, policy, queue},
        wait,
    },
    simulation::{Cluster, Kind, Traffic, name_of, text},
};

const EVICTION: Traffic = Traffic::Create("pods/eviction");

#[test]
fn lent_capacity_is_taken_back_within_the_parents_maximum_though_the_operator_crashes_in_mid_eviction() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("faculty", json!({"maxCapacity": {"cpu": 8}})));
    cluster.api.create(queue("owner", json!({"parent": "faculty", "capacity": {"cpu": 4}})));
    cluster.api.create(queue("borrower", json!({"parent": "faculty", "priority": 90, "rerunnable": true})));
    let operator = cluster.start_operator(&[]);
    let submit = |name, queue| cluster.api.create(job(name).queue(queue).cpu("4"));
    let [_, young] = ["old", "young"].map(|name| {
        submit(name, "borrower");
        cluster.run(name)
    });
    submit("surplus", "borrower");
    cluster.await_waiting_with("surplus", "QueueLimit", "faculty");
    cluster.api.await_status(Kind::Queue, "faculty", json!({"used": {"cpu": "8"}}));

    let mark = cluster.proxy.mark();
    cluster.proxy.hold(EVICTION);
    submit("guaranteed", "owner");
    cluster.proxy.await_requests(mark, EVICTION, 1);
    cluster.crash(operator);
    cluster.proxy.release(EVICTION);
    let _operator = cluster.start_operator(&[]);
    cluster.await_waiting("guaranteed", "Preempting");
    cluster.kubelet.confirm_deletion(&young);
    cluster.run("guaranteed");
    cluster.await_waiting("young", "QueueLimit");

    submit("beyond-the-guarantee", "owner");
    cluster.await_waiting_with("beyond-the-guarantee", "QueueLimit", "faculty");
    let mut victims = evicted(&cluster);
    victims.dedup();
    assert_eq!(victims, [name_of(&young)]);
}

#[test]
fn freed_room_is_held_for_the_preemptor_until_its_last_victim_stops_with_or_without_a_crash() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    cluster.api.create(queue("low", json!({"priority": 10})));
    cluster.api.create(queue("urgent", json!({"priority": 50, "preempts": ["low"]})));
    cluster.api.create(queue("high", json!({"priority": 90})));
    let mut operator = cluster.start_operator(&[]);

    for crashes in [false, true] {
        let names = ["rerun", "once", "big", "bystander"].map(|name| format!("{name}-{crashes}"));
        let [rerun, once, big, bystander] = names.each_ref().map(String::as_str);
        cluster.api.create(job(rerun).queue("low").cpu("4").spec(json!({"rerunnable": true, "maxRetries": 0})));
        cluster.api.create(job(once).queue("low").cpu("4"));
        let [quick, slow] = [rerun, once].map(|name| cluster.run(name));

        let mark = cluster.proxy.mark();
        cluster.api.create(job(big).queue("urgent").cpu("8"));
        cluster.await_waiting(big, "Preempting");
        cluster.kubelet.confirm_deletion(&quick);
        cluster.api.create(job(bystander).queue("high").cpu("4"));
        cluster.await_waiting(rerun, "Reserved");
        cluster.await_waiting(bystander, "Reserved");
        cluster.api.until(Kind::Pod, &name_of(&slow), "is evicted", |pod| !is_unharmed(pod));
        if crashes {
            cluster.crash(operator);
            operator = cluster.start_operator(&[]);
            cluster.await_operator_caught_up();
        } else {
            assert_eq!(operator.metrics().sum("sluice_preemptions_total", &[("ground", "priority")]), Some(2.0));
            assert_mentions(cluster.cli.run(&["why", big]).output(), &["Preempting", "being stopped"]);
            assert_mentions(cluster.cli.run(&["why", bystander]).output(), &["Reserved"]);
        }
        assert_eq!(Vec::from_iter(cluster.live_pods().iter().map(name_of)), [name_of(&slow)]);

        cluster.kubelet.confirm_deletion(&slow);
        assert_mentions(text(&cluster.await_exited(once, "Preempted")["message"]), &["urgent"]);
        cluster.complete(big);
        cluster.complete(bystander);
        cluster.complete(rerun);
        assert_eq!(cluster.proxy.requests_since(mark, EVICTION).len(), 2);
    }
}

#[test]
fn other_peoples_pods_are_evicted_only_to_good_effect_and_as_their_budgets_allow() {
    let cluster = Cluster::start();
    cluster.add_node("node", 12);
    cluster.api.create(queue("low", json!({"priority": 10, "preemptableBy": ["all"]})));
    cluster.api.create(queue("urgent", json!({"priority": 50})));
    cluster.api.create(policy(json!({"licences": {"taken": {"tokens": 1, "usedOutside": 1}}})));
    let protect = |name: &str| {
        let spec = json!({"minAvailable": 1, "selector": {"matchLabels": {"app": name}}});
        let metadata = json!({"name": name});
        let budget =
            json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec});
        cluster.kubectl.apply(budget);
        cluster.kubectl.until(&format!("pdb/{name}"), "is in force", |seen| seen["status"]["observedGeneration"] == 1);
    };
    protect("young");
    let _operator = cluster.start_operator(&[]);
    let [_, middle, young] = ["old", "middle", "young"].map(|name| {
        cluster.api.create(pod(name).queue("low").label("app", name).cpu("4"));
        cluster.kubelet.start(&cluster.await_bound(name));
        cluster.api.patch_status(Kind::Pod, name, json!({"conditions": [{"type": "Ready", "status": "True"}]}))
    });
    cluster.api.await_status(Kind::Queue, "low", json!({"running": 3}));

    let urgent = |name| job(name).queue("urgent").cpu("4");
    cluster.api.create(urgent("unlicensed").spec(json!({"licences": {"taken": 1}})));
    cluster.await_waiting("unlicensed", "Licence");
    cluster.api.create(urgent("needs-all-three").cpu("12"));
    cluster.await_waiting("needs-all-three", "HostsFull");
    assert_eq!(evicted(&cluster), [""; 0]);
    cluster.api.delete(Kind::BatchJob, "needs-all-three");

    cluster.api.create(urgent("first"));
    cluster.kubelet.confirm_deletion(&middle);
    cluster.run("first");
    assert_eq!(evicted(&cluster), ["middle"]);

    // The API server knows of this budget, and the operator does not.
    let budgets = Traffic::Watch("poddisruptionbudgets");
    cluster.proxy.hold(budgets);
    protect("old");
    cluster.api.create(urgent("second"));
    let answer = || cluster.proxy.requests(EVICTION).get(1).and_then(|eviction| eviction.status);
    wait::until_eq("the answer to the second eviction", answer, Some(429));
    cluster.proxy.release(budgets);
    cluster.await_waiting("second", "HostsFull");
    cluster.api.until(Kind::Pod, "old", "is as it was", is_unharmed);

    cluster.kubectl.run(&["delete", "pdb/young"]).output();
    cluster.kubelet.confirm_deletion(&young);
    cluster.run("second");
    assert!(is_unharmed(&cluster.api.get(Kind::Pod, "old")));
    assert_eq!(evicted(&cluster), ["middle", "old", "young"]);
}

/// The pod of each request for an eviction so far.
fn evicted(cluster: &Cluster) -> Vec<String> {
    cluster.proxy.requests(EVICTION).iter().map(|request| request.path.rsplit('/').nth(1).unwrap().into()).collect()
}

fn is_unharmed(pod: &Value) -> bool {
    let metadata = &pod["metadata"];
    pod.is_object()
        && metadata["deletionTimestamp"].is_null()
        && metadata["annotations"]["sluice.dev/preempted"].is_null()
}
