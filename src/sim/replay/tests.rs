//! Replays of small traces, whose right results can be worked out on paper.

mod easy;
mod long_traces;
mod policies;
mod results;

use std::{sync::Arc, time::Duration};

use super::Replay;
use crate::{
    model::{
        task::{JobId, Payer},
        time::Time,
        trace::{Ask, Trace, TracedJob},
    },
    sim::{config::Config, report::Report, settings::Settings},
};

/// A Monday's midnight, in UTC.
const EPOCH: Time = Time(1_704_067_200_000);

fn at(seconds: u64) -> Time {
    EPOCH + Duration::from_secs(seconds)
}

/// Of so many slots, and with an exact estimate.
fn job(submitted: u64, slots: u32, length: u64) -> TracedJob {
    let ask = Ask::slots(Payer::new(&"default".into(), Some("ana"), None), slots);
    let (id, index, begin, started, run_limit, after) = Default::default();
    let (ran_for, ask) = (Duration::from_secs(length), Arc::new(ask));
    let estimate = Some(ran_for);
    TracedJob {
        id,
        index,
        submitted: at(submitted),
        begin,
        started,
        ran_for,
        succeeded: true,
        run_limit,
        estimate,
        after,
        ask,
    }
}

fn asking(mut job: TracedJob, change: impl FnOnce(&mut Ask)) -> TracedJob {
    change(Arc::make_mut(&mut job.ask));
    job
}

fn in_queue(job: TracedJob, queue: &str) -> TracedJob {
    asking(job, |ask| ask.queue = Some(queue.into()))
}

fn trace(jobs: impl IntoIterator<Item = TracedJob>) -> Trace {
    let jobs = (1..).zip(jobs).map(|(id, job)| TracedJob { id: JobId(id), ..job }).collect();
    Trace { jobs, epoch: EPOCH, ..Trace::default() }
}

fn on(hosts: &str) -> Settings {
    Settings { hosts: Some(hosts.parse().unwrap()), ..Settings::default() }
}

/// From lines such as `Queue low {priority: 1}`.
fn config(objects: &[&str]) -> Config {
    let manifest = |line: &&str| {
        let [kind, name, body] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let part = if kind == "Node" { "status" } else { "spec" };
        format!("---\nkind: {kind}\nmetadata: {{name: {name}}}\n{part}: {body}\n")
    };
    Config::parse(&String::from_iter(objects.iter().map(manifest))).unwrap()
}

struct Outcome {
    /// The start and end of each job, if it ran.
    runs: Vec<Option<(u64, u64)>>,
    report: Report,
    csv: String,
}

impl Outcome {
    fn starts(&self) -> Vec<u64> {
        self.runs.iter().map(|run| run.unwrap().0).collect()
    }

    fn lost(&self) -> Vec<String> {
        self.report.simulated.overall.pending.iter().map(|(reason, time)| format!("{reason} {time}")).collect()
    }

    fn mishaps(&self) -> Vec<String> {
        self.report.mishaps.iter().map(|it| format!("{} {} {}", it.count, it.fate, it.reason)).collect()
    }
}

fn replay(objects: &[&str], trace: &Trace, settings: &Settings) -> Outcome {
    let mut replay = Replay::new(&config(objects), trace, settings).unwrap();
    while replay.step() {}
    let seconds = |time: Time| time.since(trace.epoch).as_secs();
    let runs = replay.records.iter().map(|it| Some((seconds(it.started?), seconds(it.ended?.0)))).collect();
    let mut csv = Vec::new();
    replay.write_csv(&mut csv).unwrap();
    Outcome { runs, report: replay.report(), csv: String::from_utf8(csv).unwrap() }
}
