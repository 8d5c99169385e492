//! Why a request cannot start.

use super::{caps::Cap, fit::Obstacle};
use crate::model::{
    affinity::PodRule, load::LoadIndex, names::LimitName, reason::Reason, site_index::LoadTest, wait::Wait,
};

/// What stands in the way of a request that it is worth holding room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    Hosts,
    Load,
    Cap,
    Window,
}

impl Blocker {
    /// A master at its cap has none: as in YARN, smaller ones may pass it.
    pub fn behind(wait: &Wait) -> Option<Self> {
        match wait {
            Wait::QueueFull { .. } | Wait::LimitReached { .. } | Wait::HostLimit(_) | Wait::LicenceTaken(_) => {
                Some(Self::Cap)
            }
            Wait::QueueWindow { .. } | Wait::OutlastsWindow { .. } => Some(Self::Window),
            Wait::Reserved | Wait::HostWindow => Some(Self::Hosts),
            wait if wait.reason() == Reason::HostsFull => Some(Self::Hosts),
            wait => (wait.reason() == Reason::HostsBusy).then_some(Self::Load),
        }
    }

    pub fn is_hosts(self) -> bool {
        matches!(self, Self::Hosts | Self::Load)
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
    first_test: Option<LoadTest>,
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
            Obstacle::LoadTest(ref test) => {
                self.busy += 1;
                self.first_test = self.first_test.take().into_iter().chain([test.clone()]).min();
            }
            Obstacle::Busy(busy) => {
                self.busy += 1;
                self.first_index = self.first_index.into_iter().chain(busy.index()).min();
            }
        }
    }

    /// Forgets all but load, which placing more of a gang cannot change.
    pub fn keep_load(&mut self) {
        *self = Self {
            busy: self.busy,
            first_index: self.first_index,
            first_test: self.first_test.take(),
            ..Self::default()
        };
    }

    pub fn include_load(&self) -> bool {
        self.busy > 0
    }

    /// Load is the reason only when it is the commonest obstacle, so that one host changing sides does not rewrite
    /// every waiting job.
    pub fn are_mostly_load(&self) -> bool {
        self.busy >= self.full + self.port_taken + self.shared + self.by_pods + self.shut
    }

    pub fn wait_for_load(&self) -> Wait {
        let tested = self.first_test.clone().map(Wait::LoadTest);
        tested.or(self.first_index.map(Wait::HostsBusy)).unwrap_or(Wait::LoadUnknown)
    }

    /// The reason, if it is more particular than a lack of room.
    pub fn particular_wait(&self) -> Option<Wait> {
        (self.first_limit.clone().map(Wait::HostLimit))
            .or((self.shut > 0).then_some(Wait::HostWindow))
            .or(self.first_test.clone().map(Wait::LoadTest))
            .or(self.first_rule.map(Wait::PodRule))
            .or((self.shared > 0).then_some(Wait::HostsShared))
            .or((self.port_taken > self.full).then_some(Wait::PortsTaken))
    }
}
