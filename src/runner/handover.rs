//! Offering a chunk's journal early, so that one long element keeps neither results nor other elements waiting.

use std::{
    convert::Infallible,
    future::pending,
    io,
    net::{Ipv4Addr, Ipv6Addr},
    time::Instant,
};

use axum::{Router, routing::get};
use tokio::{net::TcpListener, time::sleep_until};

use crate::model::chunk::{HANDOVER_PORT, Journal};

/// `from` must be a time after which no element begins. Until then, the pod listens on no port.
pub async fn offer(from: Instant, path: &str, journal: &Journal) -> Infallible {
    sleep_until(from.into()).await;
    // The port may be taken. The termination message will then tell the same, only later.
    let _ = serve(path, &journal.clone().closed()).await;
    pending().await
}

async fn serve(path: &str, journal: &Journal) -> io::Result<()> {
    let listener = match TcpListener::bind((Ipv6Addr::UNSPECIFIED, HANDOVER_PORT)).await {
        Ok(listener) => listener,
        Err(_) => TcpListener::bind((Ipv4Addr::UNSPECIFIED, HANDOVER_PORT)).await?,
    };
    axum::serve(listener, Router::new().route(path, get(serde_json::to_string(journal)?))).await
}
