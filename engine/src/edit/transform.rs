//! Moving, turning and scaling any statement, by the arguments that its schema gives it.

use anyhow::Result;
use glam::{DMat3, DVec3, EulerRot};

use super::{
    CORNERS, POSITION, TARGET, Z_AXIS, motion, put, put_triple, rounded,
    solid::{BrushGeometry, make_hull},
    tidy,
};
use crate::{
    document::{ArgId, Kind, LineWriter, Value},
    geometry::{Aabb, Placement},
    world::Shape,
};

/// A positive turn about each axis takes the first of these axes toward the second, as `pitch`, `roll` and `rot` do.
pub const TURN_AXES: [[usize; 2]; 3] = [[2, 1], [2, 0], [1, 0]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    Move(DVec3),
    Turn {
        pivot: DVec3,
        axis: usize,
        degrees: f64,
    },
    /// A negative factor mirrors.
    Scale {
        pivot: DVec3,
        factors: DVec3,
    },
}

/// Where to turn something so that quarter turns keep it on the grid, and four of them bring it home.
///
/// Only a grid point or a cell's centre will do. From the middle of an edge it takes the neighbouring cell that is
/// black on a chessboard, which is the same cell after every turn.
pub fn turning_pivot(bounds: Aabb, axis: usize, grid: f64) -> DVec3 {
    let centre = bounds.centre();
    let [a, b] = TURN_AXES[axis];
    let halves = (centre / grid * 2.0).map(tidy);
    let is_odd = |axis: usize| halves[axis].rem_euclid(2.0) == 1.0;
    if halves[a].fract() != 0.0 || halves[b].fract() != 0.0 {
        return centre.map(rounded::<3>);
    }
    let mut pivot = centre;
    if is_odd(a) != is_odd(b) {
        let is_black = ((halves[a] / 2.0).floor() + (halves[b] / 2.0).floor()).rem_euclid(2.0) == 0.0;
        pivot[if is_odd(a) { b } else { a }] += if is_black { grid / 2.0 } else { -grid / 2.0 };
    }
    pivot
}

