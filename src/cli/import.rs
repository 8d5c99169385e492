//! `sluice import`

use std::{
    io::{self, Write},
    path::Path,
};

use super::output::print;
use crate::lsf::config;

pub fn run(directory: &Path) -> anyhow::Result<()> {
    let imported = config::import(directory)?;
    io::stderr().write_all(String::from_iter(imported.notes.iter().map(|note| format!("{note}\n"))).as_bytes())?;
    print(imported.manifests.trim_end())
}
