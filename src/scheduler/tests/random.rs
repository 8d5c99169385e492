//! Random histories, judged by the checker.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::{checker::Checker, site::*};
use crate::{
    model::{
        constraints::{Constraints, HostPort, Protocol, Toleration},
        host::{Effect, Host, Taint},
        names::{HostName, QueueName},
        queue::Queue,
        task::{Arrival, JobId, Occupant, Request},
        time::Time,
    },
    scheduler::{Decision, Scheduler},
};

#[derive(Clone, Debug)]
enum Event {
    SetHost(Host),
    RemoveHost(HostName),
    SetQueue(Queue),
    RemoveQueue(QueueName),
    Submit(Request),
    Withdraw(Index),
    OthersPod(Occupant),
    Finish(Index),
    Cycle,
}

fn host_name() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["a", "b", "c", "d"][..])
}

fn queue_name() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["p", "q", "r"][..])
}

fn rarely() -> impl Strategy<Value = bool> {
    prop::bool::weighted(0.12)
}

fn size(largest: u32) -> impl Strategy<Value = String> {
    (0..=largest, 0..=largest).prop_map(|(cpus, gibibytes)| format!("cpu={cpus} memory={gibibytes}Gi"))
}

fn any_host() -> impl Strategy<Value = Host> {
    (host_name(), size(16), rarely(), rarely(), rarely()).prop_map(|(name, size, down, cordoned, tainted)| {
        let taint = Taint { key: "k".into(), value: String::new(), effect: Effect::NoSchedule };
        Host { ready: !down, cordoned, taints: tainted.then_some(taint).into_iter().collect(), ..host(name, &size) }
    })
}

fn any_queue() -> impl Strategy<Value = Queue> {
    (queue_name(), 0..3, rarely(), prop::option::of(size(20)), 0..=100u8).prop_map(
        |(name, priority, inactive, capacity, max_am_percent)| Queue {
            priority,
            active: !inactive,
            max_capacity: stated(&capacity.unwrap_or_default()),
            max_am_percent,
            ..queue(name)
        },
    )
}

fn any_request() -> impl Strategy<Value = Request> {
    (queue_name(), size(3), 0..3, prop::bool::weighted(0.3), rarely(), rarely()).prop_map(
        |(queue, size, priority, is_master, tolerant, listens)| {
            let port = HostPort { number: 80, protocol: Protocol::Tcp, address: None };
            let constraints = Constraints {
                tolerations: tolerant.then(Toleration::default).into_iter().collect(),
                ports: listens.then_some(port).into_iter().collect(),
                ..Constraints::default()
            };
            Request {
                priority,
                ..constrained(if is_master { master(queue, &size, None) } else { task(queue, &size) }, constraints)
            }
        },
    )
}

fn any_event() -> impl Strategy<Value = Event> {
    let others_pod = |(host, size): (&str, String)| Occupant {
        host: host.into(),
        requests: shape(&size).requests.clone(),
        ports: Vec::new(),
        charge: None,
    };
    prop_oneof![
        4 => any_host().prop_map(Event::SetHost),
        1 => host_name().prop_map(|name| Event::RemoveHost(name.into())),
        4 => any_queue().prop_map(Event::SetQueue),
        1 => queue_name().prop_map(|name| Event::RemoveQueue(name.into())),
        20 => any_request().prop_map(Event::Submit),
        2 => any::<Index>().prop_map(Event::Withdraw),
        2 => (host_name(), size(6)).prop_map(others_pod).prop_map(Event::OthersPod),
        10 => any::<Index>().prop_map(Event::Finish),
        15 => Just(Event::Cycle),
    ]
}

fn apply(event: Event, number: u64, scheduler: &mut Scheduler, checker: &mut Checker) {
    let now = Time(number as i64 * 1000);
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
            checker.queues.insert(queue.name.clone(), queue.clone());
            scheduler.set_queue(queue);
        }
        Event::RemoveQueue(name) => {
            checker.queues.remove(&name);
            scheduler.remove_queue(&name);
        }
        Event::Submit(request) => {
            let request = Request { arrival: Arrival { created: now, id: JobId(number) }, ..request };
            checker.waiting.insert(task_id(number), (request.clone(), None));
            scheduler.submit(task_id(number), request);
        }
        Event::OthersPod(pod) => {
            checker.running.insert(task_id(number), pod.clone());
            scheduler.occupy(task_id(number), pod);
        }
        Event::Withdraw(pick) if !checker.waiting.is_empty() => {
            let task = *checker.waiting.keys().nth(pick.index(checker.waiting.len())).unwrap();
            checker.waiting.remove(&task);
            scheduler.release(task);
        }
        Event::Finish(pick) if !checker.running.is_empty() => {
            let task = *checker.running.keys().nth(pick.index(checker.running.len())).unwrap();
            checker.running.remove(&task);
            scheduler.release(task);
        }
        Event::Withdraw(_) | Event::Finish(_) => {}
        Event::Cycle => {
            for decision in scheduler.cycle(now) {
                match decision {
                    Decision::Place { task, host } => checker.placed(task, &host),
                    Decision::Wait { task, wait } => checker.told(task, wait.reason()),
                    Decision::Taint { .. } => panic!("no host has thresholds"),
                }
            }
            checker.check_reasons();
            assert_eq!(scheduler.cycle(now), [], "a second cycle has nothing to add");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_is_overbooked_nothing_jumps_the_line_and_every_reason_is_true(events in prop::collection::vec(any_event(), 1..200)) {
        let (mut scheduler, mut checker) = (Scheduler::default(), Checker::default());
        for (number, event) in (1..).zip(events) {
            apply(event, number, &mut scheduler, &mut checker);
        }
    }
}
