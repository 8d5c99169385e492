//! The manual's commands that need Helm or containers.

use std::process::Command;

use crate::{
    harness::{
        command,
        kubectl::in_repository,
        manual::{Desk, Place, pages},
    },
    release,
    site::Site,
};

/// The pages are followed in order of name, so the README's quick start comes first and installs Sluice.
#[test]
fn the_manual_can_be_followed_from_a_cluster_without_sluice() {
    let site = Site::new();
    release::uninstall();
    let image = concat!("registry.example.com/sluice:", env!("CARGO_PKG_VERSION"));
    command::run(Command::new(in_repository("e2e/cluster")).args(["tag", image]), "").output();

    site.kubectl
        .run(&["create", "clusterrolebinding", "alice", "--clusterrole=cluster-admin", "--user=alice"])
        .output();
    let desk = Desk::new(site.kubeconfig_of("alice"));
    for page in pages() {
        page.blocks_in(Place::Kubelets).into_iter().for_each(|block| desk.follow(block));
    }
}
