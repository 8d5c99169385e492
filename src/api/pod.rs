//! Pods: what they ask for, how they fare, and how a job's are made.

mod draft;
mod needs;
mod progress;
mod size;
mod spec;
mod terms;

use std::{net::SocketAddr, time::Duration};

use k8s_openapi::api::core::v1::Pod;

use self::progress::PodStatus;
pub use self::{
    draft::{ContainerDefaults, Draft, WholePodMemory},
    needs::Needs,
    progress::{Ending, Progress},
    spec::PodSpec,
    terms::Terms,
};
use super::{
    keys::{
        AGENT_LABELS, AGENT_PORT_NAME, CHARGE_ANNOTATION, MASTER_ROLE, QUEUE_LABEL, RESULT_FINALIZER, ROLE_LABEL,
        SCHEDULER_NAME,
    },
    object::{Invalid, Object},
};
use crate::model::{
    constraints::HostPort,
    names::{HostName, Namespace, QueueName},
    resources::{Resource, Resources},
    task::Uid,
    time::Time,
};

/// What the operator keeps of a pod.
#[derive(Clone, Debug, PartialEq)]
pub struct PodFacts {
    pub uid: Uid,
    pub namespace: Namespace,
    pub name: String,
    pub created: Time,
    pub host: Option<HostName>,
    pub requests: Resources,
    pub ports: Vec<HostPort>,
    pub progress: Progress,
    pub deleting: bool,
    /// The queue in its label.
    pub queue: Option<QueueName>,
    /// `None` for another scheduler's pod.
    pub batch: Option<Box<BatchFacts>>,
    /// Where it serves its host's load, if it is one of Sluice's agents.
    pub agent: Option<SocketAddr>,
}

/// What matters only of a pod that Sluice schedules.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchFacts {
    pub terms: Option<Terms>,
    pub job: Option<Uid>,
    pub parent_pod: Option<Uid>,
    pub master: bool,
    /// From its priority class.
    pub priority: i32,
    /// The resources that it says something about.
    pub states: Vec<Resource>,
    /// `None` once it is bound.
    pub needs: Option<Needs>,
    /// The reason and message of its `PodScheduled` condition.
    pub stored_wait: Option<(String, String)>,
    pub has_finalizer: bool,
    pub grace_period: Duration,
}

impl PodFacts {
    pub fn new(pod: &Object<Pod>) -> Result<Self, Invalid> {
        let (spec, status): (PodSpec, PodStatus) = (pod.spec()?, pod.status()?);
        let host = spec.node_name.as_deref().filter(|name| !name.is_empty()).map(HostName::from);
        let batch = || BatchFacts {
            terms: pod.annotation(CHARGE_ANNOTATION).and_then(|terms| serde_json::from_str(terms).ok()),
            job: pod.owner("BatchJob"),
            parent_pod: pod.owner("Pod"),
            master: pod.label(ROLE_LABEL) == Some(MASTER_ROLE) || pod.label("spark-role") == Some("driver"),
            priority: spec.priority,
            states: spec.stated_resources(),
            needs: host.is_none().then(|| spec.needs()),
            stored_wait: status.stored_wait(),
            has_finalizer: pod.has_finalizer(RESULT_FINALIZER),
            grace_period: Duration::from_secs(spec.termination_grace_period_seconds.try_into().unwrap_or(0)),
        };
        let agent = || {
            let mut ports = spec.containers.iter().flat_map(|container| &container.ports);
            let port = ports.find(|port| port.name == AGENT_PORT_NAME)?;
            Some(SocketAddr::new(status.pod_ip.parse().ok()?, port.container_port))
        };
        Ok(Self {
            uid: pod.uid(),
            namespace: pod.namespace(),
            name: pod.name().into(),
            created: pod.created(),
            requests: spec.requests_while_resizing(&status),
            ports: spec.host_ports(),
            progress: Progress::new(pod, &spec, &status),
            deleting: pod.metadata.deletion_timestamp.is_some(),
            queue: pod.label(QUEUE_LABEL).filter(|name| !name.is_empty()).map(QueueName::from),
            batch: (spec.scheduler_name == SCHEDULER_NAME).then(batch).map(Box::new),
            agent: AGENT_LABELS.iter().all(|(key, value)| pod.label(key) == Some(value)).then(agent).flatten(),
            host,
        })
    }

    pub fn terms(&self) -> Option<&Terms> {
        self.batch.as_ref()?.terms.as_ref()
    }
}
