//! One HTTP request: to a pod's address, or through a port-forward.

use std::{net::SocketAddr, time::Duration};

use anyhow::{anyhow, ensure};
use http_body_util::{BodyExt, Limited};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};

const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error("status {0}")]
pub struct Refused(pub http::StatusCode);

pub async fn fetch(address: SocketAddr, path: &str, largest: usize) -> anyhow::Result<String> {
    timeout(TIMEOUT, async { get(TcpStream::connect(address).await?, http::Request::get(path), largest).await }).await?
}

pub async fn get(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    request: http::request::Builder,
    largest: usize,
) -> anyhow::Result<String> {
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    let exchange = async move {
        let response =
            sender.send_request(request.header(http::header::HOST, "localhost").body(String::new())?).await?;
        ensure!(response.status().is_success(), Refused(response.status()));
        let body = Limited::new(response.into_body(), largest).collect().await.map_err(|error| anyhow!(error))?;
        Ok(String::from_utf8(body.to_bytes().into())?)
    };
    tokio::join!(exchange, connection).0
}
