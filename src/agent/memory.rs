//! Memory and swap, from `meminfo` and `vmstat`.
//!
//! The `procfs` crate refuses a `meminfo` that lacks any of sixteen lines, and sandboxed kernels print fewer.

use std::{fs, path::Path};

use anyhow::{Context, bail};

/// What the kernel reckons that new work can have without swapping. Free memory leaves out cache that can be dropped,
/// and free plus cache includes tmpfs and shared memory, which cannot.
pub fn available_bytes(meminfo: &Path) -> anyhow::Result<f64> {
    bytes(&fs::read_to_string(meminfo)?, "MemAvailable")
}

pub fn free_swap_bytes(meminfo: &Path) -> anyhow::Result<f64> {
    bytes(&fs::read_to_string(meminfo)?, "SwapFree")
}

/// Pages swapped in and out since boot. The `pgpg` counters would add all file traffic, which is the `io` index.
pub fn swapped_pages(vmstat: &Path) -> anyhow::Result<u64> {
    let text = fs::read_to_string(vmstat)?;
    let pages = |name| match words_after(&text, name)?[..] {
        [count] if let Ok(count) = count.parse::<u64>() => Ok(count),
        ref words => bail!("{name} is {:?}, not a count", words.join(" ")),
    };
    Ok(pages("pswpin")?.wrapping_add(pages("pswpout")?))
}

fn bytes(meminfo: &str, name: &str) -> anyhow::Result<f64> {
    match words_after(meminfo, name)?[..] {
        [kibibytes, "kB"] if let Ok(kibibytes) = kibibytes.parse::<u64>() => Ok(kibibytes as f64 * 1024.0),
        ref words => bail!("{name} is {:?}, not a whole number of kB", words.join(" ")),
    }
}

fn words_after<'a>(text: &'a str, name: &str) -> anyhow::Result<Vec<&'a str>> {
    let rest = text.lines().find_map(|line| line.trim_start().strip_prefix(name)?.strip_prefix([':', ' ']));
    Ok(rest.with_context(|| format!("no {name} line"))?.split_whitespace().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_is_not_whole_kilobytes_is_refused_and_quoted() {
        for figure in ["618", "59 GB", "-1 kB", "1,024 kB", "NaN kB", ""] {
            let error = bytes(&format!("MemAvailable:   {figure}\n"), "MemAvailable").unwrap_err();
            assert_eq!(error.to_string(), format!("MemAvailable is {figure:?}, not a whole number of kB"));
        }
    }

    #[test]
    fn a_longer_name_is_not_mistaken_for_the_one_wanted() {
        assert_eq!(words_after("pswpin_zero 7\npswpin 3\n", "pswpin").unwrap(), ["3"]);
    }
}
