//! Whether the cluster has this version's CRDs and admission policies.

use anyhow::Context;
use k8s_openapi::{
    api::admissionregistration::v1::{ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{Api, Client, Resource};
use serde_json::{Value, json};

use super::report::Finding;
use crate::api::{
    admission_policies::{self, REQUIRED, enforces},
    manifests,
    object::Object,
};

/// Helm 4 leaves alone the fields that others have written, kubectl included, unless it is forced.
const APPLY: &str = "run `helm upgrade --install`, in Helm 4 with `--force-conflicts`; \
                     or, if you do without Helm, `sluice crds DIR && kubectl apply -f DIR`";

pub async fn crds(client: &Client) -> anyhow::Result<Vec<Finding>> {
    compare::<CustomResourceDefinition>(client, &manifests::crds()?.map(|(_, crd)| crd), |_| true, |_| true).await
}

pub async fn policies(client: &Client) -> anyhow::Result<Vec<Finding>> {
    let all = admission_policies::manifests();
    let is_required = |name: &str| REQUIRED.contains(&name);
    let mut findings = compare::<ValidatingAdmissionPolicy>(client, &all, is_required, |_| true).await?;
    findings.extend(compare::<ValidatingAdmissionPolicyBinding>(client, &all, is_required, enforces).await?);
    Ok(findings)
}

/// Sets each of this version's objects of one kind beside the cluster's.
async fn compare<K: Resource<DynamicType = ()>>(
    client: &Client,
    all: &[Value],
    is_required: impl Fn(&str) -> bool,
    is_in_force: impl Fn(&Object<K>) -> bool,
) -> anyhow::Result<Vec<Finding>> {
    let (api, kind) = (Api::<Object<K>>::all(client.clone()), K::kind(&()));
    let mut findings = Vec::new();
    for wanted in all.iter().filter(|object| object["kind"] == *kind) {
        let name = wanted["metadata"]["name"].as_str().unwrap_or_default();
        let object = format!("{}/{name}", kind.to_lowercase());
        let fault = |problem, fix: &str| Finding::error(&object, problem, fix).warning_unless(is_required(name));
        findings.extend(match api.get_opt(name).await.with_context(|| format!("cannot read {object}"))? {
            None => Some(fault("it is missing", APPLY)),
            Some(found) if !is_in_force(&found) => {
                Some(fault("it does not enforce its policy", &enforce(&object, name)))
            }
            Some(found) => difference(&wanted["spec"], &found.spec()?).map(|path| {
                let problem = format!("it is not that of Sluice {}: spec{path} differs", env!("CARGO_PKG_VERSION"));
                Finding::warning(&object, problem, format!("if the operator has this version too, {APPLY}"))
            }),
        });
    }
    Ok(findings)
}

/// Applying would merge the actions, and the API server refuses Warn beside Deny.
fn enforce(binding: &str, policy: &str) -> String {
    let patch = json!({"spec": {"policyName": policy, "validationActions": ["Deny"]}});
    format!("kubectl patch {binding} --type merge --patch '{patch}'")
}

/// The path to the first thing wanted that is not found. The server adds defaults, and drops what is empty.
fn difference(wanted: &Value, found: &Value) -> Option<String> {
    match wanted {
        Value::Object(fields) => fields
            .iter()
            // A binding may do more than deny.
            .filter(|(key, value)| !(*key == "description" && value.is_string()) && *key != "validationActions")
            .find_map(|(key, value)| Some(format!(".{key}{}", difference(value, &found[key])?))),
        Value::Array(items) if items.len() != found.as_array().map_or(0, Vec::len) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, item)| Some(format!("[{at}]{}", difference(item, &found[at])?)))
        }
        Value::Number(number) => (number.as_f64() != found.as_f64()).then(String::new),
        _ => (wanted != found).then(String::new),
    }
}
