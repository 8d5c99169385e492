//! The sections of a requirement string: `select[...] rusage[...] span[...]`.

use std::fmt;

pub const USAGE_SEPARATORS: [char; 2] = [':', ','];

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    Select,
    Rusage,
    Span,
    Affinity,
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section<'a> {
    /// Its name, if that is none of those known.
    pub kind: Result<Kind, &'a str>,
    pub inside: &'a str,
}

impl<'a> Section<'a> {
    /// Text outside any brackets is a `select`.
    pub fn all_in(mut rest: &'a str) -> Result<Vec<Self>, &'static str> {
        if rest.contains('{') {
            return Err("compound and alternative requirements are not supported");
        }
        let bare = |inside: &'a str| (!inside.trim().is_empty()).then_some(Self { kind: Ok(Kind::Select), inside });
        let mut sections = Vec::new();
        while let Some((before, after)) = rest.split_once('[') {
            let (inside, after) = after.split_once(']').ok_or("a bracket is not closed")?;
            let (outside, name) = before.trim_end().rsplit_once(char::is_whitespace).unwrap_or(("", before.trim()));
            sections.extend(bare(outside));
            sections.push(Self { kind: name.parse().map_err(|_| name), inside });
            rest = after;
        }
        sections.extend(bare(rest));
        Ok(sections)
    }

    /// A section for each demand that can be told from the others.
    pub fn demands(self) -> impl Iterator<Item = Self> {
        let items = match self.kind {
            _ if self.inside.contains("||") => vec![self.inside],
            Ok(Kind::Rusage) => self.inside.split(USAGE_SEPARATORS).collect(),
            Ok(Kind::Select) if !self.inside.contains('(') => self.inside.split("&&").collect(),
            _ => vec![self.inside],
        };
        items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(move |inside| Self { inside, ..self })
    }
}

impl fmt::Display for Section<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Ok(kind) => write!(f, "{kind}[{}]", self.inside),
            Err(name) => write!(f, "{name}[{}]", self.inside),
        }
    }
}

#[test]
fn a_string_falls_into_single_demands() {
    let sections = Section::all_in("a && b\tRUSAGE[mem=1:x=2]select[c || d && e] cu[f] (g && h)").unwrap();
    let demands = Vec::from_iter(sections.into_iter().flat_map(Section::demands).map(|demand| demand.to_string()));
    assert_eq!(
        demands.join(" "),
        "select[a] select[b] rusage[mem=1] rusage[x=2] select[c || d && e] cu[f] select[(g && h)]"
    );
    assert_eq!(Section::all_in("span[hosts=1"), Err("a bracket is not closed"));
}
