//! The two HTTP servers: metrics and health on the pod network, and the query API on loopback.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    extract::{Path, Request, State},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use tokio::{net::TcpListener, sync::Mutex, task::spawn_blocking, time::timeout};

use super::{
    controller::Controller,
    driver::{Handle, Stage},
    metrics::Metrics,
};
use crate::{
    api::query::{CAUSES_PATH, HOLDER_HEADER, HOSTS_PATH, PATIENT_WHY_PATH, WHY_PATH},
    model::{
        report::{Explanation, Start, Unforeseeable},
        task::Uid,
    },
};

/// What a forecast of a job's start may cost.
#[derive(Clone, Copy)]
struct Allowance {
    time: Duration,
    /// Copying the scheduler holds up dispatch, for longer the more jobs wait.
    most_waiting: u32,
}

const QUICK: Allowance = Allowance { time: Duration::from_millis(100), most_waiting: 10_000 };
const PATIENT: Allowance = Allowance { time: Duration::from_secs(5), most_waiting: u32::MAX };
/// Time enough to find that there is nothing to forecast.
const LEAST_FORECAST: Duration = Duration::from_millis(20);

pub async fn serve_metrics(listener: TcpListener, metrics: Arc<Metrics>, handle: Handle) -> std::io::Result<()> {
    let scrape = async move |State(handle): State<Handle>| {
        let text = metrics.render(handle.ask(Controller::snapshot).await.as_ref());
        text.map(|text| ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text))
            .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    };
    let ready = async |State(handle): State<Handle>| match handle.is_at(Stage::Syncing) {
        true => (StatusCode::SERVICE_UNAVAILABLE, "reading the cluster\n"),
        false => (StatusCode::OK, "ok\n"),
    };
    let routes =
        Router::new().route("/metrics", get(scrape)).route("/healthz", get("ok\n")).route("/readyz", get(ready));
    axum::serve(listener, routes.with_state(handle)).await
}

pub async fn serve_queries(listener: TcpListener, holder: Arc<str>, handle: Handle) -> std::io::Result<()> {
    let hosts = async |State(handle): State<Handle>| answer(handle.ask(Controller::host_reports).await);
    let why = |allowance| {
        get(async move |State(handle): State<Handle>, Path(uid): Path<Uid>| {
            answer(explain(&handle, uid, allowance).await)
        })
    };
    let causes = async |State(handle): State<Handle>, Path(uids): Path<String>| {
        let uids = Vec::from_iter(uids.split(',').map(|uid| uid.parse().ok().map(Uid)));
        let explain = move |controller: &Controller| Vec::from_iter(uids.iter().map(|uid| controller.explain((*uid)?)));
        answer(handle.ask(explain).await)
    };
    let routes = Router::new()
        .route(&format!("{CAUSES_PATH}{{uids}}"), get(causes))
        .route(HOSTS_PATH, get(hosts))
        .route(&format!("{WHY_PATH}{{uid}}"), why(QUICK))
        .route(&format!("{PATIENT_WHY_PATH}{{uid}}"), why(PATIENT))
        .layer(middleware::from_fn_with_state(holder, require_holder));
    axum::serve(listener, routes.with_state(handle)).await
}

/// Each copy of the scheduler is as large as the real one, so there is one at a time.
async fn explain(handle: &Handle, uid: Uid, allowance: Allowance) -> Option<Option<Explanation>> {
    static TURN: Mutex<()> = Mutex::const_new(());
    let (deadline, turn) = (Instant::now() + allowance.time, TURN.lock().await);
    let asked = handle.ask(move |controller| controller.outlook(uid, allowance.most_waiting)).await?;
    let Some((mut explanation, Some((scheduler, request)))) = asked else {
        return Some(asked.map(|(explanation, _)| explanation));
    };
    let start = spawn_blocking(move || {
        let _turn = turn;
        scheduler.forecast(request, || Instant::now() < deadline)
    });
    // One step of a forecast can be long, so the answer does not wait for the last.
    let start = timeout(deadline.saturating_duration_since(Instant::now()).max(LEAST_FORECAST), start).await;
    explanation.detail.start = start.unwrap_or(Ok(Start::Unknown(Unforeseeable::TooFar))).ok()?;
    Some(Some(explanation))
}

fn answer<T>(answer: Option<T>) -> Result<Json<T>, StatusCode> {
    answer.map(Json).ok_or(StatusCode::SERVICE_UNAVAILABLE)
}

/// Outside a cluster, loopback is open to every user of the machine and to web pages.
async fn require_holder(State(holder): State<Arc<str>>, request: Request, next: Next) -> Response {
    match request.headers().get(HOLDER_HEADER).is_some_and(|given| given == &*holder) {
        true => next.run(request).await,
        false => StatusCode::FORBIDDEN.into_response(),
    }
}
