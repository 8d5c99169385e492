//! One pass over the waiting requests, in order.

use strum::IntoEnumIterator;

use super::{
    Decision, Scheduler,
    effort::FRESH_FOR,
    hosts::HostIndex,
    kind::Kind,
    licences::Contest,
    line::{Contender, Line},
    load_monitor::LoadMonitor,
    ranking::Tier,
    refusal::Blocker,
};
use crate::model::{
    task::{Activity, Occupant, Request, RequestId},
    tenure::Tenure,
    time::Time,
    wait::Wait,
};

impl Scheduler {
    /// Places all that can start without delaying a request ahead of it, and makes room for those that may preempt.
    pub fn cycle(&mut self, now: Time) -> Vec<Decision> {
        self.advance_to(now);
        self.expire_load();
        let mut decisions = self.retaint();
        decisions.extend(self.follow_run_windows());
        decisions.extend(self.suspend_and_resume());
        decisions.extend(self.dispatch());
        decisions.extend(self.review_reasons());
        decisions
    }

    pub(super) fn advance_to(&mut self, now: Time) {
        let last_cycle = std::mem::replace(&mut self.now, now);
        self.follow_calendar();
        self.refresh_topology();
        self.refresh_books();
        self.review_endings(last_cycle);
        if self.last_pass + FRESH_FOR <= now {
            self.backlog.stir();
        }
    }

    pub(super) fn dispatch(&mut self) -> Vec<Decision> {
        let mut decisions = Vec::new();
        while self.backlog.settle() {
            self.pass(&mut decisions);
        }
        if self.backlog.is_empty() {
            self.census.forget_counts();
        }
        self.record_paces();
        decisions
    }

    /// Has the pass begin again if it places a pod that is tied to this refused kind by a pod rule.
    pub(super) fn watch_pods_for(&mut self, kind: &Kind) {
        let shapes = kind.demand.members().map(|(shape, _)| shape);
        self.watching_pods.extend(shapes.filter(|shape| shape.constraints.has_pod_rules()).cloned());
    }

    /// Room is held afresh, and only against those further back. It stops early if it has to begin again.
    fn pass(&mut self, decisions: &mut Vec<Decision>) {
        self.last_pass = self.now;
        self.watching_pods.clear();
        self.capped.prune(&self.backlog);
        self.reasons.begin_pass(self.backlog.len());
        let claims = self.begin_plan();
        self.renew_claims(claims, decisions);
        self.refresh_orders();
        let contest = self.contest();
        for tier in Tier::iter() {
            if !self.backlog.is_stirred()
                && let Some(line) = Line::new(self, tier, &contest)
            {
                self.serve(line, &contest, decisions);
            }
        }
        self.drop_unconfirmed();
    }

    fn serve(&mut self, mut line: Line, contest: &Contest, decisions: &mut Vec<Decision>) {
        // A new pod may be what another's affinity or spread was waiting for, and an eviction changes every plan.
        while !self.backlog.is_stirred()
            && let Some(contender) = line.next(self)
        {
            match self.choose_hosts(&contender.kind) {
                Ok(hosts) => {
                    decisions.extend(self.start(&contender, hosts, contest));
                    line.note_start(self, &contender);
                }
                Err(wait) => {
                    let blocker = Blocker::behind(&wait);
                    self.refuse(&contender, wait, decisions);
                    // Those behind one that can preempt may be able to as well.
                    if self.backlog.claims_of(contender.request) == 0 {
                        line.note_refusal(self, &contender, blocker);
                    }
                }
            }
        }
    }

    fn start(&mut self, contender: &Contender, hosts: Vec<HostIndex>, contest: &Contest) -> Option<Decision> {
        let (request, kind) = (contender.request, &contender.kind);
        let is_contested = kind.demand.licences.iter().any(|(licence, _)| contest.rivals(&licence).is_some());
        if self.backlog.claims_of(request) > 0 || is_contested {
            // It lets go of a claim, or changes which projects must yield a licence.
            self.backlog.stir();
        }
        self.note_backfill(&kind.demand);
        let hosts = self.as_planned(request, kind).unwrap_or(hosts);
        if self.plan.next_kept().is_some() && hosts.iter().any(|host| self.holds_bear_on(&self.hosts[*host].spec.name))
        {
            self.drop_unconfirmed();
        }
        let placed = self.place(request, &hosts);
        if self.has_spent_a_guarantee(&kind.demand.queue) {
            // That reservation would hold back requests which are now ahead of it.
            self.backlog.stir();
        }
        placed
    }

    fn refuse(&mut self, contender: &Contender, wait: Wait, decisions: &mut Vec<Decision>) {
        let (blocker, reservations_ahead) = (Blocker::behind(&wait), self.plan.reservations.len());
        if let Some(blocker) = blocker {
            self.preempt_for(contender, blocker, decisions);
            self.reserve(contender, blocker);
        }
        if contender.tier == Tier::Guaranteed && self.plan.reservations.len() > reservations_ahead {
            self.note_guaranteed_reservation(contender.request, &contender.kind);
        }
        if blocker.is_some_and(Blocker::is_hosts) || matches!(wait, Wait::NoPodToJoin | Wait::HostLimit(_)) {
            self.watch_pods_for(&contender.kind);
        }
        self.give_verdict(contender.bucket, wait, reservations_ahead, decisions);
    }

    pub(super) fn place(&mut self, request: RequestId, chosen: &[HostIndex]) -> Option<Decision> {
        let Request { demand, tasks, .. } = self.backlog.take_next(request)?;
        let tenure = Tenure { since: Some(self.now), run_time: demand.run_time, ..Tenure::default() };
        let seats = Vec::from_iter(tasks.into_iter().zip(demand.shapes()).zip(chosen));
        let (merges, mut hosts) = (self.settings.merges_ranks && !demand.is_master(), Vec::with_capacity(seats.len()));
        for alike in seats.chunk_by(|((_, one), here), ((_, next), there)| merges && (here, one) == (there, next)) {
            let ((task, shape), host) = alike[0];
            let shape = shape.times(alike.len() as u32);
            let (name, charge) = (self.hosts[*host].spec.name.clone(), Some(demand.charge(hosts.len())));
            if let Some(host) = self.hosts.get_mut(&name) {
                host.monitor.note_placement(task, &shape.requests, &host.spec.allocatable, self.now);
            }
            hosts.extend(alike.iter().map(|((task, _), _)| (*task, name.clone())));
            self.rebook(task, Some(Occupant { host: name, shape, charge, activity: Activity::Other, tenure }));
        }
        Some(Decision::Place { request, hosts })
    }

    fn expire_load(&mut self) {
        if self.next_load_expiry.is_none_or(|due| due > self.now) {
            return;
        }
        let expiry = self.settings.load_expiry;
        let expired = self.hosts.iter().filter(|host| host.monitor.expires(expiry).is_some_and(|due| due <= self.now));
        for name in Vec::from_iter(expired.map(|host| host.spec.name.clone())) {
            self.change_load(&name, LoadMonitor::forget_load);
            self.taints_outdated = true;
        }
        self.next_load_expiry = self.hosts.iter().filter_map(|host| host.monitor.expires(expiry)).min();
    }
}
