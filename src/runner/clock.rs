//! An element's run time. The runner is frozen along with it, and so sees a suspension only as a leap of the clock.

use std::time::{Duration, Instant};

/// A longer time between two readings was spent frozen, so the clock must be read more often than this.
const LONGEST_STEP: Duration = Duration::from_secs(2);

pub struct RunClock {
    last: Instant,
    total: Duration,
}

impl RunClock {
    pub fn start() -> Self {
        Self { last: Instant::now(), total: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        self.read_at(Instant::now())
    }

    fn read_at(&mut self, now: Instant) -> Duration {
        self.total += now.duration_since(std::mem::replace(&mut self.last, now)).min(LONGEST_STEP);
        self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_spent_frozen_is_not_run_time() {
        let mut clock = RunClock::start();
        let start = clock.last;
        let times = [1, 2, 3600, 3601].map(|seconds| clock.read_at(start + Duration::from_secs(seconds)).as_secs());
        assert_eq!(times, [1, 2, 4, 5]);
    }
}
