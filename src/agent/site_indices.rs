//! The site's own load indices, from a file that a script on the node keeps writing.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Read,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::{Context, ensure};

use crate::model::{
    load::{Load, LoadIndex},
    site_index::{MOST_SITE_INDICES, SiteIndex},
};

const LARGEST_FILE: u64 = 64 << 10;
/// A last line without its line break may be cut short, unless the file has been left alone for so long.
const SETTLED_AFTER: Duration = Duration::from_secs(2);
const MOST_PROBLEMS_LOGGED: usize = 8;

pub struct SiteIndices {
    file: PathBuf,
    expiry: Duration,
    /// Each with when it was written. It outlasts its line, so that a file that is being rewritten closes no host.
    values: BTreeMap<SiteIndex, (f64, SystemTime)>,
    /// Those of the last reading, so that each is logged once.
    problems: BTreeSet<String>,
}

impl SiteIndices {
    pub fn new(file: PathBuf, expiry: Duration) -> Self {
        Self { file, expiry, values: BTreeMap::new(), problems: BTreeSet::new() }
    }

    /// `now` is by the clock that stamps the file.
    pub fn sample(&mut self, now: SystemTime) -> Load {
        self.values.retain(|_, (_, written)| apart(now, *written) <= self.expiry);
        let problems = self.read(now).unwrap_or_else(|error| vec![format!("{error:#}")]);
        let problems = BTreeSet::from_iter(problems.into_iter().take(MOST_PROBLEMS_LOGGED));
        for problem in problems.difference(&self.problems) {
            tracing::warn!(path = %self.file.display(), problem, "leaving out site indices");
        }
        self.problems = problems;
        self.values.iter().map(|(index, (value, _))| (LoadIndex::Site(*index), *value)).collect()
    }

    /// Returns what is wrong with each line that it leaves out.
    fn read(&mut self, now: SystemTime) -> anyhow::Result<Vec<String>> {
        // To open a pipe would block the agent.
        ensure!(fs::metadata(&self.file)?.is_file(), "it is not a regular file");
        let (file, mut bytes) = (File::open(&self.file)?, Vec::new());
        (&file).take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is larger than {LARGEST_FILE} bytes");
        let written = file.metadata()?.modified()?;
        ensure!(apart(now, written) <= self.expiry, "it was not written within {:?} of now", self.expiry);

        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let is_whole = |line: &&str| line.ends_with('\n') || apart(now, written) >= SETTLED_AFTER;
        let lines = (1..).zip(text.split_inclusive('\n').filter(is_whole));
        let problem = |(number, line)| Some(format!("line {number}: {:#}", self.take(line, written).err()?));
        Ok(lines.filter_map(problem).collect())
    }

    fn take(&mut self, line: &str, written: SystemTime) -> anyhow::Result<()> {
        for (index, value) in parse(line)? {
            let has_room = self.values.len() < MOST_SITE_INDICES || self.values.contains_key(&index);
            ensure!(has_room, "a host may have at most {MOST_SITE_INDICES} site indices");
            self.values.insert(index, (value, written));
        }
        Ok(())
    }
}

/// A time far ahead is no more to be trusted than one long past.
fn apart(one: SystemTime, other: SystemTime) -> Duration {
    one.duration_since(other).unwrap_or_else(|ahead| ahead.duration())
}

