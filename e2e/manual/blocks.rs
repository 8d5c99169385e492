//! Fenced blocks.

use std::{fs, panic::catch_unwind};

use crate::harness::{
    kubectl::in_repository,
    manual::{Class, Desk, Page, Place, blocks, pages, shows},
};

const THAW: &str = "find /sys/fs/cgroup";

/// The commands that no test can type as they stand, each with the file that does the same work in its place.
const UNRUN: &[(&str, &str)] = &[
    // These would start the tests again, from within.
    ("make test", ".ci/run"),
    ("make lint", ".ci/run"),
    // This would write to the checkout. `make lint` runs the same generators.
    ("make generate", "Makefile"),
    // This takes minutes and a cluster of its own. The tests on kubelets show the same things.
    ("make demo", "e2e/kubelets"),
    // These need a Docker daemon, or minutes for a release build.
    ("cargo install", "e2e/test-install"),
    ("make image", "deploy/build-image"),
    ("docker build", "deploy/build-image"),
    ("cargo run --release -- operator", "e2e/harness/simulation/operator.rs"),
    // This would reach beyond the test.
    (THAW, "e2e/manual/blocks.rs"),
    // This needs a JVM and Spark's image. The test makes the pods that Spark would.
    ("spark-submit", "e2e/api/manual/scenes.rs"),
];

#[test]
fn every_block_is_of_a_class_that_some_test_takes() {
    for block in blocks() {
        if block.class() == Class::Picture {
            let is_typed = |line: &str| ["$ ", "apiVersion:"].iter().any(|start| line.starts_with(start));
            assert!(!block.text.lines().any(is_typed), "{block} is no picture");
        }
    }
    for source in ["```\nls\n```", "```sh\nls\n```", "```bash local\nls\n```", "- a\n\n  ~~~sh far\n  ~~~", "    ls"] {
        assert!(catch_unwind(|| Page::parse("page", source).blocks[0].class()).is_err(), "{source}");
    }
}

#[test]
fn commands_that_need_no_cluster_run() {
    for page in pages() {
        let desk = Desk::without_cluster();
        page.blocks_in(Place::Local).into_iter().for_each(|block| desk.follow(block));
    }
}

#[test]
fn a_failing_command_or_a_wrong_transcript_is_noticed() {
    for source in ["```sh local\nfalse | true\ntrue\n```", "```console local\n$ echo yes\nno\n```"] {
        assert!(catch_unwind(|| Desk::without_cluster().follow(&Page::parse("page", source).blocks[0])).is_err());
    }
    assert!(shows("job 7   runs\nand\nends at last\n", &["job 42 runs", "", "ends … last"]));
    assert!(!shows("one\ntwo\n", &["two", "one"]));
    assert!(!shows("one more\n", &["one"]));
}

#[test]
fn the_simulator_and_the_chart_take_their_settings() {
    let desk = Desk::without_cluster();
    for block in blocks() {
        let command = match block.class() {
            Class::SimulatorConfig => "sluice sim run --trace lsb.acct --config block.yaml",
            Class::ChartValues => "helm template sluice charts/sluice --values block.yaml",
            _ => continue,
        };
        fs::write(desk.path("block.yaml"), &block.text).unwrap();
        let outcome = desk.type_in(command);
        assert!(outcome.succeeded(), "{block}: {}", outcome.stdout);
    }
}

#[test]
fn commands_that_cannot_run_here_are_listed_and_well_formed() {
    let (desk, mut unrun) = (Desk::without_cluster(), blocks());
    unrun.retain(|block| block.place() == Some(Place::Unrun));
    for block in &unrun {
        let is_listed = |text: &str| UNRUN.iter().any(|(command, _)| text.contains(command));
        let builds = |line: &&str| ["make ", "cargo ", "docker "].iter().any(|program| line.starts_with(program));
        assert!(is_listed(&block.text) && block.text.lines().filter(builds).all(is_listed), "{block} is not in UNRUN");
        fs::write(desk.path("block.sh"), block.script_and_output().0).unwrap();
        let outcome = desk.type_in("bash -n block.sh");
        assert!(outcome.succeeded(), "{block}: {}", outcome.stdout);
    }
    for (command, substitute) in UNRUN {
        assert!(unrun.iter().any(|block| block.text.contains(command)), "no block needs {command:?} in UNRUN");
        assert!(in_repository(substitute).exists(), "{substitute} is gone");
    }
}

/// On a made-up tree, since the machine's own may have other tests' frozen pods.
#[test]
fn the_script_that_thaws_pods_thaws_only_those_that_sluice_froze() {
    let desk = Desk::without_cluster();
    let block = blocks().into_iter().find(|block| block.text.starts_with(THAW)).unwrap();
    desk.type_in(
        "mkdir -p cgroup/{v1/sluice-frozen.node,v2/sluice-frozen.node,other}
         echo FROZEN >cgroup/v1/freezer.state; echo 1 | tee cgroup/{v2,other}/cgroup.freeze",
    )
    .output();
    desk.type_in(&block.text.replace("/sys/fs/cgroup", "cgroup")).output();
    assert_eq!(desk.type_in("cat cgroup/{v1,v2,other}/*").output(), "THAWED\n0\n1\n");
}
