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
