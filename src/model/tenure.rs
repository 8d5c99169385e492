//! How long work is expected to hold its room, and whether that may be taken from it.

use std::time::Duration;

use super::{names::Namespace, selector::Selector, task::Identity, time::Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunTime {
    pub estimate: Option<Duration>,
    pub limit: Option<Duration>,
    /// It may run past its limit while nothing needs its room.
    pub extendable: bool,
}

impl RunTime {
    pub fn expected(self) -> Option<Duration> {
        self.estimate.into_iter().chain(self.limit).min()
    }

    pub fn end_from(self, start: Time) -> Time {
        self.expected().map_or(Time::NEVER, |length| start + length)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tenure {
    /// When it would have started, had it never been suspended. `None` while it is.
    pub since: Option<Time>,
    pub run_time: RunTime,
    pub eviction: Eviction,
    pub gang: Option<GangKey>,
}

/// Pods that have the same one are evicted together, though each is a run of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GangKey(pub u64);

/// What evicting a pod would do to its job, least harm first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Eviction {
    Requeues,
    Ends,
    /// The pod does not exist yet, or the API server has refused.
    #[default]
    Impossible,
}

impl Tenure {
    /// An estimate that has passed gives way to the limit.
    pub fn end(&self, now: Time) -> Time {
        let Some(since) = self.since else { return Time::NEVER };
        Some(self.run_time.end_from(since)).filter(|end| *end > now).unwrap_or(self.limit())
    }

    pub fn is_in_overtime(&self, now: Time) -> bool {
        self.run_time.extendable && self.limit() <= now
    }

    fn limit(&self) -> Time {
        self.since.zip(self.run_time.limit).map_or(Time::NEVER, |(since, limit)| since + limit)
    }
}

/// A PodDisruptionBudget.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub namespace: Namespace,
    pub selector: Selector,
    /// How many more of its pods may be evicted now.
    pub allowed: u32,
}

impl Budget {
    pub fn covers(&self, pod: &Identity) -> bool {
        self.namespace == pod.namespace && self.selector.matches(&pod.labels)
    }
}
