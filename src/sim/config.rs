//! The manifests that a replay goes by.

mod files;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, bail, ensure};
use k8s_openapi::api::core::v1::Node;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    api::{
        host_group::HostGroupSpec,
        node,
        object::{Object, decode},
        policy::{POLICY_NAME, PolicySpec},
        queue::QueueSpec,
    },
    model::{
        host::{Host, HostGroup},
        names::QueueName,
        policy::Policy,
        queue::Queue,
    },
};

const LARGEST: usize = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Config {
    objects: Vec<Value>,
    pub(super) queues: Vec<Queue>,
    pub(super) default_queue: Option<QueueName>,
    pub(super) groups: Vec<HostGroup>,
    pub(super) policy: Policy,
    pub(super) nodes: Vec<Host>,
    /// The kinds of object that play no part in a replay.
    pub(super) other_kinds: BTreeSet<String>,
}

impl Config {
    pub fn parse(yaml: &str) -> anyhow::Result<Self> {
        ensure!(yaml.len() <= LARGEST, "a configuration may have at most {} MiB", LARGEST >> 20);
        let (mut config, mut seen) = (Self::default(), HashSet::new());
        for (number, object) in (1..).zip(objects(yaml)?) {
            let (Some(kind), Some(name)) = (object["kind"].as_str(), object["metadata"]["name"].as_str()) else {
                bail!("object {number} is not a manifest: it needs a kind and a metadata.name");
            };
            let is_used = config.add(kind, name, &object).with_context(|| format!("{kind} {name}"))?;
            if is_used {
                ensure!(seen.insert((kind.to_owned(), name.to_owned())), "{kind} {name} is there twice");
                config.objects.push(object);
            }
        }
        Ok(config)
    }

    /// Its Queues, HostGroups, Policy and Nodes, as they were written.
    pub fn objects(&self) -> &[Value] {
        &self.objects
    }

    fn add(&mut self, kind: &str, name: &str, object: &Value) -> anyhow::Result<bool> {
        let is_ours = object["apiVersion"].as_str().is_none_or(|version| version.starts_with("sluice.dev/"));
        match kind {
            "Queue" if is_ours => {
                let spec: QueueSpec = spec(object)?;
                self.default_queue = (spec.default == Some(true)).then(|| name.into()).or(self.default_queue.take());
                self.queues.push(spec.to_model(name.into()));
            }
            "HostGroup" if is_ours => self.groups.push(spec::<HostGroupSpec>(object)?.to_model(name.into())?),
            "Policy" if is_ours => {
                ensure!(name == POLICY_NAME, "there is one Policy, named {POLICY_NAME}");
                self.policy = spec::<PolicySpec>(object)?.to_model()?;
            }
            "Node" => self.nodes.push(host(object.clone())?),
            _ => {
                ensure!(!is_ours || kind == "BatchJob", "the kinds are Queue, HostGroup, Policy and Node");
                self.other_kinds.insert(kind.into());
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Each document, or each item of one that is a list.
fn objects(yaml: &str) -> anyhow::Result<Vec<Value>> {
    let mut objects = Vec::new();
    for document in serde_yaml::Deserializer::from_str(yaml) {
        let mut document = serde_yaml::Value::deserialize(document)?;
        document.apply_merge()?;
        let mut object = serde_json::to_value(document)?;
        match object.get_mut("items") {
            Some(Value::Array(items)) => objects.append(items),
            _ => objects.extend(Some(object).filter(|object| !object.is_null())),
        }
    }
    Ok(objects)
}

/// A slip of the pen is refused, as `kubectl apply` would refuse it.
fn spec<T: DeserializeOwned + Serialize>(object: &Value) -> anyhow::Result<T> {
    let stated = object.get("spec").filter(|spec| !spec.is_null()).cloned().unwrap_or(json!({}));
    let spec: T = decode("spec", &stated.to_string())?;
    let understood = json!({"apiVersion": 0, "kind": 0, "metadata": 0, "status": 0, "spec": spec});
    match unknown_field(object, &understood) {
        Some(path) => bail!("{} is not a known field", path.trim_start_matches('.')),
        None => Ok(spec),
    }
}

fn unknown_field(stated: &Value, understood: &Value) -> Option<String> {
    match (stated, understood) {
        (Value::Object(stated), Value::Object(understood)) => stated.iter().find_map(|(key, value)| {
            let rest = match understood.get(key) {
                Some(understood) => unknown_field(value, understood),
                None => (!value.is_null()).then(String::new),
            };
            rest.map(|rest| format!(".{key}{rest}"))
        }),
        (Value::Array(stated), Value::Array(understood)) => (stated.iter().zip(understood).enumerate())
            .find_map(|(at, (one, other))| Some(format!("[{at}]{}", unknown_field(one, other)?))),
        _ => None,
    }
}

/// A node that was written by hand need not say that it is ready, and may give its size as its capacity.
fn host(mut node: Value) -> anyhow::Result<Host> {
    let is_written_by_hand = node["status"]["conditions"].is_null();
    if let Some(Value::Object(status)) = node.get_mut("status")
        && let Some(capacity) = status.remove("capacity")
    {
        status.entry("allocatable").or_insert(capacity);
    }
    let host = node::facts(&decode::<Object<Node>>("node", &node.to_string())?)?.host;
    Ok(Host { ready: host.ready || is_written_by_hand, busy_taint: None, ..host })
}
