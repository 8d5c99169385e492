//! `bjobs`

use serde_json::json;

use super::{
    Command, Exit, FAILED,
    columns::{FORMATS, Field, Listing, field, text},
    facts::{self, megabytes},
    long_form,
    pending::{self, Level},
    rows::{FILTERS, Row},
    session::Session,
};
use crate::{
    cli::output::{print, printable},
    lsf::{
        options::{Arguments, Opt, no_effect, supported},
        wording::{self, Stat},
    },
    model::resources::Resource,
};

const OPTIONS: &[Opt] = &[
    supported("-a", "Also finished jobs, for as long as they are kept"),
    supported("-d", "Finished jobs"),
    supported("-r", "Running jobs"),
    supported("-s", "Suspended jobs, and why"),
    supported("-p", "Pending jobs, and the kind of reason"),
    supported("-p0", "With each cause, and on how many hosts"),
    supported("-p1", "With the one reason that matters most"),
    supported("-p2", "With the causes on candidate hosts"),
    supported("-p3", "With those on the other hosts too"),
    supported("-l", "Everything about each job, and why it waits"),
    supported("-UF", "The same"),
    supported("-w", "Whole job names"),
    no_effect("-X", "Host names are never condensed"),
];

pub const BJOBS: Command = Command {
    usage: "bjobs [ID…]",
    about: "Lists jobs",
    options: &[OPTIONS, FILTERS, FORMATS],
    run: |session, arguments| Box::pin(run(session, arguments)),
};

const LEVELS: [(&str, Level); 5] =
    [("-p", Level::Kind), ("-p0", Level::Flat), ("-p1", Level::Key), ("-p2", Level::Candidates), ("-p3", Level::All)];

const FIELDS: &[Field<Row>] = &[
    field("JOBID id", 8, |row| row.id().to_string()),
    field("JOBINDEX", 8, |row| row.index.unwrap_or(0).to_string()),
    field("USER", 8, |row| row.job.user().replace(char::is_whitespace, "_")),
    field("STAT", 6, |row| row.stat.to_string()),
    field("QUEUE", 11, |row| text(row.job.status.queue.as_ref())),
    field("FROM_HOST", 12, |row| text(row.job.submit_host.as_ref())),
    field("EXEC_HOST", 12, facts::exec_hosts),
    field("FIRST_HOST", 12, |row| text(row.hosts.first())),
    field("NEXEC_HOST", 11, |row| text(Some(row.hosts.len()).filter(|count| *count > 0))),
    field("JOB_NAME name", 11, Row::name),
    field("JOB_NAME short_name", 11, short_name),
    field("SUBMIT_TIME", 12, |row| facts::short_time(row.job.created.as_ref())),
    field("START_TIME", 12, |row| facts::short_time(facts::start(row))),
    field("FINISH_TIME", 12, |row| facts::short_time(facts::end(row))),
    field("RUN_TIME", 12, |row| format!("{} second(s)", facts::run_seconds(row))),
    field("PEND_TIME", 12, |row| facts::pending_seconds(row).to_string()),
    field("RUNTIMELIMIT", 12, |row| {
        text(row.job.spec.run_limit.map(|limit| format!("{:.1}", limit.0.as_secs_f64() / 60.0)))
    }),
    // One client fails on a figure here unless a finish time is forecast too.
    field("%COMPLETE", 11, |_| String::new()),
    field("EXIT_CODE", 10, |row| text(row.exit_code.filter(|_| row.stat == Stat::Exit))),
    field("EXIT_REASON", 50, |row| text(row.reason.and_then(wording::termination))),
    field("KILL_REASON", 50, |_| String::new()),
    field("PEND_REASON", 50, |row| text(row.job.status.message.as_ref().filter(|_| row.stat.waits()))),
    field("SUSPEND_REASON", 50, |row| text(row.reason.filter(|_| row.stat.is_suspended()).map(wording::pending))),
    field("SLOTS", 6, |row| text((!row.stat.waits()).then(|| facts::slots(row)))),
    field("NREQ_SLOT", 10, |row| facts::slots(row).to_string()),
    field("MIN_REQ_PROC", 12, |row| facts::slots(row).to_string()),
    field("MAX_REQ_PROC", 12, |row| facts::slots(row).to_string()),
    field("PROJ_NAME proj project", 11, |row| row.job.project().into()),
    field("APPLICATION app", 13, |row| text(row.job.spec.run.application.as_ref())),
    field("JOB_PRIORITY priority", 12, |row| row.job.priority.to_string()),
    field("DEPENDENCY", 15, |row| text(row.job.spec.depends_on.as_ref())),
    field("COMMAND cmd", 15, |row| text(row.job.spec.run.command.as_ref())),
    field("EXEC_CWD sub_cwd", 10, |row| text(row.job.spec.run.working_directory.as_ref())),
    field("OUTPUT_FILE", 11, |row| text(facts::file(row, &row.job.spec.run.output))),
    field("ERROR_FILE", 11, |row| text(facts::file(row, &row.job.spec.run.error))),
    field("CPU_USED", 10, |row| text(facts::cpu_seconds(row).map(|seconds| format!("{seconds:.1} second(s)")))),
    field("MAX_MEM", 10, |row| text(facts::peak_memory(row).map(|bytes| format!("{} Mbytes", megabytes(bytes))))),
    field("MEMLIMIT", 10, |row| {
        text(row.job.spec.run.memory_limit.map(|limit| format!("{} M", megabytes(Resource::Memory.amount(limit.0)))))
    }),
    field("EFFECTIVE_RESREQ eresreq", 17, facts::effective_requirement),
];

