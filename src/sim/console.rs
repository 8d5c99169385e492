//! The web console's server. The page itself is in `console/`.

mod api;
mod assets;
mod forms;
mod guard;
mod playback;
mod problem;
mod runs;
mod saved;
mod sources;
mod views;

use std::{
    io,
    net::SocketAddr,
    path::{self, Path},
    sync::Arc,
};

use anyhow::{Context, ensure};
use axum::{Router, middleware};
use tokio::{net::TcpListener, sync::Semaphore, task::spawn_blocking};

use self::{guard::Secret, problem::Problem, runs::Runs, sources::Workloads};
use super::experiments::Writer;

pub struct Server {
    listener: TcpListener,
    routes: Router,
    url: String,
}

/// What requests share.
struct Console {
    writer: Writer,
    workloads: Workloads,
    runs: Runs,
    /// A trace can be large, so requests read one at a time.
    reading: Arc<Semaphore>,
}

impl Server {
    pub async fn bind(address: SocketAddr, folder: &Path) -> anyhow::Result<Self> {
        ensure!(
            address.ip().is_loopback(),
            "the console listens only on loopback, which {} is not: from elsewhere, forward its port by ssh -L",
            address.ip()
        );
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let writer = Writer::open(&path::absolute(folder)?)?;
        let (workloads, runs) = Default::default();
        let console = Console { writer, workloads, runs, reading: Arc::new(Semaphore::new(1)) };
        let secret = Secret::random();
        let url = format!("http://{}{}", listener.local_addr()?, secret.root());
        let routes = Router::new()
            .nest(&secret.root(), assets::routes().merge(api::routes(Arc::new(console))))
            .layer(middleware::from_fn_with_state(secret, guard::guard));
        Ok(Self { listener, routes, url })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub async fn serve(self) -> io::Result<()> {
        axum::serve(self.listener, self.routes).await
    }
}

impl Console {
    /// Does what takes time or touches the disk, off the thread that answers requests.
    async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let console = self.clone();
        spawn_blocking(move || work(&console)).await?
    }

    /// The same, for what reads a trace.
    async fn heavy_work<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let turn = self.reading.clone().acquire_owned().await?;
        self.work(move |console| {
            let _turn = turn;
            work(console)
        })
        .await
    }
}
