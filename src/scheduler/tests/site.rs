//! A scheduler with a clock, and short ways to describe hosts, queues and work.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use uuid::Uuid;

use crate::{
    model::{
        affinity::{PodRules, PodSet, PodTerm, Spread},
        constraints::Constraints,
        elements::{Element, ElementSet},
        fair_share::Shares,
        host::{Host, HostGroup},
        load::{LoadIndex, Thresholds},
        names::HostName,
        queue::Queue,
        reason::Reason,
        report::{Explanation, Start},
        resources::{Resource, Stated},
        selector::{Labels, Selector},
        task::{
            Activity, Arrival, Demand, Identity, JobId, Occupant, Part, Request, RequestId, Role, RunId, Shape, Span,
            TaskId, Uid,
        },
        tenure::{Eviction, Tenure},
        time::Time,
        users::{NameList, UserGroup, UserGroups},
        wait::Wait,
    },
    scheduler::{Decision, Ground, Scheduler},
};

/// Reads `cpu=2 memory=1Gi`.
pub fn stated(text: &str) -> Stated {
    let amount = |pair: &str| {
        let (name, quantity) = pair.split_once('=').unwrap();
        (Resource::from(name), Resource::from(name).amount(quantity.parse().unwrap()))
    };
    text.split_whitespace().map(amount).collect()
}

/// Reads `app=web tier=front`.
pub fn labels(text: &str) -> Labels {
    let pairs = text.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

pub fn shape(requests: &str) -> Arc<Shape> {
    let requests = stated(&format!("pods=1 {requests}")).into_iter().collect();
    Arc::new(Shape { requests, constraints: Arc::default(), identity: Arc::default() })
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
        closed: None,
    }
}

/// A host with the labels `host` and, unless that is empty, `zone`.
pub fn zoned(name: &str, zone: &str, size: &str) -> Host {
    let mut labels = labels(&format!("host={name} zone={zone}"));
    labels.retain(|_, value| !value.is_empty());
    Host { labels, ..host(name, size) }
}

pub fn group(name: &str, hosts: &str, thresholds: &[(LoadIndex, f64)]) -> HostGroup {
    HostGroup {
        name: name.into(),
        patterns: vec![hosts.parse().unwrap()],
        selector: None,
        thresholds: Thresholds(thresholds.iter().copied().collect()),
        stop_thresholds: Thresholds::default(),
        taint: true,
        max_tainted_percent: 50,
        windows: Default::default(),
        during: Vec::new(),
    }
}

pub fn queue(name: &str) -> Queue {
    Queue::named(name.into())
}

pub fn task(queue: &str, requests: &str) -> Request {
    let demand = Demand::new(queue.into(), shape(requests), Role::Task);
    Request {
        demand,
        tasks: Vec::new(),
        then: ElementSet::default(),
        priority: 50,
        arrival: Arrival::default(),
        urgent: false,
    }
}

pub fn master(queue: &str, requests: &str, worker: Option<&str>) -> Request {
    let mut request = task(queue, requests);
    request.demand.role = Role::Master { worker: worker.map(shape) };
    request
}

pub fn worker(queue: &str, requests: &str) -> Request {
    let mut request = task(queue, requests);
    request.demand.role = Role::Worker;
    request
}

/// With a run limit of so many seconds.
pub fn lasting(mut request: Request, seconds: u64) -> Request {
    request.demand.run_time.limit = Some(Duration::from_secs(seconds));
    request
}

pub fn by(user: &str, mut request: Request) -> Request {
    request.demand.payer.user = user.into();
    request
}

pub fn for_project(project: &str, mut request: Request) -> Request {
    request.demand.payer.project = project.into();
    request
}

pub fn licensed(mut request: Request, tokens: &str) -> Request {
    request.demand.licences = stated(tokens).into_iter().collect();
    request
}

pub fn names(text: &str) -> NameList {
    text.split_whitespace().collect()
}

/// Reads `alice=3 default=1`.
pub fn shares<Name: Ord + for<'a> From<&'a str>>(text: &str) -> BTreeMap<Name, u32> {
    labels(text).iter().map(|(name, count)| (name.as_str().into(), count.parse().unwrap())).collect()
}

/// Each group's name, members and shares.
pub fn user_groups(groups: &[(&str, &str, &str)]) -> UserGroups {
    let group = |&(name, members, parts): &(&str, &str, &str)| {
        let members = members.split_whitespace().map(Into::into).collect();
        (name.into(), UserGroup { members, shares: Shares(shares(parts)) })
    };
    UserGroups::new(&groups.iter().map(group).collect())
}

pub fn constrained(mut request: Request, constraints: Constraints) -> Request {
    Arc::make_mut(&mut request.demand.shape).constraints = Arc::new(constraints);
    request
}

pub fn labelled(mut request: Request, namespace: &str, text: &str) -> Request {
    let identity = Identity { namespace: namespace.into(), labels: labels(text) };
    Arc::make_mut(&mut request.demand.shape).identity = Arc::new(identity);
    request
}

pub fn ruled(mut request: Request, rules: PodRules) -> Request {
    Arc::make_mut(&mut Arc::make_mut(&mut request.demand.shape).constraints).pod_rules = rules;
    request
}

/// So many pods like the request's first.
pub fn gang(mut request: Request, size: u32, span: Span) -> Request {
    (request.demand.mates, request.demand.span) = (vec![(request.demand.shape.clone(), size - 1)], span);
    request
}

pub fn array(request: Request, elements: u32) -> Request {
    Request { then: (1..elements).map(Element).collect(), ..request }
}

pub fn exclusive(mut request: Request) -> Request {
    request.demand.exclusive = true;
    request
}

/// The pods with those labels in the default namespace.
pub fn term(selector: &str, topology_key: &str) -> PodTerm {
    let selector = Some(Selector::equal_to(&labels(selector)));
    let pods = PodSet { selector, namespaces: vec!["default".into()], namespace_selector: None };
    PodTerm { pods, topology_key: topology_key.into() }
}

pub fn near(term: PodTerm) -> PodRules {
    PodRules { affinity: vec![term], ..PodRules::default() }
}

pub fn away_from(term: PodTerm) -> PodRules {
    PodRules { anti_affinity: vec![term], ..PodRules::default() }
}

pub fn evenly(term: PodTerm) -> Spread {
    Spread { term, max_skew: 1, min_domains: 1, honors_node_affinity: true, honors_taints: false }
}

pub fn spreading(spread: Spread) -> PodRules {
    PodRules { spreads: vec![spread], ..PodRules::default() }
}

pub fn second(count: u64) -> Time {
    Time(0) + Duration::from_secs(count)
}

pub fn task_id(number: u64) -> TaskId {
    TaskId::lone(Uid(Uuid::from_u128(u128::from(u64::MAX - number))))
}

pub fn ranks(run: RunId, count: u32) -> Vec<TaskId> {
    (0..count).map(|rank| TaskId { run, part: Part::Rank(rank) }).collect()
}

pub fn request_id(task: TaskId) -> RequestId {
    RequestId::Job(task.run.job)
}

pub fn others_pod(host: &str, shape: Arc<Shape>) -> Occupant {
    Occupant { host: host.into(), shape, charge: None, activity: Activity::Other, tenure: Default::default() }
}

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
            tenure: Tenure { since: Some(since), run_time: demand.run_time, eviction },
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
        for decision in self.scheduler.cycle(self.now) {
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
