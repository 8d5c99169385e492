//! A replay that has been stopped, shown as the API objects of a cluster so that the usual commands can inspect it.

mod jobs;
mod selector;
mod server;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use foldhash::HashMap;
use serde_json::{Value, json};

use self::jobs::Job;
pub use self::server::{NAMESPACE, serve};
use super::{
    config::{Config, StatedRoom},
    replay::Replay,
};
use crate::{
    api::{queue::QueueStatus, scalars::quantities},
    model::{
        host::Host,
        names::QueueName,
        reason::Phase,
        report::{Explanation, HostReport},
        resources::Resource,
        task::{RequestId, Uid},
    },
    scheduler::Scheduler,
    statuses,
};

/// What a forecast of a job's start may cost. The commands wait for twice as long.
const FORECAST_TIME: Duration = Duration::from_secs(5);

pub struct Mirror {
    scheduler: Scheduler,
    /// In the order of their ids.
    jobs: Vec<Job>,
    by_uid: HashMap<Uid, usize>,
    stated: StatedRoom,
    /// All that are not jobs or their pods, by the name of their collection.
    objects: BTreeMap<&'static str, Vec<Value>>,
}

impl Mirror {
    pub fn new(replay: &Replay, config: &Config) -> Self {
        let scheduler = replay.scheduler().clone();
        let jobs = jobs::gather(replay);
        let of_kind = |kind: &'static str| config.objects().iter().filter(move |object| object["kind"] == kind);
        let policy = json!(statuses::of_policy(&scheduler));
        let objects = [
            ("queues", queues(replay, of_kind("Queue").collect(), &jobs)),
            ("hostgroups", of_kind("HostGroup").map(|group| with_status(group, json!({}))).collect()),
            ("policies", of_kind("Policy").map(|stated| with_status(stated, policy.clone())).collect()),
            ("nodes", replay.hosts().iter().map(node).collect()),
        ];
        let by_uid = jobs.iter().map(Job::uid).zip(0..).collect();
        Self { scheduler, jobs, by_uid, stated: config.stated.clone(), objects: objects.into() }
    }

    /// Without the boundless amounts that a replay puts in place of those that are not stated.
    fn hosts(&self) -> Vec<HostReport> {
        let mut hosts = self.scheduler.host_reports();
        for HostReport { name, allocatable, .. } in &mut hosts {
            allocatable.retain(|resource, _| *resource == Resource::Cpu || self.stated.has(name, resource));
        }
        hosts
    }

    /// `None` unless the job waits.
    fn explain(&self, uid: Uid) -> Option<Explanation> {
        let wait = self.jobs[*self.by_uid.get(&uid)?].wait()?;
        Some(self.scheduler.explain_or(Some(RequestId::Job(uid)), wait))
    }

    /// With its position and its start.
    fn outlook(&self, uid: Uid) -> Option<Explanation> {
        let (mut explanation, request) = (self.explain(uid)?, RequestId::Job(uid));
        explanation.detail.position = self.scheduler.position(request);
        if explanation.detail.position.is_some() {
            let deadline = Instant::now() + FORECAST_TIME;
            explanation.detail.start = self.scheduler.clone().forecast(request, || Instant::now() < deadline);
        }
        Some(explanation)
    }
}

/// A configuration with no queue is given one, which only its jobs name.
fn queues(replay: &Replay, stated: Vec<&Value>, jobs: &[Job]) -> Vec<Value> {
    let mut counts = HashMap::<(&QueueName, Phase), u32>::default();
    jobs.iter().for_each(|job| *counts.entry((job.queue(), job.phase())).or_default() += 1);
    let plain = BTreeSet::from_iter(counts.keys().map(|(name, _)| *name).filter(|_| stated.is_empty()));
    let plain = Vec::from_iter(plain.iter().map(|name| json!({"metadata": {"name": name}, "spec": {}})));
    let shown = stated.into_iter().chain(&plain).map(|queue| {
        let name = QueueName::from(queue["metadata"]["name"].as_str().unwrap_or_default());
        let [pending, running, suspended] = [Phase::Pending, Phase::Running, Phase::Suspended]
            .map(|phase| counts.get(&(&name, phase)).copied().unwrap_or(0));
        let (default, state) = (name == *replay.default_queue(), statuses::of_queue(replay.scheduler(), &name));
        with_status(queue, json!(QueueStatus { default, pending, running, suspended, ..state }))
    });
    shown.collect()
}

fn with_status(stated: &Value, status: Value) -> Value {
    json!({"metadata": {"name": stated["metadata"]["name"]}, "spec": stated["spec"], "status": status})
}

fn node(host: &Host) -> Value {
    json!({
        "metadata": {"name": host.name, "labels": host.labels},
        "status": {"allocatable": quantities(host.allocatable.iter())},
    })
}
