//! Pods that exist before they have a host: other people's, and those of jobs with scheduling gates.

use std::{sync::Arc, time::Duration};

use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    pods::PodEntry,
};
use crate::{
    api::{
        keys::CHARGE_ANNOTATION,
        object::stored_time,
        pod::{BatchFacts, PodFacts, Terms},
        scalars::{Span, quantities},
    },
    model::{
        names::{HostName, QueueName},
        queue::Queue,
        reason::Reason,
        task::{self, Arrival, DEFAULT_PRIORITY, Demand, JobId, Role, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::{client::Failure, outbox::Lane},
};

const RETRY_REFUSED_AFTER: Duration = Duration::from_secs(10);

pub struct Unbound {
    /// Settles its order of arrival.
    pub id: Option<JobId>,
    pub wait: Option<Wait>,
    queue: Option<QueueName>,
    /// Whether its queue was open when it came.
    accepted: bool,
    /// What it last asked of the scheduler.
    asked: Option<(Demand, Terms)>,
    booking: Option<Booking>,
    refused: Option<(Arc<str>, Time)>,
}

struct Booking {
    host: HostName,
    /// From then on, only the pod itself can tell that the room is not taken.
    sent: bool,
}

impl Unbound {
    pub fn new(pod: &PodFacts) -> Self {
        let stored = pod.batch.as_ref().and_then(|batch| batch.stored_wait.as_ref()?.0.parse().ok());
        let accepted = pod.terms().is_some_and(|terms| terms.part.is_some())
            || stored.is_some_and(|reason| {
                !matches!(reason, Reason::QueueNotFound | Reason::QueueClosed | Reason::SchedulingGated)
            });
        Self { id: None, wait: None, queue: None, accepted, asked: None, booking: None, refused: None }
    }
}

impl Controller {
    /// The pod behind a task, if that is one that waits to be bound.
    pub(super) fn unbound_pod(&self, task: TaskId) -> Option<Uid> {
        let uid = self.jobs.get(&task.job).map_or(Some(task.job), |job| job.slot(task.part)?.pod())?;
        self.pods.get(&uid)?.unbound.as_ref().map(|_| uid)
    }

    /// Returns the queue that it waits in.
    pub(super) fn request_binding(&mut self, pod: &mut PodEntry) -> Option<QueueName> {
        let (task, unbound) = (pod.task_id(), pod.unbound.as_ref()?);
        if unbound.booking.as_ref().is_some_and(|booking| booking.sent) || unbound.id.is_none() {
            return unbound.queue.clone();
        }
        let wanted = self.binding_request(pod)?;
        let unbound = pod.unbound.as_mut()?;
        match wanted {
            Ok((request, terms)) => {
                let asked = Some((request.demand.clone(), terms));
                if unbound.booking.is_none() || unbound.asked != asked {
                    (unbound.asked, unbound.booking) = (asked, None);
                    self.scheduler.submit(task, request);
                }
            }
            Err(wait) => {
                self.scheduler.release(task);
                (unbound.wait, unbound.booking) = (Some(wait), None);
                self.ask_for(Chore::PodCondition(pod.facts.uid), Lane::Routine);
            }
        }
        unbound.queue.clone()
    }

    fn binding_request(&mut self, pod: &mut PodEntry) -> Option<Result<(task::Request, Terms), Wait>> {
        let (facts, unbound) = (&pod.facts, pod.unbound.as_mut()?);
        let (batch, subject) = (facts.batch.as_ref()?, Subject::Pod(facts.uid));
        let (needs, id) = (batch.needs.as_ref()?, unbound.id?);
        let job = pod.task.and_then(|task| self.jobs.get(&task.job));
        let (priority, arrival) = match job {
            Some(job) => (job.priority(), job.arrival()),
            None => (DEFAULT_PRIORITY.saturating_add(batch.priority), Arrival { created: facts.created, id }),
        };
        let of_job = batch.terms.clone().filter(|_| job.is_some());
        let named = of_job.as_ref().map(|terms| terms.queue.clone()).or_else(|| self.named_queue(facts));
        let queue = self.queues.resolve(named.as_ref().or(unbound.queue.as_ref()));
        let name = queue.as_ref().ok().map(|queue| queue.name.clone());
        if unbound.queue.is_some() && name.is_some() && name != unbound.queue {
            unbound.accepted = false;
        }
        unbound.queue = name;

        Some((|| {
            self.policies.check()?;
            let queue = queue?;
            unbound.accepted |= queue.open;
            if let Some(gate) = &needs.gate {
                return Err(Wait::Gated(gate.clone()));
            }
            if !unbound.accepted {
                return Err(Wait::QueueClosed(queue.name.clone()));
            }
            if let Some((message, until)) = unbound.refused.clone().filter(|(_, until)| *until > self.now) {
                self.timers.set(subject, until);
                return Err(Wait::PodRefused(message));
            }
            queue.check_memory_limit(needs.memory_limit)?;
            let terms = of_job.unwrap_or_else(|| guest_terms(batch, &queue));
            let mut shape = self.shape_with_volumes(subject, &facts.namespace, needs)?;
            if !terms.defaults.is_empty() {
                Arc::make_mut(&mut shape)
                    .requests
                    .raise_to(&queue.requests_to_add(&batch.states).into_iter().collect());
            }
            let role = if terms.master { Role::Master { worker: None } } else { Role::Task };
            Ok((task::Request { demand: Demand { queue: queue.name.clone(), shape, role }, priority, arrival }, terms))
        })())
    }

    /// The queue in a pod's label, else that of the pod that owns it.
    fn named_queue(&self, pod: &PodFacts) -> Option<QueueName> {
        pod.queue.clone().or_else(|| {
            let parent = &self.pods.get(&pod.batch.as_ref()?.parent_pod?)?.facts;
            parent.terms().map(|terms| terms.queue.clone()).or_else(|| parent.queue.clone())
        })
    }

    pub(super) fn show_pod_wait(&mut self, uid: Uid, wait: Wait) {
        let Some(mut pod) = self.pods.remove(&uid) else { return };
        if let Some(unbound) = &mut pod.unbound {
            unbound.wait = Some(wait);
            let queue = unbound.queue.clone();
            self.count_pod(&mut pod, queue);
        }
        self.unpublished.extend(pod.task.map(|task| task.job));
        self.ask_for(Chore::PodCondition(uid), Lane::Routine);
        self.pods.insert(uid, pod);
    }

    pub(super) fn book_pod(&mut self, uid: Uid, host: HostName) {
        if let Some(unbound) = self.pods.get_mut(&uid).and_then(|pod| pod.unbound.as_mut()) {
            unbound.booking = Some(Booking { host, sent: false });
            self.ask_for(Chore::BindPod(uid), Lane::Dispatch);
        }
    }

    pub(super) fn bind_pod(&mut self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get_mut(&uid)?;
        let (path, unbound) = (pod.path().join("binding"), pod.unbound.as_mut()?);
        let (booking, (demand, terms)) = (unbound.booking.as_mut()?, unbound.asked.as_ref()?);
        if !booking.sent && !self.scheduler.still_suits(&booking.host, demand) {
            unbound.booking = None;
            self.timers.set(Subject::Pod(uid), self.now);
            return None;
        }
        booking.sent = true;
        let terms = Terms { bound: Some(stored_time(self.now)), ..terms.clone() };
        let binding = json!({
            "apiVersion": "v1",
            "kind": "Binding",
            "metadata": {"name": pod.facts.name, "uid": uid, "annotations": {CHARGE_ANNOTATION: terms.annotation()}},
            "target": {"kind": "Node", "name": booking.host},
        });
        tracing::info!(namespace = %pod.facts.namespace, pod = pod.facts.name, queue = %terms.queue, host = %booking.host, "binding");
        let (client, placements) = (self.client.clone(), self.metrics.placements.clone());
        let refusal = async move {
            match client.post(&path, &binding).await.inspect(|()| placements.inc()) {
                // It is bound already, or on its way out. The watch will say which.
                Err(failure) if failure.has_code(409) || failure.has_code(404) => Ok(None),
                Err(Failure::Refused(status)) => Ok(Some(status.message)),
                sent => sent.map(|()| None),
            }
        };
        request(refusal, move |controller, refusal| {
            let unbound = controller.pods.get_mut(&uid).and_then(|pod| pod.unbound.as_mut());
            if let (Some(message), Some(unbound)) = (refusal, unbound) {
                (unbound.booking, unbound.refused) =
                    (None, Some((message.into(), controller.now + RETRY_REFUSED_AFTER)));
                controller.dirty_pods.insert(uid);
            }
        })
    }

    pub(super) fn write_pod_condition(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid)?;
        // The API server has a condition of its own for gates.
        let wait = pod
            .unbound
            .as_ref()
            .filter(|unbound| unbound.booking.is_none())?
            .wait
            .as_ref()
            .filter(|wait| !matches!(wait, Wait::Gated(_)))?;
        let (reason, message) = (wait.reason().to_string(), wait.to_string());
        if pod
            .facts
            .batch
            .as_ref()?
            .stored_wait
            .as_ref()
            .is_some_and(|stored| (&stored.0, &stored.1) == (&reason, &message))
        {
            return None;
        }
        let condition = json!({"type": "PodScheduled", "status": "False", "reason": reason, "message": message, "lastTransitionTime": stored_time(pod.facts.created)});
        // The version keeps this from landing after a Binding, and marking a bound pod as unscheduled.
        let patch =
            json!({"metadata": {"resourceVersion": pod.version.to_string()}, "status": {"conditions": [condition]}});
        let (client, path) = (self.client.clone(), pod.path().join("status"));
        request(async move { client.patch(&path, &patch).await }, |_, ()| {})
    }
}

fn guest_terms(pod: &BatchFacts, queue: &Queue) -> Terms {
    Terms {
        queue: queue.name.clone(),
        master: pod.master,
        run_limit: queue.run_limit.or_default(None).map(Span),
        defaults: quantities(queue.requests_to_add(&pod.states)),
        bound: None,
        id: None,
        part: None,
    }
}
