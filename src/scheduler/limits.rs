//! A queue's capacity, and the caps on application masters.

use super::{Scheduler, queues::Account};
use crate::model::{
    queue::Queue,
    resources::{Amount, Resource, Resources, Stated},
    task::Demand,
    wait::Wait,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    QueueMasters,
    ClusterMasters,
    QueueCapacity,
}

/// A limit that one more demand would overrun.
#[derive(Clone, Debug)]
pub struct Shortfall {
    pub limit: Limit,
    pub resource: Resource,
    pub used: Amount,
    pub asked: Amount,
    pub max: Amount,
}

impl Shortfall {
    pub fn wait(self, queue: &Queue) -> Wait {
        let (queue, Self { resource, asked, max, .. }) = (queue.name.clone(), self.clone());
        match self.limit {
            Limit::QueueMasters => Wait::QueueMastersCapped { queue, resource },
            Limit::ClusterMasters => Wait::ClusterMastersCapped(resource),
            Limit::QueueCapacity if asked > max => Wait::BeyondCapacity { queue, resource, asked, max },
            Limit::QueueCapacity => Wait::QueueFull { queue, resource },
        }
    }
}

impl Scheduler {
    /// Every limit that stands in a demand's way. One that it can never meet comes first.
    pub(super) fn shortfalls(&self, queue: &Queue, demand: &Demand) -> Vec<Shortfall> {
        let account = self.queues.account(&queue.name);
        let mut needed = demand.requests();
        let mut found = Vec::new();
        if demand.is_master() {
            let mut check_cap = |limit, account: &Account, cap: Stated| {
                // A cap lets one master run when it has none, or a small share would let nothing start.
                if account.masters > 0 {
                    found.extend(overruns(limit, &account.used_by_masters, &demand.shape.requests, &cap));
                }
            };
            check_cap(Limit::QueueMasters, account, self.queue_master_cap(queue));
            check_cap(Limit::ClusterMasters, &self.cluster, self.cluster_master_cap());
            if let Some(worker) = demand.worker() {
                needed += &worker.requests;
            }
        }
        found.extend(overruns(Limit::QueueCapacity, &account.used, &needed, &queue.max_capacity));
        found.sort_by_key(|shortfall| !(shortfall.limit == Limit::QueueCapacity && shortfall.asked > shortfall.max));
        found
    }

    pub(super) fn queue_master_cap(&self, queue: &Queue) -> Stated {
        master_cap(self.room(self.pool(queue)), &queue.max_capacity, queue.max_am_percent)
    }

    pub(super) fn cluster_master_cap(&self) -> Stated {
        master_cap(self.room(self.cluster_pool()), &Stated::new(), self.settings.max_cluster_am_percent)
    }
}

/// A share of the room or of the capacity, whichever is smaller. Pod slots are no request, so only a stated number counts.
fn master_cap(room: &Resources, capacity: &Stated, percent: u8) -> Stated {
    let mut base: Stated = room.iter().filter(|(resource, _)| *resource != Resource::Pods).collect();
    base.extend(capacity.iter().map(|(resource, max)| (resource.clone(), room.get(resource).min(*max))));
    let share = |amount: Amount| (i128::from(amount) * i128::from(percent.min(100)) / 100) as Amount;
    base.into_iter().map(|(resource, amount)| (resource, share(amount))).collect()
}

fn overruns(limit: Limit, used: &Resources, asked: &Resources, max: &Stated) -> impl Iterator<Item = Shortfall> {
    max.iter().filter_map(move |(resource, &max)| {
        let (used, asked) = (used.get(resource), asked.get(resource));
        let overrun = asked > 0 && used.saturating_add(asked) > max;
        overrun.then(|| Shortfall { limit, resource: resource.clone(), used, asked, max })
    })
}
