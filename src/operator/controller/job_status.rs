//! A job's status. Nothing is done to a pod that would lose what it shows until the status holds that.

use serde_json::json;

use super::{
    Controller,
    chores::{Chore, Request, request},
    disposal::Fate,
    job::{Job, Slot, Stage},
    tally::Standing,
};
use crate::{
    api::{
        batch_job::{BatchJob, BatchJobStatus, Condition, PodRecord},
        object::stored_time,
    },
    model::{
        reason::{Phase, Reason},
        task::Uid,
        wait::Wait,
    },
    operator::{client::Path, outbox::Lane},
};

/// Messages quote kubelets and webhooks, which know no bounds.
const LONGEST_MESSAGE: usize = 1024;

pub struct Publication {
    status: BatchJobStatus,
    /// Counts the changes to `status`.
    revision: u64,
    stored_revision: u64,
    /// What the API server has, if that is known and not `status`.
    stored: Option<Box<BatchJobStatus>>,
    /// Whether the API server may still say Held. A new leader would then delete any pod, and run the job again.
    pub says_held: bool,
    /// What is to become of pods, each once a revision is stored.
    fates: Vec<(Uid, Fate, u64)>,
    pub counted: Option<Standing>,
}

impl Publication {
    pub fn stored(status: BatchJobStatus) -> Self {
        Self {
            says_held: status.phase == Some(Phase::Held),
            status,
            revision: 0,
            stored_revision: 0,
            stored: None,
            fates: Vec::new(),
            counted: None,
        }
    }
}

impl Controller {
    pub(super) fn publish_job(&mut self, uid: Uid) {
        let Some(job) = self.jobs.get(&uid).filter(|job| !job.deleted) else { return };
        let (status, fates) = (self.status_of(job), self.fates_of(job));
        let Some(Job { publication, .. }) = self.jobs.get_mut(&uid).map(|job| &mut **job) else { return };
        let phase = status.phase.unwrap_or_default();
        if status != publication.status {
            let old = std::mem::replace(&mut publication.status, status);
            if publication.revision == publication.stored_revision {
                publication.stored = Some(Box::new(old));
            }
            publication.revision += 1;
            if publication.stored.take_if(|stored| **stored == publication.status).is_some() {
                publication.stored_revision = publication.revision;
            }
        }
        let standing = Standing { queue: publication.status.queue.clone(), phase, reason: publication.status.reason };
        self.tally.shift(&mut publication.counted, Some(standing));
        self.summaries_outdated = true;

        let decided =
            |pod, fate| publication.fates.iter().find(|known| (known.0, known.1) == (pod, fate)).map(|known| known.2);
        publication.fates = fates
            .into_iter()
            .map(|(pod, fate)| (pod, fate, decided(pod, fate).unwrap_or(publication.revision)))
            .collect();
        for (uid, fate, _) in
            publication.fates.extract_if(.., |(.., revision)| *revision <= publication.stored_revision)
        {
            self.pods.entry(uid).and_modify(|pod| pod.disposal.fate = fate);
            self.dirty_pods.insert(uid);
        }
        if publication.revision != publication.stored_revision {
            let lane = if phase.is_final() || publication.says_held || !publication.fates.is_empty() {
                Lane::Prompt
            } else {
                Lane::Routine
            };
            self.ask_for(Chore::JobStatus(uid), lane);
        }
    }

    pub(super) fn write_job_status(&mut self, uid: Uid) -> Option<Request> {
        let job = self
            .jobs
            .get_mut(&uid)
            .filter(|job| !job.deleted && job.publication.revision != job.publication.stored_revision)?;
        let (client, path) = (self.client.clone(), Path::of::<BatchJob>(Some(job.namespace.as_str()), &job.name));
        let held = job.publication.status.phase == Some(Phase::Held);
        job.publication.stored = None;
        job.publication.says_held |= held;
        let (status, revision) = (json!(job.publication.status), job.publication.revision);
        request(async move { client.set_status(&path, uid, status).await }, move |controller, ()| {
            let Some(job) = controller.jobs.get_mut(&uid) else { return };
            job.publication.stored_revision = revision;
            if std::mem::replace(&mut job.publication.says_held, held) && !held {
                controller.dirty_jobs.insert(uid);
            }
            controller.unpublished.insert(uid);
        })
    }

