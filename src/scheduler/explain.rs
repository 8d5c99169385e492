//! The live detail of why a request waits, from the same checks that keep it waiting.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Scheduler,
    backlog::Kind,
    fit::{self, Applicant, Obstacle, View},
    hosts::HostEntry,
    limits::{Limit, Shortfall},
    load_monitor::Busy,
};
use crate::model::{
    queue::Queue,
    report::{Explanation, HostCause, HostFigure, Overrun},
    resources::{Resource, Resources},
    task::RequestId,
    time::Hms,
    wait::{Misfit, Wait},
};

impl Scheduler {
    /// `None` unless the request waits. Like every report, it describes the state after the last cycle.
    pub fn explain(&self, request: RequestId) -> Option<Explanation> {
        let kind = self.backlog.kind(request)?;
        let wait = self.choose_hosts(kind).err()?.wait;
        let Some(queue) = self.queue(&kind.demand.queue) else { return Some((&wait).into()) };
        let shortfalls = self.shortfalls(queue, &kind.demand);
        Some(Explanation {
            limits: shortfalls.iter().map(|shortfall| self.overrun(queue, shortfall)).collect(),
            causes: self.causes(queue, &self.hardest_to_place(queue, kind, &wait)),
            ..(&wait).into()
        })
    }

    /// The pod that a wait is about.
    fn hardest_to_place<'a>(&'a self, queue: &'a Queue, kind: &'a Kind, wait: &Wait) -> Applicant<'a> {
        if let (Wait::NoHostFits { worker: true, .. } | Wait::NoRoomForWorker(_), Some(worker)) =
            (wait, kind.demand.worker())
        {
            return self.future_worker(queue, kind, worker);
        }
        let applicant = |shape| self.applicant(queue, kind, shape, View::Now);
        let mut members = kind.demand.members().map(|(shape, _)| applicant(shape));
        members.find(|member| self.open_hosts(queue, member).is_err()).unwrap_or_else(|| applicant(&kind.demand.shape))
    }

    fn overrun(&self, queue: &Queue, shortfall: &Shortfall) -> Overrun {
        let Shortfall { limit, resource, used, asked, max } = shortfall;
        Overrun {
            limit: match limit {
                Limit::QueueCapacity => format!("maxCapacity of queue {}", queue.name),
                Limit::QueueMasters => format!("AM cap of queue {} ({}%)", queue.name, queue.max_am_percent),
                Limit::ClusterMasters => format!("AM cap of the cluster ({}%)", self.settings.max_cluster_am_percent),
            },
            resource: resource.clone(),
            used: resource.rounded(*used),
            asked: resource.rounded(*asked),
            max: resource.rounded(*max),
        }
    }

    fn causes(&self, queue: &Queue, applicant: &Applicant) -> Vec<HostCause> {
        let mut by_cause: BTreeMap<String, Vec<HostFigure>> = BTreeMap::new();
        for host in self.pool(queue).members.iter().map(|(host, _)| &self.hosts[*host]) {
            let (cause, figure) = self.cause(host, queue, applicant);
            by_cause.entry(cause).or_default().push(HostFigure { name: host.spec.name.clone(), figure });
        }
        let mut causes: Vec<_> = by_cause.into_iter().map(|(cause, hosts)| HostCause { cause, hosts }).collect();
        causes.sort_by_key(|cause| Reverse(cause.hosts.len()));
        causes
    }

    fn cause(&self, host: &HostEntry, queue: &Queue, applicant: &Applicant) -> (String, Option<String>) {
        let shape = applicant.shape;
        let against_request = |resource: &Resource, available: &Resources| {
            let (has, needs) = (available.get(resource), shape.requests.get(resource));
            Some(format!("{} of the {} needed", resource.rounded(has), resource.rounded(needs)))
        };
        if let Some(misfit) = fit::misfit(&host.spec, &shape.constraints, &shape.requests) {
            let figure = match &misfit {
                Misfit::TooSmall(resource) => against_request(resource, &host.spec.allocatable),
                _ => None,
            };
            return (misfit.to_string(), figure);
        }
        match applicant.obstacle(host) {
            None if applicant.kind.demand.size() > 1 => (
                "has room".into(),
                Some(format!(
                    "for {} of its tasks",
                    shape.requests.times_within(&host.free).min(applicant.kind.demand.size())
                )),
            ),
            None => ("has room".into(), None),
            Some(Obstacle::Exclusive) => ("is closed_excl: it has an exclusive job".into(), None),
            Some(Obstacle::Shared) => ("has other jobs, and this one is exclusive".into(), None),
            Some(Obstacle::PodRule(rule)) => (format!("is ruled out for the pod by {rule}"), None),
            Some(Obstacle::Full(resource)) => {
                (format!("has too little {resource} free"), against_request(&resource, &host.free))
            }
            Some(Obstacle::PortTaken(port)) => (format!("has host port {port} taken"), None),
            Some(Obstacle::Busy(Busy::Unknown)) => {
                let age = host.monitor.sampled().map(|at| format!("last sample {} ago", Hms(self.now.since(at))));
                ("is closed_lim: its load is unknown".into(), age.or_else(|| Some("never sampled".into())))
            }
            Some(Obstacle::Busy(Busy::Projected(breach))) => (
                format!("would be past its {} threshold with the jobs just placed", breach.index),
                Some(breach.to_string()),
            ),
            Some(Obstacle::Busy(Busy::Measured(breach))) if host.monitor.breach().is_none() => {
                (format!("is past the {} threshold of queue {}", breach.index, queue.name), Some(breach.to_string()))
            }
            Some(Obstacle::Busy(Busy::Measured(breach))) => {
                let now = host.monitor.load().get(&breach.index).map_or(breach.value, |value| *value);
                (
                    format!("is closed_busy on {}", breach.index),
                    Some(format!("closed at {breach}, now {}", breach.index.rounded(now))),
                )
            }
        }
    }
}
