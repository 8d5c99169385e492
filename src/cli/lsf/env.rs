//! `sluice lsf-env`

use std::{env, fs, os::unix::fs::symlink, path::Path};

use anyhow::{Context, ensure};

use super::{
    COMMANDS,
    session::Session,
    site::{Settings, listed},
};
use crate::{cli::output::print, lsf::submission::quote};

const HEADER: &str = "# Written by `sluice lsf-env` for clients to read. The Policy has the settings that count.";

pub async fn write(directory: &Path) -> anyhow::Result<()> {
    let (settings, top) = (Settings::of(&Session::open().await?).await?, std::path::absolute(directory)?);
    let export = |name: &str, below: &str| format!("export {name}={}", quote(&top.join(below).to_string_lossy()));
    let mut profile = vec![
        export("PATH", "bin") + ":\"$PATH\"",
        export("LSF_BINDIR", "bin"),
        export("LSF_ENVDIR", "conf"),
        export("LSF_CONFDIR", "conf"),
    ];
    // Snakemake would otherwise divide a job's memory by its threads, whatever the site says.
    profile.extend((!settings.reserves_per_task).then(|| "export SNAKEMAKE_LSF_MEMFMT=perjob".into()));
    let parameters = format!("Begin Parameters\n{}\nEnd Parameters", listed(&settings.parameters(), " = "));
    let files = [
        ("profile.sh".into(), profile.join("\n")),
        ("conf/lsf.conf".into(), listed(&settings.configuration(Some(&top)), "=")),
        ("conf/lsb.params".into(), parameters.clone()),
        (format!("conf/lsbatch/{}/configdir/lsb.params", settings.cluster), parameters),
        (format!("work/{}/logdir/lsb.events", settings.cluster), String::new()),
    ];
    // The directory may be a real LSF installation's.
    for file in files.iter().map(|(name, _)| top.join(name)) {
        ensure!(
            fs::read(&file).ok().is_none_or(|text| text.starts_with(HEADER.as_bytes())),
            "{} is not Sluice's to replace",
            file.display()
        );
    }
    for (name, text) in files {
        let file = top.join(name);
        let written = file
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&file, format!("{HEADER}\n{text}\n")));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    link_commands(&top.join("bin"))?;
    print(&format!("To use LSF's commands: . {}", quote(&top.join("profile.sh").to_string_lossy())))
}

pub fn link_commands(bin: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(bin)?;
    for link in COMMANDS.map(|command| bin.join(command.name())) {
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        symlink(env::current_exe()?, &link).with_context(|| format!("cannot make {}", link.display()))?;
    }
    Ok(())
}
