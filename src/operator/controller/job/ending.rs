//! What follows when a run cannot go on: a result, another attempt, or a hold.

use super::{
    Job,
    run::{Run, Slot, Stage},
};
use crate::{
    api::pod::Ending,
    model::{
        elements::{Element, ElementSet},
        names::HostName,
        reason::Reason,
        results::Outcome,
    },
    operator::controller::Controller,
};

const DEFAULT_MAX_RETRIES: u32 = 3;
/// A run that cannot start on so many hosts is itself at fault.
const MOST_FALSE_STARTS: usize = 3;

impl Job {
    /// An element that the operator ended gets its exit code only when it has stopped.
    pub(super) fn complete_result(&mut self, element: Element, exit_code: Option<i32>) {
        let lacking = self.results.of(element).filter(|outcome| outcome.exit_code.is_none() && exit_code.is_some());
        if let Some(outcome) = lacking {
            self.results.set(&ElementSet::from_iter([element]), Outcome { exit_code, ..outcome });
        }
    }

    /// A kill that came after an element's own end is void, unless that would turn a job that has failed into a success.
    pub(super) fn overrule_kill(&mut self, element: Element, own: Outcome) {
        let is_last_failure = self.ended.is_some() && self.results.count(|outcome| !outcome.succeeded()) == 1;
        if !is_last_failure && self.results.of(element).is_some_and(|outcome| outcome.reason == Reason::Killed) {
            self.results.set(&ElementSet::from_iter([element]), own);
            if self.ended.is_some() {
                self.count_failures();
            }
        }
    }

    pub(super) fn count_failures(&mut self) {
        if self.layout.is_array && self.results.count(|outcome| outcome.reason == Reason::Rejected) == 0 {
            let (failed, size) = (self.results.count(|outcome| !outcome.succeeded()), self.layout.array.size());
            self.last_words = (failed > 0).then(|| format!("{failed} of its {size} elements did not complete"));
        }
    }

    fn count_retry(&mut self, element: Element, ending: &Ending) {
        self.tries.entry(element).or_default().retries += u32::from(ending.reason != Reason::Preempted);
    }
}

impl Controller {
    /// Gives one ending to those of the elements that have none yet.
    pub(super) fn end_elements(&mut self, job: &mut Job, elements: &ElementSet, ending: &Ending) {
        let mut open = elements.without(&job.results.elements(|_| true));
        self.record(job, &open, ending);
        open.subtract(&job.idle);
        job.idle.subtract(elements);
        job.withdraw_members(&open);
        for element in open.iter() {
            job.with_run(element, |_, run| run.ended = true);
        }
    }

    pub(super) fn end_run(&mut self, job: &mut Job, run: &mut Run, ending: &Ending) {
        run.ended = true;
        self.record(job, &ElementSet::from_iter([run.id.element]), ending);
    }

    /// Acts on the way that a run's pods have ended.
    pub(super) fn conclude(&mut self, job: &mut Job, run: &mut Run, mut ending: Ending) {
        if self.may_retry(job, run, &ending) {
            tracing::info!(namespace = %job.namespace, job = job.name, reason = %ending.reason, ending.exit_code, "requeued");
            job.count_retry(run.id.element, &ending);
            return self.give_up(job, run);
        }
        if let (retries @ 1.., Some(message)) = (job.tries(run.id.element).retries, &mut ending.message) {
            *message += &format!(" (retries so far: {retries})");
        }
        self.end_run(job, run, &ending);
    }

    /// Acts on the way that some elements of a chunk have ended.
    pub(super) fn conclude_members(&mut self, job: &mut Job, elements: &ElementSet, ending: &Ending) {
        let again: ElementSet = elements.iter().filter(|element| self.may_repeat(job, *element, ending)).collect();
        again.iter().for_each(|element| job.count_retry(element, ending));
        job.idle.add(&again);
        self.record(job, &elements.without(&again), ending);
    }

    pub(super) fn may_retry(&self, job: &Job, run: &Run, ending: &Ending) -> bool {
        (ending.reason == Reason::Preempted && !self.would_run_twice(job, run))
            || self.may_repeat(job, run.id.element, ending)
    }

