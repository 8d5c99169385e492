//! Conditions on labels.

use std::collections::BTreeMap;

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    Absent,
    Above(i64),
    Below(i64),
}

impl Test {
    pub fn passes(&self, value: Option<&str>) -> bool {
        let listed = |values: &[String]| value.is_some_and(|value| values.iter().any(|listed| listed == value));
        let number = || value.and_then(|value| value.parse::<i64>().ok());
        match self {
            Self::In(values) => listed(values),
            Self::NotIn(values) => !listed(values),
            Self::Exists => value.is_some(),
            Self::Absent => value.is_none(),
            Self::Above(bound) => number().is_some_and(|number| number > *bound),
            Self::Below(bound) => number().is_some_and(|number| number < *bound),
        }
    }
}

/// Tests on labels that must all pass. With no test, it matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector(pub Vec<(String, Test)>);

impl Selector {
    pub fn equal_to(labels: &Labels) -> Self {
        Self(labels.iter().map(|(key, value)| (key.clone(), Test::In(vec![value.clone()]))).collect())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|(key, test)| test.passes(labels.get(key).map(String::as_str)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_test_treats_a_missing_label_as_kubernetes_does() {
        let eight = || vec!["8".to_owned()];
        let cases = [
            (Test::In(eight()), true, false),
            (Test::NotIn(eight()), false, true),
            (Test::Exists, true, false),
            (Test::Absent, false, true),
            (Test::Above(7), true, false),
            (Test::Above(8), false, false),
            (Test::Below(9), true, false),
        ];
        for (test, present, missing) in cases {
            assert_eq!((test.passes(Some("8")), test.passes(None)), (present, missing), "{test:?}");
        }
    }
}
