//! Replays a recorded workload through the scheduler, on a virtual clock.

mod cluster;
pub mod config;
pub mod console;
pub mod experiments;
pub mod mirror;
pub mod replay;
pub mod report;
pub mod settings;
pub mod snapshot;
pub mod trace;
