use std::time::Duration;

use super::site::*;
use crate::model::{
    fair_share::FairShare,
    priority::{AbsolutePriority, Factor, Factor::*, Term},
    queue::Queue,
    task::Request,
    tenure::Eviction::*,
};

fn weighing(weights: &[(Factor, f64)], queue: Queue) -> Queue {
    let term = |&(factor, weight)| (factor, Term { weight, limit: None, grace: Duration::ZERO });
    Queue { absolute_priority: Some(AbsolutePriority(weights.iter().map(term).collect())), ..queue }
}

#[test]
fn the_score_is_the_weighted_sum_of_its_factors() {
    let cases: [(&[_], _); 4] = [
        (&[(JobPriority, 1.0), (QueuePriority, 10.0)], 350.0),
        (&[(Cpus, 1.0), (Gibibytes, -10.0), (Gpus, 100.0)], 282.0),
        (&[(HoursWaited, 4.0)], 2.0),
        (&[(FairShare, 30.0)], 10.0),
    ];
    for (weights, score) in cases {
        let queue = Queue { priority: 30, fair_share: Some(FairShare::default()), ..queue("q") };
        let mut site = Site::new([], [weighing(weights, queue)]);
        let job = site.submit(task("q", "cpu=2 memory=2Gi a.io/gpu=3"));
        site.pass(1800);
        site.cycle();
        assert_eq!(site.explain(job).detail.score, Some(score));
    }
}

#[test]
fn a_job_that_has_waited_long_enough_overtakes_a_higher_priority() {
    for (hours, winner) in [(3, 1), (5, 0)] {
        let mut site =
            Site::new([host("a", "cpu=1")], [weighing(&[(JobPriority, 1.0), (HoursWaited, 10.0)], queue("q"))]);
        let running = site.run(task("q", "cpu=1"), Ends);
        let old = site.submit(Request { priority: 10, ..task("q", "cpu=1") });
        site.pass(hours * 3600);
        let jobs = [old, site.submit(task("q", "cpu=1"))];
        site.finish(running);
        assert_eq!(site.cycle(), [jobs[winner]]);
    }
}

#[test]
fn a_job_that_overtakes_by_waiting_starts_though_nothing_else_happens() {
    let ageing = Term { weight: 100.0, limit: Some(100.0), grace: Duration::ZERO };
    let formula = AbsolutePriority(vec![(JobPriority, Term { weight: 1.0, ..ageing }), (HoursWaited, ageing)]);
    let mut site = Site::new([host("a", "cpu=2")], [Queue { absolute_priority: Some(formula), ..queue("q") }]);
    site.run(task("q", "cpu=1"), Ends);
    site.submit(Request { priority: 10, ..task("q", "cpu=2") });
    site.pass(3600);
    let small = site.submit(Request { priority: 20, ..task("q", "cpu=1") });
    assert_eq!(site.cycle(), []);
    site.pass(3600);
    assert_eq!(site.cycle(), [small]);
}

#[test]
fn a_parents_formula_orders_the_jobs_of_its_children_at_the_parents_priority() {
    let child = |name, priority| Queue { priority, parent: Some("top".into()), ..queue(name) };
    let top = weighing(&[(JobPriority, 1.0), (QueuePriority, 1.0)], queue("top"));
    let mut site =
        Site::new([host("a", "cpu=4")], [top, child("x", 30), child("y", 10), Queue { priority: 5, ..queue("z") }]);
    let jobs = [("x", 50), ("y", 60), ("y", 80), ("z", 1)];
    let jobs = jobs.map(|(queue, priority)| site.submit(Request { priority, ..task(queue, "cpu=1") }));
    assert_eq!(site.cycle(), [3, 2, 0, 1].map(|at| jobs[at]));
}
