//! Timing a job's wait, and raising the alarm when it is too long.

use std::time::Duration;

use k8s_openapi::api::core::v1::Event;
use serde_json::json;

use super::Job;
use crate::{
    api::{
        job_status::{Condition, ConditionKind},
        keys::API_VERSION,
        object::stored_time,
    },
    model::{reason::Reason, task::Uid, time::Hms},
    operator::{
        client::{Failure, Path},
        controller::{
            Controller, Subject,
            chores::{Chore, Request, request},
        },
        outbox::Lane,
        tally::Overdue,
    },
};

impl Controller {
    /// Returns the limits that the job is past, if it still waits.
    pub(super) fn time_wait(&mut self, job: &mut Job, reason: Option<Reason>) -> Overdue {
        if let Some(until) = job.started.or(job.ended) {
            job.pending.stop(until);
            return Overdue::default();
        }
        let Some(reason) = reason else { return Overdue::default() };
        job.pending.set_eligible(reason.is_eligible(), self.now);

        let (policy, clock, now) = (self.policy_of(job), job.pending, self.now);
        let mut judge = |kind, limit: Option<Duration>, waited, is_counting: bool| {
            let left = limit.map(|limit| limit.saturating_sub(waited));
            if let Some(left) = left.filter(|left| !left.is_zero() && is_counting) {
                self.timers.set(Subject::Job(job.uid), now + left);
            }
            let is_past = left.is_some_and(|left| left.is_zero());
            if !is_past {
                job.overdue.retain(|condition| condition.kind != kind);
            } else if job.overdue.iter().all(|condition| condition.kind != kind) {
                job.overdue.push(Condition {
                    kind,
                    status: "True".into(),
                    reason,
                    last_transition_time: stored_time(now),
                });
                self.outbox.push(Chore::Warn(job.uid, kind), Lane::Routine, now);
            }
            is_past
        };
        Overdue {
            total: judge(ConditionKind::PendingLimitExceeded, policy.pending_limit, clock.total(now), true),
            eligible: judge(
                ConditionKind::EligiblePendingLimitExceeded,
                policy.eligible_pending_limit,
                clock.eligible(now),
                reason.is_eligible(),
            ),
        }
    }

    pub fn write_warning(&self, uid: Uid, kind: ConditionKind) -> Option<Request> {
        let job = self.jobs.get(&uid)?;
        let (policy, now) = (self.policy_of(job), stored_time(self.now));
        let (field, limit) = match kind {
            ConditionKind::PendingLimitExceeded => ("pendingLimit", policy.pending_limit?),
            _ => ("eligiblePendingLimit", policy.eligible_pending_limit?),
        };
        let cause = job.reason().and_then(|(_, message)| message).unwrap_or_default();
        let event = json!({
            "apiVersion": "v1",
            "kind": "Event",
            // One name for each wait and limit, so that neither a retry nor a new leader repeats it.
            "metadata": {"name": format!("{}.{}.{}", uid.0, field.to_lowercase(), job.pending.since.0 / 1000)},
            "involvedObject": {
                "apiVersion": API_VERSION,
                "kind": "BatchJob",
                "namespace": job.namespace,
                "name": job.name,
                "uid": uid,
            },
            "type": "Warning",
            "reason": kind,
            "message": format!("It has waited for longer than its {field} of {}: {cause}", Hms(limit)),
            "source": {"component": "sluice"},
            "firstTimestamp": now,
            "lastTimestamp": now,
            "count": 1,
        });
        let (client, events) = (self.client.clone(), Path::all::<Event>(Some(job.namespace.as_str())));
        let call = async move {
            match client.post(&events, &event).await {
                Err(Failure::Refused(_)) => Ok(()),
                sent => sent,
            }
        };
        request(call, |_, ()| {})
    }
}
