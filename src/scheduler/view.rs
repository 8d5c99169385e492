//! How hosts and caps are taken to be. Dispatch, backfill, planning and preemption differ in nothing else.

use super::{
    Scheduler,
    book::Hold,
    hosts::{HostEntry, HostIndex},
};
use crate::model::{
    task::{Demand, Role},
    time::Time,
};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub when: When,
    /// When the work in question would end.
    pub until: Time,
    pub heeds_load: bool,
    pub heeds_claims: bool,
    /// How many of the cycle's reservations go before it.
    pub reservations: usize,
    /// The only hosts to look at.
    pub among: Option<&'a [HostIndex]>,
    pub only: Option<HostFilter<'a>>,
}

/// Whether a host may take a pod, beside so many of its mates.
type HostFilter<'a> = &'a dyn Fn(&HostEntry, usize) -> bool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// Once the pods that are expected to have ended by then are gone.
    At(Time),
    /// Once all of Sluice's pods are gone.
    Drained,
    Empty,
}

impl View<'_> {
    pub fn of_all_holds(until: Time) -> Self {
        let (when, reservations) = (When::Now, usize::MAX);
        Self { when, until, heeds_load: true, heeds_claims: true, reservations, among: None, only: None }
    }

    pub fn heeds(&self, hold: &Hold) -> bool {
        hold.reservation.map_or(self.heeds_claims, |nth| nth < self.reservations)
    }

    pub fn without_holds(self) -> Self {
        Self { heeds_claims: false, reservations: 0, ..self }
    }

    pub fn start(&self, now: Time) -> Time {
        if let When::At(time) = self.when { time.max(now) } else { now }
    }
}

impl Scheduler {
    /// With all that has been held so far in this cycle.
    pub(super) fn view(&self, demand: &Demand, when: When) -> View<'static> {
        // A master holds room until its workers are done, so keeping them waiting could be a deadlock.
        let reservations = if demand.role == Role::Worker { 0 } else { self.plan.reservations.len() };
        let heeds_load = when != When::Empty && !self.is_forecast;
        let view = View { when, heeds_load, reservations, ..View::of_all_holds(Time::NEVER) };
        View { until: demand.run_time.end_from(view.start(self.now)), ..view }
    }
}
