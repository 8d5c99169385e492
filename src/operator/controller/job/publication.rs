//! Storing a job's status. Nothing is done to a pod that would lose what it shows until the status holds that.

use std::time::Duration;

use indexmap::IndexMap;
use serde_json::json;

use super::{Job, dependencies::Moment, run::Run};
use crate::{
    api::{batch_job::BatchJob, job_status::BatchJobStatus},
    model::{
        task::{RunId, Uid},
        time::Time,
    },
    operator::{
        client::Path,
        controller::{
            Controller, Subject,
            chores::{Chore, Request, request},
            disposal::Fate,
        },
        outbox::Lane,
        sharing::Digest,
        tally::Standing,
    },
};

/// An array's status changes all the time, and can be large. After each write comes this pause, and more for its size.
const ARRAY_PAUSE: Duration = Duration::from_millis(100);
const ARRAY_PAUSE_PER_BYTE: Duration = Duration::from_micros(10);
const CHUNK_BYTES: usize = 50;

/// Counts the times that a job may have changed. Its status is worked out only when a write's turn comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(u64);

#[derive(Default)]
pub struct Publication {
    /// What the API server has, if that is known.
    stored: Option<Digest>,
    /// The job's latest resource version that is known.
    version: u64,
    revision: Revision,
    stored_revision: Revision,
    /// Something waits for this one to be stored.
    awaited: Revision,
    /// No pod is created until this one is stored.
    before_dispatch: Revision,
    /// It has the last change to the chunks. Runs that are older do not wait for it, or a busy array would starve.
    pub before_new_runs: Revision,
    not_before: Time,
    /// What is to become of pods, each once a revision is stored.
    fates: IndexMap<Uid, (Fate, Revision)>,
    /// Something has changed that its dependents can see.
    pub has_news: bool,
    /// When they were last told so.
    pub told: Moment,
    /// Its deletion has been asked for.
    pub expired: bool,
    pub counted: Option<Standing>,
}

impl Publication {
    pub fn stored(status: &BatchJobStatus) -> Self {
        Self { stored: Digest::of(status), has_news: true, ..Self::default() }
    }

    pub fn note_version(&mut self, version: u64) {
        self.version = self.version.max(version);
    }

    pub fn touch(&mut self) {
        self.revision.0 += 1;
    }

    pub fn store_promptly(&mut self) {
        self.touch();
        self.awaited = self.revision;
    }

    pub fn store_before_dispatch(&mut self) {
        self.store_promptly();
        self.before_dispatch = self.revision;
    }

    pub fn store_before_new_runs(&mut self) {
        self.store_promptly();
        self.before_new_runs = self.revision;
    }

    /// A write that is under way must not give a deleted job's pods a milder fate than its deletion did.
    pub fn forget_fates(&mut self) {
        self.fates.clear();
    }

    pub fn is_awaited(&self) -> bool {
        self.stored_revision < self.awaited
    }

    pub fn allows_dispatch(&self, after: Revision) -> bool {
        self.stored_revision >= self.before_dispatch.max(after)
    }
}

impl Controller {
    pub fn publish_job(&mut self, uid: Uid) {
        let Some(mut job) = self.jobs.remove(&uid) else { return };
        if !job.deleted {
            self.publish(&mut job);
        }
        self.jobs.insert(uid, job);
        self.review_expiry(uid);
    }

    fn publish(&mut self, job: &mut Job) {
        if job.is_finished() && job.ended.is_none() {
            job.close(self.now);
        }
        self.account_if_due(job);
        let (phase, reason) = (job.phase(), job.reason().map(|(reason, _)| reason));
        let overdue = self.time_wait(job, reason);
        self.tally
            .shift(&mut job.publication.counted, Some(Standing { queue: job.queue.clone(), phase, reason, overdue }));
        self.summaries_outdated = true;

        let publication = &job.publication;
        if self.now < publication.not_before {
            self.timers.set(Subject::Job(job.uid), publication.not_before);
        } else {
            let lane = if publication.is_awaited() { Lane::Prompt } else { Lane::Routine };
            self.ask_for(Chore::JobStatus(job.uid), lane);
        }
    }

