//! Gathering a configuration from a file of manifests, a folder of them, or LSF's own files.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};

use super::{Config, LARGEST};
use crate::lsf;

impl Config {
    /// All that a path holds as one text, with what the importer left out if the files are LSF's.
    pub fn text(path: &Path) -> anyhow::Result<(String, Vec<String>)> {
        let files = manifests_in(path).with_context(|| format!("cannot read {}", path.display()))?;
        if path.is_dir() && lsf::config::is_in(path) {
            if let Some(file) = files.first() {
                bail!(
                    "{} has both LSF's files and manifests, such as {}: name one file",
                    path.display(),
                    file.display()
                );
            }
            let imported = lsf::config::import(path)?;
            return Ok((imported.with_nodes(), imported.notes.iter().map(ToString::to_string).collect()));
        }
        ensure!(!files.is_empty(), "{} has neither manifests nor LSF's files, such as lsb.queues", path.display());
        let read = |file: &PathBuf| checked_text(file).with_context(|| file.display().to_string());
        Ok((files.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?.join("\n---\n"), Vec::new()))
    }
}

/// The same files that `kubectl apply` would take.
fn manifests_in(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| is_manifest(file));
    files.sort();
    Ok(files)
}

fn is_manifest(file: &Path) -> bool {
    file.extension().is_some_and(|end| ["yaml", "yml", "json"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// Each file is parsed alone first, so that an error's line is that of the file.
fn checked_text(file: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(file)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!text.trim().is_empty(), "it is empty");
    let is_lsfs = std::path::absolute(file)?.parent().is_some_and(lsf::config::is_in) && !is_manifest(file);
    Config::parse(&text)
        .map_err(|error| if is_lsfs { anyhow!("for LSF's files, name their folder") } else { error })?;
    Ok(text.into_owned())
}
