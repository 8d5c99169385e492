//! A real control plane with simulated nodes, on which a test decides what happens and when.
//!
//! ```text
//! operator ──► Proxy ──► API server ◄── Api ◄── the test, Kubelet
//!     └──────► SimulatedAgent, or the real agent on a made-up /proc
//! ```

mod agent;
mod api;
mod cluster;
mod control_plane;
mod daemon;
mod kubelet;
mod metrics;
mod operator;
mod pod;
mod proxy;
mod runtime;
mod workloads;

pub use agent::{GIB, RealAgent, SimulatedAgent};
pub use api::{Kind, name_of, text};
pub use cluster::{Cluster, LEASE, NAMESPACE};
pub use daemon::Daemon;
pub use operator::Operator;
pub use pod::{env_of, is_live, label_of, node_of};
pub use proxy::{Proxy, Traffic};
