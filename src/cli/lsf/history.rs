//! `bhist` and `bacct`. They know the jobs that are still kept.

use super::{
    Command, Exit, FAILED,
    columns::{Field, Listing, field},
    facts::{self, cpu_seconds, pending_seconds, run_seconds, turnaround_seconds},
    long_form,
    rows::{FILTERS, Row},
    session::Session,
};
use crate::{
    cli::output::print,
    lsf::{
        options::{Arguments, no_effect, supported},
        wording::Stat,
    },
};

pub const BHIST: Command = Command {
    usage: "bhist [ID…]",
    about: "Shows how long jobs have waited and run. Suspended time counts as one of those",
    options: &[
        &[
            supported("-a", "Also finished jobs"),
            supported("-d", "Only finished jobs"),
            supported("-l", "As `bjobs -l`"),
            no_effect("-w", "Nothing is cut"),
            no_effect("-n COUNT", "There are no log files to search: every job that is kept is known"),
        ],
        FILTERS,
    ],
    run: |session, arguments| Box::pin(bhist(session, arguments)),
};

pub const BACCT: Command = Command {
    usage: "bacct [ID…]",
    about: "Sums up finished jobs",
    options: &[
        &[
            supported("-l", "Also shows each"),
            supported("-d", "Only those that are DONE"),
            supported("-e", "Only those that are EXIT"),
        ],
        FILTERS,
    ],
    run: |session, arguments| Box::pin(bacct(session, arguments)),
};

type Measure<'a> = &'a dyn Fn(&Row) -> Option<f64>;

const TIMES: &[Field<Row>] = &[
    field("JOBID", 8, |row| format!("{}{}", row.id(), row.suffix())),
    field("USER", 8, |row| row.job.user().replace(char::is_whitespace, "_")),
    field("JOB_NAME", 10, |row| row.name().replace(char::is_whitespace, "_")),
    field("PEND", 8, |row| pending_seconds(row).to_string()),
    field("PSUSP", 8, |_| "0".into()),
    field("RUN", 8, |row| run_seconds(row).to_string()),
    field("USUSP", 8, |_| "0".into()),
    field("SSUSP", 8, |_| "0".into()),
    field("UNKWN", 8, |_| "0".into()),
    field("TOTAL", 8, |row| (pending_seconds(row) + run_seconds(row)).to_string()),
];

async fn bhist(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let only_finished = arguments.has("-d") && !arguments.has("-a");
    let rows =
        matching(&session, &arguments, arguments.has("-a") || only_finished, |stat| stat.is_final() || !only_finished)
            .await?;
    if arguments.has("-l") {
        return long_form::print_all(&session, &rows).await;
    }
    print("Summary of time in seconds spent in various states:")?;
    let usual = "jobid user job_name pend psusp run ususp ssusp unkwn total";
    Listing { command: "bhist", fields: TIMES, usual }.print(&arguments, &rows, Vec::new())
}

async fn bacct(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (done, exited) = (arguments.has("-d") || !arguments.has("-e"), arguments.has("-e") || !arguments.has("-d"));
    let rows =
        matching(&session, &arguments, true, |stat| (done && stat == Stat::Done) || (exited && stat == Stat::Exit))
            .await?;
    if arguments.has("-l") {
        long_form::print_all(&session, &rows).await?;
    }
    let count = |stat| rows.iter().filter(|row| row.stat == stat).count();
    let turnaround = |row: &Row| turnaround_seconds(row) as f64;
    let measures: [(_, Measure); 6] = [
        ("CPU time", &cpu_seconds),
        ("wait time in queue", &|row| Some(pending_seconds(row) as f64)),
        ("run time", &|row| Some(run_seconds(row) as f64)),
        ("turnaround time", &|row| Some(turnaround(row))),
        ("hog factor", &|row| Some(cpu_seconds(row)? / turnaround(row).max(1.0))),
        ("expansion factor", &|row| Some(turnaround(row) / run_seconds(row).max(1) as f64)),
    ];
    let mut lines = vec![
        "\nSUMMARY:      ( time unit: second )".into(),
        format!(
            " Total number of done jobs: {:7}      Total number of exited jobs: {:5}",
            count(Stat::Done),
            count(Stat::Exit)
        ),
    ];
    for (name, measure) in measures {
        let values = Vec::from_iter(rows.iter().filter_map(measure));
        let (total, [most, least]) =
            (values.iter().sum::<f64>(), [f64::max, f64::min].map(|pick| values.iter().copied().reduce(pick)));
        if let Some((most, least)) = most.zip(least) {
            lines.extend((!name.ends_with("factor")).then(|| format!(" Total {name}: {total:.1}")));
            lines.push(format!(
                " Average {name}: {:.2}   Maximum: {most:.2}   Minimum: {least:.2}",
                total / values.len() as f64
            ));
        }
    }
    let first = rows.iter().filter_map(|row| Some(row.job.created.as_ref()?.0)).min();
    if let Some((first, last)) = first.zip(rows.iter().filter_map(|row| Some(facts::end(row)?.0)).max()) {
        let hours = (last.as_second() - first.as_second()).max(1) as f64 / 3600.0;
        lines.push(format!(" Total throughput: {:.2} (jobs/hour) during {hours:.2} hours", rows.len() as f64 / hours));
    }
    print(&lines.join("\n"))
}

async fn matching(
    session: &Session,
    arguments: &Arguments,
    with_finished: bool,
    wanted: impl Fn(Stat) -> bool,
) -> anyhow::Result<Vec<Row>> {
    let mut rows = session.rows(&session.find(arguments, with_finished).await?).await?;
    rows.retain(|row| wanted(row.stat));
    if rows.is_empty() {
        eprintln!("No matching job found");
        return Err(Exit(FAILED).into());
    }
    Ok(rows)
}
