//! The pod constraints that a binder must honour, or else name.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod},
        wait,
    },
    simulation::{Cluster, Kind, name_of},
};

fn on_host(name: &str) -> Value {
    json!({"nodeSelector": {"kubernetes.io/hostname": name}})
}

fn in_zone(zone: &str) -> Value {
    json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "zone", "operator": "In", "values": [zone]}]}]})
}

#[test]
fn selectors_affinity_taints_cordons_readiness_and_host_ports_decide_where_a_job_may_go() {
    let cluster = Cluster::start();
    for node in ["plain", "eastern", "reserved", "cordoned", "down"] {
        cluster.add_node(node, 8);
    }
    cluster.label_node("eastern", json!({"zone": "east"}));
    cluster.kubectl.run(&["taint", "node", "reserved", "team=physics:NoSchedule"]).output();
    cluster.kubectl.run(&["cordon", "cordoned"]).output();
    let set_ready = |ready| {
        cluster.api.patch_status(Kind::Node, "down", json!({"conditions": [{"type": "Ready", "status": ready}]}));
    };
    set_ready("False");
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("selective").pod_spec(json!({"nodeSelector": {"disk": "ssd"}})));
    cluster.await_waiting("selective", "NoHostFits");
    cluster.label_node("plain", json!({"disk": "ssd"}));
    assert_eq!(cluster.host_of("selective"), "plain");

    let affinity = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": in_zone("east")}});
    cluster.api.create(job("affine").pod_spec(json!({"affinity": affinity})));
    assert_eq!(cluster.host_of("affine"), "eastern");

    let tolerations = json!({"tolerations": [{"key": "team", "value": "physics"}]});
    cluster.api.create(job("intolerant").pod_spec(on_host("reserved")));
    cluster.api.create(job("tolerant").pod_spec(on_host("reserved")).pod_spec(tolerations));
    assert_eq!(cluster.host_of("tolerant"), "reserved");
    cluster.await_waiting("intolerant", "NoHostFits");

    cluster.api.create(job("after-repair").pod_spec(on_host("cordoned")));
    cluster.await_waiting("after-repair", "NoHostFits");
    cluster.await_host("cordoned", "closed_adm");
    cluster.kubectl.run(&["uncordon", "cordoned"]).output();
    assert_eq!(cluster.host_of("after-repair"), "cordoned");

    cluster.api.create(job("after-reboot").pod_spec(on_host("down")));
    cluster.await_waiting("after-reboot", "NoHostFits");
    cluster.await_host("down", "unavail");
    set_ready("True");
    assert_eq!(cluster.host_of("after-reboot"), "down");

    let port = json!({"ports": [{"containerPort": 80, "hostPort": 8080}]});
    for name in ["listens", "also-listens"] {
        cluster.api.create(job(name).pod_spec(on_host("plain")).container(port.clone()));
    }
    cluster.await_waiting("also-listens", "HostsFull");
    cluster.complete("listens");
    assert_eq!(cluster.host_of("also-listens"), "plain");
}

#[test]
fn gates_and_volumes_are_waited_for_and_unsupported_constraints_are_named() {
    let cluster = Cluster::start();
    for (node, zone) in [("node-1", "west"), ("node-2", "east"), ("node-3", "west")] {
        cluster.add_node(node, 8);
        cluster.label_node(node, json!({"zone": zone}));
    }
    let _operator = cluster.start_operator(&[]);

    let gated = json!({"schedulingGates": [{"name": "example.com/approval"}]});
    cluster.api.create(pod("gated-pod").pod_spec(gated.clone()));
    cluster.api.create(job("gated").pod_spec(gated));
    assert_mentions(cluster.await_waiting("gated", "SchedulingGated"), &["example.com/approval"]);
    cluster.await_unscheduled("gated-pod", "SchedulingGated");
    let unbound = wait::until("the job has a pod to ungate", || cluster.pods_of("gated"), |pods| pods.len() == 1);
    for pod in [&name_of(&unbound[0]), "gated-pod"] {
        cluster.api.patch_spec(Kind::Pod, pod, json!({"schedulingGates": null}));
        cluster.await_bound(pod);
    }
    cluster.complete("gated");

    let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "genomes"}}]);
    cluster.api.create(job("reader").pod_spec(json!({"volumes": volumes})));
    assert_mentions(cluster.await_waiting("reader", "VolumeNotReady"), &["genomes"]);
    cluster.kubectl.apply(json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "eastern-disk"},
        "spec": {
            "capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"],
            "local": {"path": "/data"}, "nodeAffinity": {"required": in_zone("east")},
        },
    }));
    cluster.kubectl.apply(json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "genomes"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    }));
    assert_eq!(cluster.host_of("reader"), "node-2");

    let apart =
        json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone", "labelSelector": {}}]});
    let spread = json!([{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}]);
    let claims = json!([{"name": "gpu", "resourceClaimName": "gpu"}]);
    for (name, field, constraint) in [
        ("apart", "podAntiAffinity", json!({"affinity": {"podAntiAffinity": apart}})),
        ("spread", "topologySpreadConstraints", json!({"topologySpreadConstraints": spread})),
        ("claiming", "resourceClaims", json!({"resourceClaims": claims})),
    ] {
        cluster.api.create(job(name).pod_spec(constraint.clone()));
        cluster.api.create(pod(name).pod_spec(constraint));
        assert_mentions(cluster.await_waiting(name, "UnsupportedConstraint"), &[field]);
        assert_mentions(cluster.await_unscheduled(name, "UnsupportedConstraint"), &[field]);
    }
}
