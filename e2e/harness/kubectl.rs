//! `kubectl`, as a given user in a given namespace.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use serde_json::Value;

use super::{
    command::{self, Outcome},
    wait,
};

/// The path of `relative` in the repository.
pub fn in_repository(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The path of one of the programs that `e2e/cluster install` fetches.
pub fn tool(name: &str) -> PathBuf {
    static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
        command::run(Command::new(in_repository("e2e/cluster")).arg("tools"), "").output().trim().into()
    });
    TOOLS.join(name)
}

#[derive(Clone)]
pub struct Kubectl {
    kubeconfig: PathBuf,
    namespace: String,
    user: Option<String>,
}

impl Kubectl {
    /// Acts as the kubeconfig's own user, in the namespace `default`.
    pub fn new(kubeconfig: impl Into<PathBuf>) -> Self {
        Self { kubeconfig: kubeconfig.into(), namespace: "default".into(), user: None }
    }

    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    pub fn as_user(&self, user: &str) -> Self {
        Self { user: Some(user.into()), ..self.clone() }
    }

    pub fn in_namespace(&self, namespace: &str) -> Self {
        Self { namespace: namespace.into(), ..self.clone() }
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Outcome {
        let mut kubectl = Command::new(tool("kubectl"));
        kubectl.arg("--kubeconfig").arg(&self.kubeconfig);
        // The default cache is keyed by address, which a later cluster may reuse.
        kubectl.arg("--cache-dir").arg(self.kubeconfig.with_file_name("kubectl-cache"));
        kubectl.args(["--namespace", &self.namespace]);
        kubectl.args(self.user.iter().flat_map(|user| ["--as", user]));
        command::run(kubectl.args(args), input)
    }

    pub fn try_apply(&self, manifest: impl Into<Value>) -> Outcome {
        self.run_with_input(&["apply", "-f", "-"], &manifest.into().to_string())
    }

    #[track_caller]
    pub fn apply(&self, manifest: impl Into<Value>) {
        self.try_apply(manifest).output();
    }

    /// Why the server refuses to create `manifest`. A new admission policy takes a moment, so this asks until it does.
    #[track_caller]
    pub fn refusal_of(&self, manifest: impl Into<Value>) -> String {
        let manifest = manifest.into().to_string();
        let attempt = || self.run_with_input(&["create", "--dry-run=server", "-f", "-"], &manifest);
        wait::until(&format!("{manifest} is refused"), attempt, |outcome| !outcome.succeeded()).refusal()
    }

    /// Sends a JSON merge patch to `object`, which is written `KIND/NAME`.
    pub fn try_patch(&self, object: &str, patch: Value) -> Outcome {
        self.run(&["patch", object, "--type=merge", "--patch", &patch.to_string()])
    }

    /// Reads `KIND/NAME`; null if there is no such object.
    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        let output = self.run(&["get", object, "--ignore-not-found", "--output=json"]).output();
        if output.is_empty() { Value::Null } else { serde_json::from_str(&output).unwrap() }
    }

    /// The objects of `kind` whose labels match `selector`, which may be empty.
    #[track_caller]
    pub fn list(&self, kind: &str, selector: &str) -> Vec<Value> {
        let mut list = self.run(&["get", kind, "--selector", selector, "--output=json"]).json();
        serde_json::from_value(list["items"].take()).unwrap()
    }

    /// Reads `KIND/NAME` until `holds` accepts it; `what` completes "until KIND/NAME …".
    #[track_caller]
    pub fn until(&self, object: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait::until(&format!("{object} {what}"), || self.get(object), holds)
    }
}
