//! Queues and the limits that they set on each pod.

use std::time::Duration;

use super::{
    fair_share::FairShare,
    load::Thresholds,
    names::{ApplicationName, GroupName, QueueName},
    priority::AbsolutePriority,
    resources::{Amount, Resource, Stated},
    tenure::RunTime,
    time::{Hms, Time},
    users::NameList,
    window::{Window, Windows},
};

pub const DEFAULT_MAX_AM_PERCENT: u8 = 10;
pub const DEFAULT_RESERVATIONS: u32 = 2;
const ONE_CPU: Amount = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub name: QueueName,
    pub priority: i32,
    pub open: bool,
    pub active: bool,
    /// Each with its preference. With none, the queue uses every host.
    pub host_groups: Vec<(GroupName, i32)>,
    pub max_capacity: Stated,
    pub memory_limit: Bounds<Amount>,
    pub default_requests: Stated,
    pub run_limit: Bounds<Duration>,
    pub max_am_percent: u8,
    pub thresholds: Thresholds,
    pub stop_thresholds: Thresholds,
    /// The most pods that a job may have at once.
    pub task_limit: Option<u32>,
    pub job_defaults: JobPolicy,
    pub parent: Option<QueueName>,
    /// Guaranteed to it and the queues below it.
    pub capacity: Stated,
    pub users: NameList,
    pub max_user_am_percent: Option<u8>,
    pub fair_share: Option<FairShare>,
    /// Orders its jobs and those of the queues below it.
    pub absolute_priority: Option<AbsolutePriority>,
    /// How many of its blocked jobs have room held for them.
    pub reservations: u32,
    pub estimated_run_time: Option<Duration>,
    pub extendable_run_limit: bool,
    pub preempts: Option<NameList>,
    pub preemptable_by: Option<NameList>,
    pub windows: Windows,
    /// Whether a job may start though its run window would close before it ends.
    pub ignore_deadline: bool,
    /// The first whose window is open applies.
    pub during: Vec<(Window, Overrides)>,
    pub application: Option<ApplicationName>,
    pub packs: bool,
    pub prefers_cached_images: bool,
}

/// The settings of a queue that may change by the clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub priority: Option<i32>,
    pub host_groups: Option<Vec<(GroupName, i32)>>,
    pub capacity: Option<Stated>,
    pub max_capacity: Option<Stated>,
    pub max_am_percent: Option<u8>,
    pub thresholds: Option<Thresholds>,
    pub stop_thresholds: Option<Thresholds>,
}

/// What a job may state for itself, and otherwise takes from its queue.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobPolicy {
    pub reuse_pods: Option<bool>,
    pub rerunnable: Option<bool>,
    pub requeue_exit_codes: Option<Vec<i32>>,
    pub max_retries: Option<u32>,
    pub ttl_after_finished: Option<Duration>,
    pub pending_limit: Option<Duration>,
    pub eligible_pending_limit: Option<Duration>,
}

impl JobPolicy {
    pub fn or(self, defaults: &Self) -> Self {
        Self {
            reuse_pods: self.reuse_pods.or(defaults.reuse_pods),
            rerunnable: self.rerunnable.or(defaults.rerunnable),
            requeue_exit_codes: self.requeue_exit_codes.or_else(|| defaults.requeue_exit_codes.clone()),
            max_retries: self.max_retries.or(defaults.max_retries),
            ttl_after_finished: self.ttl_after_finished.or(defaults.ttl_after_finished),
            pending_limit: self.pending_limit.or(defaults.pending_limit),
            eligible_pending_limit: self.eligible_pending_limit.or(defaults.eligible_pending_limit),
        }
    }
}

impl Queue {
    /// An open, active queue with no limits but the default AM cap.
    pub fn named(name: QueueName) -> Self {
        Self {
            name,
            priority: 0,
            open: true,
            active: true,
            host_groups: Vec::new(),
            max_capacity: Stated::new(),
            memory_limit: Bounds::default(),
            default_requests: Stated::new(),
            run_limit: Bounds::default(),
            max_am_percent: DEFAULT_MAX_AM_PERCENT,
            thresholds: Thresholds::default(),
            stop_thresholds: Thresholds::default(),
            task_limit: None,
            job_defaults: JobPolicy::default(),
            parent: None,
            capacity: Stated::new(),
            users: NameList::default(),
            max_user_am_percent: None,
            fair_share: None,
            absolute_priority: None,
            reservations: DEFAULT_RESERVATIONS,
            estimated_run_time: None,
            extendable_run_limit: false,
            preempts: None,
            preemptable_by: None,
            windows: Windows::default(),
            ignore_deadline: false,
            during: Vec::new(),
            application: None,
            packs: false,
            prefers_cached_images: true,
        }
    }

    /// With the settings that hold at that time.
    pub fn at(&self, time: Time) -> Self {
        let current = self.during.iter().find(|(window, _)| window.contains(time));
        let (queue, set) = (self.clone(), current.map(|(_, set)| set.clone()).unwrap_or_default());
        Self {
            priority: set.priority.unwrap_or(queue.priority),
            host_groups: set.host_groups.unwrap_or(queue.host_groups),
            capacity: set.capacity.unwrap_or(queue.capacity),
            max_capacity: set.max_capacity.unwrap_or(queue.max_capacity),
            max_am_percent: set.max_am_percent.unwrap_or(queue.max_am_percent),
            thresholds: set.thresholds.unwrap_or(queue.thresholds),
            stop_thresholds: set.stop_thresholds.unwrap_or(queue.stop_thresholds),
            ..queue
        }
    }

