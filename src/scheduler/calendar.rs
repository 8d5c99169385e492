//! Everything that goes by the clock: windows for dispatch, for running, and for settings.

use std::collections::BTreeSet;

use super::{Decision, Scheduler};
use crate::model::{
    queue::Queue,
    reason::Reason,
    task::{Activity, Demand, Occupant, Role, RunId, TaskId},
    time::Time,
    wait::Wait,
    window::Window,
};

#[derive(Clone, Default)]
pub struct Calendar {
    /// When any window next opens or closes.
    pub next_change: Time,
    has_run_windows: bool,
    /// Runs that may have to be suspended or resumed.
    to_review: BTreeSet<RunId>,
}

impl Calendar {
    pub fn note_activity(&mut self, task: TaskId, pod: Option<&Occupant>) {
        if self.has_run_windows || pod.is_some_and(|pod| pod.activity == Activity::SuspendedByWindow) {
            self.to_review.insert(task.run);
        }
    }
}

impl Scheduler {
    pub fn next_window_change(&self) -> Time {
        self.calendar.next_change
    }

    /// Has everything that follows from queues, groups or the Policy worked out again.
    pub(super) fn outdate_settings(&mut self) {
        self.calendar.next_change = Time::SOON;
        if !self.backlog.heeds_payers() && self.tells_payers_apart() {
            self.backlog.heed_payers();
        }
    }

    pub(super) fn follow_calendar(&mut self) {
        if self.now < self.calendar.next_change {
            return;
        }
        self.queues.follow_clock(self.now);
        self.groups = self.stated_groups.iter().map(|(name, group)| (name.clone(), group.at(self.now))).collect();
        self.topology.outdate();
        self.books.outdated = true;

        let (queues, groups) = (|| self.queues.specs(), || self.groups.values());
        let opening_hours = || queues().map(|queue| &queue.windows).chain(groups().map(|group| &group.windows));
        let windows = (opening_hours().flat_map(|windows| windows.iter()))
            .chain(queues().flat_map(|queue| &queue.during).map(|(window, _)| window))
            .chain(groups().flat_map(|group| &group.during).map(|(window, _)| window))
            .chain(self.policy.limits.values().flat_map(|limit| &limit.window));
        let next_change = windows.map(|window| window.next_change(self.now)).min().unwrap_or(Time::NEVER);
        let has_run_windows = opening_hours().any(|windows| windows.run.is_some());
        (self.calendar.next_change, self.calendar.has_run_windows) = (next_change, has_run_windows);
    }

    pub(super) fn review_every_run(&mut self) {
        self.occupants.iter().for_each(|(task, pod)| self.calendar.note_activity(task, Some(pod)));
    }

    pub(super) fn check_open(&self, queue: &Queue) -> Result<(), Wait> {
        match queue.windows.iter().find(|window| !window.contains(self.now)) {
            Some(closed) => Err(Wait::QueueWindow { queue: queue.name.clone(), window: closed.to_string().into() }),
            None => Ok(()),
        }
    }

    pub(super) fn check_windows(&self, queue: &Queue, demand: &Demand) -> Result<(), Wait> {
        self.check_open(queue)?;
        match &queue.windows.run {
            Some(run) if self.now + must_fit(queue, demand) > run.next_change(self.now) => {
                Err(Wait::OutlastsWindow { queue: queue.name.clone(), window: run.to_string().into() })
            }
            _ => Ok(()),
        }
    }

    /// The first time from `earliest` on at which its queue's windows let a demand start.
    pub(super) fn next_start(&self, queue: &Queue, demand: &Demand, earliest: Time) -> Option<Time> {
        let next = |time: &Time| {
            let stretch = |window: &Option<Window>, from, length| {
                window.as_ref().map_or(Some(from), |window| window.next_stretch(from, length))
            };
            let dispatch = stretch(&queue.windows.dispatch, *time, Default::default())?;
            stretch(&queue.windows.run, dispatch, must_fit(queue, demand))
        };
        std::iter::successors(Some(earliest), next).take(16).find(|time| next(time) == Some(*time))
    }

    /// Suspends the runs that are outside a run window, and resumes those that no longer are.
    pub(super) fn follow_run_windows(&mut self) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for run in std::mem::take(&mut self.calendar.to_review) {
            let activities = || self.pods_of(run).map(|pod| pod.activity);
            match self.closed_run_window(run) {
                Some(why) if activities().all(|activity| activity.running_since().is_some()) => {
                    decisions.push(Decision::Suspend { run, reason: Reason::SuspendedByWindow, why: why.into() });
                    self.set_activity(run, Activity::SuspendedByWindow);
                }
                None if activities().any(|activity| activity == Activity::SuspendedByWindow) => {
                    decisions.push(Decision::Resume { run });
                    self.set_activity(run, Activity::Other);
                }
                _ => {}
            }
        }
        decisions
    }

    pub(super) fn closed_run_window(&self, run: RunId) -> Option<String> {
        self.pods_of(run).find_map(|pod| {
            let queue = &pod.charge.as_ref()?.queue;
            let of_queue = self.queue(queue).and_then(|queue| queue.windows.run.as_ref());
            if let Some(window) = of_queue.filter(|window| !window.contains(self.now)) {
                return Some(format!("queue {queue} is outside its run window, {window}"));
            }
            let is_closed = self.hosts.get(&pod.host)?.runs_until <= self.now;
            is_closed.then(|| format!("host {} is outside its run window", pod.host))
        })
    }
}

/// How long a run window must stay open for a demand to start in it.
pub fn must_fit(queue: &Queue, demand: &Demand) -> std::time::Duration {
    demand.run_time.expected().filter(|_| !queue.ignore_deadline && demand.role != Role::Worker).unwrap_or_default()
}
