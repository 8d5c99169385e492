//! Following a job's pods: starting, getting stuck, being turned away, and ending.

use std::time::Duration;

use k8s_openapi::api::core::v1::Event;
use kube::core::ObjectList;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    job::{Job, Slot, Stage, TurnedAway, Verdict},
};
use crate::{
    api::pod::Ending,
    model::{
        reason::{Phase, Reason},
        task::Uid,
        time::Hms,
    },
    operator::{client::Path, outbox::Lane, timers::backoff},
};

/// How long a pod may take to start before its events are read, and the longest pause between two readings.
const EVENTS_AFTER: Duration = Duration::from_secs(4);
const EVENTS_EVERY: Duration = Duration::from_secs(30);

impl Controller {
    pub(super) fn follow_pods(&mut self, job: &mut Job) {
        self.release_hold(job);
        for at in 0..job.slots.len() {
            let Some(pod) = job.slots[at].pod().and_then(|uid| self.pods.get(&uid)) else { continue };
            let slot = &mut job.slots[at];
            slot.observe(pod);
            if let (None, Some(started)) = (job.started, pod.started) {
                job.started = Some(started);
                self.metrics
                    .wait_seconds
                    .with_label_values(&[self.queue_label(job)])
                    .observe(started.since(job.created).as_secs_f64());
            }
            match pod.facts.progress.turned_away.clone().filter(|_| !job.slots[at].ran) {
                Some(cause) => self.place_again(job, at, &cause),
                None => self.watch_start(job, at),
            }
        }
        if let Some(ending) = job.slots.first().and_then(|lead| lead.ending.clone()) {
            self.conclude(job, ending);
        }
        self.enforce_run_limit(job);
    }

    /// Gives a job its verdict, unless it has one.
    pub(super) fn conclude(&self, job: &mut Job, ending: Ending) {
        if job.verdict.is_some() {
            return;
        }
        let Ending { reason, message, exit_code } = &ending;
        let id = job.id.map(|id| id.0);
        tracing::info!(namespace = %job.namespace, job = job.name, id, %reason, exit_code, detail = message, "concluded");
        if reason.is_final() {
            self.metrics.finished.with_label_values(&[self.queue_label(job), reason.into()]).inc();
        }
        job.verdict = Some(Verdict { ending, at: self.now, generation: job.generation });
    }

    /// Gives up what a job with a verdict still holds or waits for.
    pub(super) fn wind_up(&mut self, job: &mut Job) {
        self.withdraw(job);
        if job.verdict.as_ref().is_some_and(|verdict| verdict.phase() == Phase::Held) {
            for at in 0..job.slots.len() {
                if !matches!(job.slots[at].stage, Stage::Expected { .. }) {
                    self.discard_pod(job, at);
                }
            }
        }
    }

    /// A held job whose spec was edited starts afresh, once its old pods are gone.
    fn release_hold(&mut self, job: &mut Job) {
        let edited = job
            .verdict
            .as_ref()
            .is_some_and(|verdict| verdict.phase() == Phase::Held && verdict.generation != job.generation);
        if edited && job.discarded.is_empty() && job.slots.iter().all(Slot::is_open) {
            (job.verdict, job.queue, job.started) = (None, None, None);
            job.reset_slots();
        }
    }

    fn discard_pod(&mut self, job: &mut Job, at: usize) {
        let slot = &mut job.slots[at];
        if let Some(uid) = slot.pod() {
            self.detach(uid);
            job.discarded.push(uid);
        }
        *slot = Slot::new(slot.part);
    }

    fn place_again(&mut self, job: &mut Job, at: usize, cause: &str) {
        let slot = &job.slots[at];
        tracing::info!(namespace = %job.namespace, job = job.name, host = slot.host.as_ref().map(|host| host.as_str()), cause, "turned away");
        slot.host.iter().for_each(|host| self.scheduler.distrust(host, self.now));
        let before = slot.turned_away.as_ref().map_or(0, |earlier| earlier.times);
        // Once is a race with another scheduler. More often is something that trying at once would not cure.
        let pause =
            if before == 0 { Duration::ZERO } else { backoff(before, Duration::from_secs(1), Duration::from_secs(60)) };
        self.discard_pod(job, at);
        job.slots[at].turned_away =
            Some(TurnedAway { cause: cause.into(), times: before + 1, retry: self.now + pause });
    }

