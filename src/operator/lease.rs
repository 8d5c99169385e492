//! Leader election. A lease expires by how long it is seen unchanged, never by the time written in it.

use std::time::Duration;

use anyhow::anyhow;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};

use super::client::{Client, Failure, Path};
use crate::api::{
    keys::LEASE_NAME,
    query::{ENDPOINT_ANNOTATION, Endpoint},
};

const DURATION: Duration = Duration::from_secs(15);
/// A leader stops this long after its last renewal was sent, well before anyone else takes over.
const VALID_FOR: Duration = Duration::from_secs(10);
const RENEW_EVERY: Duration = Duration::from_secs(2);
const POLL_EVERY: Duration = Duration::from_millis(250);

pub struct Candidate {
    client: Client,
    identity: String,
    endpoint: Option<Endpoint>,
}

pub struct Leadership {
    candidate: Candidate,
}

impl Candidate {
    pub fn new(client: &Client, endpoint: Option<Endpoint>) -> Self {
        Self { client: client.clone(), identity: uuid::Uuid::new_v4().to_string(), endpoint }
    }

    pub fn identity(&self) -> &str {
        &self.identity
    }

    pub async fn acquire(self) -> Leadership {
        let mut seen = None;
        loop {
            let asked = Instant::now();
            match self.try_acquire(&mut seen).await {
                Ok(true) => {
                    tracing::info!(identity = self.identity, "leading");
                    self.client.fence.close_at(asked + VALID_FOR);
                    return Leadership { candidate: self };
                }
                Ok(false) => {}
                Err(lost_the_race) if lost_the_race.has_code(409) => {}
                Err(error) => tracing::warn!(%error, "cannot take the lease"),
            }
            sleep(POLL_EVERY).await;
        }
    }

    /// `seen` is the lease's last version, and when that was first seen.
    async fn try_acquire(&self, seen: &mut Option<(Option<String>, Instant)>) -> Result<bool, Failure> {
        let Some(lease) = self.read().await? else {
            // Someone may have deleted the lease under a leader that has yet to notice.
            if seen.as_ref().is_some_and(|(_, since)| since.elapsed() < DURATION) {
                return Ok(false);
            }
            let mut lease = Lease::default();
            lease.metadata.name = Some(LEASE_NAME.into());
            let collection = Path::all::<Lease>(Some(self.client.namespace()));
            return self.client.post(&collection, &json!(self.claim(lease))).await.map(|()| true);
        };
        let version = &lease.metadata.resource_version;
        seen.take_if(|(known, _)| known != version);
        let (_, since) = seen.get_or_insert_with(|| (version.clone(), Instant::now()));
        if holder(&lease).is_some_and(|holder| holder != self.identity) && since.elapsed() < DURATION {
            return Ok(false);
        }
        self.write(self.claim(lease)).await.map(|()| true)
    }

    fn claim(&self, mut lease: Lease) -> Lease {
        let now = Some(MicroTime(jiff::Timestamp::now()));
        let renewing = holder(&lease) == Some(&self.identity);
        lease.spec = Some(LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: DURATION.as_secs().try_into().ok(),
            acquire_time: lease.spec.and_then(|spec| spec.acquire_time).filter(|_| renewing).or(now.clone()),
            renew_time: now,
            ..LeaseSpec::default()
        });
        let annotations = lease.metadata.annotations.get_or_insert_default();
        match &self.endpoint {
            Some(endpoint) => annotations.insert(ENDPOINT_ANNOTATION.into(), json!(endpoint).to_string()),
            None => annotations.remove(ENDPOINT_ANNOTATION),
        };
        lease
    }

    async fn read(&self) -> Result<Option<Lease>, Failure> {
        self.client.get(&self.path(), "").await
    }

    /// The lease carries its version, so this fails if anyone has written since it was read.
    async fn write(&self, lease: Lease) -> Result<(), Failure> {
        self.client.put(&self.path(), &json!(lease)).await
    }

    /// Returns whether the lease was still ours to change.
    async fn update(&self, change: impl FnOnce(Lease) -> Lease) -> Result<bool, Failure> {
        match self.read().await?.filter(|lease| holder(lease) == Some(&self.identity)) {
            Some(lease) => self.write(change(lease)).await.map(|()| true),
            None => Ok(false),
        }
    }

    fn path(&self) -> Path {
        Path::of::<Lease>(Some(self.client.namespace()), LEASE_NAME)
    }
}

impl Leadership {
    /// False once another may be leading. A process that was paused learns it here, before it writes anything.
    pub fn is_valid(&self) -> bool {
        !self.candidate.client.fence.time_left().is_zero()
    }

    /// Renews the lease, and returns only when it is lost.
    pub async fn keep(&self) -> anyhow::Error {
        let (fence, mut pause) = (&self.candidate.client.fence, RENEW_EVERY);
        loop {
            sleep(pause).await;
            let asked = Instant::now();
            let renewal = self.candidate.update(|lease| self.candidate.claim(lease));
            match timeout(fence.time_left(), renewal).await {
                Ok(Ok(true)) if self.is_valid() => {
                    fence.close_at(asked + VALID_FOR);
                    pause = RENEW_EVERY;
                }
                Ok(Err(error)) if self.is_valid() => {
                    tracing::warn!(%error, "cannot renew the lease");
                    pause = POLL_EVERY;
                }
                _ => return anyhow!("lost the lease"),
            }
        }
    }

    /// Lets a standby take over at once.
    pub async fn release(self) {
        let released = self.candidate.update(|mut lease| {
            lease.metadata.annotations.get_or_insert_default().remove(ENDPOINT_ANNOTATION);
            Lease { spec: Some(LeaseSpec::default()), ..lease }
        });
        if !matches!(timeout(RENEW_EVERY, released).await, Ok(Ok(_))) {
            tracing::warn!("cannot release the lease; it will expire");
        }
    }
}

fn holder(lease: &Lease) -> Option<&str> {
    lease.spec.as_ref()?.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}
