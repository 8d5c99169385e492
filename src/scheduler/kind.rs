//! What requests have in common: a kind is refused as one, and a family of kinds from some size up.

use std::sync::Arc;

use foldhash::HashSet;

use crate::model::{
    constraints::HostChoice,
    policy::Limit,
    resources::Amount,
    task::{Demand, Identity, Payer, Request, RequestId, Role, RunId, Shape, TaskId},
    time::Time,
};

/// All of a request that decides where it fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// Its pods have only those labels that some pod rule looks at.
    pub demand: Demand,
    pub urgent: bool,
    /// The run that it adds pods to, where that matters: it shares that run's hosts and licences.
    pub joins: Option<RunId>,
    /// How many jobs its pods count as.
    pub runs: u32,
    /// It stands for every payer's, so rules that tell payers apart do not hold it back.
    pub is_anyones: bool,
}

/// The kinds that differ only in who pays and, if their pods are plain, in how much memory those ask for.
/// Where one member is refused, so is any larger one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    smallest: Kind,
    varies_in_memory: bool,
}

impl Family {
    /// Every job labels its pods with its own name, so no two would be alike if all labels counted.
    pub fn of(id: RequestId, Request { demand, tasks, then, urgent, .. }: &Request, heeded: &HashSet<String>) -> Self {
        let bare = |shape: &Arc<Shape>| {
            let Identity { namespace, labels } = &*shape.identity;
            if labels.keys().all(|key| heeded.contains(key)) {
                return shape.clone();
            }
            let labels = labels.iter().filter(|(key, _)| heeded.contains(*key));
            let labels = labels.map(|(key, value)| (key.clone(), value.clone())).collect();
            let identity = Arc::new(Identity { namespace: namespace.clone(), labels });
            Arc::new(Shape { identity, ..Shape::clone(shape) })
        };
        let role = match &demand.role {
            Role::Master { worker } => Role::Master { worker: worker.as_ref().map(bare) },
            other => other.clone(),
        };
        let (shape, mates) = (bare(&demand.shape), demand.mates.iter().map(|(shape, count)| (bare(shape), *count)));
        let payer = Payer::anyone();
        let joins_run = then.is_empty() && (*urgent || (demand.exclusive && matches!(id, RequestId::Task(_))));
        let mut smallest = Kind {
            demand: Demand { shape, role, mates: mates.collect(), payer, ..demand.clone() },
            urgent: *urgent,
            joins: tasks.first().filter(|_| joins_run).map(|task| task.run),
            runs: tasks.chunk_by(|one: &TaskId, other| one.run == other.run).count() as u32,
            is_anyones: true,
        };
        // To ask for no memory is not just to ask for less: no limit or guarantee on memory then applies.
        let varies_in_memory = smallest.is_plain() && demand.shape.requests.memory > 0;
        if varies_in_memory {
            smallest.set_memory(1);
        }
        Self { smallest, varies_in_memory }
    }

    /// Of all that the family could have.
    pub fn smallest(&self) -> &Kind {
        &self.smallest
    }

    /// With no payer, it is anyone's.
    pub fn member(&self, memory: Amount, payer: Option<&Payer>) -> Kind {
        let mut kind = self.smallest.clone();
        if self.varies_in_memory {
            kind.set_memory(memory);
        }
        if let Some(payer) = payer {
            (kind.demand.payer, kind.is_anyones) = (payer.clone(), false);
        }
        kind
    }
}

impl Kind {
    /// Whether its pods are all alike and have no pod rules, so that seating them greedily cannot go wrong.
    pub fn is_plain(&self) -> bool {
        let Demand { shape, mates, .. } = &self.demand;
        mates.iter().all(|(mate, _)| mate == shape) && !shape.constraints.has_pod_rules()
    }

    /// How many of its pods are known to be like the first.
    pub fn like_pods(&self) -> u32 {
        if self.is_plain() { self.demand.size() } else { 1 }
    }

    pub fn heeds(&self, limit: &Limit) -> bool {
        !(self.is_anyones && limit.depends_on_payer())
    }

    fn set_memory(&mut self, memory: Amount) {
        let Demand { shape, mates, .. } = &mut self.demand;
        Arc::make_mut(shape).requests.memory = memory;
        mates.iter_mut().for_each(|(mate, _)| *mate = shape.clone());
    }
}

/// Whether hosts that have room for the like pods of the `other`, for as long as those run, have room for this one's.
/// Each comes with the memory that its pod asks for.
pub fn needs_no_more((kind, memory): (&Kind, Amount), (other, others_memory): (&Kind, Amount)) -> bool {
    let [(shape, end), (others_shape, others_end)] =
        [kind, other].map(|kind| (&kind.demand.shape, kind.demand.run_time.end_from(Time::default())));
    let is_bound_by_holds = |kind: &Kind| kind.demand.role != Role::Worker && kind.joins.is_none();
    (memory <= others_memory && end <= others_end && shape.requests.beyond(&others_shape.requests).is_none())
        && kind.like_pods() <= other.like_pods()
        && (is_bound_by_holds(other) || !is_bound_by_holds(kind))
        && HostChoice(shape.constraints.clone()) == HostChoice(others_shape.constraints.clone())
}
