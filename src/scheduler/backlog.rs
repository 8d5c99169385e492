//! The waiting requests, and what each has been told and is owed.

use std::{cmp::Reverse, collections::BTreeMap, hash::BuildHasher};

use foldhash::{HashSet, fast::RandomState, quality::FixedState};
use indexmap::{IndexMap, IndexSet};

use super::{
    Decision,
    buckets::{BucketId, Buckets, Turn},
    kind::{Family, Kind},
    streams::Order,
};
use crate::model::{
    affinity::PodTerm,
    names::{ProjectName, QueueName},
    resources::Resource,
    site_index::LoadTest,
    task::{Demand, Payer, Request, RequestId},
    wait::Wait,
};

#[derive(Clone)]
struct Entry {
    request: Request,
    bucket: BucketId,
    /// A digest of the last reason that it was given.
    told: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Backlog {
    entries: IndexMap<RequestId, Box<Entry>, RandomState>,
    buckets: Buckets,
    /// Their user's turn has come and gone to a later job, so fair share no longer holds them back.
    owed_turn: IndexSet<RequestId, RandomState>,
    urgent: usize,
    /// For how many of a request's runs room is being freed, oldest claim first.
    claims: IndexMap<RequestId, u32, RandomState>,
    /// How many requests each project has that ask for each licence.
    licence_seekers: BTreeMap<(Resource, ProjectName), u32>,
    /// How many requests have each test of a site index.
    load_tests: BTreeMap<LoadTest, u32>,
    /// Those that may have no reason, or the wrong one about a claim.
    untold: Vec<RequestId>,
    /// The keys of the labels that any pod rule has looked at.
    heeded_labels: HashSet<String>,
    /// Until some rule tells payers apart, all of a queue's requests share one account.
    heeds_payers: bool,
    /// Whether the last pass is out of date.
    stirred: bool,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_urgent(&self) -> bool {
        self.urgent > 0
    }

    pub fn buckets(&self) -> &Buckets {
        &self.buckets
    }

    pub fn insert(&mut self, id: RequestId, request: Request) {
        if self.entries.get(&id).is_none_or(|known| known.request != request) {
            self.remove(id);
            self.heed(request.demand.members().flat_map(|(shape, _)| shape.constraints.pod_rules.terms()));
            self.file(id, request);
        }
    }

    pub fn withdraw(&mut self, id: RequestId) {
        self.stirred |= self.remove(id).is_some();
    }

    /// Takes a request's first element. The request keeps its turn for the next, if there is one.
    pub fn take_next(&mut self, id: RequestId) -> Option<Request> {
        let Entry { request, told, .. } = &mut **self.entries.get_mut(&id)?;
        let Some(next) = request.then.pop_first() else { return self.remove(id) };
        let taken = Request {
            demand: request.demand.clone(),
            tasks: request.tasks.clone(),
            then: Default::default(),
            ..*request
        };
        request.tasks.iter_mut().for_each(|task| task.run.element = next);
        self.owed_turn.swap_remove(&id);
        self.untold.extend(told.take().map(|_| id));
        Some(taken)
    }

    /// Each waiting request has a number below `len`, which changes as others go.
    pub fn numbered(&self, number: usize) -> Option<RequestId> {
        self.entries.get_index(number).map(|(id, _)| *id)
    }

    pub fn demand(&self, id: RequestId) -> Option<&Demand> {
        self.entries.get(&id).map(|entry| &entry.request.demand)
    }

    pub fn bucket(&self, id: RequestId) -> Option<BucketId> {
        self.entries.get(&id).map(|entry| entry.bucket)
    }

    pub fn kind(&self, id: RequestId) -> Option<Kind> {
        self.buckets.kind(self.bucket(id)?)
    }

    pub fn turn(&self, id: RequestId) -> Option<Turn> {
        self.entries.get(&id).map(|entry| turn(id, &entry.request))
    }

    pub fn owed_turn(&self) -> &IndexSet<RequestId, RandomState> {
        &self.owed_turn
    }

    pub fn owe_turn(&mut self, id: RequestId) {
        self.owed_turn.insert(id);
    }

    /// How many elements a request stands for.
    pub fn runs_of(&self, id: RequestId) -> u32 {
        self.entries.get(&id).map_or(0, |entry| entry.request.then.len() + 1)
    }

    pub fn assured_runs_of(&self, id: RequestId) -> u32 {
        self.entries.get(&id).map_or(0, |entry| entry.request.assured.min(self.runs_of(id)))
    }

    /// Each licence, with each project that waits for it.
    pub fn licence_seekers(&self) -> impl Iterator<Item = &(Resource, ProjectName)> {
        self.licence_seekers.keys()
    }

    pub fn load_tests(&self) -> impl Iterator<Item = &LoadTest> {
        self.load_tests.keys()
    }

    pub fn claims(&self) -> Vec<(RequestId, u32)> {
        self.claims.iter().map(|(request, claims)| (*request, *claims)).collect()
    }

    pub fn claims_of(&self, id: RequestId) -> u32 {
        self.claims.get(&id).copied().unwrap_or(0)
    }

    pub fn set_claims(&mut self, id: RequestId, claims: u32) {
        let before = if claims > 0 { self.claims.insert(id, claims) } else { self.claims.shift_remove(&id) };
        self.untold.extend((before.is_some() != (claims > 0)).then_some(id));
    }

    pub fn take_untold(&mut self) -> Vec<RequestId> {
        std::mem::take(&mut self.untold)
    }

    /// Gives a request its bucket's reason, unless it knows that or has a claim.
    pub fn tell(&mut self, id: RequestId, wait: &Wait) -> Option<Decision> {
        let wait = if self.claims.contains_key(&id) { &Wait::Preempting } else { wait };
        let digest = Some(FixedState::default().hash_one(wait));
        let is_news = std::mem::replace(&mut self.entries.get_mut(&id)?.told, digest) != digest;
        is_news.then(|| Decision::Wait { request: id, wait: wait.clone() })
    }

    /// From now on, tells requests apart by the labels that these terms look at.
    pub fn heed<'a>(&mut self, terms: impl IntoIterator<Item = &'a PodTerm>) {
        let known = self.heeded_labels.len();
        self.heeded_labels.extend(terms.into_iter().flat_map(|term| term.pods.label_keys()).cloned());
        if self.heeded_labels.len() > known {
            self.file_again();
        }
    }

