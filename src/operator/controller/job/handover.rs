//! Asking a chunk's pod for its journal, when an element keeps it running past its slice.
//!
//! Nothing depends on an answer: a pod that cannot be reached is settled when it ends.

use std::{net::SocketAddr, time::Duration};

use tokio::{task::JoinHandle, time::sleep};

use super::{Job, run::Run};
use crate::{
    http_get::fetch,
    model::{
        chunk::{HANDOVER_PORT, Journal, SLICE, handover_path},
        task::RunId,
    },
    operator::{
        controller::{Controller, Subject},
        driver::Handle,
        timers::backoff,
    },
};

/// A pod whose last element is a short one is seen to end within this.
const OVERRUN: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
const LARGEST_JOURNAL: usize = 4096;

/// Asks until it is answered or dropped.
pub struct Enquiry(JoinHandle<()>);

impl Drop for Enquiry {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Controller {
    pub(super) fn ask_for_handover(&mut self, job: &mut Job, run: &Run) -> Option<()> {
        let chunk = job.reuse.as_mut()?.chunks.get_mut(&run.id.element)?;
        let due = run.started.filter(|_| chunk.members.len() > 1 && chunk.enquiry.is_none())? + SLICE + OVERRUN;
        if self.now < due {
            self.timers.set(Subject::Run(run.id), due);
        } else {
            let address = self.live_pods(run.pods()).next()?.facts.batch.as_ref()?.address?;
            let enquiry = enquire(run.id, SocketAddr::new(address, HANDOVER_PORT), self.handle.clone());
            chunk.enquiry = Some(Enquiry(tokio::spawn(enquiry)));
        }
        Some(())
    }

    fn on_handover(&mut self, id: RunId, journal: Journal) {
        if let Some(mut job) = self.jobs.remove(&id.job) {
            self.settle_all_but_one(&mut job, id.element, journal);
            self.jobs.insert(id.job, job);
            self.mark(Subject::Run(id));
        }
    }
}

async fn enquire(id: RunId, address: SocketAddr, handle: Handle) {
    for failures in 1.. {
        match read_journal(id, address).await {
            Ok(journal) => return handle.send(move |controller| controller.on_handover(id, journal)).await,
            Err(error) => tracing::debug!(uid = %id.job.0, %address, %error, "a reused pod does not answer"),
        }
        sleep(backoff(failures, Duration::from_secs(1), LONGEST_PAUSE)).await;
    }
}

async fn read_journal(id: RunId, address: SocketAddr) -> anyhow::Result<Journal> {
    Ok(serde_json::from_str(&fetch(address, &handover_path(id), LARGEST_JOURNAL).await?)?)
}
