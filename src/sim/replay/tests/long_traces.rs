//! Seeded traces, and any SWF files that `SLUICE_TEST_TRACES` lists, against the checker and the oracle.

use std::env;

use fastrand::Rng;

use super::*;
use crate::{
    scheduler::{Effort, tests::checker::Checker},
    sim::{
        self,
        replay::{Position, Stage},
    },
};

/// Most jobs are small and short, and ask for more time than they take. They would keep 80% of 32 CPUs busy.
fn seeded(seed: u64, count: usize) -> Trace {
    let (mut rng, mut now) = (Rng::with_seed(seed), 0);
    let next = |_| {
        now += rng.u64(..1750);
        let (slots, length) = (1 << rng.u32(..=5).min(rng.u32(..=5)), (10.0 * 3000f64.powf(rng.f64())) as u64);
        let run_limit = Some(Duration::from_secs((length * rng.u64(1..4)).next_multiple_of(600)));
        let job = TracedJob { run_limit, estimate: None, ..job(now, slots, length) };
        asking(job, |ask| ask.payer.user = format!("user{}", rng.u8(..5)).as_str().into())
    };
    Trace { cpus: Some(32), ..trace((0..count).map(next)) }
}

/// Each with its name, and hosts of two CPUs.
fn cases(jobs: usize) -> Vec<(String, Trace, Settings)> {
    let files = Vec::from_iter(env::var_os("SLUICE_TEST_TRACES").iter().flat_map(env::split_paths));
    let files =
        files.iter().map(|file| (file.display().to_string(), sim::trace::read_for(file, &Config::default()).unwrap()));
    let traces = (1..=2).map(|seed| (format!("seed {seed}"), seeded(seed, jobs))).chain(files);
    let with_hosts = |(name, trace): (_, Trace)| {
        let settings = on(&format!("{}x2", trace.cpus.unwrap() / 2));
        (name, trace, settings)
    };
    traces.map(with_hosts).collect()
}

#[test]
fn the_checker_accepts_every_decision() {
    cases(200).into_iter().for_each(|(name, trace, settings)| check(&name, &trace, &settings, Effort::default()));
}

/// Events come seconds apart, so plans are kept from one pass to the next, as in a large cluster.
#[test]
fn the_checker_accepts_the_shortcuts_of_a_busy_cluster() {
    let mut trace = seeded(4, 300);
    for job in &mut trace.jobs {
        (job.submitted, job.ran_for) = (EPOCH + job.submitted.since(EPOCH) / 100, job.ran_for / 100);
        job.run_limit = job.run_limit.map(|limit| limit / 100);
    }
    check(
        "a brisk trace",
        &trace,
        &on("8x4"),
        Effort { lookahead: 2, few_hosts: 1, replanning: 0, ..Effort::default() },
    );
}

fn check(name: &str, trace: &Trace, settings: &Settings, effort: Effort) {
    let mut replay = Replay::new(&Config::default(), trace, settings).unwrap();
    let mut checker = Checker::telling_late();
    checker.hosts = replay.hosts().iter().map(|host| (host.name.clone(), host.clone())).collect();
    checker.queues = replay.cluster.queues.iter().map(|(name, it)| (name.clone(), (**it).clone())).collect();
    while let Some(instant) = replay.next_instant() {
        let known = replay.records.len() as u32;
        replay.advance_to(instant);
        replay.scheduler.set_effort(effort);
        checker.now = instant;
        checker.running.retain(|task, _| replay.live.contains_key(&task.run.job.into()));
        for job in (known..replay.records.len() as u32).map(Position) {
            checker.waiting.insert(job.request(), (replay.request_for(job, replay.live[&job].run_time), None));
        }
        let mut decisions = replay.scheduler.cycle(instant);
        while replay.scheduler.has_reasons_to_review() {
            decisions.extend(replay.scheduler.cycle(instant));
        }
        checker.follow(&decisions);
        checker.check_reasons();
        if !checker.waiting.is_empty() {
            checker.check_holds(replay.scheduler.claims(), replay.scheduler.reservations());
        }
        replay.follow(decisions);
    }
    assert!(checker.waiting.is_empty() && checker.running.is_empty(), "{name}");
    let ran = replay.jobs().filter(|job| matches!(job.stage, Stage::Ended { .. }) && job.started.is_some());
    assert_eq!(ran.count(), trace.jobs.len(), "{name}");
}

#[test]
fn the_mean_wait_is_within_a_tenth_of_easy_backfill() {
    for (name, trace, settings) in cases(2000) {
        let figures = replay(&[], &trace, &settings).report.simulated.overall;
        let easy = easy::mean_wait(&trace.jobs, trace.cpus.unwrap());
        println!("{name}: {:.2} s, and {easy:.2} s by EASY", figures.mean_wait);
        assert_eq!(figures.jobs, trace.jobs.len() as u64);
        assert!(figures.mean_wait <= easy * 1.1, "{name}: {} s, and {easy} s by EASY", figures.mean_wait);
    }
}

#[test]
fn results_are_the_same_each_time_and_every_second_of_waiting_has_a_reason() {
    let objects = [
        "Queue q {fairShare: {shares: {default: 1}}}",
        "Policy cluster {limits: {each: {per: [user], max: {cpu: 32}}}}",
    ];
    let trace = seeded(3, 400);
    let [one, other] = [(); 2].map(|()| replay(&objects, &trace, &on("20x2")));
    assert_eq!((&one.report, &one.csv), (&other.report, &other.csv));
    for figures in one.report.simulated.by_user.values() {
        assert_eq!(figures.pending.values().sum::<f64>(), (figures.mean_wait * figures.jobs as f64).round());
    }
}
