//! The Policy resource.

use std::collections::BTreeMap;

use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    host_group::{HOST_PATTERN, host_patterns},
    object::Invalid,
    ordering::shares,
    scalars::{Names, Quantities, Share, names, stated},
    window::Window,
};
use crate::model::{
    policy::{self as model, Consumer},
    reason::Reason,
    users::{self, UserGroups},
};

pub const POLICY_NAME: &str = "cluster";

/// What spans queues. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, CustomResource, KubeSchema)]
#[kube(group = "sluice.dev", version = "v1alpha1", kind = "Policy", status = "PolicyStatus", category = "sluice")]
#[kube(doc = "The Policy, named cluster, holds user groups, limits, licences and the site's own reason texts.")]
#[kube(printcolumn(name = "Problem", type_ = "string", json_path = ".status.problem"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct PolicySpec {
    /// By name. A group's name stands wherever a user's may.
    #[schemars(extend("maxProperties" = 10_000))]
    pub user_groups: Option<BTreeMap<String, UserGroup>>,
    /// By name. They hold back dispatch, and end nothing.
    #[schemars(extend("maxProperties" = 500))]
    pub limits: Option<BTreeMap<String, Limit>>,
    /// By name: anything countable that belongs to no host.
    #[schemars(extend("maxProperties" = 1000))]
    pub licences: Option<BTreeMap<String, Licence>>,
    /// By user: who their `command` jobs run as. Default: the user of the application profile.
    pub accounts: Option<BTreeMap<String, Account>>,
    /// How LSF's commands read their options.
    pub site: Option<Site>,
    /// By reason, such as QueueLimit: a text to put before Sluice's own message.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub reason_texts: Option<BTreeMap<Reason, String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// Never root's.
    #[schemars(range(min = 1, max = i32::MAX))]
    pub uid: u32,
    /// Default: the same as uid.
    #[schemars(range(max = i32::MAX))]
    pub gid: Option<u32>,
    /// Further groups.
    #[schemars(length(max = 1024), inner(range(max = i32::MAX)))]
    pub groups: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    /// Default: sluice.
    #[schemars(pattern("^[A-Za-z][-_A-Za-z0-9]{0,38}$"))]
    pub cluster_name: Option<String>,
    /// The unit of a bare amount of memory, as LSF_UNIT_FOR_LIMITS. Default: MB.
    pub unit: Option<Unit>,
    /// The unit of a bare amount of tmp. LSF's is MB, unless LSF_ENABLE_TMP_UNIT is set. Default: that of memory.
    pub tmp_unit: Option<Unit>,
    /// Whether rusage amounts are for each slot, as RESOURCE_RESERVE_PER_TASK. Default: false, for each host.
    pub reserve_per_task: Option<bool>,
    /// The resource that -gpu asks for. Default: nvidia.com/gpu.
    #[schemars(length(min = 1, max = 253))]
    pub gpu_resource: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, strum::Display)]