impl Transform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Move(_) => "Move",
            Self::Turn { .. } => "Rotate",
            Self::Scale { .. } => "Scale",
        }
    }

    pub fn linear(self) -> DMat3 {
        match self {
            Self::Move(_) => DMat3::IDENTITY,
            Self::Turn { axis, degrees, .. } => {
                let angles = DVec3::AXES[axis] * degrees;
                Placement::new(DVec3::ZERO, angles.z, angles.x, angles.y).rotation
            }
            Self::Scale { factors, .. } => DMat3::from_diagonal(factors),
        }
    }

    pub fn point(self, point: DVec3) -> DVec3 {
        match self {
            Self::Move(offset) => point + offset,
            Self::Turn { pivot, .. } | Self::Scale { pivot, .. } => pivot + self.linear() * (point - pivot),
        }
    }

    pub fn apply(self, line: &mut LineWriter) -> Result<()> {
        if self.linear() == DMat3::IDENTITY && self.point(DVec3::ZERO) == DVec3::ZERO {
            return Ok(());
        }
        if let Self::Move(_) = self {
            return self.relocate(line);
        }
        if line.statement().kind() == Kind::Instance {
            return self.relocate(line).and_then(|()| super::instance::orient(line, self.rigid()));
        }
        let pivot = motion::pivot(&line.statement());
        motion::follow(line, self.linear(), self.rigid())?;
        self.turn_texture_axes(line)?;
        match (self, line.statement().kind().is_brush()) {
            (Self::Turn { axis, degrees, .. }, _) => {
                self.relocate(line).and_then(|()| self.turn(line, axis, degrees))?
            }
            (_, true) => self.scale_brush(line)?,
            (_, false) => self.relocate(line).and_then(|()| scale_entity(line, self.linear() * DVec3::ONE))?,
        }
        pivot.map_or(Ok(()), |pivot| motion::put_pivot(line, self.point(pivot)))
    }

    /// What it does to directions: it turns or mirrors them, and does not stretch them.
    fn rigid(self) -> DMat3 {
        match self {
            Self::Scale { factors, .. } => DMat3::from_diagonal(factors.signum()),
            _ => self.linear(),
        }
    }

    /// Axes that stayed behind could come to lie across their face, and smear its texture.
    fn turn_texture_axes(self, line: &mut LineWriter) -> Result<()> {
        let turn = self.rigid();
        let old = line.clone();
        for field in old.statement().fields {
            if let (ArgId::UAxis | ArgId::VAxis, Value::Vector(axis)) = (field.arg.id, field.value) {
                line.set(field.face, field.arg.id, Value::Vector((turn * axis).map(rounded::<9>)))?;
            }
        }
        Ok(())
    }

    fn relocate(self, line: &mut LineWriter) -> Result<()> {
        let old = line.clone();
        let statement = old.statement();
        let shift_of = |centre: DVec3| self.point(centre) - centre;
        if statement.kind() == Kind::Hull {
            let points = statement.points();
            let shift = shift_of(Aabb::of(points.iter().copied()).centre());
            if shift.map(tidy) != DVec3::ZERO {
                line.set_points(&points.iter().map(|point| (point + shift).map(tidy)).collect::<Vec<_>>())?;
            }
            return Ok(());
        }
        // A zone's box cannot lean, so at other angles it only travels.
        let keeps_size = matches!(self, Self::Turn { degrees, .. } if degrees % 90.0 != 0.0);
        for names in [POSITION, TARGET, CORNERS[0], CORNERS[1]] {
            if statement.schema.arg(names[0]).is_some() {
                let point = statement.triple(names);
                let moved = if keeps_size && CORNERS.contains(&names) {
                    point + shift_of(Aabb::of(statement.corners()).centre())
                } else {
                    self.point(point)
                };
                put_triple(line, names, moved)?;
            }
        }
        Ok(())
    }

    fn turn(self, line: &mut LineWriter, axis: usize, degrees: f64) -> Result<()> {
        let old = line.clone();
        let statement = old.statement();
        let has = |name: ArgId| statement.schema.arg(name).is_some();
        let Some(yaw) = [ArgId::Rot, ArgId::Yaw].into_iter().find(|name| has(*name)) else { return Ok(()) };
        if axis == Z_AXIS {
            // Those who look somewhere turn as cameras do, against everything else.
            let sign =
                if matches!(statement.kind(), Kind::PlayerStart | Kind::Npc | Kind::Destination) { -1.0 } else { 1.0 };
            return put(line, yaw, heading(statement.number(yaw) + sign * degrees));
        }
        if has(ArgId::Pitch) {
            let before = statement.triple([yaw, ArgId::Pitch, ArgId::Roll]);
            let rotation = self.linear() * Placement::new(DVec3::ZERO, before.x, before.y, before.z).rotation;
            let angles = DVec3::from(rotation.to_euler(EulerRot::ZXY)).map(f64::to_degrees);
            put_triple(line, [yaw, ArgId::Pitch, ArgId::Roll], DVec3::new(heading(-angles.x), -angles.y, angles.z))?;
            for tilt in [ArgId::Pitch, ArgId::Roll] {
                if line.statement().number(tilt) == 0.0 {
                    line.unset(None, tilt);
                }
            }
        }
        Ok(())
    }

    /// A primitive stays one while its own numbers can say what it has become.
    fn scale_brush(self, line: &mut LineWriter) -> Result<()> {
        let Some(solid) = BrushGeometry::of(line) else { return Ok(()) };
        let rotation = solid.placement.rotation;
        let local = rotation.transpose() * self.linear() * rotation;
        let factors = DVec3::new(local.x_axis.x, local.y_axis.y, local.z_axis.z);
        let is_square = local.abs_diff_eq(DMat3::from_diagonal(factors), 1e-9);
        let scale = factors.abs();
        let is_upright = is_square && factors.z > 0.0;
        let same = |a: f64, b: f64| (a - b).abs() < 1e-9;
        match solid.shape {
            Shape::Plane { .. } => {}
            Shape::Box { size, .. } if is_square => put_triple(line, [ArgId::W, ArgId::D, ArgId::H], size * scale)?,
            Shape::Pyramid { size } if is_upright => put_triple(line, [ArgId::W, ArgId::D, ArgId::H], size * scale)?,
            Shape::Cylinder { top, bottom, height, .. } if is_upright && same(scale.x, scale.y) => {
                put_triple(line, [ArgId::RTop, ArgId::RBot, ArgId::H], DVec3::new(top, bottom, height) * scale)?;
            }
            Shape::Sphere { radius, .. } if is_square && same(scale.max_element(), scale.min_element()) => {
                put(line, ArgId::R, radius * scale.x)?;
            }
            _ => {
                let points: Vec<DVec3> = solid.corners().into_iter().map(|corner| self.point(corner)).collect();
                return make_hull(line, &points, self.linear().inverse().transpose());
            }
        }
        self.relocate(line)
    }
}

fn heading(degrees: f64) -> f64 {
    tidy(degrees).rem_euclid(360.0)
}

/// A mesh has one scale, so it follows the axis that changed most. What faces some way faces as its mirror image does.
fn scale_entity(line: &mut LineWriter, factors: DVec3) -> Result<()> {
    let faces = matches!(line.statement().kind(), Kind::PlayerStart | Kind::Npc | Kind::Destination | Kind::Door);
    if faces && factors.truncate().min_element() < 0.0 {
        let yaw = line.statement().number(ArgId::Yaw) * factors.x.signum();
        put(line, ArgId::Yaw, heading(if factors.y < 0.0 { 180.0 - yaw } else { yaw }))?;
    }
    let factor = factors.abs()[factors.abs().map(f64::ln).abs().max_position()];
    let statement = line.statement();
    let Some(scale) = statement.schema.arg(ArgId::Scale).map(|_| statement.number(ArgId::Scale)) else { return Ok(()) };
    put(line, ArgId::Scale, scale * factor)
}
