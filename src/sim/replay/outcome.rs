//! What a replay comes to: its report, and a line for each job.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Display, io::Write};

use foldhash::HashMap;

use super::{
    Replay,
    admission::Terms,
    jobs::{JobState, Losses, Position, Stage, add_loss},
};
use crate::{
    model::{
        names::{QueueName, UserName},
        reason::Reason,
        task::Demand,
        time::Time,
        trace::TracedJob,
    },
    sim::report::{Fate, Mishap, Report, Results, Run},
};

const COLUMNS: [&str; 12] = [
    "id",
    "submit",
    "start",
    "end",
    "cpus",
    "index",
    "queue",
    "user",
    "result",
    "recorded_submit",
    "recorded_start",
    "recorded_end",
];

#[derive(Default)]
pub struct Tallies {
    mishaps: Mishaps,
    losses: HashMap<(QueueName, UserName), Losses>,
    /// The start and end of each run that was evicted and begun again.
    pub wasted: Vec<(Position, Time, Time)>,
}

#[derive(Clone, Default)]
struct Mishaps(BTreeMap<(Fate, Reason), Mishap>);

impl Mishaps {
    fn note(&mut self, fate: Fate, reason: Reason, job: &TracedJob, message: &dyn Display) {
        let first_job = || job.index.map_or(job.id.to_string(), |index| format!("{}[{index}]", job.id));
        let first = || Mishap { fate, reason, count: 0, first_job: first_job(), message: message.to_string() };
        self.0.entry((fate, reason)).or_insert_with(first).count += 1;
    }
}

impl Tallies {
    pub fn note_mishap(&mut self, fate: Fate, reason: Reason, job: &TracedJob, message: &dyn Display) {
        self.mishaps.note(fate, reason, job, message);
    }

    pub fn add_losses(&mut self, Demand { queue, payer, .. }: &Demand, lost: &Losses) {
        if !lost.is_empty() {
            let sums = self.losses.entry((queue.clone(), payer.user.clone())).or_default();
            lost.iter().for_each(|(reason, time)| add_loss(sums, *reason, *time));
        }
    }
}

impl Replay<'_> {
    /// For a replay that has run to its end.
    pub fn report(&self) -> Report {
        let (trace, cpus) = (self.trace, self.cluster.cpus);
        let wasted =
            self.tallies.wasted.iter().map(|&(job, started, ended)| self.run_of(job, [started, started, ended]));
        let mut simulated = Results::of(self.runs(simulated_times), &Vec::from_iter(wasted), trace.epoch, cpus);
        for ((queue, user), losses) in BTreeMap::from_iter(&self.tallies.losses) {
            losses.iter().for_each(|(reason, time)| simulated.add_pending(queue, user, *reason, *time));
        }
        let recorded = Some(self.runs(recorded_times)).filter(|runs| !runs.is_empty());

        let mut mishaps = self.tallies.mishaps.clone();
        for JobState { job, stage, .. } in self.jobs() {
            if let Stage::Waiting(Some(wait)) = stage {
                mishaps.note(Fate::NeverStarted, wait.reason(), job, wait);
            }
        }
        let mut mishaps = Vec::from_iter(mishaps.0.into_values());
        mishaps.sort_by_key(|mishap| Reverse(mishap.count));
        Report {
            hosts: self.cluster.hosts.len(),
            cpus,
            jobs: trace.jobs.len(),
            epoch: trace.epoch.seconds_ahead_of(Time(0)),
            skipped: trace.skipped.clone(),
            approximated: trace.approximated.clone(),
            notes: self.cluster.notes.clone(),
            mishaps,
            simulated,
            baseline: recorded.map(|runs| Results::of(runs, &[], trace.epoch, trace.cpus.map_or(cpus, f64::from))),
        }
    }

    /// Of the jobs that ran.
    pub fn write_csv(&self, to: impl Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(to);
        writer.write_record(COLUMNS)?;
        let seconds = |time: Time| Number(time.seconds_ahead_of(self.trace.epoch));
        for (state @ JobState { job, queue, .. }, record) in self.jobs().zip(&self.records) {
            let Some((times, (_, result))) = simulated_times(&state).zip(record.ended) else { continue };
            let [submit, start, end] = times.map(seconds);
            let recorded = |at: usize| recorded_times(&state).map(|times| seconds(times[at]));
            let (queue, user) = (inert(queue.as_str()), inert(job.ask.payer.user.as_str()));
            let cpus = Number(record.terms.millicpus as f64 / 1000.0);
            writer.serialize((
                job.id,
                submit,
                start,
                end,
                cpus,
                job.index,
                queue,
                user,
                result,
                recorded(0),
                recorded(1),
                recorded(2),
            ))?;
        }
        Ok(writer.flush()?)
    }

    fn runs(&self, times: fn(&JobState) -> Option<[Time; 3]>) -> Vec<Run<'_>> {
        self.jobs().filter_map(|state| Some(self.run_of(state.position, times(&state)?))).collect()
    }

    fn run_of(&self, job: Position, [submitted, started, ended]: [Time; 3]) -> Run<'_> {
        let Terms { demand, millicpus, .. } = &*self.records[job.index()].terms;
        Run { queue: &demand.queue, user: &demand.payer.user, submitted, started, ended, millicpus: *millicpus }
    }
}

/// Of its submission, its start and its end.
fn simulated_times(state: &JobState) -> Option<[Time; 3]> {
    let Stage::Ended { at, .. } = state.stage else { return None };
    Some([state.submitted, state.started?, at])
}

fn recorded_times(JobState { job, .. }: &JobState) -> Option<[Time; 3]> {
    job.started.map(|started| [job.submitted, started, started + job.ran_for])
}

/// Written with no fraction if it has none.
struct Number(f64);

impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { to.serialize_i64(self.0 as i64) } else { to.serialize_f64(self.0) }
    }
}

/// A spreadsheet would take some names for formulas, and a terminal some characters for commands.
fn inert(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}
