//! The hosts that have room now for some kind of pod, in the order in which they are wanted.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use smallvec::SmallVec;

use super::{
    Scheduler,
    hosts::HostEntry,
    kind::Kind,
    topology::{Appeal, Candidate, Candidates},
    view::{View, When},
};
use crate::model::{
    load::Thresholds,
    queue::Queue,
    resources::{Amount, Resource, Resources},
    task::Shape,
    time::Time,
};

/// Only so many of the times at which a host's held room changes are told apart.
const STEPS: usize = 3;

/// It errs only by offering a host that turns out not to do.
#[derive(Clone)]
pub struct Vacancies {
    candidates: Arc<Candidates>,
    /// What the pods ask for. A host that has none left of one of these is left out.
    asked: Vec<Resource>,
    packs: bool,
    /// How many of the hosts' changes it has taken in.
    seen: Option<u64>,
    order: BTreeMap<Place, SmallVec<Opening, 1>>,
    /// By the position of each candidate.
    places: Vec<Option<Place>>,
    /// Every opening is covered by one of these, so most that fit nowhere are refused without a search.
    outline: Vec<Opening>,
    /// Whether the outline may cover more than it must.
    is_loose: bool,
    /// The room on all hosts together that ends at each time. It tells at once of most gangs that they do not fit.
    totals: BTreeMap<Time, [i128; 3]>,
}

/// Its appeal, how it suits packing or spreading, and its position. Smaller is better.
type Place = (Reverse<Appeal>, Reverse<u32>, u32);

/// Room for a pod that ends by some time.
#[derive(Clone, Copy)]
struct Opening {
    /// Of the first few resources that are asked for.
    room: [Amount; 3],
    until: Time,
}

impl Opening {
    fn covers(&self, other: &Self) -> bool {
        self.until >= other.until && self.room.iter().zip(other.room).all(|(own, other)| *own >= other)
    }
}

impl Scheduler {
    /// Reads the hosts that may have room for a pod. For `When::Now`, the most wanted come first.
    pub(super) fn with_hosts<R>(
        &self,
        queue: &Queue,
        (kind, shape): (&Kind, &Shape),
        view: &View,
        read: impl FnOnce(&mut dyn Iterator<Item = Candidate>) -> R,
    ) -> R {
        match view.among {
            Some(hosts) => read(&mut self.candidates(queue, &shape.constraints).among(hosts).into_iter()),
            None if view.when != When::Now => read(&mut self.candidates(queue, &shape.constraints).all.iter().copied()),
            None => {
                let until = self.lasting(kind, view);
                self.with_vacancies(queue, shape, shape.requests.memory, until, |all, need| all.search(need, read))
            }
        }
    }

    /// Whether the hosts may have room for its like pods, were each to ask for so much memory.
    pub(super) fn may_have_vacancy(&self, kind: &Kind, memory: Amount) -> bool {
        let (demand, until) = (&kind.demand, self.lasting(kind, &self.view(&kind.demand, When::Now)));
        let has_room = |all: &mut Vacancies, need| {
            all.add_up_to(need, kind.like_pods()) && all.search(need, |hosts| hosts.next().is_some())
        };
        self.queue(&demand.queue)
            .is_some_and(|queue| self.with_vacancies(queue, &demand.shape, memory, until, has_room))
    }

    /// Whether the room on all hosts together is too little for a gang.
    pub(super) fn lacks_total_room(&self, queue: &Queue, kind: &Kind, view: &View) -> bool {
        let (shape, until) = (&kind.demand.shape, self.lasting(kind, view));
        let is_enough = |all: &mut Vacancies, need| all.add_up_to(need, kind.like_pods());
        view.when == When::Now && !self.with_vacancies(queue, shape, shape.requests.memory, until, is_enough)
    }

    /// Openings take every hold and closure into account, so a view that does not may use any of them.
    fn lasting(&self, kind: &Kind, view: &View) -> Time {
        let heeds_all = view.heeds_claims
            && view.reservations == self.plan.held()
            && (view.heeds_load || self.is_forecast)
            && kind.joins.is_none();
        if heeds_all { view.until } else { Time::SOON }
    }

    fn with_vacancies<R>(
        &self,
        queue: &Queue,
        Shape { requests, constraints, .. }: &Shape,
        memory: Amount,
        until: Time,
        read: impl FnOnce(&mut Vacancies, Opening) -> R,
    ) -> R {
        let asked = || requests.iter().filter(|(_, amount)| *amount > 0).map(|(resource, _)| resource);
        self.with_suitable(queue, constraints, |candidates, all| {
            let known =
                all.iter().position(|known| known.packs == queue.packs && asked().eq(known.asked.iter().cloned()));
            let at = known.unwrap_or_else(|| {
                all.push(Vacancies::new(candidates.clone(), asked().collect(), queue.packs));
                all.len() - 1
            });
            let vacancies = &mut all[at];
            vacancies.catch_up(self);
            let wanted =
                |resource: &Resource| if *resource == Resource::Memory { memory } else { requests.get(resource) };
            let need = Opening { room: vacancies.measure(wanted), until };
            read(vacancies, need)
        })
    }
}

