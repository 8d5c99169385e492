//! Creating a job's pods, already bound. A booking is freed only when it is known that no pod came of it.

use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use serde_json::{Value, json};

use super::{
    Controller, Subject,
    admission::{Objection, Ticket},
    chores::{Chore, Request, request},
    job::{Job, Slot, Stage},
    job_request::Plan,
};
use crate::{
    api::{
        keys::{CHARGE_ANNOTATION, JOB_LABEL, MASTER_ROLE, QUEUE_LABEL, RESULT_FINALIZER, ROLE_LABEL},
        object::Object,
        pod::{Ending, PodFacts, Terms},
        scalars::Span,
    },
    model::task::{Occupant, Part, TaskId},
    operator::{
        client::{Failure, Path},
        outbox::Lane,
    },
};

/// How long the watch may take to show a new pod before the API server is asked.
const WATCH_LAG: Duration = Duration::from_secs(10);
/// How long a write that failed inside the server may still take to land.
const LATE_WRITE: Duration = Duration::from_secs(1);

impl Job {
    /// The pod for a part, without a host.
    pub fn pod(&self, part: Part, plan: &Plan) -> Option<Value> {
        let terms = Terms {
            queue: self.queue.clone()?,
            master: part == Part::Master,
            run_limit: plan.run_limit.map(Span),
            defaults: Default::default(),
            bound: None,
            id: self.id,
            part: Some(part),
        };
        let mut pod: Value = serde_json::from_str(&plan.pod).ok()?;
        let metadata = &mut pod["metadata"];
        metadata["name"] = self.pod_name(part).into();
        metadata["finalizers"] = json!([RESULT_FINALIZER]);
        metadata["ownerReferences"] = json!([{
            "apiVersion": "sluice.dev/v1alpha1",
            "kind": "BatchJob",
            "name": self.name,
            "uid": self.uid,
            "controller": true,
            "blockOwnerDeletion": true,
        }]);
        metadata["labels"][JOB_LABEL] = self.name.as_str().into();
        metadata["labels"][QUEUE_LABEL] = terms.queue.as_str().into();
        if terms.master {
            metadata["labels"][ROLE_LABEL] = MASTER_ROLE.into();
        }
        metadata["annotations"][CHARGE_ANNOTATION] = terms.annotation().into();
        Some(pod)
    }
}

impl Controller {
    pub(super) fn check_on_expected_pods(&mut self, job: &Job) {
        for slot in &job.slots {
            match slot.stage {
                Stage::Expected { check, .. } if check <= self.now => {
                    self.ask_for(Chore::CreatePod(job.task(slot.part)), Lane::Prompt)
                }
                Stage::Expected { check, .. } => self.timers.set(Subject::Job(job.uid), check),
                _ => {}
            }
        }
    }

