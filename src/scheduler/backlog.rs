//! Waiting requests. Those of one kind share a bucket, so that one refusal answers for all of them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    iter::successors,
    sync::Arc,
};

use indexmap::IndexMap;

use super::{
    Decision,
    refusal::{Change, Refusal},
};
use crate::model::{
    affinity::PodTerm,
    resources::Resources,
    task::{Arrival, Demand, Identity, Request, RequestId, Role, RunId, Shape, TaskId},
    time::Time,
    wait::Wait,
};

/// All of a request that decides where it fits.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// Its pods have only those labels that some pod rule looks at.
    pub demand: Demand,
    pub urgent: bool,
    /// The run that it adds pods to, where that matters: it shares that run's hosts and licences.
    pub joins: Option<RunId>,
    /// How many jobs its pods count as.
    pub runs: u32,
}

/// A request's place in its bucket. Smaller goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub priority: Reverse<i32>,
    pub arrival: Arrival,
    pub request: RequestId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BucketId(u64);

#[derive(Clone)]
struct Bucket {
    kind: Arc<Kind>,
    turns: BTreeSet<Turn>,
    refusal: Option<Refusal>,
    /// Something has changed that may lift its refusal.
    awake: bool,
    reservations_ahead: usize,
    /// Requests that have not been told their reason.
    untold: BTreeSet<Turn>,
}

#[derive(Clone)]
struct Entry {
    request: Request,
    bucket: BucketId,
    turn: Turn,
    /// Its user's turn has come and gone to a later job, so fair share no longer holds it back.
    is_owed_turn: bool,
}