    /// From now on, gives each payer an account.
    pub fn heed_payers(&mut self) {
        self.heeds_payers = true;
        self.file_again();
    }

    pub fn heeds_payers(&self) -> bool {
        self.heeds_payers
    }

    pub fn set_order(&mut self, queue: &QueueName, order: Option<Order>) {
        self.buckets.set_order(queue, order);
    }

    pub fn forget_orders(&mut self) {
        Vec::from_iter(self.buckets.queues().cloned()).iter().for_each(|queue| self.set_order(queue, None));
        self.stirred = true;
    }

    pub fn stir(&mut self) {
        self.stirred = true;
    }

    pub fn is_stirred(&self) -> bool {
        self.stirred
    }

    /// Returns whether a pass is due.
    pub fn settle(&mut self) -> bool {
        std::mem::take(&mut self.stirred)
    }

    fn remove(&mut self, id: RequestId) -> Option<Request> {
        let Entry { request, bucket, .. } = *self.entries.swap_remove(&id)?;
        self.buckets.remove(bucket, turn(id, &request));
        self.owed_turn.swap_remove(&id);
        self.urgent -= usize::from(request.urgent);
        licence_seekers(&request.demand).for_each(|seeker| count_off(&mut self.licence_seekers, seeker));
        load_tests(&request.demand).for_each(|test| count_off(&mut self.load_tests, test));
        Some(request)
    }

    fn file_again(&mut self) {
        let mut entries = std::mem::take(&mut self.entries);
        for (id, entry) in &mut entries {
            self.buckets.remove(entry.bucket, turn(*id, &entry.request));
            entry.bucket = self.put_in_bucket(*id, &mut entry.request);
        }
        (self.entries, self.stirred) = (entries, true);
    }

    fn put_in_bucket(&mut self, id: RequestId, request: &mut Request) -> BucketId {
        let payer = if self.heeds_payers { &request.demand.payer } else { &Payer::anyone() };
        let bucket =
            self.buckets.insert(Family::of(id, request, &self.heeded_labels), request, payer, turn(id, request));
        // One copy of the names serves all of an account's requests.
        if let Some(account) = self.buckets.account(bucket.account).filter(|_| self.heeds_payers) {
            (request.demand.queue, request.demand.payer) = (account.queue.clone(), account.payer.clone());
        }
        bucket
    }

    fn file(&mut self, id: RequestId, mut request: Request) {
        let bucket = self.put_in_bucket(id, &mut request);
        licence_seekers(&request.demand).for_each(|seeker| *self.licence_seekers.entry(seeker).or_default() += 1);
        load_tests(&request.demand).for_each(|test| *self.load_tests.entry(test).or_default() += 1);
        self.urgent += usize::from(request.urgent);
        self.entries.insert(id, Box::new(Entry { request, bucket, told: None }));
        self.untold.push(id);
        self.stirred = true;
    }
}

fn turn(id: RequestId, request: &Request) -> Turn {
    Turn { priority: Reverse(request.priority), arrival: request.arrival, request: id }
}

fn count_off<K: Ord>(counts: &mut BTreeMap<K, u32>, key: K) {
    let left = counts.remove(&key).filter(|count| *count > 1);
    counts.extend(left.map(|count| (key, count - 1)));
}

/// Only a command has any, and all its pods are alike.
fn load_tests(demand: &Demand) -> impl Iterator<Item = LoadTest> {
    demand.shape.constraints.load_tests().cloned()
}

fn licence_seekers(Demand { licences, payer, .. }: &Demand) -> impl Iterator<Item = (Resource, ProjectName)> {
    licences.iter().map(|(licence, _)| (licence, payer.project.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scheduler::tests::site::{labelled, request_id, task, task_id, term};

    #[test]
    fn buckets_split_only_on_labels_that_a_rule_looks_at() {
        let mut backlog = Backlog::default();
        for number in 0..100 {
            let labels = format!("job={number} app={}", number % 2);
            backlog.insert(request_id(task_id(number)), labelled(task("q", "cpu=1"), "default", &labels));
        }
        assert_eq!(backlog.buckets.families_in(&"q".into()).count(), 1);
        backlog.heed([&term("app=1", "zone")]);
        assert_eq!(backlog.buckets.families_in(&"q".into()).count(), 2);
        assert_eq!(backlog.buckets.count_in(&"q".into()), 2);
        (0..100).step_by(2).for_each(|number| backlog.withdraw(request_id(task_id(number))));
        assert_eq!(backlog.buckets.count_in(&"q".into()), 1);
    }
}
