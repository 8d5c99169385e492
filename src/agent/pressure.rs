//! Pressure stall information, from `pressure/`.
//!
//! The `procfs` crate insists on a `full` line, which the CPU's file lacks before Linux 5.13.

use std::{fs, path::Path};

use anyhow::Context;
use strum::{EnumIter, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Resource {
    Cpu,
    Memory,
    Io,
}

/// How many of the tasks with work to do were stalled at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Stall {
    Some,
    Full,
}

/// The stalled share of the last minute, from 0 to 1.
pub fn read(file: &Path) -> anyhow::Result<Vec<(Stall, f64)>> {
    let text = fs::read_to_string(file)?;
    text.lines().map(|line| parse_line(line).with_context(|| format!("cannot read the line {line:?}"))).collect()
}

fn parse_line(line: &str) -> Option<(Stall, f64)> {
    let mut words = line.split_whitespace();
    let stall = words.next()?.parse().ok()?;
    let percent: f64 = words.find_map(|word| word.strip_prefix("avg60="))?.parse().ok()?;
    (0.0..=100.0).contains(&percent).then_some((stall, percent / 100.0))
}
