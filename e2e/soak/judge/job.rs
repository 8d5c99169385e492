//! One job: how often each of its tasks may run, and how it must end.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Offence;
use crate::{simulation::indices_of, workload::Script};

/// An element's index, and a rank.
type Task = (u32, u32);

pub struct Job {
    /// Without its template.
    pub spec: Value,
    pub id: Option<u64>,
    script: Script,
    runs: HashMap<Task, usize>,
    succeeded: HashSet<Task>,
    failures: usize,
    evictions: HashMap<u32, usize>,
    ended: bool,
    gone: bool,
}

impl Job {
    pub fn new(job: &Value) -> Self {
        let (mut spec, script) = (job["spec"].clone(), Script::of(job));
        spec["template"].take();
        let (id, runs, succeeded, failures, evictions, ended, gone) = Default::default();
        Self { spec, script, id, runs, succeeded, failures, evictions, ended, gone }
    }

    pub fn is_over(&self) -> bool {
        self.ended || self.gone
    }

    /// The job that it depends on.
    pub fn parent(&self) -> Option<&str> {
        self.spec["dependsOn"].as_str()?.strip_prefix("done(")?.strip_suffix(')')
    }

    pub fn has_succeeded(&self) -> bool {
        let elements =
            self.spec["array"].as_str().map_or(1, |array| array.split(['-', '%']).nth(1).unwrap().parse().unwrap());
        self.succeeded.len() as u64 == elements * self.spec["tasks"].as_u64().unwrap_or(1)
    }

    /// `job` is null once it is gone.
    pub fn observe(&mut self, job: &Value) -> Option<Offence> {
        let is_deleted_by_user = matches!(self.script, Script::Withdraw | Script::Abandon | Script::Stay);
        let status = &job["status"];
        if job.is_null() {
            self.gone = true;
            return (!self.ended && !is_deleted_by_user).then_some(Offence::Lost);
        }
        let is_true = match (status["phase"].as_str(), status["reason"].as_str()) {
            (Some("Done"), _) => self.has_succeeded(),
            (Some("Exited"), Some("Error")) => self.failures > 0 && status["exitCode"] == 3,
            (Some("Exited"), Some("Evicted")) => !self.evictions.is_empty() && !self.is_rerunnable(),
            // Its pods may be seen to go before it is.
            (Some("Exited"), _) => is_deleted_by_user,
            _ => return self.ended.then_some(Offence::Revived),
        };
        self.ended = true;
        (!is_true).then_some(Offence::Lost)
    }

    /// Takes note of a pod that has entered a new phase.
    pub fn observe_pod(&mut self, pod: &Value) -> Option<Offence> {
        let rank = pod["metadata"]["labels"]["sluice.dev/rank"].as_str().map_or(0, |rank| rank.parse().unwrap());
        let mut offence = None;
        for index in indices_of(pod) {
            match (pod["status"]["phase"].as_str(), pod["status"]["reason"].as_str()) {
                (Some("Running"), _) => {
                    let reruns = self.evictions.get(&index).filter(|_| self.is_rerunnable()).copied().unwrap_or(0);
                    let runs = self.runs.entry((index, rank)).or_default();
                    *runs += 1;
                    offence = offence.or((*runs > 1 + reruns).then_some(Offence::RanTwice));
                    self.succeeded.remove(&(index, rank));
                }
                (Some("Succeeded"), _) => drop(self.succeeded.insert((index, rank))),
                (Some("Failed"), Some("Evicted")) => *self.evictions.entry(index).or_default() += 1,
                (Some("Failed"), _) => self.failures += 1,
                _ => {}
            }
        }
        offence
    }

    fn is_rerunnable(&self) -> bool {
        self.spec["rerunnable"] == true
    }
}
