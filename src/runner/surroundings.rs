//! A command's directory, environment and files.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    fs::{self, File},
    io,
    os::unix::{ffi::OsStrExt, fs::PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};

use crate::model::{
    chunk::CHUNK_VARIABLE,
    elements::Element,
    launch::{
        HOST_VARIABLE, LAUNCH_VARIABLE, Launch, PRIVATE_DIRECTORY, PRIVATE_KEYS, Private, RUNNER_DIRECTORY, Redirect,
        expand,
    },
};

/// The pod's own variables that start so describe it, and not the host that the job came from.
const OF_THE_POD: [&str; 6] = ["HOSTNAME", "LSB_", "SLUICE_", "KUBERNETES_", "NVIDIA_", "CUDA_VISIBLE_DEVICES"];

/// Linux starts no program that is given a longer `NAME=value`, counting its closing zero byte.
const LONGEST_VARIABLE: usize = 128 << 10;

pub struct Surroundings {
    directory: PathBuf,
    variables: BTreeMap<OsString, OsString>,
}

impl Surroundings {
    pub fn prepare(launch: &Launch) -> anyhow::Result<Self> {
        let own = Path::new(RUNNER_DIRECTORY);
        let private = launch.private_digest.as_deref().map(read_private).transpose()?.unwrap_or_default();
        let (script, host_file) = (own.join("script"), own.join("hosts"));
        fs::write(&script, &private.script)?;
        fs::set_permissions(&script, fs::Permissions::from_mode(0o700))?;
        let hosts = env::var("LSB_HOSTS").or_else(|_| env::var(HOST_VARIABLE)).unwrap_or_default();
        let slots = Vec::from_iter(hosts.split(' ').flat_map(|host| std::iter::repeat_n(host, launch.slots as usize)));
        fs::write(&host_file, slots.join("\n") + "\n")?;

        let mut surroundings = Self { variables: environment(&private.environment), directory: PathBuf::new() };
        surroundings.set([
            ("LSB_HOSTS", host_list(&slots)),
            (
                "LSB_MCPU_HOSTS",
                Some(Vec::from_iter(hosts.split(' ').map(|host| format!("{host} {}", launch.slots))).join(" ").into()),
            ),
            ("LSB_DJOB_NUMPROC", Some(slots.len().to_string().into())),
            ("LSB_DJOB_HOSTFILE", Some(host_file.into())),
            ("LSB_JOBFILENAME", Some(script.into())),
            (LAUNCH_VARIABLE, None),
            (CHUNK_VARIABLE, None),
        ]);
        Ok(surroundings)
    }

    /// Makes them those of one element.
    pub fn enter(&mut self, launch: &Launch, index: &str) -> anyhow::Result<()> {
        let directory = launch.directory.as_deref().map_or_else(scratch, |path| expanded(path, index).into());
        // As in LSF, a directory that is named after the job is made for it.
        if launch.directory.as_ref().is_none_or(|path| directory != Path::new(path)) {
            fs::create_dir_all(&directory).with_context(|| format!("cannot make {}", directory.display()))?;
        }
        env::set_current_dir(&directory)
            .with_context(|| format!("cannot enter the working directory {}", directory.display()))?;
        let file = |redirect: &Option<Redirect>| redirect.as_ref().map(|to| expanded(&to.path, index).into());
        self.set([
            ("PWD", Some(directory.clone().into())),
            ("LSB_JOBINDEX", Some(index.into())),
            ("LSB_OUTPUTFILE", file(&launch.output)),
            ("LSB_ERRORFILE", file(&launch.error)),
        ]);
        self.directory = directory;
        Ok(())
    }

