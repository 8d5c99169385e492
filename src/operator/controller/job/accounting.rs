//! Adding up what a job's pods have used, and logging its record.
//!
//! A run is counted in the same status that ends it or gives it up, so no leader counts it twice. A record is logged
//! before the status that shows it to be done with, so a crash may repeat it but cannot lose it.

use std::{collections::BTreeMap, io::Write};

use serde_json::json;

use super::{Job, run::Run};
use crate::{
    api::{
        accounting::{AccountingStatus, Record, Use},
        object::stored_time,
        pod::Draft,
        scalars::stated,
    },
    model::{
        array::{BadArray, Finder},
        elements::ElementSet,
        reason::{Phase, Reason},
        report::figures,
        resources::Resources,
        results::Outcome,
        task::Payer,
        time::Time,
    },
    operator::controller::Controller,
};

#[derive(Default)]
pub struct Account {
    sequence: u32,
    /// The job has ended, and its record is not logged yet.
    pub due: bool,
    used: Option<Box<Use>>,
}

impl Account {
    /// For a job that has ended and is requeued. If it had no record yet, the next one covers both runs.
    pub fn reopen(&mut self) {
        self.sequence = self.sequence.saturating_add((!std::mem::take(&mut self.due)).into());
    }
}

impl Job {
    pub(super) fn accounting_status(&self) -> Option<AccountingStatus> {
        let is_stopping = |run: &Run| run.ended && !run.counted && !run.is_chunk() && run.is_committed();
        let active = self.sets.active.iter();
        let stopping: ElementSet =
            active.filter(|key| self.runs.get(key).is_some_and(|run| is_stopping(run))).collect();
        let Account { sequence, due, ref used } = self.account;
        let (stopping, used) = (self.layout.array.show(&stopping), used.as_deref().cloned().unwrap_or_default());
        Some(AccountingStatus { sequence, due, stopping, used }).filter(|status| *status != Default::default())
    }

    pub(super) fn read_accounting(&mut self, status: &AccountingStatus, finder: &Finder) -> Result<(), BadArray> {
        let used = (status.used != Use::default()).then(|| Box::new(status.used.clone()));
        self.account = Account { sequence: status.sequence, due: status.due, used };
        let stopping = match self.layout.is_array || status.stopping.is_empty() {
            true => finder.read(&status.stopping)?,
            false => self.layout.array.all(),
        };
        stopping.iter().for_each(|element| self.run_or_new(element).counted = false);
        Ok(())
    }

    /// What one element asks for in its spec, before any defaults.
    fn stated_requests(&self) -> Resources {
        let Ok(spec) = self.spec.as_ref().map(|spec| spec.whole()) else { return Resources::default() };
        let of_part = |part| match spec.template(part) {
            Some(template) => {
                Some(Draft::new("template", template).ok()?.needs(&self.namespace).shape.requests.clone())
            }
            None => Some(stated(spec.run.resources.as_ref()?).into_iter().collect()),
        };
        let of_templates = Vec::from_iter(self.layout.templates().map(of_part));
        self.layout.parts().filter_map(|part| of_templates.get(self.layout.template_of(part))?.as_ref()).sum()
    }
}

impl Controller {
    /// A pod that still runs counts until now.
    pub(super) fn count_use(&self, job: &mut Job, run: &mut Run) {
        if std::mem::replace(&mut run.counted, true) {
            return;
        }
        let mut requests = Resources::default();
        for slot in &mut run.slots {
            slot.pod().and_then(|uid| self.pods.get(&uid)).into_iter().for_each(|pod| slot.observe(pod, self.now));
            if let Some((stay, host)) = slot.stay.as_ref().zip(slot.host.as_ref()) {
                let lasted = stay.lasted.unwrap_or_else(|| stay.until.unwrap_or(self.now).since(stay.since));
                job.account.used.get_or_insert_default().add_pod(host, &stay.shape.requests, lasted);
                requests += &stay.shape.requests;
            }
            slot.usage().into_iter().for_each(|usage| job.account.used.get_or_insert_default().add_measurement(usage));
        }
        if let Some(used) = job.account.used.as_mut().filter(|_| requests != Resources::default()) {
            used.requests = figures(requests.iter());
        }
    }

    /// Exit codes and use are known only once the job's pods have stopped.
    pub(super) fn account_if_due(&self, job: &mut Job) {
        if let Some(ended) = job.ended.filter(|_| job.account.due && job.sets.active.is_empty()) {
            self.log_record(job, ended);
            job.publication.store_promptly();
        }
    }

    /// Nothing can be stored of a deleted job, so its record does not wait for its pods.
    pub(super) fn account_for_deleted(&self, job: &mut Job) {
        if job.unreadable || (job.ended.is_some() && !job.account.due) {
            return;
        }
        for element in Vec::from_iter(job.runs.keys().copied()) {
            job.with_run(element, |job, run| self.count_use(job, run));
        }
        let ended = *job.ended.get_or_insert(self.now);
        self.log_record(job, ended);
    }

    fn log_record(&self, job: &mut Job, ended: Time) {
        let used = job.account.used.take().map(|used| *used).unwrap_or_default();
        job.account.due = false;
        // Not through `tracing`, whose fields cannot nest and whose filter could drop it.
        let line = format!("{}\n", json!(self.record_of(job, ended, used)));
        let _ = std::io::stderr().write_all(line.as_bytes());
    }

    fn record_of(&self, job: &Job, ended: Time, mut used: Use) -> Record {
        let (mut results, killed) = (job.results.clone(), Outcome { reason: Reason::Killed, exit_code: None });
        results.set(&job.layout.array.all().without(&results.elements(|_| true)), killed);
        let (outcome, mut elements) = (results.overall().unwrap_or(killed), BTreeMap::new());
        results.iter().for_each(|(outcome, ended)| *elements.entry(outcome.reason).or_default() += ended.len());

        if used.requests.is_empty() {
            used.requests = figures(job.stated_requests().iter());
        }
        let Payer { user, project, application } = job.payer(self.queue_of(job));
        let licences = job.stated(|spec| spec.licences.as_ref()).into_iter().flatten();
        Record {
            timestamp: self.now.timestamp(),
            level: "INFO",
            uid: job.uid,
            sequence: job.account.sequence,
            id: job.id,
            namespace: job.namespace.clone(),
            name: job.name.clone(),
            user,
            project,
            queue: job.queue.clone().or_else(|| job.stated(|spec| spec.queue.clone())),
            application,
            submit_time: stored_time(job.created),
            start_time: job.started.map(stored_time),
            end_time: stored_time(ended),
            phase: if outcome.succeeded() { Phase::Done } else { Phase::Exited },
            reason: outcome.reason,
            exit_code: outcome.exit_code,
            deleted: job.deleted,
            elements,
            licences: licences.map(|(name, tokens)| (name.clone(), tokens.0)).collect(),
            used,
        }
    }
}
