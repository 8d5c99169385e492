//! The elements of an array, and sets of them.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

/// An element's position in its array, from 0. Unlike indices, positions have no gaps, so sets of them are compact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Element(pub u32);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ElementSet {
    /// The end of each run of consecutive elements, by its start. No two touch.
    ends: BTreeMap<u32, u32>,
    len: u32,
}

impl ElementSet {
    /// The first `count` elements.
    pub fn all(count: u32) -> Self {
        let mut set = Self::default();
        set.insert_range(0..count);
        set
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn contains(&self, Element(at): Element) -> bool {
        self.ends.range(..=at).next_back().is_some_and(|(_, end)| at < *end)
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.ends.iter().map(|(start, end)| *start..*end)
    }

    pub fn iter(&self) -> impl Iterator<Item = Element> {
        self.ranges().flatten().map(Element)
    }

    pub fn insert(&mut self, Element(at): Element) {
        self.insert_range(at..at + 1);
    }

    pub fn remove(&mut self, Element(at): Element) {
        self.remove_range(at..at + 1);
    }

    pub fn pop_first(&mut self) -> Option<Element> {
        let first = self.iter().next()?;
        self.remove(first);
        Some(first)
    }

    pub fn insert_range(&mut self, Range { mut start, mut end }: Range<u32>) {
        if start >= end {
            return;
        }
        while let Some((&from, &to)) = self.ends.range(..=end).next_back().filter(|(_, to)| **to >= start) {
            self.ends.remove(&from);
            self.len -= to - from;
            (start, end) = (start.min(from), end.max(to));
        }
        self.ends.insert(start, end);
        self.len += end - start;
    }

    pub fn add(&mut self, other: &Self) {
        other.ranges().for_each(|range| self.insert_range(range));
    }

    pub fn subtract(&mut self, other: &Self) {
        other.ranges().for_each(|range| self.remove_range(range));
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.subtract(other);
        rest
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.first_shared(other, u32::MAX)
    }

    /// The first `most` elements that are in both sets.
    pub fn first_shared(&self, other: &Self, most: u32) -> Self {
        let mut shared = Self::default();
        for range in self.ranges() {
            let from = other.ends.range(..=range.start).next_back().map_or(range.start, |(start, _)| *start);
            for (start, end) in other.ends.range(from..range.end) {
                let start = range.start.max(*start);
                shared.insert_range(start..range.end.min(*end).min(start.saturating_add(most - shared.len)));
                if shared.len == most {
                    return shared;
                }
            }
        }
        shared
    }

    fn remove_range(&mut self, Range { start, end }: Range<u32>) {
        while let Some((&from, &to)) = self.ends.range(..end).next_back().filter(|(_, to)| **to > start) {
            self.ends.remove(&from);
            self.len -= to - from;
            self.insert_range(from..start);
            self.insert_range(end..to);
        }
        if self.is_empty() {
            // An emptied map would keep its node.
            self.ends.clear();
        }
    }
}

impl FromIterator<Element> for ElementSet {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        let mut set = Self::default();
        elements.into_iter().for_each(|element| set.insert(element));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn set(members: &BTreeSet<u32>) -> ElementSet {
        members.iter().copied().map(Element).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn behaves_as_a_plain_set(a in prop::collection::btree_set(0..40u32, 0..35), b in prop::collection::btree_set(0..40u32, 0..35), most in 0..20u32) {
            let mut union = set(&a);
            union.add(&set(&b));
            prop_assert_eq!(union, set(&(&a | &b)));
            prop_assert_eq!(set(&a).without(&set(&b)), set(&(&a - &b)));
            prop_assert_eq!(set(&a).first_shared(&set(&b), most), set(&a.intersection(&b).copied().take(most as usize).collect()));
            prop_assert_eq!(set(&a).len() as usize, a.len());
            prop_assert!((0..41).all(|at| set(&a).contains(Element(at)) == a.contains(&at)));
        }
    }
}
