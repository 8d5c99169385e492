//! Other people's pods with `schedulerName: sluice`, while they wait for a host.

use std::sync::Arc;

use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    pods::PodEntry,
};
use crate::{
    api::{
        object::stored_time,
        pod::{PodFacts, Terms, Times},
        scalars::quantities,
    },
    model::{
        elements::ElementSet,
        names::{HostName, QueueName},
        reason::Reason,
        task::{self, Arrival, DEFAULT_PRIORITY, Demand, JobId, RequestId, Role, TaskId, Uid},
        wait::Wait,
    },
    operator::outbox::Lane,
};

pub struct Guest {
    /// Settles its order of arrival.
    pub id: Option<JobId>,
    pub queue: Option<QueueName>,
    pub wait: Option<Wait>,
    /// What it would ask of the scheduler alone, unless something else keeps it waiting.
    pub request: Option<task::Request>,
    /// Where its room is booked.
    pub host: Option<HostName>,
    /// Whether its queue was open when it came.
    accepted: bool,
}

/// A pod that nothing but the scheduler keeps waiting.
struct Candidate {
    request: task::Request,
    terms: Terms,
    has_unbound_claims: bool,
}

impl Guest {
    pub fn new(pod: &PodFacts) -> Self {
        let stored = pod.batch.as_ref().and_then(|batch| batch.stored_wait.as_ref()?.0.parse().ok());
        // A job's pod becomes a guest if the job is deleted with `--cascade=orphan`.
        let id = pod.terms().and_then(|terms| terms.id);
        let accepted = id.is_some()
            || stored.is_some_and(|reason| {
                !matches!(reason, Reason::QueueNotFound | Reason::QueueClosed | Reason::SchedulingGated)
            });
        Self { id, queue: None, wait: None, request: None, host: None, accepted }
    }
}

impl PodEntry {
    pub fn guest(&self) -> Option<&Guest> {
        self.unbound.as_ref().filter(|_| self.task.is_none()).map(|unbound| &unbound.guest)
    }

    pub fn guest_mut(&mut self) -> Option<&mut Guest> {
        self.unbound.as_mut().filter(|_| self.task.is_none()).map(|unbound| &mut unbound.guest)
    }
}

impl Controller {
    /// Takes a pod its next step towards a host.
    pub(super) fn attend(&mut self, uid: Uid) -> Option<()> {
        let mut pod = self.pods.remove(&uid)?;
        let candidate = pod.is_unplaced().then(|| self.candidate(&mut pod)).flatten();
        let pod = self.pods.entry(uid).or_insert(pod);
        let (candidate, task, batch) = (candidate?, TaskId::lone(uid), pod.facts.batch.as_ref()?);
        let unbound = pod.unbound.as_mut()?;
        let request = candidate.as_ref().ok().map(|candidate| candidate.request.clone());
        if request != unbound.guest.request {
            (unbound.guest.request, unbound.guest.host, unbound.booking) = (request, None, None);
            self.scheduler.release(task);
        }
        match (candidate, unbound.guest.host.clone()) {
            (Err(wait), _) => {
                self.scheduler.withdraw(RequestId::Task(task));
                self.show_pod_wait(uid, wait);
            }
            // Its gang asks for it.
            (Ok(_), None) if batch.gang.is_some() => {}
            (Ok(candidate), None) => self.scheduler.submit(RequestId::Task(task), candidate.request),
            (Ok(candidate), Some(host)) if candidate.has_unbound_claims => {
                let (namespace, needs) = (pod.facts.namespace.clone(), batch.needs.clone()?);
                self.bind_volumes(&namespace, &needs, &host);
            }
            (Ok(candidate), Some(host)) => self.bind(uid, host, candidate.request.demand, candidate.terms),
        }
        Some(())
    }

