//! `bparams`, `lsid`, `lsclusters` and `lsadmin`: the site's settings, by LSF's names.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use k8s_openapi::api::core::v1::Node;

use super::{Command, session::Session};
use crate::{
    api::queue::{Queue, QueueStatus},
    cli::output::{aligned, print},
    lsf::{
        options::{Arguments, no_effect},
        requirement::Conventions,
    },
    model::array::MOST_ELEMENTS,
};

/// Clients look here for the version whose commands they can count on.
pub const VERSION: &str = concat!("Sluice ", env!("CARGO_PKG_VERSION"), ", with the commands of LSF 10.1.0.0");

pub const BPARAMS: Command = Command {
    usage: "bparams",
    about: "Shows the site's settings",
    options: &[&[no_effect("-a", "All are shown anyway"), no_effect("-l", "All are shown anyway")]],
    run: |session, _| Box::pin(async move { print(&listed(&Settings::of(&session).await?.parameters(), " = ")) }),
};

pub const LSID: Command = Command {
    usage: "lsid",
    about: "Shows the version and the cluster's name",
    options: &[],
    run: |session, _| {
        Box::pin(async move {
            print(&format!(
                "{VERSION}\n\nMy cluster name is {}\nMy master name is sluice-operator",
                Settings::of(&session).await?.cluster
            ))
        })
    },
};

pub const LSCLUSTERS: Command = Command {
    usage: "lsclusters",
    about: "Shows the one cluster",
    options: &[&[no_effect("-w", "Nothing is cut")]],
    run: |session, _| Box::pin(lsclusters(session)),
};

pub const LSADMIN: Command = Command {
    usage: "lsadmin showconf lim",
    about: "Shows the site's settings. It has no other subcommand",
    options: &[],
    run: |session, arguments| Box::pin(lsadmin(session, arguments)),
};

pub struct Settings {
    pub cluster: String,
    pub reserves_per_task: bool,
    unit: String,
    unit_is_for_tmp: bool,
    default_queue: Option<String>,
}

pub type Pairs = Vec<(&'static str, String)>;

impl Settings {
    pub async fn of(session: &Session) -> anyhow::Result<Self> {
        let ((policy, _), queues) = tokio::try_join!(session.policy(), session.all::<Queue>())?;
        let default = queues.iter().find(|queue| queue.status().is_ok_and(|status: QueueStatus| status.default));
        let site = policy.site.unwrap_or_default();
        let Conventions { unit, tmp_unit, reserves_per_task, .. } = Conventions::of(&site);
        Ok(Self {
            cluster: site.cluster_name.unwrap_or("sluice".into()),
            reserves_per_task,
            unit: unit.to_string(),
            unit_is_for_tmp: tmp_unit == unit,
            default_queue: default.map(|queue| queue.name().into()),
        })
    }

    /// Those of lsb.params.
    pub fn parameters(&self) -> Pairs {
        let default_queue = self.default_queue.clone().map(|queue| ("DEFAULT_QUEUE", queue));
        let rest = [self.per_task(), ("MAX_JOB_ARRAY_SIZE", MOST_ELEMENTS.to_string()), ("ABS_RUNLIMIT", "Y".into())];
        default_queue.into_iter().chain(rest).collect()
    }

    /// Those of lsf.conf. The directories are within what `sluice lsf-env` wrote.
    pub fn configuration(&self, installation: Option<&Path>) -> Pairs {
        let directories = installation.into_iter().flat_map(|top| {
            [("LSF_CONFDIR", "conf"), ("LSF_ENVDIR", "conf"), ("LSB_SHAREDIR", "work")]
                .map(|(name, below)| (name, top.join(below).display().to_string()))
        });
        let settings = [
            ("LSF_UNIT_FOR_LIMITS", self.unit.clone()),
            ("LSF_ENABLE_TMP_UNIT", switch(self.unit_is_for_tmp)),
            ("LSB_JOB_MEMLIMIT", "Y".into()),
            self.per_task(),
        ];
        settings.into_iter().chain(directories).collect()
    }

    fn per_task(&self) -> (&'static str, String) {
        ("RESOURCE_RESERVE_PER_TASK", switch(self.reserves_per_task))
    }
}

fn switch(is_on: bool) -> String {
    if is_on { "Y" } else { "N" }.into()
}

pub fn listed(pairs: &Pairs, sign: &str) -> String {
    Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}{sign}{value}"))).join("\n")
}

pub async fn showconf(session: &Session) -> anyhow::Result<()> {
    let pairs = Settings::of(session).await?.configuration(installation().as_deref());
    print(&format!("Sluice configuration\n{}", listed(&pairs, " = ")))
}

async fn lsadmin(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    ensure!(
        arguments.operands.first().is_some_and(|first| first == "showconf"),
        "lsadmin has only the subcommand showconf"
    );
    showconf(&session).await
}

async fn lsclusters(session: Session) -> anyhow::Result<()> {
    let (settings, nodes) = tokio::try_join!(Settings::of(&session), session.all::<Node>())?;
    let header =
        [("CLUSTER_NAME", 15), ("STATUS", 9), ("MASTER_HOST", 20), ("ADMIN", 10), ("HOSTS", 8), ("SERVERS", 8)];
    let row = [&settings.cluster, "ok", "sluice-operator", "-", &nodes.len().to_string(), &nodes.len().to_string()]
        .map(String::from);
    print(&aligned(&header, [row.into()], 1).join("\n"))
}

/// The directory that `sluice lsf-env` wrote. A user may have put its links on the PATH and sourced nothing.
fn installation() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let inner = env::var_os("LSF_ENVDIR").map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    inner.filter_map(|inner| Some(inner.parent()?.to_owned())).find(|top| top.join("conf/lsf.conf").is_file())
}
