//! One tier's requests, in the order in which they are served. That changes with every start.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, binary_heap::PeekMut},
    sync::Arc,
};

use foldhash::HashSet;

use super::{
    Scheduler,
    buckets::{Account, BucketId},
    fair_share::ShareTree,
    kind::Kind,
    licences::Contest,
    ranking::{OwnRank, Tier},
    refusal::Blocker,
    sieve::Sieve,
    streams::{Source, Stream},
};
use crate::model::{names::QueueName, task::RequestId};

/// The first request of a bucket.
pub struct Contender {
    pub bucket: BucketId,
    pub request: RequestId,
    pub kind: Kind,
    pub tier: Tier,
}

pub struct Line<'a> {
    tier: Tier,
    contest: &'a Contest,
    lanes: Vec<Lane>,
    /// The first of each lane, but for the one that is being served. Share priorities mean nothing between lanes.
    firsts: BinaryHeap<Reverse<(Reverse<i32>, OwnRank, usize)>>,
    /// The lane, and the queue in it.
    serving: Option<(usize, usize)>,
}

/// A queue, or all those that go by one absolute priority.
struct Lane {
    priority: i32,
    queues: Vec<QueueInLine>,
}

struct QueueInLine {
    name: QueueName,
    tree: ShareTree,
    sieve: Sieve,
    /// Streams pass from the queue's order to the heap only when their turn may have come.
    order: Arc<Vec<Stream>>,
    drawn: usize,
    heap: BinaryHeap<Reverse<Stream>>,
    /// The buckets that belong to a later tier.
    deferred: HashSet<BucketId>,
}

impl<'a> Line<'a> {
    /// It also has those of earlier tiers that have no verdict yet. `None` if it would be empty.
    pub fn new(scheduler: &Scheduler, tier: Tier, contest: &'a Contest) -> Option<Self> {
        let mut queues = scheduler.backlog.buckets().queues().filter(|name| may_have(scheduler, name, tier, contest));
        let first = queues.next()?;
        let (mut lanes, mut owed) = (BTreeMap::new(), buckets_owed_turn(scheduler, tier));
        for name in [first].into_iter().chain(queues) {
            let (priority, leader) = scheduler.queues.lane(name).map_or((0, name), |lane| (lane.priority, &lane.name));
            let queue = QueueInLine::new(scheduler, name, tier, owed.remove(name).unwrap_or_default());
            lanes.entry(leader).or_insert(Lane { priority, queues: Vec::new() }).queues.push(queue);
        }
        let mut line =
            Self { tier, contest, lanes: lanes.into_values().collect(), firsts: BinaryHeap::new(), serving: None };
        (0..line.lanes.len()).for_each(|lane| line.enter(lane));
        Some(line)
    }

    /// The caller must start it, or give its bucket a verdict.
    pub fn next(&mut self, scheduler: &mut Scheduler) -> Option<Contender> {
        loop {
            if let Some((lane, queue)) = self.serving.take() {
                self.lanes[lane].queues[queue].bring_forward(scheduler);
                self.enter(lane);
            }
            let Reverse((_, OwnRank { request, .. }, lane)) = self.firsts.pop()?;
            let (&Stream { bucket, .. }, queue) = self.lanes[lane].first()?;
            self.serving = Some((lane, queue));
            let kind = scheduler.backlog.buckets().kind(bucket)?;
            let contender = Contender { bucket, request, tier: scheduler.tier(&kind, self.contest), kind };
            if contender.tier <= self.tier {
                return Some(contender);
            }
            self.served_queue()?.deferred.insert(bucket);
            self.note_refusal(scheduler, &contender, None);
        }
    }

    pub fn note_start(&mut self, scheduler: &Scheduler, started: &Contender) {
        if let Some(QueueInLine { tree, sieve, .. }) = self.served_queue() {
            scheduler.count_start(tree, &started.kind.demand);
            sieve.note_start(scheduler, started.bucket.family);
        }
    }

    pub fn note_refusal(&mut self, scheduler: &mut Scheduler, refused: &Contender, blocker: Option<Blocker>) {
        let contest = self.contest;
        if let Some(queue) = self.served_queue() {
            queue.sieve.note_refusal(scheduler, refused, blocker, contest);
        }
    }

