//! The pod constraints that a binder must honour, or else name.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{job, pod},
        wait,
    },
    simulation::{Cluster, Kind, name_of, node_of},
};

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
    cluster.set_ready("down", "False");
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("selective").pod_spec(json!({"nodeSelector": {"disk": "ssd"}})));
    cluster.await_waiting("selective", "NoHostFits");
    cluster.label_node("plain", json!({"disk": "ssd"}));
    assert_eq!(cluster.host_of("selective"), "plain");

    let affinity = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": in_zone("east")}});
    cluster.api.create(job("affine").pod_spec(json!({"affinity": affinity})));
    assert_eq!(cluster.host_of("affine"), "eastern");

    let tolerations = json!({"tolerations": [{"key": "team", "value": "physics"}]});
    cluster.api.create(job("intolerant").on_host("reserved"));
    cluster.api.create(job("tolerant").on_host("reserved").pod_spec(tolerations));
    assert_eq!(cluster.host_of("tolerant"), "reserved");
    cluster.await_waiting("intolerant", "NoHostFits");

    cluster.api.create(job("after-repair").on_host("cordoned"));
    cluster.await_waiting("after-repair", "NoHostFits");
    cluster.await_host("cordoned", "closed_adm");
    cluster.kubectl.run(&["uncordon", "cordoned"]).output();
    assert_eq!(cluster.host_of("after-repair"), "cordoned");

    cluster.api.create(job("after-reboot").on_host("down"));
    cluster.await_waiting("after-reboot", "NoHostFits");
    cluster.await_host("down", "unavail");
    cluster.set_ready("down", "True");
    assert_eq!(cluster.host_of("after-reboot"), "down");

    let port = json!({"ports": [{"containerPort": 80, "hostPort": 8080}]});
    for name in ["listens", "also-listens"] {
        cluster.api.create(job(name).on_host("plain").container(port.clone()));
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

    let claims = json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]});
    cluster.api.create(job("claiming").pod_spec(claims.clone()));
    cluster.api.create(pod("claiming").pod_spec(claims));
    assert_mentions(cluster.await_waiting("claiming", "UnsupportedConstraint"), &["resourceClaims"]);
    assert_mentions(cluster.await_unscheduled("claiming", "UnsupportedConstraint"), &["resourceClaims"]);
}

#[test]
fn a_job_goes_near_other_pods_away_from_them_or_evenly_among_zones_as_it_requires() {
    let cluster = Cluster::start();
    // Without a rule, every job would go to the largest host.
    for (node, zone, cpus) in [("west-1", "west", 64), ("west-2", "west", 32), ("east-1", "east", 4)] {
        cluster.add_node(node, cpus);
        cluster.label_node(node, json!({"zone": zone}));
    }
    let _operator = cluster.start_operator(&[]);
    let rule = |kind: &str, app: &str| {
        let term = json!({"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": app}}});
        json!({"affinity": {kind: {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
    };
    let of_app = |name: &str, app| job(name).spec(json!({"template": {"metadata": {"labels": {"app": app}}}}));
    let zone_of = |pod: &Value| node_of(pod)[..4].to_owned();

    cluster.api.create(job("client").pod_spec(rule("podAffinity", "database")));
    cluster.await_job("client", json!({"phase": "Pending"}));
    assert_mentions(cluster.cli.run(&["why", "client"]).output(), &["affinity"]);
    let by_another_scheduler = json!({"schedulerName": "default-scheduler", "nodeName": "east-1"});
    cluster.api.create(pod("database").cpu("1").label("app", "database").pod_spec(by_another_scheduler));
    assert_eq!(cluster.host_of("client"), "east-1");

    for name in ["replica-1", "replica-2", "replica-3"] {
        cluster.api.create(of_app(name, "replica").pod_spec(rule("podAntiAffinity", "replica")));
    }
    let [first, second] = ["replica-1", "replica-2"].map(|name| cluster.await_pod(name));
    assert_ne!(zone_of(&first), zone_of(&second));
    cluster.await_waiting("replica-3", "HostsFull");
    cluster.complete("replica-1");
    assert_eq!(zone_of(&cluster.await_pod("replica-3")), zone_of(&first));

    let spread = json!({"topologySpreadConstraints": [{
        "maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": {"app": "shard"}},
    }]});
    // The east has one CPU left, so the west may take only two.
    cluster.api.create(of_app("shards", "shard").pod_spec(spread).spec(json!({"array": "1-4"})));
    cluster.await_elements("shards", [1, 2, 3]);
    cluster.await_operator_caught_up();
    let zones = |pods: &[Value]| {
        let mut zones: Vec<_> = pods.iter().map(zone_of).collect();
        zones.sort();
        zones
    };
    assert_eq!(zones(&cluster.pods_of("shards")), ["east", "west", "west"]);
    cluster.complete("client");
    assert_eq!(zones(&cluster.await_elements("shards", [1, 2, 3, 4])), ["east", "east", "west", "west"]);
}
