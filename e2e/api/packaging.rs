//! The scripts that a release runs. They need no cluster.

use std::{env, fs, process::Command};

use tempfile::TempDir;

use crate::harness::{
    command::{self, assert_mentions},
    kubectl::{in_repository, tool},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn a_release_takes_one_version_in_the_tag_the_crate_and_the_chart() {
    let copy = TempDir::new().unwrap();
    let mut cp = Command::new("cp");
    cp.args(["--parents", "deploy/check-version", "Cargo.toml", "charts/sluice/Chart.yaml"]).arg(copy.path());
    command::run(cp.current_dir(in_repository("")), "").output();
    let check = |tag: &str| command::run(Command::new(copy.path().join("deploy/check-version")).arg(tag), "");
    let tag = format!("v{VERSION}");
    check(&tag).output();
    assert_mentions(check("v0.0.1").refusal(), &["v0.0.1", &tag]);

    let file = copy.path().join("charts/sluice/Chart.yaml");
    let chart = fs::read_to_string(&file).unwrap();
    for field in ["\nversion: ", "\nappVersion: "] {
        fs::write(&file, chart.replace(field, &format!("{field}9"))).unwrap();
        assert_mentions(check(&tag).refusal(), &["Chart.yaml", &format!("9{VERSION}")]);
    }
}

#[test]
fn the_published_chart_has_the_crds_and_names_the_published_image() {
    let folder = TempDir::new().unwrap();
    let mut package = Command::new(in_repository("deploy/package-chart"));
    package.env("PATH", format!("{}:{}", tool("").display(), env::var("PATH").unwrap()));
    command::run(package.arg("registry.example.com/team/sluice").arg(folder.path()), "").output();

    let chart = folder.path().join(format!("sluice-{VERSION}.tgz"));
    let rendered = command::run(Command::new(tool("helm")).arg("template").arg(chart), "").output();
    assert_mentions(&rendered, &[&format!("registry.example.com/team/sluice:{VERSION}"), "name: batchjobs.sluice.dev"]);
    assert!(!rendered.contains("localhost/sluice"));
}

/// `helm upgrade --reuse-values` puts the last chart's values in the place of the new chart's.
#[test]
fn the_chart_takes_the_values_of_an_earlier_release() {
    let folder = TempDir::new().unwrap();
    let chart = folder.path().join("sluice");
    command::run(Command::new("cp").arg("-rL").arg(in_repository("charts/sluice")).arg(&chart), "").output();
    fs::copy(in_repository("e2e/fixtures/values/0.1.0.yaml"), chart.join("values.yaml")).unwrap();
    let render =
        |flags: &[&str]| command::run(Command::new(tool("helm")).arg("template").arg(&chart).args(flags), "").output();

    let rendered = render(&[]);
    assert!(!rendered.contains("--max-stand-ins") && !rendered.contains("--stand-in-after"));
    let rendered = render(&["--set=operator.maxStandIns=0,agent.indices.directory=/site"]);
    assert_mentions(&rendered, &["--max-stand-ins=0\n", "--indices=/node/indices/indices\n"]);
    assert!(!rendered.contains("--indices-expiry"));
}
