//! A real Prometheus, with the chart's alert rules.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Daemon, NAMESPACE, text};
use crate::harness::{command, kubectl::in_repository};

pub struct Prometheus {
    address: String,
    _process: Daemon,
    _directory: TempDir,
}

impl Prometheus {
    /// Each target gets the labels that a PodMonitor would give it.
    pub fn start(targets: &[String]) -> Self {
        let target = |(number, address)| {
            let labels = json!({
                "namespace": NAMESPACE, "pod": format!("pod-{number}"), "container": "sluice", "node": "node",
                "endpoint": "metrics",
            });
            json!({"targets": [address], "labels": labels})
        };
        let targets = Vec::from_iter(targets.iter().enumerate().map(target));
        let configuration = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [in_repository("charts/sluice/alerts/sluice.yaml")],
            "scrape_configs": [{"job_name": "sluice", "static_configs": targets}],
        });
        let directory = TempDir::with_prefix("sluice-prometheus-").unwrap();
        fs::write(directory.path().join("prometheus.yml"), configuration.to_string()).unwrap();

        let mut command = Command::new("prometheus");
        command.args(["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.format=json"]);
        let process = Daemon::spawn(command.arg("--web.listen-address=127.0.0.1:0").current_dir(&directory));
        process.await_entry("msg", "Server is ready to receive web requests.");
        let address = text(&process.await_entry("msg", "Listening on")["address"]).into();
        Self { address, _process: process, _directory: directory }
    }

    /// The labels and value of each series, but for those that are not numbers.
    #[track_caller]
    pub fn query(&self, expression: &str) -> Vec<(Value, f64)> {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--show-error", "--fail-with-body", "--noproxy", "*", "--data-urlencode", "query@-"]);
        let reply = command::run(curl.arg(format!("http://{}/api/v1/query", self.address)), expression).json();
        let read = |series: &Value| (series["metric"].clone(), text(&series["value"][1]).parse::<f64>().unwrap());
        reply["data"]["result"].as_array().unwrap().iter().map(read).filter(|(_, value)| value.is_finite()).collect()
    }

    /// The values of a label among the series of an expression, in order.
    #[track_caller]
    pub fn label_values(&self, expression: &str, label: &str) -> Vec<String> {
        let series = self.query(&format!("count by ({label}) ({expression})"));
        let mut values =
            Vec::from_iter(series.iter().filter_map(|(labels, _)| labels[label].as_str().map(String::from)));
        values.sort();
        values
    }
}
