//! A second opinion on the scheduler's decisions. It keeps its own books, naively, and shares no logic with it.

mod holds;
mod order;
mod rules;
mod seating;
mod victims;

use std::collections::{BTreeMap, BTreeSet};

use self::{rules::is_by_host, seating::Seating};
use crate::{
    model::{
        host::{Host, HostGroup},
        names::{HostName, Namespace, QueueName},
        policy::Policy,
        queue::Queue,
        reason::Reason,
        selector::Labels,
        task::{Activity, Arrival, Demand, Occupant, Request, RequestId, RunId, TaskId},
        tenure::{Budget, Tenure},
        time::Time,
        wait::Wait,
    },
    scheduler::Decision,
};

#[derive(Clone, Default)]
pub struct Checker {
    pub now: Time,
    pub hosts: BTreeMap<HostName, Host>,
    pub group: Option<HostGroup>,
    pub queues: BTreeMap<QueueName, Queue>,
    pub policy: Policy,
    pub budget: Option<Budget>,
    pub namespaces: BTreeMap<Namespace, Labels>,
    pub waiting: BTreeMap<RequestId, (Request, Option<Wait>)>,
    pub running: BTreeMap<TaskId, Occupant>,
    /// The requests whose last reason was that room is being freed for them.
    claimants: BTreeSet<RequestId>,
    /// The requests that a later job of their own user may have passed in a queue with fair share.
    passed: BTreeSet<Arrival>,
    ever_placed: BTreeSet<TaskId>,
    /// A request may be passed before it is told that its room is reserved.
    tells_late: bool,
}

impl Checker {
    pub fn telling_late() -> Self {
        Self { tells_late: true, ..Self::default() }
    }

    /// Checks each decision against the state just before it, and books it.
    pub fn follow(&mut self, decisions: &[Decision]) {
        let preemptor = |decision: &Decision| match decision {
            Decision::Preempt { request, .. } => Some(*request),
            _ => None,
        };
        for batch in decisions.chunk_by(|one, next| preemptor(one).is_some() && preemptor(one) == preemptor(next)) {
            match &batch[0] {
                Decision::Place { request, hosts } => self.placed(*request, hosts),
                Decision::Wait { request, wait } => self.told(*request, wait.clone()),
                Decision::Preempt { request, .. } => self.preempted(*request, batch),
                Decision::Suspend { run, .. } => {
                    assert!(self.is_outside_run_window(*run), "{run:?} was suspended");
                    self.set_activity(*run, Activity::SuspendedByWindow);
                }
                Decision::Resume { run } => {
                    assert!(!self.is_outside_run_window(*run), "{run:?} was resumed");
                    self.set_activity(*run, Activity::Other);
                }
                taint @ Decision::Taint { .. } => panic!("{taint:?}, though no host has thresholds"),
            }
        }
    }

    /// After a cycle, every request that is left has a reason, and it is true.
    pub fn check_reasons(&self) {
        for (request, wait) in self.waiting.values() {
            let is_true = wait.as_ref().is_some_and(|wait| self.is_true(wait, &request.demand));
            assert!(is_true, "{request:?} was told {wait:?}");
        }
    }

    pub fn check_suspensions(&self) {
        for run in self.running.keys().map(|task| task.run) {
            let activities = || self.staying(run).map(|pod| pod.activity);
            if self.is_outside_run_window(run) {
                assert!(activities().any(|activity| activity.running_since().is_none()), "{run:?} runs on");
            } else {
                assert!(activities().all(|activity| activity != Activity::SuspendedByWindow), "{run:?} sleeps on");
            }
        }
    }

