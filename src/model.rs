//! Plain types that every other module shares. Nothing here does I/O or knows Kubernetes.

pub mod affinity;
pub mod array;
pub mod constraints;
pub mod dependency;
pub mod elements;
pub mod fair_share;
pub mod host;
pub mod host_pattern;
pub mod load;
pub mod names;
pub mod pending;
pub mod policy;
pub mod priority;
pub mod quantity;
pub mod queue;
pub mod reason;
pub mod report;
pub mod resources;
pub mod results;
pub mod selector;
pub mod task;
pub mod tenure;
pub mod time;
pub mod users;
pub mod wait;
pub mod window;