#[derive(Clone, Default)]
pub struct Backlog {
    buckets: BTreeMap<BucketId, Bucket>,
    by_kind: HashMap<Arc<Kind>, BucketId>,
    last_bucket: BucketId,
    entries: HashMap<RequestId, Entry>,
    /// For how many of a request's runs room is being freed, oldest claim first.
    claims: IndexMap<RequestId, u32>,
    /// The keys of the labels that any pod rule has looked at.
    heeded_labels: HashSet<String>,
    change: Option<Change>,
    /// Whether the last pass is out of date.
    stirred: bool,
    /// The buckets that other pods' coming or going may help.
    refused_by_pods: HashSet<BucketId>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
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
        let Entry { request, bucket, turn, is_owed_turn } = self.entries.get_mut(&id)?;
        *is_owed_turn = false;
        let Some(next) = request.then.pop_first() else { return self.remove(id) };
        let taken = Request {
            demand: request.demand.clone(),
            tasks: request.tasks.clone(),
            then: Default::default(),
            ..*request
        };
        request.tasks.iter_mut().for_each(|task| task.run.element = next);
        self.buckets.get_mut(bucket)?.untold.insert(*turn);
        Some(taken)
    }

    pub fn kind(&self, id: RequestId) -> Option<&Arc<Kind>> {
        self.kind_of(self.entries.get(&id)?.bucket)
    }

    pub fn turn(&self, id: RequestId) -> Option<Turn> {
        self.entries.get(&id).map(|entry| entry.turn)
    }

    pub fn is_owed_turn(&self, id: RequestId) -> bool {
        self.entries.get(&id).is_some_and(|entry| entry.is_owed_turn)
    }

    pub fn owe_turn(&mut self, id: RequestId) {
        self.entries.entry(id).and_modify(|entry| entry.is_owed_turn = true);
    }

    /// How many elements a request stands for.
    pub fn runs_of(&self, id: RequestId) -> u32 {
        self.entries.get(&id).map_or(0, |entry| entry.request.then.len() + 1)
    }

    pub fn assured_runs_of(&self, id: RequestId) -> u32 {
        self.entries.get(&id).map_or(0, |entry| entry.request.assured.min(self.runs_of(id)))
    }

    pub fn reservations_ahead_of(&self, id: RequestId) -> usize {
        self.entries
            .get(&id)
            .and_then(|entry| self.buckets.get(&entry.bucket))
            .map_or(0, |bucket| bucket.reservations_ahead)
    }

    pub fn buckets(&self) -> impl Iterator<Item = (BucketId, &Arc<Kind>)> {
        self.buckets.iter().map(|(id, bucket)| (*id, &bucket.kind))
    }

    pub fn kind_of(&self, bucket: BucketId) -> Option<&Arc<Kind>> {
        self.buckets.get(&bucket).map(|bucket| &bucket.kind)
    }

    pub fn requests_in(&self, bucket: BucketId) -> impl Iterator<Item = RequestId> {
        self.buckets.get(&bucket).into_iter().flat_map(|bucket| &bucket.turns).map(|turn| turn.request)
    }

    /// The highest priority first.
    pub fn oldest_of_each_priority(&self, bucket: BucketId) -> impl Iterator<Item = Turn> {
        self.buckets.get(&bucket).into_iter().flat_map(|Bucket { turns, .. }| {
            successors(turns.first().copied(), |turn| {
                let last = Turn { arrival: Arrival { created: Time::NEVER, ..turn.arrival }, ..*turn };
                turns.range(last..).find(|next| next.priority != turn.priority).copied()
            })
        })
    }

    pub fn claims(&self) -> Vec<(RequestId, u32)> {
        self.claims.iter().map(|(request, claims)| (*request, *claims)).collect()
    }

    pub fn claims_of(&self, id: RequestId) -> u32 {
        self.claims.get(&id).copied().unwrap_or(0)
    }

    pub fn set_claims(&mut self, id: RequestId, claims: u32) {
        let before = if claims > 0 { self.claims.insert(id, claims) } else { self.claims.shift_remove(&id) };
        if let Some(entry) = self.entries.get(&id).filter(|_| before.is_some() != (claims > 0)) {
            self.buckets.entry(entry.bucket).and_modify(|bucket| bucket.untold.extend([entry.turn]));
        }
    }

    /// From now on, tells requests apart by the labels that these terms look at.
    pub fn heed<'a>(&mut self, terms: impl IntoIterator<Item = &'a PodTerm>) {
        let known = self.heeded_labels.len();
        self.heeded_labels.extend(terms.into_iter().flat_map(|term| term.pods.label_keys()).cloned());
        if self.heeded_labels.len() == known {
            return;
        }
        let is_misfiled =
            |id, entry: &Entry| self.kind(id).is_some_and(|kind| **kind != self.classify(id, &entry.request));
        let misfiled = self.entries.iter().filter(|(id, entry)| is_misfiled(**id, entry));
        for id in misfiled.map(|(id, _)| *id).collect::<Vec<_>>() {
            if let Some(request) = self.remove(id) {
                self.file(id, request);
            }
        }
    }

    pub fn wake(&mut self, change: Change) {
        self.change = self.change.max(Some(change));
    }

    pub fn stir(&mut self) {
        self.stirred = true;
    }

    pub fn is_stirred(&self) -> bool {
        self.stirred
    }

    /// Wakes each bucket that pod rules hold back, and that has a pod which is `affected`.
    pub fn wake_by_pods(&mut self, affected: impl Fn(&Shape) -> bool) {
        self.refused_by_pods.retain(|id| {
            let Some(bucket) = self.buckets.get_mut(id) else { return false };
            let is_affected = bucket.kind.demand.members().any(|(shape, _)| affected(shape));
            bucket.awake |= is_affected;
            self.stirred |= is_affected;
            !is_affected
        });
    }

    /// Wakes the buckets that the changes since the last call may help, and returns whether a pass is due.
    /// One that lacks room on hosts sleeps on unless `fits_freed_room` says that its pod now has a chance.
    pub fn rouse(&mut self, fits_freed_room: impl Fn(&Resources) -> bool) -> bool {
        if let Some(change) = self.change.take() {
            for bucket in self.buckets.values_mut() {
                bucket.awake |= match &bucket.refusal {
                    Some(Refusal { room_for: Some(requests), until: Change::Room, .. }) if change == Change::Room => {
                        fits_freed_room(requests)
                    }
                    refusal => refusal.as_ref().is_none_or(|refusal| refusal.until <= change),
                };
                self.stirred |= bucket.awake || change == Change::Topology;
            }
        }
        std::mem::take(&mut self.stirred)
    }

    /// A bucket's last refusal, if that must still hold. Room that is held may be let go at any pass.
    pub fn standing_refusal(&self, bucket: BucketId) -> Option<&Refusal> {
        self.buckets
            .get(&bucket)
            .filter(|bucket| !bucket.awake)?
            .refusal
            .as_ref()
            .filter(|refusal| refusal.wait != Wait::Reserved)
    }

    /// Parks a bucket, and tells the reason to each of its requests that does not know it.
    pub fn park(&mut self, id: BucketId, refusal: Refusal, reservations_ahead: usize, decisions: &mut Vec<Decision>) {
        let Some(bucket) = self.buckets.get_mut(&id) else { return };
        let untold = std::mem::take(&mut bucket.untold);
        let unchanged = bucket.refusal.as_ref().is_some_and(|known| known.wait == refusal.wait);
        for turn in if unchanged { &untold } else { &bucket.turns } {
            let wait = if self.claims.contains_key(&turn.request) { Wait::Preempting } else { refusal.wait.clone() };
            decisions.push(Decision::Wait { request: turn.request, wait });
        }
        if refusal.by_pods {
            self.refused_by_pods.insert(id);
        }
        (bucket.refusal, bucket.awake, bucket.reservations_ahead) = (Some(refusal), false, reservations_ahead);
    }

    fn remove(&mut self, id: RequestId) -> Option<Request> {
        let Entry { request, bucket: bucket_id, turn, .. } = self.entries.remove(&id)?;
        let bucket = self.buckets.get_mut(&bucket_id)?;
        bucket.turns.remove(&turn);
        bucket.untold.remove(&turn);
        if bucket.turns.is_empty() {
            self.by_kind.remove(&bucket.kind);
            self.buckets.remove(&bucket_id);
            self.refused_by_pods.remove(&bucket_id);
        }
        Some(request)
    }

    fn file(&mut self, id: RequestId, request: Request) {
        let turn = Turn { priority: Reverse(request.priority), arrival: request.arrival, request: id };
        let kind = Arc::new(self.classify(id, &request));
        let bucket_id = *self.by_kind.entry(kind.clone()).or_insert_with(|| {
            self.last_bucket.0 += 1;
            self.last_bucket
        });
        let bucket = self.buckets.entry(bucket_id).or_insert_with(|| {
            let (turns, refusal, reservations_ahead, untold) = Default::default();
            Bucket { kind, turns, refusal, awake: true, reservations_ahead, untold }
        });
        bucket.turns.insert(turn);
        bucket.untold.insert(turn);
        self.entries.insert(id, Entry { request, bucket: bucket_id, turn, is_owed_turn: false });
        self.stirred = true;
    }

    /// Every job labels its pods with its own name, so no two would be alike if all labels counted.
    fn classify(&self, id: RequestId, Request { demand, tasks, then, urgent, .. }: &Request) -> Kind {
        let plain = |shape: &Arc<Shape>| {
            let Identity { namespace, labels } = &*shape.identity;
            let heeded = labels.iter().filter(|(key, _)| self.heeded_labels.contains(*key));
            let labels = heeded.map(|(key, value)| (key.clone(), value.clone())).collect();
            let identity = Arc::new(Identity { namespace: namespace.clone(), labels });
            Arc::new(Shape { identity, ..Shape::clone(shape) })
        };
        let role = match &demand.role {
            Role::Master { worker } => Role::Master { worker: worker.as_ref().map(plain) },
            other => other.clone(),
        };
        let mates = demand.mates.iter().map(|(shape, count)| (plain(shape), *count)).collect();
        let joins_run = then.is_empty() && (*urgent || (demand.exclusive && matches!(id, RequestId::Task(_))));
        Kind {
            demand: Demand { shape: plain(&demand.shape), role, mates, ..demand.clone() },
            urgent: *urgent,
            joins: tasks.first().filter(|_| joins_run).map(|task| task.run),
            runs: tasks.chunk_by(|one: &TaskId, other| one.run == other.run).count() as u32,
        }
    }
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
        assert_eq!(backlog.buckets.len(), 1);
        backlog.heed([&term("app=1", "zone")]);
        assert_eq!(backlog.buckets.len(), 2);
    }
}
