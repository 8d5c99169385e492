//! Completing the commands in a shell.

use std::process::Command;

use crate::harness::{
    cli::SLUICE,
    command::{self, assert_mentions},
};

#[test]
fn bash_completes_commands_options_and_values() {
    let script = r#"source <("$0" completions bash); COMP_WORDS=(sluice "$@"); COMP_CWORD=$#
        _sluice sluice "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    let complete = |words: &[&str]| command::run(Command::new("bash").args(["-c", script, SLUICE]).args(words), "");
    assert_eq!(complete(&["doc"]).output(), "doctor\n");
    assert!(!complete(&["ls"]).output().contains("lsf-manual"));
    assert_eq!(complete(&["sim", "snapshot", "--cont"]).output(), "--context\n");
    assert_eq!(complete(&["jobs", "-o", "j"]).output(), "json\n");

    let script_for = |shell| command::run(Command::new(SLUICE).args(["completions", shell]), "");
    assert_mentions(script_for("zsh").output(), &["#compdef sluice", "doctor"]);
    assert_mentions(script_for("csh").refusal(), &["csh", "bash", "fish"]);
}
