//! Claims and volumes, as far as they decide where a pod can run.

use std::{collections::HashMap, sync::Arc};

use k8s_openapi::api::core::v1::{
    ObjectReference, PersistentVolume, PersistentVolumeClaim, PersistentVolumeClaimSpec, PersistentVolumeClaimStatus,
    VolumeNodeAffinity,
};
use serde::Deserialize;

use super::{object::Object, pod::Needs, selector::host_terms};
use crate::model::{
    constraints::{HostRule, HostTerm, RuleSource},
    names::{ClaimName, Namespace},
    selector::{Selector, Test},
    task::Shape,
    wait::Wait,
};

/// Labels by which volumes without a node affinity say where they are.
const PLACE_LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

#[derive(Default)]
pub struct Volumes {
    claims: HashMap<(Namespace, ClaimName), Claim>,
    /// For each volume, the hosts that can reach it.
    reach: HashMap<String, Option<Vec<HostTerm>>>,
}

struct Claim {
    bound_to: Option<String>,
    single_pod: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct VolumeSpec {
    node_affinity: Option<VolumeNodeAffinity>,
    claim_ref: Option<ObjectReference>,
}

impl Volumes {
    pub fn set_claim(&mut self, claim: &Object<PersistentVolumeClaim>) {
        if claim.metadata.deletion_timestamp.is_some() {
            return self.remove_claim(claim.namespace(), claim.name());
        }
        let spec: PersistentVolumeClaimSpec = claim.spec().unwrap_or_default();
        let status: PersistentVolumeClaimStatus = claim.status().unwrap_or_default();
        let facts = Claim {
            bound_to: spec.volume_name.filter(|_| status.phase.as_deref() == Some("Bound")),
            single_pod: spec.access_modes.iter().flatten().any(|mode| mode == "ReadWriteOncePod"),
        };
        self.claims.insert((claim.namespace(), claim.name().into()), facts);
    }

    pub fn remove_claim(&mut self, namespace: Namespace, name: &str) {
        self.claims.remove(&(namespace, name.into()));
    }

    /// Returns the claim that the volume belongs to.
    pub fn set_volume(&mut self, volume: &Object<PersistentVolume>) -> Option<(Namespace, ClaimName)> {
        let spec: VolumeSpec = volume.spec().unwrap_or_default();
        let by_affinity =
            spec.node_affinity.and_then(|affinity| affinity.required).map(|required| host_terms(&required));
        let place =
            |key: &str| Some((key.to_owned(), Test::In(volume.label(key)?.split("__").map(Into::into).collect())));
        let labels = Selector(PLACE_LABELS.into_iter().filter_map(place).collect());
        let by_labels = (!labels.0.is_empty()).then(|| vec![HostTerm { labels, name: Vec::new() }]);
        self.reach.insert(volume.name().into(), by_affinity.or(by_labels));
        let claim = spec.claim_ref?;
        Some((claim.namespace?.as_str().into(), claim.name?.as_str().into()))
    }

    pub fn remove_volume(&mut self, name: &str) {
        self.reach.remove(name);
    }

    /// A pod's shape with the places that its volumes allow, or why it cannot be placed at all.
    pub fn shape(&self, namespace: &Namespace, needs: &Needs) -> Result<Arc<Shape>, Wait> {
        if let Some(constraint) = needs.unsupported {
            return Err(Wait::Unsupported(constraint));
        }
        let mut shape = needs.shape.clone();
        for name in &needs.claims {
            let claim =
                self.claims.get(&(namespace.clone(), name.clone())).ok_or_else(|| Wait::ClaimMissing(name.clone()))?;
            if claim.single_pod {
                return Err(Wait::Unsupported("a ReadWriteOncePod claim"));
            }
            let reach = claim.bound_to.as_ref().and_then(|volume| self.reach.get(volume));
            if let Some(terms) = reach.ok_or_else(|| Wait::ClaimUnbound(name.clone()))? {
                let rule = HostRule { source: RuleSource::Volume(name.clone()), terms: terms.clone() };
                Arc::make_mut(&mut Arc::make_mut(&mut shape).constraints).required.push(rule);
            }
        }
        Ok(shape)
    }
}
