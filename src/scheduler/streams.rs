//! A queue's buckets as streams, each of which keeps its order whatever starts. Their order is kept between passes.

use std::sync::Arc;

use super::{
    Scheduler,
    buckets::{AccountId, BucketId, Turn},
    effort::FRESH_FOR,
    fair_share::ShareTree,
    ranking::{Rank, Ranker},
};
use crate::model::{names::QueueName, time::Time};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stream {
    /// Of its first bucket. Starts since may have made that larger.
    pub rank: Rank,
    pub bucket: BucketId,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Account { id: AccountId, from: Turn },
    Bucket(BucketId),
}

/// The streams of a queue's requests that are not urgent, first to last.
#[derive(Clone)]
pub struct Order {
    pub streams: Arc<Vec<Stream>>,
    at: Time,
}

impl Ranker<'_> {
    /// What is left of a source, from its first bucket that `is_open`.
    pub fn stream(&self, source: Source, is_open: impl Fn(BucketId) -> bool) -> Option<Stream> {
        let buckets = self.scheduler.backlog.buckets();
        match source {
            Source::Account { id, from } => {
                let account = buckets.account(id)?;
                let (from, bucket) = account.heads_from(from).find(|(_, bucket)| is_open(*bucket))?;
                Some(Stream {
                    rank: self.rank(from, &account.payer.user),
                    bucket,
                    source: Source::Account { id, from },
                })
            }
            Source::Bucket(bucket) => {
                let account = buckets.account(bucket.account).filter(|_| is_open(bucket))?;
                Some(Stream { rank: self.rank_bucket(bucket, &account.payer.user)?, bucket, source })
            }
        }
    }
}

impl Source {
    pub fn account(self) -> AccountId {
        match self {
            Self::Account { id, .. } => id,
            Self::Bucket(bucket) => bucket.account,
        }
    }
}

impl Scheduler {
    /// Ranks the queues in which something has changed, and some of the others in turn.
    pub(super) fn refresh_orders(&mut self) {
        self.shareholders.changed_queues().for_each(|queue| self.backlog.set_order(queue, None));
        let (mut queues, mut effort) = (Vec::from_iter(self.backlog.buckets().queues().cloned()), 0);
        let first = self.plan.passes.checked_rem(queues.len()).unwrap_or(0);
        queues.rotate_left(first);
        for queue in queues {
            let has_turn = effort < self.settings.effort.lookahead;
            let will_do = |order: &Order| order.at == self.now || (!has_turn && self.now < order.at + FRESH_FOR);
            if !self.backlog.buckets().order(&queue).is_some_and(will_do) {
                let streams = Arc::new(self.streams_of(&queue, false));
                effort += streams.len();
                self.backlog.set_order(&queue, Some(Order { streams, at: self.now }));
            }
        }
    }

    /// First to last.
    pub(super) fn streams_of(&self, queue: &QueueName, urgent: bool) -> Vec<Stream> {
        let (tree, mut streams) = (ShareTree::default(), Vec::new());
        let ranker = self.ranker(queue, &tree);
        let mut add = |source| streams.extend(ranker.stream(source, |_| true));
        for (id, account) in self.backlog.buckets().accounts_in(queue).filter(|(_, account)| account.urgent == urgent) {
            match ranker.goes_by_formula() {
                true => account.heads_from(Turn::FIRST).for_each(|(_, bucket)| add(Source::Bucket(bucket))),
                false => add(Source::Account { id, from: Turn::FIRST }),
            }
        }
        streams.sort_unstable();
        streams
    }
}
