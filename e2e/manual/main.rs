//! Tests of the manual that need no cluster. `e2e/api/manual.rs` and `e2e/kubelets/manual.rs` have the others.

#[path = "../harness/mod.rs"]
pub mod harness;

mod blocks;
mod layers;
mod links;
mod names;
