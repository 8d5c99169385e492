//! What bars a demand apart from the room on hosts: access, windows, caps, limits and licences.

use std::time::Duration;

use super::{Checker, is_open};
use crate::model::{
    host::Host,
    names::{HostName, LimitName, QueueName, UserName},
    policy::{Consumer, Limit},
    queue::{Overrides, Queue},
    resources::{Amount, Resource},
    task::{Activity, Charge, Demand, Occupant, Role, RunId, Shape, TaskId},
    users::NameList,
    wait::Wait,
    window::Window,
};

const CLUSTER_AM_PERCENT: u8 = 50;

/// Picks pods by their charge and their host.
type Filter<'a> = &'a dyn Fn(&Charge, &HostName) -> bool;

impl Checker {
    /// Every true reason that holds whatever the host.
    pub(super) fn bars(&self, demand: &Demand) -> Vec<Wait> {
        let Some(own) = self.queue(&demand.queue) else { return vec![Wait::QueueNotFound(demand.queue.clone())] };
        let (queue, user) = (|| own.name.clone(), || demand.payer.user.clone());
        let mut bars = [self.window_bars(own, demand), self.cap_bars(demand), self.master_bars(own, demand)].concat();
        let missing = self.levels(&own.name).last().unwrap().parent.clone();
        bars.extend((!own.active).then(|| Wait::QueueInactive(queue())));
        bars.extend(missing.is_some().then(|| Wait::BrokenTree { queue: queue(), missing }));
        bars.extend((!self.is_listed(&own.users, &user())).then(|| Wait::NotAllowed { queue: queue(), user: user() }));
        bars.extend(self.accounts(own, &user()).is_none().then(|| Wait::NoShare { queue: queue(), user: user() }));
        bars
    }

    fn window_bars(&self, own: &Queue, demand: &Demand) -> Vec<Wait> {
        let (queue, text) = (|| own.name.clone(), |window: &Window| window.to_string().into());
        let closed = own.windows.iter().filter(|window| !window.contains(self.now));
        let outlasted = own.windows.run.iter().filter(|window| self.outlasts(window, demand));
        (closed.map(|window| Wait::QueueWindow { queue: queue(), window: text(window) }))
            .chain(outlasted.map(|window| Wait::OutlastsWindow { queue: queue(), window: text(window) }))
            .collect()
    }

    pub(super) fn cap_bars(&self, demand: &Demand) -> Vec<Wait> {
        let mut bars = Vec::new();
        let is_over = |resource: &Resource, max: Amount, counts: Filter| {
            let asked = asked(demand, resource);
            (asked > 0 && self.used(resource, counts) + asked > max).then_some(asked)
        };
        for level in self.levels(&demand.queue) {
            for (resource, max) in self.setting(level, |set| set.max_capacity.clone(), &level.max_capacity) {
                let queue = level.name.clone();
                match is_over(&resource, max, &|charge, _| self.is_under(&charge.queue, &level.name)) {
                    Some(asked) if asked > max => bars.push(Wait::BeyondCapacity { queue, resource, asked, max }),
                    Some(_) => bars.push(Wait::QueueFull { queue, resource }),
                    None => {}
                }
            }
        }
        for (name, rule) in self.limits_on(demand).filter(|(_, limit)| !is_by_host(limit)) {
            for (resource, max) in rule.max.clone() {
                let limit = name.clone();
                match is_over(&resource, max, &|charge, _| self.shares_limit(rule, demand, charge)) {
                    Some(asked) if asked > max => bars.push(Wait::BeyondLimit { limit, resource, asked, max }),
                    Some(_) => bars.push(Wait::LimitReached { limit, resource }),
                    None => {}
                }
            }
        }
        for (licence, asked) in demand.licences.iter() {
            match self.policy.licences.get(&licence).map(|known| (known.tokens, known.used_outside)) {
                None => bars.push(Wait::NoSuchLicence(licence)),
                Some((tokens, _)) if asked > tokens => bars.push(Wait::BeyondLicence { licence, asked, tokens }),
                Some((tokens, outside)) => {
                    bars.extend(is_over(&licence, tokens - outside, &|_, _| true).map(|_| Wait::LicenceTaken(licence)))
                }
            }
        }
        bars
    }

