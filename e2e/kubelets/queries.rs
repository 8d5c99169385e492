//! The commands that ask the operator through a port-forward.

use serde_json::json;
use sluice::model::load::LoadIndex;
use strum::IntoEnumIterator;

use crate::{
    harness::{command::assert_mentions, manifest, wait},
    release,
    site::{NODES, Site, small_job},
};

#[test]
fn hosts_shows_all_eleven_indices_of_each_node() {
    let site = Site::new();
    for node in NODES {
        let host = wait::until(
            &format!("{node} has every index"),
            || site.cli.host(node),
            |host| LoadIndex::iter().all(|index| host["load"][index.to_string()].is_number()),
        );
        assert_eq!(host["state"], "ok");
        assert!((0.0..=1.0).contains(&host["load"]["ut"].as_f64().unwrap()), "{host:#}");
        // The agent's own container may use 64Mi, so this much can only be the node's.
        assert!(host["load"]["mem"].as_f64().unwrap() > 256.0 * 1024.0 * 1024.0, "{host:#}");
    }
    assert_mentions(site.cli.run(&["hosts"]).output(), &NODES);
}

#[test]
fn why_gives_live_detail_with_the_query_roles_and_the_stored_reason_without() {
    let site = Site::new();
    site.kubectl.apply(manifest::host_group("all", json!({"hosts": NODES, "loadSched": {"mem": "100Ti"}})));
    site.kubectl.until("hostgroup/all", "is closed", |group| group["status"]["closed"] == 2);
    site.add_user("alice").apply(small_job("waiting", "true"));
    let stored = site.until_job("waiting", "Pending", "HostsBusy");
    let why = ["why", "waiting", "-n", &site.namespace];
    let live_detail = ["HostsBusy", "node-1", "node-2", "mem", "100Ti"];
    assert_mentions(site.cli.run(&why).output(), &live_detail);

    let alice = site.cli_as("alice");
    let limited = alice.run(&why).output();
    assert_mentions(&limited, &["HostsBusy", stored["message"].as_str().unwrap()]);
    assert!(!limited.contains("node-1"), "{limited}");
    assert_mentions(alice.run(&["hosts"]).refusal(), &["sluice-query"]);

    // A user of this test's own, since the bindings outlast it.
    let bob = format!("bob-{}", site.namespace);
    site.add_user(&bob);
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    system.run(&["create", "clusterrolebinding", &bob, "--clusterrole=sluice-query", "--user", &bob]).output();
    system.run(&["create", "rolebinding", &bob, "--role=sluice-query", "--user", &bob]).output();
    let bob = site.cli_as(&bob);
    wait::until_eq("whether the roles have taken effect", || bob.run(&["hosts"]).succeeded(), true);
    assert_mentions(bob.run(&why).output(), &live_detail);
}
