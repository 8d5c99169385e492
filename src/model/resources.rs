//! Amounts of CPU, memory and whatever else a host offers.

use std::{
    collections::BTreeMap,
    fmt,
    iter::Sum,
    ops::{AddAssign, SubAssign},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::quantity::{Quantity, RoundedBytes};

/// Thousandths of a CPU; whole units of anything else.
pub type Amount = i64;

/// Amounts as someone stated them. Unlike in [`Resources`], an absent one is not the same as zero.
pub type Stated = BTreeMap<Resource, Amount>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Resource {
    Cpu,
    Memory,
    Pods,
    Other(Arc<str>),
}

impl Resource {
    /// What limits count a job by, however many pods it has.
    pub fn jobs() -> Self {
        Self::Other("jobs".into())
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::Pods => "pods",
            Self::Other(name) => name,
        }
    }

    pub fn amount(&self, quantity: Quantity) -> Amount {
        if *self == Self::Cpu { quantity.millis() } else { quantity.units() }
    }

    pub fn quantity(&self, amount: Amount) -> Quantity {
        if *self == Self::Cpu { Quantity::from_millis(amount) } else { Quantity::from_units(amount) }
    }

    /// An amount for people to read: `4.35` CPUs, `58.7Gi`.
    pub fn rounded(&self, amount: Amount) -> String {
        let in_bytes = |name: &str| name == "memory" || name.ends_with("storage") || name.starts_with("hugepages-");
        let value = self.quantity(amount).to_f64();
        if in_bytes(self.as_str()) { RoundedBytes(value).to_string() } else { value.to_string() }
    }
}

impl From<&str> for Resource {
    fn from(name: &str) -> Self {
        match name {
            "cpu" => Self::Cpu,
            "memory" => Self::Memory,
            "pods" => Self::Pods,
            other => Self::Other(other.into()),
        }
    }
}

impl From<String> for Resource {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<Resource> for String {
    fn from(resource: Resource) -> Self {
        resource.as_str().into()
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// An amount of every resource. The three that every pod takes need no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    pub cpu: Amount,
    pub memory: Amount,
    pub pods: Amount,
    /// Sorted by name, with no zero, so that equal amounts compare equal.
    other: Vec<(Arc<str>, Amount)>,
}

impl Resources {
    pub fn get(&self, resource: &Resource) -> Amount {
        match resource {
            Resource::Cpu => self.cpu,
            Resource::Memory => self.memory,
            Resource::Pods => self.pods,
            Resource::Other(name) => self.other(name),
        }
    }

    pub fn set(&mut self, resource: &Resource, amount: Amount) {
        match resource {
            Resource::Cpu => self.cpu = amount,
            Resource::Memory => self.memory = amount,
            Resource::Pods => self.pods = amount,
            Resource::Other(name) => match (self.other.binary_search_by(|(known, _)| known.cmp(name)), amount) {
                (Ok(at), 0) => drop(self.other.remove(at)),
                (Ok(at), _) => self.other[at].1 = amount,
                (Err(_), 0) => {}
                (Err(at), _) => self.other.insert(at, (name.clone(), amount)),
            },
        }
    }

    /// Every amount that is not zero.
    pub fn iter(&self) -> impl Iterator<Item = (Resource, Amount)> {
        let other = self.other.iter().map(|(name, amount)| (Resource::Other(name.clone()), *amount));
        let common = [(Resource::Cpu, self.cpu), (Resource::Memory, self.memory), (Resource::Pods, self.pods)];
        common.into_iter().filter(|(_, amount)| *amount != 0).chain(other)
    }

    /// The first resource of which this request asks more than is `available`.
    pub fn beyond(&self, available: &Self) -> Option<Resource> {
        self.beyond_rest(available, &Self::default())
    }

    /// The first resource of which this request asks more than what is `used` leaves of `all`.
    pub fn beyond_rest(&self, all: &Self, used: &Self) -> Option<Resource> {
        let short = |asked: Amount, all: Amount, used: Amount| asked > 0 && asked > all.saturating_sub(used);
        if short(self.cpu, all.cpu, used.cpu) {
            Some(Resource::Cpu)
        } else if short(self.memory, all.memory, used.memory) {
            Some(Resource::Memory)
        } else if short(self.pods, all.pods, used.pods) {
            Some(Resource::Pods)
        } else {
            let (name, _) = self.other.iter().find(|(name, asked)| short(*asked, all.other(name), used.other(name)))?;
            Some(Resource::Other(name.clone()))
        }
    }

