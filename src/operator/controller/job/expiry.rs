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
        let Some((job, due)) = self.jobs.get(&uid).and_then(|job| Some((job, self.expiry(job)?))) else { return };
        if self.now < due {
            return self.timers.set(Subject::Job(uid), due);
        }
        // Its result must be stored, and so must what its dependents have learnt from it.
        let dependents = self.directory.dependents_of(job);
        dependents.iter().for_each(|dependent| self.judge(*dependent));
        let is_awaited = |uid: &Uid| self.jobs.get(uid).is_some_and(|job| !job.deleted && job.publication.is_awaited());
        if dependents.iter().chain([&uid]).any(is_awaited) {
            self.timers.set(Subject::Job(uid), self.now + LOOK_AGAIN_AFTER);
        } else {
            self.ask_for(Chore::DeleteJob(uid), Lane::Routine);
        }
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
