//! Whether the admission policies are in force.

use std::collections::HashSet;

use k8s_openapi::api::admissionregistration::v1::{ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding};

use super::Controller;
use crate::{
    api::admission_policies::{REQUIRED, enforces},
    model::wait::Wait,
    operator::watch::Change,
};

#[derive(Default)]
pub struct AdmissionPolicies {
    present: HashSet<String>,
    enforced: HashSet<String>,
    missing: Option<&'static str>,
}

impl AdmissionPolicies {
    pub fn check(&self) -> Result<(), Wait> {
        self.missing.map_or(Ok(()), |name| Err(Wait::PolicyMissing(name)))
    }
}

impl Controller {
    pub(super) fn on_admission_policy(&mut self, change: Change<ValidatingAdmissionPolicy>) {
        match change {
            Change::Applied(policy) => self.admission_policies.present.insert(policy.name().into()),
            Change::Deleted { name, .. } => self.admission_policies.present.remove(&name),
        };
        self.check_admission_policies();
    }

    pub(super) fn on_admission_binding(&mut self, change: Change<ValidatingAdmissionPolicyBinding>) {
        match change {
            Change::Applied(binding) if enforces(&binding) => {
                self.admission_policies.enforced.insert(binding.name().into())
            }
            Change::Applied(binding) => self.admission_policies.enforced.remove(binding.name()),
            Change::Deleted { name, .. } => self.admission_policies.enforced.remove(&name),
        };
        self.check_admission_policies();
    }

    pub(super) fn check_admission_policies(&mut self) {
        let AdmissionPolicies { present, enforced, missing: known } = &self.admission_policies;
        let missing = REQUIRED.into_iter().find(|name| !present.contains(*name) || !enforced.contains(*name));
        if self.unsynced_watches > 0 || missing == *known {
            return;
        }
        match missing {
            Some(policy) => tracing::error!(
                policy,
                "an admission policy is not in force, so nothing will start; apply crds/admission.yaml"
            ),
            None => tracing::info!("the admission policies are in force"),
        }
        self.admission_policies.missing = missing;
        self.reconsider_waiting(|_| true);
    }
}
