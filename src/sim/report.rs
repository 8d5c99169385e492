//! The results of a replay. Times are in seconds, on the trace's own clock. Saved experiments hold these.

mod statistics;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::statistics::Run;
use crate::model::{
    names::{QueueName, UserName},
    reason::Reason,
    trace::Remarks,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub hosts: usize,
    pub cpus: f64,
    /// Of the trace, whether or not they ran in the replay.
    pub jobs: usize,
    /// The Unix time from which the trace's clock counts.
    pub epoch: f64,
    pub skipped: Remarks,
    pub approximated: Remarks,
    /// Where the replay departs from the configuration, or had to assume something.
    pub notes: Vec<String>,
    /// The jobs that did not run their course, commonest cause first.
    pub mishaps: Vec<Mishap>,
    pub simulated: Results,
    /// Of the jobs whose start the trace recorded, if any.
    pub baseline: Option<Results>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mishap {
    pub fate: Fate,
    pub reason: Reason,
    pub count: u64,
    /// The id of the first such job, and what it was told.
    pub first_job: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "camelCase")]
pub enum Fate {
    #[strum(to_string = "rejected")]
    Rejected,
    #[strum(to_string = "never started")]
    NeverStarted,
    #[strum(to_string = "cut short")]
    CutShort,
    #[strum(to_string = "requeued")]
    Requeued,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    #[serde(flatten)]
    pub overall: Figures,
    /// From the first submission to the last end.
    pub makespan: f64,
    pub by_queue: BTreeMap<QueueName, Figures>,
    pub by_user: BTreeMap<UserName, Figures>,
    /// The wait at each percentile from 0 to 100.
    pub wait_percentiles: Vec<f64>,
    pub timeline: Timeline,
}

/// Of some of the jobs that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub jobs: u64,
    pub cpu_hours: f64,
    /// The part of the cluster's CPU time over the makespan that they booked.
    pub utilisation: f64,
    pub mean_wait: f64,
    pub median_wait: f64,
    pub p95_wait: f64,
    pub max_wait: f64,
    /// The mean of (wait + run time) / run time. A run counts as at least 10 s, and a slowdown as at least 1.
    pub mean_slowdown: f64,
    /// Jain's index of their users' mean slowdowns: 1 if all fare alike.
    pub fairness: f64,
    /// The time that they waited for each reason, added up. A trace records none.
    pub pending: BTreeMap<Reason, f64>,
}

/// Means over equal steps of time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub start: f64,
    pub step: f64,
    pub busy_cpus: Vec<f64>,
    pub waiting_jobs: Vec<f64>,
}
