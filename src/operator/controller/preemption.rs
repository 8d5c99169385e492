//! Ending pods to make room. They go through the Eviction API, so the API server has the last word on budgets.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::Duration,
};

use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    pods::PodEntry,
};
use crate::{
    api::{
        disruption::{Preempted, budget},
        keys::PREEMPTED_ANNOTATION,
        pod::{Ending, PodFacts},
    },
    model::{
        names::QueueName,
        reason::Reason,
        task::{RequestId, RunId, Uid},
        tenure::{Eviction, GangKey, Tenure},
        time::Time,
    },
    operator::{client::Failure, outbox::Lane, watch::Change},
    scheduler::Ground,
};

/// How long a pod is left alone after its eviction was refused.
const SPARED_FOR: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Preemption {
    pub order: Option<Preempted>,
    /// Its run limit is extended no further.
    pub out_of_time: bool,
    evicted: bool,
    spared_until: Time,
}

impl Preemption {
    pub fn stored(pod: &PodFacts) -> Self {
        Self { order: pod.batch.as_ref().and_then(|batch| batch.preempted.clone()), ..Self::default() }
    }
}

impl PodEntry {
    /// Its ending, if preemption is what ended it.
    pub fn preempted(&self) -> Option<Ending> {
        let ending = self.facts.progress.ending.as_ref();
        let has_finished = ending.is_some_and(|ending| ending.reason == Reason::Completed) && !self.interrupted;
        let order = self.preemption.order.as_ref().filter(|_| self.facts.deleting && !has_finished)?;
        Some(Ending {
            exit_code: ending.and_then(|ending| ending.exit_code),
            ..Ending::new(Reason::Preempted, &order.why)
        })
    }
}

impl Controller {
    pub(super) fn on_budget(&mut self, change: Change<PodDisruptionBudget>) {
        match change {
            Change::Applied(object) => self.scheduler.set_budget(object.uid(), budget(&object)),
            Change::Deleted { uid, .. } => self.scheduler.set_budget(uid, None),
        }
    }

    pub(super) fn preempt(&mut self, run: RunId, by: RequestId, queue: &QueueName, ground: Ground) {
        let why = match ground {
            Ground::Overtime => None,
            Ground::Reclaim => {
                Some(format!("it was evicted, since queue {queue} wanted back the room that it had lent"))
            }
            Ground::Priority => Some(format!("it was evicted for a job of queue {queue}, which preempts its own")),
        };
        tracing::info!(uid = %run.job.0, %queue, ?ground, "preempting");
        self.metrics.preemptions.with_label_values(&[<&str>::from(ground)]).inc();
        // What is left of a gang would be of no use.
        let gang = self.pods.get(&run.job).and_then(|pod| pod.gang.as_ref());
        for uid in gang.map_or_else(|| self.pods_of_run(run), |gang| self.guest_gangs.members_of(gang)) {
            let Some(pod) = self.pods.get_mut(&uid).filter(|pod| pod.facts.host.is_some()) else { continue };
            match &why {
                Some(why) => pod.preemption.order = Some(Preempted { by, why: why.clone() }),
                None => pod.preemption.out_of_time = true,
            }
            self.dirty_pods.insert(uid);
        }
    }

    pub(super) fn tenure(&self, pod: &PodEntry) -> Tenure {
        let Some(terms) = pod.facts.terms() else { return Tenure::default() };
        let job = pod.task.and_then(|task| self.jobs.get(&task.run.job));
        let eviction = match job {
            _ if self.now < pod.preemption.spared_until => Eviction::Impossible,
            Some(job) if pod.started.is_none() || self.is_rerunnable(job) => Eviction::Requeues,
            // Its master will ask for another.
            None if terms.worker => Eviction::Requeues,
            _ => Eviction::Ends,
        };
        let paused = pod.facts.batch.as_ref().and_then(|batch| batch.pauses.total());
        let since = paused.map(|paused| pod.started.unwrap_or(pod.facts.bound()) + paused);
        let mut run_time = terms.times.to_model();
        run_time.extendable &= pod.started.is_some();
        let gang = pod.gang.as_ref().map(|name| GangKey(BuildHasherDefault::<DefaultHasher>::new().hash_one(name)));
        Tenure { since, run_time, eviction, gang }
    }

    pub(super) fn pursue_eviction(&mut self, pod: &PodEntry) {
        if pod.is_to_be_evicted() {
            self.ask_for(Chore::EvictPod(pod.facts.uid), Lane::Dispatch);
        } else if self.now < pod.preemption.spared_until {
            self.timers.set(Subject::Pod(pod.facts.uid), pod.preemption.spared_until);
        }
    }

    pub(super) fn evict_pod(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid).filter(|pod| pod.is_to_be_evicted())?;
        let (client, path, order) = (self.client.clone(), pod.path(), json!(pod.preemption.order).to_string());
        let mark =
            move |order: Option<&str>| json!({"metadata": {"uid": uid, "annotations": {PREEMPTED_ANNOTATION: order}}});
        let eviction = json!({
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": pod.facts.name},
            "deleteOptions": {"preconditions": {"uid": uid}},
        });
        let refusal = async move {
            match client.patch(&path, &mark(Some(&order))).await {
                Err(Failure::Refused(status)) => return Ok(Some(status.message)),
                marked => marked?,
            }
            match client.post(&path.join("eviction"), &eviction).await {
                Err(failure) if failure.has_code(404) => Ok(None),
                // A pod under two budgets can never be evicted, and the answer for that is 500.
                Err(Failure::Refused(status) | Failure::Broke(status)) => {
                    client.patch(&path, &mark(None)).await.map(|()| Some(status.message))
                }
                sent => sent.map(|()| None),
            }
        };
        request(refusal, move |controller, refusal| {
            let Some(pod) = controller.pods.get_mut(&uid) else { return };
            let Some(refusal) = refusal else { return pod.preemption.evicted = true };
            tracing::info!(namespace = %pod.facts.namespace, pod = pod.facts.name, refusal, "an eviction was refused");
            (pod.preemption.order, pod.preemption.spared_until) = (None, controller.now + SPARED_FOR);
            controller.scheduler.refund_budgets(pod.task_id());
            controller.dirty_pods.insert(uid);
        })
    }
}

impl PodEntry {
    fn is_to_be_evicted(&self) -> bool {
        self.preemption.order.is_some() && !self.preemption.evicted && !self.facts.deleting && !self.facts.progress.over
    }
}
