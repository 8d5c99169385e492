//! What the page is sent. `console/types.d.ts` declares the same.

use anyhow::ensure;
use jiff::Timestamp;
use serde::Serialize;
use uuid::Uuid;

use super::runs::Runs;
use crate::sim::{
    experiments::{self, ExperimentId, FileName, Headline, Outcome, Stop, Store, VersionNumber, VersionRecord},
    report::Report,
};

#[derive(Serialize)]
pub struct Listing {
    folder: String,
    /// Newest first.
    experiments: Vec<Experiment>,
    damaged: Vec<Damaged>,
}

#[derive(Serialize)]
struct Damaged {
    id: ExperimentId,
    message: String,
}

#[derive(Serialize)]
pub struct Experiment {
    id: ExperimentId,
    name: String,
    created: Timestamp,
    workload: FileName,
    versions: Vec<Summary>,
}

#[derive(Serialize)]
struct Summary {
    number: VersionNumber,
    #[serde(flatten)]
    state: State,
    #[serde(flatten)]
    record: Option<VersionRecord>,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
enum State {
    Queued,
    Running,
    Done { headline: Box<Headline> },
    Cancelled,
    Interrupted,
    Failed { message: String },
    Damaged { message: String },
}

#[derive(Serialize)]
pub struct Version {
    number: VersionNumber,
    #[serde(flatten)]
    record: VersionRecord,
    config: String,
    report: Option<Report>,
}

#[derive(Serialize)]
pub struct Comparison {
    name: String,
    workload: FileName,
    versions: Vec<Version>,
}

#[derive(Serialize)]
pub struct Workload {
    pub id: Uuid,
    pub name: FileName,
    pub jobs: usize,
    pub cpus: Option<u32>,
    pub skipped: u64,
}

#[derive(Serialize)]
pub struct Configuration {
    pub text: String,
    pub notes: Vec<String>,
}

impl Listing {
    pub fn of(store: &Store, runs: &Runs) -> anyhow::Result<Self> {
        let (mut experiments, mut damaged) = (Vec::new(), Vec::new());
        for id in store.ids()? {
            match store.experiment(&id).and_then(|experiment| Experiment::of(experiment, runs)) {
                Ok(experiment) => experiments.push(experiment),
                Err(error) => damaged.push(Damaged { id, message: format!("{error:#}") }),
            }
        }
        experiments.sort_by_key(|experiment| std::cmp::Reverse(experiment.created));
        Ok(Self { folder: store.folder().display().to_string(), experiments, damaged })
    }
}

impl Experiment {
    pub fn of(experiment: experiments::Experiment, runs: &Runs) -> anyhow::Result<Self> {
        let summary = |number| {
            Summary::of(&experiment, number, runs).unwrap_or_else(|error| Summary {
                number,
                state: State::Damaged { message: format!("{error:#}") },
                record: None,
            })
        };
        let versions = experiment.numbers()?.into_iter().map(summary).collect();
        let experiments::Record { name, created, workload, .. } = experiment.record;
        Ok(Self { id: experiment.id, name, created, workload, versions })
    }
}

impl Summary {
    fn of(experiment: &experiments::Experiment, number: VersionNumber, runs: &Runs) -> anyhow::Result<Self> {
        let version = experiment.version(number)?;
        // A replay stores its outcome before it leaves `runs`, so in this order none seems interrupted as it ends.
        let state = match (runs.get(&(experiment.id.clone(), number)), version.outcome()?) {
            (_, Outcome::Done(headline)) => State::Done { headline },
            (Some(run), _) if run.queued => State::Queued,
            (Some(_), _) => State::Running,
            (None, Outcome::Stopped(Stop::Cancelled)) => State::Cancelled,
            (None, Outcome::Stopped(Stop::Failed { message })) => State::Failed { message },
            (None, Outcome::Unfinished) => State::Interrupted,
        };
        Ok(Self { number, state, record: Some(version.record) })
    }
}

impl Version {
    pub fn of(version: experiments::Version) -> anyhow::Result<Self> {
        let (config, report) = (version.config()?, version.report()?);
        Ok(Self { number: version.number, record: version.record, config, report })
    }
}

impl Comparison {
    pub fn of(experiment: experiments::Experiment, numbers: &[VersionNumber]) -> anyhow::Result<Self> {
        let finished = |number: &VersionNumber| {
            let version = Version::of(experiment.version(*number)?)?;
            ensure!(version.report.is_some(), "version {number} has no results to compare");
            Ok(version)
        };
        let versions = numbers.iter().map(finished).collect::<anyhow::Result<_>>()?;
        Ok(Self { name: experiment.record.name, workload: experiment.record.workload, versions })
    }
}
