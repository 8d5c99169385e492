//! Jobs from bsub: where and as whom they run, what they are given, and how they end.

use std::{fs, os::unix::fs::MetadataExt, path::Path};

use serde_json::{Value, json};

use crate::{
    harness::{command::assert_mentions, wait},
    site::{NODES, Site, small_job},
    submitter::{Submitter, TOKEN, set_policy, share_directory},
};

#[test]
fn bsub_works_straight_after_install_in_a_restricted_namespace() {
    let site = Site::new();
    site.kubectl
        .run(&["label", "namespace", &site.namespace, "pod-security.kubernetes.io/enforce=restricted"])
        .output();
    let alice = Submitter::new(&site, "alice", Path::new("/usr"));

    let reply = alice.run(&["bsub", "echo", "hi"]);
    assert_mentions(&reply.stderr, &["scratch directory"]);
    let job = alice.job_of(&reply.output());
    site.until_done(&job.name);
    assert_eq!(site.logs(&job.name), "hi\n");
    assert_eq!(alice.run(&["bpeek", &job.id]).output(), "<< output from stdout >>\nhi\n");

    for file in ["out.txt", "/dev/shm/out.txt"] {
        assert_mentions(alice.run(&["bsub", "-o", file, "true"]).refusal(), &[file, "would be lost", "not submitted"]);
    }
    assert_eq!(alice.run(&["bsub", "-K", "-o", "/dev/null", "exit 3"]).code, Some(3));
    let attended = alice.run(&["bsub", "-I", "touch file && id -u && pwd; exit 4"]);
    assert!(attended.code == Some(4) && attended.stdout.ends_with("\n65534\n/.sluice/scratch\n"), "{attended:?}");
    assert_eq!(alice.run(&["bsub", "-K", "kill -40 $$"]).code, Some(128 + 40), "a real-time signal ends a job too");
    assert_mentions(alice.run(&["bkill", ""]).refusal(), &["Illegal job ID"]);
}

#[test]
fn a_job_runs_as_its_user_in_the_submitters_surroundings() {
    let site = Site::new();
    let directory = share_directory(&site);
    set_policy(&site, json!({"accounts": {"alice": {"uid": 1001, "gid": 100, "groups": [200]}, "bob": {"uid": 1002}}}));
    let [alice, bob] = ["alice", "bob"].map(|user| Submitter::new(&site, user, &directory));

    let script = r#"#!/bin/sh
#BSUB -J "a$$b[2-4:2]" -o logs/%J.%I.out -e %I.err
echo $(id -u) $(id -G) $(pwd) $LS_SUBCWD
echo $LSB_JOBID $LSB_JOBINDEX $LSB_JOBNAME $LSB_QUEUE $LSB_DJOB_NUMPROC
echo '$$ $(LSB_JOBID)' "$TOKEN" >&2
"#;
    let array = alice.submit("", script);
    for file in ["appended", "replaced", "replaced.err"] {
        fs::write(directory.join(file), "old\n").unwrap();
        std::os::unix::fs::chown(directory.join(file), Some(1002), None).unwrap();
    }
    let (pre, post) = ("echo pre >>appended", "echo post $LSB_JOBEXIT_STAT >>appended");
    let command = "echo '$$ $(LSB_JOBID)'; id -u >&2; dd if=/dev/zero of=/dev/null bs=64M count=20 2>&-; exit 7";
    let reply = bob.run(&["bsub", "-app", "shared", "-o", "appended", "-E", pre, "-Ep", post, command]);
    let failing = bob.job_of(&reply.output());
    let replacing = bob.submit("-oo replaced -eo replaced.err", "echo out; echo error >&2");

    let foldered = alice.submit("-cwd run.%J -o logs/", "echo filed");
    site.until_done(&foldered.name);
    assert_eq!(alice.run(&["bpeek", &foldered.id]).output(), "<< output from stdout >>\nfiled\n");

    site.until_done(&array.name);
    for index in [2, 4] {
        let (id, place) = (&array.id, directory.display());
        let expected = format!("1001 100 200 {place} {place}\n{id} {index} a$$b normal 1\n");
        assert_eq!(alice.read(&format!("logs/{id}.{index}.out")), expected);
        assert_eq!(alice.read(&format!("{index}.err")), format!("$$ $(LSB_JOBID) {TOKEN}\n"));
    }
    assert_eq!(directory.join("2.err").metadata().unwrap().uid(), 1001);
    site.until_done(&replacing.name);
    assert_eq!([bob.read("replaced"), bob.read("replaced.err")], ["out\n", "error\n"]);
    site.until_job(&failing.name, "Exited", "Error");
    assert_eq!(bob.read("appended"), "old\npre\n$$ $(LSB_JOBID)\n1002\npost 1792\n");

    site.kubectl.run(&["delete", "pods", "--all"]).output();
    let record = &site.status(&failing.name)["pods"][0];
    assert!(record["cpuMillis"].as_i64() > Some(0) && record["peakMemory"].as_i64() >= Some(64 << 20), "{record}");
    assert_mentions(bob.long_form(&failing), &["Status <EXIT>", "exit code 7", "CPU time used", "MAX MEM"]);
}

