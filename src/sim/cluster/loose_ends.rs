//! Names that match nothing. In a real cluster they would be slips; in a replay they may be things that it lacks.

use std::{collections::BTreeSet, sync::Arc};

use super::Cluster;
use crate::{
    api::keys::HOSTNAME_LABEL,
    model::{
        host::Host,
        names::GroupName,
        resources::{Amount, Resource},
        trace::Trace,
    },
    sim::config::{Config, StatedRoom},
};

impl Cluster {
    /// What the configuration does not speak of holds no job back.
    pub(super) fn provide_for(&mut self, trace: &Trace, config: &Config) {
        let (mut resources, mut licences, mut queues) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for ask in trace.jobs.iter().map(|job| &job.ask) {
            resources.extend(ask.requests.keys());
            licences.extend(ask.licences.iter().map(|(licence, _)| licence));
            queues.extend(&ask.queue);
        }
        resources.extend(self.queues.values().flat_map(|queue| queue.default_requests.keys()));
        let resources = Vec::from_iter(resources.into_iter().cloned());
        self.note_idle_caps(&resources);
        self.stock_hosts(resources, &config.stated);
        licences.retain(|licence| !self.policy.licences.contains_key(licence));
        self.note_each("The Policy lacks these licences, so they hold no job back", &licences);
        queues.retain(|name| !config.queues.is_empty() && !self.queues.contains_key(*name));
        let default = &self.default_queue.name;
        self.note_each(&format!("The configuration lacks these queues, so their jobs go to {default}"), &queues);
    }

    /// With other hosts than its own, a queue that is left with none may use any.
    pub(super) fn check_groups(&mut self, has_own_hosts: bool) {
        let peopled = self.groups.iter().filter(|group| self.hosts.iter().any(|host| group.contains(host)));
        let peopled = BTreeSet::from_iter(peopled.map(|group| group.name.clone()));
        let empty =
            Vec::from_iter(self.groups.iter().map(|group| group.name.clone()).filter(|it| !peopled.contains(it)));
        self.note_each("These host groups have no host", &empty);

        let is_stranded = |groups: &[(GroupName, i32)]| {
            !has_own_hosts && !groups.is_empty() && groups.iter().all(|(group, _)| empty.contains(group))
        };
        let mut freed = BTreeSet::new();
        for queue in self.queues.values_mut().chain([&mut self.default_queue]).map(Arc::make_mut) {
            let timed = queue.during.iter_mut().filter_map(|(_, set)| set.host_groups.as_mut());
            for groups in timed.chain([&mut queue.host_groups]).filter(|groups| is_stranded(groups)) {
                groups.clear();
                freed.insert(queue.name.clone());
            }
        }
        self.note_each("These queues would have no host, and so may use any", &freed);
    }

    pub(super) fn check_queue_names(&mut self) {
        let of_queues = self.queues.values().flat_map(|queue| queue.preempts.iter().chain(&queue.preemptable_by));
        let lists = of_queues.chain(self.policy.limits.values().map(|limit| &limit.queues));
        let missing = lists.flat_map(|list| list.names()).filter(|name| !self.queues.contains_key(*name));
        self.note_each("These queues are named, but do not exist", BTreeSet::from_iter(missing.map(String::from)));
    }

    fn note_idle_caps(&mut self, asked: &[Resource]) {
        let of_queues = self.queues.values().flat_map(|queue| [&queue.max_capacity, &queue.capacity]);
        let capped = of_queues.chain(self.policy.limits.values().map(|limit| &limit.max)).flat_map(|max| max.keys());
        let is_idle = |resource: &&Resource| {
            matches!(resource, Resource::Other(_) if **resource != Resource::jobs())
                && !asked.contains(resource)
                && !self.policy.licences.contains_key(resource)
        };
        let idle = BTreeSet::from_iter(capped.filter(is_idle).cloned());
        self.note_each("These resources have limits, but no job asks for them", &idle);
    }

    fn stock_hosts(&mut self, mut asked: Vec<Resource>, stated: &StatedRoom) {
        let is_open =
            |host: &Host, resource: &Resource| host.allocatable.get(resource) == 0 && !stated.has(&host.name, resource);
        asked.retain(|resource| self.hosts.iter().all(|host| is_open(host, resource)));
        // As much as can still be added up over all hosts.
        let plenty = Amount::MAX / 2 / self.hosts.len().max(1) as Amount;
        for host in &mut self.hosts {
            host.labels.entry(HOSTNAME_LABEL.into()).or_insert_with(|| host.name.to_string());
            for resource in asked.iter().chain(&[Resource::Memory, Resource::Pods]) {
                if is_open(host, resource) {
                    host.allocatable.set(resource, plenty);
                }
            }
        }
        self.note_each("No host states these resources, so they hold no job back", &asked);
    }
}
