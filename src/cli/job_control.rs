//! `sluice suspend`, `resume`, `kill` and `requeue`. They write the job's spec, and the operator does the rest.

use anyhow::{Context, bail, ensure};
use http::header::CONTENT_TYPE;
use kube::Api;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    kubeconfig::connect,
    output::report_each,
    target::{JobTarget, Scope, title},
};
use crate::{
    api::{
        batch_job::{Action, ActionKind, BatchJob},
        job_status::BatchJobStatus,
        object::Object,
    },
    model::reason::{Phase, Reason},
};

/// Each failed try means that someone else's edit has gone through.
const TRIES: usize = 100;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A job's name or id. Kill and requeue also take elements of an array: JOB[3,5-9]
    #[arg(required = true, value_name = "JOB")]
    jobs: Vec<String>,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Suspend,
    Resume,
    Act(ActionKind),
}

#[derive(Debug, thiserror::Error)]
#[error("{0} has already finished")]
pub struct AlreadyFinished(String);

pub async fn run(verb: Verb, options: Options) -> anyhow::Result<()> {
    let client = connect().await?;
    let namespace = options.scope.namespace(&client);
    let api = Api::namespaced(client.clone(), namespace);
    let act = async |name: &str| {
        let target = JobTarget::new(name);
        control(&api, target.find(&client, namespace).await?, verb, &target).await
    };
    report_each(&options.jobs, act).await
}

/// Returns what has been done, in words.
pub async fn control(
    api: &Api<Object<BatchJob>>,
    mut job: Object<BatchJob>,
    verb: Verb,
    target: &JobTarget<'_>,
) -> anyhow::Result<String> {
    for _ in 0..TRIES {
        let subject = Subject::new(target, &job)?;
        let Plan { edit, outcome } = subject.plan(verb)?;
        let written = match edit {
            Some((field, value)) => write(api, &job, field, value).await,
            None => Ok(()),
        };
        let Err(error) = written else { return Ok(format!("{} {outcome}", subject.title)) };
        // The API server words a failed condition like any other refusal, so only a second look tells them apart.
        let seen = api.get_opt(job.name()).await.context("cannot read the job")?;
        let seen = seen.filter(|seen| seen.uid() == job.uid());
        let seen = seen.with_context(|| format!("{} has been deleted", subject.title))?;
        // After any other failure the edit may have been made, and must not be made twice.
        let refused =
            matches!(error.downcast_ref(), Some(kube::Error::Api(status)) if matches!(status.code, 409 | 422));
        if !refused || seen.metadata.generation == job.metadata.generation {
            return Err(error.context(format!("cannot change {}", subject.title)));
        }
        job = seen;
    }
    bail!("others keep changing job {}", job.name())
}

/// Sets a field of the spec, if that is still as it was read. A resource version would also stand for the status, which
/// in a busy array changes all the time.
async fn write(api: &Api<Object<BatchJob>>, job: &Object<BatchJob>, field: &str, value: Value) -> anyhow::Result<()> {
    let patch = json!([
        {"op": "test", "path": "/metadata/uid", "value": job.metadata.uid},
        {"op": "test", "path": "/metadata/generation", "value": job.metadata.generation},
        {"op": "add", "path": format!("/spec/{field}"), "value": value},
    ]);
    let request = http::Request::patch(format!("{}/{}?fieldManager=sluice", api.resource_url(), job.name()))
        .header(CONTENT_TYPE, "application/json-patch+json")
        .body(patch.to_string().into_bytes())?;
    api.clone().into_client().request::<IgnoredAny>(request).await?;
    Ok(())
}

struct Subject<'a> {
    target: &'a JobTarget<'a>,
    job: &'a Object<BatchJob>,
    title: String,
    status: BatchJobStatus,
    suspend: Option<bool>,
    /// The actions that the status does not show yet. While there are any, it is no ground for a refusal.
    outstanding: Vec<Action>,
}

