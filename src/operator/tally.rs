//! How many jobs and pods each queue has in each state.

use std::collections::{BTreeMap, HashMap};

use crate::model::{
    names::QueueName,
    reason::{Phase, Reason},
};

/// Where one job or pod is counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub queue: Option<QueueName>,
    pub phase: Phase,
    pub reason: Option<Reason>,
    pub overdue: Overdue,
}

/// The pending limits that a job is past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Overdue {
    pub total: bool,
    pub eligible: bool,
}

pub type Counts = BTreeMap<(Phase, Option<Reason>, Overdue), u32>;

#[derive(Default)]
pub struct Tally(HashMap<Option<QueueName>, Counts>);

impl Tally {
    /// Moves something from where it was `counted`, and notes the new place there.
    pub fn shift(&mut self, counted: &mut Option<Standing>, now: Option<Standing>) {
        if let Some(Standing { queue, phase, reason, overdue }) = now.clone() {
            *self.0.entry(queue).or_default().entry((phase, reason, overdue)).or_default() += 1;
        }
        if let Some(Standing { queue, phase, reason, overdue }) = std::mem::replace(counted, now)
            && let Some(counts) = self.0.get_mut(&queue)
        {
            counts.entry((phase, reason, overdue)).and_modify(|count| *count -= 1);
            if counts.values().all(|count| *count == 0) {
                self.0.remove(&queue);
            }
        }
    }

    pub fn count(&self, queue: &QueueName, phase: Phase) -> u32 {
        self.of(Some(queue)).iter().filter(|((counted, ..), _)| *counted == phase).map(|(_, count)| count).sum()
    }

    pub fn of(&self, queue: Option<&QueueName>) -> Counts {
        self.0.get(&queue.cloned()).cloned().unwrap_or_default()
    }

    /// The sum over every name that is not a queue.
    pub fn outside(&self, is_queue: impl Fn(&QueueName) -> bool) -> Counts {
        let mut sum = Counts::new();
        for (state, count) in
            self.0.iter().filter(|(name, _)| !name.as_ref().is_some_and(&is_queue)).flat_map(|(_, counts)| counts)
        {
            *sum.entry(*state).or_default() += count;
        }
        sum
    }
}
