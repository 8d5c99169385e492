//! Sluice's own format for a job history: a [`Header`], then an [`Entry`] on each line, all in JSON.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::ensure;
use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use crate::{
    api::{
        pod::PodSpec,
        scalars::{Quantities, Quantity, Span, stated},
    },
    model::{
        names::{ApplicationName, Namespace, ProjectName, QueueName, UserName},
        resources::{Amount, Resource},
        task::{self, JobId, Payer},
        time::Time,
        trace::{Ask, Parents, Skip, TraceBuilder, TracedJob},
    },
};

/// Every later release must read this one.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub sluice_trace: u32,
    pub cpus: Option<u32>,
}

/// A job, or one element of an array.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    pub id: JobId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    pub namespace: Namespace,
    pub name: String,
    pub submitted: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_after: Option<Timestamp>,
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    pub succeeded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_limit: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_run_time: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depends_on: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rough: Vec<Rough>,
    /// A [`StoredAsk`]. Many jobs have the same, so it is decoded once.
    #[serde(borrow)]
    pub ask: &'a RawValue,
}

/// What an entry has only roughly.
#[derive(Clone, Copy, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "camelCase")]
pub enum Rough {
    #[strum(to_string = "an element with no pod of its own: its times are a share of its array's")]
    Times,
    #[strum(to_string = "its array's limit on running elements is left out")]
    Throttle,
    #[strum(to_string = "a job with a master is replayed as a gang of its workers, or else as its master alone")]
    Master,
    #[strum(to_string = "it was started more than once, and only its last run is replayed")]
    Attempts,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredAsk {
    pub queue: Option<QueueName>,
    pub user: UserName,
    pub project: ProjectName,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application: Option<ApplicationName>,
    pub priority: i32,
    pub tasks: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_per_host: Option<u32>,
    pub resources: Quantities,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<Quantity>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub licences: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exclusive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerunnable: Option<bool>,
    /// The part of a pod's spec that chooses nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<Value>,
}

pub(super) struct History {
    cpus: Option<u32>,
    asks: HashMap<Box<str>, Arc<Ask>>,
    parents: Parents,
    /// Snapshots that were joined have jobs in common.
    seen: HashSet<(JobId, Option<u32>, Time)>,
}

impl History {
    pub fn recognises(record: &str) -> bool {
        serde_json::from_str::<Entry>(record).is_ok()
    }

    /// `None` unless the line is a header.
    pub fn begin(line: &str) -> anyhow::Result<Option<Self>> {
        let Ok(Header { sluice_trace, cpus }) = serde_json::from_str(line) else { return Ok(None) };
        ensure!(sluice_trace <= VERSION, "its format is version {sluice_trace}, which takes a later release of Sluice");
        let (asks, parents, seen) = Default::default();
        Ok(Some(Self { cpus, asks, parents, seen }))
    }

    pub fn record(&mut self, record: &str, line: u64, builder: &mut TraceBuilder) -> Result<(), Skip> {
        let Ok(entry) = serde_json::from_str::<Entry>(record) else {
            self.cpus = Self::begin(record).ok().flatten().ok_or(Skip::Malformed)?.cpus;
            return Ok(());
        };
        let time = Time::from;
        let (started, ended) = match (entry.started.map(time), entry.ended.map(time)) {
            (None, None) => Err(Skip::StillWaiting),
            (None, Some(_)) => Err(Skip::NeverStarted),
            (Some(_), None) => Err(Skip::StillRunning),
            (Some(started), Some(ended)) if ended < started => Err(Skip::Backwards),
            (Some(started), Some(ended)) => Ok((started, ended)),
        }?;
        let ask = match self.asks.get(entry.ask.get()) {
            Some(ask) => ask.clone(),
            None => {
                let stored: StoredAsk = serde_json::from_str(entry.ask.get()).map_err(|_| Skip::Malformed)?;
                let ask = builder.share(stored.into_ask()?);
                self.asks.insert(entry.ask.get().into(), ask.clone());
                ask
            }
        };
        if !self.seen.insert((entry.id, entry.index, time(entry.submitted))) {
            return Err(Skip::Repeated);
        }
        builder.push(TracedJob {
            id: entry.id,
            index: entry.index,
            submitted: time(entry.submitted),
            begin: entry.start_after.map(time),
            started: Some(started),
            ran_for: ended.since(started),
            succeeded: entry.succeeded,
            run_limit: entry.run_limit.map(|limit| limit.0),
            estimate: entry.estimated_run_time.map(|estimate| estimate.0),
            after: Box::default(),
            ask,
        })?;
        let expression = entry.depends_on.as_deref().unwrap_or_default();
        let unread = self.parents.add(entry.namespace.as_str(), &entry.name, expression, line).err();
        for text in entry.rough.into_iter().map(Into::into).chain(unread) {
            builder.trace.approximated.note(text, line);
        }
        Ok(())
    }

    pub fn finish(self, builder: &mut TraceBuilder) {
        builder.trace.cpus = self.cpus.filter(|cpus| *cpus > 0);
        self.parents.resolve(&mut builder.trace);
    }
}

impl StoredAsk {
    fn into_ask(self) -> Result<Ask, Skip> {
        let placement = self.placement.map(PodSpec::deserialize).transpose().map_err(|_| Skip::Malformed)?;
        let tokens = |(name, count): (String, u32)| (Resource::Other(name.into()), Amount::from(count));
        Ok(Ask {
            queue: self.queue,
            payer: Payer { user: self.user, project: self.project, application: self.application },
            priority: self.priority,
            tasks: TraceBuilder::check_slots(self.tasks.into())?,
            span: match self.tasks_per_host {
                Some(count) if count >= self.tasks => task::Span::OneHost,
                Some(count @ 1..) => task::Span::PerHost(count),
                _ => task::Span::Any,
            },
            requests: stated(&self.resources),
            memory_limit: self.memory_limit.map(|limit| limit.0.units()),
            constraints: placement.unwrap_or_default().needs(Arc::default(), None).shape.constraints.clone(),
            exclusive: self.exclusive,
            rerunnable: self.rerunnable,
            licences: self.licences.into_iter().map(tokens).collect(),
        })
    }
}
