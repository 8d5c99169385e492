//! The admission policies. They run inside the API server, so Sluice being down blocks nothing.

mod amounts;

use k8s_openapi::api::admissionregistration::v1::{
    ValidatingAdmissionPolicyBinding, ValidatingAdmissionPolicyBindingSpec,
};
use serde_json::{Value, json};

use self::amounts::{job_amounts, policy_amounts, queue_amounts, thresholds};
use super::{
    command::{CommandSpec, SECRET_PREFIX},
    freezing::SUSPENDED_LABEL,
    job_layout::REUSE_NEEDS,
    keys::{CHARGE_ANNOTATION, PAUSES_ANNOTATION, PREEMPTED_ANNOTATION, SCHEDULER_NAME, USER_ANNOTATION},
    object::Object,
};

/// Without any one of these, the operator would lend out its privileges or lose count, so it starts nothing.
pub const REQUIRED: [&str; 5] = [TEMPLATES, IDENTITY, OWNERSHIP, CHARGES, SCRIPTS];

const TEMPLATES: &str = "sluice-templates";
const IDENTITY: &str = "sluice-identity";
const OWNERSHIP: &str = "sluice-ownership";
const CHARGES: &str = "sluice-charges";
const SCRIPTS: &str = "sluice-scripts";

/// Whether a binding makes the policy of its own name refuse requests.
pub fn enforces(binding: &Object<ValidatingAdmissionPolicyBinding>) -> bool {
    binding.spec().is_ok_and(|spec: ValidatingAdmissionPolicyBindingSpec| {
        spec.policy_name.as_deref() == Some(binding.name())
            && spec.validation_actions.iter().flatten().any(|action| action == "Deny")
    })
}

pub fn manifests() -> Vec<Value> {
    [
        templates(),
        job_shapes(),
        identity(),
        ownership(),
        charges(),
        scripts(),
        job_amounts(),
        queue_amounts(),
        thresholds(),
        policy_amounts(),
    ]
    .concat()
}

fn templates() -> [Value; 2] {
    let mut checks = vec![
        forbid(
            "authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()",
            "writing a pod template takes the right to create pods in this namespace",
        ),
        check(
            "oldObject == null || oldObject.?status.?phase.orValue('') == 'Held'",
            "spec.template and spec.master can be changed only while the job is Held; delete the job and create it again",
        ),
    ];
    for path in ["spec.template.spec", "spec.master.template.spec"] {
        let field = |name: &str| optional(&format!("{path}.{name}"));
        checks.extend([
            check(
                &format!("{}.orValue('Never') in ['Never', 'OnFailure']", field("restartPolicy")),
                &format!("{path}.restartPolicy must be Never or OnFailure: a job has to end"),
            ),
            check(
                &format!("{}.orValue('') == ''", field("nodeName")),
                &format!("{path}.nodeName is Sluice's to choose; use a nodeSelector on kubernetes.io/hostname"),
            ),
            check(
                &format!("{}.orValue('') in ['', 'default-scheduler', '{SCHEDULER_NAME}']", field("schedulerName")),
                &format!("{path}.schedulerName cannot name another scheduler"),
            ),
        ]);
    }
    let changed = "oldObject == null ? has(object.spec.template) || has(object.spec.master) : object.spec.?template != oldObject.spec.?template || object.spec.?master != oldObject.spec.?master";
    busy_policy(TEMPLATES, ours(&["batchjobs"], &["CREATE", "UPDATE"]), changed, checks)
}

fn job_shapes() -> [Value; 2] {
    let has = |field: &str| format!("has(object.spec.{field})");
    let mut checks = vec![
        check(
            &["template", "command", "master"].map(has).join(" || "),
            "spec.template, spec.command or spec.master is required",
        ),
        check(
            &format!("{} || {} || !{}", has("template"), has("command"), has("tasks")),
            "spec.tasks counts pods of spec.template, which is missing",
        ),
        check(
            &format!("{} || object.spec.?actions.orValue([]).all(action, !has(action.elements))", has("array")),
            "spec.actions can name elements only of an array",
        ),
        check(
            "!object.spec.?reusePods.orValue(false) || (has(object.spec.command) && has(object.spec.array) && object.spec.?tasks.orValue(1) == 1)",
            &format!("spec.reusePods {REUSE_NEEDS}"),
        ),
        check(
            "oldObject == null || (has(object.spec.master) == has(oldObject.spec.master) && has(object.spec.template) == has(oldObject.spec.template))",
            "spec.master and spec.template cannot be added or removed",
        ),
        check(
            "oldObject == null || has(object.spec.array) || object.spec.?queue == oldObject.spec.?queue || !(oldObject.?status.?phase.orValue('') in ['Running', 'Suspended'])",
            "spec.queue cannot be changed while the job runs",
        ),
    ];
    for (one, other) in [
        ("command", "template"),
        ("command", "master"),
        ("array", "master"),
        ("tasksPerHost", "master"),
        ("singleHost", "master"),
        ("singleHost", "tasksPerHost"),
    ] {
        checks.push(check(
            &format!("!{} || !{}", has(one), has(other)),
            &format!("spec.{one} cannot be combined with spec.{other}"),
        ));
    }
    for field in json!(CommandSpec::default()).as_object().into_iter().flat_map(|fields| fields.keys()) {
        checks.push(check(
            &format!("{} || !{}", has("command"), has(field)),
            &format!("spec.{field} needs spec.command"),
        ));
    }
    for field in ["array", "tasks", "tasksPerHost", "singleHost", "firstTaskOnly"] {
        let unchanged = format!("oldObject == null || object.spec.?{field} == oldObject.spec.?{field}");
        checks.push(check(&unchanged, &format!("spec.{field} cannot be changed")));
    }
    busy_policy("sluice-job-shapes", ours(&["batchjobs"], &["CREATE", "UPDATE"]), "true", checks)
}