    fn candidate(&mut self, pod: &mut PodEntry) -> Option<Result<Candidate, Wait>> {
        let (facts, unbound) = (&pod.facts, pod.unbound.as_mut()?);
        let batch = facts.batch.as_ref()?;
        let (needs, id) = (batch.needs.as_ref()?, unbound.guest.id?);
        let (bindable, guest) = (unbound.check(needs, self.now), &mut unbound.guest);
        let queue = self.queues.resolve(self.named_queue(facts).as_ref().or(guest.queue.as_ref()));
        let name = queue.as_ref().ok().map(|queue| queue.name.clone());
        if guest.queue.is_some() && name.is_some() && name != guest.queue {
            guest.accepted = false;
        }
        guest.queue = name;

        Some((|| {
            self.check_rules_in_force()?;
            let queue = queue?;
            guest.accepted |= queue.open;
            bindable?;
            if !guest.accepted {
                return Err(Wait::QueueClosed(queue.name.clone()));
            }
            queue.check_memory_limit(needs.memory_limit)?;
            if let Some(gang) = &batch.gang {
                queue.check_tasks(gang.size.clone().map_err(Wait::BadGang)?)?;
            }
            let added = queue.requests_to_add(&batch.states);
            let resolved = self.resolve_volumes(Subject::Pod(facts.uid), &facts.namespace, needs)?;
            let mut shape = resolved.shape;
            if !added.is_empty() {
                Arc::make_mut(&mut shape).requests.raise_to(&added.clone().into_iter().collect());
            }
            let owner = self.owner_of(facts).filter(|owner| !owner.progress.over).and_then(PodFacts::terms);
            let role = match owner {
                _ if batch.master => Role::Master { worker: None },
                Some(owner) if owner.master && owner.queue == queue.name => Role::Worker,
                _ => Role::Task,
            };
            let demand = Demand {
                payer: owner.map_or_else(|| facts.own_payer(), |owner| owner.charge().payer),
                run_time: queue.run_time_for(None, None)?,
                images: needs.images.clone(),
                ..Demand::new(queue.name.clone(), shape, role)
            };
            let terms = Terms {
                defaults: quantities(added),
                ..Terms::new(demand.charge(0), Times::new(demand.run_time, &queue))
            };
            let request = task::Request {
                demand,
                tasks: vec![TaskId::lone(facts.uid)],
                then: ElementSet::default(),
                priority: DEFAULT_PRIORITY.saturating_add(batch.priority),
                arrival: Arrival { created: facts.created, id },
                urgent: false,
                assured: 1,
            };
            Ok(Candidate { request, terms, has_unbound_claims: resolved.unbound })
        })())
    }

    /// The queue in a pod's label, else that of the pod that owns it.
    fn named_queue(&self, pod: &PodFacts) -> Option<QueueName> {
        pod.queue.clone().or_else(|| {
            let parent = self.owner_of(pod)?;
            parent.terms().map(|terms| terms.queue.clone()).or_else(|| parent.queue.clone())
        })
    }

    fn owner_of(&self, pod: &PodFacts) -> Option<&PodFacts> {
        Some(&self.pods.get(&pod.batch.as_ref()?.parent_pod?)?.facts).filter(|owner| owner.namespace == pod.namespace)
    }

    pub(super) fn book_guest(&mut self, uid: Uid, host: HostName) {
        if let Some(guest) = self.pods.get_mut(&uid).and_then(|pod| pod.guest_mut()) {
            guest.host = Some(host);
            self.dirty_pods.insert(uid);
        }
    }

    pub(super) fn show_pod_wait(&mut self, uid: Uid, wait: Wait) {
        if let Some(guest) = self.pods.get_mut(&uid).and_then(|pod| pod.guest_mut()) {
            guest.wait = Some(wait);
            self.count_pod(uid);
            self.ask_for(Chore::PodCondition(uid), Lane::Routine);
        }
    }

    pub(super) fn write_pod_condition(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid)?;
        let wait = pod.guest().filter(|guest| guest.host.is_none())?.wait.as_ref()?;
        let (reason, message) =
            (wait.reason().to_string(), self.scheduler.policy().word(wait.reason(), wait.to_string()));
        let stored = pod.facts.batch.as_ref()?.stored_wait.as_ref();
        // The API server has a condition of its own for gates.
        if matches!(wait, Wait::Gated(_)) || stored.is_some_and(|stored| (&stored.0, &stored.1) == (&reason, &message))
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
