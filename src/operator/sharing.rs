//! Keeping one copy of what many jobs have in common.

use std::{collections::HashSet, hash::Hash, sync::Arc};

use serde::Serialize;
use sha2::{Digest as _, Sha256};

const SMALLEST_SWEEP: usize = 64;

/// Hands out one `Arc` for all equal values.
pub struct Pool<T> {
    values: HashSet<Arc<T>>,
    /// Those that nobody holds are dropped once there are so many in all.
    sweep_at: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { values: HashSet::new(), sweep_at: SMALLEST_SWEEP }
    }
}

impl<T: Eq + Hash> Pool<T> {
    pub fn share(&mut self, value: T) -> Arc<T> {
        if let Some(known) = self.values.get(&value) {
            return known.clone();
        }
        if self.values.len() >= self.sweep_at {
            self.values.retain(|value| Arc::strong_count(value) > 1);
            self.sweep_at = SMALLEST_SWEEP.max(2 * self.values.len());
        }
        let value = Arc::new(value);
        self.values.insert(value.clone());
        value
    }
}

/// Stands in for a value that is kept only to be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    /// `None` if it has no JSON form.
    pub fn of(value: &impl Serialize) -> Option<Self> {
        Some(Self(Sha256::digest(serde_json::to_vec(value).ok()?).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_share_a_copy_and_those_that_nobody_holds_do_not_pile_up() {
        let mut pool = Pool::default();
        let held = pool.share(0);
        (1..10_000).for_each(|value| assert_eq!(*pool.share(value), value));
        assert!(Arc::ptr_eq(&held, &pool.share(0)));
        assert!(pool.values.len() <= SMALLEST_SWEEP);
    }
}
