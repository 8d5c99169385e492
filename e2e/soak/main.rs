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

#[test]
fn nothing_is_lost_repeated_overbooked_or_leaked_under_each_kind_of_fault() {
    run::soak(&Settings { seed: 1, jobs: 240, faults: faults::KINDS.len(), binary: SLUICE.into() });
}

#[test]
#[ignore = "a benchmark, which `make soak` runs"]
fn failover_is_quick_and_memory_is_flat_over_a_long_run() {
    let number = |name, default| {
        env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
    };
    let figures = run::soak(&Settings {
        seed: number("SOAK_SEED", 1) as u64,
        jobs: number("SOAK_JOBS", 10_000),
        faults: number("SOAK_FAULTS", 100),
        binary: env::var("SOAK_BINARY").unwrap_or(SLUICE.into()),
    });
    println!("{figures}");
    assert_eq!(figures.missed_targets(), [] as [&str; 0]);
}
