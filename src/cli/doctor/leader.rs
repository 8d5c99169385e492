//! Whether an operator leads. As for a standby, a lease counts while it changes, whatever time is written in it.

use std::time::Duration;

use anyhow::Context;
use k8s_openapi::api::coordination::v1::Lease;
use kube::{Client, ResourceExt};
use tokio::time::{Instant, sleep};

use super::report::Finding;
use crate::{api::keys::LEASE_NAME, cli::operator_link::Link};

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
    let seconds = lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds).unwrap_or(LONGEST_WAIT_SECONDS);
    let seconds = seconds.clamp(1, LONGEST_WAIT_SECONDS).unsigned_abs();
    let deadline = Instant::now() + Duration::from_secs(seconds.into());
    while Instant::now() < deadline {
        sleep(POLL_EVERY).await;
        if held().await?.iter().any(|later| later.resource_version() != lease.resource_version()) {
            return Ok(vec![]);
        }
    }
    let object = format!("{object} in {}", lease.namespace().unwrap_or_default());
    Ok(vec![Finding::error(object, format!("its holder has not renewed it for {seconds} s"), fix)])
}
