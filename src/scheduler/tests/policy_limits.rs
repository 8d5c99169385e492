use super::site::*;
use crate::{
    model::{
        policy::{
            Consumer,
            Consumer::{Group, Host, Project, User},
            Limit, Policy,
        },
        queue::Queue,
        resources::Resource,
        task::{Payer, Span},
        wait::Wait,
    },
    scheduler::Pending,
};

fn limit(max: &str, per: &[Consumer]) -> Limit {
    Limit { max: stated(max), per: per.to_vec(), ..Limit::default() }
}

fn site(limit: Limit) -> Site {
    let mut site = Site::new([host("a", "cpu=64"), host("b", "cpu=64")], [queue("q"), queue("r")]);
    let groups = user_groups(&[("lab", "ann bob", ""), ("ops", "cat", "")]);
    site.scheduler.set_group(group("first", "a", &[]));
    site.scheduler.set_policy(Policy { groups, limits: [("cap".into(), limit)].into(), ..Policy::default() });
    site
}

#[test]
fn a_limit_is_shared_by_all_that_it_covers_unless_each_has_its_own() {
    let two = |per| limit("cpu=2", per);
    let cases = [
        (two(&[]), [2, 0, 0]),
        (two(&[User]), [2, 2, 2]),
        (two(&[Group]), [2, 0, 2]),
        (two(&[Consumer::Queue]), [2, 2, 0]),
        (two(&[Project]), [2, 0, 2]),
        (two(&[Host]), [4, 0, 0]),
        (two(&[Host, User]), [4, 4, 4]),
        (limit("jobs=1", &[User]), [1, 1, 1]),
        (limit("jobs=1", &[Host, User]), [2, 2, 2]),
        (Limit { users: names("lab ~ann"), ..two(&[]) }, [5, 2, 5]),
        (Limit { queues: names("r"), ..two(&[]) }, [5, 2, 5]),
        (Limit { projects: names("~x"), ..two(&[]) }, [5, 5, 2]),
        (Limit { hosts: vec!["*".parse().unwrap()], ..two(&[]) }, [2, 0, 0]),
    ];
    for (limit, expected) in cases {
        let mut site = site(limit.clone());
        let jobs = [("ann", "q", "x"), ("bob", "r", "x"), ("cat", "q", "y")]
            .map(|(user, queue, project)| site.submit(array(by(user, for_project(project, task(queue, "cpu=1"))), 5)));
        let started = site.cycle();
        assert_eq!(
            jobs.map(|job| started.iter().filter(|task| task.run.job == job.run.job).count()),
            expected,
            "{limit:?}"
        );
    }
}

#[test]
fn a_gang_is_one_job_and_each_of_its_pods_counts_on_its_host() {
    let cases = [
        (limit("jobs=1", &[]), Ok("a a a")),
        (limit("cpu=2", &[Host]), Ok("a a b")),
        (Limit { host_groups: vec!["first".into()], ..limit("cpu=1", &[]) }, Ok("a b b")),
        (limit("cpu=1", &[Host]), Err(Wait::HostLimit("cap".into()))),
        (
            limit("cpu=2", &[]),
            Err(Wait::BeyondLimit { limit: "cap".into(), resource: Resource::Cpu, asked: 3000, max: 2000 }),
        ),
    ];
    for (limit, hosts) in cases {
        assert_eq!(site(limit).try_to_start(gang(task("q", "cpu=1"), 3, Span::Any)), hosts.map(String::from));
    }
}

#[test]
fn a_waiting_gang_holds_a_place_under_the_job_limit_of_each_of_its_hosts() {
    for ended in 0..2 {
        let mut site = site(limit("jobs=1", &[Host]));
        site.submit(array(lasting(task("q", "cpu=1"), 10), 2));
        let started = site.cycle();
        site.finish(started[ended]);
        site.submit(gang(task("q", "cpu=1"), 2, Span::PerHost(1)));
        assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(Wait::Reserved), "{ended}");
    }
}

#[test]
fn the_explanation_says_whose_part_of_a_limit_is_used_up() {
    let explain = |per| {
        let mut site = site(limit("cpu=2", per));
        let job = site.submit(array(by("ann", task("q", "cpu=1")), 9));
        site.cycle();
        site.explain(job).detail
    };
    let overrun = &explain(&[User, Consumer::Queue]).limits[0];
    assert_eq!([&overrun.limit, &overrun.used, &overrun.max], ["limit cap, user ann, queue q", "2", "2"]);
    let cause = &explain(&[Host]).causes[0];
    assert_eq!(cause.cause, "is at a limit on cpu");
    assert_eq!(cause.hosts[1].figure.as_deref(), Some("limit cap, host b: 2 of 2"));
}

#[test]
fn a_new_limit_counts_what_is_running_already() {
    let mut site = site(Limit::default());
    site.try_to_start(task("q", "cpu=2")).unwrap();
    site.scheduler.set_policy(Policy { limits: [("new".into(), limit("cpu=2", &[]))].into(), ..Policy::default() });
    let reached = Wait::LimitReached { limit: "new".into(), resource: Resource::Cpu };
    assert_eq!(site.try_to_start(task("q", "cpu=1")), Err(reached));
}

#[test]
fn a_job_is_rejected_if_too_many_would_wait() {
    let mut site = site(Limit { max_pending: Some(3), ..limit("", &[User]) });
    let steps =
        [(1, "ann", 2, true), (2, "ann", 2, false), (3, "bob", 3, true), (4, "ann", 1, true), (4, "ann", 1, true)];
    let pending =
        |user, elements| Pending { queue: "q".into(), payer: Payer::new(&"ns".into(), Some(user), None), elements };
    for (job, user, elements, admitted) in steps {
        let expected = if admitted { Ok(()) } else { Err(Wait::TooManyPending { limit: "cap".into(), max: 3 }) };
        assert_eq!(site.scheduler.admit(task_id(job).run.job, pending(user, elements)), expected);
    }
    site.scheduler.set_pending(task_id(1).run.job, None);
    assert_eq!(site.scheduler.admit(task_id(2).run.job, pending("ann", 2)), Ok(()));
}

#[test]
fn only_a_queues_users_may_use_it() {
    for (users, allowed) in
        [("", true), ("ann", true), ("lab", true), ("ops", false), ("all ~lab", false), ("~bob", true)]
    {
        let mut site = site(Limit::default());
        site.scheduler.set_queue(Queue { users: names(users), ..queue("q") });
        let request = by("ann", task("q", "cpu=1"));
        let pending = Pending { queue: "q".into(), payer: request.demand.payer.clone(), elements: 1 };
        let refusal = (!allowed).then(|| Wait::NotAllowed { queue: "q".into(), user: "ann".into() });
        assert_eq!(site.scheduler.admit(task_id(9).run.job, pending).err(), refusal, "{users}");
        assert_eq!(site.try_to_start(request).err(), refusal, "{users}");
    }
}
