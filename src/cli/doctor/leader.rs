//! Whether an operator leads. As for a standby, a lease counts while it changes, whatever time is written in it.

use std::time::Duration;

use anyhow::Context;
use http::StatusCode;
use k8s_openapi::api::coordination::v1::Lease;
use kube::{Client, ResourceExt};
use serde::de::IgnoredAny;
use tokio::time::{Instant, sleep};

use super::report::Finding;
use crate::{
    api::{keys::LEASE_NAME, query::HOSTS_PATH},
    cli::operator_link::Link,
    http_get::Refused,
};

const POLL_EVERY: Duration = Duration::from_millis(500);
const LONGEST_WAIT_SECONDS: i32 = 15;

pub async fn check(client: &Client, link: &Link) -> anyhow::Result<Vec<Finding>> {
    let held = async || -> anyhow::Result<Vec<Lease>> {
        let mut leases = link.find::<Lease>(client, LEASE_NAME).await.context("cannot read the operator's lease")?;
        leases.retain(|lease| lease.spec.as_ref().is_some_and(|spec| spec.holder_identity.is_some()));
        Ok(leases)
    };
    let object = format!("lease/{LEASE_NAME}");
    let fix = "start the operator, or see why it fails: `kubectl logs deployment/sluice-operator` in its namespace";
    let first = held().await?;
    let lease = match &first[..] {
        [] => return Ok(vec![Finding::error(object, "no operator holds it", fix)]),
        [lease] => lease,
        several => {
            let namespaces = Vec::from_iter(several.iter().filter_map(ResourceExt::namespace)).join(" and ");
            let fix = "keep one installation, and delete the lease of any other";
            return Ok(vec![Finding::error(object, format!("one is held in each of {namespaces}"), fix)]);
        }
    };
    let object = format!("{object} in {}", lease.namespace().unwrap_or_default());
    let seconds = lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds).unwrap_or(LONGEST_WAIT_SECONDS);
    let seconds = seconds.clamp(1, LONGEST_WAIT_SECONDS).unsigned_abs();
    let deadline = Instant::now() + Duration::from_secs(seconds.into());
    while Instant::now() < deadline {
        sleep(POLL_EVERY).await;
        if held().await?.iter().any(|later| later.resource_version() != lease.resource_version()) {
            return Ok(Vec::from_iter(unready(client, link, &object).await));
        }
    }
    Ok(vec![Finding::error(object, format!("its holder has not renewed it for {seconds} s"), fix)])
}

/// A leader renews its lease even while it cannot read the cluster.
async fn unready(client: &Client, link: &Link, object: &str) -> Option<Finding> {
    let error = link.ask::<IgnoredAny>(client, HOSTS_PATH).await.err()?;
    let problem = "its holder renews it, but has not read the cluster or is too busy to answer";
    let fix = "unless it has just started, see why: `kubectl logs deployment/sluice-operator` in its namespace";
    matches!(error.downcast_ref(), Some(Refused(StatusCode::SERVICE_UNAVAILABLE)))
        .then(|| Finding::error(object, problem, fix))
}
