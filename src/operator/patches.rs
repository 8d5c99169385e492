//! The writes that put on and take off Sluice's marks: a node's taint, and a pod's finalizer.

use k8s_openapi::api::core::v1::Node;
use serde_json::{Value, json};

use super::client::{Client, Failure, Path, unknown};
use crate::{
    api::{keys::RESULT_FINALIZER, node, object::Object},
    model::{load::LoadIndex, task::Uid},
};

/// Fails with a conflict if the node changes between the read and the write.
pub async fn set_taint(client: &Client, host: &str, index: Option<LoadIndex>) -> Result<(), Failure> {
    let path = Path::of::<Node>(None, host);
    let Some(node) = client.get::<Object<Node>>(&path, "").await? else { return Ok(()) };
    if let Some(patch) = node::taint_patch(&node, index).map_err(unknown)? {
        client.patch(&path, &patch).await?;
        tracing::info!(
            host,
            index = index.as_ref().map(LoadIndex::as_str),
            "{}",
            if index.is_some() { "tainted" } else { "untainted" }
        );
    }
    Ok(())
}

pub async fn remove_finalizer(client: &Client, pod: &Path, uid: Uid) -> Result<(), Failure> {
    client.patch(pod, &without_finalizer(uid)).await
}

/// Also clears the pod's managed fields, which nobody needs any more. Keeping them would double the write's cost.
pub async fn release_ended(client: &Client, pod: &Path, uid: Uid) -> Result<(), Failure> {
    let mut patch = without_finalizer(uid);
    patch["metadata"]["managedFields"] = json!([{}]);
    client.patch(pod, &patch).await
}

fn without_finalizer(uid: Uid) -> Value {
    json!({"metadata": {"uid": uid, "$deleteFromPrimitiveList/finalizers": [RESULT_FINALIZER]}})
}
