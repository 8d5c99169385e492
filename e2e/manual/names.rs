//! The commands, flags and make targets that the manual names, in its text and in the blocks that do not run.

use std::{collections::BTreeMap, fs, process::Command};

use crate::harness::{
    cli::SLUICE,
    command,
    kubectl::{in_repository, tool},
    manual::{Place, pages},
};

/// Cluster Autoscaler's, which is not here to be asked.
const FOREIGN_FLAGS: &str = "--status-taint --allowed-scheduler-names";

/// The help of each command that has been asked about, by its words; none if there is no such command.
#[derive(Default)]
struct Helps(BTreeMap<Vec<String>, Option<String>>);

impl Helps {
    fn of(&mut self, words: &[&str]) -> Option<String> {
        let ask = || {
            let program = match words[0] {
                "sluice" => SLUICE.into(),
                "cargo" => env!("CARGO").into(),
                other => tool(other),
            };
            let mut command = Command::new(program);
            // kubectl lists the flags that all its commands take only here.
            command.args(&words[1..]).args((words != ["kubectl", "options"]).then_some("--help"));
            let outcome = command::run(command.env("KUBECONFIG", "absent"), "");
            outcome.succeeded().then_some(outcome.stdout + &outcome.stderr)
        };
        self.0.entry(words.iter().map(|word| word.to_string()).collect()).or_insert_with(ask).clone()
    }

    /// What is wrong with each command of a line of shell.
    fn faults(&mut self, line: &str) -> Vec<String> {
        let words = shlex::split(line).unwrap_or_default();
        let words = Vec::from_iter(words.iter().map(String::as_str).skip_while(|word| word.contains('=')));
        words.split(|word| ["|", "&&", "--"].contains(word)).filter_map(|words| self.fault(words)).collect()
    }

    fn fault(&mut self, words: &[&str]) -> Option<String> {
        let is_name = |word: &&str| word.starts_with(char::is_lowercase) && !word.contains(['=', '/', '.']);
        let (mut path, rest) = match words {
            ["make", rest @ ..] => {
                let makefile = fs::read_to_string(in_repository("Makefile")).unwrap();
                let unknown =
                    rest.iter().copied().filter(is_name).find(|name| !makefile.contains(&format!("\n{name}:")));
                return unknown.map(|name| format!("no target {name}"));
            }
            ["sluice", rest @ ..] | ["kubectl", "sluice", rest @ ..] => (vec!["sluice"], rest),
            [program @ ("cargo" | "helm" | "kubectl"), rest @ ..] => (vec![*program], rest),
            [name, ..] if is_lsf(name) => (vec!["sluice"], words),
            _ => return None,
        };
        let mut help = self.of(&path).unwrap();
        for name in rest.iter().copied().take_while(is_name) {
            if path.len() > 1 && !help.contains("Commands:") {
                break;
            }
            path.push(name);
            let Some(inner) = self.of(&path) else { return Some(format!("no command {}", path.join(" "))) };
            help = inner;
        }
        if path[0] == "kubectl" {
            help += &self.of(&["kubectl", "options"]).unwrap();
        }
        let unknown = rest.iter().find(|word| word.len() > 1 && word.starts_with('-') && !mentions(&help, word));
        unknown.map(|flag| format!("{} has no {flag}", path.join(" ")))
    }

    /// Asks for the help of a command of Sluice's, and of all below it.
    fn explore(&mut self, path: &[&str]) {
        let help = self.of(path).unwrap();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        for name in listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
            self.explore(&[path, &[name]].concat());
        }
    }
}

fn is_lsf(name: &str) -> bool {
    fs::read_to_string(in_repository("docs/lsf-commands.md")).unwrap().contains(&format!("\n## {name}\n\n`{name}"))
}

fn mentions(help: &str, flag: &str) -> bool {
    let flag = flag.split('=').next().unwrap();
    help.split(|letter: char| !letter.is_alphanumeric() && letter != '-').any(|word| word == flag)
}

#[test]
fn every_command_flag_and_target_that_is_named_exists() {
    let (pages, mut helps, mut faults) = (pages(), Helps::default(), Vec::new());
    for page in &pages {
        let scripts = page.blocks_in(Place::Unrun).into_iter().map(|block| block.script_and_output().0);
        for text in scripts.chain(page.inline_code.iter().cloned()) {
            for line in text.replace("\\\n", "").lines() {
                faults.extend(helps.faults(line).iter().map(|fault| format!("{}: {line}: {fault}", page.name)));
            }
        }
    }
    // A flag that stands alone must belong to one of Sluice's commands, or to another that the manual names.
    helps.explore(&["sluice"]);
    let all = String::from_iter(helps.0.into_values().flatten()) + FOREIGN_FLAGS;
    for page in &pages {
        let flags =
            page.inline_code.iter().filter(|code| code.starts_with("--")).filter_map(|code| code.split(' ').next());
        faults.extend(flags.filter(|flag| !mentions(&all, flag)).map(|flag| format!("{}: {flag}", page.name)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_name_that_does_not_exist_is_noticed() {
    let mut helps = Helps::default();
    for line in ["sluice wye", "sluice sim walk", "true && sluice why x --pat", "bsub -ZZ", "make tea", "helm instal"] {
        assert_eq!(helps.faults(line).len(), 1, "{line}");
    }
}
