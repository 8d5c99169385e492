//! The jobs of a replay, as BatchJobs. The elements of an array, which a trace lists singly, are one again.

use std::{collections::BTreeMap, iter, sync::Arc, time::Duration};

use serde_json::{Value, json};

use super::NAMESPACE;
use crate::{
    api::{
        job_status::{ArrayStatus, BatchJobStatus, ElementResults, PendingRecord, PodRecord},
        keys::{INDEX_LABEL, JOB_LABEL},
        object::stored_time,
        scalars::{Span, quantities},
    },
    model::{
        array::Array,
        elements::{self, ElementSet},
        names::{HostName, QueueName},
        pending::PendingClock,
        policy::Policy,
        reason::{Phase, Reason},
        resources::Resource,
        task::{self, JobId, Part, Shape, Uid},
        time::Time,
        trace::Ask,
        wait::Wait,
    },
    sim::replay::{JobState, Replay, Stage},
};

pub const NAME_PREFIX: &str = "job-";

pub struct Job {
    pub id: JobId,
    /// In the order of their indices. A job that is no array has one.
    elements: Box<[Element]>,
    /// The one that speaks for all: the first that waits, or else the first that runs.
    lead: usize,
    phase: Phase,
}

struct Element {
    uid: Uid,
    index: Option<u32>,
    ask: Arc<Ask>,
    shape: Arc<Shape>,
    run_limit: Option<Duration>,
    queue: QueueName,
    submitted: Time,
    /// How long it waited for its parents and its start time.
    withheld: Duration,
    started: Option<Time>,
    ended: Option<Time>,
    phase: Phase,
    reason: Option<Reason>,
    wait: Option<Box<Wait>>,
    /// With its tasks on each.
    hosts: Box<[(HostName, u32)]>,
}

/// Of the runs that share an id and an index, the first that has not ended is shown, or else the last.
pub fn gather(replay: &Replay) -> Vec<Job> {
    let (mut ends, mut all) = (Vec::new(), Vec::new());
    for state in replay.jobs() {
        let parents = state.job.after.iter().filter_map(|parent| ends.get(*parent as usize).copied());
        let begin = state.job.begin.map(|begin| state.submitted + begin.since(state.job.submitted));
        let free = parents.chain(begin).max().unwrap_or_default().min(replay.progress().now);
        let element = Element::new(&state, free.since(state.submitted), replay);
        ends.push(element.ended.unwrap_or(Time::NEVER));
        all.push((state.job.id, element));
    }
    all.sort_by_key(|(id, element)| (*id, element.index));
    all.dedup_by(|(id, later), (kept_id, kept)| {
        let is_same = (*id, later.index) == (*kept_id, kept.index);
        if is_same && kept.phase.is_final() {
            std::mem::swap(later, kept);
        }
        is_same
    });
    let (mut all, mut jobs) = (all.into_iter().peekable(), Vec::new());
    while let Some((id, first)) = all.next() {
        let is_array = first.index.is_some();
        let others = iter::from_fn(|| all.next_if(|(next, _)| *next == id && is_array).map(|(_, element)| element));
        jobs.push(Job::new(id, iter::once(first).chain(others).collect()));
    }
    jobs
}

impl Element {
    fn new(state: &JobState, withheld: Duration, replay: &Replay) -> Self {
        let (phase, reason, ended, wait) = match state.stage {
            Stage::Waiting(wait) => (Phase::Pending, wait.map(Wait::reason), None, wait.cloned().map(Box::new)),
            Stage::Running => (Phase::Running, None, None, None),
            Stage::Suspended => (Phase::Suspended, Some(Reason::SuspendedByWindow), None, None),
            Stage::Ended { at, reason: Reason::Completed } => (Phase::Done, Some(Reason::Completed), Some(at), None),
            Stage::Ended { at, reason } => (Phase::Exited, Some(reason), Some(at), None),
        };
        let (ask, seats) = (state.job.ask.clone(), Vec::from_iter(replay.hosts_of(state.position)));
        let cpus: f64 = seats.iter().map(|(_, cpus)| cpus).sum();
        let tasks = |there: f64| ((there / cpus * f64::from(ask.tasks)).round() as u32).max(1);
        Self {
            uid: state.position.uid(),
            index: state.job.index,
            shape: state.shape.clone(),
            run_limit: state.job.run_limit,
            queue: state.queue.clone(),
            submitted: state.submitted,
            withheld,
            started: state.started,
            ended,
            phase,
            reason,
            wait,
            hosts: seats.into_iter().map(|(host, there)| (host.clone(), tasks(there))).collect(),
            ask,
        }
    }
}

impl Job {
    fn new(id: JobId, elements: Box<[Element]>) -> Self {
        let first_in = |phases: [Phase; 2]| {
            let rest = [Phase::Suspended, Phase::Exited];
            phases.into_iter().chain(rest).find_map(|phase| elements.iter().position(|it| it.phase == phase))
        };
        let lead = first_in([Phase::Pending, Phase::Running]).unwrap_or(0);
        let phase = elements[first_in([Phase::Running, Phase::Pending]).unwrap_or(0)].phase;
        Self { id, elements, lead, phase }
    }

    pub fn uid(&self) -> Uid {
        self.elements[self.lead].uid
    }

    pub fn queue(&self) -> &QueueName {
        &self.elements[self.lead].queue
    }

