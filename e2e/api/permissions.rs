//! Who may write which job, and the operator lending nobody its own rights.

use serde_json::{Value, json};

use crate::{
    harness::{
        command::assert_mentions,
        kubectl::Kubectl,
        manifest::{job, pod},
        wait,
    },
    simulation::{Cluster, Kind, Traffic},
};

/// Gives `user` every right on `resources` in the namespace `default`.
fn grant(cluster: &Cluster, user: &str, resources: &str) -> Kubectl {
    cluster.kubectl.run(&["create", "role", user, "--verb=*", "--resource", resources]).output();
    cluster.kubectl.run(&["create", "rolebinding", user, "--role", user, "--user", user]).output();
    let kubectl = cluster.kubectl.as_user(user);
    let may_submit = || kubectl.run(&["auth", "can-i", "create", "batchjobs"]).succeeded();
    wait::until_eq(&format!("{user}'s right to submit"), may_submit, true);
    kubectl
}

#[test]
fn a_job_belongs_to_its_caller_and_a_template_takes_the_right_to_create_pods() {
    let cluster = Cluster::start();
    let [alice, bob] = ["alice", "bob"].map(|user| grant(&cluster, user, "batchjobs,pods"));
    let carol = grant(&cluster, "carol", "batchjobs");
    let owned = |name, user| job(name).spec(json!({"user": user}));

    assert_mentions(alice.refusal_of(owned("forged", "bob")), &["spec.user"]);
    bob.apply(owned("bobs", "bob"));
    alice.apply(job("unowned"));
    for user in [&alice, &bob] {
        assert_mentions(user.try_patch("batchjob/bobs", json!({"spec": {"user": "alice"}})).refusal(), &["sluice"]);
    }
    assert_mentions(alice.run(&["label", "batchjob/bobs", "mine=true"]).refusal(), &["bob"]);
    assert_mentions(alice.run(&["delete", "batchjob/bobs"]).refusal(), &["bob"]);
    assert_mentions(
        alice.run(&["delete", "--raw=/apis/sluice.dev/v1alpha1/namespaces/default/batchjobs"]).refusal(),
        &["bob"],
    );
    bob.run(&["label", "batchjob/bobs", "mine=true"]).output();
    let controllers = ["generic-garbage-collector", "namespace-controller"]
        .map(|account| cluster.kubectl.as_user(&format!("system:serviceaccount:kube-system:{account}")));
    for allowed in [&bob, &cluster.kubectl].into_iter().chain(&controllers) {
        allowed.run(&["delete", "--dry-run=server", "batchjob/bobs"]).output();
    }

    let charged = json!({"annotations": {"sluice.dev/charge": r#"{"queue": "normal", "defaults": {"cpu": "1000"}}"#}});
    assert_mentions(alice.refusal_of(pod("forged").metadata(charged)), &["sluice.dev/charge"]);

    let attempt = || job("attempt");
    for template in [
        attempt(),
        attempt().master(json!({})).without_worker(),
        attempt().container(json!({"securityContext": {"privileged": true}})),
        attempt().pod_spec(json!({"volumes": [{"name": "host", "hostPath": {"path": "/"}}]})),
        attempt().pod_spec(json!({"serviceAccountName": "another"})),
        attempt().pod_spec(json!({"priorityClassName": "system-node-critical"})),
        attempt().pod_spec(json!({"tolerations": [{"operator": "Exists"}]})),
    ] {
        assert_mentions(carol.refusal_of(template), &["create pods"]);
    }

    // Editing a held job is writing a template too, and gives no chance to change its owner.
    alice.apply(job("held"));
    for name in ["held", "bobs"] {
        cluster.api.patch_status(Kind::BatchJob, name, json!({"phase": "Held"}));
    }
    let edit = json!({"spec": {"template": {"spec": {"hostNetwork": true}}}});
    assert_mentions(carol.try_patch("batchjob/held", edit.clone()).refusal(), &["create pods"]);
    alice.try_patch("batchjob/held", edit).output();
    for user in [json!("alice"), Value::Null] {
        assert_mentions(bob.try_patch("batchjob/bobs", json!({"spec": {"user": user}})).refusal(), &["user"]);
    }
}

#[test]
fn the_operator_starts_nothing_without_its_policies_or_against_pod_security() {
    let cluster = Cluster::start();
    cluster.add_node("node", 8);
    let security = "pod-security.kubernetes.io/enforce=baseline";
    cluster.kubectl.run(&["label", "namespace/default", security]).output();
    cluster.kubectl.run(&["delete", "validatingadmissionpolicybindings", "--all"]).output();
    let _operator = cluster.start_operator(&[]);

    cluster.api.create(job("unchecked"));
    assert_mentions(cluster.await_waiting("unchecked", "PoliciesMissing"), &["polic"]);
    assert_eq!(cluster.proxy.requests(Traffic::Create("pods")), []);
    cluster.apply_crds();
    cluster.await_pod("unchecked");

    let privileged = json!({"securityContext": {"privileged": true}});
    assert_mentions(cluster.kubectl.refusal_of(pod("privileged").container(privileged.clone())), &["PodSecurity"]);
    cluster.api.create(job("privileged").container(privileged));
    assert_mentions(cluster.await_waiting("privileged", "PodRefused"), &["PodSecurity"]);

    cluster.kubectl.run(&["delete", "validatingadmissionpolicies", "--all"]).output();
    cluster.api.create(job("too-large").cpu("64"));
    cluster.await_waiting("too-large", "PoliciesMissing");
}