pub enum Unit {
    KB = 1,
    #[default]
    MB,
    GB,
    TB,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UserGroup {
    /// Users, namespaces and other groups.
    pub members: Names,
    /// How its members divide its share of a queue. An unlisted one has those of default, or else one. With none, they
    /// are one account.
    pub shares: Option<BTreeMap<String, Share>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Limit {
    /// The users and groups that it covers; ~NAME excepts one. Default: all.
    pub users: Option<Names>,
    /// The queues that it covers; ~NAME excepts one. Default: all.
    pub queues: Option<Names>,
    /// The projects that it covers; ~NAME excepts one. Default: all.
    pub projects: Option<Names>,
    /// The application profiles that it covers; ~NAME excepts one. Default: all, and jobs that have none.
    pub applications: Option<Names>,
    /// The hosts that it covers, written as in a HostGroup. With neither these nor hostGroups, all.
    #[schemars(length(max = 1000), inner(length(min = 1, max = 253), pattern(HOST_PATTERN)))]
    pub hosts: Option<Vec<String>>,
    /// The host groups that it covers.
    pub host_groups: Option<Names>,
    /// Each of these has the limit to itself. With none, all that it covers share it.
    #[schemars(length(max = 6))]
    pub per: Option<Vec<Per>>,
    /// The most that may run: of jobs, of any resource of pods, or of a licence.
    pub max: Option<Quantities>,
    /// A new job is rejected if more than this many would wait. Each element of an array counts.
    pub max_pending: Option<u32>,
    /// It holds only within this window.
    pub window: Option<Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Per {
    User,
    Group,
    Queue,
    Project,
    Application,
    Host,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Licence {
    /// How many there are.
    pub tokens: u32,
    /// How many are in use outside the cluster. A script may keep this up to date.
    pub used_outside: Option<u32>,
    /// By project. A free token goes first to a project that has less than its part. An unlisted one has those of
    /// default, or else one.
    pub shares: Option<BTreeMap<String, Share>>,
}

/// The use of each licence and limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PolicyStatus {
    /// By name.
    pub licences: BTreeMap<String, LicenceStatus>,
    /// Up to 1,000 accounts under which something runs.
    pub limits: Vec<LimitStatus>,
    /// What is wrong with its spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct LicenceStatus {
    /// How many there are.
    pub tokens: i64,
    /// In use outside the cluster.
    pub used_outside: i64,
    /// Held by jobs.
    pub used: i64,
    /// What is left.
    pub free: i64,
    /// Held by each project's jobs.
    pub projects: BTreeMap<String, i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LimitStatus {
    /// The limit's name.
    pub name: String,
    /// Whose account it is: a user, group, queue, project, application or host for each entry of `per`.
    pub per: BTreeMap<String, String>,
    /// Of each resource in its max.
    pub used: Quantities,
}

impl PolicySpec {
    pub fn to_model(&self) -> Result<model::Policy, Invalid> {
        let group = |(name, group): (&String, &UserGroup)| {
            let members = group.members.0.iter().map(|member| member.as_str().into()).collect();
            (name.as_str().into(), users::UserGroup { members, shares: shares(&group.shares) })
        };
        let limits =
            self.limits.iter().flatten().map(|(name, limit)| Ok((name.as_str().into(), limit.to_model(name)?)));
        let licences = self.licences.iter().flatten().map(|(name, licence)| (name.as_str().into(), licence.to_model()));
        Ok(model::Policy {
            groups: UserGroups::new(self.user_groups.iter().flatten().map(group).collect()),
            limits: limits.collect::<Result<_, Invalid>>()?,
            licences: licences.collect(),
            reason_texts: self.reason_texts.clone().unwrap_or_default(),
        })
    }
}

impl Limit {
    fn to_model(&self, name: &str) -> Result<model::Limit, Invalid> {
        let consumer = |per: &Per| match per {
            Per::User => Consumer::User,
            Per::Group => Consumer::Group,
            Per::Queue => Consumer::Queue,
            Per::Project => Consumer::Project,
            Per::Application => Consumer::Application,
            Per::Host => Consumer::Host,
        };
        Ok(model::Limit {
            users: names(&self.users).unwrap_or_default(),
            queues: names(&self.queues).unwrap_or_default(),
            projects: names(&self.projects).unwrap_or_default(),
            applications: names(&self.applications).unwrap_or_default(),
            hosts: host_patterns(&format!("spec.limits.{name}.hosts"), &self.hosts)?,
            host_groups: self
                .host_groups
                .iter()
                .flat_map(|names| &names.0)
                .map(|group| group.as_str().into())
                .collect(),
            per: self.per.iter().flatten().map(consumer).collect(),
            max: self.max.as_ref().map(stated).unwrap_or_default(),
            max_pending: self.max_pending,
            window: self.window.as_ref().map(Window::to_model),
        })
    }
}

impl Licence {
    fn to_model(&self) -> model::Licence {
        model::Licence {
            tokens: self.tokens.into(),
            used_outside: self.used_outside.unwrap_or(0).into(),
            shares: self.shares.iter().flatten().map(|(project, share)| (project.as_str().into(), share.0)).collect(),
        }
    }
}
