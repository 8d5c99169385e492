//! `sluice import`

use std::{
    io::{self, Write},
    path::Path,
};

use super::output::print;
use crate::lsf::config;

pub fn run(directory: &Path, with_nodes: bool) -> anyhow::Result<()> {
    let imported = config::import(directory)?;
    io::stderr().write_all(String::from_iter(imported.notes.iter().map(|note| format!("{note}\n"))).as_bytes())?;
    print(if with_nodes { imported.with_nodes() } else { imported.manifests }.trim_end())
}
