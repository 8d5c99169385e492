//! Reads a recorded workload, in whichever format its content shows.

pub mod history;
mod swf;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use serde::Deserialize;

use self::{history::History, swf::Swf};
use super::config::Config;
use crate::{
    api::policy::Site,
    lsf::log::Log,
    model::trace::{Skip, Trace, TraceBuilder},
};

const GZIP: [u8; 2] = [0x1f, 0x8b];
const BUFFER: usize = 1 << 16;
/// How many lines of no known format may come before the first record.
const MOST_STRANGE_LINES: u64 = 100;
const FORMATS: &str = "lsb.acct, lsb.events, SWF or a snapshot";
const LINE_ENDS: &str = "lines must end in LF or CRLF, not in CR alone";

#[derive(Clone, Copy)]
struct Limits {
    line_bytes: u64,
    /// Once decompressed.
    bytes: u64,
    lines: u64,
    jobs: usize,
}

const LIMITS: Limits = Limits { line_bytes: 16 << 20, bytes: 32 << 30, lines: 100_000_000, jobs: 10_000_000 };

enum Format<'a> {
    Swf,
    Lsf(Box<Log<'a>>),
    History(History),
}

/// The Policy's site settings say what the amounts in LSF's requirement strings mean.
pub fn read_for(path: &Path, config: &Config) -> Result<Trace> {
    let policy = config.objects().iter().find(|object| object["kind"] == "Policy");
    let site = policy.map(|policy| Option::<Site>::deserialize(&policy["spec"]["site"])).transpose()?;
    let site = &site.flatten().unwrap_or_default();
    let read = || parse(BufReader::with_capacity(BUFFER, File::open(path)?), site, LIMITS);
    read().with_context(|| path.display().to_string())
}

fn parse(mut bytes: impl BufRead, site: &Site, limits: Limits) -> Result<Trace> {
    let is_gzip = bytes.fill_buf()?.starts_with(&GZIP);
    let bytes: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
    let mut text = BufReader::with_capacity(BUFFER, text);

    let (mut builder, mut swf, mut format) = (TraceBuilder::default(), Swf::default(), None);
    let (mut buffer, mut size) = (Vec::new(), 0);
    for line in 1.. {
        buffer.clear();
        let length = text.by_ref().take(limits.line_bytes + 1).read_until(b'\n', &mut buffer);
        let failure = if is_gzip { "the gzip data is cut short or damaged" } else { "it cannot be read" };
        let length = length.with_context(|| format!("line {line}: {failure}"))? as u64;
        if length == 0 {
            break;
        }
        size += length;
        ensure!(
            length <= limits.line_bytes,
            "line {line}: a line has at most {} bytes, and {LINE_ENDS}",
            limits.line_bytes
        );
        ensure!(size <= limits.bytes, "line {line}: a trace has at most {} bytes, decompressed", limits.bytes);
        ensure!(line <= limits.lines, "line {line}: a trace has at most {} lines", limits.lines);

        // Files that were joined may each begin with a byte order mark.
        let record = str::from_utf8(&buffer)?.trim_start_matches('\u{feff}').trim();
        ensure!(!hides_records(record), "line {line}: {LINE_ENDS}");
        if record.is_empty() || record.starts_with('#') {
            continue;
        }
        if let Some(comment) = record.strip_prefix(';') {
            swf.header(comment, &mut builder).with_context(|| format!("line {line}"))?;
            continue;
        }
        if format.is_none() {
            if let Some(history) = History::begin(record).with_context(|| format!("line {line}"))? {
                format = Some(Format::History(history));
                continue;
            }
            format = Format::of(record, site);
        }
        let outcome = match &mut format {
            Some(Format::Swf) => swf.record(record, line, &mut builder),
            Some(Format::Lsf(log)) => log.record(record, line, &mut builder),
            Some(Format::History(history)) => history.record(record, line, &mut builder),
            None if builder.trace.skipped.total() < MOST_STRANGE_LINES => Err(Skip::Malformed),
            None => break,
        };
        if let Err(cause) = outcome {
            builder.trace.skipped.note(cause.into(), line);
        }
        ensure!(builder.trace.jobs.len() <= limits.jobs, "line {line}: a trace has at most {} jobs", limits.jobs);
    }
    match (format, builder.trace.skipped.0.values().next()) {
        (Some(Format::Swf), _) => swf.finish(&mut builder),
        (Some(Format::Lsf(log)), _) => log.finish(&mut builder),
        (Some(Format::History(history)), _) => history.finish(&mut builder),
        (None, Some(strange)) => bail!("line {}: this is not a record of {FORMATS}", strange.first_line),
        (None, None) => bail!("it holds no record of {FORMATS}"),
    }
    usable(builder.finish())
}

impl<'a> Format<'a> {
    fn of(record: &str, site: &'a Site) -> Option<Self> {
        match Log::recognises(record) {
            true => Some(Self::Lsf(Box::new(Log::new(site)))),
            false => Swf::recognises(record).then_some(Self::Swf),
        }
    }
}

/// A CR in a job's script ends no line, so records with only a CR between would pass for one.
fn hides_records(line: &str) -> bool {
    let is_record = |text: &str| Log::recognises(text) || Swf::recognises(text) || History::recognises(text);
    line.split('\r').skip(1).any(is_record)
}

fn usable(trace: Trace) -> Result<Trace> {
    if !trace.jobs.is_empty() {
        return Ok(trace);
    }
    let causes = trace.skipped.0.iter();
    let causes = causes.map(|(cause, seen)| format!("line {}: {cause} ({} in all)", seen.first_line, seen.count));
    match Vec::from_iter(causes).join("; ").as_str() {
        "" => bail!("it holds no job to replay: none of its records is about a job's submission, start or end"),
        causes => bail!("it holds no job to replay: {causes}"),
    }
}
