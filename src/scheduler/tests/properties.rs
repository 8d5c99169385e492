//! What must hold over the whole course of random workloads.

use std::collections::HashMap;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::site::*;
use crate::{
    model::{
        policy::{Licence, Policy},
        queue::Queue,
        report::Start,
        task::{Request, RequestId, Span},
        tenure::Eviction,
        time::Time,
    },
    scheduler::{Decision, Due},
};

fn any_queue_name() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["open", "capped"][..])
}

fn any_job() -> impl Strategy<Value = Request> {
    let pods = prop_oneof![3 => (1..=8u32, Just(1)), 1 => (1..=3u32, 2..=4u32)];
    (any_queue_name(), pods, 0..8u32, -3..=3i32, 1..=12u64).prop_map(|(queue, (cpus, pods), memory, tokens, length)| {
        let pod = task(queue, &format!("cpu={cpus} memory={memory}Gi"));
        lasting(licensed(gang(pod, pods, Span::Any), &format!("sim={}", tokens.max(0))), length)
    })
}

fn site(sizes: &[u32]) -> Site {
    let hosts = sizes.iter().zip(["a", "b", "c"]).map(|(cpus, name)| host(name, &format!("cpu={cpus} memory=16Gi")));
    let mut site = Site::new(hosts, [queue("open"), Queue { max_capacity: stated("cpu=12"), ..queue("capped") }]);
    let licences = [("sim".into(), Licence { tokens: 4, ..Licence::default() })].into();
    site.scheduler.set_policy(Policy { licences, ..Policy::default() });
    site
}

fn limit(request: &Request) -> u64 {
    request.demand.run_time.limit.unwrap().as_secs()
}

fn planned(site: &Site) -> Vec<(RequestId, Time)> {
    let start = |due| if let Due::At(start) = due { start } else { Time::NEVER };
    site.scheduler.reservations().iter().map(|reservation| (reservation.request, start(reservation.due))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn backfill_delays_no_reservation_and_the_first_blocked_job_starts_as_forecast(
        sizes in vec(8..=12u32, 1..=3),
        arrivals in vec(vec(any_job(), 0..4), 1..16),
    ) {
        let (mut site, mut arrivals, mut promised) = (site(&sizes), arrivals.into_iter(), HashMap::new());
        while arrivals.len() > 0 || !site.running.is_empty() {
            site.finish_after(limit);
            site.cycle();
            for job in arrivals.next().into_iter().flatten() {
                let before = planned(&site);
                site.submit(job);
                site.cycle();
                // It has every start planned again, now around whatever has been backfilled.
                site.try_to_start(task("none", "")).unwrap_err();
                let after = planned(&site);
                for (old, new) in before.iter().zip(&after).take_while(|(old, new)| old.0 == new.0 && old.1 <= new.1) {
                    prop_assert_eq!(old, new);
                }
            }
            if let Some(&(request, start)) = planned(&site).first() {
                let first = *site.waits.keys().find(|task| request_id(**task) == request).unwrap();
                promised.entry(first).or_insert_with(|| [site.forecast(first), Start::At(start.timestamp())]);
            }
            site.pass(1);
        }
        for (task, promises) in promised {
            prop_assert_eq!(promises, [Start::At(site.started[&task].timestamp()); 2]);
        }
    }

    #[test]
    fn no_big_job_starves_though_no_run_time_is_known(
        sizes in vec(8..=12u32, 2..=3),
        big in any_job(),
        stream in vec((any_queue_name(), 1..=3u32, 0..4u32, 0..2u32, 1..=6i32), 3..8),
    ) {
        // The length of each small job travels as its priority, which is below the big one's.
        let mut stream = stream.iter().cycle().map(|&(queue, cpus, memory, tokens, priority)| {
            let pod = task(queue, &format!("cpu={cpus} memory={memory}Gi"));
            Request { priority, ..licensed(pod, &format!("sim={tokens}")) }
        });
        let (mut site, mut big) = (site(&sizes), big);
        big.demand.run_time.limit = None;
        prop_assume!(self::site(&sizes).try_to_start(big.clone()).is_ok());
        let mut step = |site: &mut Site| {
            site.finish_after(|request| request.priority as u64);
            stream.by_ref().take(20usize.saturating_sub(site.waits.len())).for_each(|job| _ = site.submit(job));
            site.cycle();
            site.pass(1);
        };
        (0..4).for_each(|_| step(&mut site));
        let big = site.submit(big);
        while !site.started.contains_key(&big) {
            prop_assert!(site.now < second(40), "{:?}", site.waits[&big]);
            step(&mut site);
        }
    }

    #[test]
    fn preemption_comes_to_rest_though_every_victim_comes_back(
        sizes in vec(6..=10u32, 1..=2),
        queues in vec((0..3, 0..8u32, any::<bool>(), 0..3u32), 4),
        jobs in vec((1..4usize, 1..=6u32, 1..=2u32), 4..14),
    ) {
        let (mut site, name) = (site(&sizes), |at: usize| ["top", "x", "y", "z"][at]);
        for (at, (priority, cpus, is_child, reservations)) in queues.into_iter().enumerate() {
            let capacity = stated(&if cpus > 1 { format!("cpu={cpus}") } else { String::new() });
            let (parent, preempts) = ((is_child && at > 0).then(|| "top".into()), Some(names("all")));
            site.scheduler.set_queue(Queue { priority, capacity, parent, preempts, reservations, ..queue(name(at)) });
        }
        let (mut jobs, mut stopping) = (jobs.into_iter(), Vec::new());
        for step in 0..80 {
            if let Some((queue, cpus, pods)) = jobs.next() {
                site.submit(gang(task(name(queue), &format!("cpu={cpus}")), pods, Span::Any));
            }
            let started = site.cycle();
            for order in std::mem::take(&mut site.orders) {
                let Decision::Preempt { run, .. } = order else { panic!("{order:?}") };
                prop_assert!(step < 60, "{order:?}");
                stopping.push((step + stopping.len() % 3, run));
            }
            started.into_iter().for_each(|task| site.scheduler.occupy(task, site.pod(task, Eviction::Requeues)));
            for (_, run) in stopping.extract_if(.., |(stops, _)| *stops <= step) {
                let request = site.requests[&run.job].clone();
                request.tasks.iter().for_each(|task| site.finish(*task));
                site.scheduler.submit(RequestId::Job(run.job), request);
            }
            site.pass(1);
        }
    }
}
