//! A world's lights, ready to be traced.

use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    digest,
    layers::{Dimmer, DoorSet},
    rays::{Bvh, LightRay, Occluders},
    sampling::LAMP_POINTS,
};
use crate::{
    geometry::Aabb,
    world::{Falloff, Light, LightShape},
};

/// A ray stops this far short of a lamp, so that one which lies on a surface still shines.
const LAMP_GAP: f32 = 0.01;

/// A point or spot light, or a sun.
pub struct Lamp {
    pub light: Light,
    pub dimmer: Dimmer,
    /// For a sun, the direction toward it.
    position: Vec3,
    body: OnceLock<LampBody>,
}

struct LampBody {
    /// The objects that it shines out of.
    fittings: SmallVec<[u32; 2]>,
    /// [`LAMP_POINTS`] at its size, but none beyond a wall.
    points: [Vec3; LAMP_POINTS.len()],
}

impl Lamp {
    fn new(light: &Light) -> Self {
        let position = if light.shape == LightShape::Directional { light.toward_sun() } else { light.position };
        Self { light: *light, dimmer: Dimmer::of(light), position: position.as_vec3(), body: OnceLock::new() }
    }

    pub fn is_sun(&self) -> bool {
        self.light.shape == LightShape::Directional
    }

    /// The share of its colour that a surface gets if nothing is in the way.
    #[inline]
    pub fn strength(&self, point: Vec3, normal: Vec3) -> f32 {
        if self.is_sun() {
            return self.light.incidence(normal.dot(self.position));
        }
        let offset = self.position - point;
        let facing = normal.dot(offset);
        let squared = offset.length_squared();
        if facing <= 0.0 || self.light.radius.is_some_and(|radius| f64::from(squared) >= radius * radius) {
            return 0.0;
        }
        let distance = squared.sqrt();
        self.light.incidence(facing / distance) * self.light.attenuation(distance) * self.light.cone(offset / -distance)
    }

    /// Traces a ray to one of its [`LAMP_POINTS`], or to its centre.
    #[inline]
    pub fn passage(&self, occluders: &Occluders, from: Vec3, point: Option<usize>, ignored: &[u32]) -> Option<DoorSet> {
        if !self.light.casts_shadow {
            return Some(DoorSet::NONE);
        }
        if self.is_sun() {
            let aside = point.map_or(Vec3::ZERO, |point| LAMP_POINTS[point] * self.light.angular_radius());
            return occluders.passage_to_sky(&LightRay::new(from, self.position + aside), ignored);
        }
        let body = self.body.get_or_init(|| self.find_body(occluders));
        let offset = point.map_or(self.position, |point| body.points[point]) - from;
        let (ray, reach) = (LightRay::new(from, offset), 1.0 - LAMP_GAP / offset.length());
        if ignored.is_empty() {
            return occluders.passage(&ray, reach, &body.fittings);
        }
        let both: SmallVec<[u32; 4]> = body.fittings.iter().chain(ignored).copied().collect();
        occluders.passage(&ray, reach, &both)
    }

    fn find_body(&self, occluders: &Occluders) -> LampBody {
        let fittings = occluders.fittings_at(self.position);
        let points = LAMP_POINTS.map(|point| {
            let ray = LightRay::new(self.position, point * self.light.size);
            // Short of what it meets, so that no point lies on a wall.
            ray.at(0.8 * occluders.clearance_with_doors(&ray, 1.25, &fittings))
        });
        LampBody { fittings, points }
    }

    pub fn digest(&self, seed: u64) -> u64 {
        let light = &self.light;
        let (axis, inner, outer) = match light.shape {
            LightShape::Spot { axis, inner, outer } => (axis.as_vec3(), inner, outer),
            LightShape::Point => (Vec3::ZERO, 0.0, 0.0),
            LightShape::Directional => (Vec3::ZERO, 1.0, 1.0),
        };
        let radius = light.radius.unwrap_or(0.0) as f32;
        let numbers = [inner, outer, radius, light.size, light.wrap, light.distance, f32::from(light.falloff as u8)];
        let seed = digest::of(&numbers, digest::of(&[self.dimmer], seed + u64::from(light.casts_shadow)));
        digest::of(&[self.position, light.colour, axis], seed)
    }

    /// Whether it raises the light to its own where others add theirs.
    pub fn is_fill(&self) -> bool {
        self.light.falloff == Falloff::Fill
    }
}

pub struct Lamps {
    /// Point and spot lights, in file order.
    lamps: Vec<Lamp>,
    bvh: OnceLock<Bvh>,
    pub suns: Vec<Lamp>,
    /// The place of the sun that has shadow maps.
    main_sun: Option<usize>,
}

impl Lamps {
    pub fn new(lights: &[Light]) -> Self {
        let shining = lights.iter().filter(|light| light.colour != Vec3::ZERO).map(Lamp::new);
        let (suns, lamps): (Vec<Lamp>, Vec<Lamp>) = shining.partition(Lamp::is_sun);
        let can_have_maps =
            |sun: &Light| sun.casts_shadow && sun.adds_light() && sun.wrap == 0.0 && sun.toward_sun().z > 0.05;
        let brightness = |at: &usize| suns[*at].light.colour.element_sum();
        let candidates = (0..suns.len()).rev().filter(|at| can_have_maps(&suns[*at].light));
        let main_sun = candidates.max_by(|a, b| brightness(a).total_cmp(&brightness(b)));
        Self { lamps, bvh: OnceLock::new(), suns, main_sun }
    }

    /// The brightest sun above the horizon.
    pub fn main_sun(&self) -> Option<&Lamp> {
        self.main_sun.map(|at| &self.suns[at])
    }

    pub fn is_main_sun(&self, lamp: &Lamp) -> bool {
        self.main_sun().is_some_and(|sun| std::ptr::eq(sun, lamp))
    }

    pub fn has_lamps(&self) -> bool {
        !self.lamps.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Lamp> {
        self.lamps.iter().chain(&self.suns)
    }

    fn bvh(&self) -> &Bvh {
        let everywhere = Aabb::around(DVec3::ZERO, DVec3::splat(1e9));
        self.bvh.get_or_init(|| Bvh::new(self.lamps.iter().map(|lamp| lamp.light.reach().unwrap_or(everywhere))))
    }

    pub fn count_matching(&self, test: impl Fn(&Aabb) -> bool) -> usize {
        let mut count = 0;
        self.bvh().matching(&test, &mut |_| count += 1);
        count
    }

    /// The point and spot lights that may reach a box. They come in file order, so that sums of them never depend on
    /// lamps elsewhere.
    #[inline]
    pub fn reaching(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = &Lamp> + Clone {
        let mut found = SmallVec::<[u32; 64]>::new();
        self.bvh().touching(min, max, &mut |at| found.push(at as u32));
        found.sort_unstable();
        found.into_iter().map(|at| &self.lamps[at as usize])
    }
}
