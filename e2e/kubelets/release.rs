//! Sluice's Helm release.

use std::{path::PathBuf, process::Command};

use crate::harness::{
    command::{self, Outcome},
    kubectl::{Kubectl, in_repository, tool},
};

pub const NAMESPACE: &str = "sluice-system";

/// Shorter waits than the chart's own. The start timeout still has to outlast a healthy start on a busy machine.
const VALUES: [&str; 6] = [
    "image.repository=localhost/sluice",
    "image.tag=dev",
    "operator.startTimeout=30s",
    "operator.loadInterval=1s",
    "operator.reopenAfter=3s",
    "agent.interval=1s",
];

/// The administrator's kubeconfig. These tests install, taint and uninstall, so they accept only a throwaway cluster.
pub fn kubeconfig() -> PathBuf {
    let path = std::env::var_os("KUBECONFIG").map(PathBuf::from);
    path.filter(|path| path.with_file_name(".throwaway-cluster").exists())
        .expect("run these tests with `make test`, or inside `e2e/cluster run`")
}

fn helm(args: &[&str]) -> Outcome {
    let mut helm = Command::new(tool("helm"));
    command::run(helm.arg("--kubeconfig").arg(kubeconfig()).args(["--namespace", NAMESPACE]).args(args), "")
}

pub fn is_installed() -> bool {
    helm(&["list", "--deployed", "--short"]).output().trim() == "sluice"
}

pub fn install() {
    let chart = in_repository("charts/sluice");
    let values = VALUES.join(",");
    helm(&[
        "install",
        "sluice",
        chart.to_str().unwrap(),
        "--create-namespace",
        "--set",
        &values,
        "--wait",
        "--timeout=90s",
    ])
    .output();
    Kubectl::new(kubeconfig()).until("queue/normal", "is served", |queue| queue["status"]["state"] == "Open:Active");
}

pub fn uninstall() {
    helm(&["uninstall", "sluice", "--wait", "--timeout=90s"]).output();
}
