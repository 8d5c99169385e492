//! The Policy: licences, limits, user groups and the site's own texts.

use serde_json::{Value, json};

use crate::{
    harness::{
        cli::row,
        command::assert_mentions,
        manifest::{job, pod, policy, queue},
        wait,
    },
    simulation::{Cluster, Kind},
};

#[test]
fn a_token_goes_on_at_once_to_the_project_that_is_owed_it_also_across_a_crash() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    let licence = |spec: Value| json!({"licences": {"verilog": spec}});
    cluster.api.create(policy(licence(json!({"tokens": 5, "usedOutside": 1, "shares": {"cpu": 1, "gpu": 1}}))));
    let operator = cluster.start_operator(&[]);
    let submit =
        |name, project| cluster.api.create(job(name).spec(json!({"project": project, "licences": {"verilog": 2}})));
    for name in ["first", "second"] {
        submit(name, "cpu");
        cluster.run(name);
    }
    for (name, project) in [("earlier", "cpu"), ("owed", "gpu")] {
        submit(name, project);
        cluster.await_waiting_with(name, "Licence", "verilog");
    }
    cluster.api.create(job("misspelt").spec(json!({"licences": {"verilgo": 1}})));
    cluster.await_waiting_with("misspelt", "Licence", "no licence verilgo");
    assert_mentions(cluster.cli.run(&["why", "owed"]).output(), &["PROJECT", "cpu", "gpu"]);

    cluster.crash(operator);
    let operator = cluster.start_operator(&[]);
    cluster.await_operator_caught_up();
    assert_eq!(cluster.live_pods().len(), 2);
    cluster.complete("first");
    assert_eq!(cluster.pods_of("earlier"), [] as [Value; 0]);
    cluster.run("owed");

    let expected = json!({"tokens": 5, "usedOutside": 1, "used": 4, "free": 0, "projects": {"cpu": 2, "gpu": 2}});
    wait::until_eq("the use of licences", || cluster.cli.json(&["licences"]), json!({"verilog": expected}));
    let table = cluster.cli.run(&["licences"]).output();
    assert_eq!(Vec::from_iter(row(&table, "verilog").split_whitespace()).join(" "), "verilog 5 1 4 0 cpu 2, gpu 2");
    let tokens = |state| operator.metrics().sum("sluice_licence_tokens", &[("licence", "verilog"), ("state", state)]);
    assert_eq!(["used", "outside", "free"].map(tokens), [4.0, 1.0, 0.0].map(Some));

    cluster.api.patch_spec(Kind::Policy, "cluster", licence(json!({"usedOutside": 4})));
    cluster.api.await_status(Kind::Policy, "cluster", licence(json!({"usedOutside": 4, "used": 4, "free": 0})));
    cluster.complete("second");
    cluster.await_operator_caught_up();
    cluster.await_waiting("earlier", "Licence");
    cluster.api.patch_spec(Kind::Policy, "cluster", licence(json!({"usedOutside": 0})));
    cluster.await_pod("earlier");
}

#[test]
fn limits_hold_jobs_back_or_reject_them_in_the_sites_own_words() {
    let cluster = Cluster::start();
    cluster.add_node("node", 64);
    // A job that names no user is its namespace's.
    cluster.add_namespace("alice");
    cluster.api.create(queue("open", json!({"default": true})));
    cluster.api.create(queue("staff-only", json!({"users": ["staff"]})));
    cluster.api.create(policy(json!({
        "userGroups": {"staff": {"members": ["alice"]}},
        "limits": {"each": {"queues": ["open"], "per": ["user"], "max": {"jobs": 1}, "maxPending": 2}},
    })));
    let operator = cluster.start_operator(&[]);
    let alices = |name| job(name).metadata(json!({"namespace": "alice"}));

    cluster.api.create(job("intruder").queue("staff-only"));
    assert_mentions(cluster.await_rejected("intruder"), &["not among the users", "staff-only"]);
    cluster.api.create(pod("intruding").queue("staff-only"));
    cluster.await_unscheduled("intruding", "NotAllowed");
    cluster.api.create(alices("welcome").queue("staff-only"));
    cluster.await_pod("alice/welcome");

    cluster.api.create(job("running"));
    cluster.run("running");
    cluster.api.create(job("array").spec(json!({"array": "1-3"})));
    assert_mentions(cluster.await_rejected("array"), &["each", "at most 2"]);
    for name in ["next", "last"] {
        cluster.api.create(job(name));
        cluster.await_waiting_with(name, "PolicyLimit", "each");
    }
    assert_mentions(cluster.cli.run(&["why", "next"]).output(), &["limit each, user default"]);
    cluster.api.create(alices("unaffected"));
    cluster.await_pod("alice/unaffected");

    // It is new to the next operator, and comes first by name.
    cluster.crash(operator);
    cluster.api.create(job("excess"));
    let _operator = cluster.start_operator(&[]);
    assert_mentions(cluster.await_rejected("excess"), &["at most 2"]);

    let texts = json!({"PolicyLimit": "Ask the help desk", "NotAllowed": "Staff only"});
    cluster.api.patch_spec(Kind::Policy, "cluster", json!({"reasonTexts": texts}));
    cluster.await_waiting_with("next", "PolicyLimit", "Ask the help desk (");
    assert_mentions(cluster.cli.run(&["why", "last"]).output(), &["Ask the help desk"]);
    let message = || cluster.await_unscheduled("intruding", "NotAllowed");
    wait::until("the pod has the site's text", message, |message| message.starts_with("Staff only"));

    cluster.complete("running");
    cluster.await_pod("next");
    cluster.await_waiting("last", "PolicyLimit");
    cluster.api.delete(Kind::Policy, "cluster");
    cluster.await_pod("last");
}
