//! `sluice jobs`

use anyhow::Context;
use kube::{Api, api::ListParams};

use super::{
    job_view::{JobView, counts},
    kubeconfig::connect,
    output::{Format, cell, table},
    target::Scope,
};
use crate::{listing::list, model::names::QueueName};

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
