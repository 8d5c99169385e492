//! A BatchJob's status. It is also all that a new leader knows of the job, besides its pods.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::{
    accounting::AccountingStatus,
    object::{stored_time, time},
};
use crate::model::{
    chunk::ChunkNumber,
    names::{HostName, QueueName},
    pending::PendingClock,
    reason::{Phase, Reason},
    task::{JobId, Part},
};

/// Where the job stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct BatchJobStatus {
    /// The job's number. It is cluster-wide, and never reused.
    #[schemars(with = "Option<i64>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<JobId>,
    /// Pending, Held, Running, Suspended, Done or Exited.
    #[schemars(with = "Option<String>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// A stable code for why it waits, or why it ended. `sluice why` gives the live detail.
    #[schemars(with = "Option<String>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The reason in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The first exit code other than 0 among its containers, or 0. With a master, the master's; for an array, that of
    /// its commonest failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The queue that accepted it.
    #[schemars(with = "Option<String>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<QueueName>,
    /// Its working directory is on none of its profile's mounts, so it runs in a scratch directory.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub scratch: bool,
    /// When its first container started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<Time>,
    /// When it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_time: Option<Time>,
    /// Its wait before it started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<PendingRecord>,
    /// The pods of its present attempt. An array lists none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pods: Vec<PodRecord>,
    /// How often its pods have been given up. A pod of an earlier attempt is deleted.
    #[serde(skip_serializing_if = "is_zero")]
    pub attempt: u32,
    /// How many of those times count against maxRetries.
    #[serde(skip_serializing_if = "is_zero")]
    pub retries: u32,
    /// The state of each element of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array: Option<ArrayStatus>,
    /// Why no more of its pods are started until it is edited or resumed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<String>,
    /// The conditions of dependsOn that are met for good, whatever becomes of the jobs that they name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies_met: Vec<MetCondition>,
    /// The serial of the last action that has been carried out.
    #[serde(skip_serializing_if = "is_zero")]
    pub last_action: u32,
    /// What is kept for its accounting record, until that has been logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accounting: Option<AccountingStatus>,
    /// Complete or Failed, once it has ended; PendingLimitExceeded and EligiblePendingLimitExceeded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation of the spec that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingRecord {
    /// When it was created, or last requeued.
    pub since: Time,
    /// When it started or ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// Time in which even an empty cluster would not have started it, not counting that from ineligibleSince on.
    pub ineligible_seconds: u64,
    /// Set while that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible_since: Option<Time>,
}

impl PendingRecord {
    pub fn new(clock: PendingClock) -> Self {
        Self {
            since: stored_time(clock.since),
            until: clock.until.map(stored_time),
            ineligible_seconds: clock.ineligible.as_secs(),
            ineligible_since: clock.ineligible_since.map(stored_time),
        }
    }

    pub fn to_model(&self) -> PendingClock {
        PendingClock {
            since: time(&self.since),
            until: self.until.as_ref().map(time),
            ineligible: Duration::from_secs(self.ineligible_seconds),
            ineligible_since: self.ineligible_since.as_ref().map(time),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodRecord {
    /// The pod's name.
    pub name: String,
    /// master, or its rank.
    #[schemars(with = "String")]
    pub task: Part,
    /// The node that it is bound to.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<HostName>,
    /// Whether any of its containers has started.
    #[serde(default)]
    pub started: bool,
    /// Why it ended.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Its exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The CPU time that its command took, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_millis: Option<i64>,
    /// The most memory that its command had resident, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory: Option<i64>,
}

/// Lists of elements are written as in spec.array.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ArrayStatus {
    /// How many elements it has.
    pub size: u32,
    /// How many have not started.
    pub pending: u32,
    /// How many run.
    pub running: u32,
    /// How many are frozen.
    pub suspended: u32,
    /// How many have completed.
    pub done: u32,
    /// How many have ended in any other way.
    pub exited: u32,
    /// The elements that have pods of their own on hosts.
    pub placed: String,
    /// The elements that have ended, by how they ended.
    pub results: Vec<ElementResults>,
    /// The elements that have been requeued and have not ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<ElementAttempts>,
    /// With reusePods, the elements that each pod runs in turn. One of them counts as running, and the rest as pending.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chunks: Vec<ChunkRecord>,
    /// The number of its next chunk.
    #[schemars(with = "Option<u32>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_chunk: Option<ChunkNumber>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChunkRecord {
    /// Its pod's name ends in this.
    #[schemars(with = "u32")]
    pub number: ChunkNumber,
    /// Their indices.
    pub elements: String,
    /// Those of them that have been killed or requeued.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub withdrawn: String,
    /// Whether its pod is known to have been made.
    #[serde(default)]
    pub placed: bool,
    /// How many elements came before these in its pod, and have been accounted for.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub passed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ElementResults {
    /// Why they ended.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// Their exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// Their indices.
    pub elements: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ElementAttempts {
    /// How often their pods have been given up.
    pub attempt: u32,
    /// How many of those times count against maxRetries.
    pub retries: u32,
    /// Their indices.
    pub elements: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MetCondition {
    /// As in dependsOn, without spaces.
    pub condition: String,
    /// The elements of this job that it is met for. Default: all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// What holds.
    #[schemars(with = "String")]
    #[serde(rename = "type")]
    pub kind: ConditionKind,
    /// True.
    pub status: String,
    /// The job's reason at the time.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// When the condition came to hold.
    pub last_transition_time: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize)]
pub enum ConditionKind {
    Complete,
    Failed,
    PendingLimitExceeded,
    EligiblePendingLimitExceeded,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
