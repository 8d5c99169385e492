//! What a pod asks of a host, besides room.

use std::{
    collections::BTreeSet,
    fmt,
    hash::{Hash, Hasher},
    net::IpAddr,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    affinity::PodRules,
    host::{Effect, Host, Taint},
    load::Load,
    names::{ClaimName, HostName},
    selector::{Selector, Test},
    site_index::LoadTest,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraints {
    pub required: Vec<HostRule>,
    /// Terms with their weights. A host scores the sum of those that it matches.
    pub preferred: Vec<(HostTerm, i32)>,
    pub tolerations: Vec<Toleration>,
    pub ports: Vec<HostPort>,
    /// The hosts on which its job failed to start, each with the cause.
    pub avoided: Vec<(HostName, Arc<str>)>,
    pub pod_rules: PodRules,
}

impl Constraints {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.covers(taint))
    }

    /// The first of a host's taints that keeps the pod off it.
    pub fn barring_taint<'a>(&self, host: &'a Host) -> Option<&'a Taint> {
        host.taints.iter().find(|taint| taint.effect != Effect::PreferNoSchedule && !self.tolerates(taint))
    }

    pub fn load_tests(&self) -> impl Iterator<Item = &LoadTest> {
        self.required.iter().flat_map(|rule| &rule.terms).flat_map(|term| &term.load)
    }

    /// A test that keeps the pod off a host that otherwise suits it.
    pub fn failed_load_test(&self, host: &Host, load: &Load) -> Option<&LoadTest> {
        self.load_tests().next()?;
        self.required.iter().find_map(|rule| {
            let terms = rule.terms.iter().filter(|term| term.matches(host));
            // `None` is the least, and one term that fails no test is enough.
            terms.map(|term| term.load.iter().find(|test| !test.passes(load, &host.labels))).min()?
        })
    }

    pub fn has_pod_rules(&self) -> bool {
        self.pod_rules.terms().next().is_some()
    }

    /// Whether any of its pod rules looks at that label of a pod.
    pub fn selects_on(&self, key: &str) -> bool {
        self.pod_rules.terms().flat_map(|term| term.pods.label_keys()).any(|selected| selected == key)
    }

    pub fn avoiding(&self, host: HostName, cause: Arc<str>) -> Self {
        let mut narrower = self.clone();
        narrower.avoided.push((host, cause));
        narrower
    }

    pub fn only_on(&self, hosts: BTreeSet<HostName>) -> Self {
        self.tied(Test::In(hosts.iter().map(HostName::to_string).collect()))
    }

    pub fn not_on(&self, hosts: BTreeSet<HostName>) -> Self {
        self.tied(Test::NotIn(hosts.iter().map(HostName::to_string).collect()))
    }

    fn tied(&self, name: Test) -> Self {
        let mut narrower = self.clone();
        let terms = vec![HostTerm { name: vec![name], ..HostTerm::default() }];
        narrower.required.push(HostRule { source: RuleSource::Job, terms });
        narrower
    }
}

/// Constraints that are equal if they allow and prefer the same hosts, whatever pods are on those.
#[derive(Clone)]
pub struct HostChoice(pub Arc<Constraints>);

impl HostChoice {
    fn parts(&self) -> impl Eq + Hash {
        let Constraints { required, preferred, tolerations, avoided, pod_rules, ports: _ } = &*self.0;
        (required, preferred, tolerations, avoided, Vec::from_iter(pod_rules.needed_labels()))
    }
}

impl PartialEq for HostChoice {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.parts() == other.parts()
    }
}

impl Eq for HostChoice {}

impl Hash for HostChoice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// A host must match one of the terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostRule {
    pub source: RuleSource,
    pub terms: Vec<HostTerm>,
}

impl HostRule {
    pub fn admits(&self, host: &Host) -> bool {
        self.terms.iter().any(|term| term.matches(host))
    }
}

/// Where a rule was written, so that a refusal can name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleSource {
    Job,
    Os,
    NodeSelector,
    NodeAffinity,
    Volume(ClaimName),
}

impl fmt::Display for RuleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Job => f.write_str("the hosts that its job is tied to"),
            Self::Os => f.write_str("the pod's os"),
            Self::NodeSelector => f.write_str("the pod's nodeSelector"),
            Self::NodeAffinity => f.write_str("the pod's required node affinity"),
            Self::Volume(claim) => write!(f, "the node affinity of the volume behind claim {claim}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct HostTerm {
    pub labels: Selector,
    pub name: Vec<Test>,
    /// These change with every sample, so `matches` leaves them out.
    pub load: Vec<LoadTest>,
}

impl HostTerm {
    pub fn matches(&self, host: &Host) -> bool {
        self.labels.matches(&host.labels) && self.name.iter().all(|test| test.passes(Some(host.name.as_str())))
    }
}

/// `None` stands for any key, value or effect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toleration {
    pub key: Option<String>,
    pub value: Option<String>,
    pub effect: Option<Effect>,
}

impl Toleration {
    fn covers(&self, taint: &Taint) -> bool {
        self.key.as_ref().is_none_or(|key| *key == taint.key)
            && self.value.as_ref().is_none_or(|value| *value == taint.value)
            && self.effect.is_none_or(|effect| effect == taint.effect)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub number: u16,
    pub protocol: Protocol,
    /// `None` takes the port on every address.
    pub address: Option<IpAddr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Protocol {
    #[default]
    Tcp,
    Udp,
    Sctp,
}

impl HostPort {
    pub fn clashes_with(&self, other: &Self) -> bool {
        let share_address = self.address.zip(other.address).is_none_or(|(ours, theirs)| ours == theirs);
        self.number == other.number && self.protocol == other.protocol && share_address
    }
}
