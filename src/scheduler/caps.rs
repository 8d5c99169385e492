//! Everything other than a host that pods count against: which caps a pod falls under, and how much each allows.

use std::borrow::Cow;

use super::{Scheduler, hosts::HostEntry};
use crate::model::{
    names::{ApplicationName, HostName, LimitName, ProjectName, QueueName, UserName},
    policy::{Consumer, Limit},
    queue::Queue,
    resources::{Amount, Resource, Resources, Stated},
    task::{Charge, Payer},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cap {
    QueueMasters(QueueName),
    UserMasters(QueueName, UserName),
    ClusterMasters,
    /// With the queues below it.
    Queue(QueueName),
    Limit(LimitName, Scope),
    Licences,
    /// It has no maximum, and only tells how the tokens are shared.
    ProjectLicences(ProjectName),
}

/// Whose part of a limit it is, where each has their own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    pub user: Option<UserName>,
    pub group: Option<UserName>,
    pub queue: Option<QueueName>,
    pub project: Option<ProjectName>,
    pub application: Option<ApplicationName>,
    pub host: Option<HostName>,
}

impl Scope {
    /// Such as `("user", "alice")`.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Self { user, group, queue, project, application, host } = self;
        let parts = [
            ("user", user.as_ref().map(UserName::as_str)),
            ("group", group.as_ref().map(UserName::as_str)),
            ("queue", queue.as_ref().map(QueueName::as_str)),
            ("project", project.as_ref().map(ProjectName::as_str)),
            ("application", application.as_ref().map(ApplicationName::as_str)),
            ("host", host.as_ref().map(HostName::as_str)),
        ];
        parts.into_iter().filter_map(|(kind, name)| Some((kind, name?)))
    }
}

impl Cap {
    pub fn is_for_masters(&self) -> bool {
        matches!(self, Self::QueueMasters(_) | Self::UserMasters(..) | Self::ClusterMasters)
    }
}

/// One account of a limit in the Policy.
pub struct Applying<'a> {
    pub name: &'a LimitName,
    pub limit: &'a Limit,
    scope: Scope,
}

impl Applying<'_> {
    /// `None` if the limit depends on the host, and does not cover this one.
    pub fn cap(&self, host: Option<&HostEntry>) -> Option<Cap> {
        let Limit { hosts, host_groups, per, .. } = self.limit;
        let covers = |host: &&HostEntry| {
            (hosts.is_empty() && host_groups.is_empty())
                || hosts.iter().any(|pattern| pattern.matches(host.spec.name.as_str()))
                || host_groups.iter().any(|group| host.groups.contains(group))
        };
        let host = if self.limit.depends_on_host() { Some(host.filter(covers)?.spec.name.clone()) } else { None };
        let scope = Scope { host: host.filter(|_| per.contains(&Consumer::Host)), ..self.scope.clone() };
        Some(Cap::Limit(self.name.clone(), scope))
    }

    /// The one that all the hosts it covers share, unless each has its own.
    pub fn shared_cap(&self) -> Cap {
        Cap::Limit(self.name.clone(), self.scope.clone())
    }
}

impl Scheduler {
    /// With no host, it leaves out the limits that depend on one.
    pub(super) fn caps_on(&self, charge: &Charge, host: Option<&HostEntry>) -> Vec<Cap> {
        let Charge { queue, payer, .. } = charge;
        let mut caps = Vec::new();
        if charge.master {
            caps.push(Cap::QueueMasters(queue.clone()));
            let per_user = self.queue(queue).and_then(|queue| queue.max_user_am_percent);
            caps.extend(per_user.map(|_| Cap::UserMasters(queue.clone(), payer.user.clone())));
            caps.push(Cap::ClusterMasters);
        }
        let bounded =
            self.queues.lineage(queue).filter(|level| !level.max_capacity.is_empty() || !level.capacity.is_empty());
        caps.extend(bounded.map(|level| Cap::Queue(level.name.clone())));
        caps.extend(self.limits_on(queue, payer).iter().filter_map(|applying| applying.cap(host)));
        if charge.licences != Resources::default() {
            caps.extend([Cap::Licences, Cap::ProjectLicences(payer.project.clone())]);
        }
        caps
    }

