//! Workloads and configurations, as they come from the browser or from this machine's files.

use std::{
    collections::VecDeque,
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, anyhow, ensure};
use axum::body::Body;
use futures::executor::block_on_stream;
use uuid::Uuid;

use crate::{
    model::trace::Trace,
    sim::{
        config::Config,
        experiments::{FileName, Staged, Writer},
        trace,
    },
};

const LARGEST_WORKLOAD: u64 = 4 << 30;
pub const LARGEST_CONFIG: usize = 16 << 20;
const MOST_WAITING: usize = 4;

/// The latest workloads that were given, and have no experiment yet.
#[derive(Default)]
pub struct Workloads(Mutex<VecDeque<(Uuid, Arc<Staged>)>>);

impl Workloads {
    pub fn keep(&self, workload: Staged) -> Uuid {
        let (id, mut waiting) = (Uuid::new_v4(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        waiting.push_front((id, workload.into()));
        waiting.truncate(MOST_WAITING);
        id
    }

    pub fn get(&self, id: Uuid) -> anyhow::Result<Arc<Staged>> {
        let waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = waiting.iter().find(|(other, workload)| *other == id && workload.path().exists());
        found.map(|(_, workload)| workload.clone()).context("the workload is no longer here: give it again")
    }
}

pub fn receive(writer: &Writer, name: FileName, body: Body) -> anyhow::Result<Staged> {
    let staged = writer.stage(name)?;
    let (mut file, mut size) = (File::create(staged.path())?, 0);
    for chunk in block_on_stream(body.into_data_stream()) {
        let chunk = chunk?;
        size += chunk.len() as u64;
        check_size(size)?;
        file.write_all(&chunk)?;
    }
    Ok(staged)
}

pub fn copy(writer: &Writer, typed: &str) -> anyhow::Result<Staged> {
    let path = resolve(typed)?;
    ensure!(path.is_file(), "{} is a folder, and a workload is one file", path.display());
    check_size(path.metadata()?.len())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let staged = writer.stage(name.try_into().map_err(anyhow::Error::msg)?)?;
    let mut original = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    io::copy(&mut original, &mut File::create(staged.path())?)?;
    Ok(staged)
}

/// An error names the file as its user knows it, and not where the copy lies.
pub fn read_trace(path: &Path, config: &Config) -> anyhow::Result<Trace> {
    let folder = format!("{}/", path.parent().unwrap_or(path).display());
    trace::read_for(path, config).map_err(|error| anyhow!(format!("{error:#}").replace(&folder, "")))
}

pub fn config(typed: &str) -> anyhow::Result<(String, Vec<String>)> {
    let (text, notes) = Config::text(&resolve(typed)?)?;
    check_config_size(&text)?;
    Ok((text, notes))
}

pub fn check_config_size(text: &str) -> anyhow::Result<()> {
    ensure!(text.len() <= LARGEST_CONFIG, "the console takes a configuration of up to {} MiB", LARGEST_CONFIG >> 20);
    Ok(())
}

fn check_size(bytes: u64) -> anyhow::Result<()> {
    ensure!(bytes <= LARGEST_WORKLOAD, "a workload may have at most {} GiB: gzip it", LARGEST_WORKLOAD >> 30);
    Ok(())
}

/// No shell has seen the path, so `~` is still in it. A pipe or a device might never end.
fn resolve(typed: &str) -> anyhow::Result<PathBuf> {
    let path = Path::new(typed.trim());
    ensure!(!path.as_os_str().is_empty(), "give a path first");
    let path = path.strip_prefix("~").ok().zip(env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest));
    let kind = fs::metadata(&path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(kind.is_file() || kind.is_dir(), "{} is neither a file nor a folder", path.display());
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_must_be_a_file_within_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::open(&folder.path().join("store")).unwrap();
        File::create(folder.path().join("huge")).unwrap().set_len(LARGEST_WORKLOAD + 1).unwrap();
        let _socket = std::os::unix::net::UnixListener::bind(folder.path().join("socket")).unwrap();
        for (name, cause) in
            [("huge", "at most 4 GiB"), ("store", "is a folder"), ("socket", "neither"), ("absent", "cannot read")]
        {
            let error = copy(&writer, folder.path().join(name).to_str().unwrap()).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn abandoned_workloads_leave_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let (writer, workloads) = (Writer::open(folder.path()).unwrap(), Workloads::default());
        let upload = || receive(&writer, "w.swf".to_owned().try_into().unwrap(), "text".into()).unwrap();
        let first = workloads.keep(upload());
        let path = workloads.get(first).unwrap().path();
        assert_eq!(fs::read_to_string(&path).unwrap(), "text");
        for _ in 0..MOST_WAITING {
            workloads.keep(upload());
        }
        assert!(workloads.get(first).is_err() && !path.exists());
    }
}
