//! A file's sections, horizontal or vertical, as records.

use std::{cell::Cell, path::Path};

use super::{
    lines::{self, Line},
    note::{Note, Place},
    record::{Record, Setting, join_branches},
    unmapped,
    week::Week,
};

/// The kinds of section whose entries may be written once for each branch of an `#if`, and what names an entry.
const NAMED_BY: [(&str, &str); 4] =
    [("Queue", "QUEUE_NAME"), ("Application", "NAME"), ("HostGroup", "GROUP_NAME"), ("UserGroup", "GROUP_NAME")];
const TEXTS: [&str; 2] = ["DESCRIPTION", "MESSAGE"];

/// A file that is not there has no sections.
#[derive(Default)]
pub struct File {
    kinds: indexmap::IndexMap<String, Kind>,
    notes: Vec<Note>,
}

/// All sections of one kind.
#[derive(Default)]
struct Kind {
    beginnings: Vec<(Place, String)>,
    records: Vec<Record>,
    /// Lines that make no sense.
    notes: Vec<Note>,
    is_read: Cell<bool>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self, Note> {
        let mut file = Self::default();
        let mut open: Option<(Line, String, Vec<Line>)> = None;
        for line in lines::read(path, &mut file.notes)? {
            match (marker(&line.text), open.take()) {
                (Some((true, name)), None) => open = Some((line, name, Vec::new())),
                (Some((false, name)), Some((begin, begun, body))) if name.eq_ignore_ascii_case(&begun) => {
                    file.kinds.entry(name.to_ascii_uppercase()).or_default().add(begin, begun, body);
                }
                (Some(_), Some((begin, begun, _))) => {
                    let (text, at) = (&line.text, line.place.line);
                    return Err(begin
                        .place
                        .note(format!("Begin {begun} has no End {begun} before {text} (line {at})")));
                }
                (Some((_, name)), None) => return Err(line.place.note(format!("End {name} has no Begin {name}"))),
                (None, None) => file.notes.push(skipped(&line, "it is outside any section")),
                (None, Some(section)) => open.insert(section).2.push(line),
            }
        }
        if let Some((begin, name, _)) = open {
            return Err(begin.place.note(format!("Begin {name} has no End {name}")));
        }
        for (name, key) in NAMED_BY {
            if let Some(kind) = file.kinds.get_mut(&name.to_ascii_uppercase()) {
                kind.records = join_branches(std::mem::take(&mut kind.records), key);
            }
        }
        Ok(file)
    }

    /// lsf.conf has no sections, and counts as one of Parameters.
    pub fn read_flat(path: &Path) -> Result<Self, Note> {
        let mut file = Self::default();
        let lines = lines::read(path, &mut file.notes)?;
        file.kinds.entry("PARAMETERS".into()).or_default().add_keys(Place::top_of(path), Week::always(), lines);
        Ok(file)
    }

    pub fn records(&self, kind: &str) -> &[Record] {
        let kind = self.kinds.get(&kind.to_ascii_uppercase());
        kind.inspect(|kind| kind.is_read.set(true)).map_or(&[], |kind| &kind.records)
    }

    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.notes.clone();
        for (key, kind) in &self.kinds {
            if kind.is_read.get() {
                notes.extend(kind.notes.iter().cloned().chain(kind.records.iter().flat_map(Record::notes)));
            } else {
                let reason = unmapped::reason(key);
                let whole = |(place, name): &(Place, _)| place.note(format!("{name}: section left out: {reason}"));
                notes.extend(kind.beginnings.iter().map(whole));
            }
        }
        notes
    }
}

