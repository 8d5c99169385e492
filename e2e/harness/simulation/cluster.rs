//! One test's cluster, and its nodes.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    Kind, Operator, Proxy,
    api::{Api, name_of},
    control_plane::ControlPlane,
    kubelet::Kubelet,
};
use crate::harness::{
    cli::Cli,
    command::Outcome,
    kubectl::{Kubectl, in_repository},
    manifest::merge,
    wait,
};

/// Where the operator keeps its lease and looks for agents.
pub const NAMESPACE: &str = "sluice";
pub const LEASE: &str = "sluice/sluice-operator";
const BUSY_TAINT: &str = "sluice.dev/closed_busy";

pub struct Cluster {
    pub api: Api,
    pub kubectl: Kubectl,
    pub cli: Cli,
    pub kubelet: Kubelet,
    /// What operators from `start_operator` connect through.
    pub proxy: Proxy,
    pub control_plane: ControlPlane,
}

impl Cluster {
    /// A cluster with `crds/` applied, and no node or operator yet.
    pub fn start() -> Self {
        Self::on(ControlPlane::start("control-plane"))
    }

    pub fn on(control_plane: ControlPlane) -> Self {
        let kubeconfig = control_plane.kubeconfig();
        let api = Api::connect(&kubeconfig);
        let cluster = Self {
            kubectl: Kubectl::new(&kubeconfig),
            cli: Cli::new(&kubeconfig),
            kubelet: Kubelet::new(&api),
            proxy: Proxy::start(&api),
            api,
            control_plane,
        };
        cluster.apply_crds();
        cluster.add_namespace(NAMESPACE);
        cluster
    }

    pub fn apply_crds(&self) {
        self.kubectl.run(&["apply", "-f", in_repository("crds").to_str().unwrap()]).output();
        // kubectl fails at once on a CRD that has no conditions yet.
        let established = || self.kubectl.run(&["wait", "--for=condition=Established", "crd", "--all"]);
        wait::until("the CRDs are established", established, Outcome::succeeded).output();
    }

    pub fn add_namespace(&self, name: &str) {
        self.kubectl.run(&["create", "namespace", name]).output();
        // A namespace admits no pod until it has its default account.
        self.api.until(Kind::ServiceAccount, &format!("{name}/default"), "exists", Value::is_object);
    }

    /// Adds a profile for `command` jobs.
    pub fn add_profile(&self, name: &str, container: Value) {
        let template = json!({"spec": {"securityContext": {"runAsUser": 1000}, "containers": [container]}});
        let profile =
            json!({"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": name}, "template": template});
        self.kubectl.in_namespace(NAMESPACE).apply(profile);
    }

    /// Starts an operator and waits until it schedules. It then knows of everything made before this call.
    #[track_caller]
    pub fn start_operator(&self, flags: &[&str]) -> Operator {
        let operator = Operator::spawn(&self.proxy, flags);
        operator.await_scheduling();
        operator
    }

    /// Kills an operator, and spares its successor the wait for the lease to expire.
    pub fn crash(&self, operator: Operator) {
        operator.kill();
        self.api.delete(Kind::Lease, LEASE);
    }

    /// Adds a ready node with that many CPUs, and ample memory and pod slots.
    pub fn add_node(&self, name: &str, cpus: u32) {
        self.add_node_with(name, json!({"cpu": cpus.to_string()}));
    }

    pub fn add_node_with(&self, name: &str, resources: Value) {
        let mut size = json!({"memory": "256Gi", "pods": "250"});
        merge(&mut size, resources);
        self.api.create(json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}},
            "status": {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]},
        }));
    }

    pub fn label_node(&self, name: &str, labels: Value) {
        self.api.patch(Kind::Node, name, json!({"metadata": {"labels": labels}}));
    }

    /// Sets a node's Ready condition to `True`, `False` or `Unknown`.
    pub fn set_ready(&self, node: &str, status: &str) {
        let ready =
            json!({"type": "Ready", "status": status, "lastTransitionTime": format!("{:.0}", Timestamp::now())});
        self.api.patch_status(Kind::Node, node, json!({"conditions": [ready]}));
    }

    /// A node's taints, each written `key=value:effect`.
    pub fn taints(&self, node: &str) -> Vec<String> {
        taints_of(&self.api.get(Kind::Node, node))
    }

    /// Waits until exactly that many nodes carry Sluice's taint, and returns their names.
    #[track_caller]
    pub fn await_tainted_nodes(&self, count: usize) -> Vec<String> {
        wait::until(&format!("{count} nodes are tainted"), || self.tainted_nodes(), |nodes| nodes.len() == count)
    }

    pub fn tainted_nodes(&self) -> Vec<String> {
        let is_tainted = |node: &&Value| taints_of(node).iter().any(|taint| taint.starts_with(BUSY_TAINT));
        self.api.list(Kind::Node).iter().filter(is_tainted).map(name_of).collect()
    }

    /// Waits until `sluice hosts` shows the host in `state`, and returns its entry.
    #[track_caller]
    pub fn await_host(&self, name: &str, state: &str) -> Value {
        wait::until(&format!("host {name} is {state}"), || self.cli.host(name), |host| host["state"] == state)
    }
}

fn taints_of(node: &Value) -> Vec<String> {
    let written = |taint: &Value| {
        let [key, value, effect] = ["key", "value", "effect"].map(|part| taint[part].as_str().unwrap_or_default());
        format!("{key}={value}:{effect}")
    };
    node["spec"]["taints"].as_array().into_iter().flatten().map(written).collect()
}
