//! `bmod`, `bswitch`, `btop` and `bbot`

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    Command,
    resolve::{check_size, resolve_dependency, resolve_requirement},
    rows::Found,
    session::Session,
};
use crate::{
    api::keys::REQUESTED_ANNOTATION,
    cli::output::print,
    lsf::{
        names::one_name,
        options::{Arguments, supported},
        requirement::SOURCES,
        submission::{self, CHANGEABLE, REMOVABLE},
    },
};

const SHOWN_WITHIN: Duration = Duration::from_secs(2);

pub const BMOD: Command = Command {
    usage: "bmod ID",
    about: "Changes a pending job, or what is pending of an array. Its number of hosts and an array's indices and limit cannot change",
    options: &[
        CHANGEABLE,
        &[
            supported("-wn", "No dependency"),
            supported("-Wn", "The queue's run limit"),
            supported("-Wen", "The queue's estimate"),
            supported("-bn", "No earliest start"),
            supported("-tn", "No deadline"),
            supported("-spn", "The default priority"),
            supported("-Pn", "The default project"),
            supported("-xn", "Not exclusive"),
        ],
    ],
    run: |session, arguments| Box::pin(bmod(session, arguments)),
};

pub const BSWITCH: Command = Command {
    usage: "bswitch QUEUE ID…",
    about: "Moves pending jobs to another queue",
    options: &[],
    run: |session, arguments| Box::pin(bswitch(session, arguments)),
};

pub const BTOP: Command = Command {
    usage: "btop ID",
    about: "Raises a pending job's priority above that of its user's others in the queue",
    options: &[],
    run: |session, arguments| Box::pin(reorder(session, arguments, 1)),
};

pub const BBOT: Command = Command {
    usage: "bbot ID",
    about: "Lowers it below theirs",
    options: &[],
    run: |session, arguments| Box::pin(reorder(session, arguments, -1)),
};

async fn bmod(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let found = one(&session, &arguments.operands).await?;
    let mut spec = submission::fields(&arguments)?;
    ensure!(
        !spec.contains_key("array") && !arguments.all("-J").any(|name| name.starts_with('%')),
        "-J: an array's indices and limit cannot be changed"
    );
    spec.extend(
        REMOVABLE.iter().filter(|(option, _)| arguments.has(option)).map(|(_, field)| (field.to_string(), Value::Null)),
    );
    spec.extend(resolve_dependency(&session, &arguments).await?.map(|by_ids| ("dependsOn".into(), by_ids.into())));
    let mut annotations = json!({});
    if SOURCES.iter().any(|option| arguments.has(option)) {
        let stored = found.job.annotation(REQUESTED_ANNOTATION).and_then(|given| serde_json::from_str(given).ok());
        let stored = stored.context("bsub did not submit this job, so change its resources with kubectl")?;
        let mut all = arguments.clone().over(Arguments { given: stored, operands: Vec::new() });
        all.given.retain(|(option, _)| SOURCES.contains(&&**option));
        let (requirement, site) = resolve_requirement(&session, &all).await?;
        check_size(&session, &requirement, &site).await?;
        let mut fields = requirement.fields();
        // A merge patch keeps whatever keys it does not name.
        let stated = found.job.spec::<Value>()?;
        for map in ["resources", "licences"].into_iter().filter(|map| fields[map].is_object()).collect::<Vec<_>>() {
            stated[map].as_object().into_iter().flatten().for_each(|(key, _)| _ = &mut fields[map][key]);
        }
        spec.extend(fields.as_object().cloned().unwrap_or_default());
        annotations[REQUESTED_ANNOTATION] = json!(all.given).to_string().into();
    }
    ensure!(!spec.is_empty(), "Nothing to change");
    change(&session, &found, spec.into(), annotations).await?;
    print(&format!("Parameters of job <{}> are being changed", found.asked))
}

async fn bswitch(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (queue, ids) =
        arguments.operands.split_first().filter(|(_, ids)| !ids.is_empty()).context("Name a queue and a job")?;
    let queue = one_name(queue).map_err(anyhow::Error::msg)?;
    for id in ids {
        change(&session, &one(&session, std::slice::from_ref(id)).await?, json!({"queue": queue}), json!({})).await?;
        print(&format!("Job <{id}> is switched to queue <{queue}>"))?;
    }
    Ok(())
}

async fn reorder(session: Session, arguments: Arguments, direction: i64) -> anyhow::Result<()> {
    let found = one(&session, &arguments.operands).await?;
    let (user, queue) = (found.view.user().to_owned(), &found.view.status.queue);
    let others = session.of_user(None, false).await?;
    let rivals = others
        .iter()
        .filter(|other| other.view.user() == user && other.view.status.queue == *queue && other.asked != found.asked);
    let beyond = rivals.filter(|other| is_pending(other)).map(|other| i64::from(other.view.priority) * direction + 1);
    let priority = beyond.fold(i64::from(found.view.priority) * direction, i64::max) * direction;
    change(&session, &found, json!({"priority": priority}), json!({})).await?;
    print(&format!(
        "Job <{}> has been moved to position 1 from {}.",
        found.asked,
        if direction > 0 { "top" } else { "bottom" }
    ))
}

async fn one(session: &Session, ids: &[String]) -> anyhow::Result<Found> {
    match Vec::from_iter(ids.iter().flat_map(|ids| ids.split_whitespace()))[..] {
        [id] if id != "0" && !id.contains('[') => session.by_id(&[id]).await?.only(),
        _ => bail!("Name one whole job by its ID"),
    }
}

fn is_pending(found: &Found) -> bool {
    found.view.status.pods.is_empty() && found.rows().is_ok_and(|rows| rows.iter().any(|row| row.stat.waits()))
}

/// A pod's terms are fixed when it is placed, so a change to a job that runs would only seem to work.
async fn change(session: &Session, found: &Found, spec: Value, annotations: Value) -> anyhow::Result<()> {
    ensure!(is_pending(found), "Job <{}>: Job has already started or finished", found.asked);
    if let Some(name) = spec["queue"].as_str() {
        session.require_queue(name).await?;
    }
    let patch = Patch::Merge(json!({"metadata": {"uid": found.job.uid(), "annotations": annotations}, "spec": spec}));
    let job =
        session.persist(async || session.jobs.patch(found.job.name(), &PatchParams::default(), &patch).await).await?;
    if let Some(name) = spec["queue"].as_str() {
        // So that the next command shows it there. The change stands even if no operator answers.
        let _ = timeout(SHOWN_WITHIN, session.follow(job, |status| status.queue == Some(name.into()))).await;
    }
    Ok(())
}