impl Kind {
    fn add(&mut self, begin: Line, name: String, body: Vec<Line>) {
        // There is one set of parameters, however many sections state it.
        let is_shared = name.eq_ignore_ascii_case("Parameters");
        self.beginnings.push((begin.place.clone(), name));
        if is_shared {
            self.add_keys(begin.place, Week::always(), body);
            self.records = Vec::from_iter(self.records.drain(..).reduce(|mut first, next| {
                first.absorb(next);
                first
            }));
        } else if body.iter().any(|line| assignment(&line.text).is_some()) {
            self.add_keys(begin.place, begin.when, body);
        } else {
            self.add_rows(body);
        }
    }

    fn add_keys(&mut self, place: Place, when: Week, body: Vec<Line>) {
        let mut settings = Vec::new();
        for line in body {
            match assignment(&line.text) {
                Some((key, value)) => settings.extend(setting(key, value, &line)),
                None => self.notes.push(skipped(&line, "it is not KEY = value")),
            }
        }
        self.add_record(Record::new(place, when, settings));
    }

    fn add_rows(&mut self, body: Vec<Line>) {
        let Some((first, rows)) = body.split_first() else { return };
        let mut header = Vec::from_iter(first.text.split(' '));
        for line in rows {
            let Some(cells) = cells(&line.text) else {
                self.notes.push(skipped(line, "its brackets do not match"));
                continue;
            };
            // Each branch of an #if may have its own header.
            if cells[0].eq_ignore_ascii_case(header[0]) {
                header = cells;
                continue;
            }
            let counts = format!("the row has {} cells for {} columns", cells.len(), header.len());
            if cells.len() > header.len() {
                self.notes.push(skipped(line, &counts));
                continue;
            } else if cells.len() < header.len() {
                self.notes.push(line.place.note(format!("{}: {counts}, so the last are taken as empty", cells[0])));
            }
            let settings = header.iter().zip(cells).filter_map(|(key, cell)| setting(key, cell, line));
            self.add_record(Record::new(line.place.clone(), line.when.clone(), settings.collect()));
        }
    }

    fn add_record(&mut self, record: Record) {
        if record.when.is_never() {
            self.notes.push(record.place.note("#if: left out: the condition of this entry never holds"));
        } else {
            self.records.push(record);
        }
    }
}

/// `Begin X`, which is true, or `End X`.
fn marker(text: &str) -> Option<(bool, String)> {
    let (word, name) = text.split_once(' ').filter(|(_, name)| name.chars().all(char::is_alphanumeric))?;
    let is_begin = word.eq_ignore_ascii_case("Begin");
    (is_begin || word.eq_ignore_ascii_case("End")).then(|| (is_begin, name.into()))
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()))?;
    (!key.is_empty() && !key.contains([' ', '('])).then(|| (key, enclosed(value, '"', '"')))
}

/// Brackets may stand around a list, in a row or after a key. An empty one, or a dash, is as if it were not there.
fn setting(key: &str, value: &str, line: &Line) -> Option<Setting> {
    let is_text = TEXTS.iter().any(|text| key.eq_ignore_ascii_case(text));
    let list = Some(enclosed(value, '(', ')')).filter(|inner| !is_text && cells(inner).is_some());
    let value = list.unwrap_or(value);
    (!matches!(value, "" | "-")).then(|| Setting::new(key, value, line.place.clone(), line.when.clone()))
}

/// Without the pair that stands around all of it, if there is one.
fn enclosed(text: &str, open: char, close: char) -> &str {
    let inner = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
    inner.filter(|inner| open != close || !inner.contains(open)).unwrap_or(text).trim()
}

/// Splits at the spaces that are outside brackets.
pub fn cells(text: &str) -> Option<Vec<&str>> {
    let (mut cells, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, byte) in text.bytes().chain(*b" ").enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.checked_sub(1)?,
            b' ' if depth == 0 => {
                cells.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    cells.retain(|cell| !cell.is_empty());
    (depth == 0).then_some(cells)
}

fn skipped(line: &Line, reason: &str) -> Note {
    let word = String::from_iter(line.text.chars().take_while(|c| !" =".contains(*c)).take(40));
    line.place.note(format!("{word}: left out: {reason}"))
}
