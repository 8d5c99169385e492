//! A pod's required affinity, anti-affinity and topology spread.

use k8s_openapi::{
    api::core::v1::{PodAffinityTerm, TopologySpreadConstraint},
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};

use crate::{
    api::{pod::PodSpec, selector::label_selector},
    model::{
        affinity::{PodRules, PodSet, PodTerm, Spread},
        names::Namespace,
        selector::{Labels, Selector, Test},
    },
};

/// In each method, `labels` are those from which `matchLabelKeys` and `mismatchLabelKeys` take their values.
impl PodSpec {
    pub(super) fn pod_rules(&self, namespace: &Namespace, labels: &Labels) -> PodRules {
        let affinity = self.affinity.pod_affinity.iter();
        let affinity = affinity.flat_map(|rules| &rules.required_during_scheduling_ignored_during_execution).flatten();
        let spreads = self.topology_spread_constraints.iter();
        let required = spreads.filter(|stated| stated.when_unsatisfiable != "ScheduleAnyway");
        PodRules {
            affinity: affinity.map(|stated| term(stated, namespace, labels)).collect(),
            anti_affinity: self.anti_affinity(namespace, labels),
            spreads: required.map(|stated| spread(stated, namespace, labels)).collect(),
        }
    }

    pub(super) fn anti_affinity(&self, namespace: &Namespace, labels: &Labels) -> Vec<PodTerm> {
        let rules = self.affinity.pod_anti_affinity.iter();
        let terms = rules.flat_map(|rules| &rules.required_during_scheduling_ignored_during_execution).flatten();
        terms.map(|stated| term(stated, namespace, labels)).collect()
    }
}

fn term(stated: &PodAffinityTerm, own: &Namespace, labels: &Labels) -> PodTerm {
    let selector = selector(stated.label_selector.as_ref())
        .map(|selector| narrowed(selector, stated.match_label_keys.as_deref(), labels, Test::In))
        .map(|selector| narrowed(selector, stated.mismatch_label_keys.as_deref(), labels, Test::NotIn));
    let mut namespaces: Vec<_> = stated.namespaces.iter().flatten().map(|name| name.as_str().into()).collect();
    if namespaces.is_empty() && stated.namespace_selector.is_none() {
        namespaces.push(own.clone());
    }
    let namespace_selector = self::selector(stated.namespace_selector.as_ref());
    PodTerm {
        pods: PodSet { selector, namespaces, namespace_selector },
        topology_key: stated.topology_key.as_str().into(),
    }
}

fn spread(stated: &TopologySpreadConstraint, own: &Namespace, labels: &Labels) -> Spread {
    let selector = selector(stated.label_selector.as_ref())
        .map(|selector| narrowed(selector, stated.match_label_keys.as_deref(), labels, Test::In));
    let pods = PodSet { selector, namespaces: vec![own.clone()], namespace_selector: None };
    Spread {
        term: PodTerm { pods, topology_key: stated.topology_key.as_str().into() },
        max_skew: stated.max_skew,
        min_domains: stated.min_domains.and_then(|count| count.try_into().ok()).unwrap_or(1),
        honors_node_affinity: stated.node_affinity_policy.as_deref() != Some("Ignore"),
        honors_taints: stated.node_taints_policy.as_deref() == Some("Honor"),
    }
}

/// One that makes no sense selects nothing. The API server refuses its pod.
fn selector(stated: Option<&LabelSelector>) -> Option<Selector> {
    label_selector(stated?).ok()
}

/// Adds a test against the pod's own value for each key that it has, unless the API server has done so.
fn narrowed(
    mut selector: Selector,
    keys: Option<&[String]>,
    labels: &Labels,
    test: fn(Vec<String>) -> Test,
) -> Selector {
    for (key, value) in keys.into_iter().flatten().filter_map(|key| labels.get_key_value(key)) {
        let test = (key.clone(), test(vec![value.clone()]));
        if !selector.0.contains(&test) {
            selector.0.push(test);
        }
    }
    selector
}
