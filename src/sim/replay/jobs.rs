//! What a replay keeps of each job, and what others may see of that.

use std::{sync::Arc, time::Duration};

use smallvec::SmallVec;
use uuid::Uuid;

use super::{Replay, admission::Terms};
use crate::model::{
    elements::Element,
    names::{HostName, QueueName},
    reason::Reason,
    task::{RequestId, RunId, Shape, Uid},
    tenure::RunTime,
    time::Time,
    trace::TracedJob,
    wait::Wait,
};

/// A job's place in the trace. Ids can recur there, so this is what identifies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub u32);

impl Position {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn uid(self) -> Uid {
        Uid(Uuid::from_u128(self.0.into()))
    }

    pub fn request(self) -> RequestId {
        RequestId::Job(self.uid())
    }

    pub fn run(self) -> RunId {
        RunId { job: self.uid(), element: Element(0) }
    }
}

impl From<Uid> for Position {
    fn from(uid: Uid) -> Self {
        Self(uid.0.as_u128() as u32)
    }
}

impl From<RequestId> for Position {
    fn from(request: RequestId) -> Self {
        match request {
            RequestId::Job(uid) => uid.into(),
            RequestId::Task(task) => task.run.job.into(),
        }
    }
}

/// Kept for every job, and so small.
pub(super) struct Record {
    pub terms: Arc<Terms>,
    pub submitted: Time,
    /// Of its last run.
    pub started: Option<Time>,
    pub ended: Option<(Time, Reason)>,
}

/// Kept until a job ends.
pub(super) struct Live {
    pub run_time: RunTime,
    pub activity: Activity,
    /// Why it has not been getting on, and since when. A run that is evicted counts as time lost.
    pub losing: (Reason, Time),
    pub lost: Losses,
}

pub(super) type Losses = SmallVec<(Reason, Duration), 2>;

pub(super) enum Activity {
    /// The scheduler has not been asked for it yet.
    Withheld {
        wait: Wait,
        unfinished_parents: u32,
    },
    Waiting(Option<Wait>),
    Running {
        until: Time,
    },
    Suspended {
        left: Duration,
    },
}

impl Live {
    pub fn lose_to(&mut self, reason: Reason, now: Time) {
        let (former, since) = std::mem::replace(&mut self.losing, (reason, now));
        add_loss(&mut self.lost, former, now.since(since));
    }
}

pub(super) fn add_loss(losses: &mut Losses, reason: Reason, time: Duration) {
    match losses.iter_mut().find(|(known, _)| *known == reason) {
        Some((_, sum)) => *sum = sum.saturating_add(time),
        None => losses.extend((!time.is_zero()).then_some((reason, time))),
    }
}

pub struct JobState<'a> {
    pub position: Position,
    pub job: &'a TracedJob,
    pub queue: &'a QueueName,
    /// Of each task, with its queue's defaults.
    pub shape: &'a Arc<Shape>,
    pub submitted: Time,
    pub started: Option<Time>,
    pub stage: Stage<'a>,
}

pub enum Stage<'a> {
    Waiting(Option<&'a Wait>),
    Running,
    /// By a run window.
    Suspended,
    Ended {
        at: Time,
        reason: Reason,
    },
}

impl Replay<'_> {
    /// Those that have arrived, in the trace's order.
    pub fn jobs(&self) -> impl Iterator<Item = JobState<'_>> {
        (0..).map(Position).zip(self.records.iter().zip(&self.trace.jobs)).map(|(position, (record, job))| {
            let stage = match record.ended {
                Some((at, reason)) => Stage::Ended { at, reason },
                None => match self.live.get(&position).map(|live| &live.activity) {
                    Some(Activity::Running { .. }) => Stage::Running,
                    Some(Activity::Suspended { .. }) => Stage::Suspended,
                    Some(Activity::Withheld { wait, .. }) => Stage::Waiting(Some(wait)),
                    Some(Activity::Waiting(wait)) => Stage::Waiting(wait.as_ref()),
                    None => Stage::Waiting(None),
                },
            };
            let Record { terms, submitted, started, .. } = record;
            JobState {
                position,
                job,
                queue: &terms.demand.queue,
                shape: &terms.demand.shape,
                submitted: *submitted,
                started: *started,
                stage,
            }
        })
    }

    /// Each host on which a job is now, with the CPUs that it has there.
    pub fn hosts_of(&self, job: Position) -> impl Iterator<Item = (&HostName, f64)> {
        self.scheduler.occupants_of(job.run()).map(|(_, pod)| (&pod.host, pod.shape.requests.cpus()))
    }
}
