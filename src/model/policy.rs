//! What spans queues: user groups, limits, licences and the site's own words.

use std::collections::BTreeMap;

use super::{
    host_pattern::HostPattern,
    names::{GroupName, LimitName, ProjectName},
    reason::Reason,
    resources::{Amount, Resource, Stated},
    users::{NameList, UserGroups},
    window::Window,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    pub groups: UserGroups,
    pub limits: BTreeMap<LimitName, Limit>,
    pub licences: BTreeMap<Resource, Licence>,
    pub reason_texts: BTreeMap<Reason, String>,
}

/// It covers the work that all its lists have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limit {
    pub users: NameList,
    pub queues: NameList,
    pub projects: NameList,
    pub applications: NameList,
    /// With neither hosts nor host groups, it covers every host.
    pub hosts: Vec<HostPattern>,
    pub host_groups: Vec<GroupName>,
    /// Each of these has the limit to itself. With none, all share it.
    pub per: Vec<Consumer>,
    pub max: Stated,
    /// A new job past this many that wait is rejected.
    pub max_pending: Option<u32>,
    /// It holds only then.
    pub window: Option<Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consumer {
    User,
    Group,
    Queue,
    Project,
    Application,
    Host,
}

impl Limit {
    pub fn depends_on_host(&self) -> bool {
        self.per.contains(&Consumer::Host) || !self.hosts.is_empty() || !self.host_groups.is_empty()
    }

    pub fn depends_on_payer(&self) -> bool {
        self.per.iter().any(|consumer| !matches!(consumer, Consumer::Queue | Consumer::Host))
            || ![&self.users, &self.projects, &self.applications].into_iter().all(NameList::is_everything)
    }
}

/// Anything countable that belongs to no host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Licence {
    pub tokens: Amount,
    pub used_outside: Amount,
    /// With none, projects play no part. An unlisted project has those of `default`, or else one.
    pub shares: BTreeMap<ProjectName, u32>,
}

impl Licence {
    pub fn available(&self) -> Amount {
        self.tokens.saturating_sub(self.used_outside).max(0)
    }

    pub fn shares_of(&self, project: &ProjectName) -> u32 {
        *self.shares.get(project).or(self.shares.get("default")).unwrap_or(&1)
    }
}

impl Policy {
    /// A message, after the site's text for its reason if there is one.
    pub fn word(&self, reason: Reason, message: String) -> String {
        match self.reason_texts.get(&reason) {
            Some(text) => format!("{text} ({message})"),
            None => message,
        }
    }
}
