//! LSF-style batch queues for Kubernetes. `docs/architecture.md` draws how the modules fit together.

pub mod agent;
pub mod api;
pub mod cli;
mod cluster_time;
mod connection;
mod exposition;
mod http_get;
mod listing;
pub mod lsf;
pub mod model;
pub mod operator;
pub mod runner;
pub mod scheduler;
pub mod sim;
mod statuses;
