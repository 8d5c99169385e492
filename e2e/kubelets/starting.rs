//! Jobs whose pods are bound, but which the kubelet cannot or will not start.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    harness::{command::assert_mentions, manifest, wait},
    site::{Site, small_job},
};

#[test]
fn a_job_that_cannot_start_says_why_gives_its_room_back_and_is_held() {
    let site = Site::new();
    site.kubectl.apply(manifest::queue("narrow", json!({"maxCapacity": {"cpu": "20m"}})));
    let image = json!({"image": "localhost/busybx"});
    let volume = json!({"volumes": [{"name": "token", "secret": {"secretName": "no-such-token"}}]});
    let mount = json!({"volumeMounts": [{"name": "token", "mountPath": "/token"}]});
    site.kubectl.apply(small_job("bad-image", "true").queue("narrow").container(image));
    site.kubectl.apply(small_job("no-secret", "true").queue("narrow").pod_spec(volume).container(mount));
    let causes = [("bad-image", "localhost/busybx"), ("no-secret", "no-such-token")];
    let names = |status: &Value, cause: &str| status["message"].as_str().is_some_and(|text| text.contains(cause));

    for (job, cause) in causes {
        site.until_status(job, "names its cause", |status| status["reason"] == "CannotStart" && names(status, cause));
    }
    site.kubectl.apply(small_job("next", "true").queue("narrow").cpu("20m"));

    for (job, cause) in causes {
        let held = site.until_job(job, "Held", "CannotStart");
        assert_mentions(held["message"].as_str().unwrap(), &[cause]);
        wait::until("its pod is gone", || site.pods_of(job), Vec::is_empty);
    }
    site.until_done("next");

    site.kubectl.apply(small_job("bad-image", "true").queue("narrow"));
    site.until_done("bad-image");
}

#[test]
fn a_pod_that_the_kubelet_turns_away_is_placed_again() {
    let site = Site::new();
    // Only a kubelet knows which unsafe sysctls it allows, so no scheduler can foresee this refusal.
    let sysctl = json!({"securityContext": {"sysctls": [{"name": "net.core.somaxconn", "value": "1024"}]}});
    site.kubectl.apply(small_job("unwelcome", "true").pod_spec(sysctl));
    let id = site.until_status("unwelcome", "has an id", |status| status["id"].is_u64())["id"].take();

    let refused_pods = || {
        let events = site.kubectl.list("events", "");
        let refusals = events.iter().filter(|event| event["reason"] == "SysctlForbidden");
        refusals.map(|event| event["involvedObject"]["uid"].to_string()).collect::<BTreeSet<_>>()
    };
    wait::until("a second pod is refused", refused_pods, |pods| pods.len() >= 2);
    let status = site.until_job("unwelcome", "Pending", "TurnedAway");
    assert_eq!(status["id"], id);
    assert_mentions(status["message"].as_str().unwrap(), &["net.core.somaxconn"]);
}
