use super::site::*;
use crate::{
    model::{
        queue::Queue,
        reason::Reason,
        report::Start,
        selector::Selector,
        task::{Activity, Occupant, Request, Span},
        tenure::{Budget, Eviction::*, GangKey},
        wait::Wait,
        window::{Windows, tests::window},
    },
    scheduler::{Ground, Scheduler},
};

fn low() -> Queue {
    Queue { max_am_percent: 100, ..queue("low") }
}

fn high() -> Queue {
    Queue { priority: 9, preempts: Some(names("all")), ..queue("high") }
}

fn site(size: &str) -> Site {
    Site::new([host("a", size)], [low(), high()])
}

fn set_budget(site: &mut Site, allowed: u32) {
    let budget = Budget { namespace: "default".into(), selector: Selector::equal_to(&labels("app=db")), allowed };
    site.scheduler.set_budget(task_id(0).run.job, Some(budget));
}

#[test]
fn one_side_must_opt_in_and_the_preemptor_must_have_the_higher_priority() {
    let cases = [
        (9, Some("low"), None, true),
        (9, None, Some("high"), true),
        (9, None, None, false),
        (9, Some("~low"), Some("other"), false),
        (0, Some("low"), Some("high"), false),
    ];
    for (priority, preempts, by, evicts) in cases {
        let high = Queue { priority, preempts: preempts.map(names), ..high() };
        let mut site = Site::new([host("a", "cpu=1")], [high, Queue { preemptable_by: by.map(names), ..low() }]);
        let victim = site.run(task("low", "cpu=1"), Requeues);
        let waiting = site.submit(task("high", "cpu=1"));
        site.cycle();
        assert_eq!(site.victims(), Vec::from_iter(evicts.then_some((victim, Ground::Priority))));
        assert_eq!(site.explain(waiting).reason, if evicts { Reason::Preempting } else { Reason::HostsFull });
    }
}

#[test]
fn masters_go_last_then_jobs_that_cannot_rerun_and_as_few_as_will_do() {
    let job = |size, eviction| (task("low", size), eviction);
    let am = |size| (master("low", size, None), Requeues);
    let cases = [
        (vec![am("cpu=4"), job("cpu=2", Ends), job("cpu=2", Ends)], vec![1, 2]),
        (vec![job("cpu=4", Ends), job("cpu=2", Requeues), job("cpu=2", Requeues)], vec![1, 2]),
        (vec![job("cpu=4", Requeues), job("cpu=2", Requeues), job("cpu=2", Requeues)], vec![0]),
        (vec![job("cpu=4", Requeues), job("cpu=4", Requeues)], vec![1]),
        (vec![am("cpu=4"), job("cpu=4", Impossible)], vec![0]),
        (vec![job("cpu=2", Requeues), job("cpu=6", Impossible)], vec![]),
        (vec![(gang(task("low", "cpu=2"), 4, Span::Any), Requeues)], vec![0]),
    ];
    for (jobs, expected) in cases {
        let (mut site, mut tasks) = (site("cpu=8"), Vec::new());
        for (request, eviction) in jobs {
            tasks.push(site.run(request, eviction));
            site.pass(60);
        }
        site.submit(task("high", "cpu=4"));
        site.cycle();
        let victims = site.victims();
        assert_eq!(
            Vec::from_iter((0..tasks.len()).filter(|at| victims.iter().any(|(task, _)| *task == tasks[*at]))),
            expected
        );
    }
}

#[test]
fn a_pod_is_safe_until_the_driver_has_reported_it() {
    let mut site = site("cpu=1");
    let placed = site.submit(task("low", "cpu=1"));
    site.cycle();
    site.submit(task("high", "cpu=1"));
    assert_eq!((site.cycle(), site.victims()), (vec![], vec![]));
    site.scheduler.occupy(placed, site.pod(placed, Requeues));
    assert_eq!((site.cycle(), site.victims()), (vec![], vec![(placed, Ground::Priority)]));
}

#[test]
fn a_disruption_budget_is_never_overspent() {
    for (allowed, size, elements, evicted) in
        [(0, "cpu=1", 1, 0), (1, "cpu=2", 1, 0), (2, "cpu=2", 1, 2), (3, "cpu=1", 4, 3)]
    {
        let mut site = site("cpu=4");
        site.run(array(labelled(task("low", "cpu=1"), "default", "app=db"), 4), Requeues);
        set_budget(&mut site, allowed);
        site.submit(array(task("high", size), elements));
        site.cycle();
        assert_eq!(site.victims().len(), evicted, "{allowed} for {elements} of {size}");
    }
}

