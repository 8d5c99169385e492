//! What a command line means before its command is parsed: the program's name, and whether the command is LSF's.

use std::{ffi::OsString, path::Path};

use clap::Parser;

use super::{kubeconfig::Choice, lsf};

/// LSF's commands give `-n` other meanings, so kubectl's options go before their names.
#[derive(Parser)]
struct Prefixed {
    #[command(flatten)]
    cluster: Choice,
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(subcommand)]
    rest: Rest,
}

#[derive(clap::Subcommand)]
enum Rest {
    #[command(external_subcommand)]
    Words(Vec<OsString>),
}

/// The name that help shows.
pub fn program(words: &[OsString]) -> &'static str {
    if first_name(words) == Some("kubectl-sluice") { "kubectl sluice" } else { "sluice" }
}

/// The LSF command that was called, if any, and its arguments. The options before it are adopted.
pub fn lsf_command(words: &[OsString]) -> Option<(lsf::Command, Vec<OsString>)> {
    let split = |words: &[OsString]| Some((lsf::Command::named(first_name(words)?)?, words[1..].to_vec()));
    split(words).or_else(|| {
        let Prefixed { cluster, namespace, rest: Rest::Words(rest) } = Prefixed::try_parse_from(words).ok()?;
        split(&rest).inspect(|_| cluster.adopt(namespace))
    })
}

fn first_name(words: &[OsString]) -> Option<&str> {
    Path::new(words.first()?).file_name()?.to_str()
}
