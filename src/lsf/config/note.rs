//! What the importer has to say about a line.

use std::{fmt, path::Path, sync::Arc};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

/// A setting that was left out or approximated or, as an error, why nothing was imported.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub place: Place,
    pub text: String,
}

impl Place {
    pub fn top_of(file: &Path) -> Self {
        Self { file: file.into(), line: 1 }
    }

    pub fn note(&self, text: impl fmt::Display) -> Note {
        Note { place: self.clone(), text: text.to_string() }
    }
}

/// One line, whatever the files hold.
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place: Place { file, line }, text } = self;
        f.write_str(&format!("{}:{line}: {text}", file.display()).replace(char::is_control, " "))
    }
}

impl std::error::Error for Note {}
