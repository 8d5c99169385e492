//! Which of the submitter's variables a job gets.

use std::{collections::BTreeMap, ffi::OsString, os::unix::ffi::OsStrExt};

/// Each of the `lists` is a value of `-env`. Returns `NAME=value`, each followed by a zero byte.
pub fn for_job<'a>(lists: impl Iterator<Item = &'a str>, own: &BTreeMap<OsString, OsString>) -> Vec<u8> {
    let items: Vec<_> = lists.flat_map(items).collect();
    let mut chosen =
        if items.is_empty() || items.iter().any(|item| item == "all") { own.clone() } else { BTreeMap::new() };
    for item in &items {
        match (item.split_once('='), item.strip_prefix('~')) {
            (Some((name, value)), _) => _ = chosen.insert(name.into(), value.into()),
            (None, Some(name)) => _ = chosen.remove(&OsString::from(name)),
            (None, None) => chosen.extend(own.get(&OsString::from(item)).map(|value| (item.into(), value.clone()))),
        }
    }
    chosen
        .iter()
        .flat_map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes(), b"\0"])
        .flatten()
        .copied()
        .collect()
}

/// A comma within a value stays there, unless a space, an exception or another assignment follows it.
fn items(list: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for piece in list.split(',') {
        match items
            .last_mut()
            .filter(|last| last.contains('=') && !piece.contains('=') && !piece.starts_with([' ', '~']))
        {
            Some(last) => *last += &format!(",{piece}"),
            None => items.push(piece.trim_start().into()),
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_add_up() {
        let own = BTreeMap::from([("A", "a$$b"), ("B", "2")].map(|(name, value)| (name.into(), value.into())));
        let cases: [(&[&str], _); 4] = [
            (&[], "A=a$$b\0B=2\0"),
            (&["none", "GPUS=0,1"], "GPUS=0,1\0"),
            (&["all, ~A, C=3"], "B=2\0C=3\0"),
            (&["B,MISSING"], "B=2\0"),
        ];
        for (lists, expected) in cases {
            assert_eq!(for_job(lists.iter().copied(), &own), expected.as_bytes());
        }
    }
}
