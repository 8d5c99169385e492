//! Following a chunk's pod, and telling from its journal what has become of each element.

use std::collections::BTreeMap;

use super::{
    Job,
    chunks::Chunk,
    run::{Run, Stage},
};
use crate::{
    api::pod::Ending,
    model::{
        chunk::{Journal, SLICE, Turn},
        elements::{Element, ElementSet},
        launch::Report,
        reason::Reason,
    },
    operator::{
        controller::{Controller, chores::Chore},
        outbox::Lane,
    },
};

/// What is known of a chunk's pod once it has ended.
struct Testimony {
    ending: Ending,
    journal: Journal,
    /// No element that the journal leaves out has begun.
    is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Had(Turn),
    Untouched,
    InDoubt,
}

type Findings = BTreeMap<Finding, ElementSet>;

impl Controller {
    pub(super) fn follow_chunk(&mut self, job: &mut Job, run: &mut Run) {
        let Some(chunk) = job.chunk(run.id.element) else { return };
        if let Some(testimony) = self.testimony(chunk, run) {
            return self.settle_chunk(job, run, &testimony);
        }
        if chunk.told < chunk.withdrawn.len() {
            self.ask_for(Chore::WithdrawElements(run.id), Lane::Prompt);
        }
        if chunk.is_abandoned() {
            run.interrupt(Ending::new(Reason::Killed, "it was killed"));
        }
        self.ask_for_handover(job, run);
        self.enforce_run_limit(job, run);
    }

    /// `None` while any of its elements may yet run.
    fn testimony(&self, chunk: &Chunk, run: &Run) -> Option<Testimony> {
        let slot = run.slots.first()?;
        let progress = match slot.stage {
            Stage::Attached(uid) => Some(Some(&self.pods.get(&uid)?.facts.progress).filter(|progress| progress.over)?),
            Stage::Gone => None,
            Stage::Open if chunk.is_abandoned() => None,
            _ => return None,
        };
        let ending = slot.ending.clone().unwrap_or_else(Ending::pod_deleted);
        // Kubernetes itself fails the pods of a silent node that is marked as out of service.
        let witnessed = progress.is_some_and(|progress| progress.witnessed)
            && slot.host.as_ref().is_some_and(|host| self.is_reporting(host));
        let (journal, is_whole) =
            match &progress.and_then(|progress| progress.ending.as_ref()).unwrap_or(&ending).report {
                Some(Report::Chunk(journal)) => (journal.clone(), journal.is_closed || witnessed),
                Some(Report::CannotStart(_)) => (Journal::default(), witnessed),
                _ => (Journal::default(), witnessed && (!slot.command_ran || slot.start_failed)),
            };
        Some(Testimony { ending, journal, is_whole })
    }

    fn settle_chunk(&mut self, job: &mut Job, run: &mut Run, testimony: &Testimony) {
        let Some(reuse) = &mut job.reuse else { return };
        let Some(chunk) = reuse.chunks.remove(&run.id.element) else { return };
        match testimony.journal.mean_time() {
            // One straggler says little about the others.
            _ if chunk.passed > 0 || chunk.is_abandoned() => {}
            // Pods that give up early are replaced sooner, so more of them are needed at once.
            Some(each) if testimony.journal.turns().last().is_some_and(Turn::ends_its_pod) => {
                job.note_pace(each.max(SLICE / testimony.journal.turns().count() as u32))
            }
            Some(each) => job.note_pace(each),
            None => reuse.probe_again(),
        }
        for host in run.slots.iter().filter(|slot| slot.start_failed).filter_map(|slot| slot.host.as_ref()) {
            self.scheduler.distrust(host, self.now);
        }
        run.ended = true;
        self.settle_members(job, &chunk, testimony, testimony.findings(&chunk));
    }

    /// Leaves a chunk with only the element that its pod still runs.
    pub(super) fn settle_all_but_one(&mut self, job: &mut Job, key: Element, journal: Journal) -> Option<()> {
        let chunk = job.reuse.as_mut()?.chunks.get_mut(&key).filter(|_| journal.is_closed)?;
        let testimony = Testimony { ending: Ending::pod_deleted(), journal, is_whole: true };
        let mut findings = testimony.findings(chunk);
        let members = findings.remove(&Finding::Had(Turn::Begun)).filter(|begun| begun.len() == 1)?;
        let passed = chunk.passed + chunk.members.iter().position(|member| members.contains(member))? as u32;
        let rest = Chunk { withdrawn: chunk.withdrawn.intersection(&members), members, passed, ..Chunk::default() };
        let whole = std::mem::replace(chunk, rest);
        job.note_pace(SLICE / passed.saturating_add(1));
        self.settle_members(job, &whole, &testimony, findings);
        Some(())
    }

