//! What the operator knows of a BatchJob. All of it can be rebuilt from the job and its pods.

use std::sync::Arc;

use super::{Controller, Subject, disposal::Fate, job_request::Plan, job_status::Publication, pods::PodEntry};
use crate::{
    api::{
        batch_job::{BatchJob, BatchJobSpec, BatchJobStatus},
        object::{Invalid, Object, time},
        pod::Ending,
    },
    model::{
        names::{HostName, Namespace, QueueName},
        reason::{Phase, Reason},
        task::{Arrival, DEFAULT_PRIORITY, Demand, JobId, Part, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::watch::Change,
};

pub struct Job {
    pub uid: Uid,
    pub namespace: Namespace,
    pub name: String,
    pub created: Time,
    pub first_version: u64,
    pub generation: Option<i64>,
    pub id: Option<JobId>,
    pub spec: Result<BatchJobSpec, Invalid>,
    /// Set once a queue has accepted it.
    pub queue: Option<QueueName>,
    /// One for each of its pods. The job ends with the first.
    pub slots: Vec<Slot>,
    /// Pods that must be gone before their names can be used again.
    pub discarded: Vec<Uid>,
    pub started: Option<Time>,
    pub verdict: Option<Verdict>,
    pub deleted: bool,
    /// It is being deleted with `--cascade=orphan`.
    pub spare_pods: bool,
    /// Its stored status makes no sense, so nobody can tell whether it has run. It is left as it is.
    pub unreadable: bool,
    pub publication: Publication,
}

/// Why a job goes no further: it has ended, or it is held.
pub struct Verdict {
    pub ending: Ending,
    pub at: Time,
    /// The generation of the spec that it was reached for.
    pub generation: Option<i64>,
}

pub struct Slot {
    pub part: Part,
    pub stage: Stage,
    pub host: Option<HostName>,
    pub plan: Option<Plan>,
    /// What it last asked of the scheduler.
    pub demand: Option<Demand>,
    pub wait: Option<Wait>,
    /// Its pod was refused for something of its own, so it shares no dry run with pods of the same shape.
    pub singled_out: bool,
    pub ran: bool,
    pub ending: Option<Ending>,
    /// The kubelet's cause, and since when.
    pub stuck: Option<(String, Time)>,
    pub turned_away: Option<TurnedAway>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Unplaced,
    /// It has its room. Once a create has been `sent`, only knowing its outcome frees that.
    Booked {
        sent: bool,
    },
    /// The watch has yet to show the pod. If the pod is not there at `check`, it is `certain`ly lost or was never made.
    Expected {
        certain: bool,
        check: Time,
    },
    Attached(Uid),
    Gone,
}

#[derive(Clone)]
pub struct TurnedAway {
    pub cause: Arc<str>,
    pub times: u32,
    pub retry: Time,
}

impl Verdict {
    pub fn phase(&self) -> Phase {
        match self.ending.reason {
            Reason::Completed => Phase::Done,
            Reason::CannotStart => Phase::Held,
            _ => Phase::Exited,
        }
    }
}

impl Slot {
    pub fn new(part: Part) -> Self {
        Self {
            part,
            stage: Stage::Unplaced,
            host: None,
            plan: None,
            demand: None,
            wait: None,
            singled_out: false,
            ran: false,
            ending: None,
            stuck: None,
            turned_away: None,
        }
    }

    pub fn pod(&self) -> Option<Uid> {
        if let Stage::Attached(uid) = self.stage { Some(uid) } else { None }
    }

    /// Whether it is certain that no pod has been made for it.
    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Unplaced | Stage::Booked { sent: false })
    }

    /// Takes in what its pod shows.
    pub fn observe(&mut self, pod: &PodEntry) {
        let progress = &pod.facts.progress;
        self.host.clone_from(&pod.facts.host);
        self.ran |= progress.started_after.is_some();
        if self.ending.is_none() && (self.ran || progress.turned_away.is_none()) {
            self.ending = progress.ending.clone().map(|ending| match ending.reason {
                Reason::Completed if pod.interrupted => Ending { exit_code: ending.exit_code, ..Ending::pod_deleted() },
                _ => ending,
            });
        }
    }
}

