//! Whether the operator's account has the rights that the chart gives it.

use anyhow::{Context, ensure};
use futures::future::try_join_all;
use k8s_openapi::api::{
    apps::v1::Deployment,
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
    rbac::v1::PolicyRule,
};
use kube::{Api, Client, ResourceExt};
use serde::Deserialize;

use super::report::Finding;
use crate::cli::operator_link::Link;

/// The chart, rendered. It is the one list of what the operator needs.
const MANIFESTS: &str = include_str!("../../../deploy/sluice.yaml");
/// Of the Deployment and of both roles.
const NAME: &str = "sluice-operator";

pub async fn check(client: &Client, link: &Link) -> anyhow::Result<Vec<Finding>> {
    let deployments = link.find::<Deployment>(client, NAME).await.context("cannot look for the operator")?;
    ensure!(!deployments.is_empty(), "there is no deployment/{NAME}, so the operator's account is unknown");
    let mut findings = Vec::new();
    for deployment in deployments {
        let namespace = deployment.namespace().unwrap_or_default();
        let name = deployment.spec.and_then(|spec| spec.template.spec?.service_account_name);
        let account = Account { namespace, name: name.unwrap_or("default".into()) };
        for (role, namespace) in [("ClusterRole", None), ("Role", Some(account.namespace.as_str()))] {
            for rule in rules(role)? {
                let reviews = rights(&rule, namespace).into_iter().map(|right| account.lack(client, right));
                let lacking = Vec::from_iter(try_join_all(reviews).await?.into_iter().flatten());
                if !lacking.is_empty() {
                    findings.push(Finding::error(
                        format!("serviceaccount/{} in {}", account.name, account.namespace),
                        format!("it may not {}", lacking.join(", ")),
                        format!(
                            "restore the {role} {NAME} and its binding, by `helm upgrade` (in Helm 4 with \
                             `--force-conflicts`), or from deploy/sluice.yaml"
                        ),
                    ));
                }
            }
        }
    }
    Ok(findings)
}

struct Account {
    namespace: String,
    name: String,
}

impl Account {
    /// The right in words, unless the account has it.
    async fn lack(&self, client: &Client, right: ResourceAttributes) -> anyhow::Result<Option<String>> {
        let Self { namespace, name } = self;
        let path = [&right.resource, &right.subresource, &right.name].into_iter().flatten().map(String::as_str);
        let words = format!("{} {}", right.verb.as_deref().unwrap_or_default(), Vec::from_iter(path).join("/"));
        let groups = ["system:authenticated", "system:serviceaccounts", &format!("system:serviceaccounts:{namespace}")];
        let spec = SubjectAccessReviewSpec {
            user: Some(format!("system:serviceaccount:{namespace}:{name}")),
            groups: Some(groups.map(String::from).into()),
            resource_attributes: Some(right),
            ..SubjectAccessReviewSpec::default()
        };
        let review = SubjectAccessReview { spec, ..SubjectAccessReview::default() };
        let review = Api::all(client.clone()).create(&Default::default(), &review).await;
        let is_allowed = review.context("cannot review its access")?.status.is_some_and(|status| status.allowed);
        Ok((!is_allowed).then_some(words))
    }
}

fn rules(kind: &str) -> anyhow::Result<Vec<PolicyRule>> {
    for document in serde_yaml::Deserializer::from_str(MANIFESTS) {
        let object = serde_json::Value::deserialize(document)?;
        if object["kind"] == kind && object["metadata"]["name"] == NAME {
            return Ok(Vec::deserialize(&object["rules"])?);
        }
    }
    anyhow::bail!("the chart has no {kind} {NAME}")
}

/// Each single thing that a rule allows.
fn rights(rule: &PolicyRule, namespace: Option<&str>) -> Vec<ResourceAttributes> {
    let names = rule.resource_names.as_ref().map_or(vec![None], |names| names.iter().map(Some).collect());
    let mut rights = Vec::new();
    for group in rule.api_groups.iter().flatten() {
        for path in rule.resources.iter().flatten() {
            let (resource, part) = path.split_once('/').map_or((&**path, None), |(whole, part)| (whole, Some(part)));
            for verb in &rule.verbs {
                rights.extend(names.iter().map(|name| ResourceAttributes {
                    group: Some(group.clone()),
                    resource: Some(resource.into()),
                    subresource: part.map(String::from),
                    name: name.cloned(),
                    verb: Some(verb.clone()),
                    namespace: namespace.map(String::from),
                    ..ResourceAttributes::default()
                }));
            }
        }
    }
    rights
}
