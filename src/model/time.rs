//! Points in time, as whoever drives the scheduler tells them.

use std::{fmt, ops::Add, time::Duration};

use jiff::Timestamp;

/// Milliseconds since the Unix epoch. Arithmetic saturates, since stored times are outside input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub i64);

impl Time {
    /// Before any time: for what is only a matter of moments.
    pub const SOON: Self = Self(i64::MIN);
    /// After any time: for what has no known end.
    pub const NEVER: Self = Self(i64::MAX);

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(if self.0 < 0 { Timestamp::MIN } else { Timestamp::MAX })
    }

    /// The time that has passed since `earlier`, or zero if that lies ahead.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }

    /// How many seconds this time is ahead of `other`; negative if it is behind.
    pub fn seconds_ahead_of(self, other: Self) -> f64 {
        self.0.saturating_sub(other.0) as f64 / 1000.0
    }
}

impl From<Timestamp> for Time {
    fn from(time: Timestamp) -> Self {
        Self(time.as_millisecond())
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

/// Shows a duration in whole seconds, as manifests write it: `1h30m`.
pub struct Hms(pub Duration);

impl fmt::Display for Hms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs();
        if seconds == 0 {
            return f.write_str("0s");
        }
        let parts = [(seconds / 3600, 'h'), (seconds / 60 % 60, 'm'), (seconds % 60, 's')];
        parts.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, unit)| write!(f, "{count}{unit}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_show_as_manifests_write_them() {
        for (seconds, text) in [(0, "0s"), (59, "59s"), (5400, "1h30m"), (90_001, "25h1s")] {
            assert_eq!(Hms(Duration::from_secs(seconds)).to_string(), text);
        }
    }

    #[test]
    fn arithmetic_saturates() {
        assert_eq!(Time(1).since(Time(5)), Duration::ZERO);
        assert_eq!(Time(i64::MAX - 1) + Duration::MAX, Time(i64::MAX));
    }
}
