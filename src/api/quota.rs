//! ResourceQuotas, as far as they tell whether a whole gang can be created.

use k8s_openapi::api::core::v1::{ResourceQuota, ResourceQuotaSpec};
use serde::Deserialize;

use super::{object::Object, scalars::Quantities};
use crate::model::resources::{Amount, Resource, Resources};

/// What a quota has left of each thing that pods request, under the quota's name for it.
#[derive(Debug, Default, PartialEq)]
pub struct QuotaRoom(Vec<(String, Resource, Amount)>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    hard: Quantities,
    used: Quantities,
}

impl QuotaRoom {
    /// A quota with scopes may not apply to a pod, so it is left to the API server.
    pub fn of(quota: &Object<ResourceQuota>) -> Self {
        let (spec, status): (ResourceQuotaSpec, Status) =
            (quota.spec().unwrap_or_default(), quota.status().unwrap_or_default());
        let unscoped = spec.scopes.is_none() && spec.scope_selector.is_none();
        let room = status.hard.iter().filter(|_| unscoped).map(|(name, hard)| {
            // A pod's limit is never below its request.
            let resource = Resource::from(
                ["requests.", "limits.", "count/"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name),
            );
            let left = resource.amount(hard.0) - status.used.get(name).map_or(0, |used| resource.amount(used.0));
            (name.clone(), resource, left)
        });
        Self(room.collect())
    }

    /// The first of the quota's limits that so many pods would exceed.
    pub fn exceeded_by(&self, requests: &Resources, pods: u32) -> Option<&str> {
        let exceeds =
            |resource: &Resource, left: Amount| requests.get(resource).saturating_mul(pods.into()) > left.max(0);
        self.0.iter().find(|(_, resource, left)| exceeds(resource, *left)).map(|(name, ..)| name.as_str())
    }
}
