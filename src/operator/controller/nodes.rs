//! Nodes: their facts and load on the way in, their taints on the way out.

use k8s_openapi::api::core::v1::Node;

use super::{
    Controller,
    chores::{Chore, Request, request},
};
use crate::{
    api::{node, object::Object},
    model::{load::LoadIndex, names::HostName, time::Time},
    operator::{
        client::{Client, Failure, Path, unknown},
        outbox::Lane,
        scrape::Sample,
        watch::Change,
    },
};

#[derive(Default)]
pub struct NodeEntry {
    heartbeat: Option<Time>,
    /// An agent tells the host's clock more exactly than heartbeats do.
    has_agent: bool,
    wanted_taint: Option<LoadIndex>,
}

impl Controller {
    pub(super) fn on_node(&mut self, change: Change<Node>) {
        self.summaries_outdated = true;
        let (name, facts) = match change {
            Change::Applied(node) => {
                let facts = node::facts(&node)
                    .inspect_err(|error| tracing::warn!(host = node.name(), %error, "cannot read a node"));
                (HostName::from(node.name()), facts.ok())
            }
            Change::Deleted { name, .. } => (name.as_str().into(), None),
        };
        let Some(facts) = facts else {
            self.nodes.remove(&name);
            return self.scheduler.remove_host(&name);
        };
        self.scheduler.set_host(facts.host, self.now);
        let known = self.nodes.contains_key(&name);
        let entry = self.nodes.entry(name.clone()).or_default();
        // Only a heartbeat that is seen arriving can be compared with the present.
        if let Some(heartbeat) =
            facts.heartbeat.filter(|heartbeat| known && !entry.has_agent && entry.heartbeat != Some(*heartbeat))
        {
            self.scheduler.record_skew(&name, heartbeat.seconds_ahead_of(self.now));
        }
        entry.heartbeat = facts.heartbeat;
    }

    pub fn on_sample(&mut self, host: &HostName, sample: Sample) {
        self.summaries_outdated = true;
        self.scheduler.record_load(host, sample.load, self.now);
        if self.nodes.contains_key(host) && self.unheard.remove(host) && self.unheard.is_empty() {
            self.outbox.hold_routine_until(self.now);
        }
        if let (Some(clock), Some(entry)) = (sample.clock, self.nodes.get_mut(host)) {
            entry.has_agent = true;
            self.scheduler.record_skew(host, clock.seconds_ahead_of(self.now));
        }
    }

    pub(super) fn want_taint(&mut self, host: HostName, index: Option<LoadIndex>) {
        if let Some(entry) = self.nodes.get_mut(&host) {
            entry.wanted_taint = index;
            self.ask_for(Chore::Taint(host), Lane::Prompt);
        }
    }

    pub(super) fn write_taint(&self, host: &HostName) -> Option<Request> {
        let (client, host, index) = (self.client.clone(), host.clone(), self.nodes.get(host)?.wanted_taint);
        request(async move { set_taint(&client, host.as_str(), index).await }, |_, ()| {})
    }
}

/// Fails with a conflict if the node changes between the read and the write.
pub async fn set_taint(client: &Client, host: &str, index: Option<LoadIndex>) -> Result<(), Failure> {
    let path = Path::of::<Node>(None, host);
    let Some(node) = client.get::<Object<Node>>(&path, "").await? else { return Ok(()) };
    if let Some(patch) = node::taint_patch(&node, index).map_err(unknown)? {
        client.patch(&path, &patch).await?;
        tracing::info!(
            host,
            index = index.map(<&str>::from),
            "{}",
            if index.is_some() { "tainted" } else { "untainted" }
        );
    }
    Ok(())
}
