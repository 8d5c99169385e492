//! Black-box tests of the operator against a real API server, with simulated nodes.
//!
//! Each test has a control plane of its own. Starting one takes seconds, so related cases share a test.

#[path = "../harness/mod.rs"]
pub mod harness;
#[path = "../harness/simulation/mod.rs"]
pub mod simulation;

mod accounting;
mod arrays;
mod autoscaling;
mod backfill;
mod cleanup;
mod clocks;
mod closing_hosts;
mod commands;
mod completions;
mod constraints;
mod controls;
mod dependencies;
mod doctor;
mod failing_hosts;
mod fair_share;
mod foreign_pods;
mod gangs;
mod import;
mod interference;
mod leadership;
mod lifecycle;
mod lsf;
mod manifests;
mod manual;
mod masters;
mod metrics;
mod monitoring;
mod order;
mod packaging;
mod permissions;
mod policy;
mod preemption;
mod queues;
mod requeue;
mod restarts;
mod reuse;
mod simulator;
mod sizing;
mod snapshot;
mod stale_views;
mod stored;
mod suspension;
mod taints;
mod volumes;
mod waiting;
mod windows;
mod writes;
