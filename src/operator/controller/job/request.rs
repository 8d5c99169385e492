//! Asking the scheduler for hosts for a job's idle elements, and taking its answers.

use super::{Job, offer::PodDemand};
use crate::{
    api::object::time,
    model::{
        elements::ElementSet,
        names::HostName,
        task::{Demand, Request, RequestId, RunId, TaskId},
        wait::Wait,
    },
    operator::controller::{Controller, Subject},
};

/// How many of an array's elements may wait as pods, if those must exist before they can be placed.
const MOST_WAITING_AS_PODS: u32 = 100;

impl Controller {
    pub(super) fn request_idle(&mut self, job: &mut Job) {
        match self.startable(job) {
            Some(Ok((sized, elements))) if sized.exists_first => {
                self.withdraw_idle(job);
                for element in
                    elements.iter().take(MOST_WAITING_AS_PODS.saturating_sub(job.sets.forming.len()) as usize)
                {
                    job.run_or_new(element).slots[0].demand = Some(sized.demand.clone());
                    self.dirty_jobs.insert(job.uid);
                }
            }
            Some(Ok((sized, mut then))) => {
                let Some(element) = then.pop_first() else { return };
                let run = RunId { job: job.uid, element };
                let tasks: Vec<_> = job.layout.first_parts().map(|part| TaskId { run, part }).collect();
                let shapes = tasks.iter().map(|_| sized.demand.shape.clone());
                let demand = Demand { span: job.layout.span, ..sized.demand.clone() }.for_pods(shapes);
                let (priority, arrival) = (job.priority(), job.arrival());
                let assured = self.assured_runs(job, &demand);
                let request = Request { demand, tasks, then, priority, arrival, urgent: false, assured };
                self.scheduler.submit(RequestId::Job(job.uid), request);
            }
            Some(Err(wait)) => {
                self.withdraw_idle(job);
                job.wait = Some(wait);
            }
            // A run has only now gone back to being idle.
            None if !job.idle.is_empty() => drop(self.dirty_jobs.insert(job.uid)),
            None => self.withdraw_idle(job),
        }
    }

    pub(super) fn withdraw_idle(&mut self, job: &mut Job) {
        self.scheduler.withdraw(RequestId::Job(job.uid));
        job.wait = None;
    }

    /// The idle elements, or chunks of them, that may start now, and what the first pod of each asks for.
    fn startable(&mut self, job: &Job) -> Option<Result<(PodDemand, ElementSet), Wait>> {
        let sized = job.sized(job.layout.parts().next()?).filter(|_| !job.idle.is_empty())?;
        Some((|| {
            self.check_barriers(job, Subject::Job(job.uid))?;
            let throttle = job.layout.array.throttle.unwrap_or(u32::MAX);
            let ready = job.dependence.as_ref().map_or(Ok(&job.idle), |dependence| dependence.ready(&job.idle))?;
            let sized = sized.map_err(Clone::clone)?;
            let allowed @ 1.. = throttle.saturating_sub(job.sets.active.len()) else {
                return Err(Wait::ArrayLimit(throttle));
            };
            self.check_quota(job, &sized.demand)?;
            self.check_service(job, Subject::Job(job.uid))?;
            let mut sized = sized.clone();
            let Some((runs, plan)) = job.runs_in_chunks(&sized, ready).zip(job.plans.first()) else {
                return Ok((sized, job.idle.first_shared(ready, allowed)));
            };
            sized.demand.run_time = plan.times.of_chunk().to_model();
            Ok((sized, runs.first_shared(&runs, allowed)))
        })())
    }

    /// What keeps a job from starting anything, wherever there is room.
    pub(super) fn check_barriers(&mut self, job: &Job, subject: Subject) -> Result<(), Wait> {
        if let Some(cause) = &job.hold {
            return Err(Wait::Held(cause.clone()));
        }
        if job.is_suspended() {
            return Err(Wait::Suspended);
        }
        let Some(start) = job.stated(|spec| spec.start_after.as_ref()).filter(|start| time(start) > self.now) else {
            return Ok(());
        };
        self.timers.set(subject, time(start));
        Err(Wait::StartTime(start.0.to_string().into()))
    }

    /// A single pod is simply refused. A gang would be left with part of the quota.
    pub(super) fn check_quota(&mut self, job: &Job, demand: &Demand) -> Result<(), Wait> {
        if !job.layout.is_gang() {
            return Ok(());
        }
        self.quotas.users.insert(job.namespace.clone(), job.uid);
        self.quotas.check(&job.namespace, &demand.shape.requests, job.layout.tasks)
    }

    pub(super) fn assured_runs(&mut self, job: &Job, demand: &Demand) -> u32 {
        let is_admitted = job.offer.iter().flatten().any(|offer| offer.admitted);
        match (is_admitted, self.scheduler.has_preemption()) {
            (false, _) => 0,
            (true, true) => self.quotas.room_for(job.uid, &job.namespace, demand),
            // Each change to a quota would have every waiting job looked at for nothing.
            (true, false) => u32::MAX,
        }
    }

    pub fn book_task(&mut self, task: TaskId, host: HostName) {
        let Some(job) = self.jobs.get_mut(&task.run.job) else { return };
        let offered = job.sized(task.part).and_then(Result::ok).map(|sized| sized.demand.clone());
        job.open_chunk(task.run.element);
        let run = job.run_or_new(task.run.element);
        (run.request, run.wait) = (None, None);
        if let Some(slot) = run.slot_mut(task.part) {
            (slot.host, slot.demand) = (Some(host), slot.demand.take().or(offered));
        }
        self.dirty_jobs.insert(task.run.job);
    }

    pub fn show_job_wait(&mut self, request: RequestId, wait: Wait) {
        match request {
            RequestId::Job(uid) => {
                let Some(job) = self.jobs.get_mut(&uid) else { return };
                job.wait = Some(wait);
                job.publication.touch();
                self.unpublished.insert(uid);
            }
            RequestId::Task(TaskId { run: id, .. }) => {
                let run = self.jobs.get_mut(&id.job).and_then(|job| job.runs.get_mut(&id.element));
                if let Some(run) = run.filter(|run| run.wait.as_ref() != Some(&wait)) {
                    run.wait = Some(wait);
                    self.mark(Subject::Run(id));
                }
            }
        }
    }
}
