//! Pods that run several elements in turn.

use std::fs;

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{command_job, merge},
        status::{results, results_with_codes},
        wait,
    },
    release,
    site::Site,
    submitter::{Submitter, share_directory},
};

#[test]
fn each_element_has_its_own_index_output_exit_code_and_surroundings() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    // An earlier element's files would show in the output, and its processes would never go.
    let script = r#"ls; [ -e /tmp/stray ] && while kill -0 $(cat /tmp/stray) 2>&-; do :; done
        echo out $LSB_JOBINDEX; printf "error $LSB_JOBINDEX" >&2; touch litter
        case $LSB_JOBINDEX in
          199) setsid sh -c 'echo $$ >/tmp/stray; exec sleep 600' & until [ -s /tmp/stray ]; do :; done ;;
          220) printf %0999d 0 >/dev/termination-log ;;
          230) mkdir -p kept/in; chmod 555 kept ;;
          240) rm -r "$PWD" ;;
          250) exit 3 ;;
          280) exec dd if=/dev/zero of=/dev/null bs=300M count=1 ;;
        esac"#;
    submit(&alice, "logged", script, json!({"array": "1-300%2", "memoryLimit": "200Mi"}));
    let output = json!({"path": alice.directory.join("%I.out")});
    submit(&alice, "filed", "echo $LSB_JOBINDEX", json!({"array": "10-90:10%1", "output": output}));

    let status = site.until_status("logged", "ends", |status| status["phase"] == "Exited");
    let expected = ["1-249,251-279,281-300 Completed 0", "250 Error 3", "280 MemoryLimit 137"];
    assert_eq!(results_with_codes(&status), expected);
    assert_eq!(have_run(&alice, "logged"), Vec::from_iter(1..=300));
    assert!(site.pods_of("logged").len() < 30);
    let peek = |index: u32| alice.run(&["bpeek", &format!("{}[{index}]", status["id"])]).output();
    assert_mentions(peek(1), &["out 1\n", "error 1"]);
    for index in [200, 231, 241, 250] {
        assert_eq!(peek(index), format!("<< output from stdout >>\nout {index}\nerror {index}"));
    }
    site.until_done("filed");
    assert!((10..=90).step_by(10).all(|index| alice.read(&format!("{index}.out")) == format!("{index}\n")));
}

#[test]
fn an_element_that_hangs_is_ended_alone_and_keeps_no_other_waiting() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let finish = alice.directory.join("finish");
    let hang = format!(
        "[ $LSB_JOBINDEX != 5 ] || {{ echo hanging; until [ -e {} ]; do sleep 0.2; done; exit 7; }}",
        finish.display()
    );
    submit(&alice, "slow", &hang, json!({"array": "1-20%2"}));
    submit(&alice, "limited", &hang, json!({"array": "1-20%1", "runLimit": "12s"}));
    for job in ["killed", "deleted"] {
        submit(&alice, job, &hang, json!({"array": "1-20%1"}));
    }
    let until_hanging = |job| wait::until("element 5 runs", || have_run(&alice, job), |ran| ran.contains(&5));
    let has_ended = |status: &Value| status["phase"] == "Exited" && status["array"]["chunks"].is_null();
    let until_ended = |job| wait::until(&format!("{job} ends"), || site.status(job), has_ended);

    until_hanging("killed");
    alice.run(&["kill", "killed[5,8]"]).output();
    until_hanging("deleted");
    site.kubectl
        .run(&["delete", "pods", "--wait=false", "--selector=sluice.dev/job=deleted,!sluice.dev/index"])
        .output();

    let status = site.until_status("slow", "has one element left", |status| status["array"]["done"] == 19);
    let element = format!("{}[5]", status["id"]);
    assert_eq!(alice.run(&["bjobs", "-noheader", "-o", "stat", &element]).output(), "RUN\n");
    assert_eq!(alice.run(&["bpeek", &element]).output(), "<< output from stdout >>\nhanging\n");

    assert_eq!(results_with_codes(&until_ended("killed")), ["1-4,6-7,9-20 Completed 0", "5 Killed 130", "8 Killed"]);
    assert_eq!(results(&until_ended("deleted")), ["1-4,6-20 Completed", "5 PodLost"]);
    assert_eq!(results_with_codes(&until_ended("limited")), ["1-4,6-20 Completed 0", "5 RunLimit 140"]);
    // The next operator has to know which turn in the journal is that of the one element left.
    let system = site.kubectl.in_namespace(release::NAMESPACE);
    system.run(&["delete", "pods", "--selector=app.kubernetes.io/component=operator"]).output();
    fs::write(finish, "").unwrap();
    assert_eq!(results_with_codes(&until_ended("slow")), ["1-4,6-20 Completed 0", "5 Error 7"]);
    for job in ["slow", "limited", "killed", "deleted"] {
        assert_eq!(have_run(&alice, job), Vec::from_iter((1..=20).filter(|index| (job, *index) != ("killed", 8))));
    }
}

#[test]
fn a_post_execution_command_that_passes_a_limit_changes_no_result() {
    let site = Site::new();
    let alice = Submitter::new(&site, "alice", &share_directory(&site));
    let after = "case $LSB_JOBINDEX in 5) sleep 600 ;; 10) exec dd if=/dev/zero of=/dev/null bs=300M count=1 ;; esac";
    let spec = json!({"array": "1-20%1", "runLimit": "5s", "memoryLimit": "200Mi", "postExec": after});
    submit(&alice, "tidied", "true", spec);

    let status = site.until_status("tidied", "ends", |status| status["endTime"].is_string());
    assert_eq!(results_with_codes(&status), ["1-20 Completed 0"]);
    assert_eq!(have_run(&alice, "tidied"), Vec::from_iter(1..=20));
}

/// Each element notes that it has begun, and then runs `script`.
fn submit(user: &Submitter, name: &str, script: &str, mut spec: Value) {
    let command = format!("echo $LSB_JOBINDEX >>{}; {script}", user.directory.join(name).display());
    merge(&mut spec, json!({"user": "alice", "application": "shared", "reusePods": true, "resources": {"cpu": "10m"}}));
    user.kubectl.apply(command_job(name, &command).spec(spec));
}

/// In order of index, and as often as each has.
fn have_run(user: &Submitter, job: &str) -> Vec<u32> {
    let mut indices = Vec::from_iter(user.read(job).lines().map(|line| line.parse().unwrap()));
    indices.sort_unstable();
    indices
}