    fn served_queue(&mut self) -> Option<&mut QueueInLine> {
        self.serving.map(|(lane, queue)| &mut self.lanes[lane].queues[queue])
    }

    fn enter(&mut self, at: usize) {
        let lane = &self.lanes[at];
        self.firsts.extend(lane.first().map(|(first, _)| Reverse((Reverse(lane.priority), first.rank.own, at))));
    }
}

impl Lane {
    /// With the queue that it is in.
    fn first(&self) -> Option<(&Stream, usize)> {
        self.queues.iter().enumerate().filter_map(|(at, queue)| Some((&queue.heap.peek()?.0, at))).min()
    }
}

impl QueueInLine {
    fn new(scheduler: &Scheduler, name: &QueueName, tier: Tier, owed: Vec<BucketId>) -> Self {
        let order = match scheduler.backlog.buckets().order(name) {
            Some(order) if tier != Tier::Urgent => order.streams.clone(),
            _ => Arc::new(scheduler.streams_of(name, tier == Tier::Urgent)),
        };
        let (tree, drawn, deferred) = Default::default();
        let capped = scheduler.capped.buckets_in(&scheduler.backlog, name);
        let capped = Vec::from_iter(capped.filter(|bucket| account_in_tier(scheduler, *bucket, tier).is_some()));
        let stream = |bucket: &BucketId| scheduler.ranker(name, &tree).stream(Source::Bucket(*bucket), |_| true);
        let heap = owed.iter().chain(&capped).filter_map(stream).map(Reverse).collect();
        let sieve = Sieve::new(scheduler, tier, capped);
        let mut queue = Self { name: name.clone(), tree, sieve, order, drawn, heap, deferred };
        queue.bring_forward(scheduler);
        queue
    }

    /// Brings the first stream up to date, until it stays the first.
    fn bring_forward(&mut self, scheduler: &Scheduler) {
        let Self { name, tree, sieve, order, drawn, heap, deferred } = self;
        if sieve.admits_no_family() {
            heap.retain(|Reverse(stream)| sieve.is_capped(stream.source));
            *drawn = order.len();
        }
        let ranker = scheduler.ranker(name, tree);
        loop {
            if let Some(next) = order.get(*drawn).filter(|next| heap.peek().is_none_or(|first| **next < first.0)) {
                heap.push(Reverse(next.clone()));
                *drawn += 1;
            }
            let Some(mut first) = heap.peek_mut() else { return };
            let source = first.0.source;
            let is_open = |bucket| {
                (sieve.admits(bucket) || sieve.is_capped(source))
                    && !scheduler.reasons.has_verdict(bucket)
                    && !deferred.contains(&bucket)
            };
            match sieve.admits_source(source).then(|| ranker.stream(source, is_open)).flatten() {
                None => drop(PeekMut::pop(first)),
                Some(anew) if anew != first.0 => first.0 = anew,
                Some(_) => return,
            }
        }
    }
}

/// They go ahead of the rest of their accounts.
fn buckets_owed_turn(scheduler: &Scheduler, tier: Tier) -> BTreeMap<&QueueName, Vec<BucketId>> {
    let (backlog, mut by_queue) = (&scheduler.backlog, BTreeMap::<_, Vec<_>>::new());
    for bucket in backlog.owed_turn().iter().filter_map(|request| backlog.bucket(*request)) {
        if let Some(account) = account_in_tier(scheduler, bucket, tier) {
            by_queue.entry(&account.queue).or_default().push(bucket);
        }
    }
    by_queue
}

fn account_in_tier(scheduler: &Scheduler, bucket: BucketId, tier: Tier) -> Option<&Account> {
    scheduler.backlog.buckets().account(bucket.account).filter(|account| account.urgent == (tier == Tier::Urgent))
}

fn may_have(scheduler: &Scheduler, queue: &QueueName, tier: Tier, contest: &Contest) -> bool {
    match tier {
        Tier::Urgent => scheduler.backlog.has_urgent(),
        Tier::Guaranteed => scheduler.queues.lineage(queue).any(|level| !level.capacity.is_empty()),
        Tier::Ordinary => true,
        Tier::Yielding => contest.has_rivals(),
    }
}
