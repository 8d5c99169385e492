//! What admission makes of each shape of pod. One dry run answers for all jobs of that shape.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, Hasher, RandomState},
    sync::Arc,
    time::Duration,
};

use indexmap::IndexSet;
use k8s_openapi::api::core::v1::Pod;
use kube::core::Status;
use serde_json::Value;

use super::{
    Controller,
    chores::{Chore, Request, request},
};
use crate::{
    api::pod::{Draft, Ending, Needs, PodSpec, WholePodMemory},
    model::{names::Namespace, queue::Queue, reason::Reason, task::TaskId, time::Time, wait::Wait},
    operator::{
        client::{Client, Failure, Path, unknown},
        outbox::Lane,
        timers::backoff,
    },
};

/// Webhooks and runtime classes change unannounced, so no pod is created on older word than this.
const FRESH_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

/// A claim on what is known of one shape. That is kept for as long as anyone holds a ticket.
#[derive(Clone)]
pub struct Ticket(Arc<Fingerprint>);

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
    /// The API server's words, and when to ask again.
    refused: Option<(Arc<str>, Time)>,
    refusals: u32,
    /// The words with which a pod was last singled out.
    singled_out_for: Option<String>,
    waiters: IndexSet<TaskId>,
}

/// Why a pod was not admitted.
pub enum Objection {
    /// It never will be.
    Invalid(String),
    /// It holds for any pod of the shape, for now.
    ToShape(String),
    /// It may rest on something that pods of one shape differ in.
    ToPod(String),
}

impl Objection {
    pub fn from_status(status: &Status) -> Self {
        // The pod's name and a quota's figures would make the same objection read differently each time.
        let message = status.message.split_once(" is forbidden: ").map_or(&*status.message, |(_, cause)| cause);
        match status.code {
            403 if message.starts_with("exceeded quota") => {
                Self::ToShape(message.split_once(", used: ").map_or(message, |(quota, _)| quota).into())
            }
            400 | 413 | 422 => Self::Invalid(status.message.clone()),
            500 => Self::ToShape(message.into()),
            _ => Self::ToPod(message.into()),
        }
    }
}

impl Admissions {
    /// With `only_for`, what is learnt is shared with no other task.
    pub fn ticket(&mut self, draft: Draft, namespace: &Namespace, queue: &Queue, only_for: Option<TaskId>) -> Ticket {
        let mut hasher = self.hasher.build_hasher();
        (namespace, &queue.name, queue.memory_limit.default, queue.memory_limit.max, only_for).hash(&mut hasher);
        draft.hash_shape(&mut hasher);
        let entry = self.by_shape.entry(Fingerprint(hasher.finish())).or_insert_with_key(|fingerprint| Entry {
            ticket: Ticket(Arc::new(*fingerprint)),
            admitted: None,
            fresh_until: Time::default(),
            refused: None,
            refusals: 0,
            singled_out_for: None,
            waiters: IndexSet::new(),
        });
        entry.ticket.clone()
    }

    /// What a pod may be created on now.
    pub fn confirmed(&self, ticket: &Ticket, now: Time) -> Option<Arc<Admitted>> {
        self.by_shape.get(&ticket.0).filter(|entry| entry.fresh_until > now)?.admitted.clone()
    }

    /// A real pod came out otherwise than the dry run said.
    pub fn doubt(&mut self, ticket: &Ticket) {
        self.by_shape.entry(*ticket.0).and_modify(|entry| entry.fresh_until = Time::default());
    }
}

