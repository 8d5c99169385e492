//! Why a request cannot start, and what would make another try worthwhile.

use super::{caps::Cap, fit::Obstacle, load_monitor::Busy};
use crate::model::{
    affinity::PodRule, load::LoadIndex, names::LimitName, reason::Reason, resources::Resources, wait::Wait,
};

/// Something that may let waiting requests start. Each kind also wakes those that wait for the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Load,
    Room,
    Topology,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub wait: Wait,
    /// The least change that makes another try worthwhile.
    pub until: Change,
    /// If set, freed room helps only on a host that then has this much.
    pub room_for: Option<Resources>,
    /// Whether the coming or going of a pod that is tied to it by a pod rule may help too.
    pub by_pods: bool,
}

/// What stands in the way of a request that it is worth holding room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    Hosts,
    Load,
    Cap,
    Window,
}

impl Blocker {
    pub fn is_hosts(self) -> bool {
        matches!(self, Self::Hosts | Self::Load)
    }
}

impl Refusal {
    /// A master at its cap has none: as in YARN, smaller ones may pass it.
    pub fn blocker(&self) -> Option<Blocker> {
        match &self.wait {
            Wait::QueueFull { .. } | Wait::LimitReached { .. } | Wait::HostLimit(_) | Wait::LicenceTaken(_) => {
                Some(Blocker::Cap)
            }
            Wait::QueueWindow { .. } | Wait::OutlastsWindow { .. } => Some(Blocker::Window),
            Wait::Reserved | Wait::HostWindow => Some(Blocker::Hosts),
            wait if wait.reason() == Reason::HostsFull => Some(Blocker::Hosts),
            wait => (wait.reason() == Reason::HostsBusy).then_some(Blocker::Load),
        }
    }

    pub fn new(wait: Wait, until: Change) -> Self {
        Self { wait, until, room_for: None, by_pods: false }
    }
}

/// How many hosts each kind of obstacle rules out.
#[derive(Default)]
pub struct Obstacles {
    full: usize,
    port_taken: usize,
    shared: usize,
    by_pods: usize,
    busy: usize,
    shut: usize,
    first_limit: Option<LimitName>,
    first_rule: Option<PodRule>,
    first_index: Option<LoadIndex>,
}

impl Obstacles {
    pub fn count(&mut self, obstacle: &Obstacle) {
        match *obstacle {
            Obstacle::Full(_) | Obstacle::Exclusive | Obstacle::PassedOver => self.full += 1,
            Obstacle::Window => self.shut += 1,
            Obstacle::Limit(ref shortfall) => {
                self.full += 1;
                if let Cap::Limit(name, _) = &shortfall.cap {
                    self.first_limit = self.first_limit.take().into_iter().chain([name.clone()]).min();
                }
            }
            Obstacle::PortTaken(_) => self.port_taken += 1,
            Obstacle::Shared => self.shared += 1,
            Obstacle::PodRule(rule) => {
                self.by_pods += 1;
                self.first_rule = Some(self.first_rule.map_or(rule, |first| first.min(rule)));
            }
            Obstacle::Busy(Busy::Unknown) => self.busy += 1,
            Obstacle::Busy(Busy::Measured(breach) | Busy::Projected(breach)) => {
                self.busy += 1;
                self.first_index = Some(self.first_index.map_or(breach.index, |first| first.min(breach.index)));
            }
        }
    }

    /// Forgets all but load, which placing more of a gang cannot change.
    pub fn keep_load(&mut self) {
        *self = Self { busy: self.busy, first_index: self.first_index, ..Self::default() };
    }

    /// A limit may be eased by a pod that ends on another host.
    pub fn room_for(&self, requests: &Resources) -> Option<Resources> {
        self.first_limit.is_none().then(|| requests.clone())
    }

    pub fn until(&self) -> Change {
        if self.busy > 0 { Change::Load } else { Change::Room }
    }

    /// Load is the reason only when it is the commonest obstacle, so that one host changing sides does not rewrite
    /// every waiting job.
    pub fn are_mostly_load(&self) -> bool {
        self.busy >= self.full + self.port_taken + self.shared + self.by_pods + self.shut
    }

    pub fn wait_for_load(&self) -> Wait {
        self.first_index.map_or(Wait::LoadUnknown, Wait::HostsBusy)
    }

    /// The reason, if it is more particular than a lack of room.
    pub fn particular_wait(&self) -> Option<Wait> {
        (self.first_limit.clone().map(Wait::HostLimit))
            .or((self.shut > 0).then_some(Wait::HostWindow))
            .or(self.first_rule.map(Wait::PodRule))
            .or((self.shared > 0).then_some(Wait::HostsShared))
            .or((self.port_taken > self.full).then_some(Wait::PortsTaken))
    }
}
