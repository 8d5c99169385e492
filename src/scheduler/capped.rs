//! The first few requests of each queue that are known to wait for a limit, a licence or a window.
//!
//! A pass cannot afford to search for them behind a crowd that waits for hosts. The review of reasons comes to every
//! request in time, and notes them here, so that they still get their reservations.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{
    backlog::Backlog,
    buckets::{BucketId, Turn},
    refusal::Blocker,
};
use crate::model::{names::QueueName, task::RequestId, wait::Wait};

const MOST_IN_A_QUEUE: usize = 16;

#[derive(Clone, Default)]
pub struct Capped(HashMap<QueueName, BTreeSet<Turn>>);

impl Capped {
    pub fn note(&mut self, backlog: &Backlog, request: RequestId, wait: &Wait) -> Option<()> {
        let is_capped = Blocker::behind(wait).is_some_and(|blocker| !blocker.is_hosts());
        if !is_capped && self.0.is_empty() {
            return None;
        }
        let (queue, turn) = (&backlog.demand(request)?.queue, backlog.turn(request)?);
        let leads_bucket = || backlog.bucket(request).and_then(|bucket| backlog.buckets().turns_in(bucket).next());
        if is_capped && leads_bucket() == Some(turn) {
            let turns = self.0.entry(queue.clone()).or_default();
            turns.insert(turn);
            if turns.len() > MOST_IN_A_QUEUE {
                turns.pop_last();
            }
        } else {
            self.0.get_mut(queue)?.remove(&turn);
        }
        Some(())
    }

    /// Drops those that have started, gone or moved.
    pub fn prune(&mut self, backlog: &Backlog) {
        self.0.retain(|queue, turns| {
            let is_in_queue = |turn: &Turn| backlog.demand(turn.request).is_some_and(|demand| demand.queue == *queue);
            turns.retain(|turn| is_in_queue(turn) && backlog.turn(turn.request) == Some(*turn));
            !turns.is_empty()
        });
    }

    pub fn buckets_in(&self, backlog: &Backlog, queue: &QueueName) -> impl Iterator<Item = BucketId> {
        self.0.get(queue).into_iter().flatten().filter_map(|turn| backlog.bucket(turn.request))
    }
}
