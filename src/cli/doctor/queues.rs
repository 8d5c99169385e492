//! Queues that start nothing: a default one that is missing, and any that is switched off or has no host for its work.

use std::rc::Rc;

use serde::Deserialize;

use super::{
    report::{Finding, Findings},
    survey::{Machine, Pool, Survey},
};
use crate::{
    api::{
        object::Object,
        queue::{Queue, QueueSpec},
    },
    model::{
        host::{Effect, Taint},
        queue,
    },
};

pub fn any_default(queues: &[Object<Queue>]) -> Vec<Finding> {
    let fix = match queues.first() {
        Some(_) => r#"kubectl patch queue NAME --type merge --patch '{"spec": {"default": true}}'"#,
        None => "create a Queue with spec.default set to true",
    };
    let finding = Finding::error("queues", "none is the default, so a job that names no queue waits", fix);
    Vec::from_iter(default_of(queues).is_none().then_some(finding))
}

pub fn check(survey: &Survey) -> Findings {
    let default = default_of(survey.queues()?);
    let findings = survey.queue_pools()?.iter().flat_map(|Pool { spec, members }| {
        let object = format!("queue/{}", spec.name);
        let switch = switched_off(&object, spec, default == Some(spec.name.as_str()));
        switch.into_iter().chain(shut_out(&object, members).filter(|_| spec.active))
    });
    Ok(findings.collect())
}

/// Of several that claim it, the one that the operator has named, or else the newest.
fn default_of(queues: &[Object<Queue>]) -> Option<&str> {
    #[derive(Deserialize)]
    struct Status {
        default: bool,
    }
    let claims = queues.iter().filter(|queue| queue.spec().is_ok_and(|spec: QueueSpec| spec.default == Some(true)));
    let rank = |queue: &&Object<Queue>| (queue.status().is_ok_and(|status: Status| status.default), queue.created());
    claims.max_by_key(rank).map(|queue| queue.name())
}

fn switched_off(object: &str, queue: &queue::Queue, is_default: bool) -> Option<Finding> {
    let fix = |field| format!(r#"kubectl patch {object} --type merge --patch '{{"spec": {{"{field}": true}}}}'"#);
    match (queue.active, queue.open, is_default) {
        (false, _, true) => Some(Finding::error(
            object,
            "it is the default and inactive, so a job that names no queue waits",
            fix("active"),
        )),
        (false, _, false) => Some(Finding::warning(object, "it is inactive, so its jobs wait", fix("active"))),
        (true, false, true) => {
            let problem = "it is the default and closed, so a job that names no queue is rejected";
            Some(Finding::warning(object, problem, fix("open")))
        }
        _ => None,
    }
}

fn shut_out(object: &str, members: &[Rc<Machine>]) -> Option<Finding> {
    let member = &members.first()?.host.name;
    let open = members.iter().map(|node| &node.host).filter(|host| host.takes_batch_work());
    let repels = |taint: &&Taint| taint.effect != Effect::PreferNoSchedule;
    let taints: Option<Vec<_>> = open.map(|host| Some((&host.name, &host.taints.iter().find(repels)?.key))).collect();
    Some(match taints?.first() {
        None => Finding::error(
            object,
            "none of its hosts is ready, uncordoned and open",
            format!("see `kubectl get node {member}`; `kubectl uncordon NODE` and `sluice open NODE` open one"),
        ),
        Some((host, key)) => Finding::warning(
            object,
            format!("each of its open hosts has a taint that jobs must tolerate: {host} has {key}"),
            format!("give its jobs a toleration, or remove the taint with `kubectl taint node {host} {key}-`"),
        ),
    })
}
