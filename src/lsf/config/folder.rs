//! Which files of a folder are a cluster's configuration.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};

use super::{
    note::{Note, Place},
    sections::File,
};

const CLUSTER_PREFIX: &str = "lsf.cluster.";
const TEMPLATE_SUFFIX: &str = ".in";
const BACKUP_SUFFIXES: [&str; 9] = ["bak", "backup", "old", "orig", "save", "swp", "tmp", "rpmnew", "rpmsave"];

pub struct Folder {
    /// As the names of files give it.
    pub cluster_name: Option<(String, Place)>,
    pub conf: File,
    pub shared: File,
    pub cluster: File,
    pub params: File,
    pub hosts: File,
    pub users: File,
    pub queues: File,
    pub resources: File,
    pub applications: File,
    pub reasons: File,
    unread: Vec<PathBuf>,
}

impl Folder {
    pub fn read(top: &Path) -> anyhow::Result<Self> {
        let mut unread = entries(top)?;
        let name = cluster_name(top, &unread)?;
        let inner = name.as_ref().map(|name| top.join("lsbatch").join(name).join("configdir"));
        let inner = inner.filter(|inner| inner.is_dir());
        unread.extend(inner.as_deref().map(entries).transpose()?.into_iter().flatten());
        unread.retain(|path| is_lsfs(path));

        let (count, cluster_file) = (unread.len(), name.as_ref().map(|name| format!("{CLUSTER_PREFIX}{name}")));
        let mut claim = |name: &str| {
            let names = [name.into(), format!("{name}{TEMPLATE_SUFFIX}")];
            let at = names.iter().find_map(|name| unread.iter().rposition(|path| file_name(path) == name))?;
            Some(unread.remove(at))
        };
        let conf = claim("lsf.conf").map(|path| File::read_flat(&path)).transpose()?.unwrap_or_default();
        let cluster = cluster_file.and_then(|name| claim(&name)).or_else(|| claim("lsf.cluster"));
        let place = Place::top_of(cluster.as_deref().or(inner.as_deref()).unwrap_or(top));
        let read = |path: Option<PathBuf>| path.map_or_else(|| Ok(File::default()), |path| File::read(&path));
        let folder = Self {
            cluster_name: name.map(|name| (name, place)),
            conf,
            cluster: read(cluster)?,
            shared: read(claim("lsf.shared"))?,
            params: read(claim("lsb.params"))?,
            hosts: read(claim("lsb.hosts"))?,
            users: read(claim("lsb.users"))?,
            queues: read(claim("lsb.queues"))?,
            resources: read(claim("lsb.resources"))?,
            applications: read(claim("lsb.applications"))?,
            reasons: read(claim("lsb.reasons"))?,
            unread,
        };
        let top = top.display();
        ensure!(folder.unread.len() < count, "{top} has none of LSF's files, such as lsb.queues or lsf.conf");
        Ok(folder)
    }

    /// To be asked for once everything has been mapped.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let Self { conf, shared, cluster, params, hosts, users, queues, resources, applications, reasons, .. } = self;
        let files = [conf, shared, cluster, params, hosts, users, queues, resources, applications, reasons];
        let unread = |path: &PathBuf| {
            Place::top_of(path).note(format!("{}: file left out: it is a copy, or has no mapping", file_name(path)))
        };
        files.into_iter().flat_map(File::notes).chain(self.unread.iter().map(unread))
    }
}

/// Whether a folder looks like one of LSF's.
pub fn is_in(top: &Path) -> bool {
    let is_other =
        |name: &str| ["lsb.acct", "lsb.events"].iter().any(|log| name.starts_with(log)) || name.ends_with(".yaml");
    let is_configuration = |path: &PathBuf| is_lsfs(path) && !is_other(file_name(path));
    top.join("lsbatch").is_dir() || entries(top).is_ok_and(|all| all.iter().any(is_configuration))
}

fn is_lsfs(path: &Path) -> bool {
    ["lsb.", "lsf."].iter().any(|prefix| file_name(path).starts_with(prefix))
}

/// Clusters that work together share their lsf.cluster files, but only the local one has batch files.
fn cluster_name(top: &Path, files: &[PathBuf]) -> anyhow::Result<Option<String>> {
    let is_name = |name: &&str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            && !BACKUP_SUFFIXES.iter().any(|suffix| name.eq_ignore_ascii_case(suffix))
    };
    let batch = top.join("lsbatch");
    let batch = if batch.is_dir() { entries(&batch)? } else { Vec::new() };
    let with_batch = batch.iter().filter(|path| path.join("configdir").is_dir()).map(|path| file_name(path));
    let with_hosts = files.iter().filter_map(|path| {
        let name = file_name(path);
        name.strip_suffix(TEMPLATE_SUFFIX).unwrap_or(name).strip_prefix(CLUSTER_PREFIX)
    });
    let with_batch = BTreeSet::from_iter(with_batch.filter(is_name));
    let with_hosts = BTreeSet::from_iter(with_hosts.filter(is_name));
    let choices = [&with_batch & &with_hosts, with_batch, with_hosts];
    match Vec::from_iter(choices.into_iter().find(|names| !names.is_empty()).unwrap_or_default())[..] {
        [] => Ok(None),
        [name] => Ok(Some(name.into())),
        ref names => bail!("{} has several clusters ({}): import a copy with one", top.display(), names.join(", ")),
    }
}

fn entries(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
