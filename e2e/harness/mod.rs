//! What a test needs in order to use a cluster as a person would, whether its nodes are real or simulated.
//!
//! Each test target includes this as a library: `#[path = "../harness/mod.rs"] pub mod harness;`.

pub mod cli;
pub mod command;
pub mod kubectl;
pub mod manifest;
pub mod manual;
pub mod status;
pub mod wait;