#[test]
fn nothing_is_evicted_for_a_master_at_its_cap() {
    let mut site = site("cpu=10");
    site.run(master("high", "cpu=1", None), Requeues);
    site.run(array(task("low", "cpu=1"), 9), Requeues);
    let capped = site.submit(master("high", "cpu=1", None));
    assert_eq!((site.cycle(), site.victims(), site.reason(capped)), (vec![], vec![], Some(Reason::AMLimit)));
    assert_eq!(site.scheduler.reservations(), []);
}

#[test]
fn nothing_is_evicted_for_a_job_that_is_larger_than_its_queue() {
    let mut site = Site::new([host("a", "cpu=4")], [low(), Queue { max_capacity: stated("cpu=3"), ..high() }]);
    site.run(task("low", "cpu=1"), Requeues);
    let [oversized, fitting] = ["cpu=4", "cpu=3"].map(|size| site.submit(task("high", size)));
    assert_eq!((site.cycle(), site.victims()), (vec![fitting], vec![]));
    std::assert_matches!(site.waits[&oversized], Wait::BeyondCapacity { .. });
}

#[test]
fn nothing_is_evicted_for_a_job_that_has_come_too_near_the_end_of_its_run_window() {
    let windows = Windows { run: Some(window("0-2", "UTC")), dispatch: None };
    let mut site = Site::new([host("a", "cpu=1")], [low(), Queue { windows, ..high() }]);
    site.run(labelled(task("low", "cpu=1"), "default", "app=db"), Requeues);
    set_budget(&mut site, 0);
    site.submit(lasting(task("high", "cpu=1"), 3600));
    site.cycle();
    site.pass(3601);
    set_budget(&mut site, 1);
    assert_eq!((site.cycle(), site.victims()), (vec![], vec![]));
}

#[test]
fn freed_room_is_held_until_the_slowest_victim_has_stopped_even_across_a_restart() {
    for restarts in [false, true] {
        let mut site = site("cpu=8");
        let [quick, slow] = [(); 2].map(|()| site.run(task("low", "cpu=4"), Requeues));
        let preemptor = site.submit(task("high", "cpu=8"));
        assert_eq!((site.cycle(), site.victims().len()), (vec![], 2));
        site.pass(1);
        site.finish(quick);
        if restarts {
            site.scheduler = Scheduler::default();
            site.set_host(host("a", "cpu=8"));
            [low(), high()].into_iter().for_each(|queue| site.scheduler.set_queue(queue));
            site.scheduler.occupy(slow, Occupant { activity: Activity::Leaving, ..site.pod(slow, Requeues) });
            site.scheduler.restore_claim(request_id(preemptor));
            site.scheduler.submit(request_id(preemptor), site.requests[&preemptor.run.job].clone());
        }
        // No reservation would keep the last two out.
        let ahead = Request { priority: 99, ..task("high", "cpu=4") };
        let others = [task("low", "cpu=4"), worker("low", "cpu=4"), ahead].map(|request| site.submit(request));
        assert_eq!((site.cycle(), &site.waits[&preemptor]), (vec![], &Wait::Preempting));
        assert_eq!(others.map(|task| site.reason(task)), [Some(Reason::Reserved); 3]);
        assert_eq!(site.scheduler.position(request_id(preemptor)).unwrap().place, 1);
        assert_eq!(site.forecast(preemptor), Start::At(site.now.timestamp()));
        site.pass(29);
        site.finish(slow);
        assert_eq!((site.cycle(), site.victims()), (vec![preemptor], vec![]));
    }
}

#[test]
fn one_preemptor_does_not_take_the_room_that_was_freed_for_another() {
    let mut site = Site::new([host("a", "cpu=4")], [low(), high()]);
    let large = site.run(task("low", "cpu=4"), Ends);
    site.set_host(host("b", "cpu=2"));
    let small = site.run(task("low", "cpu=2"), Requeues);
    let [first, second] = ["cpu=2", "cpu=4"].map(|size| site.submit(task("high", size)));
    assert_eq!((site.cycle(), site.victims().len()), (vec![], 2));
    site.finish(large);
    assert_eq!(site.cycle(), [second]);
    site.finish(small);
    assert_eq!(site.cycle(), [first]);
}

