//! Requests to the API server. None is retried here, and a failure says whether the write can have happened.

use std::time::Duration;

use anyhow::Context;
use http::{Method, header};
use kube::{Resource, core::Status};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::fence::Fence;
use crate::{api::object::Object, connection, model::task::Uid};

/// The server is asked to give up sooner than we do, so that a write is not left running after we have.
const SERVER_TIMEOUT: &str = "timeout=10s";
const TIMEOUT: Duration = Duration::from_secs(15);
const JSON: &str = "application/json";
const JSON_PATCH: &str = "application/json-patch+json";
/// Spares the server encoding a whole object that nobody reads.
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing was written.
    #[error("{}", .0.message)]
    Refused(Box<Status>),
    /// The server failed, or a webhook did.
    #[error("{}", .0.message)]
    Broke(Box<Status>),
    /// The request may have been carried out, or may yet be.
    #[error("{0}")]
    Unknown(String),
}

impl Failure {
    pub fn has_code(&self, code: u16) -> bool {
        matches!(self, Self::Refused(status) if status.code == code)
    }
}

/// Where an object, or a collection of them, is.
#[derive(Clone, Debug)]
pub struct Path(String);

impl Path {
    pub fn all<K: Resource<DynamicType = ()>>(namespace: Option<&str>) -> Self {
        Self(K::url_path(&(), namespace))
    }

    pub fn of<K: Resource<DynamicType = ()>>(namespace: Option<&str>, name: &str) -> Self {
        Self::all::<K>(namespace).join(name)
    }

    pub fn join(&self, segment: &str) -> Self {
        Self(format!("{}/{segment}", self.0))
    }
}

#[derive(Clone)]
pub struct Client {
    kube: kube::Client,
    pub fence: Fence,
}

impl Client {
    /// `namespace` is the operator's own.
    pub async fn connect(namespace: Option<String>) -> anyhow::Result<Self> {
        let mut config = kube::Config::infer().await.context("cannot find a kubeconfig or a service account")?;
        config.default_retry = false;
        config.default_namespace = namespace.unwrap_or(config.default_namespace);
        let fence = Fence::default();
        Ok(Self { kube: connection::open_on(fence.clone(), config)?, fence })
    }

    pub fn kube(&self) -> kube::Client {
        self.kube.clone()
    }

    pub fn namespace(&self) -> &str {
        self.kube.default_namespace()
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &Path, query: &str) -> Result<Option<T>, Failure> {
        match self.send(Method::GET, path, query, (JSON, JSON), None).await {
            Err(failure) if failure.has_code(404) => Ok(None),
            reply => decode(&reply?).map(Some),
        }
    }

    pub async fn create<K>(&self, collection: &Path, object: &Value) -> Result<Object<K>, Failure> {
        decode(&self.send(Method::POST, collection, "", (JSON, JSON), Some(object)).await?)
    }

    /// What admission would make of an object.
    pub async fn dry_run<K>(&self, collection: &Path, object: &Value) -> Result<Object<K>, Failure> {
        decode(&self.send(Method::POST, collection, "dryRun=All", (JSON, JSON), Some(object)).await?)
    }

    pub async fn post(&self, path: &Path, body: &Value) -> Result<(), Failure> {
        self.send(Method::POST, path, "", (JSON, JSON), Some(body)).await.map(drop)
    }

    pub async fn put(&self, path: &Path, object: &Value) -> Result<(), Failure> {
        self.send(Method::PUT, path, "", (JSON, JSON), Some(object)).await.map(drop)
    }

    /// A strategic merge patch, for built-in kinds.
    pub async fn patch(&self, path: &Path, patch: &Value) -> Result<(), Failure> {
        self.change(Method::PATCH, path, "application/strategic-merge-patch+json", patch).await
    }

    /// Replaces the whole status, unless the name now belongs to another object.
    pub async fn set_status(&self, path: &Path, uid: Uid, status: Value) -> Result<(), Failure> {
        self.change(Method::PATCH, &path.join("status"), JSON_PATCH, &status_patch(uid, None, &status)).await
    }

