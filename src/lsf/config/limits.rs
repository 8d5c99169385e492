//! The Policy's limits, which several files add to.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{names::Namer, record::Setting, week::Week};
use crate::api::policy::Limit;

const MOST_LIMITS: usize = 500;

#[derive(Default)]
pub struct Limits {
    /// By a limit's name and what it says, apart from its window.
    stated: IndexMap<String, (String, Limit, Week)>,
    namer: Namer,
}

impl Limits {
    /// One that is there already holds at these times too.
    pub fn add(&mut self, name: &str, limit: Limit, when: &Week, source: &Setting) {
        let key = format!("{name} {limit:?}");
        let when = self.stated.get(&key).map_or_else(|| when.clone(), |(_, _, before)| before.or(when));
        let window = match (!when.is_always()).then(|| when.window()).transpose() {
            Ok(window) => window,
            Err(problem) => return source.leave_out(problem),
        };
        if let Some((_, limit, before)) = self.stated.get_mut(&key) {
            (limit.window, *before) = (window, when);
        } else if self.stated.len() < MOST_LIMITS {
            self.stated.insert(key, (self.namer.fresh(name), Limit { window, ..limit }, when));
        } else {
            source.leave_out(format!("the Policy takes {MOST_LIMITS} limits"));
        }
    }

    pub fn by_name(self) -> BTreeMap<String, Limit> {
        self.stated.into_values().map(|(name, limit, _)| (name, limit)).collect()
    }
}
