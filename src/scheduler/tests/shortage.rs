use super::site::*;
use crate::model::{
    constraints::{Constraints, HostRule, HostTerm, RuleSource},
    host::{Host, HostGroup},
    load::LoadIndex::Ut,
    policy::{Consumer, Licence, Limit, Policy},
    queue::Queue,
    selector::{Selector, Test},
    site_index::LoadTest,
    stand_in::StandIn,
    task::{Request, Span},
    tenure::Eviction,
    wait::Wait,
    window::{
        Windows,
        tests::{at, window},
    },
};

/// Its one host is taken by a job of the queue `q`.
fn full(queue: Queue) -> Site {
    let mut site = Site::new([host("a", "cpu=4")], [self::queue("q")]);
    site.run(task("q", "cpu=4"), Eviction::default());
    site.scheduler.set_queue(queue);
    site
}

fn shortage(site: &mut Site, most: usize, requests: impl IntoIterator<Item = Request>) -> Vec<StandIn> {
    requests.into_iter().for_each(|request| _ = site.submit(request));
    site.cycle();
    site.scheduler.shortage(most, |_, _| true)
}

/// The CPUs of each stand-in, with a bound of 10.
fn cpus(site: &mut Site, requests: impl IntoIterator<Item = Request>) -> Vec<i64> {
    shortage(site, 10, requests).iter().map(|stand_in| stand_in.requests.cpu / 1000).collect()
}

fn thousand() -> Request {
    array(task("q", "cpu=1"), 1000)
}

#[test]
fn an_array_counts_as_far_as_each_kind_of_cap_would_admit_it() {
    let limited = |limit| Policy { limits: [("cap".into(), limit)].into(), ..Policy::default() };
    let limit = |max| Limit { max: stated(max), ..Limit::default() };
    let licence = Licence { tokens: 2, used_outside: 0, shares: Default::default() };
    let cases = [
        ("", Policy::default(), "", 10),
        ("cpu=7", Policy::default(), "", 3),
        ("cpu=4", Policy::default(), "", 0),
        ("", limited(limit("jobs=5")), "", 4),
        ("", limited(Limit { host_groups: vec!["all".into()], ..limit("cpu=6") }), "", 2),
        ("", limited(Limit { per: vec![Consumer::Host], ..limit("cpu=4") }), "", 10),
        ("", Policy { licences: [("vcs".into(), licence)].into(), ..Policy::default() }, "vcs=1", 2),
        ("", Policy::default(), "unknown=1", 0),
    ];
    for (nth, (capacity, policy, tokens, expected)) in cases.into_iter().enumerate() {
        let mut site = full(Queue { max_capacity: stated(capacity), ..queue("q") });
        site.scheduler.set_group(group("all", "*", &[]));
        site.scheduler.set_policy(policy);
        assert_eq!(cpus(&mut site, [licensed(thousand(), tokens)]).len(), expected, "case {nth}");
    }
}

#[test]
fn jobs_take_a_cap_in_their_order_and_share_the_bound() {
    let capped = Queue { max_capacity: stated("cpu=9"), ..queue("q") };
    assert_eq!(cpus(&mut full(capped), [array(task("q", "cpu=2"), 50), thousand()]), [2, 1, 2]);
    let last = [thousand(), task("q", "cpu=64"), task("q", "cpu=3")];
    assert_eq!(cpus(&mut full(queue("q")), last), [1, 3, 64, 1, 1, 1, 1, 1, 1, 1]);
    assert_eq!(shortage(&mut full(queue("q")), 0, [thousand()]), []);
}

#[test]
fn a_shut_queue_counts_for_nothing_even_with_no_hosts() {
    let nights = Windows { dispatch: Some(window("20:00-06:00", "UTC")), run: None };
    for shut in [Queue { active: false, ..queue("q") }, Queue { windows: nights, ..queue("q") }] {
        for mut site in [full(shut.clone()), Site::new([], [shut])] {
            site.now = at("2026-03-02T12:00:00Z");
            assert_eq!(shortage(&mut site, 10, [thousand()]), []);
        }
    }
}

