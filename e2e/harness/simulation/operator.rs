//! An operator process.

use std::process::Command;

use super::{Daemon, NAMESPACE, Proxy, metrics::Metrics};
use crate::harness::cli::SLUICE;

pub struct Operator {
    pub process: Daemon,
}

impl Operator {
    /// Starts an operator, which may or may not come to lead.
    pub fn spawn(proxy: &Proxy, flags: &[&str]) -> Self {
        Self::spawn_from(SLUICE, proxy, flags)
    }

    pub fn spawn_from(binary: &str, proxy: &Proxy, flags: &[&str]) -> Self {
        Self::spawn_logging(binary, proxy, flags, "info,sluice=debug")
    }

    pub fn spawn_logging(binary: &str, proxy: &Proxy, flags: &[&str], filter: &str) -> Self {
        let mut command = Command::new(binary);
        command.args(["operator", "--listen=127.0.0.1:0", "--namespace", NAMESPACE]).args(flags);
        // They come after a time, so a test that counts writes would see them only on a slow machine.
        if !flags.iter().any(|flag| flag.starts_with("--max-stand-ins")) {
            command.arg("--max-stand-ins=0");
        }
        command.env("KUBECONFIG", proxy.kubeconfig()).env("RUST_LOG", filter);
        Self { process: Daemon::spawn(&mut command) }
    }

    #[track_caller]
    pub fn await_scheduling(&self) {
        self.process.await_logged("scheduling");
    }

    pub fn is_scheduling(&self) -> bool {
        self.process.logged("scheduling").is_some()
    }

    pub fn metrics(&self) -> Metrics {
        Metrics::parse(&self.process.get("/metrics").1)
    }

    /// Shuts it down as a kubelet would.
    #[track_caller]
    pub fn stop(self) {
        self.process.send_sigterm();
        assert_eq!(self.process.await_exit(), Some(0), "the exit code after SIGTERM");
    }

    /// Ends it with no chance to write anything more.
    pub fn kill(self) {
        drop(self);
    }
}
