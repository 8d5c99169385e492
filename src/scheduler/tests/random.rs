//! Random histories, judged by the checker.

mod settings;

use std::time::Duration;

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use self::settings::*;
use super::{checker::Checker, site::*};
use crate::{
    model::{
        affinity::{PodRules, PodSet, PodTerm, Spread},
        constraints::{Constraints, HostPort, Protocol, Toleration},
        host::{Effect, Host, HostGroup, Taint},
        names::{HostName, Namespace, QueueName},
        policy::Policy,
        queue::Queue,
        selector::{Labels, Selector},
        task::{Activity, Arrival, Demand, JobId, Occupant, Request, Role, Span},
        tenure::{Budget, Eviction},
        time::Time,
    },
    scheduler::{Effort, Scheduler, Settings},
};

#[derive(Clone, Debug)]
enum Event {
    SetHost(Host),
    RemoveHost(HostName),
    SetQueue(Box<Queue>),
    RemoveQueue(QueueName),
    SetGroup(HostGroup),
    SetPolicy(Policy),
    SetBudget(Budget),
    SetNamespace(Namespace, Labels),
    Submit(Request),
    Withdraw(Index),
    OthersPod(Occupant),
    /// The driver reports a run's pods as running.
    Report(Index, Eviction),
    Delete(Index),
    Finish(Index),
    Cycle,
}

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(texts)
}

fn namespace() -> impl Strategy<Value = &'static str> {
    one_of(&["default", "default", "default", "other"])
}

fn app() -> impl Strategy<Value = &'static str> {
    one_of(&["app=x", "app=y"])
}

fn host_name() -> impl Strategy<Value = &'static str> {
    one_of(&["a", "b", "c", "d"])
}

fn queue_name() -> impl Strategy<Value = &'static str> {
    one_of(&["p", "q", "r"])
}

fn rarely() -> impl Strategy<Value = bool> {
    prop::bool::weighted(0.12)
}

fn size(largest: u32) -> impl Strategy<Value = String> {
    (0..=largest, 0..=largest).prop_map(|(cpus, gibibytes)| format!("cpu={cpus} memory={gibibytes}Gi"))
}

fn any_host() -> impl Strategy<Value = Host> {
    let zone = one_of(&["east", "east", "east", "west", "west", "west", ""]);
    (host_name(), zone, size(16), 0..20).prop_map(|(name, zone, size, trouble)| {
        let taint = Taint { key: "k".into(), value: String::new(), effect: Effect::NoSchedule };
        Host {
            ready: trouble != 0,
            cordoned: trouble == 1,
            closed: (trouble == 2).then(|| "by hand".into()),
            taints: (trouble == 3).then_some(taint).into_iter().collect(),
            ..zoned(name, zone, &size)
        }
    })
}

fn any_term() -> impl Strategy<Value = PodTerm> {
    (app(), one_of(&["host", "zone"]), rarely()).prop_map(|(app, key, by_namespace_label)| {
        let term = term(app, key);
        let namespace_selector = by_namespace_label.then(|| Selector::equal_to(&labels("team=a")));
        PodTerm { pods: PodSet { namespace_selector, ..term.pods }, ..term }
    })
}

fn any_rules() -> impl Strategy<Value = PodRules> {
    let spread = (any_term(), 1..=2, 1..=3usize, rarely()).prop_map(|(term, max_skew, min_domains, honors_taints)| {
        Spread { max_skew, min_domains, honors_taints, ..evenly(term) }
    });
    prop_oneof![
        6 => Just(PodRules::default()),
        1 => any_term().prop_map(near),
        1 => any_term().prop_map(away_from),
        1 => spread.prop_map(spreading),
    ]
}

