//! Choosing a host for a demand, or the reason that there is none.

use std::cmp::Reverse;

use super::{
    Scheduler,
    backlog::{Change, Refusal},
    fit::{self, Obstacle},
    hosts::{HostEntry, HostIndex},
    load_monitor::Busy,
    topology::Candidate,
};
use crate::model::{
    load::LoadIndex,
    names::HostName,
    queue::Queue,
    task::{Demand, Role, Shape},
    wait::Wait,
};

impl Scheduler {
    /// Whether nothing has ruled a host out since it was booked for a demand.
    pub fn still_suits(&self, host: &HostName, demand: &Demand) -> bool {
        let Shape { requests, constraints } = &*demand.shape;
        let suits = |host: &HostEntry| {
            fit::misfit(&host.spec, constraints, requests).is_none() && host.monitor.breach().is_none()
        };
        self.queue(&demand.queue).is_some_and(|queue| queue.active) && self.hosts.get(host).is_some_and(suits)
    }

    pub(super) fn choose_host(&self, demand: &Demand) -> Result<HostIndex, Refusal> {
        let lasting = |wait| Refusal { wait, until: Change::Topology };
        let queue = self.queue(&demand.queue).ok_or_else(|| lasting(Wait::QueueNotFound(demand.queue.clone())))?;
        if !queue.active {
            return Err(lasting(Wait::QueueInactive(queue.name.clone())));
        }
        let worker = match &demand.role {
            Role::Master { worker } => worker.as_deref(),
            Role::Task => None,
        };
        self.check_could_ever_fit(queue, &demand.shape, false).map_err(lasting)?;
        worker.map_or(Ok(()), |worker| self.check_could_ever_fit(queue, worker, true)).map_err(lasting)?;
        if let Some(shortfall) = self.shortfalls(queue, demand).into_iter().next() {
            return Err(Refusal { wait: shortfall.wait(queue), until: Change::Room });
        }

        let mut open = self.open_hosts(queue, &demand.shape)?;
        if let Some(worker) = worker {
            self.leave_room_for_worker(queue, &demand.shape, worker, &mut open)?;
        }
        let desirability = |candidate: &&Candidate| {
            let host = &self.hosts[candidate.host];
            // Masters are packed, so that they leave whole hosts to workers. Other tasks are spread.
            let crowding =
                if demand.is_master() { (host.pods.masters, host.fill()) } else { (0, u32::MAX - host.fill()) };
            Reverse((host.distrusted_until <= self.now, candidate.appeal, crowding))
        };
        let full = || Refusal { wait: Wait::HostsFull(demand.shape.requests.clone()), until: Change::Room };
        open.iter().min_by_key(desirability).map(|candidate| candidate.host).ok_or_else(full)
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
    fn open_hosts(&self, queue: &Queue, shape: &Shape) -> Result<Vec<Candidate>, Refusal> {
        let (mut open, mut obstacles) = (Vec::new(), Obstacles::default());
        for candidate in self.candidates(queue, &shape.constraints).iter() {
            let host = &self.hosts[candidate.host];
            match fit::obstacle(host, shape, &queue.thresholds) {
                None => open.push(*candidate),
                Some(Obstacle::Full(_)) if shape.requests.beyond(&host.spec.allocatable).is_some() => {}
                Some(obstacle) => obstacles.count(&obstacle),
            }
        }
        if open.is_empty() { Err(obstacles.refusal(shape)) } else { Ok(open) }
    }

    /// Keeps a master off the only host that has room for its worker, unless both fit there.
    fn leave_room_for_worker(
        &self,
        queue: &Queue,
        master: &Shape,
        worker: &Shape,
        open: &mut Vec<Candidate>,
    ) -> Result<(), Refusal> {
        let no_room = || Wait::NoRoomForWorker(worker.requests.clone());
        let for_worker = self.open_hosts(queue, worker).map_err(|refusal| match refusal.wait {
            Wait::HostsFull(_) => Refusal { wait: no_room(), ..refusal },
            _ => refusal,
        })?;
        if let [only] = for_worker[..]
            && !fit::room_for_both(&self.hosts[only.host], master, worker)
        {
            open.retain(|candidate| candidate.host != only.host);
        }
        if open.is_empty() { Err(Refusal { wait: no_room(), until: Change::Load }) } else { Ok(()) }
    }
}

/// How many hosts each kind of obstacle rules out.
#[derive(Default)]
struct Obstacles {
    full: usize,
    port_taken: usize,
    busy: usize,
    first_index: Option<LoadIndex>,
}

impl Obstacles {
    fn count(&mut self, obstacle: &Obstacle) {
        match obstacle {
            Obstacle::Full(_) => self.full += 1,
            Obstacle::PortTaken(_) => self.port_taken += 1,
            Obstacle::Busy(Busy::Unknown) => self.busy += 1,
            Obstacle::Busy(Busy::Measured(breach) | Busy::Projected(breach)) => {
                self.busy += 1;
                self.first_index = Some(self.first_index.map_or(breach.index, |index| index.min(breach.index)));
            }
        }
    }

    /// The commonest obstacle is the reason, so one host changing sides does not rewrite every waiting job.
    fn refusal(&self, shape: &Shape) -> Refusal {
        let wait = if self.busy >= self.full + self.port_taken {
            self.first_index.map_or(Wait::LoadUnknown, Wait::HostsBusy)
        } else if self.port_taken > self.full {
            Wait::PortsTaken
        } else {
            Wait::HostsFull(shape.requests.clone())
        };
        Refusal { wait, until: if self.busy > 0 { Change::Load } else { Change::Room } }
    }
}
