//! The long form in which `bjobs`, `bhist` and `bacct` tell of a job.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use super::{
    columns::text,
    facts::{
        cpu_seconds, effective_requirement, end, exec_hosts, file, formatted, megabytes, peak_memory, slots, start,
    },
    pending::{self, Level, Live},
    rows::Row,
    session::Session,
};
use crate::{
    cli::output::{print, printable},
    lsf::wording::{Stat, termination},
    model::reason::Reason,
};

pub async fn print_all(session: &Session, rows: &[Row]) -> anyhow::Result<()> {
    let live = pending::ask(session, rows, Level::Long).await;
    print(&Vec::from_iter(rows.iter().map(|row| long_form(row, &live))).join(&format!("\n{}\n", "-".repeat(78))))
}

fn long_form(row: &Row, live: &Live) -> String {
    let (job, spec) = (&row.job, &row.job.spec);
    let head = [
        item("Job", Some(format!("{}{}", row.id(), row.suffix()))),
        item("Job Name", Some(row.name())),
        item("User", Some(job.user())),
        item("Project", Some(job.project())),
        item("Application", spec.run.application.as_ref()),
        item("Status", Some(row.stat)),
        item("Queue", job.status.queue.as_ref()),
        item("Job Priority", Some(job.priority)),
        item("Command", spec.run.command.as_ref()),
    ];
    let submitted = [
        item("Submitted from host", Some(job.submit_host.as_deref().unwrap_or("-"))),
        item("CWD", spec.run.working_directory.as_ref()),
        job.status.scratch.then(|| "which is not mounted, so it runs in a scratch directory".into()),
        item("Output File", file(row, &spec.run.output)),
        item("Error File", file(row, &spec.run.error)),
        Some(format!("{} Processors Requested", slots(row))),
        item("Requested Resources", job.requirement.as_ref()),
        item("Dependency Condition", spec.depends_on.as_ref()),
    ];
    let event = |time: Option<&Time>, what: String| formatted(time, "%a %b %e %H:%M:%S: ") + &what;
    let mut lines = vec![String::new(), joined(head), event(job.created.as_ref(), joined(submitted) + ";")];
    // An array keeps no host for an element that has ended, and only an exit code shows that it ran.
    if !row.stat.waits() && job.status.start_time.is_some() && (!row.hosts.is_empty() || row.exit_code.is_some()) {
        let place = if row.hosts.is_empty() { String::new() } else { format!(" on <{}>", exec_hosts(row)) };
        lines.push(event(start(row), format!("Started{place};")));
    }
    if row.stat.is_final() {
        lines.extend(ending(row).into_iter().map(|what| event(end(row), what)));
    }

    let minutes = |span: crate::api::scalars::Span| format!(" {:.1} min", span.0.as_secs_f64() / 60.0);
    let not_suspended = job.status.message.as_ref().filter(|_| row.reason == Some(Reason::CannotSuspend));
    let sections = [
        (
            if row.stat.waits() { " PENDING REASONS:" } else { " SUSPENDING REASONS:" },
            pending::reasons(row, live, Level::Long),
        ),
        (" NOT SUSPENDED:", Vec::from_iter(not_suspended.map(|message| format!(" {message};")))),
        (" RUNLIMIT", Vec::from_iter(spec.run_limit.map(minutes))),
        (" MEMLIMIT", Vec::from_iter(spec.run.memory_limit.map(|limit| format!(" {} M", megabytes(limit.0.units()))))),
        (
            " MEMORY USAGE:",
            Vec::from_iter(peak_memory(row).map(|bytes| format!(" MAX MEM: {} Mbytes;", megabytes(bytes)))),
        ),
        (
            " RESOURCE REQUIREMENT DETAILS:",
            Vec::from_iter(spec.run.resources.iter().map(|_| format!(" Effective: {}", effective_requirement(row)))),
        ),
    ];
    for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        lines.extend([String::new(), title.into()].into_iter().chain(body));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

fn ending(row: &Row) -> [String; 2] {
    let cpu = text(cpu_seconds(row).map(|seconds| format!(" The CPU time used is {seconds:.1} seconds.")));
    if row.stat == Stat::Done {
        return [format!("Done successfully.{cpu}"), "Completed <done>.".into()];
    }
    let code = text(row.exit_code.map(|code| format!(" with exit code {code}")));
    let message = row.job.status.message.as_deref().filter(|_| row.index.is_none());
    let causes = row.reason.and_then(termination).into_iter().chain(message).map(|cause| format!("; {cause}"));
    [format!("Exited{code}.{cpu}"), format!("Completed <exit>{}.", String::from_iter(causes))]
}

fn item(name: &str, value: Option<impl ToString>) -> Option<String> {
    value.map(|value| format!("{name} <{}>", value.to_string()))
}

fn joined<const N: usize>(items: [Option<String>; N]) -> String {
    Vec::from_iter(items.into_iter().flatten()).join(", ")
}
