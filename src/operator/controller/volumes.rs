//! Claims, volumes and storage classes on the way in; the binding of claims on the way out.

use k8s_openapi::api::{
    core::v1::{PersistentVolume, PersistentVolumeClaim},
    storage::v1::StorageClass,
};

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
};
use crate::{
    api::{pod::Needs, volume::ClaimKey},
    model::{
        names::{HostName, Namespace},
        wait::Wait,
    },
    operator::{
        client::{Failure, Path},
        outbox::Lane,
        storage::{Patch, Resolved},
        watch::Change,
    },
};

impl Controller {
    pub(super) fn on_claim(&mut self, change: Change<PersistentVolumeClaim>) {
        let affected = match change {
            Change::Applied(claim) => self.volumes.set_claim(&claim, self.now),
            Change::Deleted { namespace, name, .. } => self.volumes.remove_claim(namespace, &name),
        };
        self.mark_users_of(affected);
    }

    pub(super) fn on_volume(&mut self, change: Change<PersistentVolume>) {
        let affected = match change {
            Change::Applied(volume) => self.volumes.set_volume(&volume),
            Change::Deleted { name, .. } => self.volumes.remove_volume(&name),
        };
        self.mark_users_of(affected);
    }

    pub(super) fn on_storage_class(&mut self, change: Change<StorageClass>) {
        let affected = match change {
            Change::Applied(class) => self.volumes.set_class(&class),
            Change::Deleted { name, .. } => self.volumes.remove_class(&name),
        };
        self.mark_users_of(affected);
    }

    /// The shape of a waiting pod. Its `subject` is looked at again when the answer may have changed.
    pub(super) fn resolve_volumes(
        &mut self,
        subject: Subject,
        namespace: &Namespace,
        needs: &Needs,
    ) -> Result<Resolved, Wait> {
        for name in &needs.claims {
            let claim = (namespace.clone(), name.clone());
            if let Some(time) = self.volumes.next_change(&claim, self.now) {
                self.timers.set(subject, time);
            }
            self.claim_users.insert(claim, subject);
        }
        let pod = if let Subject::Pod(uid) = subject { Some(uid) } else { None };
        self.volumes.resolve(namespace, needs, pod, self.now)
    }

    /// Has the claims of a pod that is booked on `host` bound there.
    pub(super) fn bind_volumes(&mut self, namespace: &Namespace, needs: &Needs, host: &HostName) {
        let Some(host) = self.scheduler.host(host) else { return };
        let affected = self.volumes.choose(namespace, needs, host, self.now);
        if affected.is_empty() {
            return;
        }
        for name in &needs.claims {
            self.ask_for(Chore::BindVolume((namespace.clone(), name.clone())), Lane::Dispatch);
        }
        self.mark_users_of(affected);
    }

    pub(super) fn write_volume(&mut self, claim: &ClaimKey) -> Option<Request> {
        let (namespace, name) = claim;
        let (path, body) = match self.volumes.patch(claim)? {
            Patch::Volume { name, body } => (Path::of::<PersistentVolume>(None, &name), body),
            Patch::Claim { body } => (Path::of::<PersistentVolumeClaim>(Some(namespace.as_str()), name.as_str()), body),
        };
        tracing::info!(%namespace, claim = %name, ?path, "binding a claim");
        let (client, claim) = (self.client.clone(), claim.clone());
        let refusal = async move {
            match client.patch(&path, &body).await {
                // The object has changed, which the watch will show.
                Err(failure) if failure.has_code(409) => Ok(None),
                Err(Failure::Refused(status)) => Ok(Some(status.message)),
                sent => sent.map(|()| None),
            }
        };
        request(refusal, move |controller, refusal| {
            if let Some(message) = refusal {
                let affected = controller.volumes.refuse(&claim, &message, controller.now);
                controller.mark_users_of(affected);
            }
        })
    }

    fn mark_users_of(&mut self, claims: Vec<ClaimKey>) {
        for claim in claims {
            for subject in self.claim_users.take(&claim) {
                self.mark(subject);
            }
        }
    }
}
