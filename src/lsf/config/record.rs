//! Settings that remember whether they were read, so that none is dropped in silence.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    fmt::Display,
};

use indexmap::IndexMap;

use super::{
    note::{Note, Place},
    unmapped,
    week::{Week, phases},
};

/// A `KEY = value` line, or one cell of a row.
pub struct Setting {
    /// In capitals.
    pub key: String,
    pub value: String,
    pub place: Place,
    when: Week,
    fate: Cell<Fate>,
    remarks: RefCell<BTreeSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unread,
    /// Another line for the same key was taken.
    Passed,
    /// Its key can have only one value, and it does not hold for the longest.
    Outlasted,
    /// It holds for the longest, and was taken for the whole week.
    Stretched,
    Taken,
}

/// One object: a section of `KEY = value` lines, or a row.
pub struct Record {
    pub place: Place,
    pub when: Week,
    settings: Vec<Setting>,
    is_dropped: Cell<bool>,
}

impl Setting {
    pub fn new(key: &str, value: &str, place: Place, when: Week) -> Self {
        let (fate, remarks) = (Cell::new(Fate::Unread), RefCell::default());
        Self { key: key.to_ascii_uppercase(), value: value.into(), place, when, fate, remarks }
    }

    pub fn note(&self, remark: impl Display) {
        self.remarks.borrow_mut().insert(remark.to_string());
    }

    pub fn leave_out(&self, reason: impl Display) {
        self.note(format!("left out: {reason}"));
    }

    /// Its value, or a note of why it has none.
    pub fn read<'a, T, E: Display>(&'a self, parse: impl FnOnce(&'a str) -> Result<T, E>) -> Option<T> {
        parse(&self.value).map_err(|problem| self.leave_out(problem)).ok()
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.value.split_whitespace()
    }

    pub fn refusal(&self, cause: impl Display) -> Note {
        self.place.note(format!("{}: {cause}", self.key))
    }

    fn meet(&self, fate: Fate) {
        self.fate.update(|before| before.max(fate));
    }
}

impl Record {
    pub fn new(place: Place, when: Week, settings: Vec<Setting>) -> Self {
        Self { place, when, settings, is_dropped: Cell::new(false) }
    }

    /// For a key that cannot vary by time: what holds for most of the week.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        let (mut unset, mut held) = (self.when.clone(), Vec::new());
        for setting in self.lines(key) {
            held.push((setting, setting.when.and(&unset).minutes()));
            unset = unset.without(&setting.when);
        }
        held.iter().for_each(|(setting, minutes)| {
            setting.meet(if *minutes == 0 { Fate::Passed } else { Fate::Outlasted });
        });
        let lasting = held.iter().filter(|(_, minutes)| *minutes >= unset.minutes());
        let (longest, _) = lasting.max_by_key(|(_, minutes)| minutes)?;
        let alike = || held.iter().filter(|(other, minutes)| *minutes > 0 && other.value == longest.value);
        let is_steady = alike().map(|(_, minutes)| minutes).sum::<u32>() == self.when.minutes();
        alike().for_each(|(setting, _)| setting.meet(if is_steady { Fate::Taken } else { Fate::Stretched }));
        Some(longest)
    }

    pub fn read<'a, T, E: Display>(&'a self, key: &str, parse: impl FnOnce(&'a str) -> Result<T, E>) -> Option<T> {
        self.get(key)?.read(parse)
    }

    /// A key without which the rest means nothing.
    pub fn name(&self, key: &str) -> Option<&Setting> {
        let name = self.get(key);
        for setting in self.settings.iter().filter(|_| name.is_none()) {
            setting.meet(Fate::Taken);
            setting.leave_out(format!("its entry has no {key}"));
        }
        name
    }

    /// For a key that can vary: what holds in one of its [phases](Self::phases).
    pub fn during(&self, phase: &Week, key: &str) -> Option<&Setting> {
        self.lines(key).for_each(|setting| setting.meet(Fate::Passed));
        self.lines(key).find(|setting| setting.when.covers(phase)).inspect(|setting| setting.meet(Fate::Taken))
    }

    pub fn phases(&self) -> Vec<Week> {
        phases(&self.when, self.settings.iter().map(|setting| &setting.when))
    }

    pub fn absorb(&mut self, other: Self) {
        self.when = self.when.or(&other.when);
        self.settings.extend(other.settings);
    }

    /// Says that nothing is made of it.
    pub fn discard(&self) {
        self.is_dropped.set(true);
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.settings.iter().flat_map(|setting| {
            let fate = match setting.fate.get() {
                Fate::Unread if self.is_dropped.get() => Some("left out with the rest of its entry".into()),
                Fate::Unread => Some(format!("left out: {}", unmapped::reason(&setting.key))),
                Fate::Passed => Some("left out: a later line replaces it, or its condition never holds".into()),
                Fate::Outlasted => Some("left out: it cannot vary by time, so what holds longest is kept".into()),
                Fate::Stretched => Some("it cannot vary by time, and holds longest, so it applies all week".into()),
                Fate::Taken => None,
            };
            fate.into_iter().chain(setting.remarks.take()).map(|remark| setting.refusal(remark))
        })
    }

    /// The last comes first.
    fn lines(&self, key: &str) -> impl Iterator<Item = &Setting> {
        self.settings.iter().rev().filter(move |setting| setting.key == key)
    }
}

/// Makes one record of those that have the same value for `key`, and hold at different times.
pub fn join_branches(records: Vec<Record>, key: &str) -> Vec<Record> {
    let (mut joined, mut first_named) = (Vec::<Record>::new(), IndexMap::new());
    for record in records {
        let name = record.lines(key).next().map(|name| name.value.clone());
        let first = name.map(|name| *first_named.entry(name).or_insert(joined.len()));
        match first.and_then(|at| joined.get_mut(at)).filter(|first| first.when.and(&record.when).is_never()) {
            Some(first) => first.absorb(record),
            None => joined.push(record),
        }
    }
    joined
}

/// The records that have a name of their own under `key`, for objects that exist all week.
pub fn named<'a>(records: impl IntoIterator<Item = &'a Record>, key: &str) -> Vec<(&'a Setting, &'a Record)> {
    let mut by_name = IndexMap::new();
    for record in records {
        let Some(name) = record.name(key) else { continue };
        if by_name.contains_key(&name.value) {
            name.leave_out(format!("{} is defined above", name.value));
            record.discard();
            continue;
        }
        if !record.when.is_always() {
            name.note(format!("{} cannot come and go by time, so it exists all week", name.value));
        }
        by_name.insert(&name.value, (name, record));
    }
    by_name.into_values().collect()
}
