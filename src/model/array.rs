//! Array specifications, `1-1000:2,2000%50`, and lists of indices in the same notation.

use std::{fmt::Write, str::FromStr};

use super::elements::{Element, ElementSet};

pub const MOST_ELEMENTS: u32 = 100_000;
/// With longer indices, the results of a full array might not fit in one object.
pub const LARGEST_INDEX: u32 = 99_999_999;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    /// Each with the position of its first element.
    series: Vec<(u32, Series)>,
    size: u32,
    /// The most elements that may hold room at once.
    pub throttle: Option<u32>,
}

/// Some indices, which an array need not all have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indices(Vec<Series>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Series {
    first: u32,
    last: u32,
    step: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadArray {
    #[error("{0:?} is not an index, a range such as 1-100, or a range with a step such as 1-100:2")]
    Syntax(String),
    #[error("{0:?} must run upwards, within 1 to {LARGEST_INDEX}")]
    OutOfRange(String),
    #[error("the limit after % must be a number above 0")]
    Throttle,
    #[error("an array has at most {MOST_ELEMENTS} elements")]
    TooLarge,
    #[error("index {0} comes twice")]
    Twice(u32),
}

impl Array {
    /// What a job that is no array has: one element, with the index 0.
    pub fn single() -> Self {
        Self { series: vec![(0, Series { first: 0, last: 0, step: 1 })], size: 1, throttle: None }
    }

    pub fn size(&self) -> u32 {
        self.size
    }

    pub fn all(&self) -> ElementSet {
        ElementSet::all(self.size)
    }

    pub fn index(&self, Element(position): Element) -> u32 {
        let (from, series) = self.series[self.series.partition_point(|(from, _)| *from <= position) - 1];
        series.first.saturating_add((position - from).saturating_mul(series.step))
    }

    /// Finds elements by index. Making one costs as much as the array is long.
    pub fn finder(&self) -> Finder {
        let mut by_index: Vec<_> = self.all().iter().map(|element| (self.index(element), element)).collect();
        by_index.sort_unstable();
        Finder(by_index)
    }

    /// The indices of some elements, in short: `1-4,7,10-20:2`.
    pub fn show(&self, elements: &ElementSet) -> String {
        let indices: Vec<_> = elements.iter().map(|element| self.index(element)).collect();
        let (mut text, mut rest) = (String::new(), &indices[..]);
        while let [first, later @ ..] = rest {
            let step = later.first().map_or(0, |second| second.saturating_sub(*first));
            let steps = rest.array_windows().take_while(|[one, next]| step > 0 && one + step == *next).count();
            // Two indices that are far apart read better as two.
            let steps = if step == 1 || steps > 1 { steps } else { 0 };
            let _ = match (steps, step) {
                (0, _) => write!(text, "{first},"),
                (_, 1) => write!(text, "{first}-{},", rest[steps]),
                _ => write!(text, "{first}-{}:{step},", rest[steps]),
            };
            rest = &later[steps..];
        }
        text.pop();
        text
    }
}

impl FromStr for Array {
    type Err = BadArray;

    fn from_str(text: &str) -> Result<Self, BadArray> {
        let (list, throttle) = text.split_once('%').map_or((text, None), |(list, throttle)| (list, Some(throttle)));
        let throttle = throttle.map(|most| most.trim().parse().ok().filter(|most| *most > 0).ok_or(BadArray::Throttle));
        let mut array = Self { series: Vec::new(), size: 0, throttle: throttle.transpose()? };
        for series in list.parse::<Indices>()?.0 {
            array.series.push((array.size, series));
            array.size += (series.last - series.first) / series.step + 1;
            if array.size > MOST_ELEMENTS {
                return Err(BadArray::TooLarge);
            }
        }
        if array.series.len() > 1
            && let Some(pair) = array.finder().0.array_windows().find(|[one, next]| one.0 == next.0)
        {
            return Err(BadArray::Twice(pair[0].0));
        }
        Ok(array)
    }
}

impl Indices {
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|series| (series.first..=series.last).step_by(series.step as usize))
    }
}

impl FromStr for Indices {
    type Err = BadArray;

    fn from_str(text: &str) -> Result<Self, BadArray> {
        let series = |item: &str| {
            let (range, step) = item.split_once(':').unwrap_or((item, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let [Ok(first), Ok(last), Ok(step @ 1..)] = [first, last, step].map(|number| number.trim().parse::<u32>())
            else {
                return Err(BadArray::Syntax(item.trim().into()));
            };
            let in_range = 1 <= first && first <= last && last <= LARGEST_INDEX;
            in_range.then_some(Series { first, last, step }).ok_or_else(|| BadArray::OutOfRange(item.trim().into()))
        };
        text.split(',').map(series).collect::<Result<_, _>>().map(Self)
    }
}

pub struct Finder(Vec<(u32, Element)>);

impl Finder {
    pub fn find(&self, indices: &Indices) -> ElementSet {
        let members = |&Series { first, last, step }: &Series| {
            let from = self.0[self.0.partition_point(|(index, _)| *index < first)..].iter();
            from.take_while(move |(index, _)| *index <= last).filter(move |(index, _)| (index - first) % step == 0)
        };
        indices.0.iter().flat_map(members).map(|(_, element)| *element).collect()
    }

    /// Reads what [`Array::show`] wrote.
    pub fn read(&self, shown: &str) -> Result<ElementSet, BadArray> {
        if shown.is_empty() { Ok(ElementSet::default()) } else { shown.parse().map(|indices| self.find(&indices)) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_array_has_its_indices_in_the_order_written() {
        let array: Array = " 20, 1 - 6 : 2 ,9-10 % 50 ".parse().unwrap();
        assert_eq!(array.all().iter().map(|element| array.index(element)).collect::<Vec<_>>(), [20, 1, 3, 5, 9, 10]);
        assert_eq!((array.throttle, array.show(&array.all()).as_str()), (Some(50), "20,1-5:2,9-10"));
        assert_eq!(array.show(&array.finder().read("2-9,77").unwrap()), "3,5,9");
    }

    #[test]
    fn a_bad_array_says_what_is_wrong() {
        let cases = [
            ("", "not an index"),
            ("1-10:0", "not an index"),
            ("1,,2", "not an index"),
            ("0-9", "within 1 to"),
            ("9-1", "upwards"),
            ("1-5%0", "after %"),
            ("1-100001", "at most 100000"),
            ("1-99999999,1-99999999", "at most 100000"),
            ("1-9:2,2-9:3", "index 5 comes twice"),
        ];
        for (text, problem) in cases {
            assert!(text.parse::<Array>().unwrap_err().to_string().contains(problem), "{text}");
        }
    }

    #[test]
    fn the_worst_results_of_the_largest_array_fit_in_one_object() {
        let array: Array = "99900000-99999999".parse().unwrap();
        let scattered: ElementSet = (0..MOST_ELEMENTS).filter(|at| at.count_ones() % 2 == 0).map(Element).collect();
        assert!(array.show(&scattered).len() + array.show(&array.all().without(&scattered)).len() < 1_000_000);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_shown_reads_back(members in prop::collection::vec(0..31u32, 0..40)) {
            let array: Array = "100-128:2,30,1-29:2".parse().unwrap();
            let elements: ElementSet = members.into_iter().map(Element).collect();
            prop_assert_eq!(array.finder().read(&array.show(&elements)), Ok(elements));
        }
    }
}
