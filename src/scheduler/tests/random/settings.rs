//! Random queues, limits, licences and windows.

use std::time::Duration;

use proptest::{option::weighted, prelude::*, sample::select};

use super::{one_of, queue_name, rarely, size};
use crate::{
    model::{
        fair_share::{Factors, FairShare, Shares},
        host::HostGroup,
        policy::{Consumer, Licence, Limit, Policy},
        priority::{AbsolutePriority, Factor, Term},
        queue::{Overrides, Queue},
        resources::Stated,
        selector::Selector,
        task::Payer,
        tenure::{Budget, Eviction, RunTime},
        window::{Window, Windows, tests::window},
    },
    scheduler::tests::site::*,
};

fn any_window() -> impl Strategy<Value = Window> {
    one_of(&["0-1 1:30-2:30", "0:40-2", "2-1"]).prop_map(|periods| window(periods, "UTC"))
}

fn any_windows() -> impl Strategy<Value = Windows> {
    [weighted(0.12, any_window()), weighted(0.12, any_window())].prop_map(|[dispatch, run]| Windows { dispatch, run })
}

fn any_capacity(largest: u32) -> impl Strategy<Value = Stated> {
    weighted(0.4, size(largest)).prop_map(|size| stated(&size.unwrap_or_default()))
}

fn any_fair_share() -> impl Strategy<Value = FairShare> {
    one_of(&["default=1", "ann=4 others=1", "lab=2 cat=1", "lab@=2 default=1", "lab=1"]).prop_map(|parts| {
        let factors = Factors { cpu_time: 0.0, gpu_time: 0.0, run_time: 0.0, run_job: 1.0 };
        FairShare { shares: Shares(shares(parts)), factors, ..FairShare::default() }
    })
}

fn any_absolute_priority() -> impl Strategy<Value = AbsolutePriority> {
    [0..3, 0..3, 0..9].prop_map(|weights: [i32; 3]| {
        let terms = weights.map(|weight| Term { weight: weight.into(), limit: None, grace: Duration::ZERO });
        let factors = [Factor::JobPriority, Factor::QueuePriority, Factor::HoursWaited];
        AbsolutePriority(factors.into_iter().zip(terms).collect())
    })
}

pub fn any_queue() -> BoxedStrategy<Queue> {
    let caps = (queue_name(), rarely(), any_capacity(20), any_capacity(10), 0..=100u8, weighted(0.3, 0..=50u8));
    let capped = caps.prop_map(|(name, inactive, max_capacity, capacity, max_am_percent, max_user_am_percent)| Queue {
        active: !inactive,
        max_capacity,
        capacity,
        max_am_percent,
        max_user_am_percent,
        ..queue(name)
    });
    let order = (0..3, weighted(0.3, any_fair_share()), weighted(0.15, any_absolute_priority()), 0..3u32);
    let ordered = (capped, order).prop_map(|(queue, (priority, fair_share, absolute_priority, reservations))| Queue {
        priority,
        fair_share,
        absolute_priority,
        reservations,
        ..queue
    });
    let rivals = || weighted(0.5, one_of(&["all", "all", "p", "~q"]).prop_map(names));
    let ties = (prop::bool::weighted(0.3), weighted(0.1, one_of(&["lab", "all ~bob"])), rivals(), rivals());
    let tied = (ordered, ties).prop_map(|(queue, (has_parent, users, preempts, preemptable_by))| {
        let above = [("q", "p"), ("r", "q")].into_iter().find(|(name, _)| has_parent && *name == queue.name.as_str());
        let (parent, users) = (above.map(|(_, parent)| parent.into()), names(users.unwrap_or_default()));
        Queue { parent, users, preempts, preemptable_by, ..queue }
    });
    let overrides = (weighted(0.5, 0..3), weighted(0.5, any_capacity(20)))
        .prop_map(|(priority, max_capacity)| Overrides { priority, max_capacity, ..Overrides::default() });
    (tied, any_windows(), rarely(), weighted(0.2, (any_window(), overrides)))
        .prop_map(|(queue, windows, ignore_deadline, during)| Queue {
            windows,
            ignore_deadline,
            during: Vec::from_iter(during),
            ..queue
        })
        .boxed()
}

pub fn any_group() -> impl Strategy<Value = HostGroup> {
    (one_of(&["a", "*"]), weighted(0.5, any_window()), weighted(0.5, any_window()))
        .prop_map(|(hosts, dispatch, run)| HostGroup { windows: Windows { dispatch, run }, ..group("g", hosts, &[]) })
}

fn any_limit() -> impl Strategy<Value = Limit> {
    use Consumer::*;
    let covered = (one_of(&["", "", "lab", "~ann"]), one_of(&["", "", "p q"]), weighted(0.15, one_of(&["a", "*"])));
    let per = select(vec![&[][..], &[User], &[Group], &[Queue], &[Project], &[Host], &[User, Host]]);
    let max = one_of(&["cpu=4", "cpu=8 memory=6Gi", "jobs=2", "pods=3", "sim=1"]);
    (covered, per, max, weighted(0.2, any_window())).prop_map(|((users, queues, hosts), per, max, window)| Limit {
        // A limit for each group goes by the names of groups.
        users: names(if per == [Group] { "" } else { users }),
        queues: names(queues),
        hosts: hosts.iter().map(|pattern| pattern.parse().unwrap()).collect(),
        per: per.to_vec(),
        max: stated(max),
        window,
        ..Limit::default()
    })
}

pub fn any_policy() -> BoxedStrategy<Policy> {
    let licence = (1..6i64, 0..2i64, one_of(&["", "x=1", "x=3"])).prop_map(|(tokens, used_outside, parts)| Licence {
        tokens,
        used_outside,
        shares: shares(parts),
    });
    (prop::collection::vec(any_limit(), 0..3), weighted(0.9, licence), one_of(&["", "ann=2"]))
        .prop_map(|(limits, licence, parts)| Policy {
            groups: user_groups(&[("lab", "ann bob", parts)]),
            limits: ["one", "two"].map(Into::into).into_iter().zip(limits).collect(),
            licences: licence.into_iter().map(|licence| ("sim".into(), licence)).collect(),
            ..Policy::default()
        })
        .boxed()
}

pub fn any_budget() -> impl Strategy<Value = Budget> {
    (0..3u32).prop_map(|allowed| Budget {
        namespace: "default".into(),
        selector: Selector::equal_to(&labels("app=x")),
        allowed,
    })
}

pub fn any_payer() -> impl Strategy<Value = Payer> {
    (one_of(&["ann", "bob", "cat"]), one_of(&["x", "y"])).prop_map(|(user, project)| Payer {
        user: user.into(),
        project: project.into(),
        application: None,
    })
}

pub fn any_run_time() -> impl Strategy<Value = RunTime> {
    (weighted(0.7, (1..60u64).prop_map(Duration::from_mins)), rarely()).prop_map(|(limit, extendable)| RunTime {
        limit,
        extendable,
        estimate: None,
    })
}

pub fn any_eviction() -> impl Strategy<Value = Eviction> {
    select(&[Eviction::Requeues, Eviction::Requeues, Eviction::Ends][..])
}