    /// What to book for a pod, on top of the resources that it `states` requests for.
    pub fn requests_to_add(&self, states: &[Resource]) -> Stated {
        let mut defaults = self.default_requests.clone();
        if let Some(memory) = self.memory_limit.default {
            defaults.entry(Resource::Memory).or_insert(memory);
        }
        // Unasked, a CPU is charged only to a pod that would otherwise be free.
        if states.is_empty() {
            defaults.entry(Resource::Cpu).or_insert(ONE_CPU);
        }
        defaults.retain(|resource, _| !states.contains(resource));
        defaults
    }

    /// The memory limit of a pod that books `request` and states the limit `stated`.
    pub fn memory_limit_for(&self, request: Amount, stated: Option<Amount>) -> Result<Option<Amount>, Excess> {
        let limit = self.memory_limit.or_default(stated).map(|limit| limit.max(request));
        match (limit, self.memory_limit.max) {
            (Some(asked), Some(max)) if asked > max => Err(Excess::Memory { queue: self.name.clone(), asked, max }),
            _ => Ok(limit),
        }
    }

    /// Checks a pod whose memory limit can no longer be changed.
    pub fn check_memory_limit(&self, limit: Option<Amount>) -> Result<(), Excess> {
        match (limit, self.memory_limit.max) {
            (None, Some(max)) => Err(Excess::NoMemoryLimit { queue: self.name.clone(), max }),
            _ => self.memory_limit_for(0, limit).map(drop),
        }
    }

    pub fn check_tasks(&self, asked: u32) -> Result<(), Excess> {
        match self.task_limit {
            Some(max) if asked > max => Err(Excess::Tasks { queue: self.name.clone(), asked, max }),
            _ => Ok(()),
        }
    }

    /// The run time of a job that states this `limit` and `estimate`.
    pub fn run_time_for(&self, limit: Option<Duration>, estimate: Option<Duration>) -> Result<RunTime, Excess> {
        match (self.run_limit.or_default(limit), self.run_limit.max) {
            (Some(asked), Some(max)) if asked > max => Err(Excess::RunTime { queue: self.name.clone(), asked, max }),
            (limit, max) => Ok(RunTime {
                estimate: estimate.or(self.estimated_run_time),
                limit,
                extendable: self.extendable_run_limit && limit != max,
            }),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds<T> {
    pub default: Option<T>,
    pub max: Option<T>,
}

impl<T: Copy> Bounds<T> {
    pub fn or_default(&self, stated: Option<T>) -> Option<T> {
        stated.or(self.default).or(self.max)
    }
}

/// A pod that asks for more than its queue allows any one pod.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Excess {
    #[error("it asks for {} of memory, and queue {queue} allows a pod at most {}", bytes(*asked), bytes(*max))]
    Memory { queue: QueueName, asked: Amount, max: Amount },
    #[error("queue {queue} needs a memory limit: set resources.limits.memory on every container, at most {} in all", bytes(*max))]
    NoMemoryLimit { queue: QueueName, max: Amount },
    #[error("it asks for a run limit of {}, and queue {queue} allows at most {}", Hms(*asked), Hms(*max))]
    RunTime { queue: QueueName, asked: Duration, max: Duration },
    #[error("it has {asked} tasks, and the taskLimit of queue {queue} is {max}")]
    Tasks { queue: QueueName, asked: u32, max: u32 },
}

fn bytes(amount: Amount) -> impl std::fmt::Display {
    Resource::Memory.quantity(amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GI: Amount = 1 << 30;

    fn queue(default: Option<Amount>, max: Option<Amount>) -> Queue {
        Queue { memory_limit: Bounds { default, max }, ..Queue::named("q".into()) }
    }

    #[test]
    fn a_limit_is_what_is_stated_else_the_default_else_the_max_and_never_below_the_request() {
        let cases = [
            (queue(Some(7), Some(10)), 1, None, Some(7)),
            (queue(Some(7), Some(10)), 1, Some(9), Some(9)),
            (queue(Some(7), Some(10)), 8, None, Some(8)),
            (queue(Some(7), Some(10)), 10, Some(10), Some(10)),
            (queue(None, Some(10)), 0, None, Some(10)),
            (queue(None, None), 5, None, None),
        ];
        for (queue, request, stated, limit) in cases {
            assert_eq!(queue.memory_limit_for(request, stated), Ok(limit));
        }
    }

    #[test]
    fn asking_for_more_than_the_max_gives_both_figures() {
        for (request, stated) in [(11 * GI, None), (GI, Some(11 * GI))] {
            let excess = queue(Some(7 * GI), Some(10 * GI)).memory_limit_for(request, stated).unwrap_err();
            assert_eq!(excess.to_string(), "it asks for 11Gi of memory, and queue q allows a pod at most 10Gi");
        }
    }

    #[test]
    fn the_max_is_never_booked_in_place_of_a_request() {
        assert_eq!(queue(None, Some(10)).requests_to_add(&[]), Stated::from([(Resource::Cpu, 1000)]));
        assert_eq!(queue(Some(7), Some(10)).requests_to_add(&[Resource::Cpu]), Stated::from([(Resource::Memory, 7)]));
        assert_eq!(queue(Some(7), Some(10)).requests_to_add(&[Resource::Memory]), Stated::new());
    }
}
