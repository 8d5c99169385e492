//! What admission makes of each shape of pod. One dry run answers for all jobs of that shape.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    mem::take,
    sync::Arc,
    time::Duration,
};

use indexmap::IndexSet;
use k8s_openapi::api::core::v1::Pod;
use serde_json::Value;

use super::{
    Controller,
    chores::{Chore, Request, request},
    job::Job,
    refusal::{Objection, Refusal},
};
use crate::{
    api::pod::{Needs, PodSpec, WholePodMemory, shared_identity},
    model::{
        queue::Queue,
        task::{Part, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::{
        client::{Client, Failure, Path, unknown},
        outbox::Lane,
    },
};

/// Webhooks and runtime classes change unannounced, so no pod is created on older word than this.
const FRESH_FOR: Duration = Duration::from_mins(1);
const MOST_SINGLED_OUT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

/// A claim on what is known of one shape. That is kept for as long as anyone holds a ticket.
#[derive(Clone, PartialEq)]
pub struct Ticket(Arc<Fingerprint>, Arc<Needs>);

impl Ticket {
    /// Stands in until a dry run has told what the pod becomes, so that its job keeps its turn meanwhile.
    pub fn predicted(&self) -> &Needs {
        &self.1
    }
}

/// A job's pod, or any other made from the same template.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Applicant {
    pub job: Uid,
    pub part: Part,
}

impl From<TaskId> for Applicant {
    fn from(task: TaskId) -> Self {
        Self { job: task.run.job, part: task.part }
    }
}

pub struct Admitted {
    pub needs: Needs,
    pub whole_pod_memory: Option<WholePodMemory>,
}

#[derive(Default)]
pub struct Admissions {
    hasher: RandomState,
    by_shape: HashMap<Fingerprint, Entry>,
}

struct Entry {
    ticket: Ticket,
    admitted: Option<Arc<Admitted>>,
    fresh_until: Time,
    refused: Option<Refusal>,
    refusals: u32,
    /// The words with which pods have been singled out since one last passed.
    singled_out_for: Vec<String>,
    waiters: IndexSet<Applicant>,
}

impl Entry {
    /// The same words for a second pod are about the shape, and so are many refusals in a row, which may differ only
    /// in the pod's name. Singling out thousands would flood the API server.
    fn may_single_out(&mut self, message: &String) -> bool {
        let may = self.singled_out_for.len() < MOST_SINGLED_OUT && !self.singled_out_for.contains(message);
        self.singled_out_for.extend(may.then(|| message.clone()));
        may
    }
}

impl Admissions {
    /// What is learnt for a job that is singled out is shared with no other.
    pub fn ticket(&mut self, shape: &str, predicted: Needs, job: &Job, queue: &Queue) -> Ticket {
        // The API server writes a pod's own labels into its matchLabelKeys.
        let only_for = (job.is_singled_out() || predicted.shape.constraints.has_pod_rules()).then_some(job.uid);
        let kind = (shape, &job.namespace, &queue.name, queue.memory_limit.default, queue.memory_limit.max, only_for);
        let entry =
            self.by_shape.entry(Fingerprint(self.hasher.hash_one(kind))).or_insert_with_key(|fingerprint| Entry {
                ticket: Ticket(Arc::new(*fingerprint), Arc::new(predicted)),
                admitted: None,
                fresh_until: Time::default(),
                refused: None,
                refusals: 0,
                singled_out_for: Vec::new(),
                waiters: IndexSet::new(),
            });
        entry.ticket.clone()
    }

    /// What a pod may be created on now.
    pub fn confirmed(&self, ticket: &Ticket, now: Time) -> Option<Arc<Admitted>> {
        self.by_shape.get(&ticket.0).filter(|entry| entry.fresh_until > now)?.admitted.clone()
    }

    /// Whether the latest word is that such a pod is valid. A quota is looked at last.
    pub fn is_valid(&self, ticket: &Ticket) -> bool {
        let entry = self.by_shape.get(&ticket.0);
        entry.is_some_and(|entry| entry.refused.as_ref().map_or(entry.admitted.is_some(), |it| it.is_for_quota))
    }

    /// A real pod came out otherwise than the dry run said.
    pub fn doubt(&mut self, ticket: &Ticket) {
        self.by_shape.entry(*ticket.0).and_modify(|entry| entry.fresh_until = Time::default());
    }
}

impl Controller {
    /// What is known of a shape, and whether that is fresh.
    pub(super) fn consult_admission(
        &mut self,
        ticket: &Ticket,
        applicant: Applicant,
    ) -> Result<(Option<Arc<Admitted>>, bool), Wait> {
        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return Ok((None, false)) };
        if let Some(Refusal { message, .. }) = &entry.refused {
            entry.waiters.insert(applicant);
            return Err(Wait::PodRefused(message.clone()));
        }
        if entry.admitted.is_none() {
            entry.waiters.insert(applicant);
            self.outbox.push(Chore::DryRun(*ticket.0), Lane::Routine, self.now);
        }
        Ok((entry.admitted.clone(), entry.fresh_until > self.now))
    }

    /// Stale word is renewed only when a pod is about to start.
    pub(super) fn renew_admission(&mut self, ticket: &Ticket, applicant: Applicant) {
        if let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0).filter(|entry| entry.fresh_until <= self.now) {
            entry.waiters.insert(applicant);
            self.outbox.push(Chore::DryRun(*ticket.0), Lane::Dispatch, self.now);
        }
    }

    /// Asks again about refused shapes, and forgets those that nobody needs.
    pub(super) fn review_admissions(&mut self) {
        let changed = take(&mut self.quotas.changed);
        self.admissions.by_shape.retain(|fingerprint, entry| {
            if let Some(refusal) = &mut entry.refused {
                let shape = &entry.admitted.as_ref().map_or(entry.ticket.predicted(), |it| &it.needs).shape;
                let namespace = &shape.identity.namespace;
                if changed.contains(namespace) && self.quotas.check(namespace, &shape.requests, 1).is_ok() {
                    refusal.quota_has_room(entry.waiters.len());
                }
                if refusal.is_due(self.now) {
                    self.outbox.push(Chore::DryRun(*fingerprint), Lane::Routine, self.now);
                }
            }
            Arc::strong_count(&entry.ticket.0) > 1 || entry.fresh_until > self.now
        });
    }

    pub(super) fn dry_run(&mut self, fingerprint: Fingerprint) -> Option<Request> {
        let entry = self.admissions.by_shape.get_mut(&fingerprint).filter(|entry| entry.fresh_until <= self.now)?;
        if entry.refused.as_ref().is_some_and(|refusal| !refusal.is_due(self.now)) {
            return None;
        }
        // Waiters take turns, in case the objection was to one of them after all.
        let (applicant, job, pod) = loop {
            let at = (entry.refusals as usize).checked_rem(entry.waiters.len())?;
            let applicant = entry.waiters[at];
            let job = self.jobs.get(&applicant.job).filter(|job| !job.deleted);
            match job.and_then(|job| Some((applicant, job, job.sample_pod(applicant.part, &entry.ticket)?))) {
                Some(current) => break current,
                None => drop(entry.waiters.swap_remove_index(at)),
            }
        };
        let queue = self.queues.resolve(job.queue.as_ref()).ok()?;
        let (client, pods, ticket) =
            (self.client.clone(), Path::all::<Pod>(Some(job.namespace.as_str())), entry.ticket.clone());
        request(async move { admit(&client, &pods, pod, &queue).await }, move |controller, outcome| match outcome {
            Ok(admitted) => controller.learn(&ticket, admitted),
            Err(objection) => controller.object(&ticket, applicant, objection),
        })
    }

    fn learn(&mut self, ticket: &Ticket, admitted: Admitted) {
        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return };
        (entry.admitted, entry.refused, entry.fresh_until) = (Some(Arc::new(admitted)), None, self.now + FRESH_FOR);
        (entry.refusals, entry.singled_out_for) = (entry.refusals.min(8) / 2, Vec::new());
        self.dirty_jobs.extend(take(&mut entry.waiters).into_iter().map(|waiter| waiter.job));
    }

    /// Acts on the refusal of a pod, in a dry run or in earnest.
    pub(super) fn object(&mut self, ticket: &Ticket, applicant: Applicant, objection: Objection) {
        let Some(job) = self.jobs.get_mut(&applicant.job) else {
            return self.ask_for(Chore::DryRun(*ticket.0), Lane::Dispatch);
        };
        let mut is_news = |message: &String| {
            self.admissions.by_shape.get_mut(&ticket.0).is_some_and(|entry| entry.may_single_out(message))
        };
        let is_for_quota = objection.is_for_quota();
        let refusal = match objection {
            Objection::Invalid(problem) if !job.was_admitted => {
                self.reject(applicant.job, problem);
                None
            }
            Objection::Hopeless(problem) => {
                self.reject(applicant.job, problem);
                None
            }
            Objection::ToPod(message) | Objection::Invalid(message) if !job.is_singled_out() && is_news(&message) => {
                job.single_out();
                None
            }
            Objection::ToPod(message)
            | Objection::Invalid(message)
            | Objection::ToShape(message)
            | Objection::OverQuota(message) => Some(message),
        };
        self.dirty_jobs.insert(applicant.job);

        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return };
        let Some(message) = refusal.map(Arc::from) else {
            return self.ask_for(Chore::DryRun(*ticket.0), Lane::Dispatch);
        };
        if entry.refused.as_ref().is_none_or(|known| known.message != message) {
            self.dirty_jobs.extend(entry.waiters.iter().map(|waiter| waiter.job));
        }
        entry.refusals += 1;
        entry.refused = Some(Refusal::new(message, is_for_quota, entry.refusals, self.now));
        entry.fresh_until = Time::default();
    }
}

async fn admit(
    client: &Client,
    pods: &Path,
    mut pod: Value,
    queue: &Queue,
) -> Result<Result<Admitted, Objection>, Failure> {
    let mut whole_pod_memory = None;
    loop {
        let (spec, identity): (PodSpec, _) = match client.dry_run::<Pod>(pods, &pod).await {
            Ok(admitted) => (admitted.spec().map_err(unknown)?, shared_identity(&admitted)),
            Err(Failure::Refused(status) | Failure::Broke(status)) => return Ok(Err(Objection::from_status(&status))),
            Err(failure) => return Err(failure),
        };
        return Ok(match WholePodMemory::needed_by(&spec, queue) {
            Ok(None) => Ok(Admitted { needs: spec.needs(identity, None), whole_pod_memory }),
            Ok(Some(limit)) if whole_pod_memory.is_none() => {
                limit.apply(&mut pod);
                whole_pod_memory = Some(limit);
                continue;
            }
            Ok(Some(_)) => Err(Objection::Invalid(
                "this cluster has no pod-level limits: set resources.limits.memory on every container".into(),
            )),
            Err(excess) => Err(Objection::Invalid(format!("after admission, {excess}"))),
        });
    }
}
