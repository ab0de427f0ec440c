//! Collects a world's lines under their headings.

use indexmap::IndexMap;

use super::{groups::Membership, map::MapEntity, scanner::MapScanner};
use crate::{cli::printable, document::Tag};

const KEYS_PREFIX: &str = "quake:";

/// Where a line goes unless it is in a layer, in the order of the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heading<'a> {
    Level,
    Brushes,
    Layer(&'a str),
    BrushEntities,
    Lights,
    Entities,
}

impl<'a> Heading<'a> {
    fn title(self) -> &'a str {
        match self {
            Self::Level => "Level",
            Self::Brushes => "Brushes",
            Self::Layer(name) => name,
            Self::BrushEntities => "Doors, buttons and triggers",
            Self::Lights => "Lights",
            Self::Entities => "Starts, items and monsters",
        }
    }
}

/// Each line is kept with the line of the map that it comes from.
pub struct Sections<'a>(IndexMap<Heading<'a>, Vec<(String, u32)>>);

/// Writes the lines of one entity.
pub struct SectionWriter<'s> {
    lines: &'s mut Vec<(String, u32)>,
    tag: Option<String>,
    is_omitted: bool,
    /// Its layer is out of play, so an export must not give it back.
    is_in_omitted_layer: bool,
    has_keys: bool,
}

impl<'a> Sections<'a> {
    pub fn new(layers: Vec<&'a str>) -> Self {
        let headings = [Heading::Level, Heading::Brushes].into_iter().chain(layers.into_iter().map(Heading::Layer));
        let headings = headings.chain([Heading::BrushEntities, Heading::Lights, Heading::Entities]);
        Self(headings.map(|heading| (heading, Vec::new())).collect())
    }

    pub fn writer(&mut self, heading: Heading<'a>, membership: &Membership<'a>) -> SectionWriter<'_> {
        let tag = Tag { is_locked: membership.is_locked, group: membership.group.as_deref().map(printable) };
        SectionWriter {
            lines: self.0.entry(membership.layer.map_or(heading, Heading::Layer)).or_default(),
            tag: (tag != Tag::default()).then(|| tag.to_string()),
            is_omitted: membership.is_omitted,
            is_in_omitted_layer: membership.is_in_omitted_layer,
            has_keys: false,
        }
    }

    /// The text, and for each of its lines the map's.
    pub fn finish(self, preface: &str) -> (String, Vec<u32>) {
        let mut text = String::new();
        let mut source_lines = Vec::new();
        let mut push = |line: &str, source: u32| {
            text.extend([line, "\n"]);
            source_lines.push(source);
        };
        preface.lines().for_each(|line| push(&format!("# {line}"), 1));
        for (heading, lines) in &self.0 {
            let Some((_, first)) = lines.first() else { continue };
            push("", *first);
            push(&format!("# ---- {} ----", printable(heading.title())), *first);
            lines.iter().for_each(|(line, source)| push(line, *source));
            // The editor adds things below the last line that is not blank, where an entity's keys would describe them.
            if let Some((_, source)) = lines.last().filter(|(line, _)| line.is_empty()) {
                push("# End of the map's entities.", *source);
            }
        }
        (text, source_lines)
    }
}

impl SectionWriter<'_> {
    pub fn statement(&mut self, statement: String, source: u32) {
        if self.is_omitted {
            return self.comment(&statement, source);
        }
        self.lines.extend(self.tag.clone().map(|tag| (tag, source)));
        self.lines.push((statement, source));
    }

    pub fn comment(&mut self, text: &str, source: u32) {
        self.lines.push((format!("# {}", printable(text)), source));
    }

    /// An entity's keys as the map has them, less TrenchBroom's own.
    pub fn keys(&mut self, entity: &MapEntity) {
        let keys = entity.keys.iter().filter(|(key, _)| !key.starts_with("_tb_"));
        let pairs: String = keys.map(|(key, value)| format!(" \"{key}\" \"{}\"", value.replace('"', "\\\""))).collect();
        let prefix = if self.is_in_omitted_layer { "quake, omitted:" } else { KEYS_PREFIX };
        self.comment(&format!("{prefix}{pairs}"), entity.line);
        self.has_keys = true;
    }

    /// A blank line shows where the statements end that an entity's keys describe.
    pub fn finish(self, source: u32) {
        self.lines.extend(self.has_keys.then(|| (String::new(), source)));
    }
}

/// Reads back the keys of an entity, if a line is such a comment.
pub fn kept_keys(line: &str) -> Option<IndexMap<String, String>> {
    // With all keys on one line, the backslash that ends a path would escape its quote.
    let pairs = line.strip_prefix("# ")?.strip_prefix(KEYS_PREFIX)?.replace(r#"\" ""#, r#"" ""#);
    let mut scanner = MapScanner::new(&pairs);
    let mut keys = IndexMap::new();
    while scanner.peek().is_some() {
        keys.insert(scanner.quoted().ok()?.into_owned(), scanner.quoted().ok()?.into_owned());
    }
    keys.contains_key("classname").then_some(keys)
}
