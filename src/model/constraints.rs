//! What a pod asks of a host, besides room.

use std::{fmt, net::IpAddr};

use serde::Deserialize;

use super::{
    host::{Effect, Host, Taint},
    names::ClaimName,
    selector::{Selector, Test},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraints {
    pub required: Vec<HostRule>,
    /// Terms with their weights. A host scores the sum of those that it matches.
    pub preferred: Vec<(HostTerm, i32)>,
    pub tolerations: Vec<Toleration>,
    pub ports: Vec<HostPort>,
}

impl Constraints {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.covers(taint))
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
    Os,
    NodeSelector,
    NodeAffinity,
    Volume(ClaimName),
}

impl fmt::Display for RuleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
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
