//! The objects in the manual's YAML.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    harness::{
        manifest::{self, merge},
        manual::{Block, Class},
        wait,
    },
    simulation::{Cluster, Kind, NAMESPACE, is_live, name_of, text},
};

pub struct Object {
    origin: String,
    manifest: Value,
}

/// A part of an object is laid over the least that its kind needs.
pub fn objects_in(block: &Block) -> Vec<Object> {
    let Class::Manifest { kind } = block.class() else { return Vec::new() };
    let name = block.to_string().to_lowercase().replace(['/', '.', ':'], "-");
    let object = |document| {
        let written = Value::deserialize(document).unwrap_or_else(|error| panic!("{block}: {error}"));
        let mut manifest = match written["kind"].as_str().or(kind.as_deref()) {
            _ if written["apiVersion"].is_string() => json!({}),
            Some("BatchJob") if written["spec"]["command"].is_string() => manifest::command_job(&name, "true").into(),
            Some("BatchJob") => manifest::job(&name).into(),
            Some("Pod") => manifest::pod(&name).into(),
            Some("Queue") => manifest::queue(&name, json!({})),
            Some("HostGroup") => manifest::host_group(&name, json!({"hosts": ["node*"]})),
            Some("Policy") => manifest::policy(json!({})),
            other => panic!("{block}: cannot complete an object of the kind {other:?}"),
        };
        merge(&mut manifest, written);
        Object { origin: block.to_string(), manifest }
    };
    serde_yaml::Deserializer::from_str(&block.text).map(object).collect()
}

/// Work is judged as it arrives, so the settings that it names go first.
pub fn work_and_settings(objects: Vec<Object>) -> (Vec<Object>, Vec<Object>) {
    objects.into_iter().partition(|object| ["BatchJob", "Job", "Pod"].contains(&text(&object.manifest["kind"])))
}

impl Object {
    /// The API server must accept it with no warning, and the operator find nothing wrong with it.
    pub fn apply(&self, cluster: &Cluster) {
        let Self { origin, manifest } = self;
        let (kind, name) = (text(&manifest["kind"]), name_of(manifest));
        let setting: Option<Kind> = kind.parse().ok().filter(|_| ["Queue", "HostGroup", "Policy"].contains(&kind));
        // Any status that it has is then of this spec.
        if let Some(kind) = setting.filter(|kind| cluster.api.get(*kind, &name).is_object()) {
            cluster.api.delete(kind, &name);
        }
        let user = manifest["spec"]["user"].as_str().unwrap_or("admin");
        let kubectl = cluster.kubectl.in_namespace(manifest["metadata"]["namespace"].as_str().unwrap_or("default"));
        let apply = ["apply", "--validate=strict", "--warnings-as-errors", "--as-group=system:masters", "-f", "-"];
        let outcome = kubectl.as_user(user).run_with_input(&apply, &manifest.to_string());
        assert!(outcome.succeeded(), "{origin}: {}", outcome.stderr);
        if let Some(status) = manifest.get("status") {
            let patch = json!({"status": status}).to_string();
            let flags = ["--subresource=status", "--type=merge", "--dry-run=server", "--warnings-as-errors"];
            kubectl.run(&[&["patch", kind, &name, "--patch", &patch], &flags[..]].concat()).output();
        }

        match (setting, kind) {
            (Some(kind), _) => {
                let is_sound = |seen: &Value| seen["status"].is_object() && seen["status"]["problem"].is_null();
                cluster.api.until(kind, &name, &format!("of {origin} has no problem"), is_sound);
            }
            (_, "BatchJob") => {
                let is_under_way = |job: &Value| {
                    ["Starting", "Dependency"].map(Value::from).contains(&job["status"]["reason"])
                        || job["status"]["phase"] == "Pending" && !cluster.pods_of(&name).is_empty()
                };
                cluster.api.until(Kind::BatchJob, &name, &format!("of {origin} is under way"), is_under_way);
            }
            (_, "Pod") if manifest["metadata"]["labels"]["sluice.dev/gang"].is_string() => {
                cluster.await_unscheduled(&name, "GangIncomplete");
            }
            (_, "Pod") => drop(cluster.await_bound(&name)),
            (_, "Job") => {
                let pods = || cluster.api.select(Kind::Pod, "default", &format!("job-name={name}"));
                wait::until(&format!("a pod of {origin} is bound"), pods, |pods| pods.iter().any(is_live));
                // It would replace each pod that the test removes.
                kubectl.run(&["delete", "job", &name]).output();
            }
            (_, "PodTemplate") => {
                let mut profile = manifest.clone();
                profile["metadata"]["namespace"] = NAMESPACE.into();
                cluster.kubectl.in_namespace(NAMESPACE).apply(profile);
            }
            _ => {}
        }
    }
}