struct Plan {
    /// A field of the spec, and its new value.
    edit: Option<(&'static str, Value)>,
    /// Completes the sentence "The job …".
    outcome: &'static str,
}

impl<'a> Subject<'a> {
    fn new(target: &'a JobTarget<'a>, job: &'a Object<BatchJob>) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Spec {
            suspend: Option<bool>,
            #[serde(default)]
            actions: Vec<Action>,
        }
        let unreadable = || format!("cannot read job {}", job.name());
        let Spec { suspend, actions: mut outstanding } = job.spec().with_context(unreadable)?;
        let status: BatchJobStatus = job.status().with_context(unreadable)?;
        outstanding.retain(|action| action.serial > status.last_action);
        Ok(Self { target, job, title: title(&target.name(job), status.id), status, suspend, outstanding })
    }

    fn plan(&self, verb: Verb) -> anyhow::Result<Plan> {
        let Self { title, status, .. } = self;
        if let Verb::Act(kind) = verb {
            return self.act(kind);
        }
        ensure!(!self.target.names_elements(), "{title}: only a whole job can be suspended or resumed");
        ensure!(!self.has_finished(), AlreadyFinished(title.clone()));
        let (suspend, outcome) = match (verb, self.suspend) {
            (Verb::Suspend, Some(true)) => (None, "has been told to suspend already"),
            (Verb::Suspend, _) => (Some(json!(true)), "is being suspended"),
            (_, Some(true)) => (Some(json!(false)), "is being resumed"),
            // Any edit lifts a hold, and this one changes nothing else.
            (_, stated) if status.hold.is_some() => (Some(json!(stated.xor(Some(false)))), "is being resumed"),
            _ if status.reason == Some(Reason::SuspendedByLoad) => {
                bail!("{title} is suspended by its host's load, and goes on when that eases")
            }
            _ if status.reason == Some(Reason::SuspendedByWindow) => {
                bail!("{title} is outside a run window, and goes on when that opens")
            }
            _ => (None, "is not suspended"),
        };
        Ok(Plan { edit: suspend.map(|value| ("suspend", value)), outcome })
    }

    fn act(&self, kind: ActionKind) -> anyhow::Result<Plan> {
        let Self { title, status, outstanding, .. } = self;
        let selection = self.target.select(self.job)?;
        let (any_unended, any_begun) = match &selection {
            Some(selection) => {
                let stages = selection.stages(status)?;
                let placed = !stages.placed.is_empty() || !stages.in_line.is_empty();
                (placed || !stages.waiting.is_empty(), placed || !stages.ended.is_empty())
            }
            None => {
                (true, !status.pods.is_empty() || !matches!(status.phase, None | Some(Phase::Pending | Phase::Held)))
            }
        };
        if outstanding.is_empty() {
            match kind {
                ActionKind::Kill => ensure!(any_unended && !self.has_finished(), AlreadyFinished(title.clone())),
                ActionKind::Requeue => ensure!(any_begun || self.has_finished(), "{title} has not started"),
            }
        }

        let last = outstanding.iter().map(|action| action.serial).fold(status.last_action, u32::max);
        let selection = selection.filter(|_| self.target.names_elements());
        let elements = selection.map(|selection| selection.array.show(&selection.elements));
        let action = Action { serial: last.saturating_add(1), action: kind, elements };
        let outcome = match (kind, self.suspend) {
            (ActionKind::Kill, _) => "is being killed",
            (ActionKind::Requeue, Some(true)) => "is being requeued, and is held until `sluice resume`",
            (ActionKind::Requeue, _) => "is being requeued",
        };
        Ok(Plan { edit: Some(("actions", json!([&outstanding[..], &[action]].concat()))), outcome })
    }

    fn has_finished(&self) -> bool {
        self.outstanding.is_empty() && self.status.phase.is_some_and(Phase::is_final)
    }
}
