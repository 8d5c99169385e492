//! The node agent: samples the node's load and serves it as Prometheus metrics. It never calls the API server.

mod average;
mod cpu;
mod disks;
mod memory;
mod metrics;
mod pressure;
mod sampler;
mod terminals;

use std::{
    convert::Infallible,
    net::SocketAddr,
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, ensure};
use axum::{Router, extract::State, http::StatusCode, routing::get};
use http::header::CONTENT_TYPE;
use jiff::SignedDuration;
use tokio::net::TcpListener;

use self::{
    metrics::Metrics,
    sampler::{Sampler, Sources},
};

/// Rates need two samples, so the second comes early.
const FIRST_INTERVAL: Duration = Duration::from_millis(500);

/// The kernel counts CPU time in hundredths of a second, so a shorter interval measures only rounding.
const SHORTEST_INTERVAL: SignedDuration = SignedDuration::from_millis(100);

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Where to serve /metrics and /healthz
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
    /// The time between samples
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = parse_interval)]
    pub interval: Duration,
}

fn parse_interval(text: &str) -> anyhow::Result<Duration> {
    let interval: SignedDuration = text.parse().ok().context("write a duration with its unit, such as 5s")?;
    ensure!(interval >= SHORTEST_INTERVAL, "the shortest interval is {SHORTEST_INTERVAL:#}");
    Ok(interval.unsigned_abs())
}

/// Serves the node's load until `shutdown` resolves.
pub async fn run(options: Options, shutdown: impl Future<Output = ()> + Send + 'static) -> anyhow::Result<()> {
    let Options { listen, proc, tmp, pts, interval } = options;
    let metrics = Metrics::new()?;
    let mut sampler = Sampler::new(Sources { proc, tmp, pts });
    let mut refresh = || metrics.publish(&sampler.sample(Instant::now(), SystemTime::now()));
    refresh();

    let listener = TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    tracing::info!(address = %listener.local_addr()?, "listening");
    let routes = Router::new()
        .route("/metrics", get(serve_metrics))
        .route("/healthz", get(async || "ok\n"))
        .with_state(metrics.clone());

    // Sampling blocks the thread that also serves. That is deliberate: while a read hangs, the agent falls silent and
    // the operator sees stale load, where a thread of its own would leave old values looking fresh.
    tokio::select! {
        served = axum::serve(listener, routes).into_future() => served.context("cannot serve metrics"),
        never = repeat(interval, refresh) => match never {},
        () = shutdown => Ok(()),
    }
}

async fn repeat(interval: Duration, mut action: impl FnMut()) -> Infallible {
    tokio::time::sleep(interval.min(FIRST_INTERVAL)).await;
    loop {
        action();
        tokio::time::sleep(interval).await;
    }
}

async fn serve_metrics(State(metrics): State<Metrics>) -> impl axum::response::IntoResponse {
    match metrics.render(jiff::Timestamp::now()) {
        Ok(text) => Ok(([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text)),
        Err(error) => Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())),
    }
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
