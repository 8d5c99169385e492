//! How hard the scheduler looks for the reasons of jobs that it knows cannot start.
//!
//! A large cluster has a cycle every simulated second, and most of a thorough one would go on those reasons. So they
//! are paid for with simulated time: a quiet cluster has them all in each cycle, and a busy one a sample.

use crate::{model::time::Time, scheduler::Effort};

/// One second buys one look at a job, and so many can be saved up.
const MOST_SAVED: f64 = 50_000.0;

pub struct Thrift {
    saved: f64,
    at: Time,
    /// Only those that the lookahead reaches get to preempt, so then it is never cut.
    has_preemption: bool,
}

impl Thrift {
    pub fn new(now: Time, has_preemption: bool) -> Self {
        Self { saved: MOST_SAVED, at: now, has_preemption }
    }

    pub fn effort(&mut self, now: Time, waiting: usize) -> Effort {
        let full = Effort::default();
        let (earned, cost) = (now.since(self.at).as_secs_f64(), waiting.min(full.lookahead + full.reviews) as f64);
        (self.saved, self.at) = (MOST_SAVED.min(self.saved + earned), now);
        if self.saved < cost {
            return Effort { lookahead: if self.has_preemption { full.lookahead } else { 2 }, reviews: 0, ..full };
        }
        self.saved -= cost;
        full
    }
}
