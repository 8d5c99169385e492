//! The fields of one line of an LSF log.

use std::{borrow::Cow, str::FromStr};

/// Each method gives `None` if the next field is missing, or is not of its kind.
pub struct Fields<'a>(pub &'a str);

impl<'a> Fields<'a> {
    pub fn text(&mut self) -> Option<Cow<'a, str>> {
        let text = self.quoted()?;
        Some(if text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() })
    }

    pub fn number<T: FromStr>(&mut self) -> Option<T> {
        self.bare()?.parse().ok()
    }

    pub fn skip(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| if self.is_at_text() { self.quoted() } else { self.bare() }.map(drop))
    }

    /// For a string that only some of LSF's kin write.
    pub fn skip_any_text(&mut self) -> Option<()> {
        let count = self.is_at_text().into();
        self.skip(count)
    }

    fn is_at_text(&mut self) -> bool {
        self.0 = self.0.trim_start();
        self.0.starts_with('"')
    }

    /// With its inner quotes still doubled.
    fn quoted(&mut self) -> Option<&'a str> {
        let inside = self.0.trim_start().strip_prefix('"')?;
        let mut end = 0;
        loop {
            end += inside.as_bytes()[end..].iter().position(|byte| *byte == b'"')?;
            if inside.as_bytes().get(end + 1) != Some(&b'"') {
                self.0 = &inside[end + 1..];
                return Some(&inside[..end]);
            }
            end += 2;
        }
    }

    /// A quote ends it too, since some records lack the space before a string.
    fn bare(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let end = rest.bytes().position(|byte| !byte.is_ascii_graphic() || byte == b'"').unwrap_or(rest.len());
        self.0 = &rest[end..];
        (end > 0).then(|| &rest[..end])
    }
}
