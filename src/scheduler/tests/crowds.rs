//! Backlogs and clusters that are too large for a pass to look at whole.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::site::*;
use crate::{
    model::{
        fair_share::FairShare,
        host::Host,
        policy::{Consumer, Limit, Policy},
        queue::Queue,
        reason::Reason,
        task::{Request, Span},
        tenure::Eviction::Ends,
        wait::Wait,
    },
    scheduler::{Due, Effort, Scheduler, Settings},
};

fn hosts(count: usize, size: &str) -> impl Iterator<Item = Host> {
    (0..count).map(move |number| host(&format!("h{number:03}"), size))
}

fn limit_for_each_user(max: &str) -> Policy {
    let limit = Limit { per: vec![Consumer::User], max: stated(max), ..Limit::default() };
    Policy { limits: [("each".into(), limit)].into(), ..Policy::default() }
}

/// No two are alike.
fn crowd(site: &mut Site, user: &str, cpus: u32) {
    for mebibytes in 1..=1000 {
        site.submit(by(user, task("q", &format!("cpu={cpus} memory={mebibytes}Mi"))));
    }
}

#[test]
fn a_job_behind_a_crowd_backfills_if_it_is_the_only_one_that_fits() {
    for (last, starts) in [("cpu=2 memory=1Ki", true), ("cpu=3 memory=1Ki", false), ("cpu=2 memory=2Ki", false)] {
        let mut site = Site::new([host("a", "cpu=4 memory=1Gi")], [Queue { reservations: 0, ..queue("q") }]);
        site.add_others_pod("a", "cpu=2 memory=1048575Ki");
        crowd(&mut site, "default", 2);
        assert_eq!(site.try_to_start(task("q", last)).is_ok(), starts, "{last}");
    }
}

#[test]
fn no_crowd_that_cannot_use_hosts_keeps_a_job_from_its_reservation() {
    for (cpus, reason) in [(99, Reason::NoHostFits), (5, Reason::PolicyLimit)] {
        let mut site = Site::new([host("a", "cpu=8 memory=64Gi")], [queue("q")]);
        site.scheduler.set_policy(limit_for_each_user("cpu=8"));
        site.run(by("alice", lasting(task("q", "cpu=4"), 100)), Ends);
        crowd(&mut site, "alice", cpus);
        site.submit(by("bob", task("q", "cpu=8")));
        assert_eq!(site.try_to_start(by("carol", task("q", "cpu=4"))), Err(Wait::Reserved));
        assert_eq!(site.waits.values().filter(|wait| wait.reason() == reason).count(), 1000);
    }
}

#[test]
fn no_crowd_that_waits_for_hosts_keeps_a_job_from_reserving_under_its_limit() {
    let mut site = Site::new([host("a", "cpu=16 memory=64Gi")], [queue("q")]);
    site.scheduler.set_policy(limit_for_each_user("memory=8Gi"));
    site.run(by("carol", lasting(task("q", "cpu=4"), 1000)), Ends);
    site.run(by("alice", lasting(task("q", "memory=4Gi"), 100)), Ends);
    crowd(&mut site, "bob", 16);
    site.submit(by("alice", task("q", "memory=8Gi")));
    site.cycle();
    assert_eq!(site.try_to_start(by("alice", task("q", "memory=4Gi"))), Err(Wait::Reserved));
}

#[test]
fn every_job_of_a_crowd_is_told_when_its_reason_changes() {
    let mut site = Site::new([host("a", "cpu=1 memory=1Gi")], [queue("q")]);
    crowd(&mut site, "default", 2);
    site.cycle();
    site.scheduler.set_queue(Queue { active: false, ..queue("q") });
    site.cycle();
    assert!(site.waits.values().all(|wait| wait.reason() == Reason::QueueInactive));
    assert_eq!(site.reasons_given, 2000);
}

#[test]
fn a_reservation_in_a_large_cluster_finds_its_way_to_the_host_that_is_free_first() {
    let mut site = Site::new(hosts(600, "cpu=1"), [queue("q")]);
    for number in 0..600 {
        site.submit(lasting(task("q", "cpu=1"), if number == 444 { 50 } else { 100 + number }));
    }
    site.submit(task("q", "cpu=1"));
    for _ in 0..3 {
        site.try_to_start(task("none", "")).unwrap_err();
    }
    let reservation = &site.scheduler.reservations()[0];
    assert_eq!((reservation.due, &reservation.hosts[..]), (Due::At(second(50)), &["h444".into()][..]));
}

fn any_job() -> impl Strategy<Value = Request> {
    let pods = prop_oneof![5 => Just(1), 1 => 2..=3u32];
    (0..3, 0..3, 1..=4u32, 0..4000, 1..=5u64, pods).prop_map(|(queue, user, cpus, memory, minutes, pods)| {
        let pod = task(&format!("q{queue}"), &format!("cpu={cpus} memory={memory}Mi"));
        by(&format!("user{user}"), lasting(gang(pod, pods, Span::Any), minutes * 60))
    })
}

/// When and where each pod starts.
fn history(jobs: &[Request], most_for_each_user: u32, lookahead: usize) -> impl PartialEq + std::fmt::Debug {
    let mut site = Site::default();
    site.scheduler =
        Scheduler::new(Settings { effort: Effort { lookahead, ..Effort::default() }, ..Settings::default() });
    hosts(3, "cpu=8 memory=6Gi").for_each(|host| site.set_host(host));
    for priority in 0..3 {
        let fair_share = (priority > 0).then(FairShare::default);
        site.scheduler.set_queue(Queue { priority, fair_share, reservations: 0, ..queue(&format!("q{priority}")) });
    }
    site.scheduler.set_policy(limit_for_each_user(&format!("cpu={most_for_each_user}")));
    jobs.iter().for_each(|job| _ = site.submit(job.clone()));
    Vec::from_iter((0..30).map(|_| {
        site.pass(60);
        site.finish_after(|request| request.demand.run_time.limit.unwrap().as_secs());
        Vec::from_iter(site.cycle().into_iter().map(|task| (task, site.running[&task].clone())))
    }))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn skipping_changes_no_start(jobs in vec(any_job(), 100..200), most_for_each_user in 6..30u32) {
        prop_assert_eq!(history(&jobs, most_for_each_user, 0), history(&jobs, most_for_each_user, usize::MAX));
    }
}
