//! The cluster's time. It is the API server's, so that it does not matter on which node the operator runs.

use tokio::time::Instant;

use super::client::Client;
use crate::{cluster_time, model::time::Time};

/// Set once, and steady from then on.
#[derive(Clone, Copy)]
pub struct Clock {
    set_to: Time,
    set_at: Instant,
}

impl Clock {
    pub async fn of_cluster(client: &Client) -> anyhow::Result<Self> {
        Ok(Self { set_to: cluster_time::now(&client.kube()).await?, set_at: Instant::now() })
    }

    pub fn now(self) -> Time {
        self.set_to + self.set_at.elapsed()
    }
}
