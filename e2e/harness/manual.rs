//! The manual, read from its Markdown. The words after a fence's language say how the block is tested;
//! `CONTRIBUTING.md` lists them.

mod desk;

use std::{fmt, fs, path::PathBuf};

pub use desk::{Desk, shows};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use strum::EnumString;

use super::kubectl::in_repository;

/// Where commands run.
#[derive(Clone, Copy, Debug, PartialEq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Place {
    /// In a folder, with no cluster.
    Local,
    /// On an API server with an operator and simulated nodes.
    Cluster,
    /// With Helm, on real kubelets.
    Kubelets,
    /// Nowhere. The block must be in the list of those that cannot run.
    Unrun,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    /// Commands, with the name of the scene that must be set for them.
    Commands {
        place: Place,
        scene: Option<String>,
    },
    /// Objects, or a part of one, whose kind is given here if the text does not say.
    Manifest {
        kind: Option<String>,
    },
    SimulatorConfig,
    ChartValues,
    /// A diagram, or a sample of a file.
    Picture,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub page: String,
    line: usize,
    /// What follows the opening fence.
    label: String,
    pub text: String,
}

impl Block {
    #[track_caller]
    pub fn class(&self) -> Class {
        let commands = |place: &str, scene: Option<&str>| {
            Some(Class::Commands { place: place.parse().ok()?, scene: scene.map(String::from) })
        };
        let class = match Vec::from_iter(self.label.split_whitespace())[..] {
            ["sh" | "console", place] => commands(place, None),
            ["sh" | "console", place @ ("cluster" | "kubelets"), scene] => commands(place, Some(scene)),
            ["yaml"] => Some(Class::Manifest { kind: None }),
            ["yaml", "simulator"] => Some(Class::SimulatorConfig),
            ["yaml", "values"] => Some(Class::ChartValues),
            ["yaml", kind] => Some(Class::Manifest { kind: Some(kind.into()) }),
            ["text"] => Some(Class::Picture),
            _ => None,
        };
        class.unwrap_or_else(|| panic!("{self}: no test takes a block marked {:?}; see CONTRIBUTING.md", self.label))
    }

    pub fn place(&self) -> Option<Place> {
        if let Class::Commands { place, .. } = self.class() { Some(place) } else { None }
    }

    pub fn scene(&self) -> Option<String> {
        if let Class::Commands { scene, .. } = self.class() { scene } else { None }
    }

    /// What the reader types, and the lines that the page says it prints.
    pub fn script_and_output(&self) -> (String, Vec<&str>) {
        if !self.label.starts_with("console") {
            return (self.text.clone(), Vec::new());
        }
        let (mut script, mut output) = (String::new(), Vec::new());
        for line in self.text.lines() {
            match line.strip_prefix("$ ").or(script.ends_with("\\\n").then_some(line)) {
                Some(typed) => script += &format!("{typed}\n"),
                None => output.push(line),
            }
        }
        assert!(!script.is_empty(), "{self}: a transcript needs a line that begins with $");
        (script, output)
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.page, self.line)
    }
}

#[derive(Default)]
pub struct Page {
    /// Its path in the repository.
    pub name: String,
    pub blocks: Vec<Block>,
    pub inline_code: Vec<String>,
    pub links: Vec<String>,
    pub headings: Vec<String>,
}

impl Page {
    pub fn parse(name: &str, source: &str) -> Self {
        let mut page = Self { name: name.into(), ..Self::default() };
        // The text since the last heading or block began.
        let mut text = String::new();
        for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let label = if let CodeBlockKind::Fenced(label) = kind { label.into() } else { String::new() };
                    let line = source[..range.start].matches('\n').count() + 1;
                    page.blocks.push(Block { page: name.into(), line, label, text: String::new() });
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().text = text.clone(),
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into());
                }
                Event::Text(more) => text += &more,
                Event::Code(code) => {
                    text += &code;
                    page.inline_code.push(code.into());
                }
                _ => {}
            }
        }
        page
    }

    pub fn blocks_in(&self, place: Place) -> Vec<&Block> {
        self.blocks.iter().filter(|block| block.place() == Some(place)).collect()
    }

    pub fn path(&self) -> PathBuf {
        in_repository(&self.name)
    }
}

/// Every page at the top of the repository and in `docs/`, in order of name.
pub fn pages() -> Vec<Page> {
    let mut names = Vec::new();
    for folder in ["", "docs/"] {
        let files = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.extend(files.map(|file| format!("{folder}{}", file.display())).filter(|name| name.ends_with(".md")));
    }
    names.sort();
    names.iter().map(|name| Page::parse(name, &fs::read_to_string(in_repository(name)).unwrap())).collect()
}

pub fn blocks() -> Vec<Block> {
    pages().into_iter().flat_map(|page| page.blocks).collect()
}
