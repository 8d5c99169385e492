//! `badmin`

use anyhow::{Context, bail, ensure};
use kube::{
    Api,
    api::{Patch, PatchParams},
};
use serde_json::json;

use super::{Command, session::Session, site::showconf};
use crate::{
    api::{object::Object, queue::Queue},
    cli::{host_control::annotate, output::print},
    lsf::{
        names::one_name,
        options::{Arguments, supported},
    },
};

pub const BADMIN: Command = Command {
    usage: "badmin SUBCOMMAND [NAME…]",
    about: "`hopen` and `hclose` take hosts, groups or `all`; `qopen`, `qclose`, `qact` and `qinact` take queues or `all`. \
            `showconf` shows the settings. `reconfig` has no effect, since changes apply at once",
    options: &[&[supported("-C COMMENT", "Why a host is closed. With any other subcommand it has no effect")]],
    run: |session, arguments| Box::pin(run(session, arguments)),
};

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (subcommand, names) = arguments.operands.split_first().context(BADMIN.about)?;
    match subcommand.as_str() {
        "hopen" => set_hosts(&session, names, None).await,
        "hclose" => set_hosts(&session, names, Some(arguments.get("-C").unwrap_or("closed by an administrator"))).await,
        "qopen" => set_queues(&session, names, ("open", true), "opened").await,
        "qclose" => set_queues(&session, names, ("open", false), "closed").await,
        "qact" => set_queues(&session, names, ("active", true), "activated").await,
        "qinact" => set_queues(&session, names, ("active", false), "inactivated").await,
        "showconf" => showconf(&session).await,
        "reconfig" => print("Changes apply at once, so there is nothing to do."),
        other => bail!("{other} is not supported. {}", BADMIN.about),
    }
}

async fn set_hosts(session: &Session, names: &[String], comment: Option<&str>) -> anyhow::Result<()> {
    ensure!(!names.is_empty(), "Name hosts, host groups or all");
    let nodes = Api::all(session.client.clone());
    for host in session.survey(if names == ["all"] { &[] } else { names }).await? {
        session
            .persist(async || annotate(&nodes, host.report.name.as_str(), comment).await)
            .await
            .map_err(name_role)?;
        print(&format!("{} <{}> ...... done", if comment.is_some() { "Close" } else { "Open" }, host.report.name))?;
    }
    Ok(())
}

async fn set_queues(
    session: &Session,
    names: &[String],
    (field, value): (&str, bool),
    participle: &str,
) -> anyhow::Result<()> {
    ensure!(!names.is_empty(), "Name queues or all");
    let known = Vec::from_iter(session.all::<Queue>().await?.iter().map(|queue| queue.name().to_owned()));
    let (queues, patch): (Api<Object<Queue>>, _) =
        (Api::all(session.client.clone()), Patch::Merge(json!({"spec": {field: value}})));
    for name in if names == ["all"] { &known } else { names } {
        let name = one_name(name)
            .ok()
            .filter(|name| known.contains(name))
            .with_context(|| format!("{name}: No such queue"))?;
        session
            .persist(async || queues.patch(&name, &PatchParams::default(), &patch).await)
            .await
            .map_err(name_role)?;
        print(&format!("Queue <{name}> is {participle}"))?;
    }
    Ok(())
}

fn name_role(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(kube::Error::Api(status)) if status.code == 403 => error.context("this takes the role sluice-admin"),
        _ => error,
    }
}
