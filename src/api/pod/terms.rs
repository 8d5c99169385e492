//! What a pod was placed under. It travels on the pod, so that neither a restart nor a new label changes it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::{Deserialize, Serialize};

use crate::{
    api::{
        is_default,
        scalars::{Quantities, Span},
    },
    model::{
        chunk::SLICE,
        names::{ApplicationName, ProjectName, QueueName, UserName},
        queue::Queue,
        resources::Stated,
        task::{Charge, JobId, Part, Payer},
        tenure::RunTime,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    pub queue: QueueName,
    pub user: UserName,
    pub project: ProjectName,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application: Option<ApplicationName>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub licences: Stated,
    #[serde(default, skip_serializing_if = "is_default")]
    pub master: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub worker: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclusive: bool,
    #[serde(flatten)]
    pub times: Times,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Times {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_limit: Option<Span>,
    /// Past this, it runs only while nothing needs its room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soft_limit: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Span>,
}

impl Terms {
    pub fn new(Charge { queue, master, worker, exclusive, payer, licences }: Charge, times: Times) -> Self {
        let (Payer { user, project, application }, licences) = (payer, licences.iter().collect());
        let (defaults, bound, id, part, position, attempt) = Default::default();
        Self {
            queue,
            user,
            project,
            application,
            licences,
            master,
            worker,
            exclusive,
            times,
            defaults,
            bound,
            id,
            part,
            position,
            attempt,
        }
    }

    pub fn charge(&self) -> Charge {
        let Self { queue, user, project, application, licences, master, worker, exclusive, .. } = self.clone();
        Charge {
            queue,
            master,
            worker,
            exclusive,
            payer: Payer { user, project, application },
            licences: licences.into_iter().collect(),
        }
    }

    pub fn annotation(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

impl Times {
    pub fn new(RunTime { estimate, limit, extendable }: RunTime, queue: &Queue) -> Self {
        let (run_limit, soft_limit) = if extendable { (queue.run_limit.max, limit) } else { (limit, None) };
        Self { run_limit: run_limit.map(Span), soft_limit: soft_limit.map(Span), estimate: estimate.map(Span) }
    }

    /// Those of a pod that may start an element as late as a slice after its own start.
    pub fn of_chunk(self) -> Self {
        let [run_limit, soft_limit, estimate] = [self.run_limit, self.soft_limit, self.estimate]
            .map(|span| span.map(|span| Span(span.0.saturating_add(SLICE))));
        Self { run_limit, soft_limit, estimate }
    }

    pub fn to_model(self) -> RunTime {
        let [estimate, limit] = [self.estimate, self.soft_limit.or(self.run_limit)].map(|span| span.map(|span| span.0));
        RunTime { estimate, limit, extendable: self.soft_limit.is_some() }
    }
}
