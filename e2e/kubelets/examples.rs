//! The manifests in `deploy/examples`.

use std::fs;

use crate::{harness::kubectl::in_repository, site::Site};

#[test]
fn the_first_example_runs_with_kubectl_alone() {
    let site = Site::new();
    let example = in_repository("deploy/examples/hello.yaml");
    site.kubectl.run(&["apply", "-f", example.to_str().unwrap()]).output();
    site.kubectl.run(&["wait", "--for=condition=Complete", "batchjob/hello", "--timeout=90s"]).output();
    assert_eq!(site.logs("hello"), "hello from Sluice\n");
    assert_eq!(site.status("hello")["exitCode"], 0);
}

#[test]
fn the_array_and_gang_examples_print_what_their_tasks_are_told() {
    let site = Site::new();
    for example in ["array", "gang"] {
        let path = in_repository(&format!("deploy/examples/{example}.yaml"));
        site.kubectl.run(&["apply", "-f", path.to_str().unwrap()]).output();
    }
    let id = site.until_done("samples")["id"].take();
    for index in [1, 3, 5, 10] {
        let log = site.kubectl.run(&["logs", &format!("--selector=sluice.dev/job=samples,sluice.dev/index={index}")]);
        assert_eq!(log.output(), format!("sample {index} of job {id}\n"));
    }
    site.until_done("gather");
    assert_eq!(site.logs("gather"), "hello from rank 1 of 3\nhello from rank 2 of 3\n");
}

#[test]
fn every_example_applies_and_its_work_finishes() {
    let site = Site::new();
    let mut finished = 0;
    for entry in fs::read_dir(in_repository("deploy/examples")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.to_str().unwrap();
        for object in site.kubectl.run(&["apply", "-f", file, "--output=name"]).output().lines() {
            match object.split_once('/').unwrap() {
                ("batchjob.sluice.dev", name) => {
                    site.until_done(name);
                    finished += 1;
                }
                ("pod", _) => {
                    site.kubectl.until(object, "succeeds", |pod| pod["status"]["phase"] == "Succeeded");
                    finished += 1;
                }
                ("queue.sluice.dev" | "hostgroup.sluice.dev", _) => {
                    let served = site.kubectl.until(object, "has a status", |seen| seen["status"].is_object());
                    assert!(served["status"]["problem"].is_null(), "{file}: {served:#}");
                }
                (kind, _) => panic!("{file}: this test does not know how to check a {kind}"),
            }
        }
        // One example's load thresholds must not hold back the next one's jobs.
        site.kubectl.run(&["delete", "-f", file]).output();
    }
    assert!(finished > 0, "no example ran anything");
}