impl Job {
    fn new(object: &Object<BatchJob>) -> Self {
        let stored = object.status::<BatchJobStatus>().inspect_err(|error| {
            tracing::error!(namespace = %object.namespace(), job = object.name(), %error, "cannot read a job's status, so it is left alone");
        });
        let (unreadable, status) = (stored.is_err(), stored.unwrap_or_default());
        let settled = status.phase.is_some_and(|phase| phase.is_final() || phase == Phase::Held);
        let mut job = Self {
            uid: object.uid(),
            namespace: object.namespace(),
            name: object.name().into(),
            created: object.created(),
            first_version: object.version(),
            generation: object.metadata.generation,
            id: status.id,
            spec: object.spec(),
            queue: status.queue.clone(),
            slots: Vec::new(),
            discarded: Vec::new(),
            started: status.start_time.as_ref().map(time),
            verdict: settled.then(|| Verdict {
                ending: Ending {
                    reason: status.reason.unwrap_or(if status.phase == Some(Phase::Done) {
                        Reason::Completed
                    } else {
                        Reason::Error
                    }),
                    message: status.message.clone(),
                    exit_code: status.exit_code,
                },
                at: status.end_time.as_ref().map_or(object.created(), time),
                generation: status.observed_generation,
            }),
            deleted: false,
            spare_pods: false,
            unreadable,
            publication: Publication::stored(status.clone()),
        };
        job.reset_slots();
        for record in status.pods {
            let slot = job.slot_or_new(record.role);
            slot.stage = if record.reason.is_some() {
                Stage::Gone
            } else {
                Stage::Expected { certain: true, check: Time::default() }
            };
            slot.ending = record.reason.map(|reason| Ending { reason, message: None, exit_code: record.exit_code });
            (slot.host, slot.ran) = (record.host, record.started);
        }
        job
    }

    pub fn reset_slots(&mut self) {
        let has = |part: &Part| self.spec.as_ref().is_ok_and(|spec| spec.template(*part).is_some());
        self.slots = [Part::Master, Part::Main].into_iter().filter(has).map(Slot::new).collect();
    }

    pub fn task(&self, part: Part) -> TaskId {
        TaskId { job: self.uid, part }
    }

    pub fn slot(&self, part: Part) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.part == part)
    }

    pub fn slot_mut(&mut self, part: Part) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|slot| slot.part == part)
    }

    /// A job whose spec cannot be read has no slots, but may have pods.
    fn slot_or_new(&mut self, part: Part) -> &mut Slot {
        let at = self.slots.binary_search_by_key(&part, |slot| slot.part).unwrap_or_else(|at| {
            self.slots.insert(at, Slot::new(part));
            at
        });
        &mut self.slots[at]
    }

    /// The API server refuses a second pod of the same name, which is what keeps a task from running twice.
    pub fn pod_name(&self, part: Part) -> String {
        let suffix = if part == Part::Master { "-master" } else { "" };
        format!("{}-{:05x}{suffix}", self.name, self.uid.0.as_u128() >> 108)
    }

    pub fn priority(&self) -> i32 {
        self.spec.as_ref().ok().and_then(|spec| spec.priority).unwrap_or(DEFAULT_PRIORITY)
    }

    pub fn arrival(&self) -> Arrival {
        Arrival { created: self.created, id: self.id.unwrap_or_default() }
    }

    /// Whether nothing that is left of an earlier try stands in the way of a new pod.
    pub fn may_dispatch(&self) -> bool {
        self.discarded.is_empty() && !self.publication.says_held
    }

    pub fn forget_plans(&mut self) {
        self.slots.iter_mut().filter(|slot| slot.is_open()).for_each(|slot| slot.plan = None);
    }

    /// Returns whether the pod is this job's.
    pub fn adopt(&mut self, part: Part, pod: &PodEntry) -> bool {
        if pod.facts.namespace != self.namespace || pod.facts.name != self.pod_name(part) {
            return false;
        }
        // The status may lag behind the pod.
        if let Some(terms) = pod.facts.terms() {
            self.id = self.id.or(terms.id);
            self.queue.get_or_insert_with(|| terms.queue.clone());
        }
        let slot = self.slot_or_new(part);
        (slot.stage, slot.plan, slot.demand, slot.wait) = (Stage::Attached(pod.facts.uid), None, None, None);
        true
    }

    pub fn lose_pod(&mut self, pod: &PodEntry) {
        self.discarded.retain(|uid| *uid != pod.facts.uid);
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.pod() == Some(pod.facts.uid)) {
            slot.observe(pod);
            if pod.facts.progress.turned_away.is_some() && !slot.ran {
                *slot = Slot::new(slot.part);
            } else {
                slot.stage = Stage::Gone;
                slot.ending.get_or_insert_with(Ending::pod_deleted);
            }
        }
    }
}

