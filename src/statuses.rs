//! What a scheduler's state says in the status of a Queue or the Policy, in a real cluster or a simulated one.

use crate::{
    api::{
        policy::{LicenceStatus, LimitStatus, PolicyStatus},
        queue::QueueStatus,
        scalars::quantities,
    },
    model::{names::QueueName, policy::Licence, resources::Resource},
    scheduler::Scheduler,
};

const MOST_ACCOUNTS_LISTED: usize = 1000;

/// Its state, and its use against its limits. The scheduler does not count jobs.
pub fn of_queue(scheduler: &Scheduler, name: &QueueName) -> QueueStatus {
    let (usage, spec) = (scheduler.queue_usage(name), scheduler.queue(name));
    let open = if spec.is_none_or(|spec| spec.open) { "Open" } else { "Closed" };
    let is_active = spec.is_some_and(|spec| spec.active) && scheduler.check_queue_now(name).is_ok();
    let zeros = [(Resource::Cpu, 0), (Resource::Memory, 0)];
    QueueStatus {
        state: format!("{open}:{}", if is_active { "Active" } else { "Inactive" }),
        masters: usage.masters,
        used: quantities(zeros.into_iter().chain(usage.used.iter())),
        max_capacity: quantities(spec.map(|spec| spec.max_capacity.clone()).unwrap_or_default()),
        am_used: quantities(usage.used_by_masters.iter()),
        am_limit: quantities(usage.master_cap),
        ..QueueStatus::default()
    }
}

pub fn of_policy(scheduler: &Scheduler) -> PolicyStatus {
    PolicyStatus { licences: licence_use(scheduler).collect(), limits: limit_use(scheduler), problem: None }
}

pub fn licence_use(scheduler: &Scheduler) -> impl Iterator<Item = (String, LicenceStatus)> {
    scheduler.policy().licences.iter().map(|(name, licence): (&Resource, _)| {
        let held = || scheduler.tokens_by_project(name);
        let (Licence { tokens, used_outside, .. }, used) = (licence, held().map(|(_, held)| held).sum());
        let status = LicenceStatus {
            tokens: *tokens,
            used_outside: *used_outside,
            used,
            free: (licence.available() - used).max(0),
            projects: held().map(|(project, held)| (project.to_string(), held)).collect(),
        };
        (name.to_string(), status)
    })
}

fn limit_use(scheduler: &Scheduler) -> Vec<LimitStatus> {
    let mut accounts = Vec::from_iter(scheduler.limit_usage());
    accounts.sort_by_key(|(name, scope, _)| (*name, *scope));
    let statuses = accounts.into_iter().filter_map(|(name, scope, used)| {
        let limited = scheduler.policy().limits.get(name)?.max.keys();
        Some(LimitStatus {
            name: name.to_string(),
            per: scope.parts().map(|(kind, name)| (kind.into(), name.into())).collect(),
            used: quantities(limited.map(|resource| (resource.clone(), used.get(resource)))),
        })
    });
    statuses.take(MOST_ACCOUNTS_LISTED).collect()
}
