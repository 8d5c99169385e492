//! Every pod in the cluster: whose it is, and the room that it holds.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::core::v1::Pod;

use super::{
    Controller, Subject,
    binding::Unbound,
    disposal::{Disposal, Fate},
    guest_gangs::GangName,
    preemption::Preemption,
    suspension::Suspension,
};
use crate::{
    api::{keys::JOB_LABEL, pod::PodFacts, scalars::stated},
    model::{
        elements::Element,
        reason::Phase,
        task::{Charge, Occupant, RequestId, RunId, TaskId, Uid},
        time::Time,
    },
    operator::{client::Path, tally::Standing, watch::Change},
};

pub struct PodEntry {
    pub facts: PodFacts,
    pub version: u64,
    /// The task of a BatchJob that it carries out. Any other pod is a task in its own right.
    pub task: Option<TaskId>,
    /// Outlasts `task`, since its job must hear of its end even if its owner has been struck out.
    adopted_for: Option<TaskId>,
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
    /// Its host has been silent for so long that it counts as lost.
    pub stranded: bool,
    pub gang: Option<GangName>,
    pub suspension: Suspension,
    pub preemption: Preemption,
    pub disposal: Disposal,
    counted: Option<Standing>,
}

impl PodEntry {
    pub fn task_id(&self) -> TaskId {
        self.task.unwrap_or(TaskId::lone(self.facts.uid))
    }

    pub fn path(&self) -> Path {
        Path::of::<Pod>(Some(self.facts.namespace.as_str()), &self.facts.name)
    }

    /// The task that its owner and annotation say, or once said, that it was created for.
    fn claimed_task(&self) -> Option<TaskId> {
        self.adopted_for.or_else(|| {
            let (job, terms) = (self.facts.batch.as_ref()?.job?, self.facts.terms()?);
            Some(TaskId { run: RunId { job, element: Element(terms.position) }, part: terms.part? })
        })
    }

    /// Its run limit, and when that is reached. `None` while it is suspended.
    pub fn run_limit_from(&self, started: Time) -> Option<(Duration, Time)> {
        let times = self.facts.terms()?.times;
        let limit = times.soft_limit.filter(|_| self.preemption.out_of_time).or(times.run_limit)?.0;
        Some((limit, started + limit + self.facts.batch.as_ref()?.pauses.total()?))
    }
}

