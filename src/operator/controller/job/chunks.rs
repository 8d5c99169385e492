//! Reusing pods: dealing an array's idle elements into chunks, and taking single ones back.
//!
//! An array starts with a pod for each element, and gets chunks once those have shown that its elements are short. A
//! chunk has a [`Run`] like any element. No pod's name keeps its members from running twice, so it is stored before
//! its pod is made, and they stay in it until that pod has accounted for them.

use std::{collections::BTreeMap, time::Duration};

use serde_json::json;

use super::{Job, handover::Enquiry, offer::PodDemand, run::Run};
use crate::{
    api::keys::WITHDRAWN_ANNOTATION,
    model::{
        chunk::{ChunkNumber, Pace, SLICE},
        elements::{Element, ElementSet},
        task::RunId,
        time::Time,
    },
    operator::controller::{
        Controller, Subject,
        chores::{Request, request},
    },
};

/// The status lists them all. Further elements get pods of their own.
const MOST_CHUNKS: usize = 2000;
/// How many elements go ahead of the others, to show how long they take.
const PROBES: u32 = 4;

#[derive(Default)]
pub struct Reuse {
    /// Those whose pods have not ended, by the keys of their runs.
    pub chunks: BTreeMap<Element, Chunk>,
    pub next: ChunkNumber,
    pub pace: Option<Pace>,
    /// Elements that could not begin in a chunk. In pods of their own they are tried on other hosts, and say why.
    pub loners: ElementSet,
    probes: ElementSet,
    probing_until: Option<Time>,
}

#[derive(Default)]
pub struct Chunk {
    /// Empty from its placement until it is dealt.
    pub members: ElementSet,
    /// The members that have been killed or requeued.
    pub withdrawn: ElementSet,
    /// How many of those its pod has been told of.
    pub told: u32,
    /// How many turns of its journal were settled at a handover.
    pub passed: u32,
    pub enquiry: Option<Enquiry>,
}

impl Reuse {
    /// Whatever is amiss, pods of one element each will find it, and say what it is.
    pub fn probe_again(&mut self) {
        (self.pace, self.probes, self.probing_until) = Default::default();
    }
}

impl Chunk {
    pub fn is_abandoned(&self) -> bool {
        self.withdrawn.len() == self.members.len()
    }
}

impl Job {
    pub(super) fn chunks(&self) -> impl Iterator<Item = (Element, &Chunk)> {
        self.reuse.iter().flat_map(|reuse| &reuse.chunks).map(|(key, chunk)| (*key, chunk))
    }

    pub(super) fn chunk(&self, key: Element) -> Option<&Chunk> {
        self.reuse.as_ref()?.chunks.get(&key)
    }

    pub(super) fn is_in_chunk(&self, element: Element) -> bool {
        self.chunks().any(|(_, chunk)| chunk.members.contains(element))
    }

    /// The elements that a run stands for.
    pub(super) fn members(&self, key: Element) -> ElementSet {
        match ChunkNumber::of(key) {
            Some(_) => self.chunk(key).map(|chunk| chunk.members.without(&chunk.withdrawn)).unwrap_or_default(),
            None => ElementSet::from_iter([key]),
        }
    }

    /// One element for each of these runs. A chunk does not say how far it has come, so its first stands in.
    pub(super) fn leaders(&self, runs: &ElementSet) -> ElementSet {
        let mut leaders = runs.intersection(&self.layout.array.all());
        for (key, _) in self.chunks().filter(|(key, _)| runs.contains(*key)) {
            self.members(key).pop_first().into_iter().for_each(|first| leaders.insert(first));
        }
        leaders
    }

    /// The elements that dependents must take to be running.
    pub(super) fn running_elements(&self) -> ElementSet {
        let mut running = self.sets.running.intersection(&self.layout.array.all());
        let mut withdrawn = ElementSet::default();
        for (key, chunk) in self.chunks().filter(|(key, _)| self.runs.get(key).is_some_and(|run| run.is_committed())) {
            // Only the first is known to have begun. One that was killed may be running until its pod says otherwise.
            running.add(&chunk.members.first_shared(&chunk.members, self.sets.running.contains(key).into()));
            withdrawn.add(&chunk.withdrawn);
        }
        if !withdrawn.is_empty() {
            running.add(&withdrawn.intersection(&self.results.elements(|_| true)));
        }
        running
    }

    /// Notes that a run has been placed, if it is that of a new chunk.
    pub(super) fn open_chunk(&mut self, key: Element) {
        let Some(number) = ChunkNumber::of(key).filter(|_| !self.runs.contains_key(&key)) else { return };
        let reuse = self.reuse.get_or_insert_default();
        reuse.next = reuse.next.max(number.plus(1));
        reuse.chunks.entry(key).or_default();
    }

    /// The runs that would see to the `ready` elements, if any of them are to be chunks.
    pub(super) fn runs_in_chunks(&self, sized: &PodDemand, ready: &ElementSet) -> Option<ElementSet> {
        let reuse = self.reuse.as_ref().filter(|_| self.reuses_pods() && !sized.exists_first)?;
        let (size, ready) = (reuse.pace?.chunk_size()?, self.idle.intersection(ready));
        let mut runs = reuse.loners.intersection(&ready);
        let sharing = Some(ready.len() - runs.len()).filter(|count| *count > 1)?;
        let count = sharing.div_ceil(size).min(MOST_CHUNKS.saturating_sub(reuse.chunks.len()) as u32);
        let keys = reuse.next.key().0..reuse.next.plus(count).key().0;
        (!keys.is_empty()).then(|| runs.insert_range(keys))?;
        Some(runs)
    }

