//! Running a program to its end.

use std::{
    io::Write,
    process::{Command, Stdio},
    thread,
};

use serde_json::Value;

/// How a command ended, and what it printed.
#[derive(Debug)]
#[must_use]
pub struct Outcome {
    pub command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `command` with `input` on its standard input.
pub fn run(command: &mut Command, input: &str) -> Outcome {
    let description = format!("{command:?}");
    let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn())
        .unwrap_or_else(|error| panic!("cannot run {description}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // A command that fails early leaves its input unread; its own output says why.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    Outcome {
        command: description,
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.succeeded(), "{} ended with {:?}:\n{}{}", self.command, self.code, self.stdout, self.stderr);
        self.stdout
    }

    /// The standard output, as JSON, of a command that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        let output = self.output();
        serde_json::from_str(&output).unwrap_or_else(|error| panic!("not JSON ({error}):\n{output}"))
    }

    /// The standard error of a command that must have failed.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert!(!self.succeeded(), "{} should have failed, but printed:\n{}", self.command, self.stdout);
        self.stderr
    }
}

/// Asserts that `text` contains every one of `parts`.
#[track_caller]
pub fn assert_mentions(text: impl AsRef<str>, parts: &[&str]) {
    let text = text.as_ref();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}
