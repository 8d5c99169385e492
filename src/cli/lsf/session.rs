//! A command's way to the cluster. It sits out an outage, since clients take a failed poll for lost jobs.

use std::{pin::pin, time::Duration};

use anyhow::Context;
use futures::TryStreamExt;
use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use kube::{
    Api, Client, Resource,
    api::{ListParams, WatchEvent, WatchParams},
};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep, timeout_at};

use crate::{
    api::{
        batch_job::BatchJob,
        job_status::BatchJobStatus,
        object::Object,
        policy::{POLICY_NAME, Policy, PolicySpec, PolicyStatus},
        queue::Queue,
        scalars::Span,
    },
    cli::{kubeconfig::connect, operator_link::Link, output::error_text},
    listing::list,
};

const PATIENCE_VARIABLE: &str = "SLUICE_RETRY_FOR";
/// Just under the minute that clients give a command.
const PATIENCE: Duration = Duration::from_secs(55);

pub type Job = Object<BatchJob>;

#[derive(Debug, thiserror::Error)]
#[error("Sluice is not responding: {0}")]
pub struct Outage(pub String);

#[derive(Clone)]
pub struct Session {
    pub client: Client,
    pub jobs: Api<Job>,
    pub patience: Duration,
}

impl Session {
    pub async fn open() -> anyhow::Result<Self> {
        let stated = std::env::var(PATIENCE_VARIABLE).ok().map(Span::try_from).transpose();
        let patience = stated.map_err(anyhow::Error::msg).context(PATIENCE_VARIABLE)?.map_or(PATIENCE, |span| span.0);
        let client = connect().await.map_err(|error| Outage(error_text(&error)))?;
        Ok(Self { jobs: Api::default_namespaced(client.clone()), client, patience })
    }

    /// Repeats a call for as long as it fails through no fault of its own.
    pub async fn persist<T, E: Into<anyhow::Error>>(
        &self,
        mut call: impl AsyncFnMut() -> Result<T, E>,
    ) -> anyhow::Result<T> {
        let (deadline, mut pause) = (Instant::now() + self.patience, Duration::from_millis(50));
        loop {
            let cause = match timeout_at(deadline, call()).await.map(|result| result.map_err(Into::into)) {
                Ok(Err(error)) if error.chain().filter_map(|cause| cause.downcast_ref()).any(may_pass) => {
                    error_text(&error)
                }
                Ok(result) => return result,
                Err(_) => "the API server does not answer".into(),
            };
            anyhow::ensure!(Instant::now() + pause < deadline, Outage(cause));
            sleep(pause).await;
            pause = (pause * 2).min(Duration::from_secs(2));
        }
    }

    /// Who the API server takes the caller for.
    pub async fn user(&self) -> anyhow::Result<String> {
        let reviews: Api<SelfSubjectReview> = Api::all(self.client.clone());
        let review = self.persist(async || reviews.create(&Default::default(), &Default::default()).await).await?;
        review.status.and_then(|status| status.user_info?.username).context("the API server does not say who you are")
    }

    /// An empty one, if there is none.
    pub async fn policy(&self) -> anyhow::Result<(PolicySpec, PolicyStatus)> {
        let policies: Api<Object<Policy>> = Api::all(self.client.clone());
        let policy =
            self.persist(async || policies.get_opt(POLICY_NAME).await).await.context(needs_role("the Policy"))?;
        policy.map_or(Ok(Default::default()), |policy| Ok((policy.spec()?, policy.status()?)))
    }

    pub async fn all<K: Resource<DynamicType = ()>>(&self) -> anyhow::Result<Vec<Object<K>>> {
        let api = Api::all(self.client.clone());
        self.persist(async || list(&api, ListParams::default(), Some).await).await.context(needs_role(&K::plural(&())))
    }

    pub async fn require_queue(&self, name: &str) -> anyhow::Result<()> {
        anyhow::ensure!(self.all::<Queue>().await?.iter().any(|queue| queue.name() == name), "{name}: No such queue");
        Ok(())
    }

    /// `None` unless the caller may ask the operator, and it answers.
    pub async fn ask<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        Link::from_environment().ask(&self.client, path).await.ok()
    }

    /// The job, once its status is as wanted.
    pub async fn follow(&self, mut job: Job, wanted: impl Fn(&BatchJobStatus) -> bool) -> anyhow::Result<Job> {
        let (name, uid) = (job.name().to_owned(), job.uid());
        let is_wanted = |job: &Job| job.status().is_ok_and(|status| wanted(&status));
        let only_it = WatchParams::default().fields(&format!("metadata.name={name}")).timeout(50);
        while !is_wanted(&job) {
            let watch = async {
                let mut events = pin!(self.jobs.watch(&only_it, &job.version().to_string()).await.ok()?);
                loop {
                    match events.try_next().await.ok()?? {
                        WatchEvent::Modified(seen) if is_wanted(&seen) => return Some(seen),
                        WatchEvent::Modified(_) | WatchEvent::Bookmark(_) => {}
                        _ => return None,
                    }
                }
            };
            if let Some(seen) = watch.await {
                return Ok(seen);
            }
            sleep(Duration::from_millis(200)).await;
            let seen = self.persist(async || self.jobs.get_opt(&name).await).await?;
            job = seen.filter(|seen| seen.uid() == uid).context("the job has been deleted")?;
        }
        Ok(job)
    }
}

fn may_pass(error: &kube::Error) -> bool {
    match error {
        kube::Error::Api(status) => matches!(status.code, 408 | 410 | 429 | 500..),
        _ => true,
    }
}

fn needs_role(what: &str) -> String {
    format!("cannot read {what}, which takes the role sluice-cluster")
}
