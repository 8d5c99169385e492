//! The parts of a pod's spec that bear on scheduling. Decoding no more than these keeps the pod watch cheap.

use k8s_openapi::api::core::v1::{
    Affinity, PersistentVolumeClaimVolumeSource, PodOS, PodSchedulingGate, Toleration, TopologySpreadConstraint,
};
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    api::scalars::Quantities,
    model::{constraints::Protocol, selector::Labels},
};

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PodSpec {
    pub(super) node_name: Option<String>,
    pub(super) scheduler_name: String,
    pub(super) priority: i32,
    pub(super) containers: Vec<Container>,
    pub(super) init_containers: Vec<Container>,
    pub(super) resources: Requirements,
    pub(super) overhead: Quantities,
    pub(super) node_selector: Labels,
    pub(super) affinity: Affinity,
    pub(super) tolerations: Vec<Toleration>,
    pub(super) topology_spread_constraints: Vec<TopologySpreadConstraint>,
    pub(super) scheduling_gates: Vec<PodSchedulingGate>,
    pub(super) resource_claims: Vec<IgnoredAny>,
    pub(super) volumes: Vec<Volume>,
    pub(super) os: Option<PodOS>,
    pub(super) host_network: bool,
    pub(super) restart_policy: String,
    pub(super) termination_grace_period_seconds: i64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Container {
    pub name: String,
    pub image: String,
    pub resources: Requirements,
    pub ports: Vec<Port>,
    pub restart_policy: String,
    pub liveness_probe: Option<IgnoredAny>,
    pub startup_probe: Option<IgnoredAny>,
}

impl Container {
    /// Of an init container: whether it goes on running beside the others.
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Requirements {
    pub requests: Quantities,
    pub limits: Quantities,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Port {
    pub name: String,
    pub container_port: u16,
    pub host_port: u16,
    #[serde(rename = "hostIP")]
    pub host_ip: String,
    pub protocol: Protocol,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Volume {
    pub name: String,
    pub persistent_volume_claim: Option<PersistentVolumeClaimVolumeSource>,
    pub ephemeral: Option<IgnoredAny>,
}

impl PodSpec {
    pub(super) fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.init_containers.iter().chain(&self.containers)
    }
}
