//! lsb.users: groups, and limits on users.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::{
    limits::Limits,
    note::Note,
    record::{Record, Setting, named},
    values::{amount, names, shares, whole},
    week::{Week, phases},
};
use crate::api::{
    policy::{Limit, Per, UserGroup},
    scalars::{MOST_NAMES, Names, Share},
};

const DEEPEST: usize = 32;
const MOST_MENTIONS: usize = 10_000_000;

#[derive(Default)]
pub struct Users {
    pub groups: BTreeMap<String, UserGroup>,
    /// Groups that have `all` as a member, which the Policy cannot state.
    universal: BTreeSet<String>,
    /// Groups that were left out, and may be added to the Policy by hand.
    missing: BTreeSet<String>,
}

impl Users {
    pub fn new(rows: &[Record]) -> Result<Self, Note> {
        let (mut users, rows) = (Self::default(), named(rows, "GROUP_NAME"));
        check_nesting(&rows)?;
        for (name, row) in rows {
            let members = match row.get("GROUP_MEMBER") {
                None => Err("it has no members".into()),
                Some(list) if list.value == "!" => Err("its members come from a program".into()),
                Some(_) if users.groups.len() == MOST_NAMES => Err(format!("the Policy takes {MOST_NAMES} groups")),
                Some(list) if words(list).any(|member| users.name(member) == "all") => {
                    users.universal.insert(name.value.clone());
                    Err("a group cannot have all as a member, so all stands wherever it is named".into())
                }
                Some(list) => users.members(list),
            };
            let Some(members) = name.read(|_| members) else {
                users.missing.insert(name.value.clone());
                row.discard();
                continue;
            };
            let shares = row.read("USER_SHARES", |text| users.shares(text));
            users.groups.insert(name.value.clone(), UserGroup { members, shares });
        }
        Ok(users)
    }

    /// None for everyone.
    pub fn list(&self, list: &Setting) -> Result<Option<Names>, String> {
        let name =
            |word: &str| word.strip_prefix('~').map_or_else(|| self.name(word), |name| format!("~{}", self.name(name)));
        let list = names(words(list).map(name).collect())?;
        Ok((list.0 != ["all"]).then_some(list))
    }

    pub fn shares(&self, text: &str) -> Result<BTreeMap<String, Share>, String> {
        shares(text, |holder| match (self.name(holder.trim_end_matches('@')), holder.ends_with('@')) {
            (name, true) if name == "all" => "default".into(),
            (name, false) if name == "all" => "others".into(),
            (name, true) => name + "@",
            (name, false) => name,
        })
    }

    /// The User section. A row for a user replaces that for `GROUP@`, and either replaces `default`.
    pub fn limit(&self, rows: &[Record], limits: &mut Limits) {
        let rows = Vec::from_iter(rows.iter().filter_map(|row| Some((row.name("USER_NAME")?, row))));
        for phase in phases(&Week::always(), rows.iter().map(|(_, row)| &row.when)) {
            let mut in_force = IndexMap::new();
            for (source, row) in rows.iter().filter(|(_, row)| row.when.covers(&phase)) {
                let (name, is_each) = (self.name(source.value.trim_end_matches('@')), source.value.ends_with('@'));
                let holder = match name.as_str() {
                    "default" => Holder::Default,
                    "all" if is_each => Holder::Default,
                    _ if is_each => Holder::Members,
                    _ if name == "all" || self.groups.contains_key(&name) => Holder::Group,
                    _ if self.missing.contains(&name) || source.value.ends_with('/') => Holder::Group,
                    _ => Holder::User,
                };
                let maxima = ["MAX_JOBS", "MAX_PEND_JOBS"].map(|key| row.read(key, whole));
                if let Some((replaced, _)) = in_force.insert((holder, name), (*source, maxima)) {
                    replaced.leave_out("a later row replaces it");
                }
            }
            // Users who have the same maxima share a limit, as the Policy takes few.
            let mut alike = IndexMap::<_, (&Setting, Vec<String>)>::new();
            for ((holder, name), (source, maxima)) in in_force.iter().filter(|(_, row)| row.1 != [None, None]) {
                let own = (*holder != Holder::User).then_some(name);
                alike.entry((*holder, own, *maxima)).or_insert((source, Vec::new())).1.push(name.clone());
            }
            for ((holder, _, [slots, max_pending]), (source, mut users)) in alike {
                let name = format!("{}-{}", if holder == Holder::Group { "group" } else { "user" }, users[0]);
                match holder {
                    Holder::Default => {
                        let others =
                            in_force.keys().filter(|(holder, _)| matches!(holder, Holder::User | Holder::Members));
                        users = ["all".into()].into_iter().chain(others.map(|(_, name)| format!("~{name}"))).collect();
                    }
                    Holder::Members | Holder::Group if users[0] != "all" && !self.groups.contains_key(&users[0]) => {
                        source
                            .note(format!("{} is no group in lsb.users: add it to the Policy's userGroups", users[0]));
                    }
                    Holder::Members => {
                        let members = self.users_of(users.clone()).into_iter();
                        let own = members.filter(|name| in_force.contains_key(&(Holder::User, name.clone())));
                        users.extend(own.map(|name| format!("~{name}")));
                    }
                    Holder::User | Holder::Group => {}
                }
                let Some(users) = source.read(|_| names(users)) else { continue };
                let limit = Limit {
                    users: (users.0 != ["all"]).then_some(users),
                    per: (holder != Holder::Group).then_some(vec![Per::User]),
                    max: slots.map(|slots| [("cpu".into(), amount(slots))].into()),
                    max_pending,
                    ..Limit::default()
                };
                limits.add(&name, limit, &phase, source);
            }
        }
    }

