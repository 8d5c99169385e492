//! An element's run time. The runner is frozen along with it, and so sees a suspension only as a leap of the clock.

use std::time::{Duration, Instant};

/// A longer time between two readings was spent frozen, so the clock must be read more often than this.
const LONGEST_STEP: Duration = Duration::from_secs(2);
/// But a stalled mount, or a lack of memory, can hold the runner up for this long.
const LONGEST_STALL: Duration = Duration::from_secs(10);

pub struct RunClock {
    last: Instant,
    run_time: RunTime,
}

#[derive(Clone, Copy, Default)]
pub struct RunTime {
    pub at_least: Duration,
    pub at_most: Duration,
}

impl RunClock {
    pub fn start() -> Self {
        Self { last: Instant::now(), run_time: RunTime::default() }
    }

    pub fn read(&mut self) -> RunTime {
        self.read_at(Instant::now())
    }

    fn read_at(&mut self, now: Instant) -> RunTime {
        let step = now.duration_since(std::mem::replace(&mut self.last, now));
        self.run_time.at_least += step.min(LONGEST_STEP);
        self.run_time.at_most += step.min(LONGEST_STALL);
        self.run_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_spent_frozen_is_not_run_time_but_a_stall_may_be() {
        let mut clock = RunClock::start();
        let start = clock.last;
        let times = [1, 6, 3600, 3601].map(|seconds| clock.read_at(start + Duration::from_secs(seconds)));
        assert_eq!(
            times.map(|time| [time.at_least, time.at_most].map(|it| it.as_secs())),
            [[1, 1], [3, 6], [5, 16], [6, 17]]
        );
    }
}
