//! The kernel's freezer, and where the kubelet puts each pod in its tree.

use std::{
    collections::{BTreeMap, VecDeque},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use crate::model::task::Uid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Version {
    V1,
    V2,
}

/// The cgroup hierarchy that can freeze.
pub struct Hierarchy {
    root: PathBuf,
    version: Version,
}

impl Hierarchy {
    /// `mount` is the node's /sys/fs/cgroup. Where both versions are mounted, the kubelet uses v1.
    pub fn open(mount: &Path) -> anyhow::Result<Self> {
        let (root, version) = if mount.join("cgroup.controllers").exists() {
            (mount.to_owned(), Version::V2)
        } else {
            (mount.join("freezer"), Version::V1)
        };
        // Opening changes nothing, but fails on a read-only mount or for the wrong user, as freezing would.
        let probe = root.join("cgroup.procs");
        File::options().write(true).open(&probe).with_context(|| format!("cannot write to {}", probe.display()))?;
        Ok(Self { root, version })
    }

    /// Every pod's cgroup, under whatever `cgroupRoot`.
    ///
    /// A pod or a login session may own a subtree, and name cgroups there as it likes. So the search does not enter
    /// pods, and of two cgroups with one uid it takes the one nearer the root.
    pub fn pods(&self) -> BTreeMap<Uid, Cgroup> {
        let mut pods = BTreeMap::new();
        let mut unvisited = VecDeque::from([self.root.clone()]);
        while let Some(parent) = unvisited.pop_front() {
            // Cgroups come and go during the search.
            let entries = fs::read_dir(parent).into_iter().flatten().flatten();
            for path in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|dir| dir.path())
            {
                match pod_at(&path) {
                    Some(uid) => _ = pods.entry(uid).or_insert(Cgroup { path, version: self.version }),
                    None => unvisited.push_back(path),
                }
            }
        }
        pods
    }
}

/// Reads `kubepods[/CLASS]/podUID`, or systemd's `[ROOT-]kubepods[-CLASS]-podUID.slice` with `_` for the uid's dashes.
/// Guaranteed pods have no class.
fn pod_at(path: &Path) -> Option<Uid> {
    let levels: Vec<_> = match path.file_name()?.to_str()?.strip_suffix(".slice") {
        Some(slice) => slice.rsplit('-').collect(),
        None => path.iter().rev().map_while(|name| name.to_str()).collect(),
    };
    match levels[..] {
        [pod, "kubepods", ..] | [pod, "burstable" | "besteffort", "kubepods", ..] => {
            pod.strip_prefix("pod")?.replace('_', "-").parse().ok().map(Uid)
        }
        _ => None,
    }
}

/// A pod's cgroup. Freezing it freezes all the pod's containers.
pub struct Cgroup {
    path: PathBuf,
    version: Version,
}

impl Cgroup {
    /// Whether someone has asked for this cgroup itself to be frozen.
    pub fn is_told_to_freeze(&self) -> io::Result<bool> {
        let file = match self.version {
            Version::V1 => "freezer.self_freezing",
            Version::V2 => "cgroup.freeze",
        };
        self.has_line(file, "1")
    }

    /// Whether its last process has stopped. One that is waiting for a disk or a file server takes a while.
    pub fn is_frozen(&self) -> io::Result<bool> {
        match self.version {
            Version::V1 => self.has_line("freezer.state", "FROZEN"),
            Version::V2 => self.has_line("cgroup.events", "frozen 1"),
        }
    }

    pub fn set_frozen(&self, frozen: bool) -> io::Result<()> {
        let (file, value) = match self.version {
            Version::V1 => ("freezer.state", if frozen { "FROZEN" } else { "THAWED" }),
            Version::V2 => ("cgroup.freeze", if frozen { "1" } else { "0" }),
        };
        File::options().write(true).truncate(true).open(self.path.join(file))?.write_all(value.as_bytes())
    }

    /// A mark is an empty child cgroup. It outlives the agent, goes with the pod, and unlike an extended attribute
    /// works on every kernel.
    pub fn mark(&self, mark: &str) -> io::Result<()> {
        match fs::create_dir(self.path.join(mark)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            outcome => outcome,
        }
    }

    pub fn unmark(&self, mark: &str) -> io::Result<()> {
        fs::remove_dir(self.path.join(mark))
    }

    pub fn has_mark(&self, mark: &str) -> bool {
        self.path.join(mark).exists()
    }

    fn has_line(&self, file: &str, line: &str) -> io::Result<bool> {
        Ok(fs::read_to_string(self.path.join(file))?.lines().any(|found| found == line))
    }
}
