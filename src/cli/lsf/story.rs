//! What there is to tell of one job, and the long form in which `bjobs`, `bhist` and `bacct` tell it.

use jiff::{Timestamp, tz::TimeZone};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use super::{
    columns::text,
    pending::{self, Level, Live},
    rows::Row,
    session::Session,
};
use crate::{
    api::{command::OutputFile, scalars::stated},
    cli::{
        output::{print, printable},
        simulation::Simulation,
    },
    lsf::wording::{Stat, termination},
    model::{
        launch::expand,
        reason::Reason,
        resources::{Amount, Resource},
    },
};

pub async fn print_all(session: &Session, rows: &[Row]) -> anyhow::Result<()> {
    let live = pending::ask(session, rows, Level::Long).await;
    print(&Vec::from_iter(rows.iter().map(|row| long_form(row, &live))).join(&format!("\n{}\n", "-".repeat(78))))
}

fn long_form(row: &Row, live: &Live) -> String {
    let (job, spec) = (&row.job, &row.job.spec);
    let head = [
        item("Job", Some(format!("{}{}", row.id(), row.suffix()))),
        item("Job Name", Some(row.name())),
        item("User", Some(job.user())),
        item("Project", Some(job.project())),
        item("Application", spec.run.application.as_ref()),
        item("Status", Some(row.stat)),
        item("Queue", job.status.queue.as_ref()),
        item("Job Priority", Some(job.priority)),
        item("Command", spec.run.command.as_ref()),
    ];
    let submitted = [
        item("Submitted from host", Some(job.submit_host.as_deref().unwrap_or("-"))),
        item("CWD", spec.run.working_directory.as_ref()),
        job.status.scratch.then(|| "which is not mounted, so it runs in a scratch directory".into()),
        item("Output File", file(row, &spec.run.output)),
        item("Error File", file(row, &spec.run.error)),
        Some(format!("{} Processors Requested", slots(row))),
        item("Requested Resources", job.requirement.as_ref()),
        item("Dependency Condition", spec.depends_on.as_ref()),
    ];
    let event = |time: Option<&Time>, what: String| formatted(time, "%a %b %e %H:%M:%S: ") + &what;
    let mut lines = vec![String::new(), joined(head), event(job.created.as_ref(), joined(submitted) + ";")];
    // An array keeps no host for an element that has ended, and only an exit code shows that it ran.
    if !row.stat.waits() && job.status.start_time.is_some() && (!row.hosts.is_empty() || row.exit_code.is_some()) {
        let place = if row.hosts.is_empty() { String::new() } else { format!(" on <{}>", exec_hosts(row)) };
        lines.push(event(start(row), format!("Started{place};")));
    }
    if row.stat.is_final() {
        lines.extend(ending(row).into_iter().map(|what| event(end(row), what)));
    }

    let minutes = |span: crate::api::scalars::Span| format!(" {:.1} min", span.0.as_secs_f64() / 60.0);
    let not_suspended = job.status.message.as_ref().filter(|_| row.reason == Some(Reason::CannotSuspend));
    let sections = [
        (
            if row.stat.waits() { " PENDING REASONS:" } else { " SUSPENDING REASONS:" },
            pending::reasons(row, live, Level::Long),
        ),
        (" NOT SUSPENDED:", Vec::from_iter(not_suspended.map(|message| format!(" {message};")))),
        (" RUNLIMIT", Vec::from_iter(spec.run_limit.map(minutes))),
        (" MEMLIMIT", Vec::from_iter(spec.run.memory_limit.map(|limit| format!(" {} M", megabytes(limit.0.units()))))),
        (
            " MEMORY USAGE:",
            Vec::from_iter(peak_memory(row).map(|bytes| format!(" MAX MEM: {} Mbytes;", megabytes(bytes)))),
        ),
        (
            " RESOURCE REQUIREMENT DETAILS:",
            Vec::from_iter(spec.run.resources.iter().map(|_| format!(" Effective: {}", effective_requirement(row)))),
        ),
    ];
    for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        lines.extend([String::new(), title.into()].into_iter().chain(body));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

fn ending(row: &Row) -> [String; 2] {
    let cpu = text(cpu_seconds(row).map(|seconds| format!(" The CPU time used is {seconds:.1} seconds.")));
    if row.stat == Stat::Done {
        return [format!("Done successfully.{cpu}"), "Completed <done>.".into()];
    }
    let code = text(row.exit_code.map(|code| format!(" with exit code {code}")));
    let message = row.job.status.message.as_deref().filter(|_| row.index.is_none());
    let causes = row.reason.and_then(termination).into_iter().chain(message).map(|cause| format!("; {cause}"));
    [format!("Exited{code}.{cpu}"), format!("Completed <exit>{}.", String::from_iter(causes))]
}

fn item(name: &str, value: Option<impl ToString>) -> Option<String> {
    value.map(|value| format!("{name} <{}>", value.to_string()))
}

fn joined<const N: usize>(items: [Option<String>; N]) -> String {
    Vec::from_iter(items.into_iter().flatten()).join(", ")
}

/// An element has the times of its array.
pub fn start(row: &Row) -> Option<&Time> {
    row.job.status.start_time.as_ref().filter(|_| !row.stat.waits())
}

pub fn end(row: &Row) -> Option<&Time> {
    row.job.status.end_time.as_ref()
}

pub fn run_seconds(row: &Row) -> i64 {
    start(row).map_or(0, |start| seconds_between(start, end(row)))
}

pub fn pending_seconds(row: &Row) -> i64 {
    row.job.created.as_ref().map_or(0, |created| seconds_between(created, start(row).or(end(row))))
}

fn seconds_between(from: &Time, to: Option<&Time>) -> i64 {
    (to.map(|to| to.0).or_else(Simulation::clock).unwrap_or_else(Timestamp::now).as_second() - from.0.as_second())
        .max(0)
}

pub fn short_time(time: Option<&Time>) -> String {
    formatted(time, "%b %e %H:%M")
}

fn formatted(time: Option<&Time>, format: &str) -> String {
    text(time.map(|time| time.0.to_zoned(TimeZone::system()).strftime(format).to_string()))
}

pub fn slots(row: &Row) -> Amount {
    slots_per_task(row) * Amount::from(row.job.spec.tasks.unwrap_or(1))
}

fn slots_per_task(row: &Row) -> Amount {
    row.job.spec.run.resources.as_ref().and_then(|requests| requests.get("cpu")).map_or(1, |cpus| cpus.0.units().max(1))
}

/// `4*node01:4*node02`
pub fn exec_hosts(row: &Row) -> String {
    let times = text(Some(slots_per_task(row)).filter(|slots| *slots > 1).map(|slots| format!("{slots}*")));
    Vec::from_iter(row.hosts.iter().filter(|_| !row.stat.waits()).map(|host| format!("{times}{host}"))).join(":")
}

pub fn file(row: &Row, file: &Option<OutputFile>) -> Option<String> {
    file.as_ref().map(|file| expanded(row, &file.path))
}

pub fn expanded(row: &Row, path: &str) -> String {
    expand(path, &row.id().to_string(), &row.index.unwrap_or(0).to_string())
}

pub fn cpu_seconds(row: &Row) -> Option<f64> {
    row.job.status.pods.first()?.cpu_millis.map(|millis| millis as f64 / 1000.0)
}

pub fn peak_memory(row: &Row) -> Option<Amount> {
    row.job.status.pods.first()?.peak_memory
}

pub fn megabytes(bytes: Amount) -> u64 {
    bytes.unsigned_abs().div_ceil(1 << 20)
}

/// What is booked on each host.
pub fn effective_requirement(row: &Row) -> String {
    let booked = row.job.spec.run.resources.iter().flat_map(stated).filter_map(|(resource, amount)| match resource {
        Resource::Cpu => None,
        Resource::Memory => Some(format!("mem={}MB", megabytes(amount))),
        other => Some(format!("{other}={}", other.rounded(amount))),
    });
    let tokens = row.job.spec.licences.iter().flatten().map(|(name, tokens)| format!("{name}={}", tokens.0));
    let usage = Vec::from_iter(booked.chain(tokens)).join(":");
    let span = format!("span[ptile={}]", slots_per_task(row));
    if usage.is_empty() { span } else { format!("rusage[{usage}] {span}") }
}
