//! Holding room for the first blocked requests. Backfill is whatever still fits around it.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Scheduler,
    bookings::Place,
    hosts::HostIndex,
    kind::Kind,
    line::Contender,
    plan::{Due, Needs, Reservation, Search},
    planner::Planner,
    refusal::Blocker,
    view::{View, When},
};
use crate::model::{
    names::QueueName,
    resources::{Amount, Resource},
    task::{Demand, RequestId},
    time::Time,
};

impl Scheduler {
    pub(super) fn reserve(
        &mut self,
        contender @ Contender { bucket, kind, request, .. }: &Contender,
        blocker: Blocker,
    ) {
        let (request, name) = (*request, &kind.demand.queue);
        let Some(queue) = self.queue(name).filter(|_| self.has_reservation_left(name, blocker)) else { return };
        if self.backlog.claims_of(request) > 0 || !self.plan.may_search(*bucket, Search::Reservation, self.now) {
            return;
        }
        let is_reviewed =
            Planner { scheduler: self, request, queue, kind, heeds_load: true, blocker }.is_due_for_review();
        let stands = |kept: &&Reservation| {
            (kept.request, kept.blocker) == (request, blocker) && matches!(kept.due, Due::At(start) if start > self.now)
        };
        match self.plan.next_kept().filter(stands) {
            Some(kept) if !is_reviewed && kind.is_plain() => self.plan.add(kept.clone()),
            _ => {
                let reviewed =
                    self.plan.former.get(&request).filter(|_| !is_reviewed).map_or(self.now, |it| it.reviewed);
                self.drop_unconfirmed();
                self.reserve_anew(contender, blocker, reviewed);
            }
        }
    }

    fn reserve_anew(&mut self, Contender { bucket, kind, request, .. }: &Contender, blocker: Blocker, reviewed: Time) {
        let (request, name) = (*request, &kind.demand.queue);
        let Some(queue) = self.queue(name) else { return };
        // Load may well go with the pods that end, but open hosts are the safer bet.
        let loads = [true, false].into_iter().filter(|heeds| *heeds || blocker != Blocker::Load);
        let plan = |heeds_load| Planner { scheduler: self, request, queue, kind, heeds_load, blocker }.plan();
        let found = loads.filter_map(|heeds_load| plan(heeds_load && !self.is_forecast)).next();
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
        let hosts = self.names_of(&hosts).into();
        self.plan.add(Reservation { request, queue: name.clone(), blocker, hosts, due, until: span[1], reviewed });
    }

    pub(super) fn has_reservation_left(&self, queue: &QueueName, blocker: Blocker) -> bool {
        self.queue(queue)
            .is_some_and(|queue| self.plan.rivals(&queue.name, blocker).len() < queue.reservations as usize)
    }

    /// A user's small jobs could otherwise spend each turn that fair share gives, and the big one ahead would starve.
    pub(super) fn note_backfill(&mut self, Demand { queue, payer, .. }: &Demand) {
        if let Some(&request) = self.plan.rivals(queue, Blocker::Hosts).first()
            && self.backlog.demand(request).is_some_and(|demand| demand.payer.user == payer.user)
            && self.queue(queue).is_some_and(|queue| queue.fair_share.is_some())
        {
            self.backlog.owe_turn(request);
        }
    }

    /// The hosts that were reserved for a request that can now start, if other reservations count on that.
    pub(super) fn as_planned(&self, request: RequestId, kind: &Kind) -> Option<Vec<HostIndex>> {
        let former = self.plan.former.get(&request).filter(|_| self.plan.former.len() > 1)?;
        self.seat_again(kind, self.view(&kind.demand, When::Now), &former.hosts)
    }

    /// Leaves of each need what must be held now, since the pods that it waits for will bring the rest.
    /// Returns the caps under which it waits for any.
    fn reduce_by_awaited(&self, kind: &Kind, needs: &mut Needs) -> Vec<Place> {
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
