//! Whether the room that the scheduler says it holds is rightly held, and explains why others wait.

use std::sync::Arc;

use super::{Checker, seating::Seating};
use crate::{
    model::{
        constraints::Constraints,
        names::HostName,
        queue::Queue,
        resources::Resources,
        task::{Activity, Demand, Identity, Occupant, Request, RequestId, Role, Shape, TaskId},
        time::Time,
        wait::Wait,
    },
    scheduler::{
        Claim, Due, Reservation,
        tests::site::{ranks, task_id},
    },
};

impl Checker {
    pub fn check_holds(&self, claims: &[Claim], reservations: &[Reservation]) {
        for (id, (request, wait)) in &self.waiting {
            let has_claim = claims.iter().any(|claim| claim.request == *id);
            assert_eq!(has_claim, *wait == Some(Wait::Preempting), "{request:?} was told {wait:?}");
            if *wait == Some(Wait::Reserved) {
                let (demand, mut crowded) = (&request.demand, self.clone());
                let end = demand.run_time.end_from(self.now);
                let binds =
                    |held: &&Reservation| held.request != *id && demand.role != Role::Worker && start(held) < end;
                claims.iter().for_each(|claim| crowded.add(claim.request, &claim.hosts));
                reservations.iter().filter(binds).for_each(|held| crowded.add(held.request, &held.hosts));
                assert!(!crowded.can_start(demand), "nothing that is held keeps out {request:?}");
            }
        }
        let mut soon = self.without(|_, pod| pod.activity == Activity::Leaving);
        for claim in claims {
            assert!(soon.has_room(&self.waiting[&claim.request].0.demand, &claim.hosts), "{claim:?} was given away");
            soon.add(claim.request, &claim.hosts);
        }
        for (nth, held) in reservations.iter().enumerate() {
            let (queue, ahead) = (&self.queues[&held.queue], &reservations[..nth]);
            let rivals = ahead.iter().filter(|other| other.queue == held.queue);
            let rivals = rivals.filter(|other| other.blocker.is_hosts() == held.blocker.is_hosts());
            assert!(rivals.count() < queue.reservations as usize, "{held:?} is one too many");
            if let Due::At(time) = held.due {
                self.check_dated(held, time, ahead);
            }
        }
    }

    /// Whatever has been backfilled, there is room at its time, beside the reservations ahead of it.
    fn check_dated(&self, held: &Reservation, time: Time, ahead: &[Reservation]) {
        let mut then = self.without(|_, pod| {
            let is_over = pod.tenure.since.is_some_and(|since| pod.tenure.run_time.end_from(since) <= time);
            pod.charge.iter().any(|charge| charge.worker || is_over || pod.activity == Activity::Leaving)
        });
        let demand = &self.waiting[&held.request].0.demand;
        let overlaps =
            |other: &&Reservation| matches!(other.due, Due::At(start) if (start..other.until).contains(&time));
        for other in ahead.iter().filter(overlaps).filter(|_| demand.role != Role::Worker) {
            then.add(other.request, &other.hosts);
        }
        assert!(then.has_room(demand, &held.hosts), "{held:?} cannot be kept");
        assert!(
            self.queues[&held.queue].windows.iter().all(|window| window.contains(time)),
            "{held:?} is out of hours"
        );
    }

    /// Whether a claim, or the reservation of a request that is not behind it, may stand in its way.
    pub(super) fn may_be_held_back(&self, request: &Request) -> bool {
        // A start lowers its user's priority, but takes no reservation away before the next pass.
        let has_just_started = |queue: &Queue| {
            let mut new = self.running.values().filter(|pod| pod.tenure.since == Some(self.now));
            new.any(|pod| pod.charge.iter().any(|charge| charge.queue == queue.name))
        };
        let may_reserve = |(other, _): &(Request, _)| {
            let Some(queue) = self.queue(&other.demand.queue) else { return false };
            let was_ahead = !self.precedes(request, other) || (queue.fair_share.is_some() && has_just_started(queue));
            other.arrival != request.arrival && queue.reservations > 0 && was_ahead
        };
        self.has_claimants() || (request.demand.role != Role::Worker && self.waiting.values().any(may_reserve))
    }

    /// The pods that are `gone` take no room, but pod rules still see them.
    pub(super) fn without(&self, gone: impl Fn(&TaskId, &Occupant) -> bool) -> Self {
        let mut after = self.clone();
        for (_, pod) in after.running.iter_mut().filter(|(task, pod)| pod.charge.is_some() && gone(task, pod)) {
            let constraints = Arc::new(Constraints { ports: Vec::new(), ..Constraints::clone(&pod.shape.constraints) });
            pod.shape = Arc::new(Shape { requests: Resources::default(), constraints, ..Shape::clone(&pod.shape) });
            pod.charge = None;
        }
        after
    }

    /// Books a waiting request's room and caps. With no hosts, it counts against the limits of every host.
    fn add(&mut self, id: RequestId, hosts: &[HostName]) {
        let demand = self.waiting[&id].0.demand.clone();
        let tasks = ranks(task_id(u64::MAX / 2 - self.running.len() as u64).run, demand.size());
        for (rank, (task, shape)) in tasks.into_iter().zip(demand.shapes()).enumerate() {
            let (host, charge) = (hosts.get(rank).cloned().unwrap_or("".into()), Some(demand.charge(rank)));
            let (activity, tenure) = Default::default();
            self.running.insert(task, Occupant { host, shape: unruled(shape), charge, activity, tenure });
        }
    }

    /// Pod rules and host windows may have changed since the room was planned.
    fn has_room(&self, demand: &Demand, hosts: &[HostName]) -> bool {
        let demand = demand.clone().for_pods(demand.shapes().map(unruled));
        let always_open = Self { group: None, ..self.clone() };
        self.cap_bars(&demand).is_empty() && Seating::now(&always_open, &demand).allows(hosts)
    }
}

fn start(reservation: &Reservation) -> Time {
    if let Due::At(start) = reservation.due { start } else { Time::SOON }
}

/// It has no pod rules, and no other pod's rules select it.
fn unruled(shape: &Arc<Shape>) -> Arc<Shape> {
    let constraints = Arc::new(Constraints { pod_rules: Default::default(), ..Constraints::clone(&shape.constraints) });
    let identity = Arc::new(Identity { namespace: "nowhere".into(), ..Identity::default() });
    Arc::new(Shape { requests: shape.requests.clone(), constraints, identity })
}
