//! Nodes, and the taint that Sluice puts on them.

use std::collections::HashSet;

use k8s_openapi::api::core::v1::{ContainerImage, Node, NodeCondition, NodeSpec, Taint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    image::image_name,
    keys::{BUSY_TAINT, CLOSED_ANNOTATION},
    object::{Invalid, Object, time},
    scalars::{Quantities, stated},
};
use crate::model::{
    host::{self, Effect, Host},
    load::LoadIndex,
    names::ImageName,
    resources::Stated,
    time::Time,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    allocatable: Quantities,
    conditions: Vec<NodeCondition>,
    images: Vec<ContainerImage>,
}

pub struct NodeFacts {
    pub host: Host,
    pub images: HashSet<ImageName>,
    /// The kubelet's last report, by the node's own clock.
    pub heartbeat: Option<Time>,
    /// Its kubelet has stopped reporting. One that reports that it is not ready still looks after its pods.
    pub is_silent: bool,
}

pub fn facts(node: &Object<Node>) -> Result<NodeFacts, Invalid> {
    let (spec, status): (NodeSpec, Status) = (node.spec()?, node.status()?);
    let (ours, others): (Vec<_>, Vec<_>) = spec.taints.into_iter().flatten().partition(|taint| taint.key == BUSY_TAINT);
    let ready = status.conditions.iter().find(|condition| condition.type_ == "Ready");
    let taint = |taint: Taint| host::Taint {
        key: taint.key,
        value: taint.value.unwrap_or_default(),
        effect: taint.effect.parse().unwrap_or(Effect::NoSchedule),
    };
    let index = |taint: &Taint| taint.value.as_deref().and_then(|index| index.parse().ok()).unwrap_or(LoadIndex::R15s);
    let host = Host {
        name: node.name().into(),
        labels: node.metadata.labels.clone().unwrap_or_default(),
        allocatable: stated(&status.allocatable).into_iter().collect(),
        taints: others.into_iter().map(taint).collect(),
        busy_taint: ours.first().map(index),
        ready: ready.is_some_and(|condition| condition.status == "True") && node.metadata.deletion_timestamp.is_none(),
        cordoned: spec.unschedulable.unwrap_or(false),
        closed: node.annotation(CLOSED_ANNOTATION).map(Into::into),
    };
    let heartbeat = ready.and_then(|condition| condition.last_heartbeat_time.as_ref()).map(time);
    let images = status.images.iter().flat_map(|image| &image.names).flatten().map(|name| image_name(name)).collect();
    Ok(NodeFacts { host, images, heartbeat, is_silent: ready.is_some_and(|condition| condition.status == "Unknown") })
}

/// With the amounts that are 0, which a [`Host`] does not tell from those that are absent.
pub fn allocatable(node: &Object<Node>) -> Result<Stated, Invalid> {
    Ok(stated(&node.status::<Status>()?.allocatable))
}

/// The merge patch that leaves a node with Sluice's taint for `index`, or without it, unless it is so already.
///
/// Taints are replaced as one list, so the patch names the node's version, and fails if anyone else has written since.
pub fn taint_patch(node: &Object<Node>, index: Option<LoadIndex>) -> Result<Option<Value>, Invalid> {
    let present = node.spec::<NodeSpec>()?.taints.unwrap_or_default();
    let (ours, mut taints): (Vec<_>, Vec<_>) = present.into_iter().partition(|taint| taint.key == BUSY_TAINT);
    let wanted = index.map(|index| Taint {
        key: BUSY_TAINT.into(),
        value: Some(index.to_string()),
        effect: "NoSchedule".into(),
        time_added: None,
    });
    if ours == wanted.as_slice() {
        return Ok(None);
    }
    taints.extend(wanted);
    Ok(Some(json!({"metadata": {"resourceVersion": node.metadata.resource_version}, "spec": {"taints": taints}})))
}
