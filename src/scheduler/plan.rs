//! The room that is held for waiting requests. Each pass over them starts with none.

use std::{collections::BTreeSet, time::Duration};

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
    resources::Resources,
    task::RequestId,
    time::Time,
};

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
    pub passes: usize,
    /// When each bucket's search last came to nothing, and how many have in this pass.
    failed: HashMap<(BucketId, Search), Time>,
    failures: u32,
    /// When held room would be free again.
    pub ends: BTreeSet<Time>,
    places: IndexSet<Place, RandomState>,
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
    pub hosts: Vec<HostName>,
    pub due: Due,
    /// When it would end.
    pub until: Time,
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
    pub(super) fn drop_holds(&mut self) -> Vec<Claim> {
        let Plan { claims, reservations, former, mut failed, places, passes, .. } = std::mem::take(&mut self.plan);
        failed.retain(|_, at| *at + SEARCH_AGAIN_AFTER > self.now);
        places.iter().for_each(|place| self.change_book(place, |book| book.holds.clear()));
        let mut latest: IndexMap<_, _, _> = reservations.into_iter().map(|made| (made.request, made)).collect();
        // A pass that began again may not have come to all of them.
        let was_missed = |request: &RequestId| !latest.contains_key(request) && self.backlog.bucket(*request).is_some();
        let missed = former.into_iter().filter(|(request, _)| was_missed(request));
        latest.extend(Vec::from_iter(missed.take(latest.len() + 64)));
        self.plan = Plan { former: latest, failed, passes: passes.wrapping_add(1), ..Plan::default() };
        claims
    }

    pub(super) fn needs(&self, kind: &Kind, hosts: &[HostIndex]) -> Needs {
        let (mut needs, mut once) = (Needs::default(), self.asked_once(kind));
        for (rank, (shape, host)) in kind.demand.shapes().zip(hosts).enumerate() {
            let once: Resources = std::mem::take(&mut once);
            for (place, taken) in self.takings(&kind.demand.charge(rank), shape, &self.hosts[*host].spec.name, &once) {
                *needs.entry(place).or_default() += &taken;
            }
        }
        needs
    }

    pub(super) fn hold(&mut self, needs: Needs, [start, end]: [Time; 2], reservation: Option<usize>) {
        for (place, held) in needs {
            self.change_book(&place, |book| book.holds.push(Hold { start, end, held, reservation }));
            self.plan.places.insert(place);
        }
        self.plan.ends.insert(end);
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
