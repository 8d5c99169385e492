//! One test's turn on the cluster: Sluice installed, a namespace of its own, and nothing left behind.

use std::{
    fs,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

use serde_json::{Value, json};

use crate::{
    harness::{
        cli::Cli,
        kubectl::Kubectl,
        manifest::{self, Workload},
        wait,
    },
    release,
};

pub const NODES: [&str; 2] = ["node-1", "node-2"];
pub const CLOSED_BUSY: &str = "sluice.dev/closed_busy";

/// The key of the taints that tests put on nodes.
pub const MAINTENANCE: &str = "example.com/maintenance";

/// Runs until it is told to stop, or until [`Site::let_finish`].
pub const UNTIL_TOLD: &str = "trap 'exit 143' TERM; echo started; until [ -e /tmp/finish ]; do sleep 0.2; done";

/// A job that runs `script`, small enough that several fit on any machine.
pub fn small_job(name: &str, script: &str) -> Workload {
    manifest::job(name).cpu("10m").script(script)
}

/// Whether any process of the machine, which all the nodes share, has `text` in its command line.
pub fn a_process_mentions(text: &str) -> bool {
    let mut commands = procfs::process::all_processes().unwrap().filter_map(|process| process.ok()?.cmdline().ok());
    commands.any(|words| words.iter().any(|word| word.contains(text)))
}

pub struct Site {
    /// The administrator, in the test's namespace.
    pub kubectl: Kubectl,
    pub cli: Cli,
    pub namespace: String,
    /// Nodes and queues belong to the whole cluster, so tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Site {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        release::install(&[]);
        let namespace = format!("test-{:08x}", uuid::Uuid::new_v4().as_fields().0);
        let kubectl = Kubectl::new(release::kubeconfig()).in_namespace(&namespace);
        kubectl.run(&["create", "namespace", &namespace]).output();
        kubectl.until("serviceaccount/default", "exists", Value::is_object);
        let site = Self { kubectl, cli: Cli::new(release::kubeconfig()), namespace, _turn: turn };
        for node in NODES {
            wait::until_eq(&format!("the taints of {node}"), || site.taints(node), [""; 0]);
        }
        site
    }

    /// Waits until a job has `phase` and `reason`, and returns its status.
    #[track_caller]
    pub fn until_job(&self, name: &str, phase: &str, reason: &str) -> Value {
        self.until_status(name, &format!("is {phase} with the reason {reason}"), |status| {
            status["phase"] == phase && status["reason"] == reason
        })
    }

    #[track_caller]
    pub fn until_running(&self, name: &str) -> Value {
        self.until_status(name, "runs", |status| status["phase"] == "Running")
    }

    #[track_caller]
    pub fn until_done(&self, name: &str) -> Value {
        self.until_job(name, "Done", "Completed")
    }

    /// Fails at once if the job ends in a way that `holds` does not accept.
    #[track_caller]
    pub fn until_status(&self, name: &str, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let has_ended = |status: &Value| status["phase"] == "Done" || status["phase"] == "Exited";
        let status =
            wait::until(&format!("{name} {what}"), || self.status(name), |seen| holds(seen) || has_ended(seen));
        assert!(holds(&status), "{name} ended while the test waited until it {what}: {status:#}");
        status
    }

    pub fn status(&self, job: &str) -> Value {
        self.kubectl.get(&format!("batchjob/{job}"))["status"].take()
    }

    pub fn pods_of(&self, job: &str) -> Vec<Value> {
        self.kubectl.list("pods", &format!("sluice.dev/job={job}"))
    }

    pub fn logs(&self, job: &str) -> String {
        self.kubectl.run(&["logs", "--tail=-1", "--selector", &format!("sluice.dev/job={job}")]).output()
    }

    pub fn set_suspend(&self, job: &str, suspend: bool) {
        self.kubectl.try_patch(&format!("batchjob/{job}"), json!({"spec": {"suspend": suspend}})).output();
    }

    /// Lets the pod that `selector` picks, which runs [`UNTIL_TOLD`], succeed.
    pub fn let_finish(&self, selector: &str) {
        let pods = self.kubectl.list("pods", selector);
        // The container may end before `exec` has reported back, so the job's status is the judge.
        let _ =
            self.kubectl.run(&["exec", pods[0]["metadata"]["name"].as_str().unwrap(), "--", "touch", "/tmp/finish"]);
    }

    /// A node's taints as `kubectl taint` writes them, in order.
    pub fn taints(&self, node: &str) -> Vec<String> {
        let template = r#"--output=jsonpath={range .spec.taints[*]}{.key}={.value}:{.effect}{"\n"}{end}"#;
        let listed = self.kubectl.run(&["get", "node", node, template]).output();
        let mut taints: Vec<_> = listed.lines().map(String::from).collect();
        taints.sort();
        taints
    }

    /// Closes and taints every node, by asking for more memory than any has.
    pub fn close_every_node(&self) {
        let spec = json!({"hosts": NODES, "loadSched": {"mem": "100Ti"}, "maxTaintedPercent": 100});
        self.kubectl.apply(manifest::host_group("all", spec));
        for node in NODES {
            let closed = format!("{CLOSED_BUSY}=mem:NoSchedule");
            wait::until(&format!("{node} is tainted"), || self.taints(node), |taints| taints.contains(&closed));
        }
    }

    /// Makes `user` an editor of the test's namespace, and nothing more.
    pub fn add_user(&self, user: &str) -> Kubectl {
        self.kubectl.run(&["create", "rolebinding", user, "--clusterrole=edit", "--user", user]).output();
        let kubectl = self.kubectl.as_user(user);
        let may_submit = || kubectl.run(&["auth", "can-i", "create", "batchjobs.sluice.dev"]).succeeded();
        wait::until_eq(&format!("{user}'s right to submit"), may_submit, true);
        kubectl
    }

    pub fn cli_as(&self, user: &str) -> Cli {
        Cli::new(self.kubeconfig_of(user))
    }

    /// It acts as `user`, in the test's namespace.
    pub fn kubeconfig_of(&self, user: &str) -> PathBuf {
        let mut config = self.kubectl.run(&["config", "view", "--raw", "--minify", "--output=json"]).json();
        config["users"][0]["user"]["as"] = user.into();
        config["contexts"][0]["context"]["namespace"] = self.namespace.as_str().into();
        let path = release::kubeconfig().with_file_name(format!("kubeconfig-{user}"));
        fs::write(&path, config.to_string()).unwrap();
        path
    }

    fn print_evidence(&self) {
        let state = self.kubectl.run(&["get", "batchjobs,queues,hostgroups,pods,events", "--output=wide"]);
        let operator = self.kubectl.in_namespace(release::NAMESPACE);
        let log = operator.run(&["logs", "deployment/sluice-operator", "--tail=30"]);
        eprintln!("{}\nThe operator's log:\n{}{}", state.stdout, log.stdout, log.stderr);
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if thread::panicking() {
            self.print_evidence();
        }
        // Each step may find nothing to remove. What must be gone, the next test waits for.
        let steps: [&[&str]; 8] = [
            &["delete", "batchjobs,pods", "--all", "--wait=false"],
            &["delete", "namespace", &self.namespace, "--wait=false"],
            &["delete", "hostgroups,policies.sluice.dev", "--all"],
            &["delete", "queues", "--field-selector=metadata.name!=normal"],
            &["delete", "clusterrolebindings", "alice", "bob"],
            &["delete", "podtemplate/shared", "--namespace", release::NAMESPACE],
            &["taint", "nodes", "--all", &format!("{MAINTENANCE}-")],
            &["uncordon", NODES[0], NODES[1]],
        ];
        for step in steps {
            let _ = self.kubectl.run(step);
        }
    }
}
