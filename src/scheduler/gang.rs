//! Finding hosts for all of a gang's pods at once. Nothing is booked until every pod has a seat.
//!
//! Seating is greedy, which cannot go wrong for pods that are alike and have no pod rules. Other gangs get further
//! tries, but a large one may be refused though a cleverer arrangement exists.

use std::{cmp::Reverse, iter};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::{
    Scheduler,
    book::Use,
    fit::{self, Applicant, Spent},
    hosts::HostIndex,
    kind::Kind,
    neighbours::domain,
    refusal::Obstacles,
    shortlist::FirstHosts,
    topology::Candidate,
    view::{View, When},
};
use crate::model::{
    queue::Queue,
    task::{Demand, Shape, Span},
    wait::Wait,
};

/// The largest gang for which every arrangement is tried, and how many seats that may look at.
const SEARCH_SIZE: u32 = 16;
const SEARCH_STEPS: u32 = 4096;

impl Scheduler {
    pub(super) fn choose_gang_hosts(&self, queue: &Queue, kind: &Kind, view: View) -> Option<Vec<HostIndex>> {
        let seat = |view| {
            let mut seating = Seating::new(self, queue, kind, view);
            (seating.has_seats_enough && seating.seat_all()).then(|| seating.into_hosts())
        };
        match self.first_hosts(queue, kind, &view) {
            FirstHosts::TooFew => None,
            FirstHosts::These(first) => seat(View { among: Some(&first), ..view }).or_else(|| seat(view)),
            FirstHosts::Unknown => seat(view),
        }
    }

    pub(super) fn why_no_gang_hosts(&self, queue: &Queue, kind: &Kind, view: View) -> Option<Wait> {
        let no_room = Wait::NoRoomForGang { size: kind.demand.size(), span: kind.demand.span };
        if self.lacks_total_room(queue, kind, &view) {
            return Some(no_room);
        }
        if kind.is_plain() && self.choose_gang_hosts(queue, kind, view).is_some() {
            return None;
        }
        let mut seating = Seating::new(self, queue, kind, view);
        if seating.seat_all() {
            return None;
        }
        let (obstacles, unloaded) = (seating.obstacles, View { heeds_load: false, ..view });
        if obstacles.include_load() && self.choose_gang_hosts(queue, kind, unloaded).is_some() {
            return Some(obstacles.wait_for_load());
        }
        obstacles.particular_wait().or(Some(no_room))
    }

    pub(super) fn gang_could_ever_fit(&self, queue: &Queue, kind: &Kind) -> bool {
        let Demand { shape, span, .. } = &kind.demand;
        let candidates = self.candidates(queue, &shape.constraints);
        // Most gangs are far smaller than the cluster, and this tells so without seating them.
        let seats_on_each = || candidates.sizes.iter().map(|size| shape.requests.times_within(size)).min().unwrap_or(0);
        let is_simple = kind.is_plain() && *span == Span::Any && shape.constraints.ports.is_empty();
        (is_simple && candidates.all.len() as u64 * u64::from(seats_on_each()) >= kind.demand.size().into())
            || self.choose_gang_hosts(queue, kind, self.view(&kind.demand, When::Empty)).is_some()
    }
}

/// Consecutive pods of a gang that are alike.
struct Crew<'a> {
    applicant: Applicant<'a>,
    unseated: u32,
    /// Those with room for one of its pods, best first.
    hosts: Vec<HostIndex>,
}

struct Seating<'a> {
    scheduler: &'a Scheduler,
    demand: &'a Demand,
    view: View<'a>,
    crews: Vec<Crew<'a>>,
    /// Whether each crew would have room, if it were alone.
    has_seats_enough: bool,
    /// The crew and the host of each pod that has a seat, in the order of seating.
    seats: Vec<(usize, HostIndex)>,
    /// What is used on each host where pods have been seated, and how many of them it has.
    used: HashMap<HostIndex, (Use, usize)>,
    spent: Spent,
    retrying: bool,
    /// What the pods without a seat have run into.
    obstacles: Obstacles,
}

