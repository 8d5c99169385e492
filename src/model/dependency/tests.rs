use std::collections::HashMap;

use super::*;
use crate::model::{
    array::Array,
    elements::{Element, ElementSet},
    reason::Reason,
    results::{Outcome, Results},
};

/// Jobs with a letter for each element: `p`ending, `r`unning, `d`one, a digit for an exit code, or `s`topping.
struct Jobs(HashMap<&'static str, (Array, Results, ElementSet)>);

impl Jobs {
    fn new(jobs: &[(&'static str, &str)]) -> Self {
        let job = |states: &str| {
            let (mut results, mut running) = (Results::default(), ElementSet::default());
            for (element, state) in (0..).map(Element).zip(states.chars()) {
                let outcome = match state {
                    'd' => Some((Reason::Completed, Some(0))),
                    's' => Some((Reason::RunLimit, None)),
                    digit => digit.to_digit(10).map(|code| (Reason::Error, Some(code as i32))),
                };
                outcome.into_iter().for_each(|(reason, exit_code)| {
                    results.set(&[element].into_iter().collect(), Outcome { reason, exit_code })
                });
                "rs".contains(state).then(|| running.insert(element));
            }
            (format!("1-{}", states.len()).parse().unwrap(), results, running)
        };
        Self(jobs.iter().map(|(name, states)| (*name, job(states))).collect())
    }

    fn judge(&self, expression: &str, size: u32, met: &mut Met) -> Readiness {
        expression.parse::<Dependency>().unwrap().judge(size, met, |target| {
            let named = |name: &str| match target {
                Target::Id(id) => *name == format!("#{id}"),
                Target::Name(wanted) => name == wanted,
                Target::Prefix(prefix) => name.starts_with(prefix),
            };
            let found = self.0.iter().filter(|(name, _)| named(name));
            found
                .map(|(_, (array, results, running))| Parent { array, results, running: running.clone(), held: false })
                .collect()
        })
    }

    /// For each element: `y`es, `n`ot yet, or `x` for never.
    fn verdicts(&self, expression: &str, size: u32, met: &mut Met) -> String {
        let Readiness { ready, possible, .. } = self.judge(expression, size, met);
        (0..size)
            .map(Element)
            .map(|at| {
                if ready.contains(at) {
                    'y'
                } else if possible.contains(at) {
                    'n'
                } else {
                    'x'
                }
            })
            .collect()
    }
}

#[test]
fn each_condition_holds_waits_or_is_lost() {
    let jobs = Jobs::new(&[
        ("ok", "d"),
        ("ok2", "r"),
        ("bad", "3"),
        ("wait", "p"),
        ("late", "s"),
        ("#42", "d"),
        ("7up", "d"),
        ("a", "dd3rp"),
    ]);
    let cases = [
        ("done(ok)", "y"),
        ("ok", "y"),
        (" DONE ( 'OK' )\r\n", "y"),
        ("42 && \"7up\"", "y"),
        ("done(bad)", "x"),
        ("done(wait)", "n"),
        ("done(nobody)", "n"),
        ("!done(nobody)", "n"),
        ("ended(bad) && ended(ok)", "y"),
        ("ended(late)", "n"),
        ("exit(ok)", "x"),
        ("exit(bad, 3) && exit(bad, >=3) && exit(bad, != 4)", "y"),
        ("exit(bad, > 3)", "x"),
        ("started(ok2)", "y"),
        ("started(wait)", "n"),
        ("done(ok*)", "n"),
        ("started(ok*)", "y"),
        ("done(bad) || done(wait)", "n"),
        ("done(ok) || done(bad) && done(wait)", "y"),
        ("(done(ok) || done(bad)) && done(wait)", "n"),
        ("!(done(ok) || done(wait))", "x"),
        ("!(done(ok) && done(wait))", "y"),
        ("done(a)", "x"),
        ("done(a[1-2])", "y"),
        ("done(a[9])", "x"),
        ("ended(a[*])", "n"),
        (
            "numdone(a, >= 2) && numexit(a, == 1) && numrun(a, 1) && numpend(a, < 2) && numstart(a, 4) && numhold(a, 0)",
            "y",
        ),
        ("numdone(a, == 3)", "n"),
        ("numdone(a, > 4)", "x"),
        ("numended(a, *)", "n"),
        ("done(a[*])", "yyxnn"),
        ("ended(\"a[*]\") && done(ok)", "yyynn"),
        ("done(a[*])", "xx"),
    ];
    for (expression, expected) in cases {
        assert_eq!(jobs.verdicts(expression, expected.len() as u32, &mut Met::new()), expected, "{expression}");
    }
}

#[test]
fn what_was_met_for_good_outlasts_the_job_that_met_it() {
    let mut met = Met::new();
    let expression = "done(a) && !done(b) && !ended(c) && done(d)";
    assert_eq!(Jobs::new(&[("a", "d"), ("b", "1"), ("c", "r"), ("d", "p")]).verdicts(expression, 1, &mut met), "n");
    assert_eq!(met.keys().collect::<Vec<_>>(), ["!done(b)", "done(a)"]);
    assert_eq!(Jobs::new(&[("c", "r"), ("d", "d")]).verdicts(expression, 1, &mut met), "y");
}

#[test]
fn the_messages_name_the_conditions() {
    let readiness = Jobs::new(&[("a", "d"), ("b", "1")]).judge("done(a) && done( b ) && ended(c)", 1, &mut Met::new());
    assert_eq!(readiness.waits_for, "it waits for done(b), ended(c); job c does not exist");
    assert_eq!(readiness.never, "its dependency can never hold: done(b) is false for good");
}

#[test]
fn a_bad_expression_says_where_and_why() {
    let deep = "(".repeat(5000);
    let cases = [
        ("", "at character 1: expected a job's name or id"),
        ("done(a) & done(b)", "at character 9: expected &&, || or the end"),
        ("done(a", "expected )"),
        ("finished(a)", "\"finished\" is not done"),
        ("post_done(a)", "not supported"),
        ("numdone(a)", "expected ,"),
        ("exit(a, > x)", "expected a number"),
        ("done(a[1-)", "not closed"),
        ("done(é)", "at character 6"),
        (&deep, "nested more than 32"),
    ];
    for (expression, problem) in cases {
        let error = expression.parse::<Dependency>().unwrap_err().to_string();
        assert!(error.contains(problem), "{expression}: {error}");
    }
}
