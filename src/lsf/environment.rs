//! Which of the submitter's variables a job gets.

use std::{collections::BTreeMap, ffi::OsString, os::unix::ffi::OsStrExt};

/// They describe the submitter's own job or devices. A pod has each only where it applies, so it might not replace them.
const NOT_INHERITED: [&str; 7] = [
    "LSB_JOBINDEX_END",
    "LSB_JOBINDEX_STEP",
    "SLUICE_MASTER",
    "SLUICE_RANK",
    "SLUICE_TASKS",
    "CUDA_VISIBLE_DEVICES",
    "NVIDIA_VISIBLE_DEVICES",
];

/// Each of the `lists` is a value of `-env`. Returns `NAME=value`, each followed by a zero byte.
pub fn for_job<'a>(lists: impl Iterator<Item = &'a str>, own: &BTreeMap<OsString, OsString>) -> Vec<u8> {
    let items: Vec<_> = lists.flat_map(items).collect();
    let mut chosen =
        if items.is_empty() || items.iter().any(|item| item == "all") { own.clone() } else { BTreeMap::new() };
    chosen.retain(|name, _| !NOT_INHERITED.iter().any(|left_out| name == left_out));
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

    #[test]
    fn what_describes_the_submitters_job_is_passed_on_only_by_name() {
        let names = ["CUDA_VISIBLE_DEVICES", "LSB_JOBINDEX_END", "SLUICE_NAMESPACE", "SLUICE_RANK"];
        let own = BTreeMap::from(names.map(|name| (name.into(), "1".into())));
        let given = |lists: &[&str]| String::from_utf8(for_job(lists.iter().copied(), &own)).unwrap();
        assert_eq!(given(&[]), "SLUICE_NAMESPACE=1\0");
        let asked = given(&["all, SLUICE_RANK, CUDA_VISIBLE_DEVICES=2"]);
        assert_eq!(asked, "CUDA_VISIBLE_DEVICES=2\0SLUICE_NAMESPACE=1\0SLUICE_RANK=1\0");
    }
}
