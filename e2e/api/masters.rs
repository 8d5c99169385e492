//! Application masters, their workers, and the cap that keeps masters from filling a queue.

use serde_json::{Value, json};

use crate::{
    harness::{
        manifest::{job, pod, queue},
        wait,
    },
    simulation::{Cluster, Kind, is_live, name_of, text},
};

fn is_master(pod: &Value) -> bool {
    let labels = &pod["metadata"]["labels"];
    labels["sluice.dev/role"] == "master" || labels["spark-role"] == "driver"
}

#[test]
fn of_two_hundred_small_masters_exactly_forty_run() {
    let cluster = Cluster::start();
    cluster.add_node("node", 512);
    let limits = json!({"default": true, "maxCapacity": {"memory": "1000Mi"}, "maxAMPercent": 20});
    cluster.api.create(queue("apps", limits));
    for number in 0..200 {
        cluster.api.create(job(&format!("app-{number}")).master(json!({"memory": "5Mi"})).without_worker());
    }
    let _operator = cluster.start_operator(&[]);

    cluster.await_jobs_with_reason("AMLimit", 160);
    let masters = wait::until("40 masters are placed", || cluster.live_pods(), |pods| pods.len() >= 40);
    masters.iter().for_each(|master| cluster.kubelet.start(master));
    let full = json!({"running": 40, "masters": 40, "amUsed": {"memory": "200Mi"}, "amLimit": {"memory": "200Mi"}});
    cluster.api.await_status(Kind::Queue, "apps", full);
    assert_eq!(cluster.live_pods().len(), 40);

    cluster.kubelet.finish(&masters[0], 0);
    cluster.await_jobs_with_reason("AMLimit", 159);
    wait::until_eq("the number of masters", || cluster.live_pods().len(), 40);
}

#[test]
fn the_cap_counts_every_resource_lets_one_master_run_and_evicts_none_when_it_shrinks() {
    let cluster = Cluster::start();
    cluster.add_node_with("node", json!({"cpu": "8", "memory": "256Gi"}));
    cluster.api.create(queue("wide", json!({"maxAMPercent": 25})));
    cluster.api.create(queue("narrow", json!({"maxCapacity": {"memory": "10Gi"}, "maxAMPercent": 10})));
    cluster.api.create(queue("uncapped", json!({"maxAMPercent": 100})));
    let _operator = cluster.start_operator(&[]);
    let submit = |name: &str, queue, memory| {
        cluster.api.create(job(name).queue(queue).master(json!({"cpu": "1", "memory": memory})).without_worker());
    };

    for number in 0..8 {
        submit(&format!("wide-{number}"), "wide", "1Gi");
    }
    cluster.await_jobs_with_reason("AMLimit", 6);
    cluster.run("wide-0");
    cluster.run("wide-1");

    submit("oversized", "narrow", "2Gi");
    submit("behind", "narrow", "2Gi");
    cluster.run("oversized");
    cluster.await_waiting("behind", "AMLimit");

    // Masters now hold three CPUs, and those of all queues together may hold four.
    submit("fourth", "uncapped", "1Gi");
    submit("fifth", "uncapped", "1Gi");
    cluster.run("fourth");
    cluster.await_waiting("fifth", "AMLimit");

    cluster.api.patch_spec(Kind::Queue, "wide", json!({"maxAMPercent": 5}));
    cluster.api.await_status(Kind::Queue, "wide", json!({"masters": 2, "amLimit": {"cpu": "400m"}}));
    let pods = cluster.live_pods();
    assert_eq!(pods.iter().filter(|pod| pod["metadata"]["deletionTimestamp"].is_null()).count(), 4);
}

#[test]
fn a_worker_follows_its_master_and_twenty_applications_all_finish_under_the_cap() {
    let cluster = twelve_cpus_with_a_quarter_for_masters();
    let _operator = cluster.start_operator(&[]);
    let application = |name: &str| job(name).queue("apps").cpu("2").master(json!({"cpu": "1"}));

    cluster.api.create(application("alone"));
    let master = cluster.await_pod("alone");
    cluster.await_operator_caught_up();
    assert!(is_master(&master) && cluster.pods_of("alone").len() == 1, "the worker waits until the master runs");
    cluster.kubelet.start(&master);
    let worker = cluster.await_pods("alone", 2).into_iter().find(|pod| !is_master(pod)).unwrap();
    cluster.kubelet.start(&worker);
    cluster.kubelet.finish(&master, 7);
    assert_eq!(cluster.await_exited("alone", "Error")["exitCode"], 7);
    cluster.kubelet.confirm_deletion(&worker);

    for number in 0..20 {
        cluster.api.create(application(&format!("app-{number}")));
    }
    cluster.await_jobs_with_reason("AMLimit", 17);
    run_twenty_applications(&cluster, |master| cluster.kubelet.start(master));
    cluster.await_jobs_with_reason("Completed", 20);
}

#[test]
fn twenty_drivers_that_create_their_own_executors_all_finish_under_the_cap() {
    let cluster = twelve_cpus_with_a_quarter_for_masters();
    let _operator = cluster.start_operator(&[]);
    for number in 0..20 {
        let driver = pod(&format!("app-{number}-driver")).queue("apps").cpu("1").label("spark-role", "driver");
        cluster.api.create(driver.label("app", &format!("app-{number}")));
    }
    cluster.await_unscheduled("app-19-driver", "AMLimit");

    // No queue is the default, so an executor can only run in its driver's.
    run_twenty_applications(&cluster, |driver| {
        cluster.kubelet.start(driver);
        let application = text(&driver["metadata"]["labels"]["app"]);
        let owner =
            json!({"apiVersion": "v1", "kind": "Pod", "name": name_of(driver), "uid": driver["metadata"]["uid"]});
        let executor = pod(&format!("{application}-executor")).cpu("2").label("app", application);
        cluster.api.create(executor.label("spark-role", "executor").metadata(json!({"ownerReferences": [owner]})));
    });
}

fn twelve_cpus_with_a_quarter_for_masters() -> Cluster {
    let cluster = Cluster::start();
    for node in ["node-1", "node-2", "node-3"] {
        cluster.add_node(node, 4);
    }
    cluster.api.create(queue("apps", json!({"maxAMPercent": 25})));
    cluster
}

/// Plays applications whose master ends only after its worker has, and checks that at most three masters ever run.
fn run_twenty_applications(cluster: &Cluster, start_master: impl Fn(&Value)) {
    let application_of = |pod: &Value| {
        let labels = &pod["metadata"]["labels"];
        labels.get("sluice.dev/job").unwrap_or(&labels["app"]).clone()
    };
    let mut finished = 0;
    let advance = || {
        let pods = cluster.api.list(Kind::Pod);
        let (masters, workers): (Vec<_>, Vec<_>) = pods.iter().filter(|pod| is_live(pod)).partition(|p| is_master(p));
        assert!(masters.len() <= 3, "{} masters at once", masters.len());
        for master in masters {
            if master["status"]["phase"] == "Pending" {
                start_master(master);
            } else if let Some(worker) = workers.iter().find(|pod| application_of(pod) == application_of(master)) {
                cluster.kubelet.finish(worker, 0);
                cluster.kubelet.finish(master, 0);
                finished += 1;
            }
        }
        finished
    };
    wait::until_eq("the number of finished applications", advance, 20);
}
