//! LSF's commands, typed into a shell by someone who has only the chart's roles for users.

mod clients;
mod jobs;
mod outages;
mod site;
mod site_indices;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    harness::{
        cli::SLUICE,
        command::{self, Outcome, assert_mentions},
        kubectl::in_repository,
        wait,
    },
    simulation::{Cluster, Kind, NAMESPACE, name_of},
};

/// A shell in a directory that jobs can reach, and in which `sluice lsf-env` has written `lsf/`.
#[derive(Clone)]
struct Shell {
    directory: PathBuf,
    kubeconfig: PathBuf,
}

/// Installs the default profile and the roles, and returns the shell of the user `ana`, and its directory.
fn log_in(cluster: &Cluster) -> (Shell, TempDir) {
    let (kubectl, directory) = (&cluster.kubectl, TempDir::with_prefix("sluice-lsf-").unwrap());
    let home = directory.path();
    kubectl.in_namespace(NAMESPACE).apply(json!({
        "apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "default"},
        "template": {"spec": {
            "securityContext": {"runAsUser": 1000},
            "containers": [{"name": "job", "image": "busybox", "volumeMounts": [{"name": "home", "mountPath": home}]}],
            "volumes": [{"name": "home", "hostPath": {"path": home}}],
        }},
    }));
    let (manifests, roles) = (in_repository("deploy/sluice.yaml"), "app.kubernetes.io/component in (user, cluster)");
    kubectl.run(&["apply", "-f", manifests.to_str().unwrap(), "--selector", roles]).output();
    kubectl.run(&["create", "clusterrolebinding", "ana", "--clusterrole=sluice-cluster", "--user=ana"]).output();
    kubectl.run(&["create", "rolebinding", "ana", "--clusterrole=sluice-user", "--user=ana"]).output();
    for right in [["create", "batchjobs"], ["list", "nodes"]] {
        let has_it = || kubectl.as_user("ana").run(&["auth", "can-i", right[0], right[1]]).succeeded();
        wait::until_eq("ana's right", has_it, true);
    }

    let mut settings = kubectl.run(&["config", "view", "--raw", "--output=json"]).json();
    settings["users"][0]["user"]["as"] = json!("ana");
    let shell = Shell { directory: home.into(), kubeconfig: home.join("kubeconfig") };
    fs::write(&shell.kubeconfig, settings.to_string()).unwrap();
    command::run(shell.command(SLUICE).args(["lsf-env", "lsf"]), "").output();
    (shell, directory)
}

impl Shell {
    fn through(&self, kubeconfig: &Path) -> Self {
        Self { kubeconfig: kubeconfig.into(), ..self.clone() }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.directory).env("KUBECONFIG", &self.kubeconfig).env("USER", "ana");
        command
    }

    fn run(&self, line: &str) -> Outcome {
        command::run(self.command("sh").args(["-c", &format!(". lsf/profile.sh && {line}")]), "")
    }

    /// What a line prints if it succeeds.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        self.run(line).output()
    }

    /// The same, with one space between the words of each line.
    #[track_caller]
    fn words(&self, line: &str) -> String {
        let squeezed = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ") + "\n";
        self.output(line).lines().map(squeezed).collect()
    }

    #[track_caller]
    fn await_words(&self, line: &str, parts: &[&str]) {
        let has_all = |shown: &String| parts.iter().all(|part| shown.contains(part));
        wait::until(&format!("{line} shows {parts:?}"), || self.words(line), has_all);
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, parts: &[&str]) {
        let outcome = self.run(line);
        assert_eq!((outcome.code, &*outcome.stdout), (Some(code), ""), "{outcome:?}");
        assert_mentions(outcome.stderr, parts);
    }

    /// Returns the id, from the one line that suits every client.
    #[track_caller]
    fn submit(&self, line: &str) -> String {
        let Outcome { code, stdout, stderr, .. } = self.run(line);
        assert_eq!((code, &*stderr, stdout.lines().count()), (Some(0), "", 1), "{line}");
        let (id, rest) = stdout.strip_prefix("Job <").and_then(|rest| rest.split_once("> is submitted to ")).unwrap();
        assert!(id.parse::<u64>().is_ok() && rest.contains("queue <") && rest.ends_with(">.\n"), "{stdout}");
        id.into()
    }
}

/// The name of the BatchJob.
#[track_caller]
fn named(cluster: &Cluster, id: &str) -> String {
    let id: u64 = id.parse().unwrap();
    name_of(cluster.api.list(Kind::BatchJob).iter().find(|job| job["status"]["id"] == id).unwrap())
}
