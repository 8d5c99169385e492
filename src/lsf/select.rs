//! The `select` part of a requirement, as node affinity. A resource of LSF's is a node's label, or a site index.

use k8s_openapi::api::core::v1::{NodeSelectorRequirement, NodeSelectorTerm};

use super::names::one_name;
use crate::{
    api::{load_terms, selector::both},
    model::site_index::LoadTest,
};

const DEEPEST: usize = 32;
const MOST_TERMS: usize = 256;
const MOST_CONDITIONS: usize = 2048;
const COMPARISONS: [&str; 7] = ["==", "!=", ">=", "<=", "=", ">", "<"];
pub const MEASURED: [&str; 15] =
    ["r15s", "r1m", "r15m", "ut", "pg", "io", "ls", "it", "swp", "swap", "maxmem", "maxswp", "maxtmp", "ncpus", "cpuf"];

/// Whether a name that is compared with a number is that of a site index.
pub type IsIndex<'a> = &'a dyn Fn(&str) -> bool;

/// A host must match one of the terms. An empty term matches every host.
#[derive(Debug, PartialEq)]
pub struct Selection {
    pub terms: Vec<NodeSelectorTerm>,
    /// `mem` or `tmp`, and the amount that must be free. The job books that much.
    pub floors: Vec<(String, String)>,
}

impl Selection {
    pub fn every_host() -> Self {
        Self { terms: vec![NodeSelectorTerm::default()], floors: Vec::new() }
    }

    pub fn parse(text: &str, is_index: IsIndex) -> Result<Self, String> {
        let mut parser = Parser { rest: text, is_index };
        let selection = if text.trim().is_empty() { Self::every_host() } else { parser.alternatives(false, 0)? };
        match parser.rest.trim() {
            "" => Ok(selection),
            rest => Err(format!("Bad resource requirement syntax near {rest:?}")),
        }
    }

    pub fn on_label(key: &str, operator: &str, values: Vec<String>) -> Self {
        let term =
            NodeSelectorTerm { match_expressions: Some(vec![requirement(key, operator, values)]), match_fields: None };
        Self { terms: vec![term], floors: Vec::new() }
    }

    fn on_field(field: NodeSelectorRequirement) -> Self {
        let term = NodeSelectorTerm { match_fields: Some(vec![field]), match_expressions: None };
        Self { terms: vec![term], floors: Vec::new() }
    }

    pub fn and(self, other: Self) -> Result<Self, String> {
        if self.terms.len() * other.terms.len() > MOST_TERMS {
            return Err(format!("select has more than {MOST_TERMS} alternatives"));
        }
        if self.conditions() * other.terms.len() + other.conditions() * self.terms.len() > MOST_CONDITIONS {
            return Err(format!("select has more than {MOST_CONDITIONS} conditions, once it is multiplied out"));
        }
        Ok(Self { terms: both(&self.terms, &other.terms), floors: [self.floors, other.floors].concat() })
    }

    /// Its terms, unless every host would do.
    pub fn restriction(&self) -> Option<&[NodeSelectorTerm]> {
        (!self.terms.contains(&NodeSelectorTerm::default())).then_some(&self.terms)
    }

    fn conditions(&self) -> usize {
        let lists = self.terms.iter().flat_map(|term| [&term.match_expressions, &term.match_fields]);
        lists.flatten().map(Vec::len).sum::<usize>() + self.floors.len()
    }

