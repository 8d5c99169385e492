//! One version of an experiment: what was tried, which never changes, and what came of it.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{VersionNumber, files};
use crate::sim::{
    report::{Figures, Mishap, Report},
    settings::Settings,
};

const RECORD: &str = "version.json";
const CONFIG: &str = "config.yaml";
const REPORT: &str = "report.json";
const JOBS: &str = "jobs.csv";
const STOP: &str = "stopped.json";

/// What a version is made from.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub config: String,
    pub settings: Settings,
    pub note: String,
    /// What the importer left out of the configuration, or approximated.
    pub import_notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Version {
    pub number: VersionNumber,
    pub record: Record,
    folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub created: Timestamp,
    pub note: String,
    pub settings: Settings,
    pub import_notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Done(Box<Headline>),
    Stopped(Stop),
    /// Its replay is under way, or the process that ran it has gone.
    Unfinished,
}

/// The part of a report that lists show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headline {
    pub jobs: usize,
    pub mishaps: Vec<Mishap>,
    pub simulated: Figures,
    pub baseline: Option<Figures>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "camelCase")]
pub enum Stop {
    Cancelled,
    Failed { message: String },
}

impl Draft {
    pub(super) fn write(&self, folder: &Path) -> anyhow::Result<()> {
        let Self { config, settings, note, import_notes } = self.clone();
        files::write(&folder.join(CONFIG), |output| Ok(output.write_all(config.as_bytes())?))?;
        files::write_json(&folder.join(RECORD), &Record { created: Timestamp::now(), note, settings, import_notes })
    }
}

impl Version {
    pub(super) fn read(number: VersionNumber, folder: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { number, record: files::read_json(&folder.join(RECORD))?, folder })
    }

    /// The manifests, as they were typed.
    pub fn config(&self) -> anyhow::Result<String> {
        files::read_text(&self.folder.join(CONFIG))
    }

    pub fn outcome(&self) -> anyhow::Result<Outcome> {
        let stop = self.folder.join(STOP);
        Ok(if self.is_done() {
            Outcome::Done(files::read_json(&self.folder.join(REPORT))?)
        } else if stop.exists() {
            Outcome::Stopped(files::read_json(&stop)?)
        } else {
            Outcome::Unfinished
        })
    }

    pub fn report(&self) -> anyhow::Result<Option<Report>> {
        self.is_done().then(|| files::read_json(&self.folder.join(REPORT))).transpose()
    }

    pub fn jobs_csv(&self) -> PathBuf {
        self.folder.join(JOBS)
    }

    /// Forgets why the last replay stopped.
    pub fn begin(&self) -> anyhow::Result<()> {
        ensure!(!self.is_done(), "version {} has its results already", self.number);
        let stop = self.folder.join(STOP);
        if stop.exists() {
            fs::remove_file(&stop).with_context(|| format!("cannot remove {}", stop.display()))?;
        }
        Ok(())
    }

    /// The report goes last, since it marks the version as done.
    pub fn finish(
        &self,
        report: &Report,
        write_jobs: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        files::write(&self.jobs_csv(), write_jobs)?;
        files::write(&self.folder.join(REPORT), |output| Ok(serde_json::to_writer(output, report)?))
    }

    pub fn stop(&self, stop: &Stop) -> anyhow::Result<()> {
        files::write_json(&self.folder.join(STOP), stop)
    }

    fn is_done(&self) -> bool {
        self.folder.join(REPORT).exists()
    }
}
