//! The order and pace of requests to the API server.
//!
//! The outbox holds what needs doing, not what to send. A request is made up when its turn comes, so a newer state
//! takes the place of an older one that was never written.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    time::Duration,
};

use super::timers::{Timers, backoff};
use crate::model::time::Time;

/// Routine writes linger this long, since a job's status often changes again at once.
const LINGER: Duration = Duration::from_millis(200);
/// What a routine write takes from the budget: 200 a second, or 20 while pods are being dispatched.
const COST: Duration = Duration::from_millis(5);
const COST_WHILE_DISPATCHING: Duration = Duration::from_millis(50);
/// How much unspent budget is kept.
const BURST: Duration = Duration::from_secs(2);
/// Tidying waits for such a lull in dispatch and results, but not for ever.
const LULL: Duration = Duration::from_secs(1);
const TIDY_WITHIN: Duration = Duration::from_mins(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Starts work.
    Dispatch,
    /// Stores a result, or frees room.
    Prompt,
    /// Only informs.
    Routine,
    /// Nothing waits for it.
    Tidying,
}

impl Lane {
    /// Each request in flight takes a connection of its own.
    fn width(self) -> usize {
        match self {
            Self::Dispatch => 24,
            Self::Prompt | Self::Routine | Self::Tidying => 8,
        }
    }
}

pub struct Outbox<C> {
    /// May hold chores that have since moved to a faster lane; `queued` says where each one is.
    lanes: [VecDeque<(C, Time)>; 4],
    queued: HashMap<C, Lane>,
    in_flight: HashMap<C, Flight>,
    flying: [usize; 4],
    failed: HashMap<C, (Lane, u32)>,
    retries: Timers<C>,
    budget_spent_until: Time,
    last_dispatch: Time,
    last_result: Time,
    routine_held_until: Time,
    hurrying: bool,
}

struct Flight {
    lane: Lane,
    /// Set if the chore was asked for again meanwhile.
    again: Option<Lane>,
}

impl<C> Default for Outbox<C> {
    fn default() -> Self {
        Self {
            lanes: Default::default(),
            queued: HashMap::new(),
            in_flight: HashMap::new(),
            flying: [0; 4],
            failed: HashMap::new(),
            retries: Timers::default(),
            budget_spent_until: Time::default(),
            last_dispatch: Time::default(),
            last_result: Time::default(),
            routine_held_until: Time::default(),
            hurrying: false,
        }
    }
}

impl<C: Clone + Ord + Hash> Outbox<C> {
    pub fn push(&mut self, chore: C, lane: Lane, now: Time) {
        if let Some(flight) = self.in_flight.get_mut(&chore) {
            flight.again = Some(flight.again.map_or(lane, |again| again.min(lane)));
        } else if self.retries.contains(&chore) {
            self.failed.entry(chore).and_modify(|(again, _)| *again = lane.min(*again));
        } else if self.queued.get(&chore).is_none_or(|queued| lane < *queued) {
            self.queued.insert(chore.clone(), lane);
            self.lanes[lane as usize].push_back((chore, now));
        }
    }

    /// The next chore that may start. The caller must report on it with [`Self::finish`] or [`Self::skip`].
    pub fn pop(&mut self, now: Time) -> Option<C> {
        while let Some(chore) = self.retries.pop_due(now) {
            let lane = self.failed.get(&chore).map_or(Lane::Routine, |(lane, _)| *lane);
            self.push(chore, lane, now);
        }
        for lane in [Lane::Dispatch, Lane::Prompt, Lane::Routine, Lane::Tidying] {
            while self.opens(lane).is_some_and(|at| at <= now) {
                let (chore, _) = self.lanes[lane as usize].pop_front()?;
                if self.queued.get(&chore) == Some(&lane) {
                    self.queued.remove(&chore);
                    self.flying[lane as usize] += 1;
                    self.in_flight.insert(chore.clone(), Flight { lane, again: None });
                    return Some(chore);
                }
            }
        }
        None
    }

    /// The chore's request has been sent.
    pub fn start(&mut self, chore: &C, now: Time) {
        match self.in_flight.get(chore).map(|flight| flight.lane) {
            Some(Lane::Dispatch) => self.last_dispatch = now,
            Some(Lane::Prompt) => self.last_result = now,
            Some(Lane::Routine) => {
                let cost = if now.since(self.last_dispatch) < LINGER { COST_WHILE_DISPATCHING } else { COST };
                self.budget_spent_until = self.budget_spent_until.max(now) + cost;
            }
            Some(Lane::Tidying) | None => {}
        }
    }

    /// The chore turned out to need no request.
    pub fn skip(&mut self, chore: C, now: Time) {
        self.finish(chore, true, now);
    }

    pub fn finish(&mut self, chore: C, succeeded: bool, now: Time) {
        let Some(Flight { lane, again }) = self.in_flight.remove(&chore) else { return };
        self.flying[lane as usize] -= 1;
        let failures = self.failed.remove(&chore).map_or(0, |(_, failures)| failures) + 1;
        if !succeeded {
            self.failed.insert(chore.clone(), (again.map_or(lane, |again| again.min(lane)), failures));
            self.retries.set(chore, now + backoff(failures, Duration::from_millis(100), Duration::from_secs(10)));
        } else if let Some(lane) = again {
            self.push(chore, lane, now);
        }
    }

