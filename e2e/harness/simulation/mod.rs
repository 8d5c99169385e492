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
mod prometheus;
mod proxy;
mod runtime;
mod traffic;
mod workloads;

pub use agent::{GIB, RealAgent, SimulatedAgent};
pub use api::{Api, Kind, name_of, text};
pub use cluster::{Cluster, LEASE, NAMESPACE};
pub use control_plane::ControlPlane;
pub use daemon::Daemon;
pub use kubelet::pod_status;
pub use operator::Operator;
pub use pod::{env_of, indices_of, is_live, label_of, node_of};
pub use prometheus::Prometheus;
pub use proxy::{Mishap, Proxy};
pub use runtime::{block_on, spawn};
pub use traffic::Traffic;
