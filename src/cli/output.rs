//! Tables and JSON on standard output, and errors on standard error.

use std::io::{self, Write};

use comfy_table::{ColumnConstraint, Table, Width, presets};
use serde::Serialize;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Format {
    /// How to show it
    #[arg(short, long, value_enum, default_value_t = Kind::Table, ignore_case = true)]
    output: Kind,
    /// The same as --output json
    #[arg(long, conflicts_with = "output")]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Kind {
    Table,
    Json,
}

impl Format {
    /// Prints `value` as JSON, or what `text` makes of it.
    pub fn print<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> anyhow::Result<()> {
        let shown =
            if self.json || self.output == Kind::Json { serde_json::to_string_pretty(value)? } else { text(value) };
        print(&shown)
    }
}

pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        // Whoever reads has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

pub fn complain(error: &anyhow::Error) {
    eprintln!("sluice: {}", error_text(error));
}

/// Acts on every name, whatever becomes of the others, and prints a line for each.
pub async fn report_each(names: &[String], act: impl AsyncFn(&str) -> anyhow::Result<String>) -> anyhow::Result<()> {
    let mut failures = 0;
    for name in names {
        match act(name).await {
            Ok(outcome) => print(&printable(&outcome))?,
            Err(error) if names.len() == 1 => return Err(error),
            Err(error) => {
                complain(&error);
                failures += 1;
            }
        }
    }
    anyhow::ensure!(failures == 0, "{failures} of {} failed", names.len());
    Ok(())
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    aligned(&header.map(|title| (title, 0)), rows.into_iter().map(Vec::from), 2).join("\n")
}

/// A table's lines, with the heading first. Each title comes with the least width of its column, gap included.
pub fn aligned(header: &[(&str, u16)], rows: impl IntoIterator<Item = Vec<String>>, gap: u16) -> Vec<String> {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.iter().map(|(title, _)| title))
        .add_rows(rows.into_iter().map(|row| Vec::from_iter(row.iter().map(|cell| printable(cell)))));
    for (column, (_, least)) in table.column_iter_mut().zip(header) {
        column.set_padding((0, gap)).set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(*least)));
    }
    table.lines().map(|line| line.trim_end().into()).collect()
}

/// A dash for what is not there.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// Messages quote what users wrote, which must not drive the reader's terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// An error with its causes. The API server's own words say it best, so they end the chain.
pub fn error_text(error: &anyhow::Error) -> String {
    let mut parts: Vec<String> = Vec::new();
    for cause in error.chain() {
        if let Some(kube::Error::Api(status)) = cause.downcast_ref() {
            // An admission policy's own sentence comes last.
            parts.extend(status.message.trim().rsplit("denied request: ").next().map(String::from));
            break;
        }
        let text = cause.to_string();
        if parts.last().is_none_or(|outer| !outer.contains(&text)) {
            parts.push(text);
        }
    }
    printable(&parts.join(": "))
}
