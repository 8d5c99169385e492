//! Makes a job of the trace out of each run that a log records.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    hosts::Occupancy,
    record::{Run, Submitted},
    wanted::Wanted,
};
use crate::{
    api::policy::Site,
    model::{
        task::JobId,
        time::Time,
        trace::{Ask, Parents, Skip, Trace, TraceBuilder, TracedJob},
    },
};

/// An ask, and what is rough about it.
type Reading = (Arc<Ask>, Vec<&'static str>);

pub struct Runs<'a> {
    site: &'a Site,
    readings: Vec<Reading>,
    known: HashMap<Wanted<'static>, usize>,
    /// When each element was submitted, and the position of its last run.
    latest: HashMap<(JobId, Option<u32>), (Time, u32)>,
    parents: Parents,
    occupancy: Occupancy,
}

impl<'a> Runs<'a> {
    pub fn new(site: &'a Site) -> Self {
        let (readings, known, latest, parents, occupancy) = Default::default();
        Self { site, readings, known, latest, parents, occupancy }
    }

    pub fn add(
        &mut self,
        mut job: Submitted,
        index: Option<u32>,
        run: Run,
        line: u64,
        builder: &mut TraceBuilder,
    ) -> Result<(), Skip> {
        let start = run.start.ok_or(Skip::NeverStarted)?;
        if job.time == Time::default() {
            return Err(Skip::NoSubmission);
        } else if run.end < start {
            return Err(Skip::Backwards);
        }
        // A job that asked for a range of slots is replayed with what it got.
        let held: i64 = run.hosts.iter().map(|(_, slots)| i64::from(*slots)).sum();
        job.wanted.slots = TraceBuilder::check_slots(if held > 0 { held } else { job.wanted.slots })?.into();
        job.wanted.hosts = run.hosts.len();

        let earlier = self.latest.get(&(job.id, index)).filter(|(time, _)| *time == job.time).map(|(_, at)| *at);
        let last_run = earlier.map(|at| &builder.trace.jobs[at as usize]);
        if last_run.is_some_and(|last| last.started >= Some(start) && last.ended() >= run.end) {
            return Err(Skip::Repeated);
        }
        let submitted = last_run.map_or(job.time, |last| last.ended().min(start));
        let reading = self.read(job.wanted, builder);
        let (ask, remarks) = &self.readings[reading];
        let position = builder.push(TracedJob {
            id: job.id,
            index,
            submitted,
            begin: job.begin,
            started: Some(start),
            ran_for: run.end.since(start),
            succeeded: run.status.is_done(),
            run_limit: job.run_limit,
            estimate: job.estimate,
            after: earlier.into_iter().collect(),
            ask: ask.clone(),
        })?;
        self.latest.insert((job.id, index), (job.time, position));
        self.occupancy.add(&run.hosts, start, run.end);

        let (name, indices) = job.name.rsplit_once('[').filter(|_| index.is_some()).unwrap_or((&job.name, ""));
        let more = [
            self.parents.add(ask.payer.user.as_str(), name, &job.dependency, line).err(),
            earlier.map(|_| "requeued: each run is a job, submitted when the one before ended"),
            indices.contains('%').then_some("its array's limit on running elements is left out"),
        ];
        for text in remarks.iter().copied().chain(more.into_iter().flatten()) {
            builder.trace.approximated.note(text, line);
        }
        Ok(())
    }

    pub fn finish(self, trace: &mut Trace) {
        drop(self.latest);
        trace.hosts = self.occupancy.peaks();
        trace.cpus = trace.hosts.iter().map(|(_, cpus)| *cpus).reduce(u32::saturating_add).filter(|cpus| *cpus > 0);
        self.parents.resolve(trace);
    }

    fn read(&mut self, wanted: Wanted, builder: &mut TraceBuilder) -> usize {
        let known: &HashMap<Wanted, usize> = &self.known;
        known.get(&wanted).copied().unwrap_or_else(|| {
            let (ask, remarks) = wanted.ask(self.site);
            self.known.insert(wanted.into_owned(), self.readings.len());
            self.readings.push((builder.share(ask), remarks));
            self.readings.len() - 1
        })
    }
}
