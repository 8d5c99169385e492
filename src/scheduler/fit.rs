//! Whether one pod fits one host.

use super::{hosts::HostEntry, load_monitor::Busy};
use crate::model::{
    constraints::{Constraints, HostPort},
    host::{Effect, Host},
    load::Thresholds,
    resources::{Resource, Resources},
    task::Shape,
    wait::Misfit,
};

/// Why a host that suits a pod cannot take it now.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Full(Resource),
    PortTaken(u16),
    Busy(Busy),
}

pub fn misfit(host: &Host, constraints: &Constraints, requests: &Resources) -> Option<Misfit> {
    if let Some(rule) = constraints.required.iter().find(|rule| !rule.admits(host)) {
        return Some(Misfit::Unmatched(rule.source.clone()));
    }
    if let Some(resource) = requests.beyond(&host.allocatable) {
        return Some(Misfit::TooSmall(resource));
    }
    // Kubernetes also marks these two with taints, which would say the same less clearly.
    if !host.ready {
        return Some(Misfit::NotReady);
    }
    if host.cordoned {
        return Some(Misfit::Cordoned);
    }
    let mut barring = host.taints.iter().filter(|taint| taint.effect != Effect::PreferNoSchedule);
    barring.find(|taint| !constraints.tolerates(taint)).map(|taint| Misfit::Taint(taint.key.as_str().into()))
}

/// Room is looked at before load, so that the reason for waiting on full hosts does not drift with their load.
pub fn obstacle(host: &HostEntry, shape: &Shape, queue_thresholds: &Thresholds) -> Option<Obstacle> {
    if let Some(resource) = shape.requests.beyond(&host.free) {
        return Some(Obstacle::Full(resource));
    }
    if let Some(port) = clash(&shape.constraints.ports, &host.pods.ports) {
        return Some(Obstacle::PortTaken(port));
    }
    host.monitor.busy(queue_thresholds).map(Obstacle::Busy)
}

/// Whether a host that can take either pod can take both.
pub fn room_for_both(host: &HostEntry, first: &Shape, second: &Shape) -> bool {
    let mut both = first.requests.clone();
    both += &second.requests;
    both.beyond(&host.free).is_none() && clash(&first.constraints.ports, &second.constraints.ports).is_none()
}

fn clash(wanted: &[HostPort], taken: &[HostPort]) -> Option<u16> {
    wanted.iter().find(|port| taken.iter().any(|taken| port.clashes_with(taken))).map(|port| port.number)
}
