//! Choosing hosts for a demand.

use std::cmp::Reverse;

use super::{
    Scheduler,
    fit::{self, Applicant},
    hosts::{HostEntry, HostIndex},
    kind::Kind,
    topology::{Appeal, Candidate},
    view::{View, When},
};
use crate::model::{
    names::HostName,
    queue::Queue,
    task::{Demand, Shape},
    wait::Wait,
};

/// What settles the choice among hosts of equal standing. Larger is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Comfort {
    masters: u32,
    cached_images: usize,
    snugness: u32,
    position: Reverse<u32>,
}

impl Scheduler {
    /// Whether nothing has ruled a host out since it was booked for a pod of the demand.
    pub fn still_suits(&self, host: &HostName, demand: &Demand) -> bool {
        let suits = |host: &HostEntry| {
            demand.members().any(|(shape, _)| fit::misfit(&host.spec, &shape.constraints, &shape.requests).is_none())
                && host.monitor.breach().is_none()
        };
        self.queue(&demand.queue).is_some_and(|queue| queue.active) && self.hosts.get(host).is_some_and(suits)
    }

    pub(super) fn choose_hosts(&self, kind: &Kind) -> Result<Vec<HostIndex>, Wait> {
        self.choose_hosts_in(kind, self.view(&kind.demand, When::Now))
    }

    /// A host for each pod, in the demand's order. Of several reasons to refuse, the one that lasts longest is given.
    pub(super) fn choose_hosts_in(&self, kind: &Kind, view: View) -> Result<Vec<HostIndex>, Wait> {
        let queue = self.check_eligible(kind)?;
        self.seat_in_hours(queue, kind, view).ok_or_else(|| self.why_unseated(queue, kind, view))
    }

    /// Like `choose_hosts`, without the cost of a reason.
    pub(super) fn can_start(&self, kind: &Kind) -> bool {
        let view = self.view(&kind.demand, When::Now);
        self.check_eligible(kind).is_ok_and(|queue| self.seat_in_hours(queue, kind, view).is_some())
    }

    /// Hosts for the demand within its caps, as the view has them.
    pub(super) fn seat(&self, queue: &Queue, kind: &Kind, view: View) -> Option<Vec<HostIndex>> {
        match kind.demand.size() {
            _ if !self.shortfalls(kind, &view).is_empty() => None,
            1 => self.choose_host(queue, kind, view).map(|host| vec![host]),
            _ => self.choose_gang_hosts(queue, kind, view),
        }
    }

    /// What counts in a host's favour before its room does. Larger is better.
    pub(super) fn standing(&self, candidate: &Candidate) -> (bool, Appeal) {
        (self.hosts[candidate.host].distrusted_until <= self.now, candidate.appeal)
    }

    pub(super) fn comfort(&self, queue: &Queue, demand: &Demand, candidate: &Candidate, view: &View) -> Comfort {
        let host = &self.hosts[candidate.host];
        let cached =
            || demand.images.iter().filter(|image| queue.prefers_cached_images && host.images.contains(*image)).count();
        let (masters, cached_images, packs) = match view.when {
            // It has the least to wait for there.
            When::Drained | When::Empty => (0, 0, false),
            // That holds the least of the room that is free now.
            When::At(_) => (0, 0, true),
            // Masters are packed, so that they leave whole hosts to workers.
            When::Now if demand.is_master() => (host.pods.masters, cached(), true),
            When::Now => (0, cached(), queue.packs),
        };
        Comfort { masters, cached_images, snugness: host.snugness(packs), position: Reverse(candidate.position) }
    }

    /// Up to so many of the hosts that can take a pod.
    pub(super) fn open_hosts(&self, queue: &Queue, applicant: &Applicant, most: usize) -> Vec<HostIndex> {
        self.with_hosts(queue, (applicant.kind, applicant.shape), &applicant.view, |candidates| {
            let hosts = candidates.map(|candidate| candidate.host);
            hosts.filter(|host| applicant.obstacle(&self.hosts[*host]).is_none()).take(most).collect()
        })
    }

    fn seat_in_hours(&self, queue: &Queue, kind: &Kind, view: View) -> Option<Vec<HostIndex>> {
        self.check_windows(queue, &kind.demand).ok().and_then(|()| self.seat(queue, kind, view))
    }

    fn choose_host(&self, queue: &Queue, kind: &Kind, view: View) -> Option<HostIndex> {
        let (demand, applicant) = (&kind.demand, self.applicant(queue, kind, &kind.demand.shape, view));
        let left_to_worker = match demand.worker() {
            Some(worker) => self.host_left_to_worker(queue, &applicant, worker)?,
            None => None,
        };
        let come_best_first = view.when == When::Now && view.among.is_none() && !demand.is_master();
        let cached_images =
            demand.images.iter().filter(|image| queue.prefers_cached_images && self.hosts.any_has(image)).count();
        self.with_hosts(queue, (kind, &demand.shape), &view, |candidates| {
            let mut best = None;
            for candidate in candidates.filter(|candidate| Some(candidate.host) != left_to_worker) {
                let merit = (self.standing(&candidate), self.comfort(queue, demand, &candidate, &view));
                let is_better = best.is_none_or(|(best, _)| merit > best);
                if is_better && applicant.obstacle(&self.hosts[candidate.host]).is_none() {
                    best = Some((merit, candidate.host));
                }
                let beyond_the_rest = ((true, candidate.appeal), Comfort { cached_images, ..merit.1 });
                if come_best_first && best.is_some_and(|(best, _)| best >= beyond_the_rest) {
                    break;
                }
            }
            best.map(|(_, host)| host)
        })
    }

    /// The only host that has room for a master's worker, unless both fit there. `None` if no host has.
    fn host_left_to_worker(&self, queue: &Queue, master: &Applicant, worker: &Shape) -> Option<Option<HostIndex>> {
        let takes_both = |host| fit::room_for_both(host, &master.used(host), master.shape, worker);
        match self.open_hosts(queue, &self.applicant_alone(queue, master.kind, worker, master.view), 2)[..] {
            [] => None,
            [only] if !takes_both(&self.hosts[only]) => Some(Some(only)),
            _ => Some(None),
        }
    }
}
