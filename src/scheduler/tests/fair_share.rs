use std::{collections::VecDeque, time::Duration};

use super::site::*;
use crate::model::{
    fair_share::{FairShare, History, Shares},
    policy::Policy,
    queue::Queue,
    task::Request,
    tenure::Eviction::*,
    wait::Wait,
};

const HOUR: u64 = 3600;

fn site(size: &str, parts: &str) -> Site {
    let fair_share = Some(FairShare { shares: Shares(shares(parts)), ..FairShare::default() });
    let mut site = Site::new([host("a", &format!("pods=999 {size}"))], [Queue { fair_share, ..queue("q") }]);
    let groups = [("lab", "ann bob", ""), ("dept", "team cat", "team=3 cat=1"), ("team", "ann bob", "ann=2 bob=1")];
    site.scheduler.set_policy(Policy { groups: user_groups(&groups), ..Policy::default() });
    site
}

fn running(site: &Site, user: &str) -> usize {
    site.running.keys().filter(|task| site.requests[&task.run.job].demand.payer.user.as_str() == user).count()
}

/// A user's priority at the top of the share tree.
fn priority(site: &mut Site, user: &str) -> f64 {
    let probe = site.submit(by(user, task("q", "cpu=999")));
    site.cycle();
    site.explain(probe).detail.shares[0].priority
}

/// The CPU time of three shares over that of one, once past use has settled. Jobs end at different times.
fn ratio(cpus: u32, mean_minutes: u64) -> f64 {
    let mut site = site(&format!("cpu={cpus}"), "ann=3 bob=1");
    ["ann", "bob"].iter().for_each(|user| _ = site.submit(array(by(user, task("q", "cpu=1")), 99_999)));
    let (step, mut ends, mut used) = (mean_minutes * 60 / 4, Vec::new(), [0, 0]);
    let (settled, mut lengths) = (10 * HOUR / step + 20, (1..=7).cycle());
    for now in 0..settled + 200 {
        ends.extract_if(.., |(end, _)| *end <= now).for_each(|(_, task)| site.finish(task));
        ends.extend(site.cycle().into_iter().map(|task| (now + lengths.next().unwrap(), task)));
        if now >= settled {
            used = [used[0] + running(&site, "ann"), used[1] + running(&site, "bob")];
        }
        site.pass(step);
    }
    used[0] as f64 / used[1] as f64
}

#[test]
fn shares_of_three_and_one_converge_to_three_to_one() {
    // The formula counts a slot more than each user has, which tells on most clusters of fewer than 50.
    for (cpus, minutes) in [(4, 10), (16, 60), (32, 600), (50, 60)] {
        let ratio = ratio(cpus, minutes);
        assert!((2.85..=3.15).contains(&ratio), "{ratio} on {cpus} CPUs, with jobs of {minutes} minutes");
    }
}

#[test]
fn a_newcomers_first_job_goes_ahead_of_a_heavy_users_backlog() {
    let mut site = site("cpu=4", "default=1");
    let first = site.run(array(by("heavy", task("q", "cpu=1")), 500), Ends);
    site.pass(60);
    let newcomer = site.submit(by("new", task("q", "cpu=1")));
    site.cycle();
    assert_eq!(site.scheduler.position(request_id(newcomer)).unwrap().place, 1);
    site.finish(first);
    assert_eq!(site.cycle(), [newcomer]);
}

#[test]
fn slots_are_divided_level_by_level() {
    // The formula counts one slot more than each account has, and these are in proportion when it is added.
    let cases = [
        ("", 36, [9, 9, 9, 9]),
        ("ann=3 default=1", 56, [29, 9, 9, 9]),
        ("lab@=2 default=1", 56, [19, 19, 9, 9]),
        ("dan=1 others=1", 18, [9, 0, 0, 9]),
        ("lab=2 cat=1 dan=1", 37, [19, 0, 9, 9]),
        ("dept=1 dan=1", 28, [7, 3, 3, 15]),
    ];
    for (parts, cpus, expected) in cases {
        let (mut site, users) = (site(&format!("cpu={cpus}"), parts), ["ann", "bob", "cat", "dan"]);
        users.iter().for_each(|user| _ = site.submit(array(by(user, task("q", "cpu=1")), 99)));
        site.cycle();
        let counts = users.map(|user| running(&site, user));
        assert!(
            counts.iter().zip(expected).all(|(count, expected)| count.abs_diff(expected) <= 1),
            "{parts}: {counts:?}"
        );
    }
}

