//! A waiting request's position, and its start, found by letting a copy of the scheduler run on.

use std::time::Duration;

use super::{Decision, Scheduler, line::Ranking};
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
        let ((kind, turn), mut ranking) =
            (self.backlog.kind(request).zip(self.backlog.turn(request))?, Ranking::new(self));
        let is_unclaimed = |request| self.backlog.claims_of(request) == 0;
        let own = (is_unclaimed(request), ranking.tier(self, kind), ranking.rank(self, kind, turn));
        let mut position = Position { place: 1, of: 0 };
        for (bucket, other) in self.backlog.buckets().filter(|(_, other)| other.demand.queue == kind.demand.queue) {
            let tier = ranking.tier(self, other);
            for turn in self.backlog.requests_in(bucket).filter_map(|request| self.backlog.turn(request)) {
                let runs = u64::from(self.backlog.runs_of(turn.request));
                position.of += runs;
                if (is_unclaimed(turn.request), tier, ranking.rank(self, other, turn)) < own {
                    position.place += runs;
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
            self.backlog.kind(request).and_then(|kind| self.choose_hosts_in(kind, self.view_of(request, kind)).err());
        let is_a_matter_of_time = |reason| matches!(reason, AMLimit | PolicyLimit | Window);
        if !refusal.is_some_and(|refusal| match refusal.blocker() {
            Some(_) => refusal.wait.reason() != HostsBusy,
            None => is_a_matter_of_time(refusal.wait.reason()),
        }) {
            return Start::Unknown(Unforeseeable::OtherCause);
        }
        self.is_forecast = true;
        let mut last_ending = self.now;
        while go_on() {
            let ending = self.books.endings.first().map(|(end, _)| *end);
            let change = Some(self.calendar.next_change)
                .filter(|change| *change < last_ending + EVERY_WINDOW || ending.is_some());
            let Some(now) = ending.into_iter().chain(change).min().map(|next: Time| next.max(self.now)) else {
                let is_busy = self.occupants.values().any(|pod| pod.charge.is_some());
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
