//! The freezer on directory trees laid out as each kind of node lays out its cgroups.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use uuid::Uuid;

use super::*;

#[derive(Clone, Copy, Debug)]
struct Layout {
    v2: bool,
    systemd: bool,
}

const LAYOUTS: [Layout; 4] = [
    Layout { v2: false, systemd: false },
    Layout { v2: false, systemd: true },
    Layout { v2: true, systemd: false },
    Layout { v2: true, systemd: true },
];

const BURSTABLE: &[&str] = &["kubepods", "burstable"];

fn uid(number: u128) -> Uid {
    Uid(Uuid::from_u128(number))
}

struct Tree {
    mount: TempDir,
    layout: Layout,
    /// Below the hierarchy's root.
    cgroups: BTreeSet<PathBuf>,
}

impl Tree {
    fn new(layout: Layout) -> Self {
        let tree = Self { mount: TempDir::new().unwrap(), layout, cgroups: BTreeSet::new() };
        fs::create_dir_all(tree.root()).unwrap();
        fs::write(tree.root().join("cgroup.procs"), "").unwrap();
        // Beside v1 there is often a v2 hierarchy without controllers.
        let v2 = if layout.v2 { tree.root() } else { tree.mount.path().join("unified") };
        fs::create_dir_all(&v2).unwrap();
        fs::write(v2.join("cgroup.controllers"), "").unwrap();
        tree
    }

    fn root(&self) -> PathBuf {
        self.mount.path().join(if self.layout.v2 { "" } else { "freezer" })
    }

    fn control(&self, cgroup: &Path) -> PathBuf {
        cgroup.join(if self.layout.v2 { "cgroup.freeze" } else { "freezer.state" })
    }

    fn add(&mut self, cgroup: PathBuf) -> PathBuf {
        if self.cgroups.insert(cgroup.clone()) {
            fs::create_dir(&cgroup).unwrap();
            self.set_by_hand(&cgroup, false);
        }
        cgroup
    }

    fn add_pod(&mut self, parents: &[&str], number: u128) -> PathBuf {
        self.add_pod_below(self.root(), parents, number)
    }

    fn add_pod_below(&mut self, mut path: PathBuf, parents: &[&str], number: u128) -> PathBuf {
        let pod = format!("pod{}", uid(number).0);
        let mut escaped = Vec::new();
        for level in parents.iter().chain([&pod.as_str()]) {
            escaped.push(level.replace('-', "_"));
            let name = if self.layout.systemd { format!("{}.slice", escaped.join("-")) } else { level.to_string() };
            path = self.add(path.join(name));
        }
        self.add(path.join(if self.layout.systemd { "cri-containerd-0a1b.scope" } else { "0a1b" }));
        path
    }

    fn set_by_hand(&self, cgroup: &Path, frozen: bool) {
        let values = if self.layout.v2 { ["0", "1"] } else { ["THAWED", "FROZEN"] };
        fs::write(self.control(cgroup), values[usize::from(frozen)]).unwrap();
        self.settle();
    }

    /// Does the kernel's part, and returns the cgroups that are frozen.
    fn settle(&self) -> Vec<PathBuf> {
        let mut frozen = Vec::new();
        for cgroup in self.cgroups.iter().filter(|cgroup| cgroup.exists()) {
            let state = match (self.layout.v2, fs::read_to_string(self.control(cgroup)).unwrap().as_str()) {
                (true, "0") | (false, "THAWED") => 0,
                (true, "1") | (false, "FROZEN" | "FREEZING") => 1,
                (_, other) => panic!("the kernel refuses {other:?}"),
            };
            if self.layout.v2 {
                fs::write(cgroup.join("cgroup.events"), format!("populated 1\nfrozen {state}\n")).unwrap();
            } else {
                fs::write(cgroup.join("freezer.self_freezing"), format!("{state}\n")).unwrap();
            }
            frozen.extend((state == 1).then(|| cgroup.clone()));
        }
        frozen
    }

    fn agent(&self, node: &str) -> Freezer {
        Freezer::new(Hierarchy::open(self.mount.path()).unwrap(), &node.into())
    }

    /// The cgroups that are frozen once `agent` has been asked for `pods`.
    fn ask(&self, agent: &mut Freezer, pods: &[u128]) -> Vec<PathBuf> {
        agent.keep_frozen(&pods.iter().copied().map(uid).collect());
        self.settle()
    }
}

const NONE: [PathBuf; 0] = [];

#[test]
fn a_pod_of_any_class_under_any_root_is_frozen_alone_and_thawed_without_a_trace() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let mut pods = Vec::new();
        for root in [&[][..], &["kubelet"], &["site", "node-1.batch"]] {
            for class in [&[][..], &["burstable"], &["besteffort"]] {
                pods.push(tree.add_pod(&[root, &["kubepods"], class].concat(), pods.len() as u128));
            }
        }
        let mut agent = tree.agent("node");
        for (number, pod) in (0..).zip(&pods) {
            let entries = || fs::read_dir(pod).unwrap().count();
            let before = entries();
            assert_eq!(tree.ask(&mut agent, &[number]), [pod.as_path()]);
            assert_eq!(agent.frozen(), [uid(number)]);
            assert_eq!(tree.ask(&mut agent, &[]), NONE);
            assert_eq!((agent.frozen(), entries()), (vec![], before));
        }
    }
}

