//! The command lines that real clients send, and the answers that they parse.

use std::fs;

use serde_json::json;

use super::{log_in, named};
use crate::{
    harness::command::assert_mentions,
    simulation::{Cluster, Kind},
};

/// The client, its command line, the directives in `job.sh`, and the CPUs and memory that it means on each host.
const SUBMISSIONS: [(&str, &str, &[&str], &str); 13] = [
    (
        "dask",
        "bsub< job.sh 2> /dev/null",
        &[" -J dask-worker", " -P \"proj\"", " -n 2", " -R \"span[hosts=1]\"", " -M 4000", " -W 00:30"],
        "2 4000Mi",
    ),
    (
        "Snakemake",
        "bsub -J 'Snakemake_rule_map:sample=A,lane=1___(0b5e)' -o log -e log -env all -P default -W 10 -n 2 \
         -R rusage[mem=1000.0] -R span[hosts=1] -cwd $PWD \"cd . && python -m snakemake\"",
        &[],
        "2 1000Mi",
    ),
    (
        "Nextflow",
        "bsub < job.sh",
        &[
            " -o .command.log\n#BSUB -n 2\n#BSUB -R \"span[hosts=1]\"\n#BSUB -W 01:00\n#BSUB -M 2048MB\n#BSUB -J nf-map",
            " -R \"select[mem>=2048MB] rusage[mem=2048MB]\"\n#BSUB -R \"select[tmp>=10MB] rusage[tmp=10MB]\"",
        ],
        "2 2Gi",
    ),
    ("Parsl", "bsub job.sh", &[" -W 10\n", " -J parsl.1700000000.25", " -o out", " -e err\n", " -nnodes 1"], "1 "),
    (
        "PSI/J",
        "bsub $PWD/job.sh",
        &[
            " -J \"n\"\n\n#BSUB -env all\n\n#BSUB -env A=b\n\n#BSUB -nnodes 1\n\n#BSUB -n 2\n\n#BSUB -M 524288KB",
            " -W 1:5\n\n#BSUB -G \"a\"\n#BSUB -P \"a\"\n\n#BSUB -e /dev/null\n#BSUB -o /dev/null",
        ],
        "2 512Mi",
    ),
    (
        "Toil",
        "bsub -cwd . -J toil_job_1 -R 'select[mem>100MB] rusage[mem=100MB]' -M 100MB -n 1 -o o.%J -e e.%J 'worker a b'",
        &[],
        "1 100Mi",
    ),
    (
        "ERT",
        "bsub -W 0 -o r.LSF-stdout -e r.LSF-stderr -n 1 -R \"rusage[mem=50] select[hname!='a' && hname!='b']\" -J r job.sh",
        &[],
        "1 50Mi",
    ),
    ("Cromwell", "bsub -J cromwell_1 -cwd $PWD -o out -e err /usr/bin/env bash job.sh", &[], "1 "),
    ("batchtools", "bsub < job.sh", &[" -J job1 # name", " -q normal # queue", " -W 1.5 # time", " -M 5GB #"], "1 5Gi"),
    (
        "clustermq",
        "bsub < job.sh",
        &["-J cmq7[1-2]", "-n 1", "-o /dev/null", "-M 4096", "-R rusage[mem=4096]", "-R span[ptile=1]"],
        "1 4Gi",
    ),
    ("Luigi", "bsub -q normal -n 2 -M 8192 -R rusage[mem=8192] -W 60 -o job.out -e job.err run.py tmp", &[], "2 8Gi"),
    ("ReFrame", "bsub < job.sh", &[" -J rfm", " -o o", " -e e", " -n 2", " -R \"affinity[core(2)]\"", " -W 5"], "4 "),
    (
        "AiiDA",
        "bsub < job.sh",
        &[" -rn", " -u a@example.org", " -B", " -N", " -J \"aiida-7\"", " -sp 60", " -n 1", " -m \"host!\""],
        "1 ",
    ),
];

