//! Which runs a request may end, on what ground, and what each would lose.

use std::{cmp::Reverse, collections::HashMap, time::Duration};

use strum::{EnumIter, IntoStaticStr};

use super::{Scheduler, guarantee::borrows, kind::Kind};
use crate::model::{
    names::{HostName, QueueName},
    queue::Queue,
    resources::Resources,
    task::{Activity, Occupant, Role, RunId, TaskId},
    tenure::{Budget, Eviction},
    users::NameList,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ground {
    /// It is past a run limit that was extended only while nothing needed its room.
    Overtime,
    /// It borrowed room that is guaranteed to the request's queue.
    Reclaim,
    Priority,
}

pub struct Victim {
    pub run: RunId,
    pub tasks: Vec<TaskId>,
    /// Of its first pod.
    pub host: HostName,
    pub ground: Ground,
    queue: QueueName,
    requests: Resources,
    /// `None` for one in overtime, which has had all that it was promised.
    harm: Option<Harm>,
    /// How long it has run.
    loss: Duration,
}

/// Most significant first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    is_master: bool,
    eviction: Eviction,
    queue_priority: i32,
}

/// How much more may be taken from each queue and each disruption budget, as victims are added.
#[derive(Clone)]
pub struct Allowance {
    preemptor: QueueName,
    used: HashMap<QueueName, Resources>,
    evictions: HashMap<usize, u32>,
}

impl Victim {
    pub fn largest_first(&self) -> impl Ord + use<> {
        let Resources { cpu, memory, .. } = self.requests;
        (self.harm.map(|harm| (harm.is_master, harm.eviction)), Reverse((self.requests.gpus(), cpu, memory)))
    }
}

/// Fewest masters, then fewest jobs lost for good, then fewest victims, the least important, and the least work lost.
pub fn cost(victims: &[&Victim]) -> impl Ord + use<> {
    let harms = || victims.iter().filter_map(|victim| victim.harm);
    (
        harms().filter(|harm| harm.is_master).count(),
        harms().filter(|harm| harm.eviction == Eviction::Ends).count(),
        harms().count(),
        harms().map(|harm| harm.queue_priority).max(),
        victims.iter().fold(Duration::ZERO, |sum, victim| sum.saturating_add(victim.loss)),
    )
}

impl Scheduler {
    /// Cheapest first.
    pub(super) fn possible_victims(&self, kind: &Kind) -> Vec<Victim> {
        let (grounds, mut passed) =
            (self.grounds(kind), self.books.endings.iter().take_while(|(end, _)| *end <= self.now));
        let is_in_overtime = |task| self.occupants.get(task).is_some_and(|pod| pod.tenure.is_in_overtime(self.now));
        if grounds.is_empty() && !passed.any(|(_, task)| is_in_overtime(task)) {
            return Vec::new();
        }
        // What goes together: a run, or a gang of other people's pods.
        let unit = |(task, pod): &(TaskId, &Occupant)| pod.tenure.gang.ok_or(task.run);
        let staying = self.occupants.iter().filter(|(_, pod)| pod.activity != Activity::Leaving);
        let mut pods: Vec<_> = staying.filter(|(task, _)| kind.joins != Some(task.run)).collect();
        pods.sort_unstable_by_key(|pod| (unit(pod), pod.0));
        let units = pods.chunk_by(|one, other| unit(one) == unit(other));
        let mut victims: Vec<_> = units.filter_map(|pods| self.victim(pods, kind, &grounds)).collect();
        victims.sort_by_key(|victim| (victim.harm, victim.loss));
        victims
    }

    /// The queues whose jobs a demand may evict.
    fn grounds(&self, kind: &Kind) -> HashMap<&QueueName, Ground> {
        let Some(own) = self.queue(&kind.demand.queue).filter(|_| self.topology.has_preemption) else {
            return HashMap::new();
        };
        let (guarantor, allowance) = (self.guarantors(kind).next(), self.allowance(kind));
        let priority = |queue: &Queue| self.queues.lane(&queue.name).map(|lane| lane.priority);
        let names =
            |list: &Option<NameList>, queue: &Queue| list.as_ref().is_some_and(|list| list.has(queue.name.as_str()));
        let ground = |other: &Queue| match guarantor {
            Some(guarantor) if !self.queues.descends(&other.name, &guarantor.name) => Some(Ground::Reclaim),
            _ => ((names(&own.preempts, other) || names(&other.preemptable_by, own))
                && priority(own) > priority(other))
            .then_some(Ground::Priority),
        };
        let grounds = self.queues.specs().filter_map(|other| Some((&other.name, ground(other)?)));
        grounds.filter(|(queue, _)| self.has_borrowed(&allowance, queue)).collect()
    }

