//! Whether evictions were allowed, were enough, and were all needed.

use super::{Checker, rules::asked};
use crate::{
    model::{
        queue::Queue,
        resources::{Amount, Resource},
        task::{Activity, Request, RequestId, RunId},
        tenure::Eviction,
        users::NameList,
    },
    scheduler::{Decision, Ground},
};

impl Checker {
    pub(super) fn preempted(&mut self, id: RequestId, orders: &[Decision]) {
        let victim = |order: &Decision| match *order {
            Decision::Preempt { run, ground, .. } => (run, ground),
            _ => unreachable!(),
        };
        let (request, victims) = (self.waiting[&id].0.clone(), Vec::from_iter(orders.iter().map(victim)));
        let (demand, runs) = (&request.demand, Vec::from_iter(victims.iter().map(|(run, _)| *run)));
        assert!(request.urgent || !self.yields(demand), "{request:?} has had its share");
        assert_eq!(self.master_bars(&self.queues[&demand.queue], demand), [], "{request:?} is at an AM cap");

        let sparing = |spared: Option<RunId>| {
            let is_evicted = |run| runs.contains(&run) && Some(run) != spared;
            self.without(|task, pod| pod.activity == Activity::Leaving || is_evicted(task.run))
        };
        assert!(sparing(None).might_start(demand), "{request:?} would not start without {runs:?}");
        if request.then.is_empty() && !self.may_be_held_back(&request) {
            assert!(
                runs.iter().all(|run| !sparing(Some(*run)).can_start(demand)),
                "{request:?} did not need all of {runs:?}"
            );
        }
        for (run, ground) in victims {
            assert!(self.may_evict(&request, run, ground), "{request:?} may not evict {run:?} for {ground:?}");
            if let Some(mut budget) = self.budget.clone().filter(|_| ground != Ground::Overtime) {
                let covered = self.staying(run).filter(|pod| budget.covers(&pod.shape.identity)).count();
                budget.allowed = budget.allowed.checked_sub(covered as u32).expect("the budget is overspent");
                self.budget = Some(budget);
            }
            self.set_activity(run, Activity::Leaving);
        }
        self.claimants.insert(id);
    }

    fn may_evict(&self, Request { demand, .. }: &Request, run: RunId, ground: Ground) -> bool {
        let pod = self.staying(run).next().expect("a victim has a pod that is not leaving");
        if ground == Ground::Overtime {
            return pod.tenure.run_time.extendable
                && pod.tenure.run_time.end_from(pod.tenure.since.unwrap()) <= self.now;
        }
        let (own, theirs) = (&self.queues[&demand.queue], &self.queues[&pod.charge.as_ref().unwrap().queue]);
        let has_ground = if ground == Ground::Reclaim {
            let reclaims =
                |level: &&Queue| self.is_guaranteed(demand, level) && !self.is_under(&theirs.name, &level.name);
            self.levels(&own.name).iter().any(reclaims)
        } else {
            let names = |list: &Option<NameList>, queue: &Queue| list.iter().any(|list| list.has(queue.name.as_str()));
            self.priority(self.lane_of(own)) > self.priority(self.lane_of(theirs))
                && (names(&own.preempts, theirs) || names(&theirs.preemptable_by, own))
        };
        let may_lose = |level: &&Queue| {
            let is_past = |(resource, max): (&Resource, &Amount)| {
                self.kept(level, resource) + self.claimed(level, resource) > *max
            };
            level.capacity.is_empty() || self.is_under(&own.name, &level.name) || level.capacity.iter().any(is_past)
        };
        has_ground
            && self.levels(&theirs.name).iter().all(may_lose)
            && self.staying(run).all(|pod| pod.tenure.eviction != Eviction::Impossible)
    }

    /// The most that a queue's waiting requests may have claimed.
    fn claimed(&self, level: &Queue, resource: &Resource) -> Amount {
        let claimants = self.claimants.iter().filter_map(|id| self.waiting.get(id)).map(|(request, _)| request);
        let own = claimants.filter(|request| self.is_under(&request.demand.queue, &level.name));
        own.map(|request| asked(&request.demand, resource) * Amount::from(request.then.len() + 1)).sum()
    }
}
