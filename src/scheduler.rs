//! State and policy. Events and the time go in; decisions and reasons come out.
//!
//! The scheduler does no I/O, reads no clock and knows no Kubernetes type. Its driver reports each change through the
//! methods here, then calls [`Scheduler::cycle`].

mod backlog;
mod bookings;
mod census;
mod cycle;
mod explain;
mod fit;
mod gang;
mod hosts;
mod limits;
mod load_monitor;
mod neighbours;
mod placement;
mod queues;
mod refusal;
mod report;
mod suspension;
mod taints;
#[cfg(test)]
mod tests;
mod topology;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

pub use self::report::{ClosedHost, GroupReport, Usage};
use self::{
    backlog::Backlog,
    census::Census,
    hosts::Hosts,
    queues::{Account, Queues},
    refusal::Change,
    suspension::Suspension,
    topology::Topology,
};
use crate::model::{
    host::{Host, HostGroup},
    load::{Load, LoadIndex},
    names::{GroupName, HostName, Namespace, QueueName},
    queue::Queue,
    selector::Labels,
    task::{Occupant, Request, RequestId, RunId, TaskId},
    time::Time,
    wait::Wait,
};

/// How long a host that turned a pod away is the last choice.
const DISTRUST: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Settings {
    /// The cap on all queues' masters together, as a share of the cluster.
    pub max_cluster_am_percent: u8,
    /// How long after its arrival a load sample still counts.
    pub load_expiry: Duration,
    /// How long a closed host's load must stay clear of its thresholds before it reopens. Also the least time
    /// between two jobs being suspended or resumed on one host.
    pub reopen_after: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_cluster_am_percent: 50, load_expiry: Duration::from_secs(30), reopen_after: Duration::from_secs(30) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Each task's room is booked until it is released. The request stays only if it has further elements.
    Place { request: RequestId, hosts: Vec<(TaskId, HostName)> },
    /// The request waits, and has not been given this reason since it was last submitted or placed.
    Wait { request: RequestId, wait: Wait },
    /// The host should carry Sluice's taint for this index, or none, and does not.
    Taint { host: HostName, index: Option<LoadIndex> },
    /// One of the run's hosts is past a stop threshold. Its tasks count as suspended until they are reported otherwise.
    Suspend { run: RunId, why: Arc<str> },
    /// Load no longer keeps the run suspended.
    Resume { run: RunId },
}

#[derive(Default)]
pub struct Scheduler {
    settings: Settings,
    now: Time,
    hosts: Hosts,
    groups: BTreeMap<GroupName, HostGroup>,
    queues: Queues,
    /// What all queues use together.
    cluster: Account,
    topology: Topology,
    backlog: Backlog,
    occupants: BTreeMap<TaskId, Occupant>,
    census: Census,
    suspension: Suspension,
    /// Hosts that have lost a pod since the last cycle.
    freed: HashSet<HostName>,
    taints_outdated: bool,
    next_load_expiry: Option<Time>,
}

impl Scheduler {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn host(&self, name: &HostName) -> Option<&Host> {
        self.hosts.get(name).map(|host| &host.spec)
    }

    pub fn set_host(&mut self, host: Host, now: Time) {
        if self.hosts.set(host, now) {
            self.topology.outdate();
        }
    }

    pub fn remove_host(&mut self, name: &HostName) {
        self.hosts.remove(name);
        self.topology.outdate();
    }

    pub fn set_group(&mut self, group: HostGroup) {
        if self.groups.get(&group.name) != Some(&group) {
            self.groups.insert(group.name.clone(), group);
            self.topology.outdate();
        }
    }

    pub fn remove_group(&mut self, name: &GroupName) {
        self.groups.remove(name);
        self.topology.outdate();
    }

    pub fn queue(&self, name: &QueueName) -> Option<&Queue> {
        self.queues.spec(name)
    }

    pub fn set_queue(&mut self, queue: Queue) {
        if self.queue(&queue.name) != Some(&queue) {
            self.queues.set(queue);
            self.topology.outdate();
        }
    }

    /// Its running tasks stay charged to the name, in case the queue comes back.
    pub fn remove_queue(&mut self, name: &QueueName) {
        self.queues.remove(name);
        self.topology.outdate();
    }

    pub fn set_namespace(&mut self, name: Namespace, labels: Labels) {
        if self.census.relabel(name, Some(labels)) {
            self.backlog.wake_by_pods(|_| true);
        }
    }

    pub fn remove_namespace(&mut self, name: &Namespace) {
        if self.census.relabel(name.clone(), None) {
            self.backlog.wake_by_pods(|_| true);
        }
    }

    /// Takes a sample that arrived at `now`. What the host's own clock said plays no part.
    pub fn record_load(&mut self, name: &HostName, load: Load, now: Time) {
        let Some(host) = self.hosts.get_mut(name) else { return };
        self.taints_outdated |= host.monitor.record(load, now, self.settings.reopen_after);
        self.next_load_expiry.get_or_insert(now + self.settings.load_expiry);
        self.backlog.wake(Change::Load);
        self.suspension.note_sample(name);
    }

    /// Notes how far a host's clock is ahead, for reports alone.
    pub fn record_skew(&mut self, name: &HostName, seconds: f64) {
        if let Some(host) = self.hosts.get_mut(name) {
            host.clock_skew = Some(seconds);
        }
    }

    /// Makes a host the last choice for a while.
    pub fn distrust(&mut self, name: &HostName, now: Time) {
        if let Some(host) = self.hosts.get_mut(name) {
            host.distrusted_until = now + DISTRUST;
        }
    }

    /// Queues a request, in place of any with that id.
    pub fn submit(&mut self, id: RequestId, request: Request) {
        self.backlog.insert(id, request);
    }

    pub fn withdraw(&mut self, id: RequestId) {
        self.backlog.remove(id);
    }

    /// Books a pod's room, in place of whatever the task held.
    pub fn occupy(&mut self, task: TaskId, occupant: Occupant) {
        self.rebook(task, Some(occupant));
    }

    /// Frees a task's room.
    pub fn release(&mut self, task: TaskId) {
        if let Some(host) = self.rebook(task, None).and_then(|occupant| self.hosts.get_mut(&occupant.host)) {
            host.monitor.forget_placement(task);
        }
    }

    /// Every scheduler's pods on a host, even one that is gone.
    pub fn occupants_on(&self, host: &HostName) -> impl Iterator<Item = TaskId> + use<'_> {
        self.hosts.pods_on(host).into_iter().flat_map(|pods| pods.all.iter().copied())
    }
}
