//! The few hosts of a large cluster that are worth weighing for a gang or a reservation.

use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::{
    Scheduler,
    fit::Applicant,
    hosts::{HostEntry, HostIndex},
    kind::Kind,
    view::{View, When},
};
use crate::model::{
    queue::Queue,
    resources::Resources,
    task::{Demand, Span},
    time::Time,
};

/// Each search takes the best of so many hosts for each that it lists. The next takes others.
const SAMPLED_FOR_EACH: usize = 16;

/// The hosts on which room for a demand comes free first.
pub struct Soonest {
    pub hosts: Vec<HostIndex>,
    /// None of them has room before this.
    pub from: Time,
    /// Whether any other may have room by a known time.
    pub has_left_out: bool,
}

pub enum FirstHosts {
    These(Vec<HostIndex>),
    TooFew,
    /// Every host should be weighed.
    Unknown,
}

impl Scheduler {
    /// The first hosts that can take their part of a gang.
    pub(super) fn first_hosts(&self, queue: &Queue, kind: &Kind, view: &View) -> FirstHosts {
        if self.lacks_total_room(queue, kind, view) {
            return FirstHosts::TooFew;
        }
        // The fullest hosts, which a packing queue comes to first, would scatter the gang.
        let is_any_as_good = view.when == When::Empty || (view.when == When::Now && !queue.packs);
        if !is_any_as_good || view.among.is_some() || !kind.is_plain() {
            return FirstHosts::Unknown;
        }
        let (demand, applicant) = (&kind.demand, self.applicant(queue, kind, &kind.demand.shape, *view));
        let (part, parts) = (part_on_a_host(demand), demand.size().div_ceil(pods_on_a_host(demand)));
        let parts_on = |host: &HostEntry| {
            let used = applicant.used(host);
            let most = if demand.span == Span::Any { parts } else { 1 };
            let fitting = part.times_within(&host.left_by(&used)).min(most);
            if fitting > 0 && applicant.obstacle_within(host, &used, 0, None).is_none() { fitting } else { 0 }
        };
        let come_best_first = !demand.is_master() && !demand.images.iter().any(|image| self.hosts.any_has(image));
        self.with_hosts(queue, (kind, &demand.shape), view, |candidates| {
            let (mut hosts, mut seated) = (Vec::new(), 0);
            for (candidate, fitting) in
                candidates.map(|it| (it, parts_on(&self.hosts[it.host]))).filter(|(_, n)| *n > 0)
            {
                hosts.push(candidate.host);
                seated += u64::from(fitting);
                let is_best = come_best_first && fitting == parts && self.standing(&candidate).0;
                if is_best || (seated >= parts.into() && hosts.len() >= self.settings.effort.few_hosts) {
                    return FirstHosts::These(hosts);
                }
            }
            // A last part that is smaller than the others may yet fit.
            let is_even = demand.size().is_multiple_of(pods_on_a_host(demand));
            if seated < parts.into() && is_even { FirstHosts::TooFew } else { FirstHosts::Unknown }
        })
    }

    /// `None` where every host should be weighed. It leaves out those that are held, and the `shunned`.
    pub(super) fn soonest_hosts(
        &self,
        queue: &Queue,
        kind: &Kind,
        heeds_load: bool,
        shunned: &HashSet<HostIndex>,
    ) -> Option<Soonest> {
        let (demand, candidates) = (&kind.demand, self.candidates(queue, &kind.demand.shape.constraints));
        let (part, enough) = (part_on_a_host(demand), self.enough_hosts(demand));
        if candidates.all.len() <= enough || !kind.is_plain() {
            return None;
        }
        let view = View { heeds_load, ..self.view(demand, When::Drained) };
        let applicant = self.applicant(queue, kind, &demand.shape, view);
        let (mut soonest, mut has_left_out) = (BinaryHeap::new(), false);
        let sample = enough.saturating_mul(SAMPLED_FOR_EACH);
        let first =
            self.plan.passes.wrapping_add(self.plan.reservations.len()).wrapping_mul(sample) % candidates.all.len();
        for (seen, candidate) in candidates.all[first..].iter().chain(&candidates.all[..first]).enumerate() {
            if seen >= sample && soonest.len() == enough {
                break;
            }
            let host = &self.hosts[candidate.host];
            let to_beat = soonest.peek().filter(|_| soonest.len() == enough).map_or(Time::NEVER, |(time, _)| *time);
            let Some(time) = room_comes(&applicant, host, &part, to_beat) else { continue };
            if !host.pods.book.holds.is_empty()
                || shunned.contains(&candidate.host)
                || applicant.obstacle(host).is_some()
            {
                has_left_out = true;
                continue;
            }
            soonest.push((time, candidate.position));
            if soonest.len() > enough {
                soonest.pop();
            }
        }
        Some(Soonest {
            has_left_out: has_left_out || soonest.len() == enough,
            from: soonest.iter().map(|(time, _)| *time).min().unwrap_or(Time::NEVER),
            hosts: soonest.into_iter().map(|(_, position)| candidates.all[position as usize].host).collect(),
        })
    }

    fn enough_hosts(&self, demand: &Demand) -> usize {
        self.settings.effort.few_hosts.max(demand.size().div_ceil(pods_on_a_host(demand)) as usize)
    }
}

/// The fewest that must go together.
fn pods_on_a_host(demand: &Demand) -> u32 {
    demand.span.per_host().map_or(1, |count| count.min(demand.size()))
}

fn part_on_a_host(demand: &Demand) -> Resources {
    demand.shape.requests.times(pods_on_a_host(demand))
}

/// When enough of a host's pods will have ended, if that is `before` some time.
fn room_comes(applicant: &Applicant, host: &HostEntry, part: &Resources, before: Time) -> Option<Time> {
    let (mut used, mut time, mut tenants) = (host.pods.book.used.clone(), Time::SOON, host.pods.book.tenants.iter());
    while time < before {
        if host.lacks(part, &used).is_none() && applicant.exclusion(host, &used).is_none() {
            return Some(time);
        }
        let ((end, _), taken) = tenants.next()?;
        used -= taken;
        time = *end;
    }
    None
}
