//! A waiting request's position, and its start, found by letting a copy of the scheduler run on.

use std::time::Duration;

use super::{Decision, Scheduler, buckets::Turn, fair_share::ShareTree, refusal::Blocker};
use crate::model::{
    reason::Reason,
    report::{Position, Start, Unforeseeable},
    task::RequestId,
    time::Time,
};

/// By then every window has opened and closed, so nothing more will come of waiting.
const EVERY_WINDOW: Duration = Duration::from_hours(15 * 24);

impl Scheduler {
    pub fn position(&self, request: RequestId) -> Option<Position> {
        let (kind, buckets) = (self.backlog.kind(request)?, self.backlog.buckets());
        let (contest, tree) = (self.contest(), ShareTree::default());
        let ranker = self.ranker(&kind.demand.queue, &tree);
        let place = |tier, turn: Turn, user| (self.backlog.claims_of(turn.request) == 0, tier, ranker.rank(turn, user));
        let own = place(self.tier(&kind, &contest), self.backlog.turn(request)?, &kind.demand.payer.user);
        let mut position = Position { place: 1, of: 0 };
        for (_, account) in buckets.accounts_in(&kind.demand.queue) {
            for (_, bucket) in account.heads_from(Turn::FIRST) {
                let tier = self.tier(&buckets.kind(bucket)?, &contest);
                for turn in buckets.turns_in(bucket) {
                    let runs = u64::from(self.backlog.runs_of(turn.request));
                    position.of += runs;
                    position.place += if place(tier, turn, &account.payer.user) < own { runs } else { 0 };
                }
            }
        }
        Some(position)
    }

    /// Takes it that nothing more is submitted, that work ends when it is expected to, and that load closes no host.
    /// It gives up once it may not `go_on`.
    pub fn forecast(mut self, request: RequestId, mut go_on: impl FnMut() -> bool) -> Start {
        use Reason::*;
        let refusal =
            self.backlog.kind(request).and_then(|kind| self.choose_hosts_in(&kind, self.view_of(request, &kind)).err());
        let is_a_matter_of_time = |reason| matches!(reason, AMLimit | PolicyLimit | Window);
        if !refusal.is_some_and(|wait| match Blocker::behind(&wait) {
            Some(_) => wait.reason() != HostsBusy,
            None => is_a_matter_of_time(wait.reason()),
        }) {
            return Start::Unknown(Unforeseeable::OtherCause);
        }
        self.is_forecast = true;
        self.topology.outdate();
        let mut last_ending = self.now;
        while go_on() {
            let ending = self.books.endings.first().map(|(end, _)| *end);
            let change = Some(self.calendar.next_change)
                .filter(|change| *change < last_ending + EVERY_WINDOW || ending.is_some());
            let Some(now) = ending.into_iter().chain(change).min().map(|next: Time| next.max(self.now)) else {
                let is_busy = self.occupants.iter().any(|(_, pod)| pod.charge.is_some());
                return Start::Unknown(if is_busy { Unforeseeable::OpenEndedWork } else { Unforeseeable::OtherCause });
            };
            while let Some(&(_, task)) = self.books.endings.first().filter(|(end, _)| *end <= now) {
                self.release(task);
                last_ending = now;
            }
            self.advance_to(now);
            let is_its_start =
                |decision: &Decision| matches!(decision, Decision::Place { request: placed, .. } if *placed == request);
            if self.dispatch().iter().any(is_its_start) {
                return Start::At(now.timestamp());
            }
        }
        Start::Unknown(Unforeseeable::TooFar)
    }
}
