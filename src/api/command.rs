//! The short form of a BatchJob: a shell command, run in an application profile.

use k8s_openapi::api::core::v1::NodeSelectorTerm;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scalars::{Quantities, Quantity};
use crate::model::{names::ApplicationName, task::Uid};

pub const DEFAULT_APPLICATION: &str = "default";
pub const SECRET_PREFIX: &str = "sluice-job-";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandSpec {
    /// A shell command, in place of a template. It needs spec.user.
    // It reaches the runner in a variable, and Linux allows one 128 KiB.
    #[schemars(length(min = 1, max = 65_536))]
    pub command: Option<String>,
    /// The profile that the command runs in: a PodTemplate in Sluice's namespace. Default: the queue's, or else default.
    #[schemars(with = "Option<String>", length(min = 1, max = 253))]
    pub application: Option<ApplicationName>,
    /// What each of the command's tasks requests.
    #[schemars(extend("maxProperties" = 100))]
    pub resources: Option<Quantities>,
    /// The memory limit of each task. It is never below the request. Default: the queue's.
    pub memory_limit: Option<Quantity>,
    /// The command runs on a node that matches any of these, as in node affinity. In matchFields, the key load.NAME
    /// compares a site index with a number at dispatch, by one of < <= == != >= >.
    #[schemars(length(min = 1, max = 256))]
    pub node_selector_terms: Option<Vec<NodeSelectorTerm>>,
    /// Where the command runs, if that is on one of the profile's mounts. Default: a scratch directory.
    #[schemars(length(max = 4096), pattern("^/"))]
    pub working_directory: Option<String>,
    /// The file for standard input. In each path, %J stands for the job's id and %I for its index.
    #[schemars(length(min = 1, max = 4096))]
    pub input: Option<String>,
    /// The file for standard output. Default: the pod's log.
    pub output: Option<OutputFile>,
    /// The file for standard error. Default: where standard output goes.
    pub error: Option<OutputFile>,
    /// A command to run first. If it fails, the job is tried on another host.
    #[schemars(length(min = 1, max = 4096))]
    pub pre_exec: Option<String>,
    /// A command to run afterwards. Its exit code is not the job's, but the job's limits cover it.
    #[schemars(length(min = 1, max = 4096))]
    pub post_exec: Option<String>,
    /// As in LSF, only the first task runs the command, and the job ends with it. The others hold their room.
    pub first_task_only: Option<bool>,
    /// Set by bsub: the digest of the script and environment in the job's Secret.
    #[schemars(pattern("^[0-9a-f]{64}$"))]
    pub private_digest: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OutputFile {
    /// On one of the profile's mounts. A relative path starts at the working directory.
    #[schemars(length(min = 1, max = 4096))]
    pub path: String,
    /// Whether to empty the file first. Default: false.
    pub overwrite: Option<bool>,
}

/// No other job can come to have the same name for its Secret.
pub fn secret_name(job: Uid) -> String {
    format!("{SECRET_PREFIX}{}", job.0)
}