/// A request for one pod.
fn any_pod() -> BoxedStrategy<Request> {
    let traits = (prop::bool::weighted(0.2), rarely(), rarely());
    let pod = (queue_name(), size(3), traits, any_rules(), namespace(), app());
    pod.prop_map(|(queue, size, (is_master, tolerant, listens), pod_rules, namespace, app)| {
        let port = HostPort { number: 80, protocol: Protocol::Tcp, address: None };
        let constraints = Constraints {
            tolerations: tolerant.then(Toleration::default).into_iter().collect(),
            ports: listens.then_some(port).into_iter().collect(),
            pod_rules,
            ..Constraints::default()
        };
        let request = if is_master { master(queue, &size, None) } else { task(queue, &size) };
        labelled(constrained(request, constraints), namespace, app)
    })
    .boxed()
}

fn any_request() -> BoxedStrategy<Request> {
    let span = || prop::sample::select(&[Span::Any, Span::Any, Span::OneHost, Span::PerHost(1), Span::PerHost(2)][..]);
    let mixed = (any_pod(), any_pod(), 1..=2u32, span()).prop_map(|(mut request, mate, count, span)| {
        (request.demand.mates, request.demand.span) = (vec![(mate.demand.shape, count)], span);
        request
    });
    let pods = prop_oneof![
        6 => any_pod(),
        3 => (any_pod(), 2..=4u32, span()).prop_map(|(request, size, span)| gang(request, size, span)),
        1 => mixed,
    ];
    let elements = prop_oneof![4 => Just(1), 1 => 2..6u32];
    (pods, elements, 0..3, [rarely(), rarely(), rarely()], any_payer(), any_run_time(), -4..=2i32)
        .prop_map(|(request, elements, priority, [exclusive, urgent, is_worker], payer, run_time, tokens)| {
            let mut request = licensed(request, &format!("sim={}", tokens.max(0)));
            let role = if is_worker { Role::Worker } else { request.demand.role };
            request.demand = Demand { exclusive, payer, run_time, role, ..request.demand };
            Request { priority, urgent, ..array(request, elements) }
        })
        .boxed()
}

fn any_event() -> impl Strategy<Value = Event> {
    let set_namespace = |(name, text): (&str, &str)| Event::SetNamespace(name.into(), labels(text));
    prop_oneof![
        5 => any_host().prop_map(Event::SetHost),
        1 => host_name().prop_map(|name| Event::RemoveHost(name.into())),
        4 => any_queue().prop_map(Box::new).prop_map(Event::SetQueue),
        1 => queue_name().prop_map(|name| Event::RemoveQueue(name.into())),
        1 => (namespace(), one_of(&["team=a", "team=b"])).prop_map(set_namespace),
        1 => any_group().prop_map(Event::SetGroup),
        1 => any_policy().prop_map(Event::SetPolicy),
        1 => any_budget().prop_map(Event::SetBudget),
        20 => (any::<Index>(), any_eviction()).prop_map(|(pick, eviction)| Event::Report(pick, eviction)),
        24 => any_request().prop_map(Event::Submit),
        6 => any::<Index>().prop_map(Event::Withdraw),
        3 => (host_name(), any_pod()).prop_map(|(host, pod)| Event::OthersPod(others_pod(host, pod.demand.shape))),
        3 => any::<Index>().prop_map(Event::Delete),
        14 => any::<Index>().prop_map(Event::Finish),
        20 => Just(Event::Cycle),
    ]
}

/// Begins with some hosts and queues, so that little of it is spent on an empty cluster.
fn any_history() -> impl Strategy<Value = Vec<Event>> {
    let hosts = prop::collection::vec(any_host().prop_map(Event::SetHost), 0..8);
    let queues = prop::collection::vec(any_queue().prop_map(Box::new).prop_map(Event::SetQueue), 3..10);
    let policy = any_policy().prop_map(|policy| vec![Event::SetPolicy(policy)]);
    (hosts, queues, policy, prop::collection::vec(any_event(), 1..200)).prop_map(|parts| <[_; 4]>::from(parts).concat())
}

