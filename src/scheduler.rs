//! State and policy. Events and the time go in; decisions and reasons come out.
//!
//! The scheduler does no I/O, reads no clock and knows no Kubernetes type. Its driver reports each change through the
//! methods here, then calls [`Scheduler::cycle`].

mod backlog;
mod book;
mod bookings;
mod buckets;
mod calendar;
mod capped;
mod caps;
mod census;
mod cycle;
mod diagnosis;
mod effort;
mod explain;
mod fair_share;
mod fit;
mod forecast;
mod gang;
mod guarantee;
mod hosts;
mod intake;
mod kind;
mod licences;
mod limits;
mod line;
mod load_monitor;
mod neighbours;
mod new_hosts;
mod occupants;
mod placement;
mod plan;
mod planner;
mod preemption;
mod queues;
mod ranking;
mod reasons;
mod refusal;
mod report;
mod reservation;
mod shortage;
mod shortlist;
mod sieve;
mod streams;
mod suspension;
mod taints;
#[cfg(test)]
pub(crate) mod tests;
mod topology;
mod vacancies;
mod victims;
mod view;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use indexmap::IndexMap;
use smallvec::SmallVec;

use self::{
    backlog::Backlog,
    bookings::Books,
    calendar::Calendar,
    capped::Capped,
    census::Census,
    fair_share::Shareholders,
    hosts::{HostEntry, Hosts},
    intake::Intake,
    load_monitor::{Busy, LoadMonitor},
    occupants::Occupants,
    plan::Plan,
    queues::Queues,
    reasons::Reasons,
    suspension::Suspension,
    topology::Topology,
};
pub use self::{
    caps::Scope,
    effort::Effort,
    intake::Pending,
    plan::{Claim, Due, Reservation},
    report::{ClosedHost, GroupReport, Usage},
    victims::Ground,
};
use crate::model::{
    host::{Host, HostGroup},
    load::{Load, LoadIndex},
    names::{GroupName, HostName, ImageName, Namespace, QueueName},
    policy::Policy,
    queue::Queue,
    reason::Reason,
    resources::{Amount, Resource},
    selector::Labels,
    task::{Activity, Occupant, Request, RequestId, RunId, Shape, TaskId, Uid},
    tenure::{Budget, Eviction},
    time::Time,
    wait::Wait,
};

/// How long a host that turned a pod away is the last choice.
const DISTRUST: Duration = Duration::from_mins(1);

#[derive(Clone, Debug)]
pub struct Settings {
    /// The cap on all queues' masters together, as a share of the cluster.
    pub max_cluster_am_percent: u8,
    /// How long after its arrival a load sample still counts.
    pub load_expiry: Duration,
    /// How long a closed host's load must stay clear of its thresholds before it reopens. Also the least time
    /// between two jobs being suspended or resumed on one host.
    pub reopen_after: Duration,
    pub effort: Effort,
    /// Books a run's like pods on one host as one task. For a driver that starts and ends whole runs.
    pub merges_ranks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_cluster_am_percent: 50,
            load_expiry: Duration::from_secs(30),
            reopen_after: Duration::from_secs(30),
            effort: Effort::default(),
            merges_ranks: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Each task's room is booked until it is released. The request stays only if it has further elements.
    Place { request: RequestId, hosts: Vec<(TaskId, HostName)> },
    /// The request waits, and has not been given this reason since it was last submitted or placed.
    Wait { request: RequestId, wait: Wait },
    /// The host should carry Sluice's taint for this index, or none, and does not.
    Taint { host: HostName, index: Option<LoadIndex> },
    /// Load or a window stops the run. Its tasks count as suspended until they are reported otherwise.
    Suspend { run: RunId, reason: Reason, why: Arc<str> },
    /// That no longer keeps the run suspended.
    Resume { run: RunId },
    /// The run must go, for a request of that queue. Its tasks count as leaving until they are reported otherwise.
    Preempt { run: RunId, request: RequestId, queue: QueueName, ground: Ground },
}

