//! One scrape, in Prometheus's text format.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug)]
pub struct Metrics {
    by_series: BTreeMap<String, f64>,
}

impl Metrics {
    pub fn parse(text: &str) -> Self {
        let samples = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' '));
        Self { by_series: samples.map(|(series, value)| (series.into(), value.parse().unwrap())).collect() }
    }

    /// Every series, written `name{label="value"}`.
    pub fn series(&self) -> BTreeSet<String> {
        self.by_series.keys().cloned().collect()
    }

    /// The sum over the series of that name which have these labels; `None` if there are none.
    pub fn sum(&self, name: &str, labels: &[(&str, &str)]) -> Option<f64> {
        let matches = |series: &str| {
            series.split('{').next() == Some(name)
                && labels.iter().all(|(label, value)| series.contains(&format!("{label}={value:?}")))
        };
        self.by_series.iter().filter(|(series, _)| matches(series)).map(|(_, value)| *value).reduce(|a, b| a + b)
    }
}
