//! `bpeek`

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    pin::pin,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use futures::{AsyncBufRead, AsyncBufReadExt};
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, api::LogParams};
use tokio::time::timeout;

use super::{Command, element_pods::Excerpt, facts, rows::FILTERS, session::Session};
use crate::{
    api::job_layout::Layout,
    cli::{kubeconfig::connect_patiently, output::print, target::JobTarget},
    lsf::{
        options::{Arguments, supported},
        wording::Stat,
    },
    model::{elements::Element, reason::Phase},
};

pub const BPEEK: Command = Command {
    usage: "bpeek [ID]",
    about: "Shows a job's output files, or else its pod's log. Default: your latest job",
    options: &[&[supported("-f", "Goes on until the job ends")], FILTERS],
    run: |session, arguments| Box::pin(run(session, arguments)),
};

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let mut listing = session.find(&arguments, true).await?;
    listing.found.drain(..listing.found.len().saturating_sub(1));
    let found = listing.only()?;
    let rows = found.rows()?;
    let [row] = &rows[..] else { anyhow::bail!("Job <{}> is an array: name one element", found.asked) };
    // Only its output can tell whether an element has had its turn.
    ensure!(!row.stat.waits() || row.stat == Stat::Wait, "Job <{}>: Not yet started", found.asked);
    let run = &row.job.spec.run;
    print("<< output from stdout >>")?;
    let Some(output) = facts::file(row, &run.output) else {
        let layout = Layout::of(&found.job)?;
        let selection = JobTarget::new(&found.asked).select(&found.job)?;
        let element = selection.and_then(|selection| selection.elements.iter().next()).unwrap_or(Element(0));
        let pod = layout.pod_name(element, layout.parts().next().context("the job has no pod")?);
        let has_shared = row.job.status.array.as_ref().is_some_and(|array| array.next_chunk.is_some());
        if let Some(index) = row.index.filter(|_| has_shared)
            && let Some(shared) = session.shared_pod(&found.job, index, &pod).await?
        {
            let has_begun = print_excerpt(&session, &shared, index, arguments.has("-f")).await?;
            ensure!(has_begun || row.stat.is_final(), "Job <{}>: Not yet started", found.asked);
            ensure!(
                has_begun || row.exit_code.is_none(),
                "Job <{}>: its output has been rotated out of the log of pod {shared}. Use bsub -o to keep output",
                found.asked
            );
            return Ok(());
        }
        return print_log(&session, &pod, arguments.has("-f")).await;
    };
    let open = |path: &str, ending: &str| {
        let mut path = Path::new(&facts::expanded(row, run.working_directory.as_deref().unwrap_or("/"))).join(path);
        if path.is_dir() {
            path.push(format!("{}.{ending}", row.id()));
        }
        File::open(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let (mut file, mut goes_on) = (open(&output, "out")?, arguments.has("-f"));
    let mut ended = pin!(session.follow(found.job.clone(), |status| status.phase.is_some_and(Phase::is_final)));
    while io::copy(&mut file, &mut io::stdout()).map(|_| goes_on)? {
        goes_on = timeout(Duration::from_millis(250), &mut ended).await.is_err();
    }
    if let Some(error) = facts::file(row, &run.error).filter(|error| *error != output || error.ends_with('/')) {
        print("\n<< output from stderr >>")?;
        io::copy(&mut open(&error, "err")?, &mut io::stdout())?;
    }
    Ok(())
}

async fn open_log(session: &Session, pod: &str, follow: bool) -> anyhow::Result<impl AsyncBufRead> {
    // A job may be silent for any length of time.
    let client = if follow { connect_patiently().await? } else { session.client.clone() };
    let (pods, wanted): (Api<Pod>, _) = (Api::default_namespaced(client), LogParams { follow, ..LogParams::default() });
    session.persist(async || pods.log_stream(pod, &wanted).await).await.map_err(|error| match error.downcast_ref() {
        Some(kube::Error::Api(status)) if status.is_not_found() => {
            anyhow!("No output is kept: the job did not run, or its pod has been deleted. Use bsub -o to keep output")
        }
        _ => error,
    })
}

/// Returns whether the log has the element at all.
async fn print_excerpt(session: &Session, pod: &str, index: u32, follow: bool) -> anyhow::Result<bool> {
    let mut excerpt = Excerpt::of(index);
    let (mut log, mut line) = (pin!(open_log(session, pod, follow).await?), Vec::new());
    while !excerpt.is_over && log.read_until(b'\n', &mut line).await? > 0 {
        io::stdout().write_all(excerpt.take(&line))?;
        line.clear();
    }
    io::stdout().flush()?;
    Ok(excerpt.has_begun)
}

pub async fn print_log(session: &Session, pod: &str, follow: bool) -> anyhow::Result<()> {
    let mut log = pin!(open_log(session, pod, follow).await?);
    while let chunk @ [_, ..] = log.fill_buf().await? {
        let length = chunk.len();
        io::stdout().write_all(chunk).and_then(|()| io::stdout().flush())?;
        log.consume_unpin(length);
    }
    Ok(())
}
