//! A run's own request: for a worker, for another try, or for the missing part of a gang.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Job,
    run::{Run, Slot},
};
use crate::{
    api::pod::Ending,
    model::{
        constraints::Constraints,
        elements::ElementSet,
        names::HostName,
        reason::Reason,
        task::{Demand, Part, Request, RequestId, Shape, Span},
    },
    operator::controller::{Controller, Subject},
};

/// Slots that are placed in one go.
struct Group {
    members: Vec<usize>,
    span: Span,
    hosts: Hosts,
}

/// Where part of a gang may go, if the whole is to lie as its job asked.
enum Hosts {
    Any,
    Only(HostName),
    Except(BTreeSet<HostName>),
}

impl Controller {
    pub(super) fn submit(&mut self, job: &Job, run: &mut Run, hostless: &[usize]) {
        let Group { members, span, hosts } = run.next_group(job.layout.span, hostless);
        let demands: Vec<_> = members.iter().filter_map(|at| run.slots[*at].demand.as_ref()).collect();
        let Some(first) = demands.first() else { return };
        let demand = Demand { span, ..Demand::clone(first) }
            .for_pods(demands.iter().map(|demand| run.narrow(&demand.shape, &hosts)));
        let tasks: Vec<_> = members.iter().map(|at| run.task(run.slots[*at].part)).collect();

        // Unless they must exist first, a gang has pods only because it was placed, perhaps by an earlier leader.
        let exists_first = job.sized(Part::Rank(0)).is_some_and(|sized| sized.is_ok_and(|sized| sized.exists_first));
        let was_placed = run.slots.iter().any(|slot| slot.host.is_some()) || (run.is_committed() && !exists_first);
        let (id, urgent) = (RequestId::Task(tasks[0]), job.layout.is_gang() && was_placed);
        if let Some(earlier) = run.request.replace(id).filter(|earlier| *earlier != id) {
            self.scheduler.withdraw(earlier);
        }
        let (priority, arrival) = (job.priority(), job.arrival());
        let assured = if run.is_committed() { 1 } else { self.assured_runs(job, &demand) };
        let request = Request { demand, tasks, then: ElementSet::default(), priority, arrival, urgent, assured };
        self.scheduler.submit(id, request);
    }

    /// A gang that cannot be made whole gives back all its room.
    pub(super) fn limit_mending(&mut self, job: &mut Job, run: &mut Run) {
        if !(run.slots.iter().any(Slot::needs_host) && run.slots.iter().any(|slot| slot.host.is_some())) {
            run.broken_since = None;
            return;
        }
        let end = *run.broken_since.get_or_insert(self.now) + self.settings.start_timeout;
        if self.now < end {
            self.timers.set(Subject::Run(run.id), end);
        } else if self.would_run_twice(job, run) {
            let cause = "one of its tasks found no host while others ran; resume the job to run them all again";
            self.hold(job, run, Ending::new(Reason::CannotStart, cause));
        } else {
            self.give_up(job, run);
        }
    }
}

impl Run {
    fn next_group(&self, span: Span, hostless: &[usize]) -> Group {
        let per_host = match span {
            Span::OneHost if hostless.len() < self.slots.len() => self.slots.len(),
            Span::PerHost(count) if hostless.len() < self.slots.len() => count as usize,
            _ => return Group { members: hostless.to_vec(), span, hosts: Hosts::Any },
        };
        let nth = hostless.first().map_or(0, |first| first / per_host);
        let hosts = match self.slots.iter().skip(nth * per_host).take(per_host).find_map(|slot| slot.host.clone()) {
            Some(host) => Hosts::Only(host),
            None => Hosts::Except(self.slots.iter().filter_map(|slot| slot.host.clone()).collect()),
        };
        let members = hostless.iter().copied().filter(|at| at / per_host == nth).collect();
        Group { members, span: Span::OneHost, hosts }
    }

    /// Also keeps the shape off the hosts where the run has failed to start.
    fn narrow(&self, shape: &Arc<Shape>, hosts: &Hosts) -> Arc<Shape> {
        let mut constraints = match hosts {
            Hosts::Any if self.false_starts.is_empty() => return shape.clone(),
            Hosts::Any => Constraints::clone(&shape.constraints),
            Hosts::Only(host) => shape.constraints.only_on([host.clone()].into()),
            Hosts::Except(hosts) => shape.constraints.not_on(hosts.clone()),
        };
        for (host, ending) in &self.false_starts {
            constraints = constraints.avoiding(host.clone(), ending.message.as_deref().unwrap_or_default().into());
        }
        Arc::new(Shape { constraints: Arc::new(constraints), ..Shape::clone(shape) })
    }
}
