//! How the elements of an array, or the tasks of a gang, stand.

use indexmap::IndexMap;
use serde::Serialize;

use crate::{
    api::job_status::{BatchJobStatus, PodRecord},
    cli::{output::table, target::Selection},
    model::{elements::ElementSet, names::abridged, reason::Reason},
};

/// Those that are in one state.
#[derive(Serialize)]
pub struct Members {
    count: usize,
    /// Completes the sentence "Each …".
    state: String,
    /// Indices as in `spec.array`, or ranks with their hosts.
    which: Vec<String>,
}

pub fn of_array(selection: &Selection, status: &BatchJobStatus) -> anyhow::Result<Vec<Members>> {
    let members = |(state, elements): (String, ElementSet)| Members {
        count: elements.len() as usize,
        state,
        which: selection.array.show(&elements).split(',').map(Into::into).collect(),
    };
    let stages = selection.stages(status)?;
    let unended = [
        ("waits".into(), stages.waiting),
        ("is on a host".into(), stages.placed),
        ("has a turn in a reused pod".into(), stages.in_line),
    ];
    let unended = unended.into_iter().filter(|(_, elements)| !elements.is_empty());
    let results = stages.ended.into_iter().map(|(result, elements)| (ended(result.reason, result.exit_code), elements));
    Ok(unended.chain(results).map(members).collect())
}

pub fn of_pods(pods: &[PodRecord]) -> Vec<Members> {
    let mut by_state = IndexMap::<String, Vec<String>>::new();
    for pod in pods {
        let state = match (pod.reason, &pod.host) {
            (Some(reason), _) => ended(reason, pod.exit_code),
            (None, None) => "is not bound to a host yet".into(),
            (None, Some(_)) if pod.started => "has started".into(),
            (None, Some(_)) => "is starting".into(),
        };
        let mut name = String::from(pod.task);
        name.extend(pod.host.as_ref().map(|host| format!(" ({host})")));
        by_state.entry(state).or_default().push(name);
    }
    by_state.into_iter().map(|(state, which)| Members { count: which.len(), state, which }).collect()
}

pub fn section(heading: &str, members: &[Members]) -> Option<String> {
    let row = |members: &Members| [members.count.to_string(), members.state.clone(), abridged(members.which.clone())];
    (!members.is_empty()).then(|| table([heading, "EACH", "WHICH"], members.iter().map(row)))
}

fn ended(reason: Reason, exit_code: Option<i32>) -> String {
    match exit_code.filter(|code| *code != 0) {
        Some(code) => format!("has ended: {reason}, with exit code {code}"),
        None => format!("has ended: {reason}"),
    }
}
