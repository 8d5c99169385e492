//! A queue's `capacity`: which work it guarantees, and which has only borrowed its room.

use super::{Scheduler, caps::Cap, kind::Kind, view::When};
use crate::model::{queue::Queue, resources::Resources, time::Time};

impl Scheduler {
    /// The queues, from a demand's own upwards, whose capacity would still cover all their use with it.
    pub(super) fn guarantors(&self, kind: &Kind) -> impl Iterator<Item = &Queue> {
        self.queues.lineage(&kind.demand.queue).filter(|level| !level.capacity.is_empty()).filter(|level| {
            let (asked, mut used) = (kind.demand.requests(), self.staying_in(level, kind));
            used += &asked;
            level.capacity.keys().any(|resource| asked.get(resource) > 0) && !borrows(level, &used)
        })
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
