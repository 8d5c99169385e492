use super::site::*;
use crate::model::{
    constraints::{Constraints, HostPort, HostRule, HostTerm, Protocol, RuleSource, Toleration},
    host::{Effect, Host, HostGroup, HostState, Taint},
    queue::Queue,
    resources::Resource,
    selector::{Labels, Selector},
    wait::{Misfit, Wait},
};

fn ssd() -> Labels {
    [("disk".into(), "ssd".into())].into()
}

fn on_ssd() -> HostTerm {
    HostTerm { labels: Selector::equal_to(&ssd()), ..HostTerm::default() }
}

fn tainted(name: &str, effect: Effect) -> Host {
    Host { taints: vec![Taint { key: "gpu".into(), value: "yes".into(), effect }], ..host(name, "cpu=4") }
}

#[test]
fn each_kind_of_unfit_host_is_named() {
    let needs_ssd = Constraints {
        required: vec![HostRule { source: RuleSource::NodeSelector, terms: vec![on_ssd()] }],
        ..Constraints::default()
    };
    let plain = || task("q", "cpu=1");
    let cases = [
        (host("a", "cpu=4"), constrained(plain(), needs_ssd), Misfit::Unmatched(RuleSource::NodeSelector)),
        (host("a", "cpu=4"), task("q", "cpu=5"), Misfit::TooSmall(Resource::Cpu)),
        (host("a", "cpu=4"), task("q", "nvidia.com/gpu=1"), Misfit::TooSmall("nvidia.com/gpu".into())),
        (tainted("a", Effect::NoSchedule), plain(), Misfit::Taint("gpu".into())),
        (tainted("a", Effect::NoExecute), plain(), Misfit::Taint("gpu".into())),
        (Host { cordoned: true, ..host("a", "cpu=4") }, plain(), Misfit::Cordoned),
        (Host { ready: false, ..host("a", "cpu=4") }, plain(), Misfit::NotReady),
    ];
    for (host, request, misfit) in cases {
        assert_eq!(
            Site::new([host], [queue("q")]).try_to_start(request),
            Err(Wait::NoHostFits { misfit, worker: false })
        );
    }
}

#[test]
fn a_toleration_must_match_in_all_that_it_states() {
    let tolerating = |key: Option<&str>, value: Option<&str>, effect| Toleration {
        key: key.map(Into::into),
        value: value.map(Into::into),
        effect,
    };
    let cases = [
        (tolerating(None, None, None), true),
        (tolerating(Some("gpu"), Some("yes"), Some(Effect::NoSchedule)), true),
        (tolerating(Some("gpu"), Some("no"), None), false),
        (tolerating(Some("gpu"), None, Some(Effect::NoExecute)), false),
    ];
    for (toleration, starts) in cases {
        let request = constrained(
            task("q", "cpu=1"),
            Constraints { tolerations: vec![toleration.clone()], ..Constraints::default() },
        );
        assert_eq!(
            Site::new([tainted("a", Effect::NoSchedule)], [queue("q")]).try_to_start(request).is_ok(),
            starts,
            "{toleration:?}"
        );
    }
}

#[test]
fn a_queue_fills_its_preferred_group_first_and_never_leaves_its_groups() {
    let hosts = [host("old1", "cpu=1"), Host { labels: ssd(), ..host("fast", "cpu=2") }, host("other", "cpu=9")];
    let host_groups = vec![("old".into(), 0), ("ssd".into(), 2)];
    let mut site = Site::new(hosts, [Queue { host_groups, ..queue("q") }]);
    assert_eq!(
        site.try_to_start(task("q", "cpu=1")),
        Err(Wait::NoSuchGroup { queue: "q".into(), group: "old".into() })
    );

    site.scheduler.set_group(group("old", "old[1-9]", &[]));
    site.scheduler.set_group(HostGroup { selector: Some(Selector::equal_to(&ssd())), ..group("ssd", "none", &[]) });
    let chosen: Vec<_> = (0..4).map(|_| site.try_to_start(task("q", "cpu=1")).unwrap_or("-".into())).collect();
    assert_eq!(chosen, ["fast", "fast", "old1", "-"]);
}

#[test]
fn soft_wishes_decide_among_hosts_that_fit() {
    let mut site = Site::new(
        [tainted("a", Effect::PreferNoSchedule), host("b", "cpu=4"), Host { labels: ssd(), ..host("c", "cpu=4") }],
        [queue("q")],
    );
    let likes_ssd =
        || constrained(task("q", "cpu=4"), Constraints { preferred: vec![(on_ssd(), 1)], ..Constraints::default() });
    assert_eq!([(); 3].map(|()| site.try_to_start(likes_ssd()).unwrap()), ["c", "b", "a"]);
}

#[test]
fn other_schedulers_pods_count_even_if_they_were_seen_before_their_host() {
    let mut site = Site::new([], [queue("q")]);
    let theirs = site.add_others_pod("a", "cpu=6");
    site.set_host(host("a", "cpu=8"));
    let job = site.submit(task("q", "cpu=4"));
    assert_eq!(site.cycle(), []);
    let explanation = site.explain(job);
    assert_eq!(explanation.detail.causes[0].hosts[0].figure.as_deref(), Some("2 of the 4 needed"));
    site.finish(theirs);
    assert_eq!(site.cycle(), [job]);
}

