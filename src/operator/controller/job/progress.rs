//! Following a run's pods: starting, getting stuck, being turned away, and ending.

use std::time::Duration;

use super::{
    Job,
    run::{Run, Slot, TurnedAway},
};
use crate::{
    api::pod::Ending,
    model::{launch::Report, reason::Reason, task::Part, time::Hms},
    operator::{
        controller::{Controller, Subject},
        timers::backoff,
    },
};

/// How long the runner may take to find that a directory or a file is not there.
const RUNNER_PREPARES_FOR: Duration = Duration::from_secs(10);

impl Controller {
    pub(super) fn follow_pods(&mut self, job: &mut Job, run: &mut Run) {
        self.observe_pods(job, run);
        if run.ended {
            let exit_code = run.slots.first().and_then(|lead| lead.ending.as_ref()?.exit_code);
            return job.complete_result(run.id.element, exit_code);
        }
        for at in 0..run.slots.len() {
            let Some(pod) = run.slots[at].pod().and_then(|uid| self.pods.get(&uid)) else { continue };
            match pod.facts.progress.turned_away.clone().filter(|_| !run.slots[at].ran) {
                Some(cause) => self.place_again(job, run, at, &cause),
                None => {
                    self.notice_lost_host(job, run, at);
                    self.watch_start(job, run, at);
                }
            }
        }
        if run.is_chunk() {
            self.follow_chunk(job, run);
        } else {
            self.follow_element(job, run);
        }
        self.pass_on_suspension(job, run);
    }

    fn follow_element(&mut self, job: &mut Job, run: &mut Run) {
        let leads = run.slots.iter().take(if job.has_one_lead() { 1 } else { usize::MAX });
        if !run.false_starts.is_empty() && leads.clone().all(|slot| self.has_begun(job, run, slot)) {
            let mut false_starts = std::mem::take(&mut run.false_starts);
            // Users choose their files and pre-execution commands, and must not close hosts with them.
            false_starts
                .retain(|(_, ending)| !matches!(ending.report, Some(Report::CannotOpen(_) | Report::PreExecFailed(_))));
            false_starts.iter().for_each(|(host, ending)| self.blame(host, ending));
        }
        match decisive(leads).filter(|_| !run.ended) {
            Some((slot, ending)) => {
                let ending = of_task(job, slot.part, ending.clone());
                match slot.host.clone().filter(|_| slot.start_failed) {
                    Some(host) => self.try_elsewhere(job, run, host, ending),
                    None => self.conclude(job, run, ending),
                }
            }
            None => self.enforce_run_limit(job, run),
        }
    }

    /// Whether it is past failing to start. A command's container runs before that is known.
    fn has_begun(&mut self, job: &Job, run: &Run, slot: &Slot) -> bool {
        if !slot.ran || !job.is_command() || slot.ending.is_some() {
            return slot.ran && !slot.start_failed;
        }
        let started = run.started.filter(|_| job.stated(|spec| spec.run.pre_exec.as_ref()).is_none());
        let Some(sure) = started.map(|started| started + RUNNER_PREPARES_FOR) else { return false };
        if self.now < sure {
            self.timers.set(Subject::Run(run.id), sure);
        }
        sure <= self.now
    }

    fn observe_pods(&mut self, job: &mut Job, run: &mut Run) {
        for slot in &mut run.slots {
            let Some(pod) = slot.pod().and_then(|uid| self.pods.get(&uid)) else { continue };
            let proves_host = |slot: &Slot| slot.ran && (!job.is_command() || slot.usage().is_some());
            let (proved_before, started) = (proves_host(slot), pod.started);
            slot.observe(pod, self.now);
            run.started = run.started.or(started);
            if let Some(host) = slot.host.as_ref().filter(|_| proves_host(slot) && !proved_before) {
                self.vouch_for(host);
                let wall_millis = slot.usage().and_then(|usage| usage.wall_millis);
                wall_millis.into_iter().for_each(|millis| job.note_pace(Duration::from_millis(millis)));
            }
        }
        if let (None, Some(started)) = (job.started, run.started) {
            job.started = Some(started);
            let waited = started.since(job.pending.since).as_secs_f64();
            self.metrics.wait_seconds.with_label_values(&[self.queue_label(job)]).observe(waited);
        }
    }

    fn place_again(&mut self, job: &Job, run: &mut Run, at: usize, cause: &str) {
        let host = run.slots[at].host.as_ref();
        tracing::info!(namespace = %job.namespace, job = job.name, host = host.map(|host| host.as_str()), cause, "turned away");
        host.into_iter().for_each(|host| self.scheduler.distrust(host, self.now));
        let before = run.turned_away.as_ref().map_or(0, |earlier| earlier.times);
        // Once is a race with another scheduler. More often is something that trying at once would not cure.
        let pause =
            if before == 0 { Duration::ZERO } else { backoff(before, Duration::from_secs(1), Duration::from_mins(1)) };
        self.discard_pod(run, at);
        run.turned_away = Some(TurnedAway { cause: cause.into(), times: before + 1, retry: self.now + pause });
    }

