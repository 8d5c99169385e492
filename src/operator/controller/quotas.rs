//! ResourceQuotas, so that a gang never takes part of one and stalls, and nothing is evicted for a pod that one refuses.

use std::collections::{BTreeMap, HashMap, HashSet};

use k8s_openapi::api::core::v1::ResourceQuota;

use super::Controller;
use crate::{
    api::quota::QuotaRoom,
    model::{
        names::Namespace,
        resources::Resources,
        task::{Demand, RunId, Uid},
        wait::Wait,
    },
    operator::{interests::Interests, watch::Change},
};

#[derive(Default)]
pub struct Quotas {
    by_namespace: HashMap<Namespace, BTreeMap<String, QuotaRoom>>,
    /// The gang whose pods are being created. Under a quota, they take turns.
    turns: HashMap<Namespace, RunId>,
    /// Where a quota has changed since refused pods were last reviewed.
    pub changed: HashSet<Namespace>,
    pub users: Interests<Namespace, Uid>,
}

impl Quotas {
    pub fn check(&self, namespace: &Namespace, requests: &Resources, pods: u32) -> Result<(), Wait> {
        let mut quotas = self.by_namespace.get(namespace).into_iter().flatten();
        match quotas.find_map(|(name, room)| Some((name, room.exceeded_by(requests, pods)?))) {
            Some((name, limit)) => {
                Err(Wait::PodRefused(format!("its {pods} pods together would exceed quota {name} in {limit}").into()))
            }
            None => Ok(()),
        }
    }

    /// For how many runs of a job the quotas have room, rounded down to a power of two. It hears when that may change.
    pub fn room_for(&mut self, job: Uid, namespace: &Namespace, demand: &Demand) -> u32 {
        if !self.by_namespace.contains_key(namespace) {
            return u32::MAX;
        }
        self.users.insert(namespace.clone(), job);
        let fits = |runs: &u32| self.check(namespace, &demand.shape.requests, runs * demand.size()).is_ok();
        (0..=8).map(|power| 1 << power).take_while(fits).last().unwrap_or(0)
    }

    pub fn take_turn(&mut self, namespace: &Namespace, gang: RunId) -> bool {
        !self.by_namespace.contains_key(namespace) || *self.turns.entry(namespace.clone()).or_insert(gang) == gang
    }

    pub fn end_turn(&mut self, namespace: &Namespace, gang: RunId) {
        if self.turns.get(namespace) == Some(&gang) {
            self.turns.remove(namespace);
        }
    }
}

impl Controller {
    pub(super) fn on_quota(&mut self, change: Change<ResourceQuota>) {
        let namespace = change.file_in(&mut self.quotas.by_namespace, QuotaRoom::of);
        self.dirty_jobs.extend(self.quotas.users.take(&namespace));
        self.quotas.changed.insert(namespace);
    }
}
