//! Groups of users, and lists that name some users, queues or projects.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use super::{fair_share::Shares, names::UserName};

/// A group's name stands wherever a user's may.
#[derive(Clone, Debug, Default)]
pub struct UserGroups {
    stated: BTreeMap<UserName, UserGroup>,
    by_member: BTreeMap<UserName, Membership>,
}

#[derive(Clone, Debug, Default)]
struct Membership {
    /// The groups that list the member.
    direct: Vec<UserName>,
    /// With the groups above those. Found when first needed: for all members, that could take the square of the depth.
    all: OnceLock<BTreeSet<UserName>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserGroup {
    pub members: BTreeSet<UserName>,
    /// How its members divide its share. With none, they are one account.
    pub shares: Shares,
}

impl UserGroups {
    /// A member that is itself a group brings its own members.
    pub fn new(stated: BTreeMap<UserName, UserGroup>) -> Self {
        let mut by_member = BTreeMap::<_, Membership>::new();
        for (name, group) in &stated {
            group
                .members
                .iter()
                .for_each(|member| by_member.entry(member.clone()).or_default().direct.push(name.clone()));
        }
        Self { stated, by_member }
    }

    /// The group of that name, if the user is in it.
    pub fn with(&self, user: &UserName, group: &str) -> Option<&UserGroup> {
        self.stated.get(group).filter(|_| self.above(user).is_some_and(|groups| groups.contains(group)))
    }

    /// In name order.
    pub fn of(&self, user: &UserName) -> impl Iterator<Item = &UserName> {
        self.above(user).into_iter().flatten()
    }

    pub fn lists(&self, list: &NameList, user: &UserName) -> bool {
        list.admits(|name| name == user.as_str() || self.with(user, name).is_some())
    }

    fn above(&self, user: &UserName) -> Option<&BTreeSet<UserName>> {
        let Membership { direct, all } = self.by_member.get(user)?;
        Some(all.get_or_init(|| {
            let (mut groups, mut unseen) = (BTreeSet::new(), Vec::from_iter(direct));
            while let Some(group) = unseen.pop() {
                if groups.insert(group.clone()) {
                    unseen.extend(self.by_member.get(group).into_iter().flat_map(|outer| &outer.direct));
                }
            }
            groups
        }))
    }
}

impl PartialEq for UserGroups {
    fn eq(&self, other: &Self) -> bool {
        self.stated == other.stated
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each group has a user of its own, and the group with the `inner` number.
    fn nested(count: u32, inner: impl Fn(u32) -> u32) -> UserGroups {
        let name = |kind, number| UserName::from(format!("{kind}{number}").as_str());
        let group = |number| {
            let members = [name("user", number), name("group", inner(number))].into();
            (name("group", number), UserGroup { members, ..UserGroup::default() })
        };
        UserGroups::new((0..count).map(group).collect())
    }

    #[test]
    fn as_many_groups_as_a_policy_can_have_may_be_nested() {
        let groups = nested(10_000, |number| number + 1);
        let counts = ["user0", "user9999", "group2", "stranger"].map(|user| groups.of(&user.into()).count());
        assert_eq!(counts, [1, 10_000, 2, 0]);
        assert!(groups.with(&"user5".into(), "group0").is_some() && groups.with(&"user5".into(), "group6").is_none());
        assert!(groups == nested(10_000, |number| number + 1), "being asked changed them");
    }

    #[test]
    fn groups_in_a_loop_have_the_same_members() {
        let (groups, user) = (nested(3, |number| (number + 1) % 3), "user1".into());
        assert_eq!(Vec::from_iter(groups.of(&user).map(UserName::as_str)), ["group0", "group1", "group2"]);
    }
}
