//! `sluice sim snapshot`

use std::{
    cell::RefCell,
    fs::{self, File, Permissions},
    io::{BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::{Api, Client, Resource, api::ListParams};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::{
    api::{batch_job::BatchJob, host_group::HostGroup, object::Object, policy::Policy, queue::Queue},
    cli::{
        kubeconfig::connect,
        output::{complain, print},
        simulation,
    },
    listing::list,
    sim::{
        snapshot::{self, JobFacts, PodTrace, Pods},
        trace::history::{Header, VERSION},
    },
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Where to write cluster.yaml and jobs.jsonl
    directory: PathBuf,
}

pub async fn run(Options { directory }: Options) -> anyhow::Result<()> {
    let (config, trace) = (directory.join("cluster.yaml"), directory.join("jobs.jsonl"));
    for file in [&config, &trace] {
        ensure!(!file.exists(), "{} exists already: remove it, or name another directory", file.display());
    }
    let client = connect().await?;
    let (now, pods) = (simulation::now(&client).await?, RefCell::new(Pods::default()));
    all(&client, |pod: Object<Pod>| {
        pods.borrow_mut().add(or_complain(&pod, PodTrace::of(&pod))??);
        None::<()>
    })
    .await?;
    let nodes = all(&client, |node: Object<Node>| or_complain(&node, snapshot::node(&node, &pods.borrow()))).await?;
    let (nodes, cpus): (Vec<_>, Vec<f64>) = nodes.into_iter().unzip();
    let queues = manifests::<Queue>(&client).await?;
    let others = [manifests::<HostGroup>(&client).await?, manifests::<Policy>(&client).await?].concat();
    let facts = |job: Object<BatchJob>| or_complain(&job, JobFacts::new(&job, &mut pods.borrow_mut(), now))?;
    let mut jobs = all(&client, facts).await?;
    jobs.sort_by_key(|job| job.id);

    fs::create_dir_all(&directory).with_context(|| format!("cannot make {}", directory.display()))?;
    let objects = draft(&config, |file| {
        let mut objects = queues.iter().chain(&others).chain(&nodes);
        objects.try_for_each(|object| Ok(write!(file, "---\n{}", serde_yaml::to_string(object)?)?))
    })?;
    let history = draft(&trace, |file| {
        let header = Header { sluice_trace: VERSION, cpus: Some(cpus.iter().sum::<f64>() as u32) };
        writeln!(file, "{}", serde_json::to_string(&header)?)?;
        Ok(jobs.iter().try_for_each(|job| job.write(file))?)
    })?;
    keep_both(objects, history)?;

    let ran: usize = jobs.iter().map(|job| job.ran).sum();
    eprintln!("Queues: {}. Nodes: {}. Jobs and elements that have run to an end: {ran}.", queues.len(), nodes.len());
    if ran == 0 {
        eprintln!("There is no history to replay, but the configuration serves for any other trace.");
    }
    let [config, trace] = [&config, &trace].map(|path| path.to_string_lossy());
    print(&shlex::try_join(["sluice", "sim", "run", "--config", &config, "--trace", &trace])?)
}

async fn all<K: Resource<DynamicType = ()>, T>(
    client: &Client,
    keep: impl Fn(Object<K>) -> Option<T>,
) -> anyhow::Result<Vec<T>> {
    let kept = list(&Api::all(client.clone()), ListParams::default(), keep).await;
    kept.with_context(|| format!("cannot list the {} of the whole cluster", K::plural(&())))
}

/// Oldest first: of several default queues, the last counts.
async fn manifests<K: Resource<DynamicType = ()>>(client: &Client) -> anyhow::Result<Vec<Value>> {
    let mut objects: Vec<Object<K>> = all(client, Some).await?;
    objects.sort_by_key(Object::created);
    Ok(objects.iter().filter_map(|object| or_complain(object, snapshot::manifest(object))).collect())
}

/// One object that cannot be read does not spoil the snapshot.
fn or_complain<K: Resource<DynamicType = ()>, T>(
    object: &Object<K>,
    read: Result<T, impl Into<anyhow::Error>>,
) -> Option<T> {
    let context = || format!("{} {} is left out", K::kind(&()), object.name());
    read.map_err(|error| complain(&error.into().context(context()))).ok()
}

/// A file that has no name of its own yet, and is removed unless it is kept.
struct Draft<'a> {
    file: NamedTempFile,
    path: &'a Path,
}

fn draft(path: &Path, content: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<()>) -> anyhow::Result<Draft<'_>> {
    let write = || {
        let by_umask = Permissions::from_mode(0o666);
        let file = tempfile::Builder::new().permissions(by_umask).tempfile_in(path.with_file_name("."))?;
        let mut output = BufWriter::new(file.as_file());
        content(&mut output)?;
        output.flush()?;
        drop(output);
        anyhow::Ok(Draft { file, path })
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn keep_both(first: Draft, second: Draft) -> anyhow::Result<()> {
    let keep = |Draft { file, path }: Draft| {
        let kept = file.persist_noclobber(path).map(drop).map_err(|failure| failure.error);
        kept.with_context(|| format!("cannot write {}", path.display()))
    };
    let first_path = first.path;
    keep(first)?;
    keep(second).or_else(|error| fs::remove_file(first_path).map_err(Into::into).and(Err(error)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_is_written_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let [one, other, taken] = ["one", "other", "taken"].map(|name| folder.path().join(name));
        let whole = |path| draft(path, |file| Ok(write!(file, "whole")?)).unwrap();
        fs::write(&taken, "mine").unwrap();

        assert!(draft(&one, |_| anyhow::bail!("the disk is full")).is_err());
        keep_both(whole(&one), whole(&taken)).unwrap_err();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        keep_both(whole(&one), whole(&other)).unwrap();
        assert_eq!([&one, &other, &taken].map(|path| fs::read_to_string(path).unwrap()), ["whole", "whole", "mine"]);
    }
}
