use super::site::*;
use crate::model::{queue::Queue, reason::Reason, resources::Resource, wait::Wait};

fn site(max_capacity: &str) -> Site {
    Site::new(
        [host("a", "cpu=64 memory=64Gi a.io/gpu=8")],
        [Queue { max_capacity: stated(max_capacity), ..queue("q") }],
    )
}

#[test]
fn a_queue_fills_up_to_its_capacity_exactly_in_any_resource() {
    for (capacity, size, count) in [
        ("memory=10Gi", "memory=2Gi", 5),
        ("a.io/gpu=3", "cpu=1 a.io/gpu=1", 3),
        ("pods=2", "cpu=1", 2),
        ("a.io/gpu=0", "cpu=8", 8),
    ] {
        let mut site = site(capacity);
        (0..20).for_each(|_| _ = site.submit(task("q", size)));
        assert_eq!(site.cycle().len(), count, "{capacity}");
    }
}

#[test]
fn a_job_larger_than_its_queue_is_told_so_and_blocks_nothing() {
    let mut site = site("cpu=3");
    let [large, fitting] = ["cpu=4", "cpu=3"].map(|size| site.submit(task("q", size)));
    assert_eq!(site.cycle(), [fitting]);
    assert_eq!(
        site.waits[&large],
        Wait::BeyondCapacity { queue: "q".into(), resource: Resource::Cpu, asked: 4000, max: 3000 }
    );
}

#[test]
fn the_explanation_gives_the_limit_and_its_figures() {
    let mut site = site("memory=10Gi");
    let [_, waiting] = ["memory=6Gi", "memory=5Gi"].map(|size| site.submit(task("q", size)));
    site.cycle();
    let explanation = site.explain(waiting);
    let limit = &explanation.detail.limits[0];
    assert_eq!(explanation.reason, Reason::QueueLimit);
    assert_eq!([&limit.limit, &limit.used, &limit.asked, &limit.max], ["maxCapacity of queue q", "6Gi", "5Gi", "10Gi"]);
}

#[test]
fn running_pods_stay_charged_while_their_queue_is_replaced() {
    let mut site = site("cpu=2");
    site.try_to_start(task("q", "cpu=2")).unwrap();
    site.scheduler.remove_queue(&"q".into());
    site.scheduler.set_queue(Queue { max_capacity: stated("cpu=2"), ..queue("q") });
    assert_eq!(site.try_to_start(task("q", "cpu=1")).unwrap_err().reason(), Reason::QueueLimit);
}
