//! The table in `docs/architecture.md`, which says what each module may use.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use crate::harness::kubectl::in_repository;

/// They belong to no module.
const ROOTS: [&str; 3] = ["lib", "main", "bin"];

fn modules_in(cell: &str) -> BTreeSet<&str> {
    cell.split('`').skip(1).step_by(2).map(|name| name.trim_end_matches(".rs").trim_end_matches('/')).collect()
}

/// The last cell of each module's row.
fn rules(page: &str) -> BTreeMap<&str, &str> {
    let rows = page.lines().skip_while(|line| !line.ends_with("| May use |")).skip(2);
    let cells = rows.map_while(|row| Some(Vec::from_iter(row.strip_prefix("| ")?.split(" | "))));
    cells.flat_map(|cells| modules_in(cells[0]).into_iter().map(move |module| (module, cells[2]))).collect()
}

fn allows(rule: &str, module: &str) -> bool {
    let names_exceptions = rule.starts_with("All but") || rule.starts_with("Any");
    modules_in(rule).contains(module) != names_exceptions
}

/// Without the files of tests, which may use anything.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        _ if path.file_stem().is_some_and(|name| name == "tests") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|ending| ending == "rs").then_some(path)),
    }
}

/// The first name of each path that starts with `crate::`, also within braces.
fn used_by(source: &str) -> BTreeSet<&str> {
    let mut starts = Vec::new();
    for rest in source.split("crate::").skip(1) {
        starts.push(rest);
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => starts.push(rest[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    let is_of_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let names = starts.into_iter().filter_map(|start| start.split(|letter| !is_of_name(letter)).next());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_uses_only_what_the_table_allows() {
    let nested = "use crate::{\n api::{node, pod},\n model::time,\n};\nfn f(a: u8, b: crate::sim::Id) {}";
    assert_eq!(used_by(nested), ["api", "model", "sim"].into());

    let (page, top) = (fs::read_to_string(in_repository("docs/architecture.md")).unwrap(), in_repository("src"));
    let (rules, mut breaches) = (rules(&page), Vec::new());
    for file in sources(top.clone()) {
        let first = file.strip_prefix(&top).unwrap().iter().next().unwrap();
        let module = Path::new(first).file_stem().unwrap().to_str().unwrap();
        if ROOTS.contains(&module) {
            continue;
        }
        let rule = rules.get(module).unwrap_or_else(|| panic!("the table has no row for {module}"));
        let source = fs::read_to_string(&file).unwrap();
        let forbidden = used_by(&source).into_iter().filter(|used| *used != module && !allows(rule, used));
        breaches.extend(forbidden.map(|used| format!("{} uses {used}", file.display())));
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}
