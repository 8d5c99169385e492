//! Whether a demand's pods can be put on hosts, found by trying every way.

use std::{collections::HashMap, iter::successors};

use super::{Checker, is_open};
use crate::model::{
    affinity::{PodRule, PodTerm, Spread},
    host::Host,
    names::HostName,
    resources::Amount,
    task::{Activity, Demand, Occupant, Shape, Span},
};

#[derive(Clone)]
pub struct Seating<'a> {
    checker: &'a Checker,
    demand: &'a Demand,
    pods: Vec<Pod<'a>>,
    /// On empty hosts, affinity and spread are taken to hold, since the right pods could come.
    empty: bool,
}

#[derive(Clone, Copy)]
struct Pod<'a> {
    shape: &'a Shape,
    host: &'a Host,
    /// `None` for one of the demand's own.
    occupant: Option<&'a Occupant>,
}

impl<'a> Seating<'a> {
    pub fn now(checker: &'a Checker, demand: &'a Demand) -> Self {
        let pod = |pod: &'a Occupant| {
            Some(Pod { shape: &pod.shape, host: checker.hosts.get(&pod.host)?, occupant: Some(pod) })
        };
        Self { checker, demand, pods: checker.running.values().filter_map(pod).collect(), empty: false }
    }

    pub fn on_empty_hosts(checker: &'a Checker, demand: &'a Demand) -> Self {
        Self { checker, demand, pods: Vec::new(), empty: true }
    }

    /// Whether the pods may go to these hosts, in some order.
    pub fn allows(&self, hosts: &[HostName]) -> bool {
        let seats = self.shapes().zip(hosts).map(|(shape, host)| (shape, &self.checker.hosts[host]));
        self.spans(&hosts.iter().collect::<Vec<_>>()) && self.takes_in_some_order(&seats.collect::<Vec<_>>())
    }

    /// Whether there are hosts for the pods, taken in the demand's order.
    pub fn is_possible(&self) -> bool {
        if self.hosts_are_independent() { self.seats() >= self.demand.size() as usize } else { self.has_some_way() }
    }

    /// Whether a pod on one host has no bearing on another host, and the demand's pods are alike.
    fn hosts_are_independent(&self) -> bool {
        let mut everyone = self.pods.iter().map(|pod| pod.shape).chain([&*self.demand.shape]);
        (self.demand.span == Span::Any && self.checker.policy.limits.is_empty())
            && self.demand.members().all(|(shape, _)| *shape == self.demand.shape)
            && everyone.all(|shape| !shape.constraints.has_pod_rules())
    }

    /// Fills each host apart from the others, which is quick enough for a large gang.
    fn seats(&self) -> usize {
        let mut by_host = HashMap::<_, Vec<_>>::new();
        self.pods.iter().for_each(|pod| by_host.entry(&pod.host.name).or_default().push(*pod));
        let seats_on = |host: &'a Host| {
            let alone = Self { pods: by_host.remove(&host.name).unwrap_or_default(), ..*self };
            let fuller = successors(Some(alone), |seating| seating.with(&self.demand.shape, host));
            fuller.skip(1).take(self.demand.size() as usize).count()
        };
        self.checker.hosts.values().map(seats_on).sum()
    }

    fn has_some_way(&self) -> bool {
        let own: Vec<_> = self.pods.iter().filter(|pod| pod.occupant.is_none()).map(|pod| &pod.host.name).collect();
        self.spans(&own)
            && self.shapes().nth(own.len()).is_none_or(|shape| {
                self.checker.hosts.values().any(|host| self.with(shape, host).is_some_and(|next| next.has_some_way()))
            })
    }

    /// The same, though a pod may need a later one to be seated first.
    pub fn is_possible_in_some_order(&self) -> bool {
        let extend = |ways: Vec<Vec<HostName>>, _| {
            let hosts = self.checker.hosts.keys();
            hosts.flat_map(|host| ways.iter().map(move |way| [way, &[host.clone()][..]].concat())).collect()
        };
        let every_way = || self.shapes().fold(vec![vec![]], extend);
        self.is_possible() || (!self.hosts_are_independent() && every_way().iter().any(|hosts| self.allows(hosts)))
    }

    pub fn suits_some_pod_nowhere(&self) -> bool {
        self.shapes().any(|shape| self.checker.hosts.values().all(|host| self.with(shape, host).is_none()))
    }

    pub fn has_none_to_join(&self) -> bool {
        let everyone = || self.pods.iter().map(|pod| pod.shape).chain(self.shapes());
        self.shapes().any(|shape| !everyone().any(|other| self.wants(shape, other)))
    }

    pub fn is_subject_to(&self, rule: PodRule) -> bool {
        let everyone = || self.pods.iter().map(|pod| pod.shape).chain(self.shapes());
        self.shapes().any(|shape| match rule {
            PodRule::Affinity => !shape.constraints.pod_rules.affinity.is_empty(),
            PodRule::AntiAffinity => everyone().any(|other| self.shunning(shape, other).next().is_some()),
            PodRule::Spread => !shape.constraints.pod_rules.spreads.is_empty(),
            PodRule::OthersAntiAffinity => everyone().any(|other| self.shunning(other, shape).next().is_some()),
        })
    }

    fn shapes(&self) -> impl Iterator<Item = &'a Shape> + use<'a> {
        self.demand.shapes().map(|shape| &**shape)
    }

    fn spans(&self, hosts: &[&HostName]) -> bool {
        let together = |a: usize, b: usize| match self.demand.span {
            Span::Any => hosts[a] == hosts[b],
            Span::OneHost => true,
            Span::PerHost(count) => a / count as usize == b / count as usize,
        };
        (0..hosts.len()).all(|a| (0..a).all(|b| together(a, b) == (hosts[a] == hosts[b])))
    }

    fn takes_in_some_order(&self, seats: &[(&'a Shape, &'a Host)]) -> bool {
        let can_go_first = |at: usize| {
            let mut rest = seats.to_vec();
            let (shape, host) = rest.remove(at);
            self.with(shape, host).is_some_and(|next| next.takes_in_some_order(&rest))
        };
        seats.is_empty() || (0..seats.len()).any(can_go_first)
    }

    /// With one more pod, if it may go there.
    fn with(&self, shape: &'a Shape, host: &'a Host) -> Option<Self> {
        let here = || self.pods.iter().filter(|pod| pod.host.name == host.name);
        let used = |resource| here().map(|pod| pod.shape.requests.get(&resource)).sum::<Amount>();
        let mut other_runs = here().filter_map(|pod| pod.occupant?.charge.as_ref());
        let mates: Vec<_> =
            self.pods.iter().filter(|pod| pod.occupant.is_none()).map(|pod| (pod.shape, pod.host)).collect();
        let fits = is_open(host)
            && tolerates(shape, host)
            && shape.requests.iter().all(|(resource, asked)| host.allocatable.get(&resource) >= used(resource) + asked)
            && (shape.constraints.ports.is_empty() || here().all(|pod| pod.shape.constraints.ports.is_empty()))
            && other_runs.all(|charge| !charge.exclusive && !self.demand.exclusive)
            && (self.empty || !self.checker.is_shut(host, self.demand))
            && (self.empty || !self.checker.is_limited(host, self.demand, shape, &mates))
            && self.affinity_holds(shape, host)
            && self.pods.iter().all(|pod| {
                let mut terms = self.shunning(shape, pod.shape).chain(self.shunning(pod.shape, shape));
                !terms.any(|term| same_domain(term, host, pod.host))
            })
            && shape.constraints.pod_rules.spreads.iter().all(|spread| self.spread_holds(spread, shape, host));
        fits.then(|| Self { pods: [&self.pods[..], &[Pod { shape, host, occupant: None }]].concat(), ..*self })
    }

    fn affinity_holds(&self, shape: &Shape, host: &Host) -> bool {
        let terms = &shape.constraints.pod_rules.affinity;
        let wanted = || self.pods.iter().filter(|pod| self.wants(shape, pod.shape));
        let is_first =
            || self.wants(shape, shape) && wanted().all(|pod| terms.iter().all(|term| !has_domain(term, pod.host)));
        terms.iter().all(|term| {
            has_domain(term, host)
                && (self.empty || is_first() || wanted().any(|pod| same_domain(term, host, pod.host)))
        })
    }

    fn spread_holds(&self, spread: &Spread, shape: &Shape, host: &Host) -> bool {
        let term = &spread.term;
        let counts = |host: &Host| has_domain(term, host) && (!spread.honors_taints || tolerates(shape, host));
        let pods_near = |host: &Host| {
            let staying =
                self.pods.iter().filter(|pod| pod.occupant.is_none_or(|pod| pod.activity != Activity::Leaving));
            staying
                .filter(|pod| counts(pod.host) && same_domain(term, host, pod.host) && self.selects(term, pod.shape))
                .count()
        };
        let mut domains: Vec<_> = self.checker.hosts.values().filter(|host| counts(host)).collect();
        domains.sort_by_key(|host| &host.labels[&*term.topology_key]);
        domains.dedup_by(|a, b| same_domain(term, a, b));
        let least = domains.iter().map(|host| pods_near(host)).min().filter(|_| domains.len() >= spread.min_domains);
        let after = pods_near(host) + usize::from(self.selects(term, shape));
        has_domain(term, host) && (self.empty || after <= least.unwrap_or(0) + spread.max_skew as usize)
    }

    fn wants(&self, shape: &Shape, other: &Shape) -> bool {
        shape.constraints.pod_rules.affinity.iter().all(|term| self.selects(term, other))
    }

    fn shunning<'s>(&'s self, shape: &'s Shape, other: &'s Shape) -> impl Iterator<Item = &'s PodTerm> {
        shape.constraints.pod_rules.anti_affinity.iter().filter(|term| self.selects(term, other))
    }

    fn selects(&self, PodTerm { pods, .. }: &PodTerm, shape: &Shape) -> bool {
        let namespace = &shape.identity.namespace;
        let by_label = pods.namespace_selector.as_ref().zip(self.checker.namespaces.get(namespace));
        (pods.namespaces.contains(namespace) || by_label.is_some_and(|(selector, labels)| selector.matches(labels)))
            && pods.selector.as_ref().is_some_and(|selector| selector.matches(&shape.identity.labels))
    }
}

fn tolerates(shape: &Shape, host: &Host) -> bool {
    host.taints.is_empty() || !shape.constraints.tolerations.is_empty()
}

fn has_domain(term: &PodTerm, host: &Host) -> bool {
    host.labels.contains_key(&*term.topology_key)
}

fn same_domain(term: &PodTerm, a: &Host, b: &Host) -> bool {
    has_domain(term, a) && a.labels.get(&*term.topology_key) == b.labels.get(&*term.topology_key)
}