#[derive(Clone, Default)]
pub struct Scheduler {
    settings: Settings,
    now: Time,
    last_pass: Time,
    /// It is a copy that runs ahead of the clock, and so knows nothing of load.
    is_forecast: bool,
    hosts: Hosts,
    stated_groups: BTreeMap<GroupName, HostGroup>,
    /// With the settings that hold now.
    groups: BTreeMap<GroupName, HostGroup>,
    queues: Queues,
    policy: Policy,
    /// Each with the evictions that have been decided since it was reported.
    budgets: IndexMap<Uid, (Budget, u32)>,
    calendar: Calendar,
    books: Books,
    shareholders: Shareholders,
    intake: Intake,
    plan: Plan,
    topology: Topology,
    backlog: Backlog,
    occupants: Occupants,
    census: Census,
    suspension: Suspension,
    reasons: Reasons,
    capped: Capped,
    /// The pods that this pass has refused, and that have pod rules.
    watching_pods: Vec<Arc<Shape>>,
    taints_outdated: bool,
    next_load_expiry: Option<Time>,
}

impl Scheduler {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn set_effort(&mut self, effort: Effort) {
        self.settings.effort = effort;
    }

    pub fn host(&self, name: &HostName) -> Option<&Host> {
        self.hosts.get(name).map(|host| &host.spec)
    }

    pub fn set_host(&mut self, host: Host, now: Time) {
        if self.hosts.set(host, now) {
            self.topology.outdate();
        }
    }

    pub fn remove_host(&mut self, name: &HostName) {
        self.hosts.remove(name);
        self.topology.outdate();
    }

    pub fn set_images(&mut self, name: &HostName, images: HashSet<ImageName>) {
        self.hosts.set_images(name, images);
    }

    pub fn set_group(&mut self, group: HostGroup) {
        if self.stated_groups.get(&group.name) != Some(&group) {
            self.stated_groups.insert(group.name.clone(), group);
            self.outdate_settings();
        }
    }

    pub fn remove_group(&mut self, name: &GroupName) {
        self.stated_groups.remove(name);
        self.outdate_settings();
    }

    /// With the settings that hold now.
    pub fn queue(&self, name: &QueueName) -> Option<&Queue> {
        self.queues.spec(name)
    }

    pub fn set_queue(&mut self, queue: Queue) {
        if self.queues.set(queue, self.now) {
            self.outdate_settings();
        }
    }

