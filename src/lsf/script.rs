//! Job scripts, and the `#BSUB` lines in them.

use super::options::{Arguments, BadOption, Opt};

const MARKER: &str = "#BSUB";

pub struct Script {
    pub text: Vec<u8>,
    pub directives: Arguments,
    /// Where each of the directives stands.
    lines: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("line {} of the script: {problem}", Vec::from_iter(.lines.iter().map(usize::to_string)).join(" or "))]
pub struct BadScript {
    lines: Vec<usize>,
    problem: BadOption,
}

impl Script {
    pub fn new(saved: &[u8], known: &[&Opt]) -> Result<Self, BadScript> {
        let (text, mut directives, mut lines) = (as_a_shell_needs_it(saved), Arguments::default(), Vec::new());
        // What follows a here-document may be the text of another job.
        let is_here_document = |line: &str| !line.starts_with('#') && line.replace("<<<", "").contains("<<");
        let readable = String::from_utf8_lossy(&text);
        for (at, line) in readable.lines().map(str::trim).take_while(|line| !is_here_document(line)).enumerate() {
            let Some(options) = directive(line) else { continue };
            let read = shlex::split(options).ok_or_else(|| BadOption::new(MARKER, "a quote is not closed"));
            let read = read.and_then(|words| Arguments::parse(known, words, true)).and_then(|read| {
                match read.operands.first() {
                    Some(stray) => Err(BadOption::new(
                        read.given.last().map_or(MARKER, |(name, _)| name),
                        format!("{stray:?} is no option; quote a value that has spaces"),
                    )),
                    None => Ok(read.given),
                }
            });
            directives.given.extend(read.map_err(|problem| BadScript { lines: vec![at + 1], problem })?);
            lines.resize(directives.given.len(), at + 1);
        }
        Ok(Self { text, directives, lines })
    }

    /// Gives a bad value its line. `None` if no directive has that option.
    pub fn locate(&self, problem: &BadOption) -> Option<BadScript> {
        let stated = self.directives.given.iter().zip(&self.lines).filter(|((name, _), _)| *name == problem.option);
        let mut lines = Vec::from_iter(stated.map(|(_, line)| *line));
        lines.dedup();
        let last = *lines.last()?;
        // Requirement strings are read together. Of any other option, the last counts.
        Some(BadScript { lines: if problem.option == "-R" { lines } else { vec![last] }, problem: problem.clone() })
    }
}

fn directive(line: &str) -> Option<&str> {
    let (marker, rest) = line.split_at_checked(MARKER.len())?;
    // In small letters it may well be a comment that shows how to submit the script.
    let is_directive = marker == MARKER && !rest.starts_with(char::is_alphanumeric);
    (is_directive || (marker.eq_ignore_ascii_case(MARKER) && rest.trim_start().starts_with('-'))).then_some(rest)
}

/// A script saved on Windows or an old Mac loses its byte order mark and carriage returns. Any other stays byte for byte.
fn as_a_shell_needs_it(saved: &[u8]) -> Vec<u8> {
    let text = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(saved);
    let lines = || text.split_inclusive(|byte| *byte == b'\n');
    let has_lone_returns = ends_lines_with_returns(text);
    if !has_lone_returns && !lines().next().is_some_and(|first| first.ends_with(b"\r\n")) {
        return text.into();
    }
    lines()
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |line| [line, b"\n"]))
        .flatten()
        .map(|byte| if has_lone_returns && *byte == b'\r' { b'\n' } else { *byte })
        .collect()
}

/// A lone carriage return may be data. It is not if it hides a directive, or makes one comment of the whole script.
fn ends_lines_with_returns(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text.trim_ascii());
    let hides_directive = |line: &str| line.split('\r').skip(1).any(|hidden| directive(hidden.trim()).is_some());
    (text.starts_with('#') && text.contains('\r') && !text.contains('\n')) || text.lines().any(hides_directive)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsf::submission::OPTIONS;

    fn read(text: &str) -> Result<Script, BadScript> {
        Script::new(text.as_bytes(), &Vec::from_iter(OPTIONS.iter().copied().flatten()))
    }

    #[test]
    fn directives_are_found_however_the_script_was_typed_or_saved() {
        let clean = "#!/bin/sh\n#BSUB -J a[1-3] -n 2\n#BSUB -R \"span[hosts=1]\"\necho $$\n";
        let expected = read(clean).unwrap();
        assert_eq!(expected.directives.get("-R"), Some("span[hosts=1]"));
        assert_eq!(read(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap().text, clean.as_bytes());
        let untidy = [
            "#BSUB-J a[1-3]\n\n  #bsub\t-n2 # it's two\n##BSUB -q no\n#bsub < this\n#BSUB -R span[hosts=1]",
            "#BSUB -J 'a[1-3]' -n 2 -R span[hosts=1]\nbsub <<END\n#BSUB -q inner\nEND\n",
        ];
        for text in untidy {
            assert_eq!(read(text).unwrap().directives, expected.directives, "{text}");
        }
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line_unless_it_may_be_data() {
        for text in ["#!/bin/sh\r#BSUB -n 2\rtrue\r", "cd /\r#BSUB -n 2\rtrue\n", "#!/bin/sh\n# a\r#BSUB -n 2\ntrue"] {
            let script = read(text).unwrap();
            assert_eq!((script.directives.get("-n"), script.text), (Some("2"), text.replace('\r', "\n").into()));
        }
        assert_eq!(read("#!/bin/sh\rtrue\r").unwrap().text, b"#!/bin/sh\ntrue\n");
        for text in ["tr -d '\r' <in\n", "#BSUB -n 2\ntr -d '\r' <in\n"] {
            assert_eq!(read(text).unwrap().text, text.as_bytes());
        }
    }

    #[test]
    fn a_bad_value_is_traced_to_the_lines_that_count() {
        let script = read("#BSUB -W 1 -R a\n\n#BSUB -W x\n#BSUB -R b -R c\n").unwrap();
        let locate = |option| script.locate(&BadOption::new(option, "no")).map(|located| located.to_string());
        assert_eq!(locate("-W").unwrap(), "line 3 of the script: -W: no");
        assert_eq!(locate("-R").unwrap(), "line 1 or 4 of the script: -R: no");
        assert_eq!(locate("-n"), None);
    }

    #[test]
    fn a_slip_is_named_with_its_line() {
        let problem = read("#!/bin/sh\n#BSUB -J my job\n").err().unwrap().to_string();
        assert_eq!(problem, "line 2 of the script: -J: \"job\" is no option; quote a value that has spaces");
    }
}
