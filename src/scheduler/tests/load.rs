use super::site::*;
use crate::model::{
    host::{Host, HostGroup, HostState},
    load::{
        Breach,
        LoadIndex::{Mem, Ut},
        Thresholds,
    },
    queue::Queue,
    wait::Wait,
};

const GI: f64 = (1u64 << 30) as f64;

fn site(hosts: usize) -> Site {
    let mut site = Site::new((1..=hosts).map(|n| host(&format!("n{n:02}"), "cpu=10 memory=376Gi")), [queue("q")]);
    site.scheduler.set_group(group("all", "*", &[(Ut, 0.9)]));
    site
}

fn state(site: &Site) -> HostState {
    site.scheduler.host_reports()[0].state
}

#[test]
fn a_host_is_open_up_to_its_threshold_and_takes_the_strictest_of_its_groups() {
    let mut site = site(1);
    site.sample("n01", &[(Ut, 0.9), (Mem, 59.0 * GI)]);
    for (threshold, expected) in [(10.0, HostState::Ok), (64.0, HostState::ClosedBusy), (59.0, HostState::Ok)] {
        site.scheduler.set_group(group("lax", "*", &[(Mem, GI), (Ut, 1.0)]));
        site.scheduler.set_group(group("strict", "n01", &[(Mem, threshold * GI)]));
        site.cycle();
        assert_eq!(state(&site), expected, "{threshold}Gi");
        let breach = Breach { index: Mem, value: 59.0 * GI, threshold: 64.0 * GI };
        assert_eq!(site.scheduler.host_reports()[0].breach, (expected != HostState::Ok).then_some(breach));
    }
}

#[test]
fn load_that_hovers_at_the_threshold_taints_once_and_reopening_takes_margin_and_time() {
    let mut site = site(1);
    for ut in [0.89, 0.91].repeat(30) {
        site.pass(10);
        site.sample("n01", &[(Ut, ut)]);
    }
    assert_eq!((site.taint_changes, site.try_to_start(task("q", "cpu=1"))), (1, Err(Wait::HostsBusy(Ut))));

    for (ut, expected) in [(0.5, 1), (0.5, 1), (0.88, 1), (0.5, 1), (0.5, 1), (0.5, 1), (0.5, 0)] {
        site.pass(10);
        site.sample("n01", &[(Ut, ut)]);
        assert_eq!(site.tainted().len(), expected);
    }
}

#[test]
fn one_low_reading_of_memory_does_not_close_a_host() {
    let mut site = site(1);
    site.scheduler.set_group(group("all", "*", &[(Mem, 10.0 * GI)]));
    let states = [50.0, 5.0, 5.0, 5.0, 5.0, 5.0].map(|available| {
        site.pass(5);
        site.sample("n01", &[(Mem, available * GI)]);
        state(&site)
    });
    assert_eq!((states[1], states[5]), (HostState::Ok, HostState::ClosedBusy));
}

#[test]
fn when_every_host_closes_only_a_share_is_tainted_and_nothing_starts() {
    for (hosts, percent, taint, tainted) in
        [(20, 50, true, 10), (5, 50, true, 3), (1, 50, true, 1), (20, 10, true, 2), (4, 50, false, 0)]
    {
        let mut site = site(hosts);
        site.scheduler.set_group(HostGroup { max_tainted_percent: percent, taint, ..group("all", "*", &[(Ut, 0.9)]) });
        (1..=hosts).rev().for_each(|n| site.sample(&format!("n{n:02}"), &[(Ut, 0.99)]));
        assert_eq!((site.tainted().len(), site.taint_changes), (tainted, tainted));
        assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(Wait::HostsBusy(Ut)));
    }
}

#[test]
fn stale_load_is_unknown_and_closes_the_host_without_a_taint() {
    let mut site = site(1);
    assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(Wait::LoadUnknown));
    site.sample("n01", &[(Ut, 0.95)]);
    site.pass(600);
    site.cycle();
    site.cycle();
    let report = &site.scheduler.host_reports()[0];
    assert_eq!(
        (report.state, report.load.len(), report.load_age_seconds, report.tainted),
        (HostState::ClosedLim, 0, Some(600.0), false)
    );
}

#[test]
fn a_taint_outlasts_a_restart_until_a_sample_or_its_absence_settles_it() {
    for (sample, stays) in [(Some(0.95), true), (Some(0.88), true), (Some(0.2), false), (None, false)] {
        let mut site = site(0);
        site.set_host(Host { busy_taint: Some(Ut), ..host("n01", "cpu=10") });
        site.cycle();
        assert_eq!(site.tainted(), ["n01"]);
        match sample {
            Some(ut) => site.sample("n01", &[(Ut, ut)]),
            None => site.pass(30),
        }
        site.cycle();
        assert_eq!(site.tainted().len(), usize::from(stays), "{sample:?}");
    }
}

#[test]
fn a_burst_counts_as_load_until_the_samples_can_show_it() {
    let mut site = site(4);
    site.scheduler.set_group(group("all", "*", &[(Ut, 0.85)]));
    let report = |site: &mut Site| {
        (1..).zip([0.1, 0.2, 0.2, 0.2]).for_each(|(n, ut)| site.sample(&format!("n{n:02}"), &[(Ut, ut)]))
    };
    report(&mut site);
    (0..100).for_each(|_| _ = site.submit(task("q", "cpu=10m")));
    assert_eq!((site.cycle().len(), site.tainted().len()), (8 + 7 + 7 + 7, 0));

    // The jobs turn out to be idle, so more may follow.
    site.pass(20);
    report(&mut site);
    assert!(site.running.len() > 29);
}

#[test]
fn a_queues_own_threshold_holds_back_that_queue_alone() {
    let mut site = site(1);
    site.scheduler.set_queue(Queue { thresholds: Thresholds::from_iter([(Ut, 0.5)]), ..queue("idle") });
    site.sample("n01", &[(Ut, 0.6)]);
    assert_eq!(site.try_to_start(task("idle", "cpu=1")), Err(Wait::HostsBusy(Ut)));
    assert!(site.try_to_start(task("q", "cpu=1")).is_ok());
    assert_eq!((state(&site), site.tainted().len()), (HostState::Ok, 0));
}
