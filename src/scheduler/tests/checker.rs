//! A second opinion on the scheduler's decisions. It keeps its own books, naively, and shares no logic with it.

use std::collections::BTreeMap;

use crate::model::{
    host::Host,
    names::{HostName, QueueName},
    queue::Queue,
    reason::Reason,
    resources::{Amount, Resource},
    task::{Occupant, Request, TaskId},
};

const RESOURCES: [Resource; 2] = [Resource::Cpu, Resource::Memory];
const CLUSTER_AM_PERCENT: Amount = 50;

#[derive(Default)]
pub struct Checker {
    pub hosts: BTreeMap<HostName, Host>,
    pub queues: BTreeMap<QueueName, Queue>,
    pub waiting: BTreeMap<TaskId, (Request, Option<Reason>)>,
    pub running: BTreeMap<TaskId, Occupant>,
}

impl Checker {
    /// Checks a placement against the state just before it, and books it.
    pub fn placed(&mut self, task: TaskId, host: &HostName) {
        let (request, _) = self.waiting.remove(&task).expect("only a waiting task may be placed, and only once");
        assert_eq!(self.true_reasons(&request), [], "{request:?} had to wait");
        assert!(self.fits_now(&request, &self.hosts[host]), "{request:?} does not fit {host}");
        for (other, _) in self.waiting.values().filter(|(other, _)| self.rank(other) > self.rank(&request)) {
            assert_ne!(self.true_reasons(other), [], "{request:?} went ahead of {other:?}");
        }
        self.running.insert(task, request.demand.occupant(host.clone()));
    }

    pub fn told(&mut self, task: TaskId, reason: Reason) {
        self.waiting.get_mut(&task).expect("only a waiting task has a reason").1 = Some(reason);
    }

    /// After a cycle, every task that is left has a reason, and it is true.
    pub fn check_reasons(&self) {
        for (request, reason) in self.waiting.values() {
            let truths = self.true_reasons(request);
            assert!(
                reason.is_some_and(|reason| truths.contains(&reason)),
                "{request:?} was told {reason:?}, not one of {truths:?}"
            );
        }
    }

    fn rank(&self, request: &Request) -> impl Ord {
        let queue = self.queues.get(&request.demand.queue).map(|queue| queue.priority);
        (queue, request.priority, std::cmp::Reverse(request.arrival))
    }

    fn true_reasons(&self, request: &Request) -> Vec<Reason> {
        let Some(queue) = self.queues.get(&request.demand.queue) else { return vec![Reason::QueueNotFound] };
        let asked = |resource: &Resource| request.demand.shape.requests.get(resource);
        let in_queue = |pod: &Occupant| pod.charge.as_ref().is_some_and(|charge| charge.queue == queue.name);
        let is_master = |pod: &Occupant| pod.charge.as_ref().is_some_and(|charge| charge.master);
        let over_cap = |counts: &dyn Fn(&Occupant) -> bool, cap: &dyn Fn(&Resource) -> Amount| {
            let over = |resource: &Resource| {
                asked(resource) > 0 && self.sum(resource, counts) + asked(resource) > cap(resource)
            };
            request.demand.is_master() && self.running.values().any(counts) && RESOURCES.iter().any(over)
        };
        let queue_cap = |resource: &Resource| {
            self.room(resource).min(*queue.max_capacity.get(resource).unwrap_or(&Amount::MAX))
                * Amount::from(queue.max_am_percent)
                / 100
        };
        let truths = [
            (Reason::QueueInactive, !queue.active),
            (Reason::NoHostFits, !self.hosts.values().any(|host| Self::suits(request, host))),
            (Reason::HostsFull, !self.hosts.values().any(|host| self.fits_now(request, host))),
            (
                Reason::QueueLimit,
                queue.max_capacity.iter().any(|(resource, max)| {
                    asked(resource) > 0 && self.sum(resource, &in_queue) + asked(resource) > *max
                }),
            ),
            (
                Reason::AMLimit,
                over_cap(&|pod| is_master(pod) && in_queue(pod), &queue_cap)
                    || over_cap(&is_master, &|resource| self.room(resource) * CLUSTER_AM_PERCENT / 100),
            ),
        ];
        truths.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason).collect()
    }

    fn suits(request: &Request, host: &Host) -> bool {
        let shape = &request.demand.shape;
        host.ready
            && !host.cordoned
            && (host.taints.is_empty() || !shape.constraints.tolerations.is_empty())
            && shape.requests.iter().all(|(resource, asked)| asked <= host.allocatable.get(&resource))
    }

    fn fits_now(&self, request: &Request, host: &Host) -> bool {
        let (shape, here) = (&request.demand.shape, |pod: &Occupant| pod.host == host.name);
        Self::suits(request, host)
            && shape
                .requests
                .iter()
                .all(|(resource, asked)| self.sum(&resource, &here) + asked <= host.allocatable.get(&resource))
            && (shape.constraints.ports.is_empty()
                || self.running.values().all(|pod| !here(pod) || pod.ports.is_empty()))
    }

    fn room(&self, resource: &Resource) -> Amount {
        let left = |host: &Host| {
            host.allocatable.get(resource) - self.sum(resource, &|pod| pod.host == host.name && pod.charge.is_none())
        };
        self.hosts.values().filter(|host| host.ready && !host.cordoned).map(|host| left(host).max(0)).sum()
    }

    fn sum(&self, resource: &Resource, counts: &dyn Fn(&Occupant) -> bool) -> Amount {
        self.running.values().filter(|pod| counts(pod)).map(|pod| pod.requests.get(resource)).sum()
    }
}