    /// Notes why a pod cannot start, and holds the job if that lasts.
    fn watch_start(&mut self, job: &mut Job, at: usize) {
        let slot = &mut job.slots[at];
        let Some(pod) = slot.pod().and_then(|uid| self.pods.get_mut(&uid)) else { return };
        let (progress, subject) = (&pod.facts.progress, Subject::Job(job.uid));
        let cause =
            progress.stuck.as_ref().or(pod.warning.as_ref().filter(|_| progress.preparing)).filter(|_| !progress.over);
        // The first cause is kept: kubelets alternate between an error and its back-off.
        slot.stuck = cause.map(|cause| slot.stuck.take().unwrap_or_else(|| (cause.clone(), self.now)));

        if progress.preparing && progress.stuck.is_none() && pod.facts.host.is_some() {
            let due = pod.next_event_check.get_or_insert(self.now + EVENTS_AFTER);
            if *due <= self.now {
                *due = self.now + self.now.since(pod.facts.created).clamp(EVENTS_AFTER, EVENTS_EVERY);
                self.outbox.push(Chore::ReadEvents(pod.facts.uid), Lane::Routine, self.now);
            }
            self.timers.set(subject, *due);
        }
        let Some((cause, since)) = slot.stuck.clone() else { return };
        let timeout = self.settings.start_timeout;
        if self.now.since(since) < timeout {
            return self.timers.set(subject, since + timeout);
        }
        let message = format!("its pod could not start for {}; edit the job to queue it again. {cause}", Hms(timeout));
        self.conclude(job, Ending::new(Reason::CannotStart, message));
    }

    fn enforce_run_limit(&mut self, job: &mut Job) {
        let lead = job.slots.first().and_then(Slot::pod).and_then(|uid| self.pods.get(&uid));
        let limit = lead.and_then(|pod| pod.facts.terms()?.run_limit).filter(|_| job.verdict.is_none());
        let Some((started, limit)) = job.started.zip(limit) else { return };
        if self.now.since(started) < limit.0 {
            return self.timers.set(Subject::Job(job.uid), started + limit.0);
        }
        self.conclude(job, Ending::new(Reason::RunLimit, format!("it reached its run limit of {}", Hms(limit.0))));
    }

    /// A missing Secret or a failing mount shows nowhere in a pod's status.
    pub(super) fn read_events(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid).filter(|pod| pod.facts.progress.preparing)?;
        let (client, path) = (self.client.clone(), Path::all::<Event>(Some(pod.facts.namespace.as_str())));
        let query = format!("fieldSelector=involvedObject.uid%3D{}", uid.0);
        request(async move { client.get::<ObjectList<Event>>(&path, &query).await }, move |controller, events| {
            // Versions order the events whatever the node's clock says.
            let version = |event: &Event| {
                event.metadata.resource_version.as_deref().and_then(|version| version.parse::<u64>().ok())
            };
            let latest = events
                .into_iter()
                .flatten()
                .max_by_key(version)
                .filter(|event| event.type_.as_deref() == Some("Warning"));
            if let Some(pod) = controller.pods.get_mut(&uid) {
                pod.warning = latest.map(|event| {
                    format!("{}: {}", event.reason.unwrap_or_default(), event.message.unwrap_or_default())
                });
                controller.dirty_pods.insert(uid);
            }
        })
    }

    /// Only a queue that exists has series of its own.
    fn queue_label<'a>(&self, job: &'a Job) -> &'a str {
        job.queue.as_ref().filter(|queue| self.queues.contains(queue)).map_or("", |queue| queue.as_str())
    }
}
