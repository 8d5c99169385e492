//! `bsub`

mod request;

use std::time::Duration;

use anyhow::{Context, bail};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{Api, api::DeleteParams};
use serde_json::{Value, json};
use tokio::time::timeout;

use self::request::Request;
use super::{
    Command, Exit, FAILED,
    bpeek::print_log,
    resolve::check_size,
    session::{Job, Outage, Session},
};
use crate::{
    api::{
        command::secret_name,
        job_status::BatchJobStatus,
        keys::{API_VERSION, USER_ANNOTATION},
    },
    cli::{
        job_control::{Verb, control},
        output::{error_text, print, printable},
        service::shutdown_signal,
        target::JobTarget,
    },
    lsf::{options::Arguments, submission::OPTIONS},
    model::{
        launch::PRIVATE_KEYS,
        reason::{Phase, Reason},
    },
};

pub const BSUB: Command = Command {
    usage: "bsub [COMMAND…]",
    about: "Submits a command, or the script on standard input. A file with `#BSUB` lines counts as a script",
    options: OPTIONS,
    run: |session, arguments| Box::pin(run(session, arguments)),
};

/// A failure after which the job may exist.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InDoubt(String);

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let request = Request::new(&session, arguments).await?;
    let submitted = match create(&session, &request).await {
        Ok(job) => confirm(&session, &request, job).await,
        Err(refusal) if !refusal.is::<Outage>() => return Err(refusal),
        Err(unanswered) => Err(unanswered),
    };
    let job = match submitted.and_then(|job| announce(&request, &job).map(|()| job)) {
        Ok(job) => job,
        Err(refusal) => return Err(withdraw(&session, &request.name, refusal).await),
    };
    if !request.arguments.has("-K") && !request.arguments.has("-I") {
        return Ok(());
    }
    // The job has been submitted, so no later failure may say otherwise.
    let code = attend(&session, job, request.arguments.has("-I")).await.unwrap_or_else(|error| {
        eprintln!("{}", error_text(&error));
        FAILED
    });
    Err(Exit(code).into())
}

/// The name is chosen beforehand, so a second try finds the job if only the reply to the first was lost.
async fn create(session: &Session, request: &Request) -> anyhow::Result<Job> {
    let body = request.manifest.to_string().into_bytes();
    let attempt = async || {
        let post = http::Request::post(format!("{}?fieldManager=sluice", session.jobs.resource_url()));
        match session.client.request::<Job>(post.header("content-type", "application/json").body(body.clone())?).await {
            Err(kube::Error::Api(status)) if status.code == 409 => anyhow::Ok(session.jobs.get(&request.name).await?),
            created => Ok(created?),
        }
    };
    session.persist(attempt).await
}

/// The Secret comes last: a job cannot start without it, so none that is refused has run.
async fn confirm(session: &Session, request: &Request, job: Job) -> anyhow::Result<Job> {
    let job = accepted(session, request, job).await?;
    let (secrets, secret) = (Api::default_namespaced(session.client.clone()), secret(request, &job)?);
    let store = async || match secrets.create(&Default::default(), &secret).await {
        // An earlier try has made it. Were it someone else's, the runner would refuse it.
        Err(kube::Error::Api(status)) if status.code == 409 => Ok(()),
        created => created.map(drop),
    };
    session.persist(store).await.map(|()| job)
}

async fn accepted(session: &Session, request: &Request, job: Job) -> anyhow::Result<Job> {
    let numbered = timeout(session.patience, session.follow(job, |status| status.id.is_some())).await;
    let job = numbered.map_err(|_| Outage("no operator gave the job an id".into()))??;
    let status: BatchJobStatus = job.status()?;
    match (status.reason, printable(status.message.as_deref().unwrap_or_default())) {
        (Some(Reason::Rejected | Reason::PoliciesMissing), message) => bail!("Request refused: {message}"),
        // The reason would not tell, since a hold hides any other.
        _ if status.queue.is_none() => match request.arguments.get("-q") {
            Some(queue) => bail!("{queue}: No such queue"),
            None => bail!("No such queue: there is no default queue"),
        },
        // With any other reason a host can take it, or the cluster is too busy to list its nodes for each job.
        (Some(Reason::NoHostFits | Reason::SuspendedByUser | Reason::Dependency | Reason::StartTime), _)
        | (Some(Reason::QueueInactive | Reason::Window), _) => {
            check_size(session, &request.requirement, &request.site).await.map(|()| job)
        }
        _ => Ok(job),
    }
}

