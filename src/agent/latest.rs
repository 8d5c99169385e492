//! The latest sample, taken on a thread of its own. A read from a stalled mount can hang for ever, and must keep
//! neither pods frozen nor old values looking fresh.

use std::{
    io,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use tokio::sync::watch;

use super::sampler::Sample;

/// Rates need two samples, so the second comes early.
const FIRST_INTERVAL: Duration = Duration::from_millis(500);
/// How late a sample may be before the last one stops counting.
const PATIENCE: Duration = Duration::from_secs(10);

/// The thread ends once every clone is gone.
#[derive(Clone)]
pub struct Latest {
    /// With when it was begun.
    samples: watch::Receiver<Option<(Arc<Sample>, Instant)>>,
    interval: Duration,
}

impl Latest {
    pub fn start(interval: Duration, mut take: impl FnMut() -> Sample + Send + 'static) -> io::Result<Self> {
        let (sender, samples) = watch::channel(None);
        thread::Builder::new().name("sampler".into()).spawn(move || {
            let mut pause = interval.min(FIRST_INTERVAL);
            loop {
                let (began, sample) = (Instant::now(), Arc::new(take()));
                if sender.send(Some((sample, began))).is_err() {
                    return;
                }
                thread::sleep(std::mem::replace(&mut pause, interval));
            }
        })?;
        Ok(Self { samples, interval })
    }

    /// `None` while a sample is overdue.
    pub fn get(&self, now: Instant) -> Option<Arc<Sample>> {
        let (sample, began) = self.samples.borrow().clone()?;
        (now.duration_since(began) <= self.interval + PATIENCE).then_some(sample)
    }

    /// Whether another sample came. None does once the thread has panicked.
    pub async fn next(&mut self) -> bool {
        self.samples.changed().await.is_ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_read_that_hangs_blocks_nobody_and_its_last_sample_runs_out() {
        let (mount, reads) = mpsc::channel();
        let mut latest = Latest::start(Duration::from_millis(1), move || reads.recv().unwrap_or_default()).unwrap();
        let started = Instant::now();
        assert!(latest.get(started).is_none());

        mount.send(Sample::default()).unwrap();
        assert!(latest.next().await);
        assert!(latest.get(started).is_some());
        assert!(latest.get(Instant::now() + 2 * PATIENCE).is_none());
    }
}
