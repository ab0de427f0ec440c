//! A world's objects in the order of its file, with the names and groups that only its text has.

use std::path::Path;

use crate::{
    document::{ArgId, Line, Tag, parse_line},
    world::{ObjectId, World},
};

/// A line that makes a brush or an entity.
pub struct OutlineItem<'w> {
    pub id: ObjectId,
    pub line: &'w Line,
    /// Its place among the document's lines.
    pub position: usize,
    /// The outermost.
    pub group: Option<String>,
}

pub fn items(world: &World) -> impl Iterator<Item = OutlineItem<'_>> {
    let lines = world.document().lines();
    let objects =
        lines.iter().enumerate().filter_map(|(position, line)| Some((position, line, world.object_on(line.id())?)));
    objects.map(|(position, line, id)| {
        let written = world.prefabs().origin(line.id()).and_then(|origin| world.document().position(origin.root));
        let tag = written.unwrap_or(position).checked_sub(1).and_then(|above| lines[above].text().parse::<Tag>().ok());
        OutlineItem { id, line, position, group: tag.and_then(|tag| tag.path().into_iter().next()) }
    })
}

impl OutlineItem<'_> {
    pub fn keyword(&self) -> &'static str {
        parse_line(&self.line.text()).kind.map_or("", |kind| kind.schema().keyword)
    }

    /// The name that its line gives it, or else that of its type or its file, or else its keyword.
    pub fn name(&self) -> String {
        let text = self.line.text();
        let Some(statement) = parse_line(&text).statement else { return String::new() };
        let schema = statement.kind().schema();
        let given = |id: ArgId| schema.arg(id).and_then(|_| statement.given_text(id));
        let named = [ArgId::Name, ArgId::Def, ArgId::Type, ArgId::World].into_iter().find_map(given);
        let file = [ArgId::Path, ArgId::Image].into_iter().find_map(given).map(file_stem);
        named.map(str::to_owned).or(file).unwrap_or_else(|| schema.keyword.to_owned())
    }
}

/// Of a path as a world writes it.
pub fn file_stem(path: &str) -> String {
    Path::new(&path.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