fn identity() -> [Value; 2] {
    let mut is_caller = forbid(
        "oldObject != null || object.spec.?user.orValue('') == request.userInfo.username",
        "spec.user must be the caller",
    );
    is_caller["messageExpression"] = json!("'spec.user must be the caller, ' + request.userInfo.username");
    let checks = vec![is_caller, forbid("oldObject == null", "spec.user cannot be changed")];
    let changed = "object.spec.?user.orValue('') != (oldObject == null ? '' : oldObject.spec.?user.orValue('')) || (oldObject == null && has(object.spec.command))";
    policy(IDENTITY, ours(&["batchjobs"], &["CREATE", "UPDATE"]), changed, checks)
}

fn ownership() -> [Value; 2] {
    let mut is_administrator = forbid(
        "authorizer.group('sluice.dev').resource('batchjobs').check('delete').allowed()",
        "only the job's user may change or delete it",
    );
    is_administrator["messageExpression"] =
        json!("'only its user, ' + oldObject.spec.user + ', may change or delete this job'");
    let someone_elses = "has(oldObject.spec.user) && oldObject.spec.user != request.userInfo.username";
    policy(OWNERSHIP, ours(&["batchjobs"], &["UPDATE", "DELETE"]), someone_elses, vec![is_administrator])
}

/// The operator and the agents believe what these marks say, so only a scheduler may write them.
fn charges() -> [Value; 2] {
    let written = |map: &str, key: &str| {
        let of = |object: &str| format!("{object}.metadata.?{map}[?'{key}']");
        format!("(oldObject == null ? {new}.hasValue() : {new} != {old})", new = of("object"), old = of("oldObject"))
    };
    let charge = written("annotations", CHARGE_ANNOTATION);
    let pods =
        json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE", "UPDATE"]});
    let checks = vec![
        forbid(
            &format!("oldObject == null || !{charge}"),
            &format!("the annotation {CHARGE_ANNOTATION} records what the pod is charged to, and cannot be changed"),
        ),
        forbid(
            "authorizer.group('').resource('pods').subresource('binding').namespace(request.namespace).check('create').allowed()",
            &format!(
                "{CHARGE_ANNOTATION}, {PAUSES_ANNOTATION}, {PREEMPTED_ANNOTATION} and {SUSPENDED_LABEL} are Sluice's to set"
            ),
        ),
    ];
    let [pauses, preempted] = [PAUSES_ANNOTATION, PREEMPTED_ANNOTATION].map(|key| written("annotations", key));
    let marked = [charge, pauses, preempted, written("labels", SUSPENDED_LABEL)].join(" || ");
    busy_policy(CHARGES, pods, &marked, checks)
}

/// Submitters may create Secrets so that bsub can. That must not let them plant any other kind.
fn scripts() -> [Value; 2] {
    let may = |group: &str, resource: &str, verb: &str| {
        format!(
            "authorizer.group('{group}').resource('{resource}').namespace(request.namespace).check('{verb}').allowed()"
        )
    };
    let secrets = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"], "operations": ["CREATE"]});
    let is_a_jobs = [
        "object.?type.orValue('Opaque') == 'Opaque' && object.?immutable.orValue(false)".into(),
        format!("object.metadata.?name.orValue('').startsWith('{SECRET_PREFIX}')"),
        format!("object.metadata.?annotations[?'{USER_ANNOTATION}'].orValue('') == request.userInfo.username"),
    ];
    let message = format!(
        "you may create only a job's Secret: Opaque, immutable, named {SECRET_PREFIX}*, and with your name in {USER_ANNOTATION}"
    );
    let is_submitter = format!("!{} && {}", may("", "secrets", "get"), may("sluice.dev", "batchjobs", "create"));
    policy(SCRIPTS, secrets, &is_submitter, vec![forbid(&is_a_jobs.join(" && "), &message)])
}

/// CEL for a field that may be missing at any level.
fn optional(path: &str) -> String {
    format!("object.?{}", path.replace('.', ".?"))
}

fn check(expression: &str, message: &str) -> Value {
    json!({"expression": expression, "message": message})
}

fn forbid(unless: &str, message: &str) -> Value {
    json!({"expression": unless, "message": message, "reason": "Forbidden"})
}

fn ours(resources: &[&str], operations: &[&str]) -> Value {
    json!({"apiGroups": ["sluice.dev"], "apiVersions": ["*"], "resources": resources, "operations": operations})
}

/// A policy that most jobs or pods meet. It applies only to a request that fails a check, since the API server converts
/// the object three more times for a policy that applies. A check that cannot be evaluated still refuses the request.
fn busy_policy(name: &str, rule: Value, condition: &str, validations: Vec<Value>) -> [Value; 2] {
    let checks = Vec::from_iter(validations.iter().map(|check| check["expression"].as_str().unwrap_or("false")));
    policy(name, rule, &format!("({condition}) && !(({}))", checks.join(") && (")), validations)
}

fn policy(name: &str, rule: Value, condition: &str, validations: Vec<Value>) -> [Value; 2] {
    let object = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let spec = json!({
        "failurePolicy": "Fail",
        "matchConstraints": {"resourceRules": [rule]},
        "matchConditions": [{"name": "applies", "expression": condition}],
        "validations": validations,
    });
    [
        object("ValidatingAdmissionPolicy", spec),
        object("ValidatingAdmissionPolicyBinding", json!({"policyName": name, "validationActions": ["Deny"]})),
    ]
}
