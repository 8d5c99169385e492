//! Taking a run, step by step, to where each of its pods is on a host.

use std::ops::Range;

use super::{
    Job,
    offer::PodDemand,
    run::{Run, Slot, Stage},
};
use crate::{
    api::job_layout::Layout,
    model::{
        task::TaskId,
        wait::{Misfit, Wait},
    },
    operator::controller::{Controller, Subject},
};

impl Controller {
    pub(super) fn request_pods(&mut self, job: &mut Job, run: &mut Run) {
        if !run.slots.iter().any(|slot| slot.stage == Stage::Sent) {
            self.quotas.end_turn(&job.namespace, run.id);
        }
        let has_no_other_host = |wait: &Wait| {
            matches!(wait, Wait::NoHostFits { misfit: Misfit::FailedToStart { .. }, .. } | Wait::GangTooLarge { .. })
        };
        if run.wait.as_ref().is_some_and(has_no_other_host) && !run.ended {
            self.stop_trying(job, run);
        }
        if !run.is_forming() {
            run.broken_since = None;
            return self.withdraw(run);
        }
        let may_run = run.slots.iter().any(|slot| slot.host.is_some() && !self.may_unbook(slot));
        if let Err(wait) = self.form(job, run, may_run) {
            self.withdraw(run);
            // A held job's template may be edited, and part of a gang is of no use.
            let outdates_pods = matches!(wait, Wait::Held(_) | Wait::Suspended)
                || (matches!(wait, Wait::PodRefused(_)) && job.layout.is_gang());
            if outdates_pods && run.pods().next().is_some() && !may_run {
                self.give_up(job, run);
            }
            run.wait = Some(wait);
        }
        if job.layout.is_gang() {
            self.limit_mending(job, run);
        }
    }

    fn form(&mut self, job: &mut Job, run: &mut Run, may_run: bool) -> Result<(), Wait> {
        let is_blank = !run.is_committed() && run.slots.iter().all(|slot| slot.demand.is_none());
        if is_blank && (!run.has_past() || self.live_pods(run.discarded.iter().copied()).next().is_some()) {
            return Ok(());
        }
        if !may_run || job.layout.has_master {
            self.check_barriers(job, Subject::Run(run.id))?;
        }
        if let Some(turned_away) = run.turned_away.as_ref().filter(|turned_away| turned_away.retry > self.now) {
            self.timers.set(Subject::Run(run.id), turned_away.retry);
            return Err(Wait::TurnedAway(turned_away.cause.clone()));
        }

        let (mut hostless, mut ready) = (Vec::new(), Vec::new());
        for at in run.due_slots(&job.layout) {
            let Some(sized) = self.size_slot(job, &run.slots[at]).transpose()? else { continue };
            if at == 0 && !run.is_committed() {
                self.check_quota(job, &sized.demand)?;
            }
            let has_changed =
                run.slots[at].demand.replace(sized.demand.clone()).is_some_and(|asked| asked != sized.demand);
            if has_changed && !run.has_past() && !run.is_committed() {
                // It goes back among the idle elements.
                self.withdraw(run);
                return Ok(());
            }
            let (task, slot) = (run.task(run.slots[at].part), &mut run.slots[at]);
            if has_changed {
                self.unbook(task, slot);
            }
            match (&slot.host, &sized.unbound_claims) {
                (None, _) if sized.exists_first && slot.stage == Stage::Open => ready.push(at),
                (None, _) => hostless.push(at),
                (Some(host), Some(needs)) => self.bind_volumes(&job.namespace, needs, host),
                (Some(_), None) => ready.push(at),
            }
        }
        let lacking = run.slots.iter().filter(|slot| slot.needs_host()).count();
        if hostless.is_empty() || (job.layout.is_gang() && hostless.len() < lacking) {
            self.withdraw_request(run);
        } else {
            self.submit(job, run, &hostless);
        }
        if self.defers_to_chunks(job, run) { Ok(()) } else { self.dispatch(job, run, &ready) }
    }

    /// `None` if it is past being placed, or if its pod is on its way.
    fn size_slot(&mut self, job: &Job, slot: &Slot) -> Option<Result<PodDemand, Wait>> {
        let uid = match slot.stage {
            Stage::Open => return job.sized(slot.part).map(|sized| sized.cloned().map_err(Clone::clone)),
            _ => slot.pod()?,
        };
        let pod = self.pods.get(&uid).filter(|pod| pod.is_unplaced())?;
        let needs = pod.facts.batch.as_ref()?.needs.clone()?;
        let bindable = pod.unbound.as_ref()?.check(&needs, self.now);
        Some(
            bindable
                .and(self.check_rules_in_force())
                .and_then(|()| self.size(job, slot.part, Subject::Pod(uid), &needs)),
        )
    }

    /// Takes back the run's request, and every booking that no pod can have taken up.
    pub(super) fn withdraw(&mut self, run: &mut Run) {
        self.withdraw_request(run);
        for slot in &mut run.slots {
            if self.may_unbook(slot) {
                self.unbook(TaskId { run: run.id, part: slot.part }, slot);
                slot.demand = None;
            } else if slot.stage == Stage::Sent {
                slot.stage = Stage::Expected { certain: false, check: self.now };
            }
        }
    }

    fn withdraw_request(&mut self, run: &mut Run) {
        run.request.take().into_iter().for_each(|request| self.scheduler.withdraw(request));
        run.wait = None;
    }

    pub(super) fn may_unbook(&self, slot: &Slot) -> bool {
        slot.stage == Stage::Open || slot.pod().and_then(|uid| self.pods.get(&uid)).is_some_and(|pod| pod.is_unplaced())
    }

    fn unbook(&mut self, task: TaskId, slot: &mut Slot) {
        if slot.host.take().is_some() {
            self.scheduler.release(task);
        }
        if let Some(unbound) = slot.pod().and_then(|uid| self.pods.get_mut(&uid)?.unbound.as_mut()) {
            unbound.booking = None;
        }
    }

    /// Frees the room of a task whose pod did not take it.
    pub fn unbook_task(&mut self, task: TaskId) {
        self.scheduler.release(task);
        if let Some(slot) = self.slot_mut(task) {
            slot.host = None;
        }
        self.timers.set(Subject::Run(task.run), self.now);
    }
}

impl Run {
    /// The slots that may be worked on now. Workers follow a running master, one after another.
    fn due_slots(&self, layout: &Layout) -> Range<usize> {
        let is_next = |slot: &Slot| slot.needs_host() && !slot.is_being_made();
        match self.slots.first().filter(|_| layout.has_master) {
            Some(master) if !master.ran => 0..1,
            Some(_) => 0..self.slots.iter().position(is_next).map_or(self.slots.len(), |at| at + 1),
            None => 0..self.slots.len(),
        }
    }
}
