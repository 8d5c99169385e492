//! The hosts, and what runs on each.

use std::{collections::HashMap, ops::Index};

use super::load_monitor::LoadMonitor;
use crate::model::{
    constraints::HostPort,
    host::Host,
    load::LoadIndex,
    names::{GroupName, HostName},
    resources::Resources,
    task::Occupant,
    time::Time,
};

/// A host's place in the table. It holds until a host is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostIndex(usize);

pub struct HostEntry {
    pub spec: Host,
    pub pods: Pods,
    /// Allocatable less used. Negative where others have overbooked the host.
    pub free: Resources,
    pub groups: Vec<GroupName>,
    pub monitor: LoadMonitor,
    /// The taint that the scheduler wants on it.
    pub taint: Option<LoadIndex>,
    pub distrusted_until: Time,
    pub clock_skew: Option<f64>,
}

/// The sum of the pods on a host.
#[derive(Default, PartialEq)]
pub struct Pods {
    pub used: Resources,
    pub used_by_others: Resources,
    pub ports: Vec<HostPort>,
    pub tasks: u32,
    pub masters: u32,
}

#[derive(Default)]
pub struct Hosts {
    entries: Vec<HostEntry>,
    by_name: HashMap<HostName, HostIndex>,
    /// Pods bound to a host that is gone, or not known yet.
    homeless: HashMap<HostName, Pods>,
}

impl Hosts {
    /// Returns whether anything changed.
    pub fn set(&mut self, spec: Host, now: Time) -> bool {
        if let Some(host) = self.get_mut(&spec.name) {
            let changed = host.spec != spec;
            host.spec = spec;
            host.recount();
            return changed;
        }
        self.by_name.insert(spec.name.clone(), HostIndex(self.entries.len()));
        let mut host = HostEntry {
            pods: self.homeless.remove(&spec.name).unwrap_or_default(),
            free: Resources::default(),
            groups: Vec::new(),
            monitor: LoadMonitor::new(spec.busy_taint, now),
            taint: spec.busy_taint,
            distrusted_until: Time::default(),
            clock_skew: None,
            spec,
        };
        host.recount();
        self.entries.push(host);
        true
    }

    pub fn remove(&mut self, name: &HostName) {
        let Some(index) = self.by_name.remove(name) else { return };
        let removed = self.entries.swap_remove(index.0);
        if let Some(moved) = self.entries.get(index.0) {
            self.by_name.insert(moved.spec.name.clone(), index);
        }
        if removed.pods != Pods::default() {
            self.homeless.insert(name.clone(), removed.pods);
        }
    }

    pub fn get(&self, name: &HostName) -> Option<&HostEntry> {
        self.by_name.get(name).map(|index| &self[*index])
    }

    pub fn get_mut(&mut self, name: &HostName) -> Option<&mut HostEntry> {
        self.by_name.get(name).map(|index| &mut self.entries[index.0])
    }

    pub fn iter(&self) -> impl Iterator<Item = &HostEntry> {
        self.entries.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut HostEntry> {
        self.entries.iter_mut()
    }

    /// In name order, so that nothing depends on the order in which hosts became known.
    pub fn by_name(&self) -> Vec<HostIndex> {
        let mut indices: Vec<_> = (0..self.entries.len()).map(HostIndex).collect();
        indices.sort_by_key(|index| &self[*index].spec.name);
        indices
    }

    pub fn book(&mut self, occupant: &Occupant) {
        self.change(&occupant.host, |pods| {
            pods.used += &occupant.requests;
            pods.ports.extend(&occupant.ports);
            match &occupant.charge {
                Some(charge) => (pods.tasks, pods.masters) = (pods.tasks + 1, pods.masters + u32::from(charge.master)),
                None => pods.used_by_others += &occupant.requests,
            }
        });
    }

    pub fn unbook(&mut self, occupant: &Occupant) {
        self.change(&occupant.host, |pods| {
            pods.used -= &occupant.requests;
            for port in &occupant.ports {
                if let Some(at) = pods.ports.iter().position(|taken| taken == port) {
                    pods.ports.swap_remove(at);
                }
            }
            match &occupant.charge {
                Some(charge) => (pods.tasks, pods.masters) = (pods.tasks - 1, pods.masters - u32::from(charge.master)),
                None => pods.used_by_others -= &occupant.requests,
            }
        });
    }

    fn change(&mut self, name: &HostName, change: impl FnOnce(&mut Pods)) {
        if let Some(host) = self.get_mut(name) {
            change(&mut host.pods);
            return host.recount();
        }
        let mut pods = self.homeless.remove(name).unwrap_or_default();
        change(&mut pods);
        if pods != Pods::default() {
            self.homeless.insert(name.clone(), pods);
        }
    }
}

impl Index<HostIndex> for Hosts {
    type Output = HostEntry;

    fn index(&self, index: HostIndex) -> &HostEntry {
        &self.entries[index.0]
    }
}

impl HostEntry {
    /// The booked share of its scarcest resource, in millionths.
    pub fn fill(&self) -> u32 {
        let (used, all) = (&self.pods.used, &self.spec.allocatable);
        let share = |used: i64, all: i64| used as f32 / all.max(1) as f32;
        (share(used.cpu, all.cpu).max(share(used.memory, all.memory)).max(share(used.pods, all.pods)) * 1e6) as u32
    }

    fn recount(&mut self) {
        self.free.clone_from(&self.spec.allocatable);
        self.free -= &self.pods.used;
    }
}
