//! The requests that the page makes.

use std::{fs, sync::Arc};

use anyhow::Context;
use axum::{
    Json, Router,
    body::Body,
    extract::{self, DefaultBodyLimit, Path, Query},
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use indexmap::IndexSet;
use serde::Deserialize;
use uuid::Uuid;

use super::{
    Console,
    forms::{self, DraftForm, PaceForm},
    playback::Run,
    problem::{Field, Problem},
    runs::Key,
    saved,
    sources::{self, LARGEST_CONFIG},
    views,
};
use crate::sim::experiments::{Experiment, ExperimentId, FileName, Staged, VersionNumber};

type State = extract::State<Arc<Console>>;
type Reply<T> = Result<Json<T>, Problem>;

#[derive(Deserialize)]
struct Creation {
    name: String,
    workload: Uuid,
    draft: DraftForm,
}

#[derive(Deserialize)]
struct Upload {
    name: FileName,
}

#[derive(Deserialize)]
struct Local {
    path: String,
}

#[derive(Deserialize)]
struct Choice {
    /// With commas between.
    versions: String,
}

pub fn routes(console: Arc<Console>) -> Router {
    let one = Router::new()
        .route("/", get(experiment).delete(remove))
        .route("/comparison", get(comparison))
        .route("/comparison.html", get(comparison_file))
        .route("/versions", post(add_version))
        .route("/versions/{number}", get(version))
        .route("/versions/{number}/jobs.csv", get(jobs_csv))
        .route("/versions/{number}/run", get(run).post(run_again).patch(pace).delete(cancel));
    Router::new()
        .route("/api/workloads", post(copy_workload).put(upload_workload))
        .route("/api/configurations", post(configuration))
        .route("/api/experiments", get(listing).post(create))
        .nest("/api/experiments/{id}", one)
        // With room for JSON's escapes.
        .layer(DefaultBodyLimit::max(2 * LARGEST_CONFIG))
        .with_state(console)
}

async fn listing(console: State) -> Reply<views::Listing> {
    console.work(|console| Ok(Json(views::Listing::of(console.writer.store(), &console.runs)?))).await
}

async fn upload_workload(console: State, Query(Upload { name }): Query<Upload>, body: Body) -> Reply<views::Workload> {
    let staged = console.work(|console| Ok(sources::receive(&console.writer, name, body)?)).await?;
    console.heavy_work(|console| offer(console, staged)).await
}

async fn copy_workload(console: State, Json(Local { path }): Json<Local>) -> Reply<views::Workload> {
    console.heavy_work(move |console| offer(console, sources::copy(&console.writer, &path)?)).await
}

fn offer(console: &Console, staged: Staged) -> Reply<views::Workload> {
    let (trace, name) = (sources::read_trace(&staged.path(), &Default::default())?, staged.name.clone());
    let id = console.workloads.keep(staged);
    Ok(Json(views::Workload { id, name, jobs: trace.jobs.len(), cpus: trace.cpus, skipped: trace.skipped.total() }))
}

async fn configuration(console: State, Json(Local { path }): Json<Local>) -> Reply<views::Configuration> {
    let (text, notes) = console.work(move |_| Ok(sources::config(&path)?)).await?;
    Ok(Json(views::Configuration { text, notes }))
}

async fn create(console: State, Json(Creation { name, workload, draft }): Json<Creation>) -> Reply<ExperimentId> {
    let create = move |console: &Arc<Console>| {
        let name = forms::label(Field::Name, &name)?;
        let workload = console.workloads.get(workload).map_err(|error| Field::Workload.problem(error))?;
        let (draft, compression) = draft.check(|config| sources::read_trace(&workload.path(), config))?;
        let name = if name.is_empty() { workload.name.to_string() } else { name };
        let (experiment, version) = console.writer.create(&name, &workload, &draft)?;
        console.runs.start(&experiment, version, compression)?;
        Ok(Json(experiment.id))
    };
    console.heavy_work(create).await
}

async fn add_version(
    console: State,
    Path(id): Path<ExperimentId>,
    Json(form): Json<DraftForm>,
) -> Reply<VersionNumber> {
    let add = move |console: &Arc<Console>| {
        let experiment = console.writer.store().experiment(&id)?;
        let (draft, compression) = form.check(|config| sources::read_trace(&experiment.workload(), config))?;
        let version = console.writer.add_version(&experiment, &draft)?;
        let number = version.number;
        console.runs.start(&experiment, version, compression)?;
        Ok(Json(number))
    };
    console.heavy_work(add).await
}

/// Works on the experiment of that id.
async fn with<T: Send + 'static>(
    console: State,
    id: ExperimentId,
    work: impl FnOnce(&Console, Experiment) -> anyhow::Result<T> + Send + 'static,
) -> Result<T, Problem> {
    console.work(move |console| Ok(work(console, console.writer.store().experiment(&id)?)?)).await
}

