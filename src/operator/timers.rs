//! When to look at things again.

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
    time::Duration,
};

use crate::model::time::Time;

/// At most one time for each key: the earliest that was asked for.
pub struct Timers<K> {
    by_key: HashMap<K, Time>,
    in_order: BTreeSet<(Time, K)>,
}

impl<K> Default for Timers<K> {
    fn default() -> Self {
        Self { by_key: HashMap::new(), in_order: BTreeSet::new() }
    }
}

impl<K: Clone + Ord + Hash> Timers<K> {
    pub fn set(&mut self, key: K, at: Time) {
        if self.by_key.get(&key).is_none_or(|set| at < *set) {
            self.cancel(&key);
            self.by_key.insert(key.clone(), at);
            self.in_order.insert((at, key));
        }
    }

    pub fn cancel(&mut self, key: &K) {
        if let Some((key, at)) = self.by_key.remove_entry(key) {
            self.in_order.remove(&(at, key));
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.by_key.contains_key(key)
    }

    pub fn next(&self) -> Option<Time> {
        self.in_order.first().map(|(at, _)| *at)
    }

    pub fn pop_due(&mut self, now: Time) -> Option<K> {
        let (_, key) = self.in_order.first().filter(|(at, _)| *at <= now)?.clone();
        self.cancel(&key);
        Some(key)
    }
}

/// The pause after so many failures in a row: `first`, doubling up to `longest`.
pub fn backoff(failures: u32, first: Duration, longest: Duration) -> Duration {
    first.saturating_mul(2u32.saturating_pow(failures.saturating_sub(1))).min(longest)
}
