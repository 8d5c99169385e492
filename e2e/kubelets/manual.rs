//! The manual's commands that need Helm or containers.

use std::process::Command;

use strum::EnumString;

use crate::{
    harness::{
        command,
        kubectl::in_repository,
        manual::{Block, Desk, Place, blocks},
    },
    release,
    site::Site,
};

/// The scenes of blocks, in the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Stage {
    /// It installs the chart.
    Install,
    /// It has no scene, and finds Sluice installed.
    #[strum(disabled)]
    Use,
    /// It uninstalls the chart.
    Uninstall,
    /// It installs Sluice without Helm, or removes that installation.
    Plain,
}

fn stage(block: &Block) -> Stage {
    block.scene().map_or(Stage::Use, |name| name.parse().unwrap_or_else(|_| panic!("{block}: no stage is {name}")))
}

#[test]
fn the_manual_can_be_followed_from_installing_to_uninstalling() {
    let site = Site::new();
    let image = concat!("registry.example.com/sluice:", env!("CARGO_PKG_VERSION"));
    command::run(Command::new(in_repository("e2e/cluster")).args(["tag", image]), "").output();
    site.kubectl
        .run(&["create", "clusterrolebinding", "alice", "--clusterrole=cluster-admin", "--user=alice"])
        .output();

    let (desk, mut blocks) = (Desk::new(site.kubeconfig_of("alice")), blocks());
    blocks.retain(|block| block.place() == Some(Place::Kubelets));
    blocks.sort_by_key(stage);
    for block in &blocks {
        if stage(block) == Stage::Install {
            release::uninstall();
        }
        desk.follow(block);
    }
    // kubectl now owns the CRDs, so Helm would refuse to install them for the next test.
    desk.type_in("kubectl delete -f crds/").output();
}
