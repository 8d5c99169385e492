//! What can be known of hosts: from the operator or, for whoever may not ask it, from nodes and host groups.

use std::collections::HashMap;

use anyhow::ensure;
use k8s_openapi::api::core::v1::Node;

use super::session::Session;
use crate::{
    api::{
        host_group::{HostGroup, HostGroupSpec, HostGroupStatus},
        keys::HOSTNAME_LABEL,
        node,
        object::Object,
        query::HOSTS_PATH,
    },
    lsf::names::one_name,
    model::{host::HostState, load::LoadIndex, report::HostReport, selector::Labels, time::Time},
    scheduler::Scheduler,
};

pub struct Host {
    pub report: HostReport,
    pub labels: Labels,
    /// The index that closed it, its value then, and its threshold.
    pub closure: Option<(LoadIndex, String, String)>,
    /// Whether the report has its load and its bookings.
    pub is_live: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}: Bad host name or host group name")]
pub struct UnknownHost(String);

impl Session {
    /// The hosts that are named, or are in a group that is. With no names, all.
    pub async fn survey(&self, names: &[impl AsRef<str>]) -> anyhow::Result<Vec<Host>> {
        let live = async { Ok(self.ask::<Vec<HostReport>>(HOSTS_PATH).await) };
        let (nodes, groups, live) = tokio::try_join!(self.all::<Node>(), self.all::<HostGroup>(), live)?;
        let is_live = live.is_some();
        let mut labels: HashMap<_, _> =
            nodes.iter().map(|node| (node.name(), node.metadata.labels.clone().unwrap_or_default())).collect();
        let statuses = groups.iter().filter_map(|group| group.status::<HostGroupStatus>().ok());
        let closed: HashMap<_, _> =
            statuses.flat_map(|status| status.closed_hosts).map(|host| (host.name.clone(), host)).collect();
        let host = |mut report: HostReport| {
            let stored = closed.get(&report.name).filter(|_| !is_live);
            // Worked out here, it knows no load.
            if !is_live && !matches!(report.state, HostState::Unavail | HostState::ClosedAdm) {
                report.state = stored.map_or(HostState::Ok, |closed| closed.state);
            }
            let closure = report.breach.map(|breach| {
                (breach.index, breach.index.rounded(breach.value), breach.index.rounded(breach.threshold))
            });
            let closure = closure.or_else(|| {
                stored.and_then(|closed| Some((closed.index?, closed.value.clone()?, closed.threshold.clone()?)))
            });
            Host { labels: labels.remove(report.name.as_str()).unwrap_or_default(), report, closure, is_live }
        };
        let mut hosts = Vec::from_iter(live.unwrap_or_else(|| without_operator(&nodes, &groups)).into_iter().map(host));

        let is_called = |Host { report, .. }: &Host, name: &str| {
            one_name(name)
                .is_ok_and(|name| report.name.as_str() == name || report.groups.contains(&name.as_str().into()))
        };
        for name in names.iter().map(AsRef::as_ref) {
            ensure!(hosts.iter().any(|host| is_called(host, name)), UnknownHost(name.into()));
        }
        hosts.retain(|host| names.is_empty() || names.iter().any(|name| is_called(host, name.as_ref())));
        Ok(hosts)
    }

    /// By which node affinity knows those hosts.
    pub async fn host_labels(&self, names: &[&str]) -> anyhow::Result<Vec<String>> {
        let label =
            |Host { labels, report, .. }| labels.get(HOSTNAME_LABEL).cloned().unwrap_or(report.name.to_string());
        Ok(self.survey(names).await?.into_iter().map(label).collect())
    }
}

fn without_operator(nodes: &[Object<Node>], groups: &[Object<HostGroup>]) -> Vec<HostReport> {
    let (mut scheduler, now) = (Scheduler::default(), Time::from(jiff::Timestamp::now()));
    nodes.iter().filter_map(|node| node::facts(node).ok()).for_each(|facts| scheduler.set_host(facts.host, now));
    let models =
        groups.iter().filter_map(|group| group.spec::<HostGroupSpec>().ok()?.to_model(group.name().into()).ok());
    models.for_each(|group| scheduler.set_group(group));
    scheduler.cycle(now);
    scheduler.host_reports()
}
