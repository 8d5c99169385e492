//! Files that are either whole or absent, whenever the process or the machine stops.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use serde::{Serialize, de::DeserializeOwned};

pub fn read_text(file: &Path) -> anyhow::Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

pub fn read_json<T: DeserializeOwned>(file: &Path) -> anyhow::Result<T> {
    serde_json::from_str(&read_text(file)?).with_context(|| format!("{} is damaged", file.display()))
}

pub fn write(file: &Path, fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let partial = file.with_added_extension("partial");
    let attempt = || -> anyhow::Result<()> {
        let mut output = BufWriter::new(File::create(&partial)?);
        fill(&mut output)?;
        output.into_inner()?.sync_all()?;
        Ok(fs::rename(&partial, file)?)
    };
    attempt().with_context(|| format!("cannot write {}", file.display()))
}

pub fn write_json(file: &Path, value: &impl Serialize) -> anyhow::Result<()> {
    write(file, |output| {
        serde_json::to_writer_pretty(&mut *output, value)?;
        Ok(writeln!(output)?)
    })
}
