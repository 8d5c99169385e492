//! The operator's picture of the cluster, and what follows from it.
//!
//! Changes only mark jobs and pods as dirty. [`Controller::settle`] then looks at each of them, runs the scheduler,
//! and leaves chores in the outbox. Nothing here waits: a request to the API server comes back as another input.

mod admission;
mod admission_policies;
mod agents;
mod answers;
mod binding;
mod chores;
mod disposal;
mod failing_hosts;
mod groups;
mod guest_gangs;
mod guests;
mod job;
mod namespaces;
mod nodes;
mod pods;
mod policy;
mod preemption;
mod profiles;
mod queues;
mod quotas;
mod refusal;
mod stand_ins;
mod start_trouble;
mod summary;
mod suspension;
mod volumes;

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    mem::{replace, take},
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use kube::{Api, Resource};

use self::{
    admission::Admissions,
    admission_policies::AdmissionPolicies,
    chores::Chore,
    groups::GroupEntry,
    guest_gangs::GuestGangs,
    job::{Directory, Job, Pools},
    namespaces::Namespaces,
    nodes::NodeEntry,
    pods::PodEntry,
    policy::PolicyEntry,
    queues::Queues,
    quotas::Quotas,
    stand_ins::StandIns,
};
use super::{
    client::Client,
    driver::{Handle, Stage, in_slices},
    interests::Interests,
    ledger::Ids,
    metrics::Metrics,
    outbox::{Lane, Outbox},
    scrape::Scraper,
    storage::Volumes,
    tally::Tally,
    timers::Timers,
    watch::{Change, watch},
};
use crate::{
    api::{object::Object, profile::RunnerImage, volume::ClaimKey},
    model::{
        names::{ApplicationName, GroupName, HostName},
        task::{RequestId, RunId, Uid},
        time::Time,
    },
    scheduler::{Decision, Scheduler},
};

/// How often load expires, and the status of queues and host groups is brought up to date.
const TICK: Duration = Duration::from_millis(500);
/// A cycle reviews only some waiting jobs' reasons, so each tick runs up to so many, for up to so long.
const CYCLES_FOR_REASONS: usize = 64;
const TIME_FOR_REASONS: Duration = Duration::from_millis(20);

/// How long a new leader waits for the agents before it stores that load is unknown.
const FIRST_SAMPLES_WITHIN: Duration = Duration::from_secs(5);

