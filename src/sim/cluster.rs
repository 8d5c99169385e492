//! The simulated cluster: a configuration, with whatever it leaves open filled in from the settings and the trace.

mod hosts;
mod loose_ends;

use std::{collections::BTreeMap, sync::Arc};

use super::{config::Config, settings::Settings};
use crate::model::{
    host::{Host, HostGroup},
    names::{QueueName, abridged},
    policy::Policy,
    queue::Queue,
    trace::Trace,
};

const PLAIN_QUEUE: &str = "normal";

pub struct Cluster {
    pub hosts: Vec<Host>,
    /// Of the hosts that take batch work.
    pub cpus: f64,
    pub groups: Vec<HostGroup>,
    pub queues: BTreeMap<QueueName, Arc<Queue>>,
    default_queue: Arc<Queue>,
    pub policy: Policy,
    /// Its hosts are made up, so they cannot be the ones that a job selects.
    pub is_synthetic: bool,
    pub notes: Vec<String>,
}

impl Cluster {
    pub fn new(config: &Config, trace: &Trace, settings: &Settings) -> anyhow::Result<Self> {
        let (mut queues, mut groups) = (config.queues.clone(), config.groups.clone());
        let had_thresholds = drop_thresholds(&mut queues, &mut groups);
        let default = queues.iter().find(|queue| Some(&queue.name) == config.default_queue.as_ref()).or(queues.first());
        let default_queue = Arc::new(default.cloned().unwrap_or(Queue::named(PLAIN_QUEUE.into())));
        let queues = queues.into_iter().map(Arc::new).chain([default_queue.clone()]);
        let mut cluster = Self {
            hosts: config.nodes.clone(),
            cpus: 0.0,
            groups,
            queues: queues.map(|queue| (queue.name.clone(), queue)).collect(),
            default_queue,
            policy: config.policy.clone(),
            is_synthetic: false,
            notes: Vec::new(),
        };
        if config.default_queue.is_none() && config.queues.len() > 1 {
            cluster.notes.push(format!("No queue is the default, so {} is taken to be.", cluster.default_queue.name));
        }
        cluster.notes.extend(had_thresholds.then(|| "Load thresholds play no part: a trace has no load.".into()));
        cluster.note_each("Objects of these kinds play no part", &config.other_kinds);
        let has_own_hosts = cluster.size_hosts(settings.hosts, &config.stated, trace)?;
        cluster.provide_for(trace, config);
        cluster.check_groups(has_own_hosts);
        cluster.check_queue_names();
        let by_host =
            config.policy.limits.iter().filter(|(_, limit)| settings.hosts.is_some() && limit.depends_on_host());
        cluster
            .note_each("These limits go by host, and hold however large the hosts are", by_host.map(|(name, _)| name));
        let open = cluster.hosts.iter().filter(|host| host.takes_batch_work());
        cluster.cpus = open.fold(0.0, |cpus, host| cpus + host.allocatable.cpus());
        Ok(cluster)
    }

    /// The default queue, unless there is one of that name.
    pub fn queue_for(&self, name: Option<&QueueName>) -> &Arc<Queue> {
        name.and_then(|name| self.queues.get(name)).unwrap_or(&self.default_queue)
    }

    fn note_each(&mut self, what: &str, names: impl IntoIterator<Item: ToString>) {
        let names = Vec::from_iter(names.into_iter().map(|name| name.to_string()));
        self.notes.extend((!names.is_empty()).then(|| format!("{what}: {}.", abridged(names))));
    }
}

/// With no load to go by, every host that has a threshold would stay closed. Returns whether there were any.
fn drop_thresholds(queues: &mut [Queue], groups: &mut [HostGroup]) -> bool {
    let mut all = Vec::new();
    for Queue { thresholds, stop_thresholds, during, .. } in queues {
        all.extend(during.iter_mut().flat_map(|(_, set)| [&mut set.thresholds, &mut set.stop_thresholds]).flatten());
        all.extend([thresholds, stop_thresholds]);
    }
    for HostGroup { thresholds, stop_thresholds, during, .. } in groups {
        all.extend(during.iter_mut().flat_map(|(_, set)| [&mut set.thresholds, &mut set.stop_thresholds]).flatten());
        all.extend([thresholds, stop_thresholds]);
    }
    all.into_iter().map(std::mem::take).filter(|thresholds| !thresholds.is_empty()).count() > 0
}
