use super::site::*;
use crate::model::{
    queue::Queue,
    reason::Reason,
    resources::Resource,
    wait::{Misfit, Wait},
};

fn capped(name: &str, max_capacity: &str, max_am_percent: u8) -> Queue {
    Queue { max_capacity: stated(max_capacity), max_am_percent, ..queue(name) }
}

#[test]
fn the_cap_charges_real_sizes_in_every_resource() {
    let cases = [
        ("cpu=64 memory=64Gi", "memory=1000Mi", 20, "memory=5Mi", 40),
        ("cpu=8 memory=256Gi", "", 25, "cpu=1 memory=1Gi", 2),
        ("cpu=8 memory=256Gi", "cpu=800", 25, "cpu=1", 2),
        ("cpu=64 a.io/gpu=8", "", 25, "cpu=1 a.io/gpu=1", 2),
        ("cpu=64 memory=64Gi", "memory=10Gi", 10, "memory=2Gi", 1),
        ("cpu=64", "", 0, "cpu=1", 1),
    ];
    for (size, max_capacity, percent, master_size, running) in cases {
        let mut site = Site::new([host("a", size)], [capped("q", max_capacity, percent)]);
        let masters: Vec<_> = (0..200).map(|_| site.submit(master("q", master_size, None))).collect();
        assert_eq!(site.cycle(), masters[..running], "{size}; {max_capacity}; {percent}%; {master_size}");
        assert_eq!(site.reason(masters[running]), Some(Reason::AMLimit));
    }
}

#[test]
fn other_schedulers_pods_shrink_the_cap_and_evict_nothing() {
    let mut site = Site::new([host("a", "cpu=20")], [capped("q", "", 20)]);
    let theirs = site.add_others_pod("a", "cpu=10");
    (0..9).for_each(|_| _ = site.submit(master("q", "cpu=1", None)));
    assert_eq!(site.cycle().len(), 2);
    site.finish(theirs);
    assert_eq!(site.cycle().len(), 2);
    site.add_others_pod("a", "cpu=10");
    assert_eq!((site.cycle().len(), site.scheduler.queue_usage(&"q".into()).masters), (0, 4));
}

#[test]
fn generous_queues_together_stop_at_the_clusters_cap() {
    let mut site = Site::new([host("a", "cpu=10")], [capped("q", "", 40), capped("r", "", 40)]);
    let masters: Vec<_> =
        ["q", "r"].repeat(4).into_iter().map(|queue| site.submit(master(queue, "cpu=1", None))).collect();
    assert_eq!(site.cycle().len(), 5);
    assert_eq!(site.waits[&masters[5]], Wait::ClusterMastersCapped(Resource::Cpu));
}

#[test]
fn masters_are_packed_and_other_tasks_spread() {
    let mut site = Site::new([host("a", "cpu=8"), host("b", "cpu=8")], [capped("q", "", 50)]);
    assert_eq!([(); 3].map(|()| site.try_to_start(master("q", "cpu=1", None)).unwrap()), ["a", "a", "a"]);
    assert_eq!([(); 3].map(|()| site.try_to_start(task("q", "cpu=2")).unwrap()), ["b", "b", "a"]);
}

#[test]
fn a_master_starts_only_where_its_worker_would_still_fit() {
    let mut site =
        Site::new([host("a", "cpu=4"), host("b", "cpu=1")], [capped("q", "", 100), capped("small", "cpu=2", 100)]);
    let too_large = Wait::NoHostFits { misfit: Misfit::TooSmall(Resource::Cpu), worker: true };
    assert_eq!(site.try_to_start(master("q", "cpu=1", Some("cpu=5"))), Err(too_large));
    assert_eq!(site.try_to_start(master("small", "cpu=1", Some("cpu=2"))).unwrap_err().reason(), Reason::QueueLimit);
    assert_eq!(site.try_to_start(master("q", "cpu=1", Some("cpu=4"))).unwrap(), "b");
    assert_eq!(
        site.try_to_start(master("q", "cpu=1", Some("cpu=4"))),
        Err(Wait::NoRoomForWorker(shape("cpu=4").requests.clone()))
    );
}

#[test]
fn twenty_applications_on_twelve_cpus_all_finish() {
    let mut site = Site::new([host("a", "cpu=4"), host("b", "cpu=4"), host("c", "cpu=4")], [capped("q", "", 25)]);
    (0..20).for_each(|_| _ = site.submit(master("q", "cpu=1", None)));
    let mut finished = 0;
    while finished < 20 {
        let masters = site.cycle();
        assert_eq!(masters.len(), 3.min(20 - finished));
        let workers: Vec<_> = masters.iter().map(|_| site.submit(task("q", "cpu=2"))).collect();
        assert_eq!(site.cycle(), workers);
        finished += masters.len();
        masters.into_iter().chain(workers).for_each(|task| site.finish(task));
    }
}

#[test]
fn each_users_masters_have_a_cap_of_their_own() {
    let mut site = Site::new([host("a", "cpu=20")], [Queue { max_user_am_percent: Some(10), ..capped("q", "", 50) }]);
    let [anns, _] = ["ann", "bob"].map(|user| site.submit(array(by(user, master("q", "cpu=1", None)), 9)));
    assert_eq!(site.cycle().len(), 4);
    assert_eq!(
        site.waits[&anns],
        Wait::UserMastersCapped { queue: "q".into(), user: "ann".into(), resource: Resource::Cpu }
    );
    assert_eq!(site.explain(anns).detail.limits[0].limit, "AM cap of ann in queue q (10%)");
}
