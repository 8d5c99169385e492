//! Which of two waiting requests goes first.

use std::cmp::Reverse;

use ordered_float::OrderedFloat;
use smallvec::SmallVec;
use strum::EnumIter;

use super::{
    Scheduler,
    buckets::{BucketId, Turn},
    fair_share::{ShareTree, Shareholding},
    kind::Kind,
    licences::Contest,
};
use crate::model::{
    names::{QueueName, UserName},
    priority::{AbsolutePriority, Factor},
    task::{Arrival, RequestId},
};

pub type Score = Reverse<OrderedFloat<f64>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub enum Tier {
    Urgent,
    /// Within the capacity of its queue, or of one above that.
    Guaranteed,
    Ordinary,
    /// Its project has had its share of a licence.
    Yielding,
}

/// A request's place among those of its tier and lane. Smaller goes first. A start can only make it larger.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The priorities of its user's accounts, from the top of the share tree down. Empty, and so the smallest, where
    /// fair share has no say.
    shares: SmallVec<Score, 2>,
    pub own: OwnRank,
}

/// The part of a rank that means the same in every lane.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnRank {
    /// Its absolute priority, or else its own.
    pub score: Score,
    arrival: Arrival,
    pub request: RequestId,
}

/// Ranks the requests of one queue.
pub struct Ranker<'a> {
    pub scheduler: &'a Scheduler,
    queue: &'a QueueName,
    shareholding: Option<Shareholding<'a>>,
    formula: Option<&'a AbsolutePriority>,
}

impl Scheduler {
    pub(super) fn tier(&self, kind: &Kind, contest: &Contest) -> Tier {
        match () {
            () if kind.urgent => Tier::Urgent,
            () if !kind.is_anyones && self.must_yield(&kind.demand, contest) => Tier::Yielding,
            () if self.guarantors(kind).next().is_some() => Tier::Guaranteed,
            () => Tier::Ordinary,
        }
    }

    pub(super) fn ranker<'a>(&'a self, queue: &'a QueueName, tree: &'a ShareTree) -> Ranker<'a> {
        let formula = self.queues.lane(queue).and_then(|lane| lane.absolute_priority.as_ref());
        Ranker { scheduler: self, queue, shareholding: self.shareholding(queue, tree), formula }
    }
}

impl Ranker<'_> {
    /// If so, an account's requests do not go in the order of their turns.
    pub fn goes_by_formula(&self) -> bool {
        self.formula.is_some()
    }

    /// Of its first request.
    pub fn rank_bucket(&self, bucket: BucketId, user: &UserName) -> Option<Rank> {
        // With time, an older job may overtake those of a higher priority.
        let turns = self.scheduler.backlog.buckets().oldest_of_each_priority(bucket);
        turns.take(if self.goes_by_formula() { usize::MAX } else { 1 }).map(|turn| self.rank(turn, user)).min()
    }

    pub fn rank(&self, Turn { priority: Reverse(priority), arrival, request }: Turn, user: &UserName) -> Rank {
        let (Scheduler { backlog, now, .. }, own) =
            (self.scheduler, |sum| OwnRank { score: score(sum), arrival, request });
        let shares = || self.shareholding.iter().flat_map(|holding| holding.priorities(user));
        let Some((formula, demand)) = self.formula.and_then(|formula| Some((formula, backlog.demand(request)?))) else {
            let shares =
                if backlog.owed_turn().contains(&request) { SmallVec::new() } else { shares().map(score).collect() };
            return Rank { shares, own: own(priority.into()) };
        };
        let requests = demand.requests();
        let sum = formula.score(now.since(arrival.created), |factor| match factor {
            Factor::JobPriority => priority.into(),
            Factor::QueuePriority => self.scheduler.queue(self.queue).map_or(0, |queue| queue.priority).into(),
            Factor::FairShare => shares().reduce(|product, level| product * level).unwrap_or(0.0),
            Factor::Cpus => requests.cpus(),
            Factor::Gibibytes => requests.memory as f64 / f64::from(1 << 30),
            Factor::Gpus => requests.gpus() as f64,
            Factor::HoursWaited => 0.0,
        });
        Rank { shares: SmallVec::new(), own: own(sum) }
    }
}

fn score(value: f64) -> Score {
    Reverse(OrderedFloat(value))
}
