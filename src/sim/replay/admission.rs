//! Turning what a traced job asked for into a demand, by its queue's defaults and limits.

use std::{iter, sync::Arc, time::Duration};

use foldhash::HashMap;

use crate::{
    model::{
        constraints::Constraints,
        queue::Queue,
        resources::{Amount, Resource, Resources},
        task::{Demand, Role, Shape},
        tenure::{Eviction, RunTime},
        trace::{Ask, TracedJob},
        wait::Wait,
    },
    sim::cluster::Cluster,
};

/// What follows from an [`Ask`], for all the jobs that share it.
pub struct Terms {
    /// With no run time.
    pub demand: Demand,
    pub millicpus: Amount,
    pub eviction: Eviction,
    queue: Arc<Queue>,
    refusal: Option<Wait>,
}

#[derive(Default)]
pub struct Admission {
    /// By the address of the ask, which the trace keeps alive.
    terms: HashMap<usize, Arc<Terms>>,
    shapes: HashMap<Shape, Arc<Shape>>,
    constraints: HashMap<Arc<Constraints>, Arc<Constraints>>,
}

impl Admission {
    pub fn terms(&mut self, ask: &Arc<Ask>, cluster: &Cluster) -> Arc<Terms> {
        let address = Arc::as_ptr(ask).addr();
        self.terms.get(&address).cloned().unwrap_or_else(|| {
            let terms = Arc::new(self.work_out(ask, cluster));
            self.terms.insert(address, terms.clone());
            terms
        })
    }

    fn work_out(&mut self, ask: &Ask, cluster: &Cluster) -> Terms {
        let queue = cluster.queue_for(ask.queue.as_ref()).clone();
        let defaults = queue.requests_to_add(&Vec::from_iter(ask.requests.keys().cloned()));
        let requests =
            Resources::from_iter(defaults.into_iter().chain(ask.requests.clone()).chain([(Resource::Pods, 1)]));
        let excess = queue.check_tasks(ask.tasks).and(queue.memory_limit_for(requests.memory, ask.memory_limit)).err();
        let refusal = if queue.open { excess.map(Wait::from) } else { Some(Wait::QueueClosed(queue.name.clone())) };

        let constraints = if cluster.is_synthetic { Arc::default() } else { ask.constraints.clone() };
        let constraints = self.constraints.entry(constraints).or_insert_with_key(Arc::clone).clone();
        let shape = Shape { requests, constraints, identity: Arc::default() };
        let shape = self.shapes.entry(shape).or_insert_with_key(|shape| Arc::new(shape.clone())).clone();
        let demand = Demand {
            span: ask.span,
            exclusive: ask.exclusive,
            payer: ask.payer.clone(),
            licences: ask.licences.iter().filter(|(name, _)| cluster.policy.licences.contains_key(name)).collect(),
            ..Demand::new(queue.name.clone(), shape.clone(), Role::Task)
        };
        let demand = demand.for_pods(iter::repeat_n(shape, ask.tasks as usize));
        let is_rerunnable = ask.rerunnable.or(queue.job_defaults.rerunnable) == Some(true);
        let eviction = if is_rerunnable { Eviction::Requeues } else { Eviction::Ends };
        Terms { millicpus: demand.requests().cpu, demand, eviction, queue, refusal }
    }
}

impl Terms {
    /// An error is why the job is rejected.
    pub fn run_time_for(&self, job: &TracedJob) -> Result<RunTime, Wait> {
        self.refusal.clone().map_or_else(|| Ok(self.queue.run_time_for(job.run_limit, job.estimate)?), Err)
    }

    /// A limit that the job stated had its effect when the trace was made, so only its queue's can cut it short.
    pub fn length_of(&self, job: &TracedJob, run_time: RunTime) -> Duration {
        let limit = if run_time.extendable { self.queue.run_limit.max } else { run_time.limit };
        limit.filter(|_| job.run_limit.is_none()).map_or(job.ran_for, |limit| limit.min(job.ran_for))
    }
}
