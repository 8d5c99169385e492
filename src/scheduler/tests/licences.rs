use super::site::*;
use crate::model::{
    policy::{Licence, Policy},
    queue::Queue,
    task::{Activity, Occupant, Request, Span},
    tenure::Eviction::*,
    wait::Wait,
};

fn policy(tokens: i64, used_outside: i64, parts: &str) -> Policy {
    Policy {
        licences: [("sim".into(), Licence { tokens, used_outside, shares: shares(parts) })].into(),
        ..Policy::default()
    }
}

fn site(size: &str, policy: Policy) -> Site {
    let mut site = Site::new([host("a", size)], [queue("q"), Queue { priority: -1, ..queue("low") }]);
    site.scheduler.set_policy(policy);
    site
}

fn job(project: &str) -> Request {
    for_project(project, licensed(task("q", "cpu=1"), "sim=1"))
}

#[test]
fn a_job_starts_only_with_tokens_that_exist_and_are_not_in_use_outside() {
    let cases = [
        ("sim=3", Ok("a".into())),
        ("sim=4", Err(Wait::LicenceTaken("sim".into()))),
        ("sim=6", Err(Wait::BeyondLicence { licence: "sim".into(), asked: 6, tokens: 5 })),
        ("cad=1", Err(Wait::NoSuchLicence("cad".into()))),
    ];
    for (tokens, outcome) in cases {
        assert_eq!(site("cpu=8", policy(5, 2, "")).try_to_start(licensed(task("q", "cpu=1"), tokens)), outcome);
    }
}

#[test]
fn a_gang_holds_its_tokens_once_and_hands_them_on_when_its_last_pod_ends() {
    let mut site = site("cpu=8", policy(1, 0, ""));
    let pods = ranks(site.run(gang(job("p"), 3, Span::Any), Ends).run, 3);
    let next = site.submit(job("p"));
    for (pod, started) in pods.into_iter().zip([vec![], vec![], vec![next]]) {
        site.finish(pod);
        assert_eq!(site.cycle(), started);
    }
}

#[test]
fn tokens_that_come_back_from_outside_are_used_at_once() {
    let mut site = site("cpu=8", policy(2, 9, ""));
    let waiting = site.submit(job("p"));
    assert_eq!(site.cycle(), []);
    let overrun = &site.explain(waiting).detail.limits[0];
    assert_eq!([&overrun.limit, &overrun.asked, &overrun.max], ["tokens not in use outside", "1", "0"]);
    site.scheduler.set_policy(policy(2, 1, ""));
    assert_eq!(site.cycle(), [waiting]);
}

#[test]
fn projects_divide_tokens_by_their_shares_and_may_use_what_others_leave() {
    for (parts, wanted, held) in [("x=3 y=1", 9, [6, 2]), ("y=3", 9, [2, 6]), ("x=1 y=1", 1, [7, 1]), ("", 9, [8, 0])] {
        let mut site = site("cpu=64", policy(8, 0, parts));
        let [first, _] = [("x", 9), ("y", wanted)].map(|(project, jobs)| site.submit(array(job(project), jobs)));
        site.cycle();
        let tokens = site.explain(first).detail.tokens;
        let of =
            |project| tokens.iter().find(|report| report.project.as_str() == project).map_or(0, |report| report.held);
        assert_eq!(["x", "y"].map(of), held, "{parts}");
    }
}

#[test]
fn a_project_yields_only_for_as_long_as_another_is_owed_tokens() {
    let mut site = site("cpu=4", policy(4, 0, "x=1 y=1"));
    site.run(array(job("x"), 2), Ends);
    let [x, y, _] = [job("x"), job("y"), task("low", "cpu=1")].map(|request| site.submit(request));
    assert_eq!(site.cycle(), [y, x]);
}

#[test]
fn tokens_are_not_counted_on_while_any_pod_of_their_job_stays() {
    let mut site = site("cpu=3", policy(1, 0, ""));
    site.scheduler.set_queue(Queue { preempts: Some(names("low")), ..queue("q") });
    let lead = site.run(gang(job("p"), 2, Span::Any), Ends);
    site.run(task("low", "cpu=1"), Requeues);
    site.scheduler.occupy(lead, Occupant { activity: Activity::Leaving, ..site.pod(lead, Ends) });
    site.submit(licensed(task("q", "cpu=2"), "sim=1"));
    assert_eq!((site.cycle(), site.victims()), (vec![], vec![]));
}
