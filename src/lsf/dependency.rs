//! Dependencies by LSF's job names, which need be neither unique nor names that Kubernetes takes.

use crate::model::task::JobId;

/// Writes each condition on a name as conditions on the ids of all the jobs that have it. A name may end in `*`.
pub fn by_ids(expression: &str, named: impl Fn(&str) -> Vec<JobId>) -> Result<String, String> {
    let (mut rest, mut written) = (expression, String::new());
    while let Some(start) = rest.find(|c: char| !c.is_whitespace() && !"&|!()".contains(c)) {
        written += &rest[..start];
        let (first, after) = job(&rest[start..])?;
        let (function, (job, selection), more) = match after.trim_start().strip_prefix('(') {
            Some(inside) => {
                let (subject, after) = job(inside.trim_start())?;
                let (more, after) = after.split_once(')').ok_or("a bracket is not closed")?;
                rest = after;
                (first, with_selection(subject), more)
            }
            None => {
                rest = after;
                ("done", with_selection(first), "")
            }
        };
        let name = job.trim_matches(['"', '\'']);
        let ids = job.parse().map_or_else(|_| named(name), |id| vec![JobId(id)]);
        if ids.is_empty() {
            return Err(format!("{name}: No matching job found"));
        }
        let all = Vec::from_iter(ids.iter().map(|id| format!("{function}({id}{selection}{more})"))).join(" && ");
        written += &if ids.len() > 1 { format!("({all})") } else { all };
    }
    Ok(written + rest)
}

/// A name with its quotes and its indices, and what follows.
fn job(text: &str) -> Result<(&str, &str), String> {
    let (mut quote, mut in_brackets) = (None, false);
    let end = text.find(|c: char| {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | ']') => in_brackets = c == '[',
            (None, _) => return !in_brackets && (c.is_whitespace() || "&|(),".contains(c)),
        }
        false
    });
    let split = text.split_at(end.unwrap_or(text.len()));
    if split.0.is_empty() { Err(format!("expected a job near {text:?}")) } else { Ok(split) }
}

fn with_selection(job: &str) -> (&str, &str) {
    let (name, selection) = job.split_at(job.find('[').unwrap_or(job.len()));
    (name, selection.trim_end_matches(['"', '\'']))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::dependency::Dependency;

    #[test]
    fn a_name_stands_for_every_job_that_has_it() {
        let named = |name: &str| match name {
            "Prep (1)" | "12" => vec![JobId(3)],
            "map_*" => vec![JobId(4), JobId(5)],
            _ => Vec::new(),
        };
        let cases = [
            ("7", "done(7)"),
            ("done('Prep (1)') && !exit(7[1,2], > 2)", "done(3) && !exit(7[1,2], > 2)"),
            ("(ended( map_* )||\"12[*]\")", "((ended(4 ) && ended(5 ))||done(3[*]))"),
        ];
        for (expression, expected) in cases {
            assert_eq!(by_ids(expression, named).as_deref(), Ok(expected));
            assert!(expected.parse::<Dependency>().is_ok(), "{expected}");
        }
        assert_eq!(by_ids("done(gone)", named), Err("gone: No matching job found".into()));
    }
}
