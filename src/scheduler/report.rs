//! The state of hosts, groups and queues after the last cycle.

use std::sync::Arc;

use super::{Scheduler, hosts::HostEntry, load_monitor::Busy, queues::Account};
use crate::model::{
    host::HostState,
    load::{Breach, Thresholds},
    names::{GroupName, HostName, QueueName},
    report::{HostReport, figures},
    resources::{Resources, Stated},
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
    pub fn queue_usage(&self, name: &QueueName) -> Usage {
        let cap = self.queue(name).map(|queue| self.queue_master_cap(queue));
        usage(self.queues.account(name), cap.unwrap_or_default())
    }

    pub fn cluster_usage(&self) -> Usage {
        usage(&self.cluster, self.cluster_master_cap())
    }

    pub fn group_report(&self, name: &GroupName) -> GroupReport {
        let mut report = GroupReport::default();
        for host in self.hosts_in_order().filter(|host| host.groups.contains(name)) {
            report.hosts += 1;
            let (state, breach, tainted) = (state(host), host.monitor.breach(), host.taint.is_some());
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
            state: state(host),
            comment: host.spec.closed.clone(),
            groups: host.groups.clone(),
            tainted: host.spec.busy_taint.is_some(),
            tasks: host.pods.tasks,
            allocatable: figures(host.spec.allocatable.iter()),
            used: figures(host.pods.used.iter()),
            load: host.monitor.load().clone(),
            load_age_seconds: host.monitor.sampled().map(|at| self.now.since(at).as_secs_f64()),
            thresholds: host.monitor.thresholds().clone(),
            breach: host.monitor.breach(),
            clock_skew_seconds: host.clock_skew,
        };
        self.hosts_in_order().map(report).collect()
    }

    fn hosts_in_order(&self) -> impl Iterator<Item = &HostEntry> {
        self.cluster_pool().members.iter().map(|(host, _)| &self.hosts[*host])
    }
}

fn usage(account: &Account, master_cap: Stated) -> Usage {
    let Account { used, used_by_masters, masters } = account.clone();
    Usage { used, masters, used_by_masters, master_cap }
}

fn state(host: &HostEntry) -> HostState {
    match host.monitor.busy(&Thresholds::default()) {
        _ if !host.spec.ready => HostState::Unavail,
        _ if !host.spec.takes_batch_work() => HostState::ClosedAdm,
        Some(Busy::Unknown) => HostState::ClosedLim,
        Some(Busy::Measured(_)) => HostState::ClosedBusy,
        _ if host.pods.exclusive > 0 => HostState::ClosedExcl,
        Some(Busy::Projected(_)) | None => HostState::Ok,
    }
}
