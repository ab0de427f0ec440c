//! A crate's modules, with what each defines, imports and mentions. Test code is left out.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Attribute, Item, ItemMod, UseTree, Visibility,
    visit::{self, Visit},
};

/// An index into [`Crate::modules`].
pub type ModuleId = usize;
/// The segments of a Rust path.
pub type ItemPath = Vec<String>;
/// Gives the text of a source file, if there is one.
pub type ReadSource<'a> = &'a dyn Fn(&Path) -> Option<String>;

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub parent: Option<ModuleId>,
    pub children: BTreeMap<String, ModuleId>,
    /// The names of its own items, types included.
    pub items: Vec<String>,
    pub types: Vec<String>,
    /// By the name that each brings into scope.
    pub imports: BTreeMap<String, Vec<ItemPath>>,
    pub globs: Vec<ItemPath>,
    /// Every path in its code, and every import that is not a re-export.
    pub mentions: Vec<ItemPath>,
}

pub struct Crate {
    /// The root comes first.
    pub modules: Vec<Module>,
}

impl Crate {
    pub fn read(root: &Path, source: ReadSource) -> Self {
        let mut parsed = Self { modules: Vec::new() };
        parsed.add_module(root, root.parent().unwrap(), None, &parse(root, source), source);
        parsed
    }

    /// `folder` is where the files of its children lie.
    fn add_module(
        &mut self,
        file: &Path,
        folder: &Path,
        parent: Option<ModuleId>,
        items: &[Item],
        source: ReadSource,
    ) -> ModuleId {
        let mut collector = Collector::default();
        items.iter().for_each(|item| collector.visit_item(item));
        let id = self.modules.len();
        self.modules.push(Module { file: file.to_owned(), parent, ..collector.module });
        for child in collector.children {
            let name = child.ident.to_string();
            let child_folder = folder.join(&name);
            let child_id = if let Some((_, items)) = &child.content {
                self.add_module(file, &child_folder, Some(id), items, source)
            } else {
                let plain = child_folder.with_extension("rs");
                let file = if source(&plain).is_some() { plain } else { child_folder.join("mod.rs") };
                self.add_module(&file, &child_folder, Some(id), &parse(&file, source), source)
            };
            self.modules[id].children.insert(name, child_id);
        }
        id
    }
}

fn parse(file: &Path, source: ReadSource) -> Vec<Item> {
    let text = source(file).unwrap_or_else(|| panic!("{} cannot be read", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

#[derive(Default)]
struct Collector<'ast> {
    module: Module,
    children: Vec<&'ast ItemMod>,
}

impl Collector<'_> {
    fn define_type(&mut self, name: String) {
        self.module.items.push(name.clone());
        self.module.types.push(name);
    }

    fn import(&mut self, tree: &UseTree, mut path: ItemPath, is_reexport: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), is_reexport));
            }
            UseTree::Glob(_) => return self.module.globs.push(path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        if !is_reexport {
            self.module.mentions.push(path.clone());
        }
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        self.module.imports.entry(name).or_default().push(path);
    }

    /// A macro's body is only tokens, in which names joined by `::` are taken for paths.
    fn scan(&mut self, tokens: TokenStream) {
        let mut path = ItemPath::new();
        let mut colons = 0;
        let mut previous = String::new();
        for token in tokens {
            let text = if matches!(token, TokenTree::Group(_)) { String::new() } else { token.to_string() };
            match token {
                TokenTree::Ident(_) if previous == "struct" || previous == "enum" => self.define_type(text.clone()),
                TokenTree::Ident(_) if colons == 2 => path.push(text.clone()),
                TokenTree::Ident(_) if previous != "." => {
                    self.module.mentions.push(std::mem::replace(&mut path, vec![text.clone()]));
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                _ => {}
            }
            colons = if text == ":" { colons + 1 } else { 0 };
            previous = text;
        }
        self.module.mentions.push(path);
    }
}

impl<'ast> Visit<'ast> for Collector<'ast> {
    fn visit_item(&mut self, item: &'ast Item) {
        let (attributes, type_name, value_name) = match item {
            Item::Struct(item) => (&item.attrs, Some(&item.ident), None),
            Item::Enum(item) => (&item.attrs, Some(&item.ident), None),
            Item::Union(item) => (&item.attrs, Some(&item.ident), None),
            Item::Trait(item) => (&item.attrs, Some(&item.ident), None),
            Item::Type(item) => (&item.attrs, Some(&item.ident), None),
            Item::Fn(item) => (&item.attrs, None, Some(&item.sig.ident)),
            Item::Const(item) => (&item.attrs, None, Some(&item.ident)),
            Item::Static(item) => (&item.attrs, None, Some(&item.ident)),
            Item::Macro(item) => (&item.attrs, None, item.ident.as_ref()),
            Item::Impl(item) => (&item.attrs, None, None),
            Item::Mod(item) => (&item.attrs, None, None),
            Item::Use(item) => (&item.attrs, None, None),
            _ => return,
        };
        if is_for_tests(attributes) {
            return;
        }
        type_name.iter().for_each(|name| self.define_type(name.to_string()));
        self.module.items.extend(value_name.map(ToString::to_string));
        match item {
            Item::Mod(child) => self.children.push(child),
            Item::Use(import) => self.import(&import.tree, Vec::new(), !matches!(import.vis, Visibility::Inherited)),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.module.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.visit_path(&call.path);
        self.scan(call.tokens.clone());
    }
}
