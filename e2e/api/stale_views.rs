//! Lost replies and lagging watches neither book room twice nor run a job twice.

use serde_json::{Value, json};

use crate::{
    harness::{
        manifest::{job, pod},
        wait,
    },
    simulation::{Cluster, Kind, Traffic, name_of},
};

#[test]
fn room_stays_booked_when_the_reply_to_a_placement_is_lost_and_the_pod_watch_lags() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let _operator = cluster.start_operator(&[]);

    cluster.proxy.hold(Traffic::Watch("pods"));
    cluster.proxy.drop_next_reply(Traffic::Create("pods"));
    cluster.api.create(job("first").cpu("6"));
    let placed = cluster.await_pod("first");
    // It goes before the first, so it would take any room that the lost reply freed.
    cluster.api.create(job("urgent").cpu("6").spec(json!({"priority": 90})));
    cluster.proxy.await_lease_period();
    cluster.await_waiting("urgent", "HostsFull");
    cluster.proxy.release(Traffic::Watch("pods"));
    assert_eq!(cluster.run("first")["metadata"]["uid"], placed["metadata"]["uid"]);
    cluster.complete("first");

    // The same for someone else's pod, which is placed by a Binding.
    cluster.run("urgent");
    cluster.api.create(pod("foreign").cpu("8"));
    cluster.await_unscheduled("foreign", "HostsFull");
    cluster.proxy.hold(Traffic::Watch("pods"));
    cluster.proxy.drop_next_reply(Traffic::Create("pods/binding"));
    cluster.add_node("another", 8);
    let foreign = cluster.await_bound("foreign");
    cluster.api.create(job("last").cpu("6").spec(json!({"priority": 90})));
    cluster.proxy.await_lease_period();
    cluster.await_waiting("last", "HostsFull");
    cluster.proxy.release(Traffic::Watch("pods"));
    cluster.kubelet.finish(&foreign, 0);
    assert_eq!(cluster.host_of("last"), "another");
}

#[test]
fn a_job_runs_once_when_its_pod_is_deleted_behind_the_operators_back() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let operator = cluster.start_operator(&[]);

    // The operator's copy of this job never shows that it ran.
    cluster.api.create(job("lagging"));
    let pod = cluster.await_pod("lagging");
    cluster.proxy.hold(Traffic::Watch("batchjobs"));
    cluster.kubelet.finish(&pod, 0);
    cluster.api.delete(Kind::Pod, &name_of(&pod));
    cluster.api.await_gone(Kind::Pod, &name_of(&pod));
    assert_eq!(cluster.api.get(Kind::BatchJob, "lagging")["status"]["phase"], "Done");
    cluster.proxy.await_lease_period();
    cluster.proxy.release(Traffic::Watch("batchjobs"));

    // A write that timed out lands after a later one. The next leader would run the job again, as it has no pod.
    cluster.proxy.time_out_next(Traffic::Update("batchjobs/status"));
    cluster.api.create(job("overtaken").spec(json!({"suspend": true})));
    cluster.await_job("overtaken", json!({"phase": "Held"}));
    cluster.api.patch_spec(Kind::BatchJob, "overtaken", json!({"suspend": false}));
    let pod = cluster.run("overtaken");
    // An edit that the watch has yet to show holds up no result.
    cluster.proxy.hold(Traffic::Watch("batchjobs"));
    cluster.api.patch(Kind::BatchJob, "overtaken", json!({"metadata": {"labels": {"edited": "yes"}}}));
    cluster.complete("overtaken");
    cluster.proxy.release(Traffic::Watch("batchjobs"));
    cluster.api.delete(Kind::Pod, &name_of(&pod));
    assert_eq!(cluster.proxy.deliver_late(), [409]);
    assert_eq!(cluster.status_of("overtaken")["phase"], "Done");

    let [succeeded, vanished, orphaned] = ["succeeded", "vanished", "orphaned"].map(|name| {
        cluster.api.create(job(name));
        cluster.run(name)
    });
    operator.stop();
    cluster.kubelet.finish(&succeeded, 0);
    cluster.api.delete(Kind::Pod, &name_of(&succeeded));
    cluster.api.patch(Kind::Pod, &name_of(&vanished), json!({"metadata": {"finalizers": null}}));
    cluster.api.delete_now(&vanished);
    cluster.api.delete(Kind::BatchJob, "orphaned");

    let _operator = cluster.start_operator(&[]);
    cluster.api.await_status(Kind::BatchJob, "succeeded", json!({"phase": "Done", "exitCode": 0}));
    cluster.await_exited("vanished", "PodLost");
    cluster.kubelet.confirm_deletion(&orphaned);
    wait::until_eq("the list of pods", || cluster.api.list(Kind::Pod), [] as [Value; 0]);
    cluster.await_operator_caught_up();
    assert_eq!(cluster.proxy.requests(Traffic::Create("pods")).len(), 5, "pods created for five jobs");
}

#[test]
fn a_released_job_gets_no_pod_while_its_stored_status_still_says_held() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let _operator = cluster.start_operator(&["--start-timeout=1s"]);
    cluster.api.create(job("typo"));
    let stuck = cluster.await_pod("typo");
    cluster.kubelet.stall(&stuck, "InvalidImageName", "no such image");
    cluster.kubelet.confirm_deletion(&stuck);
    cluster.api.await_gone(Kind::Pod, &name_of(&stuck));

    cluster.proxy.hold(Traffic::Update("batchjobs/status"));
    cluster.api.patch_spec(Kind::BatchJob, "typo", json!({"priority": 60}));
    cluster.api.create(job("later"));
    cluster.await_pod("later");
    assert_eq!(cluster.live_pods().len(), 1, "a new leader would take its pod for a leftover, and run it again");
    cluster.proxy.release(Traffic::Update("batchjobs/status"));
    cluster.complete("typo");
}
