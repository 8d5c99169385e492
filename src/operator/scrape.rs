//! Reading an agent's load. Samples go straight to the scheduler, and are never stored in the cluster.

use std::{net::SocketAddr, time::Duration};

use tokio::{
    net::TcpStream,
    task::JoinHandle,
    time::{MissedTickBehavior, interval, timeout},
};

use super::driver::Handle;
use crate::{
    http_get::get,
    model::{load::Load, names::HostName, time::Time},
};

const TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_REPLY: usize = 1 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Sample {
    pub load: Load,
    /// The time on the agent's host.
    pub clock: Option<Time>,
}

/// Samples one agent until it is dropped. Each has a task of its own, so that dead agents delay no live one.
pub struct Scraper {
    pub address: SocketAddr,
    task: JoinHandle<()>,
}

impl Scraper {
    pub fn start(host: HostName, address: SocketAddr, every: Duration, handle: Handle) -> Self {
        let task = tokio::spawn(async move {
            let (mut ticks, mut answering) = (interval(every), true);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                ticks.tick().await;
                let reply = timeout(TIMEOUT, fetch(address)).await.unwrap_or_else(|elapsed| Err(elapsed.into()));
                match &reply {
                    Ok(text) => {
                        let (host, sample) = (host.clone(), parse(text));
                        handle.send(move |controller| controller.on_sample(&host, sample)).await;
                    }
                    Err(error) if answering => tracing::warn!(%host, %address, %error, "the agent does not answer"),
                    Err(_) => {}
                }
                answering = reply.is_ok();
            }
        });
        Self { address, task }
    }
}

impl Drop for Scraper {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn fetch(address: SocketAddr) -> anyhow::Result<String> {
    get(TcpStream::connect(address).await?, http::Request::get("/metrics"), LARGEST_REPLY).await
}

fn parse(metrics: &str) -> Sample {
    let mut sample = Sample::default();
    let values = metrics.lines().filter_map(|line| {
        let (series, value) = line.split_once(' ')?;
        Some((series, value.parse::<f64>().ok().filter(|value| value.is_finite() && *value >= 0.0)?))
    });
    for (series, value) in values {
        let index = series.strip_prefix("sluice_load{index=\"").and_then(|rest| rest.strip_suffix("\"}")?.parse().ok());
        if let Some(index) = index {
            sample.load.insert(index, value);
        } else if series == "sluice_agent_time_seconds" {
            sample.clock = Some(Time((value * 1000.0) as i64));
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::load::LoadIndex;

    #[test]
    fn takes_the_known_indices_and_leaves_out_what_is_no_number() {
        let metrics = "# TYPE sluice_load gauge\nsluice_load{index=\"mem\"} 6.3e10\r\nsluice_load{index=\"ut\"} NaN\n\
                       sluice_load{index=\"new\"} 1\nsluice_agent_time_seconds 12.5\n";
        assert_eq!(parse(metrics), Sample { load: [(LoadIndex::Mem, 6.3e10)].into(), clock: Some(Time(12_500)) });
    }
}
