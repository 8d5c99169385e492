//! Black-box tests of the operator against a real API server, with simulated nodes.

#[path = "../harness/mod.rs"]
pub mod harness;
