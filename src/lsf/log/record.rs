//! What a replay needs of each type of record. Releases append fields, so the end of a record is optional.

use std::{borrow::Cow, time::Duration};

use super::{fields::Fields, wanted::Wanted};
use crate::model::{task::JobId, time::Time};

const EXCLUSIVE: i64 = 0x40;
const RERUNNABLE: i64 = 0x4000;
const INTERACTIVE: i64 = 0x400_0000;
const USAGE_FIELDS: usize = 19;

pub enum Record<'a> {
    /// All that lsb.acct says of one run.
    Finish(Submitted<'a>, Option<u32>, Run<'a>),
    New(Submitted<'a>),
    Event(JobId, Option<u32>, Event<'a>),
    Clean(JobId),
    Modified,
    Irrelevant,
}

pub enum Event<'a> {
    Start(Time, Hosts<'a>),
    Status(Time, Status),
    Switch(Cow<'a, str>),
}

pub struct Submitted<'a> {
    pub id: JobId,
    pub time: Time,
    pub begin: Option<Time>,
    pub run_limit: Option<Duration>,
    pub estimate: Option<Duration>,
    pub name: Cow<'a, str>,
    pub dependency: Cow<'a, str>,
    pub wanted: Wanted<'a>,
}

pub struct Run<'a> {
    pub start: Option<Time>,
    pub end: Time,
    pub status: Status,
    pub hosts: Hosts<'a>,
}

/// Each once, with its slots.
pub type Hosts<'a> = Vec<(Cow<'a, str>, u32)>;

/// A set of bits: 192 is 64, done, after its post-execution command.
#[derive(Clone, Copy)]
pub struct Status(u32);

impl Status {
    pub fn is_waiting(self) -> bool {
        self.0 & (1 | 2) != 0
    }

    pub fn is_suspended(self) -> bool {
        self.0 & (8 | 16) != 0
    }

    pub fn has_ended(self) -> bool {
        self.0 & (32 | 64) != 0
    }

    pub fn is_done(self) -> bool {
        self.0 & 64 != 0
    }
}

impl<'a> Record<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let fields = &mut Fields(line);
        let (kind, _version, at) = (fields.text()?, fields.text()?, time(fields)?.unwrap_or_default());
        match &*kind {
            "JOB_FINISH" => finish(fields, at),
            "JOB_NEW" => new(fields).map(Self::New),
            "JOB_START" => start(fields, at),
            "JOB_STATUS" => status(fields, at),
            "JOB_SWITCH" => {
                fields.skip(1)?;
                let (id, queue) = (JobId(fields.number()?), fields.text()?);
                Some(Self::Event(id, index(fields), Event::Switch(queue)))
            }
            "JOB_CLEAN" => Some(Self::Clean(JobId(fields.number()?))),
            "JOB_MODIFY" | "JOB_MODIFY2" => Some(Self::Modified),
            _ => Some(Self::Irrelevant),
        }
    }
}

/// The fields with which JOB_NEW and JOB_FINISH both begin, and the option bits.
fn head<'a>(fields: &mut Fields<'a>) -> Option<(Submitted<'a>, i64)> {
    let (id, _uid, options) = (JobId(fields.number()?), fields.skip(1)?, fields.number::<i64>()?);
    let wanted = Wanted {
        slots: fields.number()?,
        exclusive: options & EXCLUSIVE != 0,
        rerunnable: options & RERUNNABLE != 0,
        ..Wanted::default()
    };
    let (time, begin, _deadline) = (time(fields)?.unwrap_or_default(), time(fields)?, fields.skip(1)?);
    let (name, dependency) = Default::default();
    Some((Submitted { id, time, begin, run_limit: None, estimate: None, name, dependency, wanted }, options))
}

fn finish<'a>(fields: &mut Fields<'a>, end: Time) -> Option<Record<'a>> {
    let (mut job, _) = head(fields)?;
    let start = time(fields)?;
    (job.wanted.user, job.wanted.queue, job.wanted.requirement) = (fields.text()?, fields.text()?, fields.text()?);
    job.dependency = fields.text()?;
    fields.skip(7)?;
    job.wanted.names_hosts = skip_list(fields, 1)? > 0;
    let (hosts, status) = (hosts(fields)?, Status(fields.number()?));
    fields.skip(1)?;
    job.name = fields.text()?;
    let mut element = None;
    let mut tail = || {
        fields.skip(1 + USAGE_FIELDS + 1)?;
        job.wanted.project = fields.text()?;
        fields.skip(3)?;
        fields.skip_any_text()?;
        element = index(fields);
        fields.skip(13)?;
        job.wanted.application = fields.text()?;
        fields.skip(1)?;
        job.estimate = seconds(fields)?;
        Some(())
    };
    tail();
    Some(Record::Finish(job, element, Run { start, end, status, hosts }))
}

