use std::{fs, path::Path};

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use super::{Site, site, try_import};
use crate::{api::window::Window, lsf::config::times::Clock, model::time::Time, sim::config::Config};

const TOKENS: [&str; 24] = [
    "",
    "(",
    ")",
    "[",
    "]",
    "~",
    "*",
    "@",
    "=",
    "\\",
    "\"",
    "#",
    "\n",
    " ",
    "-",
    "+",
    "/",
    ":",
    "0",
    "é",
    "all",
    "!",
    "99999999999999999999",
    "1e308",
];

/// Every file of the example site, as if they were in one folder.
fn example() -> Vec<(String, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("e2e/fixtures/lsf-site");
    let folders = [top.join("lsbatch/chipworks/configdir"), top].map(|folder| fs::read_dir(folder).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let read = |path: &Path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap());
    let mut files = Vec::from_iter(paths.map(|path| read(&path)));
    files.sort();
    files
}

fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect()
}

/// The line, written in another way that means the same.
fn respelt(line: &str, way: u8) -> String {
    let is_directive = line.starts_with('#');
    match (way, line.split_once('=')) {
        (0, _) => line.replace(' ', "\t  "),
        (1, _) if line.starts_with("Begin") || line.starts_with("End") => line.to_uppercase(),
        (1, Some((key, value))) => format!("{}={value}", key.to_lowercase()),
        (2, _) if !line.ends_with('\\') => format!("{line} # a comment\n\n# and = another"),
        (3, _) if !is_directive => line.replacen(' ', " \\\n ", 1),
        _ => format!("  {line}  "),
    }
}

/// Lines move, so their numbers are left out.
fn gist(Site { objects, manifests, notes }: Site) -> Site {
    let text = |note: &String| note.split_once(": ").unwrap().1.to_lowercase();
    Site { objects, manifests, notes: notes.iter().map(text).collect() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn respelling_changes_nothing(ways in prop::collection::vec(0..5u8, 200), windows: bool) {
        let (files, mut ways) = (example(), ways.into_iter().cycle());
        let other = Vec::from_iter(files.iter().map(|(name, text)| {
            let text = Vec::from_iter(text.lines().zip(&mut ways).map(|(line, way)| respelt(line, way))).join("\n");
            (name.clone(), if windows { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text })
        }));
        prop_assert_eq!(gist(site(&borrowed(&other))), gist(site(&borrowed(&files))));
    }

    #[test]
    fn a_mutated_site_is_refused_at_a_line_or_gives_sound_manifests(
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..4usize, select(&TOKENS)), 1..8),
    ) {
        let mut files = example();
        for (file, at, length, token) in edits {
            let text = &mut file.get_mut(&mut files).1;
            let from = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(from..text.floor_char_boundary(from + length), token);
        }
        match try_import(&borrowed(&files)) {
            Ok(site) => drop(Config::parse(&site.manifests).unwrap()),
            Err(refusal) => prop_assert!(refusal.split(':').nth(1).unwrap().parse::<u32>().is_ok(), "{}", refusal),
        }
    }

    #[test]
    fn noise_is_refused_or_reported(noise in prop::collection::vec(any::<u8>(), 0..200), file: Index) {
        let bytes = [b"x", &noise[..]].concat();
        let name = file.get(&example()).0.replace("requeue", "lsf");
        prop_assert!(!try_import(&[(&name, bytes)]).is_ok_and(|site| site.notes.is_empty()));
    }

    #[test]
    fn a_condition_holds_just_when_its_window_is_open(
        ends in prop::array::uniform6(0..24u32),
        days in [0..8u32, 0..8],
    ) {
        let [a, b, c, d, e, f] = ends;
        let parts = [format!("{a}-{b}:30"), format!("{}:{c}:00-{}:{d}:00", days[0], days[1]), format!("{e}-{f}")];
        let condition = format!("time({}) && !time({}) || time({})", parts[0], parts[1], parts[2]);
        let whole = Clock::default().condition(&condition).unwrap().window().unwrap().to_model();
        let parts = parts.map(|part| Window::to_model(&Clock::default().window(&part).unwrap()));
        for time in (0..7 * 48).map(|half_hours| Time(half_hours * 1_800_000)) {
            let [first, second, third] = parts.each_ref().map(|part| part.contains(time));
            prop_assert_eq!(whole.contains(time), first && !second || third);
        }
    }
}
