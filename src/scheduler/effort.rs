//! How far the scheduler's searches go, so that a cycle costs what changed and not what waits.

use std::time::Duration;

/// Time alone changes the order and the plans only slowly. They are worked out again at least this often.
pub const FRESH_FOR: Duration = Duration::from_mins(1);

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The queues share a look at so many refused kinds of request. Beyond those, a pass tries only what can start or
    /// may still get a reservation. It also ranks so many accounts again of queues in which nothing has changed.
    pub lookahead: usize,
    /// Among so many hosts or fewer, every one is weighed for a gang or a reservation.
    pub few_hosts: usize,
    /// While hosts times reservations is within this, every pass looks for an earlier start for each.
    pub replanning: usize,
    /// So many reasons are looked at in each pass, and as many again after each cycle.
    pub reviews: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { lookahead: 256, few_hosts: 16, replanning: 512, reviews: 128 }
    }
}
