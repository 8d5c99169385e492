//! The names of folders and files in the store. None can lead outside it.

use std::{fmt, num::NonZeroU32, str::FromStr};

use serde::{Deserialize, Serialize};

const LONGEST_STEM: usize = 48;
const LONGEST_FILE_NAME: usize = 255;

pub type VersionNumber = NonZeroU32;

/// The name of an experiment's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ExperimentId(String);

impl ExperimentId {
    /// The ids that suit an experiment of this name, best first.
    pub(super) fn candidates(name: &str) -> impl Iterator<Item = Self> {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = Vec::from_iter(words).join("-").to_ascii_lowercase();
        stem.truncate(LONGEST_STEM);
        if stem.is_empty() {
            stem.push_str("experiment");
        }
        (1..).map(move |count: u32| Self(if count == 1 { stem.clone() } else { format!("{stem}-{count}") }))
    }
}

impl TryFrom<String> for ExperimentId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match is_one_name(&text) && !text.starts_with('.') {
            true => Ok(Self(text)),
            false => Err(format!("{text:?} is not the name of an experiment's folder")),
        }
    }
}

impl FromStr for ExperimentId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for ExperimentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A file's own name, with no folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match is_one_name(&text) {
            true => Ok(Self(text)),
            false => Err(format!("{text:?} is not the name of a file")),
        }
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn is_one_name(text: &str) -> bool {
    let is_plain = !text.contains(|letter: char| letter == '/' || letter.is_control());
    is_plain && !matches!(text, "" | "." | "..") && text.len() <= LONGEST_FILE_NAME
}
