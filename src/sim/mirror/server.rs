//! The few paths of the Kubernetes API, and of the operator's query API, that the commands read.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Path, Query, Request, State},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::Mutex};

use super::{
    Mirror,
    jobs::{Job, NAME_PREFIX},
    selector::Selector,
};
use crate::{
    api::{
        keys::{JOB_LABEL, LEASE_NAME},
        query::{
            CAUSES_PATH, ENDPOINT_ANNOTATION, Endpoint, HOLDER_HEADER, HOSTS_PATH, PATIENT_WHY_PATH, Place, WHY_PATH,
        },
    },
    model::task::{JobId, Uid},
};

/// That of all the jobs.
pub const NAMESPACE: &str = "sim";
const OURS: &str = "/apis/sluice.dev/v1alpha1";

type Shared = State<Arc<Mutex<Mirror>>>;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Listing {
    field_selector: String,
    label_selector: String,
    limit: Option<usize>,
    #[serde(rename = "continue")]
    from: usize,
}

/// Answers only those who have the token, since loopback is open to every user of the machine and to web pages.
pub async fn serve(listener: TcpListener, token: Arc<str>, mirror: Mirror) -> anyhow::Result<()> {
    let machine = Place::Machine(hostname::get()?.to_string_lossy().into());
    let endpoint = serde_json::to_string(&Endpoint { port: listener.local_addr()?.port(), place: machine })?;
    let lease = json!({
        "metadata": {"name": LEASE_NAME, "namespace": NAMESPACE, "annotations": {ENDPOINT_ANNOTATION: endpoint}},
        "spec": {"holderIdentity": token},
    });
    let leases = get(async move || page(vec![lease], None));
    let caller = post(async || Json(json!({"metadata": {}, "status": {"userInfo": {"username": "simulator"}}})));
    let hosts = async |State(mirror): Shared| Json(mirror.lock().await.hosts());
    let why = get(async |State(mirror): Shared, Path(uid): Path<Uid>| Json(mirror.lock().await.outlook(uid)));
    let causes = async |State(mirror): Shared, Path(uids): Path<String>| {
        let mirror = mirror.lock().await;
        Json(Vec::from_iter(uids.split(',').map(|uid| mirror.explain(Uid(uid.parse().ok()?)))))
    };
    let routes = Router::new()
        .route(&format!("{OURS}/batchjobs"), get(jobs))
        .route(&format!("{OURS}/namespaces/{NAMESPACE}/batchjobs"), get(jobs))
        .route(&format!("{OURS}/namespaces/{NAMESPACE}/batchjobs/{{name}}"), get(job))
        .route(&format!("{OURS}/{{collection}}"), get(objects))
        .route(&format!("{OURS}/{{collection}}/{{name}}"), get(object))
        .route(&format!("/api/v1/namespaces/{NAMESPACE}/pods"), get(pods))
        .route("/api/v1/{collection}", get(objects))
        .route("/api/v1/{collection}/{name}", get(object))
        .route("/apis/coordination.k8s.io/v1/leases", leases)
        .route("/apis/authentication.k8s.io/v1/selfsubjectreviews", caller)
        .route(HOSTS_PATH, get(hosts))
        .route(&format!("{WHY_PATH}{{uid}}"), why.clone())
        .route(&format!("{PATIENT_WHY_PATH}{{uid}}"), why)
        .route(&format!("{CAUSES_PATH}{{uids}}"), get(causes))
        .method_not_allowed_fallback(async || read_only())
        .fallback(async |request: Request| if request.method().is_safe() { not_found() } else { read_only() })
        .layer(middleware::from_fn_with_state(token, require_token));
    Ok(axum::serve(listener, routes.with_state(Arc::new(Mutex::new(mirror)))).await?)
}

async fn require_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let given = move |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let bearer = given(header::AUTHORIZATION.as_str()).and_then(|value| value.strip_prefix("Bearer "));
    match bearer.or(given(HOLDER_HEADER)) == Some(&token) {
        true => next.run(request).await,
        false => failure(StatusCode::FORBIDDEN, "Forbidden", "this simulated cluster answers only Sluice's commands"),
    }
}

async fn jobs(State(mirror): Shared, Query(listing): Query<Listing>) -> Response {
    let (mirror, fields) = (mirror.lock().await, Selector::parse(&listing.field_selector));
    let rest = mirror.jobs.iter().enumerate().skip(listing.from);
    let mut chosen = rest.filter(|(_, job)| fields.admits(|field, value| job.has(field, value)));
    let items = chosen.by_ref().take(listing.limit.unwrap_or(usize::MAX));
    let items = items.map(|(_, job)| job.object(mirror.scheduler.policy())).collect();
    page(items, chosen.next().map(|(at, _)| at))
}

async fn job(State(mirror): Shared, Path(name): Path<String>) -> Response {
    let mirror = mirror.lock().await;
    named(&mirror, &name).map_or_else(not_found, |job| Json(job.object(mirror.scheduler.policy())).into_response())
}

async fn pods(State(mirror): Shared, Query(listing): Query<Listing>) -> Response {
    let (mirror, labels) = (mirror.lock().await, Selector::parse(&listing.label_selector));
    let job = labels.wanted(JOB_LABEL).and_then(|name| named(&mirror, name));
    page(job.into_iter().flat_map(Job::pods).collect(), None)
}

async fn objects(State(mirror): Shared, Path(collection): Path<String>) -> Response {
    mirror.lock().await.objects.get(&*collection).map_or_else(not_found, |objects| page(objects.clone(), None))
}

async fn object(State(mirror): Shared, Path((collection, name)): Path<(String, String)>) -> Response {
    let mirror = mirror.lock().await;
    let found = mirror.objects.get(&*collection).into_iter().flatten().find(|it| it["metadata"]["name"] == name);
    found.map_or_else(not_found, |object| Json(object).into_response())
}

fn named<'a>(mirror: &'a Mirror, name: &str) -> Option<&'a Job> {
    let id = JobId(name.strip_prefix(NAME_PREFIX)?.parse().ok()?);
    mirror.jobs.get(mirror.jobs.binary_search_by_key(&id, |job| job.id).ok()?)
}

fn page(items: Vec<Value>, next: Option<usize>) -> Response {
    Json(json!({"metadata": {"continue": next.map(|next| next.to_string())}, "items": items})).into_response()
}

fn not_found() -> Response {
    failure(StatusCode::NOT_FOUND, "NotFound", "the simulated cluster has no such thing")
}

fn read_only() -> Response {
    failure(StatusCode::METHOD_NOT_ALLOWED, "MethodNotAllowed", "this is a simulated cluster, which cannot be changed")
}

fn failure(code: StatusCode, reason: &str, message: &str) -> Response {
    let status = json!({
        "apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code.as_u16(), "reason": reason, "message": message,
    });
    (code, Json(status)).into_response()
}