#[test]
fn the_names_that_kubelets_give_are_understood() {
    let uid = Uid("0f3c1a52-7d1e-4b8a-9c55-2e6f8d0b4a17".parse().unwrap());
    for path in [
        "kubepods/besteffort/pod0f3c1a52-7d1e-4b8a-9c55-2e6f8d0b4a17",
        "kubepods.slice/kubepods-pod0f3c1a52_7d1e_4b8a_9c55_2e6f8d0b4a17.slice",
        "kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod0f3c1a52_7d1e_4b8a_9c55_2e6f8d0b4a17.slice",
    ] {
        let tree = Tree::new(LAYOUTS[3]);
        fs::create_dir_all(tree.root().join(path)).unwrap();
        assert!(Hierarchy::open(tree.mount.path()).unwrap().pods().contains_key(&uid), "{path}");
    }
}

#[test]
fn a_cgroup_that_only_bears_a_pods_name_is_left_alone() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let real = tree.add_pod(BURSTABLE, 1);
        tree.add_pod(&["user", "session", "kubepods"], 1);
        tree.add_pod(&["system"], 2);
        tree.add_pod_below(real.clone(), BURSTABLE, 3);
        assert_eq!(tree.ask(&mut tree.agent("node"), &[1, 2, 3]), [real]);
    }
}

#[test]
fn a_pod_counts_as_frozen_only_once_its_last_process_has_stopped() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let pod = tree.add_pod(BURSTABLE, 1);
        let mut agent = tree.agent("node");
        tree.ask(&mut agent, &[1]);
        let (file, text) =
            if tree.layout.v2 { ("cgroup.events", "populated 1\nfrozen 0\n") } else { ("freezer.state", "FREEZING") };
        fs::write(pod.join(file), text).unwrap();
        assert_eq!(agent.frozen(), []);
        assert_eq!(tree.ask(&mut agent, &[]), NONE);
    }
}

#[test]
fn after_a_crash_what_is_still_suspended_stays_frozen_and_the_rest_is_thawed() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let pods = [1, 2].map(|number| tree.add_pod(BURSTABLE, number));
        tree.ask(&mut tree.agent("node"), &[1, 2]);

        let mut successor = tree.agent("node");
        assert_eq!(tree.settle(), pods);
        assert_eq!(successor.frozen(), [uid(1), uid(2)]);
        assert_eq!(tree.ask(&mut successor, &[1]), pods[..1]);

        // One that is stopped before it has heard from the API server.
        tree.agent("node").thaw_all();
        assert_eq!(tree.settle(), NONE);
    }
}

#[test]
fn an_agent_never_thaws_the_pods_of_a_node_that_shares_its_tree() {
    for mut tree in LAYOUTS.map(Tree::new) {
        tree.add_pod(&["one", "kubepods"], 1);
        let other = tree.add_pod(&["two", "kubepods"], 2);
        tree.ask(&mut tree.agent("node-1"), &[1]);
        tree.ask(&mut tree.agent("node-2"), &[2]);

        let mut agent = tree.agent("node-1");
        assert_eq!(agent.frozen(), [uid(1)]);
        agent.thaw_all();
        assert_eq!(tree.settle(), [other]);
    }
}

#[test]
fn what_someone_else_froze_stays_frozen() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let pods = [1, 2].map(|number| tree.add_pod(BURSTABLE, number));
        pods.iter().for_each(|pod| tree.set_by_hand(pod, true));
        let mut agent = tree.agent("node");
        tree.ask(&mut agent, &[1]);
        assert_eq!(agent.frozen(), [uid(1)]);
        assert_eq!(tree.ask(&mut agent, &[]), pods);
    }
}

#[test]
fn a_pod_that_a_departing_agent_thaws_is_frozen_and_marked_again() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let pod = tree.add_pod(BURSTABLE, 1);
        let mut old = tree.agent("node");
        tree.ask(&mut old, &[1]);
        let mut new = tree.agent("node");
        assert_eq!(tree.ask(&mut old, &[]), NONE);
        assert_eq!(tree.ask(&mut new, &[1]), [pod]);
        assert_eq!(tree.ask(&mut tree.agent("node"), &[]), NONE);
    }
}

#[test]
fn a_cgroup_may_come_late_and_go_early() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let mut agent = tree.agent("node");
        assert_eq!(tree.ask(&mut agent, &[1]), NONE);
        let pod = tree.add_pod(BURSTABLE, 1);
        assert_eq!(tree.ask(&mut agent, &[1]), [pod.as_path()]);
        fs::remove_dir_all(&pod).unwrap();
        tree.ask(&mut agent, &[1]);
        assert!(agent.pods.is_empty() && !pod.exists());
    }
}

#[test]
fn a_thaw_that_fails_holds_up_no_other_and_is_tried_again() {
    for mut tree in LAYOUTS.map(Tree::new) {
        let pods = [1, 2].map(|number| tree.add_pod(BURSTABLE, number));
        let mut agent = tree.agent("node");
        tree.ask(&mut agent, &[1, 2]);
        let control = tree.control(&pods[0]);
        fs::remove_file(&control).and_then(|()| fs::create_dir(&control)).unwrap();
        agent.thaw_all();

        fs::remove_dir(&control).unwrap();
        tree.set_by_hand(&pods[0], true);
        assert_eq!(tree.settle(), pods[..1]);
        assert_eq!(tree.ask(&mut agent, &[]), NONE);
    }
}

#[test]
fn a_mount_without_a_freezer_is_refused() {
    let empty = TempDir::new().unwrap();
    assert!(Hierarchy::open(empty.path()).err().unwrap().to_string().contains("freezer"));
}