impl Controller {
    pub(super) fn on_pod(&mut self, change: Change<Pod>) {
        if self.on_stand_in(&change) {
            return;
        }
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
        if !self.job_label_matters && facts.shape.constraints.selects_on(JOB_LABEL) {
            self.job_label_matters = true;
            self.reconsider_waiting(|_| true);
        }
        let seen_before = self.pods.contains_key(&uid);
        let pod = self.pods.entry(uid).or_insert_with(|| {
            Box::new(PodEntry {
                facts: facts.clone(),
                version,
                task: None,
                adopted_for: None,
                unbound: None,
                started: None,
                interrupted: false,
                discarded: false,
                orphaned: false,
                warning: None,
                next_event_check: None,
                stranded: false,
                gang: None,
                suspension: Suspension::stored(&facts),
                preemption: Preemption::stored(&facts),
                disposal: Disposal::default(),
                counted: None,
            })
        });
        pod.version = version;
        if let Some(order) = pod.preemption.order.as_ref().filter(|_| !seen_before) {
            self.scheduler.restore_claim(order.by);
            // It may have been stopped, and have exited with 0, while no operator looked on.
            pod.interrupted = facts.deleting;
        }
        if seen_before && pod.facts == facts {
            return;
        }
        if let (None, Some(delay)) = (pod.started, facts.progress.started_after) {
            pod.started = Some(if seen_before { now } else { now.min(facts.bound() + delay) });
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
        self.scheduler.withdraw(RequestId::Task(TaskId::lone(uid)));
        self.scheduler.release(pod.task_id());
        self.tally.shift(&mut pod.counted, None);
        self.set_gang(&mut pod, None);
        self.forget_agent(uid);
        self.timers.cancel(&Subject::Pod(uid));
        self.claim_users.forget(&Subject::Pod(uid));
        self.summaries_outdated = true;
        if let Some(task) = pod.claimed_task()
            && let Some(job) = self.jobs.get_mut(&task.run.job)
        {
            job.lose_pod(task, &pod, self.now);
            self.mark(Subject::Run(task.run));
        }
    }

    pub(super) fn reconcile_pod(&mut self, uid: Uid) {
        self.timers.cancel(&Subject::Pod(uid));
        let Some(mut pod) = self.pods.remove(&uid) else { return };
        self.attach(&mut pod);
        if pod.discarded || pod.disposal.fate == Fate::Delete {
            pod.unbound = None;
        }
        if let Some((_, retry)) = pod.unbound.iter().flat_map(|unbound| &unbound.refused).find(|(_, at)| *at > self.now)
        {
            self.timers.set(Subject::Pod(uid), *retry);
        }
        pod.stranded = self.is_stranded(&pod.facts);
        if pod.task.is_none() {
            self.govern_lone_pod(&mut pod);
        }
        if pod.unbound.is_none() {
            self.book_room(&pod);
        }
        if let Some(task) = pod.claimed_task().filter(|_| pod.task.is_some() || pod.discarded) {
            self.mark(Subject::Run(task.run));
        }
        self.pursue_fate(&mut pod);
        self.pursue_eviction(&pod);
        self.pursue_suspension(&mut pod);
        let is_guest = pod.guest().is_some();
        self.pods.insert(uid, pod);
        if is_guest {
            self.attend(uid);
        }
        self.count_pod(uid);
    }

    /// Those of the pods that hold room, or may come to.
    pub(super) fn live_pods(&self, uids: impl Iterator<Item = Uid>) -> impl Iterator<Item = &PodEntry> {
        uids.filter_map(|uid| self.pods.get(&uid)).map(|pod| &**pod).filter(|pod| !pod.facts.progress.over)
    }

    pub(super) fn pods_of_run(&self, run: RunId) -> Vec<Uid> {
        self.jobs.get(&run.job).map_or(vec![run.job], |job| job.pods_of(run.element).collect())
    }

    /// Gives a pod to the job that it was created for.
    fn attach(&mut self, pod: &mut PodEntry) {
        let Some(task) = pod.claimed_task().filter(|_| pod.task.is_none() && !pod.discarded) else { return };
        pod.orphaned |= self.jobs.get(&task.run.job).is_some_and(|job| job.spare_pods);
        let Some(job) = self.jobs.get_mut(&task.run.job).filter(|job| !job.deleted) else {
            if !pod.orphaned {
                pod.disposal.fate = Fate::Delete;
            }
            return;
        };
        if !job.adopt(task, pod) {
            return;
        }
        pod.adopted_for = Some(task);
        job.id.into_iter().for_each(|id| self.ids.note(id));
        if !pod.discarded {
            self.scheduler.release(pod.task_id());
            pod.task = Some(task);
        } else if !job.has_room_for(task) {
            self.scheduler.release(task);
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

    fn book_room(&mut self, pod: &PodEntry) {
        let facts = &pod.facts;
        self.scheduler.withdraw(RequestId::Task(TaskId::lone(facts.uid)));
        let Some(host) = facts.host.clone().filter(|_| !facts.progress.over) else {
            return self.scheduler.release(pod.task_id());
        };
        let mut shape = facts.shape.clone();
        if let Some(terms) = facts.terms().filter(|terms| !terms.defaults.is_empty()) {
            Arc::make_mut(&mut shape).requests.raise_to(&stated(&terms.defaults).into_iter().collect());
        }
        let (charge, activity, tenure) = (self.charge(facts), self.activity(pod), self.tenure(pod));
        self.scheduler.occupy(pod.task_id(), Occupant { host, shape, charge, activity, tenure });
    }

    fn charge(&self, pod: &PodFacts) -> Option<Charge> {
        let batch = pod.batch.as_ref()?;
        batch.terms.as_ref().map(|terms| terms.charge()).or_else(|| {
            // It was created with a node of its own, and so never waited.
            let queue = self.queues.resolve(pod.queue.as_ref()).ok()?;
            let (worker, exclusive, licences) = Default::default();
            Some(Charge {
                queue: queue.name.clone(),
                master: batch.master,
                worker,
                exclusive,
                payer: pod.own_payer(),
                licences,
            })
        })
    }

    /// Does for a pod without a job what a job does for its own: it enforces the run limit, and lets go of the pod.
    fn govern_lone_pod(&mut self, pod: &mut PodEntry) {
        let Some(batch) = pod.facts.batch.as_ref().filter(|_| !pod.discarded) else { return };
        let is_member = !pod.facts.progress.over && !pod.facts.deleting;
        let gang =
            batch.gang.as_ref().filter(|_| is_member).map(|gang| (pod.facts.namespace.clone(), gang.name.clone()));
        self.set_gang(pod, gang);
        pod.suspension.by_user = false;

        let end = pod.started.filter(|_| !pod.facts.progress.over).and_then(|started| pod.run_limit_from(started));
        let fate = match end {
            Some((_, end)) if end <= self.now => Fate::Stop,
            Some((_, end)) => {
                self.timers.set(Subject::Pod(pod.facts.uid), end);
                Fate::Release
            }
            None => Fate::Release,
        };
        if pod.disposal.fate != Fate::Delete {
            pod.disposal.fate = fate;
        }
    }

    pub(super) fn count_pod(&mut self, uid: Uid) {
        let Some(pod) = self.pods.get(&uid) else { return };
        let standing = match pod.guest() {
            _ if pod.task.is_some() || pod.discarded || pod.facts.progress.over => None,
            Some(guest) => Some((guest.queue.clone(), Phase::Pending, guest.wait.as_ref().map(|wait| wait.reason()))),
            None => {
                let phase = if self.is_frozen(pod) { Phase::Suspended } else { Phase::Running };
                pod.facts.host.as_ref().and(self.charge(&pod.facts)).map(|charge| (Some(charge.queue), phase, None))
            }
        };
        let standing =
            standing.map(|(queue, phase, reason)| Standing { queue, phase, reason, overdue: Default::default() });
        self.pods.entry(uid).and_modify(|pod| self.tally.shift(&mut pod.counted, standing));
        self.summaries_outdated = true;
    }
}
