//! Claims and volumes: where they let a pod run, and what to write so that a claim binds on first use.
//!
//! A choice of volume or node is written on condition that the object is still the version that it was made from.
//! So the next version that the watch shows settles it: either that holds our write, or our write never lands.

mod facts;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use indexmap::IndexSet;
use k8s_openapi::api::{
    core::v1::{PersistentVolume, PersistentVolumeClaim},
    storage::v1::StorageClass,
};
use serde_json::{Value, json};

use self::facts::{Claim, Class, Reach, SELECTED_NODE, Volume};
use super::{object::Object, pod::Needs};
use crate::model::{
    constraints::{HostRule, HostTerm, RuleSource},
    host::Host,
    names::{ClaimName, HostName, Namespace},
    quantity::Quantity,
    selector::Test,
    task::{Shape, Uid},
    time::{Hms, Time},
    wait::Wait,
};

/// How long a pod keeps its room while one of its claims is being bound.
const PATIENCE: Duration = Duration::from_secs(120);
/// The pause after a provisioner has given up, or the API server has refused a choice.
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// How many failures to provision count against their hosts, and how much each weighs among a pod's preferences.
const FAILURES_KEPT: usize = 32;
const FAILURE_WEIGHT: i32 = 100;

pub type ClaimKey = (Namespace, ClaimName);

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// With the places that the pod's volumes allow.
    pub shape: Arc<Shape>,
    /// The pod may be booked, but not started.
    pub unbound: bool,
}

/// A write that has a claim bound.
#[derive(Debug, PartialEq)]
pub enum Patch {
    Volume { name: String, body: Value },
    Claim { body: Value },
}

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

