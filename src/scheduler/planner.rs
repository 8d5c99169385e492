//! Finding when and where a blocked request can start.

use std::{iter, time::Duration};

use foldhash::HashSet;

use super::{
    Scheduler,
    effort::FRESH_FOR,
    hosts::{HostEntry, HostIndex},
    kind::Kind,
    plan::{Due, Reservation},
    refusal::Blocker,
    shortlist::Soonest,
    view::{View, When},
};
use crate::model::{queue::Queue, task::RequestId, time::Time};

/// How long a request waits for pods with no known end before it tries other hosts. This doubles each time, so it
/// outlasts any job and yet gets away from a service.
const FIRST_PATIENCE: Duration = Duration::from_hours(24);

pub struct Planner<'a> {
    pub scheduler: &'a Scheduler,
    pub request: RequestId,
    pub queue: &'a Queue,
    pub kind: &'a Kind,
    pub blocker: Blocker,
    pub heeds_load: bool,
}

/// A time, and a host for each pod.
type Start = (Time, Vec<HostIndex>);
type Planned = (Due, Vec<HostIndex>);

impl Planner<'_> {
    pub fn plan(&self) -> Option<Planned> {
        let (kept, dated) = (self.former_start(), |(start, hosts)| (Due::At(start), hosts));
        if !self.is_due_for_review()
            && let Some(planned) = kept.clone().map(dated).or_else(|| self.former_hosts())
        {
            return Some(planned);
        }
        // The former plan is given up only for an earlier one: the search may miss a gap between other reservations.
        let earlier = self.find_start(kept.as_ref().map_or(Time::NEVER, |(start, _)| *start));
        let start = kept.into_iter().chain(earlier).min_by_key(|(start, _)| *start);
        start.map(dated).or_else(|| self.former_hosts()).or_else(|| self.find_hosts())
    }

    /// Where it would cost too much to look for a better plan for all, each pass does so for the first and one other,
    /// unless theirs are fresh.
    pub fn is_due_for_review(&self) -> bool {
        let Scheduler { plan, settings, now, .. } = self.scheduler;
        let (nth, all) = (plan.reservations.len(), plan.former.len().max(1));
        let is_stale = || self.former().is_none_or(|former| former.reviewed + FRESH_FOR <= *now);
        self.scheduler.pool(self.queue).members.len() * all <= settings.effort.replanning
            || ([0, plan.passes % all].contains(&nth) && is_stale())
    }

    fn former(&self) -> Option<&Reservation> {
        self.scheduler.plan.former.get(&self.request)
    }

    fn view(&self, when: When) -> View<'static> {
        View { heeds_load: self.heeds_load, ..self.scheduler.view(&self.kind.demand, when) }
    }

    fn next_start(&self, earliest: Time) -> Option<Time> {
        self.scheduler.next_start(self.queue, &self.kind.demand, earliest.max(self.scheduler.now))
    }

    fn former_start(&self) -> Option<Start> {
        let Reservation { due: Due::At(start), hosts, .. } = self.former()? else { return None };
        let start = self.next_start(*start)?;
        Some((start, self.scheduler.seat_again(self.kind, self.view(When::At(start)), hosts)?))
    }

    /// The earliest time `before` some other at which the demand fits, by the ends that are known.
    fn find_start(&self, before: Time) -> Option<Start> {
        let search = |from, among| {
            first_success(self.releases(from).take_while(|time| *time < before), |earliest| {
                let start = self.next_start(*earliest)?;
                Some((start, self.scheduler.seat(self.queue, self.kind, View { among, ..self.view(When::At(start)) })?))
            })
        };
        match self.scheduler.soonest_hosts(self.queue, self.kind, self.heeds_load, &self.shunned(before)) {
            None => search(Time::SOON, None),
            Some(Soonest { ref hosts, from, has_left_out }) => search(from, Some(hosts))
                .or_else(|| if has_left_out && before == Time::NEVER { search(Time::SOON, None) } else { None }),
        }
    }

    /// One that has lost its hosts to a request ahead takes nobody else's, or every plan behind it could topple.
    fn shunned(&self, kept: Time) -> HashSet<HostIndex> {
        let is_displaced = kept == Time::NEVER && self.former().is_some() && !self.is_due_for_review();
        let others = self.scheduler.plan.former.values().filter(|other| is_displaced && other.request != self.request);
        others.flat_map(|other| other.hosts.iter()).filter_map(|host| self.scheduler.hosts.index_of(host)).collect()
    }

    /// That time, and each later one at which a pod is expected to end or held room to be free again.
    fn releases(&self, from: Time) -> impl Iterator<Item = Time> {
        let Scheduler { books, plan, now, .. } = self.scheduler;
        let from = from.max(*now);
        let (mut of_pods, mut of_holds) = (books.endings_from(from).peekable(), plan.ends.range(from..).peekable());
        iter::successors(Some(from), move |last| {
            while of_pods.next_if(|end| end <= last).is_some() {}
            while of_holds.next_if(|end| *end <= last).is_some() {}
            of_pods.peek().into_iter().chain(of_holds.peek().copied()).min().copied()
        })
    }

    /// The hosts that it has been waiting for, with no date. Moving would give away what has been gathered.
    fn former_hosts(&self) -> Option<Planned> {
        let Reservation { hosts, due: due @ Due::Unknown { since, patience }, .. } = self.former()? else {
            return None;
        };
        let hosts = (self.scheduler.now < *since + *patience).then(|| self.scheduler.indices_of(hosts))?;
        Some((*due, self.drain(Some(&hosts), &|_| true)?))
    }

    /// Hosts to wait for, with no date.
    fn find_hosts(&self) -> Option<Planned> {
        let (since, anywhere) = (self.scheduler.now, || self.drain(None, &|_| true));
        let (patience, hosts) = match self.former().filter(|former| !former.hosts.is_empty()) {
            Some(Reservation { due: Due::Unknown { since: began, patience }, hosts, .. })
                if since >= *began + *patience =>
            {
                let tried = HashSet::from_iter(hosts.iter());
                (
                    patience.saturating_mul(2),
                    self.drain(None, &|host| !tried.contains(&host.spec.name)).or_else(anywhere),
                )
            }
            Some(Reservation { due: Due::Unknown { patience, .. }, .. }) => (*patience, anywhere()),
            _ => (FIRST_PATIENCE, anywhere()),
        };
        Some((Due::Unknown { since, patience }, hosts?))
    }

    fn drain(&self, among: Option<&[HostIndex]>, wanted: &dyn Fn(&HostEntry) -> bool) -> Option<Vec<HostIndex>> {
        let is_spoken_for = |host: &HostEntry| host.pods.book.holds.iter().any(|hold| hold.start == Time::SOON);
        let only = |host: &HostEntry, _| wanted(host) && !is_spoken_for(host);
        let view = View { among, only: Some(&only), ..self.view(When::Drained) };
        (self.blocker != Blocker::Window).then(|| self.scheduler.seat(self.queue, self.kind, view))?
    }
}

/// Most requests fit after the first few ends, and the others should not cost a try for each.
fn first_success(mut times: impl Iterator<Item = Time>, attempt: impl Fn(&Time) -> Option<Start>) -> Option<Start> {
    let mut stride = 1;
    loop {
        let mut stretch: Vec<_> = times.by_ref().take(stride).collect();
        if let Some(found) = attempt(&stretch.pop()?) {
            let earlier = stretch.get(stretch.partition_point(|time| attempt(time).is_none()));
            return earlier.and_then(attempt).or(Some(found));
        }
        stride *= 2;
    }
}
