//! Live answers about hosts, queues and waiting tasks, computed when someone asks.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    host::HostState,
    load::{Breach, Load, Thresholds},
    names::{GroupName, HostName},
    reason::Reason,
    resources::{Amount, Resource},
    wait::Wait,
};

/// Amounts in base units: CPUs, bytes and counts.
pub type Figures = BTreeMap<Resource, f64>;

pub fn figures(amounts: impl IntoIterator<Item = (Resource, Amount)>) -> Figures {
    let in_base_units = |(resource, amount): (Resource, Amount)| (resource.clone(), resource.quantity(amount).to_f64());
    amounts.into_iter().map(in_base_units).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HostReport {
    pub name: HostName,
    pub state: HostState,
    /// Why it was closed to batch work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<Arc<str>>,
    pub groups: Vec<GroupName>,
    pub tainted: bool,
    /// Pods that Sluice placed. `used` counts every scheduler's.
    pub tasks: u32,
    pub allocatable: Figures,
    pub used: Figures,
    /// Empty when there is no fresh sample.
    pub load: Load,
    pub load_age_seconds: Option<f64>,
    pub thresholds: Thresholds,
    /// The reading that closed the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<Breach>,
    /// How far the host's clock is ahead of the cluster's.
    pub clock_skew_seconds: Option<f64>,
}

/// The live detail behind a waiting task's reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub reason: Reason,
    pub message: String,
    /// Every limit that the task would overrun now.
    pub limits: Vec<Overrun>,
    /// What keeps it off each of its queue's hosts, commonest cause first.
    pub causes: Vec<HostCause>,
    pub remedy: String,
}

impl From<&Wait> for Explanation {
    fn from(wait: &Wait) -> Self {
        let (limits, causes) = Default::default();
        Self { reason: wait.reason(), message: wait.to_string(), limits, causes, remedy: wait.remedy() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overrun {
    pub limit: String,
    pub resource: Resource,
    pub used: String,
    pub asked: String,
    pub max: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostCause {
    /// Completes the sentence "The host …".
    pub cause: String,
    pub hosts: Vec<HostFigure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostFigure {
    pub name: HostName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub figure: Option<String>,
}
