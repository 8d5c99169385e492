//! The options of bsub and bmod, and the fields of a job's spec that they stand for.

use jiff::Zoned;
use serde_json::{Map, Value, json};

use super::{
    names::one_name,
    options::{Arguments, BadOption, Opt, no_effect, refused, supported},
    units::{minutes, moment},
};
use crate::{api::scalars::Span, model::array::Array};

const NO_MAIL: &str = "Sluice sends no mail. `bjobs` and `-K` tell the same";

/// Those that bmod takes too.
pub const CHANGEABLE: &[Opt] = &[
    supported("-J NAME", "The job's name; with `[1-100%10]`, an array"),
    supported("-q QUEUE", "One queue"),
    supported("-app PROFILE", "The application profile"),
    supported("-P PROJECT", "The project"),
    supported("-sp PRIORITY", "The priority within the queue; default 50"),
    supported(
        "-n SLOTS",
        "CPUs, on one host unless `span[ptile]` or `-nnodes` says otherwise. Of a range, the least. Each host gets as many, so an uneven share is rounded up",
    ),
    supported("-nnodes HOSTS", "Hosts, which divide `-n` among them. Add `-x` to have them alone"),
    supported("-M AMOUNT", "The memory limit on each host, and the request if `rusage` has none"),
    supported(
        "-R STRING",
        "`select`, `rusage`, `span`, `affinity[core(N)]`. `order`, `duration` and `decay` have no effect",
    ),
    supported("-gpu STRING", "`num`. Keys about sharing have no effect, since each GPU is the job's alone"),
    supported("-m HOSTS", "Hosts and host groups. Preferences have no effect"),
    supported("-x", "Exclusive hosts"),
    supported("-W TIME", "The run limit"),
    supported("-We TIME", "The estimated run time"),
    supported("-b TIME", "The earliest start"),
    supported("-t TIME", "The deadline"),
    supported("-ptl TIME", "The limit on pending time"),
    supported("-eptl TIME", "The limit on eligible pending time"),
    supported("-w EXPRESSION", "A dependency. A name stands for all your jobs that have it at that moment"),
    supported("-r", "Rerunnable"),
    supported("-rn", "Not rerunnable"),
    supported("-Q CODES", "Exit codes after which it is requeued"),
    supported("-i FILE", "Standard input"),
    supported("-o FILE", "Appends standard output. LSF's job report is not added"),
    supported("-oo FILE", "Overwrites it"),
    supported("-e FILE", "Appends standard error"),
    supported("-eo FILE", "Overwrites it"),
    supported("-E COMMAND", "Runs first. If it fails, the job is tried on another host"),
    supported("-Ep COMMAND", "Runs afterwards, within the job's limits"),
];

pub const OPTIONS: &[&[Opt]] = &[
    CHANGEABLE,
    &[
        supported("-cwd DIRECTORY", "The working directory"),
        supported("-env LIST", "Which variables the job gets; default `all`"),
        supported("-L SHELL", "Runs it in a login shell, with no variables but `HOME`, `USER` and `LOGNAME`"),
        supported("-H", "Holds it"),
        supported("-K", "Waits, and exits as the job does"),
        supported("-I", "Also shows its output. It gets no input"),
        no_effect("-G GROUP", "Fair share finds the user's group in the Policy"),
        no_effect("-Jd TEXT", "A description changes nothing about a job"),
        no_effect("-u ADDRESS", NO_MAIL),
        no_effect("-B", NO_MAIL),
        no_effect("-N", NO_MAIL),
        no_effect("-Ne", NO_MAIL),
        refused("-Ip", "a job has no terminal: attaching to pods would open other users' jobs too"),
        refused("-Is", "a job has no terminal: attaching to pods would open other users' jobs too"),
        refused("-c TIME", "there is no limit on CPU time; use -W"),
        refused("-g GROUP", "there are no job groups; use -J or -P"),
        refused("-U NAME", "there are no advance reservations"),
        refused("-sla NAME", "there are no service classes; a queue's capacity guarantees room"),
        refused("-f TRANSFER", "files are not staged; use a shared mount"),
        refused("-k DIRECTORY", "jobs are not checkpointed"),
        refused("-alloc_flags FLAGS", "it belongs to IBM's Cluster System Manager"),
    ],
];

/// The options that bmod can take away, by adding `n` to their names.
pub const REMOVABLE: [(&str, &str); 8] = [
    ("-wn", "dependsOn"),
    ("-Wn", "runLimit"),
    ("-Wen", "estimatedRunTime"),
    ("-bn", "startAfter"),
    ("-tn", "deadline"),
    ("-spn", "priority"),
    ("-Pn", "project"),
    ("-xn", "exclusive"),
];

