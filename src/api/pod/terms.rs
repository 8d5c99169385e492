//! What a pod was placed under. It travels on the pod, so that neither a restart nor a new label changes it.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use crate::{
    api::scalars::{Quantities, Span},
    model::{
        names::QueueName,
        task::{Charge, JobId, Part},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    pub queue: QueueName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub master: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_limit: Option<Span>,
    /// Booked on top of the requests of a pod that Sluice could not change.
    #[serde(default, skip_serializing_if = "Quantities::is_empty")]
    pub defaults: Quantities,
    /// When it was bound, if that was after it was created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Time>,
    /// The id of its BatchJob.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<JobId>,
    /// Which of that job's pods it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
    /// The position of its element in that job's array.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attempt: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclusive: bool,
}

impl Terms {
    pub fn new(Charge { queue, master, exclusive }: Charge, run_limit: Option<Duration>) -> Self {
        let (defaults, bound, id, part, position, attempt) = Default::default();
        Self { queue, master, run_limit: run_limit.map(Span), defaults, bound, id, part, position, attempt, exclusive }
    }

    pub fn charge(&self) -> Charge {
        Charge { queue: self.queue.clone(), master: self.master, exclusive: self.exclusive }
    }

    pub fn annotation(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
