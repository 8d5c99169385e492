//! The pods of one element, or the pod of one chunk, from its placement until they are gone.

use std::{sync::Arc, time::Duration};

use super::publication::Revision;
use crate::{
    api::{job_layout::Layout, pod::Ending},
    model::{
        chunk::ChunkNumber,
        launch::{Report, Usage},
        names::HostName,
        reason::Reason,
        task::{Demand, Part, RequestId, RunId, Shape, TaskId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::controller::pods::PodEntry,
};

pub struct Run {
    pub id: RunId,
    /// One for each of its pods, in order.
    pub slots: Vec<Slot>,
    /// Pods that must be gone before their names can be used again.
    pub discarded: Vec<Uid>,
    pub started: Option<Time>,
    /// Its element has a result, or its chunk is settled.
    pub ended: bool,
    /// What its pods have used is in its job's account.
    pub counted: bool,
    /// It gets no pod until this is stored.
    pub after: Revision,
    /// It holds room, and waits to learn whether its element had better go in a chunk.
    pub deferred: bool,
    /// What it has asked of the scheduler, for slots that have no host.
    pub request: Option<RequestId>,
    pub wait: Option<Wait>,
    pub turned_away: Option<TurnedAway>,
    /// Where earlier attempts failed to start, and how.
    pub false_starts: Vec<(HostName, Ending)>,
    /// Since when some of its gang have had hosts, and others none.
    pub broken_since: Option<Time>,
    /// Why it is not frozen, though its user wants that.
    pub cannot_suspend: Option<String>,
    /// Why it is not simply running.
    pub hindrance: Option<(Reason, String)>,
}

pub struct Slot {
    pub part: Part,
    pub stage: Stage,
    /// Where its room is booked.
    pub host: Option<HostName>,
    /// What that room was asked for with.
    pub demand: Option<Demand>,
    /// Its pod is on that host.
    pub bound: bool,
    pub ran: bool,
    /// Its pod has come past its init containers.
    pub command_ran: bool,
    pub ending: Option<Ending>,
    /// Its ending came before its command could begin.
    pub start_failed: bool,
    /// The kubelet's cause, and since when.
    pub stuck: Option<(String, Time)>,
    /// Set once its pod is seen to have run.
    pub stay: Option<Stay>,
}

/// A pod's time on its host. It is kept here since the pod may go before its run ends.
pub struct Stay {
    pub shape: Arc<Shape>,
    pub since: Time,
    /// As its kubelet tells it.
    pub lasted: Option<Duration>,
    /// When it was first seen to be over or lost.
    pub until: Option<Time>,
}

/// What is known of a slot's pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It is certain that there is none.
    Open,
    /// A create has been sent. Only knowing its outcome frees the room.
    Sent,
    /// The watch has yet to show the pod. If the pod is not there at `check`, it is `certain`ly lost or was never made.
    Expected {
        certain: bool,
        check: Time,
    },
    Attached(Uid),
    Gone,
}

#[derive(Clone)]
pub struct TurnedAway {
    pub cause: Arc<str>,
    pub times: u32,
    pub retry: Time,
}

/// What a run counts as.
#[derive(Clone, Copy, Default)]
pub struct RunState {
    /// Against its array's throttle.
    pub active: bool,
    /// It needs more hosts or pods.
    pub forming: bool,
    /// Each of its pods is on a host.
    pub placed: bool,
    /// A pod has started, and not all have stopped.
    pub running: bool,
    pub suspended: bool,
    /// Its hindrance is more than a moment's wait.
    pub troubled: bool,
}

impl Run {
    pub fn new(id: RunId, layout: &Layout, ended: bool, after: Revision) -> Self {
        Self {
            id,
            slots: layout.parts().map(Slot::new).collect(),
            discarded: Vec::new(),
            started: None,
            ended,
            counted: ended,
            after,
            deferred: false,
            request: None,
            wait: None,
            turned_away: None,
            false_starts: Vec::new(),
            broken_since: None,
            cannot_suspend: None,
            hindrance: None,
        }
    }

    pub fn task(&self, part: Part) -> TaskId {
        TaskId { run: self.id, part }
    }

    pub fn slot(&self, part: Part) -> Option<&Slot> {
        self.position(part).map(|at| &self.slots[at])
    }

    pub fn slot_mut(&mut self, part: Part) -> Option<&mut Slot> {
        self.position(part).map(|at| &mut self.slots[at])
    }

    pub fn pods(&self) -> impl Iterator<Item = Uid> {
        self.slots.iter().filter_map(Slot::pod)
    }

    /// Whether any pod of this attempt may have been made.
    pub fn is_committed(&self) -> bool {
        self.slots.iter().any(|slot| slot.stage != Stage::Open)
    }

    /// Whether it has no pod and no room.
    pub fn is_bare(&self) -> bool {
        let is_empty = |slot: &Slot| match slot.stage {
            Stage::Open => slot.host.is_none() && slot.demand.is_none(),
            Stage::Gone => self.ended,
            _ => false,
        };
        self.discarded.is_empty() && self.slots.iter().all(is_empty)
    }

    /// Whether it knows something that sets it apart from the idle elements.
    pub fn has_past(&self) -> bool {
        self.turned_away.is_some() || !self.false_starts.is_empty() || self.is_chunk()
    }

    pub fn is_chunk(&self) -> bool {
        ChunkNumber::of(self.id.element).is_some()
    }

    /// Has its pod stopped, and leaves its result open until that has happened.
    pub fn interrupt(&mut self, cause: Ending) {
        if let Some(slot) = self.slots.first_mut().filter(|slot| slot.pod().is_some()) {
            slot.ending.get_or_insert(cause);
        }
    }

    /// Whether it has pods to make or to place.
    pub fn is_forming(&self) -> bool {
        !self.ended && self.slots.iter().any(|slot| !slot.bound && slot.ending.is_none())
    }

    pub fn take(&mut self, part: Part, pod: &PodEntry) {
        if pod.discarded {
            self.discarded.push(pod.facts.uid);
        }
        let Some(slot) = self.slot_mut(part) else { return };
        match slot.stage {
            _ if !pod.discarded => (slot.stage, slot.demand) = (Stage::Attached(pod.facts.uid), None),
            Stage::Expected { .. } => *slot = Slot::new(part),
            _ => {}
        }
    }

    pub fn lose(&mut self, part: Part, pod: &PodEntry, now: Time) {
        self.discarded.retain(|uid| *uid != pod.facts.uid);
        let ended = self.ended;
        let Some(slot) = self.slot_mut(part).filter(|slot| slot.pod() == Some(pod.facts.uid)) else { return };
        slot.observe(pod, now);
        slot.end_stay(now);
        if pod.facts.progress.turned_away.is_some() && !slot.ran && !ended {
            *slot = Slot::new(part);
        } else {
            slot.stage = Stage::Gone;
            slot.ending.get_or_insert_with(|| pod.preempted().unwrap_or_else(Ending::pod_deleted));
        }
    }

    fn position(&self, part: Part) -> Option<usize> {
        self.slots.binary_search_by_key(&part, |slot| slot.part).ok()
    }
}

impl Slot {
    pub fn new(part: Part) -> Self {
        let (host, demand, bound, ran, command_ran, ending, start_failed, stuck, stay) = Default::default();
        Self { part, stage: Stage::Open, host, demand, bound, ran, command_ran, ending, start_failed, stuck, stay }
    }

    pub fn pod(&self) -> Option<Uid> {
        if let Stage::Attached(uid) = self.stage { Some(uid) } else { None }
    }

    /// Whether it is certain that a pod was made for it.
    pub fn has_pod(&self) -> bool {
        matches!(self.stage, Stage::Attached(_) | Stage::Gone | Stage::Expected { certain: true, .. })
    }

    /// Whether a pod may be on its way.
    pub fn is_being_made(&self) -> bool {
        matches!(self.stage, Stage::Sent | Stage::Expected { .. })
    }

    pub fn needs_host(&self) -> bool {
        self.host.is_none() && self.ending.is_none()
    }

    /// What its command used, once that has run.
    pub fn usage(&self) -> Option<Usage> {
        if let Some(Report::Ran(usage)) = self.ending.as_ref()?.report { Some(usage) } else { None }
    }

    pub fn end_stay(&mut self, now: Time) {
        if let Some(stay) = &mut self.stay {
            stay.until.get_or_insert(now);
        }
    }

    /// Takes in what its pod shows.
    pub fn observe(&mut self, pod: &PodEntry, now: Time) {
        let progress = &pod.facts.progress;
        if pod.facts.host.is_some() {
            (self.host, self.demand, self.bound) = (pod.facts.host.clone(), None, true);
        }
        self.ran |= progress.started_after.is_some();
        let until = self.stay.as_ref().and_then(|stay| stay.until).or(progress.over.then_some(now));
        self.stay = self.ran.then(|| Stay {
            shape: pod.facts.shape.clone(),
            since: pod.facts.bound(),
            lasted: progress.lasted,
            until,
        });
        self.command_ran |= progress.command_ran;
        if self.ending.is_none() && (self.ran || progress.turned_away.is_none()) {
            self.start_failed = progress.start_failed;
            self.ending = progress.ending.clone().map(|ending| match ending.reason {
                _ if let Some(preempted) = pod.preempted() => Ending { report: ending.report, ..preempted },
                Reason::Completed if pod.interrupted => Ending { exit_code: ending.exit_code, ..Ending::pod_deleted() },
                _ => ending,
            });
        }
    }
}
