//! One pass over the tasks that may now be able to start.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    Decision, Scheduler,
    backlog::{Change, Turn},
    hosts::HostIndex,
};
use crate::model::{
    task::{Demand, TaskId},
    time::Time,
};

impl Scheduler {
    /// Places all that can start, by queue priority, job priority and arrival. A task that cannot start blocks no other.
    pub fn cycle(&mut self, now: Time) -> Vec<Decision> {
        self.now = now;
        self.refresh_topology();
        self.expire_load();
        let mut decisions = self.retaint();

        let freed: Vec<_> = self.freed.drain().filter_map(|host| self.hosts.get(&host)).collect();
        let awake = self.backlog.take_awake(|requests| freed.iter().any(|host| requests.beyond(&host.free).is_none()));
        let mut line: BTreeSet<_> = awake.into_iter().map(|turn| self.place_in_line(turn)).collect();
        while let Some((_, turn)) = line.pop_first() {
            let Some(demand) = self.backlog.demand(turn.task).cloned() else { continue };
            match self.choose_host(&demand) {
                Ok(host) => {
                    decisions.push(self.place(turn.task, &demand, host));
                    line.extend(self.backlog.head(&demand).map(|next| self.place_in_line(next)));
                }
                Err(refusal) => self.backlog.park(&demand, refusal, &mut decisions),
            }
        }
        decisions
    }

    fn place_in_line(&self, turn: Turn) -> (Reverse<i32>, Turn) {
        let queue = self.backlog.demand(turn.task).and_then(|demand| self.queue(&demand.queue));
        (Reverse(queue.map_or(0, |queue| queue.priority)), turn)
    }

    fn place(&mut self, task: TaskId, demand: &Demand, host: HostIndex) -> Decision {
        let name = self.hosts[host].spec.name.clone();
        self.occupy(task, demand.occupant(name.clone()));
        if let Some(host) = self.hosts.get_mut(&name) {
            host.monitor.note_placement(task, &demand.shape.requests, &host.spec.allocatable, self.now);
        }
        Decision::Place { task, host: name }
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
