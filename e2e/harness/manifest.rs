//! Manifests, built as JSON so that a test can also write what the schema forbids.

use serde_json::{Value, json};

const API_VERSION: &str = "sluice.dev/v1alpha1";

pub fn queue(name: &str, spec: Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": "Queue", "metadata": {"name": name}, "spec": spec})
}

pub fn host_group(name: &str, spec: Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": "HostGroup", "metadata": {"name": name}, "spec": spec})
}

pub fn policy(spec: Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": "Policy", "metadata": {"name": "cluster"}, "spec": spec})
}

/// A BatchJob with one container that states no resources.
pub fn job(name: &str) -> Workload {
    let spec = json!({"template": {"spec": {"containers": [container("main", json!({}))]}}});
    let manifest = json!({"apiVersion": API_VERSION, "kind": "BatchJob", "metadata": {"name": name}, "spec": spec});
    Workload { manifest, pod_spec: "/spec/template/spec" }
}

/// A BatchJob that runs a shell command for the administrator.
pub fn command_job(name: &str, command: &str) -> Workload {
    job(name).spec(json!({"template": null, "user": "admin", "command": command}))
}

/// A pod that is not a BatchJob's, but asks Sluice to schedule it.
pub fn pod(name: &str) -> Workload {
    let containers = [container("main", json!({}))];
    let spec = json!({"schedulerName": "sluice", "restartPolicy": "Never", "containers": containers});
    let manifest = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec});
    Workload { manifest, pod_spec: "/spec" }
}

pub fn container(name: &str, requests: Value) -> Value {
    json!({"name": name, "image": "busybox", "imagePullPolicy": "IfNotPresent", "resources": {"requests": requests}})
}

/// A BatchJob or a pod.
#[derive(Clone)]
#[must_use]
pub struct Workload {
    manifest: Value,
    /// The JSON pointer to its pod spec.
    pod_spec: &'static str,
}

impl Workload {
    pub fn queue(self, queue: &str) -> Self {
        if self.manifest["kind"] == "Pod" {
            self.label("sluice.dev/queue", queue)
        } else {
            self.spec(json!({"queue": queue}))
        }
    }

    pub fn label(self, key: &str, value: &str) -> Self {
        self.metadata(json!({"labels": {key: value}}))
    }

    pub fn cpu(self, amount: &str) -> Self {
        self.requests(json!({"cpu": amount}))
    }

    pub fn memory(self, amount: &str) -> Self {
        self.requests(json!({"memory": amount}))
    }

    pub fn requests(self, requests: Value) -> Self {
        self.container(json!({"resources": {"requests": requests}}))
    }

    pub fn limits(self, limits: Value) -> Self {
        self.container(json!({"resources": {"limits": limits}}))
    }

    pub fn on_host(self, name: &str) -> Self {
        self.pod_spec(json!({"nodeSelector": {"kubernetes.io/hostname": name}}))
    }

    /// Runs `script` with `sh`.
    pub fn script(self, script: &str) -> Self {
        self.container(json!({"command": ["sh", "-c", script]}))
    }

    /// Gives a job a master, which makes its template the worker.
    pub fn master(self, requests: Value) -> Self {
        self.spec(json!({"master": {"template": {"spec": {"containers": [container("main", requests)]}}}}))
    }

    /// Leaves a job with its master alone.
    pub fn without_worker(self) -> Self {
        self.spec(json!({"template": null}))
    }

    pub fn metadata(self, patch: Value) -> Self {
        self.merged("/metadata", patch)
    }

    pub fn spec(self, patch: Value) -> Self {
        self.merged("/spec", patch)
    }

    pub fn pod_spec(self, patch: Value) -> Self {
        let pointer = self.pod_spec;
        self.merged(pointer, patch)
    }

    /// Changes the first container.
    pub fn container(self, patch: Value) -> Self {
        let pointer = format!("{}/containers/0", self.pod_spec);
        self.merged(&pointer, patch)
    }

    fn merged(mut self, pointer: &str, patch: Value) -> Self {
        merge(self.manifest.pointer_mut(pointer).unwrap(), patch);
        self
    }
}

impl From<Workload> for Value {
    fn from(workload: Workload) -> Self {
        workload.manifest
    }
}

/// Applies a JSON merge patch: objects merge, null removes, and anything else replaces.
pub fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() {
                    target.remove(&key);
                } else {
                    merge(target.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (target, patch) => *target = patch,
    }
}
