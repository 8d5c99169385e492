//! A scheduler with a clock.

mod shorthand;

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

pub use self::shorthand::*;
use crate::{
    model::{
        host::Host,
        load::LoadIndex,
        names::HostName,
        queue::Queue,
        reason::Reason,
        report::{Explanation, Start},
        task::{Activity, Arrival, JobId, Occupant, Part, Request, RequestId, TaskId, Uid},
        tenure::{Eviction, Tenure},
        time::Time,
        wait::Wait,
    },
    scheduler::{Decision, Ground, Scheduler},
};

#[derive(Default)]
pub struct Site {
    pub scheduler: Scheduler,
    pub now: Time,
    pub running: HashMap<TaskId, HostName>,
    /// By the first task that was submitted.
    pub waits: HashMap<TaskId, Wait>,
    /// Every reason that was given, and every change of taint.
    pub reasons_given: usize,
    pub taint_changes: usize,
    /// Every `Suspend`, `Resume` and `Preempt` that no one has taken yet.
    pub orders: Vec<Decision>,
    /// As they were submitted, by job.
    pub requests: HashMap<Uid, Request>,
    pub started: HashMap<TaskId, Time>,
    hosts: BTreeMap<HostName, Host>,
    submitted: u64,
}

impl Site {
    pub fn new(hosts: impl IntoIterator<Item = Host>, queues: impl IntoIterator<Item = Queue>) -> Self {
        let mut site = Self::default();
        hosts.into_iter().for_each(|host| site.set_host(host));
        queues.into_iter().for_each(|queue| site.scheduler.set_queue(queue));
        site
    }

    pub fn set_host(&mut self, host: Host) {
        self.hosts.insert(host.name.clone(), host.clone());
        self.scheduler.set_host(host, self.now);
    }

    pub fn submit(&mut self, request: Request) -> TaskId {
        self.submitted += 1;
        let arrival = Arrival { created: self.now, id: JobId(self.submitted) };
        let first = task_id(self.submitted);
        let tasks = ranks(first.run, request.demand.size());
        self.requests.insert(first.run.job, Request { arrival, tasks, ..request });
        self.scheduler.submit(request_id(first), self.requests[&first.run.job].clone());
        first
    }

    /// Starts a request, and reports its pods as running.
    pub fn run(&mut self, request: Request, eviction: Eviction) -> TaskId {
        let first = self.submit(request);
        let started = self.cycle();
        assert!(started.contains(&first), "{:?}", self.waits[&first]);
        started.into_iter().for_each(|task| self.scheduler.occupy(task, self.pod(task, eviction)));
        first
    }

    /// A task that has started, as the driver would report it.
    pub fn pod(&self, task: TaskId, eviction: Eviction) -> Occupant {
        let (demand, since) = (&self.requests[&task.run.job].demand, self.started[&task]);
        let rank = if let Part::Rank(rank) = task.part { rank as usize } else { 0 };
        Occupant {
            host: self.running[&task].clone(),
            shape: demand.shapes().nth(rank).unwrap().clone(),
            charge: Some(demand.charge(rank)),
            activity: Activity::Running { since },
            tenure: Tenure { since: Some(since), run_time: demand.run_time, eviction, gang: None },
        }
    }

    /// Ends the tasks that have run for as many seconds as `length` gives them.
    pub fn finish_after(&mut self, length: impl Fn(&Request) -> u64) {
        let end = |task: &TaskId| self.started[task] + Duration::from_secs(length(&self.requests[&task.run.job]));
        let mut due: Vec<_> = self.running.keys().copied().filter(|task| end(task) <= self.now).collect();
        due.sort();
        due.into_iter().for_each(|task| self.finish(task));
    }

    /// Takes the orders to preempt.
    pub fn victims(&mut self) -> Vec<(TaskId, Ground)> {
        let victim = |order| match order {
            Decision::Preempt { run, ground, .. } => (ranks(run, 1)[0], ground),
            other => panic!("{other:?}"),
        };
        self.orders.drain(..).map(victim).collect()
    }

    pub fn forecast(&self, task: TaskId) -> Start {
        self.scheduler.clone().forecast(request_id(task), || true)
    }

    pub fn add_others_pod(&mut self, host: &str, requests: &str) -> TaskId {
        self.add_pod(others_pod(host, shape(requests)))
    }

    pub fn add_pod(&mut self, pod: Occupant) -> TaskId {
        self.submitted += 1;
        self.scheduler.occupy(task_id(self.submitted), pod);
        task_id(self.submitted)
    }

    pub fn finish(&mut self, task: TaskId) {
        self.running.remove(&task);
        self.scheduler.release(task);
    }

    pub fn sample(&mut self, host: &str, load: &[(LoadIndex, f64)]) {
        self.cycle();
        self.scheduler.record_load(&host.into(), load.iter().copied().collect(), self.now);
        self.cycle();
    }

    pub fn pass(&mut self, seconds: u64) {
        self.now = self.now + Duration::from_secs(seconds);
    }

    /// Returns the tasks that started, in order.
    pub fn cycle(&mut self) -> Vec<TaskId> {
        let mut started = Vec::new();
        let mut decisions = self.scheduler.cycle(self.now);
        while self.scheduler.has_reasons_to_review() {
            decisions.extend(self.scheduler.cycle(self.now));
        }
        for decision in decisions {
            match decision {
                Decision::Place { request, hosts } => {
                    self.waits.remove(&first_task(request));
                    started.extend(hosts.iter().map(|(task, _)| *task));
                    self.started.extend(hosts.iter().map(|(task, _)| (*task, self.now)));
                    self.running.extend(hosts);
                }
                Decision::Wait { request, wait } => {
                    self.reasons_given += 1;
                    self.waits.insert(first_task(request), wait);
                }
                Decision::Suspend { .. } | Decision::Resume { .. } | Decision::Preempt { .. } => {
                    self.orders.push(decision)
                }
                Decision::Taint { host, index } => {
                    self.taint_changes += usize::from(self.hosts[&host].busy_taint != index);
                    self.set_host(Host { busy_taint: index, ..self.hosts[&host].clone() });
                }
            }
        }
        started
    }

    /// Submits a request, and says where each of its pods starts, or why they do not.
    pub fn try_to_start(&mut self, request: Request) -> Result<String, Wait> {
        let first = self.submit(request);
        let started = self.cycle();
        self.scheduler.withdraw(request_id(first));
        let own = started.iter().filter(|task| task.run.job == first.run.job);
        let hosts: Vec<_> = own.map(|task| self.running[task].as_str()).collect();
        if hosts.is_empty() { Err(self.waits[&first].clone()) } else { Ok(hosts.join(" ")) }
    }

    pub fn explain(&self, task: TaskId) -> Explanation {
        self.scheduler.explain(request_id(task)).unwrap()
    }

    pub fn reason(&self, task: TaskId) -> Option<Reason> {
        self.waits.get(&task).map(Wait::reason)
    }

    pub fn tainted(&self) -> Vec<&str> {
        self.hosts.values().filter(|host| host.busy_taint.is_some()).map(|host| host.name.as_str()).collect()
    }
}

fn first_task(request: RequestId) -> TaskId {
    match request {
        RequestId::Job(job) => TaskId::lone(job),
        RequestId::Task(task) => task,
    }
}
