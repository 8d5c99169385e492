//! An operator rebuilds everything from the API server.

use std::{collections::BTreeSet, thread};

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, queue},
        wait,
    },
    simulation::{Cluster, Kind, Operator, Traffic, env_of, name_of},
};

#[test]
fn a_restarted_operator_decides_nothing_until_it_has_seen_the_pods_and_then_books_only_the_running_ones() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("batch", json!({"default": true, "maxCapacity": {"memory": "10Gi"}})));
    let operator = cluster.start_operator(&[]);
    for name in ["finished-1", "finished-2"] {
        cluster.api.create(job(name).memory("4Gi"));
        cluster.complete(name);
    }
    cluster.api.create(job("running").memory("6Gi"));
    cluster.run("running");
    cluster.api.patch_spec(Kind::Queue, "batch", json!({"active": false}));
    cluster.api.await_status(Kind::Queue, "batch", json!({"state": "Open:Inactive"}));
    for (name, memory) in [("older", "4Gi"), ("newer", "1Gi")] {
        cluster.api.create(job(name).memory(memory));
        cluster.await_waiting(name, "QueueInactive");
    }
    operator.stop();
    cluster.api.patch_spec(Kind::Queue, "batch", json!({"active": true}));

    let restart = cluster.proxy.mark();
    cluster.proxy.hold(Traffic::List("pods"));
    let operator = Operator::spawn(&cluster.proxy, &[]);
    cluster.proxy.await_requests(restart, Traffic::Watch("batchjobs"), 1);
    cluster.proxy.await_lease_period();
    let writes = cluster.proxy.writes_since(restart);
    assert!(writes.iter().all(|write| write.traffic == Traffic::Update("configmaps")), "{writes:#?}");
    assert_ne!(operator.process.get("/readyz").0, 200);

    cluster.proxy.release(Traffic::List("pods"));
    cluster.await_pod("older");
    cluster.await_waiting("newer", "QueueLimit");
    cluster.api.await_status(Kind::Queue, "batch", json!({"used": {"memory": "10Gi"}}));
    assert_eq!(cluster.proxy.requests_since(restart, Traffic::Create("pods")).len(), 1);
}

#[test]
fn ids_are_not_reused_after_finished_jobs_are_cleaned_up_and_the_operator_crashes() {
    let cluster = Cluster::start();
    cluster.add_namespace("team");
    for node in ["node-1", "node-2", "node-3"] {
        cluster.add_node(node, 200);
    }
    cluster.api.create(queue("fleeting", json!({"default": true, "ttlAfterFinished": "0s"})));
    let operator = cluster.start_operator(&[]);
    let id_of = |job: &str| {
        let job = cluster.api.until(Kind::BatchJob, job, "has an id", |job| job["status"]["id"].is_u64());
        job["status"]["id"].as_u64().unwrap()
    };
    cluster.api.create(job("survivor").spec(json!({"ttlAfterFinished": "1h"})));
    let survivors_id = cluster.complete("survivor")["id"].as_u64().unwrap();

    for number in 0..500 {
        cluster.api.create(job(&format!("early-{number}")));
    }
    cluster.await_pod("early-499");
    let pods = wait::until("all are placed", || cluster.live_pods(), |pods| pods.len() == 500);
    let earlier: BTreeSet<u64> = pods.iter().map(|pod| env_of(pod, "LSB_JOBID").parse().unwrap()).collect();
    pods.iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    cluster.api.await_gone(Kind::BatchJob, "early-499");
    for kind in [Kind::BatchJob, Kind::Pod] {
        wait::until_eq(&format!("the number of {kind:?}s"), || cluster.api.list(kind).len(), 1);
    }
    cluster.api.create(job("lingering").spec(json!({"ttlAfterFinished": "5s"})));
    cluster.complete("lingering");

    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    let submitted: Vec<_> = thread::scope(|scope| {
        let submit = |(number, namespace): (u32, &str)| {
            let late = job(&format!("late-{number}")).metadata(json!({"namespace": namespace}));
            scope.spawn(|| name_of(&cluster.api.create(late)))
        };
        let submitters: Vec<_> = (0..50).zip(["default", "team"].into_iter().cycle()).map(submit).collect();
        submitters.into_iter().map(|submitter| submitter.join().unwrap()).collect()
    });
    let later: BTreeSet<_> = submitted.iter().map(|job| id_of(job)).collect();

    assert_eq!((earlier.len(), later.len()), (500, 50));
    assert!(earlier.last() < later.first(), "{:?} came before {later:?}", earlier.last());
    cluster.api.await_gone(Kind::BatchJob, "lingering");
    assert_eq!(id_of("survivor"), survivors_id);
}

#[test]
fn stored_jobs_that_cannot_be_decoded_disturb_no_others() {
    let cluster = Cluster::start();
    cluster.add_node("node", 22);
    let operator = cluster.start_operator(&[]);
    cluster.api.create(job("garbled").cpu("2"));
    let pod = cluster.run("garbled");
    operator.stop();

    // As if another version of the CRD had stored them.
    let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let loosen = json!([
        {"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema", "value": anything},
        {"op": "remove", "path": "/spec/versions/0/selectableFields"},
    ]);
    cluster.kubectl.run(&["patch", "crd/batchjobs.sluice.dev", "--type=json", "--patch", &loosen.to_string()]).output();
    let malformed = job("malformed").spec(json!({"priority": "urgent"}));
    wait::until("the schema is loose", || cluster.kubectl.try_apply(malformed.clone()), |outcome| outcome.succeeded())
        .output();
    cluster.api.patch_status(Kind::BatchJob, "garbled", json!({"phase": "Levitating", "id": -1}));
    cluster.apply_crds();
    for number in 0..21 {
        cluster.api.create(job(&format!("good-{number}")));
    }

    let _operator = cluster.start_operator(&[]);
    assert_mentions(cluster.await_rejected("malformed"), &["priority"]);
    cluster.await_jobs_with_reason("Starting", 20);
    cluster.await_jobs_with_reason("HostsFull", 1);

    cluster.api.delete(Kind::BatchJob, "malformed");
    cluster.api.delete(Kind::BatchJob, "garbled");
    cluster.kubelet.confirm_deletion(&pod);
    cluster.api.await_gone(Kind::Pod, &name_of(&pod));
    cluster.await_jobs_with_reason("Starting", 21);
}
