//! What administrators and other software do to the cluster under jobs that have been accepted.

use serde_json::json;

use crate::{
    harness::{command::assert_mentions, manifest::job, wait},
    simulation::{Cluster, Kind, name_of, text},
};

const STOP: &str = r#"{"spec": {"activeDeadlineSeconds": 1}}"#;

#[test]
fn a_rule_that_makes_pods_invalid_rejects_only_the_jobs_that_come_after_it() {
    let cluster = Cluster::start();
    cluster.add_node("node", 2);
    let operator = cluster.start_operator(&[]);
    cluster.api.create(job("first").cpu("2"));
    cluster.run("first");
    for name in ["second", "third"] {
        cluster.api.create(job(name).cpu("2"));
        cluster.await_waiting(name, "HostsFull");
    }
    cluster.kubectl.run(&["create", "quota", "one-pod", "--hard=pods=1"]).output();
    cluster.kubectl.until("quota/one-pod", "is in force", |quota| quota["status"]["used"]["pods"] == "1");
    cluster.api.create(job("rationed").cpu("1500m"));
    cluster.await_waiting_with("rationed", "PodRefused", "one-pod");
    // It shares the dry run of the others, so its fault shows only when its pod is made.
    cluster.api.create(job("garbled").cpu("2").container(json!({"env": [{"name": "A=B"}]})));
    cluster.await_waiting("garbled", "HostsFull");

    cluster.kubectl.apply(json!({
        "apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "small"},
        "spec": {"limits": [{"type": "Container", "default": {"cpu": "1"}}]},
    }));
    for name in ["second", "third", "rationed"] {
        cluster.await_waiting_with(name, "PodRefused", "cpu limit");
    }
    cluster.api.create(job("late").cpu("2"));
    assert_mentions(cluster.await_rejected("late"), &["cpu limit"]);

    cluster.crash(operator);
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("later").cpu("2"));
    cluster.await_rejected("later");
    cluster.kubectl.run(&["delete", "limitrange/small", "quota/one-pod"]).output();
    cluster.add_node("more", 8);
    for name in ["second", "third", "rationed"] {
        cluster.await_pod(name);
    }
    assert_mentions(cluster.await_rejected("garbled"), &["env", "A=B"]);
}

#[test]
fn a_job_ends_though_its_pod_has_lost_its_owner_or_may_not_be_changed() {
    let cluster = Cluster::start();
    cluster.add_node("node", 2);
    let _operator = cluster.start_operator(&[]);
    cluster.api.create(job("disowned"));
    let run_disowned = || {
        let pod = cluster.run("disowned");
        cluster.api.patch(Kind::Pod, &name_of(&pod), json!({"metadata": {"ownerReferences": null}}))
    };
    let first = run_disowned();
    cluster.cli.run(&["requeue", "disowned"]).output();
    cluster.kubelet.confirm_deletion(&first);
    cluster.await_successor(&first);
    cluster.kubelet.finish(&run_disowned(), 0);
    cluster.await_job("disowned", json!({"phase": "Done"}));

    let named = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "fixed"}, "spec": spec});
    let updates = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["pods"]});
    let rule =
        json!({"expression": "!has(object.spec.activeDeadlineSeconds) || object.spec.activeDeadlineSeconds > 1"});
    let policy = json!({"matchConstraints": {"resourceRules": [updates]}, "validations": [rule]});
    cluster.kubectl.apply(named("ValidatingAdmissionPolicy", policy));
    let binding = json!({"policyName": "fixed", "validationActions": ["Deny"]});
    cluster.kubectl.apply(named("ValidatingAdmissionPolicyBinding", binding));
    cluster.api.create(job("doomed"));
    let pod = cluster.run("doomed");
    let stop = ["patch", "pod", text(&pod["metadata"]["name"]), "--dry-run=server", "-p", STOP];
    wait::until("the policy is in force", || cluster.kubectl.run(&stop).succeeded(), |is_let| !is_let);
    cluster.cli.run(&["kill", "doomed"]).output();
    cluster.kubelet.confirm_deletion(&pod);
    cluster.await_exited("doomed", "Killed");
}
