//! Which of two requests must be served first. Share priorities go by slots alone, so queues must weigh nothing else.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Checker, rules::asked};
use crate::model::{
    fair_share::Shares,
    names::{ProjectName, UserName},
    priority::Factor,
    queue::Queue,
    resources::{Amount, Resource},
    task::{Activity, Demand, Occupant, Request},
};

impl Checker {
    /// Between queues of one priority, fair share leaves the order open.
    pub(super) fn precedes(&self, one: &Request, other: &Request) -> bool {
        let Some((lane, others_lane)) = self.lane(one).zip(self.lane(other)) else { return false };
        let class = |request, lane| (self.tier(request), Reverse(self.priority(lane)));
        let turn =
            |request: &Request, lane| (self.standing(request, lane), -self.score(request, lane), request.arrival);
        let (turn, others_turn) = (turn(one, lane), turn(other, others_lane));
        let is_comparable = lane.name == others_lane.name || (turn.0.is_empty() && others_turn.0.is_empty());
        let order = class(one, lane).cmp(&class(other, others_lane));
        let may_keep_turn = self.passed.contains(&other.arrival);
        order.is_lt() || (order.is_eq() && is_comparable && !may_keep_turn && turn < others_turn)
    }

    pub(super) fn note_passing(&mut self, placed: &Request) {
        let Demand { queue, payer, .. } = &placed.demand;
        if self.queues[queue].fair_share.is_some() && self.queues[queue].reservations > 0 {
            let others = self.waiting.values().map(|(other, _)| other);
            let own = others.filter(|other| other.demand.queue == *queue && other.demand.payer.user == payer.user);
            let passed = Vec::from_iter(own.filter(|other| !self.precedes(placed, other)).map(|other| other.arrival));
            self.passed.extend(passed);
        }
    }

    fn lane(&self, request: &Request) -> Option<&Queue> {
        self.queue(&request.demand.queue).map(|queue| self.lane_of(queue))
    }

    pub(super) fn lane_of<'a>(&'a self, queue: &'a Queue) -> &'a Queue {
        self.levels(&queue.name).into_iter().find(|level| level.absolute_priority.is_some()).unwrap_or(queue)
    }

    pub(super) fn priority(&self, queue: &Queue) -> i32 {
        self.setting(queue, |set| set.priority, &queue.priority)
    }

    fn tier(&self, request: &Request) -> u8 {
        let demand = &request.demand;
        match () {
            () if request.urgent => 0,
            () if self.yields(demand) => 3,
            () if self.levels(&demand.queue).iter().any(|level| self.is_guaranteed(demand, level)) => 1,
            () => 2,
        }
    }

    pub(super) fn is_guaranteed(&self, demand: &Demand, level: &Queue) -> bool {
        level.capacity.keys().any(|resource| asked(demand, resource) > 0)
            && level.capacity.iter().all(|(resource, max)| self.kept(level, resource) + asked(demand, resource) <= *max)
    }

    /// What a queue uses, but for the pods that are leaving.
    pub(super) fn kept(&self, level: &Queue, resource: &Resource) -> Amount {
        let is_kept = |pod: &&Occupant| {
            pod.activity != Activity::Leaving
                && pod.charge.iter().any(|charge| self.is_under(&charge.queue, &level.name))
        };
        self.running.values().filter(is_kept).map(|pod| pod.shape.requests.get(resource)).sum()
    }

    pub(super) fn yields(&self, demand: &Demand) -> bool {
        self.policy.licences.iter().any(|(name, licence)| {
            let wanting =
                self.waiting.values().map(|(other, _)| &other.demand).filter(|other| other.licences.get(name) > 0);
            let wanting: BTreeSet<_> = wanting.map(|other| &other.payer.project).collect();
            let held = |project: &ProjectName| self.used(name, &|charge, _| charge.payer.project == *project);
            let shares = |project: &ProjectName| Amount::from(*licence.shares.get(project).unwrap_or(&1));
            let running = self.running.values().filter_map(|pod| Some(&pod.charge.as_ref()?.payer.project));
            let active: BTreeSet<_> =
                running.filter(|project| held(project) > 0).chain(wanting.iter().copied()).collect();
            let all_shares: Amount = active.into_iter().map(shares).sum();
            let is_owed =
                |project| held(project) * all_shares < (licence.tokens - licence.used_outside) * shares(project);
            (demand.licences.get(name) > 0 && !licence.shares.is_empty())
                && (!is_owed(&demand.payer.project) && wanting.into_iter().any(is_owed))
        })
    }

    fn score(&self, request: &Request, lane: &Queue) -> f64 {
        let value = |factor| match factor {
            Factor::JobPriority => request.priority.into(),
            Factor::QueuePriority => self.priority(&self.queues[&request.demand.queue]).into(),
            Factor::HoursWaited => self.now.since(request.arrival.created).as_secs_f64() / 3600.0,
            Factor::Cpus => request.demand.requests().cpus(),
            Factor::Gibibytes => request.demand.requests().memory as f64 / 1024f64.powi(3),
            Factor::Gpus => request.demand.requests().gpus() as f64,
            Factor::FairShare => {
                self.burdens(request).into_iter().reduce(|one, next| one * next).map_or(0.0, f64::recip)
            }
        };
        let terms = lane.absolute_priority.as_ref().map(|formula| formula.0.iter());
        terms.map_or(request.priority.into(), |terms| terms.map(|(factor, term)| term.weight * value(*factor)).sum())
    }

    fn standing(&self, request: &Request, lane: &Queue) -> Vec<f64> {
        if lane.absolute_priority.is_some() { Vec::new() } else { self.burdens(request) }
    }

    /// For each of its user's accounts, the slots to a share. Fewer go first.
    fn burdens(&self, request: &Request) -> Vec<f64> {
        let queue = &self.queues[&request.demand.queue];
        let accounts = |user| self.accounts(queue, user).unwrap_or_default();
        let own = accounts(&request.demand.payer.user);
        let burden = |depth: usize| {
            let pods = self.running.values().filter_map(|pod| Some((pod.charge.as_ref()?, pod.shape.requests.cpus())));
            let pods = pods.filter(|(charge, _)| charge.queue == queue.name);
            let alike = pods.filter(|(charge, _)| accounts(&charge.payer.user).starts_with(&own[..=depth]));
            (1.0 + alike.map(|(_, cpus)| cpus.max(1.0)).sum::<f64>()) / f64::from(own[depth].1)
        };
        (0..own.len()).map(burden).collect()
    }

    /// From the top down, with their shares. It knows of one group, `lab`.
    pub(super) fn accounts(&self, queue: &Queue, user: &UserName) -> Option<Vec<(String, u32)>> {
        let Some(Shares(shares)) = queue.fair_share.as_ref().map(|policy| &policy.shares) else { return Some(vec![]) };
        let lab = self.policy.groups.with(user, "lab");
        let account = |name: &str, listed: &str| Some(vec![(name.to_string(), *shares.get(listed)?)]);
        let within_lab = || {
            let inner = &lab?.shares.0;
            let own = (!inner.is_empty()).then(|| (user.to_string(), *inner.get(user).unwrap_or(&1)));
            Some(account("lab", "lab")?.into_iter().chain(own).collect())
        };
        (account(user.as_str(), user.as_str()).or_else(within_lab))
            .or_else(|| lab.and(account(user.as_str(), "lab@")))
            .or_else(|| account(user.as_str(), "default"))
            .or_else(|| account("others", "others"))
    }
}
