//! `sluice sim run`

use std::{fs, process::Command};

use tempfile::TempDir;

use crate::harness::{
    cli::{SLUICE, row},
    command::{self, Outcome, assert_mentions},
    kubectl::in_repository,
};

const SWF: &str = "; MaxProcs: 4\n\
    1 0 0 100 4 -1 -1 4 200 -1 1 1 1 -1 -1 -1 -1 -1\n\
    2 10 30 50 2 -1 -1 2 200 -1 1 2 1 -1 -1 -1 -1 -1\n\
    3 20 0 -1 2 -1 -1 2 200 -1 1 2 1 -1 -1 -1 -1 -1\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("jobs.swf", SWF);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn sluice(&self, args: &[&str]) -> Outcome {
        command::run(Command::new(SLUICE).current_dir(self.0.path()).args(args), "")
    }

    fn replay(&self, args: &[&str]) -> Outcome {
        self.sluice(&[&["sim", "run", "--trace", "jobs.swf"], args].concat())
    }
}

#[test]
fn a_replay_is_shown_beside_its_baseline_with_what_was_skipped() {
    let folder = Folder::new();
    let text = folder.replay(&["--jobs-csv", "jobs.csv"]).output();
    assert_eq!(Vec::from_iter(row(&text, "Longest").split_whitespace()), ["Longest", "wait", "1m30s", "30s"]);
    assert_mentions(&text, &["Jobs: 2. Records skipped: 1.", "HostsFull", "user2", "run time"]);
    assert_mentions(folder.read("jobs.csv"), &["id,submit,start,end,cpus,", "\n2,10,100,150,2,"]);
    assert_eq!(folder.replay(&["--json", "--hosts", "3x2"]).json()["simulated"]["maxWait"], 0.0);
    assert_mentions(folder.replay(&["--hosts", "1x2"]).output(), &["never started", "job 1:", "flatters"]);
}

#[test]
fn an_lsf_folder_replays_as_its_import_does() {
    let (folder, site) = (Folder::new(), in_repository("e2e/fixtures/lsf-site"));
    let site = site.to_str().unwrap();
    folder.write("site.yaml", &folder.sluice(&["import", "--nodes", site]).output());
    let report = folder.replay(&["--json", "--config", site]).json();
    assert_eq!((&report["hosts"], &report["simulated"]["jobs"]), (&22.into(), &2.into()));
    assert_eq!(folder.replay(&["--json", "--config", "site.yaml"]).json(), report);
}

#[test]
fn a_mistaken_input_is_refused_and_no_input_is_overwritten() {
    let folder = Folder::new();
    folder.write("empty.yml", "\n");
    assert_mentions(folder.replay(&["--config", "empty.yml"]).refusal(), &["empty.yml: it is empty"]);
    assert_mentions(folder.replay(&["--jobs-csv", "./jobs.swf"]).refusal(), &["overwrite"]);

    let (folder, queues) = (Folder::new(), "Begin Queue\nQUEUE_NAME = normal\nEnd Queue\n");
    folder.write("lsb.queues", queues);
    assert_mentions(folder.replay(&["--config", "./lsb.queues"]).refusal(), &["name their folder"]);
    assert_mentions(folder.replay(&["--config", ".", "--jobs-csv", "lsb.queues"]).refusal(), &["overwrite"]);
    assert_eq!(folder.read("lsb.queues"), queues);
    folder.write("site.yaml", "");
    assert_mentions(folder.replay(&["--config", "."]).refusal(), &["both"]);
}
