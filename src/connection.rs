//! A client for the API server that sends each request at once.

use futures::future::BoxFuture;
use hyper::rt::Executor;
use hyper_timeout::TimeoutConnector;
use hyper_util::{
    client::legacy::{self, connect::HttpConnector},
    rt::TokioExecutor,
};
use kube::{Client, Config, client::ConfigExt};
use tower::{BoxError, ServiceBuilder};

pub fn open(config: Config) -> anyhow::Result<Client> {
    open_on(TokioExecutor::new(), config)
}

/// `executor` runs the connections.
///
/// kube's own client leaves Nagle's algorithm on, which holds back each connection's first request for 40 ms.
pub fn open_on(
    executor: impl Executor<BoxFuture<'static, ()>> + Clone + Send + Sync + 'static,
    config: Config,
) -> anyhow::Result<Client> {
    if config.proxy_url.is_some() {
        return Ok(config.try_into()?);
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let mut connector = TimeoutConnector::new(config.rustls_https_connector_with_connector(tcp)?);
    connector.set_connect_timeout(config.connect_timeout);
    connector.set_read_timeout(config.read_timeout);
    connector.set_write_timeout(config.write_timeout);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(legacy::Client::builder(executor).build(connector));
    Ok(Client::new(service, config.default_namespace))
}
