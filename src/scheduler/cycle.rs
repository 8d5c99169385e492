//! One pass over the requests that may now be able to start.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Decision, Scheduler, backlog::Turn, hosts::HostIndex, refusal::Change};
use crate::model::{
    task::{Activity, Charge, Occupant, Request, RequestId},
    time::Time,
};

/// A request's place among those of all queues. Smaller goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PlaceInLine {
    urgent: Reverse<bool>,
    queue_priority: Reverse<i32>,
    turn: Turn,
}

impl Scheduler {
    /// Places all that can start, by queue priority, job priority and arrival. One that cannot start blocks no other.
    pub fn cycle(&mut self, now: Time) -> Vec<Decision> {
        self.now = now;
        self.refresh_topology();
        self.expire_load();
        let mut decisions = self.retaint();
        decisions.extend(self.suspend_and_resume());

        let mut line = BTreeSet::from_iter(self.take_awake());
        while let Some(PlaceInLine { turn, .. }) = line.pop_first() {
            let Some(kind) = self.backlog.kind(turn.request).cloned() else { continue };
            match self.choose_hosts(&kind) {
                Ok(hosts) => {
                    decisions.extend(self.place(turn.request, &hosts));
                    line.extend(self.backlog.head(&kind).map(|next| self.place_in_line(next)));
                    // The new pods may be what another's affinity or spread was waiting for.
                    line.extend(self.take_awake());
                }
                Err(refusal) => self.backlog.park(&kind, refusal, &mut decisions),
            }
        }
        if self.backlog.is_empty() {
            self.census.forget_counts();
        }
        decisions
    }

    fn take_awake(&mut self) -> Vec<PlaceInLine> {
        let freed: Vec<_> = std::mem::take(&mut self.freed).iter().filter_map(|host| self.hosts.get(host)).collect();
        let awake = self.backlog.take_awake(|requests| freed.iter().any(|host| requests.beyond(&host.free).is_none()));
        awake.into_iter().map(|turn| self.place_in_line(turn)).collect()
    }

    fn place_in_line(&self, turn: Turn) -> PlaceInLine {
        let queue = self.backlog.kind(turn.request).and_then(|kind| self.queue(&kind.demand.queue));
        PlaceInLine { urgent: turn.urgent, queue_priority: Reverse(queue.map_or(0, |queue| queue.priority)), turn }
    }

    fn place(&mut self, request: RequestId, chosen: &[HostIndex]) -> Option<Decision> {
        let Request { demand, tasks, .. } = self.backlog.take_next(request)?;
        let mut hosts = Vec::with_capacity(tasks.len());
        for ((task, shape), host) in tasks.into_iter().zip(demand.shapes()).zip(chosen) {
            let name = self.hosts[*host].spec.name.clone();
            let master = demand.is_master() && hosts.is_empty();
            let charge = Some(Charge { queue: demand.queue.clone(), master, exclusive: demand.exclusive });
            self.occupy(task, Occupant { host: name.clone(), shape: shape.clone(), charge, activity: Activity::Other });
            if let Some(host) = self.hosts.get_mut(&name) {
                host.monitor.note_placement(task, &shape.requests, &host.spec.allocatable, self.now);
            }
            hosts.push((task, name));
        }
        Some(Decision::Place { request, hosts })
    }

    fn expire_load(&mut self) {
        if self.next_load_expiry.is_none_or(|due| due > self.now) {
            return;
        }
        let expiry = self.settings.load_expiry;
        for host in self.hosts.iter_mut() {
            if host.monitor.expires(expiry).is_some_and(|due| due <= self.now) {
                host.monitor.forget_load();
                self.taints_outdated = true;
                self.backlog.wake(Change::Load);
            }
        }
        self.next_load_expiry = self.hosts.iter().filter_map(|host| host.monitor.expires(expiry)).min();
    }
}
