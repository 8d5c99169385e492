//! The operator's picture of the cluster, and what follows from it.
//!
//! Changes only mark jobs and pods as dirty. [`Controller::settle`] then looks at each of them, runs the scheduler,
//! and leaves chores in the outbox. Nothing here waits: a request to the API server comes back as another input.

mod admission;
mod answers;
mod binding;
mod chores;
mod dispatch;
mod disposal;
mod groups;
mod job;
mod job_progress;
mod job_request;
mod job_status;
mod namespaces;
mod nodes;
mod pods;
mod policies;
mod queues;
mod summary;
mod tally;

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use kube::Resource;

use self::{
    admission::Admissions, chores::Chore, groups::GroupEntry, job::Job, namespaces::Namespaces, nodes::NodeEntry,
    pods::PodEntry, policies::Policies, queues::Queues, tally::Tally,
};
pub use self::{disposal::remove_finalizer, nodes::set_taint};
use super::{
    client::Client,
    driver::{Handle, Stage},
    ledger::Ids,
    metrics::Metrics,
    outbox::{Lane, Outbox},
    scrape::Scraper,
    timers::Timers,
    watch::{Change, watch},
};
use crate::{
    model::{
        names::{GroupName, HostName},
        task::Uid,
        time::Time,
    },
    scheduler::{Decision, Scheduler},
};

/// How often load expires, and the status of queues and host groups is brought up to date.
const TICK: Duration = Duration::from_millis(500);

/// How long a new leader waits for the agents before it stores that load is unknown.
const FIRST_SAMPLES_WITHIN: Duration = Duration::from_secs(5);

pub struct Settings {
    pub start_timeout: Duration,
    pub load_interval: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Subject {
    Job(Uid),
    Pod(Uid),
}

type Question = Box<dyn FnOnce(&Controller) + Send>;

pub struct Controller {
    client: Client,
    handle: Handle,
    metrics: Arc<Metrics>,
    settings: Settings,
    scheduler: Scheduler,
    now: Time,
    unsynced_watches: usize,
    winding_down: bool,

    jobs: HashMap<Uid, Box<Job>>,
    pods: HashMap<Uid, Box<PodEntry>>,
    nodes: HashMap<HostName, NodeEntry>,
    queues: Queues,
    groups: BTreeMap<GroupName, GroupEntry>,
    namespaces: Namespaces,
    policies: Policies,
    scrapers: HashMap<Uid, Scraper>,
    /// Hosts whose agents have not answered since the operator started.
    unheard: HashSet<HostName>,

    ids: Ids,
    /// Jobs and pods that wait for an id, in order of arrival.
    unnumbered: VecDeque<Subject>,
    admissions: Admissions,
    tally: Tally,

    dirty_pods: IndexSet<Uid>,
    dirty_jobs: IndexSet<Uid>,
    /// Jobs whose status may have changed.
    unpublished: IndexSet<Uid>,
    timers: Timers<Subject>,
    next_tick: Time,
    summaries_outdated: bool,
    outbox: Outbox<Chore>,
    questions: Vec<Question>,
}

impl Controller {
    /// Starts the watches. Nothing is decided until all of them are in sync.
    pub fn start(
        client: Client,
        handle: Handle,
        metrics: Arc<Metrics>,
        scheduler: Scheduler,
        settings: Settings,
    ) -> Self {
        handle.enter(Stage::Syncing);
        let mut controller = Self {
            client,
            handle,
            metrics,
            settings,
            scheduler,
            now: Time::default(),
            unsynced_watches: 0,
            winding_down: false,
            jobs: HashMap::new(),
            pods: HashMap::new(),
            nodes: HashMap::new(),
            queues: Queues::default(),
            groups: BTreeMap::new(),
            namespaces: Namespaces::default(),
            policies: Policies::default(),
            scrapers: HashMap::new(),
            unheard: HashSet::new(),
            ids: Ids::default(),
            unnumbered: VecDeque::new(),
            admissions: Admissions::default(),
            tally: Tally::default(),
            dirty_pods: IndexSet::new(),
            dirty_jobs: IndexSet::new(),
            unpublished: IndexSet::new(),
            timers: Timers::default(),
            next_tick: Time::default(),
            summaries_outdated: true,
            outbox: Outbox::default(),
            questions: Vec::new(),
        };
        controller.watch(Self::on_job);
        controller.watch(Self::on_pod);
        controller.watch(Self::on_node);
        controller.watch(Self::on_queue);
        controller.watch(Self::on_group);
        controller.watch(Self::on_limit_range);
        controller.watch(Self::on_claim);
        controller.watch(Self::on_volume);
        controller.watch(Self::on_policy);
        controller.watch(Self::on_policy_binding);
        controller
    }

    fn watch<K: Resource<DynamicType = ()> + 'static>(&mut self, apply: fn(&mut Self, Change<K>)) {
        self.unsynced_watches += 1;
        tokio::spawn(watch(self.client.clone(), self.handle.clone(), apply));
    }

