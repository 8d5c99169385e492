//! The settings that a BatchJob may state, and otherwise takes from its Queue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scalars::{Delay, Span};
use crate::model::queue as model;

pub const MOST_RETRIES: u32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobPolicy {
    /// Whether one pod may run many short elements in turn. It applies to `command` arrays with one task for each
    /// element. A job's value goes before its queue's. Default: false.
    pub reuse_pods: Option<bool>,
    /// Whether a job starts again after its node is lost or its pod is evicted. A job's value goes before its queue's.
    /// Default: false.
    pub rerunnable: Option<bool>,
    /// Exit codes after which a job starts again. A job's list goes before its queue's.
    #[schemars(length(max = 255), inner(range(min = 1, max = 255)))]
    pub requeue_exit_codes: Option<Vec<i32>>,
    /// How often a job, or each element of an array, starts again for those causes. A job's value goes before its
    /// queue's. Default: 3.
    #[schemars(range(max = MOST_RETRIES))]
    pub max_retries: Option<u32>,
    /// How long after its end a job is deleted, with its pods. A job's value goes before its queue's. Default: never.
    pub ttl_after_finished: Option<Delay>,
    /// Waiting for longer than this raises a condition, an event and a metric. A job's value goes before its queue's.
    pub pending_limit: Option<Span>,
    /// Like pendingLimit, but counts only time in which an empty cluster would have started the job.
    pub eligible_pending_limit: Option<Span>,
}

impl JobPolicy {
    pub fn to_model(&self) -> model::JobPolicy {
        model::JobPolicy {
            reuse_pods: self.reuse_pods,
            rerunnable: self.rerunnable,
            requeue_exit_codes: self.requeue_exit_codes.clone(),
            max_retries: self.max_retries,
            ttl_after_finished: self.ttl_after_finished.map(|delay| delay.0.0),
            pending_limit: self.pending_limit.map(|span| span.0),
            eligible_pending_limit: self.eligible_pending_limit.map(|span| span.0),
        }
    }
}
