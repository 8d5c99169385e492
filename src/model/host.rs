//! Hosts and their groups.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::{
    host_pattern::HostPattern,
    load::{LoadIndex, Thresholds},
    names::{GroupName, HostName},
    resources::Resources,
    selector::{Labels, Selector},
    time::Time,
    window::{Window, Windows},
};

pub const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub name: HostName,
    pub labels: Labels,
    pub allocatable: Resources,
    /// Every taint but Sluice's own.
    pub taints: Vec<Taint>,
    /// The index that Sluice's own taint names, if the host carries it.
    pub busy_taint: Option<LoadIndex>,
    pub ready: bool,
    pub cordoned: bool,
    /// Why it is closed to batch work, if it is.
    pub closed: Option<Arc<str>>,
}

impl Host {
    pub fn schedulable(&self) -> bool {
        self.ready && !self.cordoned
    }

    pub fn takes_batch_work(&self) -> bool {
        self.schedulable() && self.closed.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

/// A host's state, in LSF's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum HostState {
    Ok,
    /// Not ready.
    Unavail,
    /// Cordoned, or closed with a comment.
    ClosedAdm,
    /// A window of one of its groups is closed.
    ClosedWind,
    /// It has thresholds, and its load is unknown.
    ClosedLim,
    /// Its load is past a threshold.
    ClosedBusy,
    /// It has an exclusive job.
    ClosedExcl,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostGroup {
    pub name: GroupName,
    pub patterns: Vec<HostPattern>,
    pub selector: Option<Selector>,
    pub thresholds: Thresholds,
    pub stop_thresholds: Thresholds,
    /// Whether closed members may be tainted, which keeps other schedulers off them too.
    pub taint: bool,
    pub max_tainted_percent: u8,
    pub windows: Windows,
    /// The first whose window is open applies.
    pub during: Vec<(Window, GroupOverrides)>,
}

/// The settings of a group that may change by the clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupOverrides {
    pub thresholds: Option<Thresholds>,
    pub stop_thresholds: Option<Thresholds>,
}

impl HostGroup {
    /// With the settings that hold at that time.
    pub fn at(&self, time: Time) -> Self {
        let current = self.during.iter().find(|(window, _)| window.contains(time));
        let (group, set) = (self.clone(), current.map(|(_, set)| set.clone()).unwrap_or_default());
        Self {
            thresholds: set.thresholds.unwrap_or(group.thresholds),
            stop_thresholds: set.stop_thresholds.unwrap_or(group.stop_thresholds),
            ..group
        }
    }

    pub fn contains(&self, host: &Host) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(host.name.as_str()))
            || self.selector.as_ref().is_some_and(|selector| selector.matches(&host.labels))
    }
}
