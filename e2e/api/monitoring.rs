//! The chart's dashboards and alerts, on a real Prometheus.

use std::{collections::BTreeMap, fs, process::Command};

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    harness::{
        command::{self, assert_mentions},
        kubectl::{in_repository, tool},
        manifest::{host_group, job, policy, queue},
        wait,
    },
    simulation::{Cluster, GIB, Operator, Prometheus, RealAgent, SimulatedAgent, text},
};

#[test]
fn every_query_of_every_dashboard_and_alert_finds_data_in_a_working_cluster() {
    let cluster = Cluster::start();
    for node in ["open", "busy", "unheard"] {
        cluster.add_node(node, 8);
    }
    let real = RealAgent::start(&cluster, "open", &[("MemTotal", 64), ("MemAvailable", 59)]);
    let simulated = SimulatedAgent::start(&cluster, "busy", &[("mem", 2.0 * GIB)]);
    simulated.set_clock_offset(SignedDuration::from_mins(-5));
    let thresholds = json!({"mem": "10Gi", "r1m": 900, "r15m": 900, "ut": 1});
    cluster.api.create(host_group("all", json!({"nodeSelector": {}, "loadSched": {"mem": "10Gi"}})));
    cluster.api.create(policy(json!({"licences": {"verilog": {"tokens": 2}}})));
    let limits = json!({"cpu": 4, "memory": "64Gi"});
    cluster.api.create(queue("batch", json!({"default": true, "maxCapacity": limits, "maxAMPercent": 25})));
    let leader = cluster.start_operator(&["--load-interval=500ms"]);
    let standby = Operator::spawn(&cluster.proxy, &["--load-interval=500ms"]);
    let prometheus = Prometheus::start(&[leader.process.address(), standby.process.address(), real.address()]);

    // A rate sees only what happens after its first sample.
    let count = |expression| prometheus.query(expression).len();
    wait::until_eq("the number of queues scraped", || count("sluice_queue_masters"), 1);
    cluster.api.create(job("finished"));
    cluster.run("finished");
    cluster.complete("finished");
    let master = |name| job(name).master(json!({"cpu": "1", "memory": "1Gi"})).without_worker();
    cluster.api.create(master("master"));
    cluster.run("master");
    cluster.api.create(master("capped").spec(json!({"pendingLimit": "1s"})));
    cluster.await_waiting("capped", "AMLimit");
    // These come last, since this machine's own load could keep the jobs from starting.
    cluster.api.create(host_group("strict", json!({"hosts": ["open"], "loadSched": thresholds})));

    for (file, dashboard) in dashboards() {
        wait::until_eq(&format!("what finds no data in {file}"), || without_data(&prometheus, &dashboard), [""; 0]);
    }
    let displaced = prometheus.query(r#"{__name__=~"sluice_.+"}"#);
    assert!(!format!("{displaced:?}").contains("exported_"), "a target's label has displaced a metric's");

    let alerts = || prometheus.label_values("ALERTS", "alertname");
    let mut expected = Vec::from_iter(rules().iter().map(|rule| text(&rule["alert"]).to_owned()));
    expected.retain(|alert| alert != "SluiceNoLeader");
    expected.sort();
    wait::until_eq("the list of active alerts", alerts, expected);

    leader.stop();
    standby.await_scheduling();
    let running = || prometheus.query(r#"last_over_time(sluice_queue_jobs{queue="batch",phase="Running"}[5m])"#).len();
    wait::until_eq("the number of leaders that have counted running jobs", running, 2);
    assert_eq!(count(r#"ALERTS{alertname="SluiceMastersAtCap"}"#), 1);
    let no_leader = || count(r#"ALERTS{alertname="SluiceNoLeader"}"#);
    wait::until_eq("the number of alerts for a lack of leaders", no_leader, 0);
    standby.kill();
    wait::until_eq("the number of alerts for a lack of leaders", no_leader, 1);
}

#[test]
fn each_alert_fires_and_stays_silent_as_it_should_and_has_its_runbook_entry() {
    let tests = in_repository("e2e/alerts/sluice.yaml");
    command::run(Command::new("promtool").args(["test", "rules"]).arg(&tests), "").output();
    let [tests, runbook] = [tests, in_repository("docs/runbook.md")].map(|file| fs::read_to_string(file).unwrap());
    for rule in rules() {
        let alert = text(&rule["alert"]);
        assert_eq!(rule["annotations"]["runbook"], format!("docs/runbook.md#{}", alert.to_lowercase()));
        assert_mentions(&runbook, &[&format!("\n## {alert}\n")]);
        assert_mentions(&tests, &[&format!("alertname: {alert}\n"), &format!("alertname: {alert}}}")]);
    }
}

#[test]
fn the_chart_carries_dashboards_alerts_and_a_monitor_only_when_asked() {
    let optional = |values: &str| -> BTreeMap<String, Value> {
        let mut helm = Command::new(tool("helm"));
        helm.args(["template", "sluice"]).arg(in_repository("charts/sluice")).args(["--set", values]);
        let rendered = command::run(&mut helm, "").output();
        let objects = serde_yaml::Deserializer::from_str(&rendered).map(|object| Value::deserialize(object).unwrap());
        let is_optional = |object: &Value| {
            object["apiVersion"] == "monitoring.coreos.com/v1" || object["metadata"]["name"] == "sluice-dashboard"
        };
        objects.filter(is_optional).map(|object| (text(&object["kind"]).into(), object)).collect()
    };
    assert_eq!(optional("crds.install=false"), BTreeMap::new());

    let asked = ["dashboard", "podMonitor", "alerts"].map(|part| format!("{part}.enabled=true,{part}.labels.team=ops"));
    let linked = optional("alerts.enabled=true,alerts.runbook=https://wiki.example.com/sluice");
    let first = &linked["PrometheusRule"]["spec"]["groups"][0]["rules"][0];
    assert_eq!(first["annotations"]["runbook"], "https://wiki.example.com/sluice#sluicenoleader");
    let objects = optional(&format!("crds.install=false,{}", asked.join(",")));
    assert_eq!(Vec::from_iter(objects.keys()), ["ConfigMap", "PodMonitor", "PrometheusRule"]);
    objects.values().for_each(|object| assert_eq!(object["metadata"]["labels"]["team"], "ops"));
    assert_eq!(objects["PrometheusRule"]["spec"]["groups"][0]["rules"], json!(rules()));
    assert_eq!(objects["ConfigMap"]["metadata"]["labels"]["grafana_dashboard"], "1");
    for (file, dashboard) in dashboards() {
        assert_eq!(serde_json::from_str::<Value>(text(&objects["ConfigMap"]["data"][file])).unwrap(), dashboard);
    }
}

fn dashboards() -> BTreeMap<String, Value> {
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap())
    };
    let files = fs::read_dir(in_repository("charts/sluice/dashboards")).unwrap();
    let dashboards = BTreeMap::from_iter(files.map(Result::unwrap).map(read));
    assert!(dashboards.contains_key("sluice.json"));
    dashboards
}

fn rules() -> Vec<Value> {
    let file = fs::read_to_string(in_repository("charts/sluice/alerts/sluice.yaml")).unwrap();
    serde_yaml::from_str::<Value>(&file).unwrap()["groups"][0]["rules"].as_array().unwrap().clone()
}

/// Fills in the variables as Grafana would, and returns the queries that find nothing.
fn without_data(prometheus: &Prometheus, dashboard: &Value) -> Vec<String> {
    let mut variables = vec![("$__rate_interval".to_owned(), "10m".to_owned())];
    let mut empty = Vec::new();
    for variable in dashboard["templating"]["list"].as_array().unwrap().iter().filter(|one| one["type"] == "query") {
        let query = text(&variable["query"]);
        let (series, label) = query.strip_circumfix("label_values(", ")").unwrap().split_once(", ").unwrap();
        let values = prometheus.label_values(series, label);
        let chosen = match text(&variable["current"]["value"]) {
            "$__all" => values,
            one => values.into_iter().filter(|value| value == one).collect(),
        };
        empty.extend(chosen.is_empty().then(|| query.to_owned()));
        variables.push((format!("${}", text(&variable["name"])), chosen.join("|")));
    }
    for panel in dashboard["panels"].as_array().unwrap() {
        let described = [&panel["description"], &panel["fieldConfig"]["defaults"]["unit"]].map(Value::is_string);
        assert_eq!((described, text(&panel["datasource"]["uid"])), ([true; 2], "${datasource}"), "{}", panel["title"]);
        for target in panel["targets"].as_array().unwrap() {
            let stated = text(&target["expr"]).to_owned();
            let query = variables.iter().fold(stated, |query, (name, value)| query.replace(name, value));
            empty.extend(prometheus.query(&query).is_empty().then_some(query));
        }
    }
    empty
}
