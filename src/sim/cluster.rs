//! The simulated cluster: a configuration, with whatever it leaves open filled in from the settings and the trace.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use anyhow::Context;

use super::{
    config::Config,
    settings::{Hosts, MOST_HOSTS, Settings},
};
use crate::model::{
    host::{Host, HostGroup},
    names::{QueueName, abridged},
    policy::Policy,
    queue::Queue,
    resources::{Amount, Resource},
    trace::Trace,
};

const PLAIN_QUEUE: &str = "normal";
const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";
/// More than any job asks for, and small enough to add up over all hosts.
const PLENTY: Amount = 1 << 52;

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
        cluster.size_hosts(settings.hosts, trace)?;
        cluster.provide_for(trace, !config.queues.is_empty());
        let open = cluster.hosts.iter().filter(|host| host.takes_batch_work());
        cluster.cpus = open.fold(0.0, |cpus, host| cpus + host.allocatable.cpus());
        Ok(cluster)
    }

    /// The default queue, unless there is one of that name.
    pub fn queue_for(&self, name: Option<&QueueName>) -> &Arc<Queue> {
        name.and_then(|name| self.queues.get(name)).unwrap_or(&self.default_queue)
    }

    fn size_hosts(&mut self, stated: Option<Hosts>, trace: &Trace) -> anyhow::Result<()> {
        let is_sized = |host: &Host| host.allocatable.cpu > 0;
        let sizes = match stated {
            Some(Hosts { count, cpus }) => vec![cpus; count as usize],
            None if self.hosts.iter().any(is_sized) => {
                let left_out = Vec::from_iter(self.hosts.extract_if(.., |host| !is_sized(host)).map(|host| host.name));
                self.note_each("These nodes state no CPUs, and are left out", &left_out);
                return Ok(());
            }
            None => self.sizes_from(trace)?,
        };
        self.is_synthetic = self.hosts.is_empty();
        self.hosts.truncate(sizes.len());
        let taken = BTreeSet::from_iter(self.hosts.iter().map(|host| host.name.clone()));
        let digits = sizes.len().to_string().len();
        let names = (1..).map(|number| format!("host{number:0digits$}")).filter(|name| !taken.contains(name.as_str()));
        self.hosts.extend(names.take(sizes.len() - self.hosts.len()).map(plain_host));
        self.hosts.iter_mut().zip(sizes).for_each(|(host, cpus)| host.allocatable.cpu = Amount::from(cpus) * 1000);
        Ok(())
    }

    /// The CPUs of each host.
    fn sizes_from(&mut self, trace: &Trace) -> anyhow::Result<Vec<u32>> {
        let all = trace.cpus.context(
            "neither the configuration nor the trace gives the cluster's size: state its hosts, as in --hosts 120x2",
        )?;
        if self.hosts.is_empty() && !trace.host_cpus.is_empty() {
            self.notes.push("The hosts are those of the trace, each as large as it was ever seen to be in use.".into());
            return Ok(trace.host_cpus.iter().copied().take(MOST_HOSTS as usize).collect());
        }
        let count = self.hosts.len().max(1) as u32;
        let hosts = Hosts { count, cpus: all.div_ceil(count) };
        self.notes.push(format!("The hosts are taken to be {hosts}, from the {all} CPUs of the trace."));
        Ok(vec![hosts.cpus; count as usize])
    }

    /// What the configuration does not speak of holds no job back.
    fn provide_for(&mut self, trace: &Trace, has_own_queues: bool) {
        let (mut resources, mut licences, mut queues) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for ask in trace.jobs.iter().map(|job| &job.ask) {
            resources.extend(ask.requests.keys());
            licences.extend(ask.licences.iter().map(|(licence, _)| licence));
            queues.extend(&ask.queue);
        }
        resources.extend(self.queues.values().flat_map(|queue| queue.default_requests.keys()));
        resources.retain(|resource| self.hosts.iter().all(|host| host.allocatable.get(resource) == 0));
        let resources = Vec::from_iter(resources.into_iter().cloned());
        for host in &mut self.hosts {
            host.labels.entry(HOSTNAME_LABEL.into()).or_insert_with(|| host.name.to_string());
            for resource in resources.iter().chain(&[Resource::Memory, Resource::Pods]) {
                if host.allocatable.get(resource) == 0 {
                    host.allocatable.set(resource, PLENTY);
                }
            }
        }
        self.note_each("No host states these resources, so they hold no job back", &resources);
        licences.retain(|licence| !self.policy.licences.contains_key(licence));
        self.note_each("The Policy lacks these licences, so they hold no job back", &licences);
        queues.retain(|name| has_own_queues && !self.queues.contains_key(*name));
        self.note_each(
            &format!("Jobs of these queues go to {}, since there are none of their names", self.default_queue.name),
            &queues,
        );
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

fn plain_host(name: String) -> Host {
    let (labels, allocatable, taints, busy_taint, closed) = Default::default();
    Host { name: name.as_str().into(), labels, allocatable, taints, busy_taint, ready: true, cordoned: false, closed }
}
