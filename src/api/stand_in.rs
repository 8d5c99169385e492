//! The pods that show autoscalers what waits for hosts. They hold nothing of a job's but its needs.

use k8s_openapi::api::core::v1::Pod;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    keys::{BUSY_TAINT, HOSTNAME_LABEL, QUEUE_LABEL, STAND_IN_LABEL, STAND_IN_SCHEDULER},
    object::Object,
    scalars::quantities,
};
use crate::model::{
    constraints::{HostPort, Toleration},
    resources::Resource,
    selector::{Selector, Test},
    stand_in::StandIn,
};

const UNSCHEDULABLE: &str = "Unschedulable";
/// The API server gives every pod tolerations for these, so a job's are the same before and after its dry run.
const TOLERATED_ANYWAY: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

/// A stand-in's pod, but for its name.
pub struct Manifest {
    /// The same for equal pods, in any process.
    pub digest: String,
    spec: Value,
}

impl Manifest {
    pub fn new(stand_in: &StandIn, image: &str) -> Self {
        let asked = || stand_in.requests.iter().filter(|(resource, _)| *resource != Resource::Pods);
        // Devices and huge pages cannot be overcommitted, so their limits must equal their requests.
        let exact = asked().filter(|(name, _)| !matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage"));
        // Sluice keeps its jobs off a busy host whatever they tolerate.
        let tolerations = stand_in.tolerations.iter().filter(|toleration| {
            toleration.key.as_deref().is_none_or(|key| key != BUSY_TAINT && !TOLERATED_ANYWAY.contains(&key))
        });
        let mut spec = json!({
            "schedulerName": STAND_IN_SCHEDULER,
            "restartPolicy": "Never",
            "automountServiceAccountToken": false,
            "enableServiceLinks": false,
            "securityContext": {"runAsNonRoot": true, "runAsUser": 65532, "seccompProfile": {"type": "RuntimeDefault"}},
            "tolerations": Vec::from_iter(tolerations.map(toleration)),
            "containers": [{
                "name": "stand-in",
                "command": ["sluice", "--version"],
                "resources": {"requests": quantities(asked()), "limits": quantities(exact)},
                "ports": Vec::from_iter(stand_in.ports.iter().map(port)),
                "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
            }],
        });
        if !stand_in.nodes.contains(&Selector::default()) {
            let terms = json!({"nodeSelectorTerms": Vec::from_iter(stand_in.nodes.iter().map(term))});
            spec["affinity"]["nodeAffinity"] = json!({"requiredDuringSchedulingIgnoredDuringExecution": terms});
        }
        let digest = Sha256::digest(json!([spec, stand_in.exclusive, stand_in.gang]).to_string());
        let digest = String::from_iter(digest.iter().take(6).map(|byte| format!("{byte:02x}")));

        let away_from = |test: Value| {
            let pods = json!({"matchExpressions": [test]});
            json!({"labelSelector": pods, "namespaceSelector": {}, "topologyKey": HOSTNAME_LABEL})
        };
        let shunned = match stand_in {
            StandIn { exclusive: true, .. } => {
                Vec::from([QUEUE_LABEL, STAND_IN_LABEL].map(|key| away_from(requirement(key, &Test::Exists))))
            }
            StandIn { gang: Some(_), .. } => {
                vec![away_from(requirement(STAND_IN_LABEL, &Test::In(vec![digest.clone()])))]
            }
            _ => Vec::new(),
        };
        if !shunned.is_empty() {
            spec["affinity"]["podAntiAffinity"] = json!({"requiredDuringSchedulingIgnoredDuringExecution": shunned});
        }
        // It is never pulled, so an upgrade need not replace the pod.
        spec["containers"][0]["image"] = image.into();
        Self { digest, spec }
    }

    pub fn name(&self, number: usize) -> String {
        format!("{STAND_IN_SCHEDULER}-{}-{number}", self.digest)
    }

    pub fn pod(&self, name: &str) -> Value {
        let metadata = json!({"name": name, "labels": {STAND_IN_LABEL: self.digest}});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": self.spec})
    }
}

/// How far a stand-in's pod has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A pod cannot be created with a status.
    Unmarked,
    Marked,
    /// Someone has given it a node.
    Bound,
}

impl Stage {
    /// `None` for any other pod of the operator's namespace.
    pub fn of(pod: &Object<Pod>) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Spec {
            scheduler_name: String,
            node_name: Option<String>,
        }
        pod.label(STAND_IN_LABEL)?;
        let spec = pod.spec().ok().filter(|spec: &Spec| spec.scheduler_name == STAND_IN_SCHEDULER)?;
        let status: Value = pod.status().unwrap_or_default();
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        Some(match spec.node_name {
            Some(_) => Self::Bound,
            None if conditions.any(|condition| condition["reason"] == UNSCHEDULABLE) => Self::Marked,
            None => Self::Unmarked,
        })
    }
}

/// The patch of its status that autoscalers look for.
pub fn mark(now: Value) -> Value {
    let condition = json!({
        "type": "PodScheduled", "status": "False", "reason": UNSCHEDULABLE, "lastTransitionTime": now,
        "message": "it stands for batch work that waits for hosts, and will never run",
    });
    json!({"status": {"conditions": [condition]}})
}

fn term(Selector(tests): &Selector) -> Value {
    json!({"matchExpressions": Vec::from_iter(tests.iter().map(|(key, test)| requirement(key, test)))})
}

fn requirement(key: &str, test: &Test) -> Value {
    let (operator, values) = match test {
        Test::In(values) => ("In", values.clone()),
        Test::NotIn(values) => ("NotIn", values.clone()),
        Test::Exists => ("Exists", Vec::new()),
        Test::Absent => ("DoesNotExist", Vec::new()),
        Test::Above(bound) => ("Gt", vec![bound.to_string()]),
        Test::Below(bound) => ("Lt", vec![bound.to_string()]),
    };
    json!({"key": key, "operator": operator, "values": values})
}

fn toleration(Toleration { key, value, effect }: &Toleration) -> Value {
    let operator = if value.is_some() { "Equal" } else { "Exists" };
    json!({"key": key, "operator": operator, "value": value, "effect": effect.map(<&str>::from)})
}

fn port(HostPort { number, protocol, address }: &HostPort) -> Value {
    json!({"containerPort": number, "hostPort": number, "protocol": protocol, "hostIP": address})
}
