//! Edits to the selection that a key or a menu asks for.

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{Kind, LineId, LineWriter, Op, parse_line},
    geometry::{Aabb, Sides},
};

use super::{Pointer, Tool};
use crate::{
    Editor,
    edit::{
        POSITION,
        catalogue::{self, Piece},
        put_triple, solid,
        transform::{Transform, turning_pivot},
        unused_name,
    },
    view::{Ray, pick},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeatable {
    Duplicate,
    Transform(Transform),
}

impl Editor {
    fn bounds(&self) -> Result<Aabb> {
        self.session.selection_bounds().context("select something first")
    }

    /// A duplicate starts a new recipe, and so does work on another selection.
    pub(super) fn record(&mut self, step: Option<Repeatable>) {
        let Some(step) = step else { return };
        let selected = self.session.marks().selected.clone();
        let goes_on =
            self.tools.recipe.first() == Some(&Repeatable::Duplicate) && selected == self.tools.recipe_selection;
        if step == Repeatable::Duplicate || !goes_on {
            self.tools.recipe.clear();
        }
        self.tools.recipe.push(step);
        self.tools.recipe_selection = selected;
    }

    fn perform(&mut self, name: &'static str, steps: &[Repeatable]) -> Result<()> {
        let options = &self.options;
        self.session.step(name, |session| {
            steps.iter().try_for_each(|step| match *step {
                Repeatable::Duplicate => {
                    session.duplicate();
                    Ok(())
                }
                Repeatable::Transform(transform) => {
                    session.change(name, &session.selected(), options.transformer(transform))
                }
            })
        })
    }

    pub fn transform(&mut self, transform: Transform, as_copy: bool) -> Result<()> {
        let steps = &[Repeatable::Duplicate, Repeatable::Transform(transform)][usize::from(!as_copy)..];
        self.perform(if as_copy { "Duplicate" } else { transform.name() }, steps)?;
        steps.iter().for_each(|step| self.record(Some(*step)));
        Ok(())
    }

    pub fn duplicate(&mut self) -> Result<()> {
        self.perform("Duplicate", &[Repeatable::Duplicate])?;
        self.record(Some(Repeatable::Duplicate));
        self.say("Duplicated in place: move the copy, then Repeat makes more");
        Ok(())
    }

    pub fn repeat(&mut self) -> Result<()> {
        ensure!(!self.tools.recipe.is_empty(), "there is nothing to repeat: duplicate and move something first");
        self.perform("Repeat", &self.tools.recipe.clone())?;
        self.tools.recipe_selection = self.session.marks().selected.clone();
        Ok(())
    }

    /// The world's axes that are most nearly right, up the screen (in 3D, ahead), and out of it (in 3D, up).
    fn screen_axes(&self) -> [DVec3; 3] {
        let viewport = self.panes.viewport(self.panes.active);
        let (right, up) = (viewport.camera.axes.x_axis, viewport.camera.axes.y_axis);
        let right = DVec3::AXES[right.abs().max_position()] * right.signum();
        match viewport.flat_axis() {
            Some(_) => [right, up, -viewport.camera.forward()],
            None => [right, right.cross(DVec3::Z), DVec3::Z],
        }
    }

    /// One grid step.
    pub fn nudge(&mut self, screen_axis: usize, sign: f64, as_copy: bool) -> Result<()> {
        let direction = self.screen_axes()[screen_axis] * sign;
        self.transform(Transform::Move(direction * self.options.grid), as_copy)
    }

    /// Positive is to the left, as seen in the active pane.
    pub fn turn(&mut self, screen_axis: usize, degrees: f64) -> Result<()> {
        let toward = self.screen_axes()[screen_axis];
        let axis = toward.abs().max_position();
        // Roll runs the other way about its axis than pitch and yaw do.
        let degrees = degrees * toward[axis] * if axis == 1 { -1.0 } else { 1.0 };
        self.transform(
            Transform::Turn { pivot: turning_pivot(self.bounds()?, axis, self.options.grid), axis, degrees },
            false,
        )
    }

    pub fn mirror(&mut self, screen_axis: usize) -> Result<()> {
        let factors = 1.0 - 2.0 * self.screen_axes()[screen_axis].abs();
        self.transform(Transform::Scale { pivot: self.bounds()?.centre(), factors }, false)
    }

    /// About the middle of its base, so that it stays on the floor.
    pub fn scale(&mut self, factor: f64) -> Result<()> {
        let pivot = self.bounds()?.centre().with_z(self.bounds()?.min.z);
        self.transform(Transform::Scale { pivot, factors: DVec3::splat(factor) }, false)
    }

    fn move_each(&mut self, name: &'static str, offset: impl Fn(&Self, LineId, Aabb) -> Option<DVec3>) -> Result<()> {
        let lines = self.session.selected();
        let offsets = lines.iter().filter_map(|line| Some((*line, offset(self, *line, self.session.bounds(*line)?)?)));
        let offsets: rustc_hash::FxHashMap<_, _> = offsets.collect();
        let options = &self.options;
        self.session.change(name, &lines, |id, line| {
            options.transformer(Transform::Move(offsets.get(&id).copied().unwrap_or_default()))(id, line)
        })
    }

    pub fn snap_to_grid(&mut self) -> Result<()> {
        let grid = self.options.grid;
        self.move_each("Snap to grid", |_, _, bounds| Some((bounds.min / grid).round() * grid - bounds.min))
    }

    /// Each entity falls by itself; brushes fall together.
    pub fn drop_to_floor(&mut self) -> Result<()> {
        let brushes = Aabb::enclosing(self.session.selected_brushes().map(|brush| brush.bounds()));
        self.move_each("Drop to floor", |editor, line, bounds| {
            let (session, kind) = (&editor.session, editor.session.kind(line)?);
            let bounds = if kind.is_brush() { brushes } else { bounds };
            let ray = Ray { origin: bounds.centre() + DVec3::Z * 0.5, direction: DVec3::NEG_Z };
            let floor =
                pick::surface(session, ray, &|line| !session.is_selected(line) && session.is_ground(line))?.point.z;
            let lift = if catalogue::stands(kind) { catalogue::lift(kind) } else { 0.0 };
            Some(DVec3::Z * (floor + lift - bounds.min.z))
        })
    }

    fn selected_brush_lines(&self) -> Result<Vec<LineId>> {
        let lines = self.session.in_file_order(self.session.selected_brushes().map(|brush| brush.line()));
        ensure!(!lines.is_empty(), "select a brush first");
        Ok(lines)
    }

    /// Of the selected brushes, or of the next one to be drawn.
    pub fn current_op(&self) -> Op {
        let selected = self.session.selected_brushes().next().filter(|_| self.tools.tool != Tool::Draw);
        selected.map_or(self.tools.pen.op, |brush| brush.op())
    }

    /// With the Draw tool, or with no brush selected, it is for the next brush.
    pub fn set_op(&mut self, op: Op) -> Result<()> {
        if self.tools.tool != Tool::Draw && self.session.selected_brushes().next().is_some() {
            return self.set_selection_op(op);
        }
        (self.tools.pen.op, self.tools.has_drawn) = (op, false);
        self.say(format!("New brushes are `{}`", op.keyword()));
        Ok(())
    }

    /// Of the selected brushes, whatever the tool, so that it follows straight on from drawing one.
    pub fn cycle_op(&mut self) -> Result<()> {
        let next = |op: Op| [Op::Sub, Op::Intersect, Op::Add][op as usize];
        let selected = self.session.selected_brushes().next().map(|brush| brush.op());
        match selected {
            Some(op) => self.set_selection_op(next(op)),
            None => self.set_op(next(self.tools.pen.op)),
        }
    }

    pub fn set_selection_op(&mut self, op: Op) -> Result<()> {
        let lines = self.selected_brush_lines()?;
        self.say(match op {
            Op::Add => "Add: the brush is solid",
            Op::Sub => "Subtract: the brush cuts what comes before it",
            Op::Intersect => "Intersect: of what comes before it, only what is inside the brush is left",
        });
        self.session.change("Set operation", &lines, |_, line| {
            line.set_op(op);
            Ok(())
        })
    }

    fn split(&mut self, name: &'static str, parts: impl Fn(&LineWriter) -> Result<Vec<LineWriter>>) -> Result<()> {
        let mut pieces = Vec::new();
        for line in self.selected_brush_lines()? {
            let whole = self.session.writer(line).context("the brush cannot be read")?;
            pieces.push((line, parts(&whole)?.iter().map(|part| part.text().to_owned()).collect()));
        }
        self.session.split(name, pieces);
        Ok(())
    }

    /// The walls are one grid step thick.
    pub fn hollow(&mut self) -> Result<()> {
        let thickness = self.options.grid;
        self.split("Hollow", |line| solid::walls(line, thickness))
    }

    pub fn clip(&mut self) -> Result<()> {
        let planes = self.tools.cut.map(|cut| cut.kept(self.tools.keep)).unwrap_or_default();
        ensure!(!planes.is_empty(), "drag a line across the selection with the Clip tool first");
        self.split("Clip", |line| {
            let mut parts: Vec<_> =
                planes.iter().filter_map(|p| solid::clipped(line, *p).transpose()).collect::<Result<_>>()?;
            parts.dedup();
            Ok(parts)
        })?;
        self.tools.cut = None;
        Ok(())
    }

    pub fn select_touching(&mut self) -> Result<()> {
        let probes: Vec<_> = self.session.selected_brushes().map(|brush| (brush.clone(), brush.region())).collect();
        ensure!(!probes.is_empty(), "select a brush first");
        self.session.select_where(|session, line| {
            let near =
                probes.iter().filter(|(probe, _)| session.bounds(line).is_some_and(|b| b.touches(&probe.bounds())));
            near.into_iter().any(|(probe, region)| match session.world().brush(line) {
                Some(brush) => brush.whole().faces().iter().any(|f| region.clip(&f.polygon, Sides::Either).is_some()),
                None => session.markers().get(line).is_some_and(|marker| probe.contains(marker.bounds.centre(), 0.01)),
            })
        });
        Ok(())
    }

    /// Selects a line, whatever it holds, and shows it.
    pub fn reveal(&mut self, line: LineId) {
        self.finish_drag();
        self.session.begin("Select");
        self.session.set_hidden(&[line], false);
        self.session.select([line]);
        self.session.commit();
        self.frame_selection();
    }

    /// A 3D pane comes no further back than the wall behind it allows.
    pub fn frame_selection(&mut self) {
        let Some(bounds) = self.session.selection_bounds() else { return };
        self.panes.frame(bounds.grown(1.0));
        // In 2D a thing means little without what is around it.
        self.panes.frame_flat(bounds.grown(4.0));
        for pane in self.panes.all.iter_mut().filter(|pane| !pane.is_flat()) {
            let (centre, eye) = (bounds.centre(), pane.pose.eye);
            let ray = Ray { origin: centre, direction: (eye - centre).normalize() };
            let wall = pick::nearest_face(&self.session, ray, eye.distance(centre), &|l| !self.session.is_selected(l));
            let room = wall.map(|wall| wall.distance - 0.3).filter(|room| *room > 1.0 + bounds.size().length() / 2.0);
            pane.pose.eye = room.map_or(eye, |room| ray.at(room));
        }
    }

    pub fn group(&mut self) {
        let taken = self.session.group_names();
        let name = unused_name("Group 1", |name| taken.contains(name));
        self.session.set_group(&self.session.selected(), Some(&name));
    }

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
            self.run(crate::actions::Action::Place(piece.kind));
            return Ok(());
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

    /// Makes it the texture of new brushes, and of the selection.
    pub fn use_texture(&mut self, texture: &str) -> Result<()> {
        self.finish_drag();
        texture.clone_into(&mut self.tools.pen.texture);
        let patches = if matches!(self.tools.tool, Tool::Paint | Tool::Draw) {
            Vec::new()
        } else {
            self.session.selected_patches()
        };
        self.session.restyle("Apply texture", &patches, |look| texture.clone_into(&mut look.texture))
    }
}

fn link(node: &mut LineWriter, next: &str) -> Result<()> {
    let old = node.statement().text("next").to_owned();
    let others = old.split(',').filter(|name| !name.is_empty() && *name != next);
    node.set_text("next", &others.chain([next]).collect::<Vec<_>>().join(","))?;
    Ok(())
}
