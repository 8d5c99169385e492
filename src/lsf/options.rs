//! Command lines. LSF's long options have one dash, so no usual parser reads them.

use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub struct Opt {
    /// With a name for its value, if it takes one: `-q QUEUE`.
    pub usage: &'static str,
    pub support: Support,
    /// What it does, why doing nothing is harmless, or why it is refused.
    pub text: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Support {
    Supported,
    #[strum(to_string = "No effect")]
    NoEffect,
    Refused,
}

pub const fn supported(usage: &'static str, text: &'static str) -> Opt {
    Opt { usage, support: Support::Supported, text }
}

pub const fn no_effect(usage: &'static str, text: &'static str) -> Opt {
    Opt { usage, support: Support::NoEffect, text }
}

pub const fn refused(usage: &'static str, text: &'static str) -> Opt {
    Opt { usage, support: Support::Refused, text }
}

impl Opt {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    fn takes_value(&self) -> bool {
        self.usage.contains(' ')
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{option}: {problem}")]
pub struct BadOption {
    pub option: String,
    pub problem: String,
}

impl BadOption {
    pub fn new(option: &str, problem: impl ToString) -> Self {
        Self { option: option.into(), problem: problem.to_string() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// In order. An option that takes no value has an empty one.
    pub given: Vec<(String, String)>,
    pub operands: Vec<String>,
}

impl Arguments {
    /// With `is_command`, the first operand begins a command, and all that follows belongs to that.
    pub fn parse(known: &[&Opt], words: impl IntoIterator<Item = String>, is_command: bool) -> Result<Self, BadOption> {
        let (mut words, mut arguments) = (VecDeque::from_iter(words), Self::default());
        while let Some(word) = words.pop_front() {
            if word.starts_with(['–', '—']) {
                return Err(BadOption::new(&word, "it begins with a dash, where an option has a hyphen"));
            } else if word == "--" || (is_command && !word.starts_with('-')) {
                arguments.operands.extend((word != "--").then_some(word).into_iter().chain(words.drain(..)));
            } else if !word.starts_with('-') {
                arguments.operands.push(word);
            } else {
                let unknown = || BadOption::new(&word, "Sluice does not know this option");
                for (option, attached) in split(known, &word, !is_command).ok_or_else(unknown)? {
                    if option.support == Support::Refused {
                        return Err(BadOption::new(option.name(), option.text));
                    }
                    let value =
                        if option.takes_value() { attached.or_else(|| words.pop_front()) } else { Some(String::new()) };
                    let value = value.ok_or_else(|| BadOption::new(option.name(), "it needs a value"))?;
                    arguments.given.push((option.name().into(), value));
                }
            }
        }
        Ok(arguments)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The last counts.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.last_of(&[name]).map(|(_, value)| value)
    }

    pub fn last_of(&self, names: &[&str]) -> Option<(&str, &str)> {
        self.given.iter().rev().map(|(name, value)| (&**name, &**value)).find(|(name, _)| names.contains(name))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |(given, _)| given == name).map(|(_, value)| &**value)
    }

    pub fn read<T, E: ToString>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, BadOption> {
        self.get(name).map(|value| read(value.trim()).map_err(|problem| BadOption::new(name, problem))).transpose()
    }

    /// Adds the options of `weaker` that these do not have.
    pub fn over(mut self, mut weaker: Self) -> Self {
        weaker.given.retain(|(name, _)| !self.has(name));
        self.given.splice(..0, weaker.given);
        self
    }
}

/// The options in one word: `-noheader`, `-n4`, `-o exit_code`, or a bundle such as `-aJ`.
fn split<'a>(known: &[&'a Opt], word: &str, may_bundle: bool) -> Option<Vec<(&'a Opt, Option<String>)>> {
    let find = |name: &str| known.iter().copied().find(|option| option.name() == name);
    if let Some(option) = find(word) {
        return Some(vec![(option, None)]);
    }
    // Letters after an option's name are more likely the rest of another's name than its value.
    let (name, value) =
        word.split_at(word[1..].find(|c: char| !c.is_ascii_alphabetic() && c != '_').map_or(word.len(), |at| at + 1));
    if let Some(option) = find(name).filter(|option| option.takes_value()) {
        return Some(vec![(option, Some(value.trim_start().into()))]);
    }
    let bundle: Vec<_> = word.chars().skip(1).map(|letter| find(&format!("-{letter}"))).collect::<Option<_>>()?;
    let is_sound = may_bundle && bundle.split_last()?.1.iter().all(|option| !option.takes_value());
    is_sound.then(|| bundle.into_iter().map(|option| (option, None)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: [Opt; 6] = [
        supported("-a", ""),
        supported("-J NAME", ""),
        supported("-n COUNT", ""),
        supported("-noheader", ""),
        supported("-o FORMAT", ""),
        refused("-U NAME", "there are none"),
    ];

    fn parse(line: &str, is_command: bool) -> Result<String, String> {
        let parsed = Arguments::parse(&KNOWN.each_ref(), shlex::split(line).unwrap(), is_command);
        let Arguments { given, operands } = parsed.map_err(|error| error.to_string())?;
        Ok(Vec::from_iter(given.into_iter().map(|(name, value)| format!("{name}={value}")).chain(operands)).join("|"))
    }

    #[test]
    fn options_are_read_in_every_form_that_clients_send() {
        let cases = [
            ("-noheader -aJ '*x*' 7", false, Ok("-noheader=|-a=|-J=*x*|7")),
            ("'-o exit_code' 7 -a", false, Ok("-o=exit_code|-a=|7")),
            ("-n1 -o/dev/null env -n 2", true, Ok("-n=1|-o=/dev/null|env|-n|2")),
            ("-J -a -- -a", true, Ok("-J=-a|-a")),
            ("–q short", true, Err("–q: it begins with a dash, where an option has a hyphen")),
            ("-nnodes 2", true, Err("-nnodes: Sluice does not know this option")),
            ("-", false, Err("-: Sluice does not know this option")),
            ("-U night", true, Err("-U: there are none")),
            ("-n", true, Err("-n: it needs a value")),
        ];
        for (line, is_command, expected) in cases {
            assert_eq!(parse(line, is_command), expected.map(String::from).map_err(String::from));
        }
    }
}
