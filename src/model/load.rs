//! Load indices and the thresholds set on them.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// LSF's eleven load indices. Values are in base units: bytes, seconds, and shares from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LoadIndex {
    /// Runnable tasks for each CPU, over 15 seconds.
    R15s,
    /// Runnable tasks for each CPU, over a minute.
    R1m,
    /// Runnable tasks for each CPU, over 15 minutes.
    R15m,
    /// The busy share of all CPUs.
    Ut,
    /// Pages swapped in and out each second.
    Pg,
    /// Bytes read from and written to disks each second.
    Io,
    /// Login sessions.
    Ls,
    /// Seconds since a logged-in user last typed.
    It,
    /// Free bytes of temporary space.
    Tmp,
    /// Free bytes of swap.
    Swp,
    /// The kernel's `MemAvailable`, in bytes.
    Mem,
}

impl LoadIndex {
    /// The time constant of the agent's exponential average, for an index that is one.
    pub fn averaged_over(self) -> Option<Duration> {
        match self {
            Self::R15s => Some(Duration::from_secs(15)),
            Self::R1m | Self::Ut | Self::Pg | Self::Io => Some(Duration::from_secs(60)),
            Self::R15m => Some(Duration::from_secs(900)),
            Self::Ls | Self::It | Self::Tmp | Self::Swp | Self::Mem => None,
        }
    }
}

/// A value for each index that is known.
pub type Load = BTreeMap<LoadIndex, f64>;

/// Moves an exponential average towards `sample`, which was taken `elapsed` after the one before it.
pub fn smooth(average: f64, sample: f64, elapsed: Duration, time_constant: Duration) -> f64 {
    sample + (average - sample) * (-elapsed.div_duration_f64(time_constant)).exp()
}
