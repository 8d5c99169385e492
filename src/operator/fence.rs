//! Cuts a leader off from the API server once its lease may have passed to another.
//!
//! A request waits in memory until its connection's task is next polled. If the process is paused in between, it would
//! send that request when it woke, however long ago it last checked its lease.

use std::{
    future::poll_fn,
    sync::{Arc, Mutex, PoisonError},
    task::Poll,
    time::Duration,
};

use futures::future::BoxFuture;
use hyper::rt::Executor;
use tokio::time::Instant;

/// Open until it is given a time to close at.
#[derive(Clone, Default)]
pub struct Fence {
    closes_at: Arc<Mutex<Option<Instant>>>,
}

impl Fence {
    pub fn close_at(&self, time: Instant) {
        *self.closes_at.lock().unwrap_or_else(PoisonError::into_inner) = Some(time);
    }

    pub fn time_left(&self) -> Duration {
        let closes_at = *self.closes_at.lock().unwrap_or_else(PoisonError::into_inner);
        closes_at.map_or(Duration::MAX, |time| time.saturating_duration_since(Instant::now()))
    }
}

impl Executor<BoxFuture<'static, ()>> for Fence {
    fn execute(&self, mut connection: BoxFuture<'static, ()>) {
        let fence = self.clone();
        tokio::spawn(poll_fn(move |context| match fence.time_left() {
            Duration::ZERO => Poll::Ready(()),
            _ => connection.as_mut().poll(context),
        }));
    }
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use tokio::{net::TcpListener, sync::mpsc};

    use super::*;
    use crate::connection;

    #[tokio::test]
    async fn a_request_that_was_handed_to_an_open_connection_is_not_sent_once_the_fence_has_closed() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let config = kube::Config::new(format!("http://{}", listener.local_addr().unwrap()).parse().unwrap());
        let (arrive, arrivals) = mpsc::unbounded_channel();
        let server = Router::new().fallback(async move || arrive.send(()).unwrap());
        tokio::spawn(axum::serve(listener, server).into_future());
        let fence = Fence::default();
        let client = connection::open_on(fence.clone(), config).unwrap();
        let request = || client.request_text(http::Request::post("/").body(Vec::new()).unwrap());

        fence.close_at(Instant::now() + Duration::from_hours(1));
        request().await.unwrap();
        let (reply, ()) = futures::join!(request(), async { fence.close_at(Instant::now()) });
        assert!(reply.is_err());
        assert_eq!(arrivals.len(), 1);
    }
}
