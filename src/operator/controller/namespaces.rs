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
    model::{
        names::{ClaimName, Namespace},
        task::Shape,
        wait::Wait,
    },
    operator::{interests::Interests, watch::Change},
};

#[derive(Default)]
pub struct Namespaces {
    limit_ranges: HashMap<Namespace, BTreeMap<String, Vec<ContainerDefaults>>>,
    volumes: Volumes,
    pub claim_users: Interests<(Namespace, ClaimName), Subject>,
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
        let (namespace, name) = match change {
            Change::Applied(claim) => {
                self.namespaces.volumes.set_claim(&claim);
                (claim.namespace(), claim.name().into())
            }
            Change::Deleted { namespace, name, .. } => {
                self.namespaces.volumes.remove_claim(namespace.clone(), &name);
                (namespace, name.as_str().into())
            }
        };
        self.mark_users_of(&(namespace, name));
    }

    pub(super) fn on_volume(&mut self, change: Change<PersistentVolume>) {
        match change {
            Change::Applied(volume) => {
                self.namespaces.volumes.set_volume(&volume).iter().for_each(|claim| self.mark_users_of(claim))
            }
            Change::Deleted { name, .. } => self.namespaces.volumes.remove_volume(&name),
        }
    }

    /// The shape of a waiting pod. Its `subject` is looked at again when one of its claims changes.
    pub(super) fn shape_with_volumes(
        &mut self,
        subject: Subject,
        namespace: &Namespace,
        needs: &Needs,
    ) -> Result<Arc<Shape>, Wait> {
        for claim in &needs.claims {
            self.namespaces.claim_users.insert((namespace.clone(), claim.clone()), subject);
        }
        self.namespaces.volumes.shape(namespace, needs)
    }

    fn mark_users_of(&mut self, claim: &(Namespace, ClaimName)) {
        for subject in self.namespaces.claim_users.take(claim) {
            self.mark(subject);
        }
    }
}
