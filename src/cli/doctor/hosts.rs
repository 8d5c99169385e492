//! Faults of single hosts.

use std::rc::Rc;

use super::{report::Finding, survey::Machine};
use crate::model::{host::HostState, report::HostReport};

/// As in the alert SluiceClockSkew.
const MOST_SKEW_SECONDS: f64 = 10.0;

pub fn any_open(nodes: &[Rc<Machine>]) -> Vec<Finding> {
    let fix = "add nodes, or see `kubectl get nodes`; `kubectl uncordon NODE` and `sluice open NODE` open one";
    let finding = Finding::error("nodes", "none is ready, uncordoned and open", fix);
    Vec::from_iter((!nodes.iter().any(|node| node.host.takes_batch_work())).then_some(finding))
}

pub fn agents(hosts: &[HostReport]) -> Vec<Finding> {
    // A site that sets no threshold may do without agents.
    let has_agents = hosts.iter().any(|host| host.load_age_seconds.is_some());
    let finding = |host: &HostReport| {
        let (object, is_closed) = (format!("node/{}", host.name), host.state == HostState::ClosedLim);
        if !host.load.is_empty() {
            let index = host.thresholds.indices().find(|index| !host.load.contains_key(index))?;
            let fix = format!(
                "remove the threshold on {index} from its host groups, or have its agent report it; the agent's log \
                 says why a file of site indices is stale or cannot be read"
            );
            return Some(Finding::error(object, format!("its agent gives no {index}, so it takes no work"), fix));
        }
        let silence = match host.load_age_seconds {
            Some(age) => format!("its agent has been silent for {age:.0} s"),
            None if has_agents || is_closed => "no agent has reported its load".into(),
            None => return None,
        };
        let fix = format!(
            "see `kubectl get pods -A -l app.kubernetes.io/name=sluice --field-selector spec.nodeName={}`, and let \
             the operator reach the agent's port",
            host.name
        );
        let effect = if is_closed { ", so it takes no work" } else { "" };
        Some(Finding::error(object, format!("{silence}{effect}"), fix).warning_unless(is_closed))
    };
    hosts.iter().filter(|host| host.state != HostState::Unavail).filter_map(finding).collect()
}

pub fn clocks(hosts: &[HostReport]) -> Vec<Finding> {
    let finding = |host: &HostReport| {
        let skew = host.clock_skew_seconds.filter(|skew| skew.abs() > MOST_SKEW_SECONDS)?;
        let side = if skew > 0.0 { "ahead of" } else { "behind" };
        Some(Finding::warning(
            format!("node/{}", host.name),
            format!("its clock is {:.0} s {side} the API server's", skew.abs()),
            "have the node keep time by NTP; `timedatectl` there shows whether it does",
        ))
    };
    hosts.iter().filter_map(finding).collect()
}
