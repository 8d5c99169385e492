//! Suspending pods in place. The operator labels a pod, and its node's agent freezes it.

use std::{sync::Arc, time::Duration};

use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    disposal::Fate,
    pods::PodEntry,
};
use crate::{
    api::{
        freezing::{SUSPENDED_LABEL, Suspender},
        keys::PAUSES_ANNOTATION,
        pod::PodFacts,
    },
    model::{
        names::HostName,
        reason::Reason,
        task::{Activity, RunId, Uid},
        time::Time,
    },
    operator::{outbox::Lane, timers::backoff},
};

/// How soon after labelling a pod its agent is asked again. The pauses then double.
const FIRST_ENQUIRY: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Suspension {
    pub by_user: bool,
    pub imposed: Option<Imposed>,
    /// The version of the pod that was last relabelled, which the watch may still show.
    relabelled: Option<u64>,
    /// How often the agent has been asked whether the pod is frozen yet.
    enquiries: u32,
}

/// A suspension by load or by a window.
#[derive(Clone)]
pub struct Imposed {
    pub by: Suspender,
    pub why: Arc<str>,
    since: Time,
}

#[derive(Debug, thiserror::Error)]
pub enum Unfreezable {
    #[error("it goes on running: its liveness or startup probe would fail while it was frozen, and kill it")]
    Probed,
    #[error("it goes on running: no agent answers on {0}")]
    NoAgent(HostName),
    #[error("it goes on running: the agent on {0} may not freeze pods; set agent.suspend in the chart")]
    NotAllowed(HostName),
}

impl Suspension {
    pub fn stored(pod: &PodFacts) -> Self {
        let Some(batch) = &pod.batch else { return Self::default() };
        let by = batch.suspender.filter(|by| *by == Suspender::Window).unwrap_or(Suspender::Load);
        let imposed =
            batch.pauses.why.clone().map(|why| Imposed { by, why, since: batch.pauses.since().unwrap_or_default() });
        Self { by_user: batch.suspender == Some(Suspender::User), imposed, ..Self::default() }
    }
}

impl PodEntry {
    fn suspender(&self) -> Option<Suspender> {
        self.facts.batch.as_ref()?.suspender
    }

    fn is_ending(&self) -> bool {
        let is_preempted = self.preemption.order.is_some() || self.preemption.out_of_time;
        self.facts.deleting || self.discarded || is_preempted || matches!(self.disposal.fate, Fate::Stop | Fate::Delete)
    }

    fn is_under_way(&self) -> bool {
        self.facts.batch.is_some() && self.started.is_some() && !self.facts.progress.over && !self.is_ending()
    }
}

impl Controller {
    pub(super) fn check_freezable(&self, pod: &PodEntry) -> Result<(), Unfreezable> {
        if pod.facts.batch.as_ref().is_some_and(|batch| batch.probed) {
            return Err(Unfreezable::Probed);
        }
        let Some(host) = &pod.facts.host else { return Ok(()) };
        match self.nodes.get(host).and_then(|node| node.frozen.as_ref()) {
            Some(agent) if agent.enabled => Ok(()),
            Some(_) => Err(Unfreezable::NotAllowed(host.clone())),
            // An agent that has yet to answer keeps its pods frozen, but one that left has thawed them.
            None if pod.suspender().is_some() && self.scrapers.values().any(|agent| agent.host == *host) => Ok(()),
            None => Err(Unfreezable::NoAgent(host.clone())),
        }
    }

    pub(super) fn wanted_suspender(&self, pod: &PodEntry) -> Option<Suspender> {
        let Suspension { by_user, imposed, .. } = &pod.suspension;
        let suspender = if *by_user { Suspender::User } else { imposed.as_ref()?.by };
        (pod.is_under_way() && self.check_freezable(pod).is_ok()).then_some(suspender)
    }

    pub(super) fn is_frozen(&self, pod: &PodEntry) -> bool {
        let agent = pod.facts.host.as_ref().and_then(|host| self.nodes.get(host)?.frozen.as_ref());
        pod.suspender().is_some() && agent.is_some_and(|agent| agent.pods.contains(&pod.facts.uid))
    }

    pub(super) fn activity(&self, pod: &PodEntry) -> Activity {
        match (pod.started, &pod.suspension.imposed) {
            _ if pod.is_ending() => Activity::Leaving,
            _ if pod.suspension.by_user || !pod.is_under_way() => Activity::Other,
            (_, Some(Imposed { by: Suspender::Window, .. })) => Activity::SuspendedByWindow,
            (_, Some(Imposed { since, .. })) => Activity::SuspendedByLoad { since: *since },
            (Some(since), None) if self.check_freezable(pod).is_ok() => Activity::Running { since },
            _ => Activity::Other,
        }
    }

    /// Suspends a run or, with no cause, resumes it.
    pub(super) fn impose_suspension(&mut self, run: RunId, cause: Option<(Reason, Arc<str>)>) {
        let why = cause.as_ref().map(|(_, why)| &**why);
        tracing::info!(uid = %run.job.0, why, "{}", if why.is_some() { "suspending" } else { "resuming" });
        let imposed = cause.map(|(reason, why)| {
            let by = if reason == Reason::SuspendedByWindow { Suspender::Window } else { Suspender::Load };
            Imposed { by, why, since: self.now }
        });
        for uid in self.pods_of_run(run) {
            self.pods.entry(uid).and_modify(|pod| pod.suspension.imposed.clone_from(&imposed));
            self.dirty_pods.insert(uid);
        }
    }

    pub(super) fn pursue_suspension(&mut self, pod: &mut PodEntry) {
        let wanted = self.wanted_suspender(pod);
        if wanted != pod.suspender() && !pod.facts.deleting && !pod.facts.progress.over {
            self.ask_for(Chore::SuspendPod(pod.facts.uid), Lane::Prompt);
        } else if let Some(host) = pod.facts.host.as_ref().filter(|_| wanted.is_some() && !self.is_frozen(pod)) {
            self.scrapers.values().filter(|scraper| scraper.host == *host).for_each(|scraper| scraper.hurry());
            pod.suspension.enquiries += 1;
            let pause = backoff(pod.suspension.enquiries, FIRST_ENQUIRY, self.settings.load_interval);
            return self.timers.set(Subject::Pod(pod.facts.uid), self.now + pause);
        }
        pod.suspension.enquiries = 0;
    }

    pub(super) fn write_suspension(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid).filter(|pod| pod.suspension.relabelled != Some(pod.version))?;
        let wanted = Some(self.wanted_suspender(pod)).filter(|wanted| *wanted != pod.suspender())?;
        let mut pauses = pod.facts.batch.as_ref()?.pauses.clone();
        pauses.set(wanted.is_some(), self.now);
        pauses.why = pod.suspension.imposed.as_ref().filter(|_| wanted.is_some()).map(|imposed| imposed.why.clone());
        // The version keeps a pause from being counted twice, or lost.
        let (client, path, version) = (self.client.clone(), pod.path(), pod.version);
        let patch = json!({"metadata": {
            "resourceVersion": version.to_string(),
            "labels": {SUSPENDED_LABEL: wanted},
            "annotations": {PAUSES_ANNOTATION: json!(pauses).to_string()},
        }});
        request(async move { client.patch(&path, &patch).await }, move |controller, ()| {
            controller.pods.entry(uid).and_modify(|pod| pod.suspension.relabelled = Some(version));
        })
    }
}