#[test]
fn users_who_share_a_namespace_cannot_act_as_each_other() {
    let site = Site::new();
    let directory = share_directory(&site);
    let [alice, bob] = ["alice", "bob"].map(|user| Submitter::new(&site, user, &directory));
    let hers = alice.submit("-H", "echo confidential");
    let object = format!("batchjob/{}", hers.name);
    let secret_of = |job: &Value| format!("sluice-job-{}", job["metadata"]["uid"].as_str().unwrap());

    let seen = bob.kubectl.get(&object);
    assert!(!seen.to_string().contains("confidential") && !seen.to_string().contains("a$$b"), "{seen}");
    assert_mentions(bob.kubectl.run(&["get", "secret", &secret_of(&seen)]).refusal(), &["Forbidden"]);
    for refused in [
        bob.run(&["bkill", &hers.id]),
        bob.kubectl.run(&["delete", &object]),
        bob.kubectl.try_patch(&object, json!({"spec": {"command": "id"}})),
    ] {
        assert_mentions(refused.refusal(), &["only its user, alice"]);
    }
    for user in [&alice, &bob] {
        assert_mentions(user.kubectl.try_patch(&object, json!({"spec": {"user": "bob"}})).refusal(), &["user"]);
    }

    let job = |spec| json!({"apiVersion": "sluice.dev/v1alpha1", "kind": "BatchJob", "metadata": {"name": "x"}, "spec": spec});
    let secret = |name: &str, kind: &str| {
        let metadata = json!({"name": name, "annotations": {"sluice.dev/user": "bob"}});
        let data = json!({"salt": "", "environment": "", "script": "touch planted"});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": kind, "immutable": true, "stringData": data})
    };
    for (manifest, cause) in [
        (job(json!({"command": "id", "user": "alice"})), "must be the caller"),
        (job(json!({"command": "id"})), "must be the caller"),
        (job(json!({"command": "id", "user": "bob", "securityContext": {"runAsUser": 0}})), "unknown field"),
        (small_job("x", "id").into(), "the right to create pods"),
        (secret("registry", "Opaque"), "only a job's Secret"),
        (secret("sluice-job-x", "example.com/token"), "only a job's Secret"),
    ] {
        assert_mentions(bob.kubectl.refusal_of(manifest), &[cause]);
    }

    // As if Bob had been quicker than her bsub.
    site.kubectl.run(&["delete", "secret", &secret_of(&seen)]).output();
    bob.kubectl.run_with_input(&["create", "-f", "-"], &secret(&secret_of(&seen), "Opaque").to_string()).output();
    alice.run(&["bresume", &hers.id]).output();
    site.until_job(&hers.name, "Exited", "Error");
    assert_mentions(alice.long_form(&hers), &["not the one that its user submitted"]);
    assert!(!directory.join("planted").exists());
}

#[test]
fn a_job_is_stopped_with_lsfs_signals_and_its_traps_finish() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let killed = alice.submit("-o killed", "echo started; sleep 600");
    let trap = "trap 'sleep 2; echo tidied; exit 9' INT; echo started; while :; do sleep 1; done";
    let tidy = alice.submit("-o tidy", trap);

    for (job, file) in [(&killed, "killed"), (&tidy, "tidy")] {
        site.until_running(&job.name);
        wait::until_eq(file, || alice.read(file), "started\n");
        alice.run(&["bkill", &job.id]).output();
    }
    for (job, code) in [(&killed, 130), (&tidy, 9)] {
        wait::until_eq("the exit code", || site.status(&job.name)["exitCode"].clone(), code);
        site.until_job(&job.name, "Exited", "Killed");
    }
    assert_eq!(alice.read("tidy"), "started\ntidied\n");

    let slow = alice.run(&["bsub", "-K", "-W", "0.05", "sleep 600"]);
    assert_eq!(slow.code, Some(140), "{slow:?}");
    assert_mentions(alice.long_form(&alice.job_of(&slow.stdout)), &["exit code 140", "TERM_RUNLIMIT", "CPU time used"]);
}

