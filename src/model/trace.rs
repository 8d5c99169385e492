//! A recorded workload: what each job asked for, and what became of it.

mod builder;
mod parents;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

pub use self::{
    builder::{Skip, TraceBuilder},
    parents::Parents,
};
use super::{
    constraints::Constraints,
    names::{HostName, QueueName},
    resources::{Amount, Resource, Resources, Stated},
    task::{DEFAULT_PRIORITY, JobId, Payer, Span},
    time::Time,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In the order of submission.
    pub jobs: Vec<TracedJob>,
    /// What the file counts its times from.
    pub epoch: Time,
    /// How many CPUs the file says that the cluster had.
    pub cpus: Option<u32>,
    /// Each host that jobs were seen on, with its CPUs, largest first.
    pub hosts: Vec<(HostName, u32)>,
    /// The records that gave no job.
    pub skipped: Remarks,
    /// What is replayed only roughly.
    pub approximated: Remarks,
}

/// A job, or one element of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct TracedJob {
    pub id: JobId,
    pub index: Option<u32>,
    pub submitted: Time,
    /// The earliest start that it asked for.
    pub begin: Option<Time>,
    /// `None` if the file does not say how long it waited.
    pub started: Option<Time>,
    pub ran_for: Duration,
    pub succeeded: bool,
    pub run_limit: Option<Duration>,
    pub estimate: Option<Duration>,
    /// The positions in the trace of the earlier jobs that must end before it starts.
    pub after: Box<[u32]>,
    /// Shared among jobs that ask for the same.
    pub ask: Arc<Ask>,
}

impl TracedJob {
    /// When the file says that it ended, or else the earliest that it can have.
    pub fn ended(&self) -> Time {
        self.started.unwrap_or(self.submitted) + self.ran_for
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ask {
    /// `None` for the default queue.
    pub queue: Option<QueueName>,
    pub payer: Payer,
    pub priority: i32,
    /// How many pods start together. Slots that may lie on any hosts are a pod each.
    pub tasks: u32,
    pub span: Span,
    /// Of each pod.
    pub requests: Stated,
    pub memory_limit: Option<Amount>,
    pub constraints: Arc<Constraints>,
    pub exclusive: bool,
    pub rerunnable: Option<bool>,
    pub licences: Resources,
}

impl Ask {
    /// So many CPUs on any hosts, in the default queue.
    pub fn slots(payer: Payer, slots: u32) -> Self {
        Self {
            queue: None,
            payer,
            priority: DEFAULT_PRIORITY,
            tasks: slots,
            span: Span::Any,
            requests: Stated::from([(Resource::Cpu, 1000)]),
            memory_limit: None,
            constraints: Arc::default(),
            exclusive: false,
            rerunnable: None,
            licences: Resources::default(),
        }
    }
}

/// How often each thing was met in a file. The texts hold no figure from a record, so that there are few.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks(pub BTreeMap<String, Remark>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remark {
    pub count: u64,
    pub first_line: u64,
}

impl Remarks {
    pub fn note(&mut self, text: &str, line: u64) {
        self.add(text, line, 1);
    }

    pub fn add(&mut self, text: &str, line: u64, count: u64) {
        match self.0.get_mut(text) {
            Some(remark) => *remark = Remark { count: remark.count + count, first_line: remark.first_line.min(line) },
            None => drop(self.0.insert(text.into(), Remark { count, first_line: line })),
        }
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|remark| remark.count).sum()
    }
}