impl Controller {
    /// What is known of a shape, and whether that is fresh. Stale word is renewed only when a pod is `about_to_start`.
    pub(super) fn consult_admission(
        &mut self,
        ticket: &Ticket,
        task: TaskId,
        about_to_start: bool,
    ) -> Result<(Option<Arc<Admitted>>, bool), Wait> {
        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return Ok((None, false)) };
        let fresh = entry.fresh_until > self.now;
        if let Some((message, _)) = &entry.refused {
            entry.waiters.insert(task);
            return Err(Wait::PodRefused(message.clone()));
        }
        if entry.admitted.is_none() || (!fresh && about_to_start) {
            entry.waiters.insert(task);
            let lane = if about_to_start { Lane::Dispatch } else { Lane::Routine };
            self.outbox.push(Chore::DryRun(*ticket.0), lane, self.now);
        }
        Ok((entry.admitted.clone(), fresh))
    }

    /// Asks again about refused shapes, and forgets those that nobody needs.
    pub(super) fn review_admissions(&mut self) {
        self.admissions.by_shape.retain(|fingerprint, entry| {
            if entry.refused.as_ref().is_some_and(|(_, retry)| *retry <= self.now) {
                self.outbox.push(Chore::DryRun(*fingerprint), Lane::Routine, self.now);
            }
            Arc::strong_count(&entry.ticket.0) > 1 || entry.fresh_until > self.now
        });
    }

    pub(super) fn dry_run(&mut self, fingerprint: Fingerprint) -> Option<Request> {
        let entry = self.admissions.by_shape.get_mut(&fingerprint).filter(|entry| entry.fresh_until <= self.now)?;
        if entry.refused.as_ref().is_some_and(|(_, retry)| *retry > self.now) {
            return None;
        }
        // Waiters take turns, in case the objection was to one of them after all.
        let (task, job, mut pod) = loop {
            let at = (entry.refusals as usize).checked_rem(entry.waiters.len())?;
            let task = entry.waiters[at];
            let current = self.jobs.get(&task.job).and_then(|job| {
                let plan = job.slot(task.part)?.plan.as_ref().filter(|plan| *plan.ticket.0 == fingerprint)?;
                Some((task, job, job.pod(task.part, plan)?))
            });
            match current {
                Some(current) => break current,
                None => drop(entry.waiters.swap_remove_index(at)),
            }
        };
        // Even a dry run is refused if the name is taken, as it is while an earlier pod is on its way out.
        pod["metadata"]["name"] = format!("{}-dry-run", job.pod_name(task.part)).into();
        let queue = self.queues.resolve(job.queue.as_ref()).ok()?;
        let (client, pods, ticket) =
            (self.client.clone(), Path::all::<Pod>(Some(job.namespace.as_str())), entry.ticket.clone());
        request(async move { admit(&client, &pods, pod, &queue).await }, move |controller, outcome| match outcome {
            Ok(admitted) => controller.learn(&ticket, admitted),
            Err(objection) => controller.object(&ticket, task, objection),
        })
    }

    fn learn(&mut self, ticket: &Ticket, admitted: Admitted) {
        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return };
        (entry.admitted, entry.refused, entry.fresh_until) = (Some(Arc::new(admitted)), None, self.now + FRESH_FOR);
        (entry.refusals, entry.singled_out_for) = (entry.refusals.min(8) / 2, None);
        self.dirty_jobs.extend(std::mem::take(&mut entry.waiters).into_iter().map(|task| task.job));
    }

    /// Acts on the refusal of a task's pod, in a dry run or in earnest.
    pub(super) fn object(&mut self, ticket: &Ticket, task: TaskId, objection: Objection) {
        let Some(mut job) = self.jobs.remove(&task.job) else {
            return self.ask_for(Chore::DryRun(*ticket.0), Lane::Dispatch);
        };
        // The same words for a second pod are about the shape. Singling out thousands would flood the API server.
        let mut is_news = |message: &String| {
            let entry = self.admissions.by_shape.get_mut(&ticket.0);
            entry.is_some_and(|entry| entry.singled_out_for.replace(message.clone()).as_ref() != Some(message))
        };
        let refusal = match (objection, job.slot_mut(task.part)) {
            (Objection::Invalid(problem), _) => {
                self.conclude(&mut job, Ending::new(Reason::Rejected, problem));
                self.withdraw(&mut job);
                None
            }
            (Objection::ToPod(message), Some(slot)) if !slot.singled_out && is_news(&message) => {
                (slot.singled_out, slot.plan) = (true, None);
                None
            }
            (Objection::ToPod(message) | Objection::ToShape(message), _) => Some(message),
        };
        self.jobs.insert(task.job, job);
        self.dirty_jobs.insert(task.job);

        let Some(entry) = self.admissions.by_shape.get_mut(&ticket.0) else { return };
        let Some(message) = refusal.map(Arc::from) else {
            return self.ask_for(Chore::DryRun(*ticket.0), Lane::Dispatch);
        };
        if entry.refused.as_ref().is_none_or(|(known, _)| *known != message) {
            self.dirty_jobs.extend(entry.waiters.iter().map(|task| task.job));
        }
        entry.refusals += 1;
        let pause = backoff(entry.refusals, Duration::from_millis(500), Duration::from_secs(8));
        (entry.refused, entry.fresh_until) = (Some((message, self.now + pause)), Time::default());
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
        let spec: PodSpec = match client.dry_run::<Pod>(pods, &pod).await {
            Ok(admitted) => admitted.spec().map_err(unknown)?,
            Err(Failure::Refused(status) | Failure::Broke(status)) => return Ok(Err(Objection::from_status(&status))),
            Err(failure) => return Err(failure),
        };
        return Ok(match WholePodMemory::needed_by(&spec, queue) {
            Ok(None) => Ok(Admitted { needs: spec.needs(), whole_pod_memory }),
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
