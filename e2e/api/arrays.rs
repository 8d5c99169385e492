//! Many elements in one job.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{
    harness::{cli::row, command::assert_mentions, manifest::job, status::results},
    simulation::{Cluster, Kind, Traffic, env_of, label_of, name_of},
};

#[test]
fn an_array_of_a_hundred_thousand_is_one_small_object_and_keeps_to_its_throttle_across_a_crash() {
    const THROTTLE: usize = 20;
    let cluster = Cluster::start();
    cluster.add_node("node", 200);
    let operator = cluster.start_operator(&[]);
    cluster.kubectl.apply(job("sweep").spec(json!({"array": format!("1-100000%{THROTTLE}")})));
    cluster.await_job("sweep", json!({"array": {"size": 100_000}}));

    // A pod holds its room until this test ends it, so one too many would still be there to be counted.
    let mut ended = BTreeSet::new();
    let mut end_some = |count| {
        for pod in cluster.await_pods("sweep", THROTTLE).iter().take(count) {
            assert!(cluster.live_pods().len() <= THROTTLE);
            assert!(ended.insert(label_of(pod, "index").to_owned()), "{} ran twice", name_of(pod));
            cluster.kubelet.finish(pod, 0);
        }
    };
    end_some(THROTTLE);
    end_some(7);

    // The next operator finds pods, and results, that the stored status knows nothing of.
    cluster.proxy.hold(Traffic::Update("batchjobs/status"));
    end_some(9);
    cluster.crash(operator);
    cluster.proxy.release(Traffic::Update("batchjobs/status"));
    let _operator = cluster.start_operator(&[]);
    end_some(THROTTLE);

    cluster.await_pods("sweep", THROTTLE).iter().for_each(|pod| cluster.kubelet.start(pod));
    let (done, begun) = (ended.len(), ended.len() + THROTTLE);
    let array = json!({"done": done, "running": THROTTLE, "pending": 100_000 - begun});
    let status = cluster.await_job("sweep", json!({"phase": "Running", "array": array}));
    assert!(status.to_string().len() < 2000, "{status}");
    cluster.await_operator_caught_up();
    let indices: BTreeSet<usize> =
        cluster.api.list(Kind::Pod).iter().map(|pod| label_of(pod, "index").parse().unwrap()).collect();
    assert_eq!(indices, (1..=begun).collect(), "an element that waits has no pod");

    let killed = cluster.proxy.mark();
    cluster.cli.run(&["kill", "sweep"]).output();
    cluster.live_pods().iter().for_each(|pod| cluster.kubelet.confirm_stop(pod));
    cluster.await_job("sweep", json!({"phase": "Exited", "array": {"done": done, "exited": 100_000 - done}}));
    assert_eq!(cluster.proxy.requests_since(killed, Traffic::Create("pods")), []);

    cluster.cli.run(&["requeue", "sweep[1001-100000]"]).output();
    cluster.await_pods("sweep", THROTTLE);
    let status = cluster.await_job("sweep", json!({"array": {"pending": 99_000}}));
    assert!(status["array"]["attempts"].as_array().is_none_or(Vec::is_empty), "they never had a pod: {status}");
}

#[test]
fn elements_know_their_index_report_compactly_and_are_killed_or_requeued_alone() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let operator = cluster.start_operator(&[]);

    cluster.api.create(job("stepped").spec(json!({"array": "1-9:2,2000"})));
    let pods = cluster.await_elements("stepped", [1, 3, 5, 7, 9, 2000]);
    let id = cluster.await_job("stepped", json!({"array": {"size": 6}}))["id"].to_string();
    let env = ["LSB_JOBID", "LSB_JOBINDEX", "LSB_QUEUE"].map(|name| env_of(&pods[5], name));
    assert_eq!(env, [&id, "2000", "normal"]);
    assert_mentions(env_of(&pods[5], "LSB_JOBNAME"), &["stepped"]);
    assert!(name_of(&pods[5]).ends_with("-2000"), "{}", name_of(&pods[5]));
    for (pod, exit_code) in pods.iter().zip([0, 0, 0, 0, 3]) {
        cluster.kubelet.finish(pod, exit_code);
    }
    cluster.await_job("stepped", json!({"phase": "Running", "array": {"done": 4, "exited": 1}}));
    cluster.kubelet.finish_as(&pods[5], 137, "OOMKilled");
    let status = cluster.await_job("stepped", json!({"phase": "Exited", "array": {"done": 4, "exited": 2}}));
    assert_eq!(results(&status), ["1-7:2 Completed", "2000 MemoryLimit", "9 Error"]);
    let failure = status["array"]["results"].as_array().unwrap().iter().find(|result| result["elements"] == "9");
    assert_eq!(failure.unwrap()["exitCode"], 3);

    cluster.api.create(job("parts").spec(json!({"array": "1-5%2"})));
    let [first, second] = cluster.await_elements("parts", [1, 2]);
    cluster.kubelet.start(&first);
    cluster.kubelet.start(&second);
    cluster.await_job("parts", json!({"array": {"running": 2, "pending": 3}}));
    assert_mentions(cluster.cli.run(&["why", "parts"]).output(), &["limit of 2"]);
    cluster.cli.run(&["kill", "parts[2,4]"]).output();
    cluster.kubelet.confirm_stop(&second);
    let [_, third] = cluster.await_elements("parts", [1, 3]);

    cluster.cli.run(&["requeue", "parts[1]"]).output();
    cluster.kubelet.confirm_stop(&first);
    cluster.kubelet.finish(&third, 0);
    let again = cluster.await_successor(&first);
    cluster.await_elements("parts", [1, 5]).iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    let status = cluster.await_job("parts", json!({"phase": "Exited", "lastAction": 2, "array": {"done": 3}}));
    assert_eq!(results(&status), ["1-5:2 Completed", "2 Killed", "4 Killed"], "only one of them has an exit code");
    let jobs = cluster.cli.run(&["jobs"]).output();
    assert_mentions(row(&jobs, "parts"), &["3 done", "2 exited"]);

    // The actions stay in the spec, and a new operator does not repeat them.
    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.cli.run(&["requeue", "parts[2,4]"]).output();
    let revived = cluster.await_elements("parts", [2, 4]);
    cluster.await_job("parts", json!({"phase": "Running", "array": {"done": 3}}));
    revived.iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    assert_eq!(results(&cluster.await_job("parts", json!({"phase": "Done"}))), ["1-5 Completed"]);
    assert_eq!(cluster.api.get(Kind::Pod, &name_of(&first))["metadata"]["uid"], again["metadata"]["uid"]);
    assert_mentions(cluster.cli.run(&["kill", "parts[two]"]).refusal(), &["two"]);

    // The throttle counts elements, however many pods each has.
    cluster.api.create(job("teams").spec(json!({"array": "1-2%1", "tasks": 2})));
    for index in [1, 2] {
        cluster.await_elements("teams", [index, index]).iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    }
    cluster.await_job("teams", json!({"phase": "Done", "array": {"done": 2}}));
}
