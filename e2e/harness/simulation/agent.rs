//! Load agents on loopback, each announced to the operator by a pod object.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    net::SocketAddr,
    os::unix::fs::symlink,
    process::Command,
    sync::{Arc, Mutex},
};

use http::Response;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    Cluster, Daemon, Kind, NAMESPACE,
    api::Api,
    name_of,
    runtime::{Failure, Server},
    text,
};
use crate::harness::{cli::SLUICE, manifest::pod, wait};

pub const GIB: f64 = (1u64 << 30) as f64;

/// An agent that reports whatever the test sets.
pub struct SimulatedAgent {
    api: Api,
    readings: Arc<Mutex<Readings>>,
    _server: Server,
}

#[derive(Default)]
struct Readings {
    load: BTreeMap<&'static str, f64>,
    clock_offset: SignedDuration,
    silent: bool,
    scrapes: usize,
    may_freeze: bool,
    /// The uids of frozen pods.
    frozen: BTreeSet<String>,
}

impl Readings {
    fn answer(&mut self, path: &str) -> Result<Response<String>, Failure> {
        if self.silent {
            return Err("the agent is silent".into());
        }
        if path == "/frozen" {
            return Ok(Response::new(json!({"enabled": self.may_freeze, "pods": self.frozen}).to_string()));
        }
        self.scrapes += 1;
        let now = (Timestamp::now() + self.clock_offset).as_duration().as_secs_f64();
        let load = self.load.iter().map(|(index, value)| format!("sluice_load{{index={index:?}}} {value}\n"));
        Ok(Response::new(load.chain([format!("sluice_agent_time_seconds {now}\n")]).collect()))
    }
}

impl SimulatedAgent {
    pub fn start(cluster: &Cluster, node: &str, load: &[(&'static str, f64)]) -> Self {
        let readings = Arc::new(Mutex::new(Readings { load: load.iter().copied().collect(), ..Readings::default() }));
        let server = Server::start({
            let readings = readings.clone();
            move |request| std::future::ready(readings.lock().unwrap().answer(request.uri().path()))
        });
        announce(cluster, node, server.address);
        Self { api: cluster.api.clone(), readings, _server: server }
    }

    pub fn report(&self, index: &'static str, value: f64) {
        self.readings.lock().unwrap().load.insert(index, value);
    }

    pub fn set_clock_offset(&self, offset: SignedDuration) {
        self.readings.lock().unwrap().clock_offset = offset;
    }

    pub fn fall_silent(&self) {
        self.readings.lock().unwrap().silent = true;
    }

    pub fn resume(&self) {
        self.readings.lock().unwrap().silent = false;
    }

    /// Gives it the privilege that freezing takes.
    pub fn able_to_freeze(self) -> Self {
        self.readings.lock().unwrap().may_freeze = true;
        self
    }

    /// Waits until the operator wants the pod frozen, and returns the cause that it gives.
    #[track_caller]
    pub fn await_freeze_request(&self, pod: &Value) -> String {
        let what = format!("pod {} is to be frozen", name_of(pod));
        wait::until(&what, || self.freeze_request(pod), Option::is_some).unwrap()
    }

    /// Why the operator wants the pod frozen. One that is being deleted never is.
    pub fn freeze_request(&self, pod: &Value) -> Option<String> {
        let metadata = &self.api.get(Kind::Pod, &name_of(pod))["metadata"];
        let cause = metadata["labels"]["sluice.dev/suspended"].as_str();
        cause.filter(|_| metadata["deletionTimestamp"].is_null()).map(String::from)
    }

    /// Reports the pod as frozen, once the operator wants that.
    #[track_caller]
    pub fn freeze(&self, pod: &Value) {
        self.await_freeze_request(pod);
        self.readings.lock().unwrap().frozen.insert(text(&pod["metadata"]["uid"]).into());
    }

    /// Reports the pod as thawed, once the operator wants that.
    #[track_caller]
    pub fn thaw(&self, pod: &Value) {
        wait::until_eq(&format!("the wish to freeze {}", name_of(pod)), || self.freeze_request(pod), None);
        self.readings.lock().unwrap().frozen.remove(text(&pod["metadata"]["uid"]));
    }

    /// Waits until the operator has read the present figures, and come back for more.
    #[track_caller]
    pub fn await_scraped(&self) {
        let scrapes = || self.readings.lock().unwrap().scrapes;
        let before = scrapes();
        wait::until("the agent is scraped twice more", scrapes, |scrapes| *scrapes >= before + 2);
    }
}

/// `sluice agent`, on a /proc that is this machine's except for its memory figures.
pub struct RealAgent {
    process: Daemon,
    _proc: TempDir,
}

impl RealAgent {
    /// `memory` gives lines of /proc/meminfo, in GiB.
    pub fn start(cluster: &Cluster, node: &str, memory: &[(&str, u64)]) -> Self {
        Self::start_with(cluster, node, memory, &[])
    }

    pub fn start_with(cluster: &Cluster, node: &str, memory: &[(&str, u64)], flags: &[&str]) -> Self {
        let proc = TempDir::with_prefix("sluice-proc-").unwrap();
        for entry in fs::read_dir("/proc").unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "meminfo") {
            symlink(entry.path(), proc.path().join(entry.file_name())).unwrap();
        }
        let restated = |line: &str| match memory.iter().find(|(field, _)| line.split(':').next() == Some(field)) {
            Some((field, gibibytes)) => format!("{field}: {} kB\n", gibibytes << 20),
            None => format!("{line}\n"),
        };
        let meminfo: String = fs::read_to_string("/proc/meminfo").unwrap().lines().map(restated).collect();
        fs::write(proc.path().join("meminfo"), meminfo).unwrap();

        let mut command = Command::new(SLUICE);
        command.args(["agent", "--listen=127.0.0.1:0", "--interval=1s", "--proc"]).arg(proc.path()).args(flags);
        let process = Daemon::spawn(command.env("RUST_LOG", "info"));
        announce(cluster, node, process.address().parse().unwrap());
        Self { process, _proc: proc }
    }

    pub fn address(&self) -> String {
        self.process.address()
    }
}

/// Creates the pod that the DaemonSet would.
fn announce(cluster: &Cluster, node: &str, address: SocketAddr) {
    let agent = pod(&format!("agent-{node}"))
        .metadata(json!({"namespace": NAMESPACE}))
        .label("app.kubernetes.io/name", "sluice")
        .label("app.kubernetes.io/component", "agent")
        .pod_spec(json!({"nodeName": node, "schedulerName": "default-scheduler"}))
        .container(json!({"ports": [{"name": "metrics", "containerPort": address.port()}]}));
    let agent = cluster.api.create(agent);
    cluster.kubelet.start(&agent);
    cluster.api.patch_status(Kind::Pod, &name_of(&agent), json!({"podIP": address.ip()}));
}
