//! Choosing a volume or a node for a claim that binds on first use, and what to write for it.
//!
//! A choice of volume or node is written on condition that the object is still the version that it was made from.
//! So the next version that the watch shows settles it: either that holds our write, or our write never lands.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use super::{Choice, RETRY_AFTER, Volumes, standing::Standing};
use crate::{
    api::{
        pod::Needs,
        volume::{ClaimKey, Reach, SELECTED_NODE},
    },
    model::{
        host::Host,
        names::{HostName, Namespace},
        time::Time,
    },
};

/// A write that has a claim bound.
#[derive(Debug, PartialEq)]
pub enum Patch {
    Volume { name: String, body: Value },
    Claim { body: Value },
}

impl Volumes {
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

    fn rule_out(&mut self, key: ClaimKey, host: &HostName) -> Vec<ClaimKey> {
        match self.claims.get_mut(&key) {
            Some((_, progress)) if !progress.crowded.contains(host) => {
                progress.crowded.push(host.clone());
                vec![key]
            }
            _ => Vec::new(),
        }
    }
}
