//! A site's own index, from the file on a node to thresholds and `select[]`.

use std::fs;

use serde_json::json;

use super::{log_in, named};
use crate::{
    harness::{
        command::assert_mentions,
        manifest::{command_job, host_group},
        wait,
    },
    simulation::{Cluster, Kind, RealAgent, node_of},
};

#[test]
fn an_index_in_a_file_closes_hosts_and_is_selected_on() {
    let cluster = Cluster::start();
    let (shell, home) = log_in(&cluster);
    cluster.add_node("plain", 8);
    cluster.add_node("probed", 8);
    cluster.label_node("probed", json!({"gen": "3"}));
    let file = home.path().join("indices");
    let report = |scratch: &str| fs::write(&file, format!("scratch {scratch}\n")).unwrap();
    report("60");
    let flags = ["--indices", file.to_str().unwrap(), "--indices-expiry=1h"];
    let _agent = RealAgent::start_with(&cluster, "probed", &[], &flags);
    let _operator = cluster.start_operator(&["--load-interval=200ms", "--reopen-after=200ms"]);

    let group = |site| host_group("all", json!({"hosts": ["*"], "loadSched": {"site": site}}));
    for (site, problem) in [
        (json!({"Scratch": {"min": 1}}), "no capitals"),
        (json!({"mem": {"min": 1}}), "built-in"),
        (json!({"scratch": {}}), "a min or a max"),
        (json!({"scratch": {"min": 2, "max": 1.5}}), "no min above"),
    ] {
        assert_mentions(cluster.kubectl.try_apply(group(site)).refusal(), &["spec.loadSched.site", problem]);
    }
    let slip = json!([{"matchFields": [{"key": "load.scratch", "operator": "Gt", "values": ["1"]}]}]);
    cluster.api.create(command_job("slip", "true").spec(json!({"nodeSelectorTerms": slip})));
    assert_mentions(cluster.await_rejected("slip"), &["load.scratch", ">="]);

    let job = named(&cluster, &shell.submit("bsub -R 'select[scratch>100 && gen>=3]' true"));
    cluster.await_waiting_with(&job, "HostsBusy", "have scratch > 100");
    let why = || cluster.cli.run(&["why", &job]).output();
    wait::until("why shows the figure", why, |shown| shown.contains("scratch is 60"));
    report("100.5");
    let pod = cluster.await_pod(&job);
    let terms = json!([{"matchExpressions": [{"key": "gen", "operator": "Gt", "values": ["2"]}]}]);
    let required = &pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    assert_eq!((node_of(&pod), &required["nodeSelectorTerms"]), ("probed", &terms));

    cluster.kubectl.apply(group(json!({"scratch": {"min": 200, "max": 900.5}})));
    let closed = json!([
        {"name": "plain", "state": "closed_lim"},
        {"name": "probed", "state": "closed_busy", "index": "scratch", "value": "100.5", "threshold": "200"},
    ]);
    cluster.api.await_status(Kind::HostGroup, "all", json!({"closedHosts": closed}));
    wait::until_eq("the taints", || cluster.taints("probed"), ["sluice.dev/closed_busy=scratch:NoSchedule"]);
    assert_mentions(cluster.cli.run(&["hosts"]).output(), &["scratch 100.5 < 200", "scratch 100.5/200..900.5"]);
    cluster
        .kubectl
        .run(&["create", "clusterrolebinding", "asks", "--clusterrole=cluster-admin", "--user=ana"])
        .output();
    shell.await_words("lsload", &["mem scratch\n", " 100.5\n"]);
    shell.await_words("lsload -o 'hname scratch'", &["plain -\nprobed 100.5\n"]);
    shell.await_words("bhosts -l probed", &["*100.5\n", "*200..900.5\n"]);

    report("200");
    cluster.await_host("probed", "ok");
    cluster.await_tainted_nodes(0);
}
