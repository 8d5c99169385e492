//! Keeping unschedulable pods for the work that lacks only hosts, since autoscalers look at nothing else.
//!
//! A pod is named after what it asks for, so it outlasts the jobs that flow past it, and a new leader wants the same.

use std::{
    collections::{BTreeMap, HashMap},
    mem::take,
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use k8s_openapi::api::core::v1::Pod;
use serde_json::json;

use super::{
    Controller,
    chores::{Chore, Request, request},
};
use crate::{
    api::{
        object::stored_time,
        stand_in::{Manifest, Stage, mark},
    },
    model::{
        names::Namespace,
        resources::Resources,
        stand_in::StandIn,
        task::{Demand, RequestId, Uid},
        time::Time,
    },
    operator::{
        client::{Failure, Path},
        outbox::Lane,
        watch::Change,
    },
};

const REVIEW_EVERY: Duration = Duration::from_secs(1);
/// After a review comes a pause of so many times its length.
const PAUSE_FOR_EFFORT: u32 = 50;
const RETRY_REFUSED_AFTER: Duration = Duration::from_mins(5);

#[derive(Default)]
pub struct StandIns {
    wanted: BTreeMap<String, Wanted>,
    /// As the watch has shown them.
    present: BTreeMap<String, (Uid, Stage)>,
    first_review: Option<Time>,
    next_review: Time,
}

struct Wanted {
    manifest: Arc<Manifest>,
    /// When its pod may be made.
    due: Time,
}

enum Step {
    Create(Arc<Manifest>),
    Mark,
    Delete(Uid),
}

impl Controller {
    /// Returns whether the change was to a stand-in, which is no pod to the rest of the operator.
    pub(super) fn on_stand_in(&mut self, change: &Change<Pod>) -> bool {
        match change {
            Change::Applied(pod) if pod.metadata.namespace.as_deref() == Some(self.client.namespace()) => {
                let Some(stage) = Stage::of(pod) else { return false };
                self.stand_ins.present.insert(pod.name().into(), (pod.uid(), stage));
                self.pursue_stand_in(pod.name());
                true
            }
            Change::Deleted { uid, name, .. } => {
                let present = &mut self.stand_ins.present;
                present.get(name).is_some_and(|(known, _)| known == uid) && present.remove(name).is_some()
            }
            Change::Applied(_) => false,
        }
    }

    pub(super) fn review_stand_ins(&mut self) {
        if self.now < self.stand_ins.next_review {
            return;
        }
        let (began, mut counts) = (Instant::now(), IndexMap::<_, usize>::new());
        self.shortage().into_iter().for_each(|stand_in| *counts.entry(stand_in).or_default() += 1);
        let (before, mut numbers) = (take(&mut self.stand_ins.wanted), HashMap::<_, usize>::new());
        for (stand_in, count) in counts {
            let manifest = Arc::new(Manifest::new(&stand_in, self.settings.runner.image()));
            // Stand-ins that differ in what their pods leave out share a series of names.
            let number = numbers.entry(manifest.digest.clone()).or_default();
            for name in (*number..*number + count).map(|number| manifest.name(number)) {
                let due = before.get(&name).map_or(self.now + self.settings.stand_in_after, |wanted| wanted.due);
                self.stand_ins.wanted.insert(name, Wanted { manifest: manifest.clone(), due });
            }
            *number += count;
        }
        let StandIns { wanted, present, first_review, next_review } = &mut self.stand_ins;
        first_review.get_or_insert(self.now);
        *next_review = self.now + REVIEW_EVERY.max(began.elapsed() * PAUSE_FOR_EFFORT);
        for name in Vec::from_iter(present.keys().chain(wanted.keys()).cloned()) {
            self.pursue_stand_in(&name);
        }
    }

    /// More hosts would not help a job past its namespace's quota. A pod that exists has been counted already.
    fn shortage(&self) -> Vec<StandIn> {
        let mut spent = HashMap::<Namespace, Resources>::new();
        self.scheduler.shortage(self.settings.max_stand_ins.into(), |request, demand: &Demand| {
            let RequestId::Job(_) = request else { return true };
            let namespace = &demand.shape.identity.namespace;
            let (spent, mut total) = (spent.entry(namespace.clone()).or_default(), demand.requests());
            total += spent;
            self.quotas.check(namespace, &total, 1).map(|()| *spent = total).is_ok()
        })
    }

    fn next_step(&self, name: &str) -> Option<Step> {
        let StandIns { wanted, present, first_review, .. } = &self.stand_ins;
        // A new leader's first picture lacks what dry runs and agents have yet to tell it.
        let is_sure = self.now >= (*first_review)? + self.settings.stand_in_after;
        match (wanted.get(name), present.get(name)) {
            (_, Some(&(uid, Stage::Bound))) => Some(Step::Delete(uid)),
            (None, Some(&(uid, _))) if is_sure => Some(Step::Delete(uid)),
            (Some(_), Some((_, Stage::Unmarked))) => Some(Step::Mark),
            (Some(Wanted { manifest, due }), None) if *due <= self.now => Some(Step::Create(manifest.clone())),
            _ => None,
        }
    }

    /// One that is not needed could buy a node, so it does not wait behind statuses.
    fn pursue_stand_in(&mut self, name: &str) {
        if let Some(step) = self.next_step(name) {
            let lane = if matches!(step, Step::Delete(_)) { Lane::Prompt } else { Lane::Routine };
            self.ask_for(Chore::StandIn(name.into()), lane);
        }
    }

    pub(super) fn write_stand_in(&self, name: &str) -> Option<Request> {
        let (client, pods) = (self.client.clone(), Path::all::<Pod>(Some(self.client.namespace())));
        let path = pods.join(name);
        match self.next_step(name)? {
            Step::Create(manifest) => {
                let pod = manifest.pod(name);
                let refusal = async move {
                    match client.post(&pods, &pod).await {
                        Err(Failure::Refused(status)) => Ok((!status.is_already_exists()).then_some(status.message)),
                        sent => sent.map(|()| None),
                    }
                };
                request(refusal, move |controller, refusal| {
                    refusal.inspect(|refusal| controller.put_off_stand_ins(&manifest, refusal));
                })
            }
            Step::Mark => {
                let patch = mark(json!(stored_time(self.now)));
                request(async move { client.patch(&path.join("status"), &patch).await }, |_, ()| {})
            }
            Step::Delete(uid) => {
                let deletion = async move {
                    // A conflict says that the name is another pod's by now.
                    client
                        .delete_at_once(&path, uid)
                        .await
                        .or_else(|it| if it.has_code(409) { Ok(()) } else { Err(it) })
                };
                request(deletion, |_, ()| {})
            }
        }
    }

    fn put_off_stand_ins(&mut self, refused: &Manifest, refusal: &str) {
        tracing::warn!(refusal, "the API server refuses a stand-in, so autoscalers miss some waiting work");
        let alike = self.stand_ins.wanted.values_mut().filter(|wanted| wanted.manifest.digest == refused.digest);
        alike.for_each(|wanted| wanted.due = self.now + RETRY_REFUSED_AFTER);
    }
}
