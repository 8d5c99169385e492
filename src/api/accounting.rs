//! A job's accounting record, and what its status keeps until that has been logged.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::model::{
    launch::Usage,
    names::{ApplicationName, HostName, Namespace, ProjectName, QueueName, UserName},
    reason::{Phase, Reason},
    report::{Figures, figures},
    resources::Resources,
    task::{JobId, Uid},
};

/// An array may visit every host, and its status is written again and again.
const MOST_HOSTS: usize = 32;

/// It has no text that a user chose freely: a display name or a message may quote the command or its output.
#[derive(Serialize)]
#[serde(tag = "message", rename = "accounting", rename_all = "camelCase")]
pub struct Record {
    pub timestamp: jiff::Timestamp,
    pub level: &'static str,
    pub uid: Uid,
    pub sequence: u32,
    pub id: Option<JobId>,
    pub namespace: Namespace,
    pub name: String,
    pub user: UserName,
    pub project: ProjectName,
    pub queue: Option<QueueName>,
    pub application: Option<ApplicationName>,
    pub submit_time: Time,
    pub start_time: Option<Time>,
    pub end_time: Time,
    pub phase: Phase,
    pub reason: Reason,
    pub exit_code: Option<i32>,
    pub deleted: bool,
    pub elements: BTreeMap<Reason, u32>,
    pub licences: BTreeMap<String, u32>,
    #[serde(flatten)]
    pub used: Use,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AccountingStatus {
    /// How many records of it have been logged before it was last requeued.
    #[serde(skip_serializing_if = "is_default")]
    pub sequence: u32,
    /// It has ended, and its record waits for its pods to stop.
    #[serde(skip_serializing_if = "is_default")]
    pub due: bool,
    /// The elements that have ended, but whose pods are not counted yet. It is 0 for a job that is no array.
    #[serde(skip_serializing_if = "is_default")]
    pub stopping: String,
    /// What its pods that have stopped add up to.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Use,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Use {
    /// What the pods of one element request together, in CPUs, bytes and counts.
    #[schemars(with = "BTreeMap<String, f64>")]
    pub requests: Figures,
    /// Where they ran: the first 32 hosts.
    #[schemars(with = "Vec<String>")]
    pub hosts: BTreeSet<HostName>,
    /// Whether there were others.
    pub more_hosts: bool,
    /// How many pods ran.
    pub pods: u32,
    /// For how long, added up.
    pub pod_seconds: f64,
    /// Each pod's requests times its seconds, added up.
    #[schemars(with = "BTreeMap<String, f64>")]
    pub request_seconds: Figures,
    /// How many of the pods reported their CPU time and memory.
    pub measured_pods: u32,
    /// Their CPU time, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_millis: Option<i64>,
    /// The most memory that any of them had resident, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory: Option<i64>,
}

impl Use {
    pub fn add_pod(&mut self, host: &HostName, requests: &Resources, lasted: Duration) {
        if self.hosts.len() < MOST_HOSTS {
            self.hosts.insert(host.clone());
        }
        self.more_hosts |= !self.hosts.contains(host);
        self.pods = self.pods.saturating_add(1);
        self.pod_seconds += lasted.as_secs_f64();
        for (resource, amount) in figures(requests.iter()) {
            *self.request_seconds.entry(resource).or_default() += amount * lasted.as_secs_f64();
        }
    }

    /// The figures come from inside a user's pod, so they may be anything.
    pub fn add_measurement(&mut self, Usage { cpu_millis, peak_memory, .. }: Usage) {
        self.measured_pods = self.measured_pods.saturating_add(1);
        self.cpu_millis = Some(self.cpu_millis.unwrap_or(0).saturating_add(cpu_millis.max(0)));
        self.peak_memory = Some(self.peak_memory.unwrap_or(0).max(peak_memory));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::resources::Resource;

    #[test]
    fn the_largest_array_adds_up_in_a_small_record() {
        let (mut used, half_a_cpu) = (Use::default(), Resources::from_iter([(Resource::Cpu, 500)]));
        for element in 0..100_000 {
            used.add_pod(&format!("host-{}", element % 5000).as_str().into(), &half_a_cpu, Duration::from_secs(60));
            used.add_measurement(Usage { cpu_millis: 7, peak_memory: element, wall_millis: None });
        }
        assert_eq!((used.pods, used.pod_seconds, used.request_seconds[&Resource::Cpu]), (100_000, 6e6, 3e6));
        assert_eq!((used.cpu_millis, used.peak_memory), (Some(700_000), Some(99_999)));
        assert_eq!((used.hosts.len(), used.more_hosts), (MOST_HOSTS, true));
    }

    #[test]
    fn a_pods_absurd_report_neither_overflows_nor_takes_away() {
        let mut used = Use::default();
        for figure in [i64::MAX, i64::MAX, i64::MIN] {
            used.add_measurement(Usage { cpu_millis: figure, peak_memory: figure, wall_millis: None });
        }
        assert_eq!((used.cpu_millis, used.peak_memory), (Some(i64::MAX), Some(i64::MAX)));
    }
}
