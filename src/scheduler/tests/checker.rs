//! A second opinion on the scheduler's decisions. It keeps its own books, naively, and shares no logic with it.

mod seating;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use self::seating::Seating;
use crate::model::{
    host::Host,
    names::{HostName, Namespace, QueueName},
    queue::Queue,
    reason::Reason,
    resources::{Amount, Resource},
    selector::Labels,
    task::{Activity, Demand, Occupant, Request, RequestId, TaskId},
    wait::Wait,
};

const RESOURCES: [Resource; 2] = [Resource::Cpu, Resource::Memory];
const CLUSTER_AM_PERCENT: Amount = 50;

#[derive(Default)]
pub struct Checker {
    pub hosts: BTreeMap<HostName, Host>,
    pub queues: BTreeMap<QueueName, Queue>,
    pub namespaces: BTreeMap<Namespace, Labels>,
    pub waiting: BTreeMap<RequestId, (Request, Option<Wait>)>,
    pub running: BTreeMap<TaskId, Occupant>,
    ever_placed: BTreeSet<TaskId>,
}

impl Checker {
    /// Checks a placement against the state just before it, and books it.
    pub fn placed(&mut self, id: RequestId, seats: &[(TaskId, HostName)]) {
        let (mut request, _) = self.waiting.remove(&id).expect("only a waiting request may be placed");
        let (demand, (tasks, hosts)): (_, (Vec<_>, Vec<_>)) = (&request.demand, seats.iter().cloned().unzip());
        assert_eq!(tasks, request.tasks, "a run is placed whole, and elements in their order");
        assert!(tasks.iter().all(|task| self.ever_placed.insert(*task)), "{tasks:?} ran before");
        assert_eq!(self.queue_reasons(demand), [], "{request:?} had to wait");
        assert!(Seating::now(self, demand).allows(&hosts), "{request:?} does not fit {hosts:?}");
        for (other, _) in self.waiting.values().filter(|(other, _)| self.rank(other) > self.rank(&request)) {
            let could_start =
                self.queue_reasons(&other.demand).is_empty() && Seating::now(self, &other.demand).is_possible();
            assert!(!could_start, "{request:?} went ahead of {other:?}");
        }

        for (at, ((task, host), shape)) in seats.iter().cloned().zip(demand.shapes().cloned()).enumerate() {
            let charge = Some(demand.charge(at));
            self.running
                .insert(task, Occupant { host, shape, charge, activity: Activity::Other, tenure: Default::default() });
        }
        if let Some(next) = request.then.pop_first() {
            request.tasks.iter_mut().for_each(|task| task.run.element = next);
            self.waiting.insert(id, (request, None));
        }
    }

    pub fn told(&mut self, id: RequestId, wait: Wait) {
        self.waiting.get_mut(&id).expect("only a waiting request has a reason").1 = Some(wait);
    }

    /// After a cycle, every request that is left has a reason, and it is true.
    pub fn check_reasons(&self) {
        for (request, wait) in self.waiting.values() {
            let is_true = wait.as_ref().is_some_and(|wait| self.is_true(wait, &request.demand));
            assert!(is_true, "{request:?} was told {wait:?}");
        }
    }

    fn is_true(&self, wait: &Wait, demand: &Demand) -> bool {
        let (now, empty) = (Seating::now(self, demand), Seating::on_empty_hosts(self, demand));
        let fits_its_kind = match wait {
            Wait::NoPodToJoin => return now.has_none_to_join(),
            Wait::NoHostFits { .. } | Wait::NoHosts(_) => return empty.suits_some_pod_nowhere(),
            Wait::GangTooLarge { .. } => return !empty.is_possible(),
            Wait::HostsShared => demand.exclusive,
            Wait::PodRule(rule) => now.is_subject_to(*rule),
            _ if wait.reason() == Reason::HostsFull => true,
            _ => return self.queue_reasons(demand).contains(&wait.reason()),
        };
        fits_its_kind && empty.is_possible() && !now.is_possible()
    }

    fn rank(&self, request: &Request) -> impl Ord {
        let queue = self.queues.get(&request.demand.queue).map(|queue| queue.priority);
        (request.urgent, queue, request.priority, Reverse(request.arrival))
    }

    fn queue_reasons(&self, demand: &Demand) -> Vec<Reason> {
        let Some(queue) = self.queues.get(&demand.queue) else { return vec![Reason::QueueNotFound] };
        let in_queue = |pod: &Occupant| pod.charge.as_ref().is_some_and(|charge| charge.queue == queue.name);
        let is_master = |pod: &Occupant| pod.charge.as_ref().is_some_and(|charge| charge.master);
        let over_cap = |counts: &dyn Fn(&Occupant) -> bool, cap: &dyn Fn(&Resource) -> Amount| {
            let over = |resource: &Resource| {
                let asked = demand.shape.requests.get(resource);
                asked > 0 && self.sum(resource, counts) + asked > cap(resource)
            };
            demand.is_master() && self.running.values().any(counts) && RESOURCES.iter().any(over)
        };
        let queue_cap = |resource: &Resource| {
            self.room(resource).min(*queue.max_capacity.get(resource).unwrap_or(&Amount::MAX))
                * Amount::from(queue.max_am_percent)
                / 100
        };
        let over_capacity = |(resource, max): (&Resource, &Amount)| {
            let asked: Amount = demand.shapes().map(|shape| shape.requests.get(resource)).sum();
            asked > 0 && self.sum(resource, &in_queue) + asked > *max
        };
        let truths = [
            (Reason::QueueInactive, !queue.active),
            (Reason::QueueLimit, queue.max_capacity.iter().any(over_capacity)),
            (
                Reason::AMLimit,
                over_cap(&|pod| is_master(pod) && in_queue(pod), &queue_cap)
                    || over_cap(&is_master, &|resource| self.room(resource) * CLUSTER_AM_PERCENT / 100),
            ),
        ];
        truths.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason).collect()
    }

    fn room(&self, resource: &Resource) -> Amount {
        let left = |host: &Host| {
            host.allocatable.get(resource) - self.sum(resource, &|pod| pod.host == host.name && pod.charge.is_none())
        };
        self.hosts.values().filter(|host| is_open(host)).map(|host| left(host).max(0)).sum()
    }

    fn sum(&self, resource: &Resource, counts: &dyn Fn(&Occupant) -> bool) -> Amount {
        self.running.values().filter(|pod| counts(pod)).map(|pod| pod.shape.requests.get(resource)).sum()
    }
}

fn is_open(host: &Host) -> bool {
    host.ready && !host.cordoned && host.closed.is_none()
}