    /// The pods whose fate should change.
    fn fates_of(&self, job: &Job) -> Vec<(Uid, Fate)> {
        let attached = job.slots.iter().enumerate().filter_map(|(at, slot)| {
            let pod = self.pods.get(&slot.pod()?)?;
            let fate = match (pod.facts.progress.over, &job.verdict) {
                (true, _) => Fate::Release,
                (false, Some(_)) if at > 0 || !slot.ran => Fate::Delete,
                (false, verdict) if verdict.is_some() || slot.ending.is_some() => Fate::Stop,
                (false, _) => Fate::Keep,
            };
            Some((pod.facts.uid, fate))
        });
        let all = attached.chain(job.discarded.iter().map(|uid| (*uid, Fate::Delete)));
        all.filter(|(uid, fate)| self.pods.get(uid).is_some_and(|pod| pod.disposal.fate != *fate)).collect()
    }

    fn status_of(&self, job: &Job) -> BatchJobStatus {
        let (phase, reason, message) = match &job.verdict {
            Some(verdict) => (verdict.phase(), Some(verdict.ending.reason), verdict.ending.message.clone()),
            None => {
                let phase = if job.started.is_some() { Phase::Running } else { Phase::Pending };
                let (reason, message) = self.hindrance(job).unzip();
                (phase, reason, message)
            }
        };
        let ended = job.verdict.as_ref().filter(|_| phase.is_final());
        let lead_code = || job.slots.first()?.ending.as_ref()?.exit_code;
        let has_pod = |slot: &&Slot| {
            matches!(slot.stage, Stage::Attached(_) | Stage::Gone | Stage::Expected { certain: true, .. })
        };
        let record = |slot: &Slot| PodRecord {
            name: job.pod_name(slot.part),
            role: slot.part,
            host: slot.host.clone(),
            started: slot.ran,
            reason: slot.ending.as_ref().map(|ending| ending.reason),
            exit_code: slot.ending.as_ref().and_then(|ending| ending.exit_code),
        };
        let condition = ended.map(|verdict| Condition {
            kind: if phase == Phase::Done { "Complete" } else { "Failed" }.into(),
            status: "True".into(),
            reason: verdict.ending.reason,
            last_transition_time: stored_time(verdict.at),
        });
        BatchJobStatus {
            id: job.id,
            phase: Some(phase),
            reason,
            message: message.map(|message| message[..message.floor_char_boundary(LONGEST_MESSAGE)].into()),
            exit_code: ended.and_then(|verdict| verdict.ending.exit_code.or_else(lead_code)),
            queue: job.queue.clone(),
            start_time: job.started.map(stored_time),
            end_time: ended.map(|verdict| stored_time(verdict.at)),
            pods: job.slots.iter().filter(has_pod).map(record).collect(),
            conditions: condition.into_iter().collect(),
            observed_generation: job.verdict.as_ref().map_or(job.generation, |verdict| verdict.generation),
        }
    }

    /// What keeps the job, or its worker, from running.
    fn hindrance(&self, job: &Job) -> Option<(Reason, String)> {
        let (at, slot) = job
            .slots
            .iter()
            .enumerate()
            .find(|(_, slot)| slot.ending.is_none() && (!slot.ran || slot.stuck.is_some()))?;
        let (reason, message) = match (&slot.stuck, self.wait_of(slot), &slot.host) {
            (Some((cause, _)), ..) => (Reason::CannotStart, cause.clone()),
            (_, Some(wait), _) => (wait.reason(), wait.to_string()),
            (_, _, Some(host)) => (Reason::Starting, format!("its pod is starting on {host}")),
            (_, _, None) => (Reason::Starting, "its pod is being created".into()),
        };
        Some((reason, if at > 0 { format!("worker: {message}") } else { message }))
    }

    pub(super) fn wait_of<'a>(&'a self, slot: &'a Slot) -> Option<&'a Wait> {
        slot.wait.as_ref().or_else(|| self.pods.get(&slot.pod()?)?.unbound.as_ref()?.wait.as_ref())
    }
}