#[test]
fn the_explanation_gives_each_account_from_the_top_down() {
    let mut site = site("cpu=2", "dept=5");
    site.run(by("cat", task("q", "cpu=2")), Ends);
    let waiting = site.submit(by("bob", task("q", "cpu=1")));
    site.cycle();
    let accounts = site.explain(waiting).detail.shares;
    let accounts = accounts.iter().map(|report| (report.account.as_str(), report.shares, report.slots));
    assert_eq!(Vec::from_iter(accounts), [("dept", 5, 2.0), ("team", 3, 0.0), ("bob", 1, 0.0)]);
    let no_share = Wait::NoShare { queue: "q".into(), user: "dan".into() };
    assert_eq!(site.try_to_start(by("dan", task("q", "cpu=1"))), Err(no_share));
}

#[test]
fn priorities_are_those_of_lsfs_examples() {
    let mut site = site("cpu=4", "idle=1 busy=10");
    site.run(by("busy", task("q", "cpu=4")), Ends);
    site.pass(HOUR);
    // LSF's example has used two CPU hours of the four that it has booked.
    let history = History { at: site.now, cpu_hours: 2.0, cpus: 4.0, ..History::default() };
    site.scheduler.restore_history("q".into(), "busy".into(), history);
    assert_eq!(["idle", "busy"].map(|user| format!("{:.3}", priority(&mut site, user))), ["0.333", "0.585"]);
}

#[test]
fn gpu_time_counts_against_its_user() {
    let mut site = site("cpu=5 a.io/gpu=1", "");
    let past =
        [("ann", "cpu=1 a.io/gpu=1"), ("bob", "cpu=4")].map(|(user, size)| site.run(by(user, task("q", size)), Ends));
    site.pass(HOUR);
    past.into_iter().for_each(|task| site.finish(task));
    let [_, bobs] = ["ann", "bob"].map(|user| site.submit(by(user, task("q", "cpu=5"))));
    assert_eq!(site.cycle(), [bobs]);
}

#[test]
fn history_decays_alike_in_a_new_scheduler() {
    let mut old = site("cpu=4", "");
    let job = old.run(by("ann", task("q", "cpu=4")), Ends);
    old.pass(2 * HOUR);
    old.finish(job);
    let burden = |site: &mut Site| 1.0 / priority(site, "ann") - 3.0;
    let at_first = burden(&mut old);

    let mut new = site("cpu=4", "");
    for (user, history) in old.scheduler.histories(&"q".into()) {
        new.scheduler.restore_history("q".into(), user.clone(), history);
    }
    let later = old.now + Duration::from_hours(5);
    for mut site in [old, new] {
        site.now = later;
        assert!(at_first > 3.0 && (burden(&mut site) - at_first / 10.0).abs() < 1e-9);
    }
}

#[test]
fn a_big_job_does_not_lose_every_turn_to_its_users_small_ones() {
    for parts in ["default=1", "ann=1 bob=3"] {
        let mut site = site("cpu=8", parts);
        ["b", "c", "d"].iter().for_each(|name| site.set_host(host(name, "cpu=8")));
        ["ann", "bob"].iter().for_each(|user| _ = site.submit(array(by(user, task("q", "cpu=1")), 9999)));
        let (mut running, mut big) = (VecDeque::from(site.cycle()), None);
        // Each small job lasts for as many steps as there are CPUs.
        for step in 0..200 {
            if step == 100 {
                big = Some(site.submit(Request { priority: 60, ..by("ann", task("q", "cpu=8")) }));
            }
            site.pass(120);
            site.finish(running.pop_front().unwrap());
            running.extend(site.cycle());
        }
        assert!(site.started.contains_key(&big.unwrap()), "{parts}");
    }
}
