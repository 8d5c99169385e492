//! Saved experiments: a folder of plain files, which `docs/console.md` describes. Every later release must read them.

mod files;
mod names;
#[cfg(test)]
mod tests;
mod version;
mod writer;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::{
    names::{ExperimentId, FileName, VersionNumber},
    version::{Draft, Headline, Outcome, Record as VersionRecord, Stop, Version},
    writer::{Staged, Writer},
};

pub const DEFAULT_FOLDER: &str = "sluice-experiments";
const FORMAT: u32 = 1;
const RECORD: &str = "experiment.json";
const WORKLOAD: &str = "workload";

/// Reads the folder. Changing it takes a [`Writer`].
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Experiment {
    pub id: ExperimentId,
    pub record: Record,
    folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub name: String,
    pub created: Timestamp,
    pub workload: FileName,
}

impl Store {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Damaged experiments are among them.
    pub fn ids(&self) -> anyhow::Result<Vec<ExperimentId>> {
        subfolders(&self.folder)
    }

    /// By its folder's name, or else by the name that the console shows.
    pub fn find(&self, name: &str) -> anyhow::Result<Experiment> {
        let ids = self.ids()?;
        if let Some(id) = ids.iter().find(|id| id.to_string() == name) {
            return self.experiment(id);
        }
        let (named, others): (Vec<_>, Vec<_>) =
            ids.iter().filter_map(|id| self.experiment(id).ok()).partition(|it| it.record.name == name);
        let choices = |all: &[Experiment]| {
            Vec::from_iter(all.iter().map(|it| format!("{} ({:?})", it.id, it.record.name))).join(", ")
        };
        let folder = self.folder.display();
        match named.as_slice() {
            [only] => Ok(only.clone()),
            [] if others.is_empty() => bail!("there is no experiment in {folder}"),
            [] => bail!("there is no experiment {name:?} in {folder}. Choose one of: {}", choices(&others)),
            _ => bail!("several experiments are named {name:?}. Choose one of: {}", choices(&named)),
        }
    }

    pub fn experiment(&self, id: &ExperimentId) -> anyhow::Result<Experiment> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        let folder = self.folder.join(id.to_string());
        ensure!(folder.is_dir(), "there is no experiment {id} in {}", self.folder.display());
        let file = folder.join(RECORD);
        let Stamp { format } = files::read_json(&file)?;
        ensure!(format <= FORMAT, "{} has format {format}, which takes a later release of Sluice", file.display());
        Ok(Experiment { id: id.clone(), record: files::read_json(&file)?, folder })
    }
}

impl Experiment {
    pub fn workload(&self) -> PathBuf {
        self.folder.join(WORKLOAD).join(self.record.workload.to_string())
    }

    /// Oldest first.
    pub fn numbers(&self) -> anyhow::Result<Vec<VersionNumber>> {
        subfolders(&self.folder)
    }

    pub fn version(&self, number: VersionNumber) -> anyhow::Result<Version> {
        let folder = self.folder.join(number.to_string());
        ensure!(folder.is_dir(), "experiment {} has no version {number}", self.id);
        Version::read(number, folder)
    }
}

/// The folders whose names are a `T`, in order.
fn subfolders<T: std::str::FromStr + Ord>(folder: &Path) -> anyhow::Result<Vec<T>> {
    let paths = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .with_context(|| format!("cannot read {}", folder.display()))?;
    let named = |path: &PathBuf| path.file_name()?.to_str()?.parse().ok();
    let mut names = Vec::from_iter(paths.iter().filter(|path| path.is_dir()).filter_map(named));
    names.sort();
    Ok(names)
}
