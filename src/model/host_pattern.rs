//! Condensed host names: `node[01-16]`, `r[1,3]n[08:10]`, `gpu-*`.

use std::str::FromStr;

/// The longest name that a node can have.
const LONGEST: usize = 253;

/// A set of host names. It is matched, never expanded, so a wide range costs nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPattern(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Byte(u8),
    Anything,
    Number(Vec<Range>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Range {
    first: u64,
    last: u64,
    /// Numbers are padded with zeros to as many digits as the first was written with.
    width: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pattern:?} {problem}; write names such as node01, node[01-16], r[1,3]n[08:10] or gpu-*")]
pub struct BadPattern {
    pattern: String,
    problem: &'static str,
}

impl HostPattern {
    pub fn matches_all(&self) -> bool {
        self.0.iter().all(|piece| *piece == Piece::Anything)
    }

    pub fn matches(&self, name: &str) -> bool {
        // Every offset in the name that the pieces so far can reach. Backtracking could take exponential time.
        let mut reached = vec![0];
        for piece in &self.0 {
            let Some(&nearest) = reached.first() else { return false };
            match piece {
                Piece::Byte(byte) => reached.retain_mut(|at| {
                    *at += 1;
                    name.as_bytes().get(*at - 1) == Some(byte)
                }),
                Piece::Anything => reached = (nearest..=name.len()).collect(),
                Piece::Number(ranges) => {
                    let listed = |digits: &str| ranges.iter().any(|range| range.holds(digits));
                    let ends = |at: usize| (at + 1..at + 20).filter(move |end| name.get(at..*end).is_some_and(listed));
                    reached = reached.into_iter().flat_map(ends).collect();
                    reached.sort_unstable();
                    reached.dedup();
                }
            }
        }
        reached.last() == Some(&name.len())
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        if text.is_empty() || text.len() > LONGEST {
            return Err("must have 1 to 253 characters");
        }
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(first) = rest.bytes().next() {
            let (piece, length) = match first {
                b'*' => (Piece::Anything, 1),
                b'[' => {
                    let (list, _) = rest[1..].split_once(']').ok_or("has a bracket that is not closed")?;
                    (Piece::Number(list.split(',').map(Range::parse).collect::<Result<_, _>>()?), list.len() + 2)
                }
                b'-' | b'.' => (Piece::Byte(first), 1),
                _ if first.is_ascii_alphanumeric() => (Piece::Byte(first.to_ascii_lowercase()), 1),
                _ => return Err("has a character that no node name has"),
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(Self(pieces))
    }
}

impl FromStr for HostPattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Self, BadPattern> {
        Self::parse(text.trim()).map_err(|problem| BadPattern { pattern: text.into(), problem })
    }
}

impl Range {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (first, last) = text.split_once(['-', ':']).unwrap_or((text, text));
        let number = |digits: &str| digits.trim().parse().map_err(|_| "has something other than numbers in brackets");
        let range = Self { first: number(first)?, last: number(last)?, width: first.trim().len() };
        if range.first > range.last { Err("has a range that runs backwards") } else { Ok(range) }
    }

    fn holds(&self, digits: &str) -> bool {
        let padded_alike = digits.len() == self.width || (digits.len() > self.width && !digits.starts_with('0'));
        padded_alike && digits.parse().is_ok_and(|number| (self.first..=self.last).contains(&number))
    }
}

/// Whether a name matches a pattern in which `*` stands for any text, and nothing else is special.
pub fn matches_wildcards(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_exactly_the_names_that_it_stands_for() {
        let cases: [(&str, &[&str], &[&str]); 7] = [
            ("r[1,3]n[08:10]", &["r1n08", "r1n10", "r3n09"], &["r2n08", "r1n8", "r1n11", "r1n080", "r1n08x"]),
            ("node[1-16]", &["node1", "node16"], &["node01", "node17", "node0", "node"]),
            ("gpu-*", &["gpu-", "gpu-a.example"], &["gpu", "xgpu-1"]),
            ("*-[1-2]*z", &["a-b-2z", "-19z"], &["a-3z"]),
            ("n[1-9][00-99]", &["n100", "n999"], &["n10", "n1000"]),
            (" Node[1, 3 - 4] ", &["node1", "node4"], &["node2"]),
            ("n[0-9999999999999]", &["n0", "n123456789"], &["n00", "né"]),
        ];
        for (text, members, others) in cases {
            let pattern: HostPattern = text.parse().unwrap();
            assert!(members.iter().all(|name| pattern.matches(name)), "{text}");
            assert!(!others.iter().any(|name| pattern.matches(name)), "{text}");
        }
    }

    #[test]
    fn says_what_is_wrong_with_a_pattern() {
        let cases = [("n[1-", "not closed"), ("n[9-1]", "backwards"), ("n[a]", "numbers"), ("é", "character")];
        for (text, problem) in cases {
            assert!(text.parse::<HostPattern>().unwrap_err().to_string().contains(problem), "{text}");
        }
    }

    #[test]
    fn many_wildcards_do_not_backtrack() {
        let pattern: HostPattern = format!("{}b", "*a".repeat(100)).parse().unwrap();
        assert!(!pattern.matches(&"a".repeat(250)));
    }
}