    pub(super) fn master_bars(&self, own: &Queue, demand: &Demand) -> Vec<Wait> {
        let (mut bars, user) = (Vec::new(), &demand.payer.user);
        let capacity = self.setting(own, |set| set.max_capacity.clone(), &own.max_capacity);
        for resource in [Resource::Cpu, Resource::Memory].into_iter().filter(|_| demand.is_master()) {
            let (asked, room) = (demand.shape.requests.get(&resource), self.room(&resource));
            let is_over = |base: Amount, percent: u8, counts: &dyn Fn(&Charge) -> bool| {
                let masters: Filter = &|charge, _| charge.master && counts(charge);
                let cap = base * Amount::from(percent) / 100;
                asked > 0 && self.used(&Resource::Pods, masters) > 0 && self.used(&resource, masters) + asked > cap
            };
            let base = room.min(*capacity.get(&resource).unwrap_or(&room));
            if is_over(base, own.max_am_percent, &|charge| charge.queue == own.name) {
                bars.push(Wait::QueueMastersCapped { queue: own.name.clone(), resource: resource.clone() });
            }
            if let Some(percent) = own.max_user_am_percent
                && is_over(base, percent, &|charge| charge.queue == own.name && charge.payer.user == *user)
            {
                let (queue, user, resource) = (own.name.clone(), user.clone(), resource.clone());
                bars.push(Wait::UserMastersCapped { queue, user, resource });
            }
            if is_over(room, CLUSTER_AM_PERCENT, &|_| true) {
                bars.push(Wait::ClusterMastersCapped(resource.clone()));
            }
        }
        bars
    }

    /// Whether a limit that goes by host keeps a pod off one, once its `mates` have their seats.
    pub(super) fn is_limited(&self, host: &Host, demand: &Demand, shape: &Shape, mates: &[(&Shape, &Host)]) -> bool {
        self.limits_on(demand).filter(|(_, limit)| is_by_host(limit)).any(|(_, limit)| {
            let covers = |name: &HostName| limit.hosts.is_empty() || limit.hosts[0].matches(name.as_str());
            let is_alike =
                |name: &HostName| covers(name) && (*name == host.name || !limit.per.contains(&Consumer::Host));
            let counts = |charge: &Charge, name: &HostName| {
                self.shares_limit(limit, demand, charge)
                    && (name.as_str().is_empty() || (is_alike(name) && self.hosts.contains_key(name)))
            };
            let is_over = |(resource, max): (&Resource, &Amount)| {
                let asked = shape.requests.get(resource) + asked_once(demand, resource);
                let mates = mates.iter().filter(|(_, host)| is_alike(&host.name));
                let spent: Amount = mates.map(|(mate, _)| mate.requests.get(resource)).sum();
                asked > 0 && self.used(resource, &counts) + spent + asked > *max
            };
            covers(&host.name) && limit.max.iter().any(is_over)
        })
    }

    pub(super) fn is_shut(&self, host: &Host, demand: &Demand) -> bool {
        self.group.iter().filter(|group| group.contains(host)).any(|group| {
            group.windows.iter().any(|window| !window.contains(self.now))
                || group.windows.run.iter().any(|window| self.outlasts(window, demand))
        })
    }

    pub(super) fn is_outside_run_window(&self, run: RunId) -> bool {
        self.staying(run).any(|pod| {
            let Some(charge) = &pod.charge else { return false };
            let group =
                self.group.iter().filter(|group| self.hosts.get(&pod.host).is_some_and(|host| group.contains(host)));
            let mut all =
                group.map(|group| &group.windows).chain(self.queue(&charge.queue).map(|queue| &queue.windows));
            all.any(|windows| windows.run.as_ref().is_some_and(|window| !window.contains(self.now)))
        })
    }

    fn outlasts(&self, window: &Window, demand: &Demand) -> bool {
        let is_exempt = demand.role == Role::Worker || self.queue(&demand.queue).is_some_and(|own| own.ignore_deadline);
        let minutes = demand.run_time.limit.filter(|_| !is_exempt).map_or(0, |limit| limit.as_secs() / 60);
        (0..minutes).any(|minute| !window.contains(self.now + Duration::from_mins(minute)))
    }

