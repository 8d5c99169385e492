//! The live detail of why a request waits, from the same checks that keep it waiting.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Scheduler,
    caps::Cap,
    fair_share::ShareTree,
    fit::{self, Applicant, Obstacle},
    hosts::HostEntry,
    kind::Kind,
    limits::Shortfall,
    load_monitor::Busy,
    plan::{Due, Reservation},
    view::View,
};
use crate::model::{
    queue::Queue,
    report::{Detail, Explanation, HostCause, HostFigure, Overrun, ReservationReport},
    resources::{Resource, Resources},
    task::RequestId,
    time::Hms,
    wait::{Misfit, Wait},
};

impl Scheduler {
    /// In the site's own words. With no request that waits, it goes by the last reason.
    pub fn explain_or(&self, request: Option<RequestId>, last: &Wait) -> Explanation {
        let explanation = request.and_then(|request| self.explain(request)).unwrap_or_else(|| last.into());
        Explanation { message: self.policy.word(explanation.reason, explanation.message), ..explanation }
    }

    /// `None` unless the request waits. Like every report, it describes the state after the last cycle.
    /// Its position and start cost more, and are asked for apart.
    pub fn explain(&self, request: RequestId) -> Option<Explanation> {
        let (kind, turn) = self.backlog.kind(request).zip(self.backlog.turn(request))?;
        let (kind, demand, view) = (&kind, &kind.demand, self.view_of(request, &kind));
        let refusal = self.choose_hosts_in(kind, view).err();
        let wait = if self.backlog.claims_of(request) > 0 { Wait::Preempting } else { refusal? };
        let Some(queue) = self.queue(&demand.queue) else { return Some((&wait).into()) };
        let is_reserved = wait == Wait::Reserved;
        let shortfalls = self.shortfalls(kind, &if is_reserved { view } else { view.without_holds() });
        let (user, tree) = (&demand.payer.user, ShareTree::default());
        let ranker = self.ranker(&queue.name, &tree);
        let reservations = self.plan.reservations.iter().enumerate();
        let relevant =
            reservations.filter(|(nth, held)| held.request == request || (is_reserved && *nth < view.reservations));
        let detail = Detail {
            limits: shortfalls.iter().map(|shortfall| self.overrun(shortfall)).collect(),
            causes: self.causes(queue, self.hardest_to_place(queue, kind, view.without_holds(), &wait), view),
            shares: self.shareholding(&queue.name, &tree).map(|holding| holding.reports(user)).unwrap_or_default(),
            score: ranker.goes_by_formula().then(|| ranker.rank(turn, user).own.score.0.0),
            tokens: demand
                .licences
                .iter()
                .flat_map(|(licence, _)| self.token_reports(&licence, &self.contest()))
                .collect(),
            reservations: relevant.map(|(_, held)| report(held, request)).collect(),
            remedy: wait.remedy(),
            ..Detail::default()
        };
        Some(Explanation { detail, ..(&wait).into() })
    }

    /// The pod that a wait is about.
    fn hardest_to_place<'a>(&'a self, queue: &'a Queue, kind: &'a Kind, view: View<'a>, wait: &Wait) -> Applicant<'a> {
        if let (Wait::NoHostFits { worker: true, .. } | Wait::NoRoomForWorker(_), Some(worker)) =
            (wait, kind.demand.worker())
        {
            return self.applicant_alone(queue, kind, worker, view);
        }
        let applicant = |shape| self.applicant(queue, kind, shape, view);
        let mut members = kind.demand.members().map(|(shape, _)| applicant(shape));
        members
            .find(|member| self.open_hosts(queue, member, 1).is_empty())
            .unwrap_or_else(|| applicant(&kind.demand.shape))
    }

    fn overrun(&self, Shortfall { cap, resource, used, asked, max }: &Shortfall) -> Overrun {
        let [used, asked, max] = [used, asked, max].map(|amount| resource.rounded(*amount));
        Overrun { limit: self.title(cap), resource: resource.clone(), used, asked, max }
    }

