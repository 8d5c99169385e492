//! Job scripts, and the `#BSUB` lines in them.

use super::options::{Arguments, BadOption, Opt};

const MARKER: &str = "#BSUB";

pub struct Script {
    pub text: Vec<u8>,
    pub directives: Arguments,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line} of the script: {problem}")]
pub struct BadScript {
    line: usize,
    problem: BadOption,
}

impl Script {
    pub fn new(saved: &[u8], known: &[&Opt]) -> Result<Self, BadScript> {
        let (text, mut directives) = (as_a_shell_needs_it(saved), Arguments::default());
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
            directives.given.extend(read.map_err(|problem| BadScript { line: at + 1, problem })?);
        }
        Ok(Self { text, directives })
    }
}

fn directive(line: &str) -> Option<&str> {
    let (marker, rest) = line.split_at_checked(MARKER.len())?;
    // In small letters it may well be a comment that shows how to submit the script.
    let is_directive = marker == MARKER && !rest.starts_with(char::is_alphanumeric);
    (is_directive || (marker.eq_ignore_ascii_case(MARKER) && rest.trim_start().starts_with('-'))).then_some(rest)
}

/// A script saved on Windows loses its byte order mark and carriage returns. Any other stays byte for byte.
fn as_a_shell_needs_it(saved: &[u8]) -> Vec<u8> {
    let text = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(saved);
    let lines = || text.split_inclusive(|byte| *byte == b'\n');
    if !lines().next().is_some_and(|first| first.ends_with(b"\r\n")) {
        return text.into();
    }
    lines()
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |line| [line, b"\n"]))
        .flatten()
        .copied()
        .collect()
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
    fn a_slip_is_named_with_its_line() {
        let problem = read("#!/bin/sh\n#BSUB -J my job\n").err().unwrap().to_string();
        assert_eq!(problem, "line 2 of the script: -J: \"job\" is no option; quote a value that has spaces");
    }
}