    pub fn hold_routine_until(&mut self, time: Time) {
        self.routine_held_until = time;
    }

    pub fn holds_routine(&self, now: Time) -> bool {
        now < self.routine_held_until
    }

    /// Lifts the budget, to write out what is left before a shutdown.
    pub fn hurry(&mut self) {
        self.hurrying = true;
    }

    /// When a chore that is waiting on time alone may start.
    pub fn next_due(&self) -> Option<Time> {
        [self.opens(Lane::Routine), self.opens(Lane::Tidying), self.retries.next()].into_iter().flatten().min()
    }

    pub fn in_flight(&self) -> impl Iterator<Item = &C> {
        self.in_flight.keys()
    }

    pub fn queued(&self) -> usize {
        self.queued.len()
    }

    /// When the first chore of a lane may start, if the lane has one and is not full.
    fn opens(&self, lane: Lane) -> Option<Time> {
        let (_, queued) = self.lanes[lane as usize].front().filter(|_| self.flying[lane as usize] < lane.width())?;
        let affordable = Time(self.budget_spent_until.0 - BURST.as_millis() as i64);
        Some(match lane {
            Lane::Routine if !self.hurrying => (*queued + LINGER).max(affordable).max(self.routine_held_until),
            Lane::Tidying if !self.hurrying => {
                (*queued + TIDY_WITHIN).min(self.last_dispatch.max(self.last_result) + LULL)
            }
            _ => *queued,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(outbox: &mut Outbox<u32>, now: Time) -> Vec<u32> {
        let mut sent = Vec::new();
        while let Some(chore) = outbox.pop(now) {
            outbox.start(&chore, now);
            outbox.finish(chore, true, now);
            sent.push(chore);
        }
        sent
    }

    #[test]
    fn dispatch_goes_first_and_a_chore_asked_for_twice_is_done_once() {
        let mut outbox = Outbox::default();
        for (chore, lane) in
            [(1, Lane::Routine), (2, Lane::Routine), (1, Lane::Routine), (2, Lane::Prompt), (3, Lane::Dispatch)]
        {
            outbox.push(chore, lane, Time(0));
        }
        assert_eq!(drain(&mut outbox, Time(0)), [3, 2]);
        assert_eq!(drain(&mut outbox, Time(0) + LINGER), [1]);
    }

    #[test]
    fn routine_writes_keep_to_their_budget() {
        let mut outbox = Outbox::default();
        (0..5000).for_each(|chore| outbox.push(chore, Lane::Routine, Time(0)));
        assert_eq!(drain(&mut outbox, Time(1000)).len(), 401);
        assert_eq!(drain(&mut outbox, Time(2000)).len(), 200);
    }

    #[test]
    fn tidying_waits_for_a_lull_but_not_for_ever() {
        let mut outbox = Outbox::default();
        let mut times = (0..).map(|step| Time(0) + LULL / 2 * step);
        let mut urgent = [Lane::Dispatch, Lane::Prompt, Lane::Prompt].into_iter().cycle();
        outbox.push(1, Lane::Tidying, Time(0));
        let tidied = times.find(|now| {
            outbox.push(0, urgent.next().unwrap(), *now);
            drain(&mut outbox, *now).contains(&1)
        });
        let now = Time(0) + TIDY_WITHIN;
        assert_eq!(tidied, Some(now));

        outbox.push(2, Lane::Tidying, now);
        assert_eq!((outbox.pop(now), outbox.next_due()), (None, Some(now + LULL)));
        assert_eq!(drain(&mut outbox, now + LULL), [2]);
    }

    #[test]
    fn tidying_that_becomes_urgent_goes_at_once_even_between_two_tries() {
        let mut outbox = Outbox::default();
        outbox.push(1, Lane::Tidying, Time(0));
        let now = Time(0) + LULL;
        assert_eq!(outbox.pop(now), Some(1));
        outbox.finish(1, false, now);
        for (chore, lane) in [(0, Lane::Dispatch), (1, Lane::Prompt), (2, Lane::Tidying), (3, Lane::Tidying)] {
            outbox.push(chore, lane, now);
        }
        outbox.push(2, Lane::Prompt, now);
        assert_eq!(drain(&mut outbox, now), [0, 2]);
        assert_eq!(drain(&mut outbox, now + LULL / 2), [1]);
    }

    #[test]
    fn a_failed_chore_comes_back_after_a_pause_and_never_overlaps_itself() {
        let mut outbox = Outbox::default();
        outbox.push(1, Lane::Prompt, Time(0));
        assert_eq!(outbox.pop(Time(0)), Some(1));
        outbox.push(1, Lane::Prompt, Time(0));
        assert_eq!(outbox.pop(Time(0)), None);
        outbox.finish(1, false, Time(0));
        assert_eq!((outbox.pop(Time(99)), outbox.next_due()), (None, Some(Time(100))));
        assert_eq!(drain(&mut outbox, Time(100)), [1]);
    }
}
