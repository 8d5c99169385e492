//! LSF's commands. The binary answers to their names, and to `sluice NAME`.

mod badmin;
mod bjobs;
mod bpeek;
mod bsub;
mod bwait;
mod columns;
mod control;
mod element_pods;
pub mod env;
mod facts;
mod history;
mod hosts;
mod limits;
mod long_form;
pub mod manual;
mod modify;
mod pending;
mod queues;
mod resolve;
mod rows;
mod session;
mod site;
mod survey;

use std::{ffi::OsString, process::ExitCode};

use anyhow::Context;
use futures::future::LocalBoxFuture;

use self::session::{Outage, Session};
use super::output::{error_text, print};
use crate::lsf::options::{Arguments, Opt};

/// Clients read LSF's 255 as "no such job" or "submit again", so an outage has a code of its own.
const UNAVAILABLE: u8 = 69;
const FAILED: u8 = 255;

pub struct Command {
    /// Its name, and its operands.
    usage: &'static str,
    about: &'static str,
    options: &'static [&'static [Opt]],
    run: fn(Session, Arguments) -> LocalBoxFuture<'static, anyhow::Result<()>>,
}

/// Ends a command that has said all there is to say.
#[derive(Debug, thiserror::Error)]
#[error("exit code {0}")]
struct Exit(u8);

const COMMANDS: [Command; 26] = [
    bsub::BSUB,
    bjobs::BJOBS,
    control::BKILL,
    control::BSTOP,
    control::BRESUME,
    control::BREQUEUE,
    modify::BMOD,
    modify::BSWITCH,
    modify::BTOP,
    modify::BBOT,
    bpeek::BPEEK,
    bwait::BWAIT,
    history::BHIST,
    history::BACCT,
    queues::BQUEUES,
    hosts::BHOSTS,
    hosts::BMGROUP,
    limits::BUSERS,
    limits::BLIMITS,
    site::BPARAMS,
    hosts::LSLOAD,
    hosts::LSHOSTS,
    site::LSID,
    site::LSCLUSTERS,
    site::LSADMIN,
    badmin::BADMIN,
];

impl Command {
    pub fn named(name: &str) -> Option<Self> {
        COMMANDS.into_iter().find(|command| command.name() == name)
    }

    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    fn known(&self) -> Vec<&'static Opt> {
        self.options.iter().copied().flatten().collect()
    }

    pub async fn main(self, words: &[OsString]) -> ExitCode {
        let Err(error) = self.run(words).await else { return ExitCode::SUCCESS };
        if let Some(Exit(code)) = error.downcast_ref() {
            return (*code).into();
        }
        let is_in_doubt = error.is::<bsub::InDoubt>();
        let ending = if self.name() == "bsub" && !is_in_doubt { ". Job not submitted." } else { "" };
        eprintln!("{}{ending}", error_text(&error));
        // A poll that is refused, as with an expired token, says no more about the jobs than one that is not answered.
        let is_refused_poll = self.name() == "bjobs" && error.is::<kube::Error>();
        if is_in_doubt || is_refused_poll || error.is::<Outage>() { UNAVAILABLE } else { FAILED }.into()
    }

    async fn run(&self, words: &[OsString]) -> anyhow::Result<()> {
        let text = |word: &OsString| {
            word.to_str().map(String::from).with_context(|| format!("{} is not UTF-8", word.display()))
        };
        let words: Vec<_> = words.iter().map(text).collect::<Result<_, _>>()?;
        match words.first().map(String::as_str) {
            Some("-h" | "-help" | "--help") => print(&manual::help(self)),
            Some("-V") => print(site::VERSION),
            _ => {
                let arguments = Arguments::parse(&self.known(), words, self.name() == "bsub")?;
                (self.run)(Session::open().await?, arguments).await
            }
        }
    }
}
