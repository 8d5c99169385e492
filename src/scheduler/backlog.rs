//! Waiting requests. Those of one kind share a bucket, so that one refusal answers for all of them.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use super::{
    Decision,
    refusal::{Change, Refusal},
};
use crate::model::{
    affinity::PodTerm,
    resources::Resources,
    task::{Arrival, Demand, Identity, Request, RequestId, Role, RunId, Shape},
};

/// All of a request that decides where it fits.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// Its pods have only those labels that some pod rule looks at.
    pub demand: Demand,
    /// The exclusive run that it adds pods to, and so may share hosts with.
    pub joins: Option<RunId>,
}

/// A request's place in its queue. Smaller goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub urgent: Reverse<bool>,
    priority: Reverse<i32>,
    arrival: Arrival,
    pub request: RequestId,
}

struct Bucket {
    kind: Arc<Kind>,
    turns: BTreeSet<Turn>,
    refusal: Option<Refusal>,
    /// Requests that have not been told the bucket's reason.
    newcomers: BTreeSet<Turn>,
}

struct Entry {
    request: Request,
    kind: Arc<Kind>,
    turn: Turn,
}

#[derive(Default)]
pub struct Backlog {
    buckets: HashMap<Arc<Kind>, Bucket>,
    entries: HashMap<RequestId, Entry>,
    /// The keys of the labels that any pod rule has looked at.
    heeded_labels: HashSet<String>,
    change: Option<Change>,
    awake: Vec<Arc<Kind>>,
    /// The buckets that other pods' coming or going may help.
    refused_by_pods: HashSet<Arc<Kind>>,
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

    pub fn remove(&mut self, id: RequestId) -> Option<Request> {
        let Entry { request, kind, turn } = self.entries.remove(&id)?;
        let bucket = self.buckets.get_mut(&kind)?;
        bucket.turns.remove(&turn);
        bucket.newcomers.remove(&turn);
        if bucket.turns.is_empty() {
            self.buckets.remove(&kind);
            self.refused_by_pods.remove(&kind);
        }
        Some(request)
    }

    /// Takes a request's first element. The request keeps its turn for the next, if there is one.
    pub fn take_next(&mut self, id: RequestId) -> Option<Request> {
        let Entry { request, kind, turn } = self.entries.get_mut(&id)?;
        let Some(next) = request.then.pop_first() else { return self.remove(id) };
        let taken = Request {
            demand: request.demand.clone(),
            tasks: request.tasks.clone(),
            then: Default::default(),
            ..*request
        };
        request.tasks.iter_mut().for_each(|task| task.run.element = next);
        self.buckets.get_mut(kind)?.newcomers.insert(*turn);
        Some(taken)
    }

    pub fn kind(&self, id: RequestId) -> Option<&Arc<Kind>> {
        self.entries.get(&id).map(|entry| &entry.kind)
    }

    pub fn head(&self, kind: &Kind) -> Option<Turn> {
        self.buckets.get(kind)?.turns.first().copied()
    }

    /// From now on, tells requests apart by the labels that these terms look at.
    pub fn heed<'a>(&mut self, terms: impl IntoIterator<Item = &'a PodTerm>) {
        let known = self.heeded_labels.len();
        self.heeded_labels.extend(terms.into_iter().flat_map(|term| term.pods.label_keys()).cloned());
        if self.heeded_labels.len() == known {
            return;
        }
        let misfiled = self.entries.iter().filter(|(id, entry)| *entry.kind != self.classify(**id, &entry.request));
        for id in misfiled.map(|(id, _)| *id).collect::<Vec<_>>() {
            if let Some(request) = self.remove(id) {
                self.file(id, request);
            }
        }
    }

    pub fn wake(&mut self, change: Change) {
        self.change = self.change.max(Some(change));
    }

    /// Wakes each bucket that pod rules hold back, and that has a pod which is `affected`.
    pub fn wake_by_pods(&mut self, affected: impl Fn(&Shape) -> bool) {
        self.awake
            .extend(self.refused_by_pods.extract_if(|kind| kind.demand.members().any(|(shape, _)| affected(shape))));
    }

    /// The first request of each bucket that has been joined or woken since the last call.
    /// One that lacks room on hosts sleeps on unless `fits_freed_room` says that its pod now has a chance.
    pub fn take_awake(&mut self, fits_freed_room: impl Fn(&Resources) -> bool) -> Vec<Turn> {
        let mut heads: Vec<_> = std::mem::take(&mut self.awake).iter().filter_map(|kind| self.head(kind)).collect();
        if let Some(change) = self.change.take() {
            let woken = |bucket: &&Bucket| match &bucket.refusal {
                Some(Refusal { room_for: Some(requests), until: Change::Room, .. }) if change == Change::Room => {
                    fits_freed_room(requests)
                }
                refusal => refusal.as_ref().is_none_or(|refusal| refusal.until <= change),
            };
            heads.extend(self.buckets.values().filter(woken).filter_map(|bucket| bucket.turns.first()));
        }
        heads
    }

    /// Parks a bucket, and tells the reason to each of its requests that does not know it.
    pub fn park(&mut self, kind: &Arc<Kind>, refusal: Refusal, decisions: &mut Vec<Decision>) {
        let Some(bucket) = self.buckets.get_mut(kind) else { return };
        let newcomers = std::mem::take(&mut bucket.newcomers);
        let unchanged = bucket.refusal.as_ref().is_some_and(|known| known.wait == refusal.wait);
        let untold = if unchanged { &newcomers } else { &bucket.turns };
        decisions
            .extend(untold.iter().map(|turn| Decision::Wait { request: turn.request, wait: refusal.wait.clone() }));
        if refusal.by_pods {
            self.refused_by_pods.insert(kind.clone());
        }
        bucket.refusal = Some(refusal);
    }

    fn file(&mut self, id: RequestId, request: Request) {
        let Request { urgent, priority, arrival, .. } = request;
        let turn = Turn { urgent: Reverse(urgent), priority: Reverse(priority), arrival, request: id };
        let kind = Arc::new(self.classify(id, &request));
        let bucket = self.buckets.entry(kind).or_insert_with_key(|kind| Bucket {
            kind: kind.clone(),
            turns: BTreeSet::new(),
            refusal: None,
            newcomers: BTreeSet::new(),
        });
        if bucket.newcomers.is_empty() {
            self.awake.push(bucket.kind.clone());
        }
        bucket.turns.insert(turn);
        bucket.newcomers.insert(turn);
        self.entries.insert(id, Entry { request, kind: bucket.kind.clone(), turn });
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
            Role::Task => Role::Task,
        };
        let mates = demand.mates.iter().map(|(shape, count)| (plain(shape), *count)).collect();
        let joins_run = demand.exclusive && then.is_empty() && (*urgent || matches!(id, RequestId::Task(_)));
        Kind {
            demand: Demand { queue: demand.queue.clone(), shape: plain(&demand.shape), role, mates, ..*demand },
            joins: tasks.first().filter(|_| joins_run).map(|task| task.run),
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
