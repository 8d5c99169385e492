//! Settings that differ between the phases of a week, as a usual value and its exceptions.

use super::{record::Setting, week::Week};
use crate::api::window::Window;

const MOST_EXCEPTIONS: usize = 20;

/// The value of the first phase, and a window for each other value. `source` is told of what cannot be stated.
pub fn usual_and_exceptions<T: Default + PartialEq>(
    by_phase: impl IntoIterator<Item = (Week, T)>,
    source: &Setting,
) -> (T, Vec<(Window, T)>) {
    let mut values = Vec::<(Week, T)>::new();
    for (phase, value) in by_phase {
        match values.iter_mut().find(|(_, known)| *known == value) {
            Some((week, _)) => *week = week.or(&phase),
            None => values.push((phase, value)),
        }
    }
    if values.len() > MOST_EXCEPTIONS + 1 {
        source.note(format!("of its variations by time, all but {MOST_EXCEPTIONS} are left out"));
    }
    let mut values = values.into_iter();
    let usual = values.next().map(|(_, value)| value).unwrap_or_default();
    let exception = |(week, value): (Week, T)| {
        let window = week.window().map_err(|problem| source.note(format!("a variation is left out: {problem}")));
        Some((window.ok()?, value))
    };
    (usual, values.take(MOST_EXCEPTIONS).filter_map(exception).collect())
}

pub fn unless_equal<T: PartialEq>(value: T, usual: &T) -> Option<T> {
    (value != *usual).then_some(value)
}

pub fn unless_empty<T: Default + PartialEq>(value: T) -> Option<T> {
    unless_equal(value, &T::default())
}
