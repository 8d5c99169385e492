//! One HTTP request over a stream that is already open: to an agent, or through a port-forward.

use anyhow::{anyhow, ensure};
use http_body_util::{BodyExt, Limited};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};

#[derive(Debug, thiserror::Error)]
#[error("status {0}")]
pub struct Refused(pub http::StatusCode);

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