    pub fn watch_synced(&mut self) {
        self.unsynced_watches -= 1;
        if self.unsynced_watches == 0 {
            // Lists come in name order.
            let mut unnumbered = std::mem::take(&mut self.unnumbered);
            unnumbered.make_contiguous().sort_by_cached_key(|subject| match subject {
                Subject::Job(uid) => self.jobs.get(uid).map(|job| (job.created, job.first_version)),
                Subject::Pod(uid) => self.pods.get(uid).map(|pod| (pod.facts.created, pod.version)),
            });
            self.unnumbered = unnumbered;
            self.queues.sort_by_age();
            self.check_policies();
            if !self.unheard.is_empty() {
                self.outbox.hold_routine_until(self.now + FIRST_SAMPLES_WITHIN);
            }
        }
    }

    pub fn advance_to(&mut self, now: Time) {
        self.now = now;
    }

    /// When there will be something to do even if nothing comes in.
    pub fn next_due(&self) -> Time {
        [self.timers.next(), self.outbox.next_due()].into_iter().flatten().fold(self.next_tick, Time::min)
    }

    pub fn when_settled(&mut self, question: Question) {
        self.questions.push(question);
    }

    /// From now on nothing new starts, and what is known is written out.
    pub fn wind_down(&mut self) {
        self.winding_down = true;
        self.outbox.hurry();
    }

    /// Works out everything that follows from the inputs so far.
    pub fn settle(&mut self) {
        let tick = self.now >= self.next_tick;
        if tick {
            self.next_tick = self.now + TICK;
        }
        while let Some(subject) = self.timers.pop_due(self.now) {
            self.mark(subject);
        }
        if self.unsynced_watches > 0 {
            return;
        }
        if tick {
            self.review_admissions();
        }
        loop {
            for uid in std::mem::take(&mut self.dirty_pods) {
                self.reconcile_pod(uid);
            }
            // Scheduling without the jobs that have no id yet could start others out of turn.
            if !self.number_arrivals() {
                return;
            }
            for uid in std::mem::take(&mut self.dirty_jobs) {
                self.reconcile_job(uid);
            }
            if self.dirty_pods.is_empty() {
                self.run_cycle();
            }
            if self.dirty_pods.is_empty() && self.dirty_jobs.is_empty() {
                if self.unpublished.is_empty() {
                    break;
                }
                for uid in std::mem::take(&mut self.unpublished) {
                    self.publish_job(uid);
                }
            }
        }
        if tick && !self.outbox.holds_routine(self.now) && std::mem::take(&mut self.summaries_outdated) {
            self.publish_queues();
            self.publish_groups();
        }
        if self.handle.is_at(Stage::Syncing) && !self.ids.running_low() {
            self.handle.enter(Stage::Scheduling);
            tracing::info!(jobs = self.jobs.len(), hosts = self.nodes.len(), "scheduling");
        }
        for question in std::mem::take(&mut self.questions) {
            question(self);
        }
    }

    fn run_cycle(&mut self) {
        let started = Instant::now();
        let decisions = self.scheduler.cycle(self.now);
        if !decisions.is_empty() {
            self.metrics.cycle_seconds.observe(started.elapsed().as_secs_f64());
        }
        for decision in decisions {
            match decision {
                Decision::Place { task, host } => match self.unbound_pod(task) {
                    Some(pod) => self.book_pod(pod, host),
                    None => self.book_slot(task, host),
                },
                Decision::Wait { task, wait } => match self.unbound_pod(task) {
                    Some(pod) => self.show_pod_wait(pod, wait),
                    None => self.show_slot_wait(task, wait),
                },
                Decision::Taint { host, index } => self.want_taint(host, index),
            }
        }
    }

    /// Returns whether everything has its id.
    fn number_arrivals(&mut self) -> bool {
        while let Some(&subject) = self.unnumbered.front() {
            let id = match subject {
                Subject::Job(uid) => self.jobs.get_mut(&uid).map(|job| &mut job.id),
                Subject::Pod(uid) => {
                    self.pods.get_mut(&uid).and_then(|pod| pod.unbound.as_mut()).map(|unbound| &mut unbound.id)
                }
            };
            if let Some(id @ None) = id {
                let Some(next) = self.ids.take() else { break };
                *id = Some(next);
            }
            self.unnumbered.pop_front();
            self.mark(subject);
        }
        if self.ids.running_low() {
            self.ask_for(Chore::ReserveIds, Lane::Dispatch);
        }
        self.unnumbered.is_empty()
    }

    fn mark(&mut self, subject: Subject) {
        match subject {
            Subject::Job(uid) => self.dirty_jobs.insert(uid),
            Subject::Pod(uid) => self.dirty_pods.insert(uid),
        };
    }

    /// Has the waiting jobs and pods that `affected` picks worked out again, from their templates on.
    fn reconsider_waiting(&mut self, affected: impl Fn(&Job) -> bool) {
        for job in self.jobs.values_mut().filter(|job| job.verdict.is_none() && affected(job)) {
            job.forget_plans();
            self.dirty_jobs.insert(job.uid);
        }
        self.dirty_pods.extend(self.pods.values().filter(|pod| pod.unbound.is_some()).map(|pod| pod.facts.uid));
    }

    fn ask_for(&mut self, chore: Chore, lane: Lane) {
        self.outbox.push(chore, lane, self.now);
    }
}