/// Its errors quote nothing but valid names, since the path may lead to any file.
fn parse(line: &str) -> anyhow::Result<Vec<(SiteIndex, f64)>> {
    let words = line.split('#').next().unwrap_or_default().split(|c: char| c.is_whitespace() || matches!(c, '=' | ':'));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let pairs = match &words[..] {
        // An ELIM starts its line with the number of indices.
        [count, pairs @ ..] if count.parse() == Ok(pairs.len() / 2) => pairs,
        pairs => pairs,
    };
    let (pairs, rest) = pairs.as_chunks();
    ensure!(rest.is_empty(), "write a name and a number, such as: scratch 250");
    let read = |[name, value]: &[&str; 2]| {
        let index: SiteIndex = name.parse()?;
        let value = value.parse().ok().filter(|value| (0.0..f64::INFINITY).contains(value));
        Ok((index, value.with_context(|| format!("{index} needs a number from 0 up with no unit, such as 2.5"))?))
    };
    pairs.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    struct Node {
        indices: SiteIndices,
        _directory: TempDir,
    }

    fn second(count: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(count)
    }

    impl Node {
        fn new() -> Self {
            let directory = TempDir::new().unwrap();
            let indices = SiteIndices::new(directory.path().join("indices"), Duration::from_mins(1));
            Self { indices, _directory: directory }
        }

        fn write(&mut self, at: u64, text: impl AsRef<[u8]>) -> &mut Self {
            fs::write(&self.indices.file, text).unwrap();
            File::open(&self.indices.file).unwrap().set_modified(second(at)).unwrap();
            self
        }

        fn read(&mut self, at: u64) -> String {
            let load = self.indices.sample(second(at));
            Vec::from_iter(load.iter().map(|(index, value)| format!("{index}={value}"))).join(" ")
        }

        fn problems(&self) -> String {
            Vec::from_iter(self.indices.problems.iter().cloned()).join("; ")
        }
    }

    #[test]
    fn every_way_of_writing_gives_the_same_indices() {
        let utf16 = Vec::from_iter("\u{feff}jobs 3\r\nscratch 2.5\r\n".encode_utf16().flat_map(u16::to_le_bytes));
        let texts = [
            "scratch 2.5\njobs 3\n",
            "\u{feff}# site\r\n\r\n  Scratch\t2.5  # GB\r\nJOBS = 3",
            "scratch: 9\rjobs=3\rscratch: 25e-1\r",
            "2 scratch 2.5 jobs 3\n",
        ];
        for text in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
            let mut node = Node::new();
            assert_eq!((&*node.write(0, text).read(5), &*node.problems()), ("jobs=3 scratch=2.5", ""));
        }
    }

    #[test]
    fn a_bad_line_is_named_and_spoils_no_other() {
        let cases = [
            ("a", "write a name and a number"),
            ("3 a 1 b 2", "write a name and a number"),
            ("mem 5", "mem is a built-in index"),
            ("a-b 5", "an index's name has up to 30 letters"),
        ];
        let numbers = ["a 1,5", "a 10G", "a -1", "a NaN", "a inf"].map(|line| (line, "a needs a number"));
        for (line, problem) in cases.into_iter().chain(numbers) {
            let mut node = Node::new();
            assert_eq!(node.write(0, format!("x 1\n{line}\ny 2\n")).read(0), "x=1 y=2", "{line}");
            assert!(node.problems().starts_with(&format!("line 2: {problem}")), "{}", node.problems());
        }
    }

    #[test]
    fn a_value_outlasts_a_half_written_or_missing_file_until_it_expires() {
        let mut node = Node::new();
        assert_eq!(node.write(0, "a 100\nb 200\n").read(0), "a=100 b=200");
        assert_eq!(node.write(10, "").read(10), "a=100 b=200");
        assert_eq!(node.write(10, "a 150\nb 2").read(11), "a=150 b=200");
        fs::remove_file(&node.indices.file).unwrap();
        assert_eq!([60, 61, 71].map(|at| node.read(at)), ["a=150 b=200", "a=150", ""]);
        assert!(node.problems().contains("No such file"));
    }

    #[test]
    fn a_file_that_is_stale_huge_or_no_file_gives_nothing() {
        let mut node = Node::new();
        for now in [39, 161] {
            assert_eq!(node.write(100, "a 1\n").read(now), "");
            assert_eq!(node.problems(), "it was not written within 60s of now");
        }
        assert_eq!(node.write(0, "a 1\n".repeat(16_385)).read(0), "");
        assert_eq!(node.problems(), "it is larger than 65536 bytes");
        node.indices.file.pop();
        assert_eq!((&*node.read(0), &*node.problems()), ("", "it is not a regular file"));
    }

    #[test]
    fn indices_past_the_limit_are_left_out() {
        let mut node = Node::new();
        let read = node.write(0, String::from_iter((1..=33).map(|nth| format!("a{nth} 1\n")))).read(0);
        assert_eq!(read.split(' ').count(), 32);
        assert_eq!(node.problems(), "line 33: a host may have at most 32 site indices");
    }
}
