//! `sluice sim shell`

use std::{fs, process::Command};

use sluice::sim::{
    experiments::{Draft, Writer},
    settings::Settings,
};
use tempfile::TempDir;

use crate::harness::{
    cli::{SLUICE, row},
    command::{self, Outcome, assert_mentions},
};

/// On 8 CPUs at second 100, job 1 has ended, 2 and 4 run, and 3 waits for 2, whose limit is up at second 1010.
const WORKLOAD: &str = "; UnixStartTime: 1000000000\n; Queue: 1 long
1  0 0   5 8 -1 -1 -1   10 -1 1 1 1 -1 -1 -1 -1 -1
2 10 0 900 6 -1 -1 -1 1000 -1 1 1 1 -1 -1 -1 -1 -1
3 20 0  50 8 -1 -1 -1   60 -1 1 2 1 -1 -1 -1 -1 -1
4 30 0 200 1 -1 -1 -1  300 -1 1 3 1 -1  1 -1 -1 -1
";
const QUEUES: &str =
    "kind: Queue\nmetadata: {name: short}\nspec: {default: true}\n---\nkind: Queue\nmetadata: {name: long}\n";
const INPUTS: [&str; 6] = ["--trace", "jobs", "--config", "queues.yaml", "--hosts", "2x4"];

struct Site(TempDir);

impl Site {
    fn new(workload: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("jobs"), workload).unwrap();
        fs::write(folder.path().join("queues.yaml"), QUEUES).unwrap();
        Self(folder)
    }

    fn shell(&self, inputs: &[&str], more: &[&str], typed: &str) -> Outcome {
        let mut command = Command::new(SLUICE);
        command.args(["sim", "shell"]).args(inputs).args(more).current_dir(self.0.path());
        command.env("TZ", "UTC").env("TMPDIR", self.0.path()).env("KUBECONFIG", "absent").env("SHELL", "/bin/sh");
        command::run(&mut command, typed)
    }

    /// What a line prints at second 100, with single spaces.
    fn ask(&self, line: &str) -> String {
        let printed = self.shell(&INPUTS, &["--at", "100"], line).output();
        Vec::from_iter(printed.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "))).join("\n")
    }
}

#[test]
fn the_usual_commands_show_the_cluster_at_the_chosen_time() {
    let site = Site::new(WORKLOAD);
    let jobs = "2 user1 RUN short 90 second(s) 0\n3 user2 PEND short 0 second(s) 80\n4 user3 RUN long 70 second(s) 0";
    assert_eq!(site.ask("bjobs -noheader -o 'id user stat queue run_time pend_time'"), jobs);
    assert_eq!(site.ask("bjobs -a -u user1 -noheader -o 'id stat'"), "1 DONE\n2 RUN");
    assert_eq!(site.ask("bqueues -noheader -o 'qname stat pend run'"), "short Open:Active 1 1\nlong Open:Active 0 1");
    assert_eq!(site.ask("bhosts -noheader -o 'max njobs' | sort"), "4 3\n4 4");
    assert_eq!(site.ask("lshosts -noheader -o 'ncpus maxmem'"), "4 -\n4 -");
    assert_mentions(row(&site.ask("bjobs -r"), "2"), &["host1", "host2", "Sep 9 01:46"]);
    assert_mentions(site.ask("bjobs -p0"), &["too little room", "Host "]);
    assert_mentions(site.ask("sluice why 3"), &["HostsFull", "has waited 1m20s", "2001-09-09T02:03:30Z (in 15m10s)"]);

    for at in ["1m40s", "2001-09-09 01:48:20"] {
        let printed = site.shell(&INPUTS, &["--at", at, "--", "bjobs", "-noheader", "-o", "pend_time", "3"], "");
        assert_eq!(printed.output().trim(), "80");
    }
    assert_mentions(site.shell(&INPUTS, &["--at", "1999-01-01"], "").refusal(), &["before the first submission"]);
}

