//! Nodes: their facts on the way in, their taints on the way out.

use k8s_openapi::api::core::v1::Node;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
};
use crate::{
    api::{freezing::Frozen, node, pod::PodFacts},
    model::{load::LoadIndex, names::HostName, task::TaskId, time::Time},
    operator::{outbox::Lane, patches::set_taint, watch::Change},
};

#[derive(Default)]
pub struct NodeEntry {
    heartbeat: Option<Time>,
    /// An agent tells the host's clock more exactly than heartbeats do.
    pub has_agent: bool,
    /// What its agent last said of freezing.
    pub frozen: Option<Frozen>,
    silent_since: Option<Time>,
    /// How many jobs in a row have failed to start through its fault, and the comment to close it with.
    pub failures: u32,
    pub closing: Option<String>,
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
        self.scheduler.set_images(&name, facts.images);
        let known = self.nodes.contains_key(&name);
        let entry = self.nodes.entry(name.clone()).or_default();
        // Only a heartbeat that is seen arriving can be compared with the present.
        if let Some(heartbeat) =
            facts.heartbeat.filter(|heartbeat| known && !entry.has_agent && entry.heartbeat != Some(*heartbeat))
        {
            self.scheduler.record_skew(&name, heartbeat.seconds_ahead_of(self.now));
        }
        entry.heartbeat = facts.heartbeat;
        if facts.is_silent != entry.silent_since.is_some() {
            entry.silent_since = facts.is_silent.then_some(self.now);
            self.mark_pods_on(&name);
        }
    }

    pub(super) fn mark_pods_on(&mut self, host: &HostName) {
        let pod_of = |task: TaskId| self.jobs.get(&task.run.job).map_or(Some(task.run.job), |job| job.pod_of(task));
        self.dirty_pods.extend(self.scheduler.occupants_on(host).filter_map(pod_of));
    }

    pub(super) fn is_reporting(&self, host: &HostName) -> bool {
        self.nodes.get(host).is_some_and(|node| node.silent_since.is_none())
    }

    /// Whether a batch pod is on a lost host. It is looked at again when that may come to be so.
    pub(super) fn is_stranded(&mut self, pod: &PodFacts) -> bool {
        let host = pod.host.as_ref().filter(|_| pod.batch.is_some() && !pod.progress.over);
        let Some(since) = host.and_then(|host| self.nodes.get(host)?.silent_since) else { return false };
        let lost = since + self.settings.host_lost_after;
        if self.now < lost {
            self.timers.set(Subject::Pod(pod.uid), lost);
        }
        self.now >= lost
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
