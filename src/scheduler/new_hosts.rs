//! What a host that does not exist yet would have to be like to take a demand.

use std::{iter::repeat_n, sync::Arc};

use super::Scheduler;
use crate::model::{
    constraints::{Constraints, HostTerm},
    host::{HOSTNAME_LABEL, HostGroup},
    host_pattern::HostPattern,
    load::Load,
    queue::Queue,
    selector::{Labels, Selector, Test},
    site_index::LoadTest,
    stand_in::StandIn,
    task::{Demand, Shape},
};

const LONGEST_LABEL: usize = 63;
/// Further alternatives are left out, which only narrows the choice.
const MOST_TERMS: usize = 256;

impl Scheduler {
    /// Those for one run. `None` if no new host is known to qualify.
    pub(super) fn stand_ins_for(&self, queue: &Queue, demand: &Demand) -> Option<Vec<StandIn>> {
        let (per_host, mut all) = (demand.span.per_host(), Vec::new());
        // A master starts only if its worker would fit too.
        for (shape, count) in Demand::crews(demand.members().chain(demand.worker().map(|worker| (worker, 1)))) {
            let Shape { requests, constraints, .. } = &**shape;
            // Tasks that must share a host are one pod, or they might get a small node each.
            let together = per_host.unwrap_or(1).min(count);
            let stand_in = StandIn {
                requests: requests.times(together),
                nodes: Some(self.new_hosts_for(queue, constraints)).filter(|terms| !terms.is_empty())?,
                tolerations: constraints.tolerations.clone(),
                ports: constraints.ports.clone(),
                exclusive: demand.exclusive,
                gang: ((per_host.is_some() || demand.exclusive) && together < count).then_some(0),
                apart: per_host.is_some() && together < count,
            };
            all.extend(repeat_n(stand_in, count.div_ceil(together) as usize));
        }
        Some(all)
    }

    fn new_hosts_for(&self, queue: &Queue, constraints: &Arc<Constraints>) -> Vec<Selector> {
        let mut terms = match &queue.host_groups[..] {
            [] => vec![Selector::default()],
            groups => groups.iter().filter_map(|(name, _)| self.new_members(self.groups.get(name)?)).collect(),
        };
        for rule in &constraints.required {
            let own = Vec::from_iter(rule.terms.iter().filter_map(|term| self.by_labels(queue, constraints, term)));
            let both = terms.iter().flat_map(|one| own.iter().map(|other| Selector([&one.0[..], &other.0].concat())));
            terms = both.filter(could_match_a_new_host).take(MOST_TERMS).collect();
        }
        terms.retain(could_match_a_new_host);
        // Closed hosts are not named: Karpenter ignores a pod that tests host names, and that would be every stand-in.
        let shunned = by_name(&Test::NotIn(constraints.avoided.iter().map(|(name, _)| name.to_string()).collect()));
        terms.iter_mut().for_each(|term| term.0.extend(shunned.clone()));
        terms
    }

    /// Nobody can tell what a new host will be called.
    pub(super) fn new_members(&self, group: &HostGroup) -> Option<Selector> {
        let takes_all = group.patterns.iter().any(HostPattern::matches_all);
        let members = if takes_all { Some(Selector::default()) } else { group.selector.clone() };
        members.filter(|_| group.windows.iter().all(|window| window.contains(self.now)))
    }

    /// Karpenter ignores a pod that selects nodes by their fields. `None` if no new host is known to pass a load test.
    fn by_labels(&self, queue: &Queue, constraints: &Arc<Constraints>, term: &HostTerm) -> Option<Selector> {
        let mut tests = Vec::from_iter(term.labels.0.iter().cloned().chain(term.name.iter().filter_map(by_name)));
        for test in &term.load {
            if !self.hosts.iter().any(|host| test.is_reported_in(host.monitor.load())) {
                // It is a label or a slip, and an autoscaler knows which labels its nodes would have.
                let of_label = test.of_label()?;
                tests.extend((of_label != Test::NotIn(Vec::new())).then(|| (test.name().into(), of_label)));
            } else if self.fails_unread(queue, constraints, test) {
                return None;
            }
        }
        Some(Selector(tests))
    }

    /// Whether it has hosts, and all fail the test for want of a reading. A new one would be like them.
    fn fails_unread(&self, queue: &Queue, constraints: &Arc<Constraints>, test: &LoadTest) -> bool {
        let candidates = self.candidates(queue, constraints);
        let mut hosts = candidates.all.iter().map(|candidate| &self.hosts[candidate.host]);
        !(candidates.all.is_empty() || test.passes(&Load::new(), &Labels::new()))
            && hosts.all(|host| test.reading(host.monitor.load(), &host.spec.labels).is_none())
    }
}

fn by_name(test: &Test) -> Option<(String, Test)> {
    let Test::NotIn(names) = test else { return Some((HOSTNAME_LABEL.into(), test.clone())) };
    let names = Vec::from_iter(names.iter().filter(|name| name.len() <= LONGEST_LABEL).cloned());
    (!names.is_empty()).then(|| (HOSTNAME_LABEL.into(), Test::NotIn(names)))
}

fn could_match_a_new_host(Selector(tests): &Selector) -> bool {
    tests.iter().all(|(key, test)| {
        let passes_all = |value| tests.iter().all(|(other, test)| other != key || test.passes(value));
        match test {
            Test::In(values) => key != HOSTNAME_LABEL && values.iter().any(|value| passes_all(Some(value.as_str()))),
            Test::Absent => passes_all(None),
            _ => true,
        }
    })
}
