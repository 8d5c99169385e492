//! Links, and paths in the repository.

use std::path::PathBuf;

use crate::harness::{
    kubectl::in_repository,
    manual::{Page, pages},
};

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

/// The file that a relative link leads to, if there is one.
fn target(page: &Page, link: &str) -> Option<PathBuf> {
    let file = link.split('#').next().unwrap();
    if file.is_empty() { page.path() } else { page.path().with_file_name(file) }.canonicalize().ok()
}

#[test]
fn every_relative_link_leads_to_its_file_and_heading() {
    let (pages, mut broken) = (pages(), Vec::new());
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let file = target(page, link);
            let mut headings = pages.iter().filter(|other| target(other, "") == file).flat_map(|other| &other.headings);
            let has_heading = link.split_once('#').is_none_or(|(_, name)| headings.any(|text| anchor(text) == name));
            broken.extend((file.is_none() || !has_heading).then(|| format!("{}: {link}", page.name)));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_leads_to_every_page() {
    let pages = pages();
    let readme = pages.iter().find(|page| page.name == "README.md").unwrap();
    let linked = Vec::from_iter(readme.links.iter().map(|link| target(readme, link)));
    let lost = pages.iter().filter(|page| page.name != readme.name && !linked.contains(&target(page, "")));
    assert_eq!(Vec::from_iter(lost.map(|page| &page.name)), [""; 0]);
}

#[test]
fn every_path_into_the_repository_exists() {
    let mut missing = Vec::new();
    for page in pages() {
        for word in page.inline_code.iter().flat_map(|code| code.split_whitespace()) {
            let is_ours = word.split_once('/').is_some_and(|(top, _)| {
                [".ci", ".github", "benches", "charts", "console", "crds", "deploy", "docs", "e2e", "src"]
                    .contains(&top)
            });
            missing.extend((is_ours && !in_repository(word).exists()).then(|| format!("{}: {word}", page.name)));
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
