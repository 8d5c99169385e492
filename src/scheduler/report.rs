//! The state of hosts, groups and queues after the last cycle.

use std::sync::Arc;

use super::{
    Scheduler,
    caps::{Cap, Scope},
    hosts::HostEntry,
    load_monitor::Busy,
};
use crate::model::{
    host::HostState,
    load::{Breach, Thresholds},
    names::{GroupName, HostName, LimitName, QueueName},
    report::{HostReport, figures},
    resources::{Resource, Resources, Stated},
    time::Time,
    wait::Wait,
};

/// What a queue or the cluster has running.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    pub used: Resources,
    pub masters: u32,
    pub used_by_masters: Resources,
    pub master_cap: Stated,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupReport {
    pub hosts: usize,
    pub closed: Vec<ClosedHost>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClosedHost {
    pub name: HostName,
    pub state: HostState,
    pub comment: Option<Arc<str>>,
    pub breach: Option<Breach>,
    pub tainted: bool,
}

impl Scheduler {
    /// What it uses includes the queues below it.
    pub fn queue_usage(&self, name: &QueueName) -> Usage {
        self.usage(self.queues.used(name), &Cap::QueueMasters(name.clone()))
    }

    pub fn cluster_usage(&self) -> Usage {
        self.usage(self.queues.used_by_all(), &Cap::ClusterMasters)
    }

    /// What keeps a queue from starting anything.
    pub fn check_queue_now(&self, name: &QueueName) -> Result<(), Wait> {
        self.queue(name).map_or(Ok(()), |queue| self.queues.check_lineage(queue).and_then(|()| self.check_open(queue)))
    }

    /// What is used under each account of each limit in the Policy.
    pub fn limit_usage(&self) -> impl Iterator<Item = (&LimitName, &Scope, &Resources)> {
        self.books.of_caps.iter().filter(|(_, book)| book.used.tasks > 0).filter_map(|(cap, book)| match cap {
            Cap::Limit(name, scope) => Some((name, scope, &book.used.amount)),
            _ => None,
        })
    }

    pub fn group_report(&self, name: &GroupName) -> GroupReport {
        let mut report = GroupReport::default();
        for host in self.hosts_in_order().filter(|host| host.groups.contains(name)) {
            report.hosts += 1;
            let (state, breach, tainted) = (state(host, self.now), host.monitor.breach(), host.taint.is_some());
            if state != HostState::Ok {
                let (name, comment) = (host.spec.name.clone(), host.spec.closed.clone());
                report.closed.push(ClosedHost { name, state, comment, breach, tainted });
            }
        }
        report
    }

    pub fn host_reports(&self) -> Vec<HostReport> {
        let report = |host: &HostEntry| HostReport {
            name: host.spec.name.clone(),
            state: state(host, self.now),
            comment: host.spec.closed.clone(),
            groups: host.groups.clone(),
            tainted: host.spec.busy_taint.is_some(),
            tasks: host.pods.book.used.tasks,
            allocatable: figures(host.spec.allocatable.iter()),
            used: figures(host.pods.book.used.amount.iter()),
            load: host.monitor.load().clone(),
            load_age_seconds: host.monitor.sampled().map(|at| self.now.since(at).as_secs_f64()),
            thresholds: host.monitor.thresholds().clone(),
            breach: host.monitor.breach(),
            clock_skew_seconds: host.clock_skew,
        };
        self.hosts_in_order().map(report).collect()
    }

    fn usage(&self, used: Resources, cap: &Cap) -> Usage {
        let mut masters = self.books.of_caps.get(cap).map(|book| book.used.clone()).unwrap_or_default();
        for counted_once in self.policy.licences.keys().chain([&Resource::jobs()]) {
            masters.amount.set(counted_once, 0);
        }
        Usage {
            used,
            masters: masters.tasks,
            used_by_masters: masters.amount,
            master_cap: self.maximum(cap).into_owned(),
        }
    }

    fn hosts_in_order(&self) -> impl Iterator<Item = &HostEntry> {
        self.cluster_pool().members.iter().map(|(host, _)| &self.hosts[*host])
    }
}

fn state(host: &HostEntry, now: Time) -> HostState {
    match host.monitor.busy(&Thresholds::default()) {
        _ if !host.spec.ready => HostState::Unavail,
        _ if !host.spec.takes_batch_work() => HostState::ClosedAdm,
        _ if host.open_until <= now => HostState::ClosedWind,
        Some(Busy::Unknown) => HostState::ClosedLim,
        Some(Busy::Measured(_)) => HostState::ClosedBusy,
        _ if host.pods.book.used.exclusive > 0 => HostState::ClosedExcl,
        Some(Busy::Projected(_)) | None => HostState::Ok,
    }
}
