//! One pass over the waiting requests, in order.

use super::{
    Decision, Scheduler,
    backlog::Kind,
    hosts::HostIndex,
    line::{Contender, Line},
    refusal::{Blocker, Change, Refusal},
    view::When,
};
use crate::model::{
    task::{Activity, Occupant, Request, RequestId},
    tenure::Tenure,
    time::Time,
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
        decisions
    }

    pub(super) fn advance_to(&mut self, now: Time) {
        let last_cycle = std::mem::replace(&mut self.now, now);
        self.follow_calendar();
        self.refresh_topology();
        self.refresh_books();
        self.review_endings(last_cycle);
    }

    pub(super) fn dispatch(&mut self) -> Vec<Decision> {
        let mut decisions = Vec::new();
        while self.rouse() {
            self.pass(&mut decisions);
        }
        if self.backlog.is_empty() {
            self.census.forget_counts();
        }
        self.record_paces();
        decisions
    }

    fn rouse(&mut self) -> bool {
        let freed: Vec<_> = std::mem::take(&mut self.freed).iter().filter_map(|host| self.hosts.get(host)).collect();
        self.backlog.rouse(|requests| freed.iter().any(|host| host.lacks(requests, &host.pods.book.used).is_none()))
    }

    /// Room is held afresh, and only against those further back. It stops early if it has to begin again.
    fn pass(&mut self, decisions: &mut Vec<Decision>) {
        let claims = self.drop_holds();
        self.renew_claims(claims, decisions);
        let mut line = Line::new(self);
        // A new pod may be what another's affinity or spread was waiting for, and an eviction changes every plan.
        while !self.backlog.is_stirred()
            && let Some(contender) = line.pop(self)
        {
            let Contender { bucket, kind, .. } = &contender;
            let refusal =
                match self.backlog.standing_refusal(*bucket).cloned().map_or_else(|| self.choose_hosts(kind), Err) {
                    Ok(hosts) => {
                        decisions.extend(self.start(&contender, hosts, line.is_contested(kind)));
                        line.note_start(self, &contender);
                        continue;
                    }
                    Err(refusal) => refusal,
                };
            let reservations_ahead = self.plan.reservations.len();
            if let Some(blocker) = self.blocker(kind, &refusal) {
                self.preempt_for(&contender, blocker, decisions);
                self.reserve(&contender, blocker);
            }
            self.backlog.park(*bucket, refusal, reservations_ahead, decisions);
        }
    }

    fn start(&mut self, contender: &Contender, hosts: Vec<HostIndex>, is_contested: bool) -> Option<Decision> {
        let (request, kind) = (contender.rank.request, &contender.kind);
        if self.backlog.claims_of(request) > 0 || is_contested {
            // It lets go of a claim, or changes which projects must yield a licence.
            self.backlog.stir();
        }
        self.note_backfill(&kind.demand);
        self.place(request, &self.as_planned(request, kind).unwrap_or(hosts))
    }

    /// A refusal stands while it is true, so an AM cap or a window may have come in the way since.
    fn blocker(&self, kind: &Kind, refusal: &Refusal) -> Option<Blocker> {
        let (demand, blocker) = (&kind.demand, refusal.blocker()?);
        let shortfalls = || self.shortfalls(kind, &self.view(demand, When::Now).without_holds());
        if demand.is_master() && shortfalls().iter().any(|shortfall| shortfall.cap.is_for_masters()) {
            return None;
        }
        Some(self.check_windows(self.queue(&demand.queue)?, demand).map_or(Blocker::Window, |()| blocker))
    }

    pub(super) fn place(&mut self, request: RequestId, chosen: &[HostIndex]) -> Option<Decision> {
        let Request { demand, tasks, .. } = self.backlog.take_next(request)?;
        let tenure = Tenure { since: Some(self.now), run_time: demand.run_time, ..Tenure::default() };
        let mut hosts = Vec::with_capacity(tasks.len());
        for ((task, shape), host) in tasks.into_iter().zip(demand.shapes()).zip(chosen) {
            let (name, charge) = (self.hosts[*host].spec.name.clone(), Some(demand.charge(hosts.len())));
            let pod = Occupant { host: name.clone(), shape: shape.clone(), charge, activity: Activity::Other, tenure };
            self.rebook(task, Some(pod));
            if let Some(host) = self.hosts.get_mut(&name) {
                host.monitor.note_placement(task, &shape.requests, &host.spec.allocatable, self.now);
            }
            hosts.push((task, name));
        }
        Some(Decision::Place { request, hosts })
    }

    fn expire_load(&mut self) {
        if self.next_load_expiry.is_none_or(|due| due > self.now) {
            return;
        }
        let expiry = self.settings.load_expiry;
        for host in self.hosts.iter_mut() {
            if host.monitor.expires(expiry).is_some_and(|due| due <= self.now) {
                host.monitor.forget_load();
                self.taints_outdated = true;
                self.backlog.wake(Change::Load);
            }
        }
        self.next_load_expiry = self.hosts.iter().filter_map(|host| host.monitor.expires(expiry)).min();
    }
}
