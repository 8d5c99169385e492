//! What a pod needs before it can be bound.

use std::{net::IpAddr, sync::Arc};

use k8s_openapi::api::core::v1 as core;

use super::spec::{PodSpec, Port};
use crate::{
    api::selector::{host_term, host_terms},
    model::{
        constraints::{Constraints, HostPort, HostRule, HostTerm, RuleSource, Toleration},
        names::ClaimName,
        resources::Amount,
        selector::{Labels, Selector},
        task::Shape,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct Needs {
    /// Without what its volumes ask for.
    pub shape: Arc<Shape>,
    pub claims: Vec<ClaimName>,
    pub gate: Option<Arc<str>>,
    /// A hard constraint that Sluice cannot honour.
    pub unsupported: Option<&'static str>,
    pub memory_limit: Option<Amount>,
}

impl PodSpec {
    pub fn needs(&self) -> Needs {
        let claims = self.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref());
        Needs {
            shape: Arc::new(Shape { requests: self.requests(), constraints: Arc::new(self.constraints()) }),
            claims: claims.map(|claim| claim.claim_name.as_str().into()).collect(),
            gate: self.scheduling_gates.first().map(|gate| gate.name.as_str().into()),
            unsupported: self.unsupported(),
            memory_limit: self.memory_limit(),
        }
    }

    pub(super) fn host_ports(&self) -> Vec<HostPort> {
        let lasting = self.init_containers.iter().filter(|container| container.is_sidecar()).chain(&self.containers);
        let taken = |port: &Port| HostPort {
            number: if self.host_network { port.container_port } else { port.host_port },
            protocol: port.protocol,
            address: port.host_ip.parse().ok().filter(|address: &IpAddr| !address.is_unspecified()),
        };
        lasting.flat_map(|container| &container.ports).map(taken).filter(|port| port.number != 0).collect()
    }

    fn constraints(&self) -> Constraints {
        let affinity = self.affinity.node_affinity.as_ref();
        let by_labels = |source, labels: &Labels| HostRule {
            source,
            terms: vec![HostTerm { labels: Selector::equal_to(labels), name: Vec::new() }],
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
        }
    }

    fn unsupported(&self) -> Option<&'static str> {
        let any = |terms: Option<&Vec<core::PodAffinityTerm>>| terms.is_some_and(|terms| !terms.is_empty());
        let affinity = self.affinity.pod_affinity.as_ref();
        let anti_affinity = self.affinity.pod_anti_affinity.as_ref();
        let uses = [
            (
                any(affinity.and_then(|rules| rules.required_during_scheduling_ignored_during_execution.as_ref())),
                "required podAffinity",
            ),
            (
                any(anti_affinity.and_then(|rules| rules.required_during_scheduling_ignored_during_execution.as_ref())),
                "required podAntiAffinity",
            ),
            (
                self.topology_spread_constraints.iter().any(|spread| spread.when_unsatisfiable != "ScheduleAnyway"),
                "topologySpreadConstraints",
            ),
            (!self.resource_claims.is_empty(), "resourceClaims"),
            (self.volumes.iter().any(|volume| volume.ephemeral.is_some()), "an ephemeral volume"),
        ];
        uses.into_iter().find_map(|(used, name)| used.then_some(name))
    }
}

fn toleration(stated: &core::Toleration) -> Toleration {
    Toleration {
        key: stated.key.clone().filter(|key| !key.is_empty()),
        value: (stated.operator.as_deref() != Some("Exists")).then(|| stated.value.clone().unwrap_or_default()),
        effect: stated.effect.as_deref().and_then(|effect| effect.parse().ok()),
    }
}
