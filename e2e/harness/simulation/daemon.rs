//! A `sluice` process that runs beside a test. Its log is shown if the test fails.

use std::{
    cell::RefCell,
    fs,
    io::{Read, Write},
    net::TcpStream,
    process::{Child, Command, ExitStatus},
    thread,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use tempfile::NamedTempFile;

use super::text;
use crate::harness::wait;

pub struct Daemon {
    child: RefCell<Child>,
    log: NamedTempFile,
}

impl Daemon {
    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::with_prefix("sluice-log-").unwrap();
        Self { child: command.stderr(log.reopen().unwrap()).spawn().unwrap().into(), log }
    }

    fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// The first log entry with that message.
    pub fn logged(&self, message: &str) -> Option<Value> {
        self.entries("message", message).into_iter().next()
    }

    /// The log entries that have `message` in that field.
    pub fn entries(&self, field: &str, message: &str) -> Vec<Value> {
        let log = self.log();
        let likely = log.lines().filter(|line| line.contains(message));
        likely
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|entry| entry[field] == message)
            .collect()
    }

    #[track_caller]
    pub fn await_logged(&self, message: &str) -> Value {
        self.await_entry("message", message)
    }

    #[track_caller]
    pub fn await_entry(&self, field: &str, message: &str) -> Value {
        let observe = || (self.exit_status(), self.entries(field, message).into_iter().next());
        let (ended, entry) = wait::until(&format!("{message:?} is logged"), observe, |seen| *seen != (None, None));
        entry.unwrap_or_else(|| panic!("the process ended before it logged {message:?}: {ended:?}"))
    }

    /// Where it serves metrics and health.
    #[track_caller]
    pub fn address(&self) -> String {
        text(&self.await_logged("listening")["address"]).into()
    }

    /// The status code and body of a GET.
    pub fn get(&self, path: &str) -> (u16, String) {
        let mut connection = TcpStream::connect(self.address()).unwrap();
        connection.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut reply = String::new();
        connection.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    pub fn send_sigterm(&self) {
        self.send(Signal::SIGTERM);
    }

    pub fn send(&self, signal: Signal) {
        assert_eq!(self.exit_status(), None, "the process ended before {signal}");
        kill(Pid::from_raw(self.id().cast_signed()), signal).unwrap();
    }

    pub fn id(&self) -> u32 {
        self.child.borrow().id()
    }

    /// Waits until it ends, and returns its exit code.
    #[track_caller]
    pub fn await_exit(&self) -> Option<i32> {
        wait::until("the process ends", || self.exit_status(), Option::is_some).unwrap().code()
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.child.borrow_mut().try_wait().unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.child.get_mut().kill().unwrap();
        self.child.get_mut().wait().unwrap();
        let log = self.log();
        if thread::panicking() {
            eprintln!("--- log of process {}\n{log}", self.child.borrow().id());
        } else {
            assert!(!log.contains("panicked at"), "the process panicked:\n{log}");
        }
    }
}
