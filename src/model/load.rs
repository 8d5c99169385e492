//! Load indices and the thresholds set on them.

use std::{collections::BTreeMap, fmt, time::Duration};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::{quantity::RoundedBytes, time::Hms};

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
            Self::R1m | Self::Ut | Self::Pg | Self::Io => Some(Duration::from_mins(1)),
            Self::R15m => Some(Duration::from_secs(900)),
            Self::Ls | Self::It | Self::Tmp | Self::Swp | Self::Mem => None,
        }
    }

    /// Whether the index measures what is left, so that a lower value is the worse one.
    pub fn falls_under_load(self) -> bool {
        matches!(self, Self::It | Self::Tmp | Self::Swp | Self::Mem)
    }

    /// Whether the index measures free memory or disk space.
    pub fn is_space(self) -> bool {
        matches!(self, Self::Tmp | Self::Swp | Self::Mem)
    }

    /// Whether `value` is on the loaded side of `threshold`. Equality is not.
    pub fn is_past(self, value: f64, threshold: f64) -> bool {
        if self.falls_under_load() { value < threshold } else { value > threshold }
    }

    /// A value for people to read.
    pub fn rounded(self, value: f64) -> String {
        match self {
            Self::R15s | Self::R1m | Self::R15m | Self::Ut | Self::Pg | Self::Ls => {
                ((value * 100.0).round() / 100.0).to_string()
            }
            Self::Io | Self::Tmp | Self::Swp | Self::Mem => RoundedBytes(value).to_string(),
            Self::It => Hms(Duration::from_secs(value as u64)).to_string(),
        }
    }
}

/// A value for each index that is known.
pub type Load = BTreeMap<LoadIndex, f64>;

/// Moves an exponential average towards `sample`, which was taken `elapsed` after the one before it.
pub fn smooth(average: f64, sample: f64, elapsed: Duration, time_constant: Duration) -> f64 {
    sample + (average - sample) * (-elapsed.div_duration_f64(time_constant)).exp()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thresholds(pub Load);

impl Thresholds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps the stricter of the two thresholds for each index.
    pub fn tighten(&mut self, other: &Self) {
        for (&index, &theirs) in &other.0 {
            let ours = self.0.entry(index).or_insert(theirs);
            if index.is_past(*ours, theirs) {
                *ours = theirs;
            }
        }
    }

    /// These thresholds, each made stricter by a share of itself.
    pub fn with_margin(&self, share: f64) -> Self {
        let factor = |index: LoadIndex| if index.falls_under_load() { 1.0 + share } else { 1.0 - share };
        Self(self.0.iter().map(|(&index, threshold)| (index, threshold * factor(index))).collect())
    }

    /// Whether `load` has a value for every index that has a threshold.
    pub fn covered_by(&self, load: &Load) -> bool {
        self.0.keys().all(|index| load.contains_key(index))
    }

    pub fn breaches(&self, load: &Load) -> impl Iterator<Item = Breach> {
        self.0.iter().filter_map(|(&index, &threshold)| {
            let value = *load.get(&index)?;
            index.is_past(value, threshold).then_some(Breach { index, value, threshold })
        })
    }
}

/// A value past its threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub index: LoadIndex,
    pub value: f64,
    pub threshold: f64,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, value, threshold } = *self;
        let side = if index.falls_under_load() { '<' } else { '>' };
        write!(f, "{index} {} {side} {}", index.rounded(value), index.rounded(threshold))
    }
}