impl Controller {
    pub(super) fn on_job(&mut self, change: Change<BatchJob>) {
        let (uid, deleted) = match change {
            Change::Applied(object) => {
                let job = self.jobs.entry(object.uid()).or_insert_with(|| {
                    let job = Box::new(Job::new(&object));
                    job.id.into_iter().for_each(|id| self.ids.note(id));
                    self.unnumbered.push_back(Subject::Job(job.uid));
                    job
                });
                let deleted = object.metadata.deletion_timestamp.is_some();
                job.spare_pods |= object.has_finalizer("orphan") && deleted;
                // Only the operator writes status, so after the first sight it knows better than the watch.
                if job.generation == object.metadata.generation && !deleted {
                    return;
                }
                (job.generation, job.spec) = (object.metadata.generation, object.spec());
                job.forget_plans();
                (job.uid, deleted)
            }
            Change::Deleted { uid, .. } => (uid, true),
        };
        if let Some(job) = self.jobs.get_mut(&uid) {
            job.deleted |= deleted;
            self.dirty_jobs.insert(uid);
        }
    }

    pub(super) fn reconcile_job(&mut self, uid: Uid) {
        self.timers.cancel(&Subject::Job(uid));
        let Some(mut job) = self.jobs.remove(&uid) else { return };
        if job.deleted {
            if self.dismantle(&mut job) {
                return;
            }
        } else if !job.unreadable {
            self.follow_pods(&mut job);
            self.request_pods(&mut job);
            if job.verdict.is_some() {
                self.wind_up(&mut job);
            }
            self.unpublished.insert(uid);
        }
        self.check_on_expected_pods(&job);
        self.jobs.insert(uid, job);
    }

    /// Ends a deleted job's pods. Returns whether the job can be forgotten: not while a pod may be on its way.
    fn dismantle(&mut self, job: &mut Job) -> bool {
        self.withdraw(job);
        let attached: Vec<_> = job.slots.iter().filter_map(Slot::pod).collect();
        job.slots.retain(|slot| matches!(slot.stage, Stage::Expected { .. }));
        for uid in attached.into_iter().chain(job.discarded.drain(..)) {
            self.detach(uid);
            if let Some(pod) = self.pods.get_mut(&uid) {
                (pod.orphaned, pod.discarded) = (job.spare_pods, !job.spare_pods);
                if pod.discarded {
                    pod.disposal.fate = Fate::Delete;
                }
            }
        }
        self.tally.shift(&mut job.publication.counted, None);
        self.namespaces.claim_users.forget(&Subject::Job(job.uid));
        self.summaries_outdated = true;
        job.slots.is_empty()
    }
}
