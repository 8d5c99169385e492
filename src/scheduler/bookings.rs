//! Keeping every set of books in step with the pods on hosts.

use std::{collections::BTreeSet, time::Duration};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    Scheduler,
    book::{Book, Use},
    caps::Cap,
    fair_share::Stake,
    limits::once_for_each_job,
};
use crate::model::{
    names::HostName,
    resources::Resources,
    task::{Activity, Charge, Occupant, RunId, Shape, TaskId},
    time::Time,
};

/// Anything that has a book.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Host(HostName),
    Cap(Cap),
}

#[derive(Clone, Default)]
pub struct Books {
    pub of_caps: HashMap<Cap, Book>,
    /// Sluice's pods that have an expected end.
    pub endings: BTreeSet<(Time, TaskId)>,
    entries: HashMap<TaskId, Entry>,
    /// Which caps pods fall under may have changed.
    pub outdated: bool,
}

impl Books {
    /// When one of Sluice's pods is expected to end.
    pub fn end_of(&self, task: TaskId) -> Option<Time> {
        self.entries.get(&task).map(|entry| entry.end)
    }

    /// In order, and some more than once.
    pub fn endings_from(&self, time: Time) -> impl Iterator<Item = Time> {
        self.endings.range((time, TaskId::FIRST)..).map(|(end, _)| *end)
    }
}

/// Where one of Sluice's pods is booked, so that it can be struck after the settings have changed.
#[derive(Clone)]
struct Entry {
    end: Time,
    is_lead: bool,
    places: Vec<Place>,
    stake: Option<Stake>,
}

impl Scheduler {
    /// Returns what the task held before.
    pub(super) fn rebook(&mut self, task: TaskId, after: Option<Occupant>) -> Option<Occupant> {
        let before = self.occupants.remove(task);
        if before.as_ref().map(room) != after.as_ref().map(room) {
            before.iter().for_each(|pod| self.free_room(task, pod));
            after.iter().for_each(|pod| self.take_room(task, pod));
        }
        if before.as_ref().map(presence) != after.as_ref().map(presence) {
            before.iter().for_each(|pod| self.count_neighbour(pod, -1));
            after.iter().for_each(|pod| self.count_neighbour(pod, 1));
        }
        self.suspension.note_activity(task, after.as_ref());
        self.calendar.note_activity(task, after.as_ref());
        after.into_iter().for_each(|pod| self.occupants.insert(task, pod));
        // The lead may have passed to or from another of the run's pods.
        let leads = SmallVec::<_, 2>::from_iter(self.leads(task.run).take(2));
        for (nth, &other) in leads.iter().enumerate().filter(|(_, lead)| **lead != task) {
            if self.books.entries.get(&other).is_none_or(|entry| entry.is_lead != (nth == 0)) {
                self.enter_anew(other, nth == 0);
            }
        }
        self.enter_anew(task, leads.first() == Some(&task));
        before
    }

    /// The first of these carries what its run takes only once. That is not freed by a pod that leaves before the rest.
    pub(super) fn leads(&self, run: RunId) -> impl Iterator<Item = TaskId> {
        let pods = self.occupants.of(run).filter(|(_, pod)| pod.charge.as_ref().is_some_and(|charge| !charge.worker));
        let is_leaving = |(_, pod): &(TaskId, &Occupant)| pod.activity == Activity::Leaving;
        pods.clone().filter(move |pod| !is_leaving(pod)).chain(pods.filter(is_leaving)).map(|(task, _)| task)
    }

    pub(super) fn refresh_books(&mut self) {
        if std::mem::take(&mut self.books.outdated) {
            Vec::from_iter(self.books.entries.keys().copied()).into_iter().for_each(|task| self.renew_entry(task));
            self.recount_pending();
        }
    }

    /// Looks again at the pods that were expected to end since the last cycle, and have not.
    pub(super) fn review_endings(&mut self, last_cycle: Time) {
        let since = self.books.endings.range((last_cycle + Duration::from_millis(1), TaskId::FIRST)..);
        for task in Vec::from_iter(since.take_while(|(end, _)| *end <= self.now).map(|(_, task)| *task)) {
            self.renew_entry(task);
            self.plan.doubt();
            self.backlog.stir();
        }
    }

    /// What one pod takes in each book. `once` is what it carries for its whole run.
    pub(super) fn takings(
        &self,
        charge: &Charge,
        shape: &Shape,
        host: &HostName,
        once: impl Fn() -> Resources,
    ) -> Vec<(Place, Use)> {
        let on_host = Use::of(shape.requests.clone(), &shape.constraints.ports, charge.exclusive);
        let under_cap = |cap| {
            let mut amount = shape.requests.clone();
            amount += &once();
            (Place::Cap(cap), Use::of(amount, &[], false))
        };
        let caps = self.caps_on(charge, self.hosts.get(host)).into_iter().map(under_cap);
        caps.chain([(Place::Host(host.clone()), on_host)]).collect()
    }

