//! Black-box tests of the Helm chart on two real kubelets. `make test` starts the cluster and runs them in it.

#[path = "../harness/mod.rs"]
pub mod harness;

mod release;
mod site;
mod submitter;

mod commands;
mod endings;
mod examples;
mod gangs;
mod load;
mod lost_nodes;
mod manual;
mod memory;
mod ownership;
mod plugin;
mod queries;
mod reuse;
mod starting;
mod suspension;
mod uninstall;
mod upgrade;
