//! Which hosts each queue and each kind of pod may use. All of it is derived, and rebuilt when its sources change.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    sync::Arc,
};

use super::{
    Scheduler, fit,
    hosts::{HostEntry, HostIndex},
    refusal::Change,
};
use crate::model::{
    constraints::Constraints, host::Effect, load::Thresholds, names::QueueName, policy::Limit, queue::Queue,
    resources::Resources, time::Time, window::Window,
};

/// Beyond this many kinds of pod, a queue's remembered candidates are dropped.
const REMEMBERED_KINDS: usize = 1024;

#[derive(Clone, Default)]
pub struct Topology {
    outdated: bool,
    pools: HashMap<QueueName, Pool>,
    cluster: Pool,
}

/// A set of hosts, in name order.
#[derive(Clone, Default)]
pub struct Pool {
    /// Each with the queue's preference for it.
    pub members: Vec<(HostIndex, i32)>,
    room: OnceCell<Resources>,
    candidates: RefCell<HashMap<Arc<Constraints>, Arc<[Candidate]>>>,
}

/// A host that a pod's constraints allow.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub host: HostIndex,
    pub appeal: Appeal,
}

/// How much a host is wanted, most significant part first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appeal {
    to_queue: i32,
    no_soft_taint: bool,
    to_pod: i64,
}

impl Topology {
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    pub fn forget_room(&mut self) {
        for pool in self.pools.values_mut().chain([&mut self.cluster]) {
            pool.room.take();
        }
    }
}

impl Scheduler {
    /// Brings everything that is derived from hosts, groups and queues up to date.
    pub(super) fn refresh_topology(&mut self) {
        if !self.topology.outdated {
            return;
        }
        let open_until =
            |window: &Option<Window>| window.as_ref().map_or(Time::NEVER, |window| window.open_until(self.now));
        let groups = self.groups.values();
        let groups: Vec<_> =
            groups.map(|group| (group, [&group.windows.dispatch, &group.windows.run].map(open_until))).collect();
        for host in self.hosts.iter_mut() {
            let mut thresholds = Thresholds::default();
            host.groups.clear();
            host.stop_thresholds.0.clear();
            (host.open_until, host.runs_until) = (Time::NEVER, Time::NEVER);
            for &(group, [dispatch, run]) in groups.iter().filter(|(group, _)| group.contains(&host.spec)) {
                (host.open_until, host.runs_until) = (host.open_until.min(dispatch).min(run), host.runs_until.min(run));
                thresholds.tighten(&group.thresholds);
                host.stop_thresholds.tighten(&group.stop_thresholds);
                host.groups.push(group.name.clone());
            }
            host.monitor.set_thresholds(thresholds);
        }
        let hosts = self.hosts.by_name();
        let pool = |preference: &dyn Fn(&HostEntry) -> Option<i32>| Pool {
            members: hosts.iter().filter_map(|&host| Some((host, preference(&self.hosts[host])?))).collect(),
            ..Pool::default()
        };
        let pools = self.queues.specs().map(|queue| (queue.name.clone(), pool(&|host| preference(queue, host))));
        self.topology = Topology { outdated: false, pools: pools.collect(), cluster: pool(&|_| Some(0)) };
        self.taints_outdated = true;
        self.next_load_expiry = Some(self.now);
        self.backlog.wake(Change::Topology);
        self.books.outdated |= self.policy.limits.values().any(Limit::depends_on_host);
        self.note_stop_thresholds();
        self.review_every_run();
    }

    pub(super) fn pool(&self, queue: &Queue) -> &Pool {
        self.topology.pools.get(&queue.name).unwrap_or(&self.topology.cluster)
    }

    pub(super) fn cluster_pool(&self) -> &Pool {
        &self.topology.cluster
    }

    /// The room on a pool's usable hosts that other schedulers' pods leave.
    pub(super) fn room<'a>(&self, pool: &'a Pool) -> &'a Resources {
        pool.room.get_or_init(|| {
            let mut room = Resources::default();
            for host in
                pool.members.iter().map(|(host, _)| &self.hosts[*host]).filter(|host| host.spec.takes_batch_work())
            {
                room += &host.left_by(&host.pods.book.used_by_others).positive();
            }
            room
        })
    }

    pub(super) fn candidates(&self, queue: &Queue, constraints: &Arc<Constraints>) -> Arc<[Candidate]> {
        let pool = self.pool(queue);
        let mut remembered = pool.candidates.borrow_mut();
        if remembered.len() > REMEMBERED_KINDS {
            remembered.clear();
        }
        let find = || {
            let candidate = |&(index, to_queue): &(HostIndex, i32)| {
                let host = &self.hosts[index].spec;
                let soft = host.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
                let matched = constraints.preferred.iter().filter(|(term, _)| term.matches(host));
                let appeal = Appeal {
                    to_queue,
                    no_soft_taint: soft.into_iter().all(|taint| constraints.tolerates(taint)),
                    to_pod: matched.map(|(_, weight)| i64::from(*weight)).sum(),
                };
                fit::misfit(host, constraints, &Resources::default())
                    .is_none()
                    .then_some(Candidate { host: index, appeal })
            };
            pool.members.iter().filter_map(candidate).collect()
        };
        remembered.entry(constraints.clone()).or_insert_with(find).clone()
    }
}

/// `None` if the queue may not use the host.
fn preference(queue: &Queue, host: &HostEntry) -> Option<i32> {
    if queue.host_groups.is_empty() {
        return Some(0);
    }
    queue.host_groups.iter().filter(|(group, _)| host.groups.contains(group)).map(|(_, preference)| *preference).max()
}
