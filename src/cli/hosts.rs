//! `sluice hosts`

use std::time::Duration;

use super::{
    kubeconfig::connect,
    operator_link::Link,
    output::{Format, cell, table},
};
use crate::{
    api::query::HOSTS_PATH,
    model::{
        load::LoadIndex,
        quantity::RoundedBytes,
        report::{Figures, HostReport},
        resources::Resource,
        time::Hms,
    },
};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    link: Link,
}

pub async fn run(options: Options) -> anyhow::Result<()> {
    let hosts: Vec<HostReport> = options.link.ask(&connect().await?, HOSTS_PATH).await?;
    let header = ["NAME", "STATE", "TASKS", "CPU", "MEMORY", "r1m", "ut", "mem", "SKEW", "NOTE"];
    options.format.print(&hosts, |hosts| table(header, hosts.iter().map(row)))
}

fn row(host: &HostReport) -> [String; 10] {
    let booked = |resource: Resource, show: fn(f64) -> String| {
        let of = |figures: &Figures| figures.get(&resource).copied();
        format!("{}/{}", show(of(&host.used).unwrap_or(0.0)), cell(of(&host.allocatable).map(show)))
    };
    let load = |index: LoadIndex| {
        let value = cell(host.load.get(&index).map(|value| index.rounded(*value)));
        let threshold = host.thresholds.show(index, |threshold| index.rounded(threshold));
        threshold.map_or(value.clone(), |threshold| format!("{value}/{threshold}"))
    };
    let stale = match host.load_age_seconds {
        Some(age) if host.load.is_empty() => Some(format!("load unknown: last sample {} ago", whole_seconds(age))),
        None if !host.thresholds.is_empty() => Some("load unknown: never sampled".into()),
        _ => host
            .thresholds
            .indices()
            .find(|index| !host.load.contains_key(index))
            .map(|index| format!("the agent gives no {index}")),
    };
    let comment = host.comment.as_deref().filter(|comment| !comment.is_empty()).map(String::from);
    let breach = host.breach.map(|breach| format!("closed at {breach}"));
    let of_site = host.load.keys().filter(|index| index.is_site()).map(|index| format!("{index} {}", load(*index)));
    let notes = [comment, breach, host.tainted.then(|| "tainted".into()), stale];
    [
        host.name.to_string(),
        host.state.to_string(),
        host.tasks.to_string(),
        booked(Resource::Cpu, |cpus| cpus.to_string()),
        booked(Resource::Memory, |bytes| RoundedBytes(bytes).to_string()),
        load(LoadIndex::R1m),
        load(LoadIndex::Ut),
        load(LoadIndex::Mem),
        cell(host.clock_skew_seconds.map(skew)),
        notes.into_iter().flatten().chain(of_site).collect::<Vec<_>>().join("; "),
    ]
}

fn skew(seconds: f64) -> String {
    let sign = match seconds.round() {
        1.0.. => "+",
        ..=-1.0 => "-",
        _ => "",
    };
    format!("{sign}{}", whole_seconds(seconds))
}

fn whole_seconds(seconds: f64) -> Hms {
    Hms(Duration::from_secs(seconds.abs().round() as u64))
}
