//! Planning a start for the first blocked requests. Backfill is whatever still fits around the room that they hold.

use std::{cmp::Reverse, collections::BinaryHeap, iter::successors, time::Duration};

use indexmap::IndexMap;

use super::{
    Scheduler,
    backlog::Kind,
    book::Use,
    bookings::Place,
    hosts::{HostEntry, HostIndex},
    line::Contender,
    plan::{Due, Reservation, Search},
    refusal::Blocker,
    view::{View, When},
};
use crate::model::{
    queue::Queue,
    resources::{Amount, Resource},
    task::{Demand, RequestId},
    time::Time,
};

/// How long a request waits for pods with no known end before it tries other hosts. This doubles each time, so it
/// outlasts any job and yet gets away from a service.
const FIRST_PATIENCE: Duration = Duration::from_hours(24);

impl Scheduler {
    pub(super) fn reserve(&mut self, Contender { bucket, kind, rank, .. }: &Contender, blocker: Blocker) {
        let (request, name) = (rank.request, &kind.demand.queue);
        // Jobs that wait for their own user's limit must not use up the reservations of those that wait for hosts.
        let is_rival = |other: &&Reservation| other.queue == *name && other.blocker.is_hosts() == blocker.is_hosts();
        let has_turn =
            |queue: &&Queue| self.plan.reservations.iter().filter(is_rival).count() < queue.reservations as usize;
        let Some(queue) = self.queue(name).filter(has_turn) else { return };
        if self.backlog.claims_of(request) > 0 || !self.plan.may_search(*bucket, Search::Reservation, self.now) {
            return;
        }
        // Load may well go with the pods that end, but open hosts are the safer bet.
        let loads = [true, false].into_iter().filter(|heeds| *heeds || blocker != Blocker::Load);
        let mut found = loads.filter_map(|heeds_load| {
            let undated = || self.find_undated(request, queue, kind, heeds_load).filter(|_| blocker != Blocker::Window);
            let dated = self.find_dated(request, queue, kind, heeds_load);
            dated.map(|(start, hosts)| (Due::At(start), hosts)).or_else(undated)
        });
        let found = found.next();
        self.plan.note_search(*bucket, Search::Reservation, found.is_none().then_some(self.now));
        let Some((due, mut hosts)) = found else { return };

        let mut needs = self.needs(kind, &hosts);
        let span = match due {
            Due::At(start) => [start, kind.demand.run_time.end_from(start)],
            Due::Unknown { .. } => {
                let short_caps = self.reduce_by_awaited(kind, &mut needs);
                if !short_caps.is_empty() {
                    // Anything else could stand idle for as long as those last.
                    needs.retain(|place, _| short_caps.contains(place));
                    hosts.clear();
                }
                [Time::SOON, Time::NEVER]
            }
        };
        self.hold(needs, span, Some(self.plan.reservations.len()));
        let hosts = self.names_of(&hosts);
        self.plan.reservations.push(Reservation { request, queue: name.clone(), blocker, hosts, due, until: span[1] });
    }

    /// A user's small jobs could otherwise spend each turn that fair share gives, and the big one ahead would starve.
    pub(super) fn note_backfill(&mut self, Demand { queue, payer, .. }: &Demand) {
        let first = self.plan.reservations.iter().find(|held| held.queue == *queue && held.blocker.is_hosts());
        if let Some(&Reservation { request, .. }) = first
            && self.backlog.kind(request).is_some_and(|kind| kind.demand.payer.user == payer.user)
            && self.queue(queue).is_some_and(|queue| queue.fair_share.is_some())
        {
            self.backlog.owe_turn(request);
        }
    }

    /// The hosts that were reserved for a request that can now start, if other reservations count on that.
    pub(super) fn as_planned(&self, request: RequestId, kind: &Kind) -> Option<Vec<HostIndex>> {
        let former = self.plan.former_of(request).filter(|_| self.plan.former.len() > 1)?;
        self.seat_again(kind, self.view(&kind.demand, When::Now), &former.hosts)
    }