async fn experiment(console: State, Path(id): Path<ExperimentId>) -> Reply<views::Experiment> {
    with(console, id, |console, experiment| views::Experiment::of(experiment, &console.runs)).await.map(Json)
}

async fn remove(console: State, Path(id): Path<ExperimentId>) -> Reply<()> {
    with(console, id, |console, experiment| console.runs.remove_if_idle(&console.writer, &experiment)).await.map(Json)
}

async fn version(console: State, Path((id, number)): Path<Key>) -> Reply<views::Version> {
    with(console, id, move |_, experiment| views::Version::of(experiment.version(number)?)).await.map(Json)
}

async fn jobs_csv(console: State, Path((id, number)): Path<Key>) -> Result<Response, Problem> {
    let name = format!("{id}-{number}-jobs.csv");
    let read = move |_: &Console, experiment: Experiment| {
        fs::read(experiment.version(number)?.jobs_csv()).context("cannot read the jobs")
    };
    Ok(download(&name, "text/csv", with(console, id, read).await?))
}

async fn comparison(console: State, Path(id): Path<ExperimentId>, choice: Query<Choice>) -> Reply<views::Comparison> {
    let numbers = choice.versions.split(',').map(str::parse).collect::<Result<IndexSet<_>, _>>();
    let numbers = Vec::from_iter(numbers.context("versions are numbers with commas between")?);
    with(console, id, move |_, experiment| views::Comparison::of(experiment, &numbers)).await.map(Json)
}

async fn comparison_file(console: State, id: Path<ExperimentId>, choice: Query<Choice>) -> Result<Response, Problem> {
    let name = format!("{}-comparison.html", *id);
    let Json(comparison) = comparison(console, id, choice).await?;
    Ok(download(&name, "text/html", saved::html(&comparison)?))
}

fn download(name: &str, kind: &str, content: impl IntoResponse) -> Response {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "-");
    let headers = [
        (CONTENT_TYPE, format!("{kind}; charset=utf-8")),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, content).into_response()
}

async fn run(console: State, Path(key): Path<Key>) -> Json<Option<Run>> {
    Json(console.runs.get(&key))
}

async fn run_again(console: State, Path((id, number)): Path<Key>, Json(form): Json<PaceForm>) -> Reply<()> {
    let compression = form.check()?;
    let start = move |console: &Console, experiment: Experiment| {
        console.runs.start(&experiment, experiment.version(number)?, compression)
    };
    with(console, id, start).await.map(Json)
}

async fn pace(console: State, Path(key): Path<Key>, Json(form): Json<PaceForm>) -> Reply<()> {
    let compression = form.check()?;
    console.runs.change(&key, |run| run.compression = compression);
    Ok(Json(()))
}

async fn cancel(console: State, Path(key): Path<Key>) -> Json<()> {
    console.runs.change(&key, |run| run.cancelled = true);
    Json(())
}
