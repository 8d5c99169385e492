//! Every pod in the cluster: whose it is, and the room that it holds.

use k8s_openapi::api::core::v1::Pod;

use super::{
    Controller, Subject,
    binding::Unbound,
    disposal::{Disposal, Fate},
    tally::Standing,
};
use crate::{
    api::{object::time, pod::PodFacts, scalars::stated},
    model::{
        names::QueueName,
        reason::Phase,
        task::{Charge, Occupant, Part, TaskId, Uid},
        time::Time,
    },
    operator::{client::Path, scrape::Scraper, watch::Change},
};

pub struct PodEntry {
    pub facts: PodFacts,
    pub version: u64,
    /// The task of a BatchJob that it carries out. Any other pod is a task in its own right.
    pub task: Option<TaskId>,
    /// Set while it waits for Sluice to bind it.
    pub unbound: Option<Unbound>,
    /// When its first container started, by the cluster's clock.
    pub started: Option<Time>,
    /// Whether it was seen being deleted while it still ran. It may then exit with 0, though it did not finish.
    pub interrupted: bool,
    /// Its job has no more use for it, and may want the name for another.
    pub discarded: bool,
    /// Its job was deleted with `--cascade=orphan`.
    pub orphaned: bool,
    /// What its latest event says hinders it.
    pub warning: Option<String>,
    pub next_event_check: Option<Time>,
    pub disposal: Disposal,
    counted: Option<Standing>,
}

impl PodEntry {
    pub fn task_id(&self) -> TaskId {
        self.task.unwrap_or(TaskId { job: self.facts.uid, part: Part::Main })
    }

    pub fn path(&self) -> Path {
        Path::of::<Pod>(Some(self.facts.namespace.as_str()), &self.facts.name)
    }

    /// The task that its owner and annotation say it was created for.
    pub fn claimed_task(&self) -> Option<TaskId> {
        Some(TaskId { job: self.facts.batch.as_ref()?.job?, part: self.facts.terms()?.part? })
    }
}

impl Controller {
    pub(super) fn on_pod(&mut self, change: Change<Pod>) {
        match change {
            Change::Applied(pod) => match PodFacts::new(&pod) {
                Ok(facts) => self.apply_pod(facts, pod.version()),
                Err(error) => {
                    tracing::warn!(namespace = %pod.namespace(), pod = pod.name(), %error, "cannot read a pod")
                }
            },
            Change::Deleted { uid, .. } => self.remove_pod(uid),
        }
    }

    fn apply_pod(&mut self, facts: PodFacts, version: u64) {
        let (uid, now) = (facts.uid, self.now);
        self.follow_agent(&facts);
        let seen_before = self.pods.contains_key(&uid);
        let pod = self.pods.entry(uid).or_insert_with(|| {
            Box::new(PodEntry {
                facts: facts.clone(),
                version,
                task: None,
                unbound: None,
                started: None,
                interrupted: false,
                discarded: false,
                orphaned: false,
                warning: None,
                next_event_check: None,
                disposal: Disposal::default(),
                counted: None,
            })
        });
        pod.version = version;
        if seen_before && pod.facts == facts {
            return;
        }
        if let (None, Some(delay)) = (pod.started, facts.progress.started_after) {
            let bound = facts.terms().and_then(|terms| terms.bound.as_ref()).map_or(facts.created, time);
            pod.started = Some(if seen_before { now } else { now.min(bound + delay) });
        }
        pod.interrupted |= facts.deleting && !facts.progress.over;
        if facts.batch.is_none() || facts.host.is_some() || facts.deleting || facts.progress.over {
            pod.unbound = None;
        } else if pod.unbound.is_none() {
            pod.unbound = Some(Unbound::new(&facts));
            self.unnumbered.push_back(Subject::Pod(uid));
        }
        pod.facts = facts;
        self.dirty_pods.insert(uid);
    }

    fn remove_pod(&mut self, uid: Uid) {
        // Its last state may hold a result that its job has not seen.
        if self.unsynced_watches == 0 && self.dirty_pods.contains(&uid) {
            self.reconcile_pod(uid);
        }
        let Some(mut pod) = self.pods.remove(&uid) else { return };
        self.scheduler.release(pod.task_id());
        self.tally.shift(&mut pod.counted, None);
        self.scrapers.remove(&uid);
        self.timers.cancel(&Subject::Pod(uid));
        self.namespaces.claim_users.forget(&Subject::Pod(uid));
        self.summaries_outdated = true;
        if let Some(job) = pod.task.or(pod.claimed_task()).and_then(|task| self.jobs.get_mut(&task.job)) {
            job.lose_pod(&pod);
            self.dirty_jobs.insert(job.uid);
        }
    }

