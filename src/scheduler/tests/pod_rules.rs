use super::site::*;
use crate::model::{
    affinity::{PodRule, PodRules, PodSet, PodTerm, Spread},
    constraints::{Constraints, HostRule, HostTerm, RuleSource},
    host::{Effect, Host, Taint},
    queue::Queue,
    selector::Selector,
    task::{Activity, Occupant, Request},
    wait::{Misfit, Wait},
};

const HOSTS: [(&str, &str); 4] = [("e1", "east"), ("e2", "east"), ("w1", "west"), ("x1", "")];

fn site() -> Site {
    Site::new(HOSTS.map(|(name, zone)| zoned(name, zone, "cpu=8")), [queue("q")])
}

fn pod(labels: &str, rules: PodRules) -> Request {
    ruled(labelled(task("q", "cpu=1"), "default", labels), rules)
}

fn placed(host: &str, namespace: &str, labels: &str) -> Occupant {
    others_pod(host, labelled(task("q", ""), namespace, labels).demand.shape)
}

/// The hosts that would take the request.
fn open_to(site: &mut Site, request: &Request) -> String {
    let takes = |name: &&str| {
        let constraints = request.demand.shape.constraints.only_on([(*name).into()].into());
        let task = site.submit(constrained(request.clone(), constraints));
        let started = site.cycle() == [task];
        site.scheduler.withdraw(request_id(task));
        site.finish(task);
        started
    };
    HOSTS.map(|(name, _)| name).into_iter().filter(takes).collect::<Vec<_>>().join(" ")
}

#[test]
fn affinity_and_anti_affinity_go_by_domain() {
    let both = |a, b| PodRules { affinity: vec![term(a, "zone"), term(b, "host")], ..PodRules::default() };
    let cases = [
        ("", near(term("app=db", "host")), "e1"),
        ("", near(term("app=db", "zone")), "e1 e2"),
        ("", away_from(term("app=db", "host")), "e2 w1 x1"),
        ("", away_from(term("app=db", "zone")), "w1 x1"),
        ("", away_from(term("app=none", "zone")), "e1 e2 w1 x1"),
        // One pod must match every term.
        ("", both("app=db", "tier=back"), "e1"),
        ("", both("app=db", "app=cache"), ""),
        // Only the first of a set that wants to be together may go anywhere.
        ("app=new", near(term("app=new", "zone")), "e1 e2 w1"),
        ("app=db", near(term("app=db", "zone")), "e1 e2"),
        ("", near(term("app=new", "zone")), ""),
    ];
    for (labels, rules, hosts) in cases {
        let mut site = site();
        site.add_pod(placed("e1", "default", "app=db tier=back"));
        site.add_pod(placed("e2", "default", "app=cache"));
        assert_eq!(open_to(&mut site, &pod(labels, rules.clone())), hosts, "{rules:?}");
    }
}

#[test]
fn a_term_selects_namespaces_by_name_or_by_label() {
    let cases = [
        (&["default"][..], None, ""),
        (&["red"], None, "e1"),
        (&[], Some("team=b"), "w1"),
        (&["red"], Some("team=b"), "e1 w1"),
        (&[], Some(""), "e1 w1 x1"),
    ];
    for (names, selector, hosts) in cases {
        let mut site = site();
        site.scheduler.set_namespace("blue".into(), labels("team=b"));
        for (host, namespace) in [("e1", "red"), ("w1", "blue"), ("x1", "green")] {
            site.add_pod(placed(host, namespace, "app=db"));
        }
        let term = term("app=db", "host");
        let namespace_selector = selector.map(|text| Selector::equal_to(&labels(text)));
        let pods =
            PodSet { namespaces: names.iter().map(|name| (*name).into()).collect(), namespace_selector, ..term.pods };
        assert_eq!(open_to(&mut site, &pod("", near(PodTerm { pods, ..term }))), hosts);
    }
}

#[test]
fn a_placed_pods_anti_affinity_tells_apart_jobs_that_were_alike_until_it_came() {
    let mut site = Site::new([zoned("a", "east", "cpu=2")], [queue("q")]);
    let blocker = site.add_others_pod("a", "cpu=2");
    let [noisy, quiet] = ["app=noisy", "app=quiet"].map(|labels| site.submit(pod(labels, PodRules::default())));
    site.cycle();
    let sensitive =
        site.add_pod(others_pod("a", ruled(task("q", ""), away_from(term("app=noisy", "zone"))).demand.shape));
    site.finish(blocker);
    assert_eq!((site.cycle(), &site.waits[&noisy]), (vec![quiet], &Wait::PodRule(PodRule::OthersAntiAffinity)));
    assert_eq!(
        site.explain(noisy).detail.causes[0].cause,
        "is ruled out for the pod by another pod's required anti-affinity"
    );
    site.finish(sensitive);
    assert_eq!(site.cycle(), [noisy]);
}

