//! Sets of hosts, and how a HostGroup states one.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};

use crate::{
    api::{host_group::HostGroupSpec, keys::HOSTNAME_LABEL},
    model::host_pattern::matches_wildcards,
};

/// It keeps a pattern within the length of a name.
const RANGES_IN_A_PATTERN: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HostSet {
    /// Names, and patterns with `*`.
    Only(BTreeSet<String>),
    /// A cluster may have hosts that its files do not list.
    AllBut(BTreeSet<String>),
}

impl HostSet {
    pub const NONE: Self = Self::Only(BTreeSet::new());
    pub const ALL: Self = Self::AllBut(BTreeSet::new());

    pub fn listed(&self) -> &BTreeSet<String> {
        let (Self::Only(names) | Self::AllBut(names)) = self;
        names
    }

    pub fn complement(self) -> Self {
        match self {
            Self::Only(names) => Self::AllBut(names),
            Self::AllBut(names) => Self::Only(names),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Only(mut ours), Self::Only(theirs)) => {
                ours.extend(theirs);
                Self::Only(ours)
            }
            (Self::AllBut(ours), Self::AllBut(theirs)) => Self::AllBut(&ours & &theirs),
            (Self::AllBut(mut out), Self::Only(back)) | (Self::Only(back), Self::AllBut(mut out)) => {
                for name in &back {
                    if name.contains('*') {
                        out.retain(|host| !matches_wildcards(name, host));
                    } else {
                        out.remove(name);
                    }
                }
                Self::AllBut(out)
            }
        }
    }

    pub fn without(self, other: Self) -> Self {
        self.complement().or(other).complement()
    }

    pub fn spec(&self) -> HostGroupSpec {
        match self {
            Self::Only(names) => {
                HostGroupSpec { hosts: (!names.is_empty()).then(|| condensed(names)), ..Default::default() }
            }
            Self::AllBut(names) => {
                let values = Some(Vec::from_iter(names.iter().cloned()));
                let others = LabelSelectorRequirement { key: HOSTNAME_LABEL.into(), operator: "NotIn".into(), values };
                let match_expressions = (!names.is_empty()).then_some(vec![others]);
                let node_selector = Some(LabelSelector { match_expressions, match_labels: None });
                HostGroupSpec { node_selector, ..Default::default() }
            }
        }
    }
}

/// `r[1,3]n[08-10]`, as at most `most` names.
pub fn expanded(text: &str, most: usize) -> Result<Option<Vec<String>>, String> {
    let (mut names, mut rest) = (vec![String::new()], text);
    let bad = || format!("{text:?} is not a name such as node01 or node[01-16]");
    while let Some((before, after)) = rest.split_once('[') {
        let (list, after) = after.split_once(']').ok_or_else(bad)?;
        let mut longer = Vec::new();
        for range in list.split(',') {
            let (first, last) = range.split_once(['-', ':']).unwrap_or((range, range));
            let [from, to] = [first, last].map(|digits| digits.trim().parse::<u64>().ok());
            let (from, to) = from.zip(to).filter(|(from, to)| from <= to).ok_or_else(bad)?;
            if (to - from).saturating_add(1).saturating_mul(names.len() as u64) > (most - longer.len()) as u64 {
                return Ok(None);
            }
            let width = first.trim().len();
            longer.extend(names.iter().flat_map(|name| (from..=to).map(move |n| format!("{name}{before}{n:0width$}"))));
        }
        (names, rest) = (longer, after);
    }
    Ok(Some(names.into_iter().map(|name| name + rest).collect()))
}

/// Puts in brackets the last number before any dot.
fn condensed(names: &BTreeSet<String>) -> Vec<String> {
    let mut families = BTreeMap::<_, Vec<(&str, u32)>>::new();
    let mut patterns = Vec::new();
    for name in names {
        let short = name.split('.').next().unwrap_or_default();
        let end = short.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        let start = short[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let digits = &name[start..end];
        match digits.parse() {
            Ok(number) => families.entry((&name[..start], &name[end..])).or_default().push((digits, number)),
            Err(_) => patterns.push(name.clone()),
        }
    }
    for ((prefix, suffix), mut numbers) in families {
        numbers.sort_by_key(|(digits, number)| (digits.len(), *number));
        let follows = |(before, last): &(&str, u32), (digits, number): &(&str, u32)| {
            last.checked_add(1).is_some_and(|next| next == *number)
                && format!("{number:0width$}", width = before.len()) == *digits
        };
        let range = |run: &[(&str, u32)]| match run {
            [(first, _), .., (last, _)] => format!("{first}-{last}"),
            _ => run[0].0.into(),
        };
        let ranges = Vec::from_iter(numbers.chunk_by(follows).map(range));
        patterns.extend(ranges.chunks(RANGES_IN_A_PATTERN).map(|ranges| match ranges {
            [one] if !one.contains('-') => format!("{prefix}{one}{suffix}"),
            _ => format!("{prefix}[{}]{suffix}", ranges.join(",")),
        }));
    }
    patterns.sort();
    patterns
}
