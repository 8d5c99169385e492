//! An operator rebuilds everything from the API server.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, queue},
        wait,
    },
    simulation::{Cluster, Kind, LEASE, Operator, Traffic, name_of},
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
fn ids_are_not_reused_after_a_crash_even_when_their_jobs_are_gone() {
    let cluster = Cluster::start();
    cluster.add_namespace("team");
    let submit = |count| -> Vec<String> {
        let namespaces = ["default", "team"].into_iter().cycle();
        let numbered = |(number, namespace)| job(&format!("job-{number}")).metadata(json!({"namespace": namespace}));
        (0..count).zip(namespaces).map(|pair| name_of(&cluster.api.create(numbered(pair)))).collect()
    };
    let ids_of = |jobs: &[String]| -> BTreeSet<u64> {
        let has_id = |job: &Value| job["status"]["id"].is_u64();
        let jobs = jobs.iter().map(|name| cluster.api.until(Kind::BatchJob, name, "has an id", has_id));
        jobs.map(|job| job["status"]["id"].as_u64().unwrap()).collect()
    };
    let operator = cluster.start_operator(&[]);
    cluster.api.create(job("survivor"));
    let survivor = ["survivor".to_owned()];
    let survivors_id = ids_of(&survivor);
    let jobs = submit(30);
    let earlier = ids_of(&jobs);

    operator.kill();
    jobs.iter().for_each(|job| cluster.api.delete(Kind::BatchJob, job));
    // Spares the successor the wait for the lease to expire.
    cluster.api.delete(Kind::Lease, LEASE);
    let _operator = cluster.start_operator(&[]);
    let later = ids_of(&submit(50));

    assert_eq!((earlier.len(), later.len()), (30, 50));
    assert!(earlier.last() < later.first(), "{earlier:?} came before {later:?}");
    assert_eq!(ids_of(&survivor), survivors_id);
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
