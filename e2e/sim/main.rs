//! Black-box tests of the simulator's commands, which need no cluster.

#[path = "../harness/mod.rs"]
pub mod harness;

mod run;
mod shell;