    /// A slash after a name says that it is a group's.
    fn name(&self, word: &str) -> String {
        let name = word.trim_end_matches('/');
        let keyword = ["all", "default", "others"].into_iter().find(|keyword| name.eq_ignore_ascii_case(keyword));
        if self.universal.contains(name) { "all" } else { keyword.unwrap_or(name) }.into()
    }

    /// A group has no exceptions, so one that LSF gives some lists its users instead.
    fn members(&self, list: &Setting) -> Result<Names, String> {
        let (excepted, listed): (Vec<_>, Vec<_>) = words(list).partition(|word| word.starts_with('~'));
        if excepted.is_empty() {
            return names(listed.into_iter().map(|word| self.name(word)).collect());
        }
        let [listed, excepted] = [listed, excepted]
            .map(|words| self.users_of(words.iter().map(|word| self.name(word.trim_start_matches('~'))).collect()));
        names(listed.difference(&excepted).cloned().collect())
    }

    fn users_of(&self, mut unseen: Vec<String>) -> BTreeSet<String> {
        let mut seen = BTreeSet::new();
        while let Some(name) = unseen.pop() {
            let inner = self.groups.get(&name).filter(|_| !seen.contains(&name));
            unseen.extend(inner.into_iter().flat_map(|group| group.members.0.clone()));
            seen.insert(name);
        }
        seen.retain(|name| !self.groups.contains_key(name));
        seen
    }
}

/// LSF parts names by blanks, but no user has a comma in the name.
fn words(list: &Setting) -> impl Iterator<Item = &str> {
    if list.value.contains(',') {
        list.note("its commas are taken for blanks");
    }
    list.words().flat_map(|word| word.split(',')).filter(|word| !word.is_empty())
}

/// Each group is written out in full, here for its exceptions and again by the scheduler.
fn check_nesting(rows: &[(&Setting, &Record)]) -> Result<(), Note> {
    let lists = rows.iter().filter_map(|(name, row)| Some((name.value.as_str(), row.get("GROUP_MEMBER")?)));
    let (lists, mut mentions) = (HashMap::<_, _>::from_iter(lists), 0);
    for (name, _) in rows {
        let (mut level, mut seen) = (Vec::from_iter(lists.get(name.value.as_str()).copied()), HashSet::new());
        for _ in 0..DEEPEST {
            let members = level.into_iter().flat_map(words).map(|word| word.trim_matches(['~', '/']));
            let inner = members.inspect(|_| mentions += 1).filter_map(|member| lists.get_key_value(member));
            level = inner.filter(|(name, _)| seen.insert(*name)).map(|(_, list)| *list).collect();
        }
        if !level.is_empty() {
            return Err(name.refusal(format!("groups are nested more than {DEEPEST} deep")));
        }
        if mentions > MOST_MENTIONS {
            return Err(name.refusal(format!("the groups come to more than {MOST_MENTIONS} names")));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    User,
    /// Its members together.
    Group,
    /// Each member of a group.
    Members,
    Default,
}
