//! The manual's manifests, and its commands that need a cluster but no container.

mod manifests;
mod scenes;

use serde_json::json;

use crate::{
    harness::{
        manifest::{host_group, queue},
        manual::{Desk, Place, pages},
        wait,
    },
    simulation::{Cluster, Kind, NAMESPACE, name_of},
};

#[test]
fn the_manuals_manifests_are_accepted_and_its_commands_run() {
    let cluster = Cluster::start();
    // The pages take these for granted.
    cluster.add_namespace("sluice-system");
    cluster.add_namespace("physics");
    cluster.kubectl.in_namespace(NAMESPACE).apply(json!({
        "apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "default"},
        "template": {"spec": {"securityContext": {"runAsUser": 1000}, "containers": [{"name": "job", "image": "busybox"}]}},
    }));
    let _operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.api.await_status(Kind::Queue, "normal", json!({"state": "Open:Active"}));

    // Each page is followed from its top, on a cluster that has none of another's work.
    for page in pages() {
        let commands = page.blocks_in(Place::Cluster);
        let objects = Vec::from_iter(page.blocks.iter().flat_map(manifests::objects_in));
        if commands.is_empty() && objects.is_empty() {
            continue;
        }
        start_afresh(&cluster);
        let (desk, (work, settings)) = (Desk::new(cluster.kubectl.kubeconfig()), manifests::work_and_settings(objects));
        settings.iter().for_each(|object| object.apply(&cluster));
        for block in commands {
            let _agents = block.scene().map(|name| scenes::set(&name, &cluster));
            desk.follow(block);
        }
        for object in work {
            remove_work(&cluster);
            object.apply(&cluster);
        }
    }
}

fn start_afresh(cluster: &Cluster) {
    remove_work(cluster);
    for kind in [Kind::Queue, Kind::HostGroup, Kind::Policy, Kind::Node] {
        remove_all(cluster, kind);
    }
    for node in ["node01", "node02"] {
        cluster.add_node(node, 16);
    }
    cluster.api.create(host_group("compute", json!({"nodeSelector": {}})));
    cluster.api.create(queue("research", json!({})));
    cluster.api.create(queue("normal", json!({"default": true})));
    cluster.api.await_status(Kind::HostGroup, "compute", json!({"hosts": 2}));
    cluster.api.await_status(Kind::Queue, "normal", json!({"state": "Open:Active"}));
}

fn remove_work(cluster: &Cluster) {
    remove_all(cluster, Kind::BatchJob);
    let remove_pods = || {
        let pods = ["default", NAMESPACE].map(|namespace| cluster.api.select(Kind::Pod, namespace, "")).concat();
        pods.iter().for_each(|pod| cluster.api.delete_now(pod));
        pods.len() + cluster.api.list(Kind::BatchJob).len()
    };
    wait::until_eq("the number of pods and jobs", remove_pods, 0);
}

fn remove_all(cluster: &Cluster, kind: Kind) {
    cluster.api.list(kind).iter().for_each(|object| cluster.api.delete(kind, &name_of(object)));
}
