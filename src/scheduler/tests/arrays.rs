use super::site::*;
use crate::model::{
    elements::Element,
    reason::Reason,
    task::{Request, Span, TaskId},
};

fn elements(tasks: &[TaskId]) -> Vec<u32> {
    tasks.iter().map(|task| task.run.element.0).collect()
}

#[test]
fn an_array_takes_all_the_room_in_one_cycle_and_keeps_its_place_in_line() {
    let mut site = Site::new([host("a", "cpu=3")], [queue("q")]);
    let first = site.submit(Request { then: [2, 5, 6].map(Element).into_iter().collect(), ..task("q", "cpu=1") });
    let later = site.submit(task("q", "cpu=1"));
    let started = site.cycle();
    assert_eq!((elements(&started), site.reason(first)), (vec![0, 2, 5], Some(Reason::HostsFull)));
    site.finish(started[0]);
    assert_eq!(elements(&site.cycle()), [6]);
    assert_eq!(site.scheduler.explain(request_id(first)), None);
    site.finish(started[1]);
    assert_eq!(site.cycle(), [later]);
}

#[test]
fn a_huge_array_is_told_one_reason_after_each_placement() {
    let mut site = Site::new([host("a", "cpu=2")], [queue("q")]);
    let first = site.submit(array(task("q", "cpu=1"), 100_000));
    assert_eq!((site.cycle().len(), site.reasons_given), (2, 1));
    site.finish(first);
    assert_eq!((elements(&site.cycle()), site.reasons_given), (vec![2], 2));
}

#[test]
fn each_element_of_an_array_of_gangs_starts_whole() {
    let mut site = Site::new([host("a", "cpu=5")], [queue("q")]);
    site.submit(array(gang(task("q", "cpu=1"), 2, Span::Any), 9));
    assert_eq!(elements(&site.cycle()), [0, 0, 1, 1]);
}
