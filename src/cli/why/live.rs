//! What only the operator can tell of a job that waits: its turn, its start, and the figures that hold it back.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    cli::output::{cell, printable, table},
    model::{
        names::{HostName, abridged},
        report::{Detail, HostCause, Overrun, Position, ReservationReport, ShareReport, Start, TokenReport},
        time::{Hms, Time},
    },
};

pub fn sections(live: &Detail, now: Time) -> Vec<String> {
    let position =
        live.position.map(|Position { place, of }| format!("It is number {place} of {of} waiting in its queue."));
    let score = live.score.map(|score| format!("Its absolute priority is {score:.2}."));
    let start = match live.start {
        Start::At(start) => format!("It should start by {}, unless new work goes ahead of it.", moment(start, now)),
        Start::Unknown(cause) => format!("Its start cannot be estimated: {cause}."),
    };
    let held = live.reservations.iter().map(|reservation| reserved(reservation, now));
    let outlook = Vec::from_iter(position.into_iter().chain(score).chain([start]).chain(held)).join("\n");

    let tables = [
        rows(["LIMIT", "RESOURCE", "IN USE", "ASKED", "ALLOWED"], &live.limits, limit_row),
        rows(["LICENCE", "PROJECT", "HOLDS", "ITS PART"], &live.tokens, token_row),
        rows(
            ["ACCOUNT", "SHARES", "PRIORITY", "SLOTS", "CPU-HOURS", "GPU-HOURS", "RUN-HOURS"],
            &live.shares,
            share_row,
        ),
        rows(["HOSTS", "EACH", "WHICH"], &live.causes, cause_row),
    ];
    let remedy = format!("To unblock it: {}.", printable(&live.remedy));
    [outlook].into_iter().chain(tables.into_iter().flatten()).chain([remedy]).collect()
}

fn moment(time: Timestamp, now: Time) -> String {
    let seconds = Time::from(time).since(now).as_secs_f64().ceil();
    format!("{time:.0} (in {})", Hms(Duration::from_secs_f64(seconds)))
}

fn reserved(ReservationReport { own, queue, start, hosts }: &ReservationReport, now: Time) -> String {
    let whom = if *own { "it".into() } else { format!("a job ahead of it, of queue {queue},") };
    let what = match &hosts[..] {
        [] => "Room under a limit or licence".into(),
        hosts => format!("Room on {}", abridged(hosts.iter().map(HostName::to_string).collect())),
    };
    let when = start.map_or("as running work ends".into(), |start| format!("from {}", moment(start, now)));
    format!("{what} is reserved for {whom} {when}.")
}

fn rows<T, const N: usize>(header: [&str; N], items: &[T], row: fn(&T) -> [String; N]) -> Option<String> {
    (!items.is_empty()).then(|| table(header, items.iter().map(row)))
}

fn limit_row(Overrun { limit, resource, used, asked, max }: &Overrun) -> [String; 5] {
    [limit, &resource.to_string(), used, asked, max].map(Clone::clone)
}

fn token_row(TokenReport { licence, project, held, entitled }: &TokenReport) -> [String; 4] {
    [licence.to_string(), project.to_string(), held.to_string(), cell(entitled.map(|part| format!("{part:.1}")))]
}

fn share_row(account: &ShareReport) -> [String; 7] {
    let ShareReport { account, shares, priority, slots, cpu_hours, gpu_hours, run_hours } = account;
    let [cpu, gpu, run] = [cpu_hours, gpu_hours, run_hours].map(|hours| format!("{hours:.2}"));
    [account.to_string(), shares.to_string(), format!("{priority:.3}"), slots.to_string(), cpu, gpu, run]
}

fn cause_row(HostCause { cause, hosts, .. }: &HostCause) -> [String; 3] {
    [hosts.len().to_string(), cause.clone(), abridged(hosts.iter().map(ToString::to_string).collect())]
}
