//! Moving, turning, scaling and shearing any statement, by the arguments that its schema gives it.

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};

use super::{
    CORNERS, POSITION, TARGET, Z_AXIS,
    face_keys::FaceKeyTable,
    motion, put, put_triple,
    rotation::{heading, orient_instance, put_rotation, rotation_of},
    rounded,
    solid::{BrushGeometry, make_hull},
    tidy,
};
use crate::{
    document::{ArgId, Kind, LineWriter},
    geometry::{Aabb, Placement},
    world::Shape,
};

/// A positive turn about each axis takes the first of these axes toward the second, as `pitch`, `roll` and `rot` do.
pub const TURN_AXES: [[usize; 2]; 3] = [[2, 1], [2, 0], [1, 0]];

const SIZE: [ArgId; 3] = [ArgId::W, ArgId::D, ArgId::H];
const NORMAL: [ArgId; 3] = [ArgId::Nx, ArgId::Ny, ArgId::Nz];
const SPRAY: [ArgId; 3] = [ArgId::DirX, ArgId::DirY, ArgId::DirZ];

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
    /// A point goes by `slope` for each unit that it lies past the pivot along `axis`.
    Shear {
        pivot: DVec3,
        axis: usize,
        slope: DVec3,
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
            Self::Shear { .. } => "Shear",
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
            Self::Shear { axis, slope, .. } => {
                let mut linear = DMat3::IDENTITY;
                *linear.col_mut(axis) += slope;
                linear
            }
        }
    }

    pub fn point(self, point: DVec3) -> DVec3 {
        match self {
            Self::Move(offset) => point + offset,
            Self::Turn { pivot, .. } | Self::Scale { pivot, .. } | Self::Shear { pivot, .. } => {
                pivot + self.linear() * (point - pivot)
            }
        }
    }

    pub fn affine(self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.linear(), self.point(DVec3::ZERO))
    }

    pub fn apply(self, line: &mut LineWriter) -> Result<()> {
        if self.linear() == DMat3::IDENTITY && self.point(DVec3::ZERO) == DVec3::ZERO {
            return Ok(());
        }
        if let Self::Move(_) = self {
            return self.relocate(line);
        }
        if line.statement().kind() == Kind::Instance {
            self.relocate(line)?;
            return orient_instance(line, self.rigid());
        }
        if line.statement().kind() == Kind::DirectionalLight {
            // Its place says only from where it shines.
            let position = self.rigid() * line.statement().position();
            return put_triple(line, POSITION, position);
        }
        let pivot = motion::pivot(&line.statement());
        let spray = emitter_turn(line).map(|turn| self.rigid() * turn * line.statement().triple(SPRAY));
        motion::follow(line, self.linear(), self.rigid())?;
        self.turn_texture_axes(line)?;
        match self {
            Self::Turn { axis, degrees, .. } => {
                self.relocate(line)?;
                self.turn(line, axis, degrees)?;
            }
            _ if line.statement().kind().is_brush() => self.scale_brush(line)?,
            Self::Scale { factors, .. } => {
                self.relocate(line)?;
                scale_entity(line, factors)?;
            }
            _ => self.relocate(line)?,
        }
        if let Some((spray, turn)) = spray.zip(emitter_turn(line)) {
            put_triple(line, SPRAY, turn.transpose() * spray)?;
        }
        pivot.map_or(Ok(()), |pivot| motion::put_pivot(line, self.point(pivot)))
    }

    /// What it does to directions: it turns or mirrors them, and does not stretch them.
    fn rigid(self) -> DMat3 {
        match self {
            Self::Scale { factors, .. } => DMat3::from_diagonal(factors.signum()),
            Self::Shear { .. } => DMat3::IDENTITY,
            _ => self.linear(),
        }
    }

    /// Axes that stayed behind could come to lie across their face, and smear its texture.
    fn turn_texture_axes(self, line: &mut LineWriter) -> Result<()> {
        let turn = self.rigid();
        line.map_vectors(&[ArgId::UAxis, ArgId::VAxis], |axis| (turn * axis).map(rounded::<9>))?;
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
        let keeps_size =
            matches!(self, Self::Turn { degrees, .. } if degrees % 90.0 != 0.0) || matches!(self, Self::Shear { .. });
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
            let sign = if statement.kind().is_body() { -1.0 } else { 1.0 };
            return put(line, yaw, heading(statement.number(yaw) + sign * degrees));
        }
        if has(ArgId::Pitch) {
            put_rotation(line, yaw, self.linear() * rotation_of(line, yaw))?;
        }
        Ok(())
    }

    /// A primitive stays one while its own numbers can say what it has become.
    fn scale_brush(self, line: &mut LineWriter) -> Result<()> {
        let Some(solid) = BrushGeometry::of(line) else { return Ok(()) };
        let face_keys = FaceKeyTable::if_any(line);
        let normal_map = self.linear().inverse().transpose();
        let old = solid.placement.rotation;
        let stretched = self.linear() * old;
        let scale = DVec3::from_array([0, 1, 2].map(|axis| stretched.col(axis).length()));
        let axes = stretched * DMat3::from_diagonal(scale.recip());
        let is_square = (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 1e-9);
        let same = |a: f64, b: f64| (a - b).abs() < 1e-9;
        let rotation = match solid.shape {
            Shape::Plane { normal, distance } => {
                let rotation = unmirrored(self.rigid() * old, old, [true; 3]);
                let new_normal = (normal_map * old * normal).normalize();
                let centre = self.point(solid.placement.to_world(normal * distance));
                let written = line.statement().triple(NORMAL).length();
                put_triple(
                    line,
                    NORMAL,
                    rotation.transpose() * new_normal * if written > 0.0 { written } else { 1.0 },
                )?;
                put_triple(line, POSITION, centre - new_normal * distance)?;
                rotation
            }
            Shape::Box { size, .. } if is_square => {
                put_triple(line, SIZE, size * scale)?;
                unmirrored(axes, old, [true; 3])
            }
            Shape::Pyramid { size } if is_square => {
                put_triple(line, SIZE, size * scale)?;
                unmirrored(axes, old, [true, true, false])
            }
            Shape::Cylinder { top, bottom, height, slices } if is_square && same(scale.x, scale.y) => {
                put_triple(line, [ArgId::RTop, ArgId::RBot, ArgId::H], DVec3::new(top, bottom, height) * scale)?;
                unmirrored(axes, old, [slices.is_multiple_of(2), true, false])
            }
            Shape::Sphere { radius, segments } if is_square && same(scale.max_element(), scale.min_element()) => {
                put(line, ArgId::R, radius * scale.x)?;
                unmirrored(axes, old, [segments.is_multiple_of(2), true, true])
            }
            _ => {
                let points: Vec<DVec3> = solid.corners().into_iter().map(|corner| self.point(corner)).collect();
                return make_hull(line, &points, normal_map);
            }
        };
        if solid.shape.has_volume() {
            self.relocate(line)?;
        }
        put_rotation(line, ArgId::Rot, rotation)?;
        face_keys.map_or(Ok(()), |keys| keys.hand_to(line, normal_map))
    }
}