impl<'a> Seating<'a> {
    fn new(scheduler: &'a Scheduler, queue: &'a Queue, kind: &'a Kind, view: View<'a>) -> Self {
        let (demand, size, mut has_seats_enough) = (&kind.demand, kind.demand.size(), true);
        let mut crew = |shape: &'a Shape, unseated| {
            let rank = |candidate: Candidate| {
                let host = &scheduler.hosts[candidate.host];
                let seats = shape.requests.times_within(&host.left_by(&host.pods.book.peak(&view))).min(size);
                let merit =
                    || (scheduler.standing(&candidate), seats, scheduler.comfort(queue, demand, &candidate, &view));
                (seats > 0).then(|| (Reverse(merit()), candidate.host))
            };
            let mut ranked =
                scheduler.with_hosts(queue, (kind, shape), &view, |hosts| Vec::from_iter(hosts.filter_map(rank)));
            let seats = ranked.iter().map(|(Reverse((_, seats, _)), _)| u64::from(*seats));
            has_seats_enough &= seats.sum::<u64>() >= u64::from(unseated);
            ranked.sort_unstable_by_key(|(merit, _)| *merit);
            let hosts = ranked.into_iter().map(|(.., host)| host).collect();
            Crew { applicant: scheduler.applicant(queue, kind, shape, view), unseated, hosts }
        };
        let crews = Demand::crews(demand.members()).map(|(shape, count)| crew(shape, count)).collect();
        let (seats, used, spent, retrying, obstacles) = Default::default();
        Self { scheduler, demand, view, crews, has_seats_enough, seats, used, spent, retrying, obstacles }
    }

    fn seat_all(&mut self) -> bool {
        if self.seat_greedily() {
            return true;
        }
        self.retrying = true;
        self.unseat_from(0);
        let is_small_puzzle = self.demand.size() <= SEARCH_SIZE && (self.crews.len() > 1 || self.heeds_pods());
        (is_small_puzzle && self.search(&mut { SEARCH_STEPS })) || self.try_each_domain()
    }

    fn heeds_pods(&self) -> bool {
        self.crews.iter().any(|crew| crew.applicant.neighbours.matter())
    }

    fn per_host(&self) -> Option<usize> {
        self.demand.span.per_host().map(|count| count as usize)
    }

    fn seat_greedily(&mut self) -> bool {
        match self.per_host() {
            None => self.pack(),
            Some(count) => self.tile(count),
        }
    }

    /// Tries every host for each pod in turn, while steps are left.
    fn search(&mut self, steps: &mut u32) -> bool {
        let Some(crew) = self.crews.iter().position(|crew| crew.unseated > 0) else { return true };
        let rank = self.seats.len();
        for at in 0..self.crews[crew].hosts.len() {
            let Some(left) = steps.checked_sub(1) else { return false };
            *steps = left;
            let host = self.crews[crew].hosts[at];
            let mut seats = self.seats.iter().enumerate();
            let spans = |count| seats.all(|(other, (_, seat))| (other / count == rank / count) == (*seat == host));
            if self.per_host().is_none_or(spans) && self.seat(crew, host) {
                if self.search(steps) {
                    return true;
                }
                self.unseat_from(rank);
            }
        }
        false
    }

    /// Where pods want to be near each other, the first seat decides the rest, and may have been a poor choice.
    fn try_each_domain(&mut self) -> bool {
        let Scheduler { census, hosts, .. } = self.scheduler;
        let shapes: Vec<_> = self.crews.iter().map(|crew| crew.applicant.shape).collect();
        let terms = shapes.iter().flat_map(|shape| &shape.constraints.pod_rules.affinity);
        let ties: Vec<_> = terms.filter(|term| shapes.iter().any(|mate| census.selects(term, mate))).collect();
        let is_tied = |shape: &Shape| {
            ties.iter().any(|term| shape.constraints.pod_rules.affinity.contains(term) || census.selects(term, shape))
        };
        let mut domains = IndexMap::<Vec<_>, Vec<_>>::new();
        for crew in (0..shapes.len()).filter(|crew| self.view.when != When::Empty && is_tied(shapes[*crew])) {
            for host in std::mem::take(&mut self.crews[crew].hosts) {
                let domain = ties.iter().map(|term| domain(term, &hosts[host].spec)).collect();
                domains.entry(domain).or_default().push((crew, host));
            }
        }
        domains.values().any(|choices| {
            self.unseat_from(0);
            choices.iter().for_each(|&(crew, host)| self.crews[crew].hosts.push(host));
            let seated = self.seat_greedily();
            choices.iter().for_each(|&(crew, _)| self.crews[crew].hosts.clear());
            seated
        })
    }

    /// Fills one host after another, beginning with the pods that have the least choice.
    fn pack(&mut self) -> bool {
        let mut order: Vec<_> = (0..self.crews.len()).collect();
        order.sort_by_key(|crew| {
            let Crew { applicant: Applicant { shape, .. }, hosts, .. } = &self.crews[*crew];
            (hosts.len(), Reverse((shape.requests.cpu, shape.requests.memory)))
        });
        // Affinity and spread may admit a pod only once others have their seats, so this can take several rounds.
        loop {
            let before = self.seats.len();
            self.forget_obstacles();
            for &crew in &order {
                for at in 0..self.crews[crew].hosts.len() {
                    while self.crews[crew].unseated > 0 && self.seat(crew, self.crews[crew].hosts[at]) {}
                }
            }
            let all_seated = self.crews.iter().all(|crew| crew.unseated == 0);
            if all_seated || self.seats.len() == before {
                return all_seated;
            }
        }
    }

    /// Gives each run of `per_host` consecutive pods a host of its own.
    fn tile(&mut self, per_host: usize) -> bool {
        let pods = self.crews.iter().enumerate().flat_map(|(at, crew)| iter::repeat_n(at, crew.unseated as usize));
        let mut used = HashSet::default();
        pods.collect::<Vec<_>>().chunks(per_host).all(|tile| {
            self.forget_obstacles();
            (0..self.crews[tile[0]].hosts.len()).any(|at| {
                let host = self.crews[tile[0]].hosts[at];
                !used.contains(&host) && self.seat_together(tile, host) && used.insert(host)
            })
        })
    }

    /// Those that stopped the first try are kept, as they are the ones to tell.
    fn forget_obstacles(&mut self) {
        if !self.retrying {
            self.obstacles.keep_load();
        }
    }

    /// The host is known to suit only the first of the pods.
    fn seat_together(&mut self, tile: &[usize], host: HostIndex) -> bool {
        let (before, spec) = (self.seats.len(), &self.scheduler.hosts[host].spec);
        let seated = tile.iter().all(|&crew| {
            let Shape { requests, constraints, .. } = self.crews[crew].applicant.shape;
            (crew == tile[0] || fit::misfit(spec, constraints, requests).is_none()) && self.seat(crew, host)
        });
        if !seated {
            self.unseat_from(before);
        }
        seated
    }

    fn seat(&mut self, crew: usize, index: HostIndex) -> bool {
        let (host, applicant) = (&self.scheduler.hosts[index], &self.crews[crew].applicant);
        let (used, mates) = self.used.entry(index).or_insert_with(|| (applicant.used(host).into_owned(), 0));
        if let Some(obstacle) = applicant.obstacle_within(host, used, *mates, Some(&self.spent)) {
            self.obstacles.count(&obstacle);
            return false;
        }
        *mates += 1;
        used.amount += &applicant.shape.requests;
        used.ports.extend(&applicant.shape.constraints.ports);
        applicant.caps_at(host).for_each(|cap| *self.spent.entry(cap).or_default() += &applicant.shape.requests);
        self.crews[crew].unseated -= 1;
        self.seats.push((crew, index));
        self.tell_crews(crew, index, 1);
        true
    }

    /// Undoes the latest seatings, so that `keep` are left.
    fn unseat_from(&mut self, keep: usize) {
        for (crew, host) in self.seats.split_off(keep).into_iter().rev() {
            let applicant @ Applicant { shape, .. } = &self.crews[crew].applicant;
            if let Some((Use { amount, ports, .. }, mates)) = self.used.get_mut(&host) {
                *mates -= 1;
                *amount -= &shape.requests;
                ports.truncate(ports.len() - shape.constraints.ports.len());
            }
            for cap in applicant.caps_at(&self.scheduler.hosts[host]) {
                *self.spent.entry(cap).or_default() -= &shape.requests;
            }
            self.crews[crew].unseated += 1;
            self.tell_crews(crew, host, -1);
        }
    }

    fn tell_crews(&mut self, crew: usize, host: HostIndex, change: i32) {
        let (mate, host) = (self.crews[crew].applicant.shape, &self.scheduler.hosts[host].spec);
        self.crews.iter_mut().for_each(|crew| crew.applicant.neighbours.count(mate, host, change));
    }

    fn into_hosts(mut self) -> Vec<HostIndex> {
        self.seats.sort_by_key(|(crew, _)| *crew);
        self.seats.into_iter().map(|(_, host)| host).collect()
    }
}
