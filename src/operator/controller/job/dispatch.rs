//! Creating a job's pods. A booking is freed only when it is known that no pod came of it.
//!
//! A pod is created already bound, unless it is one of a gang. Those are bound once all of them exist.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::core::v1::{self as core, Pod};
use serde_json::{Value, json};

use super::{
    Job,
    run::{Run, Slot, Stage},
};
use crate::{
    api::{
        keys::{CHARGE_ANNOTATION, RESULT_FINALIZER},
        object::Object,
        pod::{Ending, PodFacts, Terms, assign_chunk},
        profile::{literal, mount_secret},
    },
    model::{
        elements::Element,
        task::{Activity, Charge, Demand, Occupant, Part, RunId, TaskId, Uid},
        tenure::Tenure,
        time::Time,
        wait::Wait,
    },
    operator::{
        client::{Failure, Path},
        controller::{
            Controller, Subject,
            admission::{Applicant, Ticket},
            chores::{Chore, Request, request},
            refusal::Objection,
        },
        outbox::Lane,
    },
};

/// How long the watch may take to show a new pod before the API server is asked.
const WATCH_LAG: Duration = Duration::from_secs(10);
/// How long a write that failed inside the server may still take to land.
const LATE_WRITE: Duration = Duration::from_secs(1);
const RETRY_SERVICE_AFTER: Duration = Duration::from_secs(5);
const RETRY_TURN_AFTER: Duration = Duration::from_millis(100);

/// The Service that gives a job's pods their names.
#[derive(Default)]
pub enum Service {
    #[default]
    Unknown,
    Exists,
    /// The API server's words, and when to ask again.
    Refused(Arc<str>, Time),
}

impl Job {
    /// A pod for a dry run, if that part's plan still has the ticket.
    pub fn sample_pod(&self, part: Part, ticket: &Ticket) -> Option<Value> {
        let (master, worker, exclusive, licences) = Default::default();
        let charge =
            Charge { queue: self.queue.clone()?, master, worker, exclusive, payer: self.payer(None), licences };
        let mut pod = self.plan(part).filter(|plan| plan.ticket == *ticket).and(self.pod(Element(0), part, charge))?;
        // Even a dry run is refused if the name is taken.
        pod["metadata"]["name"] = format!("{}-dry-run", self.layout.pod_name(Element(0), part)).into();
        Some(pod)
    }

    /// Without a host.
    fn pod(&self, element: Element, part: Part, charge: Charge) -> Option<Value> {
        let (plan, chunk) = (self.plan(part)?, self.chunk(element));
        let terms = Terms {
            id: self.id,
            part: Some(part),
            position: element.0,
            attempt: self.tries(element).attempt,
            ..Terms::new(charge, if chunk.is_some() { plan.times.of_chunk() } else { plan.times })
        };
        let (mut pod, spec) = (plan.invocations.put_into(&plan.shape)?, self.spec.as_ref().ok()?);
        let name = literal(spec.display_name.as_deref().unwrap_or(&self.name));
        let variables =
            vec![("LSB_JOBID", self.id?.to_string()), ("LSB_JOBNAME", name), ("LSB_QUEUE", terms.queue.to_string())];
        if spec.private_digest.is_some() {
            mount_secret(&mut pod, self.uid);
        }
        if let Some(chunk) = chunk {
            let (array, run) = (&self.layout.array, RunId { job: self.uid, element });
            assign_chunk(&mut pod, run, array.show(&chunk.members), array.show(&chunk.withdrawn), plan.times);
        }
        self.layout.identify(&mut pod, element, part, variables);
        pod["metadata"]["finalizers"] = json!([RESULT_FINALIZER]);
        pod["metadata"]["annotations"][CHARGE_ANNOTATION] = terms.annotation().into();
        Some(pod)
    }

    /// Whether nothing that is left of an earlier try stands in the way of a new pod.
    fn may_dispatch(&self, run: &Run) -> bool {
        run.discarded.is_empty() && self.publication.allows_dispatch(run.after)
    }
}

impl Controller {
    /// Creates or binds the pods of the slots that are `ready`.
    pub(super) fn dispatch(&mut self, job: &Job, run: &Run, ready: &[usize]) -> Result<(), Wait> {
        let (open, made): (Vec<_>, Vec<_>) =
            ready.iter().map(|at| &run.slots[*at]).partition(|slot| slot.stage == Stage::Open);
        let waits = |slot: &&Slot| self.may_unbook(slot) || slot.is_being_made();
        if !job.layout.is_gang() || run.slots.iter().filter(waits).count() == made.len() {
            for slot in made {
                self.bind_slot(slot);
            }
        }
        if open.is_empty() || !job.may_dispatch(run) || !self.provide_service(job, run)? {
            return Ok(());
        }
        if job.offer.iter().flatten().any(|offer| !offer.confirmed) {
            for plan in &job.plans {
                self.renew_admission(&plan.ticket, Applicant { job: job.uid, part: plan.part });
            }
        } else if job.layout.is_gang() && !self.quotas.take_turn(&job.namespace, run.id) {
            self.timers.set(Subject::Run(run.id), self.now + RETRY_TURN_AFTER);
        } else {
            open.iter().for_each(|slot| self.ask_for(Chore::CreatePod(run.task(slot.part)), Lane::Dispatch));
        }
        Ok(())
    }

