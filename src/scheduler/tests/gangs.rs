use super::site::*;
use crate::model::{
    affinity::PodRule,
    constraints::{Constraints, HostPort, Protocol},
    load::LoadIndex::Ut,
    queue::Queue,
    resources::Resource,
    task::{
        Request,
        Span::{self, Any, OneHost, PerHost},
    },
    wait::{Misfit, Wait},
};

fn site(cpus: &[u32]) -> Site {
    let hosts = ["a", "b", "c", "d"].into_iter().zip(["east", "east", "west", "west"]).zip(cpus);
    Site::new(hosts.map(|((name, zone), cpus)| zoned(name, zone, &format!("cpu={cpus}"))), [queue("q")])
}

fn plain(size: u32, span: Span) -> Request {
    gang(task("q", "cpu=1"), size, span)
}

#[test]
fn a_gang_lies_on_hosts_as_asked_or_could_never_start() {
    let cases = [
        (3, Any, Some("b b b")),
        (6, Any, Some("b b b b c c")),
        (8, Any, Some("b b b b c c c a")),
        (9, Any, None),
        (4, OneHost, Some("b b b b")),
        (5, OneHost, None),
        (5, PerHost(2), Some("b b c c a")),
        (6, PerHost(2), None),
        (3, PerHost(1), Some("b c a")),
        (2, PerHost(9), Some("b b")),
    ];
    for (size, span, hosts) in cases {
        let expected = hosts.map(String::from).ok_or(Wait::GangTooLarge { size, span });
        assert_eq!(site(&[1, 4, 3]).try_to_start(plain(size, span)), expected);
    }
}

#[test]
fn a_waiting_gang_holds_no_room_and_starts_when_the_last_of_it_is_free() {
    let mut site = site(&[2, 2]);
    let others = ["a", "b"].map(|host| site.add_others_pod(host, "cpu=1"));
    let [waiting, single] = [plain(4, Any), task("q", "cpu=1")].map(|request| site.submit(request));
    assert_eq!(site.cycle(), [single]);
    assert_eq!(site.waits[&waiting].to_string(), "the open hosts have too little room for its 4 tasks at once");
    assert!(
        site.explain(waiting)
            .detail
            .causes
            .iter()
            .any(|cause| cause.hosts[0].figure.as_deref() == Some("for 1 of its tasks"))
    );
    for (ended, started) in [(single, 0), (others[0], 0), (others[1], 4)] {
        site.finish(ended);
        assert_eq!(site.cycle().len(), started);
    }
}

#[test]
fn a_queues_capacity_counts_the_whole_gang() {
    let mut site = site(&[64]);
    site.scheduler.set_queue(Queue { max_capacity: stated("cpu=5"), ..queue("q") });
    let (queue, resource) = (queue("q").name, Resource::Cpu);
    let beyond = Wait::BeyondCapacity { queue: queue.clone(), resource: resource.clone(), asked: 6000, max: 5000 };
    let waits = [6, 3, 3, 2].map(|size| site.try_to_start(plain(size, Any)).err());
    assert_eq!(waits, [Some(beyond), None, Some(Wait::QueueFull { queue, resource }), None]);
}

#[test]
fn pods_that_differ_each_get_a_host_that_suits_them() {
    let only_on = |host: &str| constrained(task("q", "cpu=1"), Constraints::default().only_on([host.into()].into()));
    let too_small = Wait::NoHostFits { misfit: Misfit::TooSmall(Resource::Cpu), worker: false };
    let cases = [
        (task("q", "cpu=2"), Any, Ok("b b a")),
        (only_on("a"), Any, Ok("a b a")),
        (only_on("a"), PerHost(2), Ok("b b a")),
        (only_on("b"), PerHost(2), Ok("a a b")),
        (task("q", "cpu=3"), Any, Err(too_small)),
    ];
    for (last, span, expected) in cases {
        let mut request = plain(2, span);
        request.demand.mates.push((last.demand.shape, 1));
        assert_eq!(site(&[2, 2]).try_to_start(request), expected.map(String::from));
    }
}

#[test]
fn load_is_the_reason_only_if_the_gang_would_fit_without_it() {
    for (size, wait) in [(4, Wait::HostsBusy(Ut)), (5, Wait::NoRoomForGang { size: 5, span: Any })] {
        let mut site = site(&[2, 2, 2]);
        site.add_others_pod("c", "cpu=2");
        site.scheduler.set_group(group("some", "b", &[(Ut, 0.5)]));
        site.sample("b", &[(Ut, 0.9)]);
        assert_eq!(site.try_to_start(plain(size, Any)), Err(wait));
    }
}

#[test]
fn tasks_that_listen_on_one_host_port_take_a_host_each() {
    let ports = vec![HostPort { number: 80, protocol: Protocol::Tcp, address: None }];
    let listening = || constrained(task("q", "cpu=1"), Constraints { ports: ports.clone(), ..Constraints::default() });
    let mut site = site(&[8, 8]);
    let outcomes = [3, 2, 2].map(|size| site.try_to_start(gang(listening(), size, Any)));
    assert_eq!(outcomes, [Err(Wait::GangTooLarge { size: 3, span: Any }), Ok("a b".into()), Err(Wait::PortsTaken)]);
}

#[test]
fn pod_rules_hold_among_a_gangs_own_tasks() {
    let cases = [
        (away_from(term("app=mpi", "host")), 3, Any, Ok("a c d")),
        (away_from(term("app=mpi", "zone")), 2, Any, Ok("a c")),
        (away_from(term("app=mpi", "zone")), 3, Any, Err(Wait::GangTooLarge { size: 3, span: Any })),
        // The largest host is in the zone that is too small.
        (near(term("app=mpi", "zone")), 6, Any, Ok("c c c d d d")),
        (near(term("app=mpi", "zone")), 4, PerHost(2), Ok("c c d d")),
        (near(term("app=mpi", "zone")), 7, Any, Err(Wait::PodRule(PodRule::Affinity))),
        (spreading(evenly(term("app=mpi", "zone"))), 6, Any, Ok("a c c b a c")),
        (spreading(evenly(term("app=mpi", "host"))), 8, Any, Err(Wait::PodRule(PodRule::Spread))),
    ];
    for (rules, size, span, expected) in cases {
        let member = ruled(labelled(task("q", "cpu=1"), "default", "app=mpi"), rules);
        assert_eq!(site(&[4, 1, 3, 3]).try_to_start(gang(member, size, span)), expected.map(String::from));
    }
}

#[test]
fn a_pod_may_need_to_be_near_one_that_comes_later_in_its_gang() {
    let mut request = ruled(task("q", "cpu=2"), near(term("role=leader", "host")));
    request.demand.mates.push((labelled(task("q", "cpu=1"), "default", "role=leader").demand.shape, 1));
    assert_eq!(site(&[2, 3]).try_to_start(request).unwrap(), "b b");
}

#[test]
fn a_small_gang_fits_even_where_seating_the_largest_first_does_not() {
    let mut request = gang(task("q", "cpu=3"), 2, Any);
    request.demand.mates.push((shape("cpu=2"), 4));
    assert_eq!(site(&[7, 7]).try_to_start(request).unwrap(), "a b a a b b");
}

#[test]
fn a_large_gang_that_wants_one_zone_finds_the_one_that_can_hold_it() {
    let member = ruled(labelled(task("q", "cpu=1"), "default", "app=mpi"), near(term("app=mpi", "zone")));
    let hosts = site(&[40, 10, 30, 30]).try_to_start(gang(member, 60, Any)).unwrap();
    assert_eq!(["c", "d"].map(|host| hosts.matches(host).count()), [30, 30]);
}
