//! `sluice licences`

use anyhow::Context;
use kube::Api;

use super::{
    kubeconfig::connect,
    output::{Format, cell, table},
    target::get,
};
use crate::api::{
    object::Object,
    policy::{LicenceStatus, POLICY_NAME, Policy, PolicyStatus},
};

pub async fn run(format: Format) -> anyhow::Result<()> {
    let policies: Api<Object<Policy>> = Api::all(connect().await?);
    let policy = get(&policies, POLICY_NAME).await.context("cannot read the Policy")?;
    let status: PolicyStatus = policy.map(|policy| policy.status()).transpose()?.unwrap_or_default();
    let header = ["NAME", "TOKENS", "OUTSIDE", "USED", "FREE", "PROJECTS"];
    format.print(&status.licences, |licences| table(header, licences.iter().map(row)))
}

fn row((name, LicenceStatus { tokens, used_outside, used, free, projects }): (&String, &LicenceStatus)) -> [String; 6] {
    let [tokens, outside, used, free] = [tokens, used_outside, used, free].map(i64::to_string);
    let projects = Vec::from_iter(projects.iter().map(|(project, held)| format!("{project} {held}"))).join(", ");
    [name.clone(), tokens, outside, used, free, cell(Some(projects).filter(|projects| !projects.is_empty()))]
}
