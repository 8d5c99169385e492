//! Groups of users, and lists that name some users, queues or projects.

use std::collections::{BTreeMap, BTreeSet};

use super::{fair_share::Shares, names::UserName};

/// A group's name stands wherever a user's may.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserGroups(BTreeMap<UserName, UserGroup>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserGroup {
    pub members: BTreeSet<UserName>,
    /// How its members divide its share. With none, they are one account.
    pub shares: Shares,
}

impl UserGroups {
    /// A member that is itself a group brings its own members.
    pub fn new(stated: &BTreeMap<UserName, UserGroup>) -> Self {
        let flattened = |group: &UserGroup| {
            let (mut members, mut unseen) = (BTreeSet::new(), Vec::from_iter(&group.members));
            while let Some(member) = unseen.pop() {
                if members.insert(member.clone()) {
                    unseen.extend(stated.get(member).into_iter().flat_map(|inner| &inner.members));
                }
            }
            UserGroup { members, shares: group.shares.clone() }
        };
        Self(stated.iter().map(|(name, group)| (name.clone(), flattened(group))).collect())
    }

    /// The group of that name, if the user is in it.
    pub fn with(&self, user: &UserName, group: &str) -> Option<&UserGroup> {
        self.0.get(group).filter(|group| group.members.contains(user))
    }

    pub fn of(&self, user: &UserName) -> impl Iterator<Item = &UserName> {
        self.0.iter().filter(|(_, group)| group.members.contains(user)).map(|(name, _)| name)
    }

    pub fn lists(&self, list: &NameList, user: &UserName) -> bool {
        list.admits(|name| name == user.as_str() || self.with(user, name).is_some())
    }
}

/// Names, as LSF lists them: `all`, and `~name` for an exception. With only exceptions, or empty, it has all others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameList {
    named: Vec<String>,
    excepted: Vec<String>,
}

impl NameList {
    pub fn is_everything(&self) -> bool {
        self.named.is_empty() && self.excepted.is_empty()
    }

    /// `is` says whether a name stands for the thing in question.
    pub fn admits(&self, is: impl Fn(&str) -> bool) -> bool {
        (self.named.is_empty() || self.named.iter().any(|name| is(name))) && !self.excepted.iter().any(|name| is(name))
    }

    /// With the exceptions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.iter().chain(&self.excepted).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.admits(|listed| listed == name)
    }
}

impl<'a> FromIterator<&'a str> for NameList {
    fn from_iter<I: IntoIterator<Item = &'a str>>(items: I) -> Self {
        let mut list = Self::default();
        for item in items {
            match item.strip_prefix('~') {
                Some(name) => list.excepted.push(name.into()),
                None => list.named.push(item.into()),
            }
        }
        if list.named.iter().any(|name| name == "all") {
            list.named.clear();
        }
        list
    }
}
