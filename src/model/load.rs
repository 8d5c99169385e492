//! Load indices and the thresholds set on them.

use std::{collections::BTreeMap, fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator};

use super::{
    quantity::RoundedBytes,
    site_index::{BadName, SiteIndex},
    time::Hms,
};

/// LSF's eleven load indices, which `iter` lists, and the site's own. Values are in base units: bytes, seconds, and
/// shares from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumIter, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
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
    /// In whatever unit the site likes.
    #[strum(disabled)]
    Site(SiteIndex),
}

impl LoadIndex {
    pub fn as_str(&self) -> &str {
        match self {
            Self::R15s => "r15s",
            Self::R1m => "r1m",
            Self::R15m => "r15m",
            Self::Ut => "ut",
            Self::Pg => "pg",
            Self::Io => "io",
            Self::Ls => "ls",
            Self::It => "it",
            Self::Tmp => "tmp",
            Self::Swp => "swp",
            Self::Mem => "mem",
            Self::Site(index) => index.as_str(),
        }
    }

    pub fn is_site(self) -> bool {
        matches!(self, Self::Site(_))
    }

    /// The time constant of the agent's exponential average, for an index that is one.
    pub fn averaged_over(self) -> Option<Duration> {
        match self {
            Self::R15s => Some(Duration::from_secs(15)),
            Self::R1m | Self::Ut | Self::Pg | Self::Io => Some(Duration::from_mins(1)),
            Self::R15m => Some(Duration::from_secs(900)),
            Self::Ls | Self::It | Self::Tmp | Self::Swp | Self::Mem | Self::Site(_) => None,
        }
    }

    /// Whether the index measures free memory or disk space.
    pub fn is_space(self) -> bool {
        matches!(self, Self::Tmp | Self::Swp | Self::Mem)
    }

    /// A value for people to read.
    pub fn rounded(self, value: f64) -> String {
        match self {
            Self::R15s | Self::R1m | Self::R15m | Self::Ut | Self::Pg | Self::Ls => {
                ((value * 100.0).round() / 100.0).to_string()
            }
            Self::Io | Self::Tmp | Self::Swp | Self::Mem => RoundedBytes(value).to_string(),
            Self::It => Hms(Duration::from_secs(value as u64)).to_string(),
            Self::Site(_) => value.to_string(),
        }
    }
}

impl FromStr for LoadIndex {
    type Err = BadName;

    fn from_str(name: &str) -> Result<Self, BadName> {
        Self::iter().find(|index| index.as_str() == name).map_or_else(|| name.parse().map(Self::Site), Ok)
    }
}

impl fmt::Display for LoadIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An index, and the side on which a threshold bounds it. A site's index can be bounded on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Bound {
    pub index: LoadIndex,
    /// Whether a lower value is the worse one.
    pub is_min: bool,
}

impl Bound {
    /// Whether `value` is on the loaded side of `threshold`. Equality is not.
    pub fn is_past(self, value: f64, threshold: f64) -> bool {
        if self.is_min { value < threshold } else { value > threshold }
    }
}

/// The indices that measure what is left have a minimum, and the others a maximum.
impl From<LoadIndex> for Bound {
    fn from(index: LoadIndex) -> Self {
        Self { index, is_min: index.is_space() || index == LoadIndex::It }
    }
}

impl FromStr for Bound {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        match text.split_once('.') {
            Some((name, side @ ("min" | "max"))) => {
                Ok(Self { index: LoadIndex::Site(name.parse()?), is_min: side == "min" })
            }
            _ => text.parse::<LoadIndex>().map(Self::from),
        }
    }
}

/// `mem`, or `scratch.min`.
impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.is_min { ".min" } else { ".max" };
        write!(f, "{}{}", self.index, if self.index.is_site() { side } else { "" })
    }
}

macro_rules! stored_as_text {
    ($($name:ident),*) => {$(
        impl TryFrom<String> for $name {
            type Error = BadName;

            fn try_from(text: String) -> Result<Self, BadName> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    )*};
}

stored_as_text!(LoadIndex, SiteIndex, Bound);

/// A value for each index that is known.
pub type Load = BTreeMap<LoadIndex, f64>;

/// Moves an exponential average towards `sample`, which was taken `elapsed` after the one before it.
pub fn smooth(average: f64, sample: f64, elapsed: Duration, time_constant: Duration) -> f64 {
    sample + (average - sample) * (-elapsed.div_duration_f64(time_constant)).exp()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thresholds(pub BTreeMap<Bound, f64>);

impl Thresholds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = LoadIndex> {
        self.0.keys().map(|bound| bound.index)
    }

    /// Those of one index for people to read: `3.5`, or a site's as `10..`, `..20` or `10..20`.
    pub fn show(&self, index: LoadIndex, figure: impl Fn(f64) -> String) -> Option<String> {
        match [true, false].map(|is_min| self.0.get(&Bound { index, is_min }).map(|threshold| figure(*threshold))) {
            [None, None] => None,
            [min, max] if index.is_site() => Some(format!("{}..{}", min.unwrap_or_default(), max.unwrap_or_default())),
            [min, max] => min.or(max),
        }
    }

    /// Keeps the stricter of the two thresholds for each bound.
    pub fn tighten(&mut self, other: &Self) {
        for (&bound, &theirs) in &other.0 {
            let ours = self.0.entry(bound).or_insert(theirs);
            if bound.is_past(*ours, theirs) {
                *ours = theirs;
            }
        }
    }

    /// These thresholds, each made stricter by a share of itself. A site's index may be a flag, which could never get
    /// any further inside its threshold, so it has no margin.
    pub fn with_margin(&self, share: f64) -> Self {
        let factor = |bound: Bound| match bound.index {
            LoadIndex::Site(_) => 1.0,
            _ if bound.is_min => 1.0 + share,
            _ => 1.0 - share,
        };
        Self(self.0.iter().map(|(&bound, threshold)| (bound, threshold * factor(bound))).collect())
    }

    /// Whether `load` has a value for every index that has a threshold.
    pub fn covered_by(&self, load: &Load) -> bool {
        self.indices().all(|index| load.contains_key(&index))
    }

    pub fn breaches(&self, load: &Load) -> impl Iterator<Item = Breach> {
        self.0.iter().filter_map(|(&bound, &threshold)| Breach::of(bound, *load.get(&bound.index)?, threshold))
    }
}

impl FromIterator<(LoadIndex, f64)> for Thresholds {
    fn from_iter<I: IntoIterator<Item = (LoadIndex, f64)>>(thresholds: I) -> Self {
        Self(thresholds.into_iter().map(|(index, threshold)| (index.into(), threshold)).collect())
    }
}

/// A value past its threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub index: LoadIndex,
    pub value: f64,
    pub threshold: f64,
}

impl Breach {
    pub fn of(bound: Bound, value: f64, threshold: f64) -> Option<Self> {
        bound.is_past(value, threshold).then_some(Self { index: bound.index, value, threshold })
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, value, threshold } = *self;
        let side = if value < threshold { '<' } else { '>' };
        write!(f, "{index} {} {side} {}", index.rounded(value), index.rounded(threshold))
    }
}
