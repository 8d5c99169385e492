//! Replays a recorded workload through the scheduler, on a virtual clock.

pub mod report;
pub mod trace;
