//! Tests of site indices among a command's node selector terms. They are Sluice's to judge, so no pod carries them.

use k8s_openapi::api::core::v1::{NodeSelectorRequirement, NodeSelectorTerm};

use super::selector::host_term;
use crate::model::{
    constraints::{HostRule, HostTerm, RuleSource},
    site_index::LoadTest,
};

const FIELD_PREFIX: &str = "load.";

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0} in spec.nodeSelectorTerms needs a site index's name, one of < <= == != >= >, and one number")]
pub struct BadLoadTest(String);

/// The entry of `matchFields` for a comparison.
pub fn field(name: &str, comparison: &str, number: &str) -> NodeSelectorRequirement {
    let (key, values) = (format!("{FIELD_PREFIX}{name}"), Some(vec![number.into()]));
    NodeSelectorRequirement { key, operator: comparison.into(), values }
}

pub fn tests(term: &NodeSelectorTerm) -> impl Iterator<Item = Result<LoadTest, BadLoadTest>> {
    term.match_fields.iter().flatten().filter_map(|NodeSelectorRequirement { key, operator, values }| {
        let name = key.strip_prefix(FIELD_PREFIX)?;
        let test = if let Some([number]) = values.as_deref() { LoadTest::new(name, operator, number) } else { None };
        Some(test.ok_or_else(|| BadLoadTest(key.clone())))
    })
}

/// The terms as node affinity. `None` if that would admit every node.
pub fn for_pod(terms: &[NodeSelectorTerm]) -> Option<Vec<NodeSelectorTerm>> {
    terms.iter().map(without_tests).collect()
}

/// The terms as a whole. `None` if they test no index.
pub fn rule(terms: &[NodeSelectorTerm]) -> Result<Option<HostRule>, BadLoadTest> {
    let (mut rule, mut tests_load) = (HostRule { source: RuleSource::NodeAffinity, terms: Vec::new() }, false);
    for term in terms {
        let load: Vec<_> = tests(term).collect::<Result<_, _>>()?;
        tests_load |= !load.is_empty();
        let rest = without_tests(term).map_or(Some(HostTerm::default()), |rest| host_term(&rest));
        rule.terms.extend(rest.map(|rest| HostTerm { load, ..rest }));
    }
    Ok(tests_load.then_some(rule))
}

/// `None` if it has nothing else.
fn without_tests(term: &NodeSelectorTerm) -> Option<NodeSelectorTerm> {
    let fields = term.match_fields.iter().flatten().filter(|field| !field.key.starts_with(FIELD_PREFIX));
    let match_fields = Some(Vec::from_iter(fields.cloned())).filter(|fields| !fields.is_empty());
    let is_left = match_fields.is_some() || term.match_expressions.iter().flatten().next().is_some();
    (is_left || tests(term).next().is_none()).then(|| NodeSelectorTerm { match_fields, ..term.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(yaml: &str) -> Vec<NodeSelectorTerm> {
        serde_yaml::from_str(yaml).unwrap()
    }

    #[test]
    fn a_pod_gets_all_but_the_tests_and_a_bad_test_is_named() {
        let label = "matchExpressions: [{key: gpu, operator: Exists}]";
        let test = "matchFields: [{key: load.scratch, operator: '>', values: ['9']}]";
        let [plain, both] = [format!("[{{{label}}}]"), format!("[{{{label}, {test}}}]")].map(|yaml| terms(&yaml));
        assert_eq!((rule(&plain), for_pod(&both)), (Ok(None), Some(plain)));
        let either = terms(&format!("[{{{label}}}, {{{test}}}]"));
        assert_eq!((for_pod(&either), rule(&either).unwrap().unwrap().terms.len()), (None, 2));
        let bad = terms(&format!("[{{{}}}]", test.replace('>', "Gt")));
        assert_eq!(rule(&bad), Err(BadLoadTest("load.scratch".into())));
    }
}