/// The rotation nearest to `old` that has these axes, some of them reversed. `is_symmetric` says which may be.
fn unmirrored(axes: DMat3, old: DMat3, is_symmetric: [bool; 3]) -> DMat3 {
    let is_reversed = |bits: usize, axis: usize| bits & (1 << axis) != 0;
    let choices = (0..8).rev().filter(|bits| (0..3).all(|axis| is_symmetric[axis] || !is_reversed(*bits, axis)));
    let signs = choices.map(|bits| DVec3::from([0, 1, 2].map(|axis| if is_reversed(bits, axis) { -1.0 } else { 1.0 })));
    let rotations = signs.map(|signs| axes * DMat3::from_diagonal(signs)).filter(|turn| turn.determinant() > 0.0);
    let likeness = |turn: &DMat3| tidy((0..3).map(|axis| turn.col(axis).dot(old.col(axis))).sum());
    rotations.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(old)
}

/// What turns the direction of an emitter's particles.
fn emitter_turn(line: &LineWriter) -> Option<DMat3> {
    let statement = Some(line.statement()).filter(|statement| statement.kind() == Kind::ParticleEmitter)?;
    Some(Placement::new(DVec3::ZERO, statement.number(ArgId::Yaw), 0.0, 0.0).rotation)
}

/// A body or a door faces as its mirror image does. A mesh has one scale, which follows the axis that changed most.
fn scale_entity(line: &mut LineWriter, factors: DVec3) -> Result<()> {
    let kind = line.statement().kind();
    if (kind.is_body() || kind == Kind::Door) && factors.truncate().min_element() < 0.0 {
        let yaw = line.statement().number(ArgId::Yaw) * factors.x.signum();
        put(line, ArgId::Yaw, heading(if factors.y < 0.0 { 180.0 - yaw } else { yaw }))?;
    }
    if kind.is_mesh() {
        // A model cannot be mirrored, so it is taken to be alike on its left and right.
        let old = rotation_of(line, ArgId::Yaw);
        let axes = DMat3::from_diagonal(factors.signum()) * old;
        put_rotation(line, ArgId::Yaw, unmirrored(axes, old, [true, false, false]))?;
    }
    if kind.schema().arg(ArgId::Scale).is_none() {
        return Ok(());
    }
    let stretch = factors.abs();
    let most_changed = stretch.max(stretch.recip()).max_position();
    let scale = line.statement().number(ArgId::Scale) * stretch[most_changed];
    put(line, ArgId::Scale, scale)
}
