//! Whether one pod fits one host.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{
    Scheduler,
    book::Use,
    calendar::must_fit,
    caps::{Applying, Cap},
    hosts::HostEntry,
    kind::Kind,
    limits::Shortfall,
    load_monitor::Busy,
    neighbours::Neighbours,
    view::{View, When},
};
use crate::model::{
    affinity::PodRule,
    constraints::{Constraints, HostPort},
    host::Host,
    queue::Queue,
    resources::{Resource, Resources},
    site_index::LoadTest,
    task::Shape,
    time::Time,
    wait::Misfit,
};

/// Why a host that suits a pod cannot take it now.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// Another run has the host to itself.
    Exclusive,
    /// The pod's run must have the host to itself.
    Shared,
    Full(Resource),
    PortTaken(u16),
    PodRule(PodRule),
    Limit(Box<Shortfall>),
    Window,
    Busy(Busy),
    /// The pod asks for this, and the host fails it.
    LoadTest(LoadTest),
    /// The view leaves it out.
    PassedOver,
}

/// A pod in search of a host.
pub struct Applicant<'a> {
    pub shape: &'a Shape,
    pub kind: &'a Kind,
    pub neighbours: Neighbours<'a>,
    pub view: View<'a>,
    scheduler: &'a Scheduler,
    queue: &'a Queue,
    /// Those that depend on the host.
    limits: Vec<Applying<'a>>,
    /// When it would start, and until when its host's run window must stay open.
    span: [Time; 2],
}

/// What the pods of a gang that have a seat take under each limit that depends on the host.
pub type Spent = HashMap<Cap, Resources>;

impl Scheduler {
    pub(super) fn applicant<'a>(
        &'a self,
        queue: &'a Queue,
        kind: &'a Kind,
        shape: &'a Shape,
        view: View<'a>,
    ) -> Applicant<'a> {
        let alone = self.applicant_alone(queue, kind, shape, view);
        if view.when == When::Empty { alone } else { Applicant { neighbours: self.neighbours(queue, shape), ..alone } }
    }

    /// Its pod rules are left out, as for a worker: the pods around that will have changed by the time it comes.
    pub(super) fn applicant_alone<'a>(
        &'a self,
        queue: &'a Queue,
        kind: &'a Kind,
        shape: &'a Shape,
        view: View<'a>,
    ) -> Applicant<'a> {
        let mut limits = self.limits_on(&queue.name, &kind.demand.payer);
        limits.retain(|applying| {
            applying.limit.depends_on_host() && view.when != When::Empty && kind.heeds(applying.limit)
        });
        let (neighbours, start) = (Neighbours::none(shape, &self.census), view.start(self.now));
        let span =
            if view.when == When::Empty { [Time::SOON; 2] } else { [start, start + must_fit(queue, &kind.demand)] };
        Applicant { shape, kind, neighbours, view, scheduler: self, queue, limits, span }
    }
}

impl Applicant<'_> {
    pub fn used<'h>(&self, host: &'h HostEntry) -> Cow<'h, Use> {
        host.pods.book.peak(&self.view)
    }

    pub fn obstacle(&self, host: &HostEntry) -> Option<Obstacle> {
        self.obstacle_within(host, &self.used(host), 0, None)
    }

    /// Room is looked at before load, so that the reason for waiting on full hosts does not drift with their load.
    pub fn obstacle_within(
        &self,
        host: &HostEntry,
        used: &Use,
        mates: usize,
        spent: Option<&Spent>,
    ) -> Option<Obstacle> {
        let busy = || if self.view.heeds_load { host.monitor.busy(&self.queue.thresholds) } else { None };
        let failed_test = || self.shape.constraints.failed_load_test(&host.spec, host.monitor.load());
        self.exclusion(host, used)
            .or_else(|| host.lacks(&self.shape.requests, used).map(Obstacle::Full))
            .or_else(|| self.view.only.is_some_and(|only| !only(host, mates)).then_some(Obstacle::PassedOver))
            .or_else(|| clash(&self.shape.constraints.ports, &used.ports).map(Obstacle::PortTaken))
            .or_else(|| self.neighbours.broken_rule(&host.spec).map(Obstacle::PodRule))
            .or_else(|| self.is_shut_out(host).then_some(Obstacle::Window))
            .or_else(|| self.caps_at(host).find_map(|cap| self.overrun(&cap, spent)).map(Box::new).map(Obstacle::Limit))
            .or_else(|| busy().map(Obstacle::Busy))
            .or_else(|| self.view.heeds_load.then(failed_test)?.cloned().map(Obstacle::LoadTest))
    }

    /// Whether a host would refuse the pod however much room it had.
    pub fn is_barred(&self, host: &HostEntry) -> bool {
        let is_too_small = |cap| !self.scheduler.overruns(&cap, &Resources::default(), &self.shape.requests).is_empty();
        self.is_shut_out(host)
            || host.monitor.busy(&self.queue.thresholds) == Some(Busy::Unknown)
            || self.caps_at(host).any(is_too_small)
    }

    fn is_shut_out(&self, host: &HostEntry) -> bool {
        self.span[0] >= host.open_until || self.span[1] > host.runs_until
    }

    pub fn caps_at(&self, host: &HostEntry) -> impl Iterator<Item = Cap> {
        self.limits.iter().filter_map(|applying| applying.cap(Some(host)))
    }

    fn overrun(&self, cap: &Cap, spent: Option<&Spent>) -> Option<Shortfall> {
        let mut used = self.scheduler.use_of(cap, &self.view).into_owned().amount;
        spent.and_then(|spent| spent.get(cap)).into_iter().for_each(|spent| used += spent);
        let mut asked = self.scheduler.asked_once(self.kind);
        asked += &self.shape.requests;
        self.scheduler.overruns(cap, &used, &asked).into_iter().next()
    }

    pub fn exclusion(&self, host: &HostEntry, used: &Use) -> Option<Obstacle> {
        let obstacle = match () {
            () if self.kind.demand.exclusive => Obstacle::Shared,
            () if used.exclusive > 0 => Obstacle::Exclusive,
            () => return None,
        };
        let own = self.kind.joins.map_or(0, |run| host.pods.all.range(run.tasks()).count());
        (used.tasks as usize > own).then_some(obstacle)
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
pub fn room_for_both(host: &HostEntry, used: &Use, first: &Shape, second: &Shape) -> bool {
    let mut both = first.requests.clone();
    both += &second.requests;
    host.lacks(&both, used).is_none() && clash(&first.constraints.ports, &second.constraints.ports).is_none()
}

fn clash(wanted: &[HostPort], taken: &[HostPort]) -> Option<u16> {
    wanted.iter().find(|port| taken.iter().any(|taken| port.clashes_with(taken))).map(|port| port.number)
}
