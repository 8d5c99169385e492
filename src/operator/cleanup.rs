//! Removing what only a running operator would remove: taints, finalizers and stand-ins.

use std::time::Duration;

use anyhow::Context;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::{Api, api::ListParams};

use super::{
    client::{Client, Path},
    lease::Candidate,
    patches::{remove_finalizer, set_taint},
};
use crate::{
    api::{
        keys::{JOB_LABEL, RESULT_FINALIZER, STAND_IN_LABEL},
        node,
        object::Object,
        stand_in::Stage,
    },
    listing::list,
};

const OPERATOR_GONE_WITHIN: Duration = Duration::from_mins(2);
const TRIES: usize = 5;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The operator's namespace [default: that of the kubeconfig]
    #[arg(long, env = "SLUICE_NAMESPACE")]
    namespace: Option<String>,
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let client = Client::connect(options.namespace).await?;
    // An operator that is still running would put the taints straight back.
    let leadership = tokio::time::timeout(OPERATOR_GONE_WITHIN, Candidate::new(&client, None).acquire())
        .await
        .context("cannot take the lease: is the operator still running?")?;
    let outcome = tokio::select! {
        outcome = clean(&client) => outcome,
        lost = leadership.keep() => Err(lost),
    };
    leadership.release().await;
    outcome
}

async fn clean(client: &Client) -> anyhow::Result<()> {
    let (own, labelled) = (Api::default_namespaced(client.kube()), ListParams::default().labels(STAND_IN_LABEL));
    for pod in list(&own, labelled, |pod: Object<Pod>| Stage::of(&pod).and(Some(pod))).await? {
        client.delete_at_once(&Path::of::<Pod>(Some(client.namespace()), pod.name()), pod.uid()).await?;
        tracing::info!(pod = pod.name(), "removed the stand-in");
    }
    let is_tainted = |node: &Object<Node>| node::taint_patch(node, None).is_ok_and(|patch| patch.is_some());
    for node in list(&Api::all(client.kube()), ListParams::default(), |node| is_tainted(&node).then_some(node)).await? {
        let mut tries = 1..TRIES;
        while let Err(failure) = set_taint(client, node.name(), None).await {
            anyhow::ensure!(
                failure.has_code(409) && tries.next().is_some(),
                "cannot untaint {}: {failure}",
                node.name()
            );
        }
        tracing::info!(host = node.name(), "removed the taint");
    }
    for pod in list(&Api::all(client.kube()), ListParams::default(), |pod: Object<Pod>| {
        pod.has_finalizer(RESULT_FINALIZER).then_some(pod)
    })
    .await?
    {
        remove_finalizer(client, &Path::of::<Pod>(Some(pod.namespace().as_str()), pod.name()), pod.uid()).await?;
        tracing::info!(namespace = %pod.namespace(), pod = pod.name(), job = pod.label(JOB_LABEL), "removed the finalizer");
    }
    Ok(())
}
