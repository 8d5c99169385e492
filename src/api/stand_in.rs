//! The pods that show autoscalers what waits for hosts. They hold nothing of a job's but its needs.

use k8s_openapi::api::core::v1::Pod;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    keys::{BUSY_TAINT, HOSTNAME_LABEL, QUEUE_LABEL, STAND_IN_LABEL, STAND_IN_SCHEDULER},
    object::Object,
    scalars::{can_be_overcommitted, quantities},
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
/// Sluice keeps its jobs off busy and cordoned hosts whatever they tolerate.
const NEVER_TOLERATED: [&str; 2] = [BUSY_TAINT, "node.kubernetes.io/unschedulable"];

/// A stand-in's pod, but for its name.
pub struct Manifest {
    /// The same for equal pods, in any process.
    pub digest: String,
    spec: Value,
}

impl Manifest {
    pub fn new(stand_in: &StandIn, image: &str) -> Self {
        let asked = || stand_in.requests.iter().filter(|(resource, _)| *resource != Resource::Pods);
        let exact = asked().filter(|(name, _)| !can_be_overcommitted(name.as_str()));
        // A toleration with no key would cover them all.
        let tolerations = stand_in.tolerations.iter().filter(|toleration| {
            toleration
                .key
                .as_deref()
                .is_some_and(|key| !NEVER_TOLERATED.contains(&key) && !TOLERATED_ANYWAY.contains(&key))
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
        let digest = Sha256::digest(json!([spec, stand_in.exclusive, stand_in.gang, stand_in.apart]).to_string());
        let digest = String::from_iter(digest.iter().take(6).map(|byte| format!("{byte:02x}")));

        let away_from = |key: &str, tests: &[Test]| {
            let pods = term(&Selector(tests.iter().map(|test| (key.into(), test.clone())).collect()));
            json!({"labelSelector": pods, "namespaceSelector": {}, "topologyKey": HOSTNAME_LABEL})
        };
        let jobs = || away_from(QUEUE_LABEL, &[Test::Exists]);
        let shunned = match stand_in {
            StandIn { exclusive: true, gang: Some(_), apart: false, .. } => {
                vec![jobs(), away_from(STAND_IN_LABEL, &[Test::Exists, Test::NotIn(vec![digest.clone()])])]
            }
            StandIn { exclusive: true, .. } => vec![jobs(), away_from(STAND_IN_LABEL, &[Test::Exists])],
            StandIn { apart: true, .. } => vec![away_from(STAND_IN_LABEL, &[Test::In(vec![digest.clone()])])],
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

#[cfg(test)]
mod tests {
    use super::*;

    fn plain() -> StandIn {
        let (requests, tolerations, ports, exclusive, gang, apart) = Default::default();
        StandIn { requests, nodes: vec![Selector::default()], tolerations, ports, exclusive, gang, apart }
    }

    #[test]
    fn no_toleration_covers_a_busy_or_cordoned_host() {
        let keys = [None, Some(BUSY_TAINT), Some("node.kubernetes.io/unschedulable"), Some("spot")];
        let tolerations = keys.map(|key| Toleration { key: key.map(Into::into), ..Toleration::default() });
        let manifest = Manifest::new(&StandIn { tolerations: tolerations.to_vec(), ..plain() }, "image");
        assert_eq!(manifest.spec["tolerations"], json!([toleration(&tolerations[3])]));
    }

    #[test]
    fn an_exclusive_gang_shuns_every_stand_in_but_its_own_unless_it_must_spread() {
        let of = |gang, apart| Manifest::new(&StandIn { exclusive: true, gang, apart, ..plain() }, "image");
        let shunned = |manifest: Manifest| {
            let terms = &manifest.spec["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
            terms[1]["labelSelector"]["matchExpressions"].clone()
        };
        let (any, own) = (requirement(STAND_IN_LABEL, &Test::Exists), of(Some(0), false).digest);
        assert_ne!(own, of(Some(1), false).digest);
        assert_eq!(shunned(of(Some(0), false)), json!([any, requirement(STAND_IN_LABEL, &Test::NotIn(vec![own]))]));
        assert_eq!([shunned(of(Some(0), true)), shunned(of(None, false))], [json!([any]), json!([any])]);
    }
}
