//! The policies that catch slips of unit and of name. A CRD's own rules cannot see quantities, which have no type.

use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::{check, optional, ours, policy};
use crate::model::{load::LoadIndex, reason::Reason, site_index::NAME_PATTERN};

const IS_POD_RESOURCE: &str =
    "name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')";
const POD_RESOURCES: &str = "cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu";

pub fn queue_amounts() -> [Value; 2] {
    let amounts = |path| amounts(path, IS_POD_RESOURCE, &format!("the resource names of pods: {POD_RESOURCES}"));
    let mut checks = also_during(["spec.capacity", "spec.maxCapacity"].map(amounts).concat());
    checks.extend(amounts("spec.defaultRequests"));
    let own = |field: &str| format!("object.spec.?{field}.orValue({{}})");
    let during = |field: &str| format!("item.?{field}.or(object.spec.?{field}).orValue({{}})");
    checks.extend([
        check(
            &format!("!{}.hasValue()", optional("spec.defaultRequests.pods")),
            "spec.defaultRequests cannot hold pods",
        ),
        bytes("spec.memoryLimit.default", false),
        bytes("spec.memoryLimit.max", false),
        not_above("spec.memoryLimit.default", "spec.memoryLimit.max"),
        not_above("spec.defaultRequests.memory", "spec.memoryLimit.max"),
        check(&is_within_maximum(own), "spec.capacity must not be above spec.maxCapacity"),
        check(
            &format!("object.spec.?during.orValue([]).all(item, {})", is_within_maximum(during)),
            "spec.during[].capacity must not be above maxCapacity; where it lacks either, that of the spec counts",
        ),
        check("object.spec.?parent.orValue('') != object.metadata.name", "spec.parent cannot name the queue itself"),
    ]);
    policy("sluice-queue-amounts", ours(&["queues"], &["CREATE", "UPDATE"]), "true", checks)
}

pub fn thresholds() -> [Value; 2] {
    let mut checks: Vec<_> =
        ["io", "tmp", "swp", "mem"].map(|index| bytes(&format!("spec.loadSched.{index}"), true)).into();
    checks.push(bytes("spec.loadStop.io", true));
    checks.extend(["tmp", "swp", "mem"].map(|index| {
        let path = format!("spec.loadStop.{index}");
        check(
            &format!("!{}.hasValue()", optional(&path)),
            &format!("{path} could never ease: a frozen job keeps its memory and files; use loadSched"),
        )
    }));
    checks.extend(["spec.loadSched.site", "spec.loadStop.site"].into_iter().flat_map(site_bounds));
    let mut checks = also_during(checks);
    checks.push(check(
        &format!(
            "{}.orValue([]).all(term, term.operator in ['In', 'NotIn'] ? has(term.values) : term.operator in ['Exists', 'DoesNotExist'])",
            optional("spec.nodeSelector.matchExpressions")
        ),
        "spec.nodeSelector.matchExpressions takes the operators In and NotIn with values, and Exists and DoesNotExist",
    ));
    policy("sluice-thresholds", ours(&["queues", "hostgroups"], &["CREATE", "UPDATE"]), "true", checks)
}

fn site_bounds(path: &str) -> [Value; 2] {
    let (map, built_in) = (format!("{}.orValue({{}})", optional(path)), json!(Vec::from_iter(LoadIndex::iter())));
    let [min, max] = ["min", "max"].map(|side| format!("object.{path}[name].{side}"));
    [
        check(
            &format!("{map}.all(name, name.matches('{NAME_PATTERN}') && !(name in {built_in}))"),
            &format!(
                "{path} takes names such as scratch_2, of up to 30 characters with no capitals, other than the built-in indices"
            ),
        ),
        check(
            &format!(
                "{map}.all(name, has({min}) && has({max}) ? double({min}) <= double({max}) : has({min}) || has({max}))"
            ),
            &format!("{path} needs a min or a max for each index, and no min above its max"),
        ),
    ]
}

pub fn job_amounts() -> [Value; 2] {
    let mut checks = amounts(
        "spec.resources",
        &format!("name != 'pods' && ({IS_POD_RESOURCE})"),
        "the resource names of containers",
    );
    checks.push(bytes("spec.memoryLimit", false));
    policy("sluice-job-amounts", ours(&["batchjobs"], &["CREATE", "UPDATE"]), "has(object.spec.command)", checks)
}

