//! Two replicas of the operator, each restarted when it ends, as a Deployment's are.

use std::{fs, time::Duration};

use jiff::Timestamp;
use nix::sys::signal::Signal;

use crate::{
    harness::wait,
    simulation::{Operator, Proxy, text},
};

const FLAGS: [&str; 4] = ["--load-interval=1s", "--reopen-after=1s", "--max-stand-ins=100", "--stand-in-after=1s"];

pub struct Operators<'a> {
    binary: &'a str,
    proxy: &'a Proxy,
    replicas: [Operator; 2],
}

impl<'a> Operators<'a> {
    pub fn start(binary: &'a str, proxy: &'a Proxy) -> Self {
        Self { binary, proxy, replicas: [(); 2].map(|()| Operator::spawn_from(binary, proxy, &FLAGS)) }
    }

    pub fn restart_ended(&mut self) {
        for replica in self.replicas.iter_mut().filter(|replica| replica.process.exit_status().is_some()) {
            *replica = Operator::spawn_from(self.binary, self.proxy, &FLAGS);
        }
    }

    /// Waits until one schedules and the other stands by, and returns them in that order.
    pub fn await_roles(&mut self) -> [&Operator; 2] {
        let observe = || {
            self.restart_ended();
            self.replicas.each_ref().map(|it| (it.process.logged("listening").is_some(), it.is_scheduling()))
        };
        let are_ready = |[first, second]: &[(bool, bool); 2]| first.0 && second.0 && first.1 != second.1;
        let [(_, first_leads), _] = wait::until("one operator leads and one stands by", observe, are_ready);
        [!first_leads, first_leads].map(|position| &self.replicas[usize::from(position)])
    }

    /// Signals the leader, and returns how long it was until the standby scheduled.
    pub fn fail_over(&mut self, signal: Signal) -> Duration {
        let [leader, standby] = self.await_roles();
        let sent = Timestamp::now();
        leader.process.send(signal);
        let took_over: Timestamp = text(&standby.process.await_logged("scheduling")["timestamp"]).parse().unwrap();
        if signal == Signal::SIGSTOP {
            leader.process.send(Signal::SIGCONT);
        }
        let expected = match signal {
            Signal::SIGTERM => Some(0),
            Signal::SIGSTOP => Some(1),
            _ => None,
        };
        assert_eq!(leader.process.await_exit(), expected, "the leader's exit code after {signal}");
        took_over.duration_since(sent).unsigned_abs()
    }

    /// The leader's process id, and its resident memory in KiB.
    pub fn memory(&mut self) -> (u32, u64) {
        let id = self.await_roles()[0].process.id();
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        // The rest is pages of the binary, which the kernel loads and drops as it likes.
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        (id, line.trim_end_matches("kB").trim().parse().unwrap())
    }
}
