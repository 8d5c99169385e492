//! Claims, volumes and storage classes as the watches show them, and the choices that they do not show yet.

mod choice;
mod standing;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    time::Duration,
};

use k8s_openapi::api::{
    core::v1::{PersistentVolume, PersistentVolumeClaim},
    storage::v1::StorageClass,
};

pub use self::{choice::Patch, standing::Resolved};
use crate::{
    api::{
        object::Object,
        volume::{Claim, ClaimKey, Class, Volume},
    },
    model::{
        names::{HostName, Namespace},
        quantity::Quantity,
        time::Time,
    },
};

/// The pause after a provisioner has given up, or the API server has refused a choice.
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// How many failures to provision count against their hosts.
const FAILURES_KEPT: usize = 32;

#[derive(Default)]
pub struct Volumes {
    claims: HashMap<ClaimKey, (Claim, Progress)>,
    /// By class, the claims that name no volume yet.
    seeking: HashMap<String, HashSet<ClaimKey>>,
    volumes: HashMap<String, Volume>,
    /// By class, the volumes that any claim may take, smallest first.
    available: HashMap<String, BTreeSet<(Quantity, String)>>,
    /// Available volumes that are chosen for a claim.
    promised: HashMap<String, ClaimKey>,
    /// The volumes whose `claimRef` names a claim.
    earmarked: HashMap<ClaimKey, BTreeSet<String>>,
    classes: HashMap<String, Class>,
}

/// What we know of a claim that the API server does not show.
#[derive(Default)]
struct Progress {
    choice: Option<Choice>,
    /// When its volume or node was chosen.
    since: Option<Time>,
    /// Why nothing is chosen for it until the given time.
    setback: Option<(String, Time)>,
    /// Where provisioning failed.
    failures: VecDeque<HostName>,
    /// Hosts whose suitable volumes are too few for it and the other claims of its pod.
    crowded: Vec<HostName>,
}

enum Choice {
    Volume(String),
    Node(HostName),
}

/// The methods that return claims return those whose pods must be looked at again.
impl Volumes {
    pub fn set_claim(&mut self, claim: &Object<PersistentVolumeClaim>, now: Time) -> Vec<ClaimKey> {
        let (key, claim) = ((claim.namespace(), claim.name().into()), Claim::new(claim));
        let mut affected = vec![key.clone()];
        let (old, mut progress) = self.take_claim(&key).map_or_else(Default::default, |(old, kept)| (Some(old), kept));
        match &progress.choice {
            Some(Choice::Node(_)) if old.as_ref().is_some_and(|old| old.version != claim.version) => {
                progress.choice = None;
            }
            Some(Choice::Volume(chosen)) if claim.volume.as_ref().is_some_and(|volume| volume != chosen) => {
                affected.extend(self.withdraw(&mut progress));
            }
            _ => {}
        }
        match (old.and_then(|old| old.selected_node), &claim.selected_node) {
            (before, Some(node)) if before.as_ref() != Some(node) => progress.since = Some(now),
            (Some(node), None) => {
                progress.setback = Some((format!("could not be provisioned on {node}"), now + RETRY_AFTER));
                progress.failures.truncate(FAILURES_KEPT - 1);
                progress.failures.push_front(node);
            }
            _ => {}
        }
        if claim.volume.is_none() {
            self.seeking.entry(claim.storage.class.clone()).or_default().insert(key.clone());
        }
        self.claims.insert(key, (claim, progress));
        affected
    }

    pub fn remove_claim(&mut self, namespace: Namespace, name: &str) -> Vec<ClaimKey> {
        let key = (namespace, name.into());
        let rivals = self.take_claim(&key).map(|(_, mut progress)| self.withdraw(&mut progress));
        rivals.into_iter().flatten().chain([key]).collect()
    }

    pub fn set_volume(&mut self, object: &Object<PersistentVolume>) -> Vec<ClaimKey> {
        let (name, volume) = (object.name(), Volume::new(object));
        if self.volumes.get(name).is_some_and(|known| known.version == volume.version) {
            return Vec::new();
        }
        let mut affected = self.remove_volume(name);
        if volume.available {
            let class = &volume.storage.class;
            self.available.entry(class.clone()).or_default().insert((volume.storage.size, name.into()));
            affected.extend(self.supply_changed(class));
        }
        if let Some((claim, _)) = &volume.claim {
            self.earmarked.entry(claim.clone()).or_default().insert(name.into());
            affected.push(claim.clone());
        }
        self.volumes.insert(name.into(), volume);
        affected
    }

    pub fn remove_volume(&mut self, name: &str) -> Vec<ClaimKey> {
        let Some(volume) = self.volumes.remove(name) else { return Vec::new() };
        let mut affected = Vec::new();
        if let Some(claim) = self.promised.remove(name) {
            self.claims.entry(claim.clone()).and_modify(|(_, progress)| progress.choice = None);
            affected.push(claim);
        }
        let class = &volume.storage.class;
        if self.available.get_mut(class).is_some_and(|names| names.remove(&(volume.storage.size, name.into()))) {
            affected.extend(self.supply_changed(class));
        }
        if let Some((claim, _)) = volume.claim {
            if self.earmarked.get_mut(&claim).is_some_and(|names| names.remove(name) && names.is_empty()) {
                self.earmarked.remove(&claim);
            }
            affected.push(claim);
        }
        affected
    }

    pub fn set_class(&mut self, class: &Object<StorageClass>) -> Vec<ClaimKey> {
        self.classes.insert(class.name().into(), Class::new(class));
        self.supply_changed(class.name())
    }

    pub fn remove_class(&mut self, name: &str) -> Vec<ClaimKey> {
        self.classes.remove(name);
        self.supply_changed(name)
    }

    fn take_claim(&mut self, key: &ClaimKey) -> Option<(Claim, Progress)> {
        let (claim, progress) = self.claims.remove(key)?;
        if self.seeking.get_mut(&claim.storage.class).is_some_and(|claims| claims.remove(key) && claims.is_empty()) {
            self.seeking.remove(&claim.storage.class);
        }
        Some((claim, progress))
    }

    fn withdraw(&mut self, progress: &mut Progress) -> Vec<ClaimKey> {
        let Some(Choice::Volume(name)) = progress.choice.take() else { return Vec::new() };
        self.promised.remove(&name);
        self.rivals_for(&name)
    }

    fn rivals_for(&mut self, volume: &str) -> Vec<ClaimKey> {
        let class = self.volumes.get(volume).map(|volume| volume.storage.class.clone());
        class.map(|class| self.supply_changed(&class)).unwrap_or_default()
    }

    fn supply_changed(&mut self, class: &str) -> Vec<ClaimKey> {
        let claims: Vec<_> = self.seeking.get(class).into_iter().flatten().cloned().collect();
        for claim in &claims {
            if let Some((_, progress)) = self.claims.get_mut(claim) {
                progress.crowded.clear();
            }
        }
        claims
    }
}
