//! The pods that hold room, by run.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, map::Entry};
use smallvec::SmallVec;

use crate::model::task::{Occupant, Part, RunId, TaskId};

/// Each run's pods are in the order of their parts.
#[derive(Clone, Default)]
pub struct Occupants(IndexMap<RunId, Pods, RandomState>);

type Pods = SmallVec<(Part, Box<Occupant>), 1>;

impl Occupants {
    pub fn get(&self, task: &TaskId) -> Option<&Occupant> {
        let pods = self.0.get(&task.run)?;
        Some(&pods[find(pods, task.part).ok()?].1)
    }

    /// Returns the pod that the task had.
    pub fn remove(&mut self, task: TaskId) -> Option<Occupant> {
        let Entry::Occupied(mut pods) = self.0.entry(task.run) else { return None };
        let at = find(pods.get(), task.part).ok()?;
        let (_, pod) = pods.get_mut().remove(at);
        if pods.get().is_empty() {
            pods.swap_remove();
        }
        Some(*pod)
    }

    pub fn insert(&mut self, task: TaskId, pod: Occupant) {
        let pods = self.0.entry(task.run).or_default();
        match find(pods, task.part) {
            Ok(at) => *pods[at].1 = pod,
            Err(at) => pods.insert(at, (task.part, Box::new(pod))),
        }
    }

    pub fn of(&self, run: RunId) -> impl DoubleEndedIterator<Item = (TaskId, &Occupant)> + Clone {
        self.0
            .get(&run)
            .map_or(&[][..], |pods| pods)
            .iter()
            .map(move |(part, pod)| (TaskId { run, part: *part }, &**pod))
    }

    pub fn of_mut(&mut self, run: RunId) -> impl Iterator<Item = (TaskId, &mut Occupant)> {
        self.0.get_mut(&run).into_iter().flatten().map(move |(part, pod)| (TaskId { run, part: *part }, &mut **pod))
    }

    /// Run by run.
    pub fn iter(&self) -> impl Iterator<Item = (TaskId, &Occupant)> {
        self.0.iter().flat_map(|(&run, pods)| pods.iter().map(move |(part, pod)| (TaskId { run, part: *part }, &**pod)))
    }
}

fn find(pods: &Pods, part: Part) -> Result<usize, usize> {
    pods.binary_search_by_key(&part, |(part, _)| *part)
}
