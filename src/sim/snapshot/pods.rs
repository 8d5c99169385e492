//! What pods tell that nodes and jobs do not: the room that others take, and when each element of an array ran.

use std::time::Duration;

use foldhash::HashMap;
use k8s_openapi::api::core::v1::{Pod, PodStatus};
use serde_json::{Value, json};

use crate::{
    api::{
        keys::INDEX_LABEL,
        object::{Invalid, Object, time},
        pod::PodFacts,
    },
    model::{names::HostName, resources::Resources, task::Uid, time::Time},
};

#[derive(Default)]
pub struct Pods {
    taken: HashMap<HostName, Resources>,
    jobs: HashMap<Uid, JobPods>,
}

#[derive(Default)]
pub(super) struct JobPods {
    /// That of any of them. For a `command` job, it includes its profile's.
    pub placement: Option<Value>,
    /// The start and end of each element.
    pub elements: HashMap<u32, (Time, Time)>,
    /// How long its reused pods ran, together.
    pub shared: Duration,
}

/// The little that is kept of one pod.
pub enum PodTrace {
    Foreign(HostName, Resources),
    OfJob { job: Uid, placement: Option<Value>, index: Option<u32>, ran: Option<(Time, Duration)> },
}

impl PodTrace {
    /// `None` for a pod that tells nothing.
    pub fn of(pod: &Object<Pod>) -> Result<Option<Self>, Invalid> {
        let facts = PodFacts::new(pod)?;
        let Some(batch) = &facts.batch else {
            let host = facts.host.filter(|_| !facts.progress.over);
            return Ok(host.map(|host| Self::Foreign(host, facts.shape.requests.clone())));
        };
        let Some(job) = batch.job else { return Ok(None) };
        Ok(Some(Self::OfJob {
            job,
            placement: placement(&pod.spec()?),
            index: pod.label(INDEX_LABEL).and_then(|index| index.parse().ok()),
            ran: facts.progress.over.then_some(pod.status()?).and_then(length).map(|ran| (facts.bound(), ran)),
        }))
    }
}

impl Pods {
    pub fn add(&mut self, pod: PodTrace) {
        match pod {
            PodTrace::Foreign(host, requests) => *self.taken.entry(host).or_default() += &requests,
            PodTrace::OfJob { job, placement, index, ran } => {
                let job = self.jobs.entry(job).or_default();
                job.placement = placement;
                match (index, ran) {
                    (Some(index), Some((start, length))) => {
                        let times = job.elements.entry(index).or_insert((start, start));
                        *times = (times.0.min(start), times.1.max(start + length));
                    }
                    (None, Some((_, length))) => job.shared = job.shared.saturating_add(length),
                    (_, None) => {}
                }
            }
        }
    }

    pub(super) fn taken_on(&self, host: &HostName) -> Resources {
        self.taken.get(host).cloned().unwrap_or_default()
    }

    pub(super) fn take(&mut self, job: Uid) -> JobPods {
        self.jobs.remove(&job).unwrap_or_default()
    }
}

/// The part of a pod's spec that chooses nodes.
pub(super) fn placement(spec: &Value) -> Option<Value> {
    let affinity = Some(&spec["affinity"]["nodeAffinity"]).filter(|affinity| !affinity.is_null());
    let parts = [
        ("nodeSelector", spec["nodeSelector"].clone()),
        ("tolerations", spec["tolerations"].clone()),
        ("affinity", json!(affinity.map(|affinity| json!({"nodeAffinity": affinity})))),
    ];
    let stated = Vec::from_iter(parts.into_iter().filter(|(_, part)| !part.is_null()));
    (!stated.is_empty()).then(|| stated.into_iter().collect())
}

/// The node's clock is trusted for no more than this.
fn length(status: PodStatus) -> Option<Duration> {
    let containers = status.init_container_statuses.into_iter().chain(status.container_statuses).flatten();
    let ended = Vec::from_iter(containers.filter_map(|container| container.state?.terminated));
    let first =
        ended.iter().filter_map(|ended| ended.started_at.as_ref().map(time)).filter(|at| *at > Time(0)).min()?;
    Some(ended.iter().filter_map(|ended| ended.finished_at.as_ref().map(time)).max()?.since(first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::object::decode;

    #[test]
    fn a_pod_that_cannot_be_read_is_told_from_one_that_takes_no_room() {
        let of =
            |spec: Value| PodTrace::of(&decode("pod", &json!({"metadata": {}, "spec": spec}).to_string()).unwrap());
        assert!(matches!(of(json!({"containers": [], "nodeName": "a"})), Ok(Some(PodTrace::Foreign(..)))));
        assert!(matches!(of(json!({"containers": []})), Ok(None)));
        assert!(of(json!({"containers": 1})).is_err());
    }
}
