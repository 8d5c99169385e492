//! The room that is held for waiting requests. Each pass over them gives it out anew.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use foldhash::{HashMap, fast::RandomState};
use indexmap::{IndexMap, IndexSet};

use super::{
    Scheduler,
    book::{Hold, Use},
    bookings::Place,
    buckets::BucketId,
    hosts::{HostEntry, HostIndex},
    kind::Kind,
    refusal::Blocker,
    view::View,
};
use crate::model::{
    names::{HostName, QueueName},
    resources::{Amount, Resources},
    task::RequestId,
    time::Time,
};

/// Once one in so many of the cluster's CPUs has come free, any reservation may have an earlier start.
const LARGE_PART: Amount = 64;
const FAILURES_PER_PASS: u32 = 16;
const SEARCH_AGAIN_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct Plan {
    /// One for each run, oldest first.
    pub claims: Vec<Claim>,
    /// In the order of their requests.
    pub reservations: Vec<Reservation>,
    /// Those of the pass before.
    pub former: IndexMap<RequestId, Reservation, RandomState>,
    /// The requests that have reservations, by their queue and whether they wait for hosts.
    rivals: HashMap<(QueueName, bool), Vec<RequestId>>,
    /// Those that got their turn by a guarantee, under each queue that gave it.
    pub guaranteed: HashMap<QueueName, Vec<RequestId>>,
    pub passes: usize,
    /// When each bucket's search last came to nothing, and how many have in this pass.
    failed: HashMap<(BucketId, Search), Time>,
    failures: u32,
    /// When held room would be free again.
    pub ends: BTreeSet<Time>,
    places: IndexSet<Place, RandomState>,
    holds_caps: bool,
    /// The holds of so many of the `former` are still in the books. No view heeds one until the pass confirms it.
    kept: usize,
    /// Whether something has happened, other than endings and arrivals, that may have spoilt a reservation.
    is_in_doubt: bool,
    /// The CPU that endings have freed since they last called for a review of every reservation.
    freed: Amount,
}

/// What a demand takes in each book.
pub type Needs = IndexMap<Place, Use, RandomState>;

