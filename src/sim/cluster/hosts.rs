//! Which hosts there are: those of `--hosts`, else the configuration's, else the trace's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;

use super::Cluster;
use crate::{
    model::{
        host::Host,
        names::HostName,
        resources::{Amount, Resource},
        trace::Trace,
    },
    sim::{
        config::StatedRoom,
        settings::{Hosts, MOST_HOSTS},
    },
};

impl Cluster {
    /// It begins with the configuration's nodes. Returns whether they stand as they were.
    pub(super) fn size_hosts(
        &mut self,
        stated: Option<Hosts>,
        room: &StatedRoom,
        trace: &Trace,
    ) -> anyhow::Result<bool> {
        let is_sized = |host: &Host| host.allocatable.cpu > 0 || room.has(&host.name, &Resource::Cpu);
        if stated.is_none() && self.hosts.iter().any(is_sized) {
            let seen = BTreeMap::from_iter(trace.hosts.iter().cloned());
            for host in self.hosts.iter_mut().filter(|host| !is_sized(host)) {
                host.allocatable.cpu = seen.get(&host.name).map_or(0, |cpus| Amount::from(*cpus) * 1000);
            }
            let left_out = Vec::from_iter(self.hosts.extract_if(.., |host| !is_sized(host)).map(|host| host.name));
            self.note_each("These nodes state no CPUs and are not in the trace, so they are left out", &left_out);
            return Ok(true);
        }
        let sizes = match stated {
            Some(hosts) => self.name_hosts(hosts, trace),
            None if trace.hosts.is_empty() => {
                let all = trace.cpus.context(
                    "neither the configuration nor the trace gives the cluster's size: state its hosts, as in --hosts 120x2",
                )?;
                let count = self.hosts.len().max(1) as u32;
                let hosts = Hosts { count, cpus: all.div_ceil(count) };
                self.notes.push(format!("The hosts are taken to be {hosts}, from the {all} CPUs of the trace."));
                self.name_hosts(hosts, trace)
            }
            None => {
                self.notes.push("The hosts are those of the trace, each with the most CPUs that it had in use.".into());
                trace.hosts.iter().take(MOST_HOSTS as usize).cloned().collect()
            }
        };
        let mut nodes = BTreeMap::from_iter(self.hosts.drain(..).map(|node| (node.name.clone(), node)));
        self.is_synthetic = sizes.iter().all(|(name, _)| !nodes.contains_key(name));
        for (name, cpus) in sizes {
            let mut host = nodes.remove(&name).unwrap_or_else(|| plain_host(name));
            host.allocatable.cpu = Amount::from(cpus) * 1000;
            self.hosts.push(host);
        }
        self.note_each("These nodes are not among the hosts", nodes.keys());
        Ok(false)
    }

    /// Host groups go by names, so those that are known come first.
    fn name_hosts(&self, Hosts { count, cpus }: Hosts, trace: &Trace) -> Vec<(HostName, u32)> {
        let known = self.hosts.iter().map(|node| &node.name).chain(trace.hosts.iter().map(|(name, _)| name));
        let (digits, mut taken) = (count.to_string().len(), BTreeSet::new());
        let made_up = (1..).map(|number: u32| HostName::from(format!("host{number:0digits$}").as_str()));
        let names = known.cloned().chain(made_up).filter(|name| taken.insert(name.clone()));
        names.take(count as usize).map(|name| (name, cpus)).collect()
    }
}

fn plain_host(name: HostName) -> Host {
    let (labels, allocatable, taints, busy_taint, closed) = Default::default();
    Host { name, labels, allocatable, taints, busy_taint, ready: true, cordoned: false, closed }
}
