//! Making room for a request by ending other work, and holding that room until it is free.

use std::collections::HashSet;

use super::{
    Decision, Scheduler,
    hosts::HostIndex,
    kind::Kind,
    line::Contender,
    plan::{Claim, Search},
    ranking::Tier,
    refusal::Blocker,
    victims::{Victim, cost},
    view::When,
};
use crate::model::{
    task::{Activity, Occupant, RequestId, TaskId},
    time::Time,
};

/// So many runs may be waiting for their victims to stop.
const MOST_CLAIMS: u32 = 256;
/// The search begins among so many of the cheapest victims, and doubles that.
const FIRST_VICTIMS: usize = 32;
/// On so many hosts it looks for fewer victims than the cheapest ones.
const HOSTS_TRIED: usize = 32;

impl Scheduler {
    /// Whether any queue asks for it.
    pub fn has_preemption(&self) -> bool {
        self.queues.specs().any(|queue| {
            queue.preempts.is_some()
                || queue.preemptable_by.is_some()
                || !queue.capacity.is_empty()
                || queue.extendable_run_limit
        })
    }

    /// Tells a new scheduler that one more pod is being evicted for a request, which keeps its claim on the room.
    pub fn restore_claim(&mut self, request: RequestId) {
        self.backlog.set_claims(request, self.backlog.claims_of(request) + 1);
        self.backlog.stir();
    }

    /// Those for whom room is being freed go before all others, or the evictions could be for nothing.
    /// Each keeps to its `former` hosts while those will do, and so leaves the others theirs.
    pub(super) fn renew_claims(&mut self, mut former: Vec<Claim>, decisions: &mut Vec<Decision>) {
        for (request, claims) in self.backlog.claims() {
            let (mut own, mut held) = (former.extract_if(.., |claim| claim.request == request), 0);
            for _ in 0..claims.min(self.backlog.runs_of(request)) {
                let Some(kind) = self.backlog.kind(request) else { break };
                let now = self.choose_hosts(&kind);
                if now.as_ref().is_err_and(|wait| Blocker::behind(wait).is_none_or(|by| by == Blocker::Window)) {
                    break;
                }
                let former = own.next().map(|claim| claim.hosts).unwrap_or_default();
                let again = |when| self.seat_again(&kind, self.view(&kind.demand, when), &former);
                let soon = again(When::At(Time::SOON));
                if let Some(hosts) = if soon.is_some() { again(When::Now) } else { now.ok() } {
                    decisions.extend(self.place(request, &hosts));
                } else if let Some(hosts) = soon.or_else(|| self.seat_soon(&kind)) {
                    self.hold_claim(request, &kind, &hosts);
                    held += 1;
                }
            }
            self.backlog.set_claims(request, held);
        }
    }

    /// Claims room for as many of a blocked bucket's runs as it may.
    pub(super) fn preempt_for(&mut self, contender: &Contender, blocker: Blocker, decisions: &mut Vec<Decision>) {
        let Contender { bucket, kind, tier, request: first, .. } = contender;
        let has_a_right = blocker != Blocker::Window && *tier != Tier::Yielding;
        if !has_a_right || !self.plan.may_search(*bucket, Search::Victims, self.now) {
            return;
        }
        let victims = self.possible_victims(kind);
        if victims.is_empty() {
            return;
        }
        let mut left = MOST_CLAIMS.saturating_sub(self.plan.claims.len() as u32);
        let guarantor = |scheduler: &Self| scheduler.guarantors(kind).next().map(|queue| queue.name.clone());
        let first_guarantor = guarantor(self);
        let others =
            self.backlog.buckets().turns_in(*bucket).map(|turn| turn.request).filter(|request| request != first);
        for request in Vec::from_iter([*first].into_iter().chain(others).take(MOST_CLAIMS as usize)) {
            for claims in (self.backlog.claims_of(request)..self.backlog.assured_runs_of(request)).take(left as usize) {
                let has_failed = !self.claim(request, kind, &victims, decisions);
                self.plan.note_search(*bucket, Search::Victims, has_failed.then_some(self.now));
                if has_failed {
                    return;
                }
                self.backlog.set_claims(request, claims + 1);
                left -= 1;
                // The grounds against the victims hold only as far as the guarantee reaches.
                if guarantor(self) != first_guarantor {
                    return;
                }
            }
        }
    }