    fn bind_slot(&mut self, slot: &Slot) -> Option<()> {
        let (uid, demand) = (slot.pod()?, slot.demand.clone()?);
        let &Terms { id, part, position, attempt, times, .. } = self.pods.get(&uid)?.facts.terms()?;
        let terms = Terms { id, part, position, attempt, ..Terms::new(demand.charge(0), times) };
        self.bind(uid, slot.host.clone()?, demand, terms);
        Some(())
    }

    /// Returns whether pods may be made. One that started before its Service would cache the failed lookup of a name.
    fn provide_service(&mut self, job: &Job, run: &Run) -> Result<bool, Wait> {
        self.check_service(job, Subject::Run(run.id))?;
        let is_missing = job.layout.needs_service() && !matches!(job.service, Service::Exists);
        if is_missing {
            self.ask_for(Chore::CreateService(job.uid), Lane::Dispatch);
        }
        Ok(!is_missing)
    }

    pub(super) fn check_service(&mut self, job: &Job, subject: Subject) -> Result<(), Wait> {
        match &job.service {
            Service::Refused(message, retry) if *retry > self.now => {
                self.timers.set(subject, *retry);
                Err(Wait::PodRefused(message.clone()))
            }
            _ => Ok(()),
        }
    }

    pub fn create_service(&self, uid: Uid) -> Option<Request> {
        let job = self.jobs.get(&uid).filter(|job| !job.deleted && !matches!(job.service, Service::Exists))?;
        let (client, services) = (self.client.clone(), Path::all::<core::Service>(Some(job.namespace.as_str())));
        let service = job.layout.service();
        let refusal = async move {
            match client.post(&services, &service).await {
                Err(Failure::Refused(status)) => Ok((status.code != 409).then_some(status.message)),
                sent => sent.map(|()| None),
            }
        };
        request(refusal, move |controller, refusal| {
            let Some(job) = controller.jobs.get_mut(&uid) else { return };
            let retry = controller.now + RETRY_SERVICE_AFTER;
            job.service = refusal.map_or(Service::Exists, |message| Service::Refused(message.into(), retry));
            job.dirty_runs.add(&job.sets.forming);
            controller.dirty_jobs.insert(uid);
        })
    }

    pub(super) fn await_pods(&mut self, run: &Run) {
        for slot in &run.slots {
            match slot.stage {
                Stage::Expected { check, .. } if check <= self.now => {
                    self.ask_for(Chore::CreatePod(run.task(slot.part)), Lane::Prompt)
                }
                Stage::Expected { check, .. } => self.timers.set(Subject::Run(run.id), check),
                _ => {}
            }
        }
    }

