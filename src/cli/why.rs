//! `sluice why`

mod live;
mod members;
mod pending;

use anyhow::Context;
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Client};
use serde::Serialize;

use self::{members::Members, pending::PendingTime};
use super::{
    job_view::{JobView, counts},
    kubeconfig::connect,
    operator_link::Link,
    output::{Format, error_text, printable},
    simulation::now,
    target::{JobTarget, Scope, get, title},
};
use crate::{
    api::{
        batch_job::BatchJob,
        job_layout::Layout,
        object::Object,
        pod::PodFacts,
        query::{PATIENT_WHY_PATH, WHY_PATH},
    },
    model::{
        names::{HostName, QueueName, abridged},
        reason::{Phase, Reason},
        report::{Detail, Explanation},
        task::{JobId, Span, Uid},
        time::Time,
    },
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A job's name or id, JOB[3,5-9] for elements of an array, or pod/NAME for a pod with `schedulerName: sluice`
    job: String,
    /// Spend up to five seconds on working out its start, however many jobs wait
    #[arg(long)]
    patient: bool,
    #[command(flatten)]
    scope: Scope,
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
    /// What it is made of, if more than one pod.
    layout: Option<String>,
    elements: Vec<Members>,
    tasks: Vec<Members>,
    pending: Option<PendingTime>,
    /// Whether the operator gave the reason just now.
    live: bool,
    #[serde(flatten)]
    detail: Option<Detail>,
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let client = connect().await?;
    let (namespace, now) = (options.scope.namespace(&client), now(&client).await?);
    let (waiter, mut answer) = match options.job.split_once('/') {
        Some(("pod" | "pods" | "po", name)) => about_pod(&client, namespace, name).await?,
        _ => about_job(&client, namespace, &JobTarget::new(&options.job), now).await?,
    };
    if let Some(uid) = waiter {
        let path = if options.patient { PATIENT_WHY_PATH } else { WHY_PATH };
        match options.link.ask::<Option<Explanation>>(&client, &format!("{path}{}", uid.0)).await {
            Ok(Some(Explanation { reason, message, detail })) => {
                let (reason, message, phase) =
                    (Some(reason.to_string()), Some(message), answer.phase.or(Some(Phase::Pending)));
                answer = Answer { phase, reason, message, live: true, detail: Some(detail), ..answer };
            }
            Ok(None) => {}
            Err(error) => eprintln!("sluice: showing the stored reason: {}", error_text(&error)),
        }
    }
    options.format.print(&answer, |answer| text(answer, now))
}

/// With the uid to ask the operator about, if it may have more to say.
type Stored = (Option<Uid>, Answer);

async fn about_job(client: &Client, namespace: &str, target: &JobTarget<'_>, now: Time) -> anyhow::Result<Stored> {
    let job = target.find(client, namespace).await?;
    let view = JobView::new(&job);
    let (hosts, status) = (view.hosts(), view.status);
    // A job that was rejected has no results, and yet none of its elements waits.
    let selection = target.select(&job)?.filter(|_| status.reason != Some(Reason::Rejected));
    let stages = selection.as_ref().map(|selection| selection.stages(&status)).transpose()?;
    let may_wait = matches!(status.phase, None | Some(Phase::Pending | Phase::Held | Phase::Running))
        && stages.is_none_or(|stages| !stages.waiting.is_empty())
        // That it runs on against its user's wish matters more than why the rest of it waits.
        && status.reason != Some(Reason::CannotSuspend);
    let array = status.array.as_ref().map(|array| format!("an array of {}: {}", array.size, counts(array)));
    let answer = Answer {
        name: format!("{}/{}", job.namespace(), job.name()),
        id: status.id,
        phase: status.phase,
        hosts,
        reason: status.reason.map(|reason| reason.to_string()),
        exit_code: status.exit_code,
        layout: match (array, gang(&job)) {
            (Some(array), Some(gang)) => Some(format!("{array}. Each element is {gang}")),
            (array, gang) => array.or(gang),
        },
        elements: selection.map_or(Ok(Vec::new()), |selection| members::of_array(&selection, &status))?,
        tasks: if status.pods.len() > 1 { members::of_pods(&status.pods) } else { Vec::new() },
        pending: PendingTime::new(&status, now),
        queue: status.queue,
        message: status.message,
        ..Answer::default()
    };
    Ok((may_wait.then(|| job.uid()), answer))
}

fn gang(job: &Object<BatchJob>) -> Option<String> {
    let layout = Layout::of(job).ok().filter(Layout::is_gang)?;
    let span = match layout.span {
        Span::Any => String::new(),
        Span::OneHost => ", all on one host".into(),
        Span::PerHost(count) => format!(", {count} on each host"),
    };
    Some(format!("a gang of {} tasks that start together{span}", layout.tasks))
}

async fn about_pod(client: &Client, namespace: &str, name: &str) -> anyhow::Result<Stored> {
    let api: Api<Object<Pod>> = Api::namespaced(client.clone(), namespace);
    let pod = get(&api, name).await.context("cannot read the pod")?;
    let pod = PodFacts::new(&pod.with_context(|| format!("there is no pod {name} in namespace {namespace}"))?)?;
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
    Ok((Some(pod.uid), answer))
}

fn text(answer: &Answer, now: Time) -> String {
    let mut headline = title(&answer.name, answer.id);
    headline.extend(answer.phase.map(|phase| format!(" is {phase}")));
    headline.extend(answer.queue.as_ref().map(|queue| format!(" in queue {queue}")));
    if !answer.hosts.is_empty() {
        headline += &format!(", on {}", abridged(answer.hosts.iter().map(HostName::to_string).collect()));
    }
    headline.extend(answer.exit_code.map(|code| format!(", with exit code {code}")));
    let reason: Vec<_> = answer.reason.iter().chain(&answer.message).map(|part| printable(part)).collect();
    let reason = match (reason.is_empty(), answer.phase) {
        (false, Some(Phase::Running)) if answer.live => Some(format!("Part of it waits. {}", reason.join(": "))),
        (false, _) => Some(reason.join(": ")),
        (true, Some(Phase::Running)) => None,
        (true, _) => Some("It has no reason yet.".into()),
    };
    let layout = answer.layout.as_ref().map(|layout| format!("It is {layout}."));
    let lines = [Some(headline), reason, layout, answer.pending.as_ref().map(PendingTime::to_string)];
    let mut sections = vec![lines.into_iter().flatten().collect::<Vec<_>>().join("\n")];

    sections.extend(members::section("ELEMENTS", &answer.elements));
    sections.extend(members::section("TASKS", &answer.tasks));
    sections.extend(answer.detail.iter().flat_map(|detail| live::sections(detail, now)));
    sections.join("\n\n")
}
