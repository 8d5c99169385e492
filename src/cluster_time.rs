//! The API server's time, which is the same for everyone whatever their own clocks say.

use std::time::Duration;

use anyhow::Context;
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use tokio::time::{Instant, timeout};

use crate::model::time::Time;

const TIMEOUT: Duration = Duration::from_secs(15);

pub async fn now(client: &kube::Client) -> anyhow::Result<Time> {
    let (request, asked) = (http::Request::get("/version").body(Vec::new().into())?, Instant::now());
    let response = timeout(TIMEOUT, client.send(request)).await?.context("cannot reach the API server")?;
    let date = response.headers().get(http::header::DATE).context("the API server's reply has no date")?;
    let earliest = Time::from(DateTimeParser::new().parse_timestamp(date)?);
    // The date has whole seconds. Within what it allows, our own clock is the finer one.
    let latest = earliest + Duration::from_secs(1) + asked.elapsed();
    Ok(Time::from(Timestamp::now()).clamp(earliest, latest))
}
