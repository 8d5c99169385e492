//! How a Queue orders its jobs: by fair share, or by an absolute priority.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::KubeSchema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    object::{stored_time, time},
    scalars::{Share, Span},
};
use crate::model::{
    fair_share::{self as model, History, Shares},
    priority::{self, Factor},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FairShare {
    /// By user, namespace or user group. GROUP@ gives each member so many, default each unlisted user, and others all of
    /// those together. Whoever has no share cannot use the queue. Default: one each.
    #[schemars(extend("maxProperties" = 10_000))]
    pub shares: Option<BTreeMap<String, Share>>,
    /// After this long, past use counts for a tenth. Default: 5h.
    pub history: Option<Span>,
    /// The weights in LSF's formula for an account's priority.
    pub factors: Option<Factors>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Factors {
    /// For each hour that a CPU was held. Default: 0.7.
    #[schemars(range(min = 0))]
    pub cpu_time: Option<f64>,
    /// For each hour that a GPU was held. Default: 7.
    #[schemars(range(min = 0))]
    pub gpu_time: Option<f64>,
    /// For each hour that a running job has run. Default: 0.7.
    #[schemars(range(min = 0))]
    pub run_time: Option<f64>,
    /// For each CPU that is held now. Default: 3.
    #[schemars(range(min = 0))]
    pub run_job: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, KubeSchema)]
#[serde(rename_all = "camelCase")]
#[x_kube(validation = Rule::new("!has(self.hoursWaited) || self.hoursWaited.weight >= 0.0").message("the weight of hoursWaited must not be negative: waiting never lowers a job's priority"))]
pub struct AbsolutePriority {
    /// The job's own priority. Its weight is 1 unless stated.
    pub job_priority: Option<Term>,
    /// The priority of the job's own queue.
    pub queue_priority: Option<Term>,
    /// Its user's fair-share priority in that queue.
    pub fair_share: Option<Term>,
    /// The CPUs that it asks for.
    pub cpus: Option<Term>,
    /// The memory that it asks for, in Gi.
    pub memory: Option<Term>,
    /// The GPUs that it asks for.
    pub gpus: Option<Term>,
    /// The hours since it was submitted, less the grace period.
    pub hours_waited: Option<Term>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, KubeSchema)]
#[serde(rename_all = "camelCase")]
#[x_kube(validation = Rule::new("self.weight >= 0.0 || !has(self.gracePeriod)").message("a negative weight takes no gracePeriod: waiting never lowers a job's priority"))]
pub struct Term {
    /// What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
    pub weight: f64,
    /// The most that the term adds or takes away.
    #[schemars(range(min = 0))]
    pub limit: Option<f64>,
    /// The term counts once the job has waited so long.
    pub grace_period: Option<Span>,
}

/// A user's past use when it last changed pace, and the pace since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageRecord {
    /// When the pace last changed.
    pub at: Time,
    /// CPU time until then, decayed.
    pub cpu_seconds: i64,
    /// GPU time until then, decayed.
    pub gpu_seconds: i64,
    /// Thousandths of a CPU held since.
    pub millicpus: i64,
    /// GPUs held since.
    pub gpus: i64,
}

impl FairShare {
    pub fn to_model(&self) -> model::FairShare {
        let (model::FairShare { history, factors, .. }, stated) =
            (Default::default(), self.factors.unwrap_or_default());
        model::FairShare {
            shares: shares(&self.shares),
            history: self.history.map_or(history, |span| span.0),
            factors: model::Factors {
                cpu_time: stated.cpu_time.unwrap_or(factors.cpu_time),
                gpu_time: stated.gpu_time.unwrap_or(factors.gpu_time),
                run_time: stated.run_time.unwrap_or(factors.run_time),
                run_job: stated.run_job.unwrap_or(factors.run_job),
            },
        }
    }
}

pub fn shares(stated: &Option<BTreeMap<String, Share>>) -> Shares {
    Shares(stated.iter().flatten().map(|(name, share)| (name.as_str().into(), share.0)).collect())
}

impl AbsolutePriority {
    pub fn to_model(&self) -> priority::AbsolutePriority {
        let terms = [
            (Factor::JobPriority, self.job_priority.or(Some(Term { weight: 1.0, ..Term::default() }))),
            (Factor::QueuePriority, self.queue_priority),
            (Factor::FairShare, self.fair_share),
            (Factor::Cpus, self.cpus),
            (Factor::Gibibytes, self.memory),
            (Factor::Gpus, self.gpus),
            (Factor::HoursWaited, self.hours_waited),
        ];
        let convert = |(factor, term): (Factor, Option<Term>)| {
            let Term { weight, limit, grace_period } = term?;
            Some((factor, priority::Term { weight, limit, grace: grace_period.map(|span| span.0).unwrap_or_default() }))
        };
        priority::AbsolutePriority(terms.into_iter().filter_map(convert).collect())
    }
}

/// Whole numbers read back exactly, so what is stored is never taken for out of date.
impl UsageRecord {
    pub fn new(History { at, cpu_hours, gpu_hours, cpus, gpus }: History) -> Self {
        let [cpu_seconds, gpu_seconds, millicpus, gpus] =
            [cpu_hours * 3600.0, gpu_hours * 3600.0, cpus * 1000.0, gpus].map(|amount| amount.round() as i64);
        Self { at: stored_time(at), cpu_seconds, gpu_seconds, millicpus, gpus }
    }

    pub fn to_model(&self) -> History {
        let [cpu_seconds, gpu_seconds, millicpus, gpus] =
            [self.cpu_seconds, self.gpu_seconds, self.millicpus, self.gpus].map(|amount| amount.max(0) as f64);
        let (cpu_hours, gpu_hours) = (cpu_seconds / 3600.0, gpu_seconds / 3600.0);
        History { at: time(&self.at), cpu_hours, gpu_hours, cpus: millicpus / 1000.0, gpus }
    }
}
