//! LSF's dependency expressions: `done(prepare) && (ended(a[*]) || numexit(b, > 3))`.

mod judge;
mod parse;
#[cfg(test)]
mod tests;

pub use self::{
    judge::{Met, Parent, Readiness},
    parse::BadDependency,
};
use super::{array::Indices, task::JobId};

/// Negations are pushed down to the conditions, so that one which is met for good can never count against the whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    pub conditions: Vec<Condition>,
    formula: Formula,
}

#[derive(Clone, Debug, PartialEq)]
enum Formula {
    Condition(usize),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// As written, without spaces, and with its `!`.
    pub text: String,
    pub target: Target,
    selection: Selection,
    state: State,
    /// How many elements must be in the state. `None`: all of them.
    count: Option<Comparison>,
    negated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Id(JobId),
    Name(String),
    Prefix(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Selection {
    Whole,
    /// `[*]`: each element depends on the one in the same position.
    Pairwise,
    Some(Indices),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Done,
    /// With a condition on the exit code.
    Exited(Option<Comparison>),
    Ended,
    Started,
    Running,
    Pending,
    Held,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Comparison {
    /// Whether a number below, equal to and above `bound` passes.
    passes: [bool; 3],
    bound: i64,
}

impl Comparison {
    fn holds(self, number: i64) -> bool {
        self.passes[(number.cmp(&self.bound) as i8 + 1) as usize]
    }
}

impl Condition {
    /// The first indices of its target that the element `own` depends on, if the two arrays are numbered alike. `None`
    /// for all of the target.
    pub fn indices(&self, own: Option<u32>, most: usize) -> Option<Vec<u32>> {
        match &self.selection {
            Selection::Whole => None,
            Selection::Pairwise => own.filter(|_| self.count.is_none()).map(|own| vec![own]),
            Selection::Some(indices) => Some(indices.iter().take(most).collect()),
        }
    }
}

impl Dependency {
    /// The jobs that it names by id.
    pub fn ids(&self) -> impl Iterator<Item = JobId> {
        self.conditions
            .iter()
            .filter_map(|condition| if let Target::Id(id) = condition.target { Some(id) } else { None })
    }

    /// Whether the whole would hold if just the conditions that `holds` accepts did.
    pub fn holds_with(&self, holds: &impl Fn(&Condition) -> bool) -> bool {
        self.formula.fold(&|at| holds(&self.conditions[at]), &|a, b| a && b, &|a, b| a || b).unwrap_or(true)
    }
}

impl Formula {
    fn fold<T>(&self, leaf: &impl Fn(usize) -> T, all: &impl Fn(T, T) -> T, any: &impl Fn(T, T) -> T) -> Option<T> {
        match self {
            Self::Condition(at) => Some(leaf(*at)),
            Self::All(parts) => parts.iter().filter_map(|part| part.fold(leaf, all, any)).reduce(all),
            Self::Any(parts) => parts.iter().filter_map(|part| part.fold(leaf, all, any)).reduce(any),
        }
    }
}
