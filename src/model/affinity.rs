//! What a pod asks of the pods around it.

use std::{collections::HashMap, sync::Arc};

use super::{
    names::Namespace,
    selector::{Labels, Selector},
    task::Identity,
};

pub type NamespaceLabels = HashMap<Namespace, Labels>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodRules {
    /// Only a pod that matches all of these terms counts for any of them.
    pub affinity: Vec<PodTerm>,
    pub anti_affinity: Vec<PodTerm>,
    pub spreads: Vec<Spread>,
}

impl PodRules {
    pub fn terms(&self) -> impl Iterator<Item = &PodTerm> {
        self.anti_affinity.iter().chain(self.terms_needing_a_domain())
    }

    /// The labels without which a host cannot satisfy the rules.
    pub fn needed_labels(&self) -> impl Iterator<Item = &Arc<str>> {
        self.terms_needing_a_domain().map(|term| &term.topology_key)
    }

    fn terms_needing_a_domain(&self) -> impl Iterator<Item = &PodTerm> {
        self.affinity.iter().chain(self.spreads.iter().map(|spread| &spread.term))
    }
}

/// Some pods, taken by domain. A domain is the hosts that have one value of the label `topology_key`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodTerm {
    pub pods: PodSet,
    pub topology_key: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PodSet {
    /// `None` selects no pod.
    pub selector: Option<Selector>,
    pub namespaces: Vec<Namespace>,
    /// Selects further namespaces.
    pub namespace_selector: Option<Selector>,
}

impl PodSet {
    pub fn contains(&self, pod: &Identity, namespaces: &NamespaceLabels) -> bool {
        let selects_namespace =
            |selector: &Selector| selector.matches(namespaces.get(&pod.namespace).unwrap_or(&Labels::new()));
        (self.namespaces.contains(&pod.namespace) || self.namespace_selector.as_ref().is_some_and(selects_namespace))
            && self.selector.as_ref().is_some_and(|selector| selector.matches(&pod.labels))
    }

    /// The labels of a pod that it looks at.
    pub fn label_keys(&self) -> impl Iterator<Item = &String> {
        self.selector.iter().flat_map(|selector| &selector.0).map(|(key, _)| key)
    }
}

/// No domain may get more than `max_skew` pods ahead of the emptiest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spread {
    pub term: PodTerm,
    pub max_skew: i32,
    /// With fewer domains than this, the emptiest is taken to have no pod.
    pub min_domains: usize,
    /// Leaves out the hosts that the pod's queue, node selector or node affinity rule out.
    pub honors_node_affinity: bool,
    /// Leaves out the hosts with a taint that the pod does not tolerate.
    pub honors_taints: bool,
}

/// The kinds of rule by which pods keep a pod off a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
pub enum PodRule {
    #[strum(to_string = "its required pod affinity")]
    Affinity,
    #[strum(to_string = "its required pod anti-affinity")]
    AntiAffinity,
    #[strum(to_string = "its topology spread")]
    Spread,
    #[strum(to_string = "another pod's required anti-affinity")]
    OthersAntiAffinity,
}
