//! Work as the scheduler sees it. A BatchJob's pods and other people's pods are all tasks.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    constraints::{Constraints, HostPort},
    names::{HostName, QueueName},
    resources::Resources,
    time::Time,
};

pub const DEFAULT_PRIORITY: i32 = 50;

/// The identity of a BatchJob, or of a pod that belongs to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Uid(pub Uuid);

/// The number by which people know a job. It is never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(pub u64);

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    pub job: Uid,
    pub part: Part,
}

/// Which of its job's pods a task is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Master,
    Main,
}

/// Everything about a pod that decides where it fits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub requests: Resources,
    pub constraints: Arc<Constraints>,
}

/// What a task needs. Tasks with equal demands are interchangeable to the scheduler.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Demand {
    pub queue: QueueName,
    pub shape: Arc<Shape>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Task,
    /// An application master, with the shape of its workers if it declares them.
    Master {
        worker: Option<Arc<Shape>>,
    },
}

/// A task that waits for a host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub demand: Demand,
    pub priority: i32,
    pub arrival: Arrival,
}

/// When a job came. Creation times have whole seconds, so ids settle the order within one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub created: Time,
    pub id: JobId,
}

/// A pod that holds room on a host, whoever put it there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupant {
    pub host: HostName,
    pub requests: Resources,
    pub ports: Vec<HostPort>,
    /// `None` for another scheduler's pod.
    pub charge: Option<Charge>,
}

/// The account that a running pod counts against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    pub queue: QueueName,
    pub master: bool,
}

impl Demand {
    pub fn is_master(&self) -> bool {
        matches!(self.role, Role::Master { .. })
    }

    pub fn charge(&self) -> Charge {
        Charge { queue: self.queue.clone(), master: self.is_master() }
    }

    pub fn occupant(&self, host: HostName) -> Occupant {
        let Shape { requests, constraints } = &*self.shape;
        Occupant { host, requests: requests.clone(), ports: constraints.ports.clone(), charge: Some(self.charge()) }
    }
}
