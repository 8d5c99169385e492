use super::site::*;
use crate::model::{queue::Queue, reason::Reason, task::Request};

#[test]
fn one_slot_goes_by_queue_priority_then_job_priority_then_arrival() {
    let queues = [("low", 10), ("high", 70), ("peer", 70)].map(|(name, priority)| Queue { priority, ..queue(name) });
    let mut site = Site::new([host("a", "cpu=1 memory=8Gi")], queues);
    let jobs = [("low", 99), ("high", 50), ("peer", 50), ("high", 60), ("low", 1), ("high", 50), ("low", 99)];
    // Each has a size of its own, so that the order has to hold across buckets.
    let submit =
        |(n, (queue, priority))| site.submit(Request { priority, ..task(queue, &format!("cpu=1 memory={n}Mi")) });
    let tasks: Vec<_> = jobs.into_iter().enumerate().map(submit).collect();

    for next in [3, 1, 2, 5, 0, 6, 4] {
        assert_eq!(site.cycle(), [tasks[next]]);
        site.finish(tasks[next]);
    }
}

#[test]
fn with_no_reservations_a_job_that_cannot_start_does_not_block_one_that_can() {
    let mut site = Site::new([host("a", "cpu=4")], [Queue { reservations: 0, ..queue("q") }]);
    let [first, large, small] = ["cpu=2", "cpu=4", "cpu=1"].map(|size| site.submit(task("q", size)));
    assert_eq!(site.cycle(), [first, small]);
    assert_eq!(site.reason(large), Some(Reason::HostsFull));
}

#[test]
fn jobs_wait_for_their_queue_to_exist_and_be_active() {
    let mut site = Site::new([host("a", "cpu=4")], []);
    let job = site.submit(task("q", "cpu=1"));
    site.cycle();
    assert_eq!(site.reason(job), Some(Reason::QueueNotFound));
    site.scheduler.set_queue(Queue { active: false, ..queue("q") });
    site.cycle();
    assert_eq!(site.reason(job), Some(Reason::QueueInactive));
    site.scheduler.set_queue(queue("q"));
    assert_eq!(site.cycle(), [job]);
}

#[test]
fn a_reason_is_given_once_and_not_again_when_a_useless_host_joins() {
    let mut site = Site::new([host("a", "cpu=4")], [queue("q")]);
    site.add_others_pod("a", "cpu=4");
    for size in ["cpu=2", "cpu=64"].repeat(4000) {
        site.submit(task("q", size));
    }
    site.cycle();
    site.set_host(host("tiny", "cpu=1"));
    site.cycle();
    assert_eq!(site.reasons_given, 8000);
}

#[test]
fn an_urgent_request_goes_before_any_queue() {
    let mut site = Site::new([host("a", "cpu=1")], [queue("low"), Queue { priority: 99, ..queue("high") }]);
    site.submit(task("high", "cpu=1"));
    let urgent = site.submit(Request { urgent: true, priority: 1, ..task("low", "cpu=1") });
    assert_eq!(site.cycle(), [urgent]);
}

#[test]
fn a_request_is_told_its_reason_again_only_after_it_was_changed_or_withdrawn() {
    let mut site = Site::new([host("a", "cpu=1")], [queue("q")]);
    site.submit(task("q", "cpu=2"));
    let (id, request) = (request_id(task_id(9)), Request { tasks: vec![task_id(9)], ..task("q", "cpu=2") });
    for (withdrawn, priority, reasons_given) in [(false, 1, 2), (false, 1, 2), (true, 1, 3), (false, 2, 4)] {
        if withdrawn {
            site.scheduler.withdraw(id);
        }
        site.scheduler.submit(id, Request { priority, ..request.clone() });
        site.cycle();
        assert_eq!(site.reasons_given, reasons_given);
    }
}
