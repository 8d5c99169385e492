//! Thresholds that shut a host group or a queue out of all its hosts.

use std::{collections::HashMap, rc::Rc};

use super::{
    report::{Finding, Findings, NotChecked},
    survey::{Machine, Survey},
};
use crate::model::{
    load::{Load, LoadIndex, Thresholds},
    report::HostReport,
    resources::Resource,
};

/// A host group or a queue that has thresholds.
struct Subject<'a> {
    object: String,
    thresholds: &'a Thresholds,
    members: &'a [Rc<Machine>],
}

impl Subject<'_> {
    /// An example, if it asks for more free space than any of its hosts has in all.
    fn excess(&self) -> Option<String> {
        let excess = |node: &Rc<Machine>| {
            self.thresholds.breaches(&when_empty(node)).next().map(|breach| format!("{} has {breach}", node.host.name))
        };
        self.members.iter().map(excess).collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}

pub fn against_size(survey: &Survey) -> Findings {
    let finding = |subject: &Subject| {
        let problem = format!("none of its hosts is large enough for its loadSched: {}", subject.excess()?);
        Some(Finding::error(&subject.object, problem, relax(&subject.object)))
    };
    Ok(subjects(survey)?.iter().filter_map(finding).collect())
}

/// Of the others, those that no host meets now. If no batch work runs there, waiting for it to end cannot help.
pub fn against_load(survey: &Survey, hosts: &[HostReport]) -> Findings {
    let hosts: HashMap<_, _> = hosts.iter().map(|host| (&host.name, host)).collect();
    let finding = |Subject { object, thresholds, members }: Subject| {
        let members = Vec::from_iter(members.iter().filter_map(|node| hosts.get(&node.host.name)));
        let shortfalls = members.iter().map(|host| shortfall(thresholds, host));
        let example = shortfalls.collect::<Option<Vec<_>>>()?.into_iter().next()?;
        let is_idle = members.iter().all(|host| host.tasks == 0);
        let problem = format!(
            "none of its hosts meets its loadSched{}: {example}",
            if is_idle { ", though they run no batch work" } else { "" }
        );
        let fix = format!("see their load in `sluice hosts`; ease it, or {}", relax(&object));
        Some(Finding::error(&object, problem, fix).warning_unless(is_idle))
    };
    Ok(subjects(survey)?.into_iter().filter(|subject| subject.excess().is_none()).filter_map(finding).collect())
}

fn subjects(survey: &Survey) -> Result<Vec<Subject<'_>>, NotChecked> {
    let groups = survey.group_pools()?.iter().map(|group| Subject {
        object: format!("hostgroup/{}", group.spec.name),
        thresholds: &group.spec.thresholds,
        members: &group.members,
    });
    let queues = survey.queue_pools()?.iter().map(|queue| Subject {
        object: format!("queue/{}", queue.spec.name),
        thresholds: &queue.spec.thresholds,
        members: &queue.members,
    });
    Ok(groups.chain(queues).filter(|subject| !subject.thresholds.is_empty()).collect())
}

fn when_empty(node: &Machine) -> Load {
    let sizes = [(LoadIndex::Mem, Resource::Memory), (LoadIndex::Tmp, "ephemeral-storage".into())];
    sizes.into_iter().filter_map(|(index, resource)| Some((index, *node.capacity.get(&resource)?))).collect()
}

fn shortfall(thresholds: &Thresholds, host: &HostReport) -> Option<String> {
    let unknown = thresholds.indices().find(|index| !host.load.contains_key(index));
    let breach = thresholds.breaches(&host.load).next().map(|breach| format!("{} has {breach}", host.name));
    breach.or_else(|| unknown.map(|index| format!("{} reports no {index}", host.name)))
}

fn relax(object: &str) -> String {
    format!("relax the threshold with `kubectl edit {object}`")
}