    pub(super) fn limits_on(
        &self,
        queue: &QueueName,
        Payer { user, project, application }: &Payer,
    ) -> Vec<Applying<'_>> {
        let (groups, mut found) = (&self.policy.groups, Vec::new());
        for (name, limit) in &self.policy.limits {
            let applies = groups.lists(&limit.users, user)
                && limit.queues.has(queue.as_str())
                && limit.projects.has(project.as_str())
                && limit.applications.admits(|name| application.as_ref().is_some_and(|own| own.as_str() == name))
                && (application.is_some() || !limit.per.contains(&Consumer::Application))
                && limit.window.as_ref().is_none_or(|window| window.contains(self.now));
            if !applies {
                continue;
            }
            let per = |consumer| limit.per.contains(&consumer);
            let applying = |group: Option<&UserName>| {
                let scope = Scope {
                    user: per(Consumer::User).then(|| user.clone()),
                    group: group.cloned(),
                    queue: per(Consumer::Queue).then(|| queue.clone()),
                    project: per(Consumer::Project).then(|| project.clone()),
                    application: application.clone().filter(|_| per(Consumer::Application)),
                    host: None,
                };
                Applying { name, limit, scope }
            };
            if per(Consumer::Group) {
                found.extend(groups.of(user).filter(|group| limit.users.has(group.as_str())).map(Some).map(applying));
            } else {
                found.push(applying(None));
            }
        }
        found
    }

    /// Whether any rule could treat two requests differently for who pays for them.
    pub(super) fn tells_payers_apart(&self) -> bool {
        let goes_by_user = |queue: &Queue| {
            queue.fair_share.is_some() || queue.max_user_am_percent.is_some() || !queue.users.is_everything()
        };
        self.queues.specs().any(goes_by_user)
            || self.policy.limits.values().any(Limit::depends_on_payer)
            || self.policy.licences.values().any(|licence| !licence.shares.is_empty())
    }

    pub(super) fn maximum(&self, cap: &Cap) -> Cow<'_, Stated> {
        let of_queue = |queue: &Queue, percent| master_cap(self.room(self.pool(queue)), &queue.max_capacity, percent);
        let maximum = || {
            Some(match cap {
                Cap::QueueMasters(queue) => {
                    Cow::Owned(self.queue(queue).map(|queue| of_queue(queue, queue.max_am_percent))?)
                }
                Cap::UserMasters(queue, _) => {
                    let queue = self.queue(queue)?;
                    Cow::Owned(of_queue(queue, queue.max_user_am_percent?))
                }
                Cap::ClusterMasters => {
                    let room = self.room(self.cluster_pool());
                    Cow::Owned(master_cap(room, &Stated::new(), self.settings.max_cluster_am_percent))
                }
                Cap::Queue(queue) => Cow::Borrowed(&self.queue(queue)?.max_capacity),
                Cap::Limit(name, _) => Cow::Borrowed(&self.policy.limits.get(name)?.max),
                Cap::Licences => Cow::Owned(
                    self.policy.licences.iter().map(|(name, licence)| (name.clone(), licence.available())).collect(),
                ),
                Cap::ProjectLicences(_) => return None,
            })
        };
        maximum().unwrap_or_default()
    }
}

/// A share of the room or of the capacity, whichever is smaller. Pod slots are no request, so only a stated number counts.
fn master_cap(room: &Resources, capacity: &Stated, percent: u8) -> Stated {
    let mut base: Stated = room.iter().filter(|(resource, _)| *resource != Resource::Pods).collect();
    base.extend(capacity.iter().map(|(resource, max)| (resource.clone(), room.get(resource).min(*max))));
    let share = |amount: Amount| (i128::from(amount) * i128::from(percent.min(100)) / 100) as Amount;
    base.into_iter().map(|(resource, amount)| (resource, share(amount))).collect()
}