    /// Its running tasks stay charged to the name, in case the queue comes back.
    pub fn remove_queue(&mut self, name: &QueueName) {
        self.queues.remove(name);
        self.shareholders.wind_up(name);
        self.outdate_settings();
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn set_policy(&mut self, policy: Policy) {
        if self.policy != policy {
            self.policy = policy;
            self.recount_pending();
            self.outdate_settings();
        }
    }

    /// Adds to the tokens of a licence that are in use outside the cluster.
    pub fn count_used_outside(&mut self, licence: &Resource, change: Amount) {
        if let Some(licence) = self.policy.licences.get_mut(licence) {
            licence.used_outside += change;
            self.plan.doubt();
            self.backlog.stir();
        }
    }

    pub fn set_budget(&mut self, id: Uid, budget: Option<Budget>) {
        match budget {
            Some(budget) => self.budgets.insert(id, (budget, 0)),
            None => self.budgets.swap_remove(&id),
        };
        self.backlog.stir();
    }

    pub fn set_namespace(&mut self, name: Namespace, labels: Labels) {
        if self.census.relabel(name, Some(labels)) {
            self.backlog.stir();
        }
    }

    pub fn remove_namespace(&mut self, name: &Namespace) {
        if self.census.relabel(name.clone(), None) {
            self.backlog.stir();
        }
    }

    /// Takes a sample that arrived at `now`. What the host's own clock said plays no part.
    pub fn record_load(&mut self, name: &HostName, load: Load, now: Time) {
        let reopen_after = self.settings.reopen_after;
        let Some(retaints) = self.change_load(name, |monitor| monitor.record(load, now, reopen_after)) else { return };
        self.taints_outdated |= retaints;
        self.next_load_expiry.get_or_insert(now + self.settings.load_expiry);
        self.suspension.note_sample(name);
    }

    /// Notes how far a host's clock is ahead, for reports alone.
    pub fn record_skew(&mut self, name: &HostName, seconds: f64) {
        if let Some(host) = self.hosts.get_mut(name) {
            host.clock_skew = Some(seconds);
        }
    }

    /// Makes a host the last choice for a while.
    pub fn distrust(&mut self, name: &HostName, now: Time) {
        if let Some(host) = self.hosts.get_mut(name) {
            host.distrusted_until = now + DISTRUST;
        }
    }

    /// Queues a request, in place of any with that id.
    pub fn submit(&mut self, id: RequestId, request: Request) {
        if self.plan.reservations.iter().any(|reservation| reservation.request == id) {
            self.plan.doubt();
        }
        self.backlog.insert(id, request);
    }

    pub fn withdraw(&mut self, id: RequestId) {
        self.backlog.withdraw(id);
    }

    /// Books a pod's room, in place of whatever the task held.
    pub fn occupy(&mut self, task: TaskId, occupant: Occupant) {
        if self.occupants.get(&task) != Some(&occupant) {
            if self.holds_bear_on(&occupant.host) {
                self.plan.doubt();
            }
            self.rebook(task, Some(occupant));
            self.backlog.stir();
        }
    }

    /// Frees a task's room.
    pub fn release(&mut self, task: TaskId) {
        let end = self.books.end_of(task);
        let Some(pod) = self.rebook(task, None) else { return };
        self.note_ending(end, pod.shape.requests.cpu);
        if let Some(host) = self.hosts.get_mut(&pod.host) {
            host.monitor.forget_placement(task);
        }
        self.backlog.stir();
    }

    /// Frees the room of all a run's tasks.
    pub fn release_run(&mut self, run: RunId) {
        // Last to first, so that the lead does not pass from one to the next.
        let tasks = SmallVec::<_, 8>::from_iter(self.occupants.of(run).rev().map(|(task, _)| task));
        tasks.into_iter().for_each(|task| self.release(task));
    }

    /// Takes the tasks of a run that it has just placed to be running.
    pub fn note_started(&mut self, run: RunId, eviction: Eviction) {
        for (task, pod) in self.occupants.of_mut(run) {
            (pod.activity, pod.tenure.eviction) = (Activity::Running { since: self.now }, eviction);
            self.calendar.note_activity(task, Some(pod));
        }
    }

    pub fn occupants_of(&self, run: RunId) -> impl Iterator<Item = (TaskId, &Occupant)> {
        self.occupants.of(run)
    }

    /// Every scheduler's pods on a host, even one that is gone.
    pub fn occupants_on(&self, host: &HostName) -> impl Iterator<Item = TaskId> + use<'_> {
        self.hosts.pods_on(host).into_iter().flat_map(|pods| pods.all.iter().copied())
    }

    /// Most samples open and close nothing, and call for no pass.
    fn change_load<R>(&mut self, name: &HostName, change: impl FnOnce(&mut LoadMonitor) -> R) -> Option<R> {
        let (HostEntry { monitor, spec, .. }, all_thresholds) =
            (self.hosts.get_mut(name)?, self.topology.queue_thresholds());
        let closures = |monitor: &LoadMonitor| {
            let busy = Vec::from_iter(all_thresholds.iter().map(|of_queue| monitor.busy(of_queue).map(Busy::index)));
            (busy, Vec::from_iter(self.backlog.load_tests().map(|test| test.passes(monitor.load(), &spec.labels))))
        };
        let (before, result) = (closures(monitor), change(monitor));
        if closures(monitor) != before {
            self.plan.doubt();
            self.backlog.stir();
        }
        Some(result)
    }
}