    /// One chore does both the creating and the looking, so that the two never overlap.
    pub fn create_pod(&mut self, task: TaskId) -> Option<Request> {
        let RunId { job: uid, element } = task.run;
        let job = self.jobs.get(&uid)?;
        let run = job.runs.get(&element)?;
        let slot = run.slot(task.part)?;
        let sent_before = match slot.stage {
            Stage::Open => false,
            Stage::Sent => true,
            Stage::Expected { check, .. } if check <= self.now => return self.look_for_pod(job, task),
            _ => return None,
        };
        // The queue of writes can be long, and nothing but this checks a ready-bound pod against cordons and taints.
        let suits = |demand: &Demand| slot.host.as_ref().is_none_or(|host| self.scheduler.still_suits(host, demand));
        let suits = suits(slot.demand.as_ref()?);
        let is_ready = job
            .sized(task.part)
            .and_then(Result::ok)
            .is_some_and(|sized| sized.exists_first || (slot.host.is_some() && sized.unbound_claims.is_none()));
        let ticket = job.plan(task.part).map(|plan| plan.ticket.clone()).filter(|_| is_ready && job.may_dispatch(run));
        let admitted = ticket.as_ref().and_then(|ticket| self.admissions.confirmed(ticket, self.now));
        let Some((ticket, admitted)) = ticket.zip(admitted).filter(|_| suits) else {
            if sent_before {
                self.slot_mut(task)?.stage = Stage::Expected { certain: false, check: self.now + LATE_WRITE };
            } else if !suits {
                self.unbook_task(task);
            }
            self.timers.set(Subject::Run(task.run), self.now);
            return None;
        };

        let mut pod = job.pod(element, task.part, slot.demand.as_ref()?.charge(0))?;
        admitted.whole_pod_memory.into_iter().for_each(|limit| limit.apply(&mut pod));
        let host = slot.host.as_ref().filter(|_| !job.layout.is_gang()).map(|host| host.as_str());
        if let Some(host) = host {
            pod["spec"]["nodeName"] = host.into();
        }
        let (id, name, bound) = (job.id.map(|id| id.0), pod["metadata"]["name"].as_str(), host.is_some());
        tracing::info!(namespace = %job.namespace, job = job.name, id, pod = name, host, "dispatching");
        let (client, pods) = (self.client.clone(), Path::all::<Pod>(Some(job.namespace.as_str())));
        self.slot_mut(task)?.stage = Stage::Sent;
        let outcome = async move {
            match client.create::<Pod>(&pods, &pod).await {
                // The same pod goes to the same host again, until the API server says what became of it.
                Err(failure @ Failure::Unknown(_)) => Err(failure),
                answered => Ok(answered),
            }
        };
        request(outcome, move |controller, outcome| {
            if bound && outcome.is_ok() {
                controller.metrics.placements.inc();
            }
            controller.on_created(task, &ticket, sent_before, outcome);
            controller.mark(Subject::Run(task.run));
        })
    }

    fn on_created(&mut self, task: TaskId, ticket: &Ticket, sent_before: bool, outcome: Result<Object<Pod>, Failure>) {
        let now = self.now;
        let Some(slot) = self.slot_mut(task).filter(|slot| slot.is_being_made()) else { return };
        match outcome {
            Ok(pod) => {
                slot.stage = Stage::Expected { certain: true, check: now + WATCH_LAG };
                let (Some(demand), Ok(facts)) = (&slot.demand, PodFacts::new(&pod)) else { return };
                if let Some(host) = slot.host.clone().filter(|_| facts.shape.requests != demand.shape.requests) {
                    let (charge, activity) = (Some(demand.charge(0)), Activity::Other);
                    let tenure = Tenure { since: Some(now), run_time: demand.run_time, ..Tenure::default() };
                    self.scheduler.occupy(task, Occupant { host, shape: facts.shape, charge, activity, tenure });
                    self.admissions.doubt(ticket);
                }
            }
            Err(Failure::Refused(status)) if !sent_before && status.code != 409 => {
                slot.stage = Stage::Open;
                self.unbook_task(task);
                self.object(ticket, task.into(), Objection::from_status(&status));
            }
            // An earlier try may have made the pod, and even have used up the quota that this one lacked.
            Err(_) => {
                slot.stage = Stage::Expected { certain: false, check: now + LATE_WRITE };
                self.admissions.doubt(ticket);
            }
        }
    }

    fn look_for_pod(&self, job: &Job, task: TaskId) -> Option<Request> {
        let name = job.layout.pod_name(task.run.element, task.part);
        let (client, path) = (self.client.clone(), Path::of::<Pod>(Some(job.namespace.as_str()), &name));
        let ticket = job.plan(task.part).map(|plan| plan.ticket.clone());
        request(async move { client.get::<Object<Pod>>(&path, "").await }, move |controller, pod| {
            // The watch may have shown the pod just now, and its job not have taken it yet.
            pod.iter().for_each(|pod| controller.reconcile_pod(pod.uid()));
            controller.mark(Subject::Run(task.run));
            let (now, seen) =
                (controller.now, pod.as_ref().is_some_and(|pod| controller.pods.contains_key(&pod.uid())));
            let Some(slot) = controller.slot_mut(task) else { return };
            let Stage::Expected { certain, .. } = slot.stage else { return };
            match pod {
                Some(pod) if pod.owner("BatchJob") == Some(task.run.job) && !seen => {
                    slot.stage = Stage::Expected { certain: true, check: now + WATCH_LAG };
                }
                _ if certain => {
                    slot.stage = Stage::Gone;
                    slot.ending.get_or_insert_with(Ending::pod_deleted);
                    controller.scheduler.release(task);
                }
                other => {
                    *slot = Slot::new(task.part);
                    controller.scheduler.release(task);
                    controller.jobs.entry(task.run.job).and_modify(|job| job.keep_out_of_chunks(task.run.element));
                    if let (Some(_), Some(ticket)) = (other, ticket) {
                        let objection = Objection::ToPod(format!("another pod has the name {name}"));
                        controller.object(&ticket, task.into(), objection);
                    }
                }
            }
        })
    }
}
