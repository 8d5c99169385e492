use super::site::*;
use crate::{
    model::{queue::Queue, resources::Resource, tenure::Eviction::*, wait::Wait},
    scheduler::Ground,
};

fn guaranteed(name: &str, capacity: &str) -> Queue {
    Queue { capacity: stated(capacity), ..queue(name) }
}

fn under(parent: &str, queue: Queue) -> Queue {
    Queue { parent: Some(parent.into()), ..queue }
}

#[test]
fn max_capacity_holds_at_every_level() {
    let capped = |name, max| Queue { max_capacity: stated(max), reservations: 0, ..queue(name) };
    let tree = [
        capped("top", "cpu=5"),
        under("top", queue("mid")),
        under("mid", capped("x", "cpu=3")),
        under("top", queue("y")),
    ];
    let mut site = Site::new([host("a", "cpu=64")], tree);
    let [x, y] = ["x", "y"].map(|queue| site.submit(array(task(queue, "cpu=1"), 9)));
    assert_eq!(site.cycle().len(), 5);
    for (task, full) in [(x, "x"), (y, "top")] {
        assert_eq!(site.waits[&task], Wait::QueueFull { queue: full.into(), resource: Resource::Cpu });
    }
    let limits = site.explain(x).detail.limits.into_iter().map(|overrun| overrun.limit);
    assert_eq!(Vec::from_iter(limits), ["maxCapacity of queue x", "maxCapacity of queue top"]);
    assert_eq!(site.scheduler.queue_usage(&"mid".into()).used.cpu, 3000);
}

#[test]
fn a_queue_with_a_missing_or_looping_parent_starts_nothing() {
    for (parent, missing) in [("gone", Some("gone")), ("q", None), ("child", None)] {
        let mut site = Site::new([host("a", "cpu=1")], [under(parent, queue("q")), under("q", queue("child"))]);
        let broken = Wait::BrokenTree { queue: "q".into(), missing: missing.map(Into::into) };
        assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(broken));
    }
}

#[test]
fn guaranteed_work_goes_before_a_higher_priority_as_far_as_the_guarantee_reaches() {
    let mut site =
        Site::new([host("a", "cpu=5")], [guaranteed("owner", "cpu=2"), Queue { priority: 9, ..queue("high") }]);
    let [high, owner] = ["high", "owner"].map(|queue| site.submit(array(task(queue, "cpu=1"), 9)).run.job);
    assert_eq!(Vec::from_iter(site.cycle().iter().map(|task| task.run.job)), [owner, owner, high, high, high]);
}

#[test]
fn a_reservation_loses_its_turn_as_soon_as_backfill_uses_up_its_guarantee() {
    for (backfill_queue, starts) in [("owner", true), ("child", true), ("other", false)] {
        let high = Queue { priority: 9, ..queue("high") };
        let queues = [guaranteed("owner", "cpu=4"), under("owner", queue("child")), guaranteed("other", "cpu=4"), high];
        let mut site = Site::new([host("a", "cpu=4")], queues);
        site.try_to_start(lasting(task("high", "cpu=2"), 100)).unwrap();
        site.submit(task("owner", "cpu=4"));
        let backfill = site.submit(lasting(task(backfill_queue, "cpu=1"), 10));
        let high = site.submit(task("high", "cpu=1"));
        let started = site.cycle();
        assert_eq!([backfill, high].map(|task| started.contains(&task)), [true, starts], "{backfill_queue}");
    }
}

#[test]
fn lent_room_is_reclaimed_up_to_the_owners_capacity_and_down_to_the_borrowers() {
    for (owners, borrowers, evicted) in [("cpu=3", "", 3), ("cpu=8", "cpu=6", 2), ("cpu=8", "cpu=8", 0), ("", "", 0)] {
        let borrower = Queue { priority: 9, ..guaranteed("borrower", borrowers) };
        let mut site = Site::new([host("a", "cpu=8")], [guaranteed("owner", owners), borrower]);
        site.run(array(task("borrower", "cpu=1"), 8), Requeues);
        site.submit(array(task("owner", "cpu=1"), 8));
        site.cycle();
        let grounds = site.victims().into_iter().map(|(_, ground)| ground);
        assert_eq!(Vec::from_iter(grounds), vec![Ground::Reclaim; evicted], "{owners}; {borrowers}");
    }
}

#[test]
fn a_parents_capacity_serves_its_children_against_others_and_not_against_each_other() {
    for (running_in, evicted) in [("outsider", 1), ("sibling", 0)] {
        let queues = [
            guaranteed("top", "cpu=4"),
            under("top", queue("child")),
            under("top", queue("sibling")),
            queue("outsider"),
        ];
        let mut site = Site::new([host("a", "cpu=2")], queues);
        site.run(task(running_in, "cpu=2"), Requeues);
        site.submit(task("child", "cpu=1"));
        assert_eq!((site.cycle(), site.victims().len()), (vec![], evicted));
    }
}

#[test]
fn no_victim_is_taken_that_could_reclaim_its_room_at_once() {
    for (size, evicted) in [("cpu=5", 1), ("cpu=6", 0)] {
        let high = Queue { priority: 9, preempts: Some(names("all")), ..queue("high") };
        let mut site = Site::new([host("a", "cpu=6")], [guaranteed("owner", "cpu=4"), high]);
        site.run(task("owner", "cpu=5"), Requeues);
        site.pass(1);
        site.run(task("owner", "cpu=1"), Requeues);
        site.submit(task("high", size));
        assert_eq!((site.cycle(), site.victims().len()), (vec![], evicted), "{size}");
    }
}
