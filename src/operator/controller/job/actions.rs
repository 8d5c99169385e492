//! What a job's spec asks to be done to it: killing, requeueing, and ending at a deadline.

use super::Job;
use crate::{
    api::{batch_job::ActionKind, object::time, pod::Ending},
    model::{elements::ElementSet, pending::PendingClock, reason::Reason, time::Time},
    operator::controller::{Controller, Subject},
};

impl Controller {
    pub(super) fn carry_out_actions(&mut self, job: &mut Job) {
        let stated = job.stated(|spec| spec.actions.as_ref()).into_iter().flatten();
        let mut actions: Vec<_> = stated.filter(|action| action.serial > job.last_action).cloned().collect();
        if actions.is_empty() {
            return;
        }
        actions.sort_by_key(|action| action.serial);
        let finder = job.layout.array.finder();
        for action in actions {
            let elements = match &action.elements {
                Some(indices) => finder.read(indices).unwrap_or_default(),
                None => job.layout.array.all(),
            };
            tracing::info!(namespace = %job.namespace, job = job.name, action = ?action.action, elements = elements.len(), "acting");
            match action.action {
                ActionKind::Kill => self.end_elements(job, &elements, &Ending::new(Reason::Killed, "it was killed")),
                ActionKind::Requeue => self.requeue(job, &elements),
            }
            job.last_action = action.serial;
        }
        // A new leader would otherwise repeat the actions, on pods that were made after them.
        job.publication.store_before_dispatch();
    }

    pub(super) fn enforce_deadline(&mut self, job: &mut Job) {
        let Some(stated) = job.stated(|spec| spec.deadline.as_ref()).filter(|_| !job.is_finished()) else { return };
        if self.now < time(stated) {
            return self.timers.set(Subject::Job(job.uid), time(stated));
        }
        let ending = Ending::new(Reason::Deadline, format!("it reached its deadline, {}", stated.0));
        self.end_elements(job, &job.layout.array.all(), &ending);
    }

    fn requeue(&mut self, job: &mut Job, elements: &ElementSet) {
        if job.is_finished() && !elements.is_empty() {
            if job.results.count(|outcome| outcome.reason == Reason::Rejected) > 0 {
                job.queue = None;
            }
            if job.ended.take().is_some() {
                job.account.reopen();
            }
            job.publication.expired = false;
            if elements.len() == job.layout.array.size() {
                job.wait_anew(self.now);
            }
        }
        job.results.clear(elements);
        job.publication.has_news = true;
        job.tries
            .iter_mut()
            .filter(|(element, _)| elements.contains(**element))
            .for_each(|(_, tries)| tries.retries = 0);
        let with_runs: ElementSet = job.runs.keys().copied().filter(|element| elements.contains(*element)).collect();
        let in_chunks = job.withdraw_members(elements);
        job.idle.add(&elements.without(&with_runs).without(&in_chunks));
        for element in with_runs.iter() {
            job.with_run(element, |job, run| {
                self.give_up(job, run);
                (run.ended, run.turned_away, run.false_starts) = (false, None, Vec::new());
            });
        }
    }
}

impl Job {
    /// Makes it a job that has not started.
    pub(super) fn wait_anew(&mut self, now: Time) {
        (self.started, self.pending, self.overdue) = (None, PendingClock::start(now), Vec::new());
    }
}
