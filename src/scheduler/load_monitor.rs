//! One host's load, and whether it closes the host.

use std::time::Duration;

use crate::model::{
    load::{Breach, Load, LoadIndex, Thresholds, smooth},
    resources::Resources,
    task::TaskId,
    time::Time,
};

/// How far inside its thresholds a closed host's load must be to count as calm.
pub const MARGIN: f64 = 0.05;
/// The time constant for free space and memory, which the agent reports as they are at an instant.
const SMOOTHING: Duration = Duration::from_secs(10);
/// The time constant with which a new pod is taken to grow into the memory that it asked for.
const MEMORY_GROWTH: Duration = Duration::from_mins(1);

/// Why load keeps work off a host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Busy {
    Unknown,
    Measured(Breach),
    /// Past a threshold once the load of recent placements is added.
    Projected(Breach),
}

impl Busy {
    pub fn index(self) -> Option<LoadIndex> {
        match self {
            Self::Unknown => None,
            Self::Measured(breach) | Self::Projected(breach) => Some(breach.index),
        }
    }
}

#[derive(Clone, Default)]
pub struct LoadMonitor {
    thresholds: Thresholds,
    /// Empty unless there is a fresh sample.
    load: Load,
    sampled: Option<Time>,
    closure: Option<Closure>,
    /// A taint found on the host, and when. It stands until a sample has had time to arrive.
    inherited: Option<(LoadIndex, Time)>,
    placements: Vec<Placement>,
}

#[derive(Clone)]
struct Closure {
    breach: Breach,
    calm_since: Option<Time>,
}

#[derive(Clone)]
struct Placement {
    task: TaskId,
    at: Time,
    /// The share of the host's CPUs that it is taken to keep busy.
    cpu_share: f64,
    memory: f64,
}

impl LoadMonitor {
    pub fn new(taint: Option<LoadIndex>, now: Time) -> Self {
        Self { inherited: taint.map(|index| (index, now)), ..Self::default() }
    }

    pub fn thresholds(&self) -> &Thresholds {
        &self.thresholds
    }

    pub fn load(&self) -> &Load {
        &self.load
    }

    pub fn sampled(&self) -> Option<Time> {
        self.sampled
    }

    /// The reading that closed the host.
    pub fn breach(&self) -> Option<Breach> {
        self.closure.as_ref().map(|closure| closure.breach)
    }

    /// The index for which the host deserves the taint.
    pub fn taint(&self) -> Option<LoadIndex> {
        let inherited =
            self.inherited.map(|(index, _)| index).filter(|index| self.thresholds.indices().any(|own| own == *index));
        self.breach().map(|breach| breach.index).or(inherited)
    }

    /// A new threshold is someone's decision, not noise, so it takes effect with no hold time.
    pub fn set_thresholds(&mut self, thresholds: Thresholds) {
        if self.thresholds != thresholds {
            self.thresholds = thresholds;
            self.closure = self.thresholds.breaches(&self.load).next().map(Closure::new);
        }
    }

    /// Returns whether the taint that the host deserves has changed.
    pub fn record(&mut self, mut sample: Load, now: Time, reopen_after: Duration) -> bool {
        let before = self.taint();
        let elapsed = now.since(self.sampled.unwrap_or(now));
        for (index, value) in sample.iter_mut().filter(|(index, _)| index.is_space()) {
            if let Some(average) = self.load.get(index) {
                *value = smooth(*average, *value, elapsed, SMOOTHING);
            }
        }
        (self.load, self.sampled) = (sample, Some(now));

        let with_margin = self.thresholds.with_margin(MARGIN);
        let restless: Vec<_> = with_margin.breaches(&self.load).collect();
        let still_restless = |index: LoadIndex| restless.iter().find(|breach| breach.index == index);
        let breach = self.thresholds.breaches(&self.load).next();
        let inherited = self.inherited.take().and_then(|(index, _)| still_restless(index)).copied();
        self.closure = match (self.closure.take(), breach) {
            _ if !self.thresholds.covered_by(&self.load) => breach.map(Closure::new),
            (Some(closure), _) if still_restless(closure.breach.index).is_some() => Some(Closure::new(closure.breach)),
            (_, Some(breach)) => Some(Closure::new(breach)),
            (Some(closure), None) if !restless.is_empty() => Some(Closure::new(closure.breach)),
            (Some(closure), None) => closure.stay_calm(now, reopen_after),
            (None, None) => inherited.map(Closure::new),
        };
        self.taint() != before
    }

    /// When what is known of the load will be too old to use.
    pub fn expires(&self, expiry: Duration) -> Option<Time> {
        let sampled = self.sampled.filter(|_| !self.load.is_empty());
        sampled.or(self.inherited.map(|(_, found)| found)).map(|at| at + expiry)
    }

    pub fn forget_load(&mut self) {
        (self.load, self.closure, self.inherited) = Default::default();
    }

    pub fn note_placement(&mut self, task: TaskId, requests: &Resources, allocatable: &Resources, now: Time) {
        // With no sample there is nothing to add its load to, and the first one will show it.
        if self.sampled.is_none() {
            return;
        }
        let cpu_share = requests.cpu.max(1000) as f64 / allocatable.cpu.max(1000) as f64;
        self.placements.push(Placement { task, at: now, cpu_share, memory: requests.memory as f64 });
    }

    pub fn forget_placement(&mut self, task: TaskId) {
        self.placements.retain(|placement| placement.task != task);
    }

    /// Why the host takes no work from a queue that adds the thresholds `of_queue`.
    pub fn busy(&self, of_queue: &Thresholds) -> Option<Busy> {
        if self.thresholds.is_empty() && of_queue.is_empty() {
            return None;
        }
        if let Some(breach) = self.breach() {
            return Some(Busy::Measured(breach));
        }
        let all = [&self.thresholds, of_queue];
        if !all.iter().all(|thresholds| thresholds.covered_by(&self.load)) {
            return Some(Busy::Unknown);
        }
        let projected = all.iter().flat_map(|thresholds| &thresholds.0).find_map(|(&bound, &threshold)| {
            Breach::of(bound, self.projected(bound.index)?, threshold).map(Busy::Projected)
        });
        of_queue.breaches(&self.load).next().map(Busy::Measured).or(projected)
    }

    /// An index with the part of each placement's load that the last sample cannot have shown yet.
    fn projected(&self, index: LoadIndex) -> Option<f64> {
        let (measured, sampled) = (*self.load.get(&index)?, self.sampled?);
        let unseen = |load: fn(&Placement) -> f64, lag: Duration| -> f64 {
            self.placements.iter().map(|placement| smooth(load(placement), 0.0, sampled.since(placement.at), lag)).sum()
        };
        match index {
            LoadIndex::R15s | LoadIndex::R1m | LoadIndex::R15m | LoadIndex::Ut => {
                Some(measured + unseen(|placement| placement.cpu_share, index.averaged_over()?))
            }
            LoadIndex::Mem => Some((measured - unseen(|placement| placement.memory, MEMORY_GROWTH)).max(0.0)),
            _ => None,
        }
    }
}

impl Closure {
    fn new(breach: Breach) -> Self {
        Self { breach, calm_since: None }
    }

    /// The closure after one more calm sample, unless that ends it.
    fn stay_calm(self, now: Time, reopen_after: Duration) -> Option<Self> {
        let calm_since = self.calm_since.unwrap_or(now);
        (now.since(calm_since) < reopen_after).then_some(Self { calm_since: Some(calm_since), ..self })
    }
}
