//! LSF's names for queues, hosts and profiles, as Kubernetes will take them.

pub const LONGEST: usize = 63;

/// Kubernetes has only small letters in names, and no underscores.
pub fn one_name(text: &str) -> Result<String, &'static str> {
    if text.contains(' ') { Err("name only one") } else { Ok(text.to_lowercase().replace('_', "-")) }
}

/// What bsub makes of a name, less whatever Kubernetes would still refuse.
pub fn valid(name: &str) -> String {
    let name = one_name(&name.replace(' ', "-")).unwrap_or_default();
    let name = String::from_iter(name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }));
    let parts = name[..name.len().min(LONGEST)].split('.').map(|part| part.trim_matches('-'));
    let name = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(".");
    if name.is_empty() { "unnamed".into() } else { name }
}

#[test]
fn a_valid_name_is_what_bsub_gives_if_that_will_do() {
    assert_eq!(["Big_Mem", "_test", "a b/c.", "__"].map(valid), ["big-mem", "test", "a-b-c", "unnamed"]);
}
