//! Keeps a given set of pods frozen, and thaws whatever else this node's agents ever froze.
//!
//! Under cgroup v1 not even SIGKILL ends a frozen process, so a pod that is left frozen can never be removed. Each
//! cgroup is therefore marked before it is frozen, and unmarked after it is thawed. The mark tells a later agent what
//! to thaw, and tells it apart from what an administrator froze, or the agent of a node that shares the tree.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, ErrorKind},
};

use super::cgroups::{Cgroup, Hierarchy};
use crate::model::{names::HostName, task::Uid};

pub struct Freezer {
    hierarchy: Hierarchy,
    mark: String,
    pods: BTreeMap<Uid, Pod>,
}

struct Pod {
    cgroup: Cgroup,
    /// Whether we froze it, and so are to thaw it.
    ours: bool,
}

impl Freezer {
    /// Takes over what an earlier agent left frozen, and changes nothing yet.
    pub fn new(hierarchy: Hierarchy, node: &HostName) -> Self {
        let mark = format!("sluice-frozen.{node}");
        let left = hierarchy.pods().into_iter().filter(|(_, cgroup)| cgroup.has_mark(&mark));
        let pods = left.map(|(uid, cgroup)| (uid, Pod { cgroup, ours: true })).collect();
        Self { hierarchy, mark, pods }
    }

    /// Freezes `wanted` and thaws the rest. The next call tries again whatever fails, or has no cgroup yet.
    pub fn keep_frozen(&mut self, wanted: &BTreeSet<Uid>) {
        if wanted.iter().any(|uid| !self.pods.contains_key(uid)) {
            for (uid, cgroup) in self.hierarchy.pods().into_iter().filter(|(uid, _)| wanted.contains(uid)) {
                self.pods.entry(uid).or_insert_with(|| Pod { ours: cgroup.has_mark(&self.mark), cgroup });
            }
        }
        self.pods.retain(|uid, pod| {
            let freeze = wanted.contains(uid);
            match if freeze { pod.freeze(*uid, &self.mark) } else { pod.thaw(*uid, &self.mark) } {
                Ok(()) => freeze,
                // The kubelet has removed the cgroup.
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                Err(error) => {
                    tracing::warn!(pod = %uid.0, %error, "cannot {}", if freeze { "freeze" } else { "thaw" });
                    true
                }
            }
        });
    }

    pub fn thaw_all(&mut self) {
        self.keep_frozen(&BTreeSet::new());
    }

    /// Those of its pods that the kernel reports as frozen at this moment.
    pub fn frozen(&self) -> Vec<Uid> {
        self.pods.iter().filter(|(_, pod)| pod.cgroup.is_frozen().unwrap_or(false)).map(|(uid, _)| *uid).collect()
    }
}

impl Pod {
    fn freeze(&mut self, uid: Uid, mark: &str) -> io::Result<()> {
        let already = self.cgroup.is_told_to_freeze()?;
        if already && !self.ours {
            return Ok(());
        }
        // Each time, since an agent that overlaps with this one takes the mark away as it leaves.
        self.cgroup.mark(mark)?;
        self.ours = true;
        if !already {
            self.cgroup.set_frozen(true)?;
            tracing::info!(pod = %uid.0, "froze");
        }
        Ok(())
    }

    fn thaw(&self, uid: Uid, mark: &str) -> io::Result<()> {
        if self.ours {
            self.cgroup.set_frozen(false)?;
            tracing::info!(pod = %uid.0, "thawed");
            self.cgroup.unmark(mark)?;
        }
        Ok(())
    }
}
