//! Turning a job's templates into requests to the scheduler.

use std::{sync::Arc, time::Duration};

use super::{
    Controller, Subject,
    admission::Ticket,
    chores::Chore,
    job::{Job, Slot, Stage},
};
use crate::{
    api::{
        object::Invalid,
        pod::{Draft, Ending, Needs},
    },
    model::{
        names::HostName,
        queue::{Excess, Queue},
        reason::Reason,
        task::{self, Demand, Part, Role, Shape, TaskId},
        wait::Wait,
    },
    operator::outbox::Lane,
};

/// A pod that is ready to be made.
pub struct Plan {
    /// JSON.
    pub pod: String,
    pub run_limit: Option<Duration>,
    pub ticket: Ticket,
    /// Stands in until a dry run has told what the pod becomes, so that the job keeps its turn meanwhile.
    predicted: Needs,
}

enum Refusal {
    Wait(Wait),
    Reject(String),
}

impl From<Wait> for Refusal {
    fn from(wait: Wait) -> Self {
        Self::Wait(wait)
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Reject(invalid.to_string())
    }
}

struct Sized {
    shape: Arc<Shape>,
    gated: bool,
    /// Whether a recent dry run vouches for the shape.
    confirmed: bool,
}

impl Controller {
    /// Asks for the pod that the job needs next: its first, or its worker once its master runs.
    pub(super) fn request_pods(&mut self, job: &mut Job) {
        if job.verdict.is_some() {
            return;
        }
        if job.slots.is_empty() {
            let problem =
                job.spec.as_ref().err().map_or("spec.template or spec.master is required".into(), Invalid::to_string);
            return self.conclude(job, Ending::new(Reason::Rejected, problem));
        }
        let Some(at) = job.slots.iter().position(Slot::is_open).filter(|at| *at == 0 || job.slots[0].ran) else {
            return;
        };
        let task = job.task(job.slots[at].part);
        match self.demand(job, at) {
            Ok(None) => {}
            Ok(Some((demand, sized))) => {
                let request =
                    task::Request { demand: demand.clone(), priority: job.priority(), arrival: job.arrival() };
                let slot = &mut job.slots[at];
                if sized.gated {
                    // Its pod has to exist for the gates to be lifted. It then waits its turn like anyone's pod.
                    self.scheduler.release(task);
                    (slot.stage, slot.host) = (Stage::Booked { sent: false }, None);
                } else if slot.stage == Stage::Unplaced || slot.host.is_none() || slot.demand.as_ref() != Some(&demand)
                {
                    self.scheduler.submit(task, request);
                    (slot.stage, slot.host) = (Stage::Unplaced, None);
                }
                slot.demand = Some(demand);
                if slot.stage != Stage::Unplaced && sized.confirmed && job.may_dispatch() {
                    self.ask_for(Chore::CreatePod(task), Lane::Dispatch);
                }
            }
            Err(Refusal::Wait(wait)) => {
                self.scheduler.release(task);
                let slot = &mut job.slots[at];
                (slot.stage, slot.host, slot.wait) = (Stage::Unplaced, None, Some(wait));
            }
            Err(Refusal::Reject(problem)) => self.conclude(job, Ending::new(Reason::Rejected, problem)),
        }
    }