    pub(super) fn limits_on(&self, demand: &Demand) -> impl Iterator<Item = (&LimitName, &Limit)> {
        self.policy.limits.iter().filter(|(_, limit)| {
            limit.window.iter().all(|window| window.contains(self.now))
                && self.shares_limit(limit, demand, &demand.charge(0))
        })
    }

    fn shares_limit(&self, limit: &Limit, demand: &Demand, Charge { queue, payer, .. }: &Charge) -> bool {
        let is_alike = |consumer: &Consumer| match consumer {
            Consumer::User => payer.user == demand.payer.user,
            Consumer::Group => {
                self.policy.groups.of(&payer.user).any(|group| self.is_in(&demand.payer.user, group.as_str()))
            }
            Consumer::Queue => *queue == demand.queue,
            Consumer::Project => payer.project == demand.payer.project,
            Consumer::Application => payer.application == demand.payer.application,
            Consumer::Host => true,
        };
        self.is_listed(&limit.users, &payer.user) && limit.queues.has(queue.as_str()) && limit.per.iter().all(is_alike)
    }

    fn is_listed(&self, list: &NameList, user: &UserName) -> bool {
        list.admits(|name| name == user.as_str() || self.is_in(user, name))
    }

    pub(super) fn is_in(&self, user: &UserName, group: &str) -> bool {
        self.policy.groups.with(user, group).is_some()
    }

    pub(super) fn queue(&self, name: &QueueName) -> Option<&Queue> {
        self.queues.get(name)
    }

    /// The queue and those above it.
    pub(super) fn levels(&self, name: &QueueName) -> Vec<&Queue> {
        std::iter::successors(self.queue(name), |level| self.queue(level.parent.as_ref()?)).collect()
    }

    pub(super) fn is_under(&self, queue: &QueueName, top: &QueueName) -> bool {
        self.levels(queue).iter().any(|level| level.name == *top)
    }

    /// As it is now.
    pub(super) fn setting<T: Clone>(&self, queue: &Queue, pick: fn(&Overrides) -> Option<T>, stated: &T) -> T {
        let current = queue.during.iter().find(|(window, _)| window.contains(self.now));
        current.and_then(|(_, set)| pick(set)).unwrap_or_else(|| stated.clone())
    }

    pub(super) fn used(&self, resource: &Resource, counts: Filter) -> Amount {
        let taken = |(task, pod): (&TaskId, &Occupant)| {
            let charge = pod.charge.as_ref().filter(|charge| counts(charge, &pod.host))?;
            let pods = self.running.range(task.run.tasks()).filter(|(_, pod)| pod.charge.is_some());
            // Room that is only held has no lead yet. Its job must still fit under each limit that it will be asked about.
            let pods = pods.filter(|(_, pod)| pod.tenure.since.is_some() || counts(charge, &pod.host));
            let lead = pods.min_by_key(|(_, pod)| pod.activity == Activity::Leaving)?.0;
            let once = charge.licences.get(resource) + Amount::from(*resource == Resource::jobs());
            Some(pod.shape.requests.get(resource) + if lead == task && !charge.worker { once } else { 0 })
        };
        self.running.iter().filter_map(taken).sum()
    }

    fn room(&self, resource: &Resource) -> Amount {
        let left = |host: &Host| {
            let others = self.running.values().filter(|pod| pod.host == host.name && pod.charge.is_none());
            host.allocatable.get(resource) - others.map(|pod| pod.shape.requests.get(resource)).sum::<Amount>()
        };
        self.hosts.values().filter(|host| is_open(host)).map(|host| left(host).max(0)).sum()
    }
}

pub fn is_by_host(limit: &Limit) -> bool {
    !limit.hosts.is_empty() || limit.per.contains(&Consumer::Host)
}

pub fn asked(demand: &Demand, resource: &Resource) -> Amount {
    demand.shapes().map(|shape| shape.requests.get(resource)).sum::<Amount>() + asked_once(demand, resource)
}

fn asked_once(demand: &Demand, resource: &Resource) -> Amount {
    let once = demand.licences.get(resource) + Amount::from(*resource == Resource::jobs());
    if demand.role == Role::Worker { 0 } else { once }
}