    fn title(&self, cap: &Cap) -> String {
        let percent = |name, of: fn(&Queue) -> Option<u8>| self.queue(name).and_then(of).unwrap_or(0);
        match cap {
            Cap::Queue(queue) => format!("maxCapacity of queue {queue}"),
            Cap::QueueMasters(queue) => {
                format!("AM cap of queue {queue} ({}%)", percent(queue, |queue| Some(queue.max_am_percent)))
            }
            Cap::UserMasters(queue, user) => {
                format!("AM cap of {user} in queue {queue} ({}%)", percent(queue, |queue| queue.max_user_am_percent))
            }
            Cap::ClusterMasters => format!("AM cap of the cluster ({}%)", self.settings.max_cluster_am_percent),
            Cap::Limit(name, scope) => {
                let parts = [("limit", name.as_str())].into_iter().chain(scope.parts());
                Vec::from_iter(parts.map(|(kind, name)| format!("{kind} {name}"))).join(", ")
            }
            Cap::Licences | Cap::ProjectLicences(_) => "tokens not in use outside".into(),
        }
    }

    fn causes(&self, queue: &Queue, applicant: Applicant, with_holds: View) -> Vec<HostCause> {
        let in_turn = self.applicant_alone(queue, applicant.kind, applicant.shape, with_holds);
        let mut by_cause: BTreeMap<_, Vec<HostFigure>> = BTreeMap::new();
        for host in self.pool(queue).members.iter().map(|(host, _)| &self.hosts[*host]) {
            let is_held = applicant.obstacle(host).is_none() && in_turn.obstacle(host).is_some();
            let (cause, figure) = self.cause(host, queue, &applicant, is_held);
            let candidate = fit::misfit(&host.spec, &applicant.shape.constraints, &applicant.shape.requests).is_none();
            by_cause.entry((cause, candidate)).or_default().push(HostFigure { name: host.spec.name.clone(), figure });
        }
        let mut causes: Vec<_> =
            by_cause.into_iter().map(|((cause, candidate), hosts)| HostCause { cause, candidate, hosts }).collect();
        causes.sort_by_key(|cause| Reverse(cause.hosts.len()));
        causes
    }

    fn cause(&self, host: &HostEntry, queue: &Queue, applicant: &Applicant, is_held: bool) -> (String, Option<String>) {
        let free = host.left_by(&host.pods.book.used);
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
            None if is_held => ("has room, which is reserved".into(), None),
            None if applicant.kind.demand.size() > 1 => (
                "has room".into(),
                Some(format!(
                    "for {} of its tasks",
                    shape.requests.times_within(&free).min(applicant.kind.demand.size())
                )),
            ),
            None | Some(Obstacle::PassedOver) => ("has room".into(), None),
            Some(Obstacle::Window) if host.open_until <= self.now => {
                ("is closed_wind: outside its window".into(), None)
            }
            Some(Obstacle::Window) => ("has a run window that closes before the job would end".into(), None),
            Some(Obstacle::Limit(shortfall)) => {
                let Overrun { limit, resource, used, max, .. } = self.overrun(&shortfall);
                (format!("is at a limit on {resource}"), Some(format!("{limit}: {used} of {max}")))
            }
            Some(Obstacle::Exclusive) => ("is closed_excl: it has an exclusive job".into(), None),
            Some(Obstacle::Shared) => ("has other jobs, and this one is exclusive".into(), None),
            Some(Obstacle::PodRule(rule)) => (format!("is ruled out for the pod by {rule}"), None),
            Some(Obstacle::Full(resource)) => {
                (format!("has too little {resource} free"), against_request(&resource, &free))
            }
            Some(Obstacle::PortTaken(port)) => (format!("has host port {port} taken"), None),
            Some(Obstacle::LoadTest(test)) => {
                let (name, value) = (test.name(), test.reading(host.monitor.load(), &host.spec.labels));
                let figure = value.map_or(format!("it reports no {name}"), |value| format!("{name} is {value}"));
                (format!("does not have {test}"), Some(figure))
            }
            Some(Obstacle::Busy(Busy::Unknown)) => {
                let (load, mut bounded) =
                    (host.monitor.load(), host.monitor.thresholds().indices().chain(queue.thresholds.indices()));
                let missing = bounded.find(|index| !load.is_empty() && !load.contains_key(index));
                let age = host.monitor.sampled().map(|at| format!("last sample {} ago", Hms(self.now.since(at))));
                let figure = missing.map(|index| format!("it reports no {index}")).or(age);
                ("is closed_lim: its load is unknown".into(), figure.or_else(|| Some("never sampled".into())))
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

fn report(Reservation { request, queue, hosts, due, .. }: &Reservation, asking: RequestId) -> ReservationReport {
    let mut hosts = hosts.to_vec();
    hosts.sort();
    hosts.dedup();
    let start = if let Due::At(start) = due { Some(start.timestamp()) } else { None };
    ReservationReport { own: *request == asking, queue: queue.clone(), start, hosts }
}
