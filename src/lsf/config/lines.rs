//! A file's logical lines: without comments, joined at backslashes, with `#INCLUDE` and `#if` worked in.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    note::{Note, Place},
    times::{Clock, is_condition},
    week::{Week, split},
};

/// Of a file together with all that it includes.
const MOST_BYTES: usize = 16 << 20;
const LONGEST_LINE: usize = 1 << 20;
/// Of `#if`, and of `#INCLUDE`.
const DEEPEST: usize = 16;
const MOST_DIRECTIVES: usize = 10_000;
const MOST_PHASES: usize = 256;

pub struct Line {
    pub place: Place,
    /// Its words, with one space between them.
    pub text: String,
    pub when: Week,
}

struct Reader<'a> {
    lines: Vec<Line>,
    notes: &'a mut Vec<Note>,
    clock: Clock,
    phases: Vec<Week>,
    open_files: Vec<PathBuf>,
    bytes: usize,
    directives: usize,
}

/// An `#if` that is open.
struct Branch {
    place: Place,
    when: Week,
    /// What is left for the branches after this one. Nothing follows `#else`.
    rest: Option<Week>,
}

pub fn read(file: &Path, notes: &mut Vec<Note>) -> Result<Vec<Line>, Note> {
    let (lines, clock, open_files) = Default::default();
    let mut reader = Reader { lines, notes, clock, phases: vec![Week::always()], open_files, bytes: 0, directives: 0 };
    reader.splice(file, &Place::top_of(file), &Week::always())?;
    Ok(reader.lines)
}

impl Reader<'_> {
    fn splice(&mut self, file: &Path, from: &Place, outer: &Week) -> Result<(), Note> {
        let text = self.open(file).map_err(|cause| from.note(format!("cannot read {}: {cause}", file.display())))?;
        let (file, mut branches) = (Arc::<Path>::from(file), Vec::<Branch>::new());
        let mut unfinished: Option<Line> = None;
        for (line, raw) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let place = Place { file: file.clone(), line };
            if raw.contains('\0') {
                return Err(place.note("the line has a NUL, so this is no text file"));
            }
            let when = branches.last().map_or(outer, |branch| &branch.when).clone();
            let (content, is_continued) = content(raw.trim());
            if let Some(comment) = raw.trim().strip_prefix('#') {
                if comment.ends_with('\\') && unfinished.is_some() {
                    continue;
                }
                self.finish(unfinished.take());
                self.direct(comment, &place, &when, &mut branches)?;
                continue;
            }
            let line = unfinished.get_or_insert(Line { place, text: String::new(), when });
            line.text.extend(content.split_whitespace().flat_map(|word| [word, " "]));
            if line.text.len() > LONGEST_LINE {
                return Err(line.place.note(format!("the line is longer than {} MiB", LONGEST_LINE >> 20)));
            }
            if !is_continued {
                self.finish(unfinished.take());
            }
        }
        self.finish(unfinished);
        self.open_files.pop();
        branches.pop().map_or(Ok(()), |branch| Err(branch.place.note("#if has no #endif")))
    }

    fn open(&mut self, file: &Path) -> io::Result<String> {
        let refuse = |cause: String| Err(io::Error::other(cause));
        let real = fs::canonicalize(file)?;
        if !real.is_file() {
            return refuse("it is not a file".into());
        } else if self.open_files.contains(&real) {
            return refuse("it includes itself".into());
        } else if self.open_files.len() > DEEPEST {
            return refuse(format!("#INCLUDE is nested more than {DEEPEST} deep"));
        }
        let mut bytes = Vec::new();
        self.bytes += fs::File::open(&real)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if self.bytes > MOST_BYTES {
            return refuse(format!("a file and all that it includes may have {} MiB", MOST_BYTES >> 20));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        self.open_files.push(real);
        Ok(text.into())
    }

    fn finish(&mut self, line: Option<Line>) {
        self.lines.extend(line.and_then(|mut line| line.text.pop().map(|_space| line)));
    }

    /// Follows a comment that is a directive.
    fn direct(&mut self, comment: &str, place: &Place, when: &Week, branches: &mut Vec<Branch>) -> Result<(), Note> {
        let (word, rest) = comment.split_at(comment.find(|c: char| !c.is_alphanumeric()).unwrap_or(comment.len()));
        let is_spaced = rest.starts_with(char::is_whitespace);
        let (word, rest) = (word.to_ascii_lowercase(), content(rest).0.trim());
        let is_due = rest.is_empty() || !branches.is_empty();
        match word.as_str() {
            "include" if rest.starts_with('"') || (is_spaced && rest.split_whitespace().count() == 1) => {
                self.count(place)?;
                self.splice(&place.file.with_file_name("").join(rest.trim_matches('"')), place, when)?;
            }
            "if" if is_condition(rest) => {
                if branches.len() == DEEPEST {
                    return Err(place.note(format!("#if is nested more than {DEEPEST} deep")));
                }
                let condition = self.condition("#if", rest, place)?;
                let (when, rest) = (when.and(&condition), Some(when.without(&condition)));
                branches.push(Branch { place: place.clone(), when, rest });
            }
            // To read on would give the lines below to the wrong times.
            "else" | "elseif" | "elsif" if is_condition(rest.trim_start_matches(['i', 'f', 'I', 'F'])) => {
                return Err(place.note(format!("#{word} takes no condition: write #elif")));
            }
            "elif" | "else" if is_due || is_condition(rest) => {
                let stray = || place.note(format!("#{word} follows no #if or #elif"));
                let branch = branches.last_mut().ok_or_else(stray)?;
                branch.when = branch.rest.take().ok_or_else(stray)?;
                if word == "elif" {
                    let condition = self.condition("#elif", rest, place)?;
                    (branch.when, branch.rest) = (branch.when.and(&condition), Some(branch.when.without(&condition)));
                }
            }
            "endif" if is_due => drop(branches.pop().ok_or_else(|| place.note("#endif follows no #if"))?),
            _ => {}
        }
        Ok(())
    }

    fn condition(&mut self, key: &str, text: &str, place: &Place) -> Result<Week, Note> {
        self.count(place)?;
        let condition = self.clock.condition(text).map_err(|problem| place.note(format!("{key}: {problem}")))?;
        self.notes.extend(self.clock.remarks.drain(..).map(|remark| place.note(format!("{key}: {remark}"))));
        self.phases = split(&self.phases, &condition);
        if self.phases.len() > MOST_PHASES {
            return Err(place.note(format!("the file's conditions cut the week into more than {MOST_PHASES} parts")));
        }
        Ok(condition)
    }

    fn count(&mut self, place: &Place) -> Result<(), Note> {
        self.directives += 1;
        if self.directives > MOST_DIRECTIVES {
            return Err(place.note(format!("there are more than {MOST_DIRECTIVES} of #INCLUDE, #if and #elif")));
        }
        Ok(())
    }
}

/// What stands before any comment, and whether it goes on in the next line.
fn content(raw: &str) -> (&str, bool) {
    let mut is_quoted = false;
    let is_comment = |c: char| {
        is_quoted ^= c == '"';
        c == '#' && !is_quoted
    };
    let text = raw[..raw.find(is_comment).unwrap_or(raw.len())].trim_end();
    text.strip_suffix('\\').map_or((text, false), |text| (text, true))
}