    fn victim(
        &self,
        pods: &[(TaskId, &Occupant)],
        kind: &Kind,
        grounds: &HashMap<&QueueName, Ground>,
    ) -> Option<Victim> {
        let ((TaskId { run, .. }, Occupant { host, charge, tenure, .. }), pods) = (pods.first()?, || pods.iter());
        let (charge, is_master) =
            (charge.as_ref()?, pods().flat_map(|(_, pod)| &pod.charge).any(|charge| charge.master));
        // The master might be the worker's own.
        let (ground, harm) = if tenure.is_in_overtime(self.now) && !(is_master && kind.demand.role == Role::Worker) {
            (Ground::Overtime, None)
        } else {
            let ground = *grounds.get(&charge.queue)?;
            let eviction =
                pods().map(|(_, pod)| pod.tenure.eviction).max().filter(|worst| *worst != Eviction::Impossible)?;
            (ground, Some(Harm { is_master, eviction, queue_priority: self.queue(&charge.queue)?.priority }))
        };
        Some(Victim {
            run: *run,
            tasks: pods().map(|(task, _)| *task).collect(),
            host: host.clone(),
            ground,
            queue: charge.queue.clone(),
            requests: pods().map(|(_, pod)| &pod.shape.requests).sum(),
            harm,
            loss: self.now.since(tenure.since.unwrap_or_default()),
        })
    }

    pub(super) fn allowance(&self, kind: &Kind) -> Allowance {
        let guaranteed = self.queues.specs().filter(|queue| !queue.capacity.is_empty());
        let used = guaranteed.map(|queue| (queue.name.clone(), self.staying_in(queue, kind))).collect();
        Allowance { preemptor: kind.demand.queue.clone(), used, evictions: HashMap::new() }
    }

    /// Whether one more victim may be taken. If so, it counts against the allowance.
    pub(super) fn permits(&self, allowance: &mut Allowance, victim: &Victim) -> bool {
        // The API server evicts no pod that two budgets cover.
        let can_go = |pod: &Occupant| {
            pod.activity != Activity::Leaving && (victim.ground == Ground::Overtime || self.budgets_on(pod).count() < 2)
        };
        let mut evictions = HashMap::new();
        for (nth, _) in self.budgets_over(victim) {
            *evictions.entry(nth).or_insert(allowance.evictions.get(&nth).copied().unwrap_or(0)) += 1;
        }
        let permitted = victim.tasks.iter().all(|task| self.occupants.get(task).is_some_and(can_go))
            && self.budgets_over(victim).all(|(nth, (budget, spent))| evictions[&nth] + spent <= budget.allowed)
            && (victim.ground == Ground::Overtime || self.has_borrowed(allowance, &victim.queue));
        if permitted {
            allowance.evictions.extend(evictions);
            self.count_out(allowance, victim);
        }
        permitted
    }

    /// Whether none of the victims would be within its queue's capacity once all have gone. It could reclaim its room.
    pub(super) fn have_all_borrowed(&self, kind: &Kind, victims: &[&Victim]) -> bool {
        let mut allowance = self.allowance(kind);
        victims.iter().for_each(|victim| self.count_out(&mut allowance, victim));
        victims.iter().filter(|victim| victim.ground != Ground::Overtime).all(|victim| {
            let mut if_it_stayed = allowance.clone();
            if_it_stayed.used.values_mut().for_each(|used| *used += &victim.requests);
            self.has_borrowed(&if_it_stayed, &victim.queue)
        })
    }

    fn count_out(&self, allowance: &mut Allowance, victim: &Victim) {
        for level in self.queues.lineage(&victim.queue) {
            allowance.used.entry(level.name.clone()).and_modify(|used| *used -= &victim.requests);
        }
    }

    /// The budgets' own figures lag behind.
    pub(super) fn spend_budgets(&mut self, victim: &Victim) {
        for nth in Vec::from_iter(self.budgets_over(victim).map(|(nth, _)| nth)) {
            self.budgets[nth].1 += 1;
        }
    }

    /// Tells the scheduler that a victim's eviction was refused.
    pub fn refund_budgets(&mut self, task: TaskId) {
        let budgets = self.occupants.get(&task).into_iter().flat_map(|pod| self.budgets_on(pod));
        for nth in Vec::from_iter(budgets.map(|(nth, _)| nth)) {
            self.budgets[nth].1 = self.budgets[nth].1.saturating_sub(1);
        }
    }

    fn budgets_on(&self, pod: &Occupant) -> impl Iterator<Item = (usize, &(Budget, u32))> {
        self.budgets.values().enumerate().filter(|(_, (budget, _))| budget.covers(&pod.shape.identity))
    }

    /// Once for each pod that a budget covers.
    fn budgets_over(&self, victim: &Victim) -> impl Iterator<Item = (usize, &(Budget, u32))> {
        let evicted = victim.tasks.iter().filter(|_| victim.ground != Ground::Overtime);
        evicted.filter_map(|task| self.occupants.get(task)).flat_map(|pod| self.budgets_on(pod))
    }

    /// Whether a queue is past its capacity at every level that it does not share with the preemptor.
    fn has_borrowed(&self, allowance: &Allowance, queue: &QueueName) -> bool {
        let mut apart =
            self.queues.lineage(queue).take_while(|level| !self.queues.descends(&allowance.preemptor, &level.name));
        apart.all(|level| allowance.used.get(&level.name).is_none_or(|used| borrows(level, used)))
    }
}
