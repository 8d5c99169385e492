//! Where a reader of the manual sits: a folder with the checkout's manifests and an LSF site's files, and a shell.

use std::{
    env, fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use sluice::sim::experiments::{Draft, Writer};
use tempfile::TempDir;

use super::Block;
use crate::harness::{
    cli::SLUICE,
    command::{self, Outcome},
    kubectl::{in_repository, tool},
};

pub struct Desk {
    folder: TempDir,
    kubeconfig: PathBuf,
}

impl Desk {
    pub fn new(kubeconfig: impl Into<PathBuf>) -> Self {
        let desk = Self { folder: TempDir::with_prefix("sluice-manual-").unwrap(), kubeconfig: kubeconfig.into() };
        for name in ["charts", "crds", "deploy"] {
            symlink(in_repository(name), desk.path(name)).unwrap();
        }
        fs::create_dir(desk.path("bin")).unwrap();
        for program in [SLUICE.into(), tool("kubectl"), tool("helm")] {
            symlink(&program, desk.path("bin").join(program.file_name().unwrap())).unwrap();
        }
        fs::copy(in_repository("e2e/fixtures/lsb.acct"), desk.path("lsb.acct")).unwrap();
        desk.save_experiment("fair-share");
        desk
    }

    pub fn without_cluster() -> Self {
        Self::new("absent")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs the block's commands, which must succeed and print what it shows.
    #[track_caller]
    pub fn follow(&self, block: &Block) {
        let (script, shown) = block.script_and_output();
        let outcome = self.type_in(&script);
        assert!(outcome.succeeded(), "{block} ended with {:?}:\n{script}\n{}", outcome.code, outcome.stdout);
        assert!(shows(&outcome.stdout, &shown), "{block} shows:\n{}\nbut printed:\n{}", block.text, outcome.stdout);
    }

    /// Both streams go to standard output, as they do to a terminal.
    pub fn type_in(&self, script: &str) -> Outcome {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("{}\n{script}", include_str!("prelude.sh"))]).current_dir(&self.folder);
        shell.env_clear().env("PATH", format!("{}:{}", self.path("bin").display(), env::var("PATH").unwrap()));
        shell.env("HOME", self.folder.path()).env("KUBECONFIG", &self.kubeconfig);
        command::run(shell.env("LSF_ENVDIR", in_repository("e2e/fixtures/lsf-site")), "")
    }

    /// With two versions, as the console would leave it.
    fn save_experiment(&self, name: &str) {
        let writer = Writer::open(&self.path("sluice-experiments")).unwrap();
        let workload = writer.stage(String::from("lsb.acct").try_into().unwrap()).unwrap();
        fs::copy(self.path("lsb.acct"), workload.path()).unwrap();
        let (experiment, _) = writer.create(name, &workload, &Draft::default()).unwrap();
        writer.add_version(&experiment, &Draft::default()).unwrap();
    }
}

/// Whether `printed` has each of the lines, in their order. Numbers and spacing may differ, and `…` is any text.
pub fn shows(printed: &str, lines: &[&str]) -> bool {
    let mut printed = printed.lines().map(outline);
    let mut wanted = lines.iter().map(|line| outline(line)).filter(|line| !["", "…"].contains(&line.as_str()));
    wanted.all(|pattern| printed.any(|line| fits(&line, &pattern)))
}

fn outline(line: &str) -> String {
    let spaced = Vec::from_iter(line.split_whitespace()).join(" ");
    let mut letters = Vec::from_iter(spaced.replace(|letter: char| letter.is_ascii_digit(), "0").chars());
    letters.dedup_by(|one, other| (*one, *other) == ('0', '0'));
    String::from_iter(letters)
}

fn fits(line: &str, pattern: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('…') else { return line == pattern };
    line.strip_prefix(head)
        .is_some_and(|rest| (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| fits(end, tail)))
}
