//! Putting entities and pasted text into the world.

use anyhow::{Result, bail, ensure};
use ozone_engine::document::{Kind, LineWriter, parse_line};

use super::{Pointer, Tool};
use crate::{
    Editor,
    edit::{POSITION, catalogue::Piece, put_triple, transform::Transform, unused_name},
    options::Flag,
};

impl Editor {
    /// Under the pointer if there is one, and otherwise where it was copied from.
    pub fn paste(&mut self, text: &str, pointer: Option<Pointer>) -> Result<()> {
        ensure!(
            text.lines().any(|line| parse_line(line).statement.is_some()),
            "the clipboard holds no OZONE statement"
        );
        self.finish_drag();
        let landing = pointer.map(|pointer| (self.footing(pointer), self.panes.viewport(pointer.pane).flat_axis()));
        let options = &self.options;
        self.session.step("Paste", |session| {
            session.paste("Paste", text);
            let Some(((footing, flat_axis), bounds)) = landing.zip(session.selection_bounds()) else { return Ok(()) };
            let mut offset = options.snapped(footing.point - bounds.centre());
            let (axis, resting) = (footing.axis(), bounds.centre() - footing.normal * bounds.size() / 2.0);
            offset[axis] = if flat_axis.is_some() { 0.0 } else { footing.point[axis] - resting[axis] };
            session.change("Paste", &session.selected(), options.transformer(Transform::Move(offset)))
        })
    }

    pub fn place(&mut self, piece: &Piece, pointer: Pointer) -> Result<()> {
        if matches!(piece.kind, Kind::LevelInfo | Kind::Weather) {
            return self.show_level_line(piece.kind);
        }
        let footing = self.landing(pointer);
        let mut line = piece.at(footing.point, footing.normal)?;
        let session = &mut self.session;
        let of_kind = || session.markers().all().filter(|marker| marker.kind == piece.kind);
        if matches!(piece.kind, Kind::Zone | Kind::PathNode) {
            let name = unused_name(line.statement().text("name"), |name| of_kind().any(|marker| marker.label == name));
            line.set_text("name", &name)?;
        }
        // Only the first start counts, so a second one moves it instead.
        let start = of_kind().find(|marker| marker.kind == Kind::PlayerStart).map(|marker| marker.line);
        let last_node = of_kind().find(|m| m.kind == Kind::PathNode && session.is_selected(m.line)).map(|m| m.line);
        session.step("Place", |session| {
            if let Some(start) = start {
                session.select([start]);
                let position = line.statement().position();
                return session.change("Place", &[start], |_, own| put_triple(own, POSITION, position));
            }
            session.add("Place", &[line.text().to_owned()]);
            session.change("Place", &Vec::from_iter(last_node), |_, node| link(node, line.statement().text("name")))
        })?;
        if piece.kind != Kind::PathNode && !pointer.keys.shift && matches!(self.tools.tool, Tool::Place(_)) {
            self.tools.tool = Tool::Select;
        }
        Ok(())
    }

    /// The level's rules and its weather have no place, and it has one of each.
    pub(crate) fn show_level_line(&mut self, kind: Kind) -> Result<()> {
        let lines = self.session.level_lines();
        if if kind == Kind::Weather { lines.weather } else { lines.info }.is_none() {
            self.session.add_level_line(kind)?;
        }
        self.options.set(Flag::Inspector, true);
        self.options.set(Flag::Level, true);
        Ok(())
    }

    /// Each selected path node leads to the next in the file.
    pub fn link_nodes(&mut self) -> Result<()> {
        let markers = self.session.selected().into_iter().filter_map(|line| self.session.markers().get(line).cloned());
        let nodes: Vec<_> = markers.filter(|marker| marker.kind == Kind::PathNode).collect();
        if nodes.len() < 2 {
            bail!("select two or more path nodes");
        }
        self.session.step("Link path nodes", |session| {
            nodes
                .windows(2)
                .try_for_each(|pair| session.change("Link", &[pair[0].line], |_, n| link(n, &pair[1].label)))
        })
    }
}

fn link(node: &mut LineWriter, next: &str) -> Result<()> {
    let old = node.statement().text("next").to_owned();
    let others = old.split(',').filter(|name| !name.is_empty() && *name != next);
    node.set_text("next", &others.chain([next]).collect::<Vec<_>>().join(","))?;
    Ok(())
}
