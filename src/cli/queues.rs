//! `sluice queues`

use std::cmp::Reverse;

use anyhow::Context;
use kube::{Api, api::ListParams};
use serde::Serialize;

use super::{
    kubeconfig::connect,
    output::{Format, cell, table},
};
use crate::{
    api::{
        object::Object,
        queue::{Queue, QueueSpec, QueueStatus},
        scalars::{Quantities, stated},
    },
    listing::list,
    model::resources::Resource,
};

#[derive(Serialize)]
struct QueueView {
    name: String,
    priority: i32,
    #[serde(flatten)]
    status: QueueStatus,
}

pub async fn run(format: Format) -> anyhow::Result<()> {
    let view = |queue: Object<Queue>| {
        let priority = queue.spec::<QueueSpec>().unwrap_or_default().priority.unwrap_or(0);
        Some(QueueView { name: queue.name().into(), priority, status: queue.status().unwrap_or_default() })
    };
    let mut queues =
        list(&Api::all(connect().await?), ListParams::default(), view).await.context("cannot list queues")?;
    queues.sort_by_key(|queue| Reverse(queue.priority));
    let header =
        ["NAME", "PRIORITY", "STATE", "PENDING", "RUNNING", "CPU", "MEMORY", "MASTERS", "AM-CPU", "AM-MEMORY", "NOTE"];
    format.print(&queues, |queues| table(header, queues.iter().map(row)))
}

fn row(QueueView { name, priority, status }: &QueueView) -> [String; 11] {
    let notes = status.default.then_some("default").into_iter().chain(status.problem.as_deref());
    [
        name.clone(),
        priority.to_string(),
        cell(Some(&status.state).filter(|state| !state.is_empty())),
        status.pending.to_string(),
        status.running.to_string(),
        against(Resource::Cpu, &status.used, &status.max_capacity),
        against(Resource::Memory, &status.used, &status.max_capacity),
        status.masters.to_string(),
        against(Resource::Cpu, &status.am_used, &status.am_limit),
        against(Resource::Memory, &status.am_used, &status.am_limit),
        notes.collect::<Vec<_>>().join("; "),
    ]
}

fn against(resource: Resource, used: &Quantities, limit: &Quantities) -> String {
    let amount = |quantities| stated(quantities).get(&resource).map(|amount| resource.rounded(*amount));
    format!("{}/{}", amount(used).unwrap_or("0".into()), cell(amount(limit)))
}
