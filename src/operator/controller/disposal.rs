//! Stopping pods, deleting them, and letting go of them.

use std::time::Duration;

use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    pods::PodEntry,
};
use crate::{
    model::{task::Uid, time::Time},
    operator::{
        client::Failure,
        outbox::Lane,
        patches::{release_ended, remove_finalizer},
    },
};

/// How long past its grace period a stopped pod may take to end before it is deleted.
const STOP_SLACK: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    /// Its result is not stored yet.
    #[default]
    Keep,
    /// End it, and keep its logs.
    Stop,
    /// Nothing more is needed of it.
    Release,
    Delete,
}

/// A pod's fate, and the steps already taken, which the watch may not show yet.
#[derive(Default)]
pub struct Disposal {
    pub fate: Fate,
    stopped: Option<Time>,
    deleted: bool,
    forced: bool,
    released: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Stop,
    Delete,
    /// Delete it without waiting for its kubelet.
    Force,
    Release,
}

impl PodEntry {
    fn next_step(&self, now: Time) -> Option<Step> {
        let (batch, done) = (self.facts.batch.as_ref()?, &self.disposal);
        let (deleting, running) = (self.facts.deleting || done.deleted, !self.facts.progress.over);
        match done.fate {
            Fate::Stop | Fate::Delete if self.stranded && !done.forced => Some(Step::Force),
            Fate::Stop if running && !deleting => match self.delete_stopped_at() {
                None => Some(Step::Stop),
                Some(at) => (at <= now).then_some(Step::Delete),
            },
            Fate::Delete if !deleting => Some(Step::Delete),
            Fate::Delete | Fate::Release if batch.has_finalizer && !done.released => Some(Step::Release),
            _ => None,
        }
    }

    /// It has ended, and stays only for its logs.
    fn is_at_rest(&self) -> bool {
        self.disposal.fate == Fate::Release && self.facts.progress.over && !self.facts.deleting
    }

    fn delete_stopped_at(&self) -> Option<Time> {
        Some(self.disposal.stopped? + self.facts.batch.as_ref()?.grace_period + STOP_SLACK)
    }
}

impl Controller {
    pub(super) fn pursue_fate(&mut self, pod: &mut PodEntry) {
        if pod.next_step(self.now).is_some() {
            let lane = if pod.is_at_rest() { Lane::Tidying } else { Lane::Prompt };
            self.ask_for(Chore::DisposePod(pod.facts.uid), lane);
        } else if let Some(at) = pod.delete_stopped_at().filter(|at| *at > self.now) {
            self.timers.set(Subject::Pod(pod.facts.uid), at);
        }
    }

    pub(super) fn dispose_pod(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid)?;
        let (client, path, step) = (self.client.clone(), pod.path(), pod.next_step(self.now)?);
        let over = pod.facts.progress.over;
        let call = async move {
            let taken = match step {
                // The kubelet ends a pod that is past its deadline and, unlike a deletion, leaves its logs.
                Step::Stop => {
                    client.patch(&path, &json!({"metadata": {"uid": uid}, "spec": {"activeDeadlineSeconds": 1}})).await
                }
                Step::Delete => client.delete(&path, uid).await,
                Step::Force => client.delete_at_once(&path, uid).await,
                Step::Release if over => release_ended(&client, &path, uid).await,
                Step::Release => remove_finalizer(&client, &path, uid).await,
            };
            match (step, taken) {
                // A site's policy may forbid changes to pods.
                (Step::Stop, Err(refusal @ Failure::Refused(_))) => {
                    tracing::warn!(?path, %refusal, "a pod may not be stopped, so it is deleted with its logs");
                    client.delete(&path, uid).await.map(|()| Step::Delete)
                }
                (step, taken) => taken.map(|()| step),
            }
        };
        request(call, move |controller, step| {
            let Some(pod) = controller.pods.get_mut(&uid) else { return };
            match step {
                Step::Stop => pod.disposal.stopped = Some(controller.now),
                Step::Delete => pod.disposal.deleted = true,
                Step::Force => (pod.disposal.deleted, pod.disposal.forced) = (true, true),
                Step::Release => pod.disposal.released = true,
            }
            controller.dirty_pods.insert(uid);
        })
    }
}
