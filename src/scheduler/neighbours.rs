//! The pods around one pod, by domain, and which hosts its pod rules and theirs leave it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Scheduler,
    census::{Census, Counts, Question},
};
use crate::model::{
    affinity::{PodRule, PodTerm, Spread},
    constraints::{HostRule, RuleSource},
    host::Host,
    names::HostName,
    queue::Queue,
    task::Shape,
};

pub struct Neighbours<'a> {
    pod: &'a Shape,
    census: &'a Census,
    affinity: &'a [PodTerm],
    /// The pods that match all of `affinity`.
    wanted: Domains<'a>,
    /// The pods that its anti-affinity selects.
    shunned: Domains<'a>,
    /// The pods whose anti-affinity selects it.
    hostile: Domains<'a>,
    spreads: Vec<Balance<'a>>,
}

/// How many pods each domain has, if any: by topology key, then by its value.
#[derive(Default)]
struct Domains<'a>(BTreeMap<&'a str, HashMap<&'a str, i32>>);

/// How the pods of a spread lie.
struct Balance<'a> {
    spread: &'a Spread,
    /// The hosts whose pods count.
    hosts: HashSet<&'a HostName>,
    /// Has every domain of those hosts.
    counts: HashMap<&'a str, i32>,
    /// How many pods a domain may have already, and still take this one.
    most: i32,
    counts_itself: bool,
}

impl Scheduler {
    pub(super) fn neighbours<'a>(&'a self, queue: &Queue, pod: &'a Shape) -> Neighbours<'a> {
        let rules = &pod.constraints.pod_rules;
        let mut found = Neighbours { affinity: &rules.affinity, ..Neighbours::none(pod, &self.census) };
        if !rules.affinity.is_empty() {
            self.find_pods(&rules.affinity, true, |host, count| found.wanted.add(&rules.affinity, host, count));
        }
        for term in &rules.anti_affinity {
            self.find_pods([term], true, |host, count| found.shunned.add([term], host, count));
        }
        for (term, counts) in self.census.repelling(pod) {
            self.on_known_hosts(counts, |host, count| found.hostile.add([term], host, count));
        }
        found.spreads = rules.spreads.iter().map(|spread| self.balance(queue, pod, spread)).collect();
        found
    }

    /// Whether a pod's affinity asks for pods that are neither on a host nor among those that start with it.
    pub(super) fn has_none_to_join<'a>(&self, pod: &Shape, mut gang: impl Iterator<Item = &'a Shape>) -> bool {
        let affinity = &pod.constraints.pod_rules.affinity;
        if gang.any(|member| affinity.iter().all(|term| self.census.selects(term, member))) {
            return false;
        }
        let mut none = true;
        self.find_pods(affinity, true, |_, _| none = false);
        none
    }

    fn balance<'a>(&'a self, queue: &Queue, pod: &Shape, spread: &'a Spread) -> Balance<'a> {
        let constraints = &pod.constraints;
        let is_affinity = |rule: &&HostRule| matches!(rule.source, RuleSource::NodeSelector | RuleSource::NodeAffinity);
        let counts = |host: &&Host| {
            constraints.pod_rules.spreads.iter().all(|spread| domain(&spread.term, host).is_some())
                && (!spread.honors_node_affinity
                    || constraints.required.iter().filter(is_affinity).all(|rule| rule.admits(host)))
                && (!spread.honors_taints || constraints.barring_taint(host).is_none())
        };
        let pool = if spread.honors_node_affinity { self.pool(queue) } else { self.cluster_pool() };
        let hosts: Vec<_> = pool.members.iter().map(|(host, _)| &self.hosts[*host].spec).filter(counts).collect();
        let mut balance = Balance {
            spread,
            hosts: hosts.iter().map(|host| &host.name).collect(),
            counts: hosts.iter().filter_map(|host| Some((domain(&spread.term, host)?, 0))).collect(),
            most: 0,
            counts_itself: self.census.selects(&spread.term, pod),
        };
        self.find_pods([&spread.term], false, |host, count| balance.add(host, count));
        balance.settle();
        balance
    }

    /// Visits each host that has pods which match all the terms.
    fn find_pods<'a, 't>(
        &'a self,
        terms: impl IntoIterator<Item = &'t PodTerm>,
        with_leaving: bool,
        visit: impl FnMut(&'a Host, i32),
    ) {
        let question = Question { sets: terms.into_iter().map(|term| term.pods.clone()).collect(), with_leaving };
        self.census
            .answer(question, self.occupants.iter().map(|(_, pod)| pod), |counts| self.on_known_hosts(counts, visit));
    }

    fn on_known_hosts<'a>(&'a self, counts: &Counts, mut visit: impl FnMut(&'a Host, i32)) {
        for (host, count) in counts.iter().filter_map(|(name, count)| Some((self.host(name)?, *count))) {
            visit(host, count);
        }
    }
}