fn new<'a>(fields: &mut Fields<'a>) -> Option<Submitted<'a>> {
    let (mut job, options) = head(fields)?;
    fields.skip(3)?;
    job.wanted.user = fields.text()?;
    fields.skip(5)?;
    job.wanted.memory_limit_kb = positive(fields)?;
    fields.skip(3)?;
    job.run_limit = seconds(fields)?;
    fields.skip(4)?;
    (job.wanted.queue, job.wanted.requirement) = (fields.text()?, fields.text()?);
    fields.skip(8)?;
    job.wanted.names_hosts = skip_list(fields, 1)? > 0;
    job.dependency = fields.text()?;
    fields.skip(1)?;
    job.name = fields.text()?;
    let mut tail = || {
        fields.skip(1)?;
        skip_list(fields, 3)?;
        fields.skip(1)?;
        job.wanted.project = fields.text()?;
        fields.skip(usize::from(options & INTERACTIVE != 0) + 3)?;
        // Releases differ from here on, so the kind of each field must bear the layout out.
        (0..3).try_for_each(|_| fields.text().map(drop))?;
        (0..2).try_for_each(|_| fields.number::<i64>().map(drop))?;
        (0..3).try_for_each(|_| fields.text().map(drop))?;
        job.wanted.priority = fields.number().filter(|priority| *priority > 0);
        Some(())
    };
    tail();
    Some(job)
}

fn start<'a>(fields: &mut Fields<'a>, at: Time) -> Option<Record<'a>> {
    let id = JobId(fields.number()?);
    fields.skip(4)?;
    let hosts = hosts(fields)?;
    let element = fields.skip(3).and_then(|()| fields.skip_any_text()).and_then(|()| index(fields));
    Some(Record::Event(id, element, Event::Start(at, hosts)))
}

fn status<'a>(fields: &mut Fields<'a>, at: Time) -> Option<Record<'a>> {
    let (id, status) = (JobId(fields.number()?), Status(fields.number()?));
    fields.skip(3)?;
    let end = time(fields)?.filter(|_| status.has_ended()).unwrap_or(at);
    let usage = if fields.number::<i64>()? == 0 { 0 } else { USAGE_FIELDS };
    let element = fields.skip(usage + 1).and_then(|()| index(fields));
    Some(Record::Event(id, element, Event::Status(end, status)))
}

/// An entry is one slot, or `16*host`.
fn hosts<'a>(fields: &mut Fields<'a>) -> Option<Hosts<'a>> {
    let mut hosts = Hosts::new();
    for _ in 0..fields.number::<u32>()? {
        let entry = fields.text()?;
        hosts.push(match entry.split_once('*') {
            Some((slots, host)) => (host.to_owned().into(), slots.parse().ok()?),
            None => (entry, 1),
        });
    }
    hosts.sort_unstable();
    hosts.dedup_by(|(host, slots), (kept, sum)| (host == kept).then(|| *sum = sum.saturating_add(*slots)).is_some());
    Some(hosts)
}

/// Returns how many items of `width` fields it had.
fn skip_list(fields: &mut Fields, width: usize) -> Option<usize> {
    let count: usize = fields.number()?;
    fields.skip(count.checked_mul(width)?).map(|()| count)
}

fn index(fields: &mut Fields) -> Option<u32> {
    fields.number().filter(|index| *index > 0)
}

/// The inner `None` is for 0 and -1, which mean that there is none.
fn positive(fields: &mut Fields) -> Option<Option<i64>> {
    fields.number().map(|number| (number > 0).then_some(number))
}

fn time(fields: &mut Fields) -> Option<Option<Time>> {
    Some(positive(fields)?.map(|seconds| Time(seconds.saturating_mul(1000))))
}

fn seconds(fields: &mut Fields) -> Option<Option<Duration>> {
    Some(positive(fields)?.map(|seconds| Duration::from_secs(seconds.unsigned_abs())))
}
