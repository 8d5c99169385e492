//! Suspending runs on hosts that are past a stop threshold, and resuming them. Each host does one at a time.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{Decision, Scheduler, hosts::HostEntry, load_monitor::MARGIN};
use crate::model::{
    load::{Breach, LoadIndex, Thresholds},
    names::HostName,
    queue::Queue,
    reason::Reason,
    task::{Activity, Occupant, RunId, TaskId},
    time::Time,
};

/// Someone who typed within this many seconds is using the host.
const INTERACTIVE_WITHIN: f64 = 60.0;

#[derive(Clone, Default)]
pub struct Suspension {
    /// Whether any group or queue has a stop threshold.
    in_use: bool,
    suspended: BTreeMap<TaskId, HostName>,
    /// Hosts on which something has changed since their last turn.
    to_review: BTreeSet<HostName>,
}

impl Suspension {
    pub fn note_sample(&mut self, host: &HostName) {
        if self.in_use {
            self.to_review.insert(host.clone());
        }
    }

    pub fn note_activity(&mut self, task: TaskId, pod: Option<&Occupant>) {
        match pod {
            Some(Occupant { host, activity: Activity::SuspendedByLoad { .. }, .. }) => {
                self.suspended.insert(task, host.clone());
                self.to_review.insert(host.clone());
            }
            _ => drop(self.suspended.remove(&task)),
        }
    }
}

/// A run, as one of its hosts sees it.
struct Tenant<'a> {
    run: RunId,
    queue: Option<&'a Queue>,
    /// When it started or was suspended.
    since: Time,
}

impl Tenant<'_> {
    fn priority(&self) -> i32 {
        self.queue.map_or(0, |queue| queue.priority)
    }

    fn stop_thresholds(&self, host: &HostEntry) -> Thresholds {
        let mut thresholds = host.stop_thresholds.clone();
        self.queue.iter().for_each(|queue| thresholds.tighten(&queue.stop_thresholds));
        thresholds
    }

    /// Whether a host's load is known, and low enough for the run to be dispatched there.
    fn finds_calm(&self, host: &HostEntry) -> bool {
        let mut thresholds = host.monitor.thresholds().clone();
        self.queue.iter().for_each(|queue| thresholds.tighten(&queue.thresholds));
        // A suspended run keeps its memory and files, so waiting for those could be waiting for itself. A site's index
        // with a minimum may measure the same.
        thresholds.0.retain(|bound, _| !(bound.index.is_space() || (bound.index.is_site() && bound.is_min)));
        thresholds.tighten(&self.stop_thresholds(host).with_margin(MARGIN));
        thresholds.covered_by(host.monitor.load()) && thresholds.breaches(host.monitor.load()).next().is_none()
    }
}

impl Scheduler {
    pub(super) fn note_stop_thresholds(&mut self) {
        let of_groups = self.groups.values().map(|group| &group.stop_thresholds);
        let mut all = of_groups.chain(self.queues.specs().map(|queue| &queue.stop_thresholds));
        self.suspension.in_use = all.any(|thresholds| !thresholds.is_empty());
        self.suspension.to_review.extend(self.suspension.suspended.values().cloned());
    }

    pub(super) fn suspend_and_resume(&mut self) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for name in std::mem::take(&mut self.suspension.to_review) {
            let Some(host) = self.hosts.get(&name) else { continue };
            if host.next_turn > self.now {
                self.suspension.to_review.insert(name);
            } else if let Some((run, breach)) = self.next_to_suspend(host) {
                let Breach { index, threshold, .. } = breach;
                let why = format!("host {name} went past the loadStop of {} on {index}", index.rounded(threshold));
                decisions.push(Decision::Suspend { run, reason: Reason::SuspendedByLoad, why: why.into() });
                self.take_turn(run, Activity::SuspendedByLoad { since: self.now });
            } else if let Some(run) = self.next_to_resume(host) {
                decisions.push(Decision::Resume { run });
                self.take_turn(run, Activity::Other);
            }
        }
        decisions
    }

    /// The least important run that is past a threshold, and the youngest of those.
    fn next_to_suspend(&self, host: &HostEntry) -> Option<(RunId, Breach)> {
        let (running, load) = (self.tenants(host, Activity::running_since), host.monitor.load());
        let interactive = load.get(&LoadIndex::Ls).is_some_and(|logins| *logins > 0.0)
            && load.get(&LoadIndex::It).is_some_and(|idle| *idle < INTERACTIVE_WITHIN);
        // As in LSF, the last job goes on unless someone is at work on the host.
        if running.len() == 1 && !interactive {
            return None;
        }
        let runs_whole = |tenant: &&Tenant| self.pods_of(tenant.run).all(|pod| pod.activity.running_since().is_some());
        let past =
            running.iter().filter_map(|tenant| Some((tenant, tenant.stop_thresholds(host).breaches(load).next()?)));
        let first = past
            .filter(|(tenant, _)| runs_whole(tenant))
            .max_by_key(|(tenant, _)| (Reverse(tenant.priority()), tenant.since));
        first.map(|(tenant, breach)| (tenant.run, breach))
    }

    /// The most important run that all its hosts have calmed down for, and the last of those to be suspended.
    fn next_to_resume(&self, host: &HostEntry) -> Option<RunId> {
        let may_resume = |tenant: &Tenant| {
            let hosts = || self.pods_of(tenant.run).filter_map(|pod| self.hosts.get(&pod.host));
            let unbounded = hosts().all(|host| tenant.stop_thresholds(host).is_empty());
            hosts().all(|host| host.next_turn <= self.now && (unbounded || tenant.finds_calm(host)))
                && self.closed_run_window(tenant.run).is_none()
        };
        let suspended = self.tenants(host, Activity::suspended_since).into_iter();
        suspended.filter(may_resume).max_by_key(|tenant| (tenant.priority(), tenant.since)).map(|tenant| tenant.run)
    }

    /// The runs that have a pod on the host whose activity has a time `since`.
    fn tenants(&self, host: &HostEntry, since: fn(Activity) -> Option<Time>) -> Vec<Tenant<'_>> {
        let tenant = |task: &TaskId| {
            let pod = self.occupants.get(task)?;
            Some(Tenant { run: task.run, since: since(pod.activity)?, queue: self.queue(&pod.charge.as_ref()?.queue) })
        };
        let mut tenants: Vec<_> = host.pods.all.iter().filter_map(tenant).collect();
        tenants.dedup_by_key(|tenant| tenant.run);
        tenants
    }

    pub(super) fn pods_of(&self, run: RunId) -> impl Iterator<Item = &Occupant> {
        self.occupants.of(run).map(|(_, pod)| pod).filter(|pod| pod.activity != Activity::Leaving)
    }

    pub(super) fn set_activity(&mut self, run: RunId, activity: Activity) {
        for (task, pod) in self.occupants.of_mut(run).filter(|(_, pod)| pod.activity != Activity::Leaving) {
            pod.activity = activity;
            self.suspension.note_activity(task, Some(pod));
        }
    }

    /// Sets a run's activity, and has each of its hosts wait to see what that does to its load.
    fn take_turn(&mut self, run: RunId, activity: Activity) {
        self.set_activity(run, activity);
        for name in Vec::from_iter(self.pods_of(run).map(|pod| pod.host.clone())) {
            if let Some(host) = self.hosts.get_mut(&name) {
                host.next_turn = self.now + self.settings.reopen_after;
            }
            self.suspension.to_review.insert(name);
        }
    }
}
