//! Light for what moves. It is blended from the corners of a lattice, each of which is computed when first needed.

use glam::{IVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    bake::{Quality, Receiver},
    layers::{Dimmer, Gains, LayeredLight, shown_light},
    rays::LightRay,
    region::PropBox,
    scene::LightScene,
    texel::{LightCube, LightTexel},
};
use crate::profile_count;

const SPACING: f32 = 2.0;
/// Keeps the lattice off the round numbers where walls and floors lie.
const ORIGIN: Vec3 = Vec3::new(0.7, 0.7, 1.1);
const MOST_PROBES: usize = 3500;
const SIDES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

struct Probe {
    sides: [LayeredLight; 6],
    is_draft: bool,
}

impl Probe {
    fn new(scene: &LightScene, point: Vec3, is_draft: bool) -> Self {
        profile_count!("light.probes");
        let quality = if is_draft { Quality::DRAFT } else { Quality::PROBE };
        Self { sides: SIDES.map(|normal| Receiver { scene, point, normal, ignored: &[] }.light(&quality).0), is_draft }
    }

    /// Adds what shows of each side, and the share of the main sun that it sees.
    fn add_to(&self, sums: &mut [(Vec4, f32); 6], gains: &Gains, weight: f32) {
        for ((light, sun), side) in sums.iter_mut().zip(&self.sides) {
            for (layer, stored) in &side.0 {
                if layer.dimmer == Dimmer::SUN {
                    *sun += stored.y * gains.openness(layer.doors) * weight;
                } else {
                    *light += shown_light(*stored, gains.of(layer)) * weight;
                }
            }
        }
    }
}

pub struct Probes {
    known: FxHashMap<IVec3, Probe>,
    /// How many more this frame may compute in full. Any others are drafts until a later frame.
    pub allowance: usize,
    /// Whether this frame has used a draft.
    pub has_drafts: bool,
}

impl Probes {
    pub fn new() -> Self {
        Self { known: FxHashMap::default(), allowance: 0, has_drafts: false }
    }

    pub fn clear(&mut self) {
        self.known.clear();
    }

    /// A door's sides are each lit from just outside them, since they may face different rooms. Anything else is lit
    /// at its centre.
    pub fn cube(&mut self, scene: &LightScene, gains: &Gains, body: &PropBox) -> LightCube {
        const GAP: f64 = 0.1;
        let at_centre = body.object.is_none().then(|| self.sample(scene, gains, body.placement.origin.as_vec3()));
        std::array::from_fn(|side| {
            let (normal, distance) = body.side(side);
            let outside = (body.placement.origin + normal * (distance + GAP)).as_vec3();
            let sums = at_centre.unwrap_or_else(|| self.sample(scene, gains, outside));
            let (mut light, mut sun) = (Vec4::ZERO, 0.0);
            for (axis, (side_light, side_sun)) in SIDES.iter().zip(sums) {
                let share = axis.dot(normal.as_vec3()).max(0.0).powi(2);
                light += side_light * share;
                sun += side_sun * share;
            }
            LightTexel::new(light, u8::MAX, sun)
        })
    }

    /// The light at a point, and the share of the main sun that it sees.
    pub fn mean(&mut self, scene: &LightScene, gains: &Gains, point: Vec3) -> (Vec3, f32) {
        let sums = self.sample(scene, gains, point);
        // Any light falls on at most half of the sides.
        (sums.iter().map(|(light, _)| light.truncate()).sum::<Vec3>() / 3.0, sums[0].1)
    }

    /// Only the corners that the point can see count, so no light comes through a wall or a shut door.
    fn sample(&mut self, scene: &LightScene, gains: &Gains, point: Vec3) -> [(Vec4, f32); 6] {
        // All the room is made at once, so that walking about allocates nothing.
        if self.known.len() + 8 > MOST_PROBES {
            self.known.clear();
        }
        self.known.reserve(MOST_PROBES - self.known.len());
        let place = (point - ORIGIN) / SPACING;
        let mut sums = [(Vec4::ZERO, 0.0); 6];
        let mut total = 0.0;
        for corner in (0..8).map(|bits| place.floor() + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3()) {
            let position = ORIGIN + corner * SPACING;
            let doors = scene.occluders.passage(&LightRay::new(point, position - point), 1.0, &[]);
            let weight =
                doors.map_or(0.0, |doors| gains.openness(doors)) * (1.0 - (place - corner).abs()).element_product();
            if weight > 0.0 {
                self.probe(scene, corner.as_ivec3(), position).add_to(&mut sums, gains, weight);
                total += weight;
            }
        }
        if total == 0.0 {
            Probe::new(scene, point, true).add_to(&mut sums, gains, 1.0);
            return sums;
        }
        sums.map(|(light, sun)| (light / total, sun / total))
    }

    fn probe(&mut self, scene: &LightScene, corner: IVec3, position: Vec3) -> &Probe {
        let may_refine = self.allowance > 0;
        let mut compute = || {
            self.allowance = self.allowance.saturating_sub(1);
            Probe::new(scene, position, !may_refine)
        };
        let probe = self.known.entry(corner).or_insert_with(&mut compute);
        if probe.is_draft && may_refine {
            *probe = compute();
        }
        self.has_drafts |= probe.is_draft;
        probe
    }
}
