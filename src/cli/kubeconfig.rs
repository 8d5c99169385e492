//! Which cluster a command acts on, and a client for it.

use std::{path::PathBuf, sync::OnceLock, time::Duration};

use anyhow::{Context, ensure};
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};

use super::simulation::Simulation;
use crate::connection;

static CHOSEN: OnceLock<(Choice, Option<String>)> = OnceLock::new();

// kubectl passes its options to a plugin, and does nothing about them itself.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Cluster options")]
pub struct Choice {
    /// The kubeconfig to use [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context to use [default: the kubeconfig's current one]
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
}

impl Choice {
    pub fn is_made(&self) -> bool {
        self.kubeconfig.is_some() || self.context.is_some()
    }

    /// Makes it hold for the whole process, with `namespace` in place of the context's own.
    pub fn adopt(self, namespace: Option<String>) {
        CHOSEN.get_or_init(|| (self, namespace));
    }

    async fn config(&self) -> anyhow::Result<Config> {
        if let Some(simulation) = Simulation::current()? {
            ensure!(!self.is_made(), "--kubeconfig and --context cannot be used inside `sluice sim shell`");
            return simulation.config();
        }
        let file = match &self.kubeconfig {
            Some(path) => Kubeconfig::read_from(path)?,
            None if self.is_made() => Kubeconfig::read()?,
            None => return Config::infer().await.context("cannot find a kubeconfig"),
        };
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        Config::from_custom_kubeconfig(file, &options).await.context("cannot use the kubeconfig")
    }
}

pub async fn connect() -> anyhow::Result<Client> {
    connect_with(Some(Duration::from_mins(1))).await
}

/// For an answer that may pause for any length of time.
pub async fn connect_patiently() -> anyhow::Result<Client> {
    connect_with(None).await
}

async fn connect_with(read_timeout: Option<Duration>) -> anyhow::Result<Client> {
    let (choice, namespace) = CHOSEN.get_or_init(Default::default);
    let mut config = choice.config().await?;
    if let Some(namespace) = namespace {
        config.default_namespace.clone_from(namespace);
    }
    config.default_retry = false;
    config.read_timeout = read_timeout;
    connection::open(config)
}
