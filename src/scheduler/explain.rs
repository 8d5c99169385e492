//! The live detail of why a task waits, from the same checks that keep it waiting.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Scheduler,
    fit::{self, Obstacle},
    hosts::HostEntry,
    limits::{Limit, Shortfall},
    load_monitor::Busy,
};
use crate::model::{
    queue::Queue,
    report::{Explanation, HostCause, HostFigure, Overrun},
    resources::{Resource, Resources},
    task::{Role, Shape, TaskId},
    time::Hms,
    wait::{Misfit, Wait},
};

impl Scheduler {
    /// `None` unless the task waits. Like every report, it describes the state after the last cycle.
    pub fn explain(&self, task: TaskId) -> Option<Explanation> {
        let demand = self.backlog.demand(task)?;
        let wait = self.choose_host(demand).err()?.wait;
        let Some(queue) = self.queue(&demand.queue) else { return Some((&wait).into()) };
        let shape = match (&wait, &demand.role) {
            (
                Wait::NoHostFits { worker: true, .. } | Wait::NoRoomForWorker(_),
                Role::Master { worker: Some(worker) },
            ) => worker,
            _ => &demand.shape,
        };
        Some(Explanation {
            limits: self.shortfalls(queue, demand).iter().map(|shortfall| self.overrun(queue, shortfall)).collect(),
            causes: self.causes(queue, shape),
            ..(&wait).into()
        })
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

    fn causes(&self, queue: &Queue, shape: &Shape) -> Vec<HostCause> {
        let mut by_cause: BTreeMap<String, Vec<HostFigure>> = BTreeMap::new();
        for host in self.pool(queue).members.iter().map(|(host, _)| &self.hosts[*host]) {
            let (cause, figure) = self.cause(host, queue, shape);
            by_cause.entry(cause).or_default().push(HostFigure { name: host.spec.name.clone(), figure });
        }
        let mut causes: Vec<_> = by_cause.into_iter().map(|(cause, hosts)| HostCause { cause, hosts }).collect();
        causes.sort_by_key(|cause| Reverse(cause.hosts.len()));
        causes
    }

    fn cause(&self, host: &HostEntry, queue: &Queue, shape: &Shape) -> (String, Option<String>) {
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
        match fit::obstacle(host, shape, &queue.thresholds) {
            None => ("has room".into(), None),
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
