//! A pod that shows an autoscaler what waiting work needs of a new node.

use super::{
    constraints::{HostPort, Toleration},
    resources::Resources,
    selector::Selector,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StandIn {
    pub requests: Resources,
    /// A node must match one of these.
    pub nodes: Vec<Selector>,
    pub tolerations: Vec<Toleration>,
    pub ports: Vec<HostPort>,
    /// It shares a node with no batch work but its gang.
    pub exclusive: bool,
    /// Tells like gangs apart, where it matters who shares a node.
    pub gang: Option<u32>,
    /// It shares a node with no stand-in that is equal to it.
    pub apart: bool,
}