#[test]
fn a_job_starts_in_the_same_cycle_as_the_pod_that_it_waits_for() {
    let mut site = site();
    let client = site.submit(pod("", near(term("app=db", "host"))));
    site.cycle();
    assert_eq!(site.waits[&client], Wait::NoPodToJoin);
    let [database, later] = ["app=db", ""].map(|labels| site.submit(pod(labels, PodRules::default())));
    assert_eq!(site.cycle(), [database, client, later]);
    assert_eq!(site.running[&client], site.running[&database]);
}

#[test]
fn a_pod_that_leaves_a_full_host_frees_the_rest_of_its_zone() {
    let mut site = Site::new([zoned("full", "east", "cpu=0"), zoned("free", "east", "cpu=1")], [queue("q")]);
    let rival = site.add_pod(placed("full", "default", "app=db"));
    let job = site.submit(pod("", away_from(term("app=db", "zone"))));
    assert_eq!((site.cycle(), &site.waits[&job]), (vec![], &Wait::PodRule(PodRule::AntiAffinity)));
    site.finish(rival);
    assert_eq!(site.cycle(), [job]);
}

#[test]
fn a_host_without_the_topology_label_can_never_do() {
    for rules in [near(term("", "rack")), spreading(evenly(term("", "rack")))] {
        let never = Wait::NoHostFits { misfit: Misfit::NoDomain("rack".into()), worker: false };
        assert_eq!(site().try_to_start(pod("", rules)), Err(never));
    }
}

#[test]
fn spread_keeps_each_domain_within_its_skew_of_the_emptiest() {
    let by_zone = || evenly(term("app=s", "zone"));
    let cases = [
        (&[][..], "app=s", by_zone(), "e1 e2 w1"),
        (&["e1"], "app=s", by_zone(), "w1"),
        (&["e1"], "app=other", by_zone(), "e1 e2 w1"),
        (&["e1"], "app=s", Spread { max_skew: 2, ..by_zone() }, "e1 e2 w1"),
        (&["e1", "w1", "x1"], "app=s", by_zone(), "e1 e2 w1"),
        (&["e1", "w1"], "app=s", Spread { min_domains: 3, ..by_zone() }, ""),
        (&["e1", "w1"], "app=s", evenly(term("app=s", "host")), "e2 x1"),
    ];
    for (placed_on, labels, spread, hosts) in cases {
        let mut site = site();
        placed_on.iter().for_each(|host| _ = site.add_pod(placed(host, "default", "app=s")));
        site.add_pod(placed("w1", "elsewhere", "app=s"));
        site.add_pod(Occupant { activity: Activity::Leaving, ..placed("w1", "default", "app=s") });
        assert_eq!(open_to(&mut site, &pod(labels, spreading(spread.clone()))), hosts, "{placed_on:?} {spread:?}");
    }
}

#[test]
fn a_domain_that_the_pod_cannot_use_counts_unless_a_policy_leaves_it_out() {
    enum Barrier {
        Selector,
        Queue,
        Taint,
    }
    let cases = [
        (Barrier::Selector, true, false, 4),
        (Barrier::Selector, false, true, 1),
        (Barrier::Queue, true, false, 4),
        (Barrier::Queue, false, true, 1),
        (Barrier::Taint, true, false, 1),
        (Barrier::Taint, false, true, 4),
    ];
    for (barrier, honors_node_affinity, honors_taints, started) in cases {
        let spread = Spread { honors_node_affinity, honors_taints, ..evenly(term("app=s", "zone")) };
        let (mut site, mut constraints) =
            (site(), Constraints { pod_rules: spreading(spread), ..Constraints::default() });
        match barrier {
            Barrier::Selector => {
                let terms = vec![HostTerm { labels: Selector::equal_to(&labels("zone=east")), ..HostTerm::default() }];
                constraints.required.push(HostRule { source: RuleSource::NodeSelector, terms });
            }
            Barrier::Queue => {
                site.scheduler.set_group(group("east", "e*", &[]));
                site.scheduler.set_queue(Queue { host_groups: vec![("east".into(), 0)], ..queue("q") });
            }
            Barrier::Taint => {
                let taints = vec![Taint { key: "k".into(), value: String::new(), effect: Effect::NoSchedule }];
                site.set_host(Host { taints, ..zoned("w1", "west", "cpu=8") });
            }
        }
        site.submit(array(constrained(pod("app=s", PodRules::default()), constraints), 4));
        assert_eq!(site.cycle().len(), started);
    }
}
