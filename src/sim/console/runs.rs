//! The replays that are under way, or wait for their turn.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{bail, ensure};
use tokio::{
    sync::{Semaphore, watch},
    task::spawn_blocking,
};

use super::{
    forms::Compression,
    playback::{self, Run},
    sources,
};
use crate::sim::{
    config::Config,
    experiments::{Experiment, ExperimentId, Stop, Version, VersionNumber, Writer},
    replay::Replay,
};

const MOST_AT_ONCE: usize = 2;

pub type Key = (ExperimentId, VersionNumber);

#[derive(Clone)]
pub struct Runs {
    live: Arc<Mutex<HashMap<Key, watch::Sender<Run>>>>,
    turns: Arc<Semaphore>,
}

impl Default for Runs {
    fn default() -> Self {
        Self { live: Arc::default(), turns: Arc::new(Semaphore::new(MOST_AT_ONCE)) }
    }
}

impl Runs {
    pub fn start(&self, experiment: &Experiment, version: Version, compression: Compression) -> anyhow::Result<()> {
        let key = (experiment.id.clone(), version.number);
        let run = match self.live().entry(key.clone()) {
            Entry::Occupied(_) => bail!("version {} is running already", version.number),
            Entry::Vacant(place) => {
                version.begin()?;
                place.insert(watch::Sender::new(Run { queued: true, compression, ..Default::default() })).clone()
            }
        };
        let (runs, workload) = (self.clone(), experiment.workload());
        tokio::spawn(async move {
            let mut changes = run.subscribe();
            let turn = tokio::select! {
                turn = runs.turns.acquire() => turn.ok(),
                _ = changes.wait_for(|run| run.cancelled) => None,
            };
            let stop = if turn.is_some() {
                run.send_modify(|run| run.queued = false);
                let version = version.clone();
                let outcome = spawn_blocking(move || replay(&workload, &version, &run)).await;
                outcome.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| Some(failure(&error)))
            } else {
                Some(Stop::Cancelled)
            };
            if let Some(stop) = stop
                && let Err(error) = version.stop(&stop)
            {
                eprintln!("sluice: {error:#}");
            }
            runs.live().remove(&key);
        });
        Ok(())
    }

    pub fn get(&self, key: &Key) -> Option<Run> {
        self.live().get(key).map(|run| run.borrow().clone())
    }

    /// One that has just ended is past changing, which is no error.
    pub fn change(&self, key: &Key, change: impl FnOnce(&mut Run)) {
        if let Some(run) = self.live().get(key) {
            run.send_modify(change);
        }
    }

    /// A replay must not write into a later experiment of the same name.
    pub fn remove_if_idle(&self, writer: &Writer, experiment: &Experiment) -> anyhow::Result<()> {
        let live = self.live();
        ensure!(live.keys().all(|(id, _)| *id != experiment.id), "a version is still running: cancel it first");
        writer.remove(experiment)
    }

    fn live(&self) -> MutexGuard<'_, HashMap<Key, watch::Sender<Run>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn replay(workload: &Path, version: &Version, run: &watch::Sender<Run>) -> anyhow::Result<Option<Stop>> {
    let config = Config::parse(&version.config()?)?;
    let trace = sources::read_trace(workload, &config)?;
    let mut replay = Replay::new(&config, &trace, &version.record.settings)?;
    if !playback::play(&mut replay, run) {
        return Ok(Some(Stop::Cancelled));
    }
    version.finish(&replay.report(), |output| Ok(replay.write_csv(output)?))?;
    Ok(None)
}

fn failure(error: &anyhow::Error) -> Stop {
    Stop::Failed { message: format!("{error:#}") }
}