    /// A host may come back with its pods still running, so one that is not to run again is waited for for as long as
    /// Kubernetes keeps its pod.
    fn notice_lost_host(&mut self, job: &Job, run: &mut Run, at: usize) {
        let slot = &run.slots[at];
        let Some(pod) = slot.pod().and_then(|uid| self.pods.get(&uid)).filter(|_| slot.ending.is_none()) else {
            return;
        };
        let Some(host) = pod.facts.host.as_ref().filter(|_| pod.stranded) else { return };
        let ending = Ending::new(Reason::HostLost, format!("its host, {host}, stopped reporting"));
        if pod.facts.deleting || self.may_retry(job, run, &ending) {
            run.slots[at].ending = Some(ending);
            run.slots[at].end_stay(self.now);
        }
    }

    /// Notes why a pod cannot start, and gives up on it if that lasts.
    fn watch_start(&mut self, job: &mut Job, run: &mut Run, at: usize) {
        let slot = &mut run.slots[at];
        let cause = slot.pod().and_then(|uid| self.start_trouble(uid, Subject::Run(run.id)));
        // The first cause is kept: kubelets alternate between an error and its back-off.
        slot.stuck = cause.map(|cause| slot.stuck.take().unwrap_or((cause, self.now)));
        let Some((cause, since)) = slot.stuck.clone().filter(|_| !run.ended) else { return };
        let timeout = self.settings.start_timeout;
        if self.now.since(since) < timeout {
            return self.timers.set(Subject::Run(run.id), since + timeout);
        }
        if run.is_chunk() {
            return run.interrupt(Ending::new(Reason::PodLost, format!("its pod was too slow to start. {cause}")));
        }
        let message = format!("its pod could not start for {}; edit the job to queue it again. {cause}", Hms(timeout));
        let ending = Ending::new(Reason::CannotStart, message);
        let is_worker = job.layout.has_master && at > 0;
        match run.slots[at].host.clone().filter(|_| !is_worker && may_be_the_hosts_fault(&cause)) {
            Some(host) => self.try_elsewhere(job, run, host, ending),
            None => self.hold(job, run, ending),
        }
    }

    /// A chunk's runner sees to each element's limit. Its pod has one too, should the runner fail to.
    pub(super) fn enforce_run_limit(&mut self, job: &mut Job, run: &mut Run) {
        let lead = run.pods().filter_map(|uid| self.pods.get(&uid)).find(|pod| !pod.facts.progress.over);
        let Some((limit, end)) = lead.zip(run.started).and_then(|(pod, started)| pod.run_limit_from(started)) else {
            return;
        };
        if self.now < end {
            self.timers.set(Subject::Run(run.id), end);
        } else if run.is_chunk() {
            run.interrupt(Ending::new(Reason::RunLimit, "it reached its run limit"));
        } else if !run.ended {
            let message = format!("it reached its run limit of {}", Hms(limit));
            self.end_run(job, run, &Ending::new(Reason::RunLimit, message));
        }
    }

    /// Freezes all of a run or none of it.
    fn pass_on_suspension(&mut self, job: &Job, run: &mut Run) {
        let refusal = self.live_pods(run.pods()).find_map(|pod| self.check_freezable(pod).err());
        run.cannot_suspend = refusal.filter(|_| job.is_suspended()).map(|refusal| refusal.to_string());
        let wanted = job.is_suspended() && run.cannot_suspend.is_none();
        for uid in run.pods() {
            if let Some(pod) = self.pods.get_mut(&uid).filter(|pod| pod.suspension.by_user != wanted) {
                pod.suspension.by_user = wanted;
                self.dirty_pods.insert(uid);
            }
        }
    }
}

/// The slot whose ending is its run's: the first to fail, or else the first of all once each has ended.
fn decisive<'a>(mut slots: impl Iterator<Item = &'a Slot> + Clone) -> Option<(&'a Slot, &'a Ending)> {
    let mut ended = slots.clone().filter_map(|slot| Some((slot, slot.ending.as_ref()?)));
    // A task's own error may only be the result of losing another.
    let failures = ended.clone().filter(|(_, ending)| ending.reason != Reason::Completed);
    let failure = failures.min_by_key(|(slot, ending)| ending.reason == Reason::Error && !slot.start_failed);
    failure.or_else(|| ended.next().filter(|_| slots.all(|slot| slot.ending.is_some())))
}

fn of_task(job: &Job, part: Part, ending: Ending) -> Ending {
    match (part, &ending.message) {
        (Part::Rank(rank), Some(message)) if job.layout.is_gang() => {
            Ending { message: Some(format!("task {rank}: {message}")), ..ending }
        }
        _ => ending,
    }
}

/// A missing image, Secret or ConfigMap would be missing on every host.
fn may_be_the_hosts_fault(cause: &str) -> bool {
    let kinds = ["FailedCreatePodSandBox", "FailedMount", "CreateContainerError", "RunContainerError"];
    kinds.iter().any(|kind| cause.starts_with(kind)) && !cause.ends_with("\" not found")
}
