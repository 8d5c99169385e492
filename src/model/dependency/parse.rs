//! Reading a dependency expression.

use std::str::FromStr;

use super::{Comparison, Condition, Dependency, Formula, Selection, State, Target};
use crate::model::task::JobId;

const DEEPEST: usize = 32;
/// Longer operators come first.
const OPERATORS: [(&str, [bool; 3]); 6] = [
    (">=", [false, true, true]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">", [false, false, true]),
    ("<", [true, false, false]),
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {position}: {problem}")]
pub struct BadDependency {
    position: usize,
    problem: String,
}

impl FromStr for Dependency {
    type Err = BadDependency;

    fn from_str(text: &str) -> Result<Self, BadDependency> {
        let mut parser = Parser { rest: text, conditions: Vec::new() };
        let formula = parser.alternatives(false, 0).and_then(|formula| match parser.rest.trim().is_empty() {
            true => Ok(formula),
            false => Err("expected &&, || or the end".into()),
        });
        let position = text[..text.len() - parser.rest.len()].chars().count() + 1;
        Ok(Self {
            formula: formula.map_err(|problem| BadDependency { position, problem })?,
            conditions: parser.conditions,
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
    conditions: Vec<Condition>,
}

type Parsed<T> = Result<T, String>;

impl<'a> Parser<'a> {
    fn alternatives(&mut self, negated: bool, depth: usize) -> Parsed<Formula> {
        let parts = self.separated("||", |parser| {
            let parts = parser.separated("&&", |parser| parser.operand(negated, depth))?;
            Ok(if negated { Formula::Any(parts) } else { Formula::All(parts) })
        })?;
        Ok(if negated { Formula::All(parts) } else { Formula::Any(parts) })
    }

    fn separated(&mut self, by: &str, part: impl Fn(&mut Self) -> Parsed<Formula>) -> Parsed<Vec<Formula>> {
        let mut parts = vec![part(self)?];
        while self.take(by) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn operand(&mut self, negated: bool, depth: usize) -> Parsed<Formula> {
        if depth > DEEPEST {
            return Err(format!("it is nested more than {DEEPEST} deep"));
        }
        if self.take("!") {
            return self.operand(!negated, depth + 1);
        }
        if self.take("(") {
            let inner = self.alternatives(negated, depth + 1)?;
            return self.expect(")").map(|()| inner);
        }
        let condition = self.condition(negated)?;
        self.conditions.push(condition);
        Ok(Formula::Condition(self.conditions.len() - 1))
    }

    fn condition(&mut self, negated: bool) -> Parsed<Condition> {
        let start = self.rest;
        let function = self.word().to_ascii_lowercase();
        let ((target, selection), state, count) = if self.take("(") {
            let (counted, mut state) = state(&function)?;
            let (job, mut count) = (self.job()?, None);
            if counted {
                self.expect(",")?;
                count = if self.take("*") { None } else { Some(self.comparison()?) };
            } else if state == State::Exited(None) && self.take(",") {
                state = State::Exited(Some(self.comparison()?));
            }
            self.expect(")")?;
            (job, state, count)
        } else {
            self.rest = start;
            (self.job()?, State::Done, None)
        };
        let written = start[..start.len() - self.rest.len()].split_whitespace();
        let text = negated.then_some("!").into_iter().chain(written).collect();
        Ok(Condition { text, target, selection, state, count, negated })
    }

    fn job(&mut self) -> Parsed<(Target, Selection)> {
        let quote = ["\"", "'"].into_iter().find(|quote| self.take(quote));
        let name = self.word().to_ascii_lowercase();
        let target = match name.parse() {
            _ if self.take("*") => Target::Prefix(name),
            _ if name.is_empty() => return Err("expected a job's name or id".into()),
            Ok(id) if quote.is_none() => Target::Id(JobId(id)),
            _ => Target::Name(name),
        };
        let inside = self.selection()?;
        quote.map_or(Ok(()), |quote| self.expect(quote))?;
        Ok((target, if inside == Selection::Whole { self.selection()? } else { inside }))
    }

    fn selection(&mut self) -> Parsed<Selection> {
        if !self.take("[") {
            return Ok(Selection::Whole);
        }
        let (list, rest) = self.rest.split_once(']').ok_or("a bracket is not closed")?;
        let selection = match list.trim() {
            "*" => Selection::Pairwise,
            indices => Selection::Some(indices.parse().map_err(|error| format!("{error}"))?),
        };
        self.rest = rest;
        Ok(selection)
    }

    fn comparison(&mut self) -> Parsed<Comparison> {
        let passes = OPERATORS
            .into_iter()
            .find(|(operator, _)| self.take(operator))
            .map_or([false, true, false], |(_, passes)| passes);
        Ok(Comparison { passes, bound: self.word().parse().map_err(|_| "expected a number")? })
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c)).unwrap_or(rest.len()));
        word
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.take(token).then_some(()).ok_or_else(|| format!("expected {token}"))
    }
}

/// Whether a function counts elements, and the state that it asks about.
fn state(function: &str) -> Parsed<(bool, State)> {
    Ok(match function {
        "done" => (false, State::Done),
        "ended" => (false, State::Ended),
        "exit" => (false, State::Exited(None)),
        "started" => (false, State::Started),
        "numdone" => (true, State::Done),
        "numended" => (true, State::Ended),
        "numexit" => (true, State::Exited(None)),
        "numstart" => (true, State::Started),
        "numrun" => (true, State::Running),
        "numpend" => (true, State::Pending),
        "numhold" => (true, State::Held),
        "post_done" | "post_err" => {
            return Err(format!(
                "{function} is not supported: a job ends only after its post-execution command, so use done or ended"
            ));
        }
        _ => {
            return Err(format!(
                "{function:?} is not done, ended, exit, started, or one of their counts such as numdone"
            ));
        }
    })
}
