//! The node agent: serves the node's load as Prometheus metrics, and freezes the pods of suspended jobs.

mod average;
mod cgroups;
mod cpu;
mod disks;
mod freezer;
mod latest;
mod memory;
pub(crate) mod metrics;
mod pressure;
mod sampler;
mod site_indices;
mod suspensions;
mod terminals;

use std::{
    convert::Infallible,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, anyhow, ensure};
use axum::{Json, Router, extract::State, http::StatusCode, routing::get};
use futures::future::OptionFuture;
use http::header::CONTENT_TYPE;
use jiff::SignedDuration;
use tokio::{net::TcpListener, time::timeout};

use self::{
    cgroups::Hierarchy,
    freezer::Freezer,
    latest::Latest,
    metrics::Metrics,
    sampler::{Sampler, Sources},
    site_indices::SiteIndices,
};
use crate::{
    api::freezing::{FROZEN_PATH, Frozen},
    model::names::HostName,
};

/// The first sample normally takes milliseconds.
const FIRST_SAMPLE_WITHIN: Duration = Duration::from_secs(2);

/// The kernel counts CPU time in hundredths of a second, so a shorter interval measures only rounding.
const SHORTEST_INTERVAL: SignedDuration = SignedDuration::from_millis(100);

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Where to serve /metrics, /frozen and /healthz
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0:9091")]
    pub listen: SocketAddr,
    /// The node's proc filesystem
    #[arg(long, value_name = "DIR", default_value = "/proc")]
    pub proc: PathBuf,
    /// A directory on the filesystem whose free space is the `tmp` index
    #[arg(long, value_name = "DIR", default_value = "/tmp")]
    pub tmp: PathBuf,
    /// The node's terminals, for the `ls` and `it` indices
    #[arg(long, value_name = "DIR", default_value = "/dev/pts")]
    pub pts: PathBuf,
    /// A file of the site's own load indices, with a name and a number on each line
    #[arg(long, value_name = "FILE")]
    pub indices: Option<PathBuf>,
    /// How long a value in that file counts after it was written
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = parse_interval, requires = "indices")]
    pub indices_expiry: Duration,
    /// The time between samples
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = parse_interval)]
    pub interval: Duration,
    /// The node's cgroup filesystem, writable. Without it the agent freezes nothing, and never calls the API server
    #[arg(long, value_name = "DIR", requires = "node")]
    pub cgroups: Option<PathBuf>,
    /// The name of this node, whose suspended pods are to be frozen
    #[arg(long, value_name = "NAME", requires = "cgroups")]
    pub node: Option<HostName>,
}

fn parse_interval(text: &str) -> anyhow::Result<Duration> {
    let interval: SignedDuration = text.parse().ok().context("write a duration with its unit, such as 5s")?;
    ensure!(interval >= SHORTEST_INTERVAL, "the shortest interval is {SHORTEST_INTERVAL:#}");
    Ok(interval.unsigned_abs())
}

/// Serves the node's load until `shutdown` resolves, and leaves no pod frozen.
pub async fn run(options: Options, shutdown: impl Future<Output = ()> + Send + 'static) -> anyhow::Result<()> {
    let Options { listen, proc, tmp, pts, indices, indices_expiry, interval, cgroups, node } = options;
    let freezing = match cgroups.zip(node) {
        Some((cgroups, node)) => Freezing::start(&cgroups, node).await?,
        None => None,
    };
    let metrics = Metrics::new()?;
    let mut sampler = Sampler::new(Sources { proc, tmp, pts });
    let mut site = indices.map(|file| SiteIndices::new(file, indices_expiry));
    let take = move || {
        let mut sample = sampler.sample(Instant::now(), SystemTime::now());
        sample.load.extend(site.iter_mut().flat_map(|site| site.sample(SystemTime::now())));
        sample
    };
    let mut latest = Latest::start(interval, take).context("cannot start sampling")?;
    let _ = timeout(FIRST_SAMPLE_WITHIN, latest.next()).await;

    let listener = TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    tracing::info!(address = %listener.local_addr()?, "listening");
    let routes = Router::new()
        .route("/metrics", get(serve_metrics))
        .route("/healthz", get(async || "ok\n"))
        .with_state((metrics, latest.clone()))
        .route(FROZEN_PATH, get(serve_frozen))
        .with_state(freezing.clone());

    let outcome = tokio::select! {
        served = axum::serve(listener, routes).into_future() => served.context("cannot serve metrics"),
        () = async { while latest.next().await {} } => Err(anyhow!("sampling has stopped")),
        Some(never) = OptionFuture::from(freezing.as_deref().map(Freezing::follow)) => match never {},
        () = shutdown => Ok(()),
    };
    // This agent may be the node's last, and nothing else would thaw them.
    if let Some(freezing) = freezing {
        freezing.freezer().thaw_all();
    }
    outcome
}

struct Freezing {
    client: kube::Client,
    node: HostName,
    freezer: Mutex<Freezer>,
}

impl Freezing {
    /// `None` on a node that does not let us freeze, whose load is still worth having.
    async fn start(cgroups: &Path, node: HostName) -> anyhow::Result<Option<Arc<Self>>> {
        let hierarchy = match Hierarchy::open(cgroups) {
            Ok(hierarchy) => hierarchy,
            Err(error) => {
                tracing::error!(error = format!("{error:#}"), "jobs on this node cannot be suspended");
                return Ok(None);
            }
        };
        let client = kube::Client::try_default().await.context("cannot find a kubeconfig or a service account")?;
        Ok(Some(Arc::new(Self { client, freezer: Mutex::new(Freezer::new(hierarchy, &node)), node })))
    }

    async fn follow(&self) -> Infallible {
        suspensions::follow(self.client.clone(), &self.node, |pods| self.freezer().keep_frozen(pods)).await
    }

    fn freezer(&self) -> MutexGuard<'_, Freezer> {
        self.freezer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn serve_metrics(State((metrics, latest)): State<(Metrics, Latest)>) -> impl axum::response::IntoResponse {
    // The operator goes by when a sample arrives, so an old one would pass for fresh.
    let Some(sample) = latest.get(Instant::now()) else {
        return Err((StatusCode::SERVICE_UNAVAILABLE, "a sample is overdue: a mount may have stalled\n".into()));
    };
    metrics.publish(&sample);
    match metrics.render(jiff::Timestamp::now()) {
        Ok(text) => Ok(([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text)),
        Err(error) => Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())),
    }
}

async fn serve_frozen(State(freezing): State<Option<Arc<Freezing>>>) -> Json<Frozen> {
    Json(freezing.map(|freezing| Frozen { enabled: true, pods: freezing.freezer().frozen() }).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_needs_a_unit_and_a_useful_length() {
        assert_eq!(parse_interval("1m30s").unwrap(), Duration::from_secs(90));
        assert!(parse_interval("5").unwrap_err().to_string().contains("such as 5s"));
        for short in ["0s", "-5s", "99ms"] {
            assert_eq!(parse_interval(short).unwrap_err().to_string(), "the shortest interval is 100ms");
        }
    }
}
