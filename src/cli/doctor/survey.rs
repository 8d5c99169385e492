//! The site's nodes and configuration, read once for all checks. Each kind may be out of the caller's reach.

use anyhow::Context;
use k8s_openapi::api::core::v1::Node;
use kube::{Api, Client, Resource, api::ListParams};
use serde::Deserialize;

use super::report::{NotChecked, not_checked};
use crate::{
    api::{
        host_group::{HostGroup, HostGroupSpec},
        node,
        object::{Object, list},
        policy::Policy,
        queue::{Queue, QueueSpec},
        scalars::{Quantities, stated},
    },
    model::{
        host::{self, Host},
        queue,
        report::{Figures, figures},
        time::Time,
    },
};

type Read<T> = Result<Vec<T>, NotChecked>;

pub struct Survey {
    now: Time,
    nodes: Read<Machine>,
    queues: Read<Object<Queue>>,
    groups: Read<Object<HostGroup>>,
    policies: Read<Object<Policy>>,
}

pub struct Machine {
    pub host: Host,
    /// All that it has, of which pods get a part.
    pub capacity: Figures,
}

/// A host group or a queue, with the settings that hold now, and its hosts.
pub struct Pool<'a, T> {
    pub spec: T,
    pub members: Vec<&'a Machine>,
}

impl Survey {
    pub async fn of(client: &Client, now: Time) -> Self {
        let (nodes, queues, groups, policies) =
            tokio::join!(read(client, machine), read(client, Some), read(client, Some), read(client, Some));
        Self { now, nodes, queues, groups, policies }
    }

    pub fn nodes(&self) -> Result<&[Machine], NotChecked> {
        self.nodes.as_deref().map_err(Clone::clone)
    }

    pub fn queues(&self) -> Result<&[Object<Queue>], NotChecked> {
        self.queues.as_deref().map_err(Clone::clone)
    }

    pub fn groups(&self) -> Result<&[Object<HostGroup>], NotChecked> {
        self.groups.as_deref().map_err(Clone::clone)
    }

    pub fn policies(&self) -> Result<&[Object<Policy>], NotChecked> {
        self.policies.as_deref().map_err(Clone::clone)
    }

    /// Of the groups whose specs can be read.
    pub fn group_pools(&self) -> Read<Pool<'_, host::HostGroup>> {
        let nodes = self.nodes()?;
        let pool = |group: &Object<HostGroup>| {
            let spec = group.spec::<HostGroupSpec>().ok()?.to_model(group.name().into()).ok()?.at(self.now);
            Some(Pool { members: nodes.iter().filter(|node| spec.contains(&node.host)).collect(), spec })
        };
        Ok(self.groups()?.iter().filter_map(pool).collect())
    }

    /// Of the queues whose specs can be read.
    pub fn queue_pools(&self) -> Read<Pool<'_, queue::Queue>> {
        let (nodes, groups) = (self.nodes()?, self.group_pools()?);
        let pool = |queue: &Object<Queue>| {
            let spec = queue.spec::<QueueSpec>().ok()?.to_model(queue.name().into()).at(self.now);
            let is_own = |group: &&Pool<host::HostGroup>| spec.host_groups.iter().any(|own| own.0 == group.spec.name);
            let own = Vec::from_iter(groups.iter().filter(is_own));
            let is_member = |node: &&Machine| {
                spec.host_groups.is_empty() || own.iter().any(|group| group.spec.contains(&node.host))
            };
            Some(Pool { members: nodes.iter().filter(is_member).collect(), spec })
        };
        Ok(self.queues()?.iter().filter_map(pool).collect())
    }
}

async fn read<K: Resource<DynamicType = ()>, T>(client: &Client, keep: impl Fn(Object<K>) -> Option<T>) -> Read<T> {
    let listed = list(&Api::all(client.clone()), ListParams::default(), keep).await;
    listed.with_context(|| format!("cannot list {}", K::plural(&()))).map_err(not_checked)
}

fn machine(node: Object<Node>) -> Option<Machine> {
    #[derive(Deserialize)]
    struct Status {
        #[serde(default)]
        capacity: Quantities,
    }
    let capacity = figures(stated(&node.status::<Status>().ok()?.capacity));
    Some(Machine { host: node::facts(&node).ok()?.host, capacity })
}
