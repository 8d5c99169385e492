//! The BatchJob resource.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    command::CommandSpec,
    job_policy::JobPolicy,
    job_status::BatchJobStatus,
    scalars::{Span, Tokens},
    template::Template,
};
use crate::model::{names::QueueName, task::Part};

pub const MOST_TASKS: u32 = 1000;

/// What to run, and in which queue. Its shape is fixed, and its templates can be changed only while it is Held.
#[derive(Clone, Debug, Default, Serialize, Deserialize, CustomResource, KubeSchema)]
#[kube(group = "sluice.dev", version = "v1alpha1", kind = "BatchJob", status = "BatchJobStatus", namespaced)]
#[kube(doc = "A BatchJob waits in a queue, runs once, and keeps its result.", shortname = "bj", category = "sluice")]
#[kube(
    selectable = ".status.id",
    selectable = ".status.queue",
    selectable = ".status.phase",
    selectable = ".spec.user"
)]
#[kube(printcolumn(name = "ID", type_ = "integer", json_path = ".status.id"))]
#[kube(printcolumn(name = "Queue", type_ = "string", json_path = ".status.queue"))]
#[kube(printcolumn(name = "Phase", type_ = "string", json_path = ".status.phase"))]
#[kube(printcolumn(name = "Reason", type_ = "string", json_path = ".status.reason"))]
#[kube(printcolumn(name = "Exit", type_ = "integer", json_path = ".status.exitCode"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[kube(printcolumn(name = "Elements", type_ = "integer", json_path = ".status.array.size", priority = 1))]
#[kube(printcolumn(name = "Done", type_ = "integer", json_path = ".status.array.done", priority = 1))]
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
    /// What the job is accounted to, for limits and the sharing of licences. Default: default.
    #[schemars(length(min = 1, max = 63))]
    pub project: Option<String>,
    /// How many tokens of each of the Policy's licences it holds while it runs. Each element of an array holds its own.
    #[schemars(extend("maxProperties" = 100))]
    pub licences: Option<BTreeMap<String, Tokens>>,
    /// The pod to run; with a master, its worker. restartPolicy defaults to Never. See `kubectl explain pod.spec`.
    pub template: Option<Template>,
    /// An application master. It starts first, counts against the AM caps, and the job ends with it.
    pub master: Option<Master>,
    /// How long the job may run, such as 90m or 2h. Default: the queue's.
    pub run_limit: Option<Span>,
    /// How long it is likely to run. This ends nothing: it lets the job start in a gap, and others plan around it.
    /// Default: the queue's.
    pub estimated_run_time: Option<Span>,
    /// How many pods of the template start together, or not at all. With a master, how many workers follow it as room
    /// allows. Default: 1.
    #[schemars(range(min = 1, max = MOST_TASKS))]
    pub tasks: Option<u32>,
    /// Puts exactly so many of its tasks on each host, but for the last.
    #[schemars(range(min = 1, max = MOST_TASKS))]
    pub tasks_per_host: Option<u32>,
    /// Puts all its tasks on one host.
    pub single_host: Option<bool>,
    /// It shares its hosts with no other batch work.
    pub exclusive: Option<bool>,
    /// Runs the job once for each index, with at most so many at once as follow the %: 1-1000:2,2000%50. An array has at
    /// most 100,000 elements.
    #[schemars(
        length(max = 65_536),
        pattern(r"^ *[0-9]+( *- *[0-9]+( *: *[0-9]+)?)?( *, *[0-9]+( *- *[0-9]+( *: *[0-9]+)?)?)* *(% *[0-9]+ *)?$")
    )]
    pub array: Option<String>,
    /// What must hold of other jobs in its namespace before it starts: done(prepare) && ended(index[*]).
    #[schemars(length(max = 65_536))]
    pub depends_on: Option<String>,
    /// When true, a waiting job is held, and a running one is frozen in place.
    pub suspend: Option<bool>,
    /// It does not start before this time.
    pub start_after: Option<Time>,
    /// At this time it is ended, whether it runs or waits.
    pub deadline: Option<Time>,
    /// Things to do to it, each once. `sluice kill` and `sluice requeue` add to this list.
    #[schemars(length(max = 100))]
    pub actions: Option<Vec<Action>>,
    /// The name that LSF's commands show, and LSB_JOBNAME. Default: the job's own.
    #[schemars(length(min = 1, max = 4094))]
    pub display_name: Option<String>,
    #[serde(flatten)]
    pub run: CommandSpec,
    #[serde(flatten)]
    pub policy: JobPolicy,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// An action is carried out if this is above status.lastAction.
    #[schemars(range(min = 1, max = i32::MAX))]
    pub serial: u32,
    /// Kill ends what has not ended. Requeue starts again what runs or has ended.
    pub action: ActionKind,
    /// The indices of the elements to act on, such as 3,7-9. Default: the whole job.
    #[schemars(
        length(max = 65_536),
        pattern(r"^[1-9][0-9]*(-[0-9]+(:[1-9][0-9]*)?)?(,[1-9][0-9]*(-[0-9]+(:[1-9][0-9]*)?)?)*$")
    )]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ActionKind {
    Kill,
    Requeue,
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
            Part::Rank(_) => self.template.as_ref(),
        }
    }
}
