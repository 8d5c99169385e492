//! Why a job waits, at each of LSF's levels of detail.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{rows::Row, session::Session};
use crate::{
    api::query::CAUSES_PATH,
    lsf::wording::{self, Stat},
    model::{
        names::abridged,
        reason::Reason,
        report::{Explanation, HostCause, Overrun},
        task::Uid,
    },
};

/// So many jobs go in one request, and those past the last request show their stored reason.
const AT_ONCE: usize = 100;
const MOST_REQUESTS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Kind,
    Key,
    Flat,
    Candidates,
    All,
    /// With the names of the hosts, and the figures.
    Long,
}

pub type Live = HashMap<Uid, Explanation>;

pub async fn ask(session: &Session, rows: &[Row], level: Level) -> Live {
    let waiting = rows.iter().filter(|row| row.stat == Stat::Pend && !matches!(level, Level::Kind | Level::Key));
    let (uids, mut live) = (Vec::from_iter(IndexSet::<_>::from_iter(waiting.map(|row| row.job.uid))), Live::new());
    for some in uids.chunks(AT_ONCE).take(MOST_REQUESTS) {
        let path = format!("{CAUSES_PATH}{}", Vec::from_iter(some.iter().map(|uid| uid.0.to_string())).join(","));
        let Some(answers) = session.ask::<Vec<Option<Explanation>>>(&path).await else { break };
        live.extend(some.iter().zip(answers).filter_map(|(uid, answer)| Some((*uid, answer?))));
    }
    live
}

pub fn reasons(row: &Row, live: &Live, level: Level) -> Vec<String> {
    let (explanation, stored) = (live.get(&row.job.uid), row.job.status.message.as_ref());
    let key = match (row.reason, explanation.map(|live| &live.message).or(stored)) {
        _ if row.stat == Stat::Wait => return vec![" It has a turn in a reused pod;".into()],
        _ if !row.stat.waits() && !row.stat.is_suspended() => return Vec::new(),
        (Some(reason), Some(message)) if level != Level::Kind => format!(" {}: {message};", wording::pending(reason)),
        (reason, _) => format!(" {};", reason.map_or("New job is waiting for scheduling", wording::pending)),
    };
    let detail = explanation.map(|live| live.detail.clone()).unwrap_or_default();
    let limit = |Overrun { limit, resource, used, asked, max }| {
        format!(" {limit}: {resource} {used} in use, {asked} asked, {max} allowed;")
    };
    let mut lines = Vec::from_iter([key].into_iter().chain(detail.limits.into_iter().map(limit)));
    let count = |causes: &[HostCause]| causes.iter().map(|cause| cause.hosts.len()).sum::<usize>();
    let all = count(&detail.causes);
    // What holds a job back everywhere is shown alone.
    if matches!(row.reason, Some(Reason::QueueInactive | Reason::QueueLimit | Reason::AMLimit | Reason::Licence)) {
        return lines;
    }
    if level == Level::Flat {
        lines.extend(detail.causes.iter().map(|cause| format!(" {}", cause_line(cause, level))));
    } else if all > 0 {
        let (candidates, others): (Vec<_>, _) = detail.causes.into_iter().partition(|cause| cause.candidate);
        let parts = [("Candidate", candidates), ("Non-candidate", others)];
        for (title, causes) in parts.iter().take(if level == Level::Candidates { 1 } else { 2 }) {
            let end = if causes.is_empty() { '.' } else { ':' };
            lines.push(format!(" {title} host pending reasons ({} of {all} hosts){end}", count(causes)));
            lines.extend(causes.iter().map(|cause| format!("   {}", cause_line(cause, level))));
        }
    }
    lines
}

fn cause_line(cause: &HostCause, level: Level) -> String {
    match cause.hosts.len() {
        _ if level == Level::Long => {
            format!("Host {}: {};", cause.cause, abridged(cause.hosts.iter().map(ToString::to_string).collect()))
        }
        1 => format!("Host {}: 1 host;", cause.cause),
        count => format!("Host {}: {count} hosts;", cause.cause),
    }
}
