//! `kubectl sluice`

use std::{fs, path::Path, process::Command};

use serde_json::json;

use crate::{
    harness::{
        command::{self, assert_mentions},
        kubectl::tool,
    },
    release,
    site::{Site, small_job},
};

#[test]
fn as_a_plugin_it_follows_kubectls_options_or_refuses_them() {
    let site = Site::new();
    site.kubectl.apply(small_job("held", "true").spec(json!({"suspend": true})));
    site.until_job("held", "Held", "SuspendedByUser");

    // Only the context `team` has the job's namespace, and KUBECONFIG has no such context.
    let mut config = site.kubectl.run(&["config", "view", "--raw", "--output=json"]).json();
    let mut team = config["contexts"][0].clone();
    (team["name"], team["context"]["namespace"]) = (json!("team"), json!(site.namespace));
    config["contexts"].as_array_mut().unwrap().push(team);
    let file = release::kubeconfig().with_file_name("kubeconfig-contexts");
    fs::write(&file, config.to_string()).unwrap();
    let run = |kubeconfig: &Path, line: &str| {
        let bin = Path::new(env!("CARGO_BIN_EXE_kubectl-sluice")).parent().unwrap();
        let mut kubectl = Command::new(tool("kubectl"));
        command::run(kubectl.arg("sluice").args(line.split(' ')).env("PATH", bin).env("KUBECONFIG", kubeconfig), "")
    };
    let plugin = |line: &str| run(&release::kubeconfig(), line);

    assert_mentions(plugin("--help").output(), &["Usage: kubectl sluice ", "kubectl sluice [-n NAMESPACE] bjobs"]);
    assert_mentions(plugin("why --help").output(), &["Usage: kubectl sluice why"]);
    let (namespace, chosen) = (&site.namespace, format!("--kubeconfig {} --context=team", file.display()));
    for line in [
        format!("jobs -n {namespace}"),
        format!("jobs {chosen}"),
        format!("{chosen} jobs"),
        format!("-n {namespace} bjobs -u all"),
        format!("{chosen} bjobs -u all"),
    ] {
        assert_mentions(plugin(&line).output(), &["held"]);
    }
    assert_mentions(run(&file, "jobs --context team").output(), &["held"]);
    assert!(!run(&file, "jobs").output().contains("held"));
    assert!(!plugin("bjobs -u all").stdout.contains("held"));

    for (line, refusal) in [
        ("jobs --context team", "team"),
        ("jobs --kubeconfig /absent", "/absent"),
        ("bjobs --context team", "--context"),
        ("queues -n team", "'-n'"),
        ("jobs --as alice", "'--as'"),
        ("completions bash --context team", "it uses no cluster"),
        ("cleanup --context team", "set KUBECONFIG"),
    ] {
        assert_mentions(plugin(line).refusal(), &[refusal]);
    }
}