#[test]
fn a_gang_counts_whole_or_not_at_all() {
    let four = |span| gang(task("q", "cpu=1"), 4, span);
    let capped = |capacity| full(Queue { max_capacity: stated(capacity), ..queue("q") });
    assert_eq!(cpus(&mut capped(""), [array(four(Span::Any), 9)]), [1; 8]);
    assert_eq!(cpus(&mut capped("cpu=11"), [array(four(Span::Any), 9)]), [1; 4]);
    assert_eq!(cpus(&mut capped(""), [gang(task("q", "cpu=1"), 11, Span::Any), four(Span::OneHost)]), [4]);
    let pairs = shortage(&mut capped(""), 10, [array(four(Span::PerHost(2)), 2)]);
    let pairs = Vec::from_iter(pairs.iter().map(|stand_in| (stand_in.requests.cpu, stand_in.gang)));
    assert_eq!(pairs, [0, 0, 1, 1].map(|gang| (2000, Some(gang))));
}

#[test]
fn from_no_hosts_tasks_count_and_so_does_one_master_with_its_worker() {
    let masters = || (0..3).map(|_| master("q", "cpu=2", Some("cpu=3")));
    assert_eq!(cpus(&mut Site::new([], [queue("q")]), masters().chain([task("q", "cpu=1")])), [2, 3, 1]);
    let mut site = Site::new([host("a", "cpu=5")], [queue("q")]);
    assert!(cpus(&mut site, masters()).is_empty(), "one runs, and the cap holds the others");
}

#[test]
fn work_that_load_keeps_waiting_counts_until_a_host_comes() {
    let mut site = Site::new([host("a", "cpu=4")], [queue("q")]);
    site.scheduler.set_group(group("watched", "a", &[(Ut, 0.5)]));
    site.sample("a", &[(Ut, 0.9)]);
    assert_eq!(cpus(&mut site, [array(task("q", "cpu=1"), 3)]), [1; 3]);
    site.set_host(host("b", "cpu=2"));
    assert_eq!(cpus(&mut site, []), [1]);
}

#[test]
fn a_new_host_must_suit_both_the_job_and_a_group_of_its_queue() {
    let selector = |text| Selector::equal_to(&labels(text));
    let wanting = |text| {
        let terms = vec![HostTerm { labels: selector(text), ..HostTerm::default() }];
        Constraints { required: vec![HostRule { source: RuleSource::NodeSelector, terms }], ..Constraints::default() }
    };
    let cases = [
        ("named batch", wanting("zone=b"), Some("pool=batch zone=b")),
        ("every", wanting("zone=b"), Some("zone=b")),
        ("named", Constraints::default(), None),
        ("missing", Constraints::default(), None),
        ("batch", wanting("pool=web"), None),
        ("", wanting("kubernetes.io/hostname=a"), None),
        ("", Constraints::default().only_on(["a".into()].into()), None),
    ];
    for (groups, constraints, expected) in cases {
        let host_groups = groups.split_whitespace().map(|name| (name.into(), 0)).collect();
        let mut site = full(Queue { host_groups, ..queue("q") });
        site.scheduler.set_group(group("named", "a*", &[]));
        site.scheduler.set_group(group("every", "*", &[]));
        site.scheduler.set_group(HostGroup { selector: Some(selector("pool=batch")), ..group("batch", "b", &[]) });
        let found = shortage(&mut site, 10, [constrained(task("q", "cpu=1"), constraints)]).pop();
        assert_eq!(found.map(|stand_in| stand_in.nodes), expected.map(|text| vec![selector(text)]), "{groups}");
    }
}

#[test]
fn a_host_that_is_closed_by_hand_is_not_named() {
    let mut site = Site::new([Host { closed: Some("disk".into()), ..host("a", "cpu=4") }], [queue("q")]);
    assert_eq!(shortage(&mut site, 10, [task("q", "cpu=1")])[0].nodes, [Selector::default()]);
}

#[test]
fn unknown_load_counts_for_nothing_whether_or_not_there_is_room() {
    let watchful = || Queue { thresholds: [(Ut, 0.5)].into_iter().collect(), ..queue("q") };
    for mut site in [Site::new([host("a", "cpu=4")], [watchful()]), full(watchful())] {
        assert_eq!(shortage(&mut site, 10, [thousand()]), []);
    }
}