    /// One chore does both the creating and the looking, so that the two never overlap.
    pub(super) fn create_pod(&mut self, task: TaskId) -> Option<Request> {
        let job = self.jobs.get(&task.job)?;
        let slot = job.slot(task.part)?;
        let sent_before = match slot.stage {
            Stage::Booked { sent } => sent,
            Stage::Expected { check, .. } if check <= self.now => return self.look_for_pod(job, task),
            _ => return None,
        };
        let plan = slot.plan.as_ref().filter(|_| job.may_dispatch())?;
        // The queue of writes can be long, and nothing but this checks a ready-bound pod against cordons and taints.
        let suits = slot
            .host
            .as_ref()
            .zip(slot.demand.as_ref())
            .is_none_or(|(host, demand)| self.scheduler.still_suits(host, demand));
        let Some(admitted) = self.admissions.confirmed(&plan.ticket, self.now).filter(|_| suits) else {
            let stage = match (sent_before, suits) {
                (true, _) => Stage::Expected { certain: false, check: self.now + LATE_WRITE },
                (false, true) => slot.stage,
                (false, false) => Stage::Unplaced,
            };
            self.slot_mut(task)?.stage = stage;
            self.timers.set(Subject::Job(task.job), self.now);
            return None;
        };

        let mut pod = job.pod(task.part, plan)?;
        admitted.whole_pod_memory.into_iter().for_each(|limit| limit.apply(&mut pod));
        if let Some(host) = &slot.host {
            pod["spec"]["nodeName"] = host.as_str().into();
        }
        let (id, host) = (job.id.map(|id| id.0), slot.host.as_ref().map(|host| host.as_str()));
        tracing::info!(namespace = %job.namespace, job = job.name, id, pod = job.pod_name(task.part), host, "dispatching");
        let (client, pods, ticket) =
            (self.client.clone(), Path::all::<Pod>(Some(job.namespace.as_str())), plan.ticket.clone());
        let bound = slot.host.is_some();
        self.slot_mut(task)?.stage = Stage::Booked { sent: true };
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
        })
    }

    fn on_created(&mut self, task: TaskId, ticket: &Ticket, sent_before: bool, outcome: Result<Object<Pod>, Failure>) {
        let now = self.now;
        let Some(slot) = self
            .slot_mut(task)
            .filter(|slot| matches!(slot.stage, Stage::Booked { sent: true } | Stage::Expected { .. }))
        else {
            return;
        };
        match outcome {
            Ok(pod) => {
                (slot.stage, slot.wait) = (Stage::Expected { certain: true, check: now + WATCH_LAG }, None);
                let (Some(demand), Ok(facts)) = (&slot.demand, PodFacts::new(&pod)) else { return };
                if let Some(host) = facts.host.filter(|_| facts.requests != demand.shape.requests) {
                    let charge = Some(demand.charge());
                    self.scheduler
                        .occupy(task, Occupant { host, requests: facts.requests, ports: facts.ports, charge });
                    self.admissions.doubt(ticket);
                }
            }
            Err(Failure::Refused(status)) if !sent_before && status.code != 409 => {
                slot.stage = Stage::Unplaced;
                self.object(ticket, task, Objection::from_status(&status));
            }
            // An earlier try may have made the pod, and even have used up the quota that this one lacked.
            Err(_) => {
                slot.stage = Stage::Expected { certain: false, check: now + LATE_WRITE };
                self.admissions.doubt(ticket);
            }
        }
        self.dirty_jobs.insert(task.job);
    }

    fn look_for_pod(&self, job: &Job, task: TaskId) -> Option<Request> {
        let (client, path) =
            (self.client.clone(), Path::of::<Pod>(Some(job.namespace.as_str()), &job.pod_name(task.part)));
        request(async move { client.get::<Object<Pod>>(&path, "").await }, move |controller, pod| {
            // The watch may have shown the pod just now, and its job not have taken it yet.
            pod.iter().for_each(|pod| controller.reconcile_pod(pod.uid()));
            let (now, seen) =
                (controller.now, pod.as_ref().is_some_and(|pod| controller.pods.contains_key(&pod.uid())));
            let Some(slot) = controller.slot_mut(task) else { return };
            let Stage::Expected { certain, .. } = slot.stage else { return };
            match pod {
                Some(pod) if pod.owner("BatchJob") == Some(task.job) && !seen => {
                    slot.stage = Stage::Expected { certain: true, check: now + WATCH_LAG };
                }
                _ if certain => {
                    (slot.stage, slot.ending) = (Stage::Gone, Some(Ending::pod_deleted()));
                    controller.scheduler.release(task);
                }
                other => {
                    let ticket = slot.plan.as_ref().map(|plan| plan.ticket.clone());
                    *slot = Slot { singled_out: slot.singled_out, ..Slot::new(task.part) };
                    controller.scheduler.release(task);
                    if let (Some(pod), Some(ticket)) = (other, ticket) {
                        controller.object(
                            &ticket,
                            task,
                            Objection::ToPod(format!("another pod has the name {}", pod.name())),
                        );
                    }
                }
            }
            controller.dirty_jobs.insert(task.job);
        })
    }
}
