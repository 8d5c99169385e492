//! The loop that owns the controller. Everything else reaches it by sending a closure.

use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
    },
    time::Duration,
};

use tokio::{
    sync::{mpsc, oneshot},
    task::{JoinSet, yield_now},
    time::{sleep, timeout},
};

use super::{clock::Clock, controller::Controller, lease::Leadership};
use crate::model::time::Time;

/// A full channel holds the watches back, which bounds memory.
const CAPACITY: usize = 1024;
/// How long a shutdown goes on writing, and waits for the replies. What is left over, the next leader works out again.
const WRITE_FOR: Duration = Duration::from_millis(300);
const WAIT_FOR: Duration = Duration::from_secs(1);
const ANSWER_WITHIN: Duration = Duration::from_secs(5);
const SLICE: usize = 200;

pub type Input = Box<dyn FnOnce(&mut Controller) + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Standby,
    Syncing,
    Scheduling,
}

#[derive(Clone)]
pub struct Handle {
    inputs: mpsc::Sender<Input>,
    stage: Arc<AtomicU8>,
}

pub fn channel() -> (Handle, mpsc::Receiver<Input>) {
    let (inputs, receiver) = mpsc::channel(CAPACITY);
    (Handle { inputs, stage: Arc::new(AtomicU8::new(Stage::Standby as u8)) }, receiver)
}

impl Handle {
    pub async fn send(&self, input: impl FnOnce(&mut Controller) + Send + 'static) {
        // This fails only when the process is on its way out.
        let _ = self.inputs.send(Box::new(input)).await;
    }

    /// Reads the controller between two cycles. `None` unless it is scheduling.
    pub async fn ask<T: Send + 'static>(&self, question: impl FnOnce(&Controller) -> T + Send + 'static) -> Option<T> {
        if !self.is_at(Stage::Scheduling) {
            return None;
        }
        let (answer, answered) = oneshot::channel();
        self.send(|controller| controller.when_settled(Box::new(|controller| drop(answer.send(question(controller))))))
            .await;
        timeout(ANSWER_WITHIN, answered).await.ok()?.ok()
    }

    pub fn is_at(&self, stage: Stage) -> bool {
        self.stage.load(Ordering::Relaxed) == stage as u8
    }

    pub fn enter(&self, stage: Stage) {
        self.stage.store(stage as u8, Ordering::Relaxed);
    }
}

pub async fn run(
    mut controller: Controller,
    mut inputs: mpsc::Receiver<Input>,
    clock: Clock,
    leadership: &Leadership,
    shutdown: impl Future<Output = ()>,
) {
    let mut shutdown = pin!(shutdown);
    let mut requests: JoinSet<Input> = JoinSet::new();
    let mut batch = Vec::new();
    let (mut told_to_stop, mut has_written) = (None::<Time>, false);
    loop {
        controller.advance_to(clock.now());
        batch.extend(std::iter::from_fn(|| requests.try_join_next()).map(reply));
        for input in batch.drain(..) {
            input(&mut controller);
        }
        controller.settle().await;
        let has_passed = |span| told_to_stop.is_some_and(|told| clock.now() >= told + span);
        while leadership.is_valid()
            && !has_written
            && let Some(request) = controller.next_request()
        {
            requests.spawn(request);
        }
        // Only now, so that one round of writes goes out however slow the machine is.
        has_written = has_passed(WRITE_FOR);
        let is_out_of_time = has_passed(WAIT_FOR);
        // The next leader would not see a pod that is still on its way, and would give its room to another.
        if told_to_stop.is_some() && (requests.is_empty() || (is_out_of_time && !controller.is_dispatching())) {
            return;
        }

        // Once it is winding down, only a reply can let another request go.
        let due = told_to_stop.map_or(controller.next_due(), |told| told + WAIT_FOR);
        tokio::select! {
            _ = inputs.recv_many(&mut batch, CAPACITY) => {}
            Some(done) = requests.join_next() => batch.push(reply(done)),
            () = sleep(due.since(clock.now())), if !is_out_of_time => {}
            () = &mut shutdown, if told_to_stop.is_none() => {
                controller.wind_down();
                told_to_stop = Some(clock.now());
            }
        }
    }
}

/// Lets the lease be renewed, and probes be answered, during a long piece of work. No input gets in meanwhile.
pub async fn in_slices<T>(items: impl IntoIterator<Item = T>, mut work: impl FnMut(T)) {
    for (done, item) in (1..).zip(items) {
        work(item);
        if done % SLICE == 0 {
            yield_now().await;
        }
    }
}

/// A request that panicked would leave its chore in flight for ever. A restart rebuilds everything.
fn reply(done: Result<Input, tokio::task::JoinError>) -> Input {
    done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[tokio::test]
    async fn other_work_gets_its_turn_between_slices() {
        let done = Cell::new(0);
        let long = in_slices(0..3 * SLICE, |_| done.set(done.get() + 1));
        let ((), seen) = futures::join!(long, async { done.get() });
        assert_eq!((seen, done.get()), (SLICE, 3 * SLICE));
    }
}
