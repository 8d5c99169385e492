//! Faults in queues, host groups and the Policy.

use kube::Resource;
use serde::Deserialize;

use super::{
    report::{Finding, Findings},
    survey::{Pool, Survey},
};
use crate::api::{
    host_group::HostGroupSpec,
    object::{Invalid, Object},
    policy::PolicySpec,
    queue::{QueueSpec, missing_group},
};

pub fn empty_groups(survey: &Survey) -> Findings {
    let queues = survey.queue_pools()?;
    let empty = survey.group_pools()?.iter().filter(|group| group.members.is_empty());
    let findings = empty.map(|Pool { spec: group, .. }| {
        let stranded = queues.iter().filter(|queue| {
            queue.members.is_empty() && queue.spec.host_groups.iter().any(|(name, _)| *name == group.name)
        });
        let stranded = String::from_iter(stranded.map(|queue| format!("; queue/{} has no host", queue.spec.name)));
        Finding::error(
            format!("hostgroup/{}", group.name),
            format!("no node is a member{stranded}"),
            "add nodes, or match its spec.hosts or spec.nodeSelector to `kubectl get nodes --show-labels`",
        )
        .warning_unless(!stranded.is_empty())
    });
    Ok(findings.collect())
}

pub fn problems(survey: &Survey) -> Findings {
    let pools = survey.queue_pools()?;
    let queues = survey.queues()?.iter().filter_map(|queue| {
        let finding = problem(queue, queue.spec::<QueueSpec>())?;
        let with_hosts = pools.iter().find(|pool| pool.spec.name.as_str() == queue.name() && !pool.members.is_empty());
        let mut groups = with_hosts.into_iter().flat_map(|pool| &pool.spec.host_groups);
        let lacks_only_a_group = groups.any(|(group, _)| finding.problem == missing_group(group));
        Some(finding.warning_unless(!lacks_only_a_group))
    });
    let groups = survey.groups()?.iter().filter_map(|group| {
        problem(group, group.spec().and_then(|spec: HostGroupSpec| spec.to_model(group.name().into())))
    });
    let policies = survey.policies()?.iter();
    let policies =
        policies.filter_map(|policy| problem(policy, policy.spec().and_then(|spec: PolicySpec| spec.to_model())));
    Ok(queues.chain(groups).chain(policies).collect())
}

/// What reading the spec shows, which takes no operator, or else what the operator has said.
fn problem<K: Resource<DynamicType = ()>, T>(object: &Object<K>, spec: Result<T, Invalid>) -> Option<Finding> {
    #[derive(Deserialize)]
    struct Status {
        problem: Option<String>,
    }
    let problem = spec.err().map(|invalid| invalid.to_string()).or_else(|| object.status::<Status>().ok()?.problem)?;
    let name = format!("{}/{}", K::kind(&()).to_lowercase(), object.name());
    Some(Finding::error(&name, problem, format!("correct its spec with `kubectl edit {name}`")))
}
