//! `sluice why`

use anyhow::{Context, anyhow};
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Client, api::ListParams};
use serde::Serialize;

use super::{
    jobs::JobView,
    operator_link::{Link, connect},
    output::{Format, error_text, printable, table},
};
use crate::{
    api::{batch_job::BatchJob, object::Object, pod::PodFacts, query::WHY_PATH},
    model::{
        names::{HostName, QueueName},
        reason::Phase,
        report::{Explanation, HostCause, Overrun},
        task::{JobId, Uid},
    },
};

/// The JSON has them all.
const HOSTS_SHOWN: usize = 8;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A job's name or id, or pod/NAME for a pod with `schedulerName: sluice`
    job: String,
    /// The namespace [default: that of the kubeconfig]
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    link: Link,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    name: String,
    id: Option<JobId>,
    queue: Option<QueueName>,
    phase: Option<Phase>,
    hosts: Vec<HostName>,
    reason: Option<String>,
    message: Option<String>,
    exit_code: Option<i32>,
    /// Whether the operator gave the reason just now.
    live: bool,
    limits: Vec<Overrun>,
    causes: Vec<HostCause>,
    remedy: Option<String>,
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let client = connect().await?;
    let namespace = options.namespace.as_deref().unwrap_or(client.default_namespace());
    let (uid, mut answer) = match options.job.split_once('/') {
        Some(("pod" | "pods" | "po", name)) => about_pod(&client, namespace, name).await?,
        Some(("batchjob" | "batchjobs" | "batchjob.sluice.dev" | "bj", name)) => {
            about_job(&client, namespace, name).await?
        }
        _ => about_job(&client, namespace, &options.job).await?,
    };
    if matches!(answer.phase, None | Some(Phase::Pending | Phase::Running)) {
        match options.link.ask::<Option<Explanation>>(&client, &format!("{WHY_PATH}{}", uid.0)).await {
            Ok(Some(Explanation { reason, message, limits, causes, remedy })) => {
                let (reason, message, phase) =
                    (Some(reason.to_string()), Some(message), answer.phase.or(Some(Phase::Pending)));
                answer = Answer { phase, reason, message, live: true, limits, causes, remedy: Some(remedy), ..answer };
            }
            Ok(None) => {}
            Err(error) => eprintln!("sluice: showing the stored reason: {}", error_text(&error)),
        }
    }
    options.format.print(&answer, text)
}

async fn about_job(client: &Client, namespace: &str, name_or_id: &str) -> anyhow::Result<(Uid, Answer)> {
    let api: Api<Object<BatchJob>> = Api::namespaced(client.clone(), namespace);
    let mut job =
        if is_name(name_or_id) { api.get_opt(name_or_id).await.context("cannot read the job")? } else { None };
    if let (None, Ok(id)) = (&job, name_or_id.parse::<u64>()) {
        job = api
            .list(&ListParams::default().fields(&format!("status.id={id}")))
            .await
            .context("cannot list jobs")?
            .items
            .pop();
    }
    let job = job.ok_or_else(|| anyhow!("there is no job {name_or_id} in namespace {namespace}"))?;
    let JobView { namespace, name, status, .. } = JobView::new(&job);
    let answer = Answer {
        name: format!("{namespace}/{name}"),
        id: status.id,
        queue: status.queue,
        phase: status.phase,
        hosts: status.pods.into_iter().filter_map(|pod| pod.host).collect(),
        reason: status.reason.map(|reason| reason.to_string()),
        message: status.message,
        exit_code: status.exit_code,
        ..Answer::default()
    };
    Ok((job.uid(), answer))
}

async fn about_pod(client: &Client, namespace: &str, name: &str) -> anyhow::Result<(Uid, Answer)> {
    let api: Api<Object<Pod>> = Api::namespaced(client.clone(), namespace);
    let pod = if is_name(name) { api.get_opt(name).await.context("cannot read the pod")? } else { None };
    let pod = PodFacts::new(&pod.ok_or_else(|| anyhow!("there is no pod {name} in namespace {namespace}"))?)?;
    let batch = pod
        .batch
        .as_ref()
        .with_context(|| format!("pod {name} is another scheduler's: it has no `schedulerName: sluice`"))?;
    let (reason, message) = batch.stored_wait.clone().unzip();
    let answer = Answer {
        name: format!("{namespace}/pod/{name}"),
        queue: pod.terms().map(|terms| terms.queue.clone()).or(pod.queue.clone()),
        phase: pod.host.is_none().then_some(Phase::Pending),
        reason,
        message: pod.host.as_ref().map(|host| format!("it is bound to {host}")).or(message),
        ..Answer::default()
    };
    Ok((pod.uid, answer))
}

/// Anything else would change the request's path.
fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}

fn text(answer: &Answer) -> String {
    let mut headline = answer.name.clone();
    headline.extend(answer.id.map(|id| format!(" (job {id})")));
    headline.extend(answer.phase.map(|phase| format!(" is {phase}")));
    headline.extend(answer.queue.as_ref().map(|queue| format!(" in queue {queue}")));
    if !answer.hosts.is_empty() {
        headline += &format!(", on {}", answer.hosts.iter().map(HostName::as_str).collect::<Vec<_>>().join(" and "));
    }
    headline.extend(answer.exit_code.map(|code| format!(", with exit code {code}")));
    let reason: Vec<_> = answer.reason.iter().chain(&answer.message).map(|part| printable(part)).collect();
    let mut sections = vec![match (reason.is_empty(), answer.phase) {
        (false, _) => format!("{headline}\n{}", reason.join(": ")),
        (true, Some(Phase::Running)) => headline,
        (true, _) => format!("{headline}\nIt has no reason yet."),
    }];

    if !answer.limits.is_empty() {
        let row = |limit: &Overrun| {
            [&limit.limit, &limit.resource.to_string(), &limit.used, &limit.asked, &limit.max].map(Clone::clone)
        };
        sections.push(table(["LIMIT", "RESOURCE", "IN USE", "ASKED", "ALLOWED"], answer.limits.iter().map(row)));
    }
    if !answer.causes.is_empty() {
        sections.push(table(["HOSTS", "EACH", "WHICH"], answer.causes.iter().map(cause_row)));
    }
    sections.extend(answer.remedy.as_ref().map(|remedy| format!("To unblock it: {}.", printable(remedy))));
    sections.join("\n\n")
}

fn cause_row(HostCause { cause, hosts }: &HostCause) -> [String; 3] {
    let named = hosts.iter().take(HOSTS_SHOWN).map(|host| match &host.figure {
        Some(figure) => format!("{} ({figure})", host.name),
        None => host.name.to_string(),
    });
    let more = (hosts.len() > HOSTS_SHOWN).then(|| format!("and {} more", hosts.len() - HOSTS_SHOWN));
    [hosts.len().to_string(), cause.clone(), named.chain(more).collect::<Vec<_>>().join(", ")]
}
