//! `sluice jobs`

use anyhow::Context;
use indexmap::IndexSet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::{Api, api::ListParams};
use serde::{Deserialize, Serialize};

use super::{
    operator_link::connect,
    output::{Format, cell, table},
    target::Scope,
};
use crate::{
    api::{
        batch_job::BatchJob,
        job_status::{ArrayStatus, BatchJobStatus},
        object::{Object, list},
    },
    model::{
        names::{HostName, Namespace, QueueName},
        task::DEFAULT_PRIORITY,
    },
};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    scope: Scope,
    /// List the jobs of every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// List only the jobs of this queue
    #[arg(short, long)]
    queue: Option<String>,
    #[command(flatten)]
    format: Format,
}

/// A job as every command shows it.
#[derive(Serialize)]
pub struct JobView {
    namespace: Namespace,
    name: String,
    user: Option<String>,
    priority: i32,
    created: Option<Time>,
    #[serde(flatten)]
    pub status: BatchJobStatus,
}

impl JobView {
    pub fn new(job: &Object<BatchJob>) -> Self {
        #[derive(Default, Deserialize)]
        struct Spec {
            queue: Option<QueueName>,
            priority: Option<i32>,
            user: Option<String>,
        }
        let spec: Spec = job.spec().unwrap_or_default();
        let unreadable = |error| BatchJobStatus {
            message: Some(format!("it is left alone, since this cannot be read: {error}")),
            ..Default::default()
        };
        let mut status = job.status().unwrap_or_else(unreadable);
        status.queue = status.queue.or(spec.queue);
        Self {
            namespace: job.namespace(),
            name: job.name().into(),
            user: spec.user,
            priority: spec.priority.unwrap_or(DEFAULT_PRIORITY),
            created: job.metadata.creation_timestamp.clone(),
            status,
        }
    }

    /// Each once, in the order of its tasks.
    pub fn hosts(&self) -> Vec<HostName> {
        let hosts: IndexSet<_> = self.status.pods.iter().filter_map(|pod| pod.host.clone()).collect();
        hosts.into_iter().collect()
    }
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let client = connect().await?;
    let api = match options.all_namespaces {
        true => Api::all(client),
        false => Api::namespaced(client.clone(), options.scope.namespace(&client)),
    };
    let wanted = |job: &JobView| {
        options.queue.is_none() || options.queue.as_deref() == job.status.queue.as_ref().map(QueueName::as_str)
    };
    let mut jobs = list(&api, ListParams::default(), |job| Some(JobView::new(&job)).filter(wanted))
        .await
        .context("cannot list jobs")?;
    jobs.sort_by_key(|job| (job.status.id.is_none(), job.status.id));
    let row = |job: &JobView| {
        let status = &job.status;
        [
            cell(status.id),
            if options.all_namespaces { format!("{}/{}", job.namespace, job.name) } else { job.name.clone() },
            cell(job.user.as_ref()),
            cell(status.queue.as_ref()),
            job.priority.to_string(),
            cell(status.phase),
            cell(status.reason),
            cell(status.exit_code),
            match &job.hosts()[..] {
                [first, others @ ..] if !others.is_empty() => format!("{first}+{}", others.len()),
                hosts => cell(hosts.first()),
            },
            cell(status.array.as_ref().map(counts)),
        ]
    };
    let header = ["ID", "NAME", "USER", "QUEUE", "PRIORITY", "PHASE", "REASON", "EXIT", "HOST", "ELEMENTS"];
    options.format.print(&jobs, |jobs| table(header, jobs.iter().map(row)))
}

/// `1 running, 4 done`
pub fn counts(&ArrayStatus { pending, running, suspended, done, exited, .. }: &ArrayStatus) -> String {
    let counts =
        [(pending, "pending"), (running, "running"), (suspended, "suspended"), (done, "done"), (exited, "exited")];
    let shown = counts.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}"));
    shown.collect::<Vec<_>>().join(", ")
}
