//! `sluice sim serve`

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use crate::{
    cli::output,
    sim::{console::Server, experiments::DEFAULT_FOLDER},
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder of saved experiments, which is made if need be
    #[arg(long, value_name = "FOLDER", default_value = DEFAULT_FOLDER)]
    dir: PathBuf,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// A loopback address and a port, such as [::1]:8080
    #[arg(long, value_name = "ADDRESS", conflicts_with = "port")]
    listen: Option<SocketAddr>,
}

pub async fn run(Options { dir, port, listen }: Options) -> anyhow::Result<()> {
    let server = Server::bind(listen.unwrap_or((Ipv4Addr::LOCALHOST, port).into()), &dir).await?;
    output::print(server.url())?;
    eprintln!("Open this address in a browser. It holds this launch's secret, so keep it to yourself. Ctrl-C stops.");
    Ok(server.serve().await?)
}
