//! Which source files import which, with each name followed to the file that defines it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use pathfinding::directed::strongly_connected_components::strongly_connected_components;

use crate::modules::{Crate, ModuleId};

#[derive(Clone)]
enum Definition {
    Module(ModuleId),
    Item { module: ModuleId, name: String },
}

struct Resolver<'a> {
    parsed: &'a Crate,
    /// The look-ups under way, since globs and imports may lead back to each other.
    open: Vec<(ModuleId, String)>,
}

impl Resolver<'_> {
    /// A name can stand for a module and a function at once. What lies in another crate gives nothing.
    fn resolve(&mut self, from: ModuleId, path: &[String]) -> Vec<Definition> {
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        let found = match first.as_str() {
            "crate" => vec![Definition::Module(0)],
            "self" => vec![Definition::Module(from)],
            "super" => Vec::from_iter(self.parsed.modules[from].parent.map(Definition::Module)),
            name => self.look_up(from, name),
        };
        match first_module(&found) {
            Some(module) if !rest.is_empty() => self.resolve(module, rest),
            _ => found,
        }
    }

    fn look_up(&mut self, id: ModuleId, name: &str) -> Vec<Definition> {
        let module = &self.parsed.modules[id];
        let mut found = Vec::from_iter(module.children.get(name).copied().map(Definition::Module));
        if module.items.iter().any(|item| item == name) {
            found.push(Definition::Item { module: id, name: name.to_owned() });
        }
        let key = (id, name.to_owned());
        if self.open.contains(&key) {
            return found;
        }
        self.open.push(key);
        for path in module.imports.get(name).into_iter().flatten() {
            found.extend(self.resolve(id, path));
        }
        for glob in &module.globs {
            if found.is_empty()
                && let Some(source) = first_module(&self.resolve(id, glob))
            {
                found = self.look_up(source, name);
            }
        }
        self.open.pop();
        found
    }
}

fn first_module(found: &[Definition]) -> Option<ModuleId> {
    found.iter().find_map(|definition| match definition {
        Definition::Module(id) => Some(*id),
        Definition::Item { .. } => None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge<'a> {
    from: &'a Path,
    to: &'a Path,
}

/// The names that one file takes from another.
fn edges(parsed: &Crate) -> BTreeMap<Edge<'_>, BTreeSet<String>> {
    let mut resolver = Resolver { parsed, open: Vec::new() };
    let mut edges = BTreeMap::<Edge, BTreeSet<String>>::new();
    for (id, user) in parsed.modules.iter().enumerate() {
        let by_glob = user.globs.iter();
        for path in BTreeSet::from_iter(user.mentions.iter().chain(by_glob)) {
            for definition in resolver.resolve(id, path) {
                if let Definition::Item { module, name } = definition {
                    edges.entry(Edge { from: &user.file, to: &parsed.modules[module].file }).or_default().insert(name);
                }
            }
        }
    }
    edges.retain(|edge, _| edge.from != edge.to);
    edges
}

/// Each group of files that import each other, as a line for each import within it.
///
/// A module and its children may import each other, so a circle does not count if it needs both an import of a child
/// by its parent and one of a parent by its child.
pub fn circles(parsed: &Crate) -> Vec<String> {
    let edges = edges(parsed);
    let files = Vec::from_iter(BTreeSet::from_iter(edges.keys().map(|edge| edge.from)));
    let to_parents = parsed.modules.iter().filter_map(|child| {
        let parent = &parsed.modules[child.parent?];
        Some(Edge { from: &child.file, to: &parent.file })
    });
    let to_parents = BTreeSet::from_iter(to_parents);
    let to_children = BTreeSet::from_iter(to_parents.iter().map(|edge| Edge { from: edge.to, to: edge.from }));

    let mut in_circles = BTreeSet::new();
    for ignored in [&to_parents, &to_children] {
        let counted = BTreeSet::from_iter(edges.keys().copied().filter(|edge| !ignored.contains(edge)));
        in_circles.extend(groups(&files, &counted).into_iter().flatten());
    }
    let describe = |edge: &Edge| {
        let names = Vec::from_iter(edges[edge].iter().map(String::as_str));
        format!("{} -> {}: {}\n", edge.from.display(), edge.to.display(), names.join(", "))
    };
    groups(&files, &in_circles).iter().map(|group| group.iter().map(describe).collect()).collect()
}

/// The edges within each strongly connected component that has any.
fn groups<'a>(files: &[&'a Path], edges: &BTreeSet<Edge<'a>>) -> BTreeSet<Vec<Edge<'a>>> {
    let imported_by = |file: &&Path| Vec::from_iter(edges.iter().filter(|edge| edge.from == *file).map(|edge| edge.to));
    let components = strongly_connected_components(files, imported_by).into_iter().filter(|files| files.len() > 1);
    let within = |files: Vec<&Path>| {
        edges.iter().copied().filter(|edge| files.contains(&edge.from) && files.contains(&edge.to)).collect()
    };
    components.map(within).collect()
}