    pub fn wait(&self) -> Option<&Wait> {
        self.elements[self.lead].wait.as_deref()
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// For a field selector.
    pub fn has(&self, field: &str, value: &str) -> bool {
        match field {
            "status.id" => value.parse() == Ok(self.id.0),
            "status.phase" => value == <&str>::from(self.phase),
            "status.queue" => value == self.queue().as_str(),
            "spec.user" => value == self.elements[self.lead].ask.payer.user.as_str(),
            _ => false,
        }
    }

    pub fn object(&self, policy: &Policy) -> Value {
        let Element { ask, shape, queue, run_limit, submitted, .. } = &self.elements[self.lead];
        let array = self.array();
        let resources = shape.requests.iter().filter(|(resource, _)| *resource != Resource::Pods);
        json!({
            "metadata": {
                "name": self.name(),
                "namespace": NAMESPACE,
                "uid": self.uid(),
                "creationTimestamp": stored_time(*submitted),
            },
            "spec": {
                "template": {},
                "queue": queue,
                "user": ask.payer.user,
                "project": ask.payer.project,
                "application": ask.payer.application,
                "priority": ask.priority,
                "tasks": ask.tasks,
                "tasksPerHost": ask.span.per_host(),
                "singleHost": ask.span == task::Span::OneHost,
                "exclusive": ask.exclusive,
                "resources": quantities(resources),
                "memoryLimit": ask.memory_limit.map(|limit| Resource::Memory.quantity(limit).to_string()),
                "licences": BTreeMap::from_iter(ask.licences.iter()),
                "runLimit": run_limit.map(Span),
                "array": array.as_ref().map(|array| array.show(&array.all())),
            },
            "status": self.status(array.as_ref(), policy),
        })
    }

    /// One on each host of each element. Only by these can a command tell where an array runs.
    pub fn pods(&self) -> impl Iterator<Item = Value> {
        let seats =
            self.elements.iter().flat_map(|element| element.hosts.iter().map(|(host, _)| (element.index, host)));
        seats.enumerate().map(|(at, (index, host))| {
            let labels = json!({JOB_LABEL: self.name(), INDEX_LABEL: index.unwrap_or(0).to_string()});
            let metadata = json!({"name": format!("{}-{at}", self.name()), "namespace": NAMESPACE, "labels": labels});
            json!({"metadata": metadata, "spec": {"nodeName": host}})
        })
    }

    fn name(&self) -> String {
        format!("{NAME_PREFIX}{}", self.id)
    }

    fn array(&self) -> Option<Array> {
        let indices = self.elements.iter().map(|element| Some(element.index?.to_string()));
        indices.collect::<Option<Vec<_>>>()?.join(",").parse().ok()
    }

    fn status(&self, array: Option<&Array>, policy: &Policy) -> BatchJobStatus {
        let lead = &self.elements[self.lead];
        let started = self.elements.iter().filter_map(|element| element.started).min();
        let ended = self.elements.iter().filter_map(|element| element.ended).max().filter(|_| self.phase.is_final());
        let is_eligible = self.wait().is_none_or(|wait| wait.reason().is_eligible()) || started.is_some();
        let clock = PendingClock {
            since: lead.submitted,
            until: started.or(ended),
            ineligible: if is_eligible { lead.withheld } else { Duration::ZERO },
            ineligible_since: (!is_eligible).then_some(lead.submitted),
        };
        let hosts = lead.hosts.iter().flat_map(|(host, tasks)| iter::repeat_n(host, *tasks as usize));
        let pod = |(host, rank): (&HostName, u32)| PodRecord {
            name: format!("{}-{rank}", self.name()),
            task: Part::Rank(rank),
            host: Some(host.clone()),
            started: true,
            reason: None,
            exit_code: None,
            cpu_millis: None,
            peak_memory: None,
        };
        BatchJobStatus {
            id: Some(self.id),
            phase: Some(self.phase),
            reason: lead.reason,
            message: self.wait().map(|wait| policy.word(wait.reason(), wait.to_string())),
            exit_code: (self.phase == Phase::Done).then_some(0),
            queue: Some(lead.queue.clone()),
            start_time: started.map(stored_time),
            end_time: ended.map(stored_time),
            pending: Some(PendingRecord::new(clock)),
            pods: hosts.zip(0..).filter(|_| array.is_none()).map(pod).collect(),
            array: array.map(|array| self.array_status(array)),
            ..BatchJobStatus::default()
        }
    }

    fn array_status(&self, array: &Array) -> ArrayStatus {
        let (mut placed, mut results) = (ElementSet::default(), BTreeMap::<Reason, ElementSet>::new());
        for (element, at) in self.elements.iter().zip((0..).map(elements::Element)) {
            match (element.phase, element.reason) {
                (Phase::Running | Phase::Suspended, _) => placed.insert(at),
                (Phase::Done | Phase::Exited, Some(reason)) => results.entry(reason).or_default().insert(at),
                _ => {}
            }
        }
        let count = |phase| self.elements.iter().filter(|element| element.phase == phase).count() as u32;
        let result = |(reason, elements): (Reason, ElementSet)| ElementResults {
            reason,
            exit_code: (reason == Reason::Completed).then_some(0),
            elements: array.show(&elements),
        };
        ArrayStatus {
            size: array.size(),
            pending: count(Phase::Pending),
            running: count(Phase::Running),
            suspended: count(Phase::Suspended),
            done: count(Phase::Done),
            exited: count(Phase::Exited),
            placed: array.show(&placed),
            results: results.into_iter().map(result).collect(),
            ..ArrayStatus::default()
        }
    }
}
