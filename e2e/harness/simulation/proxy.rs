//! A loopback proxy in front of the API server, which records an operator's requests and can hinder them.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use futures::{StreamExt, stream::BoxStream};
use http::{Method, Request, Response, header::HOST, request::Parts};
use http_body_util::{BodyExt, BodyStream, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::sync::watch;

use super::{
    api::Api,
    runtime::{Failure, Server},
};
use crate::harness::wait;

/// A kind of request, on a resource as RBAC names it: `pods`, `pods/binding`, `batchjobs/status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Traffic {
    Get(&'static str),
    List(&'static str),
    Watch(&'static str),
    DryRun(&'static str),
    Create(&'static str),
    /// A PUT or a PATCH.
    Update(&'static str),
    Delete(&'static str),
}

const RENEWAL: Traffic = Traffic::Update("leases");

impl Traffic {
    fn of(request: &Parts) -> Self {
        let segments: Vec<_> = request.uri.path().split('/').skip(1).collect();
        let (["api", _, scoped @ ..] | ["apis", _, _, scoped @ ..] | scoped) = &segments[..];
        let (["namespaces", _, target @ ..] | target) = scoped;
        // Leaked so that tests can write these values as literals.
        let resource = match target {
            [resource, _, subresource] => format!("{resource}/{subresource}").leak(),
            _ => target.first().copied().unwrap_or_default().to_owned().leak(),
        };
        let has = |parameter| request.uri.query().unwrap_or_default().split('&').any(|pair| pair == parameter);
        match request.method {
            Method::GET if has("watch=true") => Self::Watch(resource),
            Method::GET if target.len() == 1 => Self::List(resource),
            Method::GET => Self::Get(resource),
            _ if has("dryRun=All") => Self::DryRun(resource),
            Method::POST => Self::Create(resource),
            Method::DELETE => Self::Delete(resource),
            _ => Self::Update(resource),
        }
    }

    fn is_read(self) -> bool {
        matches!(self, Self::Get(_) | Self::List(_) | Self::Watch(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub traffic: Traffic,
    pub path: String,
    pub body: String,
    /// The API server's answer, once it has given one.
    pub status: Option<u16>,
}

struct Relay {
    upstream: kube::Client,
    exchanges: Mutex<Vec<Exchange>>,
    held: watch::Sender<HashSet<Traffic>>,
    replies_to_drop: Mutex<HashSet<Traffic>>,
}

type Reply = Response<StreamBody<BoxStream<'static, kube::Result<Frame<Bytes>>>>>;

impl Relay {
    async fn forward(self: Arc<Self>, request: Request<Incoming>) -> Result<Reply, Failure> {
        let (mut head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let traffic = Traffic::of(&head);
        let position = {
            let mut exchanges = self.exchanges.lock().unwrap();
            let (path, body) = (head.uri.path().into(), String::from_utf8_lossy(&body).into());
            exchanges.push(Exchange { traffic, path, body, status: None });
            exchanges.len() - 1
        };

        self.await_release(traffic).await;
        head.headers.remove(HOST);
        let reply = self.upstream.send(Request::from_parts(head, body.into())).await?;
        self.exchanges.lock().unwrap()[position].status = Some(reply.status().as_u16());
        if self.replies_to_drop.lock().unwrap().remove(&traffic) {
            return Err("the test drops this reply".into());
        }

        let pass_on = move |frame| {
            let relay = self.clone();
            async move {
                relay.await_release(traffic).await;
                frame
            }
        };
        Ok(reply.map(|body| StreamBody::new(BodyStream::new(body).then(pass_on).boxed())))
    }

    async fn await_release(&self, traffic: Traffic) {
        self.held.subscribe().wait_for(|held| !held.contains(&traffic)).await.unwrap();
    }
}

pub struct Proxy {
    relay: Arc<Relay>,
    kubeconfig: NamedTempFile,
    _server: Server,
}

impl Proxy {
    pub fn start(api: &Api) -> Self {
        let relay = Arc::new(Relay {
            upstream: api.relay.clone(),
            exchanges: Mutex::default(),
            held: watch::Sender::default(),
            replies_to_drop: Mutex::default(),
        });
        let server = Server::start({
            let relay = relay.clone();
            move |request| relay.clone().forward(request)
        });
        let kubeconfig = NamedTempFile::with_prefix("sluice-kubeconfig-").unwrap();
        let settings = json!({
            "clusters": [{"name": "proxy", "cluster": {"server": format!("http://{}", server.address)}}],
            "contexts": [{"name": "proxy", "context": {"cluster": "proxy"}}],
            "current-context": "proxy",
        });
        fs::write(&kubeconfig, settings.to_string()).unwrap();
        Self { relay, kubeconfig, _server: server }
    }

    pub fn kubeconfig(&self) -> &Path {
        self.kubeconfig.path()
    }

    /// Keeps such requests from the API server, and the events of such watches from the operator, until `release`.
    pub fn hold(&self, traffic: Traffic) {
        self.relay.held.send_if_modified(|held| held.insert(traffic));
    }

    pub fn release(&self, traffic: Traffic) {
        self.relay.held.send_if_modified(|held| held.remove(&traffic));
    }

    /// Lets the next such request take effect, then hangs up instead of answering.
    pub fn drop_next_reply(&self, traffic: Traffic) {
        self.relay.replies_to_drop.lock().unwrap().insert(traffic);
    }

    /// The point in the record at which `requests_since` and `writes_since` begin.
    pub fn mark(&self) -> Mark {
        Mark(self.relay.exchanges.lock().unwrap().len())
    }

    pub fn requests_since(&self, mark: Mark, traffic: Traffic) -> Vec<Exchange> {
        self.matching(mark, |seen| seen == traffic)
    }

    pub fn requests(&self, traffic: Traffic) -> Vec<Exchange> {
        self.requests_since(Mark(0), traffic)
    }

    /// Every write, dry runs included, to anything but the lease.
    pub fn writes_since(&self, mark: Mark) -> Vec<Exchange> {
        self.matching(mark, |seen| !seen.is_read() && seen != RENEWAL)
    }

    #[track_caller]
    pub fn await_requests(&self, mark: Mark, traffic: Traffic, count: usize) {
        let observe = || self.requests_since(mark, traffic).len();
        wait::until(&format!("{count} requests of {traffic:?} arrive"), observe, |seen| *seen >= count);
    }

    /// Lets a whole renewal period pass on the operator's own clock: the barrier for an operator with nothing to do.
    #[track_caller]
    pub fn await_lease_period(&self) {
        self.await_requests(self.mark(), RENEWAL, 2);
    }

    fn matching(&self, Mark(first): Mark, wanted: impl Fn(Traffic) -> bool) -> Vec<Exchange> {
        let exchanges = self.relay.exchanges.lock().unwrap();
        exchanges[first..].iter().filter(|exchange| wanted(exchange.traffic)).cloned().collect()
    }
}

#[derive(Clone, Copy)]
pub struct Mark(usize);
