//! Who may use a queue, and how many of their jobs may wait.

use foldhash::HashMap;

use super::{Scheduler, caps::Cap};
use crate::model::{
    names::{QueueName, UserName},
    queue::Queue,
    task::{Payer, Uid},
    wait::Wait,
};

/// Counts the jobs that wait for any reason, which is more than those that wait for room.
#[derive(Clone, Default)]
pub struct Intake {
    by_job: HashMap<Uid, Pending>,
    by_cap: HashMap<Cap, i64>,
}

#[derive(Clone, PartialEq)]
pub struct Pending {
    pub queue: QueueName,
    pub payer: Payer,
    pub elements: u32,
}

impl Scheduler {
    /// Counts a new job as waiting, unless it is to be rejected.
    pub fn admit(&mut self, job: Uid, pending: Pending) -> Result<(), Wait> {
        self.queue(&pending.queue).map_or(Ok(()), |queue| self.check_access(queue, &pending.payer.user))?;
        self.set_pending(job, None);
        for (cap, max) in self.pending_caps(&pending) {
            let waiting = self.intake.by_cap.get(&cap).unwrap_or(&0) + i64::from(pending.elements);
            if let (Cap::Limit(limit, _), true) = (cap, waiting > max.into()) {
                return Err(Wait::TooManyPending { limit, max });
            }
        }
        self.set_pending(job, Some(pending));
        Ok(())
    }

    pub fn set_pending(&mut self, job: Uid, pending: Option<Pending>) {
        let (before, after) = (self.intake.by_job.remove(&job), pending.filter(|pending| pending.elements > 0));
        before.iter().for_each(|pending| self.count_pending(pending, -1));
        after.iter().for_each(|pending| self.count_pending(pending, 1));
        self.intake.by_job.extend(after.map(|pending| (job, pending)));
    }

    pub(super) fn recount_pending(&mut self) {
        let Intake { by_job, .. } = std::mem::take(&mut self.intake);
        by_job.values().for_each(|pending| self.count_pending(pending, 1));
        self.intake.by_job = by_job;
    }

    pub(super) fn check_access(&self, queue: &Queue, user: &UserName) -> Result<(), Wait> {
        let groups = &self.policy.groups;
        if !groups.lists(&queue.users, user) {
            Err(Wait::NotAllowed { queue: queue.name.clone(), user: user.clone() })
        } else if queue.fair_share.as_ref().is_some_and(|policy| policy.shares.path(user, groups).is_none()) {
            Err(Wait::NoShare { queue: queue.name.clone(), user: user.clone() })
        } else {
            Ok(())
        }
    }

    fn count_pending(&mut self, pending: &Pending, sign: i64) {
        for (cap, _) in self.pending_caps(pending) {
            let waiting = self.intake.by_cap.remove(&cap).unwrap_or(0) + sign * i64::from(pending.elements);
            self.intake.by_cap.extend((waiting != 0).then_some((cap, waiting)));
        }
    }

    fn pending_caps(&self, Pending { queue, payer, .. }: &Pending) -> Vec<(Cap, u32)> {
        self.limits_on(queue, payer)
            .iter()
            .filter_map(|applying| applying.cap(None).zip(applying.limit.max_pending))
            .collect()
    }
}
