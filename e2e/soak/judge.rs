//! The judge. It knows what users asked for and what kubelets reported, and holds the operator's writes against that.

mod job;
mod room;
mod tests;

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use self::{job::Job, room::Room};
use crate::{
    record::{Change, Resource},
    simulation::{is_live, text},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offence {
    /// A job vanished, or ended otherwise than its pods did.
    Lost,
    /// A job's stored end was taken back.
    Revived,
    RanTwice,
    RanTooSoon,
    IdReused,
    IdChanged,
    Overbooked,
}

/// What must not remain once the cluster has drained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leftover {
    Job,
    Pod,
    Finalizer,
    Taint,
    Usage,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub jobs: usize,
    pub unfinished_jobs: usize,
    pub started_pods: usize,
    pub chunks: usize,
    pub taints: usize,
    pub stand_ins: usize,
}

#[derive(Default)]
pub struct Judge {
    pub offences: Vec<(Offence, String)>,
    pub counts: Counts,
    pub room: Room,
    jobs: HashMap<String, Job>,
    owners_of_ids: HashMap<u64, String>,
    /// The last state of each pod that exists.
    pods: HashMap<String, Value>,
    /// Each with a detail that tells why it may be there.
    leftovers: BTreeMap<(Leftover, String), Value>,
}

impl Judge {
    pub fn observe(&mut self, Change { resource, name, object }: &Change) {
        let state = object.as_ref().unwrap_or(&Value::Null);
        match resource {
            Resource::BatchJobs => self.observe_job(name, state),
            Resource::Pods => self.observe_pod(name, state),
            Resource::Nodes => {
                let is_tainted = state["spec"]["taints"].is_array();
                let was_tainted = self.leftovers.contains_key(&(Leftover::Taint, name.clone()));
                self.counts.taints += usize::from(is_tainted && !was_tainted);
                self.note(Leftover::Taint, name, is_tainted.then_some(&state["spec"]["taints"]));
            }
            Resource::Queues | Resource::Quotas => {
                let status = &state["status"];
                let used = status["used"].as_object().into_iter().flat_map(|used| used.values());
                let mut amounts = used.chain(["pending", "running"].iter().filter_map(|count| status.get(count)));
                self.note(Leftover::Usage, name, amounts.any(|amount| amount != "0" && amount != 0).then_some(status));
            }
        }
    }

    pub fn is_over(&self, job: &str) -> bool {
        self.jobs.get(job).is_some_and(Job::is_over)
    }

    pub fn leftovers(&self) -> Vec<(Leftover, String)> {
        self.leftovers.iter().map(|((kind, name), detail)| (*kind, format!("{name}: {detail}"))).collect()
    }

    fn note(&mut self, kind: Leftover, name: &str, detail: Option<&Value>) {
        match detail {
            Some(detail) => self.leftovers.insert((kind, name.into()), detail.clone()),
            None => self.leftovers.remove(&(kind, name.into())),
        };
    }

    fn observe_job(&mut self, name: &str, state: &Value) {
        self.note(Leftover::Job, name, state.is_object().then_some(&state["status"]["reason"]));
        let job = self.jobs.entry(name.into()).or_insert_with(|| {
            self.counts.jobs += 1;
            self.counts.unfinished_jobs += 1;
            Job::new(state)
        });
        let was_over = job.is_over();
        let offence = job.observe(state);
        self.counts.unfinished_jobs -= usize::from(job.is_over() && !was_over);
        self.offences.extend(offence.map(|offence| (offence, format!("{name}: {}", state["status"]))));
        self.observe_id(name, state["status"]["id"].as_u64());
    }

    fn observe_id(&mut self, name: &str, id: Option<u64>) {
        let Some(id) = id else { return };
        let owner = self.owners_of_ids.entry(id).or_insert_with(|| name.into());
        if owner != name {
            self.offences.push((Offence::IdReused, format!("{id}: {owner} and {name}")));
        }
        if let Some(old) = self.jobs.get_mut(name).and_then(|job| job.id.replace(id)).filter(|old| *old != id) {
            self.offences.push((Offence::IdChanged, format!("{name}: {old}, then {id}")));
        }
    }

    fn observe_pod(&mut self, name: &str, pod: &Value) {
        self.note(Leftover::Pod, name, pod.is_object().then_some(&pod["status"]["phase"]));
        self.note(Leftover::Finalizer, name, pod["metadata"].get("finalizers"));
        let before = self.pods.remove(name).unwrap_or_default();
        if is_live(&before) && !is_live(pod) {
            self.room.release(name);
        }
        if pod.is_null() {
            return;
        }
        self.pods.insert(name.into(), pod.clone());
        self.counts.stand_ins +=
            usize::from(before.is_null() && pod["metadata"]["labels"]["sluice.dev/stand-in"].is_string());

        let qualified = |job| format!("{}/{job}", text(&pod["metadata"]["namespace"]));
        let owner = pod["metadata"]["labels"]["sluice.dev/job"].as_str().map(qualified);
        if is_live(pod) && !is_live(&before) {
            let excesses = self.room.take(name, pod, owner.as_ref().map(|owner| &self.jobs[owner].spec));
            self.offences.extend(excesses.into_iter().map(|excess| (Offence::Overbooked, excess)));
        }
        let Some(owner) = owner else { return };
        if before.is_null() {
            let charge: Value = text(&pod["metadata"]["annotations"]["sluice.dev/charge"]).parse().unwrap();
            self.observe_id(&owner, charge["id"].as_u64());
        }
        if pod["status"]["phase"] == before["status"]["phase"] {
            return;
        }
        if pod["status"]["phase"] == "Running" {
            self.counts.started_pods += 1;
            self.counts.chunks += usize::from(pod["metadata"]["annotations"]["sluice.dev/elements"].is_string());
            let parent = self.jobs[&owner].parent().map(qualified);
            if parent.is_some_and(|parent| !self.jobs.get(&parent).is_some_and(Job::has_succeeded)) {
                self.offences.push((Offence::RanTooSoon, name.into()));
            }
        }
        let offence = self.jobs.get_mut(&owner).unwrap().observe_pod(pod);
        self.offences.extend(offence.map(|offence| (offence, name.into())));
    }
}
