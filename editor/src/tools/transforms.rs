//! Moving, turning, scaling and duplicating the selection by a key or a menu, and doing that again.

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use ozone_engine::{document::LineId, geometry::Aabb};

use crate::{
    Editor,
    edit::{
        catalogue,
        transform::{Transform, turning_pivot},
    },
    view::{Ray, cast},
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
        self.status.say("Duplicated in place: move the copy, then Repeat makes more");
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
                cast::surface(session, ray, &|line| !session.is_selected(line) && session.is_ground(line))?.point.z;
            let lift = if catalogue::stands(kind) { catalogue::lift(kind) } else { 0.0 };
            Some(DVec3::Z * (floor + lift - bounds.min.z))
        })
    }
}
