//! `bwait`

use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::time::{sleep, timeout};

use super::{Command, resolve::resolve_dependency, rows::Found, session::Session};
use crate::{
    api::job_layout::Layout,
    lsf::{
        options::{Arguments, supported},
        units::minutes,
        wording::Stat,
    },
    model::{
        array::Array,
        dependency::{Dependency, Met, Parent, Target},
        elements::{Element, ElementSet},
        reason::Reason,
        results::{Outcome, Results},
    },
};

pub const BWAIT: Command = Command {
    usage: "bwait",
    about: "Waits until a condition holds. It fails if that can no longer be",
    options: &[&[
        supported("-w EXPRESSION", "The condition, as for bsub"),
        supported("-t MINUTES", "Fails after so long"),
    ]],
    run: |session, arguments| Box::pin(run(session, arguments)),
};

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let patience = arguments.read("-t", minutes)?.unwrap_or(Duration::MAX);
    let dependency = resolve_dependency(&session, &arguments).await?.context("-w is required")?.parse()?;
    timeout(patience, until(&session, &dependency)).await.ok().context("Wait condition is not satisfied in time")?
}

async fn until(session: &Session, dependency: &Dependency) -> anyhow::Result<()> {
    let ids = Vec::from_iter(dependency.ids().map(|id| id.to_string()));
    let (mut met, mut pause) = (Met::new(), Duration::from_millis(100));
    loop {
        let listing = session.by_id(&ids).await?;
        let jobs: Vec<_> = listing.found.iter().map(Progress::of).collect::<anyhow::Result<_>>()?;
        let parents =
            |target: &Target| jobs.iter().filter(|job| job.target == *target).map(Progress::as_parent).collect();
        let readiness = dependency.judge(1, &mut met, parents);
        if !readiness.ready.is_empty() {
            return Ok(());
        }
        ensure!(!readiness.possible.is_empty(), "Wait condition is never satisfied: {}", readiness.never);
        ensure!(listing.missing.is_empty(), "Job <{}> is not found", listing.missing.join(" "));
        sleep(pause).await;
        pause = (pause * 2).min(Duration::from_secs(2));
    }
}

struct Progress {
    target: Target,
    array: Array,
    results: Results,
    running: ElementSet,
    held: bool,
}

impl Progress {
    fn of(found: &Found) -> anyhow::Result<Self> {
        let (array, rows) = (Layout::of(&found.job)?.array, found.rows()?);
        let (mut results, mut running) = (Results::default(), ElementSet::default());
        let mut by_index = Vec::from_iter(array.all().iter());
        by_index.sort_by_key(|element: &Element| array.index(*element));
        for (element, row) in by_index.into_iter().zip(&rows) {
            let outcome = Outcome { reason: row.reason.unwrap_or(Reason::Error), exit_code: row.exit_code };
            if row.stat.is_final() {
                results.set(&ElementSet::from_iter([element]), outcome);
            } else if !row.stat.waits() {
                running.insert(element);
            }
        }
        let (target, held) =
            (Target::Id(found.view.status.id.unwrap_or_default()), rows.iter().any(|row| row.stat == Stat::Psusp));
        Ok(Self { target, array, results, running, held })
    }

    fn as_parent(&self) -> Parent<'_> {
        Parent { array: &self.array, results: &self.results, running: self.running.clone(), held: self.held }
    }
}
