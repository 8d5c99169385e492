//! Everything that the controller asks of the API server.

use futures::future::BoxFuture;
use strum::IntoStaticStr;

use super::{Controller, admission::Fingerprint};
use crate::{
    api::{job_status::ConditionKind, volume::ClaimKey},
    model::{
        names::{GroupName, HostName, QueueName},
        task::{RunId, TaskId, Uid},
    },
    operator::{client::Failure, driver::Input},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Chore {
    ReserveIds,
    DryRun(Fingerprint),
    /// Create a job's pod, or find out whether it was created.
    CreatePod(TaskId),
    CreateService(Uid),
    BindPod(Uid),
    BindVolume(ClaimKey),
    SuspendPod(Uid),
    EvictPod(Uid),
    /// Tell a reused pod which of its elements to drop.
    WithdrawElements(RunId),
    PodCondition(Uid),
    /// Stop or delete a pod, or remove its finalizer.
    DisposePod(Uid),
    ReadEvents(Uid),
    JobStatus(Uid),
    /// Post an event about a job that has waited too long.
    Warn(Uid, ConditionKind),
    DeleteJob(Uid),
    QueueStatus(QueueName),
    GroupStatus(GroupName),
    PolicyStatus,
    Taint(HostName),
    CloseHost(HostName),
    /// Create, mark or delete the stand-in of that name.
    StandIn(String),
}

/// A chore's request. It ends in what to do with the reply, or in a failure that calls for another try.
pub type Request = BoxFuture<'static, Result<Input, Failure>>;

/// Pairs a call with what the controller does once it has succeeded.
pub fn request<T: Send + 'static>(
    call: impl Future<Output = Result<T, Failure>> + Send + 'static,
    then: impl FnOnce(&mut Controller, T) + Send + 'static,
) -> Option<Request> {
    Some(Box::pin(async move {
        let reply = call.await?;
        Ok(Box::new(move |controller: &mut Controller| then(controller, reply)) as Input)
    }))
}

impl Controller {
    /// The next request that may be sent. Its result goes back into the controller.
    pub fn next_request(&mut self) -> Option<impl Future<Output = Input> + use<>> {
        loop {
            let chore = self.outbox.pop(self.now)?;
            let Some(request) = self.make_request(&chore) else {
                self.outbox.skip(chore, self.now);
                continue;
            };
            self.outbox.start(&chore, self.now);
            return Some(async move {
                let reply = request.await;
                Box::new(move |controller: &mut Self| controller.finish(chore, reply)) as Input
            });
        }
    }

    pub fn is_dispatching(&self) -> bool {
        self.outbox.in_flight().any(|chore| matches!(chore, Chore::CreatePod(_) | Chore::BindPod(_)))
    }

    /// `None` if, as things stand now, there is nothing to send.
    fn make_request(&mut self, chore: &Chore) -> Option<Request> {
        match chore {
            Chore::DryRun(_) | Chore::CreatePod(_) | Chore::BindPod(_) if self.winding_down => None,
            Chore::ReserveIds => self.reserve_ids(),
            Chore::DryRun(fingerprint) => self.dry_run(*fingerprint),
            Chore::CreatePod(task) => self.create_pod(*task),
            Chore::CreateService(job) => self.create_service(*job),
            Chore::BindVolume(claim) => self.write_volume(claim),
            Chore::SuspendPod(pod) => self.write_suspension(*pod),
            Chore::EvictPod(pod) => self.evict_pod(*pod),
            Chore::WithdrawElements(run) => self.write_withdrawals(*run),
            Chore::BindPod(pod) => self.bind_pod(*pod),
            Chore::PodCondition(pod) => self.write_pod_condition(*pod),
            Chore::DisposePod(pod) => self.dispose_pod(*pod),
            Chore::ReadEvents(pod) => self.read_events(*pod),
            Chore::JobStatus(job) => self.write_job_status(*job),
            Chore::Warn(job, kind) => self.write_warning(*job, *kind),
            Chore::DeleteJob(job) => self.delete_job(*job),
            Chore::QueueStatus(queue) => self.write_queue_status(queue),
            Chore::GroupStatus(group) => self.write_group_status(group),
            Chore::PolicyStatus => self.write_policy_status(),
            Chore::Taint(host) => self.write_taint(host),
            Chore::CloseHost(host) => self.close_host(host),
            Chore::StandIn(name) => self.write_stand_in(name),
        }
    }

    fn finish(&mut self, chore: Chore, reply: Result<Input, Failure>) {
        let outcome = if reply.is_ok() { "answered" } else { "retried" };
        self.metrics.writes.with_label_values(&[<&str>::from(&chore), outcome]).inc();
        self.outbox.finish(chore.clone(), reply.is_ok(), self.now);
        match reply {
            Ok(then) => then(self),
            Err(error) => tracing::warn!(?chore, %error, "a request failed, and will be made again"),
        }
    }

    fn reserve_ids(&self) -> Option<Request> {
        if !self.ids.running_low() {
            return None;
        }
        let block = self.ids.reserve(self.client.clone(), self.unnumbered.len(), self.queues.is_empty());
        request(block, |controller, block| controller.ids.add(block))
    }
}
