//! Waiting tasks. Those with equal demands share a bucket, so that one refusal answers for all of them.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::Decision;
use crate::model::{
    resources::Resources,
    task::{Arrival, Demand, Request, TaskId},
    wait::Wait,
};

/// Something that may let waiting tasks start. Each kind also wakes the tasks that wait for the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Load,
    Room,
    Topology,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub wait: Wait,
    /// The least change that makes another try worthwhile.
    pub until: Change,
}

/// A task's place in its queue. Smaller goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    priority: Reverse<i32>,
    arrival: Arrival,
    pub task: TaskId,
}

struct Bucket {
    demand: Arc<Demand>,
    turns: BTreeSet<Turn>,
    refusal: Option<Refusal>,
    /// Tasks that have not been told the bucket's reason.
    newcomers: Vec<Turn>,
}

#[derive(Default)]
pub struct Backlog {
    buckets: HashMap<Arc<Demand>, Bucket>,
    tasks: HashMap<TaskId, (Arc<Demand>, Turn)>,
    change: Option<Change>,
    joined: Vec<Arc<Demand>>,
}

impl Backlog {
    pub fn insert(&mut self, task: TaskId, request: Request) {
        let turn = Turn { priority: Reverse(request.priority), arrival: request.arrival, task };
        if self.tasks.get(&task).is_some_and(|(demand, known)| **demand == request.demand && *known == turn) {
            return;
        }
        self.remove(task);
        let bucket = self.buckets.entry(Arc::new(request.demand)).or_insert_with_key(|demand| Bucket {
            demand: demand.clone(),
            turns: BTreeSet::new(),
            refusal: None,
            newcomers: Vec::new(),
        });
        if bucket.newcomers.is_empty() {
            self.joined.push(bucket.demand.clone());
        }
        bucket.turns.insert(turn);
        bucket.newcomers.push(turn);
        self.tasks.insert(task, (bucket.demand.clone(), turn));
    }

    pub fn remove(&mut self, task: TaskId) {
        let Some((demand, turn)) = self.tasks.remove(&task) else { return };
        if let Some(bucket) = self.buckets.get_mut(&demand) {
            bucket.turns.remove(&turn);
            if bucket.turns.is_empty() {
                self.buckets.remove(&demand);
            }
        }
    }

    pub fn demand(&self, task: TaskId) -> Option<&Demand> {
        self.tasks.get(&task).map(|(demand, _)| &**demand)
    }

    pub fn head(&self, demand: &Demand) -> Option<Turn> {
        self.buckets.get(demand)?.turns.first().copied()
    }

    pub fn wake(&mut self, change: Change) {
        self.change = self.change.max(Some(change));
    }

    /// The first task of each bucket that has been joined or woken since the last call.
    /// One that found every host full sleeps on unless `fits_freed_room` says that its pod now has a chance.
    pub fn take_awake(&mut self, fits_freed_room: impl Fn(&Resources) -> bool) -> Vec<Turn> {
        let mut heads: Vec<_> =
            std::mem::take(&mut self.joined).iter().filter_map(|demand| self.head(demand)).collect();
        if let Some(change) = self.change.take() {
            let woken = |bucket: &&Bucket| match &bucket.refusal {
                Some(Refusal { wait: Wait::HostsFull(requests), until: Change::Room }) if change == Change::Room => {
                    fits_freed_room(requests)
                }
                refusal => refusal.as_ref().is_none_or(|refusal| refusal.until <= change),
            };
            heads.extend(self.buckets.values().filter(woken).filter_map(|bucket| bucket.turns.first()));
        }
        heads.sort_unstable();
        heads.dedup();
        heads
    }

    /// Parks a bucket, and tells the reason to each of its tasks that does not know it.
    pub fn park(&mut self, demand: &Demand, refusal: Refusal, decisions: &mut Vec<Decision>) {
        let Some(bucket) = self.buckets.get_mut(demand) else { return };
        let tell = |turn: &Turn| Decision::Wait { task: turn.task, wait: refusal.wait.clone() };
        let newcomers = std::mem::take(&mut bucket.newcomers);
        if bucket.refusal.as_ref().is_some_and(|known| known.wait == refusal.wait) {
            decisions.extend(newcomers.iter().filter(|turn| bucket.turns.contains(turn)).map(tell));
        } else {
            decisions.extend(bucket.turns.iter().map(tell));
        }
        bucket.refusal = Some(refusal);
    }
}
