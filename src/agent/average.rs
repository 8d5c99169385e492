//! The exponential average behind one load index.

use std::time::Duration;

use crate::model::load::smooth;

#[derive(Clone, Copy, Debug)]
pub struct Average {
    pub value: f64,
    /// How much time the value stands for.
    history: Duration,
}

impl Average {
    /// An average that starts as `value`, measured over `history`.
    pub fn new(value: f64, history: Duration) -> Self {
        Self { value, history }
    }

    /// Takes in a sample that stands for the `elapsed` time since the one before it.
    pub fn add(&mut self, sample: f64, elapsed: Duration, time_constant: Duration) {
        // A young average forgets faster, or the agent's first moment would weigh as much as a whole minute.
        self.value = smooth(self.value, sample, elapsed, time_constant.min(self.history));
        self.history = self.history.saturating_add(elapsed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_mins(1);

    #[test]
    fn a_step_shows_by_63_percent_after_one_time_constant() {
        let mut average = Average::new(0.0, MINUTE);
        for _ in 0..12 {
            average.add(1.0, Duration::from_secs(5), MINUTE);
        }
        assert!((average.value - 0.632).abs() < 0.001, "{average:?}");
    }

    #[test]
    fn a_busy_first_moment_is_soon_forgotten() {
        let mut average = Average::new(1.0, Duration::from_millis(500));
        average.add(0.0, Duration::from_secs(5), MINUTE);
        assert!(average.value < 0.1, "{average:?}");
    }
}
