//! A queue's `capacity`: which work it guarantees, and which has only borrowed its room.

use super::{Scheduler, caps::Cap, kind::Kind, view::When};
use crate::model::{names::QueueName, queue::Queue, resources::Resources, task::RequestId, time::Time};

impl Scheduler {
    /// The queues, from a demand's own upwards, whose capacity would still cover all their use with it.
    pub(super) fn guarantors(&self, kind: &Kind) -> impl Iterator<Item = &Queue> {
        self.queues.lineage(&kind.demand.queue).filter(|level| !level.capacity.is_empty()).filter(|level| {
            let (asked, mut used) = (kind.demand.requests(), self.staying_in(level, kind));
            used += &asked;
            level.capacity.keys().any(|resource| asked.get(resource) > 0) && !borrows(level, &used)
        })
    }

    pub(super) fn note_guaranteed_reservation(&mut self, request: RequestId, kind: &Kind) {
        for level in Vec::from_iter(self.guarantors(kind).map(|level| level.name.clone())) {
            self.plan.guaranteed.entry(level).or_default().push(request);
        }
    }

    /// Whether a start in a queue has used up a guarantee by which some reservation of this pass got its turn.
    pub(super) fn has_spent_a_guarantee(&self, queue: &QueueName) -> bool {
        let reserved =
            || self.queues.lineage(queue).filter_map(|level| self.plan.guaranteed.get(&level.name)).flatten();
        let is_left_out = |kind: Kind| self.guarantors(&kind).next().is_none();
        !self.plan.guaranteed.is_empty()
            && reserved().filter_map(|request| self.backlog.kind(*request)).any(is_left_out)
    }

    /// What a queue will use once the pods that are leaving have made way for those that claim their room.
    pub(super) fn staying_in(&self, level: &Queue, asking: &Kind) -> Resources {
        let mut view = self.view(&asking.demand, When::At(Time::SOON));
        view.reservations = 0;
        self.use_of(&Cap::Queue(level.name.clone()), &view).into_owned().amount
    }
}

/// A queue with no capacity has only borrowed room.
pub fn borrows(level: &Queue, used: &Resources) -> bool {
    level.capacity.is_empty() || level.capacity.iter().any(|(resource, capacity)| used.get(resource) > *capacity)
}
