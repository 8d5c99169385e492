//! `bkill`, `bstop`, `bresume` and `brequeue`

use anyhow::{bail, ensure};

use super::{
    Command, Exit, FAILED,
    rows::{FILTERS, Found},
    session::{Outage, Session},
};
use crate::{
    api::batch_job::ActionKind,
    cli::{
        job_control::{AlreadyFinished, Verb, control},
        output::{error_text, print},
        target::JobTarget,
    },
    lsf::options::{Arguments, no_effect, supported},
};

const KILL: (Verb, &str) = (Verb::Act(ActionKind::Kill), "terminated");
const STOP: (Verb, &str) = (Verb::Suspend, "stopped");
const RESUME: (Verb, &str) = (Verb::Resume, "resumed");

pub const BKILL: Command = Command {
    usage: "bkill ID…",
    about: "Ends jobs with SIGINT, SIGTERM and SIGKILL, 10 s apart. The id 0 stands for all that pass the filters",
    options: &[
        &[
            supported(
                "-s SIGNAL",
                "`INT`, `TERM` and `KILL` end the job in the same way; `STOP` and `CONT` suspend and resume it",
            ),
            no_effect("-r", "A job counts as ended at once anyway"),
            no_effect("-b", "Jobs are ended as fast as they can be anyway"),
            no_effect("-d", "The job is ended all the same, and shows as EXIT"),
        ],
        FILTERS,
    ],
    run: |session, arguments| Box::pin(async move { run(session, signalled(&arguments)?, arguments).await }),
};

pub const BSTOP: Command = Command {
    usage: "bstop ID…",
    about: "Holds pending jobs and freezes running ones. It takes an array whole",
    options: &[FILTERS],
    run: |session, arguments| Box::pin(run(session, STOP, arguments)),
};

pub const BRESUME: Command = Command {
    usage: "bresume ID…",
    about: "Lets them go on",
    options: &[FILTERS],
    run: |session, arguments| Box::pin(run(session, RESUME, arguments)),
};

pub const BREQUEUE: Command = Command {
    usage: "brequeue ID…",
    about: "Starts jobs again, whether they run or have ended",
    options: &[FILTERS],
    run: |session, arguments| Box::pin(run(session, (Verb::Act(ActionKind::Requeue), "requeued"), arguments)),
};

fn signalled(arguments: &Arguments) -> anyhow::Result<(Verb, &'static str)> {
    let Some(signal) = arguments.get("-s") else { return Ok(KILL) };
    match signal.to_uppercase().trim_start_matches("SIG") {
        "INT" | "TERM" | "KILL" | "2" | "15" | "9" => Ok(KILL),
        "STOP" | "TSTP" | "19" | "20" => Ok(STOP),
        "CONT" | "18" => Ok(RESUME),
        _ => bail!("-s: {signal} cannot be sent; only INT, TERM, KILL, STOP and CONT can"),
    }
}

async fn run(session: Session, (verb, participle): (Verb, &str), arguments: Arguments) -> anyhow::Result<()> {
    ensure!(!arguments.operands.is_empty() || arguments.has("-J"), "Job ID is required; 0 stands for all your jobs");
    let listing = session.find(&arguments, false).await?;
    ensure!(!listing.found.is_empty() || !listing.missing.is_empty(), "No matching job found");
    listing.missing.iter().for_each(|id| eprintln!("Job <{id}>: No matching job found"));
    let (mut any_done, mut any_refused) = (false, false);
    for Found { job, asked, .. } in &listing.found {
        let act = async || control(&session.jobs, job.clone(), verb, &JobTarget::new(asked)).await;
        // Were only its reply lost, a second requeue would start the job once more.
        let is_requeue = matches!(verb, Verb::Act(ActionKind::Requeue));
        match if is_requeue { act().await } else { session.persist(act).await } {
            Ok(_) => any_done = print(&format!("Job <{asked}> is being {participle}")).map(|()| true)?,
            Err(error) if error.is::<Outage>() => return Err(error),
            Err(error) if error.is::<AlreadyFinished>() => eprintln!("Job <{asked}>: Job has already finished"),
            Err(error) => {
                eprintln!("Job <{asked}>: {}", error_text(&error));
                any_refused = true;
            }
        }
    }
    // Clients cancel many jobs at once, and some of those will just have ended.
    if any_done && !any_refused { Ok(()) } else { Err(Exit(FAILED).into()) }
}
