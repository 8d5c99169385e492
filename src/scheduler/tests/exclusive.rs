use super::site::*;
use crate::model::{
    host::HostState,
    task::{Part, Request, RequestId, Span, TaskId},
    wait::Wait,
};

#[test]
fn an_exclusive_job_waits_for_a_host_without_jobs_and_then_closes_it() {
    let mut site = Site::new([host("a", "cpu=8")], [queue("q")]);
    site.add_others_pod("a", "cpu=1");
    let [sharing, solitary] = [task("q", "cpu=1"), exclusive(task("q", "cpu=1"))].map(|request| site.submit(request));
    assert_eq!((site.cycle(), &site.waits[&solitary]), (vec![sharing], &Wait::HostsShared));
    assert_eq!(site.explain(solitary).detail.causes[0].cause, "has other jobs, and this one is exclusive");
    site.finish(sharing);
    assert_eq!(site.cycle(), [solitary]);

    let shut_out = site.submit(task("q", "cpu=1"));
    assert_eq!((site.cycle(), site.scheduler.host_reports()[0].state), (vec![], HostState::ClosedExcl));
    assert_eq!(site.explain(shut_out).detail.causes[0].cause, "is closed_excl: it has an exclusive job");
    site.finish(solitary);
    assert_eq!((site.cycle(), site.scheduler.host_reports()[0].state), (vec![shut_out], HostState::Ok));
}

#[test]
fn a_runs_tasks_share_a_host_and_an_arrays_elements_do_not() {
    for (request, hosts) in [(gang(task("q", "cpu=1"), 3, Span::Any), "a a a"), (array(task("q", "cpu=1"), 3), "a b")] {
        let mut site = Site::new([host("a", "cpu=8"), host("b", "cpu=8")], [queue("q")]);
        assert_eq!(site.try_to_start(exclusive(request)).unwrap(), hosts);
    }
}

#[test]
fn a_task_that_comes_later_may_join_its_own_run_and_no_other() {
    let mut site = Site::new([host("a", "cpu=8")], [queue("q")]);
    let first = site.submit(exclusive(task("q", "cpu=1")));
    site.cycle();
    let [stranger, mate] = [task_id(9).run, first.run].map(|run| TaskId { run, part: Part::Rank(1) });
    for id in [stranger, mate] {
        site.scheduler.submit(RequestId::Task(id), Request { tasks: vec![id], ..exclusive(worker("q", "cpu=1")) });
    }
    assert_eq!(site.cycle(), [mate]);
}
