//! Work as the scheduler sees it. A BatchJob's pods and other people's pods are all tasks.

use std::{fmt, iter, ops::RangeInclusive, sync::Arc};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    constraints::Constraints,
    elements::{Element, ElementSet},
    names::{ApplicationName, HostName, ImageName, Namespace, ProjectName, QueueName, UserName},
    resources::Resources,
    selector::Labels,
    tenure::{RunTime, Tenure},
    time::Time,
};

pub const DEFAULT_PRIORITY: i32 = 50;
pub const DEFAULT_PROJECT: &str = "default";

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

/// One run of a job: an element of an array, or all there is of any other job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RunId {
    pub job: Uid,
    pub element: Element,
}

impl RunId {
    /// Spans every task that the run can have.
    pub fn tasks(self) -> RangeInclusive<TaskId> {
        TaskId { run: self, part: Part::Master }..=TaskId { run: self, part: Part::Rank(u32::MAX) }
    }
}

/// One pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId {
    pub run: RunId,
    pub part: Part,
}

impl TaskId {
    /// No other comes before it.
    pub const FIRST: Self = Self { run: RunId { job: Uid(Uuid::nil()), element: Element(0) }, part: Part::Master };

    /// The task of a pod that belongs to no job.
    pub fn lone(pod: Uid) -> Self {
        Self { run: RunId { job: pod, element: Element(0) }, part: Part::Rank(0) }
    }
}

/// Which of its run's pods a task is. It is stored as `master`, or as the rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Part {
    Master,
    Rank(u32),
}

impl TryFrom<String> for Part {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text == "master" { Ok(Self::Master) } else { text.parse().map(Self::Rank) }
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        match part {
            Part::Master => "master".into(),
            Part::Rank(rank) => rank.to_string(),
        }
    }
}

/// What other pods' affinity can see of a pod.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub namespace: Namespace,
    pub labels: Labels,
}

impl Default for Identity {
    fn default() -> Self {
        Self { namespace: "default".into(), labels: Labels::new() }
    }
}

/// Everything about a pod that decides where it fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub requests: Resources,
    pub constraints: Arc<Constraints>,
    pub identity: Arc<Identity>,
}

impl Shape {
    /// So many such pods, taken as one.
    pub fn times(self: &Arc<Self>, count: u32) -> Arc<Self> {
        if count == 1 {
            self.clone()
        } else {
            Arc::new(Self { requests: self.requests.times(count), ..Self::clone(self) })
        }
    }
}

/// What a pod, or a gang of them, needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Demand {
    pub queue: QueueName,
    /// Of the first pod.
    pub shape: Arc<Shape>,
    /// Of the first pod.
    pub role: Role,
    /// The pods that must start with the first, and how many there are of each shape.
    pub mates: Vec<(Arc<Shape>, u32)>,
    pub span: Span,
    /// It shares no host with any other run that Sluice placed.
    pub exclusive: bool,
    pub payer: Payer,
    /// The tokens that its run holds while it has a pod, other than a worker, on a host.
    pub licences: Resources,
    pub run_time: RunTime,
    pub images: Vec<ImageName>,
}

/// Whose shares and limits work counts against.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Payer {
    pub user: UserName,
    pub project: ProjectName,
    /// Only a `command` job has one.
    pub application: Option<ApplicationName>,
}

impl Payer {
    /// For where it does not matter who pays.
    pub fn anyone() -> Self {
        Self { user: UserName::default(), project: ProjectName::default(), application: None }
    }

