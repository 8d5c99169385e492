//! What the query API and the metrics read.

use super::Controller;
use crate::{
    model::{
        names::QueueName,
        report::{Explanation, HostReport},
        task::{RequestId, Uid},
    },
    operator::metrics::{QueueSnapshot, Snapshot},
};

impl Controller {
    pub fn host_reports(&self) -> Vec<HostReport> {
        self.scheduler.host_reports()
    }

    /// `None` unless the job or pod waits for a host. Its status then says all that there is to say.
    pub fn explain(&self, uid: Uid) -> Option<Explanation> {
        let Some(pod) = self.pods.get(&uid) else { return self.explain_job(uid) };
        let wait = pod.guest()?.wait.as_ref()?;
        let request =
            pod.gang.as_ref().map_or(Some(RequestId::Task(pod.task_id())), |gang| self.guest_gangs.request_of(gang));
        request.and_then(|request| self.scheduler.explain(request)).or_else(|| Some(wait.into()))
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
            writes_queued: self.outbox.queued(),
        }
    }
}