#[test]
fn a_job_shows_what_its_queue_books_for_it() {
    let site = Site::new(WORKLOAD);
    let queue = "kind: Queue\nmetadata: {name: short}\nspec: {defaultRequests: {memory: 3Gi}}\n";
    fs::write(site.0.path().join("queues.yaml"), queue).unwrap();
    assert_mentions(site.ask("bjobs -l 2"), &["rusage[mem=3072"]);
}

#[test]
fn nothing_in_it_changes_anything_or_goes_by_another_kubeconfig() {
    let site = Site::new(WORKLOAD);
    for line in ["bkill 2", "bsub true", "sluice close host1 --comment x"] {
        assert_mentions(
            site.shell(&INPUTS, &["--at", "100"], line).refusal(),
            &["simulated cluster", "cannot be changed"],
        );
    }
    assert_eq!(site.ask("KUBECONFIG=absent bjobs -noheader -o stat 3"), "PEND");
    let wrong_token = r#"SLUICE_SIMULATION=$(echo "$SLUICE_SIMULATION" | sed 's/"token":"/&x/') sluice jobs"#;
    assert_mentions(site.shell(&INPUTS, &["--at", "100"], wrong_token).refusal(), &["answers only"]);
    assert_eq!(site.shell(&INPUTS, &["--at", "100"], "exit 7").code, Some(7));
    assert_eq!(fs::read_dir(site.0.path()).unwrap().count(), 2, "it leaves no file behind");
}

#[test]
fn the_elements_of_an_array_are_one_job_and_a_long_list_comes_whole() {
    let element = |id: u32, index: u32| {
        let (head, usage) =
            (format!(r#""JOB_FINISH" "10.1" 1070 {id} 1 0 4 1000 0 0 1000 "ann" "short""#), "0 ".repeat(19));
        format!(r#"{head} {} 0 1 "4*host1" 64 1 "" "" {usage}"" "" 0 4 "" "" {index}"#, r#""" "#.repeat(9)) + "\n"
    };
    let site =
        Site::new(&String::from_iter((1..=5).map(|index| element(1, index)).chain((2..1200).map(|id| element(id, 0)))));
    let ask = |line| site.shell(&INPUTS, &["--at", "100s"], line).output();
    let elements = "1 DONE -\n2 DONE -\n3 RUN host\n4 RUN host\n5 PEND -";
    assert_eq!(ask("bjobs -noheader -o 'jobindex stat first_host' 1 | sed 's/host./host/'").trim(), elements);
    assert_mentions(ask("sluice why '1[5]'"), &["an array of 5", "HostsFull"]);
    assert_eq!(ask("bjobs -noheader -a").lines().count(), 5 + 1198);
}

#[test]
fn a_saved_experiment_is_stopped_in_any_of_its_versions() {
    let site = Site::new("");
    let writer = Writer::open(&site.0.path().join("saved")).unwrap();
    let workload = writer.stage(String::from("jobs.swf").try_into().unwrap()).unwrap();
    fs::write(workload.path(), WORKLOAD).unwrap();
    let on = |hosts: &str| Draft {
        settings: Settings { hosts: hosts.parse().ok(), ..Settings::default() },
        ..Draft::default()
    };
    let (experiment, _) = writer.create("A trial", &workload, &on("2x4")).unwrap();
    writer.add_version(&experiment, &on("4x4")).unwrap();

    let ask =
        |more: &[&str]| site.shell(&["--experiment", "A trial", "--dir", "saved", "--at", "100"], more, "bjobs 3");
    assert_mentions(ask(&[]).output(), &["DONE"]);
    assert_mentions(ask(&["--version", "1"]).output(), &["PEND"]);
    assert_mentions(ask(&["--version", "3"]).refusal(), &["no version 3"]);
    assert_mentions(ask(&["--hosts", "1x1"]).refusal(), &["cannot be used with"]);
}
