//! Adds and removes experiments and versions. Each is put together aside, and appears by one rename.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, bail};
use jiff::Timestamp;
use tempfile::TempDir;

use super::{
    Draft, Experiment, ExperimentId, FORMAT, FileName, RECORD, Record, Store, Version, VersionNumber, WORKLOAD, files,
};

// Both are emptied at each launch, in a folder that may hold other things of its user's.
const LOCK: &str = ".sluice-lock";
const STAGING: &str = ".sluice-staging";

/// A folder has one at a time.
pub struct Writer {
    store: Store,
    /// Held while a name is chosen and taken.
    naming: Mutex<()>,
    _lock: File,
}

/// The place for a workload that has no experiment yet. It goes when this is dropped.
pub struct Staged {
    folder: TempDir,
    pub name: FileName,
}

impl Staged {
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(self.name.to_string())
    }
}

impl Writer {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let unwritable = || format!("cannot write in {}", folder.display());
        let staging = folder.join(STAGING);
        let lock = fs::create_dir_all(&staging).and_then(|()| File::create(folder.join(LOCK)));
        let lock = lock.with_context(unwritable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another console is using {}", folder.display()),
            locked => locked.with_context(unwritable)?,
        }
        fs::remove_dir_all(&staging).and_then(|()| fs::create_dir(&staging)).with_context(unwritable)?;
        Ok(Self { store: Store::at(folder), naming: Mutex::default(), _lock: lock })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn stage(&self, name: FileName) -> anyhow::Result<Staged> {
        Ok(Staged { folder: self.scratch()?, name })
    }

    /// Moves the workload into a new experiment.
    pub fn create(&self, name: &str, workload: &Staged, first: &Draft) -> anyhow::Result<(Experiment, Version)> {
        let scratch = self.scratch()?;
        let record =
            Record { format: FORMAT, name: name.into(), created: Timestamp::now(), workload: workload.name.clone() };
        files::write_json(&scratch.path().join(RECORD), &record)?;
        let version = scratch.path().join(VersionNumber::MIN.to_string());
        fs::create_dir(&version)?;
        first.write(&version)?;
        File::open(workload.path())?.sync_all()?;
        rename(workload.folder.path(), &scratch.path().join(WORKLOAD))?;

        let _naming = self.naming.lock();
        let place = |id: &ExperimentId| self.store.folder.join(id.to_string());
        let id = ExperimentId::candidates(name).find(|id| !place(id).exists()).context("every name is taken")?;
        rename(scratch.path(), &place(&id))?;
        let experiment = self.store.experiment(&id)?;
        let version = experiment.version(VersionNumber::MIN)?;
        Ok((experiment, version))
    }

    pub fn add_version(&self, experiment: &Experiment, draft: &Draft) -> anyhow::Result<Version> {
        let scratch = self.scratch()?;
        draft.write(scratch.path())?;
        let _naming = self.naming.lock();
        let number = experiment.numbers()?.last().map_or(VersionNumber::MIN, |last| last.saturating_add(1));
        rename(scratch.path(), &experiment.folder.join(number.to_string()))?;
        experiment.version(number)
    }

    /// Takes an experiment that was read, so a folder that holds something else is safe.
    pub fn remove(&self, experiment: &Experiment) -> anyhow::Result<()> {
        let scratch = self.scratch()?;
        rename(&experiment.folder, &scratch.path().join("removed"))?;
        Ok(scratch.close()?)
    }

    fn scratch(&self) -> anyhow::Result<TempDir> {
        Ok(TempDir::new_in(self.store.folder.join(STAGING))?)
    }
}

fn rename(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::rename(from, to).with_context(|| format!("cannot move {} to {}", from.display(), to.display()))
}
