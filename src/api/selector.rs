//! Kubernetes' label and node selectors.

use k8s_openapi::{
    api::core::v1::{NodeSelector, NodeSelectorRequirement, NodeSelectorTerm},
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};

use crate::model::{
    constraints::HostTerm,
    selector::{Selector, Test},
};

pub fn label_selector(selector: &LabelSelector) -> Result<Selector, String> {
    let mut converted = selector.match_labels.as_ref().map(Selector::equal_to).unwrap_or_default();
    for expression in selector.match_expressions.iter().flatten() {
        let test = test(&expression.operator, expression.values.as_deref().unwrap_or_default());
        let problem = || format!("operator {:?} is not In, NotIn, Exists or DoesNotExist", expression.operator);
        converted.0.push((expression.key.clone(), test.ok_or_else(problem)?));
    }
    Ok(converted)
}

pub fn host_terms(selector: &NodeSelector) -> Vec<HostTerm> {
    selector.node_selector_terms.iter().filter_map(host_term).collect()
}

/// `None` for a term that is empty or makes no sense. In Kubernetes, such a term matches no node.
pub fn host_term(term: &NodeSelectorTerm) -> Option<HostTerm> {
    let convert = |requirement: &NodeSelectorRequirement| {
        test(&requirement.operator, requirement.values.as_deref().unwrap_or_default())
    };
    let labels = term
        .match_expressions
        .iter()
        .flatten()
        .map(|requirement| Some((requirement.key.clone(), convert(requirement)?)));
    let name = term.match_fields.iter().flatten().map(convert);
    let term = HostTerm {
        labels: Selector(labels.collect::<Option<_>>()?),
        name: name.collect::<Option<_>>()?,
        load: Vec::new(),
    };
    (term != HostTerm::default()).then_some(term)
}

/// Terms for the nodes that match one of each list.
pub fn both(first: &[NodeSelectorTerm], second: &[NodeSelectorTerm]) -> Vec<NodeSelectorTerm> {
    let join = |one: &Option<Vec<_>>, other: &Option<Vec<_>>| {
        Some(Vec::from_iter(one.iter().chain(other).flatten().cloned())).filter(|all| !all.is_empty())
    };
    let pairs = first.iter().flat_map(|one| second.iter().map(move |other| (one, other)));
    let term = |(one, other): (&NodeSelectorTerm, &NodeSelectorTerm)| NodeSelectorTerm {
        match_expressions: join(&one.match_expressions, &other.match_expressions),
        match_fields: join(&one.match_fields, &other.match_fields),
    };
    pairs.map(term).collect()
}

fn test(operator: &str, values: &[String]) -> Option<Test> {
    match (operator, values) {
        ("In", _) => Some(Test::In(values.to_vec())),
        ("NotIn", _) => Some(Test::NotIn(values.to_vec())),
        ("Exists", _) => Some(Test::Exists),
        ("DoesNotExist", _) => Some(Test::Absent),
        ("Gt", [bound]) => bound.parse().ok().map(Test::Above),
        ("Lt", [bound]) => bound.parse().ok().map(Test::Below),
        _ => None,
    }
}
