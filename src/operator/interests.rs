//! Who wants to hear when something changes.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

/// Looks both ways, so that neither a change nor a departure costs more than it affects.
pub struct Interests<T, S> {
    by_topic: HashMap<T, HashSet<S>>,
    by_subscriber: HashMap<S, HashSet<T>>,
}

impl<T, S> Default for Interests<T, S> {
    fn default() -> Self {
        Self { by_topic: HashMap::new(), by_subscriber: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash, S: Clone + Eq + Hash> Interests<T, S> {
    pub fn insert(&mut self, topic: T, subscriber: S) {
        self.by_topic.entry(topic.clone()).or_default().insert(subscriber.clone());
        self.by_subscriber.entry(subscriber).or_default().insert(topic);
    }

    pub fn is_empty(&self) -> bool {
        self.by_topic.is_empty()
    }

    pub fn of(&self, topic: &T) -> Vec<S> {
        self.by_topic.get(topic).into_iter().flatten().cloned().collect()
    }

    /// A topic's subscribers. Those that are still interested must say so again.
    pub fn take(&mut self, topic: &T) -> HashSet<S> {
        let subscribers = self.by_topic.remove(topic).unwrap_or_default();
        subscribers.iter().for_each(|subscriber| unlink(&mut self.by_subscriber, subscriber, topic));
        subscribers
    }

    pub fn forget(&mut self, subscriber: &S) {
        for topic in self.by_subscriber.remove(subscriber).unwrap_or_default() {
            unlink(&mut self.by_topic, &topic, subscriber);
        }
    }
}

fn unlink<K: Eq + Hash, V: Eq + Hash>(links: &mut HashMap<K, HashSet<V>>, key: &K, value: &V) {
    if links.get_mut(key).is_some_and(|values| values.remove(value) && values.is_empty()) {
        links.remove(key);
    }
}