impl Vacancies {
    fn new(candidates: Arc<Candidates>, asked: Vec<Resource>, packs: bool) -> Self {
        let (places, (seen, order, outline, is_loose, totals)) = (vec![None; candidates.all.len()], Default::default());
        Self { candidates, asked, packs, seen, order, places, outline, is_loose, totals }
    }

    fn add_up_to(&self, need: Opening, pods: u32) -> bool {
        let total = |at: usize| self.totals.range(need.until..).map(|(_, room)| room[at]).sum::<i128>();
        need.room.iter().enumerate().all(|(at, each)| *each == 0 || total(at) >= i128::from(*each) * i128::from(pods))
    }

    /// Counts one host's openings, with a `change` of 1, or takes them away, with -1. Later ones have less room.
    fn count(&mut self, openings: &[Opening], change: i128) {
        let mut later = [0; 3];
        for Opening { room, until } in openings.iter().rev() {
            let (room, total) = (room.map(|amount| i128::from(amount.max(0))), self.totals.entry(*until).or_default());
            (0..3).for_each(|at| total[at] += change * (room[at] - later[at]));
            if *total == [0; 3] {
                self.totals.remove(until);
            }
            later = room;
        }
    }

    fn search<R>(&mut self, need: Opening, read: impl FnOnce(&mut dyn Iterator<Item = Candidate>) -> R) -> R {
        if !self.outline.iter().any(|opening| opening.covers(&need)) {
            return read(&mut std::iter::empty());
        }
        let fitting = self.order.iter().filter(|(_, openings)| openings.iter().any(|opening| opening.covers(&need)));
        let mut hosts = fitting.map(|((.., position), _)| self.candidates.all[*position as usize]).peekable();
        let (was_in_vain, result) = (hosts.peek().is_none(), read(&mut hosts));
        if was_in_vain && std::mem::take(&mut self.is_loose) {
            self.outline.clear();
            self.order.values().flatten().for_each(|opening| widen(&mut self.outline, *opening));
        }
        result
    }

    fn catch_up(&mut self, scheduler: &Scheduler) {
        let (seen, candidates) = (self.seen.replace(scheduler.hosts.changes()), &self.candidates);
        if seen == self.seen {
            return;
        }
        let changed: SmallVec<_, 8> = match seen.and_then(|seen| scheduler.hosts.changed_since(seen)) {
            Some(hosts) => candidates.among(hosts),
            None => candidates.all[..].into(),
        };
        changed.into_iter().for_each(|candidate| self.review(scheduler, candidate));
    }

    fn review(&mut self, scheduler: &Scheduler, Candidate { host, appeal, position }: Candidate) {
        let (host, at) = (&scheduler.hosts[host], position as usize);
        if let Some(place) = self.places[at].take() {
            self.order.remove(&place).into_iter().for_each(|openings| self.count(&openings, -1));
            self.is_loose = true;
        }
        let free = host.left_by(&host.pods.book.used);
        if self.asked.iter().all(|resource| free.get(resource) > 0) {
            let (place, openings) = (
                (Reverse(appeal), Reverse(host.snugness(self.packs)), position),
                self.openings(scheduler, host, &free),
            );
            openings.iter().for_each(|opening| widen(&mut self.outline, *opening));
            self.count(&openings, 1);
            self.order.insert(place, openings);
            self.places[at] = Some(place);
        }
    }

    fn openings(&self, scheduler: &Scheduler, host: &HostEntry, free: &Resources) -> SmallVec<Opening, 1> {
        let (book, opening) =
            (&host.pods.book, |free: &Resources, until| Opening { room: self.measure(|it| free.get(it)), until });
        let is_busy = !scheduler.is_forecast && host.monitor.busy(&Thresholds::default()).is_some();
        if is_busy || host.open_until <= scheduler.now || book.used.exclusive > 0 {
            return [opening(free, Time::SOON)].into();
        }
        if book.holds.is_empty() {
            return [opening(free, Time::NEVER)].into();
        }
        let mut ends: SmallVec<_, 4> = book.holds.iter().map(|hold| hold.start).chain([Time::NEVER]).collect();
        ends.sort();
        ends.dedup();
        ends.truncate(STEPS);
        let step = |(nth, &until): (usize, &Time)| {
            let free = host.left_by(&book.peak(&View::of_all_holds(until)));
            opening(&free, if nth + 1 == ends.len() { Time::NEVER } else { until })
        };
        ends.iter().enumerate().map(step).collect()
    }

    fn measure(&self, amount: impl Fn(&Resource) -> Amount) -> [Amount; 3] {
        let mut measured = self.asked.iter().filter(|resource| **resource != Resource::Pods);
        std::array::from_fn(|_| measured.next().map_or(0, &amount))
    }
}

fn widen(outline: &mut Vec<Opening>, opening: Opening) {
    if !outline.iter().any(|known| known.covers(&opening)) {
        outline.retain(|known| !opening.covers(known));
        outline.push(opening);
    }
}