    /// Fills the chunks that have just been placed. Each gets about its share of what is left to do.
    pub(super) fn deal_chunks(&mut self) {
        let empty = Vec::from_iter(self.chunks().filter(|(_, chunk)| chunk.members.is_empty()).map(|(key, _)| key));
        let Some(reuse) = self.reuse.as_mut().filter(|_| !empty.is_empty()) else { return };
        let ready = self.dependence.as_ref().map_or(Ok(&self.idle), |dependence| dependence.ready(&self.idle));
        let mut left = ready.map(|ready| self.idle.intersection(ready).without(&reuse.loners)).unwrap_or_default();
        let work = left.len() + reuse.chunks.values().map(|chunk| chunk.members.len()).sum::<u32>();
        // Chunks will take the places of the probes that still run.
        let pods = (self.sets.active.len() + empty.len() as u32).min(PROBES).max(reuse.chunks.len() as u32);
        let share = work.div_ceil(pods);
        self.publication.store_before_new_runs();
        for key in empty {
            let members = left.first_shared(&self.idle, reuse.pace.map_or(1, |pace| pace.portion(share, left.len())));
            left.subtract(&members);
            self.idle.subtract(&members);
            if members.is_empty() {
                reuse.chunks.remove(&key);
                self.runs.entry(key).and_modify(|run| run.ended = true);
            } else {
                reuse.chunks.insert(key, Chunk { members, ..Chunk::default() });
                self.runs.entry(key).and_modify(|run| run.after = self.publication.before_new_runs);
            }
        }
    }

    /// Has chunks drop these elements, and returns those that are in one.
    pub(super) fn withdraw_members(&mut self, elements: &ElementSet) -> ElementSet {
        let mut all = ElementSet::default();
        for (key, chunk) in self.reuse.iter_mut().flat_map(|reuse| &mut reuse.chunks) {
            let members = chunk.members.intersection(elements);
            if !members.is_empty() {
                chunk.withdrawn.add(&members);
                all.add(&members);
                self.dirty_runs.insert(*key);
            }
        }
        all
    }

    /// Its own pod may yet be created, and then only that pod's name keeps it from running twice.
    pub(super) fn keep_out_of_chunks(&mut self, element: Element) {
        if let Some(reuse) = self.reuse.as_mut().filter(|_| ChunkNumber::of(element).is_none()) {
            reuse.loners.insert(element);
        }
    }

    /// Takes in how long some elements took, each.
    pub(super) fn note_pace(&mut self, each: Duration) {
        let Some(reuse) = &mut self.reuse else { return };
        if reuse.pace.replace(Pace::after(reuse.pace, each)).is_none() {
            self.dirty_runs.add(&self.sets.forming);
        }
    }

    fn reuses_pods(&self) -> bool {
        self.plans.first().is_some_and(|plan| plan.reusable)
    }
}

impl Controller {
    /// Whether a run's pod is not to be made now. An idle cluster would otherwise be sent hundreds of pods for work
    /// that a few could do. The run keeps its room meanwhile, or jobs behind it in the order would take that.
    pub(super) fn defers_to_chunks(&mut self, job: &mut Job, run: &mut Run) -> bool {
        if !job.reuses_pods() || run.is_committed() || run.has_past() || run.slots.iter().any(|slot| slot.needs_host())
        {
            return false;
        }
        let reuse = job.reuse.get_or_insert_default();
        if let Some(pace) = reuse.pace {
            let gives_way = std::mem::take(&mut run.deferred) && pace.chunk_size().is_some();
            if gives_way {
                self.withdraw(run);
            }
            return gives_way;
        }
        let until = *reuse.probing_until.get_or_insert(self.now + SLICE);
        if reuse.probes.len() < PROBES {
            reuse.probes.insert(run.id.element);
        }
        run.deferred = self.now < until && !reuse.probes.contains(run.id.element);
        if run.deferred {
            self.timers.set(Subject::Run(run.id), until);
        }
        run.deferred
    }

    /// The kubelet passes the annotation on to the runner, as a file.
    pub fn write_withdrawals(&self, id: RunId) -> Option<Request> {
        let job = self.jobs.get(&id.job)?;
        let chunk = job.chunk(id.element).filter(|chunk| chunk.told < chunk.withdrawn.len())?;
        let pod = self.live_pods(job.pods_of(id.element)).next()?;
        let annotations = json!({WITHDRAWN_ANNOTATION: job.layout.array.show(&chunk.withdrawn)});
        let patch = json!({"metadata": {"uid": pod.facts.uid, "annotations": annotations}});
        let (client, path, told) = (self.client.clone(), pod.path(), chunk.withdrawn.len());
        request(async move { client.patch(&path, &patch).await }, move |controller, ()| {
            if let Some(reuse) = controller.jobs.get_mut(&id.job).and_then(|job| job.reuse.as_mut()) {
                reuse.chunks.entry(id.element).and_modify(|chunk| chunk.told = told);
            }
            controller.mark(Subject::Run(id));
        })
    }
}
