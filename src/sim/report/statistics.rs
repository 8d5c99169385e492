//! Working out results from the jobs that ran. The replay and the baseline go through the same sums.

use std::{collections::BTreeMap, hash::Hash, time::Duration};

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexMap;

use super::{Figures, Results, Timeline};
use crate::model::{
    names::{QueueName, UserName},
    reason::Reason,
    resources::Amount,
    time::Time,
};

/// A shorter run counts as this long in a slowdown, or the shortest jobs would swamp the mean.
const SHORTEST_RUN: f64 = 10.0;
const TIMELINE_STEPS: usize = 240;

pub struct Run<'a> {
    pub queue: &'a QueueName,
    pub user: &'a UserName,
    pub submitted: Time,
    pub started: Time,
    pub ended: Time,
    pub millicpus: Amount,
}

impl Run<'_> {
    fn wait(&self) -> f64 {
        self.started.since(self.submitted).as_secs_f64()
    }

    fn length(&self) -> f64 {
        self.ended.since(self.started).as_secs_f64()
    }

    fn cpus(&self) -> f64 {
        self.millicpus as f64 / 1000.0
    }

    fn slowdown(&self) -> f64 {
        ((self.wait() + self.length()) / self.length().max(SHORTEST_RUN)).max(1.0)
    }
}

impl Results {
    /// The `wasted` runs took CPUs, and are part of their jobs' waits.
    pub(in crate::sim) fn of(mut runs: Vec<Run>, wasted: &[Run], epoch: Time, cpus: f64) -> Self {
        let first = runs.iter().map(|run| run.submitted).min().unwrap_or(epoch);
        let makespan = runs.iter().map(|run| run.ended).max().unwrap_or(first).since(first).as_secs_f64();
        let timeline = Timeline::of(&runs, wasted, first, makespan, epoch);
        runs.sort_by_key(|run| run.started.since(run.submitted));
        let (all, capacity) = (Vec::from_iter(&runs), cpus * makespan);
        let mut results = Self {
            overall: Figures::of(&all, capacity),
            makespan,
            by_queue: figures_by(&runs, |run| run.queue, capacity),
            by_user: figures_by(&runs, |run| run.user, capacity),
            wait_percentiles: (0..=100).map(|percent| wait_at(&all, percent)).collect(),
            timeline,
        };
        for run in wasted {
            for figures in results.figures_of(run.queue, run.user) {
                figures.cpu_hours += run.cpus() * run.length() / 3600.0;
                figures.utilisation += ratio(run.cpus() * run.length(), capacity);
            }
        }
        results
    }

    pub(in crate::sim) fn add_pending(&mut self, queue: &QueueName, user: &UserName, reason: Reason, time: Duration) {
        self.figures_of(queue, user)
            .for_each(|figures| *figures.pending.entry(reason).or_default() += time.as_secs_f64());
    }

    fn figures_of(&mut self, queue: &QueueName, user: &UserName) -> impl Iterator<Item = &mut Figures> {
        [Some(&mut self.overall), self.by_queue.get_mut(queue), self.by_user.get_mut(user)].into_iter().flatten()
    }
}

fn figures_by<'a, K: Clone + Ord + Hash>(
    runs: &[Run<'a>],
    key: fn(&Run<'a>) -> &'a K,
    capacity: f64,
) -> BTreeMap<K, Figures> {
    let mut groups = HashMap::<_, Vec<_>>::default();
    runs.iter().for_each(|run| groups.entry(key(run)).or_default().push(run));
    groups.into_iter().map(|(key, runs)| (key.clone(), Figures::of(&runs, capacity))).collect()
}

impl Figures {
    /// The runs are in the order of their waits, and the `capacity` is in CPU-seconds.
    fn of(runs: &[&Run], capacity: f64) -> Self {
        let (mut cpu_seconds, mut waits, mut slowdowns) = (0.0, 0.0, 0.0);
        // In an order that is the same each time, since rounding depends on it.
        let mut by_user = IndexMap::<_, (f64, f64), RandomState>::default();
        for run in runs {
            let (slowdown, of_user) = (run.slowdown(), by_user.entry(run.user).or_default());
            (cpu_seconds, waits) = (cpu_seconds + run.cpus() * run.length(), waits + run.wait());
            (slowdowns, *of_user) = (slowdowns + slowdown, (of_user.0 + slowdown, of_user.1 + 1.0));
        }
        Self {
            jobs: runs.len() as u64,
            cpu_hours: cpu_seconds / 3600.0,
            utilisation: ratio(cpu_seconds, capacity),
            mean_wait: ratio(waits, runs.len() as f64),
            median_wait: wait_at(runs, 50),
            p95_wait: wait_at(runs, 95),
            max_wait: wait_at(runs, 100),
            mean_slowdown: ratio(slowdowns, runs.len() as f64),
            fairness: jain_index(&Vec::from_iter(by_user.values().map(|(sum, count)| sum / count))),
            pending: BTreeMap::new(),
        }
    }
}

/// By nearest rank.
fn wait_at(runs: &[&Run], percent: usize) -> f64 {
    runs.get((runs.len() * percent).div_ceil(100).saturating_sub(1)).map_or(0.0, |run| run.wait())
}

fn jain_index(values: &[f64]) -> f64 {
    let squares: f64 = values.iter().map(|value| value * value).sum();
    ratio(values.iter().sum::<f64>().powi(2), values.len() as f64 * squares)
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl Timeline {
    fn of(runs: &[Run], wasted: &[Run], first: Time, makespan: f64, epoch: Time) -> Self {
        let step = makespan.max(1.0) / TIMELINE_STEPS as f64;
        let steps = |time: Time| time.since(first).as_secs_f64() / step;
        let waits = runs.iter().map(|run| (steps(run.submitted), steps(run.started), 1.0));
        Self {
            start: first.seconds_ahead_of(epoch),
            step,
            busy_cpus: means(runs.iter().chain(wasted).map(|run| (steps(run.started), steps(run.ended), run.cpus()))),
            waiting_jobs: means(waits.chain(wasted.iter().map(|run| (steps(run.started), steps(run.ended), -1.0)))),
        }
    }
}

/// The mean level in each step, of spans that each raise it from one point to another.
fn means(spans: impl Iterator<Item = (f64, f64, f64)>) -> Vec<f64> {
    // A change counts in part in its own step, and in full from the next.
    let mut changes = [0.0; TIMELINE_STEPS + 2];
    for (point, change) in spans.flat_map(|(from, to, height)| [(from, height), (to, -height)]) {
        let at = (point as usize).min(TIMELINE_STEPS);
        changes[at] += change * (1.0 - point.fract());
        changes[at + 1] += change * point.fract();
    }
    let levels = changes.into_iter().take(TIMELINE_STEPS).scan(0.0, |level, change| {
        *level += change;
        Some(((*level * 1000.0_f64).round() / 1000.0).abs())
    });
    levels.collect()
}
