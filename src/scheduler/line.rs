//! The order in which waiting requests are served. It changes with every start.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    rc::Rc,
    sync::Arc,
};

use ordered_float::OrderedFloat;

use super::{
    Scheduler,
    backlog::{BucketId, Kind, Turn},
    fair_share::ShareTree,
    licences::Contest,
};
use crate::model::{
    names::{QueueName, UserName},
    priority::Factor,
    task::{Arrival, RequestId},
};

type Score = Reverse<OrderedFloat<f64>>;
/// The priorities of a user's accounts, from the top of the share tree down.
type Standing = Rc<[Score]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Urgent,
    /// Within the capacity of its queue, or of one above that.
    Guaranteed,
    Ordinary,
    /// Its project has had its share of a licence.
    Yielding,
}

/// A request's place among those of its tier and lane. Smaller goes first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Empty, and so the smallest, where fair share has no say.
    shares: Standing,
    /// Its absolute priority, or else its own.
    pub score: Score,
    arrival: Arrival,
    pub request: RequestId,
}

/// The first request of a bucket.
pub struct Contender {
    pub bucket: BucketId,
    pub kind: Arc<Kind>,
    pub tier: Tier,
    pub rank: Rank,
}

/// Works out tiers and ranks, and remembers what many of them have in common.
pub struct Ranking {
    contest: Contest,
    trees: HashMap<QueueName, (ShareTree, HashMap<UserName, Standing>)>,
}

pub struct Line {
    ranking: Ranking,
    /// Each with its first contender last.
    lanes: BTreeMap<(Tier, Reverse<i32>, QueueName), Vec<Contender>>,
}

impl Ranking {
    pub fn new(scheduler: &Scheduler) -> Self {
        Self { contest: scheduler.contest(), trees: HashMap::new() }
    }

    pub fn tier(&self, scheduler: &Scheduler, kind: &Kind) -> Tier {
        match () {
            () if kind.urgent => Tier::Urgent,
            () if scheduler.must_yield(&kind.demand, &self.contest) => Tier::Yielding,
            () if scheduler.guarantors(kind).next().is_some() => Tier::Guaranteed,
            () => Tier::Ordinary,
        }
    }

    pub fn rank(&mut self, scheduler: &Scheduler, kind: &Kind, turn: Turn) -> Rank {
        let (demand, Turn { priority: Reverse(priority), arrival, request }) = (&kind.demand, turn);
        let shares = self.shares(scheduler, &demand.queue, &demand.payer.user);
        let Some(formula) = scheduler.queues.lane(&demand.queue).and_then(|lane| lane.absolute_priority.as_ref())
        else {
            let shares = if scheduler.backlog.is_owed_turn(request) { Rc::default() } else { shares };
            return Rank { shares, score: score(priority.into()), arrival, request };
        };
        let requests = demand.requests();
        let sum = formula.score(scheduler.now.since(arrival.created), |factor| match factor {
            Factor::JobPriority => priority.into(),
            Factor::QueuePriority => scheduler.queue(&demand.queue).map_or(0, |queue| queue.priority).into(),
            Factor::FairShare if !shares.is_empty() => shares.iter().map(|Reverse(priority)| priority.0).product(),
            Factor::Cpus => requests.cpus(),
            Factor::Gibibytes => requests.memory as f64 / f64::from(1 << 30),
            Factor::Gpus => requests.gpus() as f64,
            Factor::FairShare | Factor::HoursWaited => 0.0,
        });
        Rank { shares: Rc::default(), score: score(sum), arrival, request }
    }

    fn contender(&mut self, scheduler: &Scheduler, bucket: BucketId) -> Option<Contender> {
        let kind = scheduler.backlog.kind_of(bucket)?.clone();
        // With time, an older job may overtake those of a higher priority.
        let ages = scheduler.queues.lane(&kind.demand.queue).is_some_and(|lane| lane.absolute_priority.is_some());
        let heads = scheduler.backlog.oldest_of_each_priority(bucket).take(if ages { usize::MAX } else { 1 });
        let rank = heads.map(|turn| self.rank(scheduler, &kind, turn)).min()?;
        Some(Contender { bucket, tier: self.tier(scheduler, &kind), kind, rank })
    }

    fn shares(&mut self, scheduler: &Scheduler, queue: &QueueName, user: &UserName) -> Standing {
        let (tree, known) =
            self.trees.entry(queue.clone()).or_insert_with(|| (scheduler.share_tree(queue), HashMap::new()));
        let find = || scheduler.standing_in(queue, tree, user).iter().map(|account| score(account.priority)).collect();
        known.entry(user.clone()).or_insert_with(find).clone()
    }
}

impl Line {
    pub fn new(scheduler: &Scheduler) -> Self {
        let mut line = Self { ranking: Ranking::new(scheduler), lanes: BTreeMap::new() };
        for (bucket, _) in scheduler.backlog.buckets() {
            if let Some(contender) = line.ranking.contender(scheduler, bucket) {
                line.lane(scheduler, &contender).push(contender);
            }
        }
        line.lanes.values_mut().for_each(|lane| sort(lane));
        line
    }

    pub fn pop(&mut self, scheduler: &Scheduler) -> Option<Contender> {
        loop {
            let heads = self.lanes.iter_mut().filter_map(|((tier, priority, _), lane)| {
                // Share priorities mean nothing between lanes.
                let Rank { score, arrival, request, .. } = lane.last()?.rank;
                Some(((*tier, *priority, score, arrival, request), lane))
            });
            let contender = heads.min_by_key(|(key, _)| *key)?.1.pop()?;
            if self.ranking.tier(scheduler, &contender.kind) == contender.tier {
                return Some(contender);
            }
            self.join(scheduler, contender.bucket);
        }
    }

    pub fn is_contested(&self, kind: &Kind) -> bool {
        kind.demand.licences.iter().any(|(licence, _)| self.ranking.contest.rivals(&licence).is_some())
    }

    /// Takes in that a contender was placed, and lines up the next of its bucket.
    pub fn note_start(&mut self, scheduler: &Scheduler, placed: &Contender) {
        let queue = &placed.kind.demand.queue;
        if scheduler.queue(queue).is_some_and(|queue| queue.fair_share.is_some()) {
            self.ranking.trees.remove(queue);
            for lane in self.lanes.values_mut() {
                for contender in lane.iter_mut().filter(|contender| contender.kind.demand.queue == *queue) {
                    if let Some(anew) = self.ranking.contender(scheduler, contender.bucket) {
                        contender.rank = anew.rank;
                    }
                }
                sort(lane);
            }
        }
        self.join(scheduler, placed.bucket);
    }

    fn join(&mut self, scheduler: &Scheduler, bucket: BucketId) {
        if let Some(contender) = self.ranking.contender(scheduler, bucket) {
            let lane = self.lane(scheduler, &contender);
            lane.insert(lane.partition_point(|other| other.rank > contender.rank), contender);
        }
    }

    fn lane(&mut self, scheduler: &Scheduler, contender: &Contender) -> &mut Vec<Contender> {
        let queue = &contender.kind.demand.queue;
        let (priority, name) = scheduler.queues.lane(queue).map_or((0, queue), |lane| (lane.priority, &lane.name));
        self.lanes.entry((contender.tier, Reverse(priority), name.clone())).or_default()
    }
}

fn sort(lane: &mut [Contender]) {
    lane.sort_by(|one, other| other.rank.cmp(&one.rank));
}

fn score(value: f64) -> Score {
    Reverse(OrderedFloat(value))
}
