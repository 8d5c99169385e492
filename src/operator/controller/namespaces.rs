//! What a pod's namespace adds to it: the defaults of LimitRanges, and the volumes behind its claims.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use k8s_openapi::api::core::v1::{LimitRange, PersistentVolume, PersistentVolumeClaim};

use super::{Controller, Subject};
use crate::{
    api::{
        pod::{ContainerDefaults, Needs},
        volume::Volumes,
    },
    model::{names::Namespace, task::Shape, wait::Wait},
    operator::watch::Change,
};

#[derive(Default)]
pub struct Namespaces {
    limit_ranges: HashMap<Namespace, BTreeMap<String, Vec<ContainerDefaults>>>,
    volumes: Volumes,
}

impl Namespaces {
    pub fn defaults(&self, namespace: &Namespace) -> impl Iterator<Item = &ContainerDefaults> {
        self.limit_ranges.get(namespace).into_iter().flat_map(BTreeMap::values).flatten()
    }
}

impl Controller {
    pub(super) fn on_limit_range(&mut self, change: Change<LimitRange>) {
        let (namespace, name, defaults) = match change {
            Change::Applied(range) => (range.namespace(), range.name().into(), Some(ContainerDefaults::all_of(&range))),
            Change::Deleted { namespace, name, .. } => (namespace, name, None),
        };
        let ranges = self.namespaces.limit_ranges.entry(namespace.clone()).or_default();
        match defaults {
            Some(defaults) => ranges.insert(name, defaults),
            None => ranges.remove(&name),
        };
        if ranges.is_empty() {
            self.namespaces.limit_ranges.remove(&namespace);
        }
        if self.unsynced_watches == 0 {
            self.reconsider_waiting(|job| job.namespace == namespace);
        }
    }

    pub(super) fn on_claim(&mut self, change: Change<PersistentVolumeClaim>) {
        match change {
            Change::Applied(claim) => self.namespaces.volumes.set_claim(&claim),
            Change::Deleted { namespace, name, .. } => self.namespaces.volumes.remove_claim(namespace, &name),
        }
        self.mark_volume_users();
    }

    pub(super) fn on_volume(&mut self, change: Change<PersistentVolume>) {
        match change {
            Change::Applied(volume) => self.namespaces.volumes.set_volume(&volume),
            Change::Deleted { name, .. } => self.namespaces.volumes.remove_volume(&name),
        }
        self.mark_volume_users();
    }

    /// The shape of a waiting pod. Its `subject` is looked at again when a claim or volume changes.
    pub(super) fn shape_with_volumes(
        &mut self,
        subject: Subject,
        namespace: &Namespace,
        needs: &Needs,
    ) -> Result<Arc<Shape>, Wait> {
        if !needs.claims.is_empty() {
            self.volume_users.insert(subject);
        }
        self.namespaces.volumes.shape(namespace, needs)
    }

    fn mark_volume_users(&mut self) {
        for subject in std::mem::take(&mut self.volume_users) {
            self.mark(subject);
        }
    }
}
