//! A throwaway etcd, API server and controller manager.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use crate::harness::kubectl::in_repository;

pub struct ControlPlane {
    script: Child,
    directory: TempDir,
}

impl ControlPlane {
    pub fn start() -> Self {
        let directory = TempDir::with_prefix("sluice-api-").unwrap();
        let mut command = Command::new(in_repository("e2e/cluster"));
        command.arg("control-plane").arg(directory.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut plane = Self { script: command.spawn().unwrap(), directory };
        let mut greeting = String::new();
        BufReader::new(plane.script.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        assert_eq!(greeting.trim(), "ready", "the control plane did not start");
        plane
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.directory.path().join("kubeconfig")
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        // Waiting closes the script's input, which tells it to end what it started.
        self.script.wait().unwrap();
    }
}
