//! The `sluice` command line.

use std::{path::PathBuf, process::Command};

use serde_json::Value;

use super::command::{self, Outcome};

/// The binary under test.
pub const SLUICE: &str = env!("CARGO_BIN_EXE_sluice");

pub struct Cli {
    kubeconfig: PathBuf,
}

impl Cli {
    pub fn new(kubeconfig: impl Into<PathBuf>) -> Self {
        Self { kubeconfig: kubeconfig.into() }
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        command::run(Command::new(SLUICE).args(args).env("KUBECONFIG", &self.kubeconfig), "")
    }

    /// What a command prints with `-o json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["-o", "json"]].concat()).json()
    }

    /// One host's entry in `sluice hosts`; null if it has none.
    #[track_caller]
    pub fn host(&self, name: &str) -> Value {
        let hosts = self.json(&["hosts"]);
        hosts.as_array().unwrap().iter().find(|host| host["name"] == name).cloned().unwrap_or_default()
    }
}

/// The first line that has `name` as a word.
#[track_caller]
pub fn row<'a>(table: &'a str, name: &str) -> &'a str {
    let row = table.lines().find(|line| line.split_whitespace().any(|cell| cell == name));
    row.unwrap_or_else(|| panic!("no row for {name} in:\n{table}"))
}
