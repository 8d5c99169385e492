//! A scheduler with a clock, and short ways to describe hosts, queues and work.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use uuid::Uuid;

use crate::{
    model::{
        constraints::Constraints,
        host::{Host, HostGroup},
        load::{LoadIndex, Thresholds},
        names::HostName,
        queue::Queue,
        reason::Reason,
        resources::{Resource, Resources, Stated},
        task::{Arrival, Demand, JobId, Occupant, Part, Request, Role, Shape, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    scheduler::{Decision, Scheduler},
};

/// Reads `cpu=2 memory=1Gi`.
pub fn stated(text: &str) -> Stated {
    let amount = |pair: &str| {
        let (name, quantity) = pair.split_once('=').unwrap();
        (Resource::from(name), Resource::from(name).amount(quantity.parse().unwrap()))
    };
    text.split_whitespace().map(amount).collect()
}

pub fn shape(requests: &str) -> Arc<Shape> {
    let requests = stated(&format!("pods=1 {requests}")).into_iter().collect();
    Arc::new(Shape { requests, constraints: Arc::default() })
}

pub fn host(name: &str, size: &str) -> Host {
    Host {
        name: name.into(),
        labels: BTreeMap::new(),
        allocatable: stated(&format!("pods=110 {size}")).into_iter().collect(),
        taints: Vec::new(),
        busy_taint: None,
        ready: true,
        cordoned: false,
    }
}

pub fn group(name: &str, hosts: &str, thresholds: &[(LoadIndex, f64)]) -> HostGroup {
    HostGroup {
        name: name.into(),
        patterns: vec![hosts.parse().unwrap()],
        selector: None,
        thresholds: Thresholds(thresholds.iter().copied().collect()),
        taint: true,
        max_tainted_percent: 50,
    }
}

pub fn queue(name: &str) -> Queue {
    Queue::named(name.into())
}

pub fn task(queue: &str, requests: &str) -> Request {
    let demand = Demand { queue: queue.into(), shape: shape(requests), role: Role::Task };
    Request { demand, priority: 50, arrival: Arrival::default() }
}

pub fn master(queue: &str, requests: &str, worker: Option<&str>) -> Request {
    let mut request = task(queue, requests);
    request.demand.role = Role::Master { worker: worker.map(shape) };
    request
}

pub fn constrained(mut request: Request, constraints: Constraints) -> Request {
    Arc::make_mut(&mut request.demand.shape).constraints = Arc::new(constraints);
    request
}

pub fn task_id(number: u64) -> TaskId {
    TaskId { job: Uid(Uuid::from_u128(u128::from(u64::MAX - number))), part: Part::Main }
}

#[derive(Default)]
pub struct Site {
    pub scheduler: Scheduler,
    pub now: Time,
    pub running: HashMap<TaskId, HostName>,
    pub waits: HashMap<TaskId, Wait>,
    /// Every reason that was given, and every change of taint.
    pub reasons_given: usize,
    pub taint_changes: usize,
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
        self.scheduler.submit(task_id(self.submitted), Request { arrival, ..request });
        task_id(self.submitted)
    }

    pub fn add_others_pod(&mut self, host: &str, requests: &str) -> TaskId {
        self.submitted += 1;
        let requests: Resources = shape(requests).requests.clone();
        self.scheduler
            .occupy(task_id(self.submitted), Occupant { host: host.into(), requests, ports: Vec::new(), charge: None });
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
        for decision in self.scheduler.cycle(self.now) {
            match decision {
                Decision::Place { task, host } => {
                    self.waits.remove(&task);
                    self.running.insert(task, host);
                    started.push(task);
                }
                Decision::Wait { task, wait } => {
                    self.reasons_given += 1;
                    self.waits.insert(task, wait);
                }
                Decision::Taint { host, index } => {
                    self.taint_changes += usize::from(self.hosts[&host].busy_taint != index);
                    self.set_host(Host { busy_taint: index, ..self.hosts[&host].clone() });
                }
            }
        }
        started
    }

    /// Submits a request, and says where it starts or why it does not.
    pub fn try_to_start(&mut self, request: Request) -> Result<String, Wait> {
        let task = self.submit(request);
        self.cycle();
        self.running.get(&task).map(ToString::to_string).ok_or_else(|| {
            self.scheduler.release(task);
            self.waits[&task].clone()
        })
    }

    pub fn reason(&self, task: TaskId) -> Option<Reason> {
        self.waits.get(&task).map(Wait::reason)
    }

    pub fn tainted(&self) -> Vec<&str> {
        self.hosts.values().filter(|host| host.busy_taint.is_some()).map(|host| host.name.as_str()).collect()
    }
}
