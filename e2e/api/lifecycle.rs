//! A job from its submission to its end.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod, queue},
    },
    simulation::{Cluster, Kind, Traffic, name_of, text},
};

#[test]
fn a_job_gets_one_bound_pod_and_reports_how_it_ended() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    let _operator = cluster.start_operator(&[]);

    cluster.kubectl.apply(job("hello"));
    let pod = cluster.await_pod("hello");
    let uid = cluster.api.get(Kind::BatchJob, "hello")["metadata"]["uid"].clone();
    assert_eq!(pod["metadata"]["ownerReferences"][0]["uid"], uid);
    assert_eq!(pod["metadata"]["labels"]["sluice.dev/queue"], "normal");
    assert_eq!(pod["metadata"]["finalizers"], json!(["sluice.dev/result"]));
    assert_eq!(pod["spec"]["restartPolicy"], "Never");
    cluster.api.await_status(Kind::BatchJob, "hello", json!({"phase": "Pending", "reason": "Starting"}));

    cluster.kubelet.start(&pod);
    let running = json!({"phase": "Running", "queue": "normal", "pods": [{"name": name_of(&pod), "host": "node"}]});
    cluster.api.await_status(Kind::BatchJob, "hello", running);

    cluster.kubelet.finish(&pod, 0);
    cluster.kubectl.run(&["wait", "--for=condition=Complete", "--timeout=90s", "batchjob/hello"]).output();
    let done = json!({"phase": "Done", "reason": "Completed", "exitCode": 0});
    let status = cluster.api.await_status(Kind::BatchJob, "hello", done);
    assert!(text(&status["startTime"]) <= text(&status["endTime"]), "{status}");
    cluster.api.until(Kind::Pod, &name_of(&pod), "stays for its logs, without the finalizer", |pod| {
        pod.is_object() && pod["metadata"]["finalizers"].is_null()
    });

    cluster.api.create(job("failing"));
    cluster.kubelet.finish(&cluster.run("failing"), 3);
    cluster.kubectl.run(&["wait", "--for=condition=Failed", "--timeout=90s", "batchjob/failing"]).output();
    assert_eq!(cluster.await_exited("failing", "Error")["exitCode"], 3);

    // Under cgroup v1 a container whose child was killed for memory can still exit with 0.
    cluster.api.create(job("greedy"));
    cluster.kubelet.finish_as(&cluster.run("greedy"), 0, "OOMKilled");
    cluster.await_exited("greedy", "MemoryLimit");

    cluster.api.create(job("evicted"));
    cluster.kubelet.evict(&cluster.run("evicted"));
    cluster.await_exited("evicted", "Evicted");

    cluster.api.create(job("unwanted"));
    let pod = cluster.run("unwanted");
    cluster.api.create(job("next"));
    cluster.api.delete(Kind::BatchJob, "unwanted");
    cluster.await_operator_caught_up();
    cluster.await_waiting("next", "HostsFull");
    cluster.kubelet.confirm_deletion(&pod);
    cluster.api.await_gone(Kind::Pod, &name_of(&pod));
    cluster.await_pod("next");

    assert_eq!(cluster.proxy.requests(Traffic::DryRun("pods")).len(), 1, "dry runs for six jobs of one shape");
    assert_eq!(cluster.proxy.requests(Traffic::Create("pods")).len(), 6);
    assert_eq!(cluster.proxy.requests(Traffic::Create("pods/binding")), []);
}

#[test]
fn a_run_limit_ends_a_job_and_a_pod_that_outlives_it_is_deleted() {
    let cluster = Cluster::start();
    cluster.add_node("node", 4);
    cluster.api.create(queue("short", json!({"default": true, "runLimit": {"default": "1s", "max": "2h"}})));
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("too-long").spec(json!({"runLimit": "3h"})));
    assert_mentions(cluster.await_rejected("too-long"), &["3h", "2h"]);

    cluster.api.create(job("patient").spec(json!({"runLimit": "1h"})));
    cluster.run("patient");
    cluster.api.create(job("stubborn").pod_spec(json!({"terminationGracePeriodSeconds": 1})));
    let pod = cluster.await_pod("stubborn");
    cluster.kubelet.start(&pod);

    cluster.await_exited("stubborn", "RunLimit");
    cluster.api.until(Kind::Pod, &name_of(&pod), "has a deadline", |pod| pod["spec"]["activeDeadlineSeconds"].is_u64());
    cluster.kubelet.confirm_deletion(&pod);
    cluster.api.await_gone(Kind::Pod, &name_of(&pod));
    cluster.complete("patient");
    assert_eq!(cluster.api.get(Kind::BatchJob, "stubborn")["status"]["reason"], "RunLimit");
}

