//! Host groups: their specs on the way in, their status on the way out.

use super::{
    Controller,
    chores::{Chore, Request},
    summary::Summary,
};
use crate::{
    api::host_group::{ClosedHost, HostGroup, HostGroupSpec, HostGroupStatus},
    model::names::GroupName,
    operator::{outbox::Lane, watch::Change},
    scheduler::{self, GroupReport},
};

/// Keeps the object well within what etcd takes.
const MOST_LISTED: usize = 5000;

pub struct GroupEntry {
    problem: Option<String>,
    status: Summary<HostGroupStatus>,
}

impl Controller {
    pub(super) fn on_group(&mut self, change: Change<HostGroup>) {
        self.summaries_outdated = true;
        match change {
            Change::Applied(group) => {
                let name = GroupName::from(group.name());
                let problem = match group.spec().and_then(|spec: HostGroupSpec| spec.to_model(name.clone())) {
                    Ok(spec) => {
                        self.scheduler.set_group(spec);
                        None
                    }
                    Err(problem) => {
                        // Its last good spec stays in force: a slip in an edit should not open closed hosts.
                        tracing::warn!(group = %name, %problem, "cannot read a host group");
                        Some(problem.to_string())
                    }
                };
                self.groups.insert(name, GroupEntry { problem, status: Summary::of(&group) });
            }
            Change::Deleted { name, .. } => {
                self.groups.remove(name.as_str());
                self.scheduler.remove_group(&name.as_str().into());
            }
        }
    }

    pub(super) fn publish_groups(&mut self) {
        for (name, entry) in &mut self.groups {
            let GroupReport { hosts, closed } = self.scheduler.group_report(name);
            let status = HostGroupStatus {
                hosts,
                open: hosts - closed.len(),
                closed: closed.len(),
                closed_hosts: closed.into_iter().take(MOST_LISTED).map(closed_host).collect(),
                problem: entry.problem.clone(),
            };
            if entry.status.set(status) {
                self.outbox.push(Chore::GroupStatus(name.clone()), Lane::Prompt, self.now);
            }
        }
    }

    pub(super) fn write_group_status(&self, name: &GroupName) -> Option<Request> {
        self.groups.get(name)?.status.write::<HostGroup>(&self.client, name.as_str())
    }
}

fn closed_host(scheduler::ClosedHost { name, state, breach, comment, tainted }: scheduler::ClosedHost) -> ClosedHost {
    ClosedHost {
        name,
        state,
        index: breach.map(|breach| breach.index),
        value: breach.map(|breach| breach.index.rounded(breach.value)),
        threshold: breach.map(|breach| breach.index.rounded(breach.threshold)),
        comment: comment.as_deref().map(Into::into),
        tainted,
    }
}
