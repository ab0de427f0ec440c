//! The layout of the source: files import each other one way, and a type's name means one thing.

mod imports;
mod modules;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use modules::Crate;

/// Tests start in their package's folder.
const PROJECT: &str = "..";

/// Every library and program, but for the tests' own helpers.
fn workspace() -> Vec<Crate> {
    let is_entered = |entry: &walkdir::DirEntry| !["target", "tests", ".git"].iter().any(|n| entry.file_name() == *n);
    let entries = WalkDir::new(PROJECT).max_depth(4).sort_by_file_name().into_iter().filter_entry(is_entered);
    let files = entries.map(|entry| entry.unwrap().path().strip_prefix(PROJECT).unwrap().to_owned());
    let roots = files.filter(|file| file.ends_with("src/lib.rs") || file.ends_with("src/main.rs"));
    let source = |file: &Path| fs::read_to_string(Path::new(PROJECT).join(file)).ok();
    let crates = Vec::from_iter(roots.map(|root| Crate::read(&root, &source)));
    assert!(crates.iter().any(|parsed| parsed.modules[0].file.starts_with("engine")));
    crates
}

/// A line for each name, with the files that define it.
fn twin_types(crates: &[Crate]) -> Vec<String> {
    let mut files_by_name = BTreeMap::<&str, Vec<String>>::new();
    for module in crates.iter().flat_map(|parsed| &parsed.modules) {
        for name in &module.types {
            files_by_name.entry(name).or_default().push(module.file.display().to_string());
        }
    }
    let twins = files_by_name.into_iter().filter(|(_, files)| files.len() > 1);
    twins.map(|(name, files)| format!("{name}: {}", files.join(", "))).collect()
}

#[test]
fn no_source_files_import_each_other() {
    let circles = Vec::from_iter(workspace().iter().flat_map(imports::circles));
    assert!(circles.is_empty(), "these files import each other:\n\n{}", circles.join("\n"));
}

#[test]
fn no_type_name_is_defined_twice() {
    let twins = twin_types(&workspace());
    assert!(twins.is_empty(), "these names are defined more than once:\n\n{}\n", twins.join("\n"));
}

/// A crate of files `a.rs`, `b.rs` and `c.rs`, and whatever `more` adds.
fn sample([a, b, c]: [&str; 3], more: &[(&str, &str)]) -> Crate {
    let root = "mod a; mod b; mod c; pub use a::A as Renamed; pub use b::*; pub struct Root(c::C);";
    let mut files = BTreeMap::from([
        (PathBuf::from("lib.rs"), root.to_owned()),
        ("a.rs".into(), format!("pub struct A; {a}")),
        ("b.rs".into(), format!("pub struct B; {b}")),
        ("c.rs".into(), format!("pub struct C; {c}")),
    ]);
    files.extend(more.iter().map(|(file, text)| (file.into(), text.to_string())));
    Crate::read(Path::new("lib.rs"), &|file| files.get(file).cloned())
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for way_back in [
        "use crate::a::A;",
        "use super::{Renamed as Again};",
        "fn f() { crate::a::A::new(); }",
        "use crate::a; fn f(_: Vec<a::A>) {}",
        "use crate::a::*; fn f(_: A) {}",
        "fn f() { println!(\"{}\", [crate::Renamed]); }",
        "mod inner { use super::super::Renamed; }",
    ] {
        let circles = imports::circles(&sample(["use crate::B;", way_back, ""], &[]));
        assert_eq!(circles, ["a.rs -> b.rs: B\nb.rs -> a.rs: A\n"], "{way_back}");
    }
    assert_eq!(imports::circles(&sample(["use crate::B;", "use crate::c::C;", "use crate::Renamed;"], &[])).len(), 1);
}

#[test]
fn a_parent_a_test_and_a_namesake_make_no_circle() {
    for near in ["use crate::Root;", "#[cfg(test)] mod tests { use crate::a::A; }", "use other::a::A;", "use crate::a;"]
    {
        assert_eq!(imports::circles(&sample(["use crate::B;", near, "use crate::Renamed;"], &[])), [""; 0], "{near}");
    }
}

#[test]
fn a_circle_may_pass_through_a_child() {
    let child = [("a/child.rs", "use crate::B; use super::A; pub struct Child;")];
    let parent = "mod child; use child::Child;";
    assert_eq!(imports::circles(&sample([parent, "", ""], &child)), [""; 0]);
    assert_eq!(imports::circles(&sample([parent, "use crate::a::A;", ""], &child)).len(), 1);
}

#[test]
fn twin_types_are_found_in_macros_too_but_not_in_tests() {
    let files = ["enum B {} fn twice() {}", "bitflags! { struct C: u8 {} } fn twice() {}", "#[cfg(test)] struct A;"];
    assert_eq!(twin_types(&[sample(files, &[])]), ["B: a.rs, b.rs", "C: b.rs, c.rs"]);
}