fn announce(request: &Request, job: &Job) -> anyhow::Result<()> {
    let status: BatchJobStatus = job.status()?;
    let (id, queue) = (status.id.unwrap_or_default(), status.queue.as_ref().map_or("", |queue| queue.as_str()));
    let which = if request.arguments.has("-q") { "queue" } else { "default queue" };
    print(&format!("Job <{id}> is submitted to {which} <{queue}>."))?;
    if status.scratch {
        eprintln!(
            "The job runs in a scratch directory: its working directory is on none of its application profile's mounts."
        );
    }
    Ok(())
}

fn secret(request: &Request, job: &Job) -> serde_json::Result<Secret> {
    let data = PRIVATE_KEYS.into_iter().zip(request.private.parts().map(|part| json!(ByteString(part.into()))));
    let owner = json!({"apiVersion": API_VERSION, "kind": "BatchJob", "name": job.name(), "uid": job.uid()});
    serde_json::from_value(json!({
        "metadata": {"name": secret_name(job.uid()), "ownerReferences": [owner], "annotations": {USER_ANNOTATION: request.user}},
        "type": "Opaque",
        "immutable": true,
        "data": Value::from_iter(data),
    }))
}

/// A job that bsub does not vouch for must not run, since its client will submit it again.
async fn withdraw(session: &Session, name: &str, refusal: anyhow::Error) -> anyhow::Error {
    let brief = Session { patience: session.patience.min(Duration::from_secs(3)), ..session.clone() };
    let delete = async || match session.jobs.delete(name, &DeleteParams::background()).await {
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(()),
        deleted => deleted.map(drop),
    };
    match brief.persist(delete).await {
        Ok(()) => refusal,
        Err(_) => InDoubt(format!("{}. The job may yet run, as BatchJob {name}", error_text(&refusal))).into(),
    }
}

/// Waits for the job's end, and returns its exit code. An interrupt kills it.
async fn attend(session: &Session, job: Job, shows_output: bool) -> anyhow::Result<u8> {
    let watch = async {
        eprintln!("<<Waiting for dispatch ...>>");
        let is_over = |status: &BatchJobStatus| status.phase.is_some_and(Phase::is_final);
        let (mut job, mut shown) = (job.clone(), None);
        // After a failure to start, or a requeue, there is another pod to show.
        loop {
            let has_news = |status: &BatchJobStatus| {
                shows_output && shown != Some(status.attempt) && status.pods.first().is_some_and(|pod| pod.started)
            };
            job = session.follow(job, |status| has_news(status) || is_over(status)).await?;
            let status: BatchJobStatus = job.status()?;
            let Some(pod) = status.pods.first().filter(|_| has_news(&status)) else { break };
            eprintln!("<<Starting on {}>>", pod.host.as_ref().map_or("", |host| host.as_str()));
            print_log(session, &pod.name, true).await.unwrap_or_else(|error| eprintln!("{}", error_text(&error)));
            shown = Some(status.attempt);
        }
        // A job that is stopped has its exit code, and its files, only once its pod has ended.
        let is_stopping =
            |status: &BatchJobStatus| status.pods.first().is_some_and(|pod| pod.started && pod.reason.is_none());
        let status: BatchJobStatus =
            session.follow(job, |status| is_over(status) && !is_stopping(status)).await?.status()?;
        eprintln!("<<Job is finished>>");
        let code = status.exit_code.and_then(|code| u8::try_from(code).ok()).unwrap_or(0);
        Ok(code.max((status.phase == Some(Phase::Exited)).into()))
    };
    tokio::select! {
        code = watch => code,
        () = shutdown_signal()? => {
            let kill = Verb::Act(crate::api::batch_job::ActionKind::Kill);
            control(&session.jobs, job.clone(), kill, &JobTarget::new(job.name())).await.context("cannot kill the job").map(|_| 130)
        }
    }
}
