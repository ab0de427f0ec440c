//! The occluders of one chunk, one tile of terrain, one model or one door, under a hierarchy of their own.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Vec2, Vec3};

use super::{
    bvh::{Bvh, LightRay},
    heightfield::Heightfield,
};
use crate::{assets::Image, geometry::Aabb};

/// What a face does with the light that meets it. Colours are linear.
#[derive(Clone, Debug, Default)]
pub struct LightMaterial {
    pub albedo: Vec3,
    /// Only that of faces which are too large to be area lights.
    pub emission: Vec3,
    /// It shows the sky, and so lets the sky's light in.
    pub is_sky: bool,
    pub is_two_sided: bool,
    /// An image, and the alpha below which its texels are holes.
    pub mask: Option<(Arc<Image>, u8)>,
    /// Of all the above.
    pub digest: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum PrimitiveShape {
    /// Solid. Most brushes are upright boxes, and one of these stands for twelve triangles.
    Box {
        min: Vec3,
        max: Vec3,
    },
    Triangle {
        corner: Vec3,
        first_edge: Vec3,
        second_edge: Vec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Primitive {
    pub(super) shape: PrimitiveShape,
    /// The index of its brush's id.
    pub(super) owner: u32,
    pub(super) material: u32,
    /// Its place among the block's UVs, if its material has a mask.
    pub(super) uvs: u32,
}

impl Primitive {
    /// With the first material of its block.
    #[inline]
    pub(super) fn triangle([a, b, c]: [DVec3; 3]) -> Self {
        let shape = PrimitiveShape::Triangle {
            corner: a.as_vec3(),
            first_edge: (b - a).as_vec3(),
            second_edge: (c - a).as_vec3(),
        };
        Self { shape, owner: 0, material: 0, uvs: 0 }
    }

    pub fn corners(&self) -> (Vec3, Vec3) {
        match self.shape {
            PrimitiveShape::Box { min, max } => (min, max),
            PrimitiveShape::Triangle { corner, first_edge, second_edge } => (
                corner + first_edge.min(second_edge).min(Vec3::ZERO),
                corner + first_edge.max(second_edge).max(Vec3::ZERO),
            ),
        }
    }

    /// The least and the most that `direction.dot(point)` is on it.
    pub fn extent_along(&self, direction: Vec3) -> (f32, f32) {
        match self.shape {
            PrimitiveShape::Box { min, max } => {
                let (a, b) = (min * direction, max * direction);
                (a.min(b).element_sum(), a.max(b).element_sum())
            }
            PrimitiveShape::Triangle { corner, first_edge, second_edge } => {
                let (base, a, b) = (direction.dot(corner), direction.dot(first_edge), direction.dot(second_edge));
                (base + a.min(b).min(0.0), base + a.max(b).max(0.0))
            }
        }
    }

    pub(super) fn around(bounds: Aabb) -> Self {
        let shape = PrimitiveShape::Box { min: bounds.min.as_vec3(), max: bounds.max.as_vec3() };
        Self { shape, owner: 0, material: 0, uvs: 0 }
    }

    /// A triangle too thin to have a plane has everything behind it.
    fn has_behind(&self, point: Vec3) -> bool {
        let PrimitiveShape::Triangle { corner, first_edge, second_edge } = self.shape else { return true };
        let normal = first_edge.cross(second_edge);
        normal.dot(point - corner) <= 0.0 || normal.length_squared() < 1e-8 * first_edge.length_squared()
    }

    /// Where a ray meets it at `distance`: the outward normal, of any length, and whether the ray came from behind.
    #[inline]
    pub(super) fn side(&self, ray: &LightRay, distance: f32) -> (Vec3, bool) {
        match self.shape {
            PrimitiveShape::Box { min, max } => {
                let entries = ((min - ray.origin) * ray.inverse).min((max - ray.origin) * ray.inverse);
                let axis = entries.max_position();
                (Vec3::AXES[axis] * -ray.inverse[axis].signum(), distance == 0.0)
            }
            PrimitiveShape::Triangle { first_edge, second_edge, .. } => {
                let normal = first_edge.cross(second_edge);
                (normal, normal.dot(ray.direction) > 0.0)
            }
        }
    }
}

/// How to tell whether a point within a volume's bounds is inside it.
#[derive(Clone, Debug)]
pub enum VolumeShape {
    Box,
    /// Behind all of these primitives.
    Convex(Range<usize>),
    /// By the side that a ray from the point meets first.
    Any,
}

/// A brush that has an inside.
#[derive(Clone, Debug)]
pub struct Volume {
    pub owner: u32,
    pub shape: VolumeShape,
    /// A lamp inside it shines out.
    pub is_fitting: bool,
}

/// A glowing face, or a part of one, that is small enough to shine as a disc.
#[derive(Clone, Copy, Debug)]
pub struct AreaLight {
    pub position: Vec3,
    pub normal: Vec3,
    pub area: f32,
    pub radiance: Vec3,
}

impl AreaLight {
    /// Less light than this is lost, which gives each a reach.
    pub const FAINTEST: f32 = 2e-4;
    pub const FARTHEST: f32 = 32.0;

    pub fn reach(&self) -> f32 {
        (self.area * self.radiance.max_element() / (std::f32::consts::PI * Self::FAINTEST)).sqrt().min(Self::FARTHEST)
    }
}

#[derive(Default)]
pub struct Block {
    pub primitives: Vec<Primitive>,
    /// In place of primitives. The hierarchy is then over its patches.
    pub heightfield: Option<Heightfield>,
    pub bvh: Bvh,
    pub materials: Vec<LightMaterial>,
    pub uvs: Vec<[Vec2; 3]>,
    pub volumes: Vec<Volume>,
    pub volume_bvh: Bvh,
    pub area_lights: Vec<AreaLight>,
    /// Over what they reach.
    pub area_light_bvh: Bvh,
    /// Of all its primitives, whatever their order.
    pub digest: u64,
}

impl Block {
    /// A primitive that the ray meets within `reach`, which becomes the distance to it. With `NEAREST` it is the first.
    #[inline]
    pub fn trace<const NEAREST: bool>(
        &self,
        ray: &LightRay,
        reach: &mut f32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<Primitive> {
        if let Some(heightfield) = &self.heightfield {
            return self.trace_heightfield::<NEAREST>(heightfield, ray, reach);
        }
        let mut found: Option<&Primitive> = None;
        self.bvh.trace::<NEAREST>(ray, reach, &mut |at, entry, reach| {
            let primitive = &self.primitives[at];
            if !accepts(primitive.owner) {
                return false;
            }
            let distance = self.distance_to(primitive, ray, entry);
            // A tie goes by looks, so that the order of the brushes never shows.
            let wins_tie = |other: &Primitive| self.material(primitive).digest > self.material(other).digest;
            if distance < *reach || distance == *reach && found.is_some_and(wins_tie) {
                *reach = distance;
                found = Some(primitive);
                return !NEAREST;
            }
            false
        });
        found.copied()
    }

    fn trace_heightfield<const NEAREST: bool>(
        &self,
        heightfield: &Heightfield,
        ray: &LightRay,
        reach: &mut f32,
    ) -> Option<Primitive> {
        let mut found = None;
        self.bvh.trace::<NEAREST>(ray, reach, &mut |patch, entry, reach| {
            heightfield.along(patch, ray, *reach, &mut |corners| {
                let primitive = Primitive::triangle(corners);
                let distance = self.distance_to(&primitive, ray, entry);
                if distance < *reach {
                    *reach = distance;
                    found = Some(primitive);
                }
            });
            !NEAREST && found.is_some()
        });
        found
    }

    /// Offers the primitives that may touch a box.
    pub fn primitives_in(&self, min: Vec3, max: Vec3, visit: &mut impl FnMut(&Primitive)) {
        let touches = |primitive: &Primitive| {
            let (low, high) = primitive.corners();
            low.cmple(max).all() && high.cmpge(min).all()
        };
        self.bvh.touching(min, max, &mut |at| match &self.heightfield {
            Some(heightfield) => {
                heightfield.triangles(at).map(Primitive::triangle).filter(touches).for_each(|one| visit(&one))
            }
            None => visit(&self.primitives[at]),
        });
    }

    /// Infinite for a miss. `entry` is where the ray enters its bounds.
    #[inline(always)]
    fn distance_to(&self, primitive: &Primitive, ray: &LightRay, entry: f32) -> f32 {
        /// Neighbouring triangles overlap by this share of their size, so that no ray slips between them.
        const OVERLAP: f32 = 1e-5;
        let PrimitiveShape::Triangle { corner, first_edge, second_edge } = primitive.shape else { return entry };
        // Möller and Trumbore's test.
        let across = ray.direction.cross(second_edge);
        let scale = first_edge.dot(across).recip();
        let offset = ray.origin - corner;
        let along = offset.cross(first_edge);
        let (u, v) = (offset.dot(across) * scale, ray.direction.dot(along) * scale);
        let distance = second_edge.dot(along) * scale;
        let is_hit = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0;
        if is_hit && !self.is_hole(primitive, u, v) { distance } else { f32::INFINITY }
    }

    #[inline]
    fn is_hole(&self, primitive: &Primitive, u: f32, v: f32) -> bool {
        let Some((image, cutoff)) = &self.material(primitive).mask else { return false };
        let [a, b, c] = self.uvs[primitive.uvs as usize];
        let uv = a + (b - a) * u + (c - a) * v;
        let size = glam::UVec2::from(image.pixels().dimensions());
        let texel = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        image.pixels()[(texel.x, texel.y)][3] < *cutoff
    }

    #[inline]
    pub fn material(&self, primitive: &Primitive) -> &LightMaterial {
        &self.materials[primitive.material as usize]
    }

    /// Offers each volume that the point is inside, until `visit` returns true, and says whether it did. `direction`
    /// is any in which a surface is likely to be near.
    pub fn find_volume(&self, point: Vec3, direction: Vec3, mut visit: impl FnMut(&Volume) -> bool) -> bool {
        let mut is_found = false;
        self.volume_bvh.touching(point, point, &mut |at| {
            is_found = is_found || self.holds(&self.volumes[at], point, direction) && visit(&self.volumes[at]);
        });
        is_found
    }

    fn holds(&self, volume: &Volume, point: Vec3, direction: Vec3) -> bool {
        match &volume.shape {
            VolumeShape::Box => true,
            VolumeShape::Convex(faces) => self.primitives[faces.clone()].iter().all(|face| face.has_behind(point)),
            VolumeShape::Any => {
                let (ray, mut reach) = (LightRay::new(point, direction), f32::MAX);
                let first = self.trace::<true>(&ray, &mut reach, |owner| owner == volume.owner);
                first.is_some_and(|primitive| primitive.side(&ray, reach).1)
            }
        }
    }

    pub fn primitive_digest(&self, primitive: &Primitive) -> u64 {
        let material = self.material(primitive);
        let points = match primitive.shape {
            PrimitiveShape::Box { min, max } => [min, max, Vec3::INFINITY],
            PrimitiveShape::Triangle { corner, first_edge, second_edge } => [corner, first_edge, second_edge],
        };
        let digest = crate::lighting::digest::of(&points, material.digest);
        if material.mask.is_some() {
            crate::lighting::digest::of(&self.uvs[primitive.uvs as usize], digest)
        } else {
            digest
        }
    }
}