    fn or(self, other: Self) -> Result<Self, String> {
        match self.floors.iter().chain(&other.floors).next() {
            Some((name, _)) => Err(format!("{name} cannot be one of several alternatives")),
            None => Self { terms: [self.terms, other.terms].concat(), floors: Vec::new() }.and(Self::every_host()),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    is_index: IsIndex<'a>,
}

impl<'a> Parser<'a> {
    fn alternatives(&mut self, negated: bool, depth: usize) -> Result<Selection, String> {
        let [or, and] = if negated { [Selection::and, Selection::or] } else { [Selection::or, Selection::and] };
        let mut any: Option<Selection> = None;
        loop {
            let mut all = self.operand(negated, depth)?;
            while self.take("&&") {
                all = and(all, self.operand(negated, depth)?)?;
            }
            let so_far = if let Some(earlier) = any { or(earlier, all)? } else { all };
            if !self.take("||") {
                return Ok(so_far);
            }
            any = Some(so_far);
        }
    }

    fn operand(&mut self, negated: bool, depth: usize) -> Result<Selection, String> {
        if depth > DEEPEST {
            return Err(format!("select is nested more than {DEEPEST} deep"));
        }
        if self.take("!") {
            return self.operand(!negated, depth + 1);
        }
        if self.take("(") {
            let inner = self.alternatives(negated, depth + 1)?;
            return self.close_bracket().map(|()| inner);
        }
        let name = self.word()?;
        if name == "defined" && self.take("(") {
            return self.defined(negated);
        }
        let comparison = COMPARISONS.into_iter().find(|comparison| self.take(comparison));
        let value = comparison.map(|_| self.word()).transpose()?.unwrap_or_default();
        let comparison = comparison.map(|comparison| if negated { opposite(comparison) } else { comparison });
        let may_be_index = !MEASURED.contains(&name) && !matches!(name, "type" | "model" | "hname");
        match comparison.filter(|sign| may_be_index && LoadTest::new(name, sign, value).is_some()) {
            Some(sign) if (self.is_index)(name) => Ok(Selection::on_field(load_terms::field(name, sign, value))),
            _ => condition(name, comparison, value, negated),
        }
    }

    /// A host has the label, or reports the index. None is ever below 0.
    fn defined(&mut self, negated: bool) -> Result<Selection, String> {
        let name = self.word()?;
        self.close_bracket()?;
        let labelled = condition(name, None, "", negated)?;
        match !negated && LoadTest::new(name, ">=", "0").is_some() && (self.is_index)(name) {
            true => labelled.or(Selection::on_field(load_terms::field(name, ">=", "0"))),
            false => Ok(labelled),
        }
    }

    fn close_bracket(&mut self) -> Result<(), String> {
        self.take(")").then_some(()).ok_or("Bad resource requirement syntax: a bracket is not closed".into())
    }

    fn word(&mut self) -> Result<&'a str, String> {
        let quote = ["\"", "'"].into_iter().find(|quote| self.take(quote));
        let (word, rest) = self
            .rest
            .split_at(self.rest.find(|c: char| !c.is_alphanumeric() && !"-._/".contains(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        let is_whole = !word.is_empty() && quote.is_none_or(|quote| self.take(quote));
        if is_whole { Ok(word) } else { Err(format!("Expected number, string or name near {rest:?}")) }
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}

fn condition(name: &str, comparison: Option<&str>, value: &str, negated: bool) -> Result<Selection, String> {
    let equality = comparison
        .filter(|sign| matches!(*sign, "==" | "=" | "!="))
        .map(|sign| if sign == "!=" { "NotIn" } else { "In" });
    let bound = |operator, shift: i64| {
        let number = value.parse::<i64>().map_err(|_| format!("{name} can be compared only with a whole number"))?;
        Ok(Selection::on_label(name, operator, vec![number.saturating_add(shift).to_string()]))
    };
    match (name, comparison, equality) {
        ("mem" | "tmp", Some(">" | ">="), _) => {
            Ok(Selection { floors: vec![(name.into(), value.into())], ..Selection::every_host() })
        }
        _ if MEASURED.contains(&name) || matches!(name, "mem" | "tmp") => {
            Err(format!("select cannot go by {name} in this way; a queue's loadSched can, and a node's label"))
        }
        ("type" | "model", _, Some("In")) if matches!(value, "any" | "local") => Ok(Selection::every_host()),
        ("hname", _, Some(operator)) => {
            Ok(Selection::on_field(requirement("metadata.name", operator, vec![one_name(value)?])))
        }
        (_, _, Some(operator)) => Ok(Selection::on_label(name, operator, vec![value.into()])),
        (_, Some(">"), _) => bound("Gt", 0),
        (_, Some(">="), _) => bound("Gt", -1),
        (_, Some("<"), _) => bound("Lt", 0),
        (_, Some(_), _) => bound("Lt", 1),
        (_, None, _) => Ok(Selection::on_label(name, if negated { "DoesNotExist" } else { "Exists" }, Vec::new())),
    }
}

fn opposite(comparison: &str) -> &'static str {
    match comparison {
        "!=" => "==",
        ">" => "<=",
        ">=" => "<",
        "<" => ">=",
        "<=" => ">",
        _ => "!=",
    }
}

fn requirement(key: &str, operator: &str, values: Vec<String>) -> NodeSelectorRequirement {
    let values = Some(values).filter(|values| !values.is_empty());
    NodeSelectorRequirement { key: key.into(), operator: operator.into(), values }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let test = |test: &NodeSelectorRequirement| {
            format!("{} {} {}", test.key, test.operator, test.values.clone().unwrap_or_default().concat())
        };
        let term = |term: &NodeSelectorTerm| {
            Vec::from_iter(term.match_expressions.iter().chain(&term.match_fields).flatten().map(test)).join(" & ")
        };
        Selection::parse(text, &|name| name != "gen")
            .map_or_else(|problem| problem, |read| Vec::from_iter(read.terms.iter().map(term)).join(" | "))
    }

    #[test]
    fn expressions_become_node_affinity() {
        let cases = [
            ("V100", "V100 Exists "),
            ("type==any && mem>4000", ""),
            ("hname!='a' && hname!=\"B\"", "metadata.name NotIn a & metadata.name NotIn b"),
            ("!(os==x || gen>=3)", "os NotIn x & gen Lt 3"),
            ("(a || b) && !c", "a Exists  & c DoesNotExist  | b Exists  & c DoesNotExist "),
            ("scratch>=2.5 || !(Up=1 || gen>2)", "load.scratch >= 2.5 | gen Lt 3 & load.Up != 1"),
            ("defined(scratch)", "scratch Exists  | load.scratch >= 0"),
            ("defined (gen) && !defined(a)", "gen Exists  & a DoesNotExist "),
            ("a || mem>1", "mem cannot be one of several alternatives"),
            ("a b", "Bad resource requirement syntax near \"b\""),
            (&"(".repeat(99), "select is nested more than 32 deep"),
            (&["a"; 257].join("||"), "select has more than 256 alternatives"),
            (&["a"; 2049].join("&&"), "select has more than 2048 conditions, once it is multiplied out"),
        ];
        for (text, expected) in cases {
            assert_eq!(shown(text), expected);
        }
    }
}
