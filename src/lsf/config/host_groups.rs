//! Host groups, and the lists of hosts in queues and limits.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::{
    host_set::HostSet,
    inventory::Inventory,
    names::Namer,
    record::{Record, Setting, named},
    sections::cells,
};
use crate::api::{host_group::HostGroupSpec, queue::HostGroupChoice, scalars::MOST_NAMES};

const MOST_CHOICES: usize = 1000;

pub struct HostGroups {
    pub inventory: Inventory,
    pub specs: IndexMap<String, HostGroupSpec>,
    namer: Namer,
    /// By LSF's name.
    members: HashMap<String, HostSet>,
    by_members: HashMap<HostSet, String>,
}

impl HostGroups {
    pub fn new(inventory: Inventory, rows: &[Record]) -> Self {
        let rows = named(rows, "GROUP_NAME");
        let (namer, (specs, members, by_members)) = (Namer::new(rows.iter().map(|row| row.0)), Default::default());
        let mut groups = Self { inventory, specs, namer, members, by_members };
        for (name, row) in rows {
            let members = row.get("GROUP_MEMBER").map_or(HostSet::NONE, |list| groups.set(list));
            let new = groups.namer.give(&name.value);
            groups.insert(new.clone(), &members, HostGroupSpec::default(), name);
            groups.by_members.entry(members.clone()).or_insert(new);
            groups.members.insert(name.value.clone(), members);
        }
        groups
    }

    /// Hosts, groups, `all` and `~`.
    pub fn set(&mut self, list: &Setting) -> HostSet {
        let (excepted, listed): (Vec<_>, Vec<_>) = items(list).into_iter().partition(|item| item.starts_with('~'));
        let listed = self.union(listed, list);
        let excepted = self.union(excepted, list);
        self.less(listed, excepted, list)
    }

    /// The groups for a list that may also have preferences and `others`, less the `barred`. None stands for all.
    pub fn choices(&mut self, list: &Setting, words: Vec<&str>, barred: HostSet, hint: &str) -> Vec<HostGroupChoice> {
        let (excepted, mut listed): (Vec<_>, Vec<_>) = words.into_iter().partition(|item| item.starts_with('~'));
        listed.extend(listed.is_empty().then_some("all"));
        let mut levels = BTreeMap::<i32, Vec<&str>>::new();
        for item in listed {
            let (name, preference) = preferred(item);
            self.note_if_unknown(name, list);
            levels.entry(preference).or_default().push(name);
        }
        let excepted = self.union(excepted, list).or(barred);
        let is_whole = excepted == HostSet::NONE;
        if is_whole && levels.values().flatten().all(|name| is_everything(name)) {
            return Vec::new();
        }
        let (mut choices, lowest) = (Vec::new(), levels.keys().next().copied());
        for (&level, names) in levels.iter().rev() {
            let (groups, loose): (Vec<&str>, _) = names.iter().partition(|name| is_whole && self.is_group(name));
            let mut names = Vec::from_iter(groups.into_iter().map(|group| self.namer.give(group)));
            if !loose.is_empty() {
                let has_others = loose.iter().any(|name| name.eq_ignore_ascii_case("others"));
                let mut set = self.union(loose, list);
                // A host has the largest preference of its groups.
                if has_others && Some(level) != lowest {
                    let lower = self.union(levels.range(..level).flat_map(|(_, names)| names).copied(), list);
                    set = self.less(set, lower, list);
                }
                let set = self.less(set, excepted.clone(), list);
                names.push(self.group_of(set, hint, list));
            }
            let preference = (level != 0).then_some(level);
            choices.extend(names.into_iter().map(|name| HostGroupChoice { name, preference }));
        }
        if choices.len() > MOST_CHOICES {
            list.note(format!("all but the first {MOST_CHOICES} groups are left out"));
            choices.truncate(MOST_CHOICES);
        }
        choices
    }

    pub fn note_if_unknown(&self, name: &str, list: &Setting) {
        if !(self.is_set(name) || self.inventory.knows(name) || name.contains(['[', '*', ' '])) {
            list.note(format!("{name} is no group or host that the files list, and is taken for a host"));
        }
    }

    /// The name of a group that has just these members.
    pub fn group_of(&mut self, members: HostSet, hint: &str, source: &Setting) -> String {
        self.by_members.get(&members).cloned().unwrap_or_else(|| {
            let hint = if members == HostSet::ALL { "all-hosts" } else { hint };
            let name = self.add(hint, &members, HostGroupSpec::default(), source);
            self.by_members.insert(members, name.clone());
            name
        })
    }

    pub fn add(&mut self, hint: &str, members: &HostSet, rules: HostGroupSpec, source: &Setting) -> String {
        let name = self.namer.fresh(hint);
        self.insert(name.clone(), members, rules, source);
        name
    }

    fn insert(&mut self, name: String, members: &HostSet, rules: HostGroupSpec, source: &Setting) {
        let HostGroupSpec { hosts, node_selector, .. } = members.spec();
        if hosts.as_ref().is_some_and(|hosts| hosts.len() > MOST_NAMES) {
            let cause = format!("a group takes {MOST_NAMES} names or ranges");
            self.inventory.refusal.get_or_insert_with(|| source.refusal(cause));
        }
        self.specs.insert(name, HostGroupSpec { hosts, node_selector, ..rules });
    }

    fn less(&mut self, set: HostSet, excepted: HostSet, list: &Setting) -> HostSet {
        if excepted == HostSet::NONE || !self.inventory.spend(excepted.listed().len(), list) {
            return set;
        }
        self.inventory.spelt_out(set, list).without(self.inventory.spelt_out(excepted, list))
    }

    fn union<'a>(&mut self, items: impl IntoIterator<Item = &'a str>, list: &Setting) -> HostSet {
        let mut union = HostSet::NONE;
        for name in items.into_iter().map(|item| item.trim_start_matches('~')) {
            union = union.or(match self.members.get(name) {
                Some(members) if self.inventory.spend(members.listed().len(), list) => members.clone(),
                None if is_everything(name) => HostSet::ALL,
                None if self.is_group(name) => {
                    list.note(format!("{name} is left out: a group must be defined before it is a member"));
                    HostSet::NONE
                }
                None if name == "!" => {
                    list.leave_out("its members come from a program, so the group is empty");
                    HostSet::NONE
                }
                None if !name.eq_ignore_ascii_case("none") => HostSet::Only(self.inventory.add(name, list)),
                _ => HostSet::NONE,
            });
        }
        union
    }

    fn is_group(&self, name: &str) -> bool {
        self.namer.get(name).is_some()
    }

    fn is_set(&self, name: &str) -> bool {
        self.is_group(name) || is_everything(name) || name.eq_ignore_ascii_case("none")
    }
}

pub fn items(list: &Setting) -> Vec<&str> {
    cells(&list.value).unwrap_or_else(|| list.words().collect())
}

/// `name+2`
pub fn preferred(item: &str) -> (&str, i32) {
    let stated = item
        .rsplit_once('+')
        .and_then(|(name, level)| Some((name, if level.is_empty() { 1 } else { level.parse().ok()? })));
    stated.unwrap_or((item, 0))
}

fn is_everything(name: &str) -> bool {
    name.eq_ignore_ascii_case("all") || name.eq_ignore_ascii_case("others")
}
