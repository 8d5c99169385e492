//! The BatchJob resource.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{scalars::Span, template::Template};
use crate::model::{
    names::{HostName, QueueName},
    reason::{Phase, Reason},
    task::{JobId, Part},
};

/// What to run, and in which queue. It can be changed only while the job is Held.
#[derive(Clone, Debug, Serialize, Deserialize, CustomResource, KubeSchema)]
#[kube(group = "sluice.dev", version = "v1alpha1", kind = "BatchJob", status = "BatchJobStatus", namespaced)]
#[kube(doc = "A BatchJob waits in a queue, runs once, and keeps its result.", shortname = "bj", category = "sluice")]
#[kube(selectable = ".status.id", selectable = ".status.queue", selectable = ".status.phase")]
#[kube(printcolumn(name = "ID", type_ = "integer", json_path = ".status.id"))]
#[kube(printcolumn(name = "Queue", type_ = "string", json_path = ".status.queue"))]
#[kube(printcolumn(name = "Phase", type_ = "string", json_path = ".status.phase"))]
#[kube(printcolumn(name = "Reason", type_ = "string", json_path = ".status.reason"))]
#[kube(printcolumn(name = "Exit", type_ = "integer", json_path = ".status.exitCode"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[kube(printcolumn(name = "User", type_ = "string", json_path = ".spec.user", priority = 1))]
#[kube(printcolumn(name = "Host", type_ = "string", json_path = ".status.pods[0].host", priority = 1))]
#[kube(printcolumn(name = "Message", type_ = "string", json_path = ".status.message", priority = 1))]
#[serde(rename_all = "camelCase")]
pub struct BatchJobSpec {
    /// The queue to wait in. Default: the default queue.
    #[schemars(with = "Option<String>", length(max = 63), pattern(r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"))]
    pub queue: Option<QueueName>,
    /// Within a queue, jobs with a larger priority go first. Default: 50.
    pub priority: Option<i32>,
    /// The job's owner, who must be the one creating it. Only the owner and administrators may then change or delete it.
    #[schemars(length(min = 1, max = 253))]
    pub user: Option<String>,
    /// The pod to run; with a master, its worker. restartPolicy defaults to Never. See `kubectl explain pod.spec`.
    pub template: Option<Template>,
    /// An application master. It starts first, counts against the AM caps, and the job ends with it.
    pub master: Option<Master>,
    /// How long the job may run, such as 90m or 2h. Default: the queue's.
    pub run_limit: Option<Span>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Master {
    /// The master's pod. See `kubectl explain pod.spec`.
    pub template: Template,
}

impl BatchJobSpec {
    pub fn template(&self, part: Part) -> Option<&Template> {
        match part {
            Part::Master => self.master.as_ref().map(|master| &master.template),
            Part::Main => self.template.as_ref(),
        }
    }
}

/// Where the job stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BatchJobStatus {
    /// The job's number. It is cluster-wide, and never reused.
    #[schemars(with = "Option<i64>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<JobId>,
    /// Pending, Held, Running, Done or Exited.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// A stable code for why it waits, or why it ended. `sluice why` gives the live detail.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The reason in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The first exit code other than 0 among its containers, or 0. With a master, the master's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The queue that accepted it.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<QueueName>,
    /// When its first container started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<Time>,
    /// When it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_time: Option<Time>,
    /// The pods that it has been given. None of them is ever created again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pods: Vec<PodRecord>,
    /// Complete or Failed, once it has ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation of the spec that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodRecord {
    /// The pod's name.
    pub name: String,
    /// master, or main.
    #[schemars(with = "String")]
    pub role: Part,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// Complete or Failed.
    #[serde(rename = "type")]
    pub kind: String,
    /// True.
    pub status: String,
    /// As in the job's status.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// When the condition came to hold.
    pub last_transition_time: Time,
}
