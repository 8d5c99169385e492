//! `bqueues`

use std::cmp::Reverse;

use anyhow::bail;
use serde_json::Value;

use super::{
    Command,
    columns::{FORMATS, Field, Listing, field, text},
    session::Session,
};
use crate::{
    api::{
        queue::{Queue, QueueSpec, QueueStatus},
        scalars::stated,
    },
    cli::output::{print, printable},
    lsf::{
        names::one_name,
        options::{Arguments, no_effect, supported},
    },
    model::{
        policy::{Consumer, Limit, Policy},
        resources::Resource,
    },
};

pub const BQUEUES: Command = Command {
    usage: "bqueues [QUEUE…]",
    about: "Lists queues. MAX and the limits are in CPUs; the counts are of jobs, with an array as one",
    options: &[&[supported("-l", "With every setting"), no_effect("-w", "Nothing is cut")], FORMATS],
    run: |session, arguments| Box::pin(run(session, arguments)),
};

struct Row {
    name: String,
    spec: QueueSpec,
    status: QueueStatus,
    per_user: Option<String>,
    per_host: Option<String>,
}

const FIELDS: &[Field<Row>] = &[
    field("QUEUE_NAME qname", 16, |row| row.name.clone()),
    field("PRIO priority", 5, |row| row.spec.priority.unwrap_or(0).to_string()),
    field("STATUS stat", 16, |row| row.status.state.replace("Inactive", "Inact")),
    field("MAX", 4, |row| {
        text(stated(&row.status.max_capacity).get(&Resource::Cpu).map(|cpus| Resource::Cpu.rounded(*cpus)))
    }),
    field("JL/U jl_u", 5, |row| text(row.per_user.as_ref())),
    field("JL/P jl_p", 5, |_| String::new()),
    field("JL/H jl_h", 5, |row| text(row.per_host.as_ref())),
    field("NJOBS", 6, |row| {
        [row.status.pending, row.status.running, row.status.suspended].map(u64::from).iter().sum::<u64>().to_string()
    }),
    field("PEND", 6, |row| row.status.pending.to_string()),
    field("RUN", 6, |row| row.status.running.to_string()),
    field("SUSP", 5, |row| row.status.suspended.to_string()),
];

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (queues, (policy, _)) = tokio::try_join!(session.all::<Queue>(), session.policy())?;
    let (policy, named) =
        (policy.to_model()?, Vec::from_iter(arguments.operands.iter().flat_map(|name| one_name(name))));
    if let Some(unknown) = named.iter().find(|name| queues.iter().all(|queue| queue.name() != *name)) {
        bail!("{unknown}: No such queue");
    }
    let chosen = queues.iter().filter(|queue| named.is_empty() || named.iter().any(|name| name == queue.name()));
    let mut rows = Vec::from_iter(chosen.map(|queue| Row {
        name: queue.name().into(),
        spec: queue.spec().unwrap_or_default(),
        status: queue.status().unwrap_or_default(),
        per_user: cpus_for_each(&policy, queue.name(), Consumer::User),
        per_host: cpus_for_each(&policy, queue.name(), Consumer::Host),
    }));
    rows.sort_by_key(|row| Reverse(row.spec.priority.unwrap_or(0)));
    let usual = "queue_name prio status max jl_u jl_p jl_h njobs pend run susp";
    let table = Listing { command: "bqueues", fields: FIELDS, usual };
    if !arguments.has("-l") {
        return table.print(&arguments, &rows, Vec::new());
    }
    rows.iter().try_for_each(|row| {
        let note = if row.status.default { "  -- This is the default queue.\n" } else { "" };
        let figures = table.lines(&Arguments::default(), std::slice::from_ref(row))?.join("\n");
        print(&format!("\nQUEUE: {}\n{note}\nPARAMETERS/STATISTICS\n{figures}\n\n{}", row.name, settings(&row.spec)))
    })
}

/// The tightest limit that covers all the queue's work, for each user or host.
fn cpus_for_each(policy: &Policy, queue: &str, consumer: Consumer) -> Option<String> {
    let covers = |limit: &&Limit| {
        let is_general =
            limit.users.is_everything() && limit.projects.is_everything() && limit.applications.is_everything();
        is_general && limit.queues.has(queue) && limit.per.iter().filter(|per| **per != Consumer::Queue).eq([&consumer])
    };
    let least = policy.limits.values().filter(covers).filter_map(|limit| limit.max.get(&Resource::Cpu)).min();
    least.map(|cpus| Resource::Cpu.rounded(*cpus))
}

/// By the names that `kubectl edit` has for them.
fn settings(spec: &QueueSpec) -> String {
    fn shown(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => Vec::from_iter(items.iter().map(shown)).join(" "),
            Value::Object(_) => format!("[{}]", stated_fields(value).join(", ")),
            other => other.to_string(),
        }
    }
    fn stated_fields(object: &Value) -> Vec<String> {
        let fields = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        fields.map(|(name, value)| printable(&format!("{name}: {}", shown(value)))).collect()
    }
    stated_fields(&serde_json::json!(spec)).join("\n")
}
