//! `sluice doctor`

mod configuration;
mod definitions;
mod hosts;
mod leader;
mod queues;
mod report;
mod rights;
mod survey;
mod thresholds;

use std::process::ExitCode;

use anyhow::{Context, ensure};

use self::{
    report::{Check, Report, not_checked},
    survey::Survey,
};
use super::{kubeconfig::connect, operator_link::Link, output::Format, simulation::Simulation};
use crate::{api::query::HOSTS_PATH, cluster_time, model::report::HostReport};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    link: Link,
}

pub async fn run(Options { format, link }: Options) -> anyhow::Result<ExitCode> {
    ensure!(Simulation::current()?.is_none(), "a simulated cluster has no installation to check");
    let client = connect().await?;
    let now = cluster_time::now(&client).await?;
    let survey = Survey::of(&client, now).await;
    let live = link.ask::<Vec<HostReport>>(&client, HOSTS_PATH).await;
    let live = live.context("cannot ask the operator").map_err(not_checked);
    let hosts = || live.as_deref().map_err(Clone::clone);

    let report = Report::new([
        (Check::Crds, definitions::crds(&client).await.map_err(not_checked)),
        (Check::Policies, definitions::policies(&client).await.map_err(not_checked)),
        (Check::Permissions, rights::check(&client, &link).await.map_err(not_checked)),
        (
            Check::Leader,
            if live.is_ok() { Ok(vec![]) } else { leader::check(&client, &link).await.map_err(not_checked) },
        ),
        (Check::Nodes, survey.nodes().map(hosts::any_open)),
        (Check::Agents, hosts().map(hosts::agents)),
        (Check::Clocks, hosts().map(hosts::clocks)),
        (Check::DefaultQueue, survey.queues().map(queues::any_default)),
        (Check::Queues, queues::check(&survey)),
        (Check::HostGroups, configuration::empty_groups(&survey)),
        (Check::Thresholds, thresholds::against_size(&survey)),
        (Check::Load, hosts().and_then(|hosts| thresholds::against_load(&survey, hosts))),
        (Check::Specs, configuration::problems(&survey)),
    ]);
    format.print(&report, Report::text)?;
    Ok(report.exit_code())
}
