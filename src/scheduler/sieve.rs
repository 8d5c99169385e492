//! Which of a queue's buckets a pass need not try. It never skips one that could start.
//!
//! Within a pass room only shrinks, so what is refused once stays refused, and so does anything larger of its family.

use foldhash::{HashMap, HashSet};

use super::{
    Scheduler,
    buckets::{AccountId, BucketId, FamilyId},
    kind::Kind,
    licences::Contest,
    line::Contender,
    ranking::Tier,
    refusal::Blocker,
    streams::Source,
};
use crate::model::{names::QueueName, resources::Amount};

/// So many of a queue's blocked buckets, at least, get to look for a reservation that is left, or for victims.
const FEWEST_TRIES: usize = 16;
/// So many families can be asked again after a start.
const FEW_FAMILIES: usize = 128;
/// Among so many, it costs little to seek out a family that then turns out not to fit.
const FEW_BUCKETS: usize = 256;

pub struct Sieve {
    tier: Tier,
    mesh: Mesh,
    /// Everything passes until there have been so many refusals.
    depth: usize,
    refused: usize,
    started: usize,
    blocked_by_hosts: usize,
    blocked_otherwise: usize,
    /// The families that may have a member which passes, each with the memory from which none does.
    hopeful: HashMap<FamilyId, Amount>,
    refused_from: HashMap<(FamilyId, AccountId), Amount>,
    barred_accounts: HashSet<AccountId>,
    /// These pass any mesh, until the reservations for such as they have been given out.
    capped: Vec<BucketId>,
}

/// What passes, besides all that can start. It narrows as the queue's reservations are given out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mesh {
    Everything,
    /// Those that it is worth holding room for.
    Blocked,
    BlockedByHosts,
    NothingElse,
}

impl Sieve {
    pub fn new(scheduler: &Scheduler, tier: Tier, capped: Vec<BucketId>) -> Self {
        let share = scheduler.settings.effort.lookahead / scheduler.backlog.buckets().queues().len().max(1);
        let depth = if scheduler.topology.has_preemption { share.max(FEWEST_TRIES) } else { share };
        let (refused, blocked_by_hosts, blocked_otherwise, hopeful, refused_from, barred_accounts) = Default::default();
        let mesh = Mesh::Everything;
        Self {
            tier,
            mesh,
            depth,
            refused,
            started: 0,
            blocked_by_hosts,
            blocked_otherwise,
            hopeful,
            refused_from,
            barred_accounts,
            capped,
        }
    }

    pub fn admits_no_family(&self) -> bool {
        self.mesh != Mesh::Everything && self.hopeful.is_empty()
    }

    pub fn admits_source(&self, source: Source) -> bool {
        self.is_capped(source) || !self.barred_accounts.contains(&source.account())
    }

    pub fn is_capped(&self, source: Source) -> bool {
        matches!(source, Source::Bucket(bucket) if self.capped.contains(&bucket))
    }

    pub fn admits(&self, BucketId { account, family, memory }: BucketId) -> bool {
        self.mesh == Mesh::Everything
            || (self.hopeful.get(&family).is_some_and(|bound| memory < *bound)
                && self.refused_from.get(&(family, account)).is_none_or(|bound| memory < *bound))
    }

    pub fn note_start(&mut self, scheduler: &Scheduler, family: FamilyId) {
        let is_spent =
            |bound: &Amount| scheduler.backlog.buckets().family(family).is_none_or(|(_, least)| least >= *bound);
        if self.hopeful.get(&family).is_some_and(is_spent) {
            self.hopeful.remove(&family);
        }
        // It has most likely taken the room that the others were hoping for, unless many have started already.
        self.started += 1;
        if self.mesh == Mesh::NothingElse && self.hopeful.len() <= FEW_FAMILIES && self.started.is_power_of_two() {
            self.hopeful.retain(|family, _| scheduler.family_may_have_vacancy(*family));
        }
    }

