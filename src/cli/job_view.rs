//! A job as every command shows it.

use indexmap::IndexSet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;

use crate::{
    api::{
        batch_job::{BatchJob, BatchJobSpec},
        job_status::{ArrayStatus, BatchJobStatus},
        keys::{REQUESTED_ANNOTATION, SUBMIT_HOST_ANNOTATION},
        object::Object,
    },
    lsf::options::Arguments,
    model::{
        names::{HostName, Namespace},
        task::{DEFAULT_PRIORITY, DEFAULT_PROJECT, Uid},
    },
};

#[derive(Serialize)]
pub struct JobView {
    pub namespace: Namespace,
    pub name: String,
    pub user: Option<String>,
    pub priority: i32,
    pub created: Option<Time>,
    #[serde(flatten)]
    pub status: BatchJobStatus,
    #[serde(skip)]
    pub uid: Uid,
    #[serde(skip)]
    pub spec: BatchJobSpec,
    #[serde(skip)]
    pub submit_host: Option<String>,
    /// As bsub was given it.
    #[serde(skip)]
    pub requirement: Option<String>,
}

impl JobView {
    pub fn new(job: &Object<BatchJob>) -> Self {
        // Templates are most of a job, and no listing shows them.
        let spec = BatchJobSpec { template: None, master: None, ..job.spec().unwrap_or_default() };
        let requested = job.annotation(REQUESTED_ANNOTATION).and_then(|given| serde_json::from_str(given).ok());
        let requested = Arguments { given: requested.unwrap_or_default(), operands: Vec::new() };
        let unreadable = |error| BatchJobStatus {
            message: Some(format!("it is left alone, since this cannot be read: {error}")),
            ..Default::default()
        };
        let mut status = job.status().unwrap_or_else(unreadable);
        status.queue = status.queue.or(spec.queue.clone());
        Self {
            namespace: job.namespace(),
            name: job.name().into(),
            user: spec.user.clone(),
            priority: spec.priority.unwrap_or(DEFAULT_PRIORITY),
            created: job.metadata.creation_timestamp.clone(),
            status,
            uid: job.uid(),
            spec,
            submit_host: job.annotation(SUBMIT_HOST_ANNOTATION).map(Into::into),
            requirement: requested.has("-R").then(|| Vec::from_iter(requested.all("-R")).join(" ")),
        }
    }

    pub fn display_name(&self) -> &str {
        self.spec.display_name.as_deref().unwrap_or(&self.name)
    }

    /// A job that names none is its namespace's.
    pub fn user(&self) -> &str {
        self.user.as_deref().unwrap_or(self.namespace.as_str())
    }

    pub fn project(&self) -> &str {
        self.spec.project.as_deref().unwrap_or(DEFAULT_PROJECT)
    }

    /// Each once, in the order of its tasks.
    pub fn hosts(&self) -> Vec<HostName> {
        let hosts: IndexSet<_> = self.status.pods.iter().filter_map(|pod| pod.host.clone()).collect();
        hosts.into_iter().collect()
    }
}

/// `1 running, 4 done`
pub fn counts(&ArrayStatus { pending, running, suspended, done, exited, .. }: &ArrayStatus) -> String {
    let counts =
        [(pending, "pending"), (running, "running"), (suspended, "suspended"), (done, "done"), (exited, "exited")];
    let shown = counts.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}"));
    shown.collect::<Vec<_>>().join(", ")
}