    fn settle_members(&mut self, job: &mut Job, chunk: &Chunk, testimony: &Testimony, findings: Findings) {
        if let Some((reuse, failed)) = job.reuse.as_mut().zip(findings.get(&Finding::Had(Turn::FalseStart))) {
            reuse.loners.add(failed);
        }
        job.publication.store_before_new_runs();
        job.publication.has_news = true;

        let ended = job.results.elements(|_| true);
        for (finding, elements) in findings {
            let (ending, open) = (testimony.ending_for(finding), elements.without(&ended));
            for killed in elements.intersection(&ended).iter() {
                if let (Finding::Had(Turn::Exited(_)), Some(own)) = (finding, &ending) {
                    job.overrule_kill(killed, own.outcome());
                }
                job.complete_result(killed, ending.as_ref().and_then(|ending| ending.exit_code));
            }
            let concluded = ending.as_ref().map(|_| open.without(&chunk.withdrawn)).unwrap_or_default();
            job.idle.add(&open.without(&concluded));
            ending.into_iter().for_each(|ending| self.conclude_members(job, &concluded, &ending));
        }
    }
}

impl Testimony {
    fn findings(&self, chunk: &Chunk) -> Findings {
        let (mut turns, mut findings) = (self.journal.turns().skip(chunk.passed as usize), Findings::new());
        for element in chunk.members.iter() {
            let finding = match turns.next() {
                Some(Turn::Begun) | None if !self.is_whole => Finding::InDoubt,
                Some(turn) => Finding::Had(turn),
                None => Finding::Untouched,
            };
            findings.entry(finding).or_default().insert(element);
        }
        findings
    }

    /// `None` for an element that has not run.
    fn ending_for(&self, finding: Finding) -> Option<Ending> {
        let of_pod = Ending { report: None, ..self.ending.clone() };
        let (ending, code) = match finding {
            Finding::Untouched | Finding::Had(Turn::Skipped | Turn::FalseStart) => return None,
            Finding::InDoubt => return Some(in_doubt(of_pod)),
            Finding::Had(Turn::Begun | Turn::Interrupted(_)) if of_pod.reason == Reason::Completed => {
                return Some(in_doubt(of_pod));
            }
            Finding::Had(Turn::Begun) => return Some(of_pod),
            Finding::Had(Turn::Interrupted(code)) => (of_pod, code),
            Finding::Had(Turn::Exited(0)) => (Ending { reason: Reason::Completed, message: None, ..of_pod }, 0),
            Finding::Had(Turn::Exited(code)) => {
                (Ending::new(Reason::Error, format!("its command exited with code {code}")), code)
            }
            Finding::Had(Turn::RunLimit(code)) => (Ending::new(Reason::RunLimit, "it reached its run limit"), code),
            Finding::Had(Turn::OutOfMemory(code)) => (Ending::new(Reason::MemoryLimit, "it ran out of memory"), code),
            Finding::Had(Turn::Withdrawn(code)) => (Ending::new(Reason::Killed, "it was killed"), code),
        };
        Some(Ending { exit_code: Some(code.into()), ..ending })
    }
}

/// A pod's loss is that of every element in it. Its success, its error or its limit may be any one's.
fn in_doubt(of_pod: Ending) -> Ending {
    let reason = match of_pod.reason {
        lost @ (Reason::HostLost | Reason::Evicted | Reason::Preempted) => lost,
        _ => Reason::PodLost,
    };
    let cause = of_pod.message.map(|message| format!(": {message}")).unwrap_or_default();
    Ending::new(reason, format!("its pod did not say whether it ran{cause}"))
}

#[cfg(test)]
mod tests {
    use super::{Reason::*, Turn::*, *};

    /// The reasons of three elements; `None` for one that goes back to wait.
    fn reasons(of_pod: Reason, turns: &[Turn], is_whole: bool) -> [Option<Reason>; 3] {
        let mut journal = Journal::default();
        turns.iter().for_each(|turn| journal.push(*turn));
        let (testimony, mut reasons) = (Testimony { ending: Ending::new(of_pod, ""), journal, is_whole }, [None; 3]);
        for (finding, elements) in testimony.findings(&Chunk { members: ElementSet::all(3), ..Chunk::default() }) {
            for element in elements.iter() {
                reasons[element.0 as usize] = testimony.ending_for(finding).map(|ending| ending.reason);
            }
        }
        reasons
    }

    #[test]
    fn a_whole_journal_gives_the_pods_ending_to_one_element_at_most() {
        assert_eq!(reasons(Completed, &[Exited(0), Exited(3)], true), [Some(Completed), Some(Error), None]);
        assert_eq!(reasons(MemoryLimit, &[Exited(0), Begun], true), [Some(Completed), Some(MemoryLimit), None]);
        assert_eq!(reasons(Preempted, &[Skipped, Interrupted(0)], true), [None, Some(Preempted), None]);
        assert_eq!(reasons(Completed, &[Exited(0); 9], true), [Some(Completed); 3]);
    }

    #[test]
    fn what_a_journal_may_lack_is_neither_done_nor_run_again() {
        assert_eq!(reasons(HostLost, &[], false), [Some(HostLost); 3]);
        assert_eq!(reasons(Completed, &[], false), [Some(PodLost); 3]);
        assert_eq!(reasons(Completed, &[Begun], true), [Some(PodLost), None, None]);
        assert_eq!(reasons(Error, &[Exited(0), Begun], false), [Some(Completed), Some(PodLost), Some(PodLost)]);
    }
}