    pub fn note_refusal(
        &mut self,
        scheduler: &mut Scheduler,
        refused: &Contender,
        by: Option<Blocker>,
        contest: &Contest,
    ) {
        let Contender { bucket: BucketId { account, family, memory }, kind, .. } = refused;
        self.refused += 1;
        self.blocked_by_hosts += usize::from(by.is_some_and(Blocker::is_hosts));
        self.blocked_otherwise += usize::from(by.is_some_and(|by| !by.is_hosts()));
        self.narrow(scheduler, &kind.demand.queue, contest);
        if self.mesh.passes(by) || !self.hopeful.contains_key(family) {
            return;
        }
        if self.mesh > Mesh::Blocked && scheduler.bars_account(*account) {
            self.barred_accounts.insert(*account);
        } else if !self.passes(scheduler, *family, None, contest) {
            self.hopeful.remove(family);
        } else if !self.passes(scheduler, *family, Some(*memory), contest) {
            self.hopeful.insert(*family, *memory);
        } else {
            self.refused_from.insert((*family, *account), *memory);
        }
    }

    fn narrow(&mut self, scheduler: &mut Scheduler, queue: &QueueName, contest: &Contest) {
        let is_served =
            |blocker, tries| tries >= self.depth.max(FEWEST_TRIES) || !scheduler.has_reservation_left(queue, blocker);
        if is_served(Blocker::Cap, self.blocked_otherwise) {
            self.capped.clear();
        }
        let mesh = match () {
            () if self.refused < self.depth => Mesh::Everything,
            () if self.blocked_by_hosts >= self.depth && is_served(Blocker::Hosts, self.blocked_by_hosts) => {
                Mesh::NothingElse
            }
            () if is_served(Blocker::Cap, self.blocked_otherwise) => Mesh::BlockedByHosts,
            () => Mesh::Blocked,
        };
        if std::mem::replace(&mut self.mesh, mesh) == mesh {
            return;
        }
        let buckets = scheduler.backlog.buckets();
        let has_vacancy = |kind: &Kind| scheduler.may_have_vacancy(kind, kind.demand.shape.requests.memory);
        let has_hope = mesh != Mesh::NothingElse || buckets.least_in(queue).iter().any(has_vacancy);
        let mut families = if has_hope { buckets.families_in(queue).collect() } else { Vec::new() };
        // Most families fail the narrowest mesh, and to ask each now is cheaper than to meet each in the line.
        if mesh == Mesh::NothingElse {
            families.retain(|family| scheduler.family_may_have_vacancy(*family));
            if buckets.count_in(queue) > FEW_BUCKETS {
                families.retain(|family| self.passes(scheduler, *family, None, contest));
            }
        }
        self.hopeful = families.into_iter().map(|family| (family, Amount::MAX)).collect();
    }

    /// Whether anyone's member of that size would, or else the smallest that waits.
    fn passes(&self, scheduler: &mut Scheduler, id: FamilyId, memory: Option<Amount>, contest: &Contest) -> bool {
        let Some((family, least)) = scheduler.backlog.buckets().family(id) else { return false };
        let memory = memory.unwrap_or(least);
        if self.mesh == Mesh::NothingElse && !scheduler.may_have_vacancy(family.smallest(), memory) {
            return false;
        }
        let kind = family.member(memory, None);
        let passes = scheduler.tier(&kind, contest) <= self.tier
            && match self.mesh {
                Mesh::NothingElse => scheduler.can_start(&kind),
                mesh => scheduler.bar(&kind).is_none_or(|wait| mesh.passes(Blocker::behind(&wait))),
            };
        if !passes {
            scheduler.watch_pods_for(&kind);
        }
        passes
    }
}

impl Mesh {
    fn passes(self, blocker: Option<Blocker>) -> bool {
        match self {
            Self::Everything => true,
            Self::Blocked => blocker.is_some(),
            Self::BlockedByHosts => blocker.is_some_and(Blocker::is_hosts),
            Self::NothingElse => false,
        }
    }
}

impl Scheduler {
    fn family_may_have_vacancy(&self, id: FamilyId) -> bool {
        self.backlog.buckets().family(id).is_some_and(|(family, least)| self.may_have_vacancy(family.smallest(), least))
    }

    /// Whether the payer's own limits, or the queue's list of users, refuse all that it has waiting there.
    fn bars_account(&self, id: AccountId) -> bool {
        let Some(account) = self.backlog.buckets().account(id) else { return false };
        let is_reached = |cap| {
            let book = self.books.of_caps.get(&cap);
            book.is_some_and(|book| !self.overruns(&cap, &book.used.amount, &account.least).is_empty())
        };
        self.queue(&account.queue).is_some_and(|queue| self.check_access(queue, &account.payer.user).is_err())
            || self.limits_on(&account.queue, &account.payer).iter().filter_map(|limit| limit.cap(None)).any(is_reached)
    }
}
