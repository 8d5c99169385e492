//! The manifests that a replay goes by.

mod files;
mod lines;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{anyhow, bail, ensure};
use k8s_openapi::api::core::v1::Node;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    api::{
        host_group::HostGroupSpec,
        node,
        object::{Invalid, Object, decode},
        policy::{POLICY_NAME, PolicySpec},
        queue::QueueSpec,
    },
    model::{
        host::{Host, HostGroup},
        names::{HostName, QueueName},
        policy::Policy,
        queue::Queue,
        resources::{Resource, Stated},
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
    pub(super) stated: StatedRoom,
    /// The kinds of object that play no part in a replay.
    pub(super) other_kinds: BTreeSet<String>,
}

/// What each node says that it has. A replay fills in what is left open, but an amount of 0 stands.
#[derive(Clone, Debug, Default)]
pub(super) struct StatedRoom(BTreeMap<HostName, Stated>);

impl StatedRoom {
    pub(super) fn has(&self, host: &HostName, resource: &Resource) -> bool {
        self.0.get(host).is_some_and(|stated| stated.contains_key(resource))
    }
}

impl Config {
    pub fn parse(yaml: &str) -> anyhow::Result<Self> {
        ensure!(yaml.len() <= LARGEST, "a configuration may have at most {} MiB", LARGEST >> 20);
        let (mut config, mut seen) = (Self::default(), HashSet::new());
        for Written { document, prefix, object } in objects(yaml)? {
            let place = |field: &str| {
                let line = lines::line_of(yaml, document, &format!("{prefix}.{field}"));
                line.map(|line| format!("line {line}: ")).unwrap_or_default()
            };
            let (Some(kind), Some(name)) = (object["kind"].as_str(), object["metadata"]["name"].as_str()) else {
                bail!("{}this is not a manifest: it needs a kind and a metadata.name", place(""));
            };
            let is_used = config.add(kind, name, &object);
            if is_used.map_err(|invalid| anyhow!("{}{kind} {name}: {invalid}", place(&invalid.field)))? {
                let is_new = seen.insert((kind.to_owned(), name.to_owned()));
                ensure!(is_new, "{}{kind} {name} is there twice", place("metadata.name"));
                config.objects.push(object);
            }
        }
        Ok(config)
    }

    /// Its Queues, HostGroups, Policy and Nodes, as they were written.
    pub fn objects(&self) -> &[Value] {
        &self.objects
    }

    fn add(&mut self, kind: &str, name: &str, object: &Value) -> Result<bool, Invalid> {
        let is_ours = object["apiVersion"].as_str().is_none_or(|version| version.starts_with("sluice.dev/"));
        match kind {
            "Queue" if is_ours => {
                check_name(name)?;
                let spec: QueueSpec = spec(object)?;
                self.default_queue = (spec.default == Some(true)).then(|| name.into()).or(self.default_queue.take());
                self.queues.push(spec.to_model(name.into()));
            }
            "HostGroup" if is_ours => self.groups.push(spec::<HostGroupSpec>(object)?.to_model(name.into())?),
            "Policy" if is_ours && name != POLICY_NAME => {
                return Err(Invalid::new("metadata.name", format!("there is one Policy, named {POLICY_NAME}")));
            }
            "Policy" if is_ours => self.policy = spec::<PolicySpec>(object)?.to_model()?,
            "Node" => {
                let (host, stated) = host(object.clone())?;
                self.stated.0.insert(host.name.clone(), stated);
                self.nodes.push(host);
            }
            _ if is_ours && kind != "BatchJob" => {
                return Err(Invalid::new("kind", "it must be Queue, HostGroup, Policy or Node"));
            }
            _ => {
                self.other_kinds.insert(kind.into());
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A document, or an item of one that is a list.
struct Written {
    document: usize,
    /// The path to it within its document.
    prefix: String,
    object: Value,
}

fn objects(yaml: &str) -> anyhow::Result<Vec<Written>> {
    let mut objects = Vec::new();
    for (document, text) in serde_yaml::Deserializer::from_str(yaml).enumerate() {
        let mut whole = serde_yaml::Value::deserialize(text)?;
        whole.apply_merge()?;
        let mut object = serde_json::to_value(whole)?;
        if let Some(Value::Array(items)) = object.get_mut("items") {
            let item = |(at, object)| Written { document, prefix: format!("items[{at}]"), object };
            objects.extend(items.drain(..).enumerate().map(item));
        } else if !object.is_null() {
            objects.push(Written { document, prefix: String::new(), object });
        }
    }
    Ok(objects)
}

/// A trace's queues are named as Kubernetes would have them, so any other name would get no job.
fn check_name(name: &str) -> Result<(), Invalid> {
    let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c));
    let advice = "it may have only small letters, digits, - and . (LSF's Big_Mem is big-mem)";
    if is_plain { Ok(()) } else { Err(Invalid::new("metadata.name", advice)) }
}

fn spec<T: DeserializeOwned + Serialize>(object: &Value) -> Result<T, Invalid> {
    let stated = object.get("spec").filter(|spec| !spec.is_null()).cloned().unwrap_or(json!({}));
    let spec: T = decode("spec", &stated.to_string())?;
    check_fields(object, &json!({"apiVersion": 0, "kind": 0, "metadata": 0, "status": 0, "spec": spec}))?;
    Ok(spec)
}

/// A slip of the pen is refused, as `kubectl apply` would refuse it.
fn check_fields(stated: &Value, understood: &Value) -> Result<(), Invalid> {
    unknown_field(stated, understood).map_or(Ok(()), |path| Err(Invalid::new(&path[1..], "there is no such field")))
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
fn host(mut node: Value) -> Result<(Host, Stated), Invalid> {
    let is_written_by_hand = node["status"]["conditions"].is_null();
    if is_written_by_hand && node["metadata"]["uid"].is_null() {
        let understood = json!({
            "apiVersion": 0,
            "kind": 0,
            "metadata": {"name": 0, "labels": 0, "annotations": 0},
            "spec": {"taints": [], "unschedulable": 0},
            "status": {"allocatable": 0, "capacity": 0},
        });
        check_fields(&node, &understood)?;
    }
    if let Some(Value::Object(status)) = node.get_mut("status")
        && let Some(capacity) = status.remove("capacity")
    {
        status.entry("allocatable").or_insert(capacity);
    }
    let node = decode::<Object<Node>>("node", &node.to_string())?;
    let host = node::facts(&node)?.host;
    Ok((Host { ready: host.ready || is_written_by_hand, busy_taint: None, ..host }, node::allocatable(&node)?))
}
