//! Whether one pod fits one host.

use super::{Scheduler, backlog::Kind, hosts::HostEntry, load_monitor::Busy, neighbours::Neighbours};
use crate::model::{
    affinity::PodRule,
    constraints::{Constraints, HostPort},
    host::Host,
    queue::Queue,
    resources::{Resource, Resources},
    task::Shape,
    wait::Misfit,
};

/// Why a host that suits a pod cannot take it now.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Another run has the host to itself.
    Exclusive,
    /// The pod's run must have the host to itself.
    Shared,
    Full(Resource),
    PortTaken(u16),
    PodRule(PodRule),
    Busy(Busy),
}

/// How hosts are taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Now,
    Unloaded,
    Empty,
}

/// A pod in search of a host.
pub struct Applicant<'a> {
    pub shape: &'a Shape,
    pub kind: &'a Kind,
    pub neighbours: Neighbours<'a>,
    queue: &'a Queue,
    view: View,
}

impl Scheduler {
    pub(super) fn applicant<'a>(
        &'a self,
        queue: &'a Queue,
        kind: &'a Kind,
        shape: &'a Shape,
        view: View,
    ) -> Applicant<'a> {
        let neighbours =
            if view == View::Empty { Neighbours::none(shape, &self.census) } else { self.neighbours(queue, shape) };
        Applicant { shape, kind, neighbours, queue, view }
    }

    /// Its pod rules are left out, since the pods around it will have changed by the time it comes.
    pub(super) fn future_worker<'a>(&'a self, queue: &'a Queue, kind: &'a Kind, shape: &'a Shape) -> Applicant<'a> {
        Applicant { shape, kind, neighbours: Neighbours::none(shape, &self.census), queue, view: View::Now }
    }
}

impl View {
    /// The room that a host has, and the ports that are taken on it.
    pub fn room(self, host: &HostEntry) -> (&Resources, &[HostPort]) {
        match self {
            Self::Now | Self::Unloaded => (&host.free, &host.pods.ports),
            Self::Empty => (&host.spec.allocatable, &[]),
        }
    }
}

impl Applicant<'_> {
    pub fn obstacle(&self, host: &HostEntry) -> Option<Obstacle> {
        self.obstacle_within(host, self.view.room(host))
    }

    /// Room is looked at before load, so that the reason for waiting on full hosts does not drift with their load.
    pub fn obstacle_within(&self, host: &HostEntry, (free, taken): (&Resources, &[HostPort])) -> Option<Obstacle> {
        let busy = || if self.view == View::Now { host.monitor.busy(&self.queue.thresholds) } else { None };
        self.exclusion(host)
            .or_else(|| self.shape.requests.beyond(free).map(Obstacle::Full))
            .or_else(|| clash(&self.shape.constraints.ports, taken).map(Obstacle::PortTaken))
            .or_else(|| self.neighbours.broken_rule(&host.spec).map(Obstacle::PodRule))
            .or_else(|| busy().map(Obstacle::Busy))
    }

    fn exclusion(&self, HostEntry { pods, .. }: &HostEntry) -> Option<Obstacle> {
        let obstacle = match self.view {
            View::Empty => return None,
            _ if self.kind.demand.exclusive => Obstacle::Shared,
            _ if pods.exclusive > 0 => Obstacle::Exclusive,
            _ => return None,
        };
        let own = self.kind.joins.map_or(0, |run| pods.all.range(run.tasks()).count());
        (pods.tasks as usize > own).then_some(obstacle)
    }
}

pub fn misfit(host: &Host, constraints: &Constraints, requests: &Resources) -> Option<Misfit> {
    if let Some(rule) = constraints.required.iter().find(|rule| !rule.admits(host)) {
        return Some(Misfit::Unmatched(rule.source.clone()));
    }
    if let Some(key) = constraints.pod_rules.needed_labels().find(|key| !host.labels.contains_key(&***key)) {
        return Some(Misfit::NoDomain(key.clone()));
    }
    if let Some(resource) = requests.beyond(&host.allocatable) {
        return Some(Misfit::TooSmall(resource));
    }
    if let Some((host, cause)) = constraints.avoided.iter().find(|(name, _)| *name == host.name).cloned() {
        return Some(Misfit::FailedToStart { host, cause });
    }
    // Kubernetes also marks these two with taints, which would say the same less clearly.
    if !host.ready {
        return Some(Misfit::NotReady);
    }
    if host.cordoned {
        return Some(Misfit::Cordoned);
    }
    if let Some(taint) = constraints.barring_taint(host) {
        return Some(Misfit::Taint(taint.key.as_str().into()));
    }
    host.closed.clone().map(Misfit::Closed)
}

/// Whether a host that can take either pod can take both.
pub fn room_for_both(host: &HostEntry, first: &Shape, second: &Shape) -> bool {
    let mut both = first.requests.clone();
    both += &second.requests;
    both.beyond(&host.free).is_none() && clash(&first.constraints.ports, &second.constraints.ports).is_none()
}

fn clash(wanted: &[HostPort], taken: &[HostPort]) -> Option<u16> {
    wanted.iter().find(|port| taken.iter().any(|taken| port.clashes_with(taken))).map(|port| port.number)
}