impl<'a> Neighbours<'a> {
    /// Sees no pod but those that it is told of, and heeds only anti-affinity, which no other pod could satisfy.
    pub fn none(pod: &'a Shape, census: &'a Census) -> Self {
        let (affinity, wanted, shunned, hostile, spreads) = Default::default();
        Self { pod, census, affinity, wanted, shunned, hostile, spreads }
    }

    /// Whether other pods have a say in where this one goes.
    pub fn matter(&self) -> bool {
        self.pod.constraints.has_pod_rules() || !self.hostile.0.is_empty()
    }

    /// Counts a pod of the same gang that is put on a host, with a `change` of 1, or taken off it, with -1.
    pub fn count(&mut self, mate: &'a Shape, host: &'a Host, change: i32) {
        let (pod, census) = (self.pod, self.census);
        let selecting = |of: &'a Shape, whom: &'a Shape| {
            of.constraints.pod_rules.anti_affinity.iter().filter(move |term| census.selects(term, whom))
        };
        if self.is_wanted(mate) {
            self.wanted.add(self.affinity, host, change);
        }
        self.shunned.add(selecting(pod, mate), host, change);
        self.hostile.add(selecting(mate, pod), host, change);
        for balance in self.spreads.iter_mut().filter(|balance| census.selects(&balance.spread.term, mate)) {
            balance.add(host, change);
            balance.settle();
        }
    }

    pub fn broken_rule(&self, host: &Host) -> Option<PodRule> {
        // The first of a set of pods that want to be together has none to join, and may go anywhere.
        let is_first = || self.wanted.0.is_empty() && self.is_wanted(self.pod);
        if !self.affinity.iter().all(|term| self.wanted.has(&term.topology_key, host)) && !is_first() {
            Some(PodRule::Affinity)
        } else if self.shunned.any_has(host) {
            Some(PodRule::AntiAffinity)
        } else if !self.spreads.iter().all(|balance| balance.admits(host)) {
            Some(PodRule::Spread)
        } else {
            self.hostile.any_has(host).then_some(PodRule::OthersAntiAffinity)
        }
    }

    fn is_wanted(&self, pod: &Shape) -> bool {
        self.affinity.iter().all(|term| self.census.selects(term, pod))
    }
}

impl<'a> Domains<'a> {
    fn add(&mut self, terms: impl IntoIterator<Item = &'a PodTerm>, host: &'a Host, change: i32) {
        for (key, value) in terms.into_iter().filter_map(|term| Some((&*term.topology_key, domain(term, host)?))) {
            let counts = self.0.entry(key).or_default();
            let count = counts.entry(value).or_default();
            *count += change;
            if *count == 0 && counts.remove(value).is_some() && counts.is_empty() {
                self.0.remove(key);
            }
        }
    }

    fn has(&self, key: &str, host: &Host) -> bool {
        self.0.get(key).zip(host.labels.get(key)).is_some_and(|(counts, value)| counts.contains_key(value.as_str()))
    }

    fn any_has(&self, host: &Host) -> bool {
        self.0.keys().any(|key| self.has(key, host))
    }
}

impl<'a> Balance<'a> {
    fn add(&mut self, host: &'a Host, change: i32) {
        if let Some(domain) = domain(&self.spread.term, host).filter(|_| self.hosts.contains(&host.name)) {
            *self.counts.entry(domain).or_default() += change;
        }
    }

    fn settle(&mut self) {
        let least = self.counts.values().min().filter(|_| self.counts.len() >= self.spread.min_domains);
        self.most = (least.unwrap_or(&0) - i32::from(self.counts_itself)).saturating_add(self.spread.max_skew);
    }

    fn admits(&self, host: &Host) -> bool {
        domain(&self.spread.term, host).is_some_and(|domain| *self.counts.get(domain).unwrap_or(&0) <= self.most)
    }
}

pub fn domain<'a>(term: &PodTerm, host: &'a Host) -> Option<&'a str> {
    host.labels.get(&*term.topology_key).map(String::as_str)
}
