//! Live answers about hosts, queues and waiting tasks, computed when someone asks.

use std::{collections::BTreeMap, fmt, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    host::HostState,
    load::{Breach, Load, Thresholds},
    names::{GroupName, HostName, ProjectName, QueueName, UserName},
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

/// A waiting task's reason, and the live detail behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub reason: Reason,
    pub message: String,
    pub detail: Detail,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    /// Every limit that the task would overrun now.
    pub limits: Vec<Overrun>,
    /// What keeps it off each of its queue's hosts, commonest cause first.
    pub causes: Vec<HostCause>,
    pub remedy: String,
    pub position: Option<Position>,
    pub start: Start,
    /// The accounts that decide its turn, from the top of the share tree down.
    pub shares: Vec<ShareReport>,
    /// The absolute priority, if its queue goes by that.
    pub score: Option<f64>,
    /// Who holds the licences that it needs.
    pub tokens: Vec<TokenReport>,
    /// The room that is held for it, or held against it.
    pub reservations: Vec<ReservationReport>,
}

/// Among the jobs that wait for room in its queue, as they would be ordered now. Each element of an array counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub place: u64,
    pub of: u64,
}

/// When a job would start if no other came, and each ran for as long as it states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Start {
    At(Timestamp),
    Unknown(Unforeseeable),
}

impl Default for Start {
    fn default() -> Self {
        Self::Unknown(Unforeseeable::OtherCause)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
pub enum Unforeseeable {
    #[error("work that has no run limit or estimate may have to end first")]
    OpenEndedWork,
    #[error("it does not wait for running work to end")]
    OtherCause,
    #[error("too much waits to work it out in the time allowed (see --patient)")]
    TooFar,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShareReport {
    pub account: UserName,
    pub shares: u32,
    pub priority: f64,
    pub slots: f64,
    pub cpu_hours: f64,
    pub gpu_hours: f64,
    pub run_hours: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenReport {
    pub licence: Resource,
    pub project: ProjectName,
    pub held: Amount,
    /// Its part of the tokens, among the projects that hold or want some.
    pub entitled: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReservationReport {
    /// Whether it is the job's own.
    pub own: bool,
    pub queue: QueueName,
    /// `None` if what it waits for has no known end.
    pub start: Option<Timestamp>,
    pub hosts: Vec<HostName>,
}

impl From<&Wait> for Explanation {
    fn from(wait: &Wait) -> Self {
        let detail = Detail { remedy: wait.remedy(), ..Detail::default() };
        Self { reason: wait.reason(), message: wait.to_string(), detail }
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
    /// Whether those hosts could take it if they were idle.
    pub candidate: bool,
    pub hosts: Vec<HostFigure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostFigure {
    pub name: HostName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub figure: Option<String>,
}

impl fmt::Display for HostFigure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)?;
        self.figure.iter().try_for_each(|figure| write!(f, " ({figure})"))
    }
}