#[test]
fn a_job_with_a_mistyped_image_says_so_gives_its_room_back_and_runs_once_edited() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    let _operator = cluster.start_operator(&["--start-timeout=4s"]);
    let mistyped = job("typo").container(json!({"image": "busybocks"}));
    cluster.kubectl.apply(mistyped.clone());
    cluster.api.create(job("next"));

    let pod = cluster.await_pod("typo");
    cluster.kubelet.stall(&pod, "ImagePullBackOff", "Back-off pulling image \"busybocks\"");
    let status = cluster.api.await_status(Kind::BatchJob, "typo", json!({"reason": "CannotStart"}));
    assert_mentions(text(&status["message"]), &["ImagePullBackOff", "busybocks"]);

    cluster.kubelet.confirm_deletion(&pod);
    let held = cluster.api.await_status(Kind::BatchJob, "typo", json!({"phase": "Held", "reason": "CannotStart"}));
    assert_mentions(text(&held["message"]), &["busybocks"]);
    cluster.complete("next");
    cluster.await_operator_caught_up();
    assert_eq!(cluster.live_pods(), [] as [Value; 0], "a held job leaves a free slot alone");

    cluster.cli.run(&["resume", "typo"]).output();
    let retried = cluster.await_successor(&pod);
    cluster.kubelet.stall(&retried, "ImagePullBackOff", "Back-off pulling image \"busybocks\"");
    cluster.kubelet.confirm_deletion(&retried);
    cluster.await_job("typo", json!({"phase": "Held", "reason": "CannotStart"}));

    cluster.kubectl.apply(mistyped.container(json!({"image": "busybox"})));
    assert_eq!(cluster.await_pod("typo")["spec"]["containers"][0]["image"], "busybox");
    assert_eq!(cluster.complete("typo")["id"], held["id"]);
}

#[test]
fn a_job_that_the_kubelet_turns_away_waits_under_its_own_id_until_there_is_room() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("unlucky").cpu("4"));
    let refused = cluster.await_pod("unlucky");
    let id = cluster.api.await_status(Kind::BatchJob, "unlucky", json!({"reason": "Starting"}))["id"].clone();

    let by_another_scheduler = json!({"schedulerName": "default-scheduler", "nodeName": "node"});
    let rival = cluster.api.create(pod("rival").cpu("6").pod_spec(by_another_scheduler));
    cluster.kubelet.start(&rival);
    cluster.kubelet.turn_away(&refused, "OutOfcpu");
    cluster.await_waiting("unlucky", "HostsFull");

    // Pod events arrive in order, so the later pod's reason shows that the terminating one still counts.
    cluster.api.delete(Kind::Pod, "rival");
    cluster.api.create(pod("later").cpu("5"));
    cluster.await_unscheduled("later", "HostsFull");
    cluster.await_waiting("unlucky", "HostsFull");

    cluster.kubelet.confirm_deletion(&rival);
    assert_ne!(cluster.await_pod("unlucky")["metadata"]["uid"], refused["metadata"]["uid"]);
    assert_eq!(cluster.complete("unlucky")["id"], id);
    let statuses = cluster.proxy.requests(Traffic::Update("batchjobs/status"));
    assert!(!statuses.iter().any(|write| write.body.contains("Exited")), "{statuses:#?}");
}

#[test]
fn an_orphaned_pod_goes_on_but_keeps_its_run_limit() {
    let cluster = Cluster::start();
    cluster.add_node("node", 1);
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("parent").spec(json!({"runLimit": "1s"})));
    let pod = cluster.await_pod("parent");
    cluster.kubectl.run(&["delete", "batchjob/parent", "--cascade=orphan", "--wait=false"]).output();
    cluster.api.until(Kind::Pod, &name_of(&pod), "is let go", |pod| pod["metadata"]["finalizers"].is_null());

    cluster.kubelet.start(&pod);
    let stopped = cluster
        .api
        .until(Kind::Pod, &name_of(&pod), "has a deadline", |pod| pod["spec"]["activeDeadlineSeconds"].is_u64());
    assert!(stopped["metadata"]["deletionTimestamp"].is_null());
}

#[test]
fn jobs_that_are_all_refused_for_one_cause_share_their_dry_runs() {
    let cluster = Cluster::start();
    cluster.add_node("node", 100);
    for number in 0..60 {
        cluster.api.create(job(&format!("job-{number}")).pod_spec(json!({"serviceAccountName": "missing"})));
    }
    let _operator = cluster.start_operator(&[]);
    cluster.await_jobs_with_reason("PodRefused", 60);
    let dry_runs = cluster.proxy.requests(Traffic::DryRun("pods")).len();
    assert!(dry_runs < 60, "{dry_runs} dry runs");

    cluster.kubectl.run(&["create", "serviceaccount", "missing"]).output();
    cluster.await_jobs_with_reason("Starting", 60);
}
