//! The Policy: its spec on the way in, the use of its licences on the way out.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Controller,
    chores::{Chore, Request},
    summary::Summary,
};
use crate::{
    api::{
        policy::{Account, LicenceStatus, LimitStatus, POLICY_NAME, Policy, PolicySpec, PolicyStatus},
        scalars::quantities,
    },
    model::{policy as model, resources::Resource, wait::Wait},
    operator::{outbox::Lane, watch::Change},
    scheduler::Scope,
};

const MOST_ACCOUNTS_LISTED: usize = 1000;

pub struct PolicyEntry {
    problem: Option<Arc<str>>,
    accounts: BTreeMap<String, Account>,
    status: Summary<PolicyStatus>,
}

impl Controller {
    pub(super) fn on_policy(&mut self, change: Change<Policy>) {
        let (stated, status) = match change {
            Change::Applied(policy) if policy.name() == POLICY_NAME => (policy.spec(), Some(Summary::of(&policy))),
            Change::Deleted { name, .. } if name == POLICY_NAME => (Ok(PolicySpec::default()), None),
            _ => return,
        };
        let accounts = stated.as_ref().ok().and_then(|spec| spec.accounts.clone()).unwrap_or_default();
        let spec = stated.and_then(|spec| spec.to_model());
        let problem = spec.as_ref().err().map(|problem| problem.to_string().into());
        let is_reworded = spec.as_ref().is_ok_and(|spec| spec.reason_texts != self.scheduler.policy().reason_texts);
        let is_remapped = !self.policy.iter().flat_map(|policy| &policy.accounts).eq(&accounts);
        let affects_waiting = is_reworded || is_remapped || problem.as_ref() != self.policy_problem();
        match spec {
            Ok(spec) => self.scheduler.set_policy(spec),
            Err(problem) => tracing::error!(%problem, "cannot read the Policy, so nothing will start"),
        }
        self.policy = status.map(|status| PolicyEntry { problem, accounts, status });
        self.summaries_outdated = true;
        if affects_waiting && self.unsynced_watches == 0 {
            self.reconsider_waiting(|_| true);
            let guests = self.pods.values().filter(|pod| pod.guest().is_some());
            guests.for_each(|pod| self.outbox.push(Chore::PodCondition(pod.facts.uid), Lane::Routine, self.now));
        }
    }

    /// Without its rules, Sluice could lend out its privileges or overrun a limit.
    pub(super) fn check_rules_in_force(&self) -> Result<(), Wait> {
        self.admission_policies.check()?;
        self.policy_problem().map_or(Ok(()), |problem| Err(Wait::PolicyInvalid(problem.clone())))
    }

    pub(super) fn licence_use(&self) -> impl Iterator<Item = (String, LicenceStatus)> {
        self.scheduler.policy().licences.iter().map(|(name, licence): (&Resource, _)| {
            let held = || self.scheduler.tokens_by_project(name);
            let (model::Licence { tokens, used_outside, .. }, used) = (licence, held().map(|(_, held)| held).sum());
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

    pub(super) fn account_of(&self, user: &str) -> Option<&Account> {
        self.policy.as_ref()?.accounts.get(user)
    }

    fn limit_use(&self) -> Vec<LimitStatus> {
        let mut accounts = Vec::from_iter(self.scheduler.limit_usage());
        accounts.sort_by_key(|(name, scope, _)| (*name, *scope));
        let statuses = accounts.into_iter().filter_map(
            |(name, Scope { user, group, queue, project, application, host }, used)| {
                let per = [
                    user.as_ref().map(|user| ("user", user.as_str())),
                    group.as_ref().map(|group| ("group", group.as_str())),
                    queue.as_ref().map(|queue| ("queue", queue.as_str())),
                    project.as_ref().map(|project| ("project", project.as_str())),
                    application.as_ref().map(|application| ("application", application.as_str())),
                    host.as_ref().map(|host| ("host", host.as_str())),
                ];
                let limited = self.scheduler.policy().limits.get(name)?.max.keys();
                Some(LimitStatus {
                    name: name.to_string(),
                    per: per.into_iter().flatten().map(|(kind, name)| (kind.into(), name.into())).collect(),
                    used: quantities(limited.map(|resource| (resource.clone(), used.get(resource)))),
                })
            },
        );
        statuses.take(MOST_ACCOUNTS_LISTED).collect()
    }

    pub(super) fn publish_policy(&mut self) {
        let problem = self.policy_problem().map(ToString::to_string);
        let status = PolicyStatus { licences: self.licence_use().collect(), limits: self.limit_use(), problem };
        if self.policy.as_mut().is_some_and(|policy| policy.status.set(status)) {
            self.ask_for(Chore::PolicyStatus, Lane::Prompt);
        }
    }

    pub(super) fn write_policy_status(&self) -> Option<Request> {
        self.policy.as_ref()?.status.write::<Policy>(&self.client, POLICY_NAME)
    }

    fn policy_problem(&self) -> Option<&Arc<str>> {
        self.policy.as_ref()?.problem.as_ref()
    }
}
