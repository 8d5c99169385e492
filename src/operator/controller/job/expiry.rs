//! Deleting finished jobs after their `ttlAfterFinished`.

use std::time::Duration;

use super::Job;
use crate::{
    api::batch_job::BatchJob,
    model::{task::Uid, time::Time},
    operator::{
        client::Path,
        controller::{
            Controller, Subject,
            chores::{Chore, Request, request},
        },
        outbox::Lane,
    },
};

const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(100);

impl Controller {
    pub(super) fn review_expiry(&mut self, uid: Uid) {
        let Some(due) = self.jobs.get(&uid).and_then(|job| self.expiry(job)) else { return };
        if self.now < due {
            return self.timers.set(Subject::Job(uid), due);
        }
        // Its result must be stored, and so must what its dependents have learnt from it.
        let dependents = self.catch_up_dependents(uid);
        let Some(job) = self.jobs.get(&uid) else { return };
        let dependents = dependents.iter().filter_map(|uid| self.jobs.get(uid)).filter(|job| !job.deleted);
        if let Some(barred) = dependents.clone().find(|dependent| dependent.is_barred_by(job)) {
            self.directory.kept_for.insert(barred.uid, uid);
        } else if dependents.chain([job]).any(|job| job.publication.is_awaited()) {
            self.timers.set(Subject::Job(uid), self.now + LOOK_AGAIN_AFTER);
        } else {
            self.ask_for(Chore::DeleteJob(uid), Lane::Routine);
        }
    }

    /// For a job that has been edited, or waits no more.
    pub(super) fn review_parents_kept_for(&mut self, dependent: Uid) {
        self.dirty_jobs.extend(self.directory.kept_for.take(&dependent));
    }

    pub fn delete_job(&self, uid: Uid) -> Option<Request> {
        let job = self.jobs.get(&uid).filter(|job| self.expiry(job).is_some_and(|due| due <= self.now))?;
        let (client, path) = (self.client.clone(), Path::of::<BatchJob>(Some(job.namespace.as_str()), &job.name));
        tracing::info!(namespace = %job.namespace, job = job.name, "expired");
        request(async move { client.delete(&path, uid).await }, move |controller, ()| {
            controller.jobs.entry(uid).and_modify(|job| job.publication.expired = true);
        })
    }

    fn expiry(&self, job: &Job) -> Option<Time> {
        let ended =
            job.ended.filter(|_| !job.deleted && !job.unreadable && !job.publication.expired && !job.account.due)?;
        Some(ended + self.policy_of(job).ttl_after_finished?)
    }
}