/// Room that is being freed for one run of a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub request: RequestId,
    /// One for each pod.
    pub hosts: Vec<HostName>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    pub request: RequestId,
    pub queue: QueueName,
    pub blocker: Blocker,
    /// One for each pod. None, if only caps are held.
    pub hosts: Arc<[HostName]>,
    pub due: Due,
    /// When it would end.
    pub until: Time,
    /// When an earlier start was last looked for.
    pub reviewed: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    At(Time),
    /// It waits for work that has no known end. Once its `patience` has passed, it tries other hosts.
    Unknown {
        since: Time,
        patience: Duration,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Search {
    Reservation,
    Victims,
}

impl Plan {
    /// Jobs that wait for their own user's limit must not use up the reservations of those that wait for hosts.
    pub fn rivals(&self, queue: &QueueName, blocker: Blocker) -> &[RequestId] {
        self.rivals.get(&(queue.clone(), blocker.is_hosts())).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, reservation: Reservation) {
        let Reservation { request, queue, blocker, .. } = &reservation;
        self.rivals.entry((queue.clone(), blocker.is_hosts())).or_default().push(*request);
        self.reservations.push(reservation);
    }

    pub fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// How many reservations have holds in the books.
    pub fn held(&self) -> usize {
        self.kept.max(self.reservations.len())
    }

    /// The reservation that had the next turn in the last pass, if its holds are still in the books.
    pub fn next_kept(&self) -> Option<&Reservation> {
        let nth = self.reservations.len();
        self.former.get_index(nth).filter(|_| nth < self.kept).map(|(_, reservation)| reservation)
    }

    /// A search that fails is costly, and likely to fail again.
    pub fn may_search(&self, bucket: BucketId, search: Search, now: Time) -> bool {
        let is_due = |failed: &Time| *failed + SEARCH_AGAIN_AFTER <= now;
        self.failures < FAILURES_PER_PASS || self.failed.get(&(bucket, search)).is_none_or(is_due)
    }

    pub fn note_search(&mut self, bucket: BucketId, search: Search, failed_at: Option<Time>) {
        self.failed.remove(&(bucket, search));
        self.failed.extend(failed_at.map(|at| ((bucket, search), at)));
        self.failures += u32::from(failed_at.is_some());
    }
}

impl Scheduler {
    pub fn reservations(&self) -> &[Reservation] {
        &self.plan.reservations
    }

    pub fn claims(&self) -> &[Claim] {
        &self.plan.claims
    }

    /// Returns the claims that there were.
    pub(super) fn begin_plan(&mut self) -> Vec<Claim> {
        let plan = &mut self.plan;
        let (claims, reservations) = (std::mem::take(&mut plan.claims), std::mem::take(&mut plan.reservations));
        let is_sound = !std::mem::take(&mut plan.is_in_doubt) && claims.is_empty() && !self.topology.has_preemption;
        plan.failed.retain(|_, at| *at + SEARCH_AGAIN_AFTER > self.now);
        plan.rivals.clear();
        plan.guaranteed.clear();
        (plan.kept, plan.failures, plan.passes) = (reservations.len(), 0, plan.passes.wrapping_add(1));

        let mut latest: IndexMap<_, _, _> = reservations.into_iter().map(|made| (made.request, made)).collect();
        // A pass that began again may not have come to all of them.
        let was_missed = |request: &RequestId| !latest.contains_key(request) && self.backlog.bucket(*request).is_some();
        let missed = plan.former.drain(..).filter(|(request, _)| was_missed(request));
        latest.extend(Vec::from_iter(missed.take(latest.len() + 64)));
        plan.former = latest;
        if !is_sound || plan.former.len() < plan.kept {
            self.drop_holds(|_| true);
        }
        claims
    }

    /// Backfill would take the room of a reservation that kept a date which it no longer needs.
    pub(super) fn note_ending(&mut self, expected: Option<Time>, cpu: Amount) {
        if self.plan.reservations.is_empty() {
            return;
        }
        let freed = self.plan.freed.saturating_add(cpu);
        let is_much = freed >= self.topology.cpu / LARGE_PART;
        self.plan.freed = if is_much { 0 } else { freed };
        let is_outdated = |held: &&mut Reservation| is_much || Some(held.due) == expected.map(Due::At);
        self.plan.reservations.iter_mut().filter(is_outdated).for_each(|held| held.reviewed = Time::SOON);
    }

    /// Frees the room that is still held for reservations of the last pass which this one has not confirmed.
    pub(super) fn drop_unconfirmed(&mut self) {
        let confirmed = self.plan.reservations.len();
        if self.plan.kept > confirmed {
            self.drop_holds(|hold| hold.reservation.is_some_and(|nth| nth >= confirmed));
        }
    }

    /// Whether a pod on that host may take room that is held.
    pub(super) fn holds_bear_on(&self, host: &HostName) -> bool {
        self.plan.holds_caps || self.hosts.get(host).is_some_and(|host| !host.pods.book.holds.is_empty())
    }

    fn drop_holds(&mut self, is_void: impl Fn(&Hold) -> bool) {
        (self.plan.kept, self.plan.holds_caps) = (0, false);
        self.plan.ends.clear();
        for place in std::mem::take(&mut self.plan.places) {
            if self.book(&place).is_some_and(|book| book.holds.iter().any(&is_void)) {
                self.change_book(&place, |book| book.holds.retain(|hold| !is_void(hold)));
            }
            let ends = Vec::from_iter(self.book(&place).iter().flat_map(|book| &book.holds).map(|hold| hold.end));
            ends.into_iter().for_each(|end| self.note_hold(place.clone(), end));
        }
    }

    fn note_hold(&mut self, place: Place, end: Time) {
        self.plan.holds_caps |= matches!(place, Place::Cap(_));
        self.plan.places.insert(place);
        self.plan.ends.insert(end);
    }

    pub(super) fn needs(&self, kind: &Kind, hosts: &[HostIndex]) -> Needs {
        let (mut needs, once) = (Needs::default(), self.asked_once(kind));
        let (seats, mut rank) = (Vec::from_iter(kind.demand.shapes().zip(hosts)), 0);
        for alike in seats.chunk_by(|one, next| !kind.demand.is_master() && one == next) {
            let (shape, host) = alike[0];
            let (host, charge) = (&self.hosts[*host].spec.name, kind.demand.charge(rank));
            for (place, taken) in self.takings(&charge, &shape.times(alike.len() as u32), host, Resources::default) {
                // Any pod may come to lead its run, so each cap is asked for what that carries.
                let amount = if matches!(place, Place::Cap(_)) { once.clone() } else { Resources::default() };
                *needs.entry(place).or_insert(Use { amount, ..Use::default() }) += &taken;
            }
            rank += alike.len();
        }
        needs
    }

    pub(super) fn hold(&mut self, needs: Needs, [start, end]: [Time; 2], reservation: Option<usize>) {
        for (place, held) in needs {
            self.change_book(&place, |book| book.holds.push(Hold { start, end, held, reservation }));
            self.note_hold(place, end);
        }
    }

    pub(super) fn names_of(&self, hosts: &[HostIndex]) -> Vec<HostName> {
        hosts.iter().map(|host| self.hosts[*host].spec.name.clone()).collect()
    }

    /// The seats that a demand had in the pass before, if they will still do. Others have been planned around them.
    pub(super) fn seat_again(&self, kind: &Kind, view: View, former: &[HostName]) -> Option<Vec<HostIndex>> {
        let queue = self.queue(&kind.demand.queue).filter(|_| !former.is_empty())?;
        let (hosts, mut seats) = (self.indices_of(former), HashMap::default());
        former.iter().for_each(|host| *seats.entry(host).or_insert(0) += 1);
        let only = |host: &HostEntry, mates| seats.get(&host.spec.name).is_some_and(|seats| mates < *seats);
        self.seat(queue, kind, View { among: Some(&hosts), only: Some(&only), ..view })
    }

    pub(super) fn indices_of(&self, hosts: &[HostName]) -> Vec<HostIndex> {
        hosts.iter().filter_map(|name| self.hosts.index_of(name)).collect()
    }
}
