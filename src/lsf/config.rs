//! An LSF cluster's configuration files, as Sluice's manifests.
//!
//! ```text
//! folder ─► lines ─► sections ─► records ─► queues, host_rules, users, resources, … ─► yaml
//!                                   └─► notes, for what those did not read or had to bend
//! ```

mod applications;
mod demands;
mod during;
mod folder;
mod host_groups;
mod host_rules;
mod host_set;
mod inventory;
mod job_rules;
mod limits;
mod lines;
mod names;
mod note;
mod ordering;
mod params;
mod queues;
mod reasons;
mod record;
mod resources;
mod sections;
#[cfg(test)]
mod tests;
mod thresholds;
mod times;
mod unmapped;
mod users;
mod values;
mod week;
mod yaml;

use std::path::Path;

use indexmap::IndexSet;
use k8s_openapi::api::core::v1::{Node, PodTemplate};
use serde_json::json;

use self::{
    applications::{Applications, NAMESPACE},
    during::unless_empty,
    folder::Folder,
    host_groups::HostGroups,
    inventory::Inventory,
    limits::Limits,
    note::Place,
    params::Params,
    queues::Queues,
    resources::Known,
    users::Users,
    yaml::{Manifests, Metadata},
};
pub use self::{folder::is_in, note::Note};
use crate::api::{
    host_group::HostGroup,
    policy::{POLICY_NAME, Policy, PolicySpec},
    queue::Queue,
};

#[derive(Debug, PartialEq)]
pub struct Imported {
    /// YAML for a real cluster. It has no Node.
    pub manifests: String,
    /// YAML for the simulator: a Node for each host that may run jobs, with its CPUs if the files give them.
    pub nodes: String,
    /// By file and line.
    pub notes: Vec<Note>,
}

impl Imported {
    pub fn with_nodes(&self) -> String {
        let parts = [&self.manifests, &self.nodes].into_iter().map(|text| text.trim_end());
        Vec::from_iter(parts.filter(|text| !text.is_empty())).join("\n---\n") + "\n"
    }
}

/// What queues and limits refer to, and add to.
struct Mapping<'a> {
    params: Params<'a>,
    users: Users,
    hosts: HostGroups,
    limits: Limits,
    default_application: Option<String>,
}

pub fn import(directory: &Path) -> anyhow::Result<Imported> {
    let (folder, mut notes) = (Folder::read(directory)?, Vec::new());
    let params = Params::new(&folder, &mut notes)?;
    let applications = Applications::new(folder.applications.records("Application"), &params);
    let mut mapping = Mapping {
        users: Users::new(folder.users.records("UserGroup"))?,
        hosts: HostGroups::new(Inventory::new(folder.cluster.records("Host")), folder.hosts.records("HostGroup")),
        limits: Limits::default(),
        default_application: applications.default(&params),
        params,
    };
    mapping.params.limit(&mut mapping.limits);
    host_rules::apply(folder.hosts.records("Host"), &mut mapping.hosts, &mut mapping.limits);
    let queues = Queues::new(folder.queues.records("Queue"), &mut mapping, &mut notes);
    mapping.users.limit(folder.users.records("User"), &mut mapping.limits);
    let licences = resources::licences(folder.cluster.records("ResourceMap"));
    let known = Known { queues: &queues.namer, applications: &applications.namer, licences: &licences };
    folder.resources.records("Limit").iter().for_each(|record| resources::limit(record, &known, &mut mapping));

    let Mapping { params, users, mut hosts, limits, .. } = mapping;
    hosts.inventory.refusal.take().map_or(Ok(()), Err)?;
    let policy = PolicySpec {
        user_groups: unless_empty(users.groups),
        limits: unless_empty(limits.by_name()),
        licences: unless_empty(licences),
        site: unless_empty(params.site),
        reason_texts: unless_empty(reasons::texts(folder.reasons.records("CustomPendingReason"))),
        accounts: None,
    };
    let Manifests { text, large } = manifests(policy, &hosts, &queues, &applications)?;
    let advice =
        |title| Place::top_of(directory).note(format!("{title}: it is large: use kubectl apply --server-side"));
    let mut notes = IndexSet::<_>::from_iter(notes.into_iter().chain(folder.notes()).chain(large.iter().map(advice)));
    notes.sort_by(|one, other| one.place.cmp(&other.place));
    Ok(Imported { manifests: text, nodes: nodes(&hosts.inventory)?, notes: notes.into_iter().collect() })
}

/// Each object comes after those that it names.
fn manifests(
    policy: PolicySpec,
    hosts: &HostGroups,
    queues: &Queues,
    applications: &Applications,
) -> anyhow::Result<Manifests> {
    let mut manifests = Manifests::default();
    for (name, spec) in &hosts.specs {
        manifests.add::<HostGroup>(Metadata::new(name, None), "spec", spec)?;
    }
    for (name, (template, description)) in &applications.templates {
        let metadata = Metadata { namespace: Some(NAMESPACE), ..Metadata::new(name, description.as_deref()) };
        manifests.add::<PodTemplate>(metadata, "template", template)?;
    }
    if let Some(policy) = unless_empty(policy) {
        manifests.add::<Policy>(Metadata::new(POLICY_NAME, None), "spec", policy)?;
    }
    for (name, (spec, description)) in &queues.specs {
        manifests.add::<Queue>(Metadata::new(name, description.as_deref()), "spec", spec)?;
    }
    Ok(manifests)
}

fn nodes(inventory: &Inventory) -> anyhow::Result<String> {
    let mut nodes = Manifests::default();
    for (name, host) in inventory.hosts.iter().filter(|(_, host)| !host.is_client) {
        let slots = inventory.slots.get(name).copied().unwrap_or(inventory.default_slots);
        if slots == Some(0) {
            continue;
        }
        let status = slots.map(|slots| json!({"allocatable": {"cpu": slots.to_string()}}));
        nodes.add::<Node>(Metadata { name, labels: Some(&host.labels), ..Metadata::default() }, "status", status)?;
    }
    Ok(nodes.text)
}
