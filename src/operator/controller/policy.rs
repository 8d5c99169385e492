//! The Policy: its spec on the way in, the use of its licences on the way out.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Controller,
    chores::{Chore, Request},
    summary::Summary,
};
use crate::{
    api::policy::{Account, POLICY_NAME, Policy, PolicySpec, PolicyStatus},
    model::wait::Wait,
    operator::{outbox::Lane, watch::Change},
    statuses,
};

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

    pub(super) fn account_of(&self, user: &str) -> Option<&Account> {
        self.policy.as_ref()?.accounts.get(user)
    }

    pub(super) fn publish_policy(&mut self) {
        let problem = self.policy_problem().map(ToString::to_string);
        let status = PolicyStatus { problem, ..statuses::of_policy(&self.scheduler) };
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
