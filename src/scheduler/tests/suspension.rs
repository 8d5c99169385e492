use super::site::*;
use crate::{
    model::{
        host::HostGroup,
        load::{
            LoadIndex::{self, It, Ls, Mem, R1m},
            Thresholds,
        },
        queue::Queue,
        reason::Reason,
        task::{Activity, Occupant, TaskId},
        time::Time,
    },
    scheduler::Decision,
};

fn site(load_sched: &[(LoadIndex, f64)]) -> Site {
    let queues = [("low", 10), ("middle", 50), ("high", 70)].map(|(name, priority)| Queue { priority, ..queue(name) });
    let mut site = Site::new([host("a", "cpu=8"), host("b", "cpu=8")], queues);
    let stop_thresholds = Thresholds::from_iter([(R1m, 6.0)]);
    site.scheduler.set_group(HostGroup { stop_thresholds, ..group("all", "*", load_sched) });
    site
}

fn pod(host: &str, queue: &str, activity: Activity) -> Occupant {
    let charge = Some(task(queue, "").demand.charge(0));
    Occupant { charge, activity, ..others_pod(host, shape("cpu=1")) }
}

fn running(since: i64) -> Activity {
    Activity::Running { since: Time(since) }
}

fn suspended() -> Activity {
    Activity::SuspendedByLoad { since: Time(0) }
}

/// The first tasks of the runs that a sample, taken after some seconds, suspends, and of those that it resumes.
fn after(site: &mut Site, seconds: u64, host: &str, load: &[(LoadIndex, f64)]) -> [Vec<TaskId>; 2] {
    site.cycle();
    site.pass(seconds);
    site.scheduler.record_load(&host.into(), load.iter().copied().collect(), site.now);
    site.cycle();
    let [mut suspended, mut resumed] = [Vec::new(), Vec::new()];
    for order in site.orders.drain(..) {
        match order {
            Decision::Suspend { run, .. } => suspended.push(TaskId::lone(run.job)),
            Decision::Resume { run } => resumed.push(TaskId::lone(run.job)),
            other => panic!("{other:?} is no order"),
        }
    }
    [suspended, resumed]
}

#[test]
fn the_least_important_and_youngest_go_first_one_each_interval_and_come_back_in_reverse() {
    let mut site = site(&[(R1m, 3.0)]);
    let jobs = [("low", 1), ("high", 2), ("low", 3), ("middle", 4)];
    let [old, _vital, young, youngest] = jobs.map(|(queue, since)| site.add_pod(pod("a", queue, running(since))));
    let steps = [
        (1, 6.0, None, None),
        (1, 9.0, Some(young), None),
        (29, 9.0, None, None),
        (1, 9.0, Some(old), None),
        (30, 9.0, Some(youngest), None),
        (30, 9.0, None, None),
        (30, 4.0, None, None),
        (1, 3.0, None, Some(youngest)),
        (29, 1.0, None, None),
        (1, 1.0, None, Some(old)),
        (30, 1.0, None, Some(young)),
        (30, 1.0, None, None),
    ];
    for (step, (seconds, r1m, suspended, resumed)) in steps.into_iter().enumerate() {
        let expected = [suspended, resumed].map(Vec::from_iter);
        assert_eq!(after(&mut site, seconds, "a", &[(R1m, r1m)]), expected, "step {step}");
    }
}

#[test]
fn the_reason_names_host_index_and_threshold() {
    let mut site = site(&[]);
    let [_, young] = [1, 2].map(|since| site.add_pod(pod("a", "low", running(since))));
    site.sample("a", &[(R1m, 7.31)]);
    assert_eq!(
        site.orders,
        [Decision::Suspend {
            run: young.run,
            reason: Reason::SuspendedByLoad,
            why: "host a went past the loadStop of 6 on r1m".into()
        }]
    );
}

#[test]
fn the_last_running_job_is_spared_unless_someone_is_at_work_on_the_host() {
    for (logins, idle, spared) in [(0.0, 0.0, true), (1.0, 600.0, true), (1.0, 5.0, false)] {
        let mut site = site(&[]);
        site.add_pod(pod("a", "low", Activity::Other));
        site.add_pod(Occupant { charge: None, ..pod("a", "low", running(1)) });
        let last = site.add_pod(pod("a", "high", running(1)));
        let [suspended, _] = after(&mut site, 1, "a", &[(R1m, 9.0), (Ls, logins), (It, idle)]);
        assert_eq!(suspended, Vec::from_iter((!spared).then_some(last)));
    }
}

