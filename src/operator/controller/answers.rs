//! What the query API and the metrics read.

use super::Controller;
use crate::{
    model::{
        names::QueueName,
        reason::Phase,
        report::{Explanation, HostReport, Start, Unforeseeable},
        task::{RequestId, Uid},
        wait::Wait,
    },
    operator::metrics::{QueueSnapshot, Snapshot},
    scheduler::Scheduler,
    statuses,
};

impl Controller {
    pub fn host_reports(&self) -> Vec<HostReport> {
        self.scheduler.host_reports()
    }

    /// `None` unless the job or pod waits for a host. Its status then says all that there is to say.
    pub fn explain(&self, uid: Uid) -> Option<Explanation> {
        let (request, wait) = self.wait_of_pod(uid).or_else(|| self.wait_of_job(uid))?;
        Some(self.scheduler.explain_or(request, wait))
    }

    /// An explanation with its position. Unless more than `most_waiting` jobs wait, also a copy of the scheduler, from
    /// which to work out its start at leisure.
    pub fn outlook(&self, uid: Uid, most_waiting: u32) -> Option<(Explanation, Option<(Scheduler, RequestId)>)> {
        let mut explanation = self.explain(uid)?;
        let (request, _) = self.wait_of_pod(uid).or_else(|| self.wait_of_job(uid))?;
        explanation.detail.position = request.and_then(|request| self.scheduler.position(request));
        let request = request.filter(|_| explanation.detail.position.is_some());
        let waiting: u32 = self.queues.names().map(|queue| self.tally.count(queue, Phase::Pending)).sum();
        if request.is_some() && waiting > most_waiting {
            explanation.detail.start = Start::Unknown(Unforeseeable::TooFar);
            return Some((explanation, None));
        }
        Some((explanation, request.map(|request| (self.scheduler.clone(), request))))
    }

    fn wait_of_pod(&self, uid: Uid) -> Option<(Option<RequestId>, &Wait)> {
        let pod = self.pods.get(&uid)?;
        let request =
            pod.gang.as_ref().map_or(Some(RequestId::Task(pod.task_id())), |gang| self.guest_gangs.request_of(gang));
        Some((request, pod.guest()?.wait.as_ref()?))
    }

    pub fn snapshot(&self) -> Snapshot {
        let queue = |name: &QueueName| QueueSnapshot {
            name: Some(name.clone()),
            jobs: self.tally.of(Some(name)),
            usage: self.scheduler.queue_usage(name),
            max_capacity: self.scheduler.queue(name).map(|queue| queue.max_capacity.clone()).unwrap_or_default(),
        };
        let strays = QueueSnapshot {
            name: None,
            jobs: self.tally.outside(|name| self.queues.contains(name)),
            usage: Default::default(),
            max_capacity: Default::default(),
        };
        Snapshot {
            queues: self.queues.names().map(queue).chain([strays]).collect(),
            cluster: self.scheduler.cluster_usage(),
            hosts: self.host_reports(),
            licences: statuses::licence_use(&self.scheduler).collect(),
            writes_queued: self.outbox.queued(),
        }
    }
}
