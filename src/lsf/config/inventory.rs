//! The hosts that the files name, and what lsf.cluster says of each.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    host_set::{HostSet, expanded},
    names::{Namer, is_label},
    note::Note,
    record::{Record, Setting},
    values::flag,
};
use crate::{api::keys::HOSTNAME_LABEL, lsf::names::valid, model::host_pattern::matches_wildcards};

const MOST_HOSTS: usize = 100_000;
/// In all lists together, once groups, ranges and wildcards are written out.
const MOST_MENTIONS: usize = 10_000_000;
const LONGEST_NAME: usize = 253;

#[derive(Default)]
pub struct Inventory {
    pub hosts: BTreeMap<String, Host>,
    /// The most that each host with a row in lsb.hosts ever has, if that is a number.
    pub slots: BTreeMap<String, Option<u32>>,
    pub default_slots: Option<u32>,
    namer: Namer,
    /// The names in lsf.cluster, by what comes before their first dot.
    by_short_name: HashMap<String, Vec<String>>,
    mentions: usize,
    /// The first limit that was passed. Lists are not written out after that.
    pub refusal: Option<Note>,
}

#[derive(Default)]
pub struct Host {
    pub labels: BTreeMap<String, String>,
    pub is_client: bool,
}

impl Inventory {
    pub fn new(rows: &[Record]) -> Self {
        let (mut inventory, mut is_told) = (Self::default(), false);
        for row in rows {
            let Some(name) = row.name("HOSTNAME") else { continue };
            let (labels, is_client) = (labels(row), row.read("SERVER", flag) == Some(false));
            if !labels.is_empty() && !std::mem::replace(&mut is_told, true) {
                name.note("types, models and resources label simulated hosts only: give real nodes the same labels");
            }
            for name in inventory.add(&name.value, name) {
                inventory.hosts.entry(name).and_modify(|host| {
                    host.labels.extend(labels.clone());
                    host.is_client = is_client;
                });
            }
        }
        for name in inventory.namer.originals() {
            inventory.by_short_name.entry(short(name).into()).or_default().push(name.clone());
        }
        inventory
    }

    pub fn knows(&self, name: &str) -> bool {
        self.namer.get(self.as_listed(&name.to_lowercase())).is_some()
    }

    pub fn has_cluster_hosts(&self) -> bool {
        !self.by_short_name.is_empty()
    }

    /// LSF resolves names, so one file may give a host its domain where another does not.
    fn as_listed<'a>(&'a self, name: &'a str) -> &'a str {
        match self.by_short_name.get(short(name)).map(Vec::as_slice) {
            Some([listed]) if !listed.contains('.') || !name.contains('.') => listed,
            _ => name,
        }
    }

    /// The node names, or patterns with `*`, that a word stands for.
    pub fn add(&mut self, word: &str, setting: &Setting) -> BTreeSet<String> {
        if word.len() > LONGEST_NAME || !word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.*[]:, ".contains(c)) {
            setting.note(format!("{word} is left out: it is not the name of a host"));
            return BTreeSet::new();
        } else if self.refusal.is_some() {
            return BTreeSet::new();
        }
        let names = expanded(&word.to_lowercase(), MOST_HOSTS).unwrap_or_else(|problem| {
            setting.leave_out(problem);
            Some(Vec::new())
        });
        let (mut nodes, mut changed) = (BTreeSet::new(), None);
        for name in names.iter().flatten() {
            if name.contains('*') {
                let pattern = name.replace('_', "-");
                nodes.extend(setting.read(|_| wildcard(pattern)));
                continue;
            }
            let name = &self.as_listed(name).to_owned();
            let (is_new, node) = (!self.knows(name), self.namer.give(name));
            if is_new && (node != *name || word.contains(char::is_uppercase)) {
                let why = if node == valid(name) { "as Kubernetes needs" } else { "since another has its name" };
                changed.get_or_insert_with(|| format!("{word} is renamed {why}: {node}"));
            }
            let labels = || [(HOSTNAME_LABEL.into(), node.clone())].into();
            self.hosts.entry(node.clone()).or_insert_with(|| Host { labels: labels(), ..Host::default() });
            nodes.insert(node);
        }
        changed.inspect(|change| setting.note(change));
        if names.is_none() || self.hosts.len() > MOST_HOSTS {
            self.refusal = Some(setting.refusal(format!("the files name more than {MOST_HOSTS} hosts")));
        }
        self.spend(nodes.len(), setting);
        nodes
    }

    /// With each wildcard replaced by the hosts that it matches, so that the set can be taken from another.
    pub fn spelt_out(&mut self, set: HostSet, setting: &Setting) -> HostSet {
        let HostSet::Only(names) = set else { return set };
        let (patterns, mut names): (BTreeSet<_>, _) = names.into_iter().partition(|name| name.contains('*'));
        for pattern in patterns {
            if self.spend(self.hosts.len(), setting) {
                setting.note(format!("{pattern} stands here only for hosts that the files name"));
                names.extend(self.hosts.keys().filter(|name| matches_wildcards(&pattern, name)).cloned());
            }
        }
        HostSet::Only(names)
    }

    /// Whether so many more names may be handled.
    pub fn spend(&mut self, names: usize, setting: &Setting) -> bool {
        self.mentions = self.mentions.saturating_add(names);
        if self.mentions > MOST_MENTIONS {
            let cause = format!("the lists of hosts come to more than {MOST_MENTIONS} names");
            self.refusal.get_or_insert_with(|| setting.refusal(cause));
        }
        self.refusal.is_none()
    }
}

fn short(name: &str) -> &str {
    name.split_once('.').map_or(name, |(short, _)| short)
}

fn wildcard(pattern: String) -> Result<String, String> {
    if is_label(&pattern.replace('*', "a")) { Ok(pattern) } else { Err(format!("{pattern:?} matches no node's name")) }
}

/// As `select[]` looks for them.
fn labels(row: &Record) -> BTreeMap<String, String> {
    let stated = ["type", "model"].into_iter().filter_map(|key| Some((key, row.get(&key.to_uppercase())?)));
    let kinds = stated.filter(|(_, kind)| kind.value != "!").map(|(key, kind)| (kind, key, kind.value.as_str()));
    let resources = row.get("RESOURCES").into_iter().flat_map(|setting| {
        setting.words().map(move |word| {
            let (key, value) = word.split_once('=').unwrap_or((word, "true"));
            let shared = key.strip_prefix('!').inspect(|key| setting.note(format!("{key} is not kept exclusive")));
            (setting, shared.unwrap_or(key), value)
        })
    });
    let is_valid = |(setting, key, value): &(&Setting, &str, &str)| {
        let is_valid = is_label(key) && is_label(value);
        if !is_valid {
            setting.leave_out(format!("{key}={value} cannot be a node's label"));
        }
        is_valid
    };
    kinds.chain(resources).filter(is_valid).map(|(_, key, value)| (key.into(), value.into())).collect()
}
