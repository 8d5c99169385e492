//! From a command line, a script and the submitter's surroundings to a job's manifest.

use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use uuid::Uuid;

use super::BSUB;
use crate::{
    api::{
        keys::{API_VERSION, AWAITED_ANNOTATION, REQUESTED_ANNOTATION, SUBMIT_HOST_ANNOTATION},
        policy::Site,
    },
    cli::lsf::{
        resolve::{resolve_dependency, resolve_requirement},
        session::Session,
    },
    lsf::{
        environment,
        options::{Arguments, BadOption},
        requirement::{Requirement, SOURCES},
        script::Script,
        submission::{self, command_line, quote},
    },
    model::launch::Private,
};

/// A Secret holds a mebibyte.
const LARGEST_PRIVATE: usize = 1_000_000;

pub struct Request {
    pub arguments: Arguments,
    pub user: String,
    pub name: String,
    pub site: Site,
    pub requirement: Requirement,
    pub private: Private,
    pub manifest: Value,
}

impl Request {
    pub async fn new(session: &Session, on_command_line: Arguments) -> anyhow::Result<Self> {
        let script = find_script(&on_command_line.operands)?;
        Self::with_script(session, &on_command_line, script.as_ref()).await.map_err(|error| {
            let of_script = error.downcast_ref::<BadOption>().filter(|bad| !on_command_line.has(&bad.option));
            of_script.and_then(|bad| script.as_ref()?.locate(bad)).map_or(error, Into::into)
        })
    }

    async fn with_script(
        session: &Session,
        on_command_line: &Arguments,
        script: Option<&Script>,
    ) -> anyhow::Result<Self> {
        let words = &on_command_line.operands;
        let arguments =
            on_command_line.clone().over(script.map(|script| script.directives.clone()).unwrap_or_default());
        let mut spec = submission::fields(&arguments)?;
        ensure!(
            !arguments.has("-I") || !spec.contains_key("array"),
            BadOption::new("-I", "an array cannot be interactive")
        );
        let (user, (requirement, site)) = tokio::try_join!(session.user(), resolve_requirement(session, &arguments))?;
        let depends_on = resolve_dependency(session, &arguments).await?;

        let title = match &words[..] {
            [] => "script".into(),
            words => command_line(words).chars().take(200).collect::<String>(),
        };
        let mut command = match (script, words.get(1..)) {
            (Some(_), words) => words
                .iter()
                .copied()
                .flatten()
                .fold("exec \"$LSB_JOBFILENAME\"".into(), |line, word| format!("{line} {}", quote(word))),
            (None, _) => command_line(words),
        };
        let mut variables = Vec::from_iter(arguments.all("-env"));
        if let Some(shell) = arguments.get("-L") {
            command = format!("exec {} -l -c {}", quote(shell), quote(&command));
            variables.insert(0, "HOME,USER,LOGNAME");
        }
        let (directory, host) = (submit_directory()?, hostname::get()?.to_string_lossy().into_owned());
        let mut environment = environment::for_job(variables.into_iter(), &env::vars_os().collect());
        environment.extend(format!("LS_SUBCWD={}\0LSB_SUB_HOST={host}\0", directory.display()).bytes());
        let (salt, script) =
            (Uuid::new_v4().as_bytes().into(), script.map(|script| script.text.clone()).unwrap_or_default());
        let private = Private { salt, environment, script };
        ensure!(
            private.parts().concat().len() <= LARGEST_PRIVATE,
            "the script and the environment together are over {LARGEST_PRIVATE} bytes"
        );

        let name = unique_name(spec.entry("displayName").or_insert(title.into()).as_str().unwrap_or_default());
        let directory = directory.join(arguments.get("-cwd").unwrap_or_default()).components().collect::<PathBuf>();
        let rest = json!({"user": user, "command": command, "dependsOn": depends_on, "privateDigest": private.digest(), "workingDirectory": directory.to_str().context("the directory's name is not UTF-8")?});
        spec.extend(
            [rest, requirement.fields()]
                .iter()
                .filter_map(Value::as_object)
                .flatten()
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        let requested = Vec::from_iter(arguments.given.iter().filter(|(option, _)| SOURCES.contains(&&**option)));
        let annotations = json!({AWAITED_ANNOTATION: "", SUBMIT_HOST_ANNOTATION: host, REQUESTED_ANNOTATION: json!(requested).to_string()});
        let metadata = json!({"name": name, "annotations": annotations});
        let manifest = json!({"apiVersion": API_VERSION, "kind": "BatchJob", "metadata": metadata, "spec": spec});
        Ok(Self { arguments, user, name, site, requirement, private, manifest })
    }
}

/// A file with directives is kept as it is now, since clients delete theirs once bsub has returned.
fn find_script(words: &[String]) -> anyhow::Result<Option<Script>> {
    let (mut text, most) = (Vec::new(), LARGEST_PRIVATE as u64 + 1);
    if let Some(first) = words.first() {
        let is_read = Path::new(first).is_file()
            && File::open(first).and_then(|file| file.take(most).read_to_end(&mut text)).is_ok();
        if !is_read || text.starts_with(b"\x7fELF") {
            return Ok(None);
        }
    } else {
        io::stdin().take(most).read_to_end(&mut text).context("cannot read the script")?;
        ensure!(!text.trim_ascii().is_empty(), "No command is specified");
    }
    ensure!(!matches!(text[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]), "the script is in UTF-16; save it as UTF-8");
    let script = Script::new(&text, &BSUB.known())?;
    if !words.is_empty() && script.directives.given.is_empty() {
        return Ok(None);
    }
    // Without its carriage returns, one that was cut short here would seem to fit.
    ensure!(text.len() <= LARGEST_PRIVATE, "the script is over {LARGEST_PRIVATE} bytes");
    Ok(Some(script))
}

/// By the name that the shell knows it by, which is the one that mounts are likely to have.
fn submit_directory() -> anyhow::Result<PathBuf> {
    let real = env::current_dir().context("cannot tell the working directory")?;
    let logical = env::var_os("PWD").map(PathBuf::from).filter(|path| path.is_absolute());
    Ok(logical.filter(|path| path.canonicalize().is_ok_and(|target| target == real)).unwrap_or(real))
}

/// What Kubernetes takes of a job's name, and 48 random bits.
fn unique_name(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(30).collect();
    format!(
        "{}-{:012x}",
        Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("job"),
        Uuid::new_v4().as_u128() >> 80
    )
}
