use std::time::Duration;

use super::site::*;
use crate::{
    model::{
        host::{HostGroup, HostState},
        policy::{Limit, Policy},
        queue::{Overrides, Queue},
        reason::Reason,
        report::Start,
        task::Span,
        tenure::Eviction::*,
        window::{
            Windows,
            tests::{at, window},
        },
    },
    scheduler::Decision,
};

const HOUR: u64 = 3600;

fn dispatch(periods: &str) -> Windows {
    Windows { dispatch: Some(window(periods, "UTC")), run: None }
}

fn run(periods: &str) -> Windows {
    Windows { run: Some(window(periods, "UTC")), dispatch: None }
}

/// The windows are either its queue's or its host's.
fn site(windows: Windows, of_queue: bool) -> Site {
    let mut site = Site::new([host("a", "cpu=4")], [queue("q")]);
    if of_queue {
        site.scheduler.set_queue(Queue { windows, ..queue("q") });
    } else {
        site.scheduler.set_group(HostGroup { windows, ..group("g", "a", &[]) });
    }
    site
}

#[test]
fn a_night_in_berlin_follows_the_wall_clock_when_that_is_changed() {
    for (day, opens, hours) in [("2027-03-26", 20, 9), ("2027-03-27", 20, 8), ("2027-10-30", 19, 10)] {
        for of_queue in [true, false] {
            let mut site =
                site(Windows { run: Some(window("21:00-06:00", "Europe/Berlin")), dispatch: None }, of_queue);
            site.now = at(&format!("{day}T12:00:00Z"));
            let (job, opens) = (site.submit(task("q", "cpu=1")), at(&format!("{day}T{opens}:00:00Z")));
            assert_eq!((site.cycle(), site.reason(job)), (vec![], Some(Reason::Window)));
            assert_eq!(site.forecast(job), Start::At(opens.timestamp()));
            site.now = site.scheduler.next_window_change();
            assert_eq!((site.cycle(), site.now), (vec![job], opens));
            site.scheduler.occupy(job, site.pod(job, Ends));

            for is_morning in [true, false] {
                site.now = site.scheduler.next_window_change();
                site.cycle();
                match std::mem::take(&mut site.orders)[..] {
                    [Decision::Suspend { reason: Reason::SuspendedByWindow, .. }] if is_morning => {
                        assert_eq!(site.now.since(opens), Duration::from_hours(hours))
                    }
                    [Decision::Resume { .. }] if !is_morning => {}
                    ref orders => panic!("{orders:?}"),
                }
            }
        }
    }
}

#[test]
fn a_closed_dispatch_window_starts_nothing_and_suspends_nothing() {
    for of_queue in [true, false] {
        let mut site = site(dispatch("0-1"), of_queue);
        site.run(lasting(task("q", "cpu=1"), 9 * HOUR), Ends);
        site.pass(HOUR);
        let late = site.submit(task("q", "cpu=1"));
        assert_eq!((site.cycle(), site.reason(late), &site.orders), (vec![], Some(Reason::Window), &vec![]));
        if of_queue {
            assert_eq!(site.explain(late).message, "queue q is outside its window, 00:00-01:00 UTC");
        } else {
            assert_eq!(site.explain(late).detail.causes[0].cause, "is closed_wind: outside its window");
            assert_eq!(site.scheduler.host_reports()[0].state, HostState::ClosedWind);
        }
    }
}

#[test]
fn a_job_that_would_outlast_a_run_window_waits_for_one_that_is_long_enough() {
    for of_queue in [true, false] {
        let mut site = site(run("0-2 10-20"), of_queue);
        let [short, long] = [2 * HOUR, 2 * HOUR + 1].map(|limit| site.submit(lasting(task("q", "cpu=1"), limit)));
        assert_eq!((site.cycle(), site.reason(long)), (vec![short], Some(Reason::Window)));
        assert_eq!(site.forecast(long), Start::At(second(10 * HOUR).timestamp()));
        let queue = site.scheduler.queue(&"q".into()).unwrap().clone();
        site.scheduler.set_queue(Queue { ignore_deadline: true, ..queue });
        assert_eq!(site.cycle(), [long]);
    }
}

#[test]
fn room_is_kept_for_a_job_whose_window_will_open() {
    let night = Queue { priority: 9, windows: dispatch("2-3"), ..queue("night") };
    let mut site = Site::new([host("a", "cpu=4")], [night, queue("q")]);
    site.submit(task("night", "cpu=4"));
    let [_, in_time] = [3 * HOUR, 2 * HOUR].map(|limit| site.submit(lasting(task("q", "cpu=1"), limit)));
    assert_eq!(site.cycle(), [in_time]);
}

#[test]
fn settings_and_limits_change_by_the_clock() {
    let most = |max| Overrides { max_capacity: Some(stated(max)), ..Overrides::default() };
    let during = vec![(window("1-2", "UTC"), most("cpu=3")), (window("1-3", "UTC"), most("cpu=5"))];
    let mut site = Site::new([host("a", "cpu=9")], [Queue { max_capacity: stated("cpu=1"), during, ..queue("q") }]);
    let limit = Limit { max: stated("cpu=4"), window: Some(window("2:00-2:30", "UTC")), ..Limit::default() };
    site.scheduler.set_policy(Policy { limits: [("early".into(), limit)].into(), ..Policy::default() });
    site.submit(array(task("q", "cpu=1"), 99));
    for (minute, started) in [(0, 1), (60, 2), (120, 1), (150, 1), (180, 0)] {
        assert_eq!((site.now, site.cycle().len()), (second(minute * 60), started));
        site.now = site.scheduler.next_window_change();
    }
}

#[test]
fn a_gang_resumes_once_it_has_no_pod_left_on_a_host_outside_its_run_window() {
    let mut site = Site::new([host("a", "cpu=1"), host("b", "cpu=1")], [queue("q")]);
    let first = site.run(gang(task("q", "cpu=1"), 2, Span::Any), Ends);
    let windows = Windows { run: Some(window("21:00-22:00", "UTC")), dispatch: None };
    site.scheduler.set_group(HostGroup { windows, ..group("night", site.running[&first].as_str(), &[]) });
    site.cycle();
    site.finish(first);
    site.cycle();
    std::assert_matches!(&site.orders[..], [Decision::Suspend { .. }, Decision::Resume { .. }]);
}
