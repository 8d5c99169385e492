//! The Standard Workload Format of the Parallel Workloads Archive.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use foldhash::{HashMap, HashSet};

use crate::{
    lsf::names::{one_name, valid},
    model::{
        names::QueueName,
        resources::{Amount, Resource},
        task::{DEFAULT_PROJECT, JobId, Payer},
        time::Time,
        trace::{Ask, Skip, TraceBuilder, TracedJob},
    },
};

const FIELDS: usize = 18;
const FAILED: f64 = 0.0;
const CANCELLED: f64 = 5.0;

#[derive(Default)]
pub struct Swf {
    /// Of the part being read, since files may have been joined.
    epoch: Time,
    processors: Option<u32>,
    nodes: Option<u32>,
    queues: HashMap<u64, QueueName>,
    /// Two queues whose descriptions begin alike must not become one.
    queue_names: HashSet<QueueName>,
    asks: HashMap<Wanted, Arc<Ask>>,
    /// The position and line of each job that names a preceding one, and that one's number.
    followers: Vec<(u32, u64, JobId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    slots: u32,
    kilobytes: Option<u64>,
    user: Option<u64>,
    group: Option<u64>,
    queue: Option<u64>,
}

impl Swf {
    pub fn recognises(record: &str) -> bool {
        numbers(record).is_some()
    }

    /// Takes what follows a `;`.
    pub fn header(&mut self, comment: &str, builder: &mut TraceBuilder) -> Result<()> {
        let Some((key, value)) = comment.split_once(':') else { return Ok(()) };
        let mut words = value.split_whitespace();
        let first = words.next().unwrap_or("-1");
        let whole = || match first {
            "-1" => Ok(None),
            _ => first.parse::<u32>().map(Some).with_context(|| format!("{} is {first:?}, not a number", key.trim())),
        };
        match key.trim().to_ascii_lowercase().as_str() {
            "unixstarttime" => self.epoch = Time(i64::from(whole()?.unwrap_or(0)) * 1000),
            "maxprocs" => self.processors = whole()?.filter(|count| *count > 0),
            "maxnodes" => self.nodes = whole()?.filter(|count| *count > 0),
            "queue" => {
                let named = first.parse::<u64>().ok().zip(words.next().and_then(queue_name));
                self.queues.extend(named.filter(|(_, name)| self.queue_names.insert(name.clone())));
            }
            _ => {}
        }
        if builder.trace.jobs.is_empty() {
            builder.trace.epoch = self.epoch;
        }
        Ok(())
    }

    pub fn record(&mut self, record: &str, line: u64, builder: &mut TraceBuilder) -> Result<(), Skip> {
        let (fields, has_more) = numbers(record).ok_or(Skip::Malformed)?;
        let [id, submit, wait, run, allocated, _, _, requested, limit, memory, status, rest @ ..] = fields;
        let [user, group, _, queue, _, preceding, think] = rest;
        if (2.0..=4.0).contains(&status) {
            return Err(Skip::Piece);
        }
        if status == CANCELLED && (run < 0.0 || (run == 0.0 && allocated <= 0.0)) {
            return Err(Skip::NeverStarted);
        }
        let id = JobId(known(id).ok_or(Skip::Malformed)?);
        let submitted = self.epoch + seconds(submit).ok_or(Skip::NoSubmission)?;
        let ran_for = seconds(run).ok_or(Skip::NoRunTime)?;
        let wanted = Wanted {
            slots: TraceBuilder::check_slots(if allocated > 0.0 { allocated } else { requested }.ceil() as i64)?,
            kilobytes: known(memory).filter(|kilobytes| *kilobytes > 0),
            user: known(user),
            group: known(group),
            queue: known(queue),
        };
        let ask = self.asks.entry(wanted).or_insert_with(|| builder.share(wanted.ask(&self.queues))).clone();
        let run_limit = seconds(limit).filter(|limit| !limit.is_zero());
        let position = builder.push(TracedJob {
            id,
            index: None,
            submitted,
            begin: None,
            started: seconds(wait).map(|wait| submitted + wait),
            ran_for,
            succeeded: status != FAILED && status != CANCELLED,
            run_limit,
            estimate: run_limit.is_none().then_some(ran_for),
            after: Box::default(),
            ask,
        })?;
        let preceding = known(preceding).filter(|number| *number > 0);
        self.followers.extend(preceding.map(|number| (position, line, JobId(number))));
        let remarks = [
            (run_limit.is_none(), "no requested time: the actual run time is the estimate"),
            (preceding.is_some() && think > 0.0, "the think time after a preceding job is left out"),
            (has_more, "fields after the 18th are left out"),
        ];
        for (_, text) in remarks.iter().filter(|(applies, _)| *applies) {
            builder.trace.approximated.note(text, line);
        }
        Ok(())
    }

    pub fn finish(self, builder: &mut TraceBuilder) {
        let trace = &mut builder.trace;
        trace.cpus = self.processors.or(self.nodes);
        let (mut positions, mut seen) = (HashMap::default(), 0);
        for (position, line, preceding) in self.followers {
            positions.extend((seen..position).map(|at| (trace.jobs[at as usize].id, at)));
            seen = position;
            match positions.get(&preceding) {
                Some(parent) => trace.jobs[position as usize].after = Box::new([*parent]),
                None => trace.approximated.note("its preceding job is not in the trace", line),
            }
        }
    }
}

impl Wanted {
    fn ask(self, queues: &HashMap<u64, QueueName>) -> Ask {
        let named = |kind, number: Option<u64>, otherwise: &str| {
            number.map_or_else(|| otherwise.into(), |number| format!("{kind}{number}"))
        };
        let payer = Payer {
            user: named("user", self.user, "unknown").as_str().into(),
            project: named("group", self.group, DEFAULT_PROJECT).as_str().into(),
            application: None,
        };
        let queue = |number| queues.get(&number).cloned().unwrap_or_else(|| format!("queue{number}").as_str().into());
        let mut ask = Ask { queue: self.queue.map(queue), ..Ask::slots(payer, self.slots) };
        let bytes = |kilobytes: u64| Amount::try_from(kilobytes.saturating_mul(1024)).unwrap_or(Amount::MAX);
        ask.requests.extend(self.kilobytes.map(|kilobytes| (Resource::Memory, bytes(kilobytes))));
        ask
    }
}

/// The fields, and whether there are more.
fn numbers(record: &str) -> Option<([f64; FIELDS], bool)> {
    let mut words = record.split(';').next()?.split_whitespace();
    let mut fields = [0.0; FIELDS];
    for field in &mut fields {
        *field = words.next()?.parse().ok().filter(|number: &f64| number.is_finite())?;
    }
    Some((fields, words.next().is_some()))
}

fn known(number: f64) -> Option<u64> {
    (number >= 0.0).then_some(number as u64)
}

fn seconds(number: f64) -> Option<Duration> {
    known((number * 1000.0).round()).map(Duration::from_millis)
}

/// Only a name that a Queue could have.
fn queue_name(word: &str) -> Option<QueueName> {
    one_name(word).ok().filter(|name| *name == valid(word)).map(|name| name.as_str().into())
}
