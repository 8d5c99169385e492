//! What `kubectl apply` accepts, and how it refuses the rest.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        manifest::{host_group, job, merge, policy, queue},
        wait,
    },
    simulation::{Cluster, Kind, text},
};

/// Client-side apply keeps each object in an annotation, and an object's annotations may not pass this size.
const ANNOTATION_LIMIT: usize = 262_144;

#[test]
fn the_crds_can_be_applied_again_and_explain_themselves() {
    let cluster = Cluster::start();
    cluster.apply_crds();
    let crds = cluster.kubectl.list("crd", "");
    assert_eq!(crds.len(), 4);
    for crd in crds {
        let size = text(&crd["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]).len();
        assert!(size < ANNOTATION_LIMIT * 3 / 4, "{} takes {size} bytes", crd["metadata"]["name"]);
        for part in ["spec", "status"] {
            let schema = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][part];
            for (field, schema) in schema["properties"].as_object().unwrap() {
                assert!(
                    schema["description"].is_string(),
                    "{part}.{field} of {} is unexplained",
                    crd["metadata"]["name"]
                );
            }
        }
    }

    for (field, word) in [
        ("queue.spec.maxAMPercent", "master"),
        ("hostgroup.spec.loadSched.mem", "vailable"),
        ("batchjob.spec.queue", "default"),
    ] {
        let explain = || cluster.kubectl.run(&["explain", field]);
        assert_mentions(
            wait::until("the schema is published", explain, |outcome| outcome.succeeded()).output(),
            &[word],
        );
    }
}

#[test]
fn a_bad_manifest_is_refused_with_its_field_named_or_else_rejected() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let bad_queue = |spec| queue("bad", spec);
    let bad_group = |spec| host_group("bad", spec);
    let bad_job = || job("bad");
    let bad_window =
        |period: &str, zone: &str| bad_queue(json!({"runWindow": {"periods": [period], "timeZone": zone}}));
    let bad_limit = |limit: Value| policy(json!({"licences": {"vcs": {"tokens": 1}}, "limits": {"bad": limit}}));
    let at_night = |mut settings: Value| {
        merge(&mut settings, json!({"window": {"periods": ["19-7"]}}));
        json!({"during": [settings]})
    };
    let mut misnamed = policy(json!({}));
    misnamed["metadata"]["name"] = "site".into();
    let mut overdrawn_at_night = at_night(json!({"capacity": {"cpu": 9}}));
    overdrawn_at_night["maxCapacity"] = json!({"cpu": 8});

    let refused: [(Value, &[&str]); _] = [
        (bad_queue(json!({"maxAMPercent": 0.1})), &["maxAMPercent", "10"]),
        (bad_queue(json!({"maxAMPercent": 101})), &["maxAMPercent", "100"]),
        (bad_queue(json!({"maxCapacty": {"cpu": 1}})), &["maxCapacty"]),
        (bad_queue(json!({"maxCapacity": {"cpu": -1}})), &["maxCapacity"]),
        (bad_queue(json!({"maxCapacity": {"memory": "10GB"}})), &["maxCapacity"]),
        (bad_queue(json!({"memoryLimit": {"default": "11Gi", "max": "10Gi"}})), &["memoryLimit"]),
        (bad_queue(json!({"runLimit": {"max": "soon"}})), &["runLimit"]),
        (bad_queue(json!({"absolutePriority": {"hoursWaited": {"weight": -1}}})), &["hoursWaited", "negative"]),
        (bad_queue(json!({"absolutePriority": {"cpus": {"weight": -0.5, "gracePeriod": "1h"}}})), &["gracePeriod"]),
        (bad_queue(json!({"loadSched": {"ut": 70}})), &["ut", "0."]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"ut": 90}})), &["ut", "0.9"]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"mem": 10}})), &["mem", "Gi"]),
        (bad_group(json!({"hosts": ["*"], "loadSched": {"cpu": 1}})), &["loadSched.cpu"]),
        (bad_group(json!({"hosts": ["*"], "loadStop": {"mem": "1Gi"}})), &["loadStop", "mem"]),
        (bad_queue(json!({"loadStop": {"swp": "1Gi"}})), &["loadStop", "swp"]),
        (bad_queue(json!({"pendingLimit": "soon"})), &["pendingLimit"]),
        (bad_window("25-7", "UTC"), &["periods", "21:00-06:00"]),
        (bad_window("Fri:19:00-07:00", "UTC"), &["periods", "21:00-06:00"]),
        (bad_window("19-7-", "UTC"), &["periods", "21:00-06:00"]),
        (bad_window("19-7", "Europe/Atlantis"), &["timeZone", "Europe/Berlin"]),
        (bad_window("19-7", "posix/Europe/Paris"), &["timeZone", "Europe/Berlin"]),
        (bad_window("19-7", "Europe//Paris"), &["timeZone", "Europe/Berlin"]),
        (bad_window("19-7", "Local"), &["timeZone", "Europe/Berlin"]),
        (bad_queue(json!({"capacity": {"memory": 10}})), &["capacity.memory", "10Gi"]),
        (bad_queue(json!({"capacity": {"cpu": 9}, "maxCapacity": {"cpu": 8}})), &["capacity must not be above"]),
        (bad_queue(overdrawn_at_night), &["during", "capacity must not be above"]),
        (bad_queue(at_night(json!({"maxCapacity": {"memory": 10}}))), &["during[].maxCapacity.memory", "10Gi"]),
        (bad_group(at_night(json!({"loadSched": {"mem": 10}}))), &["during[].loadSched.mem", "10Gi"]),
        (bad_queue(json!({"parent": "bad"})), &["parent", "itself"]),
        (bad_queue(json!({"priority": 1u64 << 31})), &["priority"]),
        (bad_queue(json!({"fairShare": {"shares": {"alice": 0}}})), &["shares.alice"]),
        (misnamed, &["named cluster"]),
        (bad_limit(json!({"max": {"slots": 4}})), &["limits[].max", "jobs, a licence, cpu"]),
        (bad_limit(json!({"max": {"vsc": 1}})), &["limits[].max", "a licence"]),
        (bad_limit(json!({"max": {"memory": 10}})), &["limits[].max.memory", "10Gi"]),
        (bad_limit(json!({"max": {"cpu": "1e-40000"}})), &["max.cpu"]),
        (bad_limit(json!({"per": ["user"]})), &["max or maxPending"]),
        (bad_limit(json!({"per": ["host"], "max": {"vcs": 1}})), &["by host"]),
        (bad_limit(json!({"hosts": ["node[1,9-2]"], "max": {"cpu": 1}})), &["limits[].hosts", "range"]),
        (bad_limit(json!({"maxPending": 1u64 << 32})), &["maxPending"]),
        (policy(json!({"licences": {"vcs": {"tokens": 1u64 << 32}}})), &["tokens"]),
        (policy(json!({"licences": {"cpu": {"tokens": 1}}})), &["licences", "resources"]),
        (policy(json!({"reasonTexts": {"QueueLimt": "Wait"}})), &["reasonTexts", "QueueLimit"]),
        (bad_job().spec(json!({"licences": {"vcs": 0}})).into(), &["licences.vcs"]),
        (bad_job().spec(json!({"tasks": 0})).into(), &["tasks"]),
        (bad_job().spec(json!({"tasks": 1001})).into(), &["tasks", "1000"]),
        (bad_job().spec(json!({"tasks": 4, "tasksPerHost": 2, "singleHost": true})).into(), &["singleHost"]),
        (bad_job().master(json!({})).spec(json!({"singleHost": true})).into(), &["master", "singleHost"]),
        (bad_job().master(json!({})).spec(json!({"array": "1-3"})).into(), &["master", "array"]),
        (bad_job().spec(json!({"array": "one to ten"})).into(), &["array"]),
        (bad_job().spec(json!({"deadline": "tomorrow"})).into(), &["deadline"]),
        (bad_job().spec(json!({"actions": [{"serial": 1, "action": "Pause"}]})).into(), &["action", "Kill"]),
        (bad_job().spec(json!({"template": null})).into(), &["template"]),
        (bad_job().spec(json!({"priority": "high"})).into(), &["priority"]),
        (bad_job().spec(json!({"runLimit": "-1h"})).into(), &["runLimit"]),
        (bad_job().pod_spec(json!({"restartPolicy": "Always"})).into(), &["restartPolicy"]),
        (bad_job().pod_spec(json!({"nodeName": "node"})).into(), &["nodeName"]),
        (bad_job().container(json!({"comand": ["true"]})).into(), &["comand"]),
        (bad_job().memory("lots").into(), &["memory"]),
        (job(&"n".repeat(64)).into(), &["name", "63"]),
    ];
    for (manifest, words) in refused {
        assert_mentions(cluster.kubectl.refusal_of(manifest), words);
    }

    let _operator = cluster.start_operator(&[]);
    // Only the API server's own checks on a pod can find these.
    let unknown_volume = json!({"volumeMounts": [{"name": "undeclared", "mountPath": "/data"}]});
    cluster.kubectl.apply(job("mounts-nothing").container(unknown_volume));
    cluster.kubectl.apply(job("inverted").cpu("2").limits(json!({"cpu": "1"})));
    assert_mentions(cluster.await_rejected("mounts-nothing"), &["volumeMounts", "undeclared"]);
    assert_mentions(cluster.await_rejected("inverted"), &["requests", "cpu"]);

    for (name, array) in [("backwards", "9-1"), ("repeating", "1-5,3"), ("oversized", "1-100001")] {
        cluster.kubectl.apply(job(name).spec(json!({"array": array})));
        assert_mentions(cluster.await_rejected(name), &["array"]);
    }

    cluster.kubectl.apply(host_group("unclosed", json!({"hosts": ["node[9-1]"]})));
    cluster.api.until(Kind::HostGroup, "unclosed", "names its bad pattern", |group| {
        group["status"]["problem"].as_str().is_some_and(|problem| problem.contains("node[9-1]"))
    });

    let capacity = json!({"cpu": 0.5, "memory": 1e9, "ephemeral-storage": "1.5Gi", "example.com/gpu": 2});
    cluster.kubectl.apply(queue("fractional", json!({"maxCapacity": capacity})));
    for name in ["half", "another-half"] {
        cluster.kubectl.apply(job(name).queue("fractional").requests(json!({"cpu": 0.5})));
    }
    assert_eq!(cluster.run("half")["spec"]["containers"][0]["resources"]["requests"]["cpu"], "500m");
    cluster.await_waiting("another-half", "QueueLimit");

    let edit = cluster.kubectl.try_patch("batchjob/half", json!({"spec": {"queue": "normal"}}));
    assert_mentions(edit.refusal(), &["queue"]);
    let edit_waiting = |spec| cluster.kubectl.try_patch("batchjob/another-half", json!({"spec": spec})).refusal();
    assert_mentions(edit_waiting(json!({"template": {"spec": {"hostNetwork": true}}})), &["template", "Held"]);
    assert_mentions(edit_waiting(json!({"tasks": 2})), &["tasks"]);
    assert_mentions(edit_waiting(json!({"array": "1-2"})), &["array"]);

    assert_every_sharing_field_is_read(&cluster);
}

