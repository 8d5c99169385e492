use std::time::Duration;

use super::site::*;
use crate::model::{
    queue::Queue,
    reason::Reason,
    report::{Position, ReservationReport, Start, Unforeseeable},
    task::{Request, Span},
    tenure::Eviction::*,
    wait::Wait,
};

fn estimated(mut request: Request, seconds: u64) -> Request {
    request.demand.run_time.estimate = Some(Duration::from_secs(seconds));
    request
}

#[test]
fn a_big_job_starts_within_one_small_jobs_time_with_or_without_run_limits() {
    for states_limits in [true, false] {
        let mut site = Site::new([host("a", "cpu=16")], [queue("small"), Queue { priority: 9, ..queue("big") }]);
        let job = |queue, size| if states_limits { lasting(task(queue, size), 60) } else { task(queue, size) };
        let mut big = None;
        for step in 0..60 {
            site.finish_after(|_| 60);
            site.submit(job("small", "cpu=1"));
            big = big.or_else(|| (step == 25).then(|| site.submit(job("big", "cpu=16"))));
            site.cycle();
            site.pass(4);
        }
        assert_eq!(site.started.get(&big.unwrap()), Some(&second(156)));
    }
}

#[test]
fn only_what_ends_in_time_or_fits_beside_a_reservation_may_backfill() {
    let cases = [
        (lasting(task("q", "cpu=2"), 100), true),
        (lasting(task("q", "cpu=2"), 101), false),
        (estimated(lasting(task("q", "cpu=2"), 999), 100), true),
        (task("q", "cpu=2"), false),
        (task("q", "cpu=1"), true),
        (worker("q", "cpu=2"), true),
        (Request { priority: 99, ..task("q", "cpu=2") }, true),
    ];
    for (request, starts) in cases {
        let mut site = Site::new([host("a", "cpu=8")], [queue("q")]);
        site.run(lasting(task("q", "cpu=4"), 100), Ends);
        site.submit(task("q", "cpu=7"));
        site.cycle();
        let expected = if starts { Ok("a".into()) } else { Err(Wait::Reserved) };
        assert_eq!(site.try_to_start(request.clone()), expected, "{request:?}");
    }
}

#[test]
fn a_reservation_is_explained_to_its_owner_and_to_those_that_it_holds_back() {
    for limit in [Some(100), None] {
        let mut site = Site::new([host("a", "cpu=8")], [Queue { reservations: 1, ..queue("q") }]);
        site.run(limit.into_iter().fold(task("q", "cpu=4"), lasting), Ends);
        let [big, small] = ["cpu=8", "cpu=1"].map(|size| site.submit(task("q", size)));
        site.cycle();
        let start = limit.map(|seconds| second(seconds).timestamp());
        for (task, own, cause) in
            [(big, true, "has too little cpu free"), (small, false, "has room, which is reserved")]
        {
            let detail = site.explain(task).detail;
            assert_eq!(
                detail.reservations,
                [ReservationReport { own, queue: "q".into(), start, hosts: vec!["a".into()] }]
            );
            assert_eq!(detail.causes[0].cause, cause);
        }
        assert_eq!(site.forecast(big), start.map_or(Start::Unknown(Unforeseeable::OpenEndedWork), Start::At));
    }
}

#[test]
fn a_queue_reserves_for_so_many_kinds_of_job() {
    for reservations in 0..4 {
        let mut site = Site::new([host("a", "cpu=8")], [Queue { reservations, ..queue("q") }]);
        site.run(lasting(task("q", "cpu=8"), 100), Ends);
        for size in ["cpu=8", "cpu=8", "cpu=7", "cpu=6", "cpu=5"] {
            site.submit(lasting(task("q", size), 10));
        }
        site.cycle();
        assert_eq!(site.scheduler.reservations().len(), reservations as usize);
    }
}

#[test]
fn a_job_that_waits_for_a_cap_with_no_known_end_holds_the_cap_and_no_host() {
    let capped = Queue { priority: 9, max_capacity: stated("cpu=4"), ..queue("capped") };
    let mut site = Site::new([host("a", "cpu=6")], [capped, queue("other")]);
    site.run(task("capped", "cpu=2"), Ends);
    site.submit(task("capped", "cpu=4"));
    assert_eq!(site.try_to_start(task("capped", "cpu=1")), Err(Wait::Reserved));
    assert_eq!(site.try_to_start(task("other", "cpu=4")).unwrap(), "a");
}

