//! The operator: watches feed the scheduler, and its decisions go back to the API server as writes.

pub mod cleanup;
mod client;
mod clock;
mod controller;
mod driver;
mod fence;
mod interests;
mod lease;
mod ledger;
pub(crate) mod metrics;
mod outbox;
mod patches;
mod scrape;
mod server;
mod sharing;
mod storage;
mod tally;
mod timers;
mod watch;

use std::{net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::net::TcpListener;

use self::{client::Client, clock::Clock, controller::Controller, lease::Candidate, metrics::Metrics};
use crate::{
    api::{
        profile::RunnerImage,
        query::{Endpoint, Place},
        scalars::Span,
    },
    scheduler::{self, Scheduler},
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Where to serve /metrics, /healthz and /readyz
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0:9090")]
    listen: SocketAddr,
    /// The namespace of its lease, its state and the agents [default: that of the kubeconfig]
    #[arg(long, env = "SLUICE_NAMESPACE")]
    namespace: Option<String>,
    /// Its own pod, through which commands reach its query API
    #[arg(long, env = "SLUICE_POD")]
    pod: Option<String>,
    /// How long a pod that cannot start keeps its room before its job is Held
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = duration)]
    start_timeout: Duration,
    /// How long a node may be Unknown before its rerunnable jobs start again elsewhere
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = duration)]
    host_lost_after: Duration,
    /// The share of the cluster that all queues' application masters may hold together
    #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = clap::value_parser!(u8).range(..=100))]
    max_cluster_am_percent: u8,
    /// How often each agent is asked for its host's load
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration)]
    load_interval: Duration,
    /// How long a load sample counts
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    load_expiry: Duration,
    /// How long a closed host's load must stay clear of its thresholds before it reopens
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    reopen_after: Duration,
    /// The most unschedulable pods that show autoscalers the work that lacks only hosts; 0 for none
    #[arg(long, value_name = "COUNT", default_value_t = 100, value_parser = clap::value_parser!(u16).range(..=5000))]
    max_stand_ins: u16,
    /// How long that work must wait before it gets them
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = duration)]
    stand_in_after: Duration,
    #[command(flatten)]
    runner: RunnerImage,
}

fn duration(text: &str) -> Result<Duration, String> {
    Span::try_from(text.to_owned()).map(|span| span.0)
}

/// Runs until `shutdown`, or fails when the lease is lost.
pub async fn run(options: Options, shutdown: impl Future<Output = ()>) -> anyhow::Result<()> {
    anyhow::ensure!(
        !options.load_interval.is_zero() && options.load_interval < options.load_expiry,
        "--load-interval must be above zero and below --load-expiry"
    );
    let mut shutdown = pin!(shutdown);
    let client = Client::connect(options.namespace.clone()).await?;
    let clock = Clock::of_cluster(&client).await?;
    let metrics = Arc::new(Metrics::new()?);
    let (handle, inputs) = driver::channel();

    let public =
        TcpListener::bind(options.listen).await.with_context(|| format!("cannot listen on {}", options.listen))?;
    let private = TcpListener::bind("127.0.0.1:0").await.context("cannot listen on loopback")?;
    tracing::info!(address = %public.local_addr()?, "listening");
    let place = match options.pod {
        Some(pod) => Place::Pod(pod),
        None => Place::Machine(hostname::get()?.to_string_lossy().into()),
    };
    let candidate = Candidate::new(&client, Some(Endpoint { port: private.local_addr()?.port(), place }));
    tokio::spawn(server::serve_metrics(public, metrics.clone(), handle.clone()));
    tokio::spawn(server::serve_queries(private, candidate.identity().into(), handle.clone()));

    let leadership = tokio::select! {
        leadership = candidate.acquire() => leadership,
        () = &mut shutdown => return Ok(()),
    };
    metrics.leader.set(1);

    let scheduler = Scheduler::new(scheduler::Settings {
        max_cluster_am_percent: options.max_cluster_am_percent,
        load_expiry: options.load_expiry,
        reopen_after: options.reopen_after,
        ..Default::default()
    });
    let settings = controller::Settings {
        start_timeout: options.start_timeout,
        host_lost_after: options.host_lost_after,
        load_interval: options.load_interval,
        max_stand_ins: options.max_stand_ins,
        stand_in_after: options.stand_in_after,
        runner: options.runner,
    };
    // Lists made after the lease was won hold everything that the last leader wrote.
    let controller = Controller::start(client, handle, metrics, scheduler, settings);
    tokio::select! {
        () = driver::run(controller, inputs, clock, &leadership, shutdown) => {}
        lost = leadership.keep() => return Err(lost),
    }
    leadership.release().await;
    tracing::info!("stopped");
    Ok(())
}