/// With values at the edge of what the schema allows.
fn assert_every_sharing_field_is_read(cluster: &Cluster) {
    let periods = ["0-24", "19 - 7", "21:5-24:00", "FRI:19:00-mon:7:00", "7:0:0-0:24:0"];
    let window = json!({"periods": periods, "timeZone": "America/Argentina/Buenos_Aires"});
    let (amounts, load) = (json!({"cpu": 4.5, "memory": "1e30", "example.com/gpu": 2}), json!({"ls": u32::MAX}));
    let term = json!({"weight": 0, "limit": 10, "gracePeriod": "10m"});
    let terms = ["jobPriority", "queuePriority", "fairShare", "cpus", "memory", "gpus", "hoursWaited"];
    let mut formula = Value::from_iter(terms.map(|name| (name, term.clone())));
    formula["cpus"] = json!({"weight": -0.5});
    let factors = json!({"cpuTime": 0, "gpuTime": 1.5, "runTime": 0, "runJob": 0});
    let everything = json!({
        "parent": "normal", "capacity": amounts, "maxCapacity": amounts, "users": ["all", "~mallory"],
        "maxUserAMPercent": 5, "reservations": 0, "estimatedRunTime": "90m", "ignoreDeadline": true,
        "fairShare": {"shares": {"staff@": 1_000_000_000, "others": 1}, "history": "1s", "factors": factors},
        "absolutePriority": formula,
        "runLimit": {"default": "1h", "max": "999999h", "extendable": true},
        "preempts": ["all"], "preemptableBy": ["normal"], "placement": "Pack", "preferCachedImages": false,
        "dispatchWindow": window, "runWindow": {"periods": ["0-0"], "timeZone": "Etc/GMT+5"},
        "during": [{
            "window": window, "priority": i32::MIN, "hostGroups": [{"name": "everything"}], "capacity": {"cpu": 1},
            "maxCapacity": {"cpu": 2}, "maxAMPercent": 50, "loadSched": {}, "loadStop": load,
        }],
    });
    let during = json!([{"window": window, "loadSched": {}, "loadStop": load}]);
    let group = json!({"hosts": ["*"], "dispatchWindow": window, "runWindow": window, "during": during});
    cluster.kubectl.apply(host_group("everything", group));
    cluster.kubectl.apply(queue("everything", everything));
    cluster.kubectl.apply(policy(json!({
        "userGroups": {"staff": {"members": ["alice", "staff"], "shares": {"alice": 2}}},
        "licences": {"Vcs_2.0": {"tokens": u32::MAX, "usedOutside": 1, "shares": {"default": 3}}},
        "limits": {
            "people": {
                "users": ["staff"], "queues": ["~normal"], "projects": ["chip"], "window": window,
                "per": ["user", "group", "queue", "project"], "max": {"jobs": 1, "Vcs_2.0": 1}, "maxPending": u32::MAX,
            },
            "hosts": {"hosts": ["r9-1n[01-16, 2:2]"], "hostGroups": ["everything"], "per": ["host"], "max": amounts},
        },
        "reasonTexts": {"Licence": "Ask the help desk"},
    })));

    for (kind, name, status) in [
        (Kind::HostGroup, "everything", json!({"hosts": 1})),
        (Kind::Queue, "everything", json!({"state": "Open:Active", "maxCapacity": {"cpu": "2"}})),
        (Kind::Policy, "cluster", json!({"licences": {"Vcs_2.0": {"free": u32::MAX - 1}}})),
    ] {
        assert_eq!(cluster.api.await_status(kind, name, status)["problem"], Value::Null);
    }
    let spec = json!({"project": "chip", "licences": {"Vcs_2.0": 1_000_000_000}, "estimatedRunTime": "1s"});
    cluster.kubectl.apply(job("everything").queue("everything").spec(spec));
    cluster.await_pod("everything");
}
