//! The site's nodes and configuration, read once for all checks. Each kind may be out of the caller's reach.

use std::{collections::HashSet, rc::Rc};

use anyhow::Context;
use k8s_openapi::api::core::v1::Node;
use kube::{Api, Client, Resource, api::ListParams};
use serde::Deserialize;

use super::report::{NotChecked, not_checked};
use crate::{
    api::{
        host_group::{HostGroup, HostGroupSpec},
        node,
        object::Object,
        policy::Policy,
        queue::{Queue, QueueSpec},
        scalars::{Quantities, stated},
    },
    listing::list,
    model::{
        host::{self, Host},
        queue,
        report::{Figures, figures},
        time::Time,
    },
};

type Read<T> = Result<Vec<T>, NotChecked>;

pub struct Survey {
    nodes: Read<Rc<Machine>>,
    queues: Read<Object<Queue>>,
    groups: Read<Object<HostGroup>>,
    policies: Read<Object<Policy>>,
    group_pools: Read<Pool<host::HostGroup>>,
    queue_pools: Read<Pool<queue::Queue>>,
}

pub struct Machine {
    pub host: Host,
    /// All that it has, of which pods get a part.
    pub capacity: Figures,
}

/// A host group or a queue, with the settings that hold now, and its hosts.
pub struct Pool<T> {
    pub spec: T,
    pub members: Vec<Rc<Machine>>,
}

impl Survey {
    pub async fn of(client: &Client, now: Time) -> Self {
        let (nodes, queues, groups, policies) =
            tokio::join!(read(client, machine), read(client, Some), read(client, Some), read(client, Some));
        let group_pools = seen(&nodes).and_then(|nodes| Ok(group_pools(seen(&groups)?, nodes, now)));
        let queue_pools =
            seen(&group_pools).and_then(|groups| Ok(queue_pools(seen(&queues)?, groups, seen(&nodes)?, now)));
        Self { nodes, queues, groups, policies, group_pools, queue_pools }
    }

    pub fn nodes(&self) -> Result<&[Rc<Machine>], NotChecked> {
        seen(&self.nodes)
    }

    pub fn queues(&self) -> Result<&[Object<Queue>], NotChecked> {
        seen(&self.queues)
    }

    pub fn groups(&self) -> Result<&[Object<HostGroup>], NotChecked> {
        seen(&self.groups)
    }

    pub fn policies(&self) -> Result<&[Object<Policy>], NotChecked> {
        seen(&self.policies)
    }

    /// Of the groups whose specs can be read.
    pub fn group_pools(&self) -> Result<&[Pool<host::HostGroup>], NotChecked> {
        seen(&self.group_pools)
    }

    /// Of the queues whose specs can be read.
    pub fn queue_pools(&self) -> Result<&[Pool<queue::Queue>], NotChecked> {
        seen(&self.queue_pools)
    }
}

fn seen<T>(read: &Read<T>) -> Result<&[T], NotChecked> {
    read.as_deref().map_err(Clone::clone)
}

fn group_pools(groups: &[Object<HostGroup>], nodes: &[Rc<Machine>], now: Time) -> Vec<Pool<host::HostGroup>> {
    let pool = |group: &Object<HostGroup>| {
        let spec = group.spec::<HostGroupSpec>().ok()?.to_model(group.name().into()).ok()?.at(now);
        Some(Pool { members: nodes.iter().filter(|node| spec.contains(&node.host)).cloned().collect(), spec })
    };
    groups.iter().filter_map(pool).collect()
}

fn queue_pools(
    queues: &[Object<Queue>],
    groups: &[Pool<host::HostGroup>],
    nodes: &[Rc<Machine>],
    now: Time,
) -> Vec<Pool<queue::Queue>> {
    let pool = |queue: &Object<Queue>| {
        let spec = queue.spec::<QueueSpec>().ok()?.to_model(queue.name().into()).at(now);
        let own = groups.iter().filter(|group| spec.host_groups.iter().any(|(name, _)| *name == group.spec.name));
        let own: HashSet<_> = own.flat_map(|group| &group.members).map(|node| &node.host.name).collect();
        let members = nodes.iter().filter(|node| spec.host_groups.is_empty() || own.contains(&node.host.name));
        Some(Pool { members: members.cloned().collect(), spec })
    };
    queues.iter().filter_map(pool).collect()
}

async fn read<K: Resource<DynamicType = ()>, T>(client: &Client, keep: impl Fn(Object<K>) -> Option<T>) -> Read<T> {
    let listed = list(&Api::all(client.clone()), ListParams::default(), keep).await;
    listed.with_context(|| format!("cannot list {}", K::plural(&()))).map_err(not_checked)
}

fn machine(node: Object<Node>) -> Option<Rc<Machine>> {
    #[derive(Deserialize)]
    struct Status {
        #[serde(default)]
        capacity: Quantities,
    }
    let capacity = figures(stated(&node.status::<Status>().ok()?.capacity));
    Some(Rc::new(Machine { host: node::facts(&node).ok()?.host, capacity }))
}