    pub fn write_job_status(&mut self, uid: Uid) -> Option<Request> {
        let job = self.jobs.get_mut(&uid).filter(|job| !job.deleted)?;
        let (status, revision) = (job.status(self.scheduler.policy()), job.publication.revision);
        let digest = Digest::of(&status);
        if digest.is_some() && job.publication.stored == digest {
            self.on_stored(uid, digest, revision);
            return None;
        }
        if let Some(array) = &status.array {
            let chunks = array.chunks.iter().map(|chunk| CHUNK_BYTES + chunk.elements.len());
            let bytes: usize = array.results.iter().map(|results| results.elements.len()).chain(chunks).sum();
            job.publication.not_before = self.now + ARRAY_PAUSE + ARRAY_PAUSE_PER_BYTE * bytes as u32;
        }
        job.publication.stored = None;
        let (client, path) = (self.client.clone(), Path::of::<BatchJob>(Some(job.namespace.as_str()), &job.name));
        let (version, body) = (job.publication.version, json!(status));
        request(async move { client.advance_status(&path, uid, version, body).await }, move |controller, version| {
            controller.jobs.entry(uid).and_modify(|job| job.publication.note_version(version));
            controller.on_stored(uid, digest, revision);
        })
    }

    /// It may be called between two rounds, so it sets timers rather than marks.
    fn on_stored(&mut self, uid: Uid, status: Option<Digest>, revision: Revision) {
        let Some(job) = self.jobs.get_mut(&uid) else { return };
        let (publication, now) = (&mut job.publication, self.now);
        let held_dispatch = !publication.allows_dispatch(publication.before_new_runs);
        (publication.stored, publication.stored_revision) = (status, revision);
        for (pod, (fate, _)) in publication.fates.extract_if(.., |_, (_, decided)| *decided <= revision) {
            self.pods.entry(pod).and_modify(|pod| pod.disposal.fate = fate);
            self.timers.set(Subject::Pod(pod), now);
        }
        for element in job.sets.forming.iter().take_while(|_| held_dispatch) {
            self.timers.set(Subject::Run(RunId { job: uid, element }), now);
        }
        if std::mem::take(&mut publication.has_news) {
            publication.told = self.directory.next_moment();
            self.tell_dependents(uid);
        }
    }

    pub(super) fn decide_fates(&mut self, job: &mut Job, run: &Run) {
        let attached = run.slots.iter().enumerate().filter_map(|(at, slot)| {
            let pod = self.pods.get(&slot.pod()?)?;
            let fate = match (pod.facts.progress.over, run.ended) {
                // An array's status has no place for the result of one task.
                (true, false) if job.layout.is_array => Fate::Keep,
                (true, _) if !pod.facts.batch.as_ref()?.has_finalizer => return None,
                (true, _) => Fate::Release,
                (false, true) if !slot.ran || (job.layout.has_master && at > 0) => Fate::Delete,
                (false, ended) if ended || slot.ending.is_some() => Fate::Stop,
                (false, _) => Fate::Keep,
            };
            Some((pod.facts.uid, fate))
        });
        let publication = &mut job.publication;
        for (uid, fate) in attached.chain(run.discarded.iter().map(|uid| (*uid, Fate::Delete))) {
            let due = publication.fates.get(&uid).map(|(due, _)| *due);
            if due.or_else(|| Some(self.pods.get(&uid)?.disposal.fate)).is_some_and(|known| known != fate) {
                publication.store_promptly();
                publication.fates.insert(uid, (fate, publication.revision));
            }
        }
    }
}

impl Job {
    fn close(&mut self, now: Time) {
        (self.ended, self.hold, self.account.due) = (Some(now), None, true);
        self.publication.store_promptly();
        self.count_failures();
    }
}
