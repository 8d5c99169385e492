//! What there is to tell of one job or element, in LSF's units.

use jiff::{Timestamp, tz::TimeZone};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use super::{columns::text, rows::Row};
use crate::{
    api::{command::OutputFile, scalars::stated},
    cli::simulation::Simulation,
    model::{
        launch::expand,
        resources::{Amount, Resource},
    },
};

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

/// Since it was submitted or last requeued.
pub fn pending_seconds(row: &Row) -> i64 {
    let since = row.job.status.pending.as_ref().map(|clock| &clock.since).or(row.job.created.as_ref());
    since.map_or(0, |since| seconds_between(since, start(row).or(end(row))))
}

pub fn turnaround_seconds(row: &Row) -> i64 {
    row.job.created.as_ref().map_or(0, |created| seconds_between(created, end(row)))
}

fn seconds_between(from: &Time, to: Option<&Time>) -> i64 {
    (to.map(|to| to.0).or_else(Simulation::clock).unwrap_or_else(Timestamp::now).as_second() - from.0.as_second())
        .max(0)
}

pub fn short_time(time: Option<&Time>) -> String {
    formatted(time, "%b %e %H:%M")
}

pub fn formatted(time: Option<&Time>, format: &str) -> String {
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{cli::job_view::JobView, lsf::wording::Stat};

    #[test]
    fn a_run_before_a_requeue_is_not_pending_time() {
        let at = |minute: u32| format!("2026-01-01T00:{minute:02}:00Z");
        let status =
            json!({"pending": {"since": at(10), "ineligibleSeconds": 0}, "startTime": at(12), "endTime": at(17)});
        let job = json!({"metadata": {"creationTimestamp": at(0)}, "status": status}).to_string();
        let job = JobView::new(&serde_json::from_str(&job).unwrap()).into();
        let row = Row { job, index: None, stat: Stat::Done, reason: None, exit_code: None, hosts: Vec::new() };
        assert_eq!([pending_seconds(&row), run_seconds(&row), turnaround_seconds(&row)], [120, 300, 1020]);
    }
}
