//! For which of a job's elements a dependency holds, and for which it still can.

use std::collections::BTreeMap;

use super::{Condition, Dependency, Selection, State, Target};
use crate::model::{
    array::Array,
    elements::ElementSet,
    results::{Outcome, Results},
};

/// For each condition's text, the elements for which it is met for good. That outlasts the jobs that it names.
pub type Met = BTreeMap<String, ElementSet>;

/// A job that another depends on.
pub struct Parent<'a> {
    pub array: &'a Array,
    pub results: &'a Results,
    /// Elements with a pod that has started and not stopped. One of them may have its result already.
    pub running: ElementSet,
    pub held: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Readiness {
    pub ready: ElementSet,
    /// Includes the ready ones.
    pub possible: ElementSet,
    /// Why the possible ones are not ready.
    pub waits_for: String,
    /// Why the others never will be.
    pub never: String,
    /// The text of each condition that does not hold for every element.
    pub unmet: Vec<String>,
}

/// Of some elements: for which something holds, and for which that will not change.
struct Truth {
    holds: ElementSet,
    settled: ElementSet,
}

impl Dependency {
    /// Judges it for a job of `size` elements, and adds to `met`.
    pub fn judge<'a>(&self, size: u32, met: &mut Met, parents: impl Fn(&Target) -> Vec<Parent<'a>>) -> Readiness {
        let all = ElementSet::all(size);
        let (mut holds, mut possible) = (Vec::new(), Vec::new());
        let (mut unmet, mut never, mut missing) = (Vec::new(), Vec::new(), None);
        for condition in &self.conditions {
            let parents = parents(&condition.target);
            let (mut truth, problem) = match condition.truth(size, &parents) {
                Ok(truth) => (truth, "is false for good"),
                Err(problem) => (Truth { holds: ElementSet::default(), settled: all.clone() }, problem),
            };
            let for_good = met.entry(condition.text.clone()).or_default();
            for_good.add(&truth.holds.intersection(&truth.settled));
            truth.holds.add(for_good);
            let lost = truth.settled.without(&truth.holds);
            if !lost.is_empty() {
                never.push(format!("{} {problem}", condition.text));
            }
            if truth.holds != all {
                unmet.push(condition.text.clone());
                missing = missing.or(parents.is_empty().then_some(&condition.target));
            }
            holds.push(truth.holds);
            possible.push(all.without(&lost));
        }
        met.retain(|text, elements| {
            !elements.is_empty() && self.conditions.iter().any(|condition| condition.text == *text)
        });

        let union = |mut a: ElementSet, b: ElementSet| {
            a.add(&b);
            a
        };
        let combine = |sets: &[ElementSet]| {
            self.formula.fold(&|at| sets[at].clone(), &|a, b| a.intersection(&b), &union).unwrap_or_default()
        };
        let missing = match missing {
            Some(Target::Id(id)) => format!("; job {id} does not exist in its namespace"),
            Some(Target::Name(name)) => format!("; job {name} does not exist"),
            Some(Target::Prefix(prefix)) => format!("; a job named {prefix}* does not exist"),
            None => String::new(),
        };
        Readiness {
            ready: combine(&holds),
            possible: combine(&possible),
            waits_for: format!("it waits for {}{missing}", unmet.join(", ")),
            never: format!("its dependency can never hold: {}", never.join(", ")),
            unmet,
        }
    }
}

impl Condition {
    /// Whether this one job makes it false for good for some element, whatever others its target names.
    pub fn is_failed_by(&self, size: u32, parent: &Parent) -> bool {
        let is_lost = |truth: Truth| !truth.settled.without(&truth.holds).is_empty();
        !self.negated && self.truth_of(size, parent).map_or(true, is_lost)
    }

    /// Every job that the target names must pass. With none, nothing is known either way.
    fn truth(&self, size: u32, parents: &[Parent]) -> Result<Truth, &'static str> {
        let all = ElementSet::all(size);
        let known = if parents.is_empty() { ElementSet::default() } else { all.clone() };
        let (mut holds, mut for_good, mut never) = (known.clone(), known.clone(), ElementSet::default());
        for parent in parents {
            let truth = self.truth_of(size, parent)?;
            holds = holds.intersection(&truth.holds);
            for_good = for_good.intersection(&truth.holds).intersection(&truth.settled);
            never.add(&truth.settled.without(&truth.holds));
        }
        never.add(&for_good);
        Ok(Truth { holds: if self.negated { known.without(&holds) } else { holds }, settled: never })
    }

    fn truth_of(&self, size: u32, parent: &Parent) -> Result<Truth, &'static str> {
        let each = parent.truth(self.state);
        let selected = match &self.selection {
            Selection::Pairwise if size > 1 && self.count.is_none() => {
                return if parent.array.size() == size { Ok(each) } else { Err("pairs arrays of different sizes") };
            }
            Selection::Whole | Selection::Pairwise => parent.array.all(),
            Selection::Some(indices) => parent.array.finder().find(indices),
        };
        if selected.is_empty() {
            return Err("names no element of that job");
        }
        let in_state = each.holds.intersection(&selected);
        let passes = |count: u32| self.count.map_or(count == selected.len(), |wanted| wanted.holds(count.into()));
        // The count will end up between these two.
        let least = in_state.intersection(&each.settled).len();
        let most = least + selected.without(&each.settled).len();
        let bound = self.count.map_or(least, |wanted| wanted.bound.clamp(least.into(), most.into()) as u32);
        let everything_if = |true_of_all: bool| ElementSet::all(if true_of_all { size } else { 0 });
        Ok(Truth {
            holds: everything_if(passes(in_state.len())),
            settled: everything_if(passes(least) == passes(most) && passes(least) == passes(bound)),
        })
    }
}

impl Parent<'_> {
    fn truth(&self, state: State) -> Truth {
        let ended = |counts: &dyn Fn(Outcome) -> bool| self.results.elements(counts).without(&self.running);
        let mut settled = ended(&|_| true);
        let holds = match state {
            State::Done => ended(&Outcome::succeeded),
            State::Exited(code) => ended(&|outcome| {
                !outcome.succeeded()
                    && code.is_none_or(|wanted| outcome.exit_code.is_some_and(|code| wanted.holds(code.into())))
            }),
            State::Ended => settled.clone(),
            State::Started => {
                settled.add(&self.running);
                settled.clone()
            }
            State::Running => self.running.clone(),
            State::Pending | State::Held if self.held == (state == State::Held) => {
                self.array.all().without(&settled).without(&self.running)
            }
            State::Pending | State::Held => ElementSet::default(),
        };
        Truth { holds, settled }
    }
}
