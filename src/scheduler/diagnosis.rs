//! The reason for which a demand has no hosts.

use super::{
    Scheduler,
    fit::{self, Applicant},
    kind::Kind,
    refusal::Obstacles,
    view::{View, When},
};
use crate::model::{queue::Queue, task::Shape, wait::Wait};

impl Scheduler {
    /// The checks that no ending and no passing of time would change.
    pub(super) fn check_eligible(&self, kind: &Kind) -> Result<&Queue, Wait> {
        let demand = &kind.demand;
        let queue = self.queue(&demand.queue).ok_or_else(|| Wait::QueueNotFound(demand.queue.clone()))?;
        if !queue.active {
            return Err(Wait::QueueInactive(queue.name.clone()));
        }
        self.queues.check_lineage(queue)?;
        if !kind.is_anyones {
            self.check_access(queue, &demand.payer.user)?;
        }
        self.check_licences(demand)?;
        let shapes = || demand.members().map(|(shape, _)| &**shape);
        shapes().try_for_each(|shape| self.check_could_ever_fit(queue, shape, false))?;
        demand.worker().map_or(Ok(()), |worker| self.check_could_ever_fit(queue, worker, true))?;
        if shapes().any(|shape| self.has_none_to_join(shape, shapes())) { Err(Wait::NoPodToJoin) } else { Ok(queue) }
    }

    /// For an eligible demand that cannot start in the view.
    pub(super) fn why_unseated(&self, queue: &Queue, kind: &Kind, view: View) -> Wait {
        let (is_gang, view) = (kind.demand.size() > 1, view.without_holds());
        let wait = self.window_or_cap(queue, kind).or_else(|| {
            if is_gang { self.why_no_gang_hosts(queue, kind, view) } else { self.why_no_host(queue, kind, view) }
        });
        match wait {
            None => Wait::Reserved,
            Some(_) if is_gang && !self.gang_could_ever_fit(queue, kind) => {
                Wait::GangTooLarge { size: kind.demand.size(), span: kind.demand.span }
            }
            Some(wait) => wait,
        }
    }

    /// What would keep it waiting even if the hosts were empty.
    pub(super) fn bar(&self, kind: &Kind) -> Option<Wait> {
        self.check_eligible(kind).map_or_else(Some, |queue| self.window_or_cap(queue, kind))
    }

    pub(super) fn window_or_cap(&self, queue: &Queue, kind: &Kind) -> Option<Wait> {
        let shortfalls = || self.shortfalls(kind, &self.view(&kind.demand, When::Now).without_holds());
        self.check_windows(queue, &kind.demand).err().or_else(|| Some(shortfalls().into_iter().next()?.wait()))
    }

    fn check_could_ever_fit(&self, queue: &Queue, shape: &Shape, worker: bool) -> Result<(), Wait> {
        let Shape { requests, constraints, .. } = shape;
        if self.with_suitable(queue, constraints, |suitable, _| {
            suitable.sizes.iter().any(|size| requests.beyond(size).is_none())
        }) {
            return Ok(());
        }
        let candidates = self.candidates(queue, constraints);
        let samples = candidates.samples.iter().map(|host| &self.hosts[*host].spec);
        let nearest_miss = samples.filter_map(|host| fit::misfit(host, constraints, requests)).max();
        let missing_group = queue.host_groups.iter().find(|(group, _)| !self.groups.contains_key(group));
        Err(match (nearest_miss, missing_group) {
            (Some(misfit), _) => Wait::NoHostFits { misfit, worker },
            (None, Some((group, _))) => Wait::NoSuchGroup { queue: queue.name.clone(), group: group.clone() },
            (None, None) => Wait::NoHosts(queue.name.clone()),
        })
    }

    fn why_no_host(&self, queue: &Queue, kind: &Kind, view: View) -> Option<Wait> {
        self.why_no_open_host(queue, &self.applicant(queue, kind, &kind.demand.shape, view)).or_else(|| {
            let worker = kind.demand.worker().filter(|_| self.seat(queue, kind, view).is_none())?;
            Some(match self.why_no_open_host(queue, &self.applicant_alone(queue, kind, worker, view)) {
                None | Some(Wait::HostsFull(_)) => Wait::NoRoomForWorker(worker.requests.clone()),
                Some(wait) => wait,
            })
        })
    }

    fn why_no_open_host(&self, queue: &Queue, applicant: &Applicant) -> Option<Wait> {
        let (Shape { requests, constraints, .. }, mut obstacles) = (applicant.shape, Obstacles::default());
        let has_room =
            self.with_hosts(queue, (applicant.kind, applicant.shape), &applicant.view, |hosts| hosts.next().is_some());
        if has_room && !self.open_hosts(queue, applicant, 1).is_empty() {
            return None;
        }
        if !has_room && !applicant.kind.demand.exclusive && applicant.view.when == When::Now {
            return Some(Wait::HostsFull(requests.clone()));
        }
        for host in self.candidates(queue, constraints).all.iter().map(|candidate| &self.hosts[candidate.host]) {
            if requests.beyond(&host.spec.allocatable).is_none() {
                obstacles.count(&applicant.obstacle(host)?);
            }
        }
        Some(match obstacles.are_mostly_load() {
            true => obstacles.wait_for_load(),
            false => obstacles.particular_wait().unwrap_or_else(|| Wait::HostsFull(requests.clone())),
        })
    }
}
