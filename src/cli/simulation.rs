//! The simulated cluster of a `sluice sim shell`. Inside one, every command uses it, whatever KUBECONFIG says.

use std::{env, net::Ipv4Addr};

use anyhow::Context;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{cluster_time, model::time::Time, sim::mirror::NAMESPACE};

pub const VARIABLE: &str = "SLUICE_SIMULATION";

#[derive(Serialize, Deserialize)]
pub struct Simulation {
    pub port: u16,
    pub token: String,
    /// Where its clock stands.
    pub now: Timestamp,
}

impl Simulation {
    /// A variable that cannot be read is an error, so that no command falls back on the real cluster.
    pub fn current() -> anyhow::Result<Option<Self>> {
        let stated = env::var_os(VARIABLE).map(|json| serde_json::from_slice(json.as_encoded_bytes())).transpose();
        stated.with_context(|| format!("{VARIABLE} is not as `sluice sim shell` set it"))
    }

    /// The simulated time, inside a shell.
    pub fn clock() -> Option<Timestamp> {
        Some(Self::current().ok()??.now)
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn config(self) -> anyhow::Result<kube::Config> {
        let mut config = kube::Config::new(self.url().parse()?);
        config.default_namespace = NAMESPACE.into();
        config.auth_info.token = Some(self.token.into());
        Ok(config)
    }
}

/// The cluster's time, be it real or simulated.
pub async fn now(client: &kube::Client) -> anyhow::Result<Time> {
    match Simulation::clock() {
        Some(now) => Ok(Time::from(now)),
        None => cluster_time::now(client).await,
    }
}