    /// Whether an element that has run is to run again.
    fn may_repeat(&self, job: &Job, element: Element, ending: &Ending) -> bool {
        if ending.reason == Reason::Completed {
            return false;
        }
        let policy = self.policy_of(job);
        let asked_for = match ending.reason {
            // That is no fault of the job's, so it costs no retry.
            Reason::Preempted => return policy.rerunnable == Some(true),
            Reason::HostLost | Reason::Evicted | Reason::PodLost => policy.rerunnable == Some(true),
            Reason::Error => policy.requeue_exit_codes.iter().flatten().any(|code| Some(*code) == ending.exit_code),
            _ => false,
        };
        asked_for && job.tries(element).retries < policy.max_retries.unwrap_or(DEFAULT_MAX_RETRIES)
    }

    /// Whether starting it again would repeat a task that its user wants run once.
    pub(super) fn would_run_twice(&self, job: &Job, run: &Run) -> bool {
        let only_first = job.stated(|spec| spec.run.first_task_only) == Some(true);
        let mut working = run.slots.iter().take(if only_first { 1 } else { usize::MAX });
        working.any(|slot| slot.ran && !slot.start_failed) && !self.is_rerunnable(job)
    }

    pub(super) fn try_elsewhere(&mut self, job: &mut Job, run: &mut Run, host: HostName, ending: Ending) {
        tracing::info!(namespace = %job.namespace, job = job.name, %host, cause = ending.message, "failed to start");
        self.scheduler.distrust(&host, self.now);
        run.false_starts.push((host, ending));
        if run.false_starts.len() < MOST_FALSE_STARTS && !self.would_run_twice(job, run) {
            self.give_up(job, run);
        } else {
            self.stop_trying(job, run);
        }
    }

    /// Lets the run's last false start stand.
    pub(super) fn stop_trying(&mut self, job: &mut Job, run: &mut Run) {
        match std::mem::take(&mut run.false_starts).pop() {
            Some((_, ending)) if ending.reason == Reason::CannotStart => self.hold(job, run, ending),
            Some((_, ending)) => self.end_run(job, run, &ending),
            None => {}
        }
    }

    pub(super) fn hold(&mut self, job: &mut Job, run: &mut Run, cause: Ending) {
        tracing::info!(namespace = %job.namespace, job = job.name, cause = cause.message, "held");
        job.hold = cause.message.map(Into::into);
        job.publication.has_news = true;
        job.dirty_runs.add(&job.sets.forming);
        (run.turned_away, run.false_starts) = (None, Vec::new());
        self.give_up(job, run);
    }

    /// Discards a run's pods and room. Its element waits again once they are gone.
    pub(super) fn give_up(&mut self, job: &mut Job, run: &mut Run) {
        self.count_use(job, run);
        run.counted = false;
        self.withdraw(run);
        for at in 0..run.slots.len() {
            match &mut run.slots[at].stage {
                Stage::Expected { certain, .. } => *certain = false,
                _ => self.discard_pod(run, at),
            }
        }
        let tries = job.tries.entry(run.id.element).or_default();
        tries.attempt = tries.attempt.saturating_add(1);
        (run.broken_since, run.cannot_suspend) = (None, None);
        if run.started.take().is_some() && !job.layout.is_array {
            job.wait_anew(self.now);
        }
    }

    pub(super) fn discard_pod(&mut self, run: &mut Run, at: usize) {
        let slot = &mut run.slots[at];
        if let Some(uid) = slot.pod() {
            self.detach(uid);
            run.discarded.push(uid);
        }
        *slot = Slot::new(slot.part);
    }

    fn record(&mut self, job: &mut Job, elements: &ElementSet, ending: &Ending) {
        if elements.is_empty() {
            return;
        }
        let (Ending { reason, message, exit_code, .. }, id) = (ending, job.id.map(|id| id.0));
        let array = job.layout.is_array.then_some(&job.layout.array);
        let index = array.zip(elements.iter().next()).map(|(array, first)| array.index(first));
        tracing::info!(namespace = %job.namespace, job = job.name, id, index, %reason, exit_code, detail = message, "concluded");
        self.metrics.finished.with_label_values(&[self.queue_label(job), reason.into()]).inc_by(elements.len().into());
        job.results.set(elements, ending.outcome());
        job.last_words.clone_from(message);
        job.publication.has_news = true;
    }

    /// Only a queue that exists has series of its own.
    pub(super) fn queue_label<'a>(&self, job: &'a Job) -> &'a str {
        job.queue.as_ref().filter(|queue| self.queues.contains(queue)).map_or("", |queue| queue.as_str())
    }
}