/// PSI/J's own query. Its version 0.9.11 raises on any reason in the answer, and then fails every job that it tracks.
const PSIJ_FORMAT: &str = "JOBID STAT EXIT_REASON KILL_REASON SUSPEND_REASON";
const PSIJ_FIELDS: &[Field<Row>] = &[
    field("JOBID", 0, |row| row.id().to_string()),
    field("STAT", 0, |row| row.stat.to_string()),
    field("EXIT_REASON", 0, |_| String::new()),
    field("KILL_REASON", 0, |_| String::new()),
    field("SUSPEND_REASON", 0, |_| String::new()),
];

async fn run(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let level = LEVELS.iter().find(|(option, _)| arguments.has(option)).map(|(_, level)| *level);
    let kinds = [
        (level.is_some(), Stat::waits as fn(Stat) -> bool, "pending "),
        (arguments.has("-r"), |stat| stat == Stat::Run, "running "),
        (arguments.has("-s"), Stat::is_suspended, "suspended "),
        (arguments.has("-d"), Stat::is_final, "recently finished "),
    ];
    let chosen = Vec::from_iter(kinds.iter().filter(|(is_chosen, ..)| *is_chosen));
    let with_finished = arguments.has("-a") || arguments.has("-d") || arguments.operands.iter().any(|id| id != "0");
    let listing = session.find(&arguments, with_finished).await?;
    let mut rows = session.rows(&listing).await?;
    rows.retain(|row| match &chosen[..] {
        [] => with_finished || !row.stat.is_final(),
        chosen => chosen.iter().any(|(_, holds, _)| holds(row.stat)),
    });

    let usual = "jobid user stat queue from_host exec_host short_name submit_time";
    let usual = if arguments.has("-w") { &usual.replace("short_name", "name") } else { usual };
    let is_psij = arguments.has("-json") && arguments.get("-o") == Some(PSIJ_FORMAT);
    let table = Listing { command: "bjobs", fields: if is_psij { PSIJ_FIELDS } else { FIELDS }, usual };
    let is_plain = !arguments.has("-o") && !arguments.has("-json") && !rows.is_empty();
    if is_plain && (arguments.has("-l") || arguments.has("-UF")) {
        long_form::print_all(&session, &rows).await?;
    } else if let Some(level) = level.or(arguments.has("-s").then_some(Level::Kind)).filter(|_| is_plain) {
        let (mut lines, live) =
            (table.lines(&arguments, &rows)?.into_iter(), pending::ask(&session, &rows, level).await);
        let header = lines.next().filter(|_| !arguments.has("-noheader"));
        let explained =
            lines.zip(&rows).flat_map(|(line, row)| [line].into_iter().chain(pending::reasons(row, &live, level)));
        print(&Vec::from_iter(header.into_iter().chain(explained).map(|line| printable(&line))).join("\n"))?;
    } else {
        let unknown = |id: &String| json!({"JOBID": id, "ERROR": format!("Job <{id}> is not found")});
        table.print(&arguments, &rows, listing.missing.iter().map(unknown).collect())?;
    }

    listing.report_missing();
    if rows.is_empty() && listing.missing.is_empty() && !arguments.has("-json") {
        eprintln!(
            "No {}job found",
            chosen.first().map_or(if with_finished { "" } else { "unfinished " }, |(.., kind)| kind)
        );
    }
    // Clients that poll many ids lose the whole answer if one that is unknown makes it fail. JSON says which it is.
    let is_strict = std::env::var("LSB_BJOBS_CONSISTENT_EXIT_CODE").is_ok_and(|value| value.eq_ignore_ascii_case("y"));
    let knows_none = listing.found.is_empty() && !listing.missing.is_empty() && !arguments.has("-json");
    if knows_none || (is_strict && rows.is_empty()) { Err(Exit(FAILED).into()) } else { Ok(()) }
}

/// A long name loses its front.
fn short_name(row: &Row) -> String {
    let name = row.name();
    match name.char_indices().nth_back(8).filter(|_| name.chars().count() > 10) {
        Some((at, _)) => format!("*{}", &name[at..]),
        None => name,
    }
}
