//! Closing a host that fails job after job at start, before it eats the queue.

use k8s_openapi::api::core::v1::Node;
use serde_json::json;

use super::{
    Controller,
    chores::{Chore, Request, request},
};
use crate::{
    api::{keys::CLOSED_ANNOTATION, pod::Ending},
    model::names::HostName,
    operator::{client::Path, outbox::Lane},
};

const FAILURES_TO_CLOSE: u32 = 3;
const LONGEST_CAUSE: usize = 300;

impl Controller {
    /// A job that failed to start on the host has started on another, so the fault was the host's.
    pub(super) fn blame(&mut self, host: &HostName, failure: &Ending) {
        let is_open = self.scheduler.host(host).is_some_and(|host| host.closed.is_none());
        let Some(node) = self.nodes.get_mut(host).filter(|_| is_open) else { return };
        node.failures += 1;
        if node.failures >= FAILURES_TO_CLOSE {
            let cause = failure.message.as_deref().unwrap_or_default();
            let cause = &cause[..cause.floor_char_boundary(LONGEST_CAUSE)];
            let comment =
                format!("{FAILURES_TO_CLOSE} jobs in a row failed to start here, and started elsewhere: {cause}");
            (node.failures, node.closing) = (0, Some(comment));
            self.ask_for(Chore::CloseHost(host.clone()), Lane::Dispatch);
        }
    }

    /// A job has started on the host.
    pub(super) fn vouch_for(&mut self, host: &HostName) {
        if let Some(node) = self.nodes.get_mut(host) {
            node.failures = 0;
        }
    }

    pub(super) fn close_host(&self, host: &HostName) -> Option<Request> {
        let comment = self.nodes.get(host)?.closing.as_ref()?;
        tracing::warn!(%host, comment, "closing a host");
        let (client, path, host) = (self.client.clone(), Path::of::<Node>(None, host.as_str()), host.clone());
        let patch = json!({"metadata": {"annotations": {CLOSED_ANNOTATION: comment}}});
        request(async move { client.patch(&path, &patch).await }, move |controller, ()| {
            controller.nodes.entry(host).and_modify(|node| (node.failures, node.closing) = (0, None));
        })
    }
}