    /// The earliest time at which the demand fits, by the ends that are known.
    fn find_dated(&self, request: RequestId, queue: &Queue, kind: &Kind, heeds_load: bool) -> Option<Start> {
        let view_at = |start| {
            let view = self.view(&kind.demand, When::At(start));
            View { heeds_load: view.heeds_load && heeds_load, ..view }
        };
        let attempt = |earliest: &Time| {
            let start = self.next_start(queue, &kind.demand, *earliest)?;
            Some((start, self.seat(queue, kind, view_at(start)).ok()?))
        };
        // The former plan is given up only for an earlier one: the search may miss a gap between other reservations.
        let kept = self.plan.former_of(request).and_then(|former| {
            let Due::At(start) = former.due else { return None };
            let start = self.next_start(queue, &kind.demand, start.max(self.now))?;
            Some((start, self.seat_again(kind, view_at(start), &former.hosts)?))
        });
        let times = successors(Some(self.now), |time| self.next_release(*time));
        let found =
            first_success(times.take_while(|time| kept.as_ref().is_none_or(|(start, _)| time < start)), attempt);
        kept.into_iter().chain(found).min_by_key(|(start, _)| *start)
    }

    fn next_release(&self, after: Time) -> Option<Time> {
        let of_pods = self.books.first_ending_after(after);
        let of_holds = self.plan.ends.iter().copied().find(|end| after < *end && *end < Time::NEVER);
        of_holds.into_iter().chain(of_pods).min()
    }

    /// Hosts to wait for. Moving to others would give away what has been gathered, so it is seldom done.
    fn find_undated(
        &self,
        request: RequestId,
        queue: &Queue,
        kind: &Kind,
        heeds_load: bool,
    ) -> Option<(Due, Vec<HostIndex>)> {
        let among = |wanted: &dyn Fn(&HostEntry) -> bool, since, patience| {
            let is_spoken_for = |host: &HostEntry| host.pods.book.holds.iter().any(|hold| hold.start == Time::SOON);
            let view = self.view(&kind.demand, When::Drained);
            let only = |host: &HostEntry, _| wanted(host) && !is_spoken_for(host);
            let view = View { heeds_load: view.heeds_load && heeds_load, only: Some(&only), ..view };
            Some((Due::Unknown { since, patience }, self.seat(queue, kind, view).ok()?))
        };
        let former = self.plan.former_of(request).filter(|former| !former.hosts.is_empty());
        let Some(Reservation { hosts, due: Due::Unknown { since, patience }, .. }) = former else {
            return among(&|_| true, self.now, FIRST_PATIENCE);
        };
        let hosts: std::collections::HashSet<_> = hosts.iter().collect();
        if self.now < *since + *patience {
            among(&|host| hosts.contains(&host.spec.name), *since, *patience)
                .or_else(|| among(&|_| true, self.now, *patience))
        } else {
            let longer = patience.saturating_mul(2);
            among(&|host| !hosts.contains(&host.spec.name), self.now, longer)
                .or_else(|| among(&|_| true, self.now, longer))
        }
    }

    /// Leaves of each need what must be held now, since the pods that it waits for will bring the rest.
    /// Returns the caps under which it waits for any.
    fn reduce_by_awaited(&self, kind: &Kind, needs: &mut IndexMap<Place, Use>) -> Vec<Place> {
        let view = View { until: Time::NEVER, ..self.view(&kind.demand, When::At(Time::SOON)) };
        let mut short_caps = Vec::new();
        for (place, need) in needs {
            let Some(book) = self.book(place) else { continue };
            let used = &book.peak(&view).amount;
            for (resource, asked) in need.amount.clone().iter() {
                let missing =
                    self.size_of(place, &resource).map_or(0, |size| used.get(&resource).saturating_add(asked) - size);
                if missing > 0 {
                    let staying = book.tenants.iter().filter(|((end, _), _)| *end > Time::SOON);
                    let awaited = sum_of_smallest(staying.map(|(_, taken)| taken.amount.get(&resource)), missing);
                    need.amount.set(&resource, asked.saturating_sub(awaited).max(0));
                    short_caps.extend(matches!(place, Place::Cap(_)).then(|| place.clone()));
                }
            }
        }
        short_caps
    }

    fn size_of(&self, place: &Place, resource: &Resource) -> Option<Amount> {
        match place {
            Place::Host(host) => Some(self.host(host)?.allocatable.get(resource)),
            Place::Cap(cap) => self.maximum(cap).get(resource).copied(),
        }
    }
}

/// A time, and a host for each pod.
type Start = (Time, Vec<HostIndex>);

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

/// Adds up the smallest amounts until there is `enough`. Whatever fits in the excess is smaller than the last of them,
/// so backfill cannot go on for ever.
fn sum_of_smallest(amounts: impl Iterator<Item = Amount>, enough: Amount) -> Amount {
    let (mut amounts, mut sum): (BinaryHeap<_>, Amount) =
        (amounts.filter(|amount| *amount > 0).map(Reverse).collect(), 0);
    while sum < enough
        && let Some(Reverse(amount)) = amounts.pop()
    {
        sum = sum.saturating_add(amount);
    }
    sum
}
