//! Whether the admission policies are in force.

use std::collections::HashSet;

use k8s_openapi::api::admissionregistration::v1::{ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding};

use super::Controller;
use crate::{
    api::policies::{REQUIRED, enforces},
    model::wait::Wait,
    operator::watch::Change,
};

#[derive(Default)]
pub struct Policies {
    present: HashSet<String>,
    enforced: HashSet<String>,
    missing: Option<&'static str>,
}

impl Policies {
    pub fn check(&self) -> Result<(), Wait> {
        self.missing.map_or(Ok(()), |name| Err(Wait::PolicyMissing(name)))
    }
}

impl Controller {
    pub(super) fn on_policy(&mut self, change: Change<ValidatingAdmissionPolicy>) {
        match change {
            Change::Applied(policy) => self.policies.present.insert(policy.name().into()),
            Change::Deleted { name, .. } => self.policies.present.remove(&name),
        };
        self.check_policies();
    }

    pub(super) fn on_policy_binding(&mut self, change: Change<ValidatingAdmissionPolicyBinding>) {
        match change {
            Change::Applied(binding) if enforces(&binding) => self.policies.enforced.insert(binding.name().into()),
            Change::Applied(binding) => self.policies.enforced.remove(binding.name()),
            Change::Deleted { name, .. } => self.policies.enforced.remove(&name),
        };
        self.check_policies();
    }

    pub(super) fn check_policies(&mut self) {
        let Policies { present, enforced, missing: known } = &self.policies;
        let missing = REQUIRED.into_iter().find(|name| !present.contains(*name) || !enforced.contains(*name));
        if self.unsynced_watches > 0 || missing == *known {
            return;
        }
        match missing {
            Some(policy) => tracing::error!(
                policy,
                "an admission policy is not in force, so nothing will start; apply crds/policies.yaml"
            ),
            None => tracing::info!("the admission policies are in force"),
        }
        self.policies.missing = missing;
        self.reconsider_waiting(|_| true);
    }
}
