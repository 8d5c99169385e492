//! The Queue resource.

use std::collections::BTreeMap;

use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    job_policy::JobPolicy,
    load_sched::{LoadSched, thresholds},
    ordering::{AbsolutePriority, FairShare, UsageRecord},
    scalars::{Names, Percent, Quantities, Quantity, Span, names, stated},
    window::{Window, windows},
};
use crate::model::{
    names::{ApplicationName, GroupName, QueueName},
    queue::{self as model, Bounds, DEFAULT_MAX_AM_PERCENT, DEFAULT_RESERVATIONS, Overrides},
};

/// The queue's place among queues, its hosts and its limits. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, CustomResource, KubeSchema)]
#[kube(group = "sluice.dev", version = "v1alpha1", kind = "Queue", status = "QueueStatus", category = "sluice")]
#[kube(doc = "A Queue orders batch work, says which hosts it may use, and limits it.")]
#[kube(printcolumn(name = "Priority", type_ = "integer", json_path = ".spec.priority"))]
#[kube(printcolumn(name = "State", type_ = "string", json_path = ".status.state"))]
#[kube(printcolumn(name = "Default", type_ = "boolean", json_path = ".status.default"))]
#[kube(printcolumn(name = "Pending", type_ = "integer", json_path = ".status.pending"))]
#[kube(printcolumn(name = "Running", type_ = "integer", json_path = ".status.running"))]
#[kube(printcolumn(name = "CPU", type_ = "string", json_path = ".status.used.cpu"))]
#[kube(printcolumn(name = "Max-CPU", type_ = "string", json_path = ".status.maxCapacity.cpu"))]
#[kube(printcolumn(name = "Memory", type_ = "string", json_path = ".status.used.memory"))]
#[kube(printcolumn(name = "Max-Memory", type_ = "string", json_path = ".status.maxCapacity.memory"))]
#[kube(printcolumn(name = "Parent", type_ = "string", json_path = ".spec.parent", priority = 1))]
#[kube(printcolumn(name = "Masters", type_ = "integer", json_path = ".status.masters", priority = 1))]
#[kube(printcolumn(name = "Problem", type_ = "string", json_path = ".status.problem", priority = 1))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct QueueSpec {
    /// Takes the jobs that name no queue. Of several default queues, the newest does.
    pub default: Option<bool>,
    /// Queues with a larger priority go first. Default: 0.
    pub priority: Option<i32>,
    /// When false, new jobs are rejected; those already accepted go on. Default: true.
    pub open: Option<bool>,
    /// When false, jobs wait; running ones go on. Default: true.
    pub active: Option<bool>,
    /// The host groups that its jobs may run on. With none, every node.
    #[schemars(length(max = 1000))]
    pub host_groups: Option<Vec<HostGroupChoice>>,
    /// The queue whose capacity and maxCapacity also cover this one.
    #[schemars(with = "Option<String>", length(min = 1, max = 63))]
    pub parent: Option<QueueName>,
    /// Guaranteed to it and the queues below it: lent when idle, and taken back by eviction when wanted.
    pub capacity: Option<Quantities>,
    /// The most that its running pods, and those of the queues below it, may request together, for any resource name.
    pub max_capacity: Option<Quantities>,
    /// The memory limit of each pod.
    pub memory_limit: Option<MemoryLimit>,
    /// Booked for each resource that a pod says nothing about. Memory falls back on memoryLimit.default, and a pod
    /// that states nothing at all books one CPU.
    pub default_requests: Option<Quantities>,
    /// How long each job may run.
    pub run_limit: Option<RunLimit>,
    /// The share of the queue that application masters may hold: of maxCapacity or, where that is smaller, of the room
    /// on its hosts. One master may always run. Default: 10.
    #[serde(rename = "maxAMPercent")]
    pub max_am_percent: Option<Percent>,
    /// Past any of these, a host takes no work from this queue. Other queues are not affected, and no taint is set.
    pub load_sched: Option<LoadSched>,
    /// Past any of these, this queue's jobs on a host are suspended, one at a time. It takes no mem, swp or tmp.
    pub load_stop: Option<LoadSched>,
    /// A job with more tasks than this is rejected.
    #[schemars(range(min = 1))]
    pub task_limit: Option<u32>,
    /// The users, namespaces and user groups that may use it; ~NAME excepts one. Default: all.
    pub users: Option<Names>,
    /// Like maxAMPercent, for the masters of each user.
    #[serde(rename = "maxUserAMPercent")]
    pub max_user_am_percent: Option<Percent>,
    /// Serves first the user who has used the least of their share.
    pub fair_share: Option<FairShare>,
    /// Orders its jobs, and those of the queues below it, by a weighted sum.
    pub absolute_priority: Option<AbsolutePriority>,
    /// How many of its blocked jobs have room held for them. With 0, a big job may starve. Default: 2.
    #[schemars(range(max = 100))]
    pub reservations: Option<u32>,
    /// For jobs that state none.
    pub estimated_run_time: Option<Span>,
    /// The queues of a lower priority whose jobs its own may evict, or all.
    pub preempts: Option<Names>,
    /// The queues of a higher priority whose jobs may evict its own, or all.
    pub preemptable_by: Option<Names>,
    /// Outside this, its jobs wait. Running ones go on.
    pub dispatch_window: Option<Window>,
    /// Outside this, its jobs wait, and running ones are suspended.
    pub run_window: Option<Window>,
    /// Lets a job start though a run window would close before its expected end. Default: false.
    pub ignore_deadline: Option<bool>,
    /// Settings that replace its own within a window. The first whose window is open applies.
    #[schemars(length(max = 20))]
    pub during: Option<Vec<During>>,
    /// The application profile of its `command` jobs that name none.
    #[schemars(with = "Option<String>", length(min = 1, max = 253))]
    pub application: Option<ApplicationName>,
    /// Spread puts a pod on the emptiest host, and Pack on the fullest. Default: Spread.
    pub placement: Option<Placement>,
    /// Whether hosts that have a pod's image come first. Default: true.
    pub prefer_cached_images: Option<bool>,
    #[serde(flatten)]
    pub job_defaults: JobPolicy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Placement {
    Spread,
    Pack,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct During {
    /// When these settings apply.
    pub window: Window,
    /// In place of spec.priority.
    pub priority: Option<i32>,
    /// In place of spec.hostGroups.
    #[schemars(length(max = 1000))]
    pub host_groups: Option<Vec<HostGroupChoice>>,
    /// In place of spec.capacity.
    pub capacity: Option<Quantities>,
    /// In place of spec.maxCapacity.
    pub max_capacity: Option<Quantities>,
    /// In place of spec.maxAMPercent.
    #[serde(rename = "maxAMPercent")]
    pub max_am_percent: Option<Percent>,
    /// In place of spec.loadSched.
    pub load_sched: Option<LoadSched>,
    /// In place of spec.loadStop.
    pub load_stop: Option<LoadSched>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HostGroupChoice {
    /// The name of a HostGroup.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// Hosts with a larger preference are filled first. Default: 0.
    pub preference: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MemoryLimit {
    /// The limit of a pod that states none. Default: max.
    pub default: Option<Quantity>,
    /// A job that asks for more is rejected.
    pub max: Option<Quantity>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, KubeSchema)]
#[x_kube(validation = Rule::new("!has(self.default) || !has(self.max) || duration(self.default) <= duration(self.max)").message("default must not be above max"))]
pub struct RunLimit {
    /// The limit of a job that states none. Default: max.
    pub default: Option<Span>,
    /// A job that asks for more is rejected.
    pub max: Option<Span>,
    /// Lets a job run past its limit, up to max, until a waiting job needs its room. Default: false.
    pub extendable: Option<bool>,
}

/// The queue's use against its limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct QueueStatus {
    /// Open or Closed, and Active or Inactive.
    pub state: String,
    /// Whether it takes the jobs that name no queue.
    pub default: bool,
    /// Jobs and other people's pods that wait.
    pub pending: u32,
    /// Jobs and other people's pods that run.
    pub running: u32,
    /// Jobs and other people's pods that are held or frozen.
    pub suspended: u32,
    /// Application masters that hold room.
    pub masters: u32,
    /// What its pods, and those of the queues below it, request together.
    pub used: Quantities,
    /// The limit on `used`.
    pub max_capacity: Quantities,
    /// What its masters request together.
    pub am_used: Quantities,
    /// The limit on `amUsed`.
    pub am_limit: Quantities,
    /// What fair share remembers of each user.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub usage: BTreeMap<String, UsageRecord>,
    /// What is wrong with its spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl QueueSpec {
    pub fn to_model(&self, name: QueueName) -> model::Queue {
        let (memory, run) = (self.memory_limit.unwrap_or_default(), self.run_limit.unwrap_or_default());
        model::Queue {
            priority: self.priority.unwrap_or(0),
            open: self.open.unwrap_or(true),
            active: self.active.unwrap_or(true),
            host_groups: self.host_groups.as_deref().map(choices).unwrap_or_default(),
            max_capacity: self.max_capacity.as_ref().map(stated).unwrap_or_default(),
            memory_limit: Bounds {
                default: memory.default.map(|bytes| bytes.0.units()),
                max: memory.max.map(|bytes| bytes.0.units()),
            },
            default_requests: self.default_requests.as_ref().map(stated).unwrap_or_default(),
            run_limit: Bounds { default: run.default.map(|span| span.0), max: run.max.map(|span| span.0) },
            max_am_percent: self.max_am_percent.map_or(DEFAULT_MAX_AM_PERCENT, |percent| percent.0),
            thresholds: thresholds(self.load_sched.as_ref()),
            stop_thresholds: thresholds(self.load_stop.as_ref()),
            task_limit: self.task_limit,
            job_defaults: self.job_defaults.to_model(),
            parent: self.parent.clone(),
            capacity: self.capacity.as_ref().map(stated).unwrap_or_default(),
            users: names(&self.users).unwrap_or_default(),
            max_user_am_percent: self.max_user_am_percent.map(|percent| percent.0),
            fair_share: self.fair_share.as_ref().map(FairShare::to_model),
            absolute_priority: self.absolute_priority.as_ref().map(AbsolutePriority::to_model),
            reservations: self.reservations.unwrap_or(DEFAULT_RESERVATIONS),
            estimated_run_time: self.estimated_run_time.map(|span| span.0),
            extendable_run_limit: run.extendable == Some(true),
            preempts: names(&self.preempts),
            preemptable_by: names(&self.preemptable_by),
            windows: windows(&self.dispatch_window, &self.run_window),
            ignore_deadline: self.ignore_deadline == Some(true),
            during: self.during.iter().flatten().map(|during| (during.window.to_model(), during.to_model())).collect(),
            application: self.application.clone(),
            packs: self.placement == Some(Placement::Pack),
            prefers_cached_images: self.prefer_cached_images.unwrap_or(true),
            name,
        }
    }
}

impl During {
    fn to_model(&self) -> Overrides {
        Overrides {
            priority: self.priority,
            host_groups: self.host_groups.as_deref().map(choices),
            capacity: self.capacity.as_ref().map(stated),
            max_capacity: self.max_capacity.as_ref().map(stated),
            max_am_percent: self.max_am_percent.map(|percent| percent.0),
            thresholds: self.load_sched.as_ref().map(LoadSched::to_model),
            stop_thresholds: self.load_stop.as_ref().map(LoadSched::to_model),
        }
    }
}

/// The `status.problem` of a queue that names this group in vain.
pub fn missing_group(group: &GroupName) -> String {
    format!("host group {group} does not exist")
}

fn choices(groups: &[HostGroupChoice]) -> Vec<(GroupName, i32)> {
    groups.iter().map(|group| (group.name.as_str().into(), group.preference.unwrap_or(0))).collect()
}