#[test]
fn a_host_port_is_taken_once_for_each_protocol_and_address() {
    let mut site = Site::new([host("a", "cpu=9")], [queue("q")]);
    let mut start = |protocol, address: Option<&str>| {
        let ports = vec![HostPort { number: 80, protocol, address: address.map(|address| address.parse().unwrap()) }];
        site.try_to_start(constrained(task("q", "cpu=1"), Constraints { ports, ..Constraints::default() })).err()
    };
    assert_eq!(start(Protocol::Tcp, Some("127.0.0.1")), None);
    assert_eq!(start(Protocol::Tcp, Some("127.0.0.2")), None);
    assert_eq!(start(Protocol::Tcp, None), Some(Wait::PortsTaken));
    assert_eq!(start(Protocol::Udp, None), None);
}

#[test]
fn a_host_that_turned_a_pod_away_is_the_last_choice_for_a_while() {
    let mut site = Site::new([host("a", "cpu=64"), host("b", "cpu=2")], [queue("q")]);
    site.scheduler.distrust(&"a".into(), site.now);
    assert_eq!([(); 3].map(|()| site.try_to_start(task("q", "cpu=1")).unwrap()), ["b", "b", "a"]);
}

#[test]
fn a_closed_host_keeps_its_jobs_takes_no_more_and_shows_its_comment() {
    let mut site = Site::new([host("a", "cpu=4")], [queue("q")]);
    site.scheduler.set_group(group("all", "*", &[]));
    let running = site.submit(task("q", "cpu=1"));
    site.cycle();
    site.set_host(Host { closed: Some("new disk".into()), ..host("a", "cpu=4") });
    let waiting = site.submit(task("q", "cpu=1"));
    assert_eq!(site.cycle(), []);
    assert_eq!(site.waits[&waiting].to_string(), "no host fits it; the nearest is closed_adm: new disk");
    assert!(!site.scheduler.still_suits(&"a".into(), &task("q", "cpu=1").demand));
    assert!(site.scheduler.occupants_on(&"a".into()).eq([running]));
    let (alone, in_group) = (&site.scheduler.host_reports()[0], &site.scheduler.group_report(&"all".into()).closed[0]);
    for (state, comment) in [(alone.state, &alone.comment), (in_group.state, &in_group.comment)] {
        assert_eq!((state, comment.as_deref()), (HostState::ClosedAdm, Some("new disk")));
    }
    site.set_host(host("a", "cpu=4"));
    assert_eq!(site.cycle(), [waiting]);
}

#[test]
fn a_job_avoids_a_host_where_it_failed_and_blames_it_only_if_no_other_could_ever_do() {
    let avoiding = || constrained(task("q", "cpu=2"), Constraints::default().avoiding("a".into(), "no /work".into()));
    let cases = [
        (host("b", "cpu=2"), "b"),
        (host("b", "cpu=1"), "no host fits it; the nearest is a, where the job failed to start: no /work"),
        (Host { ready: false, ..host("b", "cpu=2") }, "no host fits it; the nearest is not ready"),
    ];
    for (other, outcome) in cases {
        let mut site = Site::new([host("a", "cpu=64"), other], [queue("q")]);
        assert_eq!(site.try_to_start(avoiding()).unwrap_or_else(|wait| wait.to_string()), outcome);
    }
}

#[test]
fn a_job_that_is_tied_to_some_hosts_waits_for_those() {
    let mut site = Site::new([host("a", "cpu=64"), host("b", "cpu=1")], [queue("q")]);
    let tied = || constrained(task("q", "cpu=1"), Constraints::default().only_on(["b".into()].into()));
    assert_eq!([(); 2].map(|()| site.try_to_start(tied()).ok()), [Some("b".into()), None]);
}

#[test]
fn the_pods_of_a_host_that_is_gone_can_still_be_listed() {
    let mut site = Site::new([host("a", "cpu=4")], [queue("q")]);
    let pod = site.add_others_pod("a", "cpu=1");
    site.scheduler.remove_host(&"a".into());
    assert!(site.scheduler.occupants_on(&"a".into()).eq([pod]));
    site.finish(pod);
    assert_eq!(site.scheduler.occupants_on(&"a".into()).count(), 0);
}

#[test]
fn a_host_with_the_image_is_preferred_and_then_a_queue_packs_or_spreads() {
    for (packs, prefers_cached_images, chosen) in
        [(false, false, "a"), (true, false, "c"), (false, true, "b"), (true, true, "b")]
    {
        let hosts = ["a", "b", "c"].map(|name| host(name, "cpu=8"));
        let mut site = Site::new(hosts, [Queue { packs, prefers_cached_images, ..queue("q") }]);
        site.add_others_pod("b", "cpu=1");
        site.add_others_pod("c", "cpu=2");
        site.scheduler.set_images(&"b".into(), ["tool".into()].into());
        let mut request = task("q", "cpu=1");
        request.demand.images = vec!["tool".into()];
        assert_eq!(site.try_to_start(request).unwrap(), chosen);
    }
}
