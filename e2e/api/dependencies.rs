//! Jobs that wait for other jobs.

use serde_json::json;

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{Workload, job, queue},
    },
    simulation::{Cluster, Kind},
};

fn dependent(name: &str, condition: &str) -> Workload {
    job(name).spec(json!({"dependsOn": condition}))
}

#[test]
fn a_job_starts_when_its_condition_holds_and_says_so_when_it_never_can() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.add_namespace("team");
    let _operator = cluster.start_operator(&[]);
    let [good, bad] = ["good", "bad"].map(|name| {
        cluster.api.create(job(name));
        cluster.run(name)
    });
    let by_id = format!("done({})", cluster.status_of("good")["id"]);

    let after_good = [("bare", "good"), ("by-id", &by_id), ("by-prefix", "done(goo*)"), ("either", "good || bad")];
    let after_both = [
        ("both", "done(good) && ended(bad)"),
        ("code", "exit(bad, 3)"),
        ("range", "exit(bad, > 2)"),
        ("nested", "(done(bad) || exit(bad)) && !exit(good)"),
    ];
    let never = [("needs-success", "done(bad)"), ("other-code", "exit(bad, != 3)"), ("needs-failure", "exit(good)")];
    for (name, condition) in [&after_good[..], &after_both, &never].concat() {
        cluster.api.create(dependent(name, condition));
        assert!(!cluster.await_waiting(name, "Dependency").contains("never"), "{condition} may still hold");
    }
    cluster.api.create(dependent("alongside", "started(good)"));
    cluster.await_pod("alongside");

    cluster.kubelet.finish(&good, 0);
    after_good.iter().for_each(|(name, _)| drop(cluster.await_pod(name)));
    cluster.await_operator_caught_up();
    after_both.iter().for_each(|(name, _)| drop(cluster.await_waiting(name, "Dependency")));
    cluster.kubelet.finish(&bad, 3);
    after_both.iter().for_each(|(name, _)| drop(cluster.await_pod(name)));
    never.iter().for_each(|(name, _)| cluster.await_waiting_with(name, "Dependency", "can never hold"));
    assert_mentions(cluster.cli.run(&["why", "needs-success"]).output(), &["done(bad)", "can never hold"]);
    cluster.api.patch_spec(Kind::BatchJob, "needs-success", json!({"dependsOn": "ended(bad)"}));
    cluster.await_pod("needs-success");

    cluster.api.create(dependent("garbled", "done(good) &&"));
    assert_mentions(cluster.await_rejected("garbled"), &["dependsOn"]);
    for (name, condition) in [("by-name", "done(good)"), ("by-id", &by_id)] {
        cluster.api.create(dependent(name, condition).metadata(json!({"namespace": "team"})));
        cluster.await_waiting_with(&format!("team/{name}"), "Dependency", "does not exist");
    }

    cluster.api.create(dependent("hen", "done(egg)"));
    cluster.await_waiting_with("hen", "Dependency", "does not exist");
    cluster.api.create(dependent("egg", "done(hen)"));
    for name in ["hen", "egg"] {
        cluster.await_waiting_with(name, "Dependency", "cycle");
    }
    cluster.api.patch_spec(Kind::BatchJob, "egg", json!({"dependsOn": null}));
    cluster.complete("egg");
    cluster.await_pod("hen");

    // Elements pair up by position, whatever their indices.
    cluster.api.create(job("map").spec(json!({"array": "1-3"})));
    cluster.api.create(dependent("each", "done(map[*])").spec(json!({"array": "10-30:10"})));
    cluster.api.create(dependent("quorum", "numdone(map, >= 2)"));
    cluster.api.create(dependent("reduce", "ended(map)"));
    let [first, second, third] = cluster.await_elements("map", [1, 2, 3]);
    cluster.await_waiting("each", "Dependency");
    cluster.kubelet.finish(&second, 0);
    cluster.await_elements("each", [20]);
    cluster.kubelet.finish(&first, 1);
    cluster.await_job("map", json!({"array": {"done": 1, "exited": 1}}));
    for name in ["quorum", "reduce"] {
        cluster.await_waiting(name, "Dependency");
    }
    cluster.kubelet.finish(&third, 0);
    for name in ["quorum", "reduce"] {
        cluster.await_pod(name);
    }
    cluster.await_elements("each", [20, 30]);
}

#[test]
fn what_was_met_stays_met_after_the_parent_is_deleted_and_the_operator_crashes() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    cluster.api.create(queue("now", json!({"default": true})));
    cluster.api.create(queue("later", json!({"active": false})));
    let operator = cluster.start_operator(&[]);
    for name in ["early", "late", "abandoned"] {
        cluster.api.create(job(name).spec(json!({"suspend": name == "abandoned"})));
    }
    cluster.api.create(job("fleeting").spec(json!({"ttlAfterFinished": "0s"})));
    cluster.api.create(job("map").spec(json!({"array": "1-2"})));
    cluster.api.create(dependent("whole", "done(early)").queue("later"));
    cluster.api.create(dependent("half", "done(early) && done(late)"));
    cluster.api.create(dependent("after-clean-up", "done(fleeting) && done(late)"));
    cluster.api.create(dependent("each", "done(map[*]) && done(late)").spec(json!({"array": "1-2"})));
    cluster.api.create(dependent("orphan", "done(abandoned)"));
    cluster.await_waiting("orphan", "Dependency");

    cluster.complete("early");
    cluster.await_elements("map", [1, 2]).iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    cluster.await_job("map", json!({"phase": "Done"}));
    for name in ["early", "map", "abandoned"] {
        cluster.api.delete(Kind::BatchJob, name);
    }
    cluster.await_operator_caught_up();
    // Here it is the operator that deletes the parent, so it must have stored what the dependents need by then.
    cluster.kubelet.finish(&cluster.await_pod("fleeting"), 0);
    cluster.api.await_gone(Kind::BatchJob, "fleeting");

    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.await_operator_caught_up();
    for name in ["half", "after-clean-up", "each"] {
        assert_mentions(cluster.await_waiting(name, "Dependency"), &["late"]);
    }
    cluster.complete("late");
    cluster.api.patch_spec(Kind::Queue, "later", json!({"active": true}));
    for name in ["whole", "half", "after-clean-up"] {
        cluster.await_pod(name);
    }
    cluster.await_elements("each", [1, 2]);
    assert_mentions(cluster.await_waiting("orphan", "Dependency"), &["abandoned"]);
}

#[test]
fn a_failed_parent_does_not_expire_from_under_a_wildcard() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let operator = cluster.start_operator(&[]);
    let parents = [("part-bad", "0s"), ("part-brief", "0s"), ("part-good", "1h")].map(|(name, ttl)| {
        cluster.api.create(job(name).spec(json!({"ttlAfterFinished": ttl})));
        cluster.run(name)
    });
    cluster.api.create(dependent("merge", "done(part*)"));
    cluster.await_waiting("merge", "Dependency");
    cluster.kubelet.finish(&parents[0], 1);
    cluster.await_waiting_with("merge", "Dependency", "can never hold");
    parents[1..].iter().for_each(|pod| cluster.kubelet.finish(pod, 0));
    cluster.api.await_gone(Kind::BatchJob, "part-brief");
    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.await_operator_caught_up();
    cluster.await_exited("part-bad", "Error");
    cluster.await_waiting_with("merge", "Dependency", "can never hold");

    cluster.api.delete(Kind::BatchJob, "merge");
    cluster.api.await_gone(Kind::BatchJob, "part-bad");
}
