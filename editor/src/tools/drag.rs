//! Each kind of drag, and what it does as the pointer moves.

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{LineId, LineWriter},
    geometry::{Aabb, Plane},
    profile_scope,
};

use super::{Footing, Pointer, drawing::Drawing, handles::Grip};
use crate::{
    Editor,
    edit::{
        TARGET, catalogue, put, put_triple, rounded, solid, tidy,
        transform::{TURN_AXES, Transform},
    },
    session::Tag,
    view::{Viewport, cast},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Drag {
    pub start: Pointer,
    pub now: Pointer,
    pub motion: Motion,
    /// What it works on.
    pub lines: Vec<LineId>,
    /// Its measure, to show at the pointer.
    pub readout: String,
    /// What it has done so far, if that can be repeated.
    pub transform: Option<Transform>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    Draw(Drawing),
    Move(Slide),
    /// Over whatever is under the pointer; `foot` is the point that is kept on it.
    Drop {
        foot: DVec3,
        screen_offset: DVec2,
    },
    Arrow {
        axis: usize,
        through: DVec3,
    },
    Turn {
        pivot: DVec3,
        axis: usize,
    },
    Stretch {
        bounds: Aabb,
        side: DVec3,
    },
    Pull {
        plane: Plane,
        through: DVec3,
    },
    Corners {
        grabbed: Vec<DVec3>,
        slide: Slide,
    },
    /// One of a light's handles.
    Light {
        grip: Grip,
        slide: Slide,
    },
    Cut {
        index: usize,
        footing: Footing,
    },
    Paint,
    Marquee,
}

/// Follows the pointer across the pane's plane, which in 3D is level; with Alt it goes up and down.
#[derive(Clone, Debug, PartialEq)]
pub struct Slide {
    from: DVec3,
    offset: DVec3,
    /// Whether Alt was down, and where the pointer and the offset were when that last changed.
    leg: (bool, DVec2, DVec3),
    last: DVec2,
}

impl Slide {
    pub fn new(from: DVec3, start: Pointer) -> Self {
        Self { from, offset: DVec3::ZERO, leg: (start.keys.alt, start.at, DVec3::ZERO), last: start.at }
    }

    /// With Shift, only along the axis on which it has gone furthest.
    fn follow(&mut self, viewport: &Viewport, pointer: Pointer) -> DVec3 {
        if pointer.keys.alt != self.leg.0 {
            self.leg = (pointer.keys.alt, self.last, self.offset);
        }
        self.last = pointer.at;
        let (is_vertical, start, base) = self.leg;
        let through = self.from + base;
        let level = Plane::through(through, DVec3::AXES[viewport.flat_axis().unwrap_or(2)]);
        let forward = viewport.camera.forward();
        let is_edge_on = viewport.ray(start).direction.dot(level.normal).abs() < 0.08;
        let point = |at: DVec2| match viewport.ray(at) {
            ray if is_vertical && viewport.flat_axis().is_none() => Some(DVec3::Z * ray.passes(through, DVec3::Z)?),
            // At eye height the level plane is a line on the screen, so only sideways can be told.
            ray if is_edge_on => ray.meets(Plane::through(through, forward)).map(|point| point.with_z(0.0)),
            ray => ray.meets(level),
        };
        if let Some((from, to)) = point(start).zip(point(pointer.at)) {
            self.offset = base + to - from;
        }
        let longest = DVec3::AXES[self.offset.abs().max_position()];
        if pointer.keys.shift { self.offset * longest } else { self.offset }
    }
}

pub fn measures(vector: DVec3, between: &str) -> String {
    vector.to_array().map(|number| rounded::<3>(number).to_string()).join(between)
}

impl Editor {
    pub(super) fn update_drag(&mut self, drag: &mut Drag, pointer: Pointer) -> Result<()> {
        profile_scope!("ed.drag");
        drag.now = pointer;
        let viewport = self.panes.viewport(drag.start.pane);
        let (first, ray) = (viewport.ray(drag.start.at), viewport.ray(pointer.at));
        let along = |through, direction| Some(ray.passes(through, direction)? - first.passes(through, direction)?);
        let transform = match &mut drag.motion {
            Motion::Draw(drawing) => {
                let span = self.span(drawing, pointer);
                self.tools.has_drawn = true;
                drag.readout = measures(span.bounds.size(), " × ");
                return self.redraw(&mut drag.lines, &self.tools.pen.draw(&span)?);
            }
            Motion::Move(slide) => Some(Transform::Move(self.options.snapped(slide.follow(&viewport, pointer)))),
            Motion::Drop { foot, screen_offset } => {
                let ray = viewport.ray(pointer.at + *screen_offset);
                let hit = cast::surface(&self.session, ray, &|line| {
                    !self.session.is_selected(line) && self.session.is_ground(line)
                });
                let floor = hit.filter(|hit| hit.normal.z > 0.5).map(|hit| self.footing_at(hit.point, hit.normal));
                floor.map(|floor| Transform::Move(floor.point - *foot))
            }
            Motion::Arrow { axis, through } => along(*through, DVec3::AXES[*axis])
                .map(|distance| Transform::Move(DVec3::AXES[*axis] * self.options.step(distance))),
            Motion::Turn { pivot, axis } => turn_between(&viewport, *pivot, *axis, [drag.start.at, pointer.at])
                .map(|degrees| Transform::Turn { pivot: *pivot, axis: *axis, degrees: self.options.angle(degrees) }),
            Motion::Stretch { bounds, side } => self.stretch(*bounds, *side, &viewport, [drag.start, pointer]),
            Motion::Pull { plane, through } => {
                let Some(distance) = along(*through, plane.normal).map(|d| self.options.step(d)) else { return Ok(()) };
                self.session.change_originals(&drag.lines, |_, line| solid::pull(line, *plane, distance))?;
                drag.readout = format!("{distance:+}   {}", self.selection_size());
                return Ok(());
            }
            Motion::Corners { grabbed, slide } => {
                let offset = self.snapped_travel(slide.from, slide.follow(&viewport, pointer));
                self.session.change_originals(&drag.lines, |_, line| solid::move_corners(line, grabbed, offset))?;
                drag.readout = measures(slide.from + offset, ", ");
                return Ok(());
            }
            Motion::Light { grip, slide } => {
                drag.readout = self.drag_light(*grip, slide, &viewport, pointer)?;
                return Ok(());
            }
            Motion::Cut { index, footing } => {
                let point = ray.meets(footing.plane()).map(|point| self.footing_at(point, footing.normal).point);
                self.tools.cut.iter_mut().zip(point).for_each(|(cut, point)| cut.points[*index] = point);
                return Ok(());
            }
            Motion::Paint => return self.paint_at(pointer),
            Motion::Marquee => return Ok(()),
        };
        let Some(transform) = transform.filter(|transform| drag.transform != Some(*transform)) else { return Ok(()) };
        let change = self.options.transformer(transform);
        self.session.change_originals(&drag.lines, change)?;
        drag.transform = Some(transform);
        drag.readout = match transform {
            Transform::Move(offset) => measures(offset, ", "),
            Transform::Turn { degrees, .. } => format!("{degrees}°"),
            Transform::Scale { .. } => self.selection_size(),
        };
        Ok(())
    }

    pub fn selection_size(&self) -> String {
        let size = self.session.selection_bounds().map(|bounds| bounds.size()).filter(|size| *size != DVec3::ZERO);
        size.map(|size| measures(size, " × ")).unwrap_or_default()
    }

    /// The travel that lands a point on the grid, along the axes on which it has moved.
    fn snapped_travel(&self, from: DVec3, travel: DVec3) -> DVec3 {
        DVec3::select(travel.abs().cmpgt(DVec3::splat(1e-9)), self.options.snapped(from + travel) - from, DVec3::ZERO)
    }

    /// Several brushes from one drag are a group.
    fn redraw(&mut self, lines: &mut Vec<LineId>, brushes: &[LineWriter]) -> Result<()> {
        let texts = brushes.iter().map(|brush| brush.text().to_owned());
        if lines.len() == brushes.len() {
            self.session.rewrite(lines.iter().copied().zip(texts).collect());
            return Ok(());
        }
        self.session.remove("Draw", lines);
        let group = (brushes.len() > 1).then(|| format!("{:?} 1", self.tools.pen.figure));
        let tag = group.is_some().then_some(Tag { is_locked: false, group });
        let tagged = texts.flat_map(|text| tag.iter().map(Tag::to_string).chain([text]));
        self.session.paste("Draw", &tagged.collect::<Vec<_>>().join("\n"));
        *lines = self.session.selected();
        Ok(())
    }

    /// The opposite side stays. Shift keeps the proportions, and so does a corner in 3D.
    fn stretch(&self, bounds: Aabb, side: DVec3, viewport: &Viewport, [start, now]: [Pointer; 2]) -> Option<Transform> {
        let reach = bounds.size() / 2.0 * side;
        let (handle, pivot) = (bounds.centre() + reach, bounds.centre() - reach);
        let along = |direction: DVec3| {
            let [from, to] = [start, now].map(|pointer| viewport.ray(pointer.at).passes(handle, direction));
            Some(direction * (to? - from?))
        };
        let is_diagonal = side.abs() == DVec3::ONE;
        let travel = if is_diagonal {
            along(reach.normalize())?
        } else {
            DVec3::AXES.into_iter().filter(|axis| axis.dot(side) != 0.0).map(along).sum::<Option<DVec3>>()?
        };
        let smallest = bounds.size().min(DVec3::splat(self.options.grid));
        let size = (bounds.size() + self.options.snapped(travel) * side).max(smallest);
        let mut factors = DVec3::select(side.cmpne(DVec3::ZERO), size / bounds.size(), DVec3::ONE);
        if is_diagonal || now.keys.shift {
            factors = DVec3::splat(factors[reach.abs().max_position()]);
        }
        Some(Transform::Scale { pivot, factors })
    }

    /// Returns the readout.
    fn drag_light(&mut self, grip: Grip, slide: &mut Slide, viewport: &Viewport, pointer: Pointer) -> Result<String> {
        let facing = viewport.ray(pointer.at).meets(Plane::through(slide.from, viewport.camera.forward()));
        let (point, mut readout) = (facing.unwrap_or(slide.from), String::new());
        let target = slide.from + self.snapped_travel(slide.from, slide.follow(viewport, pointer));
        let (Grip::Radius(id) | Grip::Target(id) | Grip::Cone(id, _)) = grip else { return Ok(readout) };
        let options = &self.options;
        self.session.change_originals(&[id], |_, line| {
            let position = line.statement().position();
            match grip {
                Grip::Radius(_) => {
                    let radius = options.step(point.distance(position)).max(options.grid);
                    readout = format!("radius {radius}");
                    put(line, "radius", radius)
                }
                Grip::Cone(_, key) => {
                    let angle = (point - position).angle_between(line.statement().triple(TARGET) - position);
                    let degrees = angle.to_degrees().round().clamp(1.0, 89.0);
                    readout = format!("{key} {degrees}°");
                    put(line, key, rounded::<4>(degrees.to_radians().cos()))
                }
                _ => {
                    ensure!(target != position, "a spot light cannot aim at itself");
                    readout = measures(target, ", ");
                    put_triple(line, TARGET, target)
                }
            }
        })?;
        Ok(readout)
    }

    /// How a selection that the pointer holds at `point` follows it.
    pub(super) fn carrying(&self, point: DVec3, start: Pointer) -> Motion {
        let viewport = self.panes.viewport(start.pane);
        let standing = match self.session.selected()[..] {
            [line] if viewport.flat_axis().is_none() && !start.keys.alt => self.session.writer(line),
            _ => None,
        };
        let standing = standing.filter(|line| catalogue::stands(line.statement().kind()));
        let foot =
            standing.map(|line| line.statement().position() - DVec3::Z * catalogue::lift(line.statement().kind()));
        match foot.and_then(|foot| Some((foot, viewport.project(foot)?))) {
            Some((foot, at)) => Motion::Drop { foot, screen_offset: at - start.at },
            None => Motion::Move(Slide::new(point, start)),
        }
    }
}

/// The turn about an axis that takes one place in the pane to another.
fn turn_between(viewport: &Viewport, pivot: DVec3, axis: usize, places: [DVec2; 2]) -> Option<f64> {
    let ((a, b), normal) = (TURN_AXES[axis], DVec3::AXES[axis]);
    let spoke = |at: DVec2| viewport.ray(at).meets(Plane::through(pivot, normal)).map(|point| point - pivot);
    let is_edge_on = viewport.ray(viewport.project(pivot)?).direction.dot(normal).abs() < 0.25;
    if is_edge_on {
        // A ring seen from its side is rolled like a wheel, by its nearest part.
        let near = -viewport.camera.forward();
        let onward = viewport.camera.axes.transpose() * (DVec3::AXES[b] * near[a] - DVec3::AXES[a] * near[b]);
        return Some((places[1] - places[0]).dot(DVec2::new(onward.x, -onward.y).normalize_or_zero()));
    }
    let [from, to] = [spoke(places[0])?, spoke(places[1])?].map(|spoke| DVec2::new(spoke[a], spoke[b]));
    Some(tidy(from.angle_to(to).to_degrees())).filter(|degrees| degrees.is_finite())
}
