//! How a job's elements have ended.

use std::collections::BTreeMap;

use super::{
    elements::{Element, ElementSet},
    reason::Reason,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub reason: Reason,
    pub exit_code: Option<i32>,
}

impl Outcome {
    pub fn succeeded(self) -> bool {
        self.reason == Reason::Completed
    }
}

/// Each element has at most one outcome.
#[derive(Clone, Debug, Default)]
pub struct Results(BTreeMap<Outcome, ElementSet>);

impl Results {
    pub fn iter(&self) -> impl Iterator<Item = (Outcome, &ElementSet)> {
        self.0.iter().map(|(outcome, elements)| (*outcome, elements))
    }

    pub fn of(&self, element: Element) -> Option<Outcome> {
        self.iter().find(|(_, elements)| elements.contains(element)).map(|(outcome, _)| outcome)
    }

    pub fn count(&self, counts: impl Fn(Outcome) -> bool) -> u32 {
        self.iter().filter(|(outcome, _)| counts(*outcome)).map(|(_, elements)| elements.len()).sum()
    }

    pub fn elements(&self, counts: impl Fn(Outcome) -> bool) -> ElementSet {
        let mut all = ElementSet::default();
        self.iter().filter(|(outcome, _)| counts(*outcome)).for_each(|(_, elements)| all.add(elements));
        all
    }

    /// The commonest failure or, with none, the success.
    pub fn overall(&self) -> Option<Outcome> {
        self.iter().max_by_key(|(outcome, elements)| (!outcome.succeeded(), elements.len())).map(|(outcome, _)| outcome)
    }

    pub fn set(&mut self, elements: &ElementSet, outcome: Outcome) {
        self.clear(elements);
        if !elements.is_empty() {
            self.0.entry(outcome).or_default().add(elements);
        }
    }

    pub fn clear(&mut self, elements: &ElementSet) {
        self.0.retain(|_, known| {
            known.subtract(elements);
            !known.is_empty()
        });
    }
}
