//! Choosing hosts for a demand, or the reason that there are none.

use std::cmp::Reverse;

use super::{
    Scheduler,
    backlog::Kind,
    fit::{self, Applicant},
    hosts::{HostEntry, HostIndex},
    refusal::{Change, Obstacles, Refusal},
    topology::Candidate,
    view::{View, When},
};
use crate::model::{
    names::HostName,
    queue::Queue,
    task::{Demand, Shape},
    wait::Wait,
};

impl Scheduler {
    /// Whether nothing has ruled a host out since it was booked for a pod of the demand.
    pub fn still_suits(&self, host: &HostName, demand: &Demand) -> bool {
        let suits = |host: &HostEntry| {
            demand.members().any(|(shape, _)| fit::misfit(&host.spec, &shape.constraints, &shape.requests).is_none())
                && host.monitor.breach().is_none()
        };
        self.queue(&demand.queue).is_some_and(|queue| queue.active) && self.hosts.get(host).is_some_and(suits)
    }

    pub(super) fn choose_hosts(&self, kind: &Kind) -> Result<Vec<HostIndex>, Refusal> {
        self.choose_hosts_in(kind, self.view(&kind.demand, When::Now))
    }

    /// A host for each pod, in the demand's order. Of several reasons to refuse, the one that lasts longest is given.
    pub(super) fn choose_hosts_in(&self, kind: &Kind, view: View) -> Result<Vec<HostIndex>, Refusal> {
        let (demand, lasting) = (&kind.demand, |wait| Refusal::new(wait, Change::Topology));
        let queue = self.check_queue(demand).map_err(lasting)?;
        let shapes = || demand.members().map(|(shape, _)| &**shape);
        shapes().try_for_each(|shape| self.check_could_ever_fit(queue, shape, false)).map_err(lasting)?;
        demand.worker().map_or(Ok(()), |worker| self.check_could_ever_fit(queue, worker, true)).map_err(lasting)?;
        if shapes().any(|shape| self.has_none_to_join(shape, shapes())) {
            return Err(Refusal { by_pods: true, ..lasting(Wait::NoPodToJoin) });
        }
        let hosts = self
            .check_windows(queue, demand)
            .map_err(lasting)
            .and_then(|()| self.seat(queue, kind, view.without_holds()));
        match hosts {
            Ok(_) if self.plan.holds_room() => self.seat(queue, kind, view).map_err(|refusal| Refusal {
                wait: Wait::Reserved,
                until: refusal.until.min(Change::Room),
                ..refusal
            }),
            Err(refusal) if demand.size() > 1 => {
                Err(self.check_gang_could_ever_fit(queue, kind).map_or_else(lasting, |()| refusal))
            }
            hosts => hosts,
        }
    }

    /// Hosts for the demand within its caps, as the view has them.
    pub(super) fn seat(&self, queue: &Queue, kind: &Kind, view: View) -> Result<Vec<HostIndex>, Refusal> {
        match self.shortfalls(kind, &view).into_iter().next() {
            Some(shortfall) => Err(Refusal::new(shortfall.wait(), Change::Room)),
            None if kind.demand.size() == 1 => self.choose_host(queue, kind, view).map(|host| vec![host]),
            None => self.choose_gang_hosts(queue, kind, view),
        }
    }

    fn check_queue(&self, demand: &Demand) -> Result<&Queue, Wait> {
        let queue = self.queue(&demand.queue).ok_or_else(|| Wait::QueueNotFound(demand.queue.clone()))?;
        if !queue.active {
            return Err(Wait::QueueInactive(queue.name.clone()));
        }
        self.queues.check_lineage(&queue.name)?;
        self.check_access(queue, &demand.payer.user)?;
        self.check_licences(demand).map(|()| queue)
    }

    fn choose_host(&self, queue: &Queue, kind: &Kind, view: View) -> Result<HostIndex, Refusal> {
        let demand = &kind.demand;
        let applicant = self.applicant(queue, kind, &demand.shape, view);
        let mut open = self.open_hosts(queue, &applicant)?;
        if let Some(worker) = demand.worker() {
            self.leave_room_for_worker(queue, &applicant, worker, &mut open)?;
        }
        let merit = |candidate: &&Candidate| {
            Reverse((self.standing(candidate), self.comfort(queue, demand, &self.hosts[candidate.host], &view)))
        };
        let full = || Refusal::new(Wait::HostsFull(demand.shape.requests.clone()), Change::Room);
        open.iter().min_by_key(merit).map(|candidate| candidate.host).ok_or_else(full)
    }

