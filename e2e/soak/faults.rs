//! The faults, and the order in which they strike.

use std::iter::repeat_n;

use fastrand::Rng;
use nix::sys::signal::Signal;

use crate::{
    judge::Judge,
    run::Run,
    simulation::{Mishap, Traffic},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Crash,
    Pause,
    Shutdown,
    ApiServerRestart,
    ExpiredWatches,
    LostReplies,
    Throttling,
    ServerErrors,
    LateWrite,
}

/// Each kind, and how many of every twenty faults are of it.
pub const KINDS: [(Fault, usize); 9] = [
    (Fault::Crash, 1),
    (Fault::Pause, 1),
    (Fault::Shutdown, 2),
    (Fault::ApiServerRestart, 1),
    (Fault::ExpiredWatches, 3),
    (Fault::LostReplies, 4),
    (Fault::Throttling, 3),
    (Fault::ServerErrors, 3),
    (Fault::LateWrite, 2),
];
/// A fault of the proxy hits about a third of so many requests in a row.
const SPELL: usize = 90;

/// Those that can end a leader all come in the first half. One process then lasts long enough to show a leak.
pub fn schedule(count: usize, rng: &mut Rng) -> Vec<Fault> {
    assert!(count >= KINDS.len(), "there must be at least {} faults, one of each kind", KINDS.len());
    let twenty = KINDS.map(|(fault, _)| fault).into_iter();
    let twenty = twenty.chain(KINDS.into_iter().flat_map(|(fault, share)| repeat_n(fault, share - 1)));
    let mut faults = Vec::from_iter(twenty.cycle().take(count));
    rng.shuffle(&mut faults);
    faults.sort_by_key(|fault| *fault > Fault::ApiServerRestart);
    rng.shuffle(&mut faults[..count / 2]);
    faults
}

impl Run<'_> {
    /// Returns once the fault is known to have struck, and is over.
    pub fn inflict(&mut self, fault: Fault) {
        let proxy = &self.cluster.proxy;
        match fault {
            Fault::Crash => self.figures.crashes.push(self.operators.fail_over(Signal::SIGKILL)),
            Fault::Pause => self.figures.pauses.push(self.operators.fail_over(Signal::SIGSTOP)),
            Fault::Shutdown => self.figures.shutdowns.push(self.operators.fail_over(Signal::SIGTERM)),
            Fault::ApiServerRestart => {
                self.cluster.control_plane.restart_api_server();
                // By then a leader that lost its lease meanwhile has ended.
                let mark = proxy.mark();
                let renewals = |_: &_| proxy.requests_since(mark, Traffic::Update("leases")).len();
                self.until("the lease is renewed", renewals, |renewals| *renewals >= 2);
            }
            Fault::ExpiredWatches => {
                let (mark, mut resources) = (proxy.mark(), vec!["pods", "batchjobs", "nodes"]);
                self.rng.shuffle(&mut resources);
                resources.truncate(self.rng.usize(2..=3));
                resources.iter().for_each(|resource| proxy.expire_watch(resource));
                for resource in resources {
                    let lists = |_: &_| proxy.requests_since(mark, Traffic::List(resource)).len();
                    self.until(&format!("{resource} are listed again"), lists, |lists| *lists > 0);
                }
            }
            Fault::LostReplies => self.cast_spell(&[Mishap::LostReply]),
            Fault::Throttling => self.cast_spell(&[Mishap::Refused(429)]),
            Fault::ServerErrors => self.cast_spell(&[Mishap::Refused(500), Mishap::FalseAlarm]),
            Fault::LateWrite => {
                proxy.time_out_next(Traffic::Update("batchjobs/status"));
                self.until("a status write times out", |_| proxy.timed_out(), |paths| !paths.is_empty());
                let job = job_at(&proxy.timed_out()[0]);
                let is_over = |judge: &Judge| judge.is_over(&job);
                self.until("its job has ended", is_over, |is_over| *is_over);
                proxy.deliver_late();
            }
        }
    }

    fn cast_spell(&mut self, mishaps: &[Mishap]) {
        let proxy = &self.cluster.proxy;
        proxy.plan((0..SPELL).map(|_| mishaps.get(self.rng.usize(..3 * mishaps.len())).copied()));
        self.until("the mishaps have struck", |_| proxy.mishaps_left(), |left| *left == 0);
    }
}

/// `NAMESPACE/NAME`, from the path of a job's status.
fn job_at(path: &str) -> String {
    let (_, scoped) = path.trim_end_matches("/status").split_once("/namespaces/").unwrap();
    scoped.replace("/batchjobs/", "/")
}
