//! What the long-running commands share: logs and signals.

use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

pub fn log_as_json() {
    let wanted = std::env::var(EnvFilter::DEFAULT_ENV).unwrap_or("info".into());
    // kube logs a reply that it cannot decode in full, and a pod's environment may hold secrets.
    let filter = EnvFilter::new(format!("{wanted},kube_client=off,kube_runtime=error"));
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .init();
}

pub fn shutdown_signal() -> std::io::Result<impl Future<Output = ()> + Send> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
