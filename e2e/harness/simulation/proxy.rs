//! A loopback proxy in front of the API server, which records an operator's requests and can hinder them.

use std::{
    collections::{HashSet, VecDeque},
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use http::{Request, Response, Uri, header::HOST};
use http_body_util::{BodyExt, BodyStream, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::sync::watch;

use super::{
    Traffic,
    api::Api,
    runtime::{Failure, Server, block_on},
};
use crate::harness::wait;

const RENEWAL: Traffic = Traffic::Update("leases");

/// What can befall one request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    /// It takes effect, and the proxy hangs up.
    LostReply,
    /// It is answered with this code, and has no effect.
    Refused(u16),
    /// It takes effect, and is answered with 500.
    FalseAlarm,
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
    /// What befalls each of the next requests.
    mishaps: Mutex<VecDeque<Option<Mishap>>>,
    to_time_out: Mutex<HashSet<Traffic>>,
    timed_out: Mutex<Vec<Request<Bytes>>>,
    expired: watch::Sender<HashSet<Traffic>>,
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
        if self.to_time_out.lock().unwrap().remove(&traffic) {
            self.timed_out.lock().unwrap().push(Request::from_parts(head, body));
            return Ok(failure(504));
        }
        let mishap = self.mishaps.lock().unwrap().pop_front().flatten();
        if let Some(Mishap::Refused(code)) = mishap {
            return Ok(failure(code));
        }
        if mishap.is_none() && self.expired.send_if_modified(|expired| expired.remove(&traffic)) {
            head.uri = from_first_version(&head.uri);
        }
        let reply = self.upstream.send(Request::from_parts(head, body.into())).await?;
        self.exchanges.lock().unwrap()[position].status = Some(reply.status().as_u16());
        if self.replies_to_drop.lock().unwrap().remove(&traffic) || mishap == Some(Mishap::LostReply) {
            return Err("the test drops this reply".into());
        }
        if mishap == Some(Mishap::FalseAlarm) {
            return Ok(failure(500));
        }

        let mut expired = self.expired.subscribe();
        let expiry = async move { expired.wait_for(|expired| expired.contains(&traffic)).await.map(drop) };
        let pass_on = move |frame| {
            let relay = self.clone();
            async move {
                relay.await_release(traffic).await;
                frame
            }
        };
        Ok(reply.map(|body| StreamBody::new(BodyStream::new(body).then(pass_on).take_until(expiry).boxed())))
    }

    async fn await_release(&self, traffic: Traffic) {
        self.held.subscribe().wait_for(|held| !held.contains(&traffic)).await.unwrap();
    }
}

fn failure(code: u16) -> Reply {
    let status = json!({"kind": "Status", "status": "Failure", "code": code, "message": "the test fails this request"});
    let body = stream::iter([Ok(Frame::data(status.to_string().into()))]);
    Response::builder().status(code).body(StreamBody::new(body.boxed())).unwrap()
}

fn from_first_version(watch: &Uri) -> Uri {
    let kept = watch.query().unwrap().split('&').filter(|pair| !pair.starts_with("resourceVersion="));
    format!("{}?{}&resourceVersion=1", watch.path(), Vec::from_iter(kept).join("&")).parse().unwrap()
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
            mishaps: Mutex::default(),
            to_time_out: Mutex::default(),
            timed_out: Mutex::default(),
            expired: watch::Sender::default(),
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

    /// Lets these befall the next requests, of whatever kind, one each.
    pub fn plan(&self, mishaps: impl IntoIterator<Item = Option<Mishap>>) {
        self.relay.mishaps.lock().unwrap().extend(mishaps);
    }

    pub fn mishaps_left(&self) -> usize {
        self.relay.mishaps.lock().unwrap().len()
    }

    /// Answers the next such request with 504, and keeps it for `deliver_late`.
    pub fn time_out_next(&self, traffic: Traffic) {
        self.relay.to_time_out.lock().unwrap().insert(traffic);
    }

    /// The paths of the requests that are kept.
    pub fn timed_out(&self) -> Vec<String> {
        self.relay.timed_out.lock().unwrap().iter().map(|request| request.uri().path().into()).collect()
    }

    /// Passes on the requests that timed out, and returns the API server's answers.
    pub fn deliver_late(&self) -> Vec<u16> {
        let late = std::mem::take(&mut *self.relay.timed_out.lock().unwrap());
        let replies = late.into_iter().map(|request| block_on(self.relay.upstream.send(request.map(Into::into))));
        replies.map(|reply| reply.unwrap().status().as_u16()).collect()
    }

    /// Ends the watch, and has it resume from a version so old that the API server answers 410.
    pub fn expire_watch(&self, resource: &'static str) {
        self.relay.expired.send_if_modified(|expired| expired.insert(Traffic::Watch(resource)));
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