#[test]
fn an_undated_reservation_keeps_its_host_for_a_day_and_then_tries_another() {
    let mut site = Site::new([host("a", "cpu=4"), host("b", "cpu=4")], [queue("q")]);
    let [_, _, _, brief] = ["cpu=2", "cpu=1", "cpu=2", "cpu=1"].map(|size| site.run(task("q", size), Ends));
    site.submit(task("q", "cpu=4"));
    site.cycle();
    site.finish(brief);
    for (seconds, reserved) in [(86_399, "a"), (1, "b")] {
        site.pass(seconds);
        site.try_to_start(task("q", "cpu=99")).unwrap_err();
        assert_eq!(site.scheduler.reservations()[0].hosts[..], [reserved.into()]);
    }
}

#[test]
fn a_master_at_its_cap_holds_no_room_though_it_first_waited_for_hosts() {
    let mut site = Site::new([host("a", "cpu=10")], [Queue { max_am_percent: 40, ..queue("q") }]);
    site.run(lasting(task("q", "cpu=7"), 100), Ends);
    site.submit(master("q", "cpu=4", None));
    site.cycle();
    site.run(Request { priority: 99, ..lasting(master("q", "cpu=1", None), 200) }, Ends);
    assert_eq!(site.scheduler.reservations(), []);
}

#[test]
fn an_estimate_that_has_passed_gives_way_to_the_limit() {
    let mut site = Site::new([host("a", "cpu=2")], [queue("q")]);
    site.run(estimated(lasting(task("q", "cpu=1"), 500), 10), Ends);
    let [big, small] = [task("q", "cpu=2"), lasting(task("q", "cpu=1"), 100)].map(|request| site.submit(request));
    assert_eq!((site.cycle(), site.forecast(big)), (vec![], Start::At(second(10).timestamp())));
    site.pass(10);
    assert_eq!((site.cycle(), site.forecast(big)), (vec![small], Start::At(second(500).timestamp())));
}

#[test]
fn a_job_far_back_has_a_position_and_a_start() {
    let mut site = Site::new([host("a", "cpu=2")], [queue("q")]);
    site.submit(array(lasting(task("q", "cpu=1"), 100), 8));
    let last = site.submit(gang(task("q", "cpu=1"), 2, Span::Any));
    let hopeless = site.submit(task("q", "cpu=3"));
    site.cycle();
    assert_eq!(site.scheduler.position(request_id(last)), Some(Position { place: 7, of: 8 }));
    assert_eq!(site.forecast(last), Start::At(second(400).timestamp()));
    assert_eq!(site.scheduler.clone().forecast(request_id(last), || false), Start::Unknown(Unforeseeable::TooFar));
    assert_eq!(site.reason(hopeless), Some(Reason::NoHostFits));
    assert_eq!(site.forecast(hopeless), Start::Unknown(Unforeseeable::OtherCause));
}

#[test]
fn a_reservation_behind_a_preemptor_is_dated_by_the_preemptors_limit() {
    let high = Queue { priority: 9, preempts: Some(names("all")), ..queue("high") };
    let mut site = Site::new([host("a", "cpu=2")], [queue("q"), high]);
    site.run(task("q", "cpu=2"), Requeues);
    let [_, behind] = [lasting(task("high", "cpu=2"), 100), task("q", "cpu=2")].map(|request| site.submit(request));
    site.cycle();
    let starts = site.explain(behind).detail.reservations.into_iter().map(|reservation| reservation.start);
    assert_eq!(Vec::from_iter(starts), [Some(second(100).timestamp())]);
}

#[test]
fn a_job_that_waits_without_a_date_for_one_cap_holds_no_other() {
    let parent = Queue { max_capacity: stated("memory=10Gi"), ..queue("parent") };
    let child = |name, max| Queue { parent: Some("parent".into()), max_capacity: stated(max), ..queue(name) };
    let mut site = Site::new([host("a", "cpu=8 memory=64Gi")], [parent, child("narrow", "cpu=1"), child("wide", "")]);
    let [first, _, other] = [("narrow", "cpu=1"), ("narrow", "cpu=1 memory=9Gi"), ("wide", "memory=9Gi")]
        .map(|(queue, size)| site.submit(task(queue, size)));
    assert_eq!(site.cycle(), [first, other]);
}
