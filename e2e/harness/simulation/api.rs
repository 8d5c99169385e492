//! The administrator's client. A call costs far less than starting `kubectl`, which matters when polling.

use std::{path::Path, time::Duration};

use http::{Method, Request, header::CONTENT_TYPE};
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
    core::Status,
};
use serde_json::{Value, json};
use strum::EnumString;
use tokio::time::sleep;

use super::runtime::block_on;
use crate::harness::wait;

#[derive(Clone, Copy, Debug, EnumString)]
pub enum Kind {
    BatchJob,
    Queue,
    HostGroup,
    Policy,
    Pod,
    Node,
    Lease,
    ServiceAccount,
    Event,
}

impl Kind {
    pub fn collection(self, namespace: &str) -> String {
        match self {
            Self::BatchJob => format!("/apis/sluice.dev/v1alpha1/namespaces/{namespace}/batchjobs"),
            Self::Queue => "/apis/sluice.dev/v1alpha1/queues".into(),
            Self::HostGroup => "/apis/sluice.dev/v1alpha1/hostgroups".into(),
            Self::Policy => "/apis/sluice.dev/v1alpha1/policies".into(),
            Self::Pod => format!("/api/v1/namespaces/{namespace}/pods"),
            Self::Node => "/api/v1/nodes".into(),
            Self::Lease => format!("/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases"),
            Self::ServiceAccount => format!("/api/v1/namespaces/{namespace}/serviceaccounts"),
            Self::Event => format!("/api/v1/namespaces/{namespace}/events"),
        }
    }

    pub fn path(self, name: &str) -> String {
        let (namespace, name) = split(name);
        format!("{}/{name}", self.collection(namespace))
    }
}

/// Objects are named `NAME` in the namespace `default`, and `NAMESPACE/NAME` elsewhere.
pub fn split(name: &str) -> (&str, &str) {
    name.split_once('/').unwrap_or(("default", name))
}

/// The name by which `Api` knows `object`.
pub fn name_of(object: &Value) -> String {
    let name = text(&object["metadata"]["name"]);
    match object["metadata"]["namespace"].as_str() {
        None | Some("default") => name.into(),
        Some(namespace) => format!("{namespace}/{name}"),
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("{value} is not a string") };
    text
}

#[derive(Clone)]
pub struct Api {
    client: Client,
    /// Passes on a 429 where `client` would try again.
    pub(super) relay: Client,
}

impl Api {
    pub fn connect(kubeconfig: &Path) -> Self {
        block_on(async {
            let kubeconfig = Kubeconfig::read_from(kubeconfig).unwrap();
            let config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
            let mut once = config.clone();
            once.default_retry = false;
            Self { client: Client::try_from(config).unwrap(), relay: Client::try_from(once).unwrap() }
        })
    }

    #[track_caller]
    pub fn create(&self, manifest: impl Into<Value>) -> Value {
        let manifest = manifest.into();
        let kind: Kind = text(&manifest["kind"]).parse().unwrap();
        let collection = kind.collection(split(&name_of(&manifest)).0);
        self.call(Method::POST, &format!("{collection}?fieldValidation=Strict"), manifest).unwrap()
    }

    /// Null if there is no such object.
    #[track_caller]
    pub fn get(&self, kind: Kind, name: &str) -> Value {
        match self.call(Method::GET, &kind.path(name), Value::Null) {
            Err(kube::Error::Api(status)) if status.is_not_found() => Value::Null,
            reply => reply.unwrap(),
        }
    }

    /// Every object of `kind` in the namespace `default`.
    #[track_caller]
    pub fn list(&self, kind: Kind) -> Vec<Value> {
        self.select(kind, "default", "")
    }

    #[track_caller]
    pub fn select(&self, kind: Kind, namespace: &str, labels: &str) -> Vec<Value> {
        let path = format!("{}?labelSelector={labels}", kind.collection(namespace));
        let mut list = self.call(Method::GET, &path, Value::Null).unwrap();
        std::mem::take(list["items"].as_array_mut().unwrap())
    }

    /// Sends a JSON merge patch.
    #[track_caller]
    pub fn patch(&self, kind: Kind, name: &str, patch: Value) -> Value {
        self.call(Method::PATCH, &format!("{}?fieldValidation=Strict", kind.path(name)), patch).unwrap()
    }

    #[track_caller]
    pub fn patch_spec(&self, kind: Kind, name: &str, spec: Value) -> Value {
        self.patch(kind, name, json!({"spec": spec}))
    }

    #[track_caller]
    pub fn patch_status(&self, kind: Kind, name: &str, status: Value) -> Value {
        self.call(Method::PATCH, &format!("{}/status", kind.path(name)), json!({"status": status})).unwrap()
    }

    #[track_caller]
    pub fn delete(&self, kind: Kind, name: &str) {
        self.call(Method::DELETE, &kind.path(name), Value::Null).unwrap();
    }

    /// Deletes a pod with no grace period. It may have gone already, and another may have taken its name.
    #[track_caller]
    pub fn delete_now(&self, pod: &Value) {
        let options = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}});
        match self.call(Method::DELETE, &Kind::Pod.path(&name_of(pod)), options) {
            Err(kube::Error::Api(status)) if status.is_not_found() || status.is_conflict() => {}
            reply => drop(reply.unwrap()),
        }
    }

    /// Evicts a pod as `kubectl drain` does.
    #[track_caller]
    pub fn evict(&self, pod: &Value) {
        let eviction =
            json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod["metadata"]["name"]}});
        self.call(Method::POST, &format!("{}/eviction", Kind::Pod.path(&name_of(pod))), eviction).unwrap();
    }

    /// Reads the object until `holds` accepts it; `what` completes "until KIND NAME …".
    #[track_caller]
    pub fn until(&self, kind: Kind, name: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait::until(&format!("{kind:?} {name} {what}"), || self.get(kind, name), holds)
    }

    /// Waits until the object's status has every field of `expected`, and returns the whole status.
    #[track_caller]
    pub fn await_status(&self, kind: Kind, name: &str, expected: Value) -> Value {
        let what = format!("the status of {kind:?} {name} has {expected}");
        wait::until(&what, || self.get(kind, name)["status"].clone(), |status| includes(status, &expected))
    }

    #[track_caller]
    pub fn await_gone(&self, kind: Kind, name: &str) {
        self.until(kind, name, "is gone", Value::is_null);
    }

    /// Repeats a request through an outage of the API server, and returns its refusal if it gives one.
    pub async fn insist(&self, method: Method, path: &str, body: Value) -> Result<(), Box<Status>> {
        loop {
            match self.client.request_text(request(method.clone(), path, &body)).await {
                Ok(_) => return Ok(()),
                Err(kube::Error::Api(status)) if status.code < 429 => return Err(status),
                Err(_) => sleep(Duration::from_millis(500)).await,
            }
        }
    }

    fn call(&self, method: Method, path: &str, body: Value) -> kube::Result<Value> {
        block_on(self.client.request(request(method, path, &body)))
    }
}

fn request(method: Method, path: &str, body: &Value) -> Request<Vec<u8>> {
    let format = if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
    let body = if body.is_null() { Vec::new() } else { body.to_string().into_bytes() };
    Request::builder().method(method).uri(path).header(CONTENT_TYPE, format).body(body).unwrap()
}

fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, value)| includes(&actual[key], value)),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| includes(a, e))
        }
        _ => actual == expected,
    }
}
