//! What the query API and the metrics read.

use super::Controller;
use crate::{
    model::{
        names::QueueName,
        report::{Explanation, HostReport},
        task::Uid,
    },
    operator::metrics::{QueueSnapshot, Snapshot},
};

impl Controller {
    pub fn host_reports(&self) -> Vec<HostReport> {
        self.scheduler.host_reports()
    }

    /// `None` unless the job or pod waits for a host. Its status then says all that there is to say.
    pub fn explain(&self, uid: Uid) -> Option<Explanation> {
        let (task, wait) = match self.jobs.get(&uid) {
            Some(job) => job.slots.iter().find_map(|slot| Some((job.task(slot.part), self.wait_of(slot)?)))?,
            None => {
                let pod = self.pods.get(&uid)?;
                (pod.task_id(), pod.unbound.as_ref()?.wait.as_ref()?)
            }
        };
        self.scheduler.explain(task).or_else(|| Some(wait.into()))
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