    /// How many times this request fits in what is `available`.
    pub fn times_within(&self, available: &Self) -> u32 {
        let common = [(self.cpu, available.cpu), (self.memory, available.memory), (self.pods, available.pods)];
        let all = common.into_iter().chain(self.other.iter().map(|(name, asked)| (*asked, available.other(name))));
        let times = all.filter(|(asked, _)| *asked > 0).map(|(asked, available)| available.max(0) / asked).min();
        times.and_then(|times| times.try_into().ok()).unwrap_or(u32::MAX)
    }

    pub fn times(&self, count: u32) -> Self {
        let mut product = Self::default();
        product.combine(self, |_, amount| amount.saturating_mul(count.into()));
        product
    }

    /// Raises each amount to that in `floor`, where that is larger.
    pub fn raise_to(&mut self, floor: &Self) {
        self.combine(floor, Amount::max);
    }

    /// Lowers each amount to that in `ceiling`, where that is smaller.
    pub fn lower_to(&mut self, ceiling: &Self) {
        (self.cpu, self.memory) = (self.cpu.min(ceiling.cpu), self.memory.min(ceiling.memory));
        self.pods = self.pods.min(ceiling.pods);
        self.other.iter_mut().for_each(|(name, amount)| *amount = ceiling.other(name).min(*amount));
        self.other.retain(|(_, amount)| *amount != 0);
    }

    pub fn positive(&self) -> Self {
        self.iter().filter(|(_, amount)| *amount > 0).collect()
    }

    pub fn cpus(&self) -> f64 {
        self.cpu as f64 / 1000.0
    }

    /// Of any maker.
    pub fn gpus(&self) -> Amount {
        let is_gpu = |name: &str| name.ends_with("/gpu") || name.starts_with("gpu.");
        self.other.iter().filter(|(name, _)| is_gpu(name)).fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    fn other(&self, name: &str) -> Amount {
        self.other.iter().find(|(known, _)| **known == *name).map_or(0, |(_, amount)| *amount)
    }

    fn combine(&mut self, with: &Self, operation: impl Fn(Amount, Amount) -> Amount) {
        self.cpu = operation(self.cpu, with.cpu);
        self.memory = operation(self.memory, with.memory);
        self.pods = operation(self.pods, with.pods);
        for (name, amount) in &with.other {
            self.set(&Resource::Other(name.clone()), operation(self.other(name), *amount));
        }
    }
}

impl AddAssign<&Self> for Resources {
    fn add_assign(&mut self, more: &Self) {
        self.combine(more, Amount::saturating_add);
    }
}

impl SubAssign<&Self> for Resources {
    fn sub_assign(&mut self, less: &Self) {
        self.combine(less, Amount::saturating_sub);
    }
}

impl<'a> Sum<&'a Self> for Resources {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

impl FromIterator<(Resource, Amount)> for Resources {
    fn from_iter<I: IntoIterator<Item = (Resource, Amount)>>(amounts: I) -> Self {
        let mut resources = Self::default();
        for (resource, amount) in amounts {
            resources.set(&resource, amount);
        }
        resources
    }
}

/// `cpu 2, memory 4Gi`. The pod count goes without saying.
impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.iter().filter(|(resource, _)| *resource != Resource::Pods);
        let parts: Vec<_> =
            shown.map(|(resource, amount)| format!("{resource} {}", resource.rounded(amount))).collect();
        f.write_str(&if parts.is_empty() { "one more pod".into() } else { parts.join(", ") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpus(count: Amount) -> Resources {
        Resources::from_iter([("nvidia.com/gpu".into(), count)])
    }

    #[test]
    fn taking_away_what_was_added_leaves_no_trace() {
        let mut used = Resources::default();
        used += &gpus(2);
        used -= &gpus(2);
        assert_eq!(used, Resources::default());
    }

    #[test]
    fn a_resource_that_a_host_lacks_is_short() {
        assert_eq!(gpus(1).beyond(&Resources::default()), Some("nvidia.com/gpu".into()));
        assert_eq!(gpus(1).beyond(&gpus(1)), None);
    }

    #[test]
    fn an_overbooked_resource_does_not_stop_a_request_for_none_of_it() {
        let free = Resources { cpu: -500, memory: 10, ..Resources::default() };
        assert_eq!(Resources { memory: 10, ..Resources::default() }.beyond(&free), None);
    }
}
