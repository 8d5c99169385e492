//! What an experiment varies besides the configuration.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::api::scalars::Span;

pub const MOST_HOSTS: u32 = 100_000;
const MOST_CPUS: u32 = 10_000_000;
const ARRIVAL_RATES: RangeInclusive<f64> = 0.001..=1_000_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// So many hosts of so many CPUs each, such as 120x2 [default: the configuration's nodes, else the trace's CPUs]
    #[arg(long, value_name = "COUNTxCPUS")]
    pub hosts: Option<Hosts>,
    /// Have jobs arrive so many times as fast as they did; run times stay as they were
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    pub arrival_rate: f64,
    /// Hand a licence over only after the next poll of its server, at this interval, such as 60s [default: at once]
    #[arg(long, value_name = "INTERVAL", value_parser = |text: &str| Span::try_from(text.to_owned()))]
    pub licence_poll: Option<Span>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { hosts: None, arrival_rate: 1.0, licence_poll: None }
    }
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<()> {
        let (rate, (least, most)) = (self.arrival_rate, ARRIVAL_RATES.into_inner());
        ensure!(ARRIVAL_RATES.contains(&rate), "the arrival rate must be from {least} to {most}, not {rate}");
        ensure!(self.licence_poll.is_none_or(|poll| poll.0.as_secs() > 0), "the licence poll must be at least 1s");
        Ok(())
    }
}

/// Hosts that are all alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hosts {
    pub count: u32,
    pub cpus: u32,
}

impl FromStr for Hosts {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse::<u32>().ok().filter(|number| *number > 0);
        let hosts = text.split_once(['x', 'X', '×']).and_then(|(count, cpus)| number(count).zip(number(cpus)));
        match hosts {
            None => Err(format!("{text:?} is not COUNTxCPUS, such as 120x2 for 120 hosts of 2 CPUs each")),
            Some((count, cpus)) if count > MOST_HOSTS || count.saturating_mul(cpus) > MOST_CPUS => {
                Err(format!("there may be at most {MOST_HOSTS} hosts, with {MOST_CPUS} CPUs in all"))
            }
            Some((count, cpus)) => Ok(Self { count, cpus }),
        }
    }
}

impl fmt::Display for Hosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.count, self.cpus)
    }
}

impl TryFrom<String> for Hosts {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Hosts> for String {
    fn from(hosts: Hosts) -> Self {
        hosts.to_string()
    }
}
