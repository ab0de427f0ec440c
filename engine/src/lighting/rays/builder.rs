//! Collects faces into a block.

use glam::{DVec2, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    block::{AreaLight, Block, LightMaterial, Primitive, Volume},
    bvh::Bvh,
    heightfield::Heightfield,
};
use crate::{
    assets::Image,
    geometry::{Aabb, Plane, Polygon},
    lighting::digest,
    world::{Flags, Material, Pass},
};

/// An area light is at most this long.
const AREA_LIGHT_SIZE: f64 = 3.0;
/// A glowing face with more area than this is met by enough of the rays that gather bounced light.
const LARGE_GLOW: f64 = 24.0;
/// How far an area light stands off its face.
const AREA_LIGHT_LIFT: f64 = 0.02;

/// An image's mean colour, in linear light, by a fixed sample of the texels that are not holes.
pub fn mean_colour(image: &Image) -> Vec3 {
    const SAMPLES: u32 = 256;
    let size = DVec2::from(<[u32; 2]>::from(image.pixels().dimensions()).map(f64::from));
    let mut sum = glam::Vec4::ZERO;
    for at in 0..SAMPLES {
        let texel = (crate::lighting::sampling::spread(at) * size).as_uvec2();
        let colour = glam::U8Vec4::from_array(image.pixels()[(texel.x, texel.y)].0).as_vec4() / 255.0;
        sum += to_linear(colour.truncate()).extend(1.0) * colour.w;
    }
    sum.truncate() / sum.w.max(1e-3)
}

fn to_linear(colour: Vec3) -> Vec3 {
    colour.map(|channel| libm::powf(channel, 2.2))
}

/// What light needs of a material.
#[derive(Clone, Copy)]
struct KnownMaterial {
    /// Its place among the block's materials.
    plain: u32,
    /// The same, but giving off its glow to rays that meet it.
    glowing: u32,
    emission: Vec3,
}

#[derive(Default)]
pub struct BlockBuilder {
    block: Block,
    volume_bounds: Vec<Aabb>,
    known: FxHashMap<Material, KnownMaterial>,
}

impl BlockBuilder {
    pub fn glows(material: &Material) -> bool {
        let is_shown = matches!(material.pass(), Some(Pass::Opaque | Pass::Masked | Pass::Blended));
        is_shown && (material.flags.contains(Flags::UNLIT) || material.glow != Vec3::ZERO)
    }

    fn register(&mut self, material: &Material) -> KnownMaterial {
        if let Some(known) = self.known.get(material) {
            return *known;
        }
        let albedo = material.image.as_deref().map_or(Vec3::ONE, mean_colour) * to_linear(material.tint);
        let own_colour = if material.flags.contains(Flags::UNLIT) { albedo } else { Vec3::ZERO };
        // Past white, a glow is for the bloom, and its light grows no faster than it does.
        let glow = to_linear(material.glow.min(Vec3::ONE)) * material.glow.max(Vec3::ONE);
        let emission = if Self::glows(material) { (own_colour + glow) * material.alpha } else { Vec3::ZERO };
        let cutoff = (material.cutoff * 255.0).ceil() as u8;
        let mask =
            material.image.clone().filter(|_| material.pass() == Some(Pass::Masked)).map(|image| (image, cutoff));
        let is_sky = material.pass() == Some(Pass::Portal);
        let is_two_sided = material.flags.contains(Flags::TWO_SIDED);
        let mask_digest =
            mask.as_ref().map_or(0, |(image, _)| digest::of(image.pixels(), image.pixels().width().into()));
        let digest =
            digest::of(&[cutoff, is_sky.into(), is_two_sided.into()], digest::of(&[albedo, emission], mask_digest));
        let plain =
            LightMaterial { albedo: albedo.min(Vec3::ONE), emission: Vec3::ZERO, is_sky, is_two_sided, mask, digest };

        let place = self.block.materials.len() as u32;
        self.block.materials.extend([plain.clone(), LightMaterial { emission, digest: !digest, ..plain }]);
        let known = KnownMaterial { plain: place, glowing: place + 1, emission };
        self.known.insert(material.clone(), known);
        known
    }

