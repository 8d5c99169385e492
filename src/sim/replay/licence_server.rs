//! A licence server that is only polled: tokens that a job gives back seem to be in use until the next poll.

use std::time::Duration;

use super::{Event, Replay, jobs::Position};
use crate::model::{resources::Resources, time::Time};

pub struct LicenceServer {
    first_poll: Time,
    interval: Duration,
    /// Given back since the last poll.
    unseen: Resources,
}

impl LicenceServer {
    pub fn new(first_poll: Time, interval: Duration) -> Self {
        Self { first_poll, interval, unseen: Resources::default() }
    }

    fn next_poll(&self, now: Time) -> Time {
        let polls = now.since(self.first_poll).as_millis().div_ceil(self.interval.as_millis());
        self.first_poll + Duration::from_millis((polls * self.interval.as_millis()) as u64)
    }
}

impl Replay<'_> {
    /// Not for a victim of preemption, whose tokens are known to be the preemptor's.
    pub(super) fn return_licences(&mut self, job: Position) {
        let tokens = &self.records[job.index()].terms.demand.licences;
        let Some(server) = self.licence_server.as_mut().filter(|_| *tokens != Resources::default()) else { return };
        let poll = (server.unseen == Resources::default()).then(|| server.next_poll(self.now));
        server.unseen += tokens;
        tokens.iter().for_each(|(licence, count)| self.scheduler.count_used_outside(&licence, count));
        poll.into_iter().for_each(|poll| self.schedule(poll, Event::LicencePoll));
    }

    pub(super) fn poll_licences(&mut self) {
        let seen = self.licence_server.as_mut().map(|server| std::mem::take(&mut server.unseen)).unwrap_or_default();
        seen.iter().for_each(|(licence, count)| self.scheduler.count_used_outside(&licence, -count));
    }
}
