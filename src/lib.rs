//! LSF-style batch queues for Kubernetes. `docs/architecture.md` draws how the modules fit together.

pub mod agent;
pub mod api;
pub mod model;
pub mod scheduler;
