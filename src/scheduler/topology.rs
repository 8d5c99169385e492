//! Which hosts each queue and each kind of pod may use. All of it is derived, and rebuilt when its sources change.

use std::{
    cell::{OnceCell, RefCell},
    sync::Arc,
};

use foldhash::{HashMap, HashSet, fast::RandomState};
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::{
    Scheduler, fit,
    hosts::{HostEntry, HostIndex},
    vacancies::Vacancies,
};
use crate::model::{
    constraints::{Constraints, HostChoice},
    host::Effect,
    load::Thresholds,
    names::QueueName,
    policy::Limit,
    queue::Queue,
    resources::{Amount, Resources},
    time::Time,
    window::Window,
};

/// Beyond this many, over all kinds of pod, a pool's remembered candidates are dropped.
const REMEMBERED_CANDIDATES: usize = 250_000;
/// What remembering one more kind costs, in candidates.
const COST_OF_A_KIND: usize = 32;

#[derive(Clone, Default)]
pub struct Topology {
    outdated: bool,
    /// Queues that list the same host groups share one.
    pools: Vec<Pool>,
    pool_of: IndexMap<QueueName, usize, RandomState>,
    cluster: Pool,
    /// Each set of load thresholds that some queue has.
    queue_thresholds: Vec<Thresholds>,
    /// Whether any queue may take room from another.
    pub has_preemption: bool,
    /// Of all hosts together.
    pub cpu: Amount,
}

/// A set of hosts, in name order.
#[derive(Clone, Default)]
pub struct Pool {
    /// Each with the queue's preference for it.
    pub members: Vec<(HostIndex, i32)>,
    room: OnceCell<Resources>,
    suitable: RefCell<IndexMap<HostChoice, Suitable, RandomState>>,
}

type Suitable = (Arc<Candidates>, Vec<Vacancies>);

/// The hosts of a pool that a pod's constraints allow.
#[derive(Default)]
pub struct Candidates {
    pub all: Vec<Candidate>,
    /// Each size that they come in.
    pub sizes: Vec<Resources>,
    /// One host of the pool for each size and each way to miss the constraints.
    pub samples: Vec<HostIndex>,
    positions: HashMap<HostIndex, u32>,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub host: HostIndex,
    pub appeal: Appeal,
    /// In name order.
    pub position: u32,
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
        for pool in self.pools.iter_mut().chain([&mut self.cluster]) {
            pool.room.take();
        }
    }

    pub fn queue_thresholds(&self) -> &[Thresholds] {
        &self.queue_thresholds
    }
}

impl Candidates {
    /// Those that are among some hosts, each once and in name order.
    pub fn among<'a>(&self, hosts: impl IntoIterator<Item = &'a HostIndex>) -> SmallVec<Candidate, 8> {
        let positions = hosts.into_iter().filter_map(|host| self.positions.get(host));
        let mut found = SmallVec::<_, 8>::from_iter(positions.map(|position| self.all[*position as usize]));
        found.sort_unstable_by_key(|candidate| candidate.position);
        found.dedup_by_key(|candidate| candidate.position);
        found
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
        let (mut topology, mut pools) =
            (Topology { cluster: pool(&|_| Some(0)), ..Topology::default() }, HashMap::default());
        for queue in self.queues.specs() {
            let shared = *pools.entry(&queue.host_groups).or_insert_with(|| {
                topology.pools.push(pool(&|host| preference(queue, host)));
                topology.pools.len() - 1
            });
            topology.pool_of.insert(queue.name.clone(), shared);
            if !topology.queue_thresholds.contains(&queue.thresholds) {
                topology.queue_thresholds.push(queue.thresholds.clone());
            }
        }
        let cpu = self.hosts.iter().map(|host| host.spec.allocatable.cpu).fold(0, Amount::saturating_add);
        self.topology = Topology { has_preemption: self.has_preemption(), cpu, ..topology };
        self.taints_outdated = true;
        self.plan.doubt();
        self.next_load_expiry = Some(self.now);
        self.backlog.forget_orders();
        self.books.outdated |= self.policy.limits.values().any(Limit::depends_on_host);
        self.note_stop_thresholds();
        self.review_every_run();
    }

    pub(super) fn pool(&self, queue: &Queue) -> &Pool {
        self.topology.pool_of.get(&queue.name).map_or(&self.topology.cluster, |pool| &self.topology.pools[*pool])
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

    pub(super) fn candidates(&self, queue: &Queue, constraints: &Arc<Constraints>) -> Arc<Candidates> {
        self.with_suitable(queue, constraints, |candidates, _| candidates.clone())
    }

    /// `read` must not ask for candidates or vacancies itself.
    pub(super) fn with_suitable<R>(
        &self,
        queue: &Queue,
        constraints: &Arc<Constraints>,
        read: impl FnOnce(&Arc<Candidates>, &mut Vec<Vacancies>) -> R,
    ) -> R {
        let pool = self.pool(queue);
        let (mut remembered, choice) = (pool.suitable.borrow_mut(), HostChoice(constraints.clone()));
        if let Some((candidates, vacancies)) = remembered.get_mut(&choice) {
            return read(candidates, vacancies);
        }
        if remembered.values().map(|(known, _)| known.all.len() + COST_OF_A_KIND).sum::<usize>() > REMEMBERED_CANDIDATES
        {
            remembered.clear();
        }
        let found = (Arc::new(self.find_candidates(pool, constraints)), Vec::new());
        let (candidates, vacancies) = remembered.entry(choice).or_insert(found);
        read(candidates, vacancies)
    }

    fn find_candidates(&self, pool: &Pool, constraints: &Constraints) -> Candidates {
        let (mut found, mut sampled) = (Candidates::default(), HashSet::default());
        for &(index, to_queue) in &pool.members {
            let host = &self.hosts[index].spec;
            let misfit = fit::misfit(host, constraints, &Resources::default());
            let suits = misfit.is_none();
            if sampled.insert((&host.allocatable, misfit)) {
                found.samples.push(index);
                found.sizes.extend(suits.then(|| host.allocatable.clone()));
            }
            if suits {
                let mut soft = host.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
                let matched = constraints.preferred.iter().filter(|(term, _)| term.matches(host));
                let appeal = Appeal {
                    to_queue,
                    no_soft_taint: soft.all(|taint| constraints.tolerates(taint)),
                    to_pod: matched.map(|(_, weight)| i64::from(*weight)).sum(),
                };
                let position = found.all.len() as u32;
                found.positions.insert(index, position);
                found.all.push(Candidate { host: index, appeal, position });
            }
        }
        found
    }
}

/// `None` if the queue may not use the host.
fn preference(queue: &Queue, host: &HostEntry) -> Option<i32> {
    if queue.host_groups.is_empty() {
        return Some(0);
    }
    queue.host_groups.iter().filter(|(group, _)| host.groups.contains(group)).map(|(_, preference)| *preference).max()
}