pub struct Settings {
    pub start_timeout: Duration,
    pub host_lost_after: Duration,
    pub load_interval: Duration,
    pub max_stand_ins: u16,
    pub stand_in_after: Duration,
    pub runner: RunnerImage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Subject {
    Job(Uid),
    Run(RunId),
    /// A job whose dependency is to be judged again.
    Dependent(Uid),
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
    quotas: Quotas,
    profiles: HashMap<ApplicationName, PodTemplateSpec>,
    volumes: Volumes,
    claim_users: Interests<ClaimKey, Subject>,
    directory: Directory,
    pools: Pools,
    guest_gangs: GuestGangs,
    /// Whether any pod's rules have selected on the label that names a job.
    job_label_matters: bool,
    policy: Option<PolicyEntry>,
    admission_policies: AdmissionPolicies,
    scrapers: HashMap<Uid, Scraper>,
    /// Hosts whose agents have not answered since the operator started.
    unheard: HashSet<HostName>,

    ids: Ids,
    /// Jobs and pods that wait for an id, in order of arrival.
    unnumbered: VecDeque<Subject>,
    admissions: Admissions,
    tally: Tally,
    stand_ins: StandIns,

    dirty_pods: IndexSet<Uid>,
    dirty_jobs: IndexSet<Uid>,
    /// Jobs whose status may have changed.
    unpublished: IndexSet<Uid>,
    timers: Timers<Subject>,
    next_tick: Time,
    next_window_change: Time,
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
            quotas: Quotas::default(),
            profiles: HashMap::new(),
            volumes: Volumes::default(),
            claim_users: Interests::default(),
            directory: Directory::default(),
            pools: Pools::default(),
            guest_gangs: GuestGangs::default(),
            job_label_matters: false,
            policy: None,
            admission_policies: AdmissionPolicies::default(),
            scrapers: HashMap::new(),
            unheard: HashSet::new(),
            ids: Ids::default(),
            unnumbered: VecDeque::new(),
            admissions: Admissions::default(),
            tally: Tally::default(),
            stand_ins: StandIns::default(),
            dirty_pods: IndexSet::new(),
            dirty_jobs: IndexSet::new(),
            unpublished: IndexSet::new(),
            timers: Timers::default(),
            next_tick: Time::default(),
            next_window_change: Time::default(),
            summaries_outdated: true,
            outbox: Outbox::default(),
            questions: Vec::new(),
        };
        controller.watch(Self::on_job);
        controller.watch(Self::on_pod);
        controller.watch(Self::on_node);
        controller.watch(Self::on_queue);
        controller.watch(Self::on_group);
        controller.watch(Self::on_namespace);
        controller.watch(Self::on_limit_range);
        controller.watch(Self::on_quota);
        controller.watch(Self::on_storage_class);
        controller.watch(Self::on_claim);
        controller.watch(Self::on_volume);
        controller.watch(Self::on_budget);
        controller.watch(Self::on_policy);
        controller.watch(Self::on_admission_policy);
        controller.watch(Self::on_admission_binding);
        controller.watch_in(Api::default_namespaced(controller.client.kube()), Self::on_profile);
        controller
    }

    fn watch<K: Resource<DynamicType = ()> + 'static>(&mut self, apply: fn(&mut Self, Change<K>)) {
        self.watch_in(Api::all(self.client.kube()), apply);
    }

    fn watch_in<K: Resource<DynamicType = ()> + 'static>(
        &mut self,
        api: Api<Object<K>>,
        apply: fn(&mut Self, Change<K>),
    ) {
        self.unsynced_watches += 1;
        tokio::spawn(watch(api, self.handle.clone(), apply));
    }

    pub fn watch_synced(&mut self) {
        self.unsynced_watches -= 1;
        if self.unsynced_watches == 0 {
            // Lists come in name order.
            let mut unnumbered = take(&mut self.unnumbered);
            unnumbered.make_contiguous().sort_by_cached_key(|subject| match subject {
                Subject::Job(uid) => self.jobs.get(uid).map(|job| (job.created, job.first_version)),
                Subject::Pod(uid) => self.pods.get(uid).map(|pod| (pod.facts.created, pod.version)),
                Subject::Run(_) | Subject::Dependent(_) => None,
            });
            self.unnumbered = unnumbered;
            // They are marked again in order of arrival, which decides who is past a cap on pending jobs.
            self.dirty_jobs.clear();
            self.queues.sort_by_age();
            self.check_admission_policies();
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
        (self.winding_down, self.summaries_outdated, self.next_tick) = (true, true, self.now);
        self.outbox.hurry();
    }

    /// Works out everything that follows from the inputs so far.
    pub async fn settle(&mut self) {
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
        let began = Instant::now();
        for _ in 0..if tick { CYCLES_FOR_REASONS } else { 1 } {
            if !self.work_off().await {
                return;
            }
            if !self.scheduler.has_reasons_to_review() || began.elapsed() > TIME_FOR_REASONS {
                break;
            }
        }
        self.summaries_outdated |=
            self.now >= replace(&mut self.next_window_change, self.scheduler.next_window_change());
        if tick && !self.outbox.holds_routine(self.now) && take(&mut self.summaries_outdated) {
            self.publish_queues();
            self.publish_groups();
            self.publish_policy();
        }
        if tick && !self.outbox.holds_routine(self.now) {
            self.review_stand_ins();
        }
        if self.handle.is_at(Stage::Syncing) && !self.ids.running_low() {
            self.handle.enter(Stage::Scheduling);
            tracing::info!(jobs = self.jobs.len(), hosts = self.nodes.len(), "scheduling");
        }
        for question in take(&mut self.questions) {
            question(self);
        }
    }

    /// Returns whether nothing is left. Each step waits until those before it have nothing more to do.
    async fn work_off(&mut self) -> bool {
        loop {
            in_slices(take(&mut self.dirty_pods), |uid| self.reconcile_pod(uid)).await;
            // Scheduling without the jobs that have no id yet could start others out of turn.
            if !self.number_arrivals() {
                return false;
            }
            take(&mut self.guest_gangs.dirty).iter().for_each(|name| self.reconcile_gang(name));
            in_slices(take(&mut self.dirty_jobs), |uid| self.reconcile_job(uid)).await;
            in_slices(take(&mut self.directory.unjudged), |uid| self.judge(uid)).await;
            if !self.is_dirty() {
                self.run_cycle();
            }
            if !self.is_dirty() {
                in_slices(take(&mut self.unpublished), |uid| self.publish_job(uid)).await;
            }
            if !self.is_dirty() {
                return true;
            }
        }
    }

    fn is_dirty(&self) -> bool {
        !(self.dirty_pods.is_empty() && self.dirty_jobs.is_empty() && self.guest_gangs.dirty.is_empty())
    }

    fn run_cycle(&mut self) {
        let started = Instant::now();
        let decisions = self.scheduler.cycle(self.now);
        if !decisions.is_empty() {
            self.metrics.cycle_seconds.observe(started.elapsed().as_secs_f64());
        }
        for decision in decisions {
            match decision {
                Decision::Place { hosts, .. } => {
                    for (task, host) in hosts {
                        match self.jobs.contains_key(&task.run.job) {
                            true => self.book_task(task, host),
                            false => self.book_guest(task.run.job, host),
                        }
                    }
                }
                Decision::Wait { request: RequestId::Task(task), wait } if !self.jobs.contains_key(&task.run.job) => {
                    self.show_guest_wait(task, wait);
                }
                Decision::Wait { request, wait } => self.show_job_wait(request, wait),
                Decision::Taint { host, index } => self.want_taint(host, index),
                Decision::Suspend { run, reason, why } => self.impose_suspension(run, Some((reason, why))),
                Decision::Resume { run } => self.impose_suspension(run, None),
                Decision::Preempt { run, request, queue, ground } => self.preempt(run, request, &queue, ground),
            }
        }
    }

    /// Returns whether everything has its id.
    fn number_arrivals(&mut self) -> bool {
        while let Some(&subject) = self.unnumbered.front() {
            let id = match subject {
                Subject::Job(uid) => self.jobs.get_mut(&uid).map(|job| &mut job.id),
                Subject::Pod(uid) => self.pods.get_mut(&uid).and_then(|pod| Some(&mut pod.guest_mut()?.id)),
                Subject::Run(_) | Subject::Dependent(_) => None,
            };
            if let Some(id @ None) = id {
                let Some(next) = self.ids.take() else { break };
                *id = Some(next);
            }
            if let Subject::Job(uid) = subject {
                self.jobs.get(&uid).into_iter().for_each(|job| self.directory.add(job));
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
            Subject::Run(RunId { job, element }) => {
                self.jobs.entry(job).and_modify(|job| job.mark_run(element));
                self.dirty_jobs.insert(job)
            }
            Subject::Dependent(uid) => self.directory.unjudged.insert(uid),
            Subject::Pod(uid) => self.dirty_pods.insert(uid),
        };
    }

    /// Has the jobs that `affected` picks, and all waiting pods, worked out again from their templates on.
    fn reconsider_waiting(&mut self, affected: impl Fn(&Job) -> bool) {
        for job in self.jobs.values_mut().filter(|job| affected(job)) {
            job.forget_plans();
            self.dirty_jobs.insert(job.uid);
        }
        self.dirty_pods.extend(self.pods.values().filter(|pod| pod.unbound.is_some()).map(|pod| pod.facts.uid));
    }

    fn ask_for(&mut self, chore: Chore, lane: Lane) {
        self.outbox.push(chore, lane, self.now);
    }
}
