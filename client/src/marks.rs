//! Bullet holes, scorches and blood that stay on the world's surfaces.

use std::collections::VecDeque;

use glam::{DMat3, DVec3, Vec3};
use ozone_engine::{
    geometry::Polygon,
    sim::SolidPoint,
    world::{DecalProjector, World},
};

use crate::random::seeded;

pub const MARK_SECONDS: f64 = 60.0;
const MOST_MARKS: usize = 160;
const MOST_PIECES: usize = 12;
/// A new mark replaces one of its kind that is nearer than this share of its size, so that they never pile up.
const LEAST_SPACING: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum MarkKind {
    Hole,
    Gash,
    /// It glows in this colour as it cools.
    Burn(Vec3),
    Scorch,
    Blood(Vec3),
}

pub struct Mark {
    pub kind: MarkKind,
    pub projector: DecalProjector,
    pub pieces: Vec<Polygon>,
    /// The game's time, in seconds.
    pub time: f64,
}

#[derive(Default)]
pub struct Marks(VecDeque<Mark>);

impl Marks {
    pub fn add(&mut self, world: &World, kind: MarkKind, on: SolidPoint, size: f64, time: f64) {
        let Some(normal) = on.normal.try_normalize().filter(|_| size > 0.0) else { return };
        let pick = seeded(on.point, 0.0).f64();
        // A cut slants as the blade went.
        let turn = if kind == MarkKind::Gash { 0.15 + 0.3 * pick } else { pick * std::f64::consts::TAU };
        let right = DVec3::Z.cross(normal).normalize_or(DVec3::X);
        let axes = DMat3::from_cols(right, normal.cross(right), normal) * DMat3::from_rotation_z(turn);
        let projector = DecalProjector { centre: on.point, axes, size };
        let pieces = world.decal(&projector, MOST_PIECES);
        if pieces.is_empty() {
            return;
        }
        self.0.retain(|old| {
            let DecalProjector { centre, axes, .. } = old.projector;
            old.kind != kind || centre.distance(on.point) > LEAST_SPACING * size || axes.z_axis.dot(normal) < 0.5
        });
        if self.0.len() == MOST_MARKS {
            self.0.pop_front();
        }
        self.0.push_back(Mark { kind, projector, pieces, time });
    }

    pub fn forget_faded(&mut self, now: f64) {
        self.0.retain(|mark| now - mark.time < MARK_SECONDS);
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Mark> {
        self.0.iter().rev()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_neither_pile_up_nor_grow_without_end() {
        let world = World::from_text("box 0 0 -1 500 2 500").unwrap();
        let mut marks = Marks::default();
        let on_floor = |x: u32| SolidPoint { point: DVec3::X * f64::from(x), normal: DVec3::Z };
        (0..50).for_each(|_| marks.add(&world, MarkKind::Scorch, on_floor(0), 4.0, 0.0));
        assert_eq!(marks.newest_first().count(), 1);
        (1..240).for_each(|x| marks.add(&world, MarkKind::Hole, on_floor(x), 0.4, 0.0));
        assert_eq!(marks.newest_first().count(), MOST_MARKS);
        assert_eq!(marks.newest_first().next().unwrap().projector.centre.x, 239.0);
    }
}
