//! Load indices that a site defines for itself, and what a job may ask of them.

use std::{fmt, str::FromStr, sync::Arc};

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoEnumIterator};

use super::{
    load::{Load, LoadIndex},
    selector::{Labels, Test},
};

/// How many one host may report.
pub const MOST_SITE_INDICES: usize = 32;
const LONGEST_NAME: usize = 30;
/// A name must do as the value of a taint.
pub const NAME_PATTERN: &str = "^[a-z]([a-z0-9_]{0,28}[a-z0-9])?$";

/// Its name, padded with zeros, so that an index stays a plain value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SiteIndex([u8; LONGEST_NAME]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error(
        "an index's name has up to {LONGEST_NAME} letters, digits and underscores, starts with a letter, and does not end with an underscore"
    )]
    Malformed,
    #[error("{0} is a built-in index")]
    BuiltIn(LoadIndex),
}

impl SiteIndex {
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

/// Capitals count as small letters.
impl FromStr for SiteIndex {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let is_well_formed = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !text.ends_with('_');
        let mut name = [0; LONGEST_NAME];
        let used = name.get_mut(..text.len()).filter(|_| is_well_formed).ok_or(BadName::Malformed)?;
        used.copy_from_slice(text.as_bytes());
        used.make_ascii_lowercase();
        let taken = LoadIndex::iter().find(|index| index.as_str().eq_ignore_ascii_case(text));
        taken.map_or(Ok(Self(name)), |index| Err(BadName::BuiltIn(index)))
    }
}

impl fmt::Display for SiteIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for SiteIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
pub enum Comparison {
    #[strum(to_string = "<")]
    Below,
    #[strum(to_string = "<=")]
    AtMost,
    #[strum(to_string = "==", serialize = "=")]
    Equal,
    #[strum(to_string = "!=")]
    Unequal,
    #[strum(to_string = ">=")]
    AtLeast,
    #[strum(to_string = ">")]
    Above,
}

/// What must hold of a host's index when a job is placed there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoadTest {
    index: SiteIndex,
    /// As it was written, since labels tell capitals apart.
    name: Arc<str>,
    comparison: Comparison,
    number: OrderedFloat<f64>,
}

impl LoadTest {
    pub fn new(name: &str, comparison: &str, number: &str) -> Option<Self> {
        let number = OrderedFloat(number.parse().ok().filter(|number: &f64| number.is_finite())?);
        Some(Self { index: name.parse().ok()?, name: name.into(), comparison: comparison.parse().ok()?, number })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_reported_in(&self, load: &Load) -> bool {
        load.contains_key(&LoadIndex::Site(self.index))
    }

    /// The same for a label that is a whole number, or `None` if none passes. No label's value has a sign.
    pub fn of_label(&self) -> Option<Test> {
        let (floor, ceiling) = (self.number.0.floor() as i64, self.number.0.ceil() as i64);
        let above = |bound| Some(if bound < 0 { Test::Exists } else { Test::Above(bound) });
        let below = |bound| (bound > 0).then_some(Test::Below(bound));
        let exactly = Vec::from_iter((floor == ceiling && floor >= 0).then(|| floor.to_string()));
        match self.comparison {
            Comparison::Below => below(ceiling),
            Comparison::AtMost => below(floor.saturating_add(1)),
            Comparison::Equal => (!exactly.is_empty()).then_some(Test::In(exactly)),
            Comparison::Unequal => Some(Test::NotIn(exactly)),
            Comparison::AtLeast => above(ceiling.saturating_sub(1)),
            Comparison::Above => above(floor),
        }
    }

    /// A label stands in for the index, since bsub cannot know of the labels of nodes that are yet to come.
    pub fn reading(&self, load: &Load, labels: &Labels) -> Option<f64> {
        load.get(&LoadIndex::Site(self.index)).copied().or_else(|| labels.get(&*self.name)?.parse().ok())
    }

    pub fn passes(&self, load: &Load, labels: &Labels) -> bool {
        let (value, number) = (self.reading(load, labels), self.number.0);
        match self.comparison {
            Comparison::Below => value.is_some_and(|value| value < number),
            Comparison::AtMost => value.is_some_and(|value| value <= number),
            Comparison::Equal => value == Some(number),
            Comparison::Unequal => value != Some(number),
            Comparison::AtLeast => value.is_some_and(|value| value >= number),
            Comparison::Above => value.is_some_and(|value| value > number),
        }
    }
}

impl fmt::Display for LoadTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.name, self.comparison, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_short_plain_and_not_taken() {
        let read = |text: &str| text.parse::<SiteIndex>().map(|index| index.as_str().to_owned());
        assert_eq!(read("Scratch_2"), Ok("scratch_2".into()));
        assert_eq!(read(&"a".repeat(30)), Ok("a".repeat(30)));
        assert_eq!(read("MEM"), Err(BadName::BuiltIn(LoadIndex::Mem)));
        for bad in ["", "2a", "a_", "a-b", "a\"", "aé", &"a".repeat(31)] {
            assert_eq!(read(bad), Err(BadName::Malformed), "{bad}");
        }
    }

    #[test]
    fn each_comparison_judges_less_the_same_more_and_nothing() {
        let index = LoadIndex::Site("a".parse().unwrap());
        let loads = [Some(1.5), Some(2.0), Some(2.5), None].map(|value| Load::from_iter(value.map(|it| (index, it))));
        let cases = [("<", "y---"), ("<=", "yy--"), ("=", "-y--"), ("!=", "y-yy"), (">=", "-yy-"), (">", "--y-")];
        for (comparison, expected) in cases {
            let test = LoadTest::new("A", comparison, "2").unwrap();
            let verdicts = loads.iter().map(|load| if test.passes(load, &Labels::new()) { 'y' } else { '-' });
            assert_eq!(String::from_iter(verdicts), expected, "{test}");
        }
    }
}
