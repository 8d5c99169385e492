//! Time windows. They are opened and closed by editing them; the scheduler's own tests move the clock.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job, queue},
    },
    simulation::{Cluster, Kind, SimulatedAgent, Traffic, text},
};

/// From so many hours from now until so many, by a clock far from UTC.
fn window(hours: [i64; 2]) -> Value {
    const ZONE: &str = "Asia/Tokyo";
    let clock = |hours| (Timestamp::now() + SignedDuration::from_hours(hours)).in_tz(ZONE).unwrap().strftime("%H:%M");
    json!({"periods": [hours.map(|hours| clock(hours).to_string()).join("-")], "timeZone": ZONE})
}

#[test]
fn windows_hold_back_suspend_and_resume_jobs_and_change_settings_also_across_a_crash() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let agent = SimulatedAgent::start(&cluster, "node", &[]).able_to_freeze();
    let (open, closed) = (window([-1, 2]), window([3, 4]));
    cluster.api.create(queue("night", json!({"default": true, "dispatchWindow": closed})));
    let flags = ["--load-interval=200ms"];
    let operator = cluster.start_operator(&flags);
    let edit = |spec| cluster.api.patch_spec(Kind::Queue, "night", spec);
    let suspended = json!({"phase": "Suspended", "reason": "SuspendedByWindow"});

    cluster.api.create(job("first"));
    cluster.await_waiting_with("first", "Window", "Asia/Tokyo");
    cluster.api.await_status(Kind::Queue, "night", json!({"state": "Open:Inactive"}));
    assert_mentions(cluster.cli.run(&["why", "--patient", "first"]).output(), &["should start", "in 2h5"]);
    edit(json!({"dispatchWindow": open, "runWindow": open}));
    let first = cluster.run("first");
    cluster.api.create(job("too-long").spec(json!({"runLimit": "150m"})));
    cluster.await_waiting_with("too-long", "Window", "would not end");
    cluster.api.delete(Kind::BatchJob, "too-long");

    edit(json!({"runWindow": closed}));
    assert_eq!(agent.await_freeze_request(&first), "window");
    agent.freeze(&first);
    assert_mentions(text(&cluster.await_job("first", suspended.clone())["message"]), &["night", "run window"]);
    let mark = cluster.proxy.mark();
    cluster.crash(operator);
    let operator = cluster.start_operator(&flags);
    agent.await_scraped();
    cluster.await_operator_caught_up();
    cluster.await_job("first", suspended.clone());
    assert_eq!(cluster.proxy.requests_since(mark, Traffic::Update("pods")), [], "it stays frozen throughout");

    cluster.crash(operator);
    edit(json!({"runWindow": open}));
    let _operator = cluster.start_operator(&flags);
    agent.thaw(&first);
    cluster.await_job("first", json!({"phase": "Running"}));

    cluster.api.create(host_group("desktops", json!({"hosts": ["node"], "dispatchWindow": closed})));
    cluster.await_host("node", "closed_wind");
    cluster.api.await_status(Kind::HostGroup, "desktops", json!({"closedHosts": [{"state": "closed_wind"}]}));
    cluster.api.create(job("second"));
    cluster.await_waiting("second", "Window");
    assert_eq!(agent.freeze_request(&first), None, "a dispatch window leaves running jobs alone");
    cluster.api.patch_spec(Kind::HostGroup, "desktops", json!({"dispatchWindow": null, "runWindow": closed}));
    agent.freeze(&first);
    cluster.await_job("first", suspended);

    let limited = |window: &Value, cpus: u32| json!({"window": window, "maxCapacity": {"cpu": cpus}});
    edit(json!({"during": [limited(&closed, 8), limited(&open, 1)]}));
    cluster.api.await_status(Kind::Queue, "night", json!({"maxCapacity": {"cpu": "1"}}));
    cluster.api.delete(Kind::HostGroup, "desktops");
    agent.thaw(&first);
    cluster.await_waiting("second", "QueueLimit");
    edit(json!({"during": [limited(&closed, 1)]}));
    cluster.await_pod("second");
}
