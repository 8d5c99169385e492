//! Disruption budgets, and the mark on a pod that is evicted for another job.

use k8s_openapi::api::policy::v1::{PodDisruptionBudget, PodDisruptionBudgetSpec};
use serde::{Deserialize, Serialize};

use super::{object::Object, selector::label_selector};
use crate::model::{task::RequestId, tenure::Budget};

/// It travels on the pod, so that a new leader knows why the pod went, and for whom its room is held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preempted {
    pub by: RequestId,
    pub why: String,
}

/// `None` if it selects no pod.
pub fn budget(budget: &Object<PodDisruptionBudget>) -> Option<Budget> {
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "camelCase", default)]
    struct Status {
        disruptions_allowed: u32,
        observed_generation: Option<i64>,
    }
    let selector = label_selector(&budget.spec::<PodDisruptionBudgetSpec>().ok()?.selector?).ok()?;
    let status: Status = budget.status().unwrap_or_default();
    let is_current = status.observed_generation == budget.metadata.generation;
    Some(Budget {
        namespace: budget.namespace(),
        selector,
        allowed: if is_current { status.disruptions_allowed } else { 0 },
    })
}
