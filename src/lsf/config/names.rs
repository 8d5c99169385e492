//! LSF's names as names of Kubernetes objects.

use std::collections::HashMap;

use super::record::Setting;
use crate::lsf::names::{LONGEST, valid};

/// For a dash and a number.
const SUFFIX_ROOM: usize = 8;

/// Gives each thing of one kind a name that no other has.
#[derive(Default)]
pub struct Namer {
    given: HashMap<String, String>,
    /// With the number that was last put after each.
    taken: HashMap<String, u32>,
}

impl Namer {
    /// Of these, one that is valid as it stands keeps its name, wherever it comes.
    pub fn new<'a>(stated: impl IntoIterator<Item = &'a Setting>) -> Self {
        let (mut namer, stated) = (Self::default(), Vec::from_iter(stated));
        let (kept, changed): (Vec<_>, Vec<_>) = stated.into_iter().partition(|name| valid(&name.value) == name.value);
        for setting in kept.into_iter().chain(changed) {
            let (old, new) = (&setting.value, namer.give(&setting.value));
            if new != valid(old) {
                setting.note(format!("{old} becomes {new}, since another has the name {}", valid(old)));
            } else if new != *old {
                setting.note(format!("{old} becomes {new}, which Kubernetes accepts as a name"));
            }
        }
        namer
    }

    pub fn get(&self, old: &str) -> Option<&String> {
        self.given.get(old)
    }

    pub fn originals(&self) -> impl Iterator<Item = &String> {
        self.given.keys()
    }

    pub fn give(&mut self, old: &str) -> String {
        self.get(old).cloned().unwrap_or_else(|| {
            let new = self.fresh(old);
            self.given.insert(old.into(), new.clone());
            new
        })
    }

    /// A queue or an application in a list, which may have `all` and `~`.
    pub fn renamed(&self, word: &str, list: &Setting) -> String {
        let (sign, name) = word.strip_prefix('~').map_or(("", word), |name| ("~", name));
        let new = self.get(name).cloned().unwrap_or_else(|| {
            if !name.eq_ignore_ascii_case("all") {
                list.note(format!("{name} is not defined in the files"));
            }
            valid(name)
        });
        format!("{sign}{new}")
    }

    /// For something that has no name in LSF.
    pub fn fresh(&mut self, hint: &str) -> String {
        let wanted = valid(hint);
        let mut name = wanted.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.clone()).and_modify(|number| *number += 1).or_default();
            name = format!("{}-{number}", valid(&wanted[..wanted.len().min(LONGEST - SUFFIX_ROOM)]));
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

/// Whether it may be a label's key or value, or a licence's name.
pub fn is_label(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    text.len() <= LONGEST
        && text.starts_with(is_plain)
        && text.ends_with(is_plain)
        && text.chars().all(|c| is_plain(c) || "-_.".contains(c))
}
