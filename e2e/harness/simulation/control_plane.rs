//! A throwaway etcd, API server and controller manager.

use std::{
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Mutex, PoisonError},
};

use tempfile::TempDir;

use crate::harness::kubectl::{in_repository, tool};

pub struct ControlPlane {
    script: Mutex<Child>,
    directory: TempDir,
}

impl ControlPlane {
    /// `kind` is a command of `e2e/cluster`.
    pub fn start(kind: &str) -> Self {
        let directory = TempDir::with_prefix("sluice-api-").unwrap();
        let mut command = Command::new(in_repository("e2e/cluster"));
        command.arg(kind).arg(directory.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let plane = Self { script: command.spawn().unwrap().into(), directory };
        plane.await_ready();
        plane
    }

    /// Kills the API server, and returns once another is ready on the same port.
    pub fn restart_api_server(&self) {
        writeln!(self.script.lock().unwrap().stdin.as_mut().unwrap()).unwrap();
        self.await_ready();
    }

    fn await_ready(&self) {
        let mut greeting = String::new();
        BufReader::new(self.script.lock().unwrap().stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        assert_eq!(greeting.trim(), "ready", "the control plane did not start");
    }

    /// `etcdctl`, set to reach this control plane's etcd.
    pub fn etcdctl(&self) -> Command {
        let mut command = Command::new(tool("etcdctl"));
        command.current_dir(&self.directory).arg("--endpoints=unix://etcd:1");
        command
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.directory.path().join("kubeconfig")
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        // Waiting closes the script's input, which tells it to end what it started.
        self.script.get_mut().unwrap_or_else(PoisonError::into_inner).wait().unwrap();
    }
}