    /// It must be opaque and not glow.
    pub fn add_box(&mut self, bounds: Aabb, material: &Material, owner: u32) {
        let material = self.register(material).plain;
        self.block.primitives.push(Primitive { owner, material, ..Primitive::around(bounds) });
    }

    pub fn primitive_count(&self) -> usize {
        self.block.primitives.len()
    }

    pub fn add_volume(&mut self, bounds: Aabb, volume: Volume) {
        self.volume_bounds.push(bounds);
        self.block.volumes.push(volume);
    }

    /// A brush's face, which may stop light, give it off, or both.
    pub fn add_face(
        &mut self,
        polygon: &Polygon,
        material: &Material,
        stops_light: bool,
        owner: u32,
        uv: impl Fn(DVec3) -> DVec2,
    ) {
        let known = self.register(material);
        let is_large_glow = stops_light && known.emission != Vec3::ZERO && polygon.area() > LARGE_GLOW;
        if known.emission != Vec3::ZERO && !is_large_glow {
            let longest = AREA_LIGHT_SIZE.max(polygon.bounds().size().max_element() / 16.0);
            self.add_area_lights(polygon, longest, known.emission);
        }
        if stops_light {
            let material = if is_large_glow { known.glowing } else { known.plain };
            for pair in polygon.points[1..].windows(2) {
                let corners = [polygon.points[0], pair[0], pair[1]];
                self.push_triangle(corners, material, owner, || corners.map(&uv));
            }
        }
    }

    /// The triangles of a model or of terrain, which never give off light.
    pub fn add_triangles(&mut self, material: &Material, triangles: impl Iterator<Item = ([DVec3; 3], [DVec2; 3])>) {
        let material = self.register(material).plain;
        for (corners, uvs) in triangles {
            self.push_triangle(corners, material, 0, || uvs);
        }
    }

    /// A block of nothing but opaque terrain.
    pub fn of_heightfield(material: &Material, heightfield: Heightfield) -> Block {
        let mut builder = Self::default();
        builder.register(material);
        Block {
            bvh: Bvh::new(heightfield.patch_bounds()),
            digest: heightfield.digest(builder.block.materials[0].digest),
            heightfield: Some(heightfield),
            ..builder.block
        }
    }

    fn push_triangle(&mut self, corners: [DVec3; 3], material: u32, owner: u32, uvs: impl FnOnce() -> [DVec2; 3]) {
        let place = self.block.uvs.len() as u32;
        self.block.primitives.push(Primitive { owner, material, uvs: place, ..Primitive::triangle(corners) });
        if self.block.materials[material as usize].mask.is_some() {
            self.block.uvs.push(uvs().map(|uv| uv.as_vec2()));
        }
    }

    fn add_area_lights(&mut self, polygon: &Polygon, longest: f64, radiance: Vec3) {
        let bounds = polygon.bounds();
        if bounds.size().max_element() > longest {
            let (front, back) =
                polygon.split(&Plane::through(bounds.centre(), DVec3::AXES[bounds.size().max_position()]));
            for half in front.iter().chain(&back) {
                self.add_area_lights(half, longest, radiance);
            }
            return;
        }
        self.block.area_lights.push(AreaLight {
            position: (polygon.centre() + polygon.plane.normal * AREA_LIGHT_LIFT).as_vec3(),
            normal: polygon.plane.normal.as_vec3(),
            area: polygon.area() as f32,
            radiance,
        });
    }

    pub fn finish(self) -> Block {
        let mut block = self.block;
        block.primitives.shrink_to_fit();
        let corners = block.primitives.iter().map(Primitive::corners);
        block.bvh = Bvh::new(corners.map(|(min, max)| Aabb { min: min.as_dvec3(), max: max.as_dvec3() }));
        block.volume_bvh = Bvh::new(self.volume_bounds);
        let reach = |light: &AreaLight| Aabb::around(light.position.as_dvec3(), DVec3::splat(light.reach().into()));
        block.area_light_bvh = Bvh::new(block.area_lights.iter().map(reach));
        block.digest =
            block.primitives.iter().map(|primitive| block.primitive_digest(primitive)).fold(0, u64::wrapping_add);
        block
    }
}
