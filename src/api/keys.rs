//! The names under which Sluice marks Kubernetes objects.

pub use crate::model::host::HOSTNAME_LABEL;

pub const SCHEDULER_NAME: &str = "sluice";
/// No scheduler has this name, so nothing binds a stand-in.
pub const STAND_IN_SCHEDULER: &str = "sluice-stand-in";

pub const JOB_LABEL: &str = "sluice.dev/job";
pub const QUEUE_LABEL: &str = "sluice.dev/queue";
pub const PROJECT_LABEL: &str = "sluice.dev/project";
pub const INDEX_LABEL: &str = "sluice.dev/index";
pub const RANK_LABEL: &str = "sluice.dev/rank";
pub const GANG_LABEL: &str = "sluice.dev/gang";
pub const GANG_SIZE_LABEL: &str = "sluice.dev/gang-size";
pub const STAND_IN_LABEL: &str = "sluice.dev/stand-in";
pub const ROLE_LABEL: &str = "sluice.dev/role";
pub const MASTER_ROLE: &str = "master";

/// Holds a placed pod's [`Terms`](super::pod::Terms). An admission policy keeps it from changing.
pub const CHARGE_ANNOTATION: &str = "sluice.dev/charge";
/// Holds a [`Pauses`](super::pod::Pauses): how long a pod has been suspended.
pub const PAUSES_ANNOTATION: &str = "sluice.dev/pauses";
/// Holds a [`Preempted`](super::disruption::Preempted): why a pod is being evicted.
pub const PREEMPTED_ANNOTATION: &str = "sluice.dev/preempted";
/// On a reused pod: the indices that it was given, and those of them that it is to drop.
pub const ELEMENTS_ANNOTATION: &str = "sluice.dev/elements";
pub const WITHDRAWN_ANNOTATION: &str = "sluice.dev/withdrawn";
/// On a job: its submitter waits for its id.
pub const AWAITED_ANNOTATION: &str = "sluice.dev/awaited";
/// On a job: the host that bsub ran on, and the options that gave it its resources.
pub const SUBMIT_HOST_ANNOTATION: &str = "sluice.dev/submit-host";
pub const REQUESTED_ANNOTATION: &str = "sluice.dev/requested";
/// On a job's Secret: who made it.
pub const USER_ANNOTATION: &str = "sluice.dev/user";
/// Keep Cluster Autoscaler and Karpenter from removing a pod's node.
pub const SCALE_DOWN_ANNOTATIONS: [(&str, &str); 2] =
    [("cluster-autoscaler.kubernetes.io/safe-to-evict", "false"), ("karpenter.sh/do-not-disrupt", "true")];
/// Keeps a job's pod until its result is stored.
pub const RESULT_FINALIZER: &str = "sluice.dev/result";
/// Closes a node to batch work. Its value says why.
pub const CLOSED_ANNOTATION: &str = "sluice.dev/closed";
pub const BUSY_TAINT: &str = "sluice.dev/closed_busy";

pub const LEASE_NAME: &str = "sluice-operator";
pub const AGENT_LABELS: [(&str, &str); 2] =
    [("app.kubernetes.io/name", "sluice"), ("app.kubernetes.io/component", "agent")];
pub const AGENT_PORT_NAME: &str = "metrics";

pub const API_VERSION: &str = "sluice.dev/v1alpha1";
