//! What a pod needs before it can be bound.

mod affinity;
#[cfg(test)]
mod tests;

use std::{net::IpAddr, sync::Arc};

use k8s_openapi::api::core::v1 as core;

use super::spec::{PodSpec, Port};
use crate::{
    api::{
        image::image_name,
        selector::{host_term, host_terms},
    },
    model::{
        affinity::PodRules,
        constraints::{Constraints, HostPort, HostRule, HostTerm, RuleSource, Toleration},
        names::{ClaimName, ImageName},
        resources::{Amount, Resources},
        selector::{Labels, Selector},
        task::{Identity, Shape},
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct Needs {
    /// Without what its volumes ask for.
    pub shape: Arc<Shape>,
    /// Those of its ephemeral volumes too, once the pod has a name.
    pub claims: Vec<ClaimName>,
    pub ephemeral_claims: Vec<ClaimName>,
    /// Kubernetes makes their claims only once the pod exists.
    pub has_ephemeral_volumes: bool,
    pub gate: Option<Arc<str>>,
    /// A hard constraint that Sluice cannot honour.
    pub unsupported: Option<&'static str>,
    pub memory_limit: Option<Amount>,
    pub images: Vec<ImageName>,
}

impl PodSpec {
    pub fn needs(&self, identity: Arc<Identity>, pod_name: Option<&str>) -> Needs {
        let named = self.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref());
        let ephemeral = || self.volumes.iter().filter(|volume| volume.ephemeral.is_some());
        let ephemeral_claims: Vec<ClaimName> =
            ephemeral().filter_map(|volume| Some(format!("{}-{}", pod_name?, volume.name).as_str().into())).collect();
        let constraints = Arc::new(self.constraints(&identity));
        Needs {
            shape: Arc::new(Shape { requests: self.requests(), constraints, identity }),
            claims: named.map(|claim| claim.claim_name.as_str().into()).chain(ephemeral_claims.clone()).collect(),
            ephemeral_claims,
            has_ephemeral_volumes: ephemeral().next().is_some(),
            gate: self.scheduling_gates.first().map(|gate| gate.name.as_str().into()),
            unsupported: (!self.resource_claims.is_empty()).then_some("resourceClaims"),
            memory_limit: self.memory_limit(),
            images: self.all_containers().map(|container| image_name(&container.image)).collect(),
        }
    }

    /// The shape of a pod that is on a host, with only the constraints that bear on other pods.
    pub fn bound_shape(&self, identity: Arc<Identity>, requests: Resources) -> Arc<Shape> {
        // The API server has put the values for `matchLabelKeys` in the selectors. Labels may have changed since.
        let anti_affinity = self.anti_affinity(&identity.namespace, &Labels::new());
        let pod_rules = PodRules { anti_affinity, ..PodRules::default() };
        let constraints = Arc::new(Constraints { ports: self.host_ports(), pod_rules, ..Constraints::default() });
        Arc::new(Shape { requests, constraints, identity })
    }

    fn host_ports(&self) -> Vec<HostPort> {
        let lasting = self.init_containers.iter().filter(|container| container.is_sidecar()).chain(&self.containers);
        let taken = |port: &Port| HostPort {
            number: if self.host_network { port.container_port } else { port.host_port },
            protocol: port.protocol,
            address: port.host_ip.parse().ok().filter(|address: &IpAddr| !address.is_unspecified()),
        };
        lasting.flat_map(|container| &container.ports).map(taken).filter(|port| port.number != 0).collect()
    }

    fn constraints(&self, identity: &Identity) -> Constraints {
        let affinity = self.affinity.node_affinity.as_ref();
        let by_labels = |source, labels: &Labels| HostRule {
            source,
            terms: vec![HostTerm { labels: Selector::equal_to(labels), ..HostTerm::default() }],
        };
        let required = [
            self.os
                .as_ref()
                .map(|os| by_labels(RuleSource::Os, &[("kubernetes.io/os".into(), os.name.clone())].into())),
            (!self.node_selector.is_empty()).then(|| by_labels(RuleSource::NodeSelector, &self.node_selector)),
            affinity
                .and_then(|affinity| affinity.required_during_scheduling_ignored_during_execution.as_ref())
                .map(|selector| HostRule { source: RuleSource::NodeAffinity, terms: host_terms(selector) }),
        ];
        let preferred = affinity
            .iter()
            .flat_map(|affinity| &affinity.preferred_during_scheduling_ignored_during_execution)
            .flatten();
        Constraints {
            required: required.into_iter().flatten().collect(),
            preferred: preferred.filter_map(|term| Some((host_term(&term.preference)?, term.weight))).collect(),
            tolerations: self.tolerations.iter().map(toleration).collect(),
            ports: self.host_ports(),
            avoided: Vec::new(),
            pod_rules: self.pod_rules(&identity.namespace, &identity.labels),
        }
    }
}

fn toleration(stated: &core::Toleration) -> Toleration {
    Toleration {
        key: stated.key.clone().filter(|key| !key.is_empty()),
        value: (stated.operator.as_deref() != Some("Exists")).then(|| stated.value.clone().unwrap_or_default()),
        effect: stated.effect.as_deref().and_then(|effect| effect.parse().ok()),
    }
}
