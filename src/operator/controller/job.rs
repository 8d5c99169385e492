//! What the operator knows of a BatchJob. All of it can be rebuilt from the job and its pods.
//!
//! A job is an array of elements, if only of one. Each element is idle, has a [`Run`], is in a chunk that has one,
//! or has a result. Idle elements wait as one request, so a job costs what it has placed, not what it has to do.

mod accounting;
mod actions;
mod chunks;
mod dependencies;
mod dispatch;
mod ending;
mod expiry;
mod forming;
mod handover;
mod mending;
mod offer;
mod pending;
mod progress;
mod publication;
mod request;
mod restore;
mod run;
mod run_sets;
mod settlement;
mod spec;
mod standing;
mod status;

use std::{collections::BTreeMap, sync::Arc};

pub use self::dependencies::Directory;
use self::{
    accounting::Account,
    chunks::Reuse,
    dependencies::Dependence,
    dispatch::Service,
    offer::{Offer, Plan, PodDemand},
    publication::Publication,
    restore::read_spec,
    run::{Run, Slot, Stage},
    run_sets::RunSets,
    spec::{Common, Spec},
};
use super::{Controller, Subject, disposal::Fate, pods::PodEntry};
use crate::{
    api::{
        batch_job::{BatchJob, BatchJobSpec},
        command::DEFAULT_APPLICATION,
        job_layout::Layout,
        job_status::Condition,
        object::{Invalid, Object},
    },
    model::{
        chunk::ChunkNumber,
        elements::{Element, ElementSet},
        names::{Namespace, QueueName},
        pending::PendingClock,
        queue::{JobPolicy, Queue},
        results::Results,
        task::{Arrival, DEFAULT_PRIORITY, JobId, Payer, RunId, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::{sharing::Pool, watch::Change},
    scheduler::Pending,
};

pub struct Job {
    pub uid: Uid,
    pub namespace: Namespace,
    pub name: String,
    pub created: Time,
    pub first_version: u64,
    pub id: Option<JobId>,
    /// Set once a queue has accepted it.
    pub queue: Option<QueueName>,
    /// Admission has passed such pods as its own, or an earlier leader has accepted it. A later rule only makes it wait.
    pub was_admitted: bool,
    pub deleted: bool,
    /// It is being deleted with `--cascade=orphan`.
    pub spare_pods: bool,
    generation: Option<i64>,
    spec: Result<Spec, Invalid>,
    layout: Layout,
    /// Its stored status makes no sense, so nobody can tell whether it has run. It is left as it is.
    unreadable: bool,

    idle: ElementSet,
    /// A run stays for as long as it has a pod, even after its element has ended.
    runs: BTreeMap<Element, Box<Run>>,
    dirty_runs: ElementSet,
    sets: RunSets,
    results: Results,
    tries: BTreeMap<Element, Tries>,
    /// Set once it has tried to reuse pods.
    reuse: Option<Box<Reuse>>,
    /// How its latest element to end did so.
    last_words: Option<String>,

    plans: Vec<Plan>,
    /// Its pods were refused for something of their own, so they share no dry run with pods of the same shape.
    singled_out: bool,
    /// `None` while it has nothing to place.
    offer: Option<Result<Offer, Wait>>,
    /// Why its idle elements wait.
    wait: Option<Wait>,
    /// Why it starts nothing more until its spec changes.
    hold: Option<Arc<str>>,
    dependence: Option<Box<Dependence>>,
    service: Service,
    /// Its command runs in a scratch directory, for want of its own.
    scratch: bool,
    last_action: u32,

    started: Option<Time>,
    ended: Option<Time>,
    pending: PendingClock,
    overdue: Vec<Condition>,
    account: Account,
    publication: Publication,
}

/// What jobs of one kind have in common.
#[derive(Default)]
pub struct Pools {
    specs: Pool<Common>,
    pods: Pool<String>,
    offers: Pool<Vec<PodDemand>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tries {
    /// How often an element's pods have been given up.
    attempt: u32,
    /// How many of those times count against its limit.
    retries: u32,
}

impl Job {
    pub fn waits_in(&self, queue: &QueueName) -> bool {
        self.queue.as_ref().is_none_or(|own| own == queue) || self.stated(|spec| spec.queue.as_ref()) == Some(queue)
    }

    pub fn is_command(&self) -> bool {
        self.spec.as_ref().is_ok_and(|spec| spec.command.is_some())
    }

    pub fn pod_of(&self, task: TaskId) -> Option<Uid> {
        self.slot(task)?.pod()
    }

    pub fn pods_of(&self, element: Element) -> impl Iterator<Item = Uid> {
        self.runs.get(&element).into_iter().flat_map(|run| run.pods())
    }

    pub fn has_room_for(&self, task: TaskId) -> bool {
        self.slot(task).is_some_and(|slot| slot.host.is_some())
    }

    pub fn mark_run(&mut self, element: Element) {
        self.dirty_runs.insert(element);
    }

    pub fn forget_plans(&mut self) {
        self.plans.clear();
    }

    /// Returns whether the pod is this job's. If it is of an earlier attempt, it is marked as discarded.
    pub fn adopt(&mut self, task: TaskId, pod: &mut PodEntry) -> bool {
        let (element, Some(terms)) = (task.run.element, pod.facts.terms()) else { return false };
        let is_ours = pod.facts.namespace == self.namespace
            && self.layout.has(element, task.part)
            && pod.facts.name == self.layout.pod_name(element, task.part);
        if !is_ours {
            return false;
        }
        // The status may lag behind the pod.
        self.id = self.id.or(terms.id);
        self.queue.get_or_insert_with(|| terms.queue.clone());
        self.was_admitted = true;
        let attempt = self.tries(element).attempt;
        if terms.attempt > attempt {
            self.tries.entry(element).or_default().attempt = terms.attempt;
            self.runs.remove(&element);
        }
        // The last leader's pod may arrive after its element has gone into a chunk.
        pod.discarded = terms.attempt < attempt || self.is_in_chunk(element);
        self.run_or_new(element).take(task.part, pod);
        true
    }

    pub fn lose_pod(&mut self, task: TaskId, pod: &PodEntry, now: Time) {
        if let Some(run) = self.runs.get_mut(&task.run.element) {
            run.lose(task.part, pod, now);
        }
    }

    /// A field of [`Spec::common`].
    fn stated<'a, T>(&'a self, field: impl FnOnce(&'a BatchJobSpec) -> Option<T>) -> Option<T> {
        field(self.spec.as_ref().ok()?.common())
    }

    fn is_suspended(&self) -> bool {
        self.stated(|spec| spec.suspend) == Some(true)
    }

    fn is_finished(&self) -> bool {
        self.results.count(|_| true) == self.layout.array.size()
    }

    fn priority(&self) -> i32 {
        self.stated(|spec| spec.priority).unwrap_or(DEFAULT_PRIORITY)
    }

    fn payer(&self, queue: Option<&Queue>) -> Payer {
        let [user, project] = [self.stated(|spec| spec.user.as_deref()), self.stated(|spec| spec.project.as_deref())];
        let named = self.stated(|spec| spec.run.application.clone()).or_else(|| queue?.application.clone());
        let application = self.is_command().then(|| named.unwrap_or_else(|| DEFAULT_APPLICATION.into()));
        Payer { application, ..Payer::new(&self.namespace, user, project) }
    }

    fn pending_in(&self, queue: &Queue) -> Pending {
        Pending { queue: queue.name.clone(), payer: self.payer(Some(queue)), elements: self.idle.len() }
    }

    /// Whether it ends with its first pod, whatever the others do.
    fn has_one_lead(&self) -> bool {
        self.layout.has_master || self.stated(|spec| spec.run.first_task_only) == Some(true)
    }

    fn arrival(&self) -> Arrival {
        Arrival { created: self.created, id: self.id.unwrap_or_default() }
    }

    fn tries(&self, element: Element) -> Tries {
        self.tries.get(&element).copied().unwrap_or_default()
    }

    fn slot(&self, task: TaskId) -> Option<&Slot> {
        self.runs.get(&task.run.element)?.slot(task.part)
    }

    fn run_or_new(&mut self, element: Element) -> &mut Run {
        self.idle.remove(element);
        self.dirty_runs.insert(element);
        let ended = match ChunkNumber::of(element) {
            Some(_) => self.chunk(element).is_none(),
            None => self.results.of(element).is_some(),
        };
        let (id, after) = (RunId { job: self.uid, element }, self.publication.before_new_runs);
        self.runs.entry(element).or_insert_with(|| Box::new(Run::new(id, &self.layout, ended, after)))
    }

    /// Lends out a run together with its job.
    fn with_run(&mut self, element: Element, change: impl FnOnce(&mut Self, &mut Run)) {
        if let Some(mut run) = self.runs.remove(&element) {
            change(self, &mut run);
            self.runs.insert(element, run);
            self.dirty_runs.insert(element);
        }
    }

    fn mark_every_run(&mut self) {
        self.dirty_runs.add(&self.sets.active);
    }

    fn edit(&mut self, object: &Object<BatchJob>, pools: &mut Pools) {
        self.generation = object.metadata.generation;
        self.spec = read_spec(object, pools).map(|(_, spec)| spec);
        self.dependence = Dependence::of(self.stated(|spec| spec.depends_on.clone()), self.dependence.take());
        if self.hold.take().is_some() {
            self.publication.store_before_dispatch();
        }
        self.publication.has_news = true;
        self.forget_plans();
        self.mark_every_run();
    }
}

impl Controller {
    pub(super) fn on_job(&mut self, change: Change<BatchJob>) {
        let (uid, deleted) = match change {
            Change::Applied(object) => {
                let job = self.jobs.entry(object.uid()).or_insert_with(|| {
                    let job = Box::new(Job::restore(&object, &mut self.pools));
                    job.id.into_iter().for_each(|id| self.ids.note(id));
                    self.unnumbered.push_back(Subject::Job(job.uid));
                    job
                });
                job.publication.note_version(object.version());
                let deleted = object.metadata.deletion_timestamp.is_some();
                job.spare_pods |= object.has_finalizer("orphan") && deleted;
                // Only the operator writes status, so after the first sight it knows better than the watch.
                if job.generation != object.metadata.generation {
                    job.edit(&object, &mut self.pools);
                    self.directory.unjudged.insert(job.uid);
                } else if !deleted {
                    return;
                }
                (job.uid, deleted)
            }
            Change::Deleted { uid, .. } => (uid, true),
        };
        if let Some(job) = self.jobs.get_mut(&uid) {
            job.deleted |= deleted;
            self.dirty_jobs.insert(uid);
            self.review_parents_kept_for(uid);
        }
    }

    pub(super) fn reconcile_job(&mut self, uid: Uid) {
        self.timers.cancel(&Subject::Job(uid));
        if self.jobs.get(&uid).is_some_and(|job| job.deleted) {
            self.unlist(uid);
        }
        let Some(mut job) = self.jobs.remove(&uid) else { return };
        if job.deleted {
            self.dismantle(&mut job);
            // It cannot be forgotten while a pod may be on its way.
            if job.runs.is_empty() {
                return;
            }
        } else if !job.unreadable {
            self.advance(&mut job);
            self.unpublished.insert(uid);
            if job.idle.is_empty() {
                self.review_parents_kept_for(uid);
            }
        }
        self.jobs.insert(uid, job);
    }

    fn advance(&mut self, job: &mut Job) {
        job.publication.touch();
        job.deal_chunks();
        for element in job.dirty_runs.clone().iter() {
            self.timers.cancel(&Subject::Run(RunId { job: job.uid, element }));
            job.with_run(element, |job, run| self.follow_pods(job, run));
        }
        self.carry_out_actions(job);
        self.enforce_deadline(job);
        self.renew_offer(job);
        while let Some(element) = job.dirty_runs.pop_first() {
            let Some(mut run) = job.runs.remove(&element) else { continue };
            // Elements may have been withdrawn from it just now.
            self.follow_chunk(job, &mut run);
            self.request_pods(job, &mut run);
            self.await_pods(&run);
            self.decide_fates(job, &run);
            self.file(job, run);
        }
        self.request_idle(job);
        self.scheduler.set_pending(job.uid, self.queue_of(job).map(|queue| job.pending_in(queue)));
    }

    /// Puts a run back, unless nothing is left of it.
    fn file(&mut self, job: &mut Job, mut run: Box<Run>) {
        let element = run.id.element;
        let spent = if run.ended { job.layout.is_array && run.is_bare() } else { run.is_bare() && !run.has_past() };
        let state = if spent { Default::default() } else { self.survey(job, &mut run) };
        if run.ended && !state.active {
            self.count_use(job, &mut run);
        }
        job.publication.has_news |= job.sets.file(element, state);
        if !spent {
            job.runs.insert(element, run);
        } else if !run.ended && job.results.of(element).is_none() && !job.is_in_chunk(element) {
            job.idle.insert(element);
        }
    }

    /// Ends a deleted job's pods, and drops every run that can have no more.
    fn dismantle(&mut self, job: &mut Job) {
        self.account_for_deleted(job);
        job.publication.forget_fates();
        self.withdraw_idle(job);
        self.scheduler.set_pending(job.uid, None);
        for (element, mut run) in std::mem::take(&mut job.runs) {
            self.withdraw(&mut run);
            self.quotas.end_turn(&job.namespace, run.id);
            for uid in run.slots.iter().filter_map(Slot::pod).chain(run.discarded.drain(..)) {
                self.detach(uid);
                if let Some(pod) = self.pods.get_mut(&uid) {
                    (pod.orphaned, pod.discarded) = (job.spare_pods, !job.spare_pods);
                    if pod.discarded {
                        pod.disposal.fate = Fate::Delete;
                    }
                }
            }
            run.slots.retain(|slot| matches!(slot.stage, Stage::Expected { .. }));
            if !run.slots.is_empty() {
                self.await_pods(&run);
                job.runs.insert(element, run);
            }
        }
        self.tally.shift(&mut job.publication.counted, None);
        self.claim_users.forget(&Subject::Job(job.uid));
        self.quotas.users.forget(&job.uid);
        self.summaries_outdated = true;
    }

    /// What the job states, and for the rest what its queue does.
    fn policy_of(&self, job: &Job) -> JobPolicy {
        let own = job.stated(|spec| Some(spec.policy.to_model())).unwrap_or_default();
        match self.queue_of(job) {
            Some(queue) => own.or(&queue.job_defaults),
            None => own,
        }
    }

    fn queue_of(&self, job: &Job) -> Option<&Queue> {
        self.scheduler.queue(job.queue.as_ref()?)
    }

    pub(super) fn is_rerunnable(&self, job: &Job) -> bool {
        self.policy_of(job).rerunnable == Some(true)
    }

    fn slot_mut(&mut self, task: TaskId) -> Option<&mut Slot> {
        self.jobs.get_mut(&task.run.job)?.runs.get_mut(&task.run.element)?.slot_mut(task.part)
    }
}