    pub(super) fn book(&self, place: &Place) -> Option<&Book> {
        match place {
            Place::Host(host) => self.hosts.pods_on(host).map(|pods| &pods.book),
            Place::Cap(cap) => self.books.of_caps.get(cap),
        }
    }

    pub(super) fn change_book(&mut self, place: &Place, change: impl FnOnce(&mut Book)) {
        match place {
            Place::Host(host) => self.hosts.change(host, |pods| change(&mut pods.book)),
            Place::Cap(cap) => {
                let book = self.books.of_caps.entry(cap.clone()).or_default();
                change(book);
                if book.tenants.is_empty() && book.holds.is_empty() {
                    self.books.of_caps.remove(cap);
                }
            }
        }
    }

    /// Has the books take a pod to be leaving, or to be as it really is.
    pub(super) fn suppose_leaving(&mut self, task: TaskId, leaving: bool) {
        let Some((pod, mut entry)) = self.occupants.get(&task).zip(self.books.entries.remove(&task)) else { return };
        let end = if leaving { Time::SOON } else { self.end_of(pod) };
        for place in &entry.places {
            self.change_book(place, |book| {
                book.strike(entry.end, task).into_iter().for_each(|taken| book.enter(end, task, taken))
            });
        }
        self.move_ending(task, std::mem::replace(&mut entry.end, end), end);
        self.books.entries.insert(task, entry);
    }

    fn renew_entry(&mut self, task: TaskId) {
        self.enter_anew(task, self.books.entries.get(&task).is_some_and(|entry| entry.is_lead));
    }

    fn enter_anew(&mut self, task: TaskId, is_lead: bool) {
        if let Some(Entry { end, places, stake, .. }) = self.books.entries.remove(&task) {
            places.iter().for_each(|place| self.change_book(place, |book| drop(book.strike(end, task))));
            stake.into_iter().for_each(|stake| self.shareholders.count(&stake, -1));
            self.move_ending(task, end, Time::NEVER);
        }
        let Some(pod @ Occupant { charge: Some(charge), .. }) = self.occupants.get(&task) else { return };
        let end = self.end_of(pod);
        let takings =
            self.takings(charge, &pod.shape, &pod.host, || once_for_each_job(&charge.licences, is_lead.into()));
        let shares_fairly = self.queue(&charge.queue).is_some_and(|queue| queue.fair_share.is_some());
        let stake = shares_fairly.then(|| Stake::new(charge, pod, is_lead));

        stake.iter().for_each(|stake| self.shareholders.count(stake, 1));
        let enter = |(place, taken)| {
            self.change_book(&place, |book| book.enter(end, task, taken));
            place
        };
        let places = takings.into_iter().map(enter).collect();
        self.move_ending(task, Time::NEVER, end);
        self.books.entries.insert(task, Entry { end, is_lead, places, stake });
    }

    fn end_of(&self, pod: &Occupant) -> Time {
        if pod.activity == Activity::Leaving { Time::SOON } else { pod.tenure.end(self.now) }
    }

    fn move_ending(&mut self, task: TaskId, from: Time, to: Time) {
        if from < Time::NEVER {
            self.books.endings.remove(&(from, task));
        }
        self.books.endings.extend((to < Time::NEVER).then_some((to, task)));
    }

    fn take_room(&mut self, task: TaskId, pod: &Occupant) {
        self.hosts.lodge(task, pod);
        match &pod.charge {
            Some(charge) => self.queues.book(&charge.queue, &pod.shape.requests),
            None => self.topology.forget_room(),
        }
    }

    fn free_room(&mut self, task: TaskId, pod: &Occupant) {
        self.hosts.dislodge(task, pod);
        match &pod.charge {
            Some(charge) => self.queues.unbook(&charge.queue, &pod.shape.requests),
            None => self.topology.forget_room(),
        }
    }

    fn count_neighbour(&mut self, pod: &Occupant, change: i32) {
        self.census.count(pod, change);
        self.backlog.heed(&pod.shape.constraints.pod_rules.anti_affinity);
        if self.watching_pods.iter().any(|waiting| self.census.bears_on(&pod.shape, waiting)) {
            self.backlog.stir();
        }
    }
}

/// What a pod takes from its host and its caps.
fn room(pod: &Occupant) -> impl PartialEq {
    (&pod.host, &pod.shape.requests, &pod.shape.constraints.ports, &pod.charge)
}

/// What other pods' placement can see of a pod.
fn presence(pod: &Occupant) -> impl PartialEq {
    (&pod.host, &pod.shape.identity, &pod.shape.constraints.pod_rules.anti_affinity, pod.activity == Activity::Leaving)
}