    /// What settles the choice among hosts of equal standing. Larger is better.
    pub(super) fn comfort(&self, queue: &Queue, demand: &Demand, host: &HostEntry, view: &View) -> impl Ord + use<> {
        let (fullest, emptiest) = (host.fill(), u32::MAX - host.fill());
        let cached =
            || demand.images.iter().filter(|image| queue.prefers_cached_images && host.images.contains(*image)).count();
        match view.when {
            // It has the least to wait for there.
            When::Drained | When::Empty => (0, 0, emptiest),
            // That holds the least of the room that is free now.
            When::At(_) => (0, 0, fullest),
            // Masters are packed, so that they leave whole hosts to workers.
            When::Now if demand.is_master() => (host.pods.masters, cached(), fullest),
            When::Now => (0, cached(), if queue.packs { fullest } else { emptiest }),
        }
    }

    /// What counts in a host's favour before its room does. Larger is better.
    pub(super) fn standing(&self, candidate: &Candidate) -> impl Ord + use<> {
        (self.hosts[candidate.host].distrusted_until <= self.now, candidate.appeal)
    }

    fn check_could_ever_fit(&self, queue: &Queue, shape: &Shape, worker: bool) -> Result<(), Wait> {
        let large_enough =
            |candidate: &Candidate| shape.requests.beyond(&self.hosts[candidate.host].spec.allocatable).is_none();
        if self.candidates(queue, &shape.constraints).iter().any(large_enough) {
            return Ok(());
        }
        let hosts = self.pool(queue).members.iter().map(|(host, _)| &self.hosts[*host].spec);
        let nearest_miss = hosts.filter_map(|host| fit::misfit(host, &shape.constraints, &shape.requests)).max();
        let missing_group = queue.host_groups.iter().find(|(group, _)| !self.groups.contains_key(group));
        Err(match (nearest_miss, missing_group) {
            (Some(misfit), _) => Wait::NoHostFits { misfit, worker },
            (None, Some((group, _))) => Wait::NoSuchGroup { queue: queue.name.clone(), group: group.clone() },
            (None, None) => Wait::NoHosts(queue.name.clone()),
        })
    }

    /// The hosts that can take a pod now. There is at least one.
    pub(super) fn open_hosts(&self, queue: &Queue, applicant: &Applicant) -> Result<Vec<Candidate>, Refusal> {
        let Shape { requests, constraints, .. } = applicant.shape;
        let (mut open, mut obstacles) = (Vec::new(), Obstacles::default());
        for candidate in self.candidates(queue, constraints).iter() {
            let host = &self.hosts[candidate.host];
            match applicant.obstacle(host) {
                None => open.push(*candidate),
                Some(_) if requests.beyond(&host.spec.allocatable).is_some() => {}
                Some(obstacle) => obstacles.count(&obstacle),
            }
        }
        if !open.is_empty() {
            return Ok(open);
        }
        let wait = if obstacles.are_mostly_load() {
            obstacles.wait_for_load()
        } else {
            obstacles.particular_wait().unwrap_or_else(|| Wait::HostsFull(requests.clone()))
        };
        let (room_for, by_pods) = (obstacles.room_for(requests), applicant.neighbours.matter());
        Err(Refusal { wait, until: obstacles.until(), room_for, by_pods })
    }

    /// Keeps a master off the only host that has room for its worker, unless both fit there.
    fn leave_room_for_worker(
        &self,
        queue: &Queue,
        master: &Applicant,
        worker: &Shape,
        open: &mut Vec<Candidate>,
    ) -> Result<(), Refusal> {
        let no_room = || Wait::NoRoomForWorker(worker.requests.clone());
        let for_worker = self.open_hosts(queue, &self.applicant_alone(queue, master.kind, worker, master.view));
        let for_worker = for_worker.map_err(|refusal| match refusal.wait {
            Wait::HostsFull(_) => Refusal { wait: no_room(), ..refusal },
            _ => refusal,
        })?;
        if let [only] = for_worker[..]
            && let host = &self.hosts[only.host]
            && !fit::room_for_both(host, &master.used(host), master.shape, worker)
        {
            open.retain(|candidate| candidate.host != only.host);
        }
        if open.is_empty() {
            return Err(Refusal { by_pods: master.neighbours.matter(), ..Refusal::new(no_room(), Change::Load) });
        }
        Ok(())
    }
}
