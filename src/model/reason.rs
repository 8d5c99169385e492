//! The stable codes that say where a job stands, and why.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, IntoStaticStr, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Pending,
    Held,
    Running,
    Suspended,
    Done,
    Exited,
}

impl Phase {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Exited)
    }
}

/// Why a job waits or, from `Completed` on, why it ended. `docs/reasons.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, IntoStaticStr, Serialize, Deserialize)]
pub enum Reason {
    QueueNotFound,
    QueueInactive,
    QueueClosed,
    QueueLimit,
    AMLimit,
    NotAllowed,
    PolicyLimit,
    Licence,
    Window,
    HostsBusy,
    HostsFull,
    Reserved,
    Preempting,
    NoHostFits,
    Application,
    UnsupportedConstraint,
    VolumeNotReady,
    SchedulingGated,
    PodRefused,
    PoliciesMissing,
    TurnedAway,
    Dependency,
    StartTime,
    ArrayLimit,
    GangIncomplete,
    Requeued,
    Starting,
    CannotStart,
    SuspendedByUser,
    SuspendedByLoad,
    SuspendedByWindow,
    CannotSuspend,

    Completed,
    Error,
    Rejected,
    MemoryLimit,
    RunLimit,
    Evicted,
    Preempted,
    PodLost,
    HostLost,
    Killed,
    Deadline,
}

impl Reason {
    pub fn is_final(self) -> bool {
        self >= Self::Completed
    }

    /// Whether time spent waiting for this reason is the cluster's doing: an empty cluster would have started the job.
    pub fn is_eligible(self) -> bool {
        use Reason::*;
        matches!(self, QueueLimit | AMLimit | PolicyLimit | Licence | HostsBusy | HostsFull | Reserved | Preempting)
            || matches!(self, NoHostFits | TurnedAway | Requeued | Starting)
    }
}