    /// Work that names no user is its namespace's.
    pub fn new(namespace: &Namespace, user: Option<&str>, project: Option<&str>) -> Self {
        Self {
            user: user.unwrap_or(namespace.as_str()).into(),
            project: project.unwrap_or(DEFAULT_PROJECT).into(),
            application: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Task,
    /// It serves a running master, and is part of that master's job.
    Worker,
    /// An application master, with the shape of its workers if it declares them.
    Master {
        worker: Option<Arc<Shape>>,
    },
}

/// How a gang lies on hosts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Span {
    #[default]
    Any,
    OneHost,
    /// Exactly so many consecutive ranks on each host, but for the last.
    PerHost(u32),
}

impl Span {
    /// How many pods must share a host, if the gang has that many.
    pub fn per_host(self) -> Option<u32> {
        match self {
            Self::Any => None,
            Self::OneHost => Some(u32::MAX),
            Self::PerHost(count) => Some(count.max(1)),
        }
    }
}

/// Follows "its 4 tasks".
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("at once"),
            Self::OneHost => f.write_str("on one host"),
            Self::PerHost(count) => write!(f, "at {count} to a host"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RequestId {
    /// The elements of a job that have not been placed.
    Job(Uid),
    /// Whatever starts with this task.
    Task(TaskId),
}

/// Work that waits for hosts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub demand: Demand,
    /// One for each pod of the demand, in its order.
    pub tasks: Vec<TaskId>,
    /// Once placed, the request stays, for each of these elements in turn.
    pub then: ElementSet,
    pub priority: i32,
    pub arrival: Arrival,
    /// It mends a gang that is running, and so goes before everything else.
    pub urgent: bool,
    /// For how many of its runs others may be evicted: those whose pods the API server is known to take.
    pub assured: u32,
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
    /// Of its constraints, only its ports and its anti-affinity matter now.
    pub shape: Arc<Shape>,
    /// `None` for another scheduler's pod.
    pub charge: Option<Charge>,
    pub activity: Activity,
    pub tenure: Tenure,
}

/// The account that a running pod counts against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    pub queue: QueueName,
    pub master: bool,
    pub worker: bool,
    pub exclusive: bool,
    pub payer: Payer,
    pub licences: Resources,
}

/// What a pod is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// It has not started, is suspended by its user, or cannot be suspended.
    #[default]
    Other,
    Running {
        since: Time,
    },
    /// `since` is when it was suspended.
    SuspendedByLoad {
        since: Time,
    },
    SuspendedByWindow,
    /// It has been told to stop, so its room will soon be free, and topology spread no longer counts it.
    Leaving,
}

impl Activity {
    pub fn running_since(self) -> Option<Time> {
        if let Self::Running { since } = self { Some(since) } else { None }
    }

    pub fn suspended_since(self) -> Option<Time> {
        if let Self::SuspendedByLoad { since } = self { Some(since) } else { None }
    }
}

impl Demand {
    pub fn new(queue: QueueName, shape: Arc<Shape>, role: Role) -> Self {
        let payer = Payer::new(&shape.identity.namespace, None, None);
        let (mates, span, exclusive, licences, run_time, images) = Default::default();
        Self { queue, shape, role, mates, span, exclusive, payer, licences, run_time, images }
    }

    /// What its pod of that rank counts against.
    pub fn charge(&self, rank: usize) -> Charge {
        Charge {
            queue: self.queue.clone(),
            master: self.is_master() && rank == 0,
            worker: self.role == Role::Worker,
            exclusive: self.exclusive,
            payer: self.payer.clone(),
            licences: self.licences.clone(),
        }
    }

    /// The same demand, for pods of these shapes.
    pub fn for_pods(self, mut shapes: impl Iterator<Item = Arc<Shape>>) -> Self {
        let shape = shapes.next().unwrap_or(self.shape);
        let mates = Self::crews(shapes.map(|shape| (shape, 1))).collect();
        Self { shape, mates, ..self }
    }

    /// Takes consecutive members that are alike as one.
    pub fn crews<S: Eq>(members: impl Iterator<Item = (S, u32)>) -> impl Iterator<Item = (S, u32)> {
        let mut members = members.peekable();
        iter::from_fn(move || {
            let (shape, mut count) = members.next()?;
            while let Some((_, more)) = members.next_if(|(next, _)| *next == shape) {
                count = count.saturating_add(more);
            }
            Some((shape, count))
        })
    }

    pub fn is_master(&self) -> bool {
        matches!(self.role, Role::Master { .. })
    }

    /// The shapes of its pods in order, and how many there are of each.
    pub fn members(&self) -> impl Iterator<Item = (&Arc<Shape>, u32)> {
        let mates = self.mates.iter().map(|(shape, count)| (shape, *count));
        iter::once((&self.shape, 1)).chain(mates.filter(|(_, count)| *count > 0))
    }

    /// The shape of each of its pods.
    pub fn shapes(&self) -> impl Iterator<Item = &Arc<Shape>> {
        self.members().flat_map(|(shape, count)| iter::repeat_n(shape, count as usize))
    }

    pub fn size(&self) -> u32 {
        self.members().fold(0, |size, (_, count)| size.saturating_add(count))
    }

    /// Of all its pods together.
    pub fn requests(&self) -> Resources {
        let mut sum = Resources::default();
        self.members().for_each(|(shape, count)| sum += &shape.requests.times(count));
        sum
    }

    pub fn worker(&self) -> Option<&Arc<Shape>> {
        match &self.role {
            Role::Master { worker } => worker.as_ref(),
            Role::Task | Role::Worker => None,
        }
    }
}
