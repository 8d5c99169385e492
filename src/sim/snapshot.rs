//! Turns a live cluster's objects into the inputs of a replay. Nothing that a job runs or knows is kept.

mod jobs;
mod pods;

use k8s_openapi::api::core::v1::{Node, NodeSpec};
use kube::Resource;
use serde_json::{Value, json};

pub use self::{
    jobs::JobFacts,
    pods::{PodTrace, Pods},
};
use crate::{
    api::{
        keys::{BUSY_TAINT, CLOSED_ANNOTATION},
        node,
        object::{Invalid, Object},
        scalars::quantities,
    },
    model::host::Host,
};

/// A Queue, a HostGroup or the Policy, with only its name and spec.
pub fn manifest<K: Resource<DynamicType = ()>>(object: &Object<K>) -> Result<Value, Invalid> {
    let mut spec: serde_json::Map<String, Value> = object.spec()?;
    // Users' uids play no part in scheduling.
    spec.remove("accounts");
    Ok(
        json!({"apiVersion": K::api_version(&()), "kind": K::kind(&()), "metadata": {"name": object.name()}, "spec": spec}),
    )
}

/// With the room that other schedulers' pods leave, and the CPUs that it offers to batch work.
pub fn node(node: &Object<Node>, pods: &Pods) -> Result<(Value, f64), Invalid> {
    let (host, spec): (Host, NodeSpec) = (node::facts(node)?.host, node.spec()?);
    let taken = pods.taken_on(&host.name);
    let left = |(resource, amount): (_, i64)| {
        let left = amount.saturating_sub(taken.get(&resource)).max(0);
        (resource, left)
    };
    let room = Vec::from_iter(node::allocatable(node)?.into_iter().map(left));
    let cpus = (host.allocatable.cpus() - taken.cpus()).max(0.0);
    let taints = Vec::from_iter(spec.taints.into_iter().flatten().filter(|taint| taint.key != BUSY_TAINT));
    let mut manifest = json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": host.name, "labels": host.labels},
        "spec": NodeSpec {
            taints: Some(taints).filter(|taints| !taints.is_empty()),
            unschedulable: spec.unschedulable,
            ..NodeSpec::default()
        },
        "status": {
            "allocatable": quantities(room),
            "conditions": [{"type": "Ready", "status": if host.ready { "True" } else { "False" }}],
        },
    });
    if let Some(comment) = &host.closed {
        manifest["metadata"]["annotations"] = json!({CLOSED_ANNOTATION: comment});
    }
    Ok((manifest, if host.takes_batch_work() { cpus } else { 0.0 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_of_which_a_node_has_none_is_kept() {
        let allocatable = json!({"cpu": "2", "a.io/gpu": "0"});
        let seen = json!({"metadata": {"name": "a"}, "status": {"allocatable": allocatable}}).to_string();
        let (manifest, _) = node(&serde_json::from_str(&seen).unwrap(), &Pods::default()).unwrap();
        assert_eq!(manifest["status"]["allocatable"], allocatable);
    }
}
