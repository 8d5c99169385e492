//! Which closed hosts get the taint. It keeps every scheduler off, so only a share of each group may have it.

use std::collections::HashMap;

use super::{Decision, Scheduler};
use crate::model::{host::HostGroup, names::GroupName};

impl Scheduler {
    pub(super) fn retaint(&mut self) -> Vec<Decision> {
        if !std::mem::take(&mut self.taints_outdated) {
            return Vec::new();
        }
        let mut allowances: HashMap<GroupName, usize> =
            self.groups.values().filter_map(|group| Some((group.name.clone(), self.most_tainted(group)?))).collect();

        let mut hosts: Vec<_> = self.hosts.iter_mut().collect();
        // Hosts that have the taint keep it, so that it does not wander among closed hosts.
        hosts.sort_by_cached_key(|host| (host.taint.is_none(), host.spec.name.clone()));
        let mut decisions = Vec::new();
        for host in hosts {
            let allowed = host.spec.schedulable() && host.groups.iter().all(|group| allowances.get(group) != Some(&0));
            let taint = host.monitor.taint().filter(|_| allowed);
            if taint.is_some() {
                for group in &host.groups {
                    allowances.entry(group.clone()).and_modify(|left| *left -= 1);
                }
            }
            if taint != host.spec.busy_taint || taint != host.taint {
                decisions.push(Decision::Taint { host: host.spec.name.clone(), index: taint });
            }
            host.taint = taint;
        }
        decisions
    }

    /// How many members may be tainted. A group with no thresholds has no say, unless it forbids the taint.
    fn most_tainted(&self, group: &HostGroup) -> Option<usize> {
        if !group.taint {
            return Some(0);
        }
        let members = self.hosts.iter().filter(|host| host.spec.schedulable() && host.groups.contains(&group.name));
        (!group.thresholds.is_empty()).then(|| (members.count() * usize::from(group.max_tainted_percent)).div_ceil(100))
    }
}
