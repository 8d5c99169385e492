//! Mixed jobs flow through a real API server while faults strike. docs/faults.md has the method.

#[path = "../harness/mod.rs"]
pub mod harness;
#[path = "../harness/simulation/mod.rs"]
pub mod simulation;

mod faults;
mod figures;
mod judge;
mod kubelets;
mod operators;
mod record;
mod run;
mod site;
mod workload;

use std::env;

use crate::{harness::cli::SLUICE, run::Settings};

/// `make soak` sets the number of jobs, and so makes a benchmark of it.
#[test]
fn nothing_is_lost_repeated_overbooked_or_leaked_under_each_kind_of_fault() {
    let number =
        |name| env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")));
    let Some(jobs) = number("SOAK_JOBS") else {
        run::soak(&Settings { seed: 1, jobs: 240, faults: faults::KINDS.len(), binary: SLUICE.into() });
        return;
    };
    let figures = run::soak(&Settings {
        seed: number("SOAK_SEED").unwrap_or(1) as u64,
        jobs,
        faults: number("SOAK_FAULTS").unwrap_or(100),
        binary: env::var("SOAK_BINARY").unwrap_or(SLUICE.into()),
    });
    println!("{figures}");
    assert_eq!(figures.missed_targets(), [] as [&str; 0]);
}
