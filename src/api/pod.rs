//! Pods: what they ask for, how they fare, and how a job's are made.

mod chunk;
mod draft;
mod needs;
mod pauses;
mod progress;
mod size;
mod spec;
mod terms;

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use k8s_openapi::api::core::v1::Pod;

use self::progress::PodStatus;
pub use self::{
    chunk::{assign_chunk, obstacle_to_reuse},
    draft::{ContainerDefaults, Draft, Invocations, WholePodMemory, is_in_invocation},
    needs::Needs,
    pauses::Pauses,
    progress::{Ending, Progress},
    spec::PodSpec,
    terms::{Terms, Times},
};
use super::{
    disruption::Preempted,
    freezing::{SUSPENDED_LABEL, Suspender},
    keys::{
        AGENT_LABELS, AGENT_PORT_NAME, CHARGE_ANNOTATION, ELEMENTS_ANNOTATION, GANG_LABEL, GANG_SIZE_LABEL,
        INDEX_LABEL, JOB_LABEL, MASTER_ROLE, PAUSES_ANNOTATION, PREEMPTED_ANNOTATION, PROJECT_LABEL, QUEUE_LABEL,
        RANK_LABEL, RESULT_FINALIZER, ROLE_LABEL, SCHEDULER_NAME,
    },
    object::{Invalid, Object, time},
};
use crate::model::{
    names::{HostName, Namespace, QueueName},
    resources::Resource,
    task::{Identity, Payer, Shape, Uid},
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
    /// What it takes up on a host.
    pub shape: Arc<Shape>,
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
    pub gang: Option<GangLabels>,
    pub suspender: Option<Suspender>,
    pub pauses: Pauses,
    pub preempted: Option<Preempted>,
    /// Whether the kubelet would kill a container that stopped answering.
    pub probed: bool,
    /// Kept only for a reused pod, and not on the host's network, where anyone's process might answer for it.
    pub address: Option<IpAddr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GangLabels {
    pub name: Arc<str>,
    /// Or what is wrong with it.
    pub size: Result<u32, Arc<str>>,
}

impl GangLabels {
    fn of(pod: &Object<Pod>) -> Option<Self> {
        let (name, size) = (pod.label(GANG_LABEL), pod.label(GANG_SIZE_LABEL));
        let valid = size.and_then(|size| size.parse().ok()).filter(|size| *size > 0 && name.is_some());
        let problem =
            || format!("a gang's pods need the labels {GANG_LABEL}, a name, and {GANG_SIZE_LABEL}, a number above 0");
        name.or(size)
            .map(|_| Self { name: name.unwrap_or_default().into(), size: valid.ok_or_else(|| problem().into()) })
    }
}

/// What a job's pod has in common with those of other jobs of its shape.
pub fn shared_identity(pod: &Object<Pod>) -> Arc<Identity> {
    let mut identity = identity(pod);
    identity.labels.retain(|key, _| ![JOB_LABEL, INDEX_LABEL, RANK_LABEL].contains(&key.as_str()));
    Arc::new(identity)
}

fn identity(pod: &Object<Pod>) -> Identity {
    Identity { namespace: pod.namespace(), labels: pod.metadata.labels.clone().unwrap_or_default() }
}

impl PodFacts {
    pub fn new(pod: &Object<Pod>) -> Result<Self, Invalid> {
        let (spec, status): (PodSpec, PodStatus) = (pod.spec()?, pod.status()?);
        let host = spec.node_name.as_deref().filter(|name| !name.is_empty()).map(HostName::from);
        let identity = Arc::new(identity(pod));
        let is_reused = pod.annotation(ELEMENTS_ANNOTATION).is_some();
        let batch = || BatchFacts {
            terms: pod.annotation(CHARGE_ANNOTATION).and_then(|terms| serde_json::from_str(terms).ok()),
            job: pod.owner("BatchJob"),
            parent_pod: pod.owner("Pod"),
            master: pod.label(ROLE_LABEL) == Some(MASTER_ROLE) || pod.label("spark-role") == Some("driver"),
            priority: spec.priority,
            states: spec.stated_resources(),
            needs: host.is_none().then(|| spec.needs(identity.clone(), Some(pod.name()))),
            stored_wait: status.stored_wait(),
            has_finalizer: pod.has_finalizer(RESULT_FINALIZER),
            grace_period: Duration::from_secs(spec.termination_grace_period_seconds.try_into().unwrap_or(0)),
            gang: GangLabels::of(pod),
            suspender: pod.label(SUSPENDED_LABEL).map(|who| who.parse().unwrap_or(Suspender::User)),
            pauses: pod
                .annotation(PAUSES_ANNOTATION)
                .and_then(|json| serde_json::from_str(json).ok())
                .unwrap_or_default(),
            preempted: pod.annotation(PREEMPTED_ANNOTATION).and_then(|json| serde_json::from_str(json).ok()),
            probed: spec
                .all_containers()
                .any(|container| container.liveness_probe.or(container.startup_probe).is_some()),
            address: status.pod_ip.parse().ok().filter(|_| is_reused && !spec.host_network),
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
            shape: spec.bound_shape(identity.clone(), spec.requests_while_resizing(&status)),
            progress: Progress::new(pod, &spec, &status),
            deleting: pod.metadata.deletion_timestamp.is_some(),
            queue: pod.label(QUEUE_LABEL).filter(|name| !name.is_empty()).map(QueueName::from),
            batch: (spec.scheduler_name == SCHEDULER_NAME).then(batch).map(Box::new),
            agent: AGENT_LABELS.iter().all(|(key, value)| pod.label(key) == Some(value)).then(agent).flatten(),
            host,
        })
    }

    /// For a pod of no job: its namespace, and the project in its label.
    pub fn own_payer(&self) -> Payer {
        Payer::new(&self.namespace, None, self.shape.identity.labels.get(PROJECT_LABEL).map(String::as_str))
    }

    /// When it was given its host.
    pub fn bound(&self) -> Time {
        self.terms().and_then(|terms| terms.bound.as_ref()).map_or(self.created, time)
    }

    pub fn terms(&self) -> Option<&Terms> {
        self.batch.as_ref()?.terms.as_ref()
    }
}