    /// Holds room for one run, and evicts those of the victims that it must. Returns whether it could.
    fn claim(&mut self, request: RequestId, kind: &Kind, victims: &[Victim], decisions: &mut Vec<Decision>) -> bool {
        let found =
            self.seat_soon(kind).map(|hosts| (Vec::new(), hosts)).or_else(|| self.choose_victims(kind, victims));
        let Some((chosen, hosts)) = found else { return false };
        for victim in chosen {
            self.spend_budgets(victim);
            for task in &victim.tasks {
                let leaving =
                    self.occupants.get(task).map(|pod| Occupant { activity: Activity::Leaving, ..pod.clone() });
                self.rebook(*task, leaving);
            }
            decisions.push(Decision::Preempt {
                run: victim.run,
                request,
                queue: kind.demand.queue.clone(),
                ground: victim.ground,
            });
            self.backlog.stir();
        }
        self.hold_claim(request, kind, &hosts);
        true
    }

    fn hold_claim(&mut self, request: RequestId, kind: &Kind, hosts: &[HostIndex]) {
        self.hold(self.needs(kind, hosts), [Time::SOON, kind.demand.run_time.end_from(self.now)], None);
        self.plan.claims.push(Claim { request, hosts: self.names_of(hosts) });
    }

    /// The least costly victims whose going lets the demand start, and its hosts then. `victims` are cheapest first.
    fn choose_victims<'a>(&mut self, kind: &Kind, victims: &'a [Victim]) -> Option<Choice<'a>> {
        let mut best = self.fewest_among(kind, &Vec::from_iter(victims));
        if best.as_ref().is_some_and(|(chosen, _)| chosen.len() == 1) {
            return best;
        }
        // One large victim may do for several small ones, and those of one host for others that a budget spares.
        let mut largest_first = Vec::from_iter(victims);
        largest_first.sort_by_key(|victim| victim.largest_first());
        let mut seen = HashSet::new();
        let hosts = victims.iter().map(|victim| &victim.host).filter(|host| seen.insert(*host)).take(HOSTS_TRIED);
        let on_hosts = hosts.map(|host| largest_first.iter().copied().filter(|victim| victim.host == *host).collect());
        for order in on_hosts.chain([largest_first.clone()]).collect::<Vec<Vec<_>>>() {
            best = best.into_iter().chain(self.fewest_among(kind, &order)).min_by_key(|(chosen, _)| cost(chosen));
        }
        best
    }

    /// Takes victims in that order until the demand fits, then spares all that it can, the last first.
    fn fewest_among<'a>(&mut self, kind: &Kind, order: &[&'a Victim]) -> Option<Choice<'a>> {
        let (mut allowance, mut order, mut taken) = (self.allowance(kind), order.iter().copied(), Vec::new());
        let fits = loop {
            let permitted = order.by_ref().filter(|victim| self.permits(&mut allowance, victim));
            let more: Vec<_> = permitted.take(taken.len().max(FIRST_VICTIMS)).collect();
            self.suppose_gone(&more, true);
            taken.extend(&more);
            if more.is_empty() || self.seat_soon(kind).is_some() {
                break !more.is_empty();
            }
        };
        let needed = if fits { self.spare(kind, &taken) } else { taken };
        let hosts = fits.then(|| self.seat_soon(kind)).flatten();
        self.suppose_gone(&needed, false);
        hosts.filter(|_| self.have_all_borrowed(kind, &needed)).map(|hosts| (needed, hosts))
    }

    /// Those of the victims that cannot be spared.
    fn spare<'a>(&mut self, kind: &Kind, victims: &[&'a Victim]) -> Vec<&'a Victim> {
        self.suppose_gone(victims, false);
        if self.seat_soon(kind).is_some() {
            return Vec::new();
        }
        self.suppose_gone(victims, true);
        if victims.len() <= 1 {
            return victims.to_vec();
        }
        let (first, last) = victims.split_at(victims.len() / 2);
        [self.spare(kind, last), self.spare(kind, first)].concat()
    }

    fn suppose_gone(&mut self, victims: &[&Victim], gone: bool) {
        victims.iter().flat_map(|victim| &victim.tasks).for_each(|task: &TaskId| self.suppose_leaving(*task, gone));
    }

    /// Every cap counts here, so nothing is evicted for a demand that would still not start.
    fn seat_soon(&self, kind: &Kind) -> Option<Vec<HostIndex>> {
        self.seat(self.queue(&kind.demand.queue)?, kind, self.view(&kind.demand, When::At(Time::SOON)))
    }
}

type Choice<'a> = (Vec<&'a Victim>, Vec<HostIndex>);
