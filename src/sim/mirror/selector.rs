//! Field and label selectors, in the two forms that the commands use: `key=value` and `key!=value`.

/// Each term is a key, whether it must be equal, and a value.
pub struct Selector(Vec<(String, bool, String)>);

impl Selector {
    pub fn parse(text: &str) -> Self {
        let (mut terms, mut characters) = (vec![String::new()], text.chars());
        while let Some(character) = characters.next() {
            match (character, terms.last_mut()) {
                ('\\', Some(term)) => term.extend(characters.next()),
                (',', _) | (_, None) => terms.push(String::new()),
                (_, Some(term)) => term.push(character),
            }
        }
        let term = |term: &String| {
            let (key, value) = term.split_once('=')?;
            Some((key.trim_end_matches('!').into(), !key.ends_with('!'), value.into()))
        };
        Self(terms.iter().filter_map(term).collect())
    }

    /// `has` says whether an object has a value under a key.
    pub fn admits(&self, has: impl Fn(&str, &str) -> bool) -> bool {
        self.0.iter().all(|(key, is_equal, value)| has(key, value) == *is_equal)
    }

    pub fn wanted(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(named, is_equal, _)| named == key && *is_equal).map(|(.., value)| &**value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_comma_is_part_of_a_value() {
        let selector = Selector::parse(r"spec.user=cn\=a\,o\\b,status.phase!=Done");
        assert_eq!(selector.wanted("spec.user"), Some(r"cn=a,o\b"));
        assert!(selector.admits(|key, _| key == "spec.user"));
        assert!(!selector.admits(|_, _| true));
        assert!(Selector::parse("").admits(|_, _| false));
    }
}
