//! `sluice close` and `sluice open`

use anyhow::Context;
use clap::builder::NonEmptyStringValueParser;
use k8s_openapi::api::core::v1::{Node, NodeSpec};
use kube::{
    Api,
    api::{Patch, PatchParams},
};
use serde_json::json;

use super::{kubeconfig::connect, output::report_each, target::get};
use crate::api::{keys::CLOSED_ANNOTATION, object::Object};

#[derive(Debug, clap::Args)]
pub struct Hosts {
    /// A node's name
    #[arg(required = true, value_name = "HOST")]
    hosts: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct Closing {
    #[command(flatten)]
    hosts: Hosts,
    /// Why, for `sluice hosts` and `sluice why` to show
    #[arg(short = 'C', long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    comment: String,
}

pub async fn close(Closing { hosts: Hosts { hosts }, comment }: Closing) -> anyhow::Result<()> {
    let nodes = Api::all(connect().await?);
    report_each(&hosts, async |host| {
        let before = annotate(&nodes, host, Some(&comment)).await?;
        Ok(match before.annotation(CLOSED_ANNOTATION) {
            Some(replaced) => format!("{host} stays closed; its comment was: {replaced}"),
            None => format!("{host} is closed to new batch work"),
        })
    })
    .await
}

pub async fn open(Hosts { hosts }: Hosts) -> anyhow::Result<()> {
    let nodes = Api::all(connect().await?);
    report_each(&hosts, async |host| {
        let before = annotate(&nodes, host, None).await?;
        let cordoned = before.spec().is_ok_and(|spec: NodeSpec| spec.unschedulable == Some(true));
        Ok(match (cordoned, before.annotation(CLOSED_ANNOTATION)) {
            (true, _) => format!("{host} is still cordoned, which `kubectl uncordon {host}` undoes"),
            (false, Some(_)) => format!("{host} is opened"),
            (false, None) => format!("{host} had not been closed"),
        })
    })
    .await
}

/// Returns the node as it was. The patch names one key, so it undoes nobody else's write.
pub async fn annotate(nodes: &Api<Object<Node>>, host: &str, comment: Option<&str>) -> anyhow::Result<Object<Node>> {
    let node = get(nodes, host).await.with_context(|| format!("cannot read host {host}"))?;
    let node = node.with_context(|| format!("there is no host {host}"))?;
    let patch = Patch::Merge(json!({"metadata": {"annotations": {CLOSED_ANNOTATION: comment}}}));
    nodes.patch(host, &PatchParams::default(), &patch).await.with_context(|| format!("cannot change host {host}"))?;
    Ok(node)
}
