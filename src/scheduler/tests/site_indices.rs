use super::site::*;
use crate::model::{
    constraints::{Constraints, HostRule, HostTerm, RuleSource},
    host::{Host, HostGroup, HostState},
    load::{Bound, LoadIndex, Thresholds},
    queue::Queue,
    selector::Selector,
    site_index::LoadTest,
    task::{Request, Span},
    wait::Wait,
};

fn scratch() -> LoadIndex {
    "scratch".parse().unwrap()
}

fn between(min: f64, max: f64) -> Thresholds {
    Thresholds(
        [("scratch.min", min), ("scratch.max", max)].map(|(bound, at)| (bound.parse::<Bound>().unwrap(), at)).into(),
    )
}

fn roomy() -> LoadTest {
    LoadTest::new("scratch", ">", "100").unwrap()
}

/// It takes a host with enough scratch, or one with those labels.
fn selecting(or_labels: Option<&str>) -> Request {
    let by_labels = or_labels.map(|text| HostTerm { labels: Selector::equal_to(&labels(text)), ..HostTerm::default() });
    let terms = by_labels.into_iter().chain([HostTerm { load: vec![roomy()], ..HostTerm::default() }]).collect();
    let required = vec![HostRule { source: RuleSource::NodeAffinity, terms }];
    constrained(task("q", "cpu=1"), Constraints { required, ..Constraints::default() })
}

#[test]
fn a_host_closes_outside_the_strictest_bounds_and_reopens_at_one() {
    let mut site = Site::new([host("a", "cpu=8")], [queue("q")]);
    for (name, thresholds) in [("one", between(10.0, 99.0)), ("other", between(1.0, 20.0))] {
        site.scheduler.set_group(HostGroup { thresholds, ..group(name, "*", &[]) });
    }
    let mut after = |load: &[(LoadIndex, f64)]| {
        for _ in 0..4 {
            site.pass(15);
            site.sample("a", load);
        }
        let report = site.scheduler.host_reports().remove(0);
        (report.state, report.breach.map(|breach| breach.to_string()), site.tainted().len())
    };
    assert_eq!(after(&[(LoadIndex::Ut, 0.1)]), (HostState::ClosedLim, None, 0));
    assert_eq!(after(&[(scratch(), 9.5)]), (HostState::ClosedBusy, Some("scratch 9.5 < 10".into()), 1));
    assert_eq!(after(&[(scratch(), 10.0)]), (HostState::Ok, None, 0));
    assert_eq!(after(&[(scratch(), 20.001)]), (HostState::ClosedBusy, Some("scratch 20.001 > 20".into()), 1));
    assert_eq!(after(&[(scratch(), 20.0)]), (HostState::Ok, None, 0));
}

#[test]
fn a_queues_own_bound_holds_it_back() {
    let mut site = Site::new([host("a", "cpu=8")], [Queue { thresholds: between(10.0, 20.0), ..queue("q") }]);
    site.sample("a", &[(scratch(), 5.0)]);
    assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(Wait::HostsBusy(scratch())));
}

#[test]
fn a_job_starts_with_the_sample_that_passes_its_test() {
    let mut site = Site::new([host("a", "cpu=8"), host("b", "cpu=8"), host("full", "cpu=1")], [queue("q")]);
    site.add_others_pod("full", "cpu=1");
    site.sample("full", &[(scratch(), 500.0)]);
    let (job, pair) = (site.submit(selecting(None)), site.submit(gang(selecting(None), 2, Span::PerHost(1))));
    site.sample("b", &[(scratch(), 100.0)]);
    assert_eq!([&site.waits[&job], &site.waits[&pair]], [&Wait::LoadTest(roomy()); 2]);
    let causes = site.explain(job).detail.causes;
    let unmet = causes.iter().find(|cause| cause.cause == "does not have scratch > 100").unwrap();
    let figures = Vec::from_iter(unmet.hosts.iter().filter_map(|host| host.figure.as_deref()));
    assert_eq!(figures, ["it reports no scratch", "scratch is 100"]);

    site.sample("b", &[(scratch(), 100.5)]);
    assert_eq!((site.running[&job].as_str(), site.running.len()), ("b", 1));
    site.pass(30);
    assert_eq!(site.try_to_start(selecting(None)), Err(Wait::LoadTest(roomy())));
}

#[test]
fn a_label_does_for_an_index_or_as_an_alternative() {
    for (own, alternative) in [("scratch=101", None), ("fast=yes", Some("fast=yes"))] {
        let hosts = [host("a", "cpu=8"), Host { labels: labels(own), ..host("b", "cpu=8") }];
        assert_eq!(Site::new(hosts, [queue("q")]).try_to_start(selecting(alternative)), Ok("b".into()));
    }
}
