//! The hosts, and what runs on each.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Index,
};

use super::load_monitor::LoadMonitor;
use crate::model::{
    constraints::HostPort,
    host::Host,
    load::{LoadIndex, Thresholds},
    names::{GroupName, HostName},
    resources::Resources,
    task::{Occupant, TaskId},
    time::Time,
};

/// A host's place in the table. It holds until a host is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HostIndex(usize);

pub struct HostEntry {
    pub spec: Host,
    pub pods: Pods,
    /// Allocatable less used. Negative where others have overbooked the host.
    pub free: Resources,
    pub groups: Vec<GroupName>,
    pub monitor: LoadMonitor,
    pub stop_thresholds: Thresholds,
    /// When load may next suspend or resume a job on it.
    pub next_turn: Time,
    /// The taint that the scheduler wants on it.
    pub taint: Option<LoadIndex>,
    pub distrusted_until: Time,
    pub clock_skew: Option<f64>,
}

/// The sum of the pods on a host.
#[derive(Default, PartialEq)]
pub struct Pods {
    pub all: BTreeSet<TaskId>,
    pub used: Resources,
    pub used_by_others: Resources,
    pub ports: Vec<HostPort>,
    /// How many Sluice placed, and how many of those are masters, or exclusive.
    pub tasks: u32,
    pub masters: u32,
    pub exclusive: u32,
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
            stop_thresholds: Thresholds::default(),
            next_turn: Time::default(),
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

    pub fn pods_on(&self, name: &HostName) -> Option<&Pods> {
        self.get(name).map(|host| &host.pods).or_else(|| self.homeless.get(name))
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

    pub fn book(&mut self, task: TaskId, Occupant { host, shape, charge, .. }: &Occupant) {
        self.change(host, |pods| {
            pods.all.insert(task);
            pods.used += &shape.requests;
            pods.ports.extend(&shape.constraints.ports);
            let Some(charge) = charge else { return pods.used_by_others += &shape.requests };
            pods.tasks += 1;
            pods.masters += u32::from(charge.master);
            pods.exclusive += u32::from(charge.exclusive);
        });
    }

    pub fn unbook(&mut self, task: TaskId, Occupant { host, shape, charge, .. }: &Occupant) {
        self.change(host, |pods| {
            pods.all.remove(&task);
            pods.used -= &shape.requests;
            for port in &shape.constraints.ports {
                if let Some(at) = pods.ports.iter().position(|taken| taken == port) {
                    pods.ports.swap_remove(at);
                }
            }
            let Some(charge) = charge else { return pods.used_by_others -= &shape.requests };
            pods.tasks -= 1;
            pods.masters -= u32::from(charge.master);
            pods.exclusive -= u32::from(charge.exclusive);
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
