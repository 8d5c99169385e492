//! Someone who holds only the user's roles, and types LSF's commands in a directory.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use crate::{
    harness::{
        cli::SLUICE,
        command::{self, Outcome},
        kubectl::Kubectl,
        manifest, wait,
    },
    release,
    site::Site,
};

/// The value of `$TOKEN` wherever a command is typed. Kubernetes would rewrite it.
pub const TOKEN: &str = "a$$b $(LSB_JOBID) $$(HOME)";

pub struct Submitter {
    pub kubectl: Kubectl,
    kubeconfig: PathBuf,
    pub directory: PathBuf,
}

impl Submitter {
    pub fn new(site: &Site, user: &str, directory: &Path) -> Self {
        for (kind, role) in [("rolebinding", "sluice-user"), ("clusterrolebinding", "sluice-cluster")] {
            site.kubectl.run(&["create", kind, user, "--clusterrole", role, "--user", user]).output();
        }
        let kubectl = site.kubectl.as_user(user);
        for (verb, kind) in [("create", "batchjobs.sluice.dev"), ("list", "nodes")] {
            let may = || kubectl.run(&["auth", "can-i", verb, kind]).succeeded();
            wait::until_eq(&format!("{user}'s right to {verb} {kind}"), may, true);
        }
        Self { kubectl, kubeconfig: site.kubeconfig_of(user), directory: directory.into() }
    }

    pub fn run(&self, words: &[&str]) -> Outcome {
        self.run_with_input(words, "")
    }

    pub fn run_with_input(&self, words: &[&str], input: &str) -> Outcome {
        let mut sluice = Command::new(SLUICE);
        sluice.args(words).current_dir(&self.directory).env_clear();
        command::run(sluice.env("KUBECONFIG", &self.kubeconfig).env("TOKEN", TOKEN), input)
    }

    /// Submits a script to the profile `shared`. Each of the `options` is one word.
    #[track_caller]
    pub fn submit(&self, options: &str, script: &str) -> Submitted {
        let words = Vec::from_iter(["bsub", "-app", "shared"].into_iter().chain(options.split_whitespace()));
        self.job_of(&self.run_with_input(&words, script).output())
    }

    /// The job that bsub's `reply` names.
    #[track_caller]
    pub fn job_of(&self, reply: &str) -> Submitted {
        let id = reply.split(['<', '>']).nth(1).unwrap();
        let only_it = format!("--field-selector=status.id={id}");
        let name = self.kubectl.run(&["get", "batchjobs", &only_it, "--output=jsonpath={.items[0].metadata.name}"]);
        Submitted { id: id.into(), name: name.output() }
    }

    #[track_caller]
    pub fn long_form(&self, job: &Submitted) -> String {
        self.run(&["bjobs", "-l", &job.id]).output()
    }

    /// Empty if there is no such file.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.directory.join(file)).unwrap_or_default()
    }
}

pub struct Submitted {
    pub id: String,
    pub name: String,
}

/// Makes a directory that anyone may write, and `shared`: the chart's profile with that directory mounted.
pub fn share_directory(site: &Site) -> PathBuf {
    let directory = release::kubeconfig().with_file_name(&site.namespace);
    fs::create_dir(&directory).unwrap();
    fs::set_permissions(&directory, fs::Permissions::from_mode(0o777)).unwrap();

    let kubectl = site.kubectl.in_namespace(release::NAMESPACE);
    let mut profile = kubectl.get("podtemplate/default");
    profile["metadata"] = json!({"name": "shared"});
    let spec = &mut profile["template"]["spec"];
    spec["volumes"] = json!([{"name": "work", "hostPath": {"path": directory}}]);
    spec["containers"][0]["volumeMounts"] = json!([{"name": "work", "mountPath": directory}]);
    kubectl.apply(profile);
    directory
}

/// Returns once the operator has read the Policy, which a licence of a new name shows.
pub fn set_policy(site: &Site, mut spec: Value) {
    let marker = format!("marker{:08x}", uuid::Uuid::new_v4().as_fields().0);
    spec["licences"] = json!({&marker: {"tokens": 1}});
    site.kubectl.apply(manifest::policy(spec));
    site.kubectl
        .until("policies.sluice.dev/cluster", "is read", |seen| seen["status"]["licences"][&marker].is_object());
}
