//! The cluster's time. It is the API server's, so that it does not matter on which node the operator runs.

use std::time::Duration;

use anyhow::Context;
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use tokio::time::{Instant, timeout};

use super::client::Client;
use crate::model::time::Time;

const TIMEOUT: Duration = Duration::from_secs(15);

/// Set once, and steady from then on.
#[derive(Clone, Copy)]
pub struct Clock {
    set_to: Time,
    set_at: Instant,
}

impl Clock {
    pub async fn of_cluster(client: &Client) -> anyhow::Result<Self> {
        let (request, asked) = (http::Request::get("/version").body(Vec::new().into())?, Instant::now());
        let response = timeout(TIMEOUT, client.kube().send(request)).await?.context("cannot reach the API server")?;
        let date = response.headers().get(http::header::DATE).context("the API server's reply has no date")?;
        let earliest = Time(DateTimeParser::new().parse_timestamp(date)?.as_millisecond());
        // The date has whole seconds. Within what it allows, our own clock is the finer one.
        let latest = earliest + Duration::from_secs(1) + asked.elapsed();
        Ok(Self { set_to: Time(Timestamp::now().as_millisecond()).clamp(earliest, latest), set_at: Instant::now() })
    }

    pub fn now(self) -> Time {
        self.set_to + self.set_at.elapsed()
    }
}
