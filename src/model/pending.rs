//! How long a job has waited, in all and through no doing of its own.

use std::time::Duration;

use super::time::Time;

/// Holds no running total, so that it changes only when the job's reason does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PendingClock {
    pub since: Time,
    pub until: Option<Time>,
    /// Before `ineligible_since`.
    pub ineligible: Duration,
    pub ineligible_since: Option<Time>,
}

impl PendingClock {
    pub fn start(since: Time) -> Self {
        Self { since, ..Self::default() }
    }

    pub fn set_eligible(&mut self, eligible: bool, now: Time) {
        if !eligible && self.until.is_none() {
            self.ineligible_since.get_or_insert(now);
        } else if let Some(since) = self.ineligible_since.take() {
            self.ineligible = self.ineligible.saturating_add(now.since(since));
        }
    }

    pub fn stop(&mut self, now: Time) {
        self.set_eligible(true, now);
        self.until.get_or_insert(now);
    }

    pub fn total(&self, now: Time) -> Duration {
        self.until.unwrap_or(now).since(self.since)
    }

    pub fn eligible(&self, now: Time) -> Duration {
        self.total(self.ineligible_since.unwrap_or(now)).saturating_sub(self.ineligible)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eligible_time_leaves_out_every_ineligible_stretch() {
        let mut clock = PendingClock::start(Time(0));
        for (eligible, at) in [(false, 10), (false, 20), (true, 30), (false, 70)] {
            clock.set_eligible(eligible, Time(at));
        }
        assert_eq!([clock.total(Time(100)), clock.eligible(Time(100))].map(|time| time.as_millis()), [100, 50]);
        clock.stop(Time(100));
        assert_eq!([clock.total(Time(999)), clock.eligible(Time(999))].map(|time| time.as_millis()), [100, 50]);
    }
}
