//! How long a job has waited.

use std::{fmt, time::Duration};

use serde::Serialize;

use crate::{
    api::job_status::{BatchJobStatus, ConditionKind},
    model::time::{Hms, Time},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingTime {
    total_seconds: u64,
    eligible_seconds: u64,
    /// Whether the wait is over.
    over: bool,
    limits_exceeded: Vec<&'static str>,
}

impl PendingTime {
    pub fn new(status: &BatchJobStatus, now: Time) -> Option<Self> {
        let clock = status.pending.as_ref()?.to_model();
        let limit = |kind| match kind {
            ConditionKind::PendingLimitExceeded => Some("pendingLimit"),
            ConditionKind::EligiblePendingLimitExceeded => Some("eligiblePendingLimit"),
            ConditionKind::Complete | ConditionKind::Failed => None,
        };
        Some(Self {
            total_seconds: clock.total(now).as_secs(),
            eligible_seconds: clock.eligible(now).as_secs(),
            over: clock.until.is_some(),
            limits_exceeded: status.conditions.iter().filter_map(|condition| limit(condition.kind)).collect(),
        })
    }
}

impl fmt::Display for PendingTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [total, eligible] = [self.total_seconds, self.eligible_seconds].map(|time| Hms(Duration::from_secs(time)));
        let waited = if self.over { "waited" } else { "has waited" };
        write!(f, "It {waited} {total} in all, and {eligible} while eligible to start")?;
        match &self.limits_exceeded[..] {
            [] => f.write_str("."),
            limits => write!(f, ", which is past its {}.", limits.join(" and its ")),
        }
    }
}
