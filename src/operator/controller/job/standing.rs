//! Where a job and each of its runs stand, and why.

use super::{
    Job,
    run::{Run, RunState, Slot},
};
use crate::{
    api::freezing::Suspender,
    model::{
        elements::ElementSet,
        reason::{Phase, Reason},
        task::{RequestId, Uid},
        wait::Wait,
    },
    operator::controller::Controller,
};

impl Controller {
    /// Also notes what hinders the run.
    pub(super) fn survey(&self, job: &Job, run: &mut Run) -> RunState {
        let is_live = self.live_pods(run.pods()).next().is_some();
        let suspended = !run.ended && is_live && self.live_pods(run.pods()).all(|pod| self.is_frozen(pod));
        run.hindrance = (!run.ended).then(|| self.suspension(run, suspended).or_else(|| delay(job, run))).flatten();
        let may_have_pods = is_live
            || run.slots.iter().any(Slot::is_being_made)
            || self.live_pods(run.discarded.iter().copied()).next().is_some();
        RunState {
            active: !run.ended || may_have_pods,
            forming: run.is_forming(),
            placed: !run.ended && run.slots.iter().all(|slot| slot.has_pod() && slot.host.is_some()),
            running: run.started.is_some() && (!run.ended || is_live),
            suspended,
            troubled: run.hindrance.as_ref().is_some_and(|(reason, _)| *reason != Reason::Starting),
        }
    }

    fn suspension(&self, run: &Run, frozen: bool) -> Option<(Reason, String)> {
        if let Some(refusal) = &run.cannot_suspend {
            return Some((Reason::CannotSuspend, refusal.clone()));
        }
        let pod = self.live_pods(run.pods()).find(|pod| self.wanted_suspender(pod).is_some())?;
        let (reason, cause) = match (self.wanted_suspender(pod)?, &pod.suspension.imposed) {
            (Suspender::Load, Some(imposed)) => (Reason::SuspendedByLoad, imposed.why.to_string()),
            (Suspender::Window, Some(imposed)) => (Reason::SuspendedByWindow, imposed.why.to_string()),
            _ => (Reason::SuspendedByUser, Wait::Suspended.to_string()),
        };
        Some((reason, if frozen { cause } else { format!("{cause}; it is not frozen yet") }))
    }

    /// Why any of a job waits for a host, and what it has asked of the scheduler.
    pub fn wait_of_job(&self, uid: Uid) -> Option<(Option<RequestId>, &Wait)> {
        let job = self.jobs.get(&uid)?;
        let runs = job.sets.forming.iter().filter_map(|element| job.runs.get(&element));
        let idle = job.wait.as_ref().map(|wait| (Some(RequestId::Job(uid)), wait));
        runs.filter_map(|run| Some((run.request, run.wait.as_ref()?))).chain(idle).next()
    }
}

/// What keeps any of a run's pods from running.
fn delay(job: &Job, run: &Run) -> Option<(Reason, String)> {
    let unfinished = run.slots.iter().enumerate().filter(|(_, slot)| slot.ending.is_none());
    let stuck = unfinished.clone().find(|(_, slot)| slot.stuck.is_some());
    let (at, slot) = stuck.or_else(|| unfinished.clone().find(|(_, slot)| !slot.ran))?;
    let (reason, message) = match (&slot.stuck, &run.wait, &slot.host) {
        (Some((cause, _)), ..) => (Reason::CannotStart, cause.clone()),
        (_, Some(wait), _) => (wait.reason(), wait.to_string()),
        (_, _, Some(host)) => (Reason::Starting, format!("its pod is starting on {host}")),
        _ if run.discarded.is_empty() => (Reason::Starting, "its pod is being created".into()),
        _ => (Reason::Requeued, "it waits for the pod of its last attempt to go".into()),
    };
    Some((reason, if job.layout.has_master && at > 0 { format!("worker: {message}") } else { message }))
}

impl Job {
    pub(super) fn phase(&self) -> Phase {
        let sets = &self.sets;
        let has_pods =
            || sets.active.iter().any(|element| self.runs.get(&element).is_some_and(|run| run.is_committed()));
        match self.results.overall().filter(|_| self.is_finished()) {
            Some(outcome) if outcome.succeeded() => Phase::Done,
            Some(_) => Phase::Exited,
            None if (self.hold.is_some() || self.is_suspended()) && !has_pods() => Phase::Held,
            None if !sets.suspended.is_empty() && sets.suspended.len() == sets.running.len() => Phase::Suspended,
            None if self.started.is_some() => Phase::Running,
            None => Phase::Pending,
        }
    }

    /// Why it waits, or why it ended.
    pub(super) fn reason(&self) -> Option<(Reason, Option<String>)> {
        if self.is_finished() {
            return Some((self.results.overall()?.reason, self.last_words.clone()));
        }
        let said = |wait: &Wait| (wait.reason(), wait.to_string());
        let of_first = |elements: &ElementSet| {
            let element = elements.iter().next()?;
            let (reason, message) = self.runs.get(&element)?.hindrance.clone()?;
            let is_alone = self.layout.is_array && !matches!(reason, Reason::Starting | Reason::SuspendedByUser);
            let members = self.members(element);
            let (plural, indices) = (if members.len() > 1 { "s" } else { "" }, self.layout.array.show(&members));
            let is_named = is_alone && !members.is_empty();
            Some((reason, if is_named { format!("element{plural} {indices}: {message}") } else { message }))
        };
        let (reason, message) = (self.hold.clone().map(|cause| said(&Wait::Held(cause))))
            .or_else(|| (self.phase() == Phase::Held).then(|| said(&Wait::Suspended)))
            .or_else(|| of_first(&self.sets.troubled))
            .or_else(|| self.wait.as_ref().map(said))
            .or_else(|| of_first(&self.sets.active).filter(|_| !self.layout.is_array || self.started.is_none()))?;
        Some((reason, Some(message)))
    }
}