#[test]
fn a_queues_own_threshold_suspends_that_queue_alone() {
    let mut site = site(&[]);
    site.scheduler.remove_group(&"all".into());
    site.scheduler.set_queue(Queue {
        priority: 99,
        stop_thresholds: Thresholds::from_iter([(R1m, 2.0)]),
        ..queue("shy")
    });
    let [shy, ..] = ["shy", "low", "low"].map(|queue| site.add_pod(pod("a", queue, running(1))));
    assert_eq!([(); 2].map(|()| after(&mut site, 30, "a", &[(R1m, 3.0)])[0].clone()), [vec![shy], vec![]]);
}

#[test]
fn a_job_found_suspended_resumes_only_on_a_sample_that_is_clear_of_the_thresholds() {
    let cases = [
        (&[][..], &[(R1m, 5.9)][..], false),
        (&[], &[(R1m, 5.6)], true),
        (&[], &[(Ls, 0.0)], false),
        (&[(R1m, 3.0)], &[(R1m, 3.1)], false),
        (&[(Ls, 1.0)], &[(R1m, 1.0), (Ls, 2.0)], false),
        (&[(Mem, 1e9)], &[(R1m, 1.0), (Mem, 1.0)], true),
    ];
    for (load_sched, load, resumes) in cases {
        let mut site = site(load_sched);
        site.add_pod(pod("a", "low", suspended()));
        site.cycle();
        assert_eq!(site.orders, []);
        assert_eq!(after(&mut site, 1, "a", load)[1].len(), usize::from(resumes), "{load_sched:?} {load:?}");
    }
}

#[test]
fn without_stop_thresholds_jobs_resume_in_turn_though_no_sample_comes() {
    let mut site = site(&[]);
    let jobs = ["high", "low"].map(|queue| site.add_pod(pod("a", queue, suspended())));
    site.cycle();
    site.scheduler.set_group(group("all", "*", &[(R1m, 3.0)]));
    for job in jobs {
        site.cycle();
        assert_eq!(std::mem::take(&mut site.orders), [Decision::Resume { run: job.run }]);
        site.pass(30);
    }
}

#[test]
fn a_gang_is_suspended_whole_by_one_host_and_resumes_when_all_are_calm() {
    let mut site = site(&[]);
    let tasks = ranks(task_id(9).run, 2);
    site.scheduler.occupy(tasks[0], pod("a", "low", running(1)));
    site.scheduler.occupy(tasks[1], pod("b", "low", Activity::Other));
    assert_eq!(after(&mut site, 1, "a", &[(R1m, 9.0), (Ls, 1.0), (It, 0.0)]), [[], []], "one task has not started");
    site.scheduler.occupy(tasks[1], pod("b", "low", running(1)));
    site.add_pod(pod("a", "high", running(1)));
    assert_eq!(after(&mut site, 1, "a", &[(R1m, 9.0)])[0], [tasks[0]]);
    assert_eq!(after(&mut site, 30, "b", &[(R1m, 9.0)]), [[], []]);
    assert_eq!(after(&mut site, 1, "a", &[(R1m, 1.0)]), [[], []]);
    assert_eq!(after(&mut site, 1, "b", &[(R1m, 1.0)])[1], [tasks[0]]);
}

#[test]
fn a_sites_minimum_delays_resuming_only_as_a_stop_threshold() {
    let at = |bound: &str, threshold| Thresholds([(bound.parse().unwrap(), threshold)].into());
    let cases = [
        (at("scratch.min", 100.0), at("r1m", 6.0), true),
        (at("scratch.max", 10.0), at("r1m", 6.0), false),
        (at("scratch.min", 100.0), at("scratch.min", 20.0), true),
        (at("scratch.min", 100.0), at("scratch.min", 60.0), false),
    ];
    for (nth, (thresholds, stop_thresholds, resumes)) in cases.into_iter().enumerate() {
        let mut site = site(&[]);
        site.scheduler.set_group(HostGroup { thresholds, stop_thresholds, ..group("all", "*", &[]) });
        site.add_pod(pod("a", "low", suspended()));
        let [_, resumed] = after(&mut site, 1, "a", &[(R1m, 1.0), ("scratch".parse().unwrap(), 50.0)]);
        assert_eq!(resumed.len(), usize::from(resumes), "case {nth}");
    }
}
