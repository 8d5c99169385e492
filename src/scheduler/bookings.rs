//! Keeping every set of books in step with the pods on hosts.

use super::{Scheduler, refusal::Change};
use crate::model::task::{Activity, Occupant, TaskId};

impl Scheduler {
    /// Returns what the task held before. Only the books that the change bears on are touched.
    pub(super) fn rebook(&mut self, task: TaskId, after: Option<Occupant>) -> Option<Occupant> {
        let before = self.occupants.remove(&task);
        if before.as_ref().map(room) != after.as_ref().map(room) {
            before.iter().for_each(|pod| self.free_room(task, pod));
            after.iter().for_each(|pod| self.take_room(task, pod));
        }
        if before.as_ref().map(presence) != after.as_ref().map(presence) {
            before.iter().for_each(|pod| self.count_neighbour(pod, -1));
            after.iter().for_each(|pod| self.count_neighbour(pod, 1));
        }
        self.suspension.note_activity(task, after.as_ref());
        self.occupants.extend(after.map(|pod| (task, pod)));
        before
    }

    fn take_room(&mut self, task: TaskId, pod: &Occupant) {
        self.hosts.book(task, pod);
        match &pod.charge {
            Some(charge) => {
                self.queues.book(charge, &pod.shape.requests);
                self.cluster.book(charge, &pod.shape.requests);
            }
            None => self.topology.forget_room(),
        }
    }

    fn free_room(&mut self, task: TaskId, pod: &Occupant) {
        self.hosts.unbook(task, pod);
        match &pod.charge {
            Some(charge) => {
                self.queues.unbook(charge, &pod.shape.requests);
                self.cluster.unbook(charge, &pod.shape.requests);
            }
            None => self.topology.forget_room(),
        }
        self.backlog.wake(Change::Room);
        self.freed.insert(pod.host.clone());
    }

    fn count_neighbour(&mut self, pod: &Occupant, change: i32) {
        self.census.count(pod, change);
        self.backlog.heed(&pod.shape.constraints.pod_rules.anti_affinity);
        self.backlog.wake_by_pods(|waiting| self.census.bears_on(&pod.shape, waiting));
    }
}

/// What a pod takes from its host and its queue.
fn room(pod: &Occupant) -> impl PartialEq {
    (&pod.host, &pod.shape.requests, &pod.shape.constraints.ports, &pod.charge)
}

/// What other pods' placement can see of a pod.
fn presence(pod: &Occupant) -> impl PartialEq {
    (&pod.host, &pod.shape.identity, &pod.shape.constraints.pod_rules.anti_affinity, pod.activity == Activity::Leaving)
}