    /// The same, against the object's version, so that a write that was given up on cannot land on top of a later one.
    /// `version` is the last that is known, and the new one is returned.
    pub async fn advance_status(&self, path: &Path, uid: Uid, version: u64, status: Value) -> Result<u64, Failure> {
        let write = async |version| {
            let (path, patch) = (path.join("status"), status_patch(uid, Some(version), &status));
            version_in(&self.send(Method::PATCH, &path, "", (JSON_PATCH, METADATA_ONLY), Some(&patch)).await?)
        };
        let written = async {
            match write(version).await {
                Err(outdated) if outdated.has_code(409) => {
                    write(version_in(&self.send(Method::GET, path, "", (JSON, METADATA_ONLY), None).await?)?).await
                }
                written => written,
            }
        };
        written.await.or_else(|failure| if failure.has_code(404) { Ok(version) } else { Err(failure) })
    }

    pub async fn delete(&self, path: &Path, uid: Uid) -> Result<(), Failure> {
        self.change(Method::DELETE, path, JSON, &json!({"preconditions": {"uid": uid}})).await
    }

    pub async fn delete_at_once(&self, path: &Path, uid: Uid) -> Result<(), Failure> {
        self.change(Method::DELETE, path, JSON, &json!({"preconditions": {"uid": uid}, "gracePeriodSeconds": 0})).await
    }

    /// An object that is gone needs no change.
    async fn change(&self, method: Method, path: &Path, content_type: &str, body: &Value) -> Result<(), Failure> {
        match self.send(method, path, "", (content_type, METADATA_ONLY), Some(body)).await {
            Err(failure) if !failure.has_code(404) => Err(failure),
            _ => Ok(()),
        }
    }

    async fn send(
        &self,
        method: Method,
        path: &Path,
        query: &str,
        (content_type, accept): (&str, &str),
        body: Option<&Value>,
    ) -> Result<String, Failure> {
        let separator = if query.is_empty() { "" } else { "&" };
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{}?{query}{separator}{SERVER_TIMEOUT}", path.0))
            .header(header::CONTENT_TYPE, content_type)
            .header(header::ACCEPT, accept)
            .header(header::USER_AGENT, "sluice")
            .body(body.map(|body| body.to_string().into_bytes()).unwrap_or_default())
            .map_err(unknown)?;
        tokio::time::timeout(TIMEOUT, self.kube.request_text(request)).await.map_err(unknown)?.map_err(|error| {
            match error {
                // Expired credentials, timeouts and throttling say nothing about the request itself.
                kube::Error::Api(status) if matches!(status.code, 400 | 402..=407 | 409..=428) => {
                    Failure::Refused(status)
                }
                kube::Error::Api(status) if is_about_a_budget(&status) => Failure::Refused(status),
                kube::Error::Api(status) if status.code == 500 => Failure::Broke(status),
                other => unknown(other),
            }
        })
    }
}

fn status_patch(uid: Uid, version: Option<u64>, status: &Value) -> Value {
    let is_same = json!({"op": "test", "path": "/metadata/uid", "value": uid});
    // Unlike a failed test, a version that differs is answered with 409.
    let is_unchanged = version
        .map(|version| json!({"op": "replace", "path": "/metadata/resourceVersion", "value": version.to_string()}));
    [is_same]
        .into_iter()
        .chain(is_unchanged)
        .chain([json!({"op": "add", "path": "/status", "value": status})])
        .collect()
}

fn version_in(reply: &str) -> Result<u64, Failure> {
    decode::<Object<()>>(reply).map(|object| object.version())
}

/// A disruption budget refuses an eviction with 429, the code for throttling.
fn is_about_a_budget(status: &Status) -> bool {
    status.details.iter().flat_map(|details| &details.causes).any(|cause| cause.reason == "DisruptionBudget")
}

fn decode<T: DeserializeOwned>(reply: &str) -> Result<T, Failure> {
    serde_json::from_str(reply).map_err(unknown)
}

pub fn unknown(error: impl std::fmt::Display) -> Failure {
    Failure::Unknown(error.to_string())
}