    fn follow_agent(&mut self, pod: &PodFacts) {
        let ours = pod.namespace.as_str() == self.client.namespace() && !pod.progress.over;
        match pod.agent.filter(|_| ours).zip(pod.host.clone()) {
            Some((address, _)) if self.scrapers.get(&pod.uid).is_some_and(|scraper| scraper.address == address) => {}
            Some((address, host)) => {
                self.unheard.extend((self.unsynced_watches > 0).then(|| host.clone()));
                self.scrapers
                    .insert(pod.uid, Scraper::start(host, address, self.settings.load_interval, self.handle.clone()));
            }
            None => drop(self.scrapers.remove(&pod.uid)),
        }
    }

    pub(super) fn reconcile_pod(&mut self, uid: Uid) {
        self.timers.cancel(&Subject::Pod(uid));
        let Some(mut pod) = self.pods.remove(&uid) else { return };
        self.attach(&mut pod);
        if pod.discarded || pod.disposal.fate == Fate::Delete {
            pod.unbound = None;
        }
        let queue = if pod.unbound.is_some() { self.request_binding(&mut pod) } else { self.book_room(&pod) };
        match pod.task {
            Some(task) => drop(self.dirty_jobs.insert(task.job)),
            None => self.govern_lone_pod(&mut pod),
        }
        self.pursue_fate(&mut pod);
        self.count_pod(&mut pod, queue);
        self.pods.insert(uid, pod);
    }

    /// Gives a pod to the job that it was created for.
    fn attach(&mut self, pod: &mut PodEntry) {
        let Some(task) = pod.claimed_task().filter(|_| pod.task.is_none() && !pod.discarded) else { return };
        pod.orphaned |= self.jobs.get(&task.job).is_some_and(|job| job.spare_pods);
        match self.jobs.get_mut(&task.job).filter(|job| !job.deleted) {
            Some(job) => {
                if job.adopt(task.part, pod) {
                    job.id.into_iter().for_each(|id| self.ids.note(id));
                    self.scheduler.release(pod.task_id());
                    pod.task = Some(task);
                }
            }
            None if pod.orphaned => {}
            None => pod.disposal.fate = Fate::Delete,
        }
    }

    /// Takes a pod from its job. It goes on holding its room, under its own name.
    pub(super) fn detach(&mut self, uid: Uid) {
        let Some(pod) = self.pods.get_mut(&uid) else { return };
        if let Some(task) = pod.task.take() {
            self.scheduler.release(task);
        }
        pod.discarded = true;
        self.dirty_pods.insert(uid);
    }

    /// Returns the queue that it is charged to.
    fn book_room(&mut self, pod: &PodEntry) -> Option<QueueName> {
        let facts = &pod.facts;
        let Some(host) = facts.host.clone().filter(|_| !facts.progress.over) else {
            self.scheduler.release(pod.task_id());
            return None;
        };
        let mut requests = facts.requests.clone();
        let charge = facts.batch.as_ref().and_then(|batch| match &batch.terms {
            Some(terms) => {
                requests.raise_to(&stated(&terms.defaults).into_iter().collect());
                Some(terms.charge())
            }
            // It was created with a node of its own, and so never waited.
            None => self
                .queues
                .resolve(facts.queue.as_ref())
                .ok()
                .map(|queue| Charge { queue: queue.name.clone(), master: batch.master }),
        });
        let queue = charge.as_ref().map(|charge| charge.queue.clone());
        self.scheduler.occupy(pod.task_id(), Occupant { host, requests, ports: facts.ports.clone(), charge });
        queue
    }

    /// Does for a pod without a job what a job does for its own: it enforces the run limit, and lets go of the pod.
    fn govern_lone_pod(&mut self, pod: &mut PodEntry) {
        if pod.discarded || pod.facts.batch.is_none() {
            return;
        }
        let limit = pod.facts.terms().and_then(|terms| terms.run_limit).filter(|_| !pod.facts.progress.over);
        let deadline = pod.started.zip(limit).map(|(started, limit)| started + limit.0);
        deadline
            .filter(|deadline| *deadline > self.now)
            .into_iter()
            .for_each(|at| self.timers.set(Subject::Pod(pod.facts.uid), at));
        if pod.disposal.fate != Fate::Delete {
            pod.disposal.fate =
                if deadline.is_some_and(|deadline| deadline <= self.now) { Fate::Stop } else { Fate::Release };
        }
    }

    pub(super) fn count_pod(&mut self, pod: &mut PodEntry, queue: Option<QueueName>) {
        let standing = match &pod.unbound {
            _ if pod.task.is_some() || pod.discarded => None,
            Some(unbound) => {
                Some(Standing { queue, phase: Phase::Pending, reason: unbound.wait.as_ref().map(|wait| wait.reason()) })
            }
            None => queue.map(|queue| Standing { queue: Some(queue), phase: Phase::Running, reason: None }),
        };
        self.tally.shift(&mut pod.counted, standing);
        self.summaries_outdated = true;
    }
}
