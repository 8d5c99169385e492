//! What the checks found, and how that is shown.

use std::{fmt::Display, process::ExitCode};

use serde::Serialize;

use crate::cli::output::{error_text, printable};

const MOST_SHOWN: usize = 10;
/// Not 2, which is for a wrong command line.
const INCOMPLETE: u8 = 3;

#[derive(Clone, Copy, Debug, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Check {
    Crds,
    Policies,
    Permissions,
    Leader,
    Nodes,
    Agents,
    Clocks,
    DefaultQueue,
    Queues,
    HostGroups,
    Thresholds,
    Load,
    Specs,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Ok,
    Warning,
    NotChecked,
    /// Some work cannot start until someone acts.
    Error,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    verdict: Verdict,
    /// As kubectl names it: `queue/normal`.
    object: String,
    pub problem: String,
    fix: String,
}

impl Finding {
    pub fn error(object: impl Display, problem: impl Display, fix: impl Display) -> Self {
        Self { verdict: Verdict::Error, object: object.to_string(), problem: problem.to_string(), fix: fix.to_string() }
    }

    pub fn warning(object: impl Display, problem: impl Display, fix: impl Display) -> Self {
        Self::error(object, problem, fix).warning_unless(false)
    }

    pub fn warning_unless(self, stops_dispatch: bool) -> Self {
        if stops_dispatch { self } else { Self { verdict: Verdict::Warning, ..self } }
    }
}

/// Why a check could not be made.
#[derive(Clone, Debug, Serialize)]
pub struct NotChecked(String);

pub fn not_checked(error: anyhow::Error) -> NotChecked {
    NotChecked(error_text(&error))
}

pub type Findings = Result<Vec<Finding>, NotChecked>;

#[derive(Serialize)]
pub struct Report {
    verdict: Verdict,
    checks: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    check: Check,
    verdict: Verdict,
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<NotChecked>,
}

impl Report {
    pub fn new(results: impl IntoIterator<Item = (Check, Findings)>) -> Self {
        let checks = Vec::from_iter(results.into_iter().map(|(check, findings)| match findings {
            Ok(mut findings) => {
                findings.sort_by_key(|finding| finding.verdict != Verdict::Error);
                let verdict = findings.first().map_or(Verdict::Ok, |worst| worst.verdict);
                Outcome { check, verdict, findings, obstacle: None }
            }
            Err(why) => Outcome { check, verdict: Verdict::NotChecked, findings: vec![], obstacle: Some(why) },
        }));
        Self { verdict: checks.iter().map(|outcome| outcome.verdict).fold(Verdict::Ok, Ord::max), checks }
    }

    pub fn exit_code(&self) -> ExitCode {
        match self.verdict {
            Verdict::Ok | Verdict::Warning => ExitCode::SUCCESS,
            Verdict::NotChecked => INCOMPLETE.into(),
            Verdict::Error => ExitCode::FAILURE,
        }
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for Outcome { check, verdict, findings, obstacle } in &self.checks {
            lines.push(format!("{check:<15}{verdict}"));
            lines.extend(obstacle.iter().map(|NotChecked(why)| format!("  {why}")));
            for Finding { object, problem, fix, .. } in findings.iter().take(MOST_SHOWN) {
                lines.extend([format!("  {object}: {problem}"), format!("    To fix it: {fix}")]);
            }
            if findings.len() > MOST_SHOWN {
                lines.push(format!("  and {} more, which -o json lists", findings.len() - MOST_SHOWN));
            }
        }
        let summary = match self.verdict {
            Verdict::Ok => "Nothing stops dispatch.",
            Verdict::Warning => "No check found an error, but work may wait for what the warnings above name.",
            Verdict::NotChecked => "Some checks could not be made. The others found no error.",
            Verdict::Error => "Some work cannot start until the errors above are fixed.",
        };
        format!("{}\n\n{summary}", Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n"))
    }
}