#[test]
fn a_preemptor_takes_other_room_that_comes_free_and_gives_up_its_claim() {
    let mut site = Site::new([host("a", "cpu=4")], [low(), high()]);
    site.run(task("low", "cpu=3"), Requeues);
    let [preemptor, small] = [task("high", "cpu=4"), task("low", "cpu=1")].map(|request| site.submit(request));
    assert_eq!(site.cycle(), []);
    site.set_host(host("b", "cpu=4"));
    assert_eq!(site.cycle(), [preemptor, small]);
}

#[test]
fn a_withdrawn_preemptor_holds_nothing() {
    let mut site = site("cpu=4");
    site.run(task("low", "cpu=3"), Requeues);
    let [preemptor, small] = [task("high", "cpu=4"), task("low", "cpu=1")].map(|request| site.submit(request));
    site.cycle();
    site.scheduler.withdraw(request_id(preemptor));
    assert_eq!(site.cycle(), [small]);
}

#[test]
fn a_job_runs_past_an_extendable_limit_until_its_room_is_needed() {
    for (arrives, evicted) in [(10, 60), (500, 500)] {
        let (mut site, mut extendable) = (site("cpu=2"), lasting(task("low", "cpu=2"), 60));
        extendable.demand.run_time.extendable = true;
        let overdue = site.run(extendable, Ends);
        while site.orders.is_empty() && site.now < second(999) {
            site.pass(10);
            if site.now == second(arrives) {
                site.submit(task("low", "cpu=1"));
            }
            site.cycle();
        }
        assert_eq!((site.victims(), site.now), (vec![(overdue, Ground::Overtime)], second(evicted)));
    }
}

#[test]
fn nothing_is_evicted_for_more_runs_than_the_api_server_is_known_to_take() {
    for assured in [0, 2] {
        let mut site = site("cpu=4");
        (0..4).for_each(|_| _ = site.run(task("low", "cpu=1"), Requeues));
        site.submit(Request { assured, ..array(task("high", "cpu=1"), 4) });
        site.cycle();
        assert_eq!(site.victims().len(), assured as usize);
    }
}

#[test]
fn a_gang_of_other_peoples_pods_counts_whole_against_its_budget_which_a_refusal_refunds() {
    let mut site = site("cpu=2");
    let members = [(); 2].map(|()| site.run(labelled(task("low", "cpu=1"), "default", "app=db"), Requeues));
    let report = |site: &mut Site| {
        for member in members {
            let mut pod = site.pod(member, Requeues);
            pod.tenure.gang = Some(GangKey(1));
            site.scheduler.occupy(member, pod);
        }
    };
    report(&mut site);
    site.submit(task("high", "cpu=1"));
    for (allowed, evictions) in [(1, 0), (2, 1)] {
        set_budget(&mut site, allowed);
        site.cycle();
        assert_eq!(site.victims().len(), evictions);
    }
    members.into_iter().for_each(|member| site.scheduler.refund_budgets(member));
    report(&mut site);
    site.cycle();
    assert_eq!(site.victims().len(), 1);
}

#[test]
fn hopeless_jobs_ahead_keep_no_other_from_preempting() {
    let mut site = site("cpu=100");
    site.add_others_pod("a", "cpu=50");
    let victim = site.run(task("low", "cpu=50"), Requeues);
    for cpus in (51..91).chain([50]) {
        site.submit(task("high", &format!("cpu={cpus}")));
    }
    site.cycle();
    assert_eq!(site.victims(), [(victim, Ground::Priority)]);
}

#[test]
fn a_master_in_overtime_is_not_ended_for_a_worker() {
    let mut site = site("cpu=2");
    let mut request = lasting(master("low", "cpu=2", None), 60);
    request.demand.run_time.extendable = true;
    site.run(request, Ends);
    site.pass(61);
    for (waiting, endings) in [(worker("low", "cpu=1"), 0), (task("low", "cpu=1"), 1)] {
        site.submit(waiting);
        site.cycle();
        assert_eq!(site.victims().len(), endings);
    }
}
