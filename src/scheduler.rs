//! State and policy. Events and the time go in; decisions and reasons come out.
//!
//! The scheduler does no I/O, reads no clock and knows no Kubernetes type. Its driver reports each change through the
//! methods here, then calls [`Scheduler::cycle`].

mod backlog;
mod cycle;
mod explain;
mod fit;
mod hosts;
mod limits;
mod load_monitor;
mod placement;
mod queues;
mod report;
mod taints;
#[cfg(test)]
mod tests;
mod topology;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::Duration,
};

pub use self::report::{ClosedHost, GroupReport, Usage};
use self::{
    backlog::{Backlog, Change},
    hosts::Hosts,
    queues::{Account, Queues},
    topology::Topology,
};
use crate::model::{
    host::{Host, HostGroup},
    load::{Load, LoadIndex},
    names::{GroupName, HostName, QueueName},
    queue::Queue,
    task::{Occupant, Request, TaskId},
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
    /// How long a closed host's load must stay clear of its thresholds before it reopens.
    pub reopen_after: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_cluster_am_percent: 50, load_expiry: Duration::from_secs(30), reopen_after: Duration::from_secs(30) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// The task no longer waits, and its room is booked until it is released.
    Place { task: TaskId, host: HostName },
    /// The task waits, for a reason other than the one last given.
    Wait { task: TaskId, wait: Wait },
    /// The host should carry Sluice's taint for this index, or none, and does not.
    Taint { host: HostName, index: Option<LoadIndex> },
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
    occupants: HashMap<TaskId, Occupant>,
    /// Hosts that have lost a pod since the last cycle.
    freed: HashSet<HostName>,
    taints_outdated: bool,
    next_load_expiry: Option<Time>,
}

impl Scheduler {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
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

    /// Takes a sample that arrived at `now`. What the host's own clock said plays no part.
    pub fn record_load(&mut self, name: &HostName, load: Load, now: Time) {
        let Some(host) = self.hosts.get_mut(name) else { return };
        self.taints_outdated |= host.monitor.record(load, now, self.settings.reopen_after);
        self.next_load_expiry.get_or_insert(now + self.settings.load_expiry);
        self.backlog.wake(Change::Load);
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

    /// Queues a task, or changes the request of one that waits. Any room that it held is freed.
    pub fn submit(&mut self, task: TaskId, request: Request) {
        self.vacate(task);
        self.backlog.insert(task, request);
    }

    /// Books a pod's room, in place of whatever the task held or waited for.
    pub fn occupy(&mut self, task: TaskId, occupant: Occupant) {
        self.backlog.remove(task);
        if self.occupants.get(&task) != Some(&occupant) {
            self.unbook(task);
            self.book(task, occupant);
        }
    }

    /// Forgets a task, waiting or running.
    pub fn release(&mut self, task: TaskId) {
        self.backlog.remove(task);
        self.vacate(task);
    }

    fn vacate(&mut self, task: TaskId) {
        if let Some(host) = self.unbook(task).and_then(|occupant| self.hosts.get_mut(&occupant.host)) {
            host.monitor.forget_placement(task);
        }
    }

    fn book(&mut self, task: TaskId, occupant: Occupant) {
        self.hosts.book(&occupant);
        match &occupant.charge {
            Some(charge) => {
                self.queues.book(charge, &occupant.requests);
                self.cluster.book(charge, &occupant.requests);
            }
            None => self.topology.forget_room(),
        }
        self.occupants.insert(task, occupant);
    }

    fn unbook(&mut self, task: TaskId) -> Option<Occupant> {
        let occupant = self.occupants.remove(&task)?;
        self.hosts.unbook(&occupant);
        match &occupant.charge {
            Some(charge) => {
                self.queues.unbook(charge, &occupant.requests);
                self.cluster.unbook(charge, &occupant.requests);
            }
            None => self.topology.forget_room(),
        }
        self.backlog.wake(Change::Room);
        self.freed.insert(occupant.host.clone());
        Some(occupant)
    }
}
