use serde_json::{Value, json};

use super::*;
use crate::model::{affinity::PodSet, selector::Test};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn spec(spec: Value) -> PodSpec {
    serde_json::from_value(spec).unwrap()
}

fn identity() -> Arc<Identity> {
    Arc::new(Identity { namespace: "own".into(), labels: [("hash".into(), "1".into())].into() })
}

fn shunning(mut term: Value) -> PodSpec {
    term["topologyKey"] = "zone".into();
    spec(json!({"affinity": {"podAntiAffinity": {REQUIRED: [term]}}}))
}

fn shunned(shape: &Shape) -> PodSet {
    shape.constraints.pod_rules.anti_affinity[0].pods.clone()
}

#[test]
fn a_term_means_the_pods_own_namespace_only_if_it_names_none_in_either_way() {
    let cases = [
        (json!({}), vec!["own".into()], None),
        (json!({"namespaces": ["a"]}), vec!["a".into()], None),
        (json!({"namespaceSelector": {}}), vec![], Some(Selector::default())),
    ];
    for (term, namespaces, namespace_selector) in cases {
        let shape = shunning(term).needs(identity(), None).shape;
        assert_eq!(shunned(&shape), PodSet { selector: None, namespaces, namespace_selector });
    }
}

#[test]
fn label_keys_narrow_a_selector_once_and_not_after_binding() {
    let merged = json!({"matchExpressions": [{"key": "hash", "operator": "In", "values": ["1"]}]});
    let one = || vec!["1".to_owned()];
    let cases = [
        (json!({"labelSelector": {}, "matchLabelKeys": ["hash", "absent"]}), Test::In(one()), 0),
        (json!({"labelSelector": {}, "mismatchLabelKeys": ["hash"]}), Test::NotIn(one()), 0),
        (json!({"labelSelector": merged, "matchLabelKeys": ["hash"]}), Test::In(one()), 1),
    ];
    for (term, test, tests_when_bound) in cases {
        let spec = shunning(term);
        let shape = spec.needs(identity(), None).shape;
        assert_eq!(shunned(&shape).selector, Some(Selector(vec![("hash".into(), test)])));
        assert_eq!(["hash", "absent"].map(|key| shape.constraints.selects_on(key)), [true, false]);
        let bound = spec.bound_shape(identity(), Resources::default());
        assert_eq!(shunned(&bound).selector.unwrap().0.len(), tests_when_bound);
    }
}

#[test]
fn only_a_required_spread_is_a_rule_and_it_has_kubernetes_defaults() {
    let rules = |when: &str| {
        let spread = json!({"maxSkew": 2, "topologyKey": "zone", "whenUnsatisfiable": when});
        spec(json!({"topologySpreadConstraints": [spread]})).needs(identity(), None).shape.constraints.clone()
    };
    assert!(!rules("ScheduleAnyway").has_pod_rules());
    let spread = &rules("DoNotSchedule").pod_rules.spreads[0];
    assert_eq!(
        (spread.max_skew, spread.min_domains, spread.honors_node_affinity, spread.honors_taints),
        (2, 1, true, false)
    );
}

#[test]
fn an_ephemeral_volumes_claim_is_named_after_the_pod() {
    let volumes =
        json!([{"name": "tmp", "ephemeral": {}}, {"name": "in", "persistentVolumeClaim": {"claimName": "data"}}]);
    let spec = spec(json!({"volumes": volumes}));
    let [named, nameless] = [Some("pod"), None].map(|name| spec.needs(identity(), name));
    assert_eq!((named.claims, named.ephemeral_claims), (vec!["data".into(), "pod-tmp".into()], vec!["pod-tmp".into()]));
    assert_eq!((nameless.claims, nameless.has_ephemeral_volumes), (vec!["data".into()], true));
}

#[test]
fn claims_for_dynamic_resources_are_named_as_unsupported() {
    let needs = spec(json!({"resourceClaims": [{"name": "gpu"}]})).needs(identity(), None);
    assert_eq!(needs.unsupported, Some("resourceClaims"));
}
