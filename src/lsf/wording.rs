//! LSF's words for where a job stands.

use crate::model::reason::{Phase, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Stat {
    Pend,
    Psusp,
    /// It has a turn in a reused pod, as a member of one of LSF's chunk jobs has.
    Wait,
    Run,
    Ususp,
    Ssusp,
    Done,
    Exit,
}

impl Stat {
    pub fn new(phase: Option<Phase>, reason: Option<Reason>) -> Self {
        match phase.unwrap_or_default() {
            Phase::Pending => Self::Pend,
            Phase::Held => Self::Psusp,
            Phase::Running => Self::Run,
            Phase::Suspended if reason == Some(Reason::SuspendedByUser) => Self::Ususp,
            Phase::Suspended => Self::Ssusp,
            Phase::Done => Self::Done,
            Phase::Exited => Self::Exit,
        }
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Exit)
    }

    pub fn waits(self) -> bool {
        matches!(self, Self::Pend | Self::Psusp | Self::Wait)
    }

    pub fn is_suspended(self) -> bool {
        matches!(self, Self::Psusp | Self::Ususp | Self::Ssusp)
    }
}

/// None for a job that ended by itself.
pub fn termination(reason: Reason) -> Option<&'static str> {
    Some(match reason {
        Reason::Killed => "TERM_OWNER: job killed by owner",
        Reason::MemoryLimit => "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit",
        Reason::RunLimit => "TERM_RUNLIMIT: job killed after reaching LSF run time limit",
        Reason::Deadline => "TERM_DEADLINE: job killed after deadline expires",
        Reason::Preempted => "TERM_PREEMPT: job killed after preemption",
        Reason::Evicted | Reason::PodLost => "TERM_EXTERNAL_SIGNAL: job killed by a signal external to LSF",
        Reason::HostLost => "TERM_ZOMBIE: job exited while its host was not available",
        _ => return None,
    })
}

/// With no digit in it: clients take the first number on any line of `bjobs -p` for a job's id.
pub fn pending(reason: Reason) -> &'static str {
    match reason {
        Reason::QueueNotFound => "The queue does not exist",
        Reason::QueueInactive | Reason::QueueClosed => "The queue is inactivated by the administrator",
        Reason::QueueLimit => "Resource limit defined on queue has been reached",
        Reason::AMLimit => "The limit on application masters has been reached",
        Reason::NotAllowed => "User cannot use the queue",
        Reason::PolicyLimit => "Resource limit defined cluster-wide has been reached",
        Reason::Licence => "Job requirements for reserving a licence not satisfied",
        Reason::Window => "Dispatch windows closed",
        Reason::HostsBusy => "Load threshold reached",
        Reason::HostsFull => "Not enough job slot(s) or other resources",
        Reason::Reserved => "The resources are reserved for other jobs",
        Reason::Preempting => "Waiting for preempted jobs to stop",
        Reason::NoHostFits | Reason::UnsupportedConstraint => "Job's resource requirements not satisfied",
        Reason::Dependency => "Job dependency condition not satisfied",
        Reason::StartTime => "The job has a specified start time",
        Reason::ArrayLimit => "The job array has reached its running element limit",
        Reason::Requeued => "Requeued job is waiting for rescheduling",
        Reason::Starting => "The job is starting",
        Reason::SuspendedByUser => "The job was suspended by user",
        Reason::SuspendedByLoad => "Host load exceeded threshold",
        Reason::SuspendedByWindow => "The run windows of the queue are closed",
        _ => "The job cannot be started",
    }
}