    /// So that the next element finds none of the last one's files.
    pub fn clear_scratch(&self, after: Element) -> io::Result<()> {
        if self.directory != scratch() || fs::remove_dir_all(&self.directory).is_ok() || !self.directory.exists() {
            return Ok(());
        }
        // What is in a read-only directory cannot be removed, and goes with the pod.
        fs::rename(&self.directory, self.directory.with_extension(after.0.to_string()))
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn apply(&self, command: &mut Command) {
        command.env_clear().envs(&self.variables);
    }

    fn set<const N: usize>(&mut self, variables: [(&str, Option<OsString>); N]) {
        for (name, value) in variables {
            self.variables.remove(OsStr::new(name));
            self.variables.extend(value.map(|value| (name.into(), value)));
        }
    }
}

/// What has no file goes to the pod's log.
pub fn redirect(launch: &Launch, index: &str, command: &mut Command) -> anyhow::Result<()> {
    if let Some(path) = launch.input.as_deref().map(|path| expanded(path, index)) {
        command.stdin(File::open(&path).with_context(|| format!("cannot read {path}"))?);
    }
    let [output, error] = [(&launch.output, "out"), (&launch.error, "err")]
        .map(|(redirect, ending)| redirect.as_ref().map(|redirect| open(redirect, index, ending)).transpose());
    if let Some(output) = output? {
        command.stderr(output.try_clone()?).stdout(output);
    }
    if let Some(error) = error? {
        command.stderr(error);
    }
    Ok(())
}

/// LSF too leaves the variable out where it would be too long.
fn host_list(slots: &[&str]) -> Option<OsString> {
    let list = slots.join(" ");
    ("LSB_HOSTS=".len() + list.len() < LONGEST_VARIABLE).then(|| list.into())
}

fn scratch() -> PathBuf {
    Path::new(RUNNER_DIRECTORY).join("scratch")
}

/// Anyone who may submit jobs can create a Secret of the job's name, but only its user can have set the digest.
fn read_private(digest: &str) -> anyhow::Result<Private> {
    let [salt, environment, script] = PRIVATE_KEYS.map(|key| fs::read(Path::new(PRIVATE_DIRECTORY).join(key)));
    let private = Private { salt: salt?, environment: environment?, script: script? };
    ensure!(private.digest() == digest, "the job's Secret is not the one that its user submitted");
    Ok(private)
}

/// The submitter's variables over the pod's. The image's programs stay at the end of the PATH.
fn environment(submitted: &[u8]) -> BTreeMap<OsString, OsString> {
    let mut variables: BTreeMap<_, _> = env::vars_os().collect();
    for entry in submitted.split(|byte| *byte == 0) {
        let Some(at) = entry.iter().position(|byte| *byte == b'=') else { continue };
        let (name, mut value) = (OsStr::from_bytes(&entry[..at]), OsStr::from_bytes(&entry[at + 1..]).to_owned());
        match variables.get(name) {
            Some(_) if OF_THE_POD.iter().any(|prefix| entry.starts_with(prefix.as_bytes())) => continue,
            Some(of_image) if name == "PATH" => value.extend([OsStr::new(":"), of_image]),
            _ => {}
        }
        variables.insert(name.into(), value);
    }
    variables
}

/// Always for appending, so that two streams or two elements can share a file.
fn open(Redirect { path, overwrite }: &Redirect, index: &str, ending: &str) -> anyhow::Result<File> {
    let mut file = PathBuf::from(expanded(path, index));
    if path.ends_with('/') || file.is_dir() {
        file.push(expanded(&format!("%J.{ending}"), index));
    }
    let open = || {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        if *overwrite {
            File::create(&file)?;
        }
        File::options().create(true).append(true).open(&file)
    };
    open().with_context(|| format!("cannot write {}", file.display()))
}

fn expanded(path: &str, index: &str) -> String {
    expand(path, &env::var("LSB_JOBID").unwrap_or_default(), index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_starts_however_many_slots_it_has() {
        for (slots, is_listed) in [(1, true), (65_531, true), (65_532, false)] {
            let list = host_list(&vec!["h"; slots]);
            assert_eq!(list.is_some(), is_listed, "{slots}");
            Command::new("/bin/sh").args(["-c", ":"]).envs(list.map(|list| ("LSB_HOSTS", list))).status().unwrap();
        }
    }
}