    fn placed(&mut self, id: RequestId, seats: &[(TaskId, HostName)]) {
        let mut request = self.waiting.get(&id).expect("only a waiting request may be placed").0.clone();
        let (demand, (tasks, hosts)): (_, (Vec<_>, Vec<_>)) = (&request.demand, seats.iter().cloned().unzip());
        assert_eq!(tasks, request.tasks, "a run is placed whole, and elements in their order");
        assert!(tasks.iter().all(|task| self.ever_placed.insert(*task)), "{tasks:?} ran before");
        assert_eq!(self.bars(demand), [], "{request:?} had to wait");
        assert!(Seating::now(self, demand).allows(&hosts), "{request:?} does not fit {hosts:?}");
        // A claim goes first, and counts against its queue's capacity in ways that the decisions do not show.
        if !self.has_claimants() {
            for (other, wait) in self.waiting.values().filter(|(other, _)| self.precedes(other, &request)) {
                let is_reserved = *wait == Some(Wait::Reserved) || (self.tells_late && self.may_be_held_back(other));
                let is_kept_waiting = is_reserved || !self.can_start(&other.demand);
                assert!(is_kept_waiting, "{request:?} went ahead of {other:?}");
            }
        }

        self.waiting.remove(&id);
        self.note_passing(&request);
        let tenure = Tenure { since: Some(self.now), run_time: demand.run_time, ..Tenure::default() };
        for (at, ((task, host), shape)) in seats.iter().cloned().zip(demand.shapes().cloned()).enumerate() {
            let charge = Some(demand.charge(at));
            self.running.insert(task, Occupant { host, shape, charge, activity: Activity::Other, tenure });
        }
        if let Some(next) = request.then.pop_first() {
            request.tasks.iter_mut().for_each(|task| task.run.element = next);
            self.waiting.insert(id, (request, None));
        }
    }

    fn told(&mut self, id: RequestId, wait: Wait) {
        let (request, _) = self.waiting.get(&id).expect("only a waiting request has a reason");
        if wait == Wait::Reserved {
            assert!(self.might_start(&request.demand) && self.may_be_held_back(request), "{request:?} was told {wait}");
        }
        if wait == Wait::Preempting {
            self.claimants.insert(id);
        } else {
            self.claimants.remove(&id);
        }
        self.waiting.entry(id).and_modify(|(_, told)| *told = Some(wait));
    }

    fn is_true(&self, wait: &Wait, demand: &Demand) -> bool {
        let (now, empty) = (Seating::now(self, demand), Seating::on_empty_hosts(self, demand));
        let fits_its_kind = match wait {
            // `check_holds` judges these.
            Wait::Reserved | Wait::Preempting => return true,
            Wait::NoPodToJoin => return now.has_none_to_join(),
            Wait::NoHostFits { .. } | Wait::NoHosts(_) => return empty.suits_some_pod_nowhere(),
            Wait::GangTooLarge { .. } => return !empty.is_possible(),
            Wait::HostsShared => demand.exclusive,
            Wait::PodRule(rule) => now.is_subject_to(*rule),
            Wait::HostWindow => self.hosts.values().any(|host| self.is_shut(host, demand)),
            Wait::HostLimit(name) => self.limits_on(demand).any(|(known, limit)| known == name && is_by_host(limit)),
            _ if wait.reason() == Reason::HostsFull => true,
            _ => return self.bars(demand).contains(wait),
        };
        fits_its_kind && empty.is_possible() && !now.is_possible()
    }

    fn can_start(&self, demand: &Demand) -> bool {
        self.bars(demand).is_empty() && Seating::now(self, demand).is_possible()
    }

    /// The scheduler need not find these seats, but may.
    fn might_start(&self, demand: &Demand) -> bool {
        self.bars(demand).is_empty() && Seating::now(self, demand).is_possible_in_some_order()
    }

    fn has_claimants(&self) -> bool {
        self.claimants.iter().any(|id| self.waiting.contains_key(id))
    }

    fn staying(&self, run: RunId) -> impl Iterator<Item = &Occupant> {
        self.running.range(run.tasks()).map(|(_, pod)| pod).filter(|pod| pod.activity != Activity::Leaving)
    }

    fn set_activity(&mut self, run: RunId, activity: Activity) {
        let pods = self.running.range_mut(run.tasks()).filter(|(_, pod)| pod.activity != Activity::Leaving);
        pods.for_each(|(_, pod)| pod.activity = activity);
    }
}

fn is_open(host: &Host) -> bool {
    host.ready && !host.cordoned && host.closed.is_none()
}
