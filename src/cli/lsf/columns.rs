//! Listings in LSF's manner: a fixed table, or the fields that `-o` picks, as text or JSON.

use anyhow::{Context, ensure};
use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::{
    cli::output::{aligned, print, printable},
    lsf::options::{Arguments, Opt, supported},
};

pub const FORMATS: &[Opt] = &[
    supported("-o FORMAT", "`field[:[-]width] … [delimiter='c']`. An unknown field gets the list of them"),
    supported("-json", "The same, as JSON"),
    supported("-noheader", "Leaves out the heading"),
];

pub struct Field<'a, T> {
    /// Its title, then its other names.
    names: &'a str,
    width: u16,
    reader: Reader<T>,
}

/// Gives a field's value, which is empty if it has none.
enum Reader<T> {
    Fixed(fn(&T) -> String),
    ByTitle(fn(&T, &str) -> String),
}

impl<T> Clone for Reader<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reader<T> {}

pub const fn field<T>(names: &'static str, width: u16, value: fn(&T) -> String) -> Field<'static, T> {
    Field { names, width, reader: Reader::Fixed(value) }
}

/// The fixed fields, and one more for each of the `titles`.
pub fn extended<'a, T>(fixed: &[Field<'a, T>], titles: &[&'a str], value: fn(&T, &str) -> String) -> Vec<Field<'a, T>> {
    let more = titles.iter().map(|names| Field { names, width: 0, reader: Reader::ByTitle(value) });
    fixed.iter().map(|field| Field { ..*field }).chain(more).collect()
}

pub struct Listing<'a, T> {
    pub command: &'a str,
    pub fields: &'a [Field<'a, T>],
    /// The fields of the fixed table.
    pub usual: &'a str,
}

struct Column<'a, T> {
    field: &'a Field<'a, T>,
    /// Negative to align it right.
    width: Option<i16>,
}

pub fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl<T> Field<'_, T> {
    fn value(&self, row: &T) -> String {
        match self.reader {
            Reader::Fixed(value) => value(row),
            Reader::ByTitle(value) => value(row, self.title()),
        }
    }

    fn title(&self) -> &str {
        self.names.split(' ').next().unwrap_or_default()
    }

    fn cell(&self, row: &T) -> String {
        Some(self.value(row)).filter(|value| !value.is_empty()).unwrap_or("-".into())
    }
}

impl<T> Listing<'_, T> {
    /// In JSON, the `errors` are further records.
    pub fn print(&self, arguments: &Arguments, rows: &[T], errors: Vec<Value>) -> anyhow::Result<()> {
        if !arguments.has("-json") {
            let lines = self.lines(arguments, rows)?;
            return if rows.is_empty() {
                Ok(())
            } else {
                print(&lines[usize::from(arguments.has("-noheader"))..].join("\n"))
            };
        }
        let columns = self.columns(arguments.get("-o").unwrap_or(self.usual))?.0;
        let record = |row| {
            let values =
                columns.iter().map(|Column { field, .. }| (field.title().to_uppercase(), field.value(row).into()));
            Value::from(Map::from_iter(values))
        };
        let records = Vec::from_iter(rows.iter().map(record).chain(errors));
        let counted = if self.command.starts_with("ls") { "HOSTS".into() } else { self.command[1..].to_uppercase() };
        print(&format!("{:#}", json!({"COMMAND": self.command, counted: records.len(), "RECORDS": records})))
    }

    /// The heading, and a line for each row.
    pub fn lines(&self, arguments: &Arguments, rows: &[T]) -> anyhow::Result<Vec<String>> {
        let (columns, delimiter) = self.columns(arguments.get("-o").unwrap_or(self.usual))?;
        let cells = rows.iter().map(|row| Vec::from_iter(columns.iter().map(|column| column.field.cell(row))));
        if !arguments.has("-o") {
            let header = Vec::from_iter(columns.iter().map(|Column { field, .. }| (field.title(), field.width)));
            return Ok(aligned(&header, cells, 1));
        }
        let line = |cells: Vec<String>| {
            let fitted = columns.iter().zip(cells).map(|(column, cell)| match (printable(&cell), column.width) {
                (cell, Some(width @ ..=-1)) => format!("{cell:>0$.0$}", width.unsigned_abs().into()),
                (cell, Some(width @ 1..)) => format!("{cell:0$.0$}", width.unsigned_abs().into()),
                (cell, _) => cell,
            });
            Vec::from_iter(fitted).join(&delimiter)
        };
        let header = columns.iter().map(|column| column.field.title().to_uppercase()).collect();
        Ok([header].into_iter().chain(cells).map(line).collect())
    }

    fn columns(&self, format: &str) -> anyhow::Result<(Vec<Column<'_, T>>, String)> {
        let (names, delimiter) = format.split_once("delimiter=").unwrap_or((format, "' '"));
        let delimiter = delimiter.trim_end();
        let unquoted = ['\'', '"'].iter().find_map(|quote| delimiter.strip_prefix(*quote)?.strip_suffix(*quote));
        let column = |item: &str| {
            let mut parts = item.split(':');
            let name = parts.next().unwrap_or_default();
            let field =
                self.fields.iter().find(|field| field.names.split(' ').any(|known| known.eq_ignore_ascii_case(name)));
            let known = || {
                Vec::from_iter(IndexSet::<_>::from_iter(self.fields.iter().map(|field| field.title().to_lowercase())))
                    .join(" ")
            };
            let field = field
                .with_context(|| format!("<{name}> in the format string is not a valid field name: {}", known()))?;
            let width = parts.next().map(|width| match width {
                // LSF would cut it to its usual width, which could make one id look like another.
                "" | "-" => Ok(0),
                stated => stated.parse().with_context(|| format!("{item}: the width is not a number")),
            });
            Ok(Column { field, width: width.transpose()? })
        };
        let columns: Vec<_> = names.split_whitespace().map(column).collect::<anyhow::Result<_>>()?;
        ensure!(!columns.is_empty(), "the format string names no field");
        Ok((columns, unquoted.unwrap_or(delimiter).into()))
    }
}