enum Standing<'a> {
    Bound(&'a Volume),
    Binding(Reach),
    /// It waits for a pod to be placed.
    Open(&'a Class),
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

    /// Where a pod's volumes let it run, or why it cannot be placed at all. `pod` is its uid, if it exists.
    pub fn resolve(&self, namespace: &Namespace, needs: &Needs, pod: Option<Uid>, now: Time) -> Result<Resolved, Wait> {
        if let Some(constraint) = needs.unsupported {
            return Err(Wait::Unsupported(constraint));
        }
        let mut resolved = Resolved { shape: needs.shape.clone(), unbound: false };
        for name in &needs.claims {
            let key = (namespace.clone(), name.clone());
            let wait = |problem: String| Wait::Volume(format!("claim {name} {problem}").into());
            let (claim, progress) = self.claims.get(&key).ok_or_else(|| wait("does not exist".into()))?;
            if claim.storage.access_modes.iter().any(|mode| mode == "ReadWriteOncePod") {
                return Err(Wait::Unsupported("a ReadWriteOncePod claim"));
            }
            if needs.ephemeral_claims.contains(name) && claim.owning_pod != pod {
                return Err(wait("has the name of the pod's ephemeral volume, but was not made for this pod".into()));
            }
            let standing = self.standing(&key, claim, progress, now).map_err(wait)?;
            resolved.unbound |= !matches!(standing, Standing::Bound(_));
            let (reach, failures) = match standing {
                Standing::Bound(volume) => (volume.reach.clone(), None),
                Standing::Binding(reach) => (reach, None),
                Standing::Open(class) => {
                    (self.prospects(claim, progress, class).map_err(wait)?, Some(&progress.failures))
                }
            };
            if let Some(terms) = reach {
                let rule = HostRule { source: RuleSource::Volume(name.clone()), terms };
                Arc::make_mut(&mut Arc::make_mut(&mut resolved.shape).constraints).required.push(rule);
            }
            for host in failures.into_iter().flatten() {
                let elsewhere = (named(Test::NotIn(vec![host.to_string()])), FAILURE_WEIGHT);
                Arc::make_mut(&mut Arc::make_mut(&mut resolved.shape).constraints).preferred.push(elsewhere);
            }
        }
        Ok(resolved)
    }

    /// When time alone may next change how a claim is resolved.
    pub fn next_change(&self, claim: &ClaimKey, now: Time) -> Option<Time> {
        let (_, progress) = self.claims.get(claim)?;
        let times = [progress.since.map(|since| since + PATIENCE), progress.setback.as_ref().map(|(_, until)| *until)];
        times.into_iter().flatten().filter(|time| *time > now).min()
    }

    /// Chooses a volume, or else the host, for every open claim of a pod that is booked there, or for none of them.
    pub fn choose(&mut self, namespace: &Namespace, needs: &Needs, host: &Host, now: Time) -> Vec<ClaimKey> {
        let reaches = |reach: &Reach| reach.as_ref().is_none_or(|terms| terms.iter().any(|term| term.matches(host)));
        let mut open = Vec::new();
        for name in needs.claims.iter().collect::<BTreeSet<_>>() {
            let key = (namespace.clone(), name.clone());
            let Some((claim, progress)) = self.claims.get(&key) else { return Vec::new() };
            match self.standing(&key, claim, progress, now) {
                Ok(Standing::Open(class)) => open.push((key, claim, class)),
                Ok(Standing::Bound(volume)) if reaches(&volume.reach) => {}
                Ok(Standing::Binding(reach)) if reaches(&reach) => {}
                // The booking is out of date, and is about to be given up.
                _ => return Vec::new(),
            }
        }
        open.sort_by_key(|(_, claim, _)| claim.storage.size);
        let (mut choices, mut taken) = (Vec::new(), HashSet::new());
        for (key, claim, class) in open {
            let volume = self.candidates(claim).find(|(name, volume)| reaches(&volume.reach) && taken.insert(*name));
            match volume {
                Some((name, _)) => choices.push((key, Choice::Volume(name.clone()))),
                None if class.provisioner.is_some() && reaches(&class.reach) => {
                    choices.push((key, Choice::Node(host.name.clone())));
                }
                None => return self.rule_out(key, &host.name),
            }
        }
        let mut affected = Vec::new();
        for (key, choice) in choices {
            if let Choice::Volume(name) = &choice {
                self.promised.insert(name.clone(), key.clone());
                affected.extend(self.rivals_for(name));
            }
            if let Some((_, progress)) = self.claims.get_mut(&key) {
                (progress.choice, progress.since) = (Some(choice), Some(now));
            }
            affected.push(key);
        }
        affected
    }

    /// The write for a claim's choice, until the watch has settled it.
    pub fn patch(&self, key: &ClaimKey) -> Option<Patch> {
        let (claim, progress) = self.claims.get(key)?;
        let metadata = |version: u64, key: &str, value: &str| json!({"resourceVersion": version.to_string(), "annotations": {key: value}});
        Some(match progress.choice.as_ref()? {
            Choice::Node(node) => {
                Patch::Claim { body: json!({"metadata": metadata(claim.version, SELECTED_NODE, node.as_str())}) }
            }
            Choice::Volume(name) => {
                // With this annotation, Kubernetes frees the volume again if the claim gets another one.
                let metadata = metadata(self.volumes.get(name)?.version, "pv.kubernetes.io/bound-by-controller", "yes");
                let (namespace, claim_name) = key;
                let reference = json!({
                    "apiVersion": "v1",
                    "kind": "PersistentVolumeClaim",
                    "namespace": namespace,
                    "name": claim_name,
                    "uid": claim.uid,
                });
                Patch::Volume {
                    name: name.clone(),
                    body: json!({"metadata": metadata, "spec": {"claimRef": reference}}),
                }
            }
        })
    }

    /// The API server has refused the write for a claim's choice.
    pub fn refuse(&mut self, key: &ClaimKey, message: &str, now: Time) -> Vec<ClaimKey> {
        let Some((claim, mut progress)) = self.claims.remove(key) else { return Vec::new() };
        let rivals = self.withdraw(&mut progress);
        progress.setback = Some((format!("cannot be bound, as the API server refuses: {message}"), now + RETRY_AFTER));
        self.claims.insert(key.clone(), (claim, progress));
        rivals.into_iter().chain([key.clone()]).collect()
    }

    /// An error completes the sentence "The claim …".
    fn standing(&self, key: &ClaimKey, claim: &Claim, progress: &Progress, now: Time) -> Result<Standing<'_>, String> {
        if claim.deleted {
            return Err("is being deleted".into());
        }
        let (chosen_volume, chosen_node) = match &progress.choice {
            Some(Choice::Volume(name)) => (Some(name), None),
            Some(Choice::Node(node)) => (None, Some(node)),
            None => (None, None),
        };
        let awaits = |name: &&String| self.volumes.get(*name).is_some_and(|volume| volume.awaits(claim));
        let name = claim.volume.as_ref().or(chosen_volume).or_else(|| self.earmarked.get(key)?.iter().find(awaits));
        let node = claim.selected_node.as_ref().or(chosen_node);
        let at_node = node.map(|node| vec![named(Test::In(vec![node.to_string()]))]);
        let patient = progress.since.is_some_and(|since| now < since + PATIENCE);
        if let Some(name) = name {
            return match self.volumes.get(name) {
                Some(volume) if claim.bound => Ok(Standing::Bound(volume)),
                volume if patient => Ok(Standing::Binding(at_node.or_else(|| volume?.reach.clone()))),
                Some(_) => Err(format!("is not bound to its volume, {name}, yet")),
                None => Err(format!("names volume {name}, which does not exist")),
            };
        }
        let class = &claim.storage.class;
        match (self.classes.get(class), node) {
            (None, _) if class.is_empty() => Err("is not bound to a volume, and has no storage class".into()),
            (None, _) => Err(format!("is not bound to a volume, and its storage class, {class}, does not exist")),
            (Some(Class { binds_on_first_use: false, .. }), _) => {
                Err(format!("is not bound to a volume yet, though its storage class, {class}, binds at once"))
            }
            (Some(_), Some(_)) if patient => Ok(Standing::Binding(at_node)),
            (Some(_), Some(node)) => {
                Err(format!("has waited over {} for storage class {class} to provision it on {node}", Hms(PATIENCE)))
            }
            (Some(class), None) => match &progress.setback {
                Some((problem, until)) if now < *until => Err(problem.clone()),
                _ => Ok(Standing::Open(class)),
            },
        }
    }

    /// The hosts on which an open claim could have a volume.
    fn prospects(&self, claim: &Claim, progress: &Progress, class: &Class) -> Result<Reach, String> {
        let provisioned = class.provisioner.as_ref().map(|_| &class.reach);
        let mut reaches =
            provisioned.into_iter().chain(self.candidates(claim).map(|(_, volume)| &volume.reach)).peekable();
        if reaches.peek().is_none() {
            let asked = &claim.storage;
            return Err(format!(
                "({}, {}) matches no available volume of storage class {}, which has no provisioner",
                asked.size,
                asked.access_modes.join(", "),
                asked.class
            ));
        }
        let terms = reaches.try_fold(IndexSet::new(), |mut terms, reach| {
            terms.extend(reach.as_ref()?);
            Some(terms)
        });
        let terms: Reach = terms.map(|terms| terms.into_iter().cloned().collect());
        if progress.crowded.is_empty() {
            return Ok(terms);
        }
        let uncrowded = Test::NotIn(progress.crowded.iter().map(HostName::to_string).collect());
        let mut terms = terms.unwrap_or_else(|| vec![HostTerm::default()]);
        terms.iter_mut().for_each(|term| term.name.push(uncrowded.clone()));
        Ok(Some(terms))
    }

    /// The volumes that a claim could take, smallest first.
    fn candidates<'a>(&'a self, claim: &'a Claim) -> impl Iterator<Item = (&'a String, &'a Volume)> {
        let of_class = self.available.get(&claim.storage.class).into_iter();
        of_class
            .flat_map(|volumes| volumes.range((claim.storage.size, String::new())..))
            .filter_map(|(_, name)| self.volumes.get_key_value(name))
            .filter(|(name, volume)| !self.promised.contains_key(*name) && volume.suits(claim))
    }

    fn rule_out(&mut self, key: ClaimKey, host: &HostName) -> Vec<ClaimKey> {
        match self.claims.get_mut(&key) {
            Some((_, progress)) if !progress.crowded.contains(host) => {
                progress.crowded.push(host.clone());
                vec![key]
            }
            _ => Vec::new(),
        }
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

fn named(test: Test) -> HostTerm {
    HostTerm { name: vec![test], ..HostTerm::default() }
}
