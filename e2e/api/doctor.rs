//! `sluice doctor`, on a cluster that is first healthy and then broken in each way that it knows.

use std::fs;

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    harness::{
        cli::Cli,
        command::{Outcome, assert_mentions},
        kubectl::in_repository,
        manifest::{host_group, job, policy, queue},
        wait,
    },
    simulation::{Cluster, GIB, Kind, LEASE, NAMESPACE, Operator, SimulatedAgent, Traffic, text},
};

/// The exit code, and a line for each finding and each check that was not made.
fn diagnosis(cli: &Cli) -> (i32, Vec<String>) {
    let outcome = cli.run(&["doctor", "-o", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    let mut lines = Vec::new();
    for check in report["checks"].as_array().unwrap() {
        let name = text(&check["check"]);
        lines.extend(check["obstacle"].as_str().map(|why| format!("{name} {}: {why}", text(&check["verdict"]))));
        for finding in check["findings"].as_array().unwrap() {
            let [verdict, object, problem, fix] =
                ["verdict", "object", "problem", "fix"].map(|key| text(&finding[key]));
            lines.push(format!("{name} {verdict} {object}: {problem}; {fix}"));
        }
    }
    (outcome.code.unwrap(), lines)
}

/// Waits for these lines and no other. In each, `…` stands for any text, as does its end.
#[track_caller]
fn await_diagnosis(cli: &Cli, code: i32, expected: &[&str]) {
    let fits = |(line, pattern): (&String, &&str)| {
        pattern.split('…').try_fold(line.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
    };
    wait::until(
        &format!("the doctor exits with {code} and says {expected:#?}"),
        || diagnosis(cli),
        |(seen, lines)| *seen == code && lines.len() == expected.len() && lines.iter().zip(expected).all(fits),
    );
}

/// Waits until the doctor says this, and returns all that it says.
#[track_caller]
fn await_mention(cli: &Cli, part: &str) -> String {
    wait::until(&format!("the doctor says {part}"), || diagnosis(cli).1.concat(), |said| said.contains(part))
}

fn remove(cluster: &Cluster, object: &str, pointer: &str) {
    let patch = json!([{"op": "remove", "path": pointer}]).to_string();
    cluster.kubectl.run(&["patch", object, "--type=json", "--patch", &patch]).output();
}

#[test]
fn the_doctor_names_each_fault_with_its_fix_and_passes_no_check_that_it_could_not_make() {
    let cluster = Cluster::start();
    let (cli, kubectl) = (&cluster.cli, cluster.kubectl.in_namespace(NAMESPACE));
    let no_operator = ["agents not-checked", "clocks not-checked", "load not-checked: cannot ask the operator"];
    await_diagnosis(
        cli,
        1,
        &[
            "permissions not-checked: there is no deployment/sluice-operator",
            "leader error lease/sluice-operator: no operator holds it…kubectl logs",
            "nodes error nodes: none is ready…kubectl uncordon",
            no_operator[0],
            no_operator[1],
            "default-queue error queues: none is the default…create a Queue",
            no_operator[2],
        ],
    );

    let manifests =
        fs::read_to_string(in_repository("deploy/sluice.yaml")).unwrap().replace("sluice-system", NAMESPACE);
    kubectl.run_with_input(&["apply", "-f", "-"], &manifests).output();
    let agents = ["one", "two"].map(|node| {
        cluster.add_node(node, 8);
        SimulatedAgent::start(&cluster, node, &[("ut", 0.5), ("mem", 100.0 * GIB)])
    });
    cluster.api.create(host_group("all", json!({"hosts": ["*"], "loadSched": {"mem": "1Gi"}})));
    let reads = [Traffic::List("nodes"), Traffic::Watch("nodes")];
    reads.into_iter().for_each(|traffic| cluster.proxy.hold(traffic));
    let operator = Operator::spawn(&cluster.proxy, &["--load-interval=200ms", "--load-expiry=3s"]);
    let said = await_mention(cli, "leader error lease/sluice-operator in sluice: its holder renews it, but has not");
    assert_mentions(said, &["see why: `kubectl logs"]);
    reads.into_iter().for_each(|traffic| cluster.proxy.release(traffic));
    await_diagnosis(cli, 0, &[]);
    let shown = wait::until("it is said in words", || cli.run(&["doctor"]), Outcome::succeeded);
    assert_mentions(shown.stdout, &["permissions    ok\n", "\nNothing stops dispatch.\n"]);

    // Someone with no rights.
    let mut config = kubectl.run(&["config", "view", "--raw", "--output=json"]).json();
    config["users"][0]["user"]["as"] = "nobody".into();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, config.to_string()).unwrap();
    let (code, lines) = diagnosis(&Cli::new(file.path()));
    assert_eq!((code, lines.len()), (3, 13), "{lines:#?}");
    lines.iter().for_each(|line| assert_mentions(line, &["not-checked: cannot"]));

    // Faults that stop nothing.
    remove(
        &cluster,
        "crd/queues.sluice.dev",
        "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/placement",
    );
    remove(&cluster, "validatingadmissionpolicy/sluice-job-shapes", "/spec/validations/0");
    kubectl.run(&["delete", "validatingadmissionpolicybinding/sluice-policy-amounts"]).output();
    agents[0].set_clock_offset(SignedDuration::from_mins(-10));
    cluster.add_node("bare", 8);
    cluster.api.patch_spec(Kind::HostGroup, "all", json!({"hosts": ["one", "two"]}));
    cluster.api.create(host_group("gpus", json!({"hosts": ["gpu-*"]})));
    cluster.api.create(job("load").on_host("one"));
    cluster.run("load");
    cluster.api.create(queue("calm", json!({"loadSched": {"ut": 0.1}, "hostGroups": [{"name": "all"}]})));
    cluster.api.patch_spec(Kind::Node, "bare", json!({"taints": [{"key": "gpu", "effect": "NoSchedule"}]}));
    cluster.api.create(host_group("spare", json!({"hosts": ["bare"]})));
    cluster.api.create(queue("spare", json!({"hostGroups": [{"name": "spare"}, {"name": "absent"}]})));
    cluster.api.create(queue("paused", json!({"active": false})));
    cluster.api.create(queue("shut", json!({"open": false})));
    cluster.api.patch_spec(Kind::Queue, "normal", json!({"open": false}));
    await_diagnosis(
        cli,
        0,
        &[
            "crds warning customresourcedefinition/queues.sluice.dev: …properties.placement…helm upgrade",
            "policies warning validatingadmissionpolicy/sluice-job-shapes: …spec.validations differs",
            "policies warning validatingadmissionpolicybinding/sluice-policy-amounts: it is missing",
            "agents warning node/bare: no agent has reported…spec.nodeName=bare",
            "clocks warning node/one: its clock is …s behind…NTP",
            "queues warning queue/normal: it is the default and closed…\"open\": true",
            "queues warning queue/paused: it is inactive…\"active\": true",
            "queues warning queue/spare: …bare has gpu…kubectl taint node bare gpu-",
            "host-groups warning hostgroup/gpus: no node is a member…spec.hosts",
            "load warning queue/calm: …one has ut 0.5 > 0.1…kubectl edit queue/calm",
            "specs warning queue/spare: host group absent does not exist",
        ],
    );
    assert_mentions(cli.run(&["doctor"]).stdout, &["work may wait for what the warnings above name"]);
    cluster.api.patch_spec(Kind::Node, "bare", json!({"unschedulable": true}));
    cluster.api.patch_spec(Kind::Queue, "normal", json!({"active": false}));
    let said = await_mention(cli, "queues error queue/normal: it is the default and inactive");
    assert_mentions(said, &["queues error queue/spare: none of its hosts is ready"]);
    cluster.api.patch_spec(Kind::Queue, "normal", json!({"active": true}));
    kubectl.run(&["delete", "queue/spare", "queue/paused", "hostgroup/spare"]).output();
    // Only while its binding is missing is such a Policy let in.
    cluster.api.create(policy(json!({"limits": {"few": {"hosts": ["node[9-1]"], "max": {"cpu": 1}}}})));
    cluster.apply_crds();
    agents[0].set_clock_offset(SignedDuration::ZERO);
    cluster.api.delete(Kind::Node, "bare");
    cluster.complete("load");

    // Faults that do.
    kubectl.run(&["delete", "validatingadmissionpolicy/sluice-identity", "rolebinding/sluice-operator"]).output();
    let audit = json!({"spec": {"validationActions": ["Audit"]}});
    kubectl.try_patch("validatingadmissionpolicybinding/sluice-scripts", audit).output();
    let role = kubectl.get("clusterrole/sluice-operator");
    let binds = |rule: &Value| rule["resources"][0] == "pods/binding";
    let rule = role["rules"].as_array().unwrap().iter().position(binds).unwrap();
    remove(&cluster, "clusterrole/sluice-operator", &format!("/rules/{rule}/resources/0"));
    wait::until(
        "the account's rights are gone",
        || diagnosis(cli).1.concat(),
        |said| {
            said.contains("may not create pods/binding; restore the ClusterRole")
                && said.contains("may not get leases/sluice-operator, update leases/sluice-operator; restore the Role")
        },
    );
    kubectl
        .run(&["create", "rolebinding", "other", "--role=sluice-operator", "--group=system:serviceaccounts"])
        .output();
    agents[1].fall_silent();
    cluster.api.create(host_group("logins", json!({"hosts": ["one"], "loadSched": {"ls": 3}})));
    cluster.api.patch_spec(Kind::Queue, "normal", json!({"default": false}));
    cluster.api.create(queue("gpu", json!({"hostGroups": [{"name": "gpus"}]})));
    cluster.api.create(queue("huge", json!({"loadSched": {"mem": "300Gi"}})));
    cluster.api.create(queue("lost", json!({"hostGroups": [{"name": "absent"}]})));
    cluster.api.create(host_group("backwards", json!({"hosts": ["node[9-1]"]})));
    await_diagnosis(
        cli,
        1,
        &[
            "policies error validatingadmissionpolicy/sluice-identity: it is missing…kubectl apply",
            "policies error validatingadmissionpolicybinding/sluice-scripts: it does not enforce…kubectl patch…[\"Deny\"]",
            "permissions error serviceaccount/sluice-operator in sluice: it may not create pods/binding;",
            "agents error node/one: its agent gives no ls…remove the threshold",
            "agents error node/two: its agent has been silent…takes no work",
            "default-queue error queues: …kubectl patch queue",
            "host-groups error hostgroup/gpus: no node is a member; queue/gpu has no host",
            "thresholds error queue/huge: …one has mem 256Gi < 300Gi…kubectl edit queue/huge",
            "load error hostgroup/logins: …one reports no ls",
            "load error queue/calm: …though they run no batch work",
            "specs error queue/lost: host group absent does not exist…kubectl edit queue/lost",
            "specs error hostgroup/backwards: spec.hosts",
            "specs error policy/cluster: spec.limits.few.hosts",
        ],
    );
    let shown = cli.run(&["doctor"]);
    assert_eq!(shown.code, Some(1));
    assert_mentions(
        shown.stdout,
        &["\nthresholds     error\n  queue/huge: ", "\n    To fix it: relax", "cannot start"],
    );

    // A leader that cannot be asked is known by its renewals.
    kubectl.run(&["create", "clusterrolebinding", "nobody", "--clusterrole=sluice-query", "--user=nobody"]).output();
    let of_leader = |cli: &Cli| diagnosis(cli).1.into_iter().find(|line| line.starts_with("leader "));
    let elsewhere = json!({"port": 1, "place": {"machine": "elsewhere"}}).to_string();
    operator.kill();
    cluster.api.patch(Kind::Lease, LEASE, json!({"metadata": {"annotations": {"sluice.dev/query": elsewhere}}}));
    std::thread::scope(|scope| {
        let doctor = scope.spawn(|| wait::until_eq("the leader's fault", || of_leader(&Cli::new(file.path())), None));
        let renew = || {
            cluster.api.patch_spec(Kind::Lease, LEASE, json!({"renewTime": format!("{:.6}", jiff::Timestamp::now())}));
            doctor.is_finished()
        };
        wait::until_eq("whether the doctor has finished", renew, true);
    });
    cluster.api.patch_spec(Kind::Lease, LEASE, json!({"leaseDurationSeconds": 1}));
    assert_mentions(of_leader(cli).unwrap(), &["leader error lease/sluice-operator in sluice", "has not renewed"]);

    kubectl.run(&["delete", "crd/hostgroups.sluice.dev"]).output();
    let said = await_mention(cli, "not-checked: cannot list hostgroups");
    assert_mentions(said, &["crds error customresourcedefinition/hostgroups.sluice.dev: it is missing"]);
}
