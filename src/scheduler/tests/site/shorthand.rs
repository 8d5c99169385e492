//! Short ways to describe hosts, queues and work.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use uuid::Uuid;

use crate::model::{
    affinity::{PodRules, PodSet, PodTerm, Spread},
    constraints::Constraints,
    elements::{Element, ElementSet},
    fair_share::Shares,
    host::{Host, HostGroup},
    load::{LoadIndex, Thresholds},
    queue::Queue,
    resources::{Resource, Stated},
    selector::{Labels, Selector},
    task::{
        Activity, Arrival, Demand, Identity, Occupant, Part, Request, RequestId, Role, RunId, Shape, Span, TaskId, Uid,
    },
    time::Time,
    users::{NameList, UserGroup, UserGroups},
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
        thresholds: thresholds.iter().copied().collect(),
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
        assured: u32::MAX,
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
    UserGroups::new(groups.iter().map(group).collect())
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