/// All but the dependency and the [`Requirement`](super::requirement::Requirement), which need to know the cluster.
pub fn fields(arguments: &Arguments) -> Result<Map<String, Value>, BadOption> {
    let text = |name| json!(arguments.get(name).filter(|text| !text.is_empty()));
    let flag = |name| json!(arguments.has(name).then_some(true));
    let span = |name| arguments.read(name, minutes).map(|duration| json!(duration.map(Span)));
    let time = |name| arguments.read(name, |text| moment(text, &Zoned::now())).map(|time| json!(time));
    let file = |[append, overwrite]: [&str; 2]| {
        json!(
            arguments
                .last_of(&[append, overwrite])
                .map(|(option, path)| json!({"path": path, "overwrite": option == overwrite}))
        )
    };
    let (name, array) = arguments.read("-J", name_and_array)?.unwrap_or_default();
    let fields = [
        ("displayName", json!(name)),
        ("array", json!(array)),
        ("queue", json!(arguments.read("-q", one_name)?)),
        ("application", json!(arguments.read("-app", one_name)?)),
        ("project", text("-P")),
        ("priority", json!(arguments.read("-sp", |text| text.parse::<i32>().map_err(|_| "it takes a whole number"))?)),
        ("exclusive", flag("-x")),
        ("suspend", flag("-H")),
        ("runLimit", span("-W")?),
        ("estimatedRunTime", span("-We")?),
        ("pendingLimit", span("-ptl")?),
        ("eligiblePendingLimit", span("-eptl")?),
        ("startAfter", time("-b")?),
        ("deadline", time("-t")?),
        ("rerunnable", json!(arguments.last_of(&["-r", "-rn"]).map(|(option, _)| option == "-r"))),
        ("requeueExitCodes", json!(arguments.read("-Q", exit_codes)?)),
        ("input", text("-i")),
        ("output", file(["-o", "-oo"])),
        ("error", file(["-e", "-eo"])),
        ("preExec", text("-E")),
        ("postExec", text("-Ep")),
    ];
    Ok(fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect())
}

/// One word is shell text. Of several, those that were quoted for their spaces stay whole.
pub fn command_line(words: &[String]) -> String {
    let quoted =
        |word: &String| match words.len() > 1 && (word.is_empty() || word.contains([' ', '\t', '\n', '\'', '"'])) {
            true => quote(word),
            false => word.clone(),
        };
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}

pub fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `name[1-100]%10`. Brackets that hold no index are part of the name.
pub fn name_and_array(text: &str) -> Result<(Option<String>, Option<String>), String> {
    let indexed = text.rsplit_once('[').and_then(|(name, rest)| Some((name, rest.split_once(']')?)));
    let indexed = indexed.filter(|(_, (list, after))| {
        list.trim_start().starts_with(|c: char| c.is_ascii_digit()) && (after.is_empty() || after.starts_with('%'))
    });
    let (name, array) =
        indexed.map_or((text, None), |(name, (list, throttle))| (name, Some(format!("{list}{throttle}"))));
    array.as_deref().map(str::parse::<Array>).transpose().map_err(|problem| format!("Bad job name: {problem}"))?;
    Ok(((!name.is_empty()).then(|| name.into()), array))
}

/// `3 75`, or `all ~1 ~2`.
pub fn exit_codes(text: &str) -> Result<Vec<u8>, String> {
    let mut codes = Vec::new();
    for item in text.split_whitespace() {
        match (item, item.trim_start_matches('~').parse::<u8>()) {
            ("all", _) => codes.extend(1..=255),
            (_, Ok(code)) if item.starts_with('~') => codes.retain(|other| *other != code),
            (_, Ok(code @ 1..)) => codes.push(code),
            _ => return Err(format!("{item:?} is not an exit code from 1 to 255")),
        }
    }
    Ok(codes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_an_array() {
        let cases = [
            ("md[1-10:2]%3", Some("md"), Some("1-10:2%3")),
            ("[4,7]", None, Some("4,7")),
            ("rule_map:sample=[A]", Some("rule_map:sample=[A]"), None),
            ("x[1]_y", Some("x[1]_y"), None),
        ];
        for (text, name, array) in cases {
            assert_eq!(name_and_array(text), Ok((name.map(Into::into), array.map(Into::into))));
        }
        assert!(name_and_array("a[9-1]").is_err());
    }

    #[test]
    fn words_become_one_line_for_the_shell() {
        let line = |words: &[&str]| command_line(&Vec::from_iter(words.iter().map(|word| word.to_string())));
        assert_eq!(line(&["sleep 1; echo $LSB_JOBID"]), "sleep 1; echo $LSB_JOBID");
        assert_eq!(line(&["sh", "-c", "echo it's", ">", "$LSB_JOBID"]), r"sh -c 'echo it'\''s' > $LSB_JOBID");
    }
}