#[test]
fn each_client_submits_polls_and_cancels_and_gets_what_it_parses() {
    let cluster = Cluster::start();
    cluster.add_node_with("host", json!({"cpu": "32", "ephemeral-storage": "1Gi"}));
    let (shell, directory) = log_in(&cluster);
    let _operator = cluster.start_operator(&[]);
    let ids = SUBMISSIONS.map(|(client, line, directives, size)| {
        let header = String::from_iter(directives.iter().map(|directive| format!("#BSUB{directive}\n")));
        fs::write(directory.path().join("job.sh"), header + "true\n").unwrap();
        let id = shell.submit(line);
        let job = cluster.api.get(Kind::BatchJob, &named(&cluster, &id));
        let asked = ["cpu", "memory"].map(|name| job["spec"]["resources"][name].as_str().unwrap_or_default());
        assert_eq!(asked.join(" "), size, "{client}");
        id
    });
    let [dask, snakemake, nextflow, parsl, psij, toil, ert, cromwell, batchtools, clustermq, luigi, reframe, aiida] =
        &ids;
    for id in [snakemake, nextflow, aiida] {
        cluster.run(&named(&cluster, id));
    }
    cluster.complete(&named(&cluster, luigi));
    for (id, code, cause) in [(psij, 3, "Error"), (ert, 3, "Error"), (toil, 137, "OOMKilled")] {
        let name = named(&cluster, id);
        cluster.kubelet.finish_as(&cluster.await_pod(&name), code, cause);
        cluster.await_job(&name, json!({"phase": "Exited"}));
    }

    for (line, expected) in [
        ("bjobs -noheader -o 'jobid stat' -aJ '*0b5e*'".into(), format!("{snakemake} RUN\n")),
        (format!("bjobs -noheader -o 'jobid stat' {parsl} 999 {parsl}"), format!("{parsl} PEND\n")),
        ("bjobs -a -noheader -o jobid -u ana | uniq".into(), ids.join("\n") + "\n"),
        (
            format!("bjobs -noheader -o \"jobid stat exec_host delimiter='^'\" {ert} {parsl}"),
            format!("{ert}^EXIT^host\n{parsl}^PEND^-\n"),
        ),
        (format!("bjobs '-o exit_code' -noheader {ert} {parsl}"), "3\n-\n".into()),
        (format!("bjobs -noheader -o stat {luigi}"), "DONE\n".into()),
        (
            format!("bjobs -o 'jobid: user:10 stat: queue:' -noheader {reframe}"),
            format!("{reframe} ana        PEND normal\n"),
        ),
    ] {
        assert_eq!(shell.output(&line), expected, "{line}");
    }
    assert_mentions(shell.words("bjobs -w -q normal"), &["JOBID USER STAT ", &format!("\n{nextflow} ana RUN ")]);
    assert_mentions(shell.words(&format!("bjobs {cromwell}")), &[" PEND "]);
    shell.assert_fails("bjobs 999", 255, &["Job <999> is not found"]);

    let records = |line: &str| shell.run(line).json()["RECORDS"].take();
    assert_eq!(
        records(&format!("bjobs -o 'JOBID STAT EXIT_REASON KILL_REASON SUSPEND_REASON' -json -a {psij} 999")),
        json!([
            {"JOBID": psij, "STAT": "EXIT", "EXIT_REASON": "", "KILL_REASON": "", "SUSPEND_REASON": ""},
            {"JOBID": "999", "ERROR": "Job <999> is not found"},
        ])
    );
    let killed = records(&format!("bjobs -json -o 'jobid user exit_code stat exit_reason pend_reason' {toil}"));
    assert_mentions(killed.to_string(), &[r#""EXIT_CODE":"137""#, "TERM_MEMLIMIT"]);
    assert_eq!(records("bjobs -json -o 'jobid stat start_time'")[0]["START_TIME"], "");
    assert_mentions(shell.output(&format!("bacct -l {toil}")), &["Completed <exit>", "Command <worker a b>"]);
    assert_mentions(
        shell.words(&format!("bhist -l -n2 {ert}")),
        &["Exited with exit code 3.", "1 Processors Requested", "rusage[mem=50]", "RUNLIMIT\n0.0 min"],
    );
    assert_mentions(shell.words(&format!("bhist {ert}")), &["Summary of time in seconds", &format!("\n{ert} ana r ")]);
    assert!(shell.output("bhist -l -a | grep Project").lines().all(|line| line.contains("Project <")));

    let format = "id stat exit_reason exec_host user slots max_req_proc exec_host queue finish_time start_time \
                  %complete submit_time name delimiter=\"|\"";
    let row = shell.output(&format!("bjobs -noheader -o '{format}' {aiida}"));
    assert!(row.starts_with(&format!("{aiida}|RUN|-|host|ana|1|1|host|normal|-|")), "{row}");
    assert!(row.ends_with("|aiida-7\n") && row.split('|').count() == 14, "{row}");

    // batchtools takes the first number on any line for an id, and 255 for no jobs.
    let strictly = "LSB_BJOBS_CONSISTENT_EXIT_CODE=Y bjobs -u $USER -w";
    let pending = shell.output(&format!("{strictly} -p"));
    assert_mentions(&pending, &[&format!("\n{batchtools} ")]);
    assert!(!pending.lines().any(|line| line.starts_with(' ') && line.contains(char::is_numeric)), "{pending}");
    shell.assert_fails(&format!("{strictly} -r -J job1"), 255, &["No running job found"]);

    for (options, id) in [
        (dask.clone(), dask),
        (format!("{snakemake} {luigi}"), snakemake),
        (format!("-d {nextflow}"), nextflow),
        (format!("-s SIGTERM {parsl}"), parsl),
        (format!("-s SIGKILL {cromwell}"), cromwell),
        ("-J cmq7".into(), clustermq),
    ] {
        assert_eq!(shell.output(&format!("bkill {options}")), format!("Job <{id}> is being terminated\n"));
        cluster.await_exited(&named(&cluster, id), "Killed");
    }
    shell.assert_fails(&format!("bkill {ert}"), 255, &["Job has already finished"]);
    shell.assert_fails("bkill 999", 255, &["No matching job found"]);

    // ERT submits again after any refusal but these.
    for (options, cause) in [
        ("-q mistyped", "No such queue"),
        ("-H -q mistyped", "No such queue"),
        ("-n 33", "Too many processors requested"),
        ("-H -M 4000000", "Error in rusage section"),
    ] {
        shell.assert_fails(&format!("bsub {options} true"), 255, &[cause, "Job not submitted."]);
    }
    let long = format!("#BSUB -n 1\r\n{}", ":\r\n".repeat(400_000));
    for (script, options, cause) in [
        (&b"#!/bin/sh\r#BSUB -W soon\rtrue\r"[..], "", "line 2 of the script: -W: \"soon\" is not a time"),
        (b"#BSUB -W soon\n#BSUB -m absent\n", "-W 1", "line 2 of the script: -m: absent: Bad host name"),
        (b"#BSUB -R rusage[absent=1]\n", "", "line 1 of the script: -R: Error in rusage section"),
        (b"#BSUB -w done(999)\n", "", "line 1 of the script: -w: 999: No matching job found"),
        (b"#BSUB -n 1\n", "-n x", "-n: \"x\" is not a whole number"),
        (b"\xff\xfe#\0B\0", "", "the script is in UTF-16"),
        (long.as_bytes(), "", "the script is over 1000000 bytes"),
    ] {
        fs::write(directory.path().join("job.sh"), script).unwrap();
        for way in ["<", ""] {
            let outcome = shell.run(&format!("bsub {options} {way} job.sh"));
            assert!(outcome.code == Some(255) && outcome.stderr.starts_with(cause), "{outcome:?}");
        }
    }
    assert_eq!(cluster.api.list(Kind::BatchJob).len(), ids.len(), "a refused job is withdrawn");
}