pub fn policy_amounts() -> [Value; 2] {
    let by_host = "has(object.spec.hosts) || has(object.spec.hostGroups) || 'host' in object.spec.?per.orValue([])";
    let is_countable = format!("{IS_POD_RESOURCE} || name == 'jobs' || name in variables.licences");
    let mut of_limit = amounts("spec.max", &is_countable, &format!("jobs, a licence, {POD_RESOURCES}"));
    of_limit.extend([
        check("has(object.spec.max) || has(object.spec.maxPending)", "spec.max or maxPending is required"),
        // One pattern that cannot be read would stop every queue.
        check(
            r"object.spec.?hosts.orValue([]).all(host, host.findAll(r'\[[^\]]*').all(list, list.split(',').all(range, [range.findAll('[0-9]+')].all(ends, int(ends[0]) <= int(ends[size(ends) - 1])))))",
            "spec.hosts has a range that runs backwards",
        ),
        check(
            &format!("!({by_host}) || (!has(object.spec.maxPending) && object.spec.?max.orValue({{}}).all(name, {IS_POD_RESOURCE}))"),
            "spec.max can count only pods and their resources, with no maxPending, where a limit goes by host",
        ),
    ]);
    let limits = "object.spec.?limits.orValue({}).map(name, object.spec.limits[name])";
    let mut checks: Vec<_> = of_limit.iter().map(|check| for_each(limits, "spec.limits[].", check)).collect();
    let waiting: Vec<&str> = Reason::iter().filter(|reason| !reason.is_final()).map(Into::into).collect();
    checks.extend([
        check(
            &format!("variables.licences.all(name, name.matches('^[A-Za-z0-9][-_.A-Za-z0-9]{{0,62}}$') && name != 'jobs' && !({IS_POD_RESOURCE}))"),
            "spec.licences takes names of letters, digits, dots, dashes and underscores, other than jobs and those of resources",
        ),
        check(
            &format!("object.spec.?reasonTexts.orValue({{}}).all(name, name in {} && size(object.spec.reasonTexts[name]) <= 400)", json!(waiting)),
            &format!("spec.reasonTexts takes up to 400 characters for each of {}", waiting.join(", ")),
        ),
    ]);
    let [mut policy, binding] =
        policy("sluice-policy-amounts", ours(&["policies"], &["CREATE", "UPDATE"]), "true", checks);
    policy["spec"]["variables"] = json!([{"name": "licences", "expression": "object.spec.?licences.orValue({})"}]);
    [policy, binding]
}

fn is_within_maximum(field: impl Fn(&str) -> String) -> String {
    let [capacity, max] = ["capacity", "maxCapacity"].map(field);
    format!(
        "{capacity}.all(name, !(name in {max}) || quantity(string({capacity}[name])).compareTo(quantity(string({max}[name]))) <= 0)"
    )
}

/// A map of quantities, whose every `name` must be known.
fn amounts(path: &str, is_known: &str, known: &str) -> Vec<Value> {
    let map = optional(path);
    vec![
        check(
            &format!("{map}.orValue({{}}).all(name, {})", is_quantity(&format!("object.{path}[name]"))),
            &format!("{path} must hold quantities, such as 4, 500m or 8Gi"),
        ),
        check(&format!("{map}.orValue({{}}).all(name, {is_known})"), &format!("{path} takes {known}")),
        bytes(&format!("{path}.memory"), true),
    ]
}

fn also_during(checks: Vec<Value>) -> Vec<Value> {
    let during = checks.iter().map(|check| for_each("object.spec.?during.orValue([])", "spec.during[].", check));
    checks.iter().cloned().chain(during).collect()
}

/// Turns a check of the spec into one of each of the `items`, which are at `path`.
fn for_each(items: &str, path: &str, of_spec: &Value) -> Value {
    let [expression, message] = ["expression", "message"].map(|part| of_spec[part].as_str().unwrap_or_default());
    let expression = expression.replace("object.?spec.", "item.").replace("object.spec.", "item.");
    check(&format!("{items}.all(item, {expression})"), &message.replace("spec.", path))
}

/// A small bare number is bytes to Kubernetes, but megabytes to someone who knows LSF.
fn bytes(path: &str, may_be_zero: bool) -> Value {
    let amount = format!("quantity(string(object.{path}))");
    let zero = if may_be_zero { format!(" || {amount}.compareTo(quantity('0')) == 0") } else { String::new() };
    check(
        &format!(
            "!{}.hasValue() || ({} && ({amount}.compareTo(quantity('1M')) >= 0 || string(object.{path}).matches('[0-9](Ki|k)$'){zero}))",
            optional(path),
            is_quantity(&format!("object.{path}")),
        ),
        &format!("{path} is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m"),
    )
}

fn not_above(path: &str, bound: &str) -> Value {
    check(
        &format!(
            "!{}.hasValue() || !{}.hasValue() || quantity(string(object.{path})).compareTo(quantity(string(object.{bound}))) <= 0",
            optional(path),
            optional(bound),
        ),
        &format!("{path} must not be above {bound}"),
    )
}

fn is_quantity(value: &str) -> String {
    format!("type({value}) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string({value}))")
}
