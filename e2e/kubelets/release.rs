//! Sluice's Helm release.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use crate::harness::{
    command::{self, Outcome},
    kubectl::{Kubectl, in_repository, tool},
};

pub const NAMESPACE: &str = "sluice-system";

/// Shorter waits than the chart's own. The start timeout still has to outlast a healthy start on a busy machine.
const VALUES: [&str; 7] = [
    "image.repository=localhost/sluice",
    "image.tag=dev",
    "operator.startTimeout=30s",
    "operator.loadInterval=1s",
    "operator.reopenAfter=3s",
    "operator.hostLostAfter=5s",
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

/// The chart, as `helm package` makes it for users.
pub fn chart() -> &'static Path {
    static CHART: LazyLock<PathBuf> = LazyLock::new(|| {
        let file = kubeconfig().with_file_name(concat!("sluice-", env!("CARGO_PKG_VERSION"), ".tgz"));
        let (source, folder) = (in_repository("charts/sluice"), file.parent().unwrap());
        helm(&["package", source.to_str().unwrap(), "--destination", folder.to_str().unwrap()]).output();
        file
    });
    &CHART
}

/// The changes to the usual values that the release is known to have.
fn installed() -> MutexGuard<'static, Option<String>> {
    static INSTALLED: Mutex<Option<String>> = Mutex::new(None);
    INSTALLED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Installs or upgrades the release with `changes` to the usual values, unless it is so already.
pub fn install(changes: &[&str]) {
    let wanted = Some(changes.join(","));
    if *installed() != wanted {
        upgrade(chart(), changes);
        *installed() = wanted;
    }
}

pub fn upgrade(chart: &Path, changes: &[&str]) {
    *installed() = None;
    let values = [&VALUES, changes].concat().join(",");
    let flags = ["--install", "--create-namespace", "--set", &values, "--wait", "--timeout=90s"];
    helm(&[&["upgrade", "sluice", chart.to_str().unwrap()], &flags[..]].concat()).output();
    Kubectl::new(kubeconfig()).until("queue/normal", "is served", |queue| queue["status"]["state"] == "Open:Active");
}

pub fn uninstall() {
    *installed() = None;
    helm(&["uninstall", "sluice", "--wait", "--timeout=90s"]).output();
}
