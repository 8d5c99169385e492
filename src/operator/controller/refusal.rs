//! Why the API server refuses a pod, and when to ask it again.

use std::{sync::Arc, time::Duration};

use kube::core::Status;

use crate::{api::pod::is_in_invocation, model::time::Time, operator::timers::backoff};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// All that wait for a shape are let in at once, so that the scheduler picks among them. That must not fill the day.
const PAUSE_FOR_WAITER: Duration = Duration::from_millis(2);

/// Why a pod was not admitted.
pub enum Objection {
    /// Its job's own command, variables or size are at fault, so it never will be.
    Hopeless(String),
    /// It is malformed, or a rule forbids it. The rule may be newer than its job.
    Invalid(String),
    /// It holds for any pod of the shape, until a ResourceQuota has room.
    OverQuota(String),
    /// It holds for any pod of the shape, for now.
    ToShape(String),
    /// It may rest on something that pods of one shape differ in.
    ToPod(String),
}

impl Objection {
    pub fn from_status(status: &Status) -> Self {
        // The pod's name and a quota's figures would make the same objection read differently each time.
        let cause = [" is forbidden: ", " is invalid: "].iter().find_map(|verdict| status.message.split_once(verdict));
        let message = cause.map_or(&*status.message, |(_, cause)| cause);
        let mut causes = status.details.iter().flat_map(|details| &details.causes);
        match status.code {
            403 if message.starts_with("exceeded quota") => {
                Self::OverQuota(message.split_once(", used: ").map_or(message, |(quota, _)| quota).into())
            }
            413 => Self::Hopeless(message.into()),
            422 if causes.any(|cause| is_in_invocation(&cause.field)) => Self::Hopeless(message.into()),
            400 | 422 => Self::Invalid(message.into()),
            500 => Self::ToShape(message.into()),
            _ => Self::ToPod(message.into()),
        }
    }

    pub fn is_for_quota(&self) -> bool {
        matches!(self, Self::OverQuota(_))
    }
}

/// A standing objection to a shape of pod.
pub struct Refusal {
    /// The API server's words.
    pub message: Arc<str>,
    pub is_for_quota: bool,
    since: Time,
    pause: Duration,
}

impl Refusal {
    pub fn new(message: Arc<str>, is_for_quota: bool, refusals_in_a_row: u32, now: Time) -> Self {
        Self { message, is_for_quota, since: now, pause: backoff(refusals_in_a_row, FIRST_PAUSE, LONGEST_PAUSE) }
    }

    pub fn quota_has_room(&mut self, waiters: usize) {
        if self.is_for_quota {
            self.pause = self.pause.min(PAUSE_FOR_WAITER.saturating_mul(waiters.try_into().unwrap_or(u32::MAX)));
        }
    }

    pub fn is_due(&self, now: Time) -> bool {
        self.since + self.pause <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_in_a_quota_cuts_short_the_pause_after_its_refusal_and_no_other() {
        let over_quota = "pods \"a\" is forbidden: exceeded quota: cpus, requested: cpu=1, used: cpu=6, limited: cpu=6";
        let insecure = "pods \"a\" is forbidden: violates PodSecurity";
        for (words, waiters, millis) in
            [(over_quota, 10, 20), (over_quota, 1000, 2000), (over_quota, 50_000, 8000), (insecure, 10, 8000)]
        {
            let objection = Objection::from_status(&Status::failure(words, "Forbidden").with_code(403));
            let mut refusal = Refusal::new(words.into(), objection.is_for_quota(), 9, Time::default());
            refusal.quota_has_room(waiters);
            let is_due = |millis| refusal.is_due(Time::default() + Duration::from_millis(millis));
            assert_eq!([is_due(millis - 1), is_due(millis)], [false, true], "{waiters} wait after: {words}");
        }
    }
}
