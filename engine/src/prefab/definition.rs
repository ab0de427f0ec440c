//! One prefab, read from a block of a world or from a file.

use std::{path::Path, sync::Arc};

use rustc_hash::FxHashSet;

use crate::{
    document::{ArgId, Document, Kind, Line, LineId, Statement, parse_line},
    edit::lock::{MOST_LOCKED_FACES, may_slip},
    limits,
    problem::Fault,
    world::{NameUse, Shape, names_in},
};

/// In a prefab, the name of the instance itself.
pub const SELF: &str = "self";
/// In a prefab's `target`, the targets of the instance.
pub const OUT: &str = "out";
/// What placing one face costs, in bytes of text.
const FACE_WEIGHT: usize = 64;

#[derive(Debug)]
pub struct Prefab {
    pub name: String,
    pub(super) source: PrefabSource,
    pub(super) parts: Vec<PrefabPart>,
    /// The names that its things answer to, which each instance makes its own.
    pub(super) names: FxHashSet<String>,
    /// By the lines of its own text.
    pub(super) faults: Vec<(LineId, Fault)>,
}

#[derive(Debug)]
pub(super) enum PrefabSource {
    Block { header: LineId, end: LineId },
    File { path: Arc<Path>, document: Document },
}

#[derive(Debug, PartialEq)]
pub(super) struct PrefabPart {
    pub line: LineId,
    pub text: String,
    /// The prefab that it places, if it is an instance.
    pub nested: Option<String>,
    /// A bound on the text and the work of placing it.
    pub weight: usize,
}

/// A prefab holds only statements that have a position, less those that concern the whole world.
pub fn can_be_part(kind: Kind) -> bool {
    let has_place = kind == Kind::Hull || [ArgId::X, ArgId::X1].into_iter().any(|id| kind.schema().arg(id).is_some());
    has_place && !matches!(kind, Kind::Skybox | Kind::Heightmap | Kind::DirectionalLight)
}

/// Texture lock compares each face with all the others, and may write keys for each.
fn weight_of_faces(brush: &Statement) -> usize {
    let count = Shape::placed(brush).0.corner_count() / 4;
    // For a hull that counts its points, and it can have twice as many faces.
    let most_faces = if brush.kind() == Kind::Hull { 2 * count } else { count };
    let locked = if may_slip(brush) && count <= MOST_LOCKED_FACES { most_faces.min(MOST_LOCKED_FACES) } else { 0 };
    count * FACE_WEIGHT + locked * locked
}

impl Prefab {
    pub(super) fn read<'a>(name: &str, source: PrefabSource, lines: impl Iterator<Item = &'a Line>) -> Self {
        let mut prefab =
            Self { name: name.to_owned(), source, parts: Vec::new(), names: FxHashSet::default(), faults: Vec::new() };
        for line in lines {
            let text = line.text();
            let parsed = parse_line(&text);
            prefab.faults.extend(parsed.faults.into_iter().map(|fault| (line.id(), fault)));
            if let Some(statement) = parsed.statement {
                prefab.add(line.id(), &text, &statement);
            }
        }
        prefab
    }

    fn add(&mut self, line: LineId, text: &str, statement: &Statement) {
        let kind = statement.kind();
        // A file may have the block's first and last line too.
        if kind == Kind::End || kind == Kind::Prefab && self.parts.is_empty() {
            return;
        }
        if !can_be_part(kind) {
            let message = format!("a prefab cannot hold a `{}`", statement.schema.keyword);
            self.faults.push((line, Fault::error("bad-prefab", statement.keyword_span.clone(), message)));
            return;
        }
        let names = names_in(statement);
        // A zone's name is that of its script.
        let own = names.iter().filter(|(_, usage, _)| kind != Kind::Zone && !matches!(usage, NameUse::Wire(_)));
        self.names.extend(own.map(|(.., name)| (*name).to_owned()));
        let faces = if kind.is_brush() { weight_of_faces(statement) } else { 0 };
        self.parts.push(PrefabPart {
            line,
            text: text[statement.span.clone()].to_owned(),
            nested: (kind == Kind::Instance).then(|| statement.text(ArgId::Prefab).to_owned()),
            weight: text.len() + names.len() * limits::INSTANCE_NAME_BYTES + faces,
        });
    }

    /// Its `prefab` and `end` lines, if it is in the world's text.
    pub fn block(&self) -> Option<[LineId; 2]> {
        if let PrefabSource::Block { header, end } = self.source { Some([header, end]) } else { None }
    }

    pub fn file(&self) -> Option<&Arc<Path>> {
        if let PrefabSource::File { path, .. } = &self.source { Some(path) } else { None }
    }

    pub fn statements(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.iter().map(|part| part.text.as_str())
    }

    /// Its lines with their comments, as another text would hold them. `world` is the document that it was found for.
    pub fn body(&self, world: &Document) -> Vec<String> {
        let lines = match &self.source {
            PrefabSource::File { document, .. } => document.lines(),
            PrefabSource::Block { header, end } => {
                let [first, last] = [header, end].map(|line| world.position(*line).unwrap_or(0));
                world.lines().get(first + 1..last).unwrap_or_default()
            }
        };
        let mut parts = self.parts.iter().peekable();
        let text_of = |line: &Line| {
            let text = line.text();
            let parsed = parse_line(&text);
            let mut whole = text.to_string();
            // A file's part may have had its paths rewritten.
            if let (Some(part), Some(statement)) = (parts.next_if(|part| part.line == line.id()), parsed.statement) {
                whole.replace_range(statement.span, &part.text);
            }
            (!matches!(parsed.kind, Some(Kind::Prefab | Kind::End))).then_some(whole)
        };
        lines.iter().filter_map(text_of).collect()
    }

    /// The names of the prefabs that it places.
    pub fn nested(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.nested.as_deref())
    }

    /// Whether anything in it signals the targets of its instance.
    pub fn has_output(&self) -> bool {
        let mut statements = self.statements().filter_map(|text| parse_line(text).statement);
        statements
            .any(|statement| names_in(&statement).iter().any(|(id, _, name)| *id == ArgId::Target && *name == OUT))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}