#[test]
fn a_load_test_counts_where_its_hosts_report_the_index_and_is_a_label_where_none_does() {
    let label = |test| Some(Selector(vec![("scratch".into(), test)]));
    let cases = [
        ("a", ">", "100", Some(Selector::default())),
        ("other", ">", "100", None),
        ("other", "!=", "100", Some(Selector::default())),
        ("", ">", "100", label(Test::Above(100))),
        ("", ">=", "1.5", label(Test::Above(1))),
        ("", ">=", "0", label(Test::Exists)),
        ("", "<", "1.5", label(Test::Below(2))),
        ("", "<=", "2", label(Test::Below(3))),
        ("", "<", "0", None),
        ("", "==", "2", label(Test::In(vec!["2".into()]))),
        ("", "==", "-2", None),
        ("", "!=", "2", label(Test::NotIn(vec!["2".into()]))),
        ("", "!=", "2.5", Some(Selector::default())),
    ];
    for (reporter, comparison, number, expected) in cases {
        let mut site = full(queue("q"));
        site.set_host(Host { cordoned: true, ..host("other", "cpu=4") });
        if !reporter.is_empty() {
            site.sample(reporter, &[("scratch".parse().unwrap(), 5.0)]);
        }
        let load = vec![LoadTest::new("scratch", comparison, number).unwrap()];
        let terms = vec![HostTerm { load, ..HostTerm::default() }];
        let required = vec![HostRule { source: RuleSource::NodeAffinity, terms }];
        let request = constrained(task("q", "cpu=1"), Constraints { required, ..Constraints::default() });
        let found = shortage(&mut site, 10, [request]).pop().map(|stand_in| stand_in.nodes);
        assert_eq!(found, expected.map(|term| vec![term]), "{reporter} {comparison} {number}");
    }
}

#[test]
fn like_gangs_are_told_apart_and_an_exclusive_one_may_share_a_host() {
    let gangs = |requests: [Request; 2]| {
        Vec::from_iter(shortage(&mut full(queue("q")), 10, requests).iter().map(|one| (one.gang, one.apart)))
    };
    let of = |size, span| gang(task("q", "cpu=1"), size, span);
    let numbered = |apart| [0, 0, 1, 1, 1].map(|number| (Some(number), apart));
    assert_eq!(gangs([2, 3].map(|size| of(size, Span::PerHost(1)))), numbered(true));
    assert_eq!(gangs([2, 3].map(|size| exclusive(of(size, Span::Any)))), numbered(false));
}

#[test]
fn a_long_capped_queue_hides_no_other_and_a_review_looks_only_so_far() {
    let kinds = |queue, count| (1..=count).map(move |nth| task(queue, &format!("cpu=1 memory={nth}")));
    let site = || {
        let mut site = full(queue("q"));
        site.scheduler.set_queue(Queue { priority: 99, max_capacity: stated("cpu=2"), ..queue("high") });
        site.set_host(host("a", "cpu=4 memory=1Gi"));
        site
    };
    assert_eq!(cpus(&mut site(), kinds("high", 1100).chain([task("q", "cpu=3")])), [1, 1, 3]);
    assert_eq!(shortage(&mut site(), 5000, kinds("high", 600).chain(kinds("q", 600))).len(), 2 + 500);
}

#[test]
fn one_shut_or_limited_host_hides_no_demand() {
    let windows = Windows { dispatch: Some(window("20:00-06:00", "UTC")), run: None };
    let mut shut = full(queue("q"));
    shut.now = at("2026-03-02T12:00:00Z");
    shut.set_host(host("b", "cpu=4"));
    shut.scheduler.set_group(HostGroup { windows, ..group("nights", "b", &[]) });
    assert_eq!(cpus(&mut shut, [task("q", "cpu=2")]), [2]);
    assert_eq!(Vec::from_iter(shut.waits.values()), [&Wait::HostWindow]);

    // A limit on each host that the job alone would pass holds on a new host too.
    for (hosts, per, expected) in [("b", vec![], 1), ("*", vec![Consumer::Host], 0)] {
        let mut site = full(queue("q"));
        site.set_host(host("b", "cpu=4"));
        site.scheduler.set_group(group("few", hosts, &[]));
        let limit = Limit { max: stated("cpu=1"), host_groups: vec!["few".into()], per, ..Limit::default() };
        site.scheduler.set_policy(Policy { limits: [("cap".into(), limit)].into(), ..Policy::default() });
        assert_eq!(cpus(&mut site, [task("q", "cpu=2")]).len(), expected, "{hosts}");
        assert_eq!(Vec::from_iter(site.waits.values()), [&Wait::HostLimit("cap".into())]);
    }
}