#[test]
fn a_job_that_cannot_begin_tries_each_host_once_and_says_why() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let homeless = alice.submit("-cwd missing", "true");
    // Long enough for the kubelet to report its container as running.
    let script = "#BSUB -E 'echo $SLUICE_HOST >>tried; sleep 3; exit 5'\ntrue";
    let unready = alice.submit("", script);

    site.until_job(&homeless.name, "Exited", "Error");
    assert_mentions(alice.long_form(&homeless), &["cannot enter the working directory", "/missing"]);
    site.until_job(&unready.name, "Exited", "Error");
    assert_mentions(alice.long_form(&unready), &["pre-execution command exited with code 5"]);
    assert_eq!(sorted_words(&alice.read("tried")), NODES);

    let fails_once = "test -e warm || { touch warm; sleep 3; exit 5; }";
    let second_try = alice.run(&["bsub", "-app", "shared", "-I", "-E", fails_once, "echo at last"]).output();
    assert!(second_try.ends_with("\nat last\n"), "{second_try}");
}

#[test]
fn a_job_on_two_hosts_runs_once_and_ends_whole() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let job = alice.submit("-n 2 -R span[ptile=1] -o hosts", "echo $LSB_HOSTS");

    assert_eq!(site.until_done(&job.name)["exitCode"], 0);
    let runs = |pod: &Value| matches!(pod["status"]["phase"].as_str(), Some("Pending" | "Running"));
    let pods = wait::until("no pod runs", || site.pods_of(&job.name), |pods| !pods.iter().any(runs));
    assert_ne!(pods[0]["spec"]["nodeName"], pods[1]["spec"]["nodeName"]);
    let address = |pod: &Value| ["hostname", "subdomain"].map(|part| pod["spec"][part].as_str().unwrap()).join(".");
    assert_eq!(alice.read("hosts"), format!("{} {}\n", address(&pods[0]), address(&pods[1])));
}

#[test]
fn memory_is_read_as_the_site_says_and_an_application_has_its_limit() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let jobs = [(false, 200), (true, 400)].map(|(per_task, megabytes)| {
        let limits = json!({"one-shared": {"applications": ["shared"], "max": {"jobs": 1}}});
        set_policy(&site, json!({"site": {"reservePerTask": per_task}, "limits": limits}));
        let job = alice.submit("-H -n 2 -R rusage[mem=200]", "until [ -e finish ]; do sleep 0.2; done");
        assert_mentions(alice.long_form(&job), &[&format!("rusage[mem={megabytes}MB]")]);
        // A small machine has no two whole CPUs to spare.
        let lighter = json!({"spec": {"resources": {"cpu": "10m"}, "suspend": false}});
        alice.kubectl.try_patch(&format!("batchjob/{}", job.name), lighter).output();
        (job, format!("{megabytes}Mi"))
    });

    site.until_running(&jobs[0].0.name);
    let is_limited = |status: &Value| status["message"].as_str().is_some_and(|text| text.contains("one-shared"));
    site.until_status(&jobs[1].0.name, "waits for the limit", is_limited);
    alice.run(&["bsub", "-K", "true"]).output();
    assert!(site.pods_of(&jobs[1].0.name).is_empty());
    fs::write(alice.directory.join("finish"), "").unwrap();
    for (job, memory) in &jobs {
        site.until_done(&job.name);
        assert_eq!(site.pods_of(&job.name)[0]["spec"]["containers"][0]["resources"]["requests"]["memory"], **memory);
    }

    set_policy(&site, json!({"site": {"unit": "GB"}}));
    assert_mentions(alice.run(&["bsub", "-R", "rusage[mem=2148]", "true"]).refusal(), &["in GB", "not submitted"]);
}

fn sorted_words(text: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(text.split_whitespace());
    words.sort_unstable();
    words
}
