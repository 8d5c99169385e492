//! A job as its status shows it.

use std::collections::BTreeMap;

use super::{
    Job, Tries,
    run::{Run, Slot},
};
use crate::{
    api::{
        job_status::{
            ArrayStatus, BatchJobStatus, ChunkRecord, Condition, ConditionKind, ElementAttempts, ElementResults,
            MetCondition, PendingRecord, PodRecord,
        },
        object::stored_time,
    },
    model::{
        chunk::ChunkNumber,
        elements::{Element, ElementSet},
        policy::Policy,
        reason::{Phase, Reason},
        results::Outcome,
    },
};

/// Messages quote kubelets and webhooks, which know no bounds.
const LONGEST_MESSAGE: usize = 1024;

impl Job {
    pub(super) fn status(&self, policy: &Policy) -> BatchJobStatus {
        let worded = |(reason, message): (_, Option<_>)| (reason, message.map(|message| policy.word(reason, message)));
        let (phase, (reason, message)) = (self.phase(), self.reason().map(worded).unzip());
        let outcome = self.results.overall().filter(|_| phase.is_final());
        let verdict = outcome.zip(self.ended).map(|(outcome, at)| Condition {
            kind: if phase == Phase::Done { ConditionKind::Complete } else { ConditionKind::Failed },
            status: "True".into(),
            reason: outcome.reason,
            last_transition_time: stored_time(at),
        });
        let single = (!self.layout.is_array).then_some(Element(0));
        let Tries { attempt, retries } = single.map(|element| self.tries(element)).unwrap_or_default();
        let cut = |message: &str| message[..message.floor_char_boundary(LONGEST_MESSAGE)].to_owned();
        BatchJobStatus {
            id: self.id,
            phase: Some(phase),
            reason,
            message: message.flatten().as_deref().map(cut),
            exit_code: outcome.and_then(|outcome| outcome.exit_code),
            queue: self.queue.clone(),
            scratch: self.scratch,
            start_time: self.started.map(stored_time),
            end_time: self.ended.map(stored_time),
            pending: Some(PendingRecord::new(self.pending)),
            pods: single.and_then(|element| self.runs.get(&element)).map(|run| self.records(run)).unwrap_or_default(),
            attempt,
            retries,
            array: self.layout.is_array.then(|| self.array_status()),
            hold: self.hold.as_deref().map(cut),
            dependencies_met: self.met_conditions(),
            last_action: self.last_action,
            accounting: self.accounting_status(),
            conditions: verdict.into_iter().chain(self.overdue.iter().cloned()).collect(),
            observed_generation: self.generation,
        }
    }

    fn records(&self, run: &Run) -> Vec<PodRecord> {
        // A pod that the operator stopped says that it reached its deadline, whatever the cause was.
        let was_killed = self.results.of(run.id.element).is_some_and(|outcome| outcome.reason != Reason::RunLimit);
        let true_reason = |reason| if reason == Reason::RunLimit && was_killed { Reason::Killed } else { reason };
        let records = run.slots.iter().filter(|slot| slot.has_pod()).map(|slot| PodRecord {
            name: self.layout.pod_name(run.id.element, slot.part),
            task: slot.part,
            host: slot.host.clone(),
            started: slot.ran,
            reason: slot.ending.as_ref().map(|ending| true_reason(ending.reason)),
            exit_code: slot.ending.as_ref().and_then(|ending| ending.exit_code),
            cpu_millis: slot.usage().map(|usage| usage.cpu_millis),
            peak_memory: slot.usage().map(|usage| usage.peak_memory),
        });
        records.collect()
    }

    fn array_status(&self) -> ArrayStatus {
        let (array, ended) = (&self.layout.array, self.results.elements(|_| true));
        let (done, begun) =
            (self.results.count(Outcome::succeeded), self.leaders(&self.sets.running).without(&ended).len());
        let suspended = self.leaders(&self.sets.suspended).len();
        let mut by_tries = BTreeMap::<Tries, ElementSet>::new();
        for (element, tries) in
            self.tries.range(..Element(array.size())).filter(|(element, _)| !ended.contains(**element))
        {
            by_tries.entry(*tries).or_default().insert(*element);
        }
        let results = self.results.iter().map(|(Outcome { reason, exit_code }, elements)| ElementResults {
            reason,
            exit_code,
            elements: array.show(elements),
        });
        let attempts = by_tries.into_iter().map(|(Tries { attempt, retries }, elements)| ElementAttempts {
            attempt,
            retries,
            elements: array.show(&elements),
        });
        ArrayStatus {
            size: array.size(),
            pending: array.size() - ended.len() - begun,
            running: begun.saturating_sub(suspended),
            suspended,
            done,
            exited: ended.len() - done,
            placed: array.show(&self.sets.placed.intersection(&array.all())),
            results: results.collect(),
            attempts: attempts.collect(),
            chunks: self.chunk_records(),
            next_chunk: self.reuse.as_ref().map(|reuse| reuse.next).filter(|next| next.0 > 0),
        }
    }

    fn chunk_records(&self) -> Vec<ChunkRecord> {
        let dealt = self.chunks().filter(|(_, chunk)| !chunk.members.is_empty());
        let records = dealt.filter_map(|(key, chunk)| {
            Some(ChunkRecord {
                number: ChunkNumber::of(key)?,
                elements: self.layout.array.show(&chunk.members),
                withdrawn: self.layout.array.show(&chunk.withdrawn),
                placed: self.runs.get(&key).is_some_and(|run| run.slots.iter().all(Slot::has_pod)),
                passed: chunk.passed,
            })
        });
        records.collect()
    }

    fn met_conditions(&self) -> Vec<MetCondition> {
        let array = &self.layout.array;
        let met = self.dependence.iter().flat_map(|dependence| &dependence.met).map(|(text, elements)| MetCondition {
            condition: text.clone(),
            elements: (elements.len() < array.size()).then(|| array.show(elements)),
        });
        met.collect()
    }
}
