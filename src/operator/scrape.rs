//! Reading an agent's load, and what it has frozen. Samples go straight to the scheduler, and are never stored in the cluster.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use strum::IntoEnumIterator;
use tokio::{
    sync::Notify,
    task::JoinHandle,
    time::{MissedTickBehavior, interval},
};

use super::driver::Handle;
use crate::{
    api::freezing::FROZEN_PATH,
    http_get::fetch,
    model::{
        load::{Load, LoadIndex},
        names::HostName,
        site_index::MOST_SITE_INDICES,
        time::Time,
    },
};

const LARGEST_REPLY: usize = 1 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Sample {
    pub load: Load,
    /// The time on the agent's host.
    pub clock: Option<Time>,
}

/// Samples one agent until it is dropped. Each has a task of its own, so that dead agents delay no live one.
pub struct Scraper {
    pub host: HostName,
    pub address: SocketAddr,
    hurry: Arc<Notify>,
    task: JoinHandle<()>,
}

impl Scraper {
    pub fn start(host: HostName, address: SocketAddr, every: Duration, handle: Handle) -> Self {
        let hurry = Arc::new(Notify::new());
        Self { task: tokio::spawn(scrape(host.clone(), address, every, hurry.clone(), handle)), host, address, hurry }
    }

    /// Asks the agent now what it has frozen.
    pub fn hurry(&self) {
        self.hurry.notify_one();
    }
}

async fn scrape(host: HostName, address: SocketAddr, every: Duration, hurry: Arc<Notify>, handle: Handle) {
    let (mut ticks, mut answering) = (interval(every), true);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let wants_load = tokio::select! {
            _ = ticks.tick() => true,
            () = hurry.notified() => false,
        };
        let (frozen, load) = tokio::join!(fetch(address, FROZEN_PATH, LARGEST_REPLY), async {
            if wants_load { Some(fetch(address, "/metrics", LARGEST_REPLY).await) } else { None }
        });
        if let Some(frozen) = frozen.ok().and_then(|text| serde_json::from_str(&text).ok()) {
            let host = host.clone();
            handle.send(move |controller| controller.on_frozen(&host, Some(frozen))).await;
        }
        let Some(load) = load else { continue };
        match &load {
            Ok(text) => {
                let (host, sample) = (host.clone(), parse(text));
                handle.send(move |controller| controller.on_sample(&host, sample)).await;
            }
            Err(error) if answering => tracing::warn!(%host, %address, %error, "the agent does not answer"),
            Err(_) => {}
        }
        answering = load.is_ok();
    }
}

impl Drop for Scraper {
    fn drop(&mut self) {
        self.task.abort();
    }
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
    // The built-in indices come first.
    sample.load = sample.load.into_iter().take(LoadIndex::iter().len() + MOST_SITE_INDICES).collect();
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_indices_and_leaves_out_what_is_no_name_or_no_number() {
        let metrics = "# TYPE sluice_load gauge\nsluice_load{index=\"mem\"} 6.3e10\r\nsluice_load{index=\"ut\"} NaN\n\
                       sluice_load{index=\"own\"} 1\nsluice_load{index=\"a-b\"} 1\nsluice_agent_time_seconds 12.5\n";
        let load = [(LoadIndex::Mem, 6.3e10), ("own".parse().unwrap(), 1.0)].into();
        assert_eq!(parse(metrics), Sample { load, clock: Some(Time(12_500)) });
    }
}
