//! The hosts, and what runs on each.

use std::{
    collections::{BTreeSet, HashSet, VecDeque},
    ops::Index,
    sync::Arc,
};

use foldhash::HashMap;

use super::{
    book::{Book, Use},
    load_monitor::LoadMonitor,
};
use crate::model::{
    host::Host,
    load::{LoadIndex, Thresholds},
    names::{GroupName, HostName, ImageName},
    resources::{Resource, Resources},
    task::{Occupant, TaskId},
    time::Time,
};

/// A host's place in the table. It holds until a host is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HostIndex(usize);

#[derive(Clone)]
pub struct HostEntry {
    pub spec: Host,
    pub pods: Pods,
    pub images: Arc<HashSet<ImageName>>,
    pub groups: Vec<GroupName>,
    /// When the first of its groups' windows closes, and the first of their run windows.
    pub open_until: Time,
    pub runs_until: Time,
    pub monitor: LoadMonitor,
    pub stop_thresholds: Thresholds,
    /// When load may next suspend or resume a job on it.
    pub next_turn: Time,
    /// The taint that the scheduler wants on it.
    pub taint: Option<LoadIndex>,
    pub distrusted_until: Time,
    pub clock_skew: Option<f64>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Pods {
    pub all: BTreeSet<TaskId>,
    pub book: Book,
    pub masters: u32,
}

#[derive(Clone, Default)]
pub struct Hosts {
    entries: Vec<HostEntry>,
    by_name: HashMap<HostName, HostIndex>,
    /// Pods bound to a host that is gone, or not known yet.
    homeless: HashMap<HostName, Pods>,
    /// How many hosts have each image.
    cached: HashMap<ImageName, usize>,
    /// The hosts of the latest changes, and how many changes there were before those.
    changed: VecDeque<HostIndex>,
    earlier_changes: u64,
}

impl Hosts {
    /// Returns whether anything changed.
    pub fn set(&mut self, spec: Host, now: Time) -> bool {
        if let Some(host) = self.get_mut(&spec.name) {
            let changed = host.spec != spec;
            host.spec = spec;
            return changed;
        }
        self.by_name.insert(spec.name.clone(), HostIndex(self.entries.len()));
        self.entries.push(HostEntry {
            pods: self.homeless.remove(&spec.name).unwrap_or_default(),
            images: Arc::default(),
            groups: Vec::new(),
            open_until: Time::NEVER,
            runs_until: Time::NEVER,
            monitor: LoadMonitor::new(spec.busy_taint, now),
            stop_thresholds: Thresholds::default(),
            next_turn: Time::default(),
            taint: spec.busy_taint,
            distrusted_until: Time::default(),
            clock_skew: None,
            spec,
        });
        true
    }

    pub fn remove(&mut self, name: &HostName) {
        self.set_images(name, HashSet::new());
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
        let index = *self.by_name.get(name)?;
        // To look at more changes than there are hosts would cost more than to look at every host.
        if self.changed.len() > self.entries.len() {
            self.changed.pop_front();
            self.earlier_changes += 1;
        }
        self.changed.push_back(index);
        Some(&mut self.entries[index.0])
    }

    pub fn index_of(&self, name: &HostName) -> Option<HostIndex> {
        self.by_name.get(name).copied()
    }

    /// How often a host has been lent out by `get_mut`.
    pub fn changes(&self) -> u64 {
        self.earlier_changes + self.changed.len() as u64
    }

    /// `None` if that is too long ago to tell.
    pub fn changed_since(&self, changes: u64) -> Option<impl Iterator<Item = &HostIndex>> {
        Some(self.changed.range(changes.checked_sub(self.earlier_changes)? as usize..))
    }

    pub fn set_images(&mut self, name: &HostName, images: HashSet<ImageName>) {
        let Some(index) = self.index_of(name) else { return };
        images.iter().for_each(|image| *self.cached.entry(image.clone()).or_default() += 1);
        for image in std::mem::replace(&mut self.entries[index.0].images, Arc::new(images)).iter() {
            let others = self.cached.remove_entry(image).filter(|(_, hosts)| *hosts > 1);
            self.cached.extend(others.map(|(image, hosts)| (image, hosts - 1)));
        }
    }

    pub fn any_has(&self, image: &ImageName) -> bool {
        self.cached.contains_key(image)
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

    /// What one of Sluice's pods takes is entered apart from this, with its end.
    pub fn lodge(&mut self, task: TaskId, pod: &Occupant) {
        self.change(&pod.host, |Pods { all, book, masters }| {
            all.insert(task);
            match &pod.charge {
                Some(charge) => *masters += u32::from(charge.master),
                None => [&mut book.used, &mut book.used_by_others].into_iter().for_each(|used| *used += &foreign(pod)),
            }
        });
    }

    pub fn dislodge(&mut self, task: TaskId, pod: &Occupant) {
        self.change(&pod.host, |Pods { all, book, masters }| {
            all.remove(&task);
            match &pod.charge {
                Some(charge) => *masters -= u32::from(charge.master),
                None => [&mut book.used, &mut book.used_by_others].into_iter().for_each(|used| *used -= &foreign(pod)),
            }
        });
    }

    pub fn change(&mut self, name: &HostName, change: impl FnOnce(&mut Pods)) {
        if let Some(host) = self.get_mut(name) {
            return change(&mut host.pods);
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
    /// Larger is better, for packing or else for spreading.
    pub fn snugness(&self, packs: bool) -> u32 {
        if packs { self.fill() } else { u32::MAX - self.fill() }
    }

    /// The booked share of its scarcest resource, in millionths.
    fn fill(&self) -> u32 {
        let (used, all) = (&self.pods.book.used.amount, &self.spec.allocatable);
        let share = |used: i64, all: i64| used as f32 / all.max(1) as f32;
        (share(used.cpu, all.cpu).max(share(used.memory, all.memory)).max(share(used.pods, all.pods)) * 1e6) as u32
    }

    pub fn lacks(&self, requests: &Resources, used: &Use) -> Option<Resource> {
        requests.beyond_rest(&self.spec.allocatable, &used.amount)
    }

    /// Negative where others have overbooked the host.
    pub fn left_by(&self, used: &Use) -> Resources {
        let mut left = self.spec.allocatable.clone();
        left -= &used.amount;
        left
    }
}

fn foreign(Occupant { shape, .. }: &Occupant) -> Use {
    Use { tasks: 0, ..Use::of(shape.requests.clone(), &shape.constraints.ports, false) }
}
