//! Why a task waits. These texts are stored, so they hold no figure that drifts.

use std::{fmt, sync::Arc};

use super::{
    affinity::PodRule,
    constraints::RuleSource,
    load::LoadIndex,
    names::{GroupName, HostName, LimitName, QueueName, UserName},
    queue::Excess,
    reason::Reason,
    resources::{Amount, Resource, Resources},
    site_index::LoadTest,
    task::Span,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Wait {
    #[error("it names no queue, and no queue is the default")]
    NoDefaultQueue,
    #[error("queue {0} does not exist")]
    QueueNotFound(QueueName),
    #[error("queue {0} is inactive")]
    QueueInactive(QueueName),
    #[error("queue {queue} starts nothing until this is mended: {problem}")]
    QueueInvalid { queue: QueueName, problem: Arc<str> },
    #[error("queue {0} is closed to new work")]
    QueueClosed(QueueName),
    #[error(transparent)]
    Excess(#[from] Excess),
    #[error("it needs {resource} {}, more than the whole maxCapacity of queue {queue}, {}", resource.quantity(*asked), resource.quantity(*max))]
    BeyondCapacity { queue: QueueName, resource: Resource, asked: Amount, max: Amount },
    #[error("queue {queue} has too little {resource} left within its maxCapacity")]
    QueueFull { queue: QueueName, resource: Resource },
    #[error("the masters of queue {queue} have reached their cap on {resource}")]
    QueueMastersCapped { queue: QueueName, resource: Resource },
    #[error("the cluster's masters have reached their cap on {0}")]
    ClusterMastersCapped(Resource),
    #[error("the masters of {user} in queue {queue} have reached their cap on {resource}")]
    UserMastersCapped { queue: QueueName, user: UserName, resource: Resource },
    #[error("the parents of queue {queue} {}", missing.as_ref().map_or("form a loop".into(), |name| format!("include {name}, which does not exist")))]
    BrokenTree { queue: QueueName, missing: Option<QueueName> },
    #[error("{user} is not among the users of queue {queue}")]
    NotAllowed { queue: QueueName, user: UserName },
    #[error("{user} has no share in queue {queue}")]
    NoShare { queue: QueueName, user: UserName },
    #[error("Sluice starts nothing until the Policy is mended: {0}")]
    PolicyInvalid(Arc<str>),
    #[error("it would pass the limit {limit} on {resource}")]
    LimitReached { limit: LimitName, resource: Resource },
    #[error("it needs {resource} {}, more than the whole limit {limit}, {}", resource.quantity(*asked), resource.quantity(*max))]
    BeyondLimit { limit: LimitName, resource: Resource, asked: Amount, max: Amount },
    #[error("the limit {0} keeps it off the hosts with room for it")]
    HostLimit(LimitName),
    #[error("the limit {limit} lets at most {max} jobs wait")]
    TooManyPending { limit: LimitName, max: u32 },
    #[error("too few tokens of the licence {0} are free")]
    LicenceTaken(Resource),
    #[error("it needs {asked} tokens of the licence {licence}, which has {tokens}")]
    BeyondLicence { licence: Resource, asked: Amount, tokens: Amount },
    #[error("the Policy has no licence {0}")]
    NoSuchLicence(Resource),
    #[error("queue {queue} is outside its window, {window}")]
    QueueWindow { queue: QueueName, window: Arc<str> },
    #[error("it would not end before the run window of queue {queue}, {window}, closes")]
    OutlastsWindow { queue: QueueName, window: Arc<str> },
    #[error("the hosts with room for it are outside their window, or will be before it ends")]
    HostWindow,
    #[error("the only room for it is reserved for jobs ahead of it, and it is not known to end before they start")]
    Reserved,
    #[error("its room is held, and the pods that have it are being stopped")]
    Preempting,
    #[error("the hosts with room for it are closed by load ({0})")]
    HostsBusy(LoadIndex),
    #[error("the hosts with room for it have load thresholds, and their load is unknown")]
    LoadUnknown,
    #[error("too few of the open hosts with room for it have {0}")]
    LoadTest(LoadTest),
    #[error("{0}")]
    BadLoadTest(Arc<str>),
    #[error("no open host has room for {0}")]
    HostsFull(Resources),
    #[error("a host port that it needs is taken on the hosts with room for it")]
    PortsTaken,
    #[error("its master fits, but would leave no room for its worker ({0})")]
    NoRoomForWorker(Resources),
    #[error("the open hosts have too little room for its {size} tasks {span}")]
    NoRoomForGang { size: u32, span: Span },
    #[error("it is exclusive, and too few open hosts with room for it are free of other jobs")]
    HostsShared,
    #[error("{0} leaves it too few open hosts with room")]
    PodRule(PodRule),
    #[error("no pod on any host matches its required pod affinity")]
    NoPodToJoin,
    #[error("the hosts that suit it could not hold its {size} tasks {span}, even when empty")]
    GangTooLarge { size: u32, span: Span },
    #[error("queue {0} has no hosts")]
    NoHosts(QueueName),
    #[error("queue {queue} has no hosts: host group {group} does not exist")]
    NoSuchGroup { queue: QueueName, group: GroupName },
    #[error("no host fits {}; the nearest {misfit}", if *worker { "its worker" } else { "it" })]
    NoHostFits { misfit: Misfit, worker: bool },
    #[error("it uses {0}, which Sluice does not honour yet")]
    Unsupported(&'static str),
    #[error("{0}")]
    Application(Arc<str>),
    #[error("{0}")]
    Volume(Arc<str>),
    #[error("its pod has the scheduling gate {0}")]
    Gated(Arc<str>),
    #[error("the API server refuses its pod: {0}")]
    PodRefused(Arc<str>),
    #[error("{0}")]
    BadSpec(Arc<str>),
    #[error("Sluice starts nothing while its admission policy {0} is not in force")]
    PolicyMissing(&'static str),
    #[error("kubelets keep turning its pod away: {0}")]
    TurnedAway(Arc<str>),
    #[error("{0}")]
    Dependency(Arc<str>),
    #[error("it may not start before {0}")]
    StartTime(Arc<str>),
    #[error("the array has reached its limit of {0} elements at once")]
    ArrayLimit(u32),
    #[error("its gang, {gang}, does not have its {size} pods yet")]
    GangIncomplete { gang: Arc<str>, size: u32 },
    #[error("{0}")]
    BadGang(Arc<str>),
    #[error("spec.suspend is set")]
    Suspended,
    #[error("{0}")]
    Held(Arc<str>),
}

impl Wait {
    pub fn reason(&self) -> Reason {
        match self {
            Self::NoDefaultQueue | Self::QueueNotFound(_) | Self::BrokenTree { .. } => Reason::QueueNotFound,
            Self::QueueInactive(_) | Self::QueueInvalid { .. } => Reason::QueueInactive,
            Self::QueueClosed(_) => Reason::QueueClosed,
            Self::Excess(_) | Self::BeyondCapacity { .. } | Self::QueueFull { .. } => Reason::QueueLimit,
            Self::QueueMastersCapped { .. } | Self::ClusterMastersCapped(_) | Self::UserMastersCapped { .. } => {
                Reason::AMLimit
            }
            Self::NotAllowed { .. } | Self::NoShare { .. } => Reason::NotAllowed,
            Self::PolicyInvalid(_)
            | Self::LimitReached { .. }
            | Self::BeyondLimit { .. }
            | Self::HostLimit(_)
            | Self::TooManyPending { .. } => Reason::PolicyLimit,
            Self::LicenceTaken(_) | Self::BeyondLicence { .. } | Self::NoSuchLicence(_) => Reason::Licence,
            Self::QueueWindow { .. } | Self::OutlastsWindow { .. } | Self::HostWindow => Reason::Window,
            Self::Reserved => Reason::Reserved,
            Self::Preempting => Reason::Preempting,
            Self::HostsBusy(_) | Self::LoadUnknown | Self::LoadTest(_) => Reason::HostsBusy,
            Self::HostsFull(_)
            | Self::PortsTaken
            | Self::NoRoomForWorker(_)
            | Self::NoRoomForGang { .. }
            | Self::HostsShared
            | Self::PodRule(_) => Reason::HostsFull,
            Self::NoHosts(_)
            | Self::NoSuchGroup { .. }
            | Self::NoHostFits { .. }
            | Self::NoPodToJoin
            | Self::GangTooLarge { .. } => Reason::NoHostFits,
            Self::Unsupported(_) | Self::BadLoadTest(_) => Reason::UnsupportedConstraint,
            Self::Application(_) => Reason::Application,
            Self::Volume(_) => Reason::VolumeNotReady,
            Self::Gated(_) => Reason::SchedulingGated,
            Self::PodRefused(_) | Self::BadSpec(_) => Reason::PodRefused,
            Self::PolicyMissing(_) => Reason::PoliciesMissing,
            Self::TurnedAway(_) => Reason::TurnedAway,
            Self::Dependency(_) => Reason::Dependency,
            Self::StartTime(_) => Reason::StartTime,
            Self::ArrayLimit(_) => Reason::ArrayLimit,
            Self::GangIncomplete { .. } | Self::BadGang(_) => Reason::GangIncomplete,
            Self::Suspended => Reason::SuspendedByUser,
            Self::Held(_) => Reason::CannotStart,
        }
    }

    /// What would let the task start.
    pub fn remedy(&self) -> String {
        match self {
            Self::NoDefaultQueue => "set spec.default on a queue".into(),
            Self::QueueNotFound(queue) => format!("create queue {queue}, or submit to one that `sluice queues` lists"),
            Self::QueueInactive(queue) => format!("set spec.active to true on queue {queue}"),
            Self::QueueInvalid { queue, .. } => format!("mend it with `kubectl edit queue {queue}`"),
            Self::QueueClosed(queue) => format!("set spec.open to true on queue {queue}"),
            Self::Excess(_) => "submit it again within the queue's limit, or raise that limit".into(),
            Self::BeyondCapacity { queue, .. } => format!("ask for less, or raise maxCapacity on queue {queue}"),
            Self::QueueFull { queue, .. } => format!("wait for jobs in queue {queue} to end, or raise its maxCapacity"),
            Self::QueueMastersCapped { queue, .. } => {
                format!("wait for a master in queue {queue} to end, or raise its maxAMPercent")
            }
            Self::ClusterMastersCapped(_) => {
                "wait for a master to end, or raise the operator's --max-cluster-am-percent".into()
            }
            Self::UserMastersCapped { queue, user, .. } => {
                format!("wait for a master of {user} to end, or raise maxUserAMPercent on queue {queue}")
            }
            Self::BrokenTree { .. } => "create the missing queue, or mend spec.parent".into(),
            Self::NotAllowed { queue, user } => {
                format!("use another queue, or add {user} to the users of queue {queue}")
            }
            Self::NoShare { queue, user } => format!("use another queue, or give {user} shares in queue {queue}"),
            Self::PolicyInvalid(_) => "mend it with `kubectl edit policy cluster`".into(),
            Self::LimitReached { limit, .. } | Self::HostLimit(limit) | Self::TooManyPending { limit, .. } => {
                format!("wait for jobs under the limit {limit} to end, or raise it in the Policy")
            }
            Self::BeyondLimit { limit, .. } => format!("ask for less, or raise the limit {limit} in the Policy"),
            Self::LicenceTaken(licence) => format!("wait for tokens of {licence} to be given back"),
            Self::BeyondLicence { licence, .. } => format!("ask for fewer tokens of {licence}"),
            Self::NoSuchLicence(_) => "name one that `sluice licences` lists, or add it to the Policy".into(),
            Self::QueueWindow { .. } => "wait for the window to open".into(),
            Self::OutlastsWindow { .. } | Self::HostWindow => {
                "wait for a window that is long enough, or state a shorter runLimit".into()
            }
            Self::Reserved => {
                "wait; if those jobs have a planned start, a runLimit or estimatedRunTime that ends before it will do"
                    .into()
            }
            Self::Preempting => "wait for those pods to stop".into(),
            Self::LoadTest(test) => format!("wait for a host to report {test}, or ask for less"),
            Self::BadLoadTest(_) => "mend spec.nodeSelectorTerms".into(),
            Self::HostsBusy(index) if index.is_site() => {
                format!("wait for the load to ease, or relax loadSched.site.{index}")
            }
            Self::HostsBusy(index) => format!("wait for the load to ease, or relax loadSched.{index}"),
            Self::LoadUnknown => {
                "see that the Sluice agent runs on those hosts, that the operator can reach it, and that it gives every index that has a threshold".into()
            }
            Self::HostsFull(_)
            | Self::PortsTaken
            | Self::NoRoomForWorker(_)
            | Self::NoRoomForGang { .. }
            | Self::HostsShared => "wait for running work to end, or add hosts".into(),
            Self::PodRule(_) => "wait for running work to end, add hosts, or relax the rule".into(),
            Self::NoPodToJoin => "start a pod that its affinity selects, or relax the rule".into(),
            Self::GangTooLarge { .. } => "ask for fewer or smaller tasks, or add hosts".into(),
            Self::NoHosts(queue) => format!("add nodes, or widen the hostGroups of queue {queue}"),
            Self::NoSuchGroup { group, .. } => format!("create host group {group}"),
            Self::NoHostFits { misfit, .. } => misfit.remedy(),
            Self::Unsupported(constraint) => format!("submit it again without {constraint}"),
            Self::Application(_) => "name another application profile, or have this one mended".into(),
            Self::Volume(_) => "create or mend the claim, its volume or its storage class".into(),
            Self::Gated(gate) => format!("remove the gate {gate} from the pod"),
            Self::PodRefused(_) => "lift the refusal; Sluice keeps trying".into(),
            Self::BadSpec(_) => "mend its spec, or have its application profile mended".into(),
            Self::Dependency(_) => "let the jobs that it depends on run, or change spec.dependsOn".into(),
            Self::StartTime(_) => "wait, or change spec.startAfter".into(),
            Self::ArrayLimit(_) => "wait for one of its elements to end".into(),
            Self::GangIncomplete { .. } => "create the rest of the gang's pods".into(),
            Self::BadGang(_) => "mend the labels of the gang's pods".into(),
            Self::Suspended => "resume it with `sluice resume`".into(),
            Self::Held(_) => "mend the cause, then edit the job or run `sluice resume`".into(),
            Self::PolicyMissing(_) => "apply crds/admission.yaml".into(),
            Self::TurnedAway(_) => "look at the kubelets' logs; Sluice keeps trying".into(),
        }
    }
}

/// Why a host could not take a pod even if it were empty. Later variants are nearer misses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Misfit {
    Unmatched(RuleSource),
    /// It lacks a label that the pod's affinity or spread goes by.
    NoDomain(Arc<str>),
    TooSmall(Resource),
    Taint(Arc<str>),
    FailedToStart {
        host: HostName,
        cause: Arc<str>,
    },
    Cordoned,
    Closed(Arc<str>),
    NotReady,
}

impl Misfit {
    fn remedy(&self) -> String {
        match self {
            Self::Unmatched(source) => format!("add or label a host so that it matches {source}"),
            Self::TooSmall(resource) => format!("ask for less {resource}, or add a larger host"),
            Self::Taint(key) => format!("tolerate the taint {key}, or remove it"),
            Self::NoDomain(key) => format!("give a host the label {key}"),
            Self::Closed(_) => "open a host with `sluice open`".into(),
            Self::FailedToStart { host, .. } => format!("add a host, or mend {host} and submit the job again"),
            Self::Cordoned => "uncordon a host".into(),
            Self::NotReady => "bring a host back to Ready".into(),
        }
    }
}

/// Completes the sentence "The host …".
impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmatched(source) => write!(f, "does not match {source}"),
            Self::TooSmall(resource) => write!(f, "has too little {resource}, even when empty"),
            Self::Taint(key) => write!(f, "has the taint {key}, which the pod does not tolerate"),
            Self::NoDomain(key) => write!(f, "lacks the label {key}, which the pod names as a topologyKey"),
            Self::Closed(comment) if comment.is_empty() => f.write_str("is closed_adm"),
            Self::Closed(comment) => write!(f, "is closed_adm: {comment}"),
            Self::FailedToStart { host, cause } => write!(f, "is {host}, where the job failed to start: {cause}"),
            Self::Cordoned => f.write_str("is cordoned"),
            Self::NotReady => f.write_str("is not ready"),
        }
    }
}
