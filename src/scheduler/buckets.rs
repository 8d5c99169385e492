//! Waiting requests by queue, account and family. Those of one kind share a bucket.

use std::{
    cell::OnceCell,
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    iter::successors,
    ops::Bound,
    sync::Arc,
};

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexMap;
use slab::Slab;

use super::{
    kind::{Family, Kind, needs_no_more},
    limits::once_for_each_job,
    streams::Order,
};
use crate::model::{
    names::QueueName,
    resources::{Amount, Resources},
    task::{Arrival, JobId, Payer, Request, RequestId, Role, Uid},
    time::Time,
};

/// A request's place among those of its account. Smaller goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub priority: Reverse<i32>,
    pub arrival: Arrival,
    pub request: RequestId,
}

impl Turn {
    pub const FIRST: Self = Self {
        priority: Reverse(i32::MAX),
        arrival: Arrival { created: Time::SOON, id: JobId(0) },
        request: RequestId::Job(Uid(uuid::Uuid::nil())),
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FamilyId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccountId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BucketId {
    pub account: AccountId,
    pub family: FamilyId,
    /// Of its first pod.
    pub memory: Amount,
}

/// What one payer has waiting in one queue. Urgent requests have an account apart.
#[derive(Clone)]
pub struct Account {
    pub queue: QueueName,
    pub payer: Payer,
    pub urgent: bool,
    /// None of its requests takes less from a limit.
    pub least: Resources,
    /// The first request of each bucket.
    heads: BTreeMap<Turn, BucketId>,
    requests: BTreeSet<(BucketId, Turn)>,
}

#[derive(Clone)]
struct Kindred {
    family: Arc<Family>,
    /// How many buckets there are of each size.
    memories: BTreeMap<Amount, u32>,
}

#[derive(Clone, Default)]
struct InQueue {
    families: HashMap<Arc<Family>, FamilyId>,
    accounts: HashMap<(Payer, bool), AccountId>,
    buckets: usize,
    /// These two are dropped when a request comes or goes.
    order: Option<Order>,
    least: OnceCell<Vec<Kind>>,
}

#[derive(Clone, Default)]
pub struct Buckets {
    families: Slab<Kindred>,
    accounts: Slab<Account>,
    queues: IndexMap<QueueName, InQueue, RandomState>,
}

impl Buckets {
    pub fn insert(&mut self, family: Family, request: &Request, payer: &Payer, turn: Turn) -> BucketId {
        let (demand, kind) = (&request.demand, family.smallest());
        let mut taken = demand.requests();
        if demand.role != Role::Worker && kind.joins.is_none() {
            taken += &once_for_each_job(&demand.licences, kind.runs);
        }
        let queue = self.queues.entry(demand.queue.clone()).or_default();
        queue.forget();
        let family = *queue.families.entry(Arc::new(family)).or_insert_with_key(|family| {
            FamilyId(self.families.insert(Kindred { family: family.clone(), memories: BTreeMap::new() }) as u32)
        });
        let account = *queue.accounts.entry((payer.clone(), request.urgent)).or_insert_with(|| {
            let (queue, payer, urgent) = (demand.queue.clone(), payer.clone(), request.urgent);
            let (least, (heads, requests)) = (taken.clone(), Default::default());
            AccountId(self.accounts.insert(Account { queue, payer, urgent, least, heads, requests }) as u32)
        });
        let bucket = BucketId { account, family, memory: demand.shape.requests.memory };
        let account = &mut self.accounts[account.0 as usize];
        account.least.lower_to(&taken);
        if account.join(bucket, turn) {
            queue.buckets += 1;
            *self.families[family.0 as usize].memories.entry(bucket.memory).or_default() += 1;
        }
        bucket
    }

    pub fn remove(&mut self, bucket: BucketId, turn: Turn) {
        let (account, family) = (bucket.account.0 as usize, bucket.family.0 as usize);
        let Some(queue) = self.queues.get_mut(&self.accounts[account].queue) else { return };
        queue.forget();
        if !self.accounts[account].leave(bucket, turn) {
            return;
        }
        queue.buckets -= 1;
        if let Entry::Occupied(mut buckets) = self.families[family].memories.entry(bucket.memory) {
            *buckets.get_mut() -= 1;
            if *buckets.get() == 0 {
                buckets.remove();
            }
        }
        if self.families[family].memories.is_empty() {
            queue.families.remove(&self.families.remove(family).family);
        }
        if self.accounts[account].heads.is_empty() {
            let Account { queue: name, payer, urgent, .. } = self.accounts.remove(account);
            queue.accounts.remove(&(payer, urgent));
            if queue.accounts.is_empty() {
                self.queues.swap_remove(&name);
            }
        }
    }

    pub fn order(&self, queue: &QueueName) -> Option<&Order> {
        self.queues.get(queue)?.order.as_ref()
    }

    pub fn set_order(&mut self, queue: &QueueName, order: Option<Order>) {
        if let Some(queue) = self.queues.get_mut(queue) {
            queue.order = order;
        }
    }

    /// Where no host has room for one of these, none has room for any request of the queue.
    pub fn least_in(&self, name: &QueueName) -> &[Kind] {
        let find = || {
            let mut least = Vec::new();
            for (family, memory) in self.families_in(name).filter_map(|id| self.family(id)) {
                let need = (family.smallest(), memory);
                if !least.iter().any(|(known, memory): &(&Family, _)| needs_no_more((known.smallest(), *memory), need))
                {
                    least.retain(|(known, memory)| !needs_no_more(need, (known.smallest(), *memory)));
                    least.push((family, memory));
                }
            }
            least.into_iter().map(|(family, memory)| family.member(memory, None)).collect()
        };
        self.queues.get(name).map_or(&[], |queue| queue.least.get_or_init(find))
    }

    /// Those that have requests waiting.
    pub fn queues(&self) -> impl ExactSizeIterator<Item = &QueueName> {
        self.queues.keys()
    }

    pub fn accounts_in(&self, queue: &QueueName) -> impl Iterator<Item = (AccountId, &Account)> {
        let ids = self.queues.get(queue).into_iter().flat_map(|queue| queue.accounts.values());
        ids.map(|id| (*id, &self.accounts[id.0 as usize]))
    }

    pub fn count_in(&self, queue: &QueueName) -> usize {
        self.queues.get(queue).map_or(0, |queue| queue.buckets)
    }

    pub fn families_in(&self, queue: &QueueName) -> impl Iterator<Item = FamilyId> {
        self.queues.get(queue).into_iter().flat_map(|queue| queue.families.values().copied())
    }

    pub fn account(&self, id: AccountId) -> Option<&Account> {
        self.accounts.get(id.0 as usize)
    }

    /// With the least memory that any of its waiting members asks for.
    pub fn family(&self, id: FamilyId) -> Option<(&Family, Amount)> {
        let Kindred { family, memories } = self.families.get(id.0 as usize)?;
        Some((family, *memories.keys().next()?))
    }

    pub fn kind(&self, bucket: BucketId) -> Option<Kind> {
        let family = &self.families.get(bucket.family.0 as usize)?.family;
        Some(family.member(bucket.memory, Some(&self.account(bucket.account)?.payer)))
    }

    /// In their order.
    pub fn turns_in(&self, bucket: BucketId) -> impl Iterator<Item = Turn> {
        self.account(bucket.account).into_iter().flat_map(move |account| account.turns_from(bucket, Turn::FIRST))
    }

    /// The highest priority first.
    pub fn oldest_of_each_priority(&self, bucket: BucketId) -> impl Iterator<Item = Turn> {
        successors(self.turns_in(bucket).next(), move |turn| {
            let last = Turn { arrival: Arrival { created: Time::NEVER, ..turn.arrival }, ..*turn };
            self.account(bucket.account)?.turns_from(bucket, last).find(|next| next.priority != turn.priority)
        })
    }
}

impl InQueue {
    fn forget(&mut self) {
        (self.order, self.least) = Default::default();
    }
}

impl Account {
    /// Each bucket with its first request, in order.
    pub fn heads_from(&self, from: Turn) -> impl Iterator<Item = (Turn, BucketId)> {
        let from = if from == Turn::FIRST { Bound::Unbounded } else { Bound::Included(from) };
        self.heads.range((from, Bound::Unbounded)).map(|(turn, bucket)| (*turn, *bucket))
    }

    fn turns_from(&self, bucket: BucketId, from: Turn) -> impl Iterator<Item = Turn> {
        self.requests.range((bucket, from)..).take_while(move |(other, _)| *other == bucket).map(|(_, turn)| *turn)
    }

    /// Returns whether the bucket is new.
    fn join(&mut self, bucket: BucketId, turn: Turn) -> bool {
        let head = self.turns_from(bucket, Turn::FIRST).next();
        self.requests.insert((bucket, turn));
        if head.is_none_or(|head| turn < head) {
            head.and_then(|head| self.heads.remove(&head));
            self.heads.insert(turn, bucket);
        }
        head.is_none()
    }

    /// Returns whether the bucket is gone.
    fn leave(&mut self, bucket: BucketId, turn: Turn) -> bool {
        self.requests.remove(&(bucket, turn));
        if self.heads.remove(&turn).is_none() {
            return false;
        }
        let next = self.turns_from(bucket, turn).next();
        self.heads.extend(next.map(|next| (next, bucket)));
        next.is_none()
    }
}