    fn demand(&mut self, job: &mut Job, at: usize) -> Result<Option<(Demand, Sized)>, Refusal> {
        let spec = job.spec.as_ref().map_err(Clone::clone)?;
        let queue = self.queues.resolve(job.queue.as_ref().or(spec.queue.as_ref()))?;
        let new = job.queue.replace(queue.name.clone()).is_none();
        if new && !queue.open {
            return Err(Refusal::Reject(Wait::QueueClosed(queue.name.clone()).to_string()));
        }
        for later in at..job.slots.len() {
            if job.slots[later].plan.is_none() && job.slots[later].is_open() {
                // A limit that is lowered after the job was accepted makes it wait: a slip should not cost a backlog.
                let plan = self.plan(job, &job.slots[later], &queue)?;
                let plan =
                    plan.map_err(
                        |excess| if new { Refusal::Reject(excess.to_string()) } else { Wait::from(excess).into() },
                    );
                job.slots[later].plan = Some(plan?);
            }
        }
        self.policies.check()?;
        if let Some(turned_away) = job.slots[at].turned_away.as_ref().filter(|turned_away| turned_away.retry > self.now)
        {
            self.timers.set(Subject::Job(job.uid), turned_away.retry);
            return Err(Wait::TurnedAway(turned_away.cause.clone()).into());
        }

        let Some(mut sized) = self.size(job, at)? else { return Ok(None) };
        let role = match job.slots[at].part {
            Part::Main => Role::Task,
            Part::Master => {
                let worker = self.size(job, at + 1)?;
                sized.confirmed &= worker.as_ref().is_none_or(|worker| worker.confirmed);
                Role::Master { worker: worker.map(|worker| worker.shape) }
            }
        };
        Ok(Some((Demand { queue: queue.name.clone(), shape: sized.shape.clone(), role }, sized)))
    }

    fn plan(&mut self, job: &Job, slot: &Slot, queue: &Queue) -> Result<Result<Plan, Excess>, Invalid> {
        let spec = job.spec.as_ref().map_err(Clone::clone)?;
        let field = if slot.part == Part::Master { "spec.master.template" } else { "spec.template" };
        let mut draft = Draft::new(field, spec.template(slot.part).ok_or_else(|| Invalid::new(field, "is missing"))?)?;
        let within_limits = draft.apply_defaults(self.namespaces.defaults(&job.namespace), queue);
        Ok(within_limits.and_then(|()| queue.run_limit_for(spec.run_limit.map(|limit| limit.0))).map(|run_limit| {
            Plan {
                pod: draft.to_json(),
                run_limit,
                predicted: draft.needs(),
                ticket: self.admissions.ticket(
                    draft,
                    &job.namespace,
                    queue,
                    slot.singled_out.then(|| job.task(slot.part)),
                ),
            }
        }))
    }

    /// `None` if the job has no such pod to make.
    fn size(&mut self, job: &Job, at: usize) -> Result<Option<Sized>, Wait> {
        let Some((slot, plan)) = job.slots.get(at).and_then(|slot| Some((slot, slot.plan.as_ref()?))) else {
            return Ok(None);
        };
        let urgent = job.slots.iter().any(|slot| slot.stage == Stage::Booked { sent: false });
        let (admitted, confirmed) = self.consult_admission(&plan.ticket, job.task(slot.part), urgent)?;
        let needs = admitted.as_ref().map_or(&plan.predicted, |admitted| &admitted.needs);
        let shape = self.shape_with_volumes(Subject::Job(job.uid), &job.namespace, needs)?;
        Ok(Some(Sized { shape, gated: needs.gate.is_some(), confirmed }))
    }

    /// Takes back every request and booking for which no pod can exist.
    pub(super) fn withdraw(&mut self, job: &mut Job) {
        for slot in &mut job.slots {
            if slot.is_open() {
                self.scheduler.release(TaskId { job: job.uid, part: slot.part });
                *slot = Slot::new(slot.part);
            } else if slot.stage == (Stage::Booked { sent: true }) {
                slot.stage = Stage::Expected { certain: false, check: self.now };
            }
        }
    }

    pub(super) fn book_slot(&mut self, task: TaskId, host: HostName) {
        if let Some(slot) = self.slot_mut(task) {
            (slot.stage, slot.host) = (Stage::Booked { sent: false }, Some(host));
            self.dirty_jobs.insert(task.job);
        }
    }

    pub(super) fn show_slot_wait(&mut self, task: TaskId, wait: Wait) {
        if let Some(slot) = self.slot_mut(task) {
            slot.wait = Some(wait);
            self.unpublished.insert(task.job);
        }
    }

    pub(super) fn slot_mut(&mut self, task: TaskId) -> Option<&mut Slot> {
        self.jobs.get_mut(&task.job)?.slot_mut(task.part)
    }
}