fn apply(event: Event, number: u64, scheduler: &mut Scheduler, checker: &mut Checker) {
    let now = Time(0) + Duration::from_mins(number);
    match event {
        Event::SetHost(host) => {
            checker.hosts.insert(host.name.clone(), host.clone());
            scheduler.set_host(host, now);
        }
        Event::RemoveHost(name) => {
            checker.hosts.remove(&name);
            scheduler.remove_host(&name);
        }
        Event::SetQueue(queue) => {
            checker.queues.insert(queue.name.clone(), *queue.clone());
            scheduler.set_queue(*queue);
        }
        Event::RemoveQueue(name) => {
            checker.queues.remove(&name);
            scheduler.remove_queue(&name);
        }
        Event::SetGroup(group) => scheduler.set_group(checker.group.insert(group).clone()),
        Event::SetPolicy(policy) => {
            checker.policy = policy.clone();
            scheduler.set_policy(policy);
        }
        Event::SetBudget(budget) => {
            checker.budget = Some(budget.clone());
            scheduler.set_budget(task_id(0).run.job, Some(budget));
        }
        Event::SetNamespace(name, labels) => {
            checker.namespaces.insert(name.clone(), labels.clone());
            scheduler.set_namespace(name, labels);
        }
        Event::Submit(request) => {
            let (id, tasks) = (request_id(task_id(number)), ranks(task_id(number).run, request.demand.size()));
            let request = Request { tasks, arrival: Arrival { created: now, id: JobId(number) }, ..request };
            checker.waiting.insert(id, (request.clone(), None));
            scheduler.submit(id, request);
        }
        Event::OthersPod(pod) => {
            checker.running.insert(task_id(number), pod.clone());
            scheduler.occupy(task_id(number), pod);
        }
        Event::Withdraw(pick) if !checker.waiting.is_empty() => {
            let id = *checker.waiting.keys().nth(pick.index(checker.waiting.len())).unwrap();
            checker.waiting.remove(&id);
            scheduler.withdraw(id);
        }
        Event::Report(pick, eviction) if !checker.running.is_empty() => {
            let run = checker.running.keys().nth(pick.index(checker.running.len())).unwrap().run;
            for (task, pod) in checker.running.range_mut(run.tasks()).filter(|(_, pod)| pod.activity == Activity::Other)
            {
                (pod.activity, pod.tenure.eviction) = (Activity::Running { since: now }, eviction);
                scheduler.occupy(*task, pod.clone());
            }
        }
        Event::Delete(pick) if !checker.running.is_empty() => {
            let at = pick.index(checker.running.len());
            let (task, pod) = checker.running.iter_mut().nth(at).unwrap();
            pod.activity = Activity::Leaving;
            scheduler.occupy(*task, pod.clone());
        }
        Event::Finish(pick) if !checker.running.is_empty() => {
            let task = *checker.running.keys().nth(pick.index(checker.running.len())).unwrap();
            checker.running.remove(&task);
            scheduler.release(task);
        }
        Event::Withdraw(_) | Event::Report(..) | Event::Delete(_) | Event::Finish(_) => {}
        Event::Cycle => {
            checker.now = now;
            checker.follow(&scheduler.cycle(now));
            checker.check_reasons();
            checker.check_holds(scheduler.claims(), scheduler.reservations());
            checker.check_suspensions();
            assert_eq!(scheduler.cycle(now), [], "a second cycle has nothing to add");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 350, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_is_overbooked_split_run_twice_or_out_of_turn_and_every_reason_is_true(events in any_history()) {
        let (mut scheduler, mut checker) = (Scheduler::default(), Checker::default());
        for (number, event) in (1..).zip(events) {
            apply(event, number, &mut scheduler, &mut checker);
        }
    }

    #[test]
    fn the_same_holds_when_every_search_is_cut_as_short_as_it_can_be(events in any_history()) {
        let effort = Effort { lookahead: 0, few_hosts: 1, replanning: 0, ..Effort::default() };
        let mut scheduler = Scheduler::new(Settings { effort, ..Settings::default() });
        let mut checker = Checker::telling_late();
        for (number, event) in (1..).zip(events) {
            apply(event, number, &mut scheduler, &mut checker);
        }
    }
}
