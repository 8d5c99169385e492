//! The tree of queues, and what each has running.

use std::collections::BTreeMap;

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexMap;

use crate::model::{names::QueueName, queue::Queue, resources::Resources, time::Time, wait::Wait};

/// A chain of parents that is longer is taken for a loop.
const DEEPEST: usize = 16;

#[derive(Clone, Default)]
pub struct Queues {
    stated: BTreeMap<QueueName, Queue>,
    /// With the settings that hold now, in name order.
    current: IndexMap<QueueName, Queue, RandomState>,
    /// Kept apart because a pod can outlive its queue.
    used: HashMap<QueueName, Resources>,
}

impl Queues {
    /// Returns whether anything changed.
    pub fn set(&mut self, queue: Queue, now: Time) -> bool {
        self.current.insert_sorted(queue.name.clone(), queue.at(now));
        self.stated.insert(queue.name.clone(), queue.clone()) != Some(queue)
    }

    pub fn remove(&mut self, name: &QueueName) {
        self.stated.remove(name);
        self.current.shift_remove(name);
    }

    pub fn follow_clock(&mut self, now: Time) {
        let changing = self.stated.values().filter(|queue| !queue.during.is_empty());
        self.current.extend(changing.map(|queue| (queue.name.clone(), queue.at(now))));
    }

    pub fn spec(&self, name: &QueueName) -> Option<&Queue> {
        self.current.get(name)
    }

    pub fn specs(&self) -> impl Iterator<Item = &Queue> {
        self.current.values()
    }

    /// The queue, its parent, and so on.
    pub fn lineage(&self, name: &QueueName) -> impl Iterator<Item = &Queue> + use<'_> {
        let mut seen = Vec::new();
        let levels = std::iter::successors(self.spec(name), |queue| self.spec(queue.parent.as_ref()?));
        levels.take(DEEPEST).take_while(move |queue| {
            let is_new = !seen.contains(&&queue.name);
            seen.extend(queue.parent.as_ref().map(|_| &queue.name));
            is_new
        })
    }

    pub fn descends(&self, name: &QueueName, from: &QueueName) -> bool {
        self.lineage(name).any(|level| level.name == *from)
    }

    /// Without its parents, a queue would escape their limits.
    pub fn check_lineage(&self, Queue { name, parent, .. }: &Queue) -> Result<(), Wait> {
        let Some(beyond) = parent.as_ref().and_then(|_| self.lineage(name).last()?.parent.as_ref()) else {
            return Ok(());
        };
        Err(Wait::BrokenTree { queue: name.clone(), missing: self.spec(beyond).is_none().then(|| beyond.clone()) })
    }

    /// The queue whose priority and order its jobs go by: the nearest with an absolute priority, or else itself.
    pub fn lane(&self, name: &QueueName) -> Option<&Queue> {
        self.lineage(name).find(|level| level.absolute_priority.is_some()).or_else(|| self.spec(name))
    }

    /// With the queues below it.
    pub fn used(&self, name: &QueueName) -> Resources {
        let below = self.used.iter().filter(|(queue, _)| *queue == name || self.descends(queue, name));
        below.map(|(_, used)| used).sum()
    }

    pub fn used_by_all(&self) -> Resources {
        self.used.values().sum()
    }

    pub fn book(&mut self, queue: &QueueName, requests: &Resources) {
        *self.used.entry(queue.clone()).or_default() += requests;
    }

    pub fn unbook(&mut self, queue: &QueueName, requests: &Resources) {
        let Some(used) = self.used.get_mut(queue) else { return };
        *used -= requests;
        if *used == Resources::default() {
            self.used.remove(queue);
        }
    }
}
